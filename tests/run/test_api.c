/* Our declarations of ONNX Runtime's API, held against its own header by the compiler. */
#include "src/run/configured.h"
#include "tests/cli/shell.h"

/* Beside the configured library, where ./dev puts it, or on the system. The Python package has no header. */
#define FIND_HEADER                                                           \
    "for folder in {'" CONFIGURED_RUNTIME_FOLDER "/..',"                      \
    "\"${XDG_CACHE_HOME:-$HOME/.cache}/onnxed/onnxruntime\",/usr/local,/usr}" \
    "/include{/onnxruntime/core/session,/onnxruntime,}; do "                  \
    "test -f \"$folder/onnxruntime_c_api.h\" && ln -s \"$folder\" theirs && break; done"

/* The command that checks a copy of run/api.h, to which sed has done `change`. */
static const char *check_after(const Shell *shell, const char *change)
{
    return arena_format(shell->arena,
                        "mkdir -p run && sed '%s' \"$ONNXED_SOURCE/src/run/api.h\" >run/api.h && "
                        "$CC -std=c11 -fsyntax-only -iquote . -I\"$ONNXED_SOURCE\" -I\"$ONNXED_SOURCE/src\" "
                        "-include theirs/onnxruntime_c_api.h -x c \"$ONNXED_SOURCE/tests/run/api_check.h\"",
                        change);
}

static void require_header(const Shell *shell)
{
    if (shell_run(shell, FIND_HEADER).status == 0)
        return;
    print_message("skipped: there is no onnxruntime_c_api.h\n");
    skip();
}

static void the_declarations_are_the_runtimes(void **state)
{
    require_header(*state);
    shell_expect(*state, check_after(*state, ""), 0, NULL, NULL);
}

static void a_wrong_declaration_is_caught(void **state)
{
    static const char *const cases[][2] = {
        {"s/F(192,/F(191,/", "the place of HasValue"},
        {"s/int count)/size_t count)/", "the type of SetIntraOpNumThreads"},
        {"s/RUNTIME_MAP = 3/RUNTIME_MAP = 4/", "the value of RUNTIME_MAP"},
    };
    const Shell *shell = *state;

    require_header(shell);
    for (int i = 0; i < COUNT_OF(cases); i++)
        shell_expect(shell, check_after(shell, cases[i][0]), 1, NULL, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(the_declarations_are_the_runtimes),
        SHELL_TEST(a_wrong_declaration_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
