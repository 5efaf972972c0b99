/* Names, types, layouts, outputs and cuts in the editor. */
#include "tests/ui/console.h"

#define LENET "samples/lenet-baked.onnx"

static void the_row_of_an_input_is_one_step(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, "e", "also lead to the name, the type and the layout");
    console_expect(console, LEFT "u8", "Cast");
    console_expect(console, LEFT "flat", "image cannot be called flat");
    console_expect(console, "\025frame" LEFT "NCHW:HW", "layout NCHW:HW → [28, 28]");
    console_expect(console, "W\r", "the letter W stands for two axes");
    console_expect(console, BACKSPACE "\r", "frame   u8 [28, 28]  was f32[1, 1, 28, 28]");
    console_expect(console, "w", "frame  image f32[1, 1, 28, 28]  ->  u8[28, 28]");
    console_expect(console, "qe27", "frame   u8 [27, 28]");
    console_wait(console, "error");
    console_type(console, ESCAPE);
    console_wait_gone(console, "[27, 28]");
    console_expect(console, "u", "image   f32 [1, 1, 28, 28]\n");
}

static void an_output_has_a_name_a_type_and_a_layout(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, "Gep,q\t" DOWN, "p,q/Cast");
    console_expect(console, "\tNC:C\r", "p,q    f16 [10]  was f32[1, 10]");
    console_expect(console, ":goto p,q/NC\rO", "comes from a repair, a cast or a layout");
}

static void a_group_is_cast_by_one_edit(void **state)
{
    Console *console = console_open_text(state, "input k0 f32[2], k1 f32[2], k2 f32[2]; y = Sum(k0, k1, k2)");
    console_expect(console, "e" LEFT "f16\r", "k* ×3  f16 [2]  was f32[2]");
    console_expect(console, ":recipe\r", "cast: {\"k*\": float16}");
}

static void one_key_adds_and_drops_an_output(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, "jjjO", "out pool1_out  f32 [1, 6, 12, 12]");
    console_expect(console, "GO", "Now 1 input, 1 output and 3 nodes");
    console_expect(console, "u", "out scores");
}

static void the_marks_become_a_cut(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, "jjjmmjjmC", "Now 1 input, 1 output and 2 nodes");
    console_wait(console, " in  pool1_out  f32 [1, 6, 12, 12]\n out relu2_out  f32 [1, 16, 8, 8]\n");
    console_expect(console, ":cast p\tu\t\r", "pool1_out  u8 [1, 6, 12, 12]");
    console_expect(console, ":w cut.onnx\r:w cut.yaml\r", "as a recipe");
    shell_expect(console->shell,
                 "onnxed edit --recipe cut.yaml -o again.onnx " LENET " && cmp cut.onnx again.onnx", 0,
                 "Wrote", NULL);
}

static void two_remedies_are_one_step(void **state)
{
    Console *console = console_open(state, "-i 1,28,28,1 " LENET);
    console_expect(console, "\t\t", ":layout image=NCHW:NHWC");
    console_expect(console, "a", "Findings: none");
    console_wait(console, "image   f32 [1, 28, 28, 1]");
    console_expect(console, "u", "1 error");
}

static void an_input_is_bound(void **state)
{
    Console *console = console_open_text(state, "input k f32[], x f32[2]; y = Mul(k, x)");
    console_expect(console, "B", ":bind k=");
    console_expect(console, "2\r", "Now 1 input");
}

static void the_status_counts_nodes_as_the_title_does(void **state)
{
    Console *console = console_open_text(
        state, "input c bool[], x f32[2]; If(c, then_branch={Neg(x)}, else_branch={Abs(x)})");
    console_wait(console, "3 nodes");
    console_expect(console, ":bind c=true\r", "Now 1 input, 1 output and 3 nodes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONSOLE_TEST(the_row_of_an_input_is_one_step),
        CONSOLE_TEST(an_output_has_a_name_a_type_and_a_layout),
        CONSOLE_TEST(a_group_is_cast_by_one_edit),
        CONSOLE_TEST(one_key_adds_and_drops_an_output),
        CONSOLE_TEST(the_marks_become_a_cut),
        CONSOLE_TEST(two_remedies_are_one_step),
        CONSOLE_TEST(an_input_is_bound),
        CONSOLE_TEST(the_status_counts_nodes_as_the_title_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
