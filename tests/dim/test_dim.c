/* The dim algebra: its canonical forms, its limits, and random expressions against plain integers. */
#include <string.h>

#include "base/limits.h"
#include "dim/dim.h"
#include "tests/support/core.h"

static const Dim *any_name(void *pool, const char *name)
{
    return dim_symbol(pool, name);
}

static const Dim *parse(DimPool *pool, const char *text)
{
    return dim_parse(pool, text, any_name, pool);
}

static const char *print(Arena *arena, const Dim *dim)
{
    Text text = {.arena = arena};
    dim_print(&text, dim);
    return text_string(&text);
}

static void expressions_take_a_readable_form(void **state)
{
    static const char *const rows[][2] = {
        {"(((((H + 1)//2 + 1)//2 + 1)//2 + 1)//2 + 1)//2", "(H + 31)//32"},
        {"(H + 2 - 3)//2 + 1", "(H + 1)//2"},
        {"past + seq - past", "seq"},
        {"H + (7 - H % 7) % 7", "7*((H + 6)//7)"},
        {"H % 7", "H % 7"},
        {"H + H % 2", "2*((H + 1)//2)"},
        {"H//2 + (H + 1)//2", "H"},
        {"(H + 1)//2 - H//2", "H % 2"},
        {"H//4 - H//8", "(H + 4)//8"},
        {"(H - 2)*(W - 2)", "(H - 2)*(W - 2)"},
        {"N*16*(H//2 - 1)*(2*W + 3)", "16*N*(H//2 - 1)*(2*W + 3)"},
        {"N*(past + seq)", "N*(past + seq)"},
        {"(3 - H)*W", "W*(3 - H)"},
        {"N*S + 1", "N*S + 1"},
        {"2*H + 2", "2*H + 2"},
        {"(4*H + 2)//8", "H//2"},
        {"(N*H*12)//(3*N)", "4*H"},
        {"((H + 1)*(W + 2))//(W + 2)", "H + 1"},
        {"-(-H//2)", "(H + 1)//2"},
        {"7 - H", "7 - H"},
        {"min(min(H, 9), 5)", "min(H, 5)"},
        {"max(H, min(H, 64))", "H"},
        {"min(H//2, H)", "H//2"},
        {"2*`p2o.Dim.0`", "2*`p2o.Dim.0`"},
        {"`batch size`", "batch size"},
        {"1 + `a``b`", "`a``b` + 1"},
        {"H//0", "?"},
        {"9223372036854775807 + 1", "?"},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        const Dim *dim = parse(dim_pool_create(*state), rows[i][0]);
        assert_non_null(dim);
        assert_string_equal(print(*state, dim), rows[i][1]);
    }
}

static void dims_of_two_pools_compare_by_their_expressions(void **state)
{
    static const struct {
        const char *a, *b;
        bool equal;
    } rows[] = {
        {"7", "7", true},
        {"7", "8", false},
        {"H", "H", true},
        {"H", "W", false},
        {"H*W + 2*N + 1", "1 + 2*N + W*H", true},
        {"2*H + W", "2*W + H", false},
        {"H + 1", "H + 2", false},
        {"H*H*W", "W*H*H", true},
        {"H*H*W", "W*W*H", false},
        {"min(H, W)", "min(W, H)", true},
        {"min(H, W)", "max(W, H)", false},
        {"(H + W)//N", "(W + H)//N", true},
        {"H//W", "W//H", false},
        {"H//0", "H//0", false},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        const Dim *a = parse(dim_pool_create(*state), rows[i].a),
                  *b = parse(dim_pool_create(*state), rows[i].b);
        if (dim_equal(a, b) != rows[i].equal || dim_equal(b, a) != rows[i].equal)
            fail_msg("%s against %s", rows[i].a, rows[i].b);
    }
}

static void other_text_is_no_expression(void **state)
{
    static const char *const rows[] = {
        "", "a b", "a +", "(a", "a/2", "`a", "min(a)", "2x", "99999999999999999999"};
    for (int i = 0; i < COUNT_OF(rows); i++)
        assert_null(parse(dim_pool_create(*state), rows[i]));
}

static void relying_on_a_size_above_zero_is_counted(void **state)
{
    DimPool *pool = dim_pool_create(*state);
    assert_true(dim_is(parse(pool, "min(past, 0)"), 0));
    assert_int_equal(dim_pool_assumptions(pool), 0);
    for (int round = 1; round <= 2; round++) {
        assert_true(dim_is(parse(pool, "min(past, 1)"), 1));
        assert_int_equal(dim_pool_assumptions(pool), round);
    }
    assert_true(dim_differs(pool, parse(pool, "past"), parse(pool, "-1"), ALWAYS));
    assert_false(dim_differs(pool, parse(pool, "past"), parse(pool, "0"), ALWAYS));
}

static void a_sum_may_have_so_many_terms_and_no_more(void **state)
{
    DimPool *pool = dim_pool_create(*state);
    const Dim *sum = dim_constant(pool, 0);
    for (int i = 0; i < LIMIT_DIM_TERMS; i++)
        sum = dim_add(pool, sum, dim_symbol(pool, arena_format(*state, "s%d", i)));
    assert_false(sum->hidden);
    sum = dim_add(pool, sum, dim_symbol(pool, "more"));
    assert_true(sum->hidden);
    assert_int_equal(sum->bounds[ALWAYS].low, 0);
}

static void an_expression_may_weigh_so_much_and_no_more(void **state)
{
    DimPool *pool = dim_pool_create(*state);
    const Dim *dim = dim_symbol(pool, "x"), *last = dim;
    while (!dim->hidden) {
        last = dim;
        dim = dim_floor_divide(pool, dim, dim_symbol(pool, arena_format(*state, "s%d", dim->weight)));
    }
    assert_in_range(last->weight, LIMIT_DIM_WEIGHT - 4, LIMIT_DIM_WEIGHT);
}

static void brackets_may_nest_so_deep_and_no_more(void **state)
{
    const char *text = "x";
    for (int i = 0; i < LIMIT_DIM_DEPTH; i++)
        text = arena_format(*state, "(%s)", text);
    assert_non_null(parse(dim_pool_create(*state), text));
    assert_null(parse(dim_pool_create(*state), arena_format(*state, "(%s)", text)));
}

enum { SYMBOLS = 3, POINTS = 24, EXPRESSIONS = 4000, DEPTH = 4 };

/* An expression, and what plain integer arithmetic makes of it at each point. */
typedef struct {
    const Dim *dim;
    int64_t values[POINTS];
    bool assumed;
} Sample;

typedef struct {
    DimPool *pool;
    uint32_t seed;
    int64_t points[POINTS][SYMBOLS]; /* Only the first third has zeros. */
    int point;
} World;

static int draw(World *world, int count)
{
    world->seed = world->seed * 1664525 + 1013904223;
    return (world->seed >> 8) % count;
}

static int64_t plain(int operation, int64_t a, int64_t b)
{
    int64_t rest = operation == 3 || operation == 4 ? (a % b + b) % b : 0;
    int64_t results[] = {a + b, a - b, a * b, b ? (a - rest) / b : 0, rest, a < b ? a : b, a > b ? a : b};
    return results[operation];
}

static Sample random_leaf(World *world)
{
    int symbol = draw(world, 2 * SYMBOLS), number = draw(world, 14) - 4;
    Sample leaf = {symbol < SYMBOLS ? dim_symbol(world->pool, (char[]){'a' + symbol, '\0'})
                                    : dim_constant(world->pool, number)};
    for (int i = 0; i < POINTS; i++)
        leaf.values[i] = symbol < SYMBOLS ? world->points[i][symbol] : number;
    return leaf;
}

static Sample random_sample(World *world, int depth)
{
    static const Dim *(*const operations[])(DimPool *, const Dim *, const Dim *) = {
        dim_add, dim_subtract, dim_multiply, dim_floor_divide, dim_modulo, dim_min, dim_max};
    if (!depth)
        return random_leaf(world);
    int operation = draw(world, COUNT_OF(operations));
    Sample a = random_sample(world, depth - 1),
           b = random_sample(world, draw(world, operation == 2 ? 1 : depth));
    for (int i = 0; (operation == 3 || operation == 4) && i < POINTS; i++)
        operation = b.values[i] ? operation : 0;
    int64_t before = dim_pool_assumptions(world->pool);
    a.dim = operations[operation](world->pool, a.dim, b.dim);
    a.assumed |= b.assumed || dim_pool_assumptions(world->pool) != before;
    for (int i = 0; i < POINTS; i++)
        a.values[i] = plain(operation, a.values[i], b.values[i]);
    return a;
}

static Bounds at_point(void *context, const Dim *symbol)
{
    const World *world = context;
    int64_t value = world->points[world->point][symbol->name[0] - 'a'];
    return (Bounds){value, value};
}

static const Dim *fixed_at_point(void *context, const Dim *symbol)
{
    const World *world = context;
    return dim_constant(world->pool, at_point(context, symbol).low);
}

static void check_sample(World *world, Arena *arena, Sample a, Sample b)
{
    DimPool *pool = world->pool;
    const Dim *reread = parse(pool, print(arena, a.dim));
    assert_non_null(reread);
    for (world->point = a.assumed || b.assumed ? POINTS / 3 : 0; world->point < POINTS; world->point++) {
        int64_t x = a.values[world->point], y = b.values[world->point];
        Certainty certainty = world->point < POINTS / 3 ? ALWAYS : USUALLY;
        Bounds evaluated = dim_evaluate(a.dim, at_point, world);
        if (evaluated.low != x || evaluated.high != x)
            fail_msg("%s should be %jd at point %d", print(arena, a.dim), (intmax_t)x, world->point);
        assert_true(dim_is(dim_substitute(pool, a.dim, fixed_at_point, world), x));
        assert_true(certainty == ALWAYS || dim_evaluate(reread, at_point, world).low == x);
        assert_true(a.dim->bounds[certainty].low <= x && x <= a.dim->bounds[certainty].high);
        assert_true(x <= y || !dim_at_most(pool, a.dim, b.dim, certainty));
        assert_true(x < y || !dim_less(pool, a.dim, b.dim, certainty));
        assert_true(x != y || !dim_differs(pool, a.dim, b.dim, certainty));
    }
    assert_ptr_equal(dim_subtract(pool, dim_add(pool, a.dim, b.dim), b.dim), a.dim);
    assert_ptr_equal(dim_multiply(pool, a.dim, b.dim), dim_multiply(pool, b.dim, a.dim));
    if (!dim_is(b.dim, 0))
        assert_ptr_equal(dim_exact_quotient(pool, dim_multiply(pool, a.dim, b.dim), b.dim), a.dim);
}

static void random_expressions_agree_with_plain_integers(void **state)
{
    World world = {dim_pool_create(*state), 20260101};
    for (int i = 0; i < POINTS; i++)
        for (int k = 0; k < SYMBOLS; k++)
            world.points[i][k] =
                i < POINTS / 3 ? draw(&world, 3) : 1 + draw(&world, i < 2 * POINTS / 3 ? 4 : 60);
    int checked = 0;
    for (int i = 0; i < EXPRESSIONS; i++) {
        Sample a = random_sample(&world, 1 + i % DEPTH), b = random_sample(&world, i % 3);
        if (!a.dim->hidden && !b.dim->hidden) {
            check_sample(&world, *state, a, b);
            checked++;
        }
    }
    assert_true(checked > EXPRESSIONS * 9 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(expressions_take_a_readable_form),
        ARENA_TEST(dims_of_two_pools_compare_by_their_expressions),
        ARENA_TEST(other_text_is_no_expression),
        ARENA_TEST(relying_on_a_size_above_zero_is_counted),
        ARENA_TEST(a_sum_may_have_so_many_terms_and_no_more),
        ARENA_TEST(an_expression_may_weigh_so_much_and_no_more),
        ARENA_TEST(brackets_may_nest_so_deep_and_no_more),
        ARENA_TEST(random_expressions_agree_with_plain_integers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
