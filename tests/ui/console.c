/* A pseudo-terminal with libvterm behind it. */
#include "tests/ui/console.h"

#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

#include "base/escape.h"
#include "ui/term/key.h"

/* Only a failing test waits this long. */
enum { PATIENCE_MILLISECONDS = 60000 };

int console_set_up(void **state)
{
    void *shell = NULL;
    shell_open(&shell);
    Arena *arena = ((Shell *)shell)->arena;
    Console *console = NEW(arena, Console);
    *console = (Console){shell, arena, 80, 24, -1};
    *state = console;
    return setlocale(LC_CTYPE, "C.UTF-8") ? 0 : -1;
}

static void stop(Console *console)
{
    if (console->child) {
        kill(console->child, SIGKILL);
        waitpid(console->child, NULL, 0);
    }
    console_hang_up(console);
    if (console->terminal)
        vterm_free(console->terminal);
    console->child = 0;
    console->terminal = NULL;
}

int console_tear_down(void **state)
{
    Console *console = *state;
    void *shell = console->shell;
    stop(console);
    return shell_close(&shell);
}

static _Noreturn void run_child(const Console *console, const char *command)
{
    static const char *const unwanted[] = {"NO_COLOR", "LINES", "COLUMNS", "XDG_CONFIG_HOME",
                                           "XDG_STATE_HOME"};
    setsid();
    int slave = open(ptsname(console->master), O_RDWR);
    if (slave < 0 || ioctl(slave, TIOCSCTTY, 0) != 0 || chdir(console->shell->folder) != 0)
        _exit(127);
    for (int i = STDIN_FILENO; i <= STDERR_FILENO; i++)
        dup2(slave, i);
    close(slave);
    for (int i = 0; i < COUNT_OF(unwanted); i++)
        unsetenv(unwanted[i]);
    signal(SIGTSTP, SIG_DFL);
    setenv("TERM", "xterm-256color", 1);
    setenv("LC_ALL", "C.UTF-8", 1);
    setenv("HOME", console->shell->folder, 1);
    setenv("PATH", arena_format(console->arena, "%s:%s", getenv("ONNXED_BUILD"), getenv("PATH")), 1);
    execlp("bash", "bash", "-c", command, (char *)NULL);
    _exit(127);
}

void console_run(Console *console, const char *command)
{
    stop(console);
    console->output = (Text){.arena = console->arena};
    console->shown = 0;
    console->terminal = vterm_new(console->height, console->width);
    vterm_set_utf8(console->terminal, true);
    vterm_screen_enable_altscreen(vterm_obtain_screen(console->terminal), true);
    vterm_screen_reset(vterm_obtain_screen(console->terminal), true);
    console->master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_true(console->master >= 0 && grantpt(console->master) == 0 && unlockpt(console->master) == 0);
    assert_int_equal(ioctl(console->master, TIOCSWINSZ, &(struct winsize){console->height, console->width}),
                     0);
    console->child = fork();
    if (!console->child)
        run_child(console, command);
    assert_true(console->child > 0);
}

Console *console_open(void **state, const char *arguments)
{
    Console *console = *state;
    console_run(console, arena_format(console->arena, "exec onnxed %s", arguments));
    console_wait(console, "? help");
    return console;
}

Console *console_open_text(void **state, const char *notation)
{
    shell_write_model(((Console *)*state)->shell, "model.onnx", notation);
    return console_open(state, "model.onnx");
}

void console_type(Console *console, const char *keys)
{
    assert_int_equal(write(console->master, keys, strlen(keys)), strlen(keys));
}

void console_resize(Console *console, int width, int height)
{
    console->width = width;
    console->height = height;
    /* A blank screen, so that what a test then waits for is new. */
    vterm_screen_reset(vterm_obtain_screen(console->terminal), true);
    vterm_set_size(console->terminal, height, width);
    assert_int_equal(ioctl(console->master, TIOCSWINSZ, &(struct winsize){height, width}), 0);
}

void console_hang_up(Console *console)
{
    if (console->master >= 0)
        close(console->master);
    console->master = -1;
}

static VTermScreenCell cell_at(const Console *console, int x, int y)
{
    VTermScreenCell cell = {0};
    vterm_screen_get_cell(vterm_obtain_screen(console->terminal), (VTermPos){y, x}, &cell);
    return cell;
}

const char *console_screen(Console *console)
{
    Text text = {.arena = console->arena};
    for (int y = 0; y < console->height; y++) {
        int kept = text.count;
        for (int x = 0; x < console->width;) {
            VTermScreenCell cell = cell_at(console, x, y);
            utf8_append(&text, cell.chars[0] ? (Key)cell.chars[0] : ' ');
            kept = cell.chars[0] && cell.chars[0] != ' ' ? text.count : kept;
            x += cell.width > 1 ? 2 : 1;
        }
        text_truncate(&text, kept);
        text_append_char(&text, '\n');
    }
    return text_string(&text);
}

/* Takes all the output that there is, waiting for the first. Returns false if none comes. */
static bool receive(Console *console)
{
    struct pollfd ready = {console->master, POLLIN, 0};
    int before = console->output.count;
    for (int wait = PATIENCE_MILLISECONDS; poll(&ready, 1, wait) > 0; wait = 0) {
        char bytes[4096];
        ssize_t count = read(console->master, bytes, sizeof bytes);
        if (count <= 0)
            break;
        text_append_bytes(&console->output, bytes, count);
    }
    /* libvterm wants whole characters. */
    int end = console->output.count;
    for (int start = end - 1; start >= 0 && start >= end - 3 && console->output.items[start] & 0x80;
         start--) {
        const char *cursor = console->output.items + start;
        if ((*cursor & 0xC0) == 0xC0 && utf8_next(&cursor) < 0)
            end = start;
    }
    vterm_input_write(console->terminal, text_string(&console->output) + console->shown,
                      end - console->shown);
    console->shown = end;
    return console->output.count > before;
}

static void receive_or_fail(Console *console, const char *problem, const char *text)
{
    if (receive(console))
        return;
    fprintf(stderr, "%s", console_screen(console));
    fail_msg("%s: %s", problem, text);
}

void console_wait(Console *console, const char *text)
{
    while (!strstr(console_screen(console), text))
        receive_or_fail(console, "the screen lacks", text);
}

void console_wait_gone(Console *console, const char *text)
{
    while (strstr(console_screen(console), text))
        receive_or_fail(console, "the screen still has", text);
}

void console_expect(Console *console, const char *keys, const char *text)
{
    console_type(console, keys);
    console_wait(console, text);
}

static bool has_row(Console *console, const char *first, const char *second)
{
    char *rest = arena_string(console->arena, console_screen(console));
    for (const char *row; (row = strsep(&rest, "\n"));)
        if (strstr(row, first) && strstr(strstr(row, first), second))
            return true;
    return false;
}

void console_wait_row(Console *console, const char *first, const char *second)
{
    while (!has_row(console, first, second))
        receive_or_fail(console, "no row has", arena_format(console->arena, "%s and then %s", first, second));
}

void console_expect_cursor(Console *console, const char *keys, const char *text)
{
    console_type(console, keys);
    console_wait_row(console, "▸", text);
}

void console_wait_output(Console *console, int start, const char *bytes)
{
    while (
        !memmem(text_string(&console->output) + start, console->output.count - start, bytes, strlen(bytes)))
        receive_or_fail(console, "the output lacks", bytes + (*bytes == '\033'));
}

static VTermPos position_of(Console *console, const char *text)
{
    console_wait(console, text);
    const char *at = console_screen(console), *found = strstr(at, text);
    VTermPos position = {0};
    while (at < found) {
        int32_t code = utf8_next(&at);
        position = code == '\n' ? (VTermPos){position.row + 1, 0}
                                : (VTermPos){position.row, position.col + wcwidth(code)};
    }
    return position;
}

VTermScreenCell console_cell(Console *console, const char *text, int offset)
{
    VTermPos position = position_of(console, text);
    return cell_at(console, position.col + offset, position.row);
}

void console_wait_reversed(Console *console, const char *text)
{
    while (!console_cell(console, text, 0).attrs.reverse)
        receive_or_fail(console, "it is not in reverse video", text);
}

void console_click(Console *console, int button, const char *text)
{
    VTermPos position = position_of(console, text);
    for (const char *end = button ? "M" : "Mm"; *end; end++)
        console_type(console, arena_format(console->arena, "\033[<%d;%d;%d%c", button, position.col + 1,
                                           position.row + 1, *end));
}

int console_finish(Console *console)
{
    while (console->master >= 0 && receive(console))
        continue;
    int status = 0;
    /* A program that does not end fails the whole test program. */
    alarm(PATIENCE_MILLISECONDS / 1000);
    assert_int_equal(waitpid(console->child, &status, 0), console->child);
    alarm(0);
    console->child = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static const char *last_of(const char *text, const char *part)
{
    const char *last = NULL;
    for (; (text = strstr(text, part)); text++)
        last = text;
    assert_non_null(last);
    return last;
}

void console_assert_restored(Console *console)
{
    static const char *const modes[][2] = {
        {"\033[?1049h", "\033[?1049l"}, {"1000h", "1000l"}, {"\033[?25l", "\033[?25h"}};
    const char *output = text_string(&console->output);
    for (int i = 0; i < COUNT_OF(modes); i++)
        assert_true(last_of(output, modes[i][1]) > last_of(output, modes[i][0]));
    struct termios settings;
    assert_int_equal(tcgetattr(console->master, &settings), 0);
    assert_int_equal(settings.c_lflag & (ICANON | ECHO | ISIG), ICANON | ECHO | ISIG);
}
