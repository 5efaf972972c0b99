/* Running the real program from a real shell. */
#include "tests/cli/shell.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/model.h"

static const char *required(const char *variable)
{
    const char *value = getenv(variable);
    if (!value)
        fail_msg("%s is not set; run the test with make check", variable);
    return value;
}

static const char *in_folder(const Shell *shell, const char *name)
{
    return arena_format(shell->arena, "%s/%s", shell->folder, name);
}

const char *shell_source(const Shell *shell, const char *name)
{
    return arena_format(shell->arena, "%s/%s", required("ONNXED_SOURCE"), name);
}

int shell_open(void **state)
{
    Arena *arena = arena_create();
    Shell *shell = *state = NEW(arena, Shell);
    *shell = (Shell){arena, test_folder_create(arena)};
    shell_expect(shell,
                 "shopt -s nullglob; mkdir samples && "
                 "for file in {\"$ONNXED_SOURCE\",\"$ONNXED_BUILD\"}/samples/*.{onnx,yaml,data}; do "
                 "cat \"$file\" > \"samples/${file##*/}\"; done",
                 0, NULL, NULL);
    return 0;
}

int shell_close(void **state)
{
    Shell *shell = *state;
    test_folder_remove(shell->folder);
    arena_destroy(shell->arena);
    return 0;
}

void shell_write(const Shell *shell, const char *name, const char *content)
{
    test_file_write(in_folder(shell, name), content, strlen(content));
}

void shell_write_model(const Shell *shell, const char *name, const char *text)
{
    model_write_text(in_folder(shell, name), text);
}

static bool redirect(int descriptor, const char *path, int flags)
{
    int opened = open(path, flags | O_CLOEXEC, 0600);
    return opened >= 0 && dup2(opened, descriptor) >= 0;
}

Answer shell_run(const Shell *shell, const char *command)
{
    const char *path = arena_format(shell->arena, "%s:%s", required("ONNXED_BUILD"), required("PATH"));
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        int writing = O_WRONLY | O_CREAT | O_TRUNC;
        if (chdir(shell->folder) == 0 && redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
            redirect(STDOUT_FILENO, ".out", writing) && redirect(STDERR_FILENO, ".diagnostics", writing) &&
            setenv("PATH", path, 1) == 0 && setenv("LC_ALL", "C.UTF-8", 1) == 0)
            execlp("bash", "bash", "--norc", "-o", "pipefail", "-c", command, (char *)NULL);
        _exit(127);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return (Answer){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                    (const char *)test_file_read(shell->arena, in_folder(shell, ".out")).items,
                    (const char *)test_file_read(shell->arena, in_folder(shell, ".diagnostics")).items};
}

static bool holds(const char *text, const char *wanted)
{
    return wanted ? strstr(text, wanted) != NULL : !*text;
}

Answer shell_expect(const Shell *shell, const char *command, int status, const char *out,
                    const char *diagnostics)
{
    Answer answer = shell_run(shell, command);
    if (answer.status == status && holds(answer.out, out) && holds(answer.diagnostics, diagnostics))
        return answer;
    print_error("$ %s\nwanted status %d with: %s\nand on standard error: %s\n", command, status,
                out ? out : "(nothing)", diagnostics ? diagnostics : "(nothing)");
    print_error("got status %d with:\n%s\n", answer.status, answer.out);
    fail_msg("and on standard error:\n%s", answer.diagnostics);
    return answer;
}
