/* Data that both the original and the edited model take, and its samples. */
#include <inttypes.h>

#include "analyze/batch_axis.h"
#include "graph/patch.h"
#include "run/comparison.h"

enum { MOST_ROUNDS = 16, MOST_LISTED = 4 };

/* ---- Which inputs there are ---- */

/* The edited graph without its adapters, whose inputs are the original's tensors. */
static const Analysis *inner(const Comparison *comparison)
{
    return comparison->edited->inner;
}

static bool list_fed_input(Comparison *comparison, int position)
{
    const Endpoint *endpoint = &comparison->edited->interface.inputs.items[position];
    const Observation *fed = &comparison->result->feeds.items[position];
    const UserArray *file = user_array_find(&comparison->runner->request->feeds, fed->tensor);
    Array array = file ? array_of_data(fed->tensor, file->data)
                       : (Array){fed->tensor, fed->element, fed->rank, fed->dims};

    array.tensor = endpoint->inner;
    if (!array_lay_back(comparison->arena, &array, &endpoint->adapter))
        return comparison_give_up(comparison, "%s cannot be given the original's layout", endpoint->name);
    PUSH(comparison->arena, comparison->inputs,
         (SharedInput){endpoint->name, endpoint, .array = array, .made_up = !file});
    return true;
}

/* Folding can leave a part without need of an input that it only measured. What it measured stays as it is.
 */
static bool list_idle_input(Comparison *comparison, TensorId id, KnownSizes *known)
{
    const Type *type = known_sizes_apply(comparison->arena, known, id);
    const char *name = view_tensor(comparison->original->view, id)->name;

    if (!type || type->rank == UNKNOWN_RANK)
        return comparison_give_up(comparison, "the original also needs %s, whose shape is not known", name);
    int64_t *dims = NEW_ARRAY(comparison->arena, int64_t, type->rank);
    for (int axis = 0; axis < type->rank; axis++)
        dims[axis] =
            declared_dim_meaning(type->dims[axis]).kind == DECLARED_FIXED ? type->dims[axis].size : 1;
    PUSH(comparison->arena, comparison->inputs,
         (SharedInput){name, .array = {id, type->element, type->rank, dims}, .made_up = true});
    return true;
}

/* The edited model's come first, in its order. */
static bool list_inputs(Comparison *comparison, const Solution *solution)
{
    const Interface *interface = &comparison->edited->interface;
    bool *listed = NEW_ARRAY(comparison->arena, bool, inner(comparison)->view->tensors.count);
    KnownSizes *known = known_sizes_create(comparison->arena, inner(comparison));

    for (int i = 0; i < interface->inputs.count; i++)
        if (!list_fed_input(comparison, i))
            return false;
    for (int i = 0; i < interface->bound.count; i++) {
        BoundInput bound = interface->bound.items[i];
        PUSH(comparison->arena, comparison->inputs,
             (SharedInput){view_tensor(comparison->original->view, bound.tensor)->name,
                           .array = array_of_data(bound.tensor, bound.value)});
    }
    for (int i = 0; i < comparison->inputs.count; i++) {
        listed[comparison->inputs.items[i].array.tensor] = true;
        known_sizes_learn(known, &comparison->inputs.items[i].array);
    }
    for (int i = 0; i < solution->input_count; i++)
        if (!listed[solution->inputs[i].tensor] &&
            !list_idle_input(comparison, solution->inputs[i].tensor, known))
            return false;
    for (int i = 0; i < comparison->inputs.count; i++)
        comparison->inputs.items[i].before =
            solution_input(solution, comparison->inputs.items[i].array.tensor);
    return true;
}

/* ---- Their sizes ---- */

/* By tensor. */
static const int *original_batch_axes(const Comparison *comparison)
{
    View *view = view_copy(comparison->arena, comparison->original->view);
    int *by_tensor = NEW_ARRAY(comparison->arena, int, view->tensors.count);
    BatchAxes axes = {0};
    Notes notes = {0};
    Error error = {0};
    bool found = batch_find_axes(view, &(InferOptions){.progress = comparison->runner->progress}, &axes,
                                 &notes, &error);

    error_clear(&error);
    for (TensorId id = 0; id < view->tensors.count; id++)
        by_tensor[id] = NO_AXIS;
    for (int i = 0; found && i < axes.count; i++)
        by_tensor[axes.items[i].input] = axes.items[i].axis;
    return by_tensor;
}

/* The size that the original fixes for an axis, if the feed has another; else NO_SIZE. */
static int64_t former_size(const SharedInput *input, int axis)
{
    if (axis == NO_AXIS || !input->before || input->before->rank != input->array.rank)
        return NO_SIZE;
    DeclaredDim old = input->before->axes[axis].dim;
    return old.kind == DECLARED_FIXED && old.size != input->array.dims[axis] ? old.size : NO_SIZE;
}

/* Of the batch axes that changed, the shortest holds the batch alone. */
static void find_batch(Comparison *comparison)
{
    const int *batch_axes = original_batch_axes(comparison);

    for (int i = 0; i < comparison->inputs.count; i++) {
        SharedInput *input = &comparison->inputs.items[i];
        input->batch_axis = batch_axes[input->array.tensor];
        int64_t old = former_size(input, input->batch_axis);
        if (old > 0 && input->array.dims[input->batch_axis] > 0 &&
            (comparison->batch == comparison->at_once || old < comparison->at_once)) {
            comparison->batch = input->array.dims[input->batch_axis];
            comparison->at_once = old;
        }
    }
}

/* Whether an axis that had the size `old` has changed in step with the batch. */
static bool follows_batch(const Comparison *comparison, int64_t old, int64_t size)
{
    return old % comparison->at_once == 0 && size % comparison->batch == 0 &&
           old / comparison->at_once == size / comparison->batch;
}

/* Whether the file gives this axis of an input as a number, and the edits give it as something else. */
static bool axis_was_changed(const View *edited, TensorId input, int axis)
{
    const Type *old = fed_tensor(view_original_type(edited, input));
    const Type *now = fed_tensor(view_tensor(edited, input)->declared);

    if (!old || !now || axis >= old->rank || declared_dim_meaning(old->dims[axis]).kind != DECLARED_FIXED)
        return false;
    return now->rank != old->rank || now->dims[axis].kind != DECLARED_FIXED ||
           now->dims[axis].size != old->dims[axis].size;
}

/* Whether the axis was fed, or may be, at a size for which the original is no reference. */
static bool lacks_reference(const Comparison *comparison, const SharedInput *input, int axis)
{
    int64_t old = former_size(input, axis);

    if (comparison->vouched && old != NO_SIZE)
        return false;
    if (axis == input->batch_axis)
        return old != NO_SIZE && !follows_batch(comparison, old, input->array.dims[axis]);
    return old != NO_SIZE || axis_was_changed(inner(comparison)->view, input->array.tensor, axis);
}

/* "x[3] = 24", with the axis counted as the caller sees it. */
static void print_former_size(Text *out, const SharedInput *input, int axis)
{
    const Adapter *adapter =
        input->endpoint && input->endpoint->adapter.axes ? &input->endpoint->adapter : NULL;
    int outer = adapter ? adapter_outer_axis(adapter, axis) : axis;

    if (adapter && outer < 0)
        text_format(out, "axis %c of %s", adapter->letters[axis], input->name);
    else
        text_format(out, "%s[%d]", input->name,
                    text_shown_axis(out, adapter ? adapter->rank : input->array.rank, outer));
    text_format(out, " = %" PRId64, input->before->axes[axis].dim.size);
}

static void note_unverified_axes(Comparison *comparison)
{
    Text sizes = analysis_text(comparison->edited->analysis, comparison->arena);
    int count = 0;

    for (int i = 0; i < comparison->inputs.count; i++) {
        const SharedInput *input = &comparison->inputs.items[i];
        for (int axis = 0;
             input->before && input->before->rank == input->array.rank && axis < input->array.rank; axis++)
            if (lacks_reference(comparison, input, axis) && count++ < MOST_LISTED) {
                text_append(&sizes, sizes.count ? " and " : "");
                print_former_size(&sizes, input, axis);
            }
    }
    if (count > MOST_LISTED)
        text_format(&sizes, " and %d more", count - MOST_LISTED);
    if (count)
        comparison->result->unverified =
            arena_format(comparison->arena,
                         "nothing vouches for the numbers unless %s, as in the original. To check them, run "
                         "the source network at the new size, and give `onnxed run` its inputs with --feed "
                         "and its outputs with --expect",
                         text_string(&sizes));
}

/* Puts back the original's size on each axis but the batch's. Data of another size is then of no use. */
static bool plan_sizes(Comparison *comparison, SharedInput *input)
{
    Shape now = analysis_fact(inner(comparison), NULL, input->array.tensor)->shape;
    int64_t *dims = COPY_ARRAY(comparison->arena, int64_t, input->array.dims, input->array.rank);
    int rank = input->before ? input->before->rank : UNKNOWN_RANK, batch_axis = input->batch_axis;
    bool fits = rank == UNKNOWN_RANK || rank == input->array.rank;

    input->batch_axis = NO_AXIS;
    for (int axis = 0; fits && axis < rank; axis++) {
        int64_t old = former_size(input, axis);
        if (old == NO_SIZE)
            continue;
        if (axis == batch_axis && follows_batch(comparison, old, dims[axis])) {
            input->batch_axis = axis;
            comparison->merged |= old != comparison->at_once;
        } else {
            fits = axis >= now.rank || !dim_is_constant(now.sizes[axis].dim);
            dims[axis] = old;
            input->made_up = true;
        }
    }
    input->array.dims = dims;
    return fits || comparison_give_up(comparison, "the original takes no %s of this shape", input->name);
}

/* ---- Their values ---- */

static ElementType declared_element(const View *view, TensorId input)
{
    const Type *type = fed_tensor(view_tensor(view, input)->declared);

    return type ? type->element : ELEMENT_UNKNOWN;
}

/* Fractions would all be lost on the way through a cast to integers, so there integers are made up. */
static Array make_up(const Comparison *comparison, const SharedInput *input, ElementType own)
{
    const Array *like = &input->array;
    bool from_outside =
        input->endpoint && element_is_float(own) && element_is_integer(input->endpoint->adapter.element);
    Array array = array_generate(
        comparison->arena, from_outside ? comparison->edited->analysis : inner(comparison),
        from_outside ? input->endpoint->tensor : like->tensor, like->rank, like->dims, !comparison->plain);

    array.tensor = like->tensor;
    return array;
}

/* The values pass through both types, so that each model gets the same numbers. */
static bool plan_values(Comparison *comparison, SharedInput *input)
{
    Arena *arena = comparison->arena;
    const Endpoint *endpoint = input->endpoint;
    ElementType own = declared_element(inner(comparison)->view, input->array.tensor);
    ElementType outer = endpoint && endpoint->adapter.element ? endpoint->adapter.element : own;

    if (input->before && own != declared_element(comparison->original->view, input->array.tensor))
        return comparison_give_up(comparison, "the original takes no %s of this type", input->name);
    if (input->made_up)
        input->array = make_up(comparison, input, own);
    if (!endpoint)
        return true;
    bool passes = array_convert(arena, &input->array, outer) && array_convert(arena, &input->array, own);
    Array feed = input->array;
    feed.tensor = endpoint->tensor;
    if (!passes || !array_convert(arena, &feed, outer) || !array_lay_out(arena, &feed, &endpoint->adapter))
        return comparison_give_up(comparison, "the data for %s cannot be converted for the original",
                                  input->name);
    PUSH(arena, comparison->feeds, feed);
    return true;
}

static bool plan_all_values(Comparison *comparison)
{
    comparison->feeds.count = 0;
    for (int i = 0; i < comparison->inputs.count; i++)
        if (!plan_values(comparison, &comparison->inputs.items[i]))
            return false;
    return true;
}

/* Putting back the original's sizes on some axes can break what ties them to others. */
static bool edited_takes_feeds(Comparison *comparison)
{
    const int64_t **sizes = NEW_ARRAY(comparison->arena, const int64_t *, comparison->feeds.count);
    Arena *scratch = arena_child(comparison->arena);

    for (int i = 0; i < comparison->feeds.count; i++)
        sizes[i] = comparison->feeds.items[i].dims;
    bool takes =
        comparison->batch == comparison->at_once ||
        !conflict_at_sizes(scratch, comparison->edited->analysis, sizes, comparison->runner->progress);
    arena_destroy(scratch);
    return takes ||
           comparison_give_up(comparison, "the inputs cannot be cut into samples that the original takes");
}

bool comparison_plan(Comparison *comparison)
{
    if (!list_inputs(comparison,
                     solve(comparison->arena, comparison->original->analysis, comparison->runner->progress)))
        return false;
    find_batch(comparison);
    note_unverified_axes(comparison);
    for (int i = 0; i < comparison->inputs.count; i++)
        if (!plan_sizes(comparison, &comparison->inputs.items[i]))
            return false;
    int64_t rounds = (comparison->batch + comparison->at_once - 1) / comparison->at_once;
    comparison->rounds = rounds < MOST_ROUNDS ? rounds : MOST_ROUNDS;
    return plan_all_values(comparison) && edited_takes_feeds(comparison);
}

bool comparison_make_integers_plain(Comparison *comparison)
{
    for (int i = 0; i < comparison->inputs.count; i++) {
        const SharedInput *input = &comparison->inputs.items[i];
        comparison->plain |= input->made_up && element_is_integer(input->array.element);
    }
    return comparison->plain && plan_all_values(comparison);
}

const Arrays *comparison_rounds(const Comparison *comparison)
{
    Arrays *rounds = NEW_ARRAY(comparison->arena, Arrays, comparison->rounds);

    for (int round = 0; round < comparison->rounds; round++)
        for (int i = 0; i < comparison->inputs.count; i++) {
            const SharedInput *input = &comparison->inputs.items[i];
            Array array = input->array;
            SampleAxis along = {input->batch_axis, comparison->batch, comparison->interleaved};
            if (along.axis != NO_AXIS)
                array = array_take(comparison->arena, &array, along, round * comparison->at_once,
                                   comparison->at_once);
            if (input->before)
                PUSH(comparison->arena, rounds[round], array);
        }
    return rounds;
}
