/* An operand that has the old size only because it is the same for each sample: repeat it to the new size. */
#include <string.h>

#include "base/limits.h"
#include "edit/repair/probe.h"
#include "file/data.h"

enum { MOST_ELEMENTS = 1 << 24, TILE_OPSET = 6, RANGE_OPSET = 11 };

/* One period of a constant that repeats along the axis, or NULL. */
static const Data *constant_period(Probe *probe, Shape shape, const Data *data, int axis, int64_t period)
{
    int bits = element_bits(data->element);
    if (data->count < 1 || data->count > MOST_ELEMENTS || data->count != shape_fixed_count(shape) || !bits ||
        bits % 8 || period < 1 || number_of(shape.sizes[axis]) % period)
        return NULL;
    Arena *scratch = arena_child(probe->arena);
    const Data *whole = data_in_memory(scratch, probe->view->model, data);
    int64_t *dims = NEW_ARRAY(probe->arena, int64_t, shape.rank), run = bits / 8 * period, outer = 1;
    for (int i = 0; i < shape.rank; i++) {
        dims[i] = i == axis ? period : number_of(shape.sizes[i]);
        run *= i > axis ? dims[i] : 1;
        outer *= i < axis ? dims[i] : 1;
    }
    int64_t repeats = number_of(shape.sizes[axis]) / period;
    bool periodic = whole;
    for (int64_t i = 0; periodic && i < outer * repeats; i++)
        periodic = memcmp(whole->bytes + i * run, whole->bytes + (i - i % repeats) * run, run) == 0;
    uint8_t *bytes = periodic ? NEW_ARRAY(probe->arena, uint8_t, outer * run) : NULL;
    for (int64_t i = 0; periodic && i < outer; i++)
        memcpy(bytes + i * run, whole->bytes + i * repeats * run, run);
    arena_destroy(scratch);
    Data part = {DATA_IN_MEMORY,        data->element,         shape.rank,    dims,
                 data->count / repeats, .length = outer * run, .bytes = bytes};
    return periodic ? COPY_ARRAY(probe->arena, Data, &part, 1) : NULL;
}

/* Whether it is the column of sample numbers that a Concat joins to positions, for a GatherND on the batch.
 */
static bool is_sample_column(const Visit *visit, int operand, int axis, const Dim *batch)
{
    if (!node_is(visit->node, "Concat") || operand || axis || !visit->node->output_count ||
        visit->node->outputs[0] == NO_ID)
        return false;
    Ids users = view_consumers(visit->probe->view, visit->node->outputs[0]);
    for (int i = 0; i < users.count; i++) {
        Visit user = visit_of(visit->probe, users.items[i]);
        Shape indexed = operand_shape(&user, 0);
        if (!(node_is(user.node, "GatherND") || node_is(user.node, "ScatterND")) ||
            visit_int(&user, "batch_dims", 0) || indexed.rank < 1 || indexed.sizes[0].dim != batch)
            return false;
    }
    return users.count > 0;
}

static Fix operand_fix(const Visit *visit, int operand, int axis, const Dim *wanted, NodeId demand)
{
    Probe *probe = visit->probe;
    const char *name = view_tensor(probe->view, visit->node->inputs[operand])->name;
    Fix fix = fix_for(visit, wanted, arena_format(probe->arena, "operand %s", name),
                      shape_text(visit, operand_shape(visit, operand)));
    fix.demand = demand;
    fix.slot = operand * LIMIT_RANK + axis;
    return fix;
}

/* An LSTM's two states are often one tensor. */
static void add_for_each_use(Visit *visit, int operand, Fix fix)
{
    for (int i = 0, count = fix.steps.count; i < visit->node->input_count; i++) {
        for (int k = 0; i != operand && visit->node->inputs[i] == visit->node->inputs[operand] && k < count;
             k++) {
            Step step = fix.steps.items[k];
            step.operand = i;
            PUSH(visit->probe->arena, fix.steps, step);
        }
    }
    add_fix(visit->probe, fix);
}

/* The k of a constant that is 0, k, 2k, ... along the axis and repeats along the others; else 0. */
static int64_t stride_along(const Visit *visit, const Fact *fact, int axis)
{
    const Data *data = fact->data;
    if (!data || data->element != ELEMENT_INT64 || data->count < 1 || data->count > MOST_ELEMENTS ||
        data->count != shape_fixed_count(fact->shape))
        return 0;
    int64_t length = number_of(fact->shape.sizes[axis]);
    int64_t run = shape_fixed_count((Shape){fact->shape.rank - axis - 1, fact->shape.sizes + axis + 1});
    Arena *scratch = arena_child(visit->probe->arena);
    const int64_t *numbers = data_integers(scratch, visit->probe->view->model, data);
    int64_t stride = !numbers                                       ? 0
                     : length == 1                                  ? 1
                     : numbers[run] > 0 && numbers[run] < INT32_MAX ? numbers[run]
                                                                    : 0;
    for (int64_t i = 0; stride && i < data->count; i++)
        stride = numbers[i] == i / run % length * stride ? stride : 0;
    arena_destroy(scratch);
    return stride;
}

/* A larger stride is the offset of each sample in a flattened tensor, as long as that has not changed too. */
static bool is_sound_stride(Probe *probe, int64_t stride, const Dim *wanted)
{
    if (stride <= 1 || !dim_holds_batch(probe->changes, wanted))
        return stride == 1;
    for (int i = 0; i < probe->changes->list.count; i++)
        if (probe->changes->list.items[i].symbol != wanted)
            return false;
    return true;
}

bool count_up_to(Visit *visit, int operand, int axis, const Dim *wanted, NodeId demand)
{
    Probe *probe = visit->probe;
    int64_t stride = stride_along(visit, operand_fact(visit, operand), axis);
    if (node_opset(probe->view, visit->id) < RANGE_OPSET || !is_sound_stride(probe, stride, wanted))
        return false;
    Shape to = shape_with(visit, operand_shape(visit, operand), axis, made_size(visit, wanted));
    const Dim *dims[LIMIT_RANK], *repeats[LIMIT_RANK], *one = dim_constant(probe->pool, 1);
    bool repeated = false;
    for (int i = 0; i < to.rank; i++) {
        dims[i] = i == axis ? wanted : one;
        repeats[i] = i == axis ? one : to.sizes[i].dim;
        repeated |= repeats[i] != one;
    }
    Step step = {STEP_COUNT, operand, .axis = axis, .stride = stride}, tile = {STEP_TILE_OPERAND, operand};
    if (!encode_sizes(visit, to.rank, dims, &step.sizes) ||
        !encode_sizes(visit, to.rank, repeats, &tile.sizes))
        return false;
    Fix fix = operand_fix(visit, operand, axis, wanted, demand);
    fix.after = arena_format(probe->arena, "0, %jd, ... in %s", (intmax_t)stride, shape_text(visit, to));
    PUSH(probe->arena, fix.steps, step);
    if (repeated)
        PUSH(probe->arena, fix.steps, tile);
    add_for_each_use(visit, operand, fix);
    probe_set_shape(probe, visit->node->inputs[operand], to);
    for (int i = 0; i < visit->node->output_count; i++)
        if (visit->node->outputs[i] != NO_ID)
            probe->lineage[visit->node->outputs[i]].counts = true;
    return true;
}

bool is_one_sample(Probe *probe, Shape shape, Size wanted)
{
    int64_t outer, inner;
    for (int i = 0; i < shape.rank; i++)
        if (dim_holds_batch(probe->changes, shape.sizes[i].dim))
            return false;
    return batch_position(probe, wanted, &outer, &inner) && outer == 1 &&
           dim_is(dim_before(probe->changes, wanted.dim), inner) &&
           dim_exact_quotient(probe->pool, wanted.dim, dim_constant(probe->pool, inner));
}

static bool repeat(Visit *visit, int operand, int axis, Size wanted, bool broadcasts, Fix *fix)
{
    Probe *probe = visit->probe;
    const Fact *fact = operand_fact(visit, operand);
    int64_t period = 1, outer, inner;
    const Data *data = NULL;
    if (is_number(fact->shape.sizes[axis]) && is_one_sample(probe, fact->shape, wanted)) {
        period = number_of(fact->shape.sizes[axis]);
    } else if (!size_is(fact->shape.sizes[axis], 1)) {
        data = fact->data ? constant_period(probe, fact->shape, fact->data, axis, 1) : NULL;
        if (!data && fact->data && batch_position(probe, wanted, &outer, &inner) && outer == 1) {
            period = inner;
            data = constant_period(probe, fact->shape, fact->data, axis, period);
        }
        if (!data)
            return false;
        PUSH(probe->arena, fix->steps, (Step){STEP_SET_DATA, operand, .data = data});
    }
    Shape one = shape_with(visit, fact->shape, axis, made_size(visit, dim_constant(probe->pool, period)));
    fix->after = arena_format(probe->arena, "one copy, %s", shape_text(visit, one));
    if (broadcasts && period == 1) {
        /* The copy may repeat along another changed axis too. */
        Fact *shrunk = NEW(probe->arena, Fact);
        probe_set_shape(probe, visit->node->inputs[operand], one);
        *shrunk = (Fact){TYPE_TENSOR, fact->element, operand_shape(visit, operand), .data = data};
        probe_set_fact(probe, visit->node->inputs[operand], shrunk);
        return true;
    }
    const Dim *repeats[LIMIT_RANK];
    for (int i = 0; i < one.rank; i++)
        repeats[i] = i == axis ? dim_floor_divide(probe->pool, wanted.dim, one.sizes[i].dim)
                               : dim_constant(probe->pool, 1);
    Step tile = {STEP_TILE_OPERAND, operand};
    if (node_opset(probe->view, visit->id) < TILE_OPSET ||
        !encode_sizes(visit, one.rank, repeats, &tile.sizes))
        return false;
    PUSH(probe->arena, fix->steps, tile);
    Size stretched = made_size(visit, wanted.dim);
    layout_set(probe, stretched, layout_of(probe, wanted));
    Shape to = shape_with(visit, one, axis, stretched);
    fix->after = arena_format(probe->arena, "repeated to %s", shape_text(visit, to));
    probe_set_shape(probe, visit->node->inputs[operand], to);
    return true;
}

bool stretch_operand(Visit *visit, int operand, int axis, Size wanted, bool broadcasts, NodeId demand)
{
    Fix fix = operand_fix(visit, operand, axis, wanted.dim, demand);
    /* A single 0 may be the start of a count or of a repetition. */
    bool single = size_is(operand_shape(visit, operand).sizes[axis], 1);
    if ((!single || is_sample_column(visit, operand, axis, wanted.dim)) &&
        count_up_to(visit, operand, axis, wanted.dim, demand))
        return true;
    if (!repeat(visit, operand, axis, wanted, broadcasts, &fix))
        return false;
    add_for_each_use(visit, operand, fix);
    return true;
}
