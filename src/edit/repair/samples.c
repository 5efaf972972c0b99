/* Does a node keep the samples of a batch apart? A reading that lets them meet is a wrong one. */
#include "edit/repair/probe.h"

typedef enum { ALONG_ONE, ALONG_REST, ALONG_ALL_BUT } Reach;

/* Operators that combine values along axes whose size they keep. */
static const struct {
    const char *op_type;
    Reach reach;
    int axis;
    bool has_attribute;
} COMBINERS[] = {
    {"Softmax", ALONG_ONE, -1, true},
    {"LogSoftmax", ALONG_ONE, -1, true},
    {"Hardmax", ALONG_ONE, -1, true},
    {"LpNormalization", ALONG_ONE, -1, true},
    {"TopK", ALONG_ONE, -1, true},
    {"LayerNormalization", ALONG_REST, -1, true},
    {"RMSNormalization", ALONG_REST, -1, true},
    {"SimplifiedLayerNormalization", ALONG_REST, -1, true},
    {"Trilu", ALONG_REST, -2, false},
    {"Conv", ALONG_ALL_BUT, 0, false},
    {"ConvTranspose", ALONG_ALL_BUT, 0, false},
    {"ConvInteger", ALONG_ALL_BUT, 0, false},
    {"QLinearConv", ALONG_ALL_BUT, 0, false},
    {"MaxPool", ALONG_REST, 2, false},
    {"AveragePool", ALONG_REST, 2, false},
    {"InstanceNormalization", ALONG_REST, 2, false},
    {"GroupNormalization", ALONG_ALL_BUT, 0, false},
    {"LRN", ALONG_ONE, 1, false},
};

static bool is_recurrent(const Node *node)
{
    return node_is(node, "LSTM") || node_is(node, "GRU") || node_is(node, "RNN");
}

static bool combines_along(const Visit *visit, int axis, int rank)
{
    if (is_recurrent(visit->node))
        return axis != !visit_int(visit, "layout", 0);
    if (node_is(visit->node, "CumSum")) {
        List along = visit_list(visit, NULL, 1);
        return along.count == 1 && position_of(along.entries[0]->constant, rank) == axis;
    }
    for (int i = 0; i < COUNT_OF(COMBINERS); i++) {
        if (!node_is(visit->node, COMBINERS[i].op_type))
            continue;
        /* Before opset 13 the first three rows flattened their operand at the axis. */
        bool flattens = i < 3 && node_opset(visit->probe->view, visit->id) < 13;
        int64_t given = flattens ? 1 : COMBINERS[i].axis;
        int at = position_of(COMBINERS[i].has_attribute ? visit_int(visit, "axis", given) : given, rank);
        Reach reach = flattens ? ALONG_REST : COMBINERS[i].reach;
        return reach == ALONG_ONE ? axis == at : reach == ALONG_REST ? axis >= at : axis != at;
    }
    return false;
}

/* How many axes hold the change; *axis is one of them. */
static int axes_holding(Shape shape, const Change *change, int *axis)
{
    int count = 0;
    for (int i = 0; i < shape.rank; i++) {
        if (dim_mentions(shape.sizes[i].dim, change->symbol)) {
            count++;
            *axis = i;
        }
    }
    return count;
}

static bool shares_axis(Probe *probe, Size size)
{
    return layout_of(probe, size).count > 1;
}

/* batch*heads against heads*batch: the sizes agree, and the wrong elements meet. */
static bool orders_differ(const Visit *visit, const Change *change, Size size)
{
    int64_t outer, inner, other_outer, other_inner;
    if (size.dim == change->symbol || !batch_position(visit->probe, size, &outer, &inner))
        return false;
    for (int i = 0; i < visit->node->input_count; i++) {
        Shape shape = operand_shape(visit, i);
        for (int k = 0; k < shape.rank; k++)
            if (shape.sizes[k].dim == size.dim &&
                batch_position(visit->probe, shape.sizes[k], &other_outer, &other_inner) &&
                inner != other_inner)
                return true;
    }
    return false;
}

static bool mixes(const Visit *visit, int operand, int axis, const Change *change)
{
    Shape from = operand_shape(visit, operand), to = output_shape(visit, 0);
    for (int i = 1; !has_rank(to) && i < visit->node->output_count; i++)
        to = output_shape(visit, i);
    if ((operand == 0 && combines_along(visit, axis, from.rank)) ||
        orders_differ(visit, change, from.sizes[axis]))
        return true;
    int at = 0, count = axes_holding(to, change, &at);
    if (count == 0)
        return fact_is_known(&(Fact){.shape = to}) && !node_is(visit->node, "Shape") &&
               !node_is(visit->node, "Size");
    /* Joining and splitting whole batches is sound, where the batch has the axis to itself. */
    bool resized = to.sizes[at].dim != from.sizes[axis].dim && !node_is(visit->node, "Tile") &&
                   !node_is(visit->node, "Gather");
    bool whole_batches = dim_exact_quotient(visit->probe->pool, to.sizes[at].dim, change->symbol);
    return count > 1 || (resized && (!whole_batches || visit->probe->trials ||
                                     shares_axis(visit->probe, from.sizes[axis])));
}

static void warn(const Visit *visit, const char *message)
{
    PUSH(visit->probe->arena, visit->probe->warnings,
         (Finding){SEVERITY_WARNING, FINDING_MIXED_SAMPLES, visit->id, NO_ID, .message = message});
}

static void report_mixing(Visit *visit, Change *change, Size size)
{
    Probe *probe = visit->probe;
    if (probe->trials) {
        probe->faults++;
        return;
    }
    const char *input = view_tensor(probe->view, change->input)->name;
    /* What a recurrent layer steps along is time, and was never a batch. */
    if (is_recurrent(visit->node) && size.dim == change->symbol) {
        change->batch = false;
        return;
    }
    /* Past a Reshape, where a batch of 1 stands was the search's own choice. */
    if (change->old == 1 && size.origin && size.origin->kind == ORIGIN_NODE && change->edited) {
        Fix fix = fix_for(visit, size.dim, "operand", shape_text(visit, operand_shape(visit, 0)));
        add_obstacle(probe, fix,
                     "the graph keeps no place for the batch here, so this node would mix the samples");
    } else if (change->edited) {
        warn(visit, arena_format(probe->arena,
                                 "%s %s combines values along %s[%d]: if that is a batch, each sample's "
                                 "result depends on the others",
                                 visit->node->op_type, view_node_label(probe->view, visit->id), input,
                                 change->axis));
    }
    change->batch = false;
}

static bool is_lost(Shape shape, const Change *change)
{
    return !fact_is_known(&(Fact){.shape = shape}) && !axes_holding(shape, change, &(int){0});
}

static void note_loss(Visit *visit, const Change *change)
{
    Probe *probe = visit->probe;
    if (probe->trials || probe->lost || !change->edited || visit->conflict ||
        visit->node->outputs[0] == NO_ID || engine_fact(probe->engine, visit->node->outputs[0])->contents ||
        !view_consumers(probe->view, visit->node->outputs[0]).count)
        return;
    probe->lost = true;
    PUSH(probe->arena, probe->notes,
         arena_format(
             probe->arena,
             "%s[%d] cannot be followed past %s %s, so constants after it were not checked for the old size",
             view_tensor(probe->view, change->input)->name, change->axis, visit->node->op_type,
             view_node_label(probe->view, visit->id)));
}

void follow_samples(Visit *visit)
{
    Probe *probe = visit->probe;
    for (int i = 0; i < visit->node->input_count && visit->node->output_count; i++) {
        Shape shape = operand_shape(visit, i);
        for (int axis = 0; axis < shape.rank; axis++) {
            Change *change =
                is_number(shape.sizes[axis]) ? NULL : change_in(probe->changes, shape.sizes[axis].dim);
            if (change && is_lost(output_shape(visit, 0), change))
                note_loss(visit, change);
            if (change && change->batch && !visit->conflict && mixes(visit, i, axis, change)) {
                report_mixing(visit, change, shape.sizes[axis]);
                return;
            }
        }
    }
}

void follow_broadcast_batch(Visit *visit)
{
    Probe *probe = visit->probe;
    for (int i = 0; i < 2 * visit->requirements.count; i++) {
        Requirement requirement = visit->requirements.items[i / 2];
        const Dim *size = (i % 2 ? requirement.b : requirement.a).dim,
                  *other = (i % 2 ? requirement.a : requirement.b).dim;
        bool spread =
            requirement.kind == REQUIRE_BROADCAST || (requirement.kind == REQUIRE_BROADCAST_TO && i % 2 == 0);
        if (!spread || !dim_holds_batch(probe->changes, size) ||
            !dim_is(dim_before(probe->changes, size), 1) || dim_is(dim_before(probe->changes, other), 1) ||
            dim_now(probe->changes, size) == dim_now(probe->changes, other))
            continue;
        /* Against a size that is free as well, the user may mean the two to be equal. */
        if (!probe->trials && !dim_is_constant(dim_before(probe->changes, other)))
            continue;
        add_obstacle(probe, fix_for(visit, size, "result", shape_text(visit, output_shape(visit, 0))),
                     "it broadcasts that axis to another size, which works only while it is 1");
        return;
    }
}

/* Of readings that all work, the one that brings the batch out in front is what a caller expects. */
void follow_outputs(const Visit *visit)
{
    Probe *probe = visit->probe;
    for (int i = 0; i < visit->node->output_count && visit->node->scope == MAIN_SCOPE; i++) {
        const Tensor *tensor =
            visit->node->outputs[i] == NO_ID ? NULL : view_tensor(probe->view, visit->node->outputs[i]);
        Shape shape = output_shape(visit, i);
        for (int axis = 0; tensor && tensor->is_output && axis < shape.rank; axis++) {
            const Change *change =
                is_number(shape.sizes[axis]) ? NULL : change_in(probe->changes, shape.sizes[axis].dim);
            int64_t outer, inner;
            if (!change || !change->batch || change->old > 1 ||
                !batch_position(probe, shape.sizes[axis], &outer, &inner))
                continue;
            probe->blemishes += (axis != change->axis) + (inner > 1) + 2 * (outer > 1);
            if (outer > 1 && !probe->trials)
                warn(visit,
                     arena_format(
                         probe->arena,
                         "in axis %d of the output %s the samples are interleaved, not one after the other",
                         axis, tensor->name));
        }
    }
}
