/* Help, the boxes, weights and the overview. */
#include "tests/ui/console.h"

static void help_is_searched_and_closed(void **state)
{
    Console *console = console_open(state, "samples/lenet-baked.onnx");
    console_expect(console, "?", "━ Help");
    console_wait_row(console, " e ", "Edit the selected input");
    console_expect(console, "/NAME=DIMS\r", ":input NAME=DIMS");
    console_expect(console, "/Exactly\r", "Exactly that operator");
    console_expect(console, "G", "Long edges that share one lane");
    console_expect(console, "q", "━ Graph");
}

static void a_weight_shows_statistics_and_values(void **state)
{
    Console *console =
        console_open_text(state, "input x f32[2,4]; w = f32[2,4]{0,1,2,3,0,6,nan,inf}; y = Add(x, w)");
    console_expect(console, "p", "Weights · 1 constant");
    console_expect(console, "\r", "min 0  max 6  mean 2  deviation 2.08167");
    console_wait(console, "2 zeros  1 NaN  1 Inf");
    console_wait_row(console, " 0 ████", "█ 2");
    console_expect(console, "G", "[0, 0]     0    1    2    3\n [1, 0]     0    6  nan  inf");
    console_expect(console, "E", ":npy w.npy");
    console_expect(console, "\r", "Wrote w.npy as float32");
    shell_expect(console->shell, "head -c 128 w.npy | tail -c +11", 0, "'shape': (2, 4)", NULL);
}

static void every_element_type_is_read(void **state)
{
    static const char *const cases[][2] = {
        {"f16{1.5,-2}", "min -2  max 1.5"},
        {"bf16{0.25,8}", "min 0.25  max 8"},
        {"float8e4m3fn{56,192}", "min -2  max 1"},
        {"int4{-8,7,1}", "min -8  max 7"},
        {"uint4{15,2}", "min 2  max 15"},
        {"str{\"a\",\"b\"}", "\"a\"  \"b\""},
        {"external(\"gone.bin\", 0) f32[4]", "gone.bin"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Console *console = *state;
        console_open_text(state, arena_format(console->arena, "w = %s; y = Identity(w)", cases[i][0]));
        console_expect(console, "\r\r", cases[i][1]);
    }
}

static void the_overview_follows_the_dims(void **state)
{
    Console *console = *state;
    console->height = 40;
    console_open_text(state, "producer maker two; metadata author someone; input x f32[N,3,8,8];"
                             "module \"/stem\"; y = Relu(Conv(x, weight f32[4,3,3,3]))");
    console_expect(console, "o", "maker two");
    console_wait_row(console, "author", "someone");
    console_wait_row(console, "multiply-adds", "3.89k*N");
    console_expect(console, ":batch 2\r", "multiply-adds     7.78k\n");
    console_wait_row(console, "peak memory", "2.69kB  at Conv /stem/Conv");
}

static void any_value_of_a_weight_is_reached(void **state)
{
    Console *console =
        console_open_text(state, "w = sparse(1,4096,9003,19999) f32[2000,10]{11,22,33,44}; y = Identity(w)");
    console_expect(console, ":at 1\r", "open a weight first");
    console_expect(console, "p\r" RIGHT, "[409, 6] to [819, 1]");
    console_wait_row(console, " [409, 6] ", "22");
    console_expect(console, LEFT, "[0, 0] to [409, 5]");
    console_expect(console, "@900, 3\r", "[900, 3] to [1309, 8]");
    console_wait_row(console, " [900, 3] ", "33");
    console_expect(console, "@[-1, -1]\r", "[1999, 9]   44");
    console_expect(console, RIGHT, "No values follow");
    console_expect(console, "@2000\r", "2000 is no index into [2000, 10]");
    console_expect(console, "@0,0,0\r", "0,0,0 is no index");
}

static void an_input_or_output_is_described_once(void **state)
{
    Console *console = console_open_text(state, "input x f32[1,3]; y = Relu@act(x); output y f32[?,3]");
    console_wait(console, "─ Input · x ─");
    console_wait(console, "\n f32 [1, 3]  → Relu act\n\n");
    console_expect(console, ":batch 2\r", "\n f32 [2, 3]  was [1, 3]  → Relu act\n\n");
    console_expect(console, "G", "─ Output · y ─");
    console_wait(console, "← Relu act\n the file declares f32[?, 3]\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONSOLE_TEST(help_is_searched_and_closed),      CONSOLE_TEST(a_weight_shows_statistics_and_values),
        CONSOLE_TEST(every_element_type_is_read),       CONSOLE_TEST(the_overview_follows_the_dims),
        CONSOLE_TEST(any_value_of_a_weight_is_reached), CONSOLE_TEST(an_input_or_output_is_described_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
