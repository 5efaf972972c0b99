/*
 * On random graphs with two free sizes, nothing that the solver claims is contradicted by trying all small
 * sizes. Its conditions are read back from their words, so that the wording is tested too.
 * ONNXED_TEST_GRAPHS sets how many graphs to try.
 */
#include <stdlib.h>
#include <string.h>

#include "solve/solve.h"
#include "tests/document/editing.h"

enum { GRAPHS = 120, LARGEST = 16, MOST_NODES = 7 };

static int random_below(uint32_t *seed, int limit)
{
    *seed = *seed * 1664525 + 1013904223;
    return (int)(*seed >> 16) % limit;
}

/* Every tensor is [1, 1, length]. */
static void add_node(Text *out, uint32_t *seed, int index)
{
    int x = random_below(seed, index), y = random_below(seed, index);
    int small = 1 + random_below(seed, 3), other = 1 + random_below(seed, 3),
        large = 1 + random_below(seed, 12);

    text_format(out, "v%d = ", index);
    switch (random_below(seed, 11)) {
    case 0:
    case 1:
        text_format(out, "MaxPool(v%d, kernel_shape=[%d], strides=[%d])\n", x, small, other);
        break;
    case 2:
        text_format(out, "Tile(v%d, [1,1,%d])\n", x, small + 1);
        break;
    case 3:
        text_format(out, "Concat(v%d, v%d, axis=2)\n", x, y);
        break;
    case 4:
        text_format(out, "Slice(v%d, [0], [%d], [2])\n", x, large);
        break;
    case 5:
    case 6:
        text_format(out, "Add(v%d, v%d)\n", x, y);
        break;
    case 7:
        text_format(out, "ReduceMax(Concat(v%d, v%d, axis=1), [1])\n", x, y);
        break;
    case 8:
        text_format(out, "ReduceMax(Reshape(v%d, [1,%d,-1]), [1])\n", x, small + 1);
        break;
    case 9:
        text_format(out, "Reshape(MatMul(Transpose(v%d, perm=[0,2,1]), v%d), [1,1,-1])\n", x, y);
        break;
    default:
        text_format(out, "Add(v%d, weight f32[%d])\n", x, large);
    }
}

static const char *random_model(Arena *arena, uint32_t *seed)
{
    Text text = {.arena = arena};
    int count = 2 + random_below(seed, MOST_NODES - 1);

    text_append(&text, "input v0 f32[1,1,A], v1 f32[1,1,B]\n");
    for (int i = 0; i < count; i++)
        add_node(&text, seed, 2 + i);
    return text_string(&text);
}

typedef struct {
    Arena *arena;
    DimPool *pool;
    int64_t sizes[2];
} Point;

static const Dim *size_of_name(void *context, const char *name)
{
    Point *point = context;

    return dim_constant(point->pool, point->sizes[name[0] == 'B']);
}

static const Dim *fixed_input(void *context, DimPool *pool, TensorId input, int axis, const Dim *declared)
{
    (void)input;
    return axis == 2 ? dim_constant(pool, ((Point *)context)->sizes[declared->name[0] == 'B']) : declared;
}

static bool works(Point *point, const View *view)
{
    Arena *scratch = arena_child(point->arena);
    const Analysis *analysis =
        infer(scratch, view, &(InferOptions){.input_dim = fixed_input, .context = point});
    bool sound = !findings_count(&analysis->findings, SEVERITY_ERROR);

    arena_destroy(scratch);
    return sound;
}

/* ---- Reading a condition ---- */

static int64_t value_of(Point *point, const char *text)
{
    const Dim *dim = dim_parse(point->pool, text, size_of_name, point);

    if (!dim || !dim_is_constant(dim))
        fail_msg("cannot read \"%s\"", text);
    return dim ? dim->constant : 0;
}

/* Cuts the text at the words, and gives what follows them; NULL if it does not have them. */
static char *cut(char *text, const char *words)
{
    char *at = strstr(text, words);

    if (!at)
        return NULL;
    *at = '\0';
    return at + strlen(words);
}

/* "3", "1 or equals B", "0, from 2 to 4 or 7" */
static bool is_among(Point *point, int64_t value, char *list)
{
    char *rest = cut(list, " or ");

    rest = rest || strchr(list, '(') ? rest : cut(list, ", ");
    if (rest)
        return is_among(point, value, list) || is_among(point, value, rest);
    char *high = cut(list, " to "), *other = cut(list, "equals ");
    if (high)
        return value_of(point, cut(list, "from ")) <= value && value <= value_of(point, high);
    return value == value_of(point, other ? other : list);
}

static bool holds(Point *point, char *text)
{
    char *rest = NULL;

    if ((rest = cut(text, ", unless it is "))) {
        char *most = cut(rest, "at most ");
        return point->sizes[text[0] == 'B'] <= value_of(point, most ? most : rest) || holds(point, text);
    }
    if (cut(text, ", unless one of them is 1")) {
        int64_t b = value_of(point, cut(text, " equals ")), a = value_of(point, text);
        return a == b || a == 1 || b == 1;
    }
    if ((rest = cut(text, " is a multiple of "))) {
        char *less = cut(rest, ", or "), *most = less && cut(less, " less") ? cut(less, "up to ") : NULL;
        int64_t step = value_of(point, rest), slack = less ? value_of(point, most ? most : less) : 0;
        return step && (step - value_of(point, text) % step) % step <= slack;
    }
    if ((rest = cut(text, " is at most ")))
        return value_of(point, text) <= value_of(point, rest);
    if ((rest = cut(text, " is at least ")))
        return value_of(point, text) >= value_of(point, rest);
    rest = cut(text, " is ");
    rest = rest ? rest : cut(text, " equals ");
    return is_among(point, value_of(point, text), rest);
}

static const char *broken_condition(Point *point, const Solution *solution)
{
    for (int i = 0; i < solution->conditions.count; i++)
        if (!holds(point, arena_string(point->arena, solution->conditions.items[i].text)))
            return solution->conditions.items[i].text;
    return NULL;
}

/* ---- The test ---- */

static const char *false_claim(Point *point, const Solution *solution, Pins pins)
{
    if (solution->contradiction || pins.contradiction)
        return "no sizes work";
    for (int i = 0; i < pins.count; i++)
        if (pins.items[i].value != point->sizes[pins.items[i].symbol->name[0] == 'B'])
            return "a pin";
    return broken_condition(point, solution);
}

/* No size that works is called invalid, or lies between another and its nearest. */
static void check_nearest(const Solution *solution, int input, const bool *worked, const char *model)
{
    for (int size = 1; size <= LARGEST; size++) {
        Nearest nearest = solution_nearest(solution, solution->inputs[input].tensor, 2, size);
        for (int other = 1; !nearest.valid && other <= LARGEST; other++)
            if (worked[other] && other > nearest.below && (nearest.above == NO_SIZE || other < nearest.above))
                fail_msg("v%d works at %d, but from %d it was passed over in\n%s", input, other, size, model);
    }
}

typedef struct {
    int working, failing, foreseen, examples;
} Counts;

static void check_graph(Arena *arena, const char *model, Counts *counts)
{
    Editing editing = editing_open(model, false);
    const Analysis *analysis = document_state(editing.document)->analysis;
    const Solution *solution = solve(arena, analysis, NULL);
    Pins pins = solve_pins(arena, analysis);
    Point point = {arena, dim_pool_create(arena)};
    bool worked[2][LARGEST + 1] = {{false}};

    for (int i = 0; i < LARGEST * LARGEST; i++) {
        int a = 1 + i / LARGEST, b = 1 + i % LARGEST;
        point = (Point){arena, point.pool, {a, b}};
        bool sound = works(&point, analysis->view);
        const char *claim = false_claim(&point, solution, pins);
        if (sound && claim)
            fail_msg("A=%d, B=%d works, against \"%s\", in\n%s", a, b, claim, model);
        worked[0][a] |= sound;
        worked[1][b] |= sound;
        counts->working += sound;
        counts->failing += !sound;
        counts->foreseen += claim != NULL;
    }
    check_nearest(solution, 0, worked[0], model);
    check_nearest(solution, 1, worked[1], model);
    const int64_t *const *example =
        solution->contradiction ? NULL : solution_example(arena, solution, EXAMPLE_DISTINCT);
    if (example && !works(&(Point){arena, point.pool, {example[0][2], example[1][2]}}, analysis->view))
        fail_msg("the example A=%d, B=%d does not work in\n%s", (int)example[0][2], (int)example[1][2],
                 model);
    counts->examples += example != NULL;
    editing_close(&editing);
}

static void claims_nothing_that_trying_contradicts(void **state)
{
    const char *more = getenv("ONNXED_TEST_GRAPHS");
    long graphs = more ? strtol(more, NULL, 10) : GRAPHS;
    Arena *arena = arena_create();
    uint32_t seed = 1;
    Counts counts = {0};

    (void)state;
    for (long i = 0; i < graphs; i++) {
        check_graph(arena, random_model(arena, &seed), &counts);
        arena_reset(arena);
    }
    arena_destroy(arena);
    print_message("%d sizes work; of %d that fail, %d break a condition; %d examples\n", counts.working,
                  counts.failing, counts.foreseen, counts.examples);
    /* A solver that says nothing would be sound too. */
    assert_true(counts.working > 0 && counts.foreseen > 0.95 * counts.failing &&
                counts.examples > 0.8 * graphs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(claims_nothing_that_trying_contradicts)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
