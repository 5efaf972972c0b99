#include "document/ranges.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const POINT_NAMES[PROFILE_POINTS] = {"MIN", "OPT", "MAX"};

typedef VECTOR(int64_t) Numbers;

typedef struct {
    Arena *arena;
    const Document *document;
    Ids inputs;
    const bool *is_shape_tensor;            /* By input. */
    Edits edits[PROFILE_POINTS];            /* The document's, and then those that set the dims. */
    const int64_t **values[PROFILE_POINTS]; /* By input: what was given for a shape tensor, or NULL. */
} Ranges;

/* Reads "64" or "64x64" up to `end`, and steps past that. */
static Numbers read_point(Arena *arena, const char *range, const char **at, char end)
{
    Numbers numbers = {0};
    for (char *stop = NULL; !stop || *stop == 'x'; *at = stop + 1) {
        errno = 0;
        int64_t number = strtoll(*at, &stop, 10);
        if (stop == *at || errno || number < 0 || (*stop != 'x' && *stop != end))
            guard_fail("--range %s: write three sizes, as in batch=1:4:16", range);
        PUSH(arena, numbers, number);
    }
    return numbers;
}

/* The place among the inputs of the shape tensor of that name, or -1. */
static int shape_tensor_named(const Ranges *ranges, const char *name)
{
    for (int i = 0; i < ranges->inputs.count; i++)
        if (ranges->is_shape_tensor[i] &&
            strcmp(view_tensor(document_state(ranges->document)->view, ranges->inputs.items[i])->name,
                   name) == 0)
            return i;
    return -1;
}

static void add_size(Ranges *ranges, int point, const char *name, int64_t size)
{
    Edit edit;
    Error error = {0};
    if (!edit_parse(ranges->arena, document_state(ranges->document)->view,
                    ends_with(name, "]") ? "input" : "dim",
                    arena_format(ranges->arena, "%s=%" PRId64, name, size),
                    document_settings(ranges->document).column_major, &edit, &error))
        guard_pass_on(&error);
    PUSH(ranges->arena, ranges->edits[point], edit);
}

static void read_range(Ranges *ranges, const char *range)
{
    const char *equals = strrchr(range, '=');
    if (!equals)
        guard_fail("--range %s: write DIM=MIN:OPT:MAX, as in batch=1:4:16", range);
    const char *name = arena_substring(ranges->arena, range, equals - range), *at = equals + 1;
    int input = shape_tensor_named(ranges, name);
    const Analysis *analysis = document_state(ranges->document)->analysis;
    int count = input < 0 ? 1 : shape_tensor_length(analysis, ranges->inputs.items[input]);
    Numbers before = {0};
    for (int point = 0; point < PROFILE_POINTS; point++) {
        Numbers now = read_point(ranges->arena, range, &at, point + 1 < PROFILE_POINTS ? ':' : '\0');
        if (now.count != count)
            guard_fail("--range %s: %s takes %s each time", range, name,
                       counted(ranges->arena, count, "number"));
        for (int i = 0; i < before.count; i++)
            if (before.items[i] > now.items[i])
                guard_fail("--range %s: %s is above %s", range, POINT_NAMES[point - 1], POINT_NAMES[point]);
        if (input < 0)
            add_size(ranges, point, name, now.items[0]);
        else
            ranges->values[point][input] = now.items;
        before = now;
    }
}

typedef struct {
    const Ranges *ranges;
    int point;
    const State *state;
    ProfileSizes sizes;
} Picking;

static void pick(void *context)
{
    Picking *picking = context;
    const Ranges *ranges = picking->ranges;
    const Analysis *analysis = infer_values_as_dims(ranges->arena, picking->state->analysis,
                                                    ranges->is_shape_tensor, ranges->values[picking->point]);
    const Findings *findings = &analysis->findings;
    for (int i = 0; i < findings->count; i++)
        if (finding_is_conflict(&findings->items[i]))
            guard_fail("the model does not work at the ranges' %s: %s", POINT_NAMES[picking->point],
                       findings->items[i].message);
    picking->sizes = target_profile_sizes(ranges->arena, analysis, picking->point);
    if (!picking->sizes)
        guard_fail("no sizes were found for the other dims that fit the ranges' %s; give them a range too",
                   POINT_NAMES[picking->point]);
}

static ProfileSizes sizes_at(const Ranges *ranges, int point)
{
    Error error = {0};
    Settings settings = {document_settings(ranges->document).column_major};
    State *state = state_build(document_model(ranges->document), ranges->edits[point].items,
                               ranges->edits[point].count, settings, NULL, &error);
    Picking picking = {ranges, point, state};
    bool picked = state && guard_run(pick, &picking, &error);
    state_destroy(state);
    if (!picked)
        guard_pass_on(&error);
    return picking.sizes;
}

static void require_ascending(const Ranges *ranges, const SizeProfile *profile)
{
    const Analysis *analysis = document_state(ranges->document)->analysis;
    for (int i = 0; i < ranges->inputs.count; i++) {
        TensorId input = ranges->inputs.items[i];
        bool has_values = ranges->is_shape_tensor[i];
        int count = has_values ? shape_tensor_length(analysis, input)
                               : analysis_fact(analysis, NULL, input)->shape.rank;
        for (int axis = 0; axis < count; axis++)
            for (int point = 1; point < PROFILE_POINTS; point++)
                if (profile->sizes[point - 1][i][axis] > profile->sizes[point][i][axis])
                    guard_fail(
                        "with these ranges %s of %s would be larger at %s than at %s; give %s a range too",
                        has_values ? "a value" : "an axis", view_tensor(analysis->view, input)->name,
                        POINT_NAMES[point - 1], POINT_NAMES[point], has_values ? "it" : "its dims");
    }
}

Usage usage_with_ranges(Arena *arena, const Document *document, Notes typed)
{
    const Target *target = document_settings(document).target;
    const Analysis *analysis = document_state(document)->analysis;
    if (!target || !target_takes_ranges(target))
        guard_fail("--range sets TensorRT's profile, so it needs --target tensorrt");
    Ranges ranges = {arena, document, view_inputs(analysis->view, arena),
                     find_shape_tensors(arena, analysis)};
    for (int i = 0; i < ranges.inputs.count; i++)
        if (!has_rank(analysis_fact(analysis, NULL, ranges.inputs.items[i])->shape))
            guard_fail("--range needs the shape of %s; give it with --input",
                       view_tensor(analysis->view, ranges.inputs.items[i])->name);
    int count = 0;
    const Edit *edits = document_edits(document, &count);
    for (int point = 0; point < PROFILE_POINTS; point++) {
        for (int i = 0; i < count; i++)
            PUSH(arena, ranges.edits[point], edits[i]);
        ranges.values[point] = NEW_ARRAY(arena, const int64_t *, ranges.inputs.count);
    }
    for (int i = 0; i < typed.count; i++)
        read_range(&ranges, typed.items[i]);
    SizeProfile profile = {.given = ranges.values[0]};
    for (int point = 0; point < PROFILE_POINTS; point++)
        profile.sizes[point] = sizes_at(&ranges, point);
    require_ascending(&ranges, &profile);
    return target_usage_for(arena, analysis, &profile);
}
