/* Completion, with Tab pressed in the real bash and zsh. */
#include <pty.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/cli/shell.h"

typedef struct {
    const char *name, *no_startup, *setup;
} Flavour;

static const Flavour BASH = {"bash", "--norc", "source \"$ONNXED_SOURCE/src/cli/completion/onnxed\""};
static const Flavour ZSH = {"zsh", "-f",
                            "fpath=(\"$ONNXED_SOURCE/src/cli/completion\" $fpath); bindkey -e; "
                            "autoload compinit; compinit -u -D"};

#define LEFT "\002"
#define TO_START "\001"
#define TO_END "\005"
#define OVER_MODEL LEFT LEFT LEFT LEFT LEFT LEFT LEFT

/* What is typed after "onnxed ", and the words that the shell then has. */
static const char *const CASES[][2] = {
    {"che\tm.on\t", "<check><m.onnx>"},
    {"check --col\t", "<check><--column-major>"},
    {"edit --shapes n\t", "<edit><--shapes><none>"},
    {"check --target tens\t", "<check><--target><tensorrt>"},
    {"check m.onnx -i pi\t1", "<check><m.onnx><-i><pixels=1>"},
    {"check m.onnx --input=pi\t1", "<check><m.onnx><--input=pixels=1>"},
    {"check -i pi m.onnx" OVER_MODEL "\t1", "<check><-i><pixels=1><m.onnx>"},
    {"check m.onnx -i in:\t1", "<check><m.onnx><-i><in:0=1>"},
    {"check m.onnx -i a\t1", "<check><m.onnx><-i><a $(touch made) b=1>"},
    {"check m.onnx --dim ba\t8", "<check><m.onnx><--dim><batch=8>"},
    {"why m.onnx /bl\t0\\]", "<why><m.onnx></block/out[0]>"},
    {"check m.onnx -i esc\t", "<check><m.onnx><-i><esc>"},
    {"check q.onnx -i 1,32 --choose sq\tk\t", "<check><q.onnx><-i><1,32><--choose><square=keep>"},
    {"check q.onnx --choose sq\t", "<check><q.onnx><--choose><sq>"},
    {"run m.onnx --feed pi\tq.o\t", "<run><m.onnx><--feed><pixels=q.onnx>"},
    {"run m.onnx --expect=/bl\tq.o\t", "<run><m.onnx><--expect=/block/out=q.onnx>"},
    {"check m.onnx --bind pi\t@q.o\t", "<check><m.onnx><--bind><pixels=@q.onnx>"},
    {"check m.onnx --bind=pixels=@f\ta\t", "<check><m.onnx><--bind=pixels=@folder/a b.npy>"},
    {"check m.onnx --bind pixels=q.o\t", "<check><m.onnx><--bind><pixels=q.o>"},
    {"run m.onnx --against q.o\t", "<run><m.onnx><--against><q.onnx>"},
    {"check m.onnx --cast pi\tu\t", "<check><m.onnx><--cast><pixels=uint8>"},
    {"check m.onnx --layout pi\tNCHW:H\t", "<check><m.onnx><--layout><pixels=NCHW:HWC>"},
    {"check m.onnx --rename pi\tframe -i fr\t1", "<check><m.onnx><--rename><pixels=frame><-i><frame=1>"},
    {"check m.onnx --drop-o\t/bl\t", "<check><m.onnx><--drop-output></block/out>"},
    {"check absent.onnx -i pi\t", "<check><absent.onnx><-i><pi>"},
};

/* The shell reads the keys when it is ready, so nothing has to wait for a prompt. */
static void type_into(const Shell *shell, Flavour flavour, const char *keys)
{
    int terminal = -1;
    pid_t child = forkpty(&terminal, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 200});
    assert_true(child >= 0);
    if (child == 0) {
        if (chdir(shell->folder) == 0 && setenv("HOME", shell->folder, 1) == 0 &&
            setenv("TERM", "xterm", 1) == 0 && setenv("INPUTRC", "/dev/null", 1) == 0)
            execlp(flavour.name, flavour.name, flavour.no_startup, "-i", (char *)NULL);
        _exit(127);
    }
    assert_int_equal(write(terminal, keys, strlen(keys)), strlen(keys));
    char shown[4096];
    while (read(terminal, shown, sizeof shown) > 0) {
    }
    close(terminal);
    assert_int_equal(waitpid(child, NULL, 0), child);
}

static void check_flavour(const Shell *shell, Flavour flavour)
{
    if (shell_run(shell, arena_format(shell->arena, "command -v %s", flavour.name)).status != 0)
        skip();
    shell_write_model(
        shell, "m.onnx",
        "input pixels f32[batch], \"in:0\" f32[1], \"a $(touch made) b\" f32[1], \"esc\\x1b[2J\" f32[1]; "
        "\"/block/out\" = Relu(pixels)");
    shell_write_model(shell, "q.onnx", "input x f32[1,16]; y = Reshape@square(x, [1,4,4])");
    shell_expect(shell, "mkdir folder && touch 'folder/a b.npy'", 0, NULL, NULL);
    const char *keys =
        arena_format(shell->arena,
                     "PATH=\"$ONNXED_BUILD:$PATH\"; show() { shift; printf '<%%s>' \"$@\" >>words; "
                     "echo >>words; }; %s\n",
                     flavour.setup);
    const char *expected = "";
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        keys = arena_format(shell->arena, "%sonnxed %s" TO_START "show " TO_END "\n", keys, CASES[i][0]);
        expected = arena_format(shell->arena, "%s%s\n", expected, CASES[i][1]);
    }
    type_into(shell, flavour, arena_format(shell->arena, "%sexit\n", keys));
    shell_expect(shell, "cat words && test ! -e made", 0, expected, NULL);
}

static void bash_completes(void **state)
{
    check_flavour(*state, BASH);
}

static void zsh_completes(void **state)
{
    check_flavour(*state, ZSH);
}

int main(void)
{
    /* A shell that waits for a closing quote would otherwise never end. */
    alarm(300);
    const struct CMUnitTest tests[] = {SHELL_TEST(bash_completes), SHELL_TEST(zsh_completes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
