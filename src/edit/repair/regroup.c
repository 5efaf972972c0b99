/* Nodes that regroup elements without moving them: Reshape, Flatten, Squeeze, Unsqueeze, and x[0] of a 1. */
#include "edit/repair/regroup.h"

enum { MOST_AGNOSTIC_NODES = 32 };

/* What the node says of its output's sizes; NULL takes the rest. `count` is -1 if it does not say. */
typedef struct {
    int count;
    const Dim **entries;
} Wanted;

static Wanted wanted_by_reshape(const Visit *visit, Shape from, List target)
{
    Wanted wanted = {target.count,
                     NEW_ARRAY(visit->probe->arena, const Dim *, target.count < 0 ? 0 : target.count)};
    for (int i = 0; i < target.count; i++) {
        bool copies = dim_is(target.entries[i], 0) && i < from.rank && !visit_int(visit, "allowzero", 0);
        wanted.entries[i] = copies                          ? from.sizes[i].dim
                            : dim_is(target.entries[i], -1) ? NULL
                                                            : target.entries[i];
    }
    return wanted;
}

static bool was_one(const Visit *visit, Size size)
{
    return dim_is(dim_before(visit->probe->changes, size.dim), 1);
}

/* The axes that the node takes away, as a list; `count` is -1 unless a varying one is among them. */
static Wanted wanted_by_dropping(const Visit *visit, Shape from, List axes)
{
    Wanted wanted = {0, NEW_ARRAY(visit->probe->arena, const Dim *, from.rank)};
    bool drops_varying = false;
    for (int i = 0; i < from.rank; i++) {
        bool dropped = axes.count < 0;
        for (int k = 0; k < axes.count; k++)
            dropped |=
                dim_is_constant(axes.entries[k]) && position_of(axes.entries[k]->constant, from.rank) == i;
        dropped &= was_one(visit, from.sizes[i]);
        drops_varying |= dropped && dim_varies(visit->probe->changes, from.sizes[i].dim);
        if (!dropped)
            wanted.entries[wanted.count++] = from.sizes[i].dim;
    }
    wanted.count = drops_varying ? wanted.count : -1;
    return wanted;
}

/* The output as it is, but with the batch taken out wherever it shares an axis, so that it is dealt anew. */
static Wanted wanted_by_shape(const Visit *visit, Shape as_is)
{
    Probe *probe = visit->probe;
    Wanted wanted = {as_is.rank, NEW_ARRAY(probe->arena, const Dim *, has_rank(as_is) ? as_is.rank : 0)};
    for (int i = 0; i < as_is.rank; i++) {
        const Dim *dim = as_is.sizes[i].dim;
        const Change *change = change_in(probe->changes, dim);
        const Dim *rest = change && change->batch && change->old == 1 && dim != change->symbol
                              ? dim_exact_quotient(probe->pool, dim, change->symbol)
                              : NULL;
        wanted.entries[i] = rest ? rest : dim;
    }
    return wanted;
}

static bool ignores_rank(const Visit *visit, const Node *node, TensorId operand)
{
    static const char *const elementwise[] = {"Abs",      "Add",       "Cast", "Clip", "Div", "Exp",
                                              "Identity", "LeakyRelu", "Log",  "Mul",  "Neg", "Relu",
                                              "Sigmoid",  "Sqrt",      "Sub",  "Tanh"};
    for (int i = 0; i < COUNT_OF(elementwise); i++)
        if (node_is(node, elementwise[i]))
            return true;
    if (node_is(node, "Softmax") || node_is(node, "LogSoftmax")) {
        const Attribute *axis = node_attribute(node, "axis");
        return axis ? axis->ints && axis->count == 1 && axis->ints[0] == -1
                    : node_opset(visit->probe->view, visit->id) >= 13;
    }
    return node_is(node, "MatMul") && node->input_count == 2 && node->inputs[1] != NO_ID &&
           node->inputs[1] != operand && view_constant(visit->probe->view, node->inputs[1]);
}

/* Whether one more leading axis would go through all that follows unnoticed. */
static bool rest_ignores_rank(const Visit *visit, TensorId tensor, int *budget)
{
    Ids consumers = tensor == NO_ID ? (Ids){0} : view_consumers(visit->probe->view, tensor);
    for (int i = 0; i < consumers.count; i++) {
        const Node *node = view_node(visit->probe->view, consumers.items[i]);
        if (--*budget < 0 || !node->output_count || !ignores_rank(visit, node, tensor) ||
            !rest_ignores_rank(visit, node->outputs[0], budget))
            return false;
    }
    return true;
}

static bool same_dims(Shape a, Shape b)
{
    for (int i = 0; a.rank == b.rank && i < a.rank; i++)
        if (a.sizes[i].dim != b.sizes[i].dim)
            return false;
    return a.rank == b.rank;
}

/* Whether the node as it stands gives that shape, for all sizes. */
static bool gives(const Visit *visit, Wanted wanted, Shape shape)
{
    if (!node_is(visit->node, "Reshape"))
        return !node_is(visit->node, "Gather") && same_dims(output_shape(visit, 0), shape);
    for (int i = 0; i < wanted.count; i++)
        if (wanted.entries[i] && wanted.entries[i] != shape.sizes[i].dim)
            return false;
    return true;
}

static bool rewrite_reshape(const Visit *visit, Shape from, Shape to, List target, Reading *reading)
{
    bool allowzero = visit_int(visit, "allowzero", 0), may_copy = true;
    for (int i = 0; allowzero && i < target.count; i++)
        may_copy &= dim_is_constant(target.entries[i]) && !dim_is(target.entries[i], 0);
    const Dim **entries = target_entries(visit, from, to, &target, may_copy);
    for (int i = 0; allowzero && i < target.count; i++) {
        if (entries[i] && dim_is(entries[i], 0)) {
            PUSH(visit->probe->arena, reading->steps, (Step){STEP_DROP_ATTRIBUTE, .name = "allowzero"});
            break;
        }
    }
    return encode_list(visit, target, entries, reading);
}

static bool rewrite_flatten(const Visit *visit, Shape from, Shape to, Reading *reading)
{
    Probe *probe = visit->probe;
    const Dim *outer = dim_constant(probe->pool, 1);
    for (int axis = 0; axis <= from.rank; axis++) {
        if (outer == to.sizes[0].dim) {
            PUSH(probe->arena, reading->steps, integer_step(probe, "axis", axis));
            reading->text = arena_format(probe->arena, "%d", axis);
            return true;
        }
        outer = axis < from.rank ? dim_multiply(probe->pool, outer, from.sizes[axis].dim) : outer;
    }
    return false;
}

static bool become_reshape(const Visit *visit, Shape from, Shape to, Reading *reading)
{
    Probe *probe = visit->probe;
    bool attribute = node_opset(probe->view, visit->id) < RESHAPE_OPERAND_OPSET;
    const Dim **entries = target_entries(visit, from, to, NULL, true);
    Step step = {attribute ? STEP_SET_ATTRIBUTE : STEP_SET_OPERAND, 1, "shape"};
    if (!encode_sizes(visit, to.rank, entries, &step.sizes))
        return false;
    for (int i = 0; attribute && i < to.rank; i++)
        if (!dim_is_constant(step.sizes.entries[i]))
            return false;
    PUSH(probe->arena, reading->steps, (Step){STEP_BECOME, 1, "Reshape"});
    PUSH(probe->arena, reading->steps, step);
    reading->text = arena_format(probe->arena, "Reshape to %s", list_text(visit, to.rank, entries));
    return true;
}

static Readings readings_of(Visit *visit, Shape from, Wanted wanted, List list)
{
    Probe *probe = visit->probe;
    Deals deals = deal_factors(visit, from, wanted.count, wanted.entries);
    Readings readings = {0};
    for (int i = 0; i < deals.count; i++) {
        Shape to = deals.items[i].shape;
        Reading reading = {"as it is", .outputs = COPY_ARRAY(probe->arena, Shape, &to, 1),
                           .sure = deals.items[i].sure};
        bool possible = gives(visit, wanted, to);
        if (!possible && node_is(visit->node, "Reshape"))
            possible = rewrite_reshape(visit, from, to, list, &reading);
        else if (!possible)
            possible = (node_is(visit->node, "Flatten") && rewrite_flatten(visit, from, to, &reading)) ||
                       become_reshape(visit, from, to, &reading);
        if (deals.count > 1 && !reading.sure)
            reading.text = arena_format(probe->arena, "%s, giving %s", reading.text, shape_text(visit, to));
        if (possible)
            PUSH(probe->arena, readings, reading);
    }
    return readings;
}

static const Dim *varying_dim(const Visit *visit, Shape shape)
{
    const Dim *found = NULL;
    for (int i = 0; i < shape.rank; i++)
        if (dim_varies(visit->probe->changes, shape.sizes[i].dim) &&
            (!found || dim_holds_batch(visit->probe->changes, shape.sizes[i].dim)))
            found = shape.sizes[i].dim;
    return found;
}

/* The axis that a Gather with a scalar index takes away, if that is a batch that was 1. */
static List gathered_axis(const Visit *visit, Shape from)
{
    Probe *probe = visit->probe;
    int axis = position_of(visit_int(visit, "axis", 0), from.rank);
    bool drops = axis >= 0 && operand_shape(visit, 1).rank == 0 &&
                 dim_holds_batch(probe->changes, from.sizes[axis].dim) &&
                 visit_list(visit, NULL, 1).count == 1 &&
                 dim_is_constant(visit_list(visit, NULL, 1).entries[0]);
    const Dim *number = dim_constant(probe->pool, axis);
    return (List){.count = drops, .entries = COPY_ARRAY(probe->arena, const Dim *, &number, 1)};
}

static bool may_gain_axis(const Visit *visit)
{
    return rest_ignores_rank(visit, visit->node->outputs[0], &(int){MOST_AGNOSTIC_NODES});
}

/* One number for each sample makes a list. A Squeeze of all ones does that by itself, except for one sample.
 */
static Readings readings_of_scalar(const Visit *visit, Shape from, const Dim *size, bool all_ones)
{
    Probe *probe = visit->probe;
    Shape list = {1, COPY_ARRAY(probe->arena, Size, (Size[]){made_size(visit, size)}, 1)};
    Reading reading = {.outputs = COPY_ARRAY(probe->arena, Shape, &list, 1)};
    Readings readings = {0};
    for (int i = 0; i < from.rank; i++)
        if (from.sizes[i].dim != size && !size_is(from.sizes[i], 1))
            return readings;
    if (become_reshape(visit, from, list, &reading))
        PUSH(probe->arena, readings, reading);
    if (all_ones)
        PUSH(probe->arena, readings, (Reading){"as it is", .outputs = reading.outputs});
    return readings;
}

bool follow_regrouping(Visit *visit)
{
    Probe *probe = visit->probe;
    const Node *node = visit->node;
    Shape from = operand_shape(visit, 0);
    const Dim *varying = varying_dim(visit, from);
    if (!varying || node->output_count != 1)
        return false;
    bool reshape = node_is(node, "Reshape"), flatten = node_is(node, "Flatten"),
         gather = node_is(node, "Gather");
    List list = gather ? gathered_axis(visit, from) : visit_list(visit, reshape ? "shape" : "axes", 1);
    bool all_ones = node_is(node, "Squeeze") && list.count < 0;
    /* Given a number other than 1, such a Squeeze leaves the axis alone. Given a name, its rank would vary.
     */
    if (all_ones && (node->input_count > 1 ||
                     (dim_is_constant(dim_now(probe->changes, varying)) && may_gain_axis(visit))))
        return true;

    Wanted wanted = reshape                              ? wanted_by_reshape(visit, from, list)
                    : gather || node_is(node, "Squeeze") ? wanted_by_dropping(visit, from, list)
                                                         : wanted_by_shape(visit, output_shape(visit, 0));
    if (wanted.count < 0)
        return false;
    Readings readings = readings_of(visit, from, wanted, list);
    if (!readings.count && wanted.count)
        return false;
    if (!wanted.count && may_gain_axis(visit))
        readings = readings_of_scalar(visit, from, varying, all_ones);
    const char *before = flatten    ? arena_format(probe->arena, "%jd", (intmax_t)visit_int(visit, "axis", 1))
                         : all_ones ? "(all of size 1)"
                                    : list_text(visit, list.count, list.entries);
    Fix fix = fix_for(visit, varying,
                      reshape             ? "target"
                      : flatten || gather ? "axis"
                                          : "list of axes",
                      before);
    if (readings.count)
        choose_reading(visit, fix, readings);
    else
        add_obstacle(probe, fix, "it makes a scalar, which has no axis for the size");
    return true;
}
