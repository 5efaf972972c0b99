/* extract, diff and piped models, through the real program. */
#include "tests/cli/shell.h"

static void a_part_is_extracted_as_edited(void **state)
{
    shell_expect(*state,
                 "onnxed extract --batch N --from pool1_out --to pool2 -o part.onnx samples/lenet-baked.onnx",
                 0, "pool2_out  f32[N, 16, 4, 4]", "");
    shell_expect(*state, "onnxed check part.onnx", 0, "0 errors, 0 warnings", NULL);
    shell_expect(*state, "onnxed extract -o part.onnx samples/lenet-baked.onnx", 2, NULL, "--to TENSOR");
    shell_expect(*state, "onnxed extract --to masked -o part.onnx samples/attention-concat.onnx", 0,
                 "Wrote part.onnx", "holds 1 of the model's errors");
}

static void diff_exits_as_diff_does(void **state)
{
    shell_expect(*state, "onnxed diff samples/mlp-unknown.onnx - <samples/mlp-unknown.onnx", 0, NULL, NULL);
    shell_expect(*state, "onnxed diff samples/mlp-unknown.onnx absent.onnx", 2, NULL, "absent.onnx");
    shell_expect(*state, "onnxed edit --batch 8 -o fixed.onnx <(cat samples/mlp-unknown.onnx)", 0, "", "");
    shell_expect(
        *state, "onnxed diff --json samples/mlp-unknown.onnx fixed.onnx", 1,
        "\"name\": \"features\", \"part\": null, \"before\": \"f32[?, 4]\", \"after\": \"f32[8, 4]\"", NULL);
}

static void a_file_cut_just_after_its_graph_is_not_called_sound(void **state)
{
    shell_expect(*state, "head -c -6 samples/mlp-unknown.onnx | onnxed check -", 1, "imports no opset", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {SHELL_TEST(a_part_is_extracted_as_edited),
                                       SHELL_TEST(diff_exits_as_diff_does),
                                       SHELL_TEST(a_file_cut_just_after_its_graph_is_not_called_sound)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
