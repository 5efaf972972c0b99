/* onnxed why --error, and conflicts worded by the inputs behind them. */
#include "tests/cli/shell.h"
#include "tests/support/runtime.h"

#define NET                                                                                         \
    "input x f32[N,6], \"bias:0\" f32[M,6]; a = Relu@\"/a/Relu\"(x); b = Add@Add_1(a, \"bias:0\");" \
    "c = Add@Add_10(b, b); \"onnx::Neg_7\" = Reshape@\"layer.0/Reshape\"(c, [-1,4]); d = "          \
    "Neg(\"onnx::Neg_7\"); y = Neg(d)"

static void expect_why(const Shell *shell, const char *message, const char *options, const char *text)
{
    shell_write(shell, "message", message);
    shell_expect(shell, arena_format(shell->arena, "onnxed why %s --error - m.onnx < message", options), 0,
                 text, NULL);
}

/* The message is what the runtime says when it is fed inputs like those of the model `fed`. */
static void expect_provoked(const Shell *shell, const char *fed, const char *text)
{
    uint64_t seed = 1;
    Runner *maker = runner_from_text(shell->arena, fed), *runner = runner_from_text(shell->arena, NET);
    runner_run(runner, runner_random_inputs(maker, &seed, -1, 1));
    assert_non_null(runner->error);
    expect_why(shell, runner->error, "", text);
    runner_close(maker);
    runner_close(runner);
}

static void what_onnx_runtime_says_leads_to_its_node(void **state)
{
    runtime_require();
    shell_write_model(*state, "m.onnx", NET);
    expect_provoked(*state, "Relu(f32[2,6]); Relu(f32[3,6])",
                    "Add Add_1\n  needs  bias:0[0] must be x[0], unless");
    expect_provoked(*state, "Relu(f32[3,6]); Relu(f32[3,6])", "Reshape layer.0/Reshape\n  needs  ");
    expect_provoked(*state, "Relu(f32[2,6]); Relu(f32[2,5])", "bias:0 f32[M, 6]\n");
}

/* The forms are those of public bug reports, with this model's names. */
static void each_runtime_has_its_forms(void **state)
{
    static const char *const cases[][2] = {
        {"Non-zero status code returned while running If node. Name:'Add_1' Status Message: Non-zero status "
         "code "
         "returned while running Add node. Name:'Add_10' Status Message: no",
         "Add Add_10\n"},
        {"while running Conv node. Name:'a_nchwc' Status Message: Invalid input shape: {1,9}",
         "Relu /a/Relu\n  The message names a node that the runtime's optimiser made"},
        {"Load model from m.onnx failed:Node () Op (Neg) [ShapeInferenceError] Incompatible dimensions",
         "Neg d\n  The message fits 2 Neg nodes"},
        {"[E] Error[4]: [graphShapeAnalyzer.cpp::processCheck::581] Error Code 4: Internal Error (Add_10: "
         "dimensions not "
         "compatible for elementwise)",
         "Add Add_10\n"},
        {"Error Code 4: Miscellaneous (IShuffleLayer layer.0/Reshape: reshape changes volume. Reshaping [18] "
         "to [4,4].)",
         "Reshape layer.0/Reshape\n"},
        {"[TRT] [E] ModelImporter.cpp:773: While parsing node number 3 [Reshape -> \"onnx::Neg_7\"]:\ninput: "
         "\"c\"",
         "Reshape layer.0/Reshape\n"},
        {"[12:15:24] [E] [TRT] layer.0/Reshape: reshaping failed for tensor: c", "Reshape layer.0/Reshape\n"},
        {"Could not find any implementation for node {ForeignNode[Add_1...Add_10]}.",
         "Add Add_1\n  The message names a group"},
        {"[TensorRT] ERROR: Add_1: elementwise inputs must have same dimensions", "Add Add_1\n"},
        {"> Node [Add@ai.onnx]:(onnx_node!Add_10) parse error: OpenCV(4.7.0)", "Add Add_10\n"},
        {"OPENCV/DNN: [ReLU]:(onnx_node!/a/Relu): getMemoryShapes() throws exception.", "Relu /a/Relu\n"},
        {"> Node [Power]:(onnx_node_output_0!y) parse error: OpenCV(4.8.0)", "Neg y\n"},
        {"> Node [Reshape]:(onnx::Neg_7) parse error: OpenCV(4.5.3)", "Reshape layer.0/Reshape\n"},
    };
    shell_write_model(*state, "m.onnx", NET);
    for (int i = 0; i < COUNT_OF(cases); i++)
        expect_why(*state, cases[i][0], "", cases[i][1]);
}

static void the_sizes_that_were_fed_show_the_conflict(void **state)
{
    const char *fed = "-i x=2,6 -i bias:0=3,6";
    shell_write_model(*state, "m.onnx", NET);
    expect_why(*state, "Name:'Add_1'", fed, "found  Add Add_1: bias:0[0] is 3, but must be x[0] = 2;");
    expect_why(*state, "Name:'Add_1'", fed, "a[0] is 2\n  2  input x[0]");
    expect_why(*state, "Name:'Add_10'", fed, "conflict elsewhere:\n  found  Add Add_1: ");
    expect_why(*state, "Name:'Add_1'", "--json", "\"node\": \"Add_1\"");
    expect_why(*state, "Name:'Add_1'", "", "  reads  a f32[N, 6]\n           a[0] is N (from x[0])\n");
}

static void a_message_about_something_else_is_refused(void **state)
{
    static const char *const cases[][2] = {
        {"--error \"while running Add node. Name:'Add_11' Status\" m.onnx", "graph optimisation off"},
        {"--error '[Add]:(onnx_node!Add_100)' m.onnx", "names no node or tensor"},
        {"--error '(Unnamed Layer* 12) [Shuffle]: bad' m.onnx", "verbose log"},
        {"--error '' m.onnx", "names no node or tensor"},
        {"--error - m.onnx < /dev/zero", "longer than"},
        {"--error - - < m.onnx", "cannot both"},
        {"--error two words m.onnx", "needs quotes"},
        {"m.onnx", "an argument is missing"},
    };
    const Shell *shell = *state;
    shell_write_model(shell, "m.onnx", NET);
    for (int i = 0; i < COUNT_OF(cases); i++)
        shell_expect(shell, arena_format(shell->arena, "onnxed why %s", cases[i][0]), 2, NULL, cases[i][1]);
}

#define UNDECIDED(then)                                                                          \
    "input c bool[], k f32[past], ids f32[seq], mask f32[total]; both = Concat(k, ids, axis=0);" \
    "If(c, then_branch={t = " then "}, else_branch={e = Add@e(both, mask)})"

static void a_conflict_is_worded_by_the_inputs(void **state)
{
    static const char *const cases[][3] = {
        {"input k f32[past], ids f32[seq], mask f32[past+seq]; Add(Concat(k, ids, axis=0), mask)",
         "-i k=4 -i ids=5 -i mask=4", "mask[0] is 4, but must be past + seq = 9;"},
        {"input k f32[past], ids f32[seq], mask f32[total]; n = Squeeze(Shape(Concat(k, ids, axis=0)));"
         "Gather(mask, Range(0, n, 1))",
         "-i k=4 -i ids=5 -i mask=4",
         "mask[0] is 4, but must be at least past + seq = 9; the greatest index must be below the size of "
         "the axis: 8 against 4"},
        {"input a f32[S], b f32[S], c f32[S]; Relu(b); Add(a, c)", "-i a=5 -i b=4 -i c=4",
         "c[0] is 4, but must be a[0] = 5;"},
        {"input x f32[S]; Add(x, Slice(weight f32[8], [0], Shape(x)))", "-i x=9",
         "x[0] is 9, but must be at most 8;"},
        {"input x f32[1,1,H]; p = MaxPool(x, kernel_shape=[2], strides=[2]); Concat(x, Tile(p, [1,1,2]), "
         "axis=1)",
         "-i x=1,1,7", "x[2] is 7, but H = 7 must equal 2*(H//2) = 6;"},
        {UNDECIDED("Sub(both, mask)"), "-i k=4 -i ids=5 -i mask=4",
         "mask[0] is 4, but must be past + seq = 9;"},
    };
    const Shell *shell = *state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        shell_write_model(shell, "m.onnx", cases[i][0]);
        shell_expect(shell, arena_format(shell->arena, "onnxed check %s m.onnx 2>&1", cases[i][1]), 1,
                     cases[i][2], NULL);
    }
    shell_write_model(shell, "m.onnx", UNDECIDED("Neg(mask)"));
    shell_expect(shell, "onnxed check -i k=4 -i ids=5 -i mask=4 m.onnx 2>&1", 1,
                 "refuses the file: Add e: mask[0] is 4, but must be past + seq = 9;", NULL);
    expect_why(shell, "Name:'e'", "", "needs  mask[0] must be past + seq");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(what_onnx_runtime_says_leads_to_its_node),
        SHELL_TEST(each_runtime_has_its_forms),
        SHELL_TEST(the_sizes_that_were_fed_show_the_conflict),
        SHELL_TEST(a_message_about_something_else_is_refused),
        SHELL_TEST(a_conflict_is_worded_by_the_inputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
