/* What users expect of any terminal program: sizes, mouse, history, clipboard, job control, locales,
 * settings. */
#include <string.h>

#include "tests/ui/console.h"

#define LENET "samples/lenet-baked.onnx"

static void the_footer_has_the_keys_that_apply(void **state)
{
    Console *console = console_open(state, LENET);
    console_wait_row(console, "e edit", "? help  q quit");
    assert_null(strstr(console_screen(console), "u undo"));
    console_expect(console, ":batch N\r", "r repair  u undo  w save");
    console_expect(console, "e", "Enter accept  Esc cancel");
}

static void every_screen_survives_any_size(void **state)
{
    static const char *const openings[] = {"", "e", "?", "jv", "o", "p\r", "r", "x", "w", "\t", "/conv", "q"};
    static const int sizes[][2] = {{1, 1}, {2, 5}, {9, 3}, {30, 12}, {200, 4}, {121, 17}};
    Console *console = *state;
    for (int i = 0; i < COUNT_OF(openings); i++) {
        for (int j = 0; j < COUNT_OF(sizes); j++) {
            console->width = sizes[j][0];
            console->height = sizes[j][1];
            console_run(console, "exec onnxed --batch N " LENET);
            console_wait_output(console, 0, "1000h");
            /* The repaint shows that the screen has been drawn after the keys. */
            int start = console->output.count;
            console_type(console, arena_format(console->arena, "%s\014", openings[i]));
            console_wait_output(console, start, "\033[2J");
            console_resize(console, 80, 24);
            console_wait(console, "lenet-baked.onnx*  11 nodes");
        }
    }
}

static void a_wide_screen_has_a_second_column(void **state)
{
    Console *console = *state;
    console_run(console, "LINES=24 COLUMNS=80 exec onnxed " LENET);
    console_expect(console, "j", "\n─ Conv 5×5, 1→6 · opset 17");
    console_resize(console, 140, 30);
    console_wait_row(console, "─ Inputs and outputs", "┬─ Conv 5×5, 1→6 · opset 17");
    console_wait(console, "q quit\n");
}

static void the_mouse_selects_opens_and_scrolls(void **state)
{
    Console *console = console_open(state, LENET);
    console_click(console, 0, "MaxPool pool1");
    console_wait_row(console, "▸", "pool1");
    console_click(console, 65, "MaxPool pool1");
    console_wait_row(console, "▸", "pool2");
    console_click(console, 64, "MaxPool pool2");
    console_wait_row(console, "▸", "pool1");
    console_click(console, 0, "in  image");
    console_wait(console, "━ Inputs and outputs");
    console_click(console, 0, "in  image");
    console_wait(console, "axis 0 is fixed");
}

static void the_line_has_history_and_completion(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, ":inp\t\t", ":input image=");
    console_wait(console, "NAME=DIMS  Declare an input");
    console_expect(console, "N,1,28,28\r:di\t", " diff   dim   dims");
    console_expect(console, "\t\t", ":dim\n");
    console_expect(console, "\t" BACKSPACE " \t", ":dim N=");
    console_expect(console, "2\r:" UP UP, ":input image=N,1,28,28\n");
    console_expect(console, DOWN LEFT "1", ":dim N=12\n");
    console_expect(console, "\005\025w sam\tle\t", ":w " LENET);
    console_expect(console, "\025target ten\t", ":target tensorrt");
    console_expect(console,
                   "\027shapes"
                   "\001" DELETE DELETE DELETE DELETE DELETE DELETE DELETE "\005 n\t",
                   ":shapes none");
}

static void a_name_is_copied_with_osc_52(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, "jy", "Asked the terminal to copy conv1");
    console_wait_output(console, 0, "\033]52;c;Y29udjE=\a");
}

static void control_z_suspends(void **state)
{
    Console *console = *state;
    console_run(console, "set -m; onnxed " LENET "; echo back in the shell; read -r; fg");
    console_wait(console, "? help");
    console_expect(console, "j", "Conv 5×5, 1→6 · opset");
    console_expect(console, "\032", "back in the shell");
    console_assert_restored(console);
    console_expect(console, "\n", "Conv 5×5, 1→6 · opset");
    console_expect_cursor(console, DOWN, "relu1");
    console_type(console, "q");
    assert_int_equal(console_finish(console), 0);
}

static void only_ascii_is_written_outside_utf_8(void **state)
{
    Console *console = *state;
    shell_write_model(console->shell, "model.onnx", "input x f32[1]; y = Add@sum(x, Relu@\"größe\"(x))");
    console_run(console, "LC_ALL=C exec onnxed model.onnx");
    console_wait(console, " +-* Relu   gr\\u00f6\\u00dfe  f32 [1]\n"
                          " *-' Add    sum ");
    console_expect(console, "jv", "# Relu  #");
    console_expect(console, "?G", "Long edges");
    for (int i = 0; i < console->output.count; i++)
        assert_int_equal(console->output.items[i] & 0x80, 0);
}

static void wide_characters_stay_aligned(void **state)
{
    Console *console = console_open_text(state, "input x f32[1]; y = Neg@abcdef(Relu@\"畳み込\"(x))");
    console_wait(console, " ● Relu   畳み込  f32 [1]\n"
                          " ● Neg    abcdef  f32 [1]\n");
    console_expect_cursor(console, "/み\r", "Relu");
}

static void plain_terminals_work(void **state)
{
    Console *console = *state;
    console_run(console, "TERM=xterm-mono exec onnxed " LENET);
    console_expect(console, "", "? help");
    assert_true(console_cell(console, "input   image", 0).attrs.reverse);
    console_run(console, "exec onnxed " LENET);
    console_wait(console, "? help");
    /* No background of its own, so that it reads on light and on dark. */
    assert_null(strstr(text_string(&console->output), "\033[48;"));
    console_run(console, "TERM=dumb exec onnxed " LENET);
    assert_int_equal(console_finish(console), 2);
    console_wait(console, "cannot draw on a terminal of type 'dumb'");
    /* ncurses keeps what a failed newterm has allocated. */
    console_run(console, "LSAN_OPTIONS=detect_leaks=0 TERM=unheard-of exec onnxed " LENET);
    assert_int_equal(console_finish(console), 2);
    console_wait(console, "set TERMINFO");
    console_run(console, "cat " LENET " | onnxed -");
    console_expect(console, "", "? help");
    console_expect(console, ":w\r", "the model came through a pipe");
}

static Console *open_with_settings(void **state, const char *settings)
{
    Console *console = *state;
    shell_expect(console->shell, "mkdir -p settings/onnxed", 0, NULL, NULL);
    shell_write(console->shell, "settings/onnxed/config.yaml", settings);
    console_run(console, "XDG_CONFIG_HOME=$PWD/settings exec onnxed " LENET);
    console_wait(console, "? help");
    return console;
}

static void settings_bind_keys_and_set_colours(void **state)
{
    Console *console = open_with_settings(state, "keys:\n  Edit: [f2, j, ctrl+e]\n  why: null\n  quit: "
                                                 "null\ncolours:\n  Operator: RED\n  named: Bold On blue\n"
                                                 "mouse: false\nhide-constants: true\n");
    console_wait(console, "F2 edit");
    VTermScreenCell cell = console_cell(console, "Conv", 0);
    assert_true(VTERM_COLOR_IS_INDEXED(&cell.fg) && cell.fg.indexed.idx == 1 && !cell.attrs.bold);
    assert_null(strstr(console_screen(console), "why"));
    assert_null(strstr(text_string(&console->output), "1000h"));
    console_expect(console, "j", "axis 0 is fixed");
    console_type(console, ESCAPE "?/selected input or output\r");
    console_wait_row(console, "F2 j Ctrl-E", "Edit the selected");
}

static void bad_settings_are_told_and_ignored(void **state)
{
    static const char *const cases[][2] = {
        {"keys:\n  edit: F2\n  frob: x\n", "no action is called 'frob'"},
        {"keys:\n  edit: Hyper-Q\n", "'Hyper-Q' is no key"},
        {"colours:\n  named: mauve\n", "'mauve' is no colour"},
        {"keys: {quit: null, command: null}\n", "no way to quit; give 'quit' a key"},
        {"keys: {edit: [q, ':']}\n", "no way to quit; give 'quit' a key"},
        {"keys: {yes: null, accept: null}\n", "no way to quit; give 'yes' a key"},
        {"keys: {cancel: null, accept: null}\n", "no way to quit; give 'cancel' a key"},
        {"speed: 11\n", "speed"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        ((Console *)*state)->width = 200;
        Console *console = open_with_settings(state, cases[i][0]);
        console_wait_row(console, "config.yaml:", cases[i][1]);
        console_wait(console, "e edit");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONSOLE_TEST(the_footer_has_the_keys_that_apply),
        CONSOLE_TEST(every_screen_survives_any_size),
        CONSOLE_TEST(a_wide_screen_has_a_second_column),
        CONSOLE_TEST(the_mouse_selects_opens_and_scrolls),
        CONSOLE_TEST(the_line_has_history_and_completion),
        CONSOLE_TEST(a_name_is_copied_with_osc_52),
        CONSOLE_TEST(control_z_suspends),
        CONSOLE_TEST(only_ascii_is_written_outside_utf_8),
        CONSOLE_TEST(wide_characters_stay_aligned),
        CONSOLE_TEST(plain_terminals_work),
        CONSOLE_TEST(settings_bind_keys_and_set_colours),
        CONSOLE_TEST(bad_settings_are_told_and_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
