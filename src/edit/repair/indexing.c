/* Indices into a batch that were worked out for its old size. */
#include "edit/repair/indexing.h"

#include "base/limits.h"
#include "file/data.h"
#include "graph/patch.h"

enum { MOST_INDICES = 1 << 22, BATCH_DIMS_OPSET = 12 };

static const int64_t *constant_indices(const Visit *visit)
{
    const Data *data = operand_fact(visit, 1)->data;
    if (data && data->count > 0 && data->count <= MOST_INDICES && element_is_integer(data->element))
        return data_integers(visit->probe->arena, visit->probe->view->model, data);
    return NULL;
}

Fix indices_fix(const Visit *visit, const Dim *size)
{
    return fix_for(visit, size, "index tensor",
                   view_tensor(visit->probe->view, visit->node->inputs[1])->name);
}

/* Every `stride`-th number from `first`, as a constant of that shape. */
static Step first_sample(Probe *probe, const int64_t *numbers, int first, int stride, Shape shape)
{
    int64_t count = shape_fixed_count(shape), *picked = NEW_ARRAY(probe->arena, int64_t, count);
    int64_t *dims = NEW_ARRAY(probe->arena, int64_t, shape.rank);
    for (int64_t i = 0; i < count; i++)
        picked[i] = numbers[first + i * stride];
    for (int i = 0; i < shape.rank; i++)
        dims[i] = number_of(shape.sizes[i]);
    Data *data = COPY_ARRAY(probe->arena, Data, data_of_integers(probe->arena, 1, count, picked), 1);
    data->rank = shape.rank;
    data->dims = dims;
    return (Step){STEP_SET_DATA, 1, .data = data};
}

static bool reshape_step(const Visit *visit, int operand, Shape to, Steps *steps)
{
    Step step = {STEP_RESHAPE_OPERAND, operand};
    if (!encode_sizes(visit, to.rank, target_entries(visit, operand_shape(visit, operand), to, NULL, true),
                      &step.sizes))
        return false;
    PUSH(visit->probe->arena, *steps, step);
    return true;
}

static void take(Visit *visit, Size batch, int axis, Steps steps, const char *text)
{
    Probe *probe = visit->probe;
    Shape to = shape_with(visit, output_shape(visit, 0), axis, batch);
    Readings readings = {0};
    PUSH(probe->arena, readings, (Reading){text, steps, COPY_ARRAY(probe->arena, Shape, &to, 1), true});
    choose_reading(visit, indices_fix(visit, batch.dim), readings);
}

/* Gather from [batch*inner] with indices [batch, ...] that pick alike in each sample. */
static bool gather_by_sample(Visit *visit, int axis, const Change *change, const int64_t *numbers)
{
    Probe *probe = visit->probe;
    Shape from = operand_shape(visit, 0), indices = operand_shape(visit, 1);
    const Dim *within = dim_exact_quotient(probe->pool, from.sizes[axis].dim, change->symbol);
    int64_t outer, inner;
    if (!within || !batch_position(probe, from.sizes[axis], &outer, &inner) || outer != 1 ||
        indices.rank < 1 || !size_is(indices.sizes[0], change->old) || (!numbers && change->old > 1) ||
        from.rank == LIMIT_RANK)
        return false;
    int64_t each = numbers ? shape_fixed_count(indices) / change->old : 0;
    for (int64_t i = 0; numbers && i < each * change->old; i++)
        if (numbers[i] < -inner * change->old || numbers[i] - i / each * inner != numbers[i % each] ||
            numbers[i % each] >= inner)
            return false;

    Size *split = NEW_ARRAY(probe->arena, Size, from.rank + 1), batch = made_size(visit, change->symbol);
    for (int i = 0; i <= from.rank; i++)
        split[i] = i == axis ? batch : i == axis + 1 ? made_size(visit, within) : from.sizes[i - (i > axis)];
    Shape rest = {indices.rank - 1, indices.sizes + 1};
    Steps steps = {0};
    if (numbers)
        PUSH(probe->arena, steps, first_sample(probe, numbers, 0, 1, rest));
    if ((!numbers && !reshape_step(visit, 1, rest, &steps)) ||
        !reshape_step(visit, 0, (Shape){from.rank + 1, split}, &steps))
        return false;
    PUSH(probe->arena, steps, integer_step(probe, "axis", axis + 1));
    take(visit, batch, axis, steps, "the same indices in each sample");
    return true;
}

/* Gather from [batch*inner, ...] with each sample's own positions, whose offset was 0 and so is gone. */
static bool gather_own_positions(Visit *visit, int axis, const Change *change)
{
    Probe *probe = visit->probe;
    Shape from = operand_shape(visit, 0), indices = operand_shape(visit, 1);
    const Dim *within = dim_exact_quotient(probe->pool, from.sizes[0].dim, change->symbol);
    int64_t outer, inner;
    if (axis || !within || change->old > 1 || !batch_position(probe, from.sizes[0], &outer, &inner) ||
        outer != 1 || indices.rank < 1 || indices.sizes[0].dim != change->symbol ||
        operand_fact(visit, 1)->element != ELEMENT_INT64 || from.rank == LIMIT_RANK ||
        indices.rank == LIMIT_RANK || node_opset(probe->view, visit->id) < BATCH_DIMS_OPSET)
        return false;
    Size *split = NEW_ARRAY(probe->arena, Size, from.rank + 1),
         *tuples = NEW_ARRAY(probe->arena, Size, indices.rank + 1);
    for (int i = 0; i <= from.rank; i++)
        split[i] = i == 0 ? indices.sizes[0] : i == 1 ? made_size(visit, within) : from.sizes[i - 1];
    for (int i = 0; i <= indices.rank; i++)
        tuples[i] = i < indices.rank ? indices.sizes[i] : made_size(visit, dim_constant(probe->pool, 1));
    Steps steps = {0};
    if (!reshape_step(visit, 0, (Shape){from.rank + 1, split}, &steps) ||
        !reshape_step(visit, 1, (Shape){indices.rank + 1, tuples}, &steps))
        return false;
    PUSH(probe->arena, steps, (Step){STEP_BECOME, 2, "GatherND"});
    PUSH(probe->arena, steps, integer_step(probe, "batch_dims", 1));
    take(visit, indices.sizes[0], 0, steps, "positions within each sample");
    return true;
}

/* GatherND from [batch, n, ...] with pairs (sample, position) whose positions are alike in each sample. */
static bool gather_pairs_by_sample(Visit *visit, const Change *change, const int64_t *numbers)
{
    Probe *probe = visit->probe;
    Shape from = operand_shape(visit, 0), indices = operand_shape(visit, 1);
    if (!numbers || from.sizes[0].dim != change->symbol || indices.rank < 2 ||
        !size_is(indices.sizes[0], change->old) || !size_is(indices.sizes[indices.rank - 1], 2))
        return false;
    int64_t pairs = shape_fixed_count(indices) / 2, each = pairs / change->old;
    for (int64_t i = 0; i < pairs; i++)
        if (numbers[2 * i] != i / each || numbers[2 * i + 1] != numbers[2 * (i % each) + 1])
            return false;
    Steps steps = {0};
    PUSH(probe->arena, steps, (Step){STEP_BECOME, 1, "Gather"});
    PUSH(probe->arena, steps,
         first_sample(probe, numbers, 1, 2, (Shape){indices.rank - 2, indices.sizes + 1}));
    PUSH(probe->arena, steps, integer_step(probe, "axis", 1));
    take(visit, from.sizes[0], 0, steps, "the same indices in each sample");
    return true;
}

/* The first indexed axis that varies, a batch if there is one; or -1. */
static int indexed_axis(const Visit *visit, Shape from)
{
    Shape indices = operand_shape(visit, 1);
    int64_t first = position_of(visit_int(visit, "axis", 0), from.rank), count = 1;
    if (node_is(visit->node, "GatherND") || node_is(visit->node, "ScatterND")) {
        first = visit_int(visit, "batch_dims", 0);
        count = indices.rank > 0 && is_number(indices.sizes[indices.rank - 1])
                    ? number_of(indices.sizes[indices.rank - 1])
                    : 0;
    }
    int found = -1;
    for (int64_t i = first; first >= 0 && i < from.rank && i - first < count; i++)
        if (dim_varies(visit->probe->changes, from.sizes[i].dim) &&
            (found < 0 || dim_holds_batch(visit->probe->changes, from.sizes[i].dim)))
            found = i;
    return found;
}

/* Tuples (sample, ...) that are alike in each sample: one sample's, plus a count in the first place. */
static bool number_tuples(Visit *visit, const Change *change, const int64_t *numbers)
{
    Probe *probe = visit->probe;
    Shape indices = operand_shape(visit, 1);
    if (indices.rank < 2 || !is_number(indices.sizes[indices.rank - 1]) ||
        visit_int(visit, "batch_dims", 0) ||
        !dim_is(dim_before(probe->changes, indices.sizes[0].dim), change->old) ||
        (!numbers && change->old > 1))
        return false;
    int64_t width = number_of(indices.sizes[indices.rank - 1]),
            each = numbers ? shape_fixed_count(indices) / change->old : 0;
    if (width < 1 || width > LIMIT_RANK)
        return false;
    for (int64_t i = 0; numbers && i < each * change->old; i++)
        if (numbers[i] != (i % width ? numbers[i % each] : i / each))
            return false;
    const Dim *dims[LIMIT_RANK];
    for (int i = 0; i < indices.rank; i++)
        dims[i] = i ? dim_constant(probe->pool, 1) : change->symbol;
    Step offset = {STEP_OFFSET_OPERAND, 1,
                   .data = data_of_integers(probe->arena, 1, width, (int64_t[LIMIT_RANK]){1}), .stride = 1};
    if (!encode_sizes(visit, indices.rank, dims, &offset.sizes))
        return false;
    Fix fix = indices_fix(visit, change->symbol);
    if (numbers && change->old > 1)
        PUSH(probe->arena, fix.steps,
             first_sample(probe, numbers, 0, 1, shape_with(visit, indices, 0, made_size(visit, dims[1]))));
    PUSH(probe->arena, fix.steps, offset);
    fix.after = "the same indices in each sample";
    add_fix(probe, fix);

    const Fact *as_written = operand_fact(visit, 1);
    probe_set_shape(probe, visit->node->inputs[1],
                    shape_with(visit, indices, 0, made_size(visit, change->symbol)));
    visit_run(visit);
    follow_ties(visit);
    probe_set_fact(probe, visit->node->inputs[1], as_written);
    return true;
}

/* Indices that are computed from a constant which counts the old samples. */
static bool recount(Visit *visit, const Change *change)
{
    Shape indices = operand_shape(visit, 1);
    if (change->old == 1 || indices.rank < 1 || !size_is(indices.sizes[0], change->old) ||
        !free_at_source(visit, 1, 0, made_size(visit, change->symbol)) ||
        !visit->probe->lineage[visit->node->inputs[1]].counts)
        return false;
    visit_run(visit);
    follow_ties(visit);
    return true;
}

static bool index_each_sample(Visit *visit, int axis, const Dim *size, const int64_t *numbers)
{
    const Change *change = change_in(visit->probe->changes, size);
    if (node_is(visit->node, "Gather"))
        return gather_by_sample(visit, axis, change, numbers) || gather_own_positions(visit, axis, change) ||
               recount(visit, change);
    if (axis || size != change->symbol || node_is(visit->node, "GatherElements"))
        return false;
    return (node_is(visit->node, "GatherND") && gather_pairs_by_sample(visit, change, numbers)) ||
           number_tuples(visit, change, numbers) || recount(visit, change);
}

/* The batch of a ScatterND's updates, where it writes them into a tensor that still has the old size. */
static const Dim *scattered_batch(const Visit *visit)
{
    Changes *changes = visit->probe->changes;
    Shape data = operand_shape(visit, 0), updates = operand_shape(visit, 2);
    bool alike = node_is(visit->node, "ScatterND") && data.rank > 0 && updates.rank > 0 &&
                 dim_holds_batch(changes, updates.sizes[0].dim) &&
                 dim_before(changes, updates.sizes[0].dim) == dim_before(changes, data.sizes[0].dim);
    return alike ? updates.sizes[0].dim : NULL;
}

bool follow_indexing(Visit *visit)
{
    Probe *probe = visit->probe;
    Shape from = operand_shape(visit, 0);
    int axis = scattered_batch(visit) ? 0 : indexed_axis(visit, from);
    if (axis < 0 || visit->conflict || visit->node->input_count < 2 || visit->node->inputs[1] == NO_ID ||
        visit->node->output_count != 1 || !has_rank(output_shape(visit, 0)))
        return false;
    const Dim *size = scattered_batch(visit) ? scattered_batch(visit) : from.sizes[axis].dim;
    const Change *change = change_in(probe->changes, size);
    const int64_t *numbers = constant_indices(visit);
    if (!change->batch || (change->old > 1 && operand_shape(visit, 1).rank == 0))
        return numbers ? follow_positions(visit, size, numbers)
                       : follow_computed_positions(visit, from.sizes[axis]);
    /* Indices that the caller feeds may name any sample, unless there was only one to name. */
    Lineage lineage = probe->lineage[visit->node->inputs[1]];
    if (!numbers && (lineage.counts || (change->old > 1 && lineage.from_inputs)))
        follow_ties(visit);
    else if (!index_each_sample(visit, axis, size, numbers))
        add_obstacle(probe, indices_fix(visit, size),
                     "the indices name the samples of the old batch, and only a new export can redo them");
    return true;
}

static void imply_equal(Visit *visit, Size a, Size b)
{
    Changes *changes = visit->probe->changes;
    if (a.dim != b.dim && dim_before(changes, a.dim) == dim_before(changes, b.dim))
        PUSH(visit->probe->arena, visit->requirements, (Requirement){REQUIRE_EQUAL, visit->id, NULL, a, b});
}

void add_implied_requirements(Visit *visit)
{
    if (node_is(visit->node, "ScatterND") && scattered_batch(visit))
        imply_equal(visit, operand_shape(visit, 0).sizes[0], operand_shape(visit, 2).sizes[0]);
    if (!node_is(visit->node, "GatherElements") && !node_is(visit->node, "ScatterElements"))
        return;
    Shape data = operand_shape(visit, 0), indices = operand_shape(visit, 1);
    for (int i = 0; i < data.rank && data.rank == indices.rank; i++)
        if (i != position_of(visit_int(visit, "axis", 0), data.rank))
            imply_equal(visit, data.sizes[i], indices.sizes[i]);
}
