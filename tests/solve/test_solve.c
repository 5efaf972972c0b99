/* What the solver deduces, and what it must not. */
#include "base/limits.h"
#include "solve/solver.h"
#include "tests/document/editing.h"

#define EVEN(size) \
    "Concat(x, Tile(MaxPool(x, kernel_shape=[" size "], strides=[" size "]), [1,1," size "]), axis=1)"

static const Analysis *analysis_of(const Editing *editing)
{
    return document_state(editing->document)->analysis;
}

static TensorId first_input(const Editing *editing)
{
    return view_inputs(analysis_of(editing)->view, editing->arena).items[0];
}

/* Every condition once, with the operator that demands it. */
static const char *conditions_of(const Editing *editing)
{
    const Solution *solution = solve(editing->arena, analysis_of(editing), NULL);
    Text text = {.arena = editing->arena};

    for (int i = 0; i < solution->conditions.count; i++)
        text_format(&text, "%s%s (%s)", i ? "; " : "", solution->conditions.items[i].text,
                    view_node(analysis_of(editing)->view, solution->conditions.items[i].node)->op_type);
    if (solution->contradiction)
        text_format(&text, "! %s", solution->contradiction);
    return text_string(&text);
}

static void states_conditions(void **state)
{
    static const char *const cases[][2] = {
        {"input x f32[N,K]; MatMul(x, weight f32[5,2])", "K is 5 (MatMul)"},
        {"input x f32[?,?]; MatMul(x, weight f32[5,2])", "x[1] is 5 (MatMul)"},
        {"input x f32[N,3], y f32[M,4]; Concat(x, y, axis=1)", "M equals N (Concat)"},
        {"input x f32[?,3], y f32[M,4]; Concat(x, y, axis=1)", "x[0] equals M (Concat)"},
        {"input x f32[1,1,L]; Conv(x, weight f32[1,1,7])", "L is at least 7 (Conv)"},
        {"input x f32[1,1,L]; " EVEN("32"), "L is a multiple of 32 (Concat)"},
        {"input x f32[1,1,L]; " EVEN("4") "; " EVEN("6"), "L is a multiple of 12 (Concat)"},
        {"input x f32[H,W]; Reshape(x, [784])", "H*W is 784 (Reshape)"},
        {"input x f32[N,H,W]; Reshape(x, [0,784])", "H*W is 784 (Reshape)"},
        {"input x f32[N,6]; Reshape(x, [-1,4])", "N is a multiple of 2 (Reshape)"},
        {"input x f32[H,W]; Reshape(x, [-1,4])", "H*W is a multiple of 4 (Reshape)"},
        {"input a f32[1,P], b f32[1,S], m f32[1,T]; Concat(Concat(a, b, axis=1), m, axis=0)",
         "T equals P + S (Concat)"},
        {"input x f32[1,1,L]; Concat(x, Tile(MaxPool(x, kernel_shape=[1], strides=[4]), [1,1,4]), axis=1)",
         "L is a multiple of 4 (Concat)"},
        {"input x f32[1,1,L]; h = MaxPool(x, kernel_shape=[1], strides=[4])\n"
         "Concat(h, Tile(MaxPool(h, kernel_shape=[1], strides=[2]), [1,1,2]), axis=1)",
         "L is a multiple of 8, or up to 3 less (Concat)"},
        {"input x f32[L]; Reshape(Concat(x, weight f32[2], axis=0), [-1,5])", "L % 5 is 3 (Reshape)"},
        /* Broadcasting also allows 1. */
        {"input x f32[N]; Add(x, weight f32[4])", "N is 1 or 4 (Add)"},
        {"input x f32[N]; Add(x, weight f32[100000])", "N is 1 or 100000 (Add)"},
        {"input x f32[N]; Add(x, weight f32[4]); Mul(x, weight f32[3])", "N is 1 (Add)"},
        {"input x f32[N], y f32[M]; Mul(Add(x, y), x)", "M equals N, unless one of them is 1 (Add)"},
        {"input x f32[1,1,L]; Add(x, Tile(MaxPool(x, kernel_shape=[1], strides=[2]), [1,1,2]))",
         "L is a multiple of 2, unless it is 1 (Add)"},
        /* By cases: neither can be 1 alone, and only one branch gives a rank that fits. */
        {"input x f32[N,2], y f32[M,1]; Concat(Reshape(Add(x, y), [1,-1]), Reshape(x, [1,-1]), "
         "Reshape(Tile(y, [1,2]), [1,-1]), axis=0)",
         "M equals N (Concat)"},
        {"input x f32[3,K]; s = If(Equal(Gather(Shape(x), 1), 1), then_branch={ Squeeze(x, [1]) }, "
         "else_branch={ Identity(x) }); Concat(s, weight f32[2], axis=0)",
         "K is 1 (Concat)"},
        {"input x f32[3,K]; s = If(Equal(Gather(Shape(x), 1), 1), then_branch={ Squeeze(x, [1]) }, "
         "else_branch={ Identity(x) }); Relu(s)",
         ""},
        /* A cache may be empty, so a sum of 2 does not make both 1. */
        {"input a f32[P], b f32[S]; Reshape(Concat(a, b, axis=0), [2])", "P + S is 2 (Reshape)"},
        {"input a f32[P,1]; Concat(a, weight f32[0,1], axis=1)", "P is 0 (Concat)"},
        /* Only what every path requires counts. */
        {"input x f32[N,K], c bool[]\n"
         "If(c, then_branch={ MatMul(x, weight f32[5,2]) }, else_branch={ Identity(x) })",
         ""},
        {"function local.F(a) -> (y) { y = MatMul(a, weight f32[5,2]) }; input x f32[N,K]; local.F(x)",
         "K is 5 (MatMul)"},
        /* Ranks. */
        {"input x f32; Conv(x, weight f32[4,3,1,1])", "the rank is 4 (Conv); x[1] is 3 (Conv)"},
        {"input x f32; Relu(x)", ""},
        {"input x f32; MatMul(x, weight f32[5,2])",
         "the rank is at least 1 (MatMul); the last axis is 5 (MatMul)"},
        {"input x f32, y f32; Transpose(Add(x, y), perm=[1,0])",
         "the rank is at most 2 (Transpose); the rank is at most 2 (Transpose)"},
        {"input x f32[N,K]; MatMul@a(x, weight f32[5,2]); MatMul@b(x, weight f32[6,2])",
         "K is 5 (MatMul)! MatMul b needs sizes that other nodes rule out"},
    };

    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Editing editing = editing_open(cases[i][0], false);
        assert_string_equal(conditions_of(&editing), cases[i][1]);
        editing_close(&editing);
    }
}

static void counts_axes_as_they_are_shown(void **state)
{
    Editing editing = editing_open("input x f32[?,?,?]; MatMul(x, weight f32[5,2])", true);

    (void)state;
    assert_string_equal(conditions_of(&editing), "x[0] is 5 (MatMul)");
    editing_close(&editing);
}

static void assert_nearest(const Solution *solution, TensorId input, int64_t size, Nearest expected)
{
    Nearest found = solution_nearest(solution, input, 2, size);

    assert_int_equal(found.valid, expected.valid);
    assert_int_equal(found.below, expected.below);
    assert_int_equal(found.above, expected.above);
}

static void finds_the_nearest_sizes_for_a_fixed_axis(void **state)
{
    Editing editing = editing_open("input x f32[1,1,224]; " EVEN("32"), false);
    TensorId input = first_input(&editing);
    const Solution *solution = solve_freed(editing.arena, analysis_of(&editing), input, 2, NULL);

    (void)state;
    assert_nearest(solution, input, 640, (Nearest){true, NO_SIZE, NO_SIZE});
    assert_nearest(solution, input, 500, (Nearest){false, 480, 512});
    assert_nearest(solution, input, 7, (Nearest){false, NO_SIZE, 32});
    assert_nearest(solution, input, INT64_MAX, (Nearest){true, NO_SIZE, NO_SIZE});
    solution = solve(editing.arena, analysis_of(&editing), NULL);
    assert_nearest(solution, input, 500, (Nearest){false, 224, NO_SIZE});
    editing_close(&editing);
}

static void accepting_keeps_equal_dims_equal(void **state)
{
    Editing editing =
        editing_open("input x f32, y f32, z f32[N,3]\n"
                     "Concat(Gemm(x, weight f32[5,2]), Gemm(y, weight f32[7,2]), axis=1); Relu(z)",
                     false);
    const Solution *solution = solve(editing.arena, analysis_of(&editing), NULL);
    Edit edits[] = {
        {EDIT_INPUT, "x", .type = solution_accept(editing.arena, solution, solution->inputs[0].tensor)},
        {EDIT_INPUT, "y", .type = solution_accept(editing.arena, solution, solution->inputs[1].tensor)}};

    (void)state;
    assert_null(solution_accept(editing.arena, solution, solution->inputs[2].tensor));
    assert_true(document_apply(editing.document, edits, COUNT_OF(edits), NULL, &editing.error));
    assert_string_equal(editing_inputs(&editing), "x f32[x_0, 5]; y f32[x_0, 7]; z f32[N, 3]");
    editing_close(&editing);
}

static void examples_leave_no_tensor_empty(void **state)
{
    Editing editing = editing_open("input x f32[N,L]; Slice(x, [40], [1000], [1])", false);
    const Solution *solution = solve(editing.arena, analysis_of(&editing), NULL);
    const int64_t *const *sizes = solution_example(editing.arena, solution, EXAMPLE_LEAST);

    (void)state;
    assert_int_equal(sizes[0][0], 1);
    assert_int_equal(sizes[0][1], 41);
    editing_close(&editing);
}

/* Interval arithmetic cannot tell that only one A in 202 has a C, so each other A costs a long search. */
static void the_search_for_an_example_keeps_to_its_budget(void **state)
{
    Editing editing = editing_open("input a f32[A], c f32[C]; Reshape(Reshape(c, [-1,707]), [-1,202]); "
                                   "Reshape(Concat(a, c, axis=0), [-1,202])",
                                   false);
    const Solution *solution = solve(editing.arena, analysis_of(&editing), NULL);
    int64_t budget = LIMIT_EXAMPLE_WORK;

    (void)state;
    assert_null(solver_example(editing.arena, solution, EXAMPLE_TYPICAL, &budget));
    assert_in_range(-budget, 0, LIMIT_EXAMPLE_WORK / 100);
    editing_close(&editing);
}

static const Finding *only_finding(const Editing *editing)
{
    assert_int_equal(analysis_of(editing)->findings.count, 1);
    return &analysis_of(editing)->findings.items[0];
}

static void a_pinned_dim_is_an_error_only_if_an_edit_freed_it(void **state)
{
    Editing editing = editing_open(
        "input x f32[N,K], y f32[2,5]; w = f32[5,2]; MatMul@fc(x, w); MatMul@other(y, w)", false);

    (void)state;
    assert_int_equal(only_finding(&editing)->code, FINDING_PINNED_DIM);
    assert_int_equal(only_finding(&editing)->severity, SEVERITY_WARNING);
    assert_holds(only_finding(&editing)->message, "K, in x[1], can only be 5: MatMul fc needs K to equal 5");
    assert_true(editing_apply(&editing, "dim K=C"));
    assert_int_equal(only_finding(&editing)->severity, SEVERITY_WARNING);
    assert_true(editing_apply(&editing, only_finding(&editing)->remedy));
    assert_int_equal(analysis_of(&editing)->findings.count, 0);
    assert_true(editing_apply(&editing, "input y[1]=?"));
    assert_int_equal(only_finding(&editing)->severity, SEVERITY_ERROR);
    assert_holds(only_finding(&editing)->message, "y[1] can only be 5");
    editing_close(&editing);
}

static void requirements_that_exclude_each_other_are_an_error(void **state)
{
    Editing editing = editing_open("input x f32[L]; Reshape(x, [-1,4]); Add@late(x, weight f32[6])", false);

    (void)state;
    assert_int_equal(findings_count(&analysis_of(&editing)->findings, SEVERITY_ERROR), 1);
    assert_holds(analysis_of(&editing)->findings.items[0].message, "no input sizes can work");
    editing_close(&editing);
}

/* The chain is pinned at its far end, so that the value has to travel all the way back. */
static void follows_a_long_chain_of_inputs(void **state)
{
    enum { COUNT = 3000 };
    Arena *arena = arena_create();
    Text model = {.arena = arena};

    (void)state;
    for (int i = 0; i < COUNT; i++)
        text_format(&model, "input x%d f32[?,?]\n", i);
    for (int i = COUNT - 1; i > 0; i--)
        text_format(&model, "Concat(x%d, x%d, axis=0)\n", i, i - 1);
    text_format(&model, "MatMul(x%d, weight f32[5,2])", COUNT - 1);
    Editing editing = editing_open(text_string(&model), false);
    Pins pins = solve_pins(arena, analysis_of(&editing));
    assert_int_equal(pins.count, COUNT);
    assert_int_equal(pins.items[0].value, 5);
    assert_int_equal(solve(arena, analysis_of(&editing), NULL)->inputs[0].axes[1].dim.size, 5);
    editing_close(&editing);
    arena_destroy(arena);
}

static void leaves_out_requirements_beyond_the_limit(void **state)
{
    Arena *arena = arena_create();
    Text model = {.arena = arena};

    (void)state;
    text_append(&model, "input y0 f32[?]\n");
    for (int i = 1; i < LIMIT_SOLVE_WEIGHT; i++) {
        text_format(&model, "input x%d f32[?]; y%d = Add(y%d, x%d)\n", i, i, i - 1, i);
        if (i != 10 && i != LIMIT_SOLVE_WEIGHT - 1)
            continue;
        Editing editing =
            editing_open(arena_format(arena, "%sReshape(y%d, [1])", text_string(&model), i), false);
        assert_int_equal(solve_pins(arena, analysis_of(&editing)).count, i == 10 ? 11 : 0);
        editing_close(&editing);
    }
    arena_destroy(arena);
}

static void says_when_it_ran_out_of_trials(void **state)
{
    Arena *arena = arena_create();
    Text model = {.arena = arena};

    (void)state;
    for (int i = 0; i < 1000; i++)
        text_format(&model, "input x%d f32; Transpose(x%d, perm=[1,0])\n", i, i);
    Editing editing = editing_open(text_string(&model), false);
    const Solution *solution = solve(arena, analysis_of(&editing), NULL);
    assert_true(solution->cut_short);
    assert_int_equal(solution->inputs[0].rank, 2);
    assert_int_equal(solution->inputs[999].rank, UNKNOWN_RANK);
    editing_close(&editing);
    arena_destroy(arena);
}

/* The dims that are made on the way stand for the work: a failed proof leaves one for each of its steps. */
static void a_chain_of_broadcasts_costs_little_for_each_input(void **state)
{
    enum { INPUTS = 1000, DIMS_FOR_EACH = 20 };
    Arena *arena = arena_create();
    Text model = {.arena = arena};

    (void)state;
    text_append(&model, "input y0 f32[n0]\n");
    for (int i = 1; i < INPUTS; i++)
        text_format(&model, "y%d = Add(y%d, f32[n%d])\n", i, i - 1, i);
    Editing editing = editing_open(text_string(&model), false);
    assert_holds(conditions_of(&editing), "n1 equals n0, unless one of them is 1 (Add); "
                                          "max(n0, n1) equals n2, unless one of them is 1 (Add)");
    assert_in_range(dim_pool_count(analysis_of(&editing)->pool), INPUTS, INPUTS * DIMS_FOR_EACH);
    editing_close(&editing);
    arena_destroy(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(states_conditions),
        cmocka_unit_test(counts_axes_as_they_are_shown),
        cmocka_unit_test(finds_the_nearest_sizes_for_a_fixed_axis),
        cmocka_unit_test(accepting_keeps_equal_dims_equal),
        cmocka_unit_test(examples_leave_no_tensor_empty),
        cmocka_unit_test(the_search_for_an_example_keeps_to_its_budget),
        cmocka_unit_test(a_pinned_dim_is_an_error_only_if_an_edit_freed_it),
        cmocka_unit_test(requirements_that_exclude_each_other_are_an_error),
        cmocka_unit_test(follows_a_long_chain_of_inputs),
        cmocka_unit_test(a_chain_of_broadcasts_costs_little_for_each_input),
        cmocka_unit_test(leaves_out_requirements_beyond_the_limit),
        cmocka_unit_test(says_when_it_ran_out_of_trials),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
