/*
 * The current folder may be a download, with a python3, an onnxruntime.py or a sitecustomize.py of its own.
 * So relative entries of PATH are passed over, and Python starts in the folder that it was found in: whatever
 * it resolves against its working folder, such as an empty entry of PYTHONPATH, is then no less trusted than
 * Python itself. Its isolated mode would do that too, but hides what `pip install --user` installed.
 */
#include "run/python.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "run/process.h"

enum { PATIENCE_SECONDS = 10, ANSWER_DESCRIPTOR = 3 };

/*
 * Writes the interpreter's path and the package's folder or nothing, each ended by NUL. The answer has a
 * descriptor of its own, since start-up hooks may print. find_spec locates a package without importing it.
 */
static const char QUESTION[] = "import sys\n"
                               "sys.path[:] = [entry for entry in sys.path if entry.startswith('/')]\n"
                               "import importlib.util, os\n"
                               "spec = importlib.util.find_spec('onnxruntime')\n"
                               "folders = list(spec and spec.submodule_search_locations or [''])\n"
                               "os.write(3, os.fsencode(sys.executable + '\\0' + folders[0] + '\\0'))\n";

typedef struct {
    const char *folder, *program;
    const Progress *progress;
    int pipe;
    char answer[2 * PATH_MAX];
    const char *package; /* Within the answer, once that is whole. */
    bool timed_out;
} Python;

static bool is_program(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static bool find_on_path(Arena *arena, Python *python)
{
    static const char *const NAMES[] = {"python3", "python"};
    const char *path = getenv("PATH");
    char *rest = path ? arena_string(arena, path) : NULL;

    while ((python->folder = strsep(&rest, ":")))
        for (int i = 0; python->folder[0] == '/' && i < COUNT_OF(NAMES); i++) {
            python->program = arena_format(arena, "%s/%s", python->folder, NAMES[i]);
            if (is_program(python->program))
                return true;
        }
    return false;
}

static _Noreturn void become_python(const Python *python, int pipe)
{
    /* Without a terminal it cannot prompt, and a wrapper script can be killed with all that it started. */
    setsid();
    if (chdir(python->folder) == 0 && dup2(pipe, ANSWER_DESCRIPTOR) >= 0)
        execl(python->program, python->program, "-c", QUESTION, (char *)NULL);
    _exit(1);
}

static double seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static void await_answer(void *context)
{
    Python *python = context;
    double deadline = seconds_now() + PATIENCE_SECONDS;
    size_t length = 0;

    while (!python->package && !(python->timed_out = seconds_now() > deadline)) {
        if (!process_has_spoken(python->pipe, python->progress))
            continue;
        ssize_t step = read(python->pipe, python->answer + length, sizeof python->answer - 1 - length);
        if (step == 0 || (step < 0 && errno != EINTR))
            return;
        length += step < 0 ? 0 : step;
        size_t first = strlen(python->answer) + 1;
        if (length > first && !python->answer[length - 1])
            python->package = python->answer + first;
    }
}

PythonPackage python_find_runtime(Arena *arena, const Progress *progress)
{
    Python python = {.progress = progress};
    Error error = {0};

    if (!find_on_path(arena, &python))
        return (PythonPackage){NULL, "there is no Python on PATH"};
    Process process = process_start("Python");
    if (!process.id)
        become_python(&python, process.pipe);
    python.pipe = process.pipe;
    bool waited = guard_run(await_answer, &python, &error);
    kill(-process.id, SIGKILL);
    process_finish(process);
    if (!waited)
        guard_pass_on(&error);
    if (python.timed_out)
        return (PythonPackage){
            NULL, arena_format(arena, "%s gave no answer in %d seconds", python.program, PATIENCE_SECONDS)};
    if (!python.package)
        return (PythonPackage){NULL, arena_format(arena, "%s failed, or is no Python 3", python.program)};
    if (!python.package[0])
        return (PythonPackage){NULL, arena_format(arena, "%s has no such package", python.answer)};
    return (PythonPackage){arena_string(arena, python.package)};
}
