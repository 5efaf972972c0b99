/* onnxed graph */
#include <string.h>

#include "tests/cli/shell.h"

static const char LAYERS[] = "input x f32[N,4];"
                             "module \"/layer.0/attn\"; a = Relu(MatMul(x, weight f32[4,6]));"
                             "module \"/layer.0/mlp\"; b = Tanh(MatMul(a, weight f32[6,4]));"
                             "module \"/head\"; y = Softmax(MatMul(b, weight f32[4,2]))";

static void shapes_stand_on_the_edges_and_follow_edits(void **state)
{
    shell_write_model(*state, "m.onnx",
                      "input x f32[N,3,H,W]; y = Conv(x, weight f32[4,3,3,3], strides=[2,2])");
    shell_expect(*state, "onnxed graph -i x=2,3,9,9 m.onnx | tr -s ' '", 0,
                 " [2, 3, 9, 9]\n"
                 "┌──────┴──────┐\n"
                 "│ Conv │\n"
                 "│ 3×3 /2, 3→4 │\n"
                 "└──────┬──────┘\n"
                 " [2, 4, 4, 4]\n",
                 NULL);
    shell_expect(*state, "onnxed graph --compact m.onnx | tr -d ' \\n'", 0, "(x)│[Conv]│(y)", NULL);
}

static void depth_and_around_choose_what_is_drawn(void **state)
{
    shell_write_model(*state, "m.onnx", LAYERS);
    shell_expect(*state, "onnxed graph --compact --depth 1 m.onnx | tr -d ' \\n'", 0,
                 "(x)│{layer.0}│{head}│(y)", NULL);
    shell_expect(*state, "onnxed graph --compact --depth 1 --around layer.0 m.onnx | tr -d ' \\n'", 0,
                 "(x)│{attn}│{mlp}│{head}", NULL);
    shell_expect(*state, "echo \"<$(onnxed graph --compact --depth 1 --around a m.onnx | tr -d ' \\n')>\"", 0,
                 "<[MatMulattn]│[Relu]│[MatMulmlp]>", NULL);
    shell_expect(*state, "onnxed graph --around nothing m.onnx", 2, NULL,
                 "no node, tensor or module is called 'nothing'");
    shell_expect(*state, "onnxed graph --depth 0 m.onnx", 2, NULL, "--depth takes a whole number");
    shell_expect(*state, "onnxed graph --format svg m.onnx", 2, NULL, "takes text or dot");
}

static void only_layers_of_one_class_repeat(void **state)
{
    shell_write_model(*state, "m.onnx",
                      "input x f32[N,4];"
                      "namespace \"l.0: m.Self/op\"; a = Relu(MatMul(x, weight f32[4,4]));"
                      "namespace \"l.1: m.Self/op\"; b = Relu(MatMul(a, weight f32[4,4]));"
                      "namespace \"l.2: m.Cross/op\"; y = Relu(MatMul(b, weight f32[4,4]))");
    shell_expect(*state, "onnxed graph --compact --depth 1 m.onnx | tr -d ' \\n'", 0,
                 "(x)│{l.0-1×2}│{l.2}│(y)", NULL);
}

static void names_stay_text(void **state)
{
    shell_write_model(*state, "m.onnx",
                      "input \"a\\\"];b\\\\N&lt;\\x1b\" f32[1]; y = Relu(\"a\\\"];b\\\\N&lt;\\x1b\")");
    Answer dot = shell_expect(*state, "onnxed graph --format dot m.onnx", 0,
                              "label=\"a\\\"];b\\\\N&amp;lt;\\\\x1b\\n", NULL);
    assert_null(strchr(dot.out, '\033'));
    shell_expect(*state, "onnxed graph m.onnx", 0, "a\"];b\\N&lt;\\x1b", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(shapes_stand_on_the_edges_and_follow_edits),
        SHELL_TEST(depth_and_around_choose_what_is_drawn),
        SHELL_TEST(only_layers_of_one_class_repeat),
        SHELL_TEST(names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
