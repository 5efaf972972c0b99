/*
 * Tables are formulas. Each network is written out for an old size and given new ones, as numbers and as
 * names. What is saved must compute what the network does when it is written out for those.
 */
#include <math.h>
#include <string.h>

#include "tests/repair/outcome.h"
#include "tests/support/core.h"

#define PI 3.14159265358979323846

/* Element [channel, row, column] of a table that has so many rows and columns. */
typedef struct {
    double channel, row, column, rows, columns;
} Place;

typedef double (*Formula)(Place at);

typedef struct Case Case;

/* The model for sizes a and b, whose input is x. */
typedef const char *(*Network)(Arena *arena, const Case *test, int a, int b);

struct Case {
    Network network;
    Formula formula;
    int channels;
    const char *expected; /* The words of the repairs; or after a "!" the errors that remain. */
    const char *answer;   /* Or NULL. */
    const char *type;     /* Of the table; f32 if NULL. */
    int opset;            /* 17 if 0. */
};

static void add_values(Text *text, const Case *test, int channel, int rows, int columns)
{
    for (int i = 0; i < rows * columns; i++) {
        int row = i / columns;
        double value = test->formula((Place){channel, row, i % columns, rows, columns});
        text_format(text, "%s%.9g", text->items[text->count - 1] == '{' ? "" : ",", value);
    }
}

/* [channels, rows, columns] */
static const char *table(Arena *arena, const Case *test, const char *shape, int rows, int columns)
{
    Text text = {.arena = arena};
    text_format(&text, "%s[%s]{", test->type ? test->type : "f32", shape);
    for (int channel = 0; channel < test->channels; channel++)
        add_values(&text, test, channel, rows, columns);
    text_append(&text, "}");
    return text_string(&text);
}

static const char *cube(Arena *arena, const Case *test, int rows, int columns)
{
    const char *values =
        table(arena, test, arena_format(arena, "%d,%d,%d", test->channels, rows, columns), rows, columns);
    return test->type ? arena_format(arena, "Cast(%s, to=f32)", values) : values;
}

static const char *image(Arena *arena, const Case *test, int height, int width)
{
    return arena_format(arena, "input x f32[1,1,%d,%d]; y = Add(x, %s)", height, width,
                        cube(arena, test, height, width));
}

static const char *flat_image(Arena *arena, const Case *test, int height, int width)
{
    return arena_format(
        arena, "input x f32[1,1,%d,%d]; y = Add(Reshape(x, [1,1,-1]), %s)", height, width,
        table(arena, test, arena_format(arena, "%d,%d", test->channels, height * width), height, width));
}

/* Three levels, of strides 2, 4 and 8. A channel that does not count cells is told the stride as its number.
 */
static const char *pyramid(Arena *arena, const Case *test, int height, int width)
{
    enum { CELL = 8 };
    Text text = {.arena = arena};
    text_format(&text, "input x f32[1,1,%d,%d]\n", CELL * height, CELL * width);
    for (int stride = 2; stride <= CELL; stride *= 2)
        text_format(&text, "p%d = Reshape(MaxPool(x, kernel_shape=[%d,%d], strides=[%d,%d]), [1,1,-1])\n",
                    stride, stride, stride, stride, stride);
    text_format(&text, "y = Add(Concat(p2, p4, p8, axis=2), f32[%d,%d]{", test->channels,
                21 * height * width);
    for (int channel = 0; channel < test->channels; channel++)
        for (int stride = 2; stride <= CELL; stride *= 2)
            add_values(&text, test, test->channels == 1 ? stride : channel, CELL * height / stride,
                       CELL * width / stride);
    text_append(&text, "})");
    return text_string(&text);
}

/* The scores of `rows` new tokens against a cache of `past` and themselves. */
static const char *cached(Arena *arena, const Case *test, int rows, int past)
{
    return arena_format(
        arena,
        "input x f32[1,1,%d,%d]; s = Concat(x, MatMul(x, Transpose(x, perm=[0,1,3,2])), axis=3)\n"
        "y = Softmax(Add(s, %s), axis=3)",
        rows, past, cube(arena, test, rows, past + rows));
}

static const char *attention(Arena *arena, const Case *test, int length, int width)
{
    return arena_format(
        arena,
        "input x f32[1,1,%d,%d]; y = Softmax(Add(MatMul(x, Transpose(x, perm=[0,1,3,2])), %s), axis=3)",
        length, width, cube(arena, test, length, length));
}

/* The table is [length, 8]. */
static const char *sequence(Arena *arena, const Case *test, int length, int width)
{
    return arena_format(arena, "input x f32[1,1,%d,%d]; y = Add(ReduceMax(x, axes=[3]), %s)", length, width,
                        cube(arena, test, length, 8));
}

static const char *model_text(Arena *arena, const Case *test, const int *size)
{
    return arena_format(arena, "opset %d; %s", test->opset ? test->opset : 17,
                        test->network(arena, test, size[0], size[1]));
}

static const char *words_of_repairs(Editing *editing, const State *saved)
{
    const State *state = document_state(editing->document);
    if (!saved)
        return arena_format(editing->arena, "! %s", errors_of(editing->arena, state));
    Text text = {.arena = editing->arena};
    for (int i = 0; i < state->repairs.count; i++) {
        const char *after = state->repairs.items[i].after, *words = strstr(after, "] (");
        if (words || !strchr(after, '['))
            text_format(&text, "%s%s", text.count ? " " : "", words ? words + 2 : after);
    }
    /* With numbers no node is added. */
    bool named =
        view_tensor(saved->view, view_inputs(saved->view, editing->arena).items[0])->declared->dims[2].kind ==
        DECLARED_NAMED;
    for (NodeId id = 0; !named && id < saved->view->nodes.count; id++)
        if (node_is(view_node(saved->view, id), "Range"))
            text_append(&text, " with a Range");
    return text_string(&text);
}

/* Where one axis stays, a table is described by the other alone. */
static const char *remaining_errors(Editing *editing, const State *saved)
{
    return errors_of(editing->arena, saved ? saved : document_state(editing->document));
}

static const int OLD[] = {12, 10}, LARGER[] = {21, 17}, SMALLER[] = {5, 7}, TALLER[] = {16, 10},
                 TURNED[] = {10, 12};

static void check_cases(Arena *arena, const Case *cases, int count)
{
    VECTOR(Row) rows = {0}, taller = {0};
    for (const Case *test = cases; test < cases + count; test++) {
        int scale = test->network == pyramid ? 8 : 1;
        const char *old = model_text(arena, test, OLD),
                   *rest = test->answer ? arena_format(arena, "repair | repair %s", test->answer) : "repair";
        const int *sizes[] = {LARGER, TURNED, TALLER};
        /* Which error shows first depends on the size, and some readings are told apart only if both axes
         * change. */
        for (int i = 0; i < (test->answer ? 1 : test->expected[0] == '!' ? 0 : COUNT_OF(sizes)); i++) {
            Row row = {
                old,
                arena_format(arena, "input [1,1,%d,%d] | %s", scale * sizes[i][0], scale * sizes[i][1], rest),
                sizes[i] == TALLER ? "" : test->expected,
                {BY_TWIN(model_text(arena, test, sizes[i]))}};
            if (sizes[i] == TALLER)
                PUSH(arena, taller, row);
            else
                PUSH(arena, rows, row);
        }
        PUSH(arena, rows,
             (Row){old,
                   arena_format(arena, "input [1,1,A,B] | %s", rest),
                   test->expected,
                   {BY_TWIN(model_text(arena, test, LARGER), model_text(arena, test, SMALLER))}});
    }
    check_saved_rows(rows.items, rows.count, words_of_repairs);
    check_saved_rows(taller.items, taller.count, remaining_errors);
}

#define CHECK_CASES(...)                       \
    static const Case cases[] = {__VA_ARGS__}; \
    check_cases(*state, cases, COUNT_OF(cases))

/* `i` of `n` is the column in the even channels, and the row in the odd ones. */
#define FORMULA(name, value)                                                   \
    static double name(Place at)                                               \
    {                                                                          \
        bool is_y = fmod(at.channel, 2) != 0;                                  \
        double i = is_y ? at.row : at.column, n = is_y ? at.rows : at.columns; \
        double distance = at.column - at.row - (at.columns - at.rows);         \
        (void)i, (void)n, (void)distance;                                      \
        return (value);                                                        \
    }

FORMULA(corners, i)
FORMULA(centres, i + 0.5)
FORMULA(spread, 2 * i / (n - 1) - 1)
FORMULA(shares, (2 * i + 1) / n - 1)
FORMULA(centred, i - (n - 1) / 2)
FORMULA(numbered, at.row *at.columns + at.column)
FORMULA(strides, at.channel)
FORMULA(anchors, 13 + 3.7 * at.channel)

static void a_grid_is_made_anew(void **state)
{
    CHECK_CASES({image, corners, 2, "(grid)"}, {image, corners, 2, "(grid)", .type = "i32"},
                {image, centres, 2, "(grid of cell centres)", .opset = 11},
                {image, centres, 2, "(grid of cell centres)", .type = "f16"},
                {flat_image, centres, 2, "(grid of cell centres)"},
                {image, spread, 2, "(grid spread between fixed ends)"},
                {image, shares, 2, "(grid at cell centres, divided by the size)"},
                {image, centred, 2, "(grid counted from the centre)"},
                {image, numbered, 1, "(grid numbered row by row)"},
                {image, anchors, 3, "(the same at every position)"},
                {pyramid, centres, 2, "(grid of cell centres, 3 levels, strides 2, 4, 8)"},
                {pyramid, strides, 1, "(each cell's stride, 3 levels, strides 2, 4, 8)"});
}

FORMULA(causal, distance > 0 ? -INFINITY : 0)
FORMULA(window, distance > 0 || distance < -2 ? -1e4 : 0)
FORMULA(alibi, -fabs(distance) / pow(2, at.channel + 1))
FORMULA(causal_alibi, distance > 0 ? -INFINITY : distance / pow(2, at.channel + 1))
FORMULA(clipped, sin(at.channel + 1.7 * fmax(-3, fmin(3, distance))))

static void a_mask_or_bias_follows_its_diagonal(void **state)
{
    CHECK_CASES({attention, causal, 1, "(causal mask)"}, {attention, causal, 1, "(causal mask)", .opset = 11},
                {attention, window, 1, "(window of 3 positions)", .type = "f16"},
                {attention, alibi, 4, "(linear in the distance between two positions)"},
                {attention, causal_alibi, 4, "(linear in the distance between two positions)"},
                {attention, clipped, 2, "(bias by distance, clipped to 7 values)"},
                {cached, causal, 1, "(causal mask, aligned at the end)"},
                {cached, window, 1, "(window of 3 positions, aligned at the end)"});
}

FORMULA(from_one, at.row + 1)
FORMULA(rotary, cos(at.row / pow(10000, fmod(at.column, 4) / 4)))
FORMULA(interleaved, sin(at.row / pow(10000, floor(at.column / 2) / 4) + fmod(at.column, 2) * PI / 2))
FORMULA(uneven, sin(at.row / (1 + at.column * at.column)))
FORMULA(normalised, sin(2 * PI * (at.row + 1) / at.rows / pow(100, floor(at.column / 2) / 4) +
                        fmod(at.column, 2) * PI / 2))
FORMULA(envelope, 0.3 + fmod(at.row, 3) * fmod(at.row, 3))

static void positions_go_on(void **state)
{
    CHECK_CASES({sequence, from_one, 1, "(positions in even steps)"},
                {sequence, rotary, 1, "(sinusoids of positions, base 10000)"},
                {sequence, interleaved, 1, "(sinusoids of positions, base 10000)"},
                {sequence, interleaved, 1, "(sinusoids of positions, base 10000)", .type = "f16"},
                {sequence, uneven, 1, "(sinusoids of positions)"},
                {sequence, normalised, 1, "(sinusoids of positions from 1, divided by the size, base 100)"},
                {sequence, envelope, 1, "(repeats every 3 positions)"});
}

FORMULA(tenths, at.column / at.columns)
FORMULA(fixed_tenths, at.column / 10)
FORMULA(priors, at.channel < 2 ? (i + 0.5) / n : 3 / n)
FORMULA(inset, 4 * i + 5)
FORMULA(around_centre, (i - (n - 1) / 2) / 10)
FORMULA(one_wave, sin(2 * PI * at.row / at.rows))
FORMULA(quarter_wave, sin(PI / 2 * (at.row + 1) / at.rows))
/* A half wave over the axis, divided by its mean. */
FORMULA(even_weights, sin(PI *at.row / (at.rows - 1)) * at.rows * tan(PI / 2 / (at.rows - 1)))
FORMULA(stretched_base, sin(at.row / pow(251.98421, fmod(at.column, 4) / 4)))
FORMULA(wide_window, fabs(distance) > 8 ? -1e4 : 0)
FORMULA(by_length, fabs(distance) / at.rows)

static const char *boxes(Arena *arena, const Case *test, int height, int width)
{
    Text text = {.arena = arena};
    text_format(&text, "input x f32[1,1,%d,%d]; y = Add(Transpose(x, perm=[0,2,3,1]), f32[%d,%d,4]{", height,
                width, height, width);
    for (int i = 0; i < 4 * height * width; i++) {
        int cell = i / 4, row = cell / width;
        text_format(&text, "%s%.9g", i ? "," : "",
                    test->formula((Place){i % 4, row, cell % width, height, width}));
    }
    text_append(&text, "})");
    return text_string(&text);
}

static void where_two_formulas_fit_the_user_is_asked(void **state)
{
    CHECK_CASES(
        {image, tenths, 1, "! baked-dim@y"}, {image, fixed_tenths, 1, "(positions in even steps)", "y=1"},
        {image, tenths, 1, "(positions divided by the size)", "y=2"}, {boxes, priors, 4, "! baked-dim@y"},
        {boxes, priors, 4, "(grid at cell centres, divided by the size; its constants follow the size)",
         "y=2"},
        {image, inset, 2, "! baked-dim@y"}, {image, around_centre, 2, "! baked-dim@y"},
        {sequence, one_wave, 1, "! baked-dim@y"}, {sequence, quarter_wave, 1, "! baked-dim@y"},
        {sequence, even_weights, 1, "! baked-dim@y"}, {sequence, stretched_base, 1, "! baked-dim@y"},
        {attention, wide_window, 1, "! baked-dim@t2"},
        {attention, wide_window, 1, "(window of 17 positions)", "t2=1"},
        {attention, by_length, 1, "! baked-dim@t2"});
}

FORMULA(almost_grid, i + (at.row == 7 && at.column == 3 ? 1e-3 : 0))
FORMULA(almost_causal, distance > 0 || (at.row == 9 && at.column == 1) ? -1e4 : 0)
FORMULA(squares, i *i)
FORMULA(chunks, floor(at.column / 4) > floor(at.row / 4) ? -1e4 : 0)
FORMULA(buckets, sin(floor(log2(fabs(distance) + 1))))
FORMULA(slow_cosines, cos(at.row / (1 + pow(at.column, 6))))

static void what_no_formula_gives_back_is_refused(void **state)
{
    CHECK_CASES({image, almost_grid, 2, "! baked-dim@y"}, {attention, almost_causal, 1, "! baked-dim@t2"},
                {image, squares, 2, "! baked-dim@y"}, {attention, chunks, 1, "! baked-dim@t2"},
                {attention, buckets, 1, "! baked-dim@t2"}, {sequence, slow_cosines, 1, "! baked-dim@y"});
}

/* Whatever its shape, and however few its elements. */
static void a_learned_table_is_never_altered(void **state)
{
    (void)state;
    int altered = 0;
    for (int i = 0; i < 200; i++) {
        Arena *arena = arena_create();
        int rows = 2 + i % 5, columns = 2 + i / 5 % 4, channels = 1 + i / 20 % 2;
        /* The weights before it move the table to another part of the random sequence. */
        const char *model =
            arena_format(arena, "w = f32[%d]; input x f32[1,1,%d,%d]; y = Add(x, weight f32[%d,%d,%d])",
                         1 + i, rows, columns, channels, rows, i / 40 % 2 ? 1 : columns);
        Editing editing = editing_open(model, false);
        assert_true(editing_apply(&editing, i % 3 ? "input [1,1,A,B] | repair" : "input x[2]=9 | repair"));
        const State *edited = document_state(editing.document);
        altered += edited->repairs.count > 0 || !state_blocking_errors(edited);
        editing_close(&editing);
        arena_destroy(arena);
    }
    assert_int_equal(altered, 0);
}

#define COUNT3 "0,1,2"
#define COUNT4 "0,1,2,3"
#define COUNT6 "0,1,2,3,4,5"
#define COUNT10 "0,1,2,3,4,5,6,7,8,9"
#define MESH(h, w, ys, xs)                                                                                   \
    "y = Add(f32[1,2," h "," w "], Sub(Concat(Unsqueeze(Expand(f32[1," w "]{" xs "}, [" h "," w "]), [0]), " \
    "Unsqueeze(Expand(f32[" h ",1]{" ys "}, [" h "," w "]), [0]), axis=0), 0.5))"
#define CACHE_MASK(t, past, all, diagonal)                                                            \
    "input x f32[1," t "," past "], z f32[1," t "," t "]; y = Add(Concat(x, z, axis=2), Trilu(f32[" t \
    "," all "]{-9}, " diagonal "))"
#define BAND(t, distances) \
    "d = Abs(i64[" t "," t "]{" distances "}); y = Add(f32[1," t "," t "], Cast(Greater(d, 2), to=f32))"
#define BAND3 BAND("3", "0,1,2,-1,0,1,-2,-1,0")
#define BAND4 BAND("4", "0,1,2,3,-1,0,1,2,-2,-1,0,1,-3,-2,-1,0")
#define WARP(w, xs, last) "y = Div(Add(f32[1,2," w "], f32[" w "]{" xs "}), " last ")"
#define FRAMES(t, n, indices) "y = Gather(f32[1," t "], i64[" n ",3]{" indices "}, axis=1)"
#define PAIRS(t, pairs) "y = GatherND(f32[1," t "], i64[1," t ",2]{" pairs "})"

static void nodes_that_compute_a_table_are_seen_through(void **state)
{
    CHECK({MESH("3", "4", COUNT3, COUNT4),
           "input [1,2,H,W] | repair",
           "[2, H, W] (grid) => f32[1, 2, H, W]",
           {BY_TWIN(MESH("4", "6", COUNT4, COUNT6), MESH("6", "3", COUNT6, COUNT3))}},
          {CACHE_MASK("3", "4", "7", "5"),
           "input x=[1,4,6] | input z=[1,4,4] | repair",
           "[4, 10] (causal mask, aligned at the end) => f32[1, 4, 10]",
           {BY_TWIN(CACHE_MASK("4", "6", "10", "7"))}},
          /* At the old length the band hid nothing, and only its nodes show it. */
          {BAND3,
           "input [1,4,4] | repair",
           "[4, 4] (linear in the distance between two positions) => f32[1, 4, 4]",
           {BY_TWIN(BAND4)}},
          {"y = Trilu(f32[3,7], 5)", "input [3,9] | repair", " ! baked-dim@y"},
          {"y = Trilu(f32[3,7], 5)",
           "input [3,9] | repair y=1",
           "[7] => f32[3, 9]",
           {BY_TWIN("Trilu(f32[3,9], 7)")}},
          {"function local.F(a) -> (b) { b = Add(a, f32[4]{" COUNT4 "}) }; y = local.F(f32[1,4])",
           "input [1,T] | repair",
           "[T] (positions in even steps) => f32[1, T]",
           {BY_TWIN("Add(f32[1,6], f32[6]{" COUNT6 "})", "Add(f32[1,3], f32[3]{" COUNT3 "})")}},
          {"opset 9; y = Add(f32[1,4], f32[4]{" COUNT4 "})", "input [1,T] | repair", " ! baked-dim@y"},
          {"opset 9; y = Add(f32[1,4], f32[4]{" COUNT4 "})",
           "input [1,6] | repair",
           "[6] (positions in even steps) => f32[1, 6]",
           {BY_TWIN("Add(f32[1,6], f32[6]{" COUNT6 "})")}});
}

static void the_number_that_coordinates_are_divided_by_follows(void **state)
{
    CHECK({WARP("10", COUNT10, "9.0"),
           "input [1,2,W] | repair",
           "[W] (positions in even steps); W - 1 => f32[1, 2, W]",
           {BY_TWIN(WARP("6", COUNT6, "5.0"), WARP("4", COUNT4, "3.0"))}},
          {WARP("6", COUNT6, "5.0"), "input [1,2,10] | repair",
           "[10] (positions in even steps) ! baked-dim@y"});
}

static void indices_take_as_many_steps_as_there_is_room_for(void **state)
{
    CHECK({FRAMES("8", "3", "0,1,2,2,3,4,4,5,6"),
           "input [1,T] | repair",
           "[(T + 1)//2 - 1, 3] (positions in even steps) => f32[1, (T + 1)//2 - 1, 3]",
           {BY_TWIN(FRAMES("9", "4", "0,1,2,2,3,4,4,5,6,6,7,8"), FRAMES("6", "2", "0,1,2,2,3,4"))}},
          {PAIRS("3", "0,0,0,1,0,2"),
           "input [1,4] | repair",
           "[1, 4, 2] (positions in even steps) => f32[1, 4]",
           {BY_TWIN(PAIRS("4", "0,0,0,1,0,2,0,3"))}},
          {"y = Gather(f32[1,12], [0,4,8], axis=1)", "input [1,24] | repair", " ! baked-dim@y"});
}

static void layers_share_one_table(void **state)
{
    (void)state;
    Editing editing = editing_open("t = f32[4]{" COUNT4 "}; y = Add(Mul(Add(f32[1,4], t), t), t)", false);
    assert_true(editing_apply(&editing, "input [1,T] | repair"));
    const View *view = document_state(editing.document)->view;
    int ranges = 0;
    for (NodeId id = 0; id < view->nodes.count; id++)
        ranges += !view_node(view, id)->removed && node_is(view_node(view, id), "Range");
    assert_int_equal(ranges, 1);
    assert_int_equal(state_blocking_errors(document_state(editing.document)), 0);
    editing_close(&editing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_grid_is_made_anew),
        ARENA_TEST(a_mask_or_bias_follows_its_diagonal),
        ARENA_TEST(positions_go_on),
        ARENA_TEST(where_two_formulas_fit_the_user_is_asked),
        ARENA_TEST(what_no_formula_gives_back_is_refused),
        cmocka_unit_test(a_learned_table_is_never_altered),
        cmocka_unit_test(nodes_that_compute_a_table_are_seen_through),
        cmocka_unit_test(the_number_that_coordinates_are_divided_by_follows),
        cmocka_unit_test(indices_take_as_many_steps_as_there_is_room_for),
        cmocka_unit_test(layers_share_one_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
