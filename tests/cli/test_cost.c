/* onnxed cost. Every figure here is worked out from the shapes in its model. */
#include "tests/cli/shell.h"

#define TWO_LAYERS                                                                                  \
    "input x f32[N,8]; module \"/small\"; a = MatMul(x, weight f32[8,2]); module \"/large/inner\";" \
    "y = Relu(MatMul(a, weight f32[2,24]))"

static void expect_cost(const Shell *shell, const char *model, const char *options, const char *text)
{
    shell_write_model(shell, "m.onnx", model);
    shell_expect(shell,
                 arena_format(shell->arena, "LC_ALL=C onnxed cost %s m.onnx 2>&1 | tr -s ' '", options), 0,
                 text, NULL);
}

static void modules_and_operators_have_a_number_a_share_and_a_bar(void **state)
{
    expect_cost(
        *state, TWO_LAYERS, "",
        "example sizes N=1\nparameters 64\nmultiply-adds 64 = 64*N\n"
        "memory 200B all activations, as if none were freed\npeak memory 192B at Relu /large/inner/Relu\n\n"
        "Module mul-adds params memory nodes share of mul-adds\n"
        "large 48 48 192B 2 75.0% ########\n inner 48 48 192B 2 75.0% ########\nsmall 16 16 8B 1 25.0% "
        "###\n\n"
        "Operator mul-adds params memory nodes share of mul-adds\nMatMul 64 64 104B 2 100.0% ##########\n");
    expect_cost(*state, TWO_LAYERS, "--sort memory --depth 1",
                "of memory\nlarge 48 48 192B 2 96.0% ##########\nsmall");
    expect_cost(*state, TWO_LAYERS, "--sort graph", "of mul-adds\nsmall ");
    expect_cost(
        *state, TWO_LAYERS, "--json --at N=10",
        "{\"name\": \"large/inner\", \"multiply_adds\": 480, \"parameters\": 48, \"activation_bytes\": 1920, "
        "\"nodes\": 2, \"complete\": true}");
}

static void example_sizes_suit_the_graph_and_each_other(void **state)
{
    const char *joined =
        "input a f32[1,past], b f32[1,seq], mask f32[1,total]; Add(Concat(a, b, axis=1), mask)";
    expect_cost(*state, joined, "--at past=10 --at seq=3", "past=10 seq=3 total=13\n");
    expect_cost(*state, "input a f32[p], b f32[s], m f32[p+s]; Relu(m)", "--at p=2,s=3", "memory 20B");
    expect_cost(*state, "input x f32[?,4]; MatMul(x, f32[4,4]{1})", "--at 'x[0]=5'", "multiply-adds 80\n");
    expect_cost(*state, "input x f32[N]; Relu(Reshape(x, [-1,2]))", "--at N=3",
                "the sizes conflict at Reshape");
}

static void the_formula_has_all_its_terms(void **state)
{
    expect_cost(
        *state,
        "input q f32[S,4], k f32[4,S], p f32[4,P]; MatMul(q, k); MatMul(q, p); MatMul(q, weight f32[4,50])",
        "--at S=1 --at P=1", "multiply-adds 208 = 4*S^2 + 4*S*P + 200*S\n");
}

static void the_peak_frees_what_is_no_longer_read(void **state)
{
    static const char *const cases[][2] = {
        {"input x f32[10]; Relu(Relu(Relu(x)))", "peak memory 80B"},
        {"input x f32[10]; Add(x, Relu(Relu(x)))", "peak memory 120B"},
        {"input x f32[10]; a = Relu(x); b = Relu(a); c = Relu(b); output a, c", "peak memory 120B"},
        {"input x f32[10]; Add(x, x)", "peak memory 80B"},
        {"input x f32[1,2]; MatMul(x, Transpose(weight f32[3,2]))", "peak memory 20B"},
        {"input x f32[10], c bool[]; a = Neg(x); If(c, then_branch={ ReduceSum(Tile(a, [5])) }, "
         "else_branch={ ReduceSum(a) })",
         "peak memory 245B at ReduceSum"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        expect_cost(*state, cases[i][0], "", cases[i][1]);
}

#define BRANCHES "then_branch={ MatMul(x, weight f32[4,2]) }, else_branch={ MatMul(x, weight f32[4,5]) })"
#define BODY "body={ input i i64[], go bool[], h f32[1,4]; g = MatMul(h, w); output go, g })"

static void subgraphs_and_calls_count_as_often_as_they_run(void **state)
{
    static const char *const cases[][2] = {
        {"input x f32[1,4], c bool[]; If(c, " BRANCHES, "MatMul 20 28 20B 2 100.0%"},
        {"input x f32[1,4], c bool[]; If(c, " BRANCHES, "1 undecided If: the costlier branch is counted"},
        {"input x f32[1,4]; If(bool[]{1}, " BRANCHES, "MatMul 8 28 8B 2 100.0%"},
        {"input x f32[1,4]; w = f32[4,4]; Loop(3, _, x, " BODY, "MatMul 48 16 48B 1"},
        {"input x f32[1,4], n i64[]; w = f32[4,4]; Loop(n, _, x, " BODY, "1 loop of unknown length"},
        {"input x f32[7,1,4]; w = f32[4,4]; Scan(x, num_scan_inputs=1, body={ input h f32[1,4]; MatMul(h, w) "
         "})",
         "multiply-adds 112\n"},
        {"function local.F(a) -> (b) { b = MatMul(a, a) }; local.F(f32[3,3]); local.F(f32[2,2])",
         "MatMul 35 0 52B 2"},
        {"vendor.Mystery(MatMul(f32[2,2], f32[2,2]))", "multiply-adds 8+?\n"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        expect_cost(*state, cases[i][0], "", cases[i][1]);
}

static void names_stay_text_and_huge_sizes_stay_numbers(void **state)
{
    expect_cost(*state, "Relu@\"a\\x1b[2J\"(f32[1])", "", "a\\x1b[2J 0 0 4B");
    expect_cost(*state, "MatMul(f32[N,N], f32[N,N])", "--json --at N=2147483647",
                "\"multiply_adds\": 9223372036854775807");
    expect_cost(*state, "input x f32[2]; output x", "", "parameters 0\n");
}

static void bad_options_name_the_way_out(void **state)
{
    static const char *const cases[][2] = {
        {"--at M=2", "no input has an open dim 'M'; the open dims are N"},
        {"--batch 2 --at N=2", "there is none"},
        {"--at N", "write DIM=SIZE"},
        {"--at N=-1", "write DIM=SIZE"},
        {"--at N=2x", "write DIM=SIZE"},
        {"--at N=99999999999999999999", "up to 2147483647"},
        {"--sort flops", "multiply-adds, parameters, memory, nodes or graph"},
        {"--depth 0", "1 or more"},
    };
    const Shell *shell = *state;
    shell_write_model(shell, "m.onnx", TWO_LAYERS);
    for (int i = 0; i < COUNT_OF(cases); i++)
        shell_expect(shell, arena_format(shell->arena, "onnxed cost %s m.onnx", cases[i][0]), 2, NULL,
                     cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(modules_and_operators_have_a_number_a_share_and_a_bar),
        SHELL_TEST(example_sizes_suit_the_graph_and_each_other),
        SHELL_TEST(the_formula_has_all_its_terms),
        SHELL_TEST(the_peak_frees_what_is_no_longer_read),
        SHELL_TEST(subgraphs_and_calls_count_as_often_as_they_run),
        SHELL_TEST(names_stay_text_and_huge_sizes_stay_numbers),
        SHELL_TEST(bad_options_name_the_way_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
