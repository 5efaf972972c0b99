/* What a refusal offers in its place, and what else holds an old size. */
#include "tests/cli/shell.h"

/* Two heads, whose boxes get learned offsets. */
#define DETECTOR                                                                                       \
    "input x f32[1,3,8,8]; p = Relu(Conv(x, weight f32[4,3,1,1]))\n"                                   \
    "\"head $1\" = Conv(p, weight f32[4,4,2,2], strides=[2,2]); small = Conv(p, weight f32[4,4,4,4], " \
    "strides=[4,4])\n"                                                                                 \
    "all = Concat(Reshape(\"head $1\", [1,4,-1]), Reshape(small, [1,4,-1]), axis=2)\n"                 \
    "xy, wh = Split(Sigmoid(all), [2,2], axis=1); mask = Sigmoid(p)\n"                                 \
    "y = Concat(Add(xy, weight f32[2,20]), Mul(wh, weight f32[2,1]), axis=1); output y, mask"

static void a_refusal_gives_the_command_that_saves_the_part_before_it(void **state)
{
    shell_write_model(*state, "my model.onnx", DETECTOR);
    shell_expect(
        *state, "onnxed check -i 1,3,H,W 'my model.onnx'", 1,
        "  onnxed edit --input 'x=[1, 3, H, W]' --repair --to 'head $1' --to small --to mask -o part.onnx "
        "'my model.onnx'\n",
        "cannot be recognised");
    shell_expect(
        *state,
        "eval \"$(onnxed edit -i 1,3,16,24 --repair -o out.onnx 'my model.onnx' 2>&1 | grep '^  onnxed')\" "
        ">/dev/null && onnxed info part.onnx",
        0, "[1, 4, 8, 12]", NULL);
}

static void without_a_layer_before_the_refusal_no_part_is_offered(void **state)
{
    shell_write_model(*state, "m.onnx", "input x f32[1,6,4]; y = Add(Relu(x), weight f32[6,4])");
    shell_expect(*state, "onnxed check -i 1,9,4 m.onnx 2>&1 | grep -c 'onnxed edit'", 1, "0\n", NULL);
}

static void metadata_that_holds_an_old_size_is_pointed_out(void **state)
{
    shell_write_model(*state, "m.onnx",
                      "metadata imgsz \"[64, 32]\"; metadata stride \"32\"; metadata version \"8.64\"\n"
                      "metadata batch \"1\"; input x f32[1,3,64,32]; y = Relu(x)");
    shell_expect(*state, "onnxed edit -i 1,3,H,W -o out.onnx m.onnx | grep metadata", 0,
                 "  (the metadata imgsz is [64, 32], which holds an old size; --metadata changes it)\n",
                 NULL);
    shell_expect(*state, "onnxed edit -i 1,3,H,W -o out.onnx m.onnx | grep -c metadata", 0, "1\n", NULL);
    shell_expect(*state, "onnxed edit --batch N -o out.onnx m.onnx | grep metadata", 0, "batch is 1", NULL);
    shell_expect(*state, "onnxed edit -i 1,3,H,W --metadata imgsz= -o out.onnx m.onnx | grep -c 'old size;'",
                 1, "0\n", NULL);
}

/* A height of 1 leaves the first convolution no rows, so the flattened size works out below 0. */
static void no_negative_size_is_offered_as_a_repair(void **state)
{
    shell_expect(
        *state,
        "onnxed check --json -i 1,1,1,28 samples/lenet-baked.onnx 2>&1 | grep -c '\"after\": \"[[]1, -'", 1,
        "0\n", NULL);
}

static void a_question_at_a_pinned_dim_is_a_sentence(void **state)
{
    shell_write_model(*state, "m.onnx",
                      "input x f32[1,12,4]; a, b, c = Split(x, [4,4,4], axis=1); y = Sum(a, b, c)");
    shell_expect(*state, "onnxed check -i 1,T,4 m.onnx 2>&1", 1, ". As it is, T, in x[1], can only be 12",
                 NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(a_refusal_gives_the_command_that_saves_the_part_before_it),
        SHELL_TEST(without_a_layer_before_the_refusal_no_part_is_offered),
        SHELL_TEST(metadata_that_holds_an_old_size_is_pointed_out),
        SHELL_TEST(no_negative_size_is_offered_as_a_repair),
        SHELL_TEST(a_question_at_a_pinned_dim_is_a_sentence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
