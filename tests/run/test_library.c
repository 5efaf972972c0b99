/* Which library of ONNX Runtime is taken, with a real Python and made-up packages. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/document/editing.h"
#include "tests/run/running.h"

/* Prints Python code that leaves a mark in the test's folder if it is ever run. */
#define TRAP "echo \"open('$PWD/sprung', 'w')\""
#define RUN_SAMPLE "onnxed run samples/lenet-baked.onnx"

static const char *inside(const Shell *shell, const char *name)
{
    return arena_format(shell->arena, "%s/%s", shell->folder, name);
}

/* Makes venv/, and a link `site` to its folder of packages. */
static void make_venv(const Shell *shell)
{
    if (shell_run(shell, "python3 -m venv --without-pip venv && ln -s venv/lib/*/site-packages site")
            .status == 0)
        return;
    print_message("skipped: there is no Python that makes a venv\n");
    skip();
}

static void install_package(const Shell *shell, const char *site, const char *files)
{
    shell_expect(shell,
                 arena_format(shell->arena,
                              "package=%s/onnxruntime; mkdir -p $package/capi && " TRAP
                              " >$package/__init__.py && cd $package/capi && touch %s",
                              site, files),
                 0, NULL, NULL);
}

static void write_python(const Shell *shell, const char *script)
{
    shell_write(shell, "script", script);
    shell_expect(shell, "install -D script bin/python", 0, NULL, NULL);
}

typedef struct {
    const Shell *shell;
    const char *configured;
    const Progress *progress;
    RuntimeLibrary library;
} Search;

static void find(void *context)
{
    Search *search = context;

    search->library = library_find(search->shell->arena, search->configured, search->progress);
}

/* Searches from within the test's folder, with these NAME=VALUE as the whole environment. */
static bool search_with(Search *search, const char *const *settings, int count, Error *error)
{
    char **before = environ, **variables = NEW_ARRAY(search->shell->arena, char *, count + 1);
    char *folder = getcwd(NULL, 0);

    for (int i = 0; i < count; i++)
        variables[i] = arena_string(search->shell->arena, settings[i]);
    assert_int_equal(chdir(search->shell->folder), 0);
    environ = variables;
    bool done = guard_run(find, search, error);
    environ = before;
    assert_int_equal(chdir(folder), 0);
    free(folder);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    assert_int_equal(errno, ECHILD);
    assert_int_not_equal(access(inside(search->shell, "sprung"), F_OK), 0);
    return done;
}

/* `path` is PATH, and `setting` another variable. */
static RuntimeLibrary found(const Shell *shell, const char *path, const char *setting)
{
    const char *settings[] = {arena_format(shell->arena, "PATH=%s", path), setting};
    Search search = {shell, inside(shell, "configured")};
    Error error = {0};

    assert_true(search_with(&search, settings, setting ? 2 : 1, &error));
    return search.library;
}

static void assert_library(RuntimeLibrary library, LibrarySource source, const char *text)
{
    assert_holds(source == LIBRARY_FROM_SYSTEM ? library.python_note : library.path, text);
    assert_int_equal(library.source, source);
}

static void each_place_comes_before_the_next(void **state)
{
    const Shell *shell = *state;
    const char *path = inside(shell, "venv/bin");

    assert_library(found(shell, path, NULL), LIBRARY_FROM_SYSTEM, "there is no Python on PATH");
    make_venv(shell);
    assert_library(found(shell, path, NULL), LIBRARY_FROM_SYSTEM, "venv/bin/python3 has no such package");
    install_package(shell, "site", "libonnxruntime_providers_shared.so");
    assert_library(found(shell, path, NULL), LIBRARY_FROM_SYSTEM, "onnxruntime holds no libonnxruntime.so");
    install_package(shell, "site", "libonnxruntime.so.1.{9.0,26.0,26.0.debug}");
    RuntimeLibrary library = found(shell, path, "ONNXED_ONNXRUNTIME=");
    assert_library(library, LIBRARY_FROM_PYTHON, "/site-packages/onnxruntime/capi/");
    assert_string_equal(strrchr(library.path, '/'), "/libonnxruntime.so.1.26.0");
    shell_expect(shell, "mkdir configured && touch configured/libonnxruntime.so", 0, NULL, NULL);
    assert_library(found(shell, path, NULL), LIBRARY_FROM_CONFIGURE, "configured/libonnxruntime.so");
    assert_library(found(shell, path, "ONNXED_ONNXRUNTIME=absent.so"), LIBRARY_FROM_VARIABLE, "absent.so");
}

static void finds_what_pip_installed_for_the_user(void **state)
{
    const Shell *shell = *state;

    make_venv(shell);
    shell_expect(shell, "sed -i '/^include-system/s/false/true/' venv/pyvenv.cfg", 0, NULL, NULL);
    install_package(shell, "$(HOME=$PWD venv/bin/python -c 'import site; print(site.USER_SITE)')",
                    "libonnxruntime.so.1.26.0");
    assert_library(
        found(shell, inside(shell, "venv/bin"), arena_format(shell->arena, "HOME=%s", shell->folder)),
        LIBRARY_FROM_PYTHON, inside(shell, ".local/lib/"));
}

static void takes_nothing_from_the_current_folder(void **state)
{
    const Shell *shell = *state;
    const char *path = arena_format(shell->arena, ":.:%s", inside(shell, "venv/bin"));

    make_venv(shell);
    install_package(shell, "site", "libonnxruntime.so.1.26.0");
    install_package(shell, ".", "libonnxruntime.so.1.26.0");
    shell_expect(shell,
                 TRAP " | tee {importlib,linecache,types,sitecustomize}.py >/dev/null && "
                      "printf '#!/bin/sh\\n: >%s/sprung\\n' \"$PWD\" >python3 && chmod +x python3",
                 0, NULL, NULL);
    assert_library(found(shell, path, NULL), LIBRARY_FROM_PYTHON, "/site-packages/");
    assert_library(found(shell, path, "PYTHONPATH=:."), LIBRARY_FROM_PYTHON, "/site-packages/");
    /* Asked in the ordinary way, Python does run them. */
    shell_expect(shell, "PYTHONPATH=:. venv/bin/python -c pass >/dev/null 2>&1; ls sprung", 0, "sprung",
                 NULL);
}

static void hears_python_through_its_chatter(void **state)
{
    const Shell *shell = *state;

    make_venv(shell);
    install_package(shell, "site", "libonnxruntime.so.1.26.0");
    write_python(shell, "#!/bin/sh\necho Welcome; read -r reply; exec ../venv/bin/python \"$@\"\n");
    assert_library(found(shell, inside(shell, "bin"), NULL), LIBRARY_FROM_PYTHON, "/site-packages/");
}

static void gives_up_on_a_python_that_fails_or_hangs(void **state)
{
    const Shell *shell = *state;
    const char *path = arena_format(shell->arena, "PATH=%s:%s", inside(shell, "bin"), getenv("PATH"));
    Error error = {0};

    write_python(shell, "#!/bin/sh\nexit 1\n");
    assert_library(found(shell, inside(shell, "bin"), NULL), LIBRARY_FROM_SYSTEM, "bin/python failed");
    write_python(shell, "#!/bin/sh\nsleep 600\n");
    assert_library(found(shell, path + strlen("PATH="), NULL), LIBRARY_FROM_SYSTEM,
                   "gave no answer in 10 seconds");
    assert_false(search_with(&(Search){shell, "", &(Progress){cancel_at_once}}, &path, 1, &error));
    assert_true(error.cancelled);
    error_clear(&error);
}

static void a_wrong_variable_is_an_error(void **state)
{
    static const char *const cases[][2] = {
        {"./absent.so", "./absent.so: "},
        {"./samples", "Is a directory"},
        {"./samples/lenet-baked.onnx", "./samples/lenet-baked.onnx: "},
        {"$ONNXED_BUILD/tests/run/custom_ops.so", "OrtGetApiBase"},
    };
    const Shell *shell = *state;

    for (int i = 0; i < COUNT_OF(cases); i++) {
        Answer answer = shell_expect(
            shell, arena_format(shell->arena, "ONNXED_ONNXRUNTIME=\"%s\" " RUN_SAMPLE, cases[i][0]), 2, NULL,
            "cannot load the ONNX Runtime from ONNXED_ONNXRUNTIME: ");
        assert_holds(answer.diagnostics, cases[i][1]);
        assert_holds(answer.diagnostics, "or unset it");
    }
}

static void a_library_that_is_old_or_crashes_is_named(void **state)
{
    shell_write(*state, "old.c",
                "#include \"run/api.h\"\n"
                "static const OrtApi *none(uint32_t version) { return 0; }\n"
                "static const char *release(void) { return \"1.9.0\"; }\n"
                "const OrtApiBase *OrtGetApiBase(void) { static OrtApiBase base = {none, release}; return "
                "&base; }\n");
    shell_expect(*state,
                 "$CC -shared -fPIC -I\"$ONNXED_SOURCE/src\" -o old.so old.c && "
                 "ONNXED_ONNXRUNTIME=./old.so " RUN_SAMPLE,
                 2, NULL, "./old.so is release 1.9.0, and 1.10 or later is needed");
    shell_expect(*state, "head -c 2000 old.so >cut.so && ONNXED_ONNXRUNTIME=./cut.so " RUN_SAMPLE, 2, NULL,
                 "): install ./cut.so again");
}

static void says_which_library_it_used(void **state)
{
    const Shell *shell = *state;

    runtime_require();
    const char *path = runtime_library().path;
    const char *command = arena_format(shell->arena, "ONNXED_ONNXRUNTIME='%s' " RUN_SAMPLE, path);
    shell_expect(shell, command, 0,
                 arena_format(shell->arena, "\nusing %s, from ONNXED_ONNXRUNTIME\nran in", path), NULL);
    Answer answer = shell_expect(shell, arena_format(shell->arena, "%s --json", command), 0,
                                 "\"library_source\": \"environment\"", NULL);
    assert_holds(answer.out, arena_format(shell->arena, "\"library\": \"%s\"", path));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(each_place_comes_before_the_next),
        SHELL_TEST(finds_what_pip_installed_for_the_user),
        SHELL_TEST(takes_nothing_from_the_current_folder),
        SHELL_TEST(hears_python_through_its_chatter),
        SHELL_TEST(gives_up_on_a_python_that_fails_or_hangs),
        SHELL_TEST(a_wrong_variable_is_an_error),
        SHELL_TEST(a_library_that_is_old_or_crashes_is_named),
        SHELL_TEST(says_which_library_it_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
