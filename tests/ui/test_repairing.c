/* Repairs, folding, the review, recipes, and cutting and comparing models. */
#include "tests/ui/console.h"

#define LENET "samples/lenet-baked.onnx"

static void batch_repair_and_write_give_a_sound_model(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, ":batch N\r", "r repair");
    console_wait_row(console, "✗ Reshape", "flatten");
    console_expect(console, ":repair\r", "0 errors · 1 repair made");
    console_wait(console, "scores  f32 [N, 10]  was [1, 10]");
    console_expect(console, ":w out.onnx\r", "Saved out.onnx");
    shell_expect(console->shell, "onnxed shapes --batch 3 out.onnx", 0, "[3, 10]", "batch axis");
}

static void repairs_are_applied_alone_or_together_and_undone(void **state)
{
    Console *console = console_open_text(state, "input x f32[1,6]; a = Reshape@first(x, [1,2,3]);"
                                                "b = Reshape@second(x, [1,3,2]); output a, b");
    console_expect(console, "r", "no repair is on offer");
    console_expect(console, ":batch 4\rr", "Repairs · 2 on offer · 0 applied");
    console_wait_row(console, "○ Reshape first", "[1, 2, 3] → [4, 2, 3]");
    console_expect(console, "j\r", "✓ Reshape second");
    console_wait(console, "1 on offer · 1 applied");
    console_expect(console, "u", "2 on offer · 0 applied");
    console_expect(console, "R", "0 on offer · 2 applied");
    console_wait_row(console, "first", "f32 [4, 2, 3]");
}

static void several_readings_are_chosen_from(void **state)
{
    Console *console = console_open_text(state, "input x f32[1,16]; y = Reshape@square(x, [1,4,4])");
    console_expect(console, ":input x=1,32\rr", "choose one of 2 readings");
    console_expect(console, "\r", "Enter choose");
    console_expect(console, "j\r", "0 on offer · 1 applied");
    console_wait_row(console, "square", "f32 [1, 4, 8]");
}

static void folding_removes_size_arithmetic(void **state)
{
    Console *console = console_open_text(state, "input x f32[N,6]; y = Reshape@view(x, Shape@size(x))");
    console_wait(console, " size ");
    console_expect(console, ":batch 2\r:fold\r", "1 node ·");
    console_wait_gone(console, " size ");
    console_expect(console, "u", " size ");
}

static void the_review_lists_what_will_change(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, ":batch N\rw", "The saved model would have 1 error");
    console_expect(console, "R", "The saved model would have no errors");
    console_wait_row(console, "image", "[1, 1, 28, 28]  ->  [N, 1, 28, 28]");
    console_wait_row(console, "scores", "[1, 10]  ->  [N, 10]");
    console_wait_row(console, "Reshape flatten", "[1, 256]");
    console_expect(console, ":shapes all\r", "all are recorded");
    console_expect(console, "w", "Overwrite " LENET "?");
    console_expect(console, "y", "Saved " LENET);
    shell_expect(console->shell, "onnxed info " LENET, 0, "[N, 10]", NULL);
}

static void a_recipe_is_written_and_replayed(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, ":batch N\rR:recipe\r", "repair: true");
    console_expect(console, "w", ":w samples/lenet-baked.yaml");
    console_expect(console, "\r", "Saved 2 edits as a recipe");
    console_type(console, "qq");
    assert_int_equal(console_finish(console), 0);
    shell_write(console->shell, "bad.yaml", "version: 1\nedits:\n  - frob: 1\n");
    console_open(state, LENET);
    console_expect(console, ":recipe bad.yaml\r", "bad.yaml:3:");
    console_expect(console, ":recipe samples/lenet-baked.yaml\r", "scores  f32 [N, 10]");
    console_expect(console, "u", "scores  f32 [1, 10]\n");
}

static void the_part_between_marks_is_extracted(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, "M\r", "no end is marked");
    console_expect(console, "jjjmm", "pool1    from f32");
    console_expect(console, "jjm", "relu2    to f32");
    console_expect(console, "Mpart.onnx\r", "Saved part.onnx: 2 nodes, 1 input, 1 output");
    shell_expect(console->shell, "onnxed info part.onnx", 0, "[1, 16, 8, 8]", NULL);
    console_expect(console, "mm", "Unmarked");
    console_expect(console, ":from pool1\r:to pool2\r:extract cut.onnx\r", "Saved cut.onnx: 3 nodes");
}

static void the_model_is_compared_with_a_file(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, ":diff " LENET "\r", "No differences");
    console_type(console, "q:batch N\r:diff " LENET "\r");
    console_wait_row(console, "input image", "[N, 1, 28, 28]");
    console_wait(console, "From this model to " LENET);
}

static void both_faces_record_shapes_alike(void **state)
{
    Console *console =
        console_open_text(state, "input x f32[2,3]; t = Relu(x); y = Neg(t); output y f32[2,4]");
    shell_expect(console->shell, "onnxed edit --shapes all -o cli.onnx model.onnx", 0, "[2, 4]  ->  [2, 3]",
                 NULL);
    console_expect(console, ":shapes all\rw", "The saved model would have no errors");
    console_wait_row(console, "y", "[2, 4]  ->  [2, 3]");
    console_expect(console, ":w editor.onnx\r", "Saved editor.onnx");
    shell_expect(console->shell, "cmp cli.onnx editor.onnx", 0, NULL, NULL);
    console_expect(console, ":diff cli.onnx\r", "No differences");
    console_expect(console, "q:shapes none\r:diff cli.onnx\r", "record t");
    console_expect(console, "q:shapes keep\r:w again.onnx\r", "The model has 1 error");
}

static void a_repair_with_nothing_to_do_is_no_edit(void **state)
{
    Console *console = console_open_text(state, "input x f32[1,16]; y = Reshape@square(x, [1,4,4])");
    console_expect(console, ":repair\r", "nothing has changed");
    console_expect(console, "u", "nothing to undo");
    console_expect(console, ":input x=1,32\rR", "Only questions are left");
    console_expect(console, "uu", "nothing to undo");

    console_open_text(state, "input x f32[1,2]; y = Relu(x); output y f32[1,3]");
    console_expect(console, ":repair\r", "1 edit");
    console_expect(console, ":w out.onnx\r", "Saved out.onnx\n");
}

static void the_dim_editor_tells_of_repairs(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, "e4", "nearest valid: 1");
    console_wait(console, "or accept");
    console_expect(console, "\rr", "1 on offer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONSOLE_TEST(batch_repair_and_write_give_a_sound_model),
        CONSOLE_TEST(repairs_are_applied_alone_or_together_and_undone),
        CONSOLE_TEST(several_readings_are_chosen_from),
        CONSOLE_TEST(folding_removes_size_arithmetic),
        CONSOLE_TEST(the_review_lists_what_will_change),
        CONSOLE_TEST(a_recipe_is_written_and_replayed),
        CONSOLE_TEST(the_part_between_marks_is_extracted),
        CONSOLE_TEST(the_model_is_compared_with_a_file),
        CONSOLE_TEST(both_faces_record_shapes_alike),
        CONSOLE_TEST(a_repair_with_nothing_to_do_is_no_edit),
        CONSOLE_TEST(the_dim_editor_tells_of_repairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
