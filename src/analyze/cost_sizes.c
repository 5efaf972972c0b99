#include "analyze/cost_sizes.h"

#include <stdlib.h>
#include <string.h>

#include "solve/example.h"

enum { LARGEST_SIZE = INT32_MAX, FALLBACK_SIZE = 128, MOST_LISTED = 12 };

/* An input axis that is a symbol. The others are numbers, or formulas over these. */
typedef struct {
    const char *name;
    TensorId tensor;
    int input, axis;
} OpenAxis;

typedef struct {
    VECTOR(OpenAxis) all; /* The first axis of each name. */
    Map places;           /* By name. */
} OpenAxes;

static const char *axis_name(Arena *arena, const Analysis *analysis, TensorId input, int axis)
{
    const Dim *dim = analysis_fact(analysis, NULL, input)->shape.sizes[axis].dim;
    return dim->kind != DIM_SYMBOL ? NULL
           : dim->name             ? dim->name
                                   : axis_label(arena, analysis, NULL, input, axis);
}

static OpenAxes open_axes(Arena *arena, const Analysis *analysis)
{
    OpenAxes axes = {.places = {.arena = arena}};
    Ids inputs = view_inputs(analysis->view, arena);
    for (int i = 0; i < inputs.count; i++) {
        int rank = analysis_fact(analysis, NULL, inputs.items[i])->shape.rank;
        for (int axis = 0; axis < rank; axis++) {
            const char *name = axis_name(arena, analysis, inputs.items[i], axis);
            if (!name || map_get(&axes.places, name) != MAP_ABSENT)
                continue;
            map_put(&axes.places, name, axes.all.count);
            PUSH(arena, axes.all, (OpenAxis){name, inputs.items[i], i, axis});
        }
    }
    return axes;
}

static _Noreturn void fail_as_unknown(Arena *arena, const OpenAxes *axes, const char *name)
{
    Text names = {.arena = arena};
    for (int i = 0; i < axes->all.count && i <= MOST_LISTED; i++)
        text_format(&names, "%s%s", i ? ", " : "the open dims are ",
                    i < MOST_LISTED ? axes->all.items[i].name : "...");
    guard_fail("no input has an open dim '%s'; %s", name,
               names.count ? text_string(&names)
                           : "there is none, and --input or :input changes a fixed one");
}

void example_sizes_read(Arena *arena, const Analysis *analysis, const char *text, ExampleSizes *chosen)
{
    OpenAxes axes = open_axes(arena, analysis);
    while (*(text += strspn(text, " ,"))) {
        const char *equals = strchr(text, '=');
        char *end = NULL;
        long long size = equals ? strtoll(equals + 1, &end, 10) : -1;
        if (size < 0 || size > LARGEST_SIZE || end == equals + 1 || !strchr(" ,", *end))
            guard_fail("'%s' is no example size; write DIM=SIZE, with a whole number up to %d", text,
                       LARGEST_SIZE);
        const char *name = arena_substring(arena, text, equals - text);
        if (map_get(&axes.places, name) == MAP_ABSENT)
            fail_as_unknown(arena, &axes, name);
        int at = 0;
        while (at < chosen->count && strcmp(chosen->items[at].name, name) != 0)
            at++;
        if (at == chosen->count)
            PUSH(arena, *chosen, (ExampleSize){name});
        chosen->items[at].size = size;
        text = end;
    }
}

const char *example_sizes_text(Arena *arena, ExampleSizes sizes)
{
    Text text = {.arena = arena};
    for (int i = 0; i < sizes.count; i++)
        text_format(&text, "%s%s=%jd", i ? " " : "", sizes.items[i].name, (intmax_t)sizes.items[i].size);
    return text_string(&text);
}

typedef struct {
    Arena *arena;
    const Analysis *analysis;
    OpenAxes axes;
    ExampleSizes sizes; /* By open axis. */
    DimPool *pool;
} Sizing;

static const Dim *sized_name(Sizing *sizing, const char *name, const Dim *fallback)
{
    int place = name ? map_get(&sizing->axes.places, name) : MAP_ABSENT;
    return place == MAP_ABSENT ? fallback : dim_constant(sizing->pool, sizing->sizes.items[place].size);
}

static const Dim *sized_symbol(void *context, const Dim *symbol)
{
    return sized_name(context, symbol->name, symbol);
}

static const Dim *sized_axis(void *context, DimPool *pool, TensorId input, int axis, const Dim *declared)
{
    Sizing *sizing = context;
    if (declared->hidden)
        return sized_name(sizing, axis_label(sizing->arena, sizing->analysis, NULL, input, axis), declared);
    return dim_substitute(pool, declared, sized_symbol, sizing);
}

/* Gives each open axis that has no size yet one that the graph accepts beside the others, if there is one. */
static void pick_sizes(Sizing *sizing, const Progress *progress)
{
    Arena *scratch = arena_child(sizing->arena);
    const Solution *solution = solve(scratch, sizing->analysis, progress);
    Examples *examples = examples_create(scratch, solution);
    const OpenAxis *axes = sizing->axes.all.items;
    ExampleSize *sizes = sizing->sizes.items;
    for (int i = 0; i < sizing->sizes.count; i++)
        if (sizes[i].size != NO_SIZE)
            examples_fix(examples, axes[i].tensor, axes[i].axis, sizes[i].size);
    InputSizes picked = examples_pick(examples, EXAMPLE_TYPICAL);
    picked = picked ? picked : solution_example(scratch, solution, EXAMPLE_TYPICAL);
    for (int i = 0; i < sizing->sizes.count; i++)
        if (sizes[i].size == NO_SIZE)
            sizes[i].size = picked && picked[axes[i].input] ? picked[axes[i].input][axes[i].axis]
                            : axes[i].axis                  ? FALLBACK_SIZE
                                                            : 1;
    arena_destroy(scratch);
}

const Analysis *infer_at_examples(Arena *arena, const Analysis *analysis, ExampleSizes chosen,
                                  ExampleSizes *used, const Progress *progress)
{
    Sizing sizing = {arena, analysis, open_axes(arena, analysis), .pool = dim_pool_create(arena)};
    for (int i = 0; i < sizing.axes.all.count; i++)
        PUSH(arena, sizing.sizes, (ExampleSize){sizing.axes.all.items[i].name, NO_SIZE});
    *used = sizing.sizes;
    if (!used->count)
        return analysis;
    for (int i = 0; i < chosen.count; i++)
        if (map_get(&sizing.axes.places, chosen.items[i].name) != MAP_ABSENT)
            used->items[map_get(&sizing.axes.places, chosen.items[i].name)].size = chosen.items[i].size;
    pick_sizes(&sizing, progress);
    return infer_like(
        arena, analysis, analysis->view,
        (InferOptions){.progress = progress, sized_axis, .context = &sizing, .pool = sizing.pool});
}
