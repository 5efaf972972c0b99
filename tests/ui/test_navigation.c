/* Lanes, folds, hiding, moving and searching in the graph pane. */
#include <string.h>

#include "tests/ui/console.h"

static const char RESIDUAL[] = "input x f32[N,4]; a = Relu@act(x); b = MatMul@mix(a, weight f32[4,4]);"
                               "c = Tanh@squash(b); y = Add@sum(a, c)";
static const char LAYERS[] = "input x f32[N,4];"
                             "module \"/layer.0/attn\"; a = Relu(MatMul(x, weight f32[4,6]));"
                             "module \"/layer.0/mlp\"; b = Tanh(MatMul(a, weight f32[6,4]));"
                             "module \"/layer.1/attn\"; c = Relu(MatMul(b, weight f32[4,8]));"
                             "module \"/layer.1/mlp\"; y = Tanh(Cast(c, to=f16))";
static const char NESTED[] =
    "function local.Twice(v) -> (w) { w = Concat@double(v, v, axis=0) };"
    "input x f32[2], z f32[5], go bool[];"
    "a = If@branch(go, then_branch={ t = Relu@inner(x) }, else_branch={ e = Neg@other(x) });"
    "b = local.Twice@call1(a); c = local.Twice@call2(z); output b, c";

static void lanes_show_a_residual_connection(void **state)
{
    Console *console = console_open_text(state, RESIDUAL);
    console_wait(console, "▸○   input  x       f32 [N, 4]\n"
                          " ●   Relu   act     f32 [N, 4]\n"
                          " ├─● MatMul mix     f32 [N, 4]  4→4\n"
                          " │ ● Tanh   squash  f32 [N, 4]\n"
                          " ●─╯ Add    sum     f32 [N, 4]\n"
                          " ○   output y       f32 [N, 4]\n");
    assert_false(console_cell(console, "│ ● Tanh", 0).attrs.bold);
    console_expect(console, "j", "Relu · opset");
    assert_true(console_cell(console, "│ ● Tanh", 0).attrs.bold);
    assert_false(console_cell(console, "│ ● Tanh", 2).attrs.bold);
}

static void too_many_lanes_share_one(void **state)
{
    Console *console = console_open_text(state, "input x f32[1]; y = Sum@all(Relu@a(x), Relu@b(x), Relu@c(x),"
                                                "Relu@d(x), Relu@e(x), Relu@f(x), Relu@g(x))");
    console_wait_row(console, "●─┴─┴─┴─╯ Sum", "all");
    console_wait(console, "┊ Relu");
}

static void edges_are_followed_both_ways(void **state)
{
    Console *console = console_open_text(state, RESIDUAL);
    console_expect_cursor(console, "l", "act");
    console_expect(console, RIGHT, "Consumers");
    console_expect_cursor(console, DOWN "\r", "●─╯ Add");
    console_expect(console, "h", "Producers");
    console_expect_cursor(console, "j\r", "● Tanh");
    console_expect_cursor(console, LEFT, "mix");
    console_expect_cursor(console, "[[", "●─╯ Add");
    console_expect_cursor(console, "]", "● Tanh");
    console_expect_cursor(console, "\rj\r", "●─╯ Add");
    console_expect_cursor(console, "l", "output");
    console_expect(console, "l", "Nothing reads it");
}

static void modules_fold_and_unfold(void **state)
{
    Console *console = console_open_text(state, LAYERS);
    console_expect(console, "z",
                   " ■ 2 MatMul, Relu, Tanh layer.0  f32 [N, 4]  48 params, 4 nodes\n"
                   " ■ MatMul, Relu, Tanh   layer.1  f16 [N, 8]  32 params, 4 nodes\n");
    console_expect(console, "l", "layer.0 · 4 nodes · 48 params");
    console_expect_cursor(console, "\r", "layer.0/attn  f32 [N, 6]  24 params");
    console_expect_cursor(console, "+", "/layer.0/attn/MatMul");
    console_expect_cursor(console, "--", "layer.0  f32");
    console_expect_cursor(console, "/attn\rn", "layer.1/attn  f32");
    console_expect_cursor(console, "/Cast\r", "/layer.1/mlp/Cast");
    console_expect(console, "fattn\r", "layer.0/attn  f32 [N, 6]  24 params, 2 nodes\n");
    console_expect(console, ESCAPE "z", "/layer.0/mlp/Tanh");
    console_open_text(state, RESIDUAL);
    console_expect(console, "z", "there is nothing to fold");
}

static void constants_and_size_arithmetic_hide(void **state)
{
    Console *console = console_open_text(state, "input x f32[N,2,3]; n = Gather@pick(Shape@size(x), [0]);"
                                                "t = Concat@target(n, Constant@rest(value=i64{-1}), axis=0);"
                                                "y = Reshape@view(x, t)");
    console_wait_row(console, "target", "i64 [2] = [N, -1]");
    console_expect(console, "j.",
                   " ○ input   x     f32 [N, 2, 3]\n"
                   "▸● Reshape view  f32 [N, 6]\n");
    console_wait(console, "Graph · 4 hidden");
    console_expect_cursor(console, "/pick\r", "Gather");
    console_expect(console, ".", "All nodes are shown");
}

static void long_names_are_shortened_where_alike(void **state)
{
    Console *console = *state;
    const char *head = "model/a_rather_long_block/of_which_there_are_many/and_then_some";
    const char *tail = "/with_a_tail_that_is_longer_than/any_column_could_be/and_which_goes_on/and_on_and_on/"
                       "for_ever_and_ever/and_then_ends";
    console_open_text(
        state, arena_format(console->arena,
                            "input x f32[1]; y = Neg@other(Relu@\"%s/second%s\"(Relu@\"%s/first%s\"(x)))",
                            head, tail, head, tail));
    console_wait(console, "…second/with_a_tail");
    console_expect(console, "jj\rG", "then_ends\n");
    console_wait(console, "name    model/a_rather_long_block/");
}

static void subgraphs_and_functions_are_entered_and_left(void **state)
{
    Console *console = console_open_text(state, NESTED);
    console_expect(console, ":goto branch\r\r", "Subgraphs");
    console_expect(console, "\r", "Graph › branch › then_branch");
    console_wait_row(console, "▸", "inner");
    console_expect_cursor(console, BACKSPACE, "branch  f32");
    console_expect(console, ":goto call2\r\r", "Graph › call2 › Twice");
    console_wait_row(console, "double", "f32 [10]");
    console_expect(console, "<:goto call1\r\r", "Graph › call1 › Twice");
    console_wait_row(console, "double", "f32 [4]");
    console_expect(console, "/other\r", "Graph › branch › else_branch");
    console_expect_cursor(console, "h", "input  x");
}

static void findings_and_unknown_shapes_are_visited_in_turn(void **state)
{
    Console *console = console_open_text(
        state, "input x f32[2], z f32[3], v f32[4]; a = Add@first(x, z); b = Mul@second(x, v);"
               "c = NonZero@sparse(x); output a, b, c");
    console_expect_cursor(console, "!", "Add ");
    console_expect(console, "!", "Finding 2 of 2");
    console_wait_row(console, "▸", "Mul ");
    console_expect_cursor(console, "U", "sparse");
    console_open_text(state, RESIDUAL);
    console_expect(console, "U", "Every shape is known");
}

static void search_moves_as_it_is_typed(void **state)
{
    Console *console = console_open_text(state, LAYERS);
    console_expect_cursor(console, "/tan", "/layer.0/mlp/Tanh");
    console_wait_reversed(console, "Tanh   /layer.1");
    console_expect(console, "q", "nothing matches tanq");
    console_expect_cursor(console, ESCAPE, "input");
    console_expect_cursor(console, "/op:relu\rn", "/layer.1/attn/Relu");
    console_expect_cursor(console, "N", "/layer.0/attn/Relu");
    console_expect_cursor(console, "/type:f16\r", "Cast");
    console_expect_cursor(console, "g/[N, 6]\r", "/layer.0/attn/MatMul");
    console_expect_cursor(console, "/dim:8\r", "/layer.1/attn/MatMul");
    console_expect_cursor(console, "/re:0/m.p/M\r", "/layer.0/mlp/MatMul");
    console_expect(console, "/re:(\r", "'(' is no regular expression");
}

static void a_filter_leaves_only_the_matches(void **state)
{
    Console *console = console_open_text(state, LAYERS);
    console_expect(console, "fop:MatMul", "1/3");
    console_expect(console, " !shape:[*,4]\r", "1/2");
    console_wait_gone(console, "mlp/MatMul  ");
    console_expect(console, ESCAPE, "/layer.1/mlp/Cast");
}

static void a_name_is_cut_before_its_operator(void **state)
{
    Console *console = console_open_text(
        state, "input x f32[1000000,1000000,100000,N,L,H,W,C,D,8]; a = Relu@the_first_activation(x);"
               "y = LayerNormalization@the_normalization(a, weight f32[8])");
    console_wait(console, "● Relu               …ctivation");
    console_wait(console, "● LayerNormalization …alization");
    console_expect(console, "jj", "─ LayerNormalization ·");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONSOLE_TEST(lanes_show_a_residual_connection),
        CONSOLE_TEST(too_many_lanes_share_one),
        CONSOLE_TEST(edges_are_followed_both_ways),
        CONSOLE_TEST(modules_fold_and_unfold),
        CONSOLE_TEST(constants_and_size_arithmetic_hide),
        CONSOLE_TEST(long_names_are_shortened_where_alike),
        CONSOLE_TEST(subgraphs_and_functions_are_entered_and_left),
        CONSOLE_TEST(findings_and_unknown_shapes_are_visited_in_turn),
        CONSOLE_TEST(search_moves_as_it_is_typed),
        CONSOLE_TEST(a_filter_leaves_only_the_matches),
        CONSOLE_TEST(a_name_is_cut_before_its_operator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
