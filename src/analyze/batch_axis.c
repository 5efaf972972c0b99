/*
 * Choosing each input's batch axis, from the strongest sign to the weakest: the graph, a name that says
 * "batch", a name shared with such an axis, and last the convention of putting the batch first. An input is
 * left out where something shows that its first axis is no batch.
 */
#include "analyze/batch_axis.h"

#include <string.h>
#include <strings.h>

#include "base/quote.h"
#include "edit/inputs.h"
#include "solve/solve.h"

enum { NO_AXIS = -1 };

typedef struct {
    const char *name;
    int rank;
    const DeclaredDim *dims;
    const GraphSigns *signs;
    int axis;
    const char *reason; /* Why it is this axis, or why there is none. NULL for axis 0 by convention. */
} Input;

typedef struct {
    View *view;
    Arena *arena;
    bool column_major;
    Ids ids;
    BatchAxes *axes;
    Notes *notes;
    int count;
    Input *inputs;
    Map batch_names; /* Each name of a batch axis, to an input that has it there. */
} Search;

static int shown_axis(const Search *search, const Input *input, int axis)
{
    return search->column_major ? input->rank - 1 - axis : axis;
}

static const char *axis_name(const Input *input, int axis)
{
    DeclaredDim dim = declared_dim_meaning(input->dims[axis]);
    return dim.kind == DECLARED_NAMED ? dim.name : NULL;
}

static _Noreturn void disagree(const Search *search, const Input *input, const char *signs)
{
    guard_fail("the signs disagree on the batch axis of %s: %s; set that axis as an input, with %s",
               input->name, signs, quoted_argument(search->arena, input->name, "[AXIS]=DIM"));
}

static void claim(Search *search, Input *input, int axis, const char *reason)
{
    if (input->axis == axis)
        return;
    if (input->axis != NO_AXIS)
        disagree(search, input,
                 arena_format(search->arena, "axis %d (%s) or axis %d (%s)",
                              shown_axis(search, input, input->axis), input->reason,
                              shown_axis(search, input, axis), reason));
    input->axis = axis;
    input->reason = reason;
    if (axis_name(input, axis))
        map_put(&search->batch_names, axis_name(input, axis), input - search->inputs);
}

/* Whether the name means the batch itself: "batch_size" does, and "batch*heads" does not. */
static bool says_batch(const char *name)
{
    return name && strcasestr(name, "batch") && !strpbrk(name, "*+/(");
}

static bool says_time(const char *name)
{
    return name && (strncasecmp(name, "seq", 3) == 0 || strncasecmp(name, "time", 4) == 0 ||
                    strcasestr(name, "_len"));
}

static void claim_by_own_signs(Search *search, Input *input)
{
    for (int axis = 0; axis < input->rank; axis++) {
        NodeId node = input->signs->batch_at[axis];
        const char *name = axis_name(input, axis);
        if (node != NO_ID)
            claim(search, input, axis,
                  arena_format(search->arena, "the batch of %s",
                               node_title(search->arena, search->view, node)));
        if (says_batch(name))
            claim(search, input, axis, arena_format(search->arena, "named %s", name));
    }
}

static void claim_by_shared_name(Search *search, Input *input)
{
    for (int axis = 0; axis < input->rank; axis++) {
        const char *name = axis_name(input, axis);
        int other = name ? map_get(&search->batch_names, name) : MAP_ABSENT;
        if (other != MAP_ABSENT)
            claim(search, input, axis,
                  arena_format(search->arena, "named %s, as in %s", name, search->inputs[other].name));
    }
}

/* With no other sign, names on the first axis are the batch's; but a vector may as well lie along time. */
static void presume_names(Search *search)
{
    for (int i = 0; i < search->count; i++) {
        const Input *input = &search->inputs[i];
        const char *name = input->rank > 1 ? axis_name(input, 0) : NULL;
        if (name && !says_time(name) && input->axis == NO_AXIS && input->signs->first_axis_at == NO_ID &&
            map_get(&search->batch_names, name) == MAP_ABSENT)
            map_put(&search->batch_names, name, i);
    }
}

/* The names on the other axes of the inputs whose batch is known, each to such an input. */
static Map other_names(const Search *search)
{
    Map names = {.arena = search->arena};
    for (int i = 0; i < search->count; i++) {
        const Input *input = &search->inputs[i];
        for (int axis = 0; input->axis != NO_AXIS && axis < input->rank; axis++)
            if (axis != input->axis && axis_name(input, axis))
                map_put(&names, axis_name(input, axis), i);
    }
    return names;
}

/* Why the first axis of an input without a sign is no batch, or NULL if it may be. */
static const char *why_not_batch(const Search *search, const Input *input, const Input *model,
                                 const Map *others)
{
    if (input->rank <= 0)
        return input->rank ? "no shape" : "a scalar";
    if (input->signs->steers != NO_ID)
        return arena_format(search->arena, "steers %s",
                            node_title(search->arena, search->view, input->signs->steers));
    if (input->signs->first_axis_at != NO_ID)
        return arena_format(search->arena, "%s takes its axis %d for something else",
                            node_title(search->arena, search->view, input->signs->first_axis_at),
                            shown_axis(search, input, 0));
    const char *name = axis_name(input, 0);
    if (name && map_get(others, name) != MAP_ABSENT)
        return arena_format(search->arena, "%s is another axis of %s", name,
                            search->inputs[map_get(others, name)].name);
    DeclaredDim first = declared_dim_meaning(input->dims[0]);
    if (model && first.kind == DECLARED_FIXED && (first.size != 1 || input->rank == 1) &&
        declared_dim_meaning(model->dims[model->axis]).kind != DECLARED_FIXED)
        return arena_format(search->arena, "fixed, while the batch of %s varies", model->name);
    return NULL;
}

/* Checks the size of the input's first axis against the batch size of `model`, another input. */
static void check_size(const Search *search, Input *input, const Input *model)
{
    DeclaredDim first = declared_dim_meaning(input->dims[0]);
    DeclaredDim batch = declared_dim_meaning(model->dims[model->axis]);
    if (first.kind != DECLARED_FIXED || batch.kind != DECLARED_FIXED || first.size == batch.size)
        return;
    const char *sizes = arena_format(
        search->arena, "its axis %d is %lld, but axis %d of %s is %lld", shown_axis(search, input, 0),
        (long long)first.size, shown_axis(search, model, model->axis), model->name, (long long)batch.size);
    bool elsewhere = false;
    for (int axis = 1; axis < input->rank; axis++)
        elsewhere |= declared_dim_equal(input->dims[axis], batch);
    if (elsewhere || !model->reason)
        disagree(search, input, sizes);
    input->axis = NO_AXIS;
    input->reason = sizes;
}

static void claim_by_habit(Search *search)
{
    const Input *model = NULL;
    for (int i = 0; i < search->count && !model; i++)
        model = search->inputs[i].axis == NO_AXIS ? NULL : &search->inputs[i];
    Map others = other_names(search);
    for (int i = 0; i < search->count; i++) {
        Input *input = &search->inputs[i];
        if (input->axis != NO_AXIS || (input->reason = why_not_batch(search, input, model, &others)))
            continue;
        if (says_time(axis_name(input, 0)))
            disagree(search, input,
                     arena_format(search->arena, "nothing shows another than axis %d, but that is named %s",
                                  shown_axis(search, input, 0), axis_name(input, 0)));
        input->axis = 0;
        if (model)
            check_size(search, input, model);
        model = model ? model : input;
    }
}

static void choose_axes(Search *search)
{
    for (int i = 0; i < search->count; i++)
        claim_by_own_signs(search, &search->inputs[i]);
    if (!search->batch_names.entries.count)
        presume_names(search);
    for (int i = 0; i < search->count; i++)
        claim_by_shared_name(search, &search->inputs[i]);
    claim_by_habit(search);
}

/* The reason is told only where the axis is not the one that everybody expects, and once for a run. */
static const char *tell_axes(const Search *search, bool chosen)
{
    VECTOR(const char *) names = {0};
    const char *told = "";
    for (int i = 0; i < search->count; i++) {
        const Input *input = &search->inputs[i];
        if (chosen != (input->axis != NO_AXIS))
            continue;
        Text text = {.arena = search->arena};
        text_append(&text, input->name);
        if (chosen)
            text_format(&text, "[%d]", shown_axis(search, input, input->axis));
        const char *reason = input->axis != 0 && input->reason ? input->reason : "";
        if (*reason && strcmp(reason, told) != 0)
            text_format(&text, " (%s)", reason);
        told = reason;
        PUSH(search->arena, names, text_string(&text));
    }
    Text list = {.arena = search->arena};
    print_name_list(&list, names.items, names.count);
    return text_string(&list);
}

/* The smallest size that a batch axis is fixed to, or 0. */
static int64_t sample_count(const Search *search)
{
    int64_t least = 0;
    for (int i = 0; i < search->count; i++) {
        const Input *input = &search->inputs[i];
        DeclaredDim dim = input->axis == NO_AXIS ? (DeclaredDim){DECLARED_UNKNOWN}
                                                 : declared_dim_meaning(input->dims[input->axis]);
        if (dim.kind == DECLARED_FIXED && dim.size > 0 && (!least || dim.size < least))
            least = dim.size;
    }
    return least;
}

static int64_t positions_per_sample(const Input *input, int64_t samples)
{
    DeclaredDim dim = declared_dim_meaning(input->dims[input->axis]);
    return dim.kind == DECLARED_FIXED && dim.size > 0 && samples && dim.size % samples == 0
               ? dim.size / samples
               : 1;
}

static void decide(void *context)
{
    Search *search = context;
    Arena *arena = search->view->arena;
    BatchAxes *axes = search->axes;
    choose_axes(search);
    int64_t samples = sample_count(search);
    for (int i = 0; i < search->count; i++)
        if (search->inputs[i].axis != NO_AXIS)
            PUSH(arena, *axes,
                 (BatchAxis){search->ids.items[i], search->inputs[i].axis,
                             positions_per_sample(&search->inputs[i], samples)});
    if (!search->count)
        guard_fail("the model has no inputs, so it has no batch axis");
    if (!axes->count)
        guard_fail("no input has a batch axis: %s; declare the inputs' shapes instead",
                   tell_axes(search, false));
    PUSH(arena, *search->notes,
         arena_format(arena, "the batch %s %s", axes->count == 1 ? "axis is" : "axes are",
                      tell_axes(search, true)));
    if (axes->count < search->count)
        PUSH(arena, *search->notes, arena_format(arena, "no batch axis in %s", tell_axes(search, false)));
}

bool batch_find_axes(View *view, const InferOptions *options, BatchAxes *axes, Notes *notes, Error *error)
{
    Arena *arena = arena_child(view->arena);
    Ids ids = view_inputs(view, arena);
    const GraphSigns *signs = batch_signs(arena, view, ids, options);
    Search search = {view,
                     arena,
                     options->column_major,
                     ids,
                     axes,
                     notes,
                     ids.count,
                     NEW_ARRAY(arena, Input, ids.count),
                     {.arena = arena}};
    for (int i = 0; i < ids.count; i++) {
        const Tensor *tensor = view_tensor(view, ids.items[i]);
        const Type *type = type_tensor(tensor->declared);
        search.inputs[i] = (Input){tensor->name, type ? type->rank : UNKNOWN_RANK, type ? type->dims : NULL,
                                   &signs[i], NO_AXIS};
    }
    bool found = guard_run(decide, &search, error);
    if (!found && !error->message)
        guard_out_of_memory();
    arena_destroy(arena);
    return found;
}
