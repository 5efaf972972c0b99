/*
 * The solver proposes sizes, and inference checks them. Some requirements show only with numbers, or stand in
 * a branch, so a proposal can fail. Then one relation after another is guessed between the input dims behind
 * the conflict (mask = past + seq, state[1] = batch) until the conflict is gone. The solver gets these
 * guesses as further requirements.
 */
#include "solve/example.h"

#include <string.h>

#include "base/limits.h"
#include "infer/describe.h"
#include "solve/solver.h"

enum { MOST_SUSPECTS = 4, MOST_SOURCES = 16, MOST_ATTEMPTS = 64, FEWEST_ATTEMPTS = 4, MOST_NEIGHBOURS = 8 };

typedef VECTOR(Requirement) Requirements;

struct Examples {
    Arena *arena;
    const Solution *solution;
    const Analysis *analysis; /* The solver's, whose dims the guesses use. */
    Requirements guesses;
    int fixed;         /* The first so many guesses are the caller's, and always stay. */
    int attempts_left; /* For the present kind. */
    int64_t budget;    /* What all attempts for the present kind may still spend: see LIMIT_EXAMPLE_WORK. */
    bool picked[EXAMPLE_LARGE + 1];
    InputSizes sizes[EXAMPLE_LARGE + 1];
};

/* ---- Checking ---- */

static const Dim *given_size(void *context, DimPool *pool, TensorId input, int axis, const Dim *declared)
{
    const int64_t *sizes = ((InputSizes)context)[input];

    return sizes && sizes[axis] != NO_SIZE ? dim_constant(pool, sizes[axis]) : declared;
}

const Finding *conflict_at_sizes(Arena *arena, const Analysis *analysis, InputSizes sizes,
                                 const Progress *progress)
{
    const int64_t **by_tensor = NEW_ARRAY(arena, const int64_t *, analysis->view->tensors.count);
    Ids inputs = view_inputs(analysis->view, arena);

    for (int i = 0; i < inputs.count; i++)
        by_tensor[inputs.items[i]] = sizes[i];
    InferOptions options = {.progress = progress, given_size, .context = by_tensor};
    return new_conflict(infer_like(arena, analysis, analysis->view, options), analysis);
}

/* With that size on every axis that has the same dim as this one. */
static bool size_passes(Arena *arena, const Analysis *analysis, TensorId input, int axis, int64_t size,
                        const Progress *progress)
{
    Arena *scratch = arena_child(arena);
    Shape own = analysis_fact(analysis, NULL, input)->shape;
    Ids inputs = view_inputs(analysis->view, scratch);
    const int64_t **sizes = NEW_ARRAY(scratch, const int64_t *, inputs.count);

    for (int i = 0; axis < own.rank && i < inputs.count; i++) {
        Shape shape = analysis_fact(analysis, NULL, inputs.items[i])->shape;
        int64_t *row = shape.rank > 0 ? NEW_ARRAY(scratch, int64_t, shape.rank) : NULL;
        for (int k = 0; k < shape.rank; k++)
            row[k] = shape.sizes[k].dim == own.sizes[axis].dim ? size : NO_SIZE;
        sizes[i] = row;
    }
    bool passes = !conflict_at_sizes(scratch, analysis, sizes, progress);
    arena_destroy(scratch);
    return passes;
}

Nearest nearest_checked(Arena *arena, const Solution *solution, TensorId input, int axis, int64_t size,
                        const Progress *progress)
{
    const Analysis *given = solution->solver->given;
    Nearest nearest = solution_nearest(solution, input, axis, size);

    for (int step = -1; step <= 1; step += 2) {
        int64_t *side = step < 0 ? &nearest.below : &nearest.above;
        for (int tried = 1; *side != NO_SIZE && !size_passes(arena, given, input, axis, *side, progress);
             tried++)
            *side = tried < MOST_NEIGHBOURS ? solution_step(solution, input, axis, *side, step) : NO_SIZE;
    }
    return nearest;
}

/* ---- Proposing ---- */

typedef struct {
    const Dim *dim;
    int input, axis;
    bool is_cache; /* The length of a decoder's past, which is the one size that may well be 0. */
} DynamicAxis;

typedef VECTOR(DynamicAxis) DynamicAxes;

static DynamicAxes dynamic_axes(Arena *arena, const Examples *examples)
{
    DynamicAxes axes = {0};

    for (int i = 0; i < examples->solution->input_count; i++) {
        TensorId input = examples->solution->inputs[i].tensor;
        Shape shape = analysis_fact(examples->analysis, NULL, input)->shape;
        for (int axis = 0; axis < shape.rank && axis < examples->solution->inputs[i].rank; axis++)
            if (!dim_is_constant(shape.sizes[axis].dim))
                PUSH(arena, axes,
                     (DynamicAxis){shape.sizes[axis].dim, i, axis,
                                   is_cache_length(examples->analysis, input, axis)});
    }
    return axes;
}

static void add_guess(Examples *examples, RequirementKind kind, const Dim *a, const Dim *b)
{
    PUSH(examples->arena, examples->guesses, (Requirement){kind, NO_ID, examples->analysis->main, {a}, {b}});
}

static const Dim *constant(const Examples *examples, int64_t value)
{
    return dim_constant(examples->analysis->pool, value);
}

/* The solver's example for an analysis that has the guesses among its requirements. */
static InputSizes propose(Arena *scratch, Examples *examples, ExampleKind kind)
{
    Analysis analysis = *examples->analysis;
    Solver solver = *examples->solution->solver;
    Solution solution = *examples->solution;

    analysis.requirements.items =
        COPY_ARRAY(scratch, Requirement, analysis.requirements.items, analysis.requirements.count);
    analysis.requirements.capacity = analysis.requirements.count;
    for (int i = 0; i < examples->guesses.count; i++)
        PUSH(scratch, analysis.requirements, examples->guesses.items[i]);
    solver.analysis = &analysis;
    solution.solver = &solver;
    return solver_example(examples->arena, &solution, kind, &examples->budget);
}

/* ---- Searching ---- */

typedef struct {
    InputSizes sizes; /* NULL if the solver found none. */
    bool passed;
    NodeId node; /* Of the first conflict. */
    int suspect_count;
    DynamicAxis suspects[MOST_SUSPECTS]; /* The dims that it comes from. */
} Attempt;

static void add_suspect(Attempt *attempt, DynamicAxis axis)
{
    for (int i = 0; i < attempt->suspect_count; i++)
        if (attempt->suspects[i].dim == axis.dim)
            return;
    if (attempt->suspect_count < MOST_SUSPECTS)
        attempt->suspects[attempt->suspect_count++] = axis;
}

static void find_suspects(Arena *scratch, const Examples *examples, DynamicAxes axes, const Finding *conflict,
                          Attempt *attempt)
{
    const Origin *sources[2 * MOST_SOURCES];
    int count = 0;

    for (int side = 0; side < 2; side++)
        if (conflict->sides[side].dim)
            count += size_sources(scratch, conflict->sides[side], sources + count, MOST_SOURCES);
    for (int i = 0; i < axes.count; i++)
        for (int k = 0; k < count; k++)
            if (sources[k]->kind == ORIGIN_INPUT && sources[k]->index == axes.items[i].axis &&
                sources[k]->tensor == examples->solution->inputs[axes.items[i].input].tensor)
                add_suspect(attempt, axes.items[i]);
    /* A conflict of ranks names no sizes. */
    for (int i = 0, named = attempt->suspect_count; !named && i < axes.count; i++)
        add_suspect(attempt, axes.items[i]);
}

static bool empties_an_input(DynamicAxes axes, InputSizes sizes)
{
    for (int i = 0; i < axes.count; i++)
        if (!axes.items[i].is_cache && !sizes[axes.items[i].input][axes.items[i].axis])
            return true;
    return false;
}

static Attempt try_guesses(Examples *examples, ExampleKind kind)
{
    Attempt attempt = {.node = NO_ID};

    if (examples->attempts_left-- <= 0 || examples->budget <= 0)
        return attempt;
    Arena *scratch = arena_child(examples->arena);
    DynamicAxes axes = dynamic_axes(scratch, examples);
    InputSizes sizes = propose(scratch, examples, kind);
    if (sizes && !(examples->guesses.count && empties_an_input(axes, sizes))) {
        const Finding *conflict = axes.count ? conflict_at_sizes(scratch, examples->analysis, sizes,
                                                                 examples->solution->solver->progress)
                                             : NULL;
        attempt = (Attempt){sizes, !conflict, conflict ? conflict->node : NO_ID};
        if (conflict)
            find_suspects(scratch, examples, axes, conflict, &attempt);
    }
    arena_destroy(scratch);
    return attempt;
}

/* Keeps the guess, and replaces the attempt, if that gets inference past the conflict. */
static bool helps(Examples *examples, ExampleKind kind, Attempt *attempt, RequirementKind relation,
                  const Dim *a, const Dim *b)
{
    add_guess(examples, relation, a, b);
    Attempt next = try_guesses(examples, kind);
    if (next.passed || (next.sizes && next.node > attempt->node)) {
        *attempt = next;
        return true;
    }
    examples->guesses.count--;
    return false;
}

/* Equations come first. The limits after them only get round a size that happens to fail. */
static bool find_guess(Examples *examples, ExampleKind kind, Attempt *attempt)
{
    const DynamicAxis *suspects = attempt->suspects;
    int count = attempt->suspect_count;

    for (int i = 0; i < count; i++)
        for (int k = 0; k < count; k++)
            for (int m = 0; k != i && suspects[i].is_cache && m < count; m++)
                if (m != i && m != k && suspects[k].axis && suspects[m].axis &&
                    helps(examples, kind, attempt, REQUIRE_EQUAL, suspects[m].dim,
                          dim_add(examples->analysis->pool, suspects[i].dim, suspects[k].dim)))
                    return true;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < i; k++)
            if (helps(examples, kind, attempt, REQUIRE_EQUAL, suspects[i].dim, suspects[k].dim))
                return true;
    for (int i = 0; i < count; i++)
        if (suspects[i].is_cache &&
            helps(examples, kind, attempt, REQUIRE_EQUAL, suspects[i].dim, constant(examples, 0)))
            return true;
    for (int i = 0; i < count; i++) {
        const Dim *dim = suspects[i].dim;
        int64_t size = attempt->sizes[suspects[i].input][suspects[i].axis];
        if (helps(examples, kind, attempt, REQUIRE_AT_MOST, constant(examples, size + 1), dim) ||
            (size > 1 && helps(examples, kind, attempt, REQUIRE_AT_MOST, dim, constant(examples, 1))))
            return true;
    }
    return false;
}

/* An attempt infers the graph once, and solves for each requirement. */
static int affordable_attempts(const Analysis *analysis)
{
    int64_t work = analysis->view->nodes.count + analysis->view->tensors.count + 1;

    for (int i = 0; i < analysis->requirements.count; i++)
        work += analysis->requirements.items[i].a.dim->weight + analysis->requirements.items[i].b.dim->weight;
    int64_t attempts = LIMIT_SOLVE_TRIAL_WORK / 8 / work;
    return attempts > MOST_ATTEMPTS ? MOST_ATTEMPTS : attempts < FEWEST_ATTEMPTS ? FEWEST_ATTEMPTS : attempts;
}

/* The guesses from `kept` on are optional: if no sizes pass with them, it searches again without. */
static InputSizes search(Examples *examples, ExampleKind kind, int kept)
{
    bool has_preferences = examples->guesses.count > kept;

    examples->attempts_left = affordable_attempts(examples->analysis);
    Attempt attempt = try_guesses(examples, kind);
    while (attempt.sizes && !attempt.passed && find_guess(examples, kind, &attempt))
        continue;
    if (attempt.passed)
        return attempt.sizes;
    examples->guesses.count = kept;
    return has_preferences ? search(examples, kind, kept) : NULL;
}

/* ---- The kinds ---- */

/* Such as past + seq, or past + 1. */
static bool is_plain_sum(const Dim *dim)
{
    if (dim->kind != DIM_SUM || dim->hidden || dim->constant < 0)
        return false;
    for (int i = 0; i < dim->count; i++)
        if (dim->terms[i].coefficient != 1 || dim->terms[i].dim->kind != DIM_SYMBOL)
            return false;
    return true;
}

/* Where the graph needs only total <= past + seq, or the reverse, it is meant to be used with the two equal.
 */
static void prefer_exact_sums(Examples *examples)
{
    for (int i = 0; i < examples->analysis->requirements.count; i++) {
        const Requirement *requirement = &examples->analysis->requirements.items[i];
        const Dim *a = requirement->a.dim, *b = requirement->b.dim;
        if (requirement->kind == REQUIRE_AT_MOST &&
            ((a->name && is_plain_sum(b)) || (b->name && is_plain_sum(a))))
            add_guess(examples, REQUIRE_EQUAL, a, b);
    }
}

/* The least and the large example keep the typical one's guesses. No least size is above it, and no large one
 * below. */
static InputSizes pick_extreme(Examples *examples, ExampleKind kind)
{
    InputSizes typical = examples_pick(examples, EXAMPLE_TYPICAL);
    int shared = examples->guesses.count;

    if (!typical)
        return NULL;
    DynamicAxes axes = dynamic_axes(examples->arena, examples);
    for (int i = 0; i < axes.count; i++) {
        const Dim *dim = axes.items[i].dim;
        const Dim *size = constant(examples, typical[axes.items[i].input][axes.items[i].axis]);
        add_guess(examples, REQUIRE_AT_MOST, kind == EXAMPLE_LEAST ? dim : size,
                  kind == EXAMPLE_LEAST ? size : dim);
    }
    int kept = examples->guesses.count;
    /* A decoder's first call has no past. */
    for (int i = 0; kind == EXAMPLE_LEAST && i < axes.count; i++)
        if (axes.items[i].is_cache)
            add_guess(examples, REQUIRE_EQUAL, axes.items[i].dim, constant(examples, 0));
    InputSizes sizes = search(examples, kind, kept);
    examples->guesses.count = shared;
    return sizes ? sizes : typical;
}

static InputSizes pick_distinct(Examples *examples)
{
    prefer_exact_sums(examples);
    return search(examples, EXAMPLE_DISTINCT, examples->fixed);
}

/*
 * Inference follows the values of small tensors only, so it finds more conflicts at the small sizes of
 * EXAMPLE_DISTINCT. The equations that were guessed there are kept.
 */
static InputSizes pick_typical(Examples *examples)
{
    int count = 0;

    if (!examples_pick(examples, EXAMPLE_DISTINCT))
        prefer_exact_sums(examples);
    for (int i = 0; i < examples->guesses.count; i++)
        if (examples->guesses.items[i].kind == REQUIRE_EQUAL)
            examples->guesses.items[count++] = examples->guesses.items[i];
    examples->guesses.count = count;
    return search(examples, EXAMPLE_TYPICAL, examples->fixed);
}

Examples *examples_create(Arena *arena, const Solution *solution)
{
    Examples examples = {arena, solution, solution->solver->analysis};

    return COPY_ARRAY(arena, Examples, &examples, 1);
}

void examples_fix(Examples *examples, TensorId input, int axis, int64_t size)
{
    Shape shape = analysis_fact(examples->analysis, NULL, input)->shape;

    if (axis < shape.rank && !dim_is_constant(shape.sizes[axis].dim))
        add_guess(examples, REQUIRE_EQUAL, shape.sizes[axis].dim, constant(examples, size));
    examples->fixed = examples->guesses.count;
}

InputSizes examples_pick(Examples *examples, ExampleKind kind)
{
    if (examples->picked[kind])
        return examples->sizes[kind];
    examples->budget = LIMIT_EXAMPLE_WORK;
    if (!examples->solution->contradiction || !dynamic_axes(examples->arena, examples).count)
        examples->sizes[kind] = kind == EXAMPLE_DISTINCT  ? pick_distinct(examples)
                                : kind == EXAMPLE_TYPICAL ? pick_typical(examples)
                                                          : pick_extreme(examples, kind);
    examples->picked[kind] = true;
    return examples->sizes[kind];
}
