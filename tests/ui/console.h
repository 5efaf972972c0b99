/*
 * The real program on a real pseudo-terminal, whose output libvterm turns into a screen. A test types keys
 * and waits for text; it never sleeps. What does not appear fails the test, which then prints the screen.
 */
#ifndef ONNXED_TESTS_UI_CONSOLE_H
#define ONNXED_TESTS_UI_CONSOLE_H

#include <sys/types.h>
#include <vterm.h>

#include "base/text.h"
#include "tests/cli/shell.h"

#define UP "\033[A"
#define DOWN "\033[B"
#define RIGHT "\033[C"
#define LEFT "\033[D"
#define DELETE "\033[3~"
#define ESCAPE "\033"
#define BACKSPACE "\177"

typedef struct {
    Shell *shell; /* Its folder is the program's working and home folder. */
    Arena *arena;
    int width, height; /* 80 by 24, unless a test sets them before the start. */
    int master;
    pid_t child;
    VTerm *terminal;
    Text output; /* Every byte that the program has written. */
    int shown;   /* How many of them the screen has been given. */
} Console;

/* cmocka's setup and teardown; the state is a Console. */
int console_set_up(void **state);
int console_tear_down(void **state);
#define CONSOLE_TEST(function) cmocka_unit_test_setup_teardown(function, console_set_up, console_tear_down)

/* Runs a shell command on a fresh terminal. */
void console_run(Console *console, const char *command);
/* Runs onnxed with these arguments, and waits for its first screen. */
Console *console_open(void **state, const char *arguments);
/* The same on model.onnx, which it writes from the notation of tests/support/notation.h. */
Console *console_open_text(void **state, const char *notation);

void console_type(Console *console, const char *keys);
void console_resize(Console *console, int width, int height);
/* Clicks on the text, once it is there. Buttons 64 and 65 are the wheel. */
void console_click(Console *console, int button, const char *text);
void console_hang_up(Console *console);

/* Rows end in a newline, without their trailing spaces. */
const char *console_screen(Console *console);
void console_wait(Console *console, const char *text);
void console_wait_gone(Console *console, const char *text);
/* Types, and then waits. */
void console_expect(Console *console, const char *keys, const char *text);
/* Waits until a row holds both texts. */
void console_wait_row(Console *console, const char *first, const char *second);
/* Types, and waits until a row with the cursor's mark holds the text. */
void console_expect_cursor(Console *console, const char *keys, const char *text);
/* Waits for bytes in the output, from `start` on. */
void console_wait_output(Console *console, int start, const char *bytes);
/* The cell so many columns into the text, once that is there. */
VTermScreenCell console_cell(Console *console, const char *text, int offset);
/* Waits until the text begins in reverse video. */
void console_wait_reversed(Console *console, const char *text);
/* Waits for the program to end, and gives its exit status, or 128 plus the signal that ended it. */
int console_finish(Console *console);
/* Checks that the terminal echoes and edits lines again, and has left the alternate screen and mouse mode. */
void console_assert_restored(Console *console);

#endif
