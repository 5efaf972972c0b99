/* Folding: the nodes that the saved file is left with, the values of its constants, and its numbers. */
#include "tests/repair/outcome.h"

/* "Reshape(x, [3, 8]) => f32[3, 8]", with the values of operands that are known. */
static const char *outcome(Editing *editing, const State *state)
{
    if (!state)
        return errors_of(editing->arena, document_state(editing->document));
    Text text = {.arena = editing->arena};
    Ids order = view_scope(state->view, MAIN_SCOPE)->order;
    for (int i = 0; i < order.count; i++) {
        const Node *node = view_node(state->view, order.items[i]);
        text_format(&text, "%s(", node->op_type);
        for (int k = 0; k < node->input_count; k++) {
            text_append(&text, k ? ", " : "");
            bool constant = node->inputs[k] != NO_ID && view_constant(state->view, node->inputs[k]);
            if (!constant || !fact_print_values(&text, analysis_fact(state->analysis, NULL, node->inputs[k])))
                text_append(&text,
                            node->inputs[k] == NO_ID ? "_" : view_tensor(state->view, node->inputs[k])->name);
        }
        text_append(&text, ") ");
    }
    text_format(&text, "=> %s%s", outputs_of(editing->arena, state), errors_of(editing->arena, state));
    return text_string(&text);
}

#define FLATTEN "input x f32[N,4,2]; Reshape(x, Concat(Gather(Shape(x), [0]), [8], axis=0))"
#define IF_WIDE "input x f32[N,4]; wide = Greater(Gather(Shape(x), 0), 2)\n"

static void known_sizes_become_constants(void **state)
{
    (void)state;
    static const Row rows[] = {
        {FLATTEN, "dim N=3 | fold", "Reshape(x, [3, 8]) => f32[3, 8]", {BY_ORIGINAL}},
        {FLATTEN,
         "fold",
         "Shape(x) Gather(t0, [0]) Concat(t1, [8]) Reshape(x, t2) => f32[N, 8]",
         {BY_ORIGINAL}},
        {"ir 3; opset 8;" FLATTEN, "dim N=3 | fold", "Reshape(x, [3, 8]) => f32[3, 8]", {BY_ORIGINAL}},
        {"input x f32[N,4]; s = Shape(x); z = Expand(x, s); output s, z",
         "dim N=3 | fold",
         "Identity([3, 4]) Expand(x, [3, 4]) => i64[2]; f32[3, 4]",
         {BY_ORIGINAL}},
        {"input x f32[N,4]; Div(x, Cast(Gather(Shape(x), 1), to=f32))",
         "fold",
         "Div(x, t2/folded) => f32[N, 4]",
         {BY_ORIGINAL}},
        /* The slice is empty when x is. */
        {"input x f32[N]; ConstantOfShape(Shape(Slice(x, [0], [1])))",
         "fold",
         "Slice(x, [0], [1]) Shape(t0) ConstantOfShape(t1) => f32[1]",
         {BY_ORIGINAL, {"ConstantOfShape(Shape(Slice(f32[0], [0], [1])))"}}},
        /* A caller may override k. */
        {"input x f32[6], k i64[1]; k = i64{2}; Reshape(x, Concat(k, [-1], axis=0))",
         "fold",
         "Concat([2], [-1]) Reshape(x, t0) => f32[2, 3]",
         {BY_ORIGINAL}},
    };
    check_saved_rows(rows, COUNT_OF(rows), outcome);
}

static void a_decided_if_gives_way_to_its_branch(void **state)
{
    (void)state;
    static const Row rows[] = {
        {IF_WIDE "If(wide, then_branch={Relu(x)}, else_branch={Neg(x)})",
         "dim N=3 | fold",
         "Relu(x) => f32[3, 4]",
         {BY_ORIGINAL}},
        {IF_WIDE "If(wide, then_branch={Relu(x)}, else_branch={Neg(x)})",
         "dim N=2 | fold",
         "Neg(x) => f32[2, 4]",
         {BY_ORIGINAL}},
        /* ONNX Runtime refuses a branch that returns an outer tensor as it is. */
        {IF_WIDE "If(wide, then_branch={output x}, else_branch={Neg(x)})",
         "dim N=3 | fold",
         "Identity(x) => f32[3, 4]",
         {BY_TWIN("Identity(f32[3,4])")}},
        {IF_WIDE "If(wide, then_branch={w = f32[4]; If(wide, then_branch={Add(x, w)}, "
                 "else_branch={Neg(x)})}, else_branch={Neg(x)})",
         "dim N=3 | fold",
         "Add(x, w) => f32[3, 4]",
         {BY_ORIGINAL}},
        {IF_WIDE "a = If(wide, then_branch={t = Relu(x); Abs(t)}, else_branch={Neg(x)})\n"
                 "If(wide, then_branch={t = Exp(a); Abs(t)}, else_branch={Neg(x)})",
         "dim N=3 | fold",
         "Relu(x) Abs(t_2) Exp(a) Abs(t_3) => f32[3, 4]",
         {BY_ORIGINAL}},
    };
    check_saved_rows(rows, COUNT_OF(rows), outcome);
}

static void what_only_copies_goes(void **state)
{
    (void)state;
    static const Row rows[] = {
        {"input x f32[2,3]; Relu(Identity(Pad(Identity(x), [0,0,0,0])))",
         "fold",
         "Relu(x) => f32[2, 3]",
         {BY_ORIGINAL}},
        {"opset 9; input x f32[2,3]; Relu(Pad(x, pads=[0,0,0,0]))",
         "fold",
         "Relu(x) => f32[2, 3]",
         {BY_ORIGINAL}},
        {"input x f32[2,3]; Pad(x, [0,1,0,-1])", "fold", "Pad(x, [0, 1, 0, -1]) => f32[2, 3]", {BY_ORIGINAL}},
        {"input x f32[2]; a = Relu(x); y = Identity(Identity(a)); z = Identity(a); w = Neg(a); output y, z, "
         "w",
         "fold",
         "Relu(x) Identity(y) Neg(y) => f32[2]; f32[2]; f32[2]",
         {BY_ORIGINAL}},
        {"input x f32[2]; y = Identity(x)", "fold", "Identity(x) => f32[2]", {BY_ORIGINAL}},
        {"input x f32[2]; w = f32[2]; Mul(Add(x, w), Identity(w))",
         "fold",
         "Add(x, w) Mul(t0, w) => f32[2]",
         {BY_ORIGINAL}},
    };
    check_saved_rows(rows, COUNT_OF(rows), outcome);
}

#define A "weight f32[3,4]"
#define B "weight f32[4]"
#define FOLDS(shape, constant)                                                                       \
    {                                                                                                \
        "input x f32[1]; c = " constant "; Add(x, c)", "fold", "Add(x, c/folded) => f32[" shape "]", \
        {                                                                                            \
            BY_ORIGINAL                                                                              \
        }                                                                                            \
    }

/* Each operator that is computed here is held against the runtime's. */
static void constant_arithmetic_is_done(void **state)
{
    (void)state;
    static const Row rows[] = {
        FOLDS("20, 30, 4", "Sub(Expand(" B ", [20,30,4]), 0.5)"),
        FOLDS("3, 4", "Div(Mul(Add(" A ", " B "), Neg(" B ")), Exp(" A "))"),
        FOLDS("3, 4", "Max(Min(Sin(" A "), Cos(" B ")), Log(Sqrt(Abs(" A "))))"),
        FOLDS("3, 4", "Pow(Reciprocal(Ceil(Add(" A ", 2.0))), Floor(Mul(" B ", 9.0)))"),
        FOLDS("3, 4", "Where(And(Less(" A ", " B "), Not(Equal(" A ", 0.0))), " A ", " B ")"),
        FOLDS("3, 4", "Cast(Or(Greater(" A ", " B "), And(LessOrEqual(" A ", 0.1), GreaterOrEqual(" B
                      ", 0.0))), to=f32)"),
        FOLDS("3, 4", "Cast(Div(Cast(Mul(" A ", 99.0), to=i32), i32[]{4}), to=f32)"),
        FOLDS("3, 4", "Clip(" A ", -0.1, 0.2)"),
        FOLDS("4, 2, 3", "Transpose(weight f32[2,3,4], perm=[2,0,1])"),
        FOLDS("2, 2", "Slice(" A ", [-1,1], [-9,9], [0,1], [-2,2])"),
        FOLDS("6, 12", "Tile(" A ", [2,3])"),
        FOLDS("3, 6", "Concat(" A ", weight f32[3,2], axis=-1)"),
        FOLDS("3, 2, 2", "Gather(" A ", i64[2,2]{3,-4,1,1}, axis=1)"),
        FOLDS("3, 4", "ScatterND(" A ", i64[2,1]{2,-3}, weight f32[2,4])"),
        FOLDS("3, 4", "Add(Trilu(" A ", 1), Trilu(" A ", -1, upper=0))"),
        FOLDS("3, 4", "CumSum(" A ", 0)"),
        FOLDS("3, 4", "Add(MatMul(weight f32[3,1], weight f32[1,4]), Einsum(weight f32[3], " B
                      ", equation=\"i,j->ij\"))"),
        FOLDS("1, 12", "Flatten(Squeeze(Unsqueeze(Reshape(" A ", [4,3]), [0]), [0]), axis=0)"),
        FOLDS("300", "Add(Range(2.0, 602.0, 2.0), ConstantOfShape([300], value=f32{3}))"),
        {"input x f32[1]; a, c = Split(" A ", [1,3], axis=1); Add(x, c)",
         "fold",
         "Add(x, c/folded) => f32[3, 3]",
         {BY_ORIGINAL}},
    };
    check_saved_rows(rows, COUNT_OF(rows), outcome);
}

static void the_file_does_not_grow_much(void **state)
{
    (void)state;
    static const Row rows[] = {
        {"input x f32[1]; c = Neg(" B "); Add(x, Expand(c, [100,100,4]))",
         "fold",
         "Expand(c/folded, [100, 100, 4]) Add(x, t0) => f32[100, 100, 4]",
         {BY_ORIGINAL}},
        {"input x f32[1]; w = i8[2]{3,4}; Add(x, Mul(Cast(w, to=f32), 0.5))",
         "fold",
         "Cast([3, 4]) Mul(t0, 0.5) Add(x, t1) => f32[2]",
         {BY_ORIGINAL}},
        {"input x f32[1], w f32[2]; w = f32[2]; Add(x, Sin(w))",
         "fold",
         "Sin(w) Add(x, t0) => f32[2]",
         {BY_ORIGINAL}},
    };
    check_saved_rows(rows, COUNT_OF(rows), outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_sizes_become_constants),
        cmocka_unit_test(a_decided_if_gives_way_to_its_branch),
        cmocka_unit_test(what_only_copies_goes),
        cmocka_unit_test(constant_arithmetic_is_done),
        cmocka_unit_test(the_file_does_not_grow_much),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
