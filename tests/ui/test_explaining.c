/* What the solver, size histories, targets and a real run add to the editor. */
#include <string.h>

#include "tests/support/runtime.h"
#include "tests/ui/console.h"

static void the_field_shows_what_the_graph_requires(void **state)
{
    Console *console = console_open(state, "samples/unet-even.onnx");
    console_expect(console, "e" RIGHT, "axis 1 is fixed · it is 3 for Conv");
    console_expect(console, RIGHT "100", "nearest valid: 96 or 104");
    console_wait(console, "it is a multiple of 8");
    console_expect(console, UP, "image  f32 [N, 3, 104, W]");
    console_expect(console, DOWN DOWN, "image  f32 [N, 3, 88, W]");
    console_wait(console, "0 errors");
}

/* The solver knows only that the size is even. What the branches need shows when inference has a number. */
static void the_nearest_sizes_pass_inference(void **state)
{
    Console *console = console_open_text(
        state, "input x f32[N], c bool[]; Reshape(x, [-1,2]);"
               "If(c, then_branch={ Reshape(x, [-1,3]) }, else_branch={ Reshape(x, [-1,3]) })");
    console_expect(console, "e9", "nearest valid: 6 or 12");
    console_expect(console, UP, "f32 [12]  was [N]");
}

static void proposed_commands_quote_names(void **state)
{
    Console *console = console_open_text(state, "input x f32[N]; y = Relu(x)");
    console_expect(console, ":dim N='a=b'\r", "1 edit");
    console_expect(console, "d\r", ":dim 'a=b'=");
    console_expect(console, "4\r", "y  f32 [4]");
}

static void both_faces_complete_the_same_dims(void **state)
{
    Console *console = console_open_text(state, "input s seq<f32[None,Nested]>, x f32[None]; y = Relu(x)");
    shell_expect(console->shell, "onnxed --complete 'onnxed model.onnx --dim N' '' | tail -n +4 | xargs", 0,
                 "Nested=\n", NULL);
    console_expect(console, ":dim N\t", ":dim Nested=");
}

static void one_key_takes_what_was_deduced(void **state)
{
    Console *console = console_open(state, "samples/forecaster.onnx");
    console_expect(console, "e", "the graph needs 3 dims");
    console_wait(console, "= take deduced");
    console_expect(console, "=", "history   f32 [?, 2, ?]");
    console_expect(console, "N\r", "1 edit");
    console_wait_row(console, "conv", "[N, 8, ?]");
}

static void solve_lists_conditions_with_their_nodes(void **state)
{
    Console *console = console_open(state, "samples/unet-even.onnx");
    console_expect(console, "s", "H is a multiple of 8  for Concat");
    console_expect_cursor(console, "j\r", "Concat ");
    console_wait(console, "━ Graph");
}

static void why_leads_back_to_the_sources(void **state)
{
    Console *console = console_open_text(state, "input a f32[1,28], b f32[1,12], c f32[1,35];"
                                                "k = Concat@join(Relu@act(a), b, axis=1); y = Add@sum(k, c)");
    console_expect_cursor(console, "!", "sum");
    console_expect(console, "x", "Why · sum");
    console_wait_row(console, "← 40", "Concat join");
    console_wait_row(console, "← 28", "input a[1], through 1 node");
    console_wait(console, "35  c[1], as the input declares");
    console_type(console, "/input\\sb\r");
    console_wait_row(console, "▸", "input b[1]");
    console_type(console, "\r");
    console_wait_gone(console, "Why ·");
    console_wait_row(console, "▸", "input  b ");
    console_expect(console, ":why k[1]\r", "Why · k");
    console_expect(console, ":why k[2]\r", "k has rank 2, so it has no axis 2");
}

static void both_faces_read_a_question_alike(void **state)
{
    static const char *const cases[][2] = {{"join[0]", "Concat join"},
                                           {"s", "s is a scalar"},
                                           {"u", "u has no known rank: u has no shape"},
                                           {"k[x]", "the axis must be a number"},
                                           {"nothing", "no tensor or node called 'nothing'"}};
    Console *console = console_open_text(state, "input a f32[1,28], b f32[1,12], s f32[], u f32;"
                                                "k = Concat@join(a, b, axis=1)");
    console_expect(console, ":column-major\r", "shown in reverse");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *command =
            arena_format(console->arena, "onnxed why --column-major model.onnx '%s' 2>&1", cases[i][0]);
        assert_non_null(strstr(shell_run(console->shell, command).out, cases[i][1]));
        console_expect(console, arena_format(console->arena, ":why %s\r", cases[i][0]), cases[i][1]);
    }
}

static void both_faces_propose_to_declare_an_unknown_result(void **state)
{
    Console *console = console_open_text(state, "input x f32[2]; y = com.acme.Odd(x); Relu(y)");
    shell_expect(console->shell, "onnxed check model.onnx", 0, "--declare 'y=TYPE[DIMS]'", NULL);
    console_wait(console, "Try :declare y=TYPE[DIMS]");
    console_expect(console, "\t\ta", "\n:declare y=");
    console_expect(console, "f32[5]\r", "f32 [5] asserted");
}

static void a_target_proposes_an_edit(void **state)
{
    Console *console = console_open_text(state, "input x f32[N,3]; y = Relu(x)");
    console_expect(console, ":target static\r", "for static  1 error");
    console_expect(console, "\t\t", "a apply");
    console_expect(console, "a", "x  f32 [1, 3]");
    console_wait(console, "Findings: none");
    console_expect(console, "u:target tensorrt\ro", "--minShapes=x:1x3");
    console_type(console, "q:target\r");
    console_wait_gone(console, "for tensorrt");
    console_expect(console, ":target nonesuch\r", "no target is called");
}

static void a_run_shows_observed_shapes(void **state)
{
    Console *console = console_open_text(state, "input x f32[2,3]; y = NonZero@find(Exp(x))");
    if (runtime_absence())
        console_expect(console, "X", "ONNX Runtime");
    runtime_require();
    console_expect(console, "X", "ran in ONNX Runtime");
    console_wait(console, "Known only from the run");
    console_expect(console, "q", "find  i64 [2, ?] observed [2, 6]");
    console_expect(console, ":input x=2,4\r", "find  i64 [2, ?]\n");
    console_open(state, "--batch 3 samples/lenet-baked.onnx");
    console_type(console, "X");
    console_wait_row(console, "▸✗", "flatten");
}

static void an_input_is_its_own_source(void **state)
{
    Console *console = console_open_text(state, "input x f32[4,N]; y = Relu(x)");
    console_expect(console, "x", "4  x[0], as the input declares\n N  x[1], as the input declares\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONSOLE_TEST(the_field_shows_what_the_graph_requires),
        CONSOLE_TEST(the_nearest_sizes_pass_inference),
        CONSOLE_TEST(proposed_commands_quote_names),
        CONSOLE_TEST(both_faces_complete_the_same_dims),
        CONSOLE_TEST(one_key_takes_what_was_deduced),
        CONSOLE_TEST(solve_lists_conditions_with_their_nodes),
        CONSOLE_TEST(why_leads_back_to_the_sources),
        CONSOLE_TEST(both_faces_read_a_question_alike),
        CONSOLE_TEST(both_faces_propose_to_declare_an_unknown_result),
        CONSOLE_TEST(a_target_proposes_an_edit),
        CONSOLE_TEST(a_run_shows_observed_shapes),
        CONSOLE_TEST(an_input_is_its_own_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
