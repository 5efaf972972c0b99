#include "repair/batch_independence.h"

#include "repair/factor_order.h"
#include "repair/question.h"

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

static bool is_known(Shape shape)
{
    return fact_is_known(&(Fact){.shape = shape});
}

/* batch*heads against heads*batch: the sizes agree, and the wrong elements meet. */
static bool orders_differ(const Visit *visit, const Change *change, Size size)
{
    BatchPlace place, other;
    if (size.dim == change->symbol || !find_batch_place(visit->search, size, &place))
        return false;
    for (int i = 0; i < visit->site.node->input_count; i++) {
        Shape shape = operand_shape(&visit->site, i);
        for (int k = 0; k < shape.rank; k++)
            if (shape.sizes[k].dim == size.dim && find_batch_place(visit->search, shape.sizes[k], &other) &&
                place.inner != other.inner)
                return true;
    }
    return false;
}

/* For a node that combines nothing along the axis: whether the shape of its result still shows samples mixed.
 */
static bool result_mixes(const Visit *visit, Size from, AxisUse use, const Change *change)
{
    Search *search = visit->search;
    Shape to = result_shape(&visit->site, 0);
    for (int i = 1; !has_rank(to) && i < visit->site.node->output_count; i++)
        to = result_shape(&visit->site, i);
    /* With no axis left for the batch, one sample was picked; with two, every sample meets every other. */
    int at = 0, count = axes_holding(to, change, &at);
    if (count != 1)
        return count > 1 || is_known(to);
    const Dim *result = to.sizes[at].dim;
    bool repeated =
        visit->site.meaning->result == RESULT_COPIED && dim_exact_quotient(search->pool, result, from.dim);
    if (keeps_apart(use) || result == from.dim || repeated)
        return false;
    /* Whole batches may be joined and split, if the batch has the axis to itself and the model put it there.
     */
    return !dim_exact_quotient(search->pool, result, change->symbol) || search->trials ||
           factors_of(search, from).count > 1;
}

static void warn(const Visit *visit, const char *message)
{
    Outcome *outcome = visit->search->outcome;
    PUSH(outcome->arena, outcome->warnings,
         (Finding){SEVERITY_WARNING, FINDING_MIXED_SAMPLES, visit->site.id, NO_ID, .message = message});
}

/* "it <verb> x[0]" */
static const char *describe(const Visit *visit, const char *verb, const Change *change)
{
    return arena_format(visit->search->scratch, "it %s %s[%d]", verb,
                        view_tensor(visit->search->view, change->input)->name, change->axis);
}

/* A loss is one number wherever the batch stands. */
static bool reduces_to_scalar(const Visit *visit)
{
    return shape_fixed_count(result_shape(&visit->site, 0)) == 1;
}

static void ask_if_mixing_is_meant(const Visit *visit, Size size, const char *problem)
{
    Fix fix = fix_for(visit, size.dim, "operand", shape_text(visit, operand_shape(&visit->site, 0)));
    fix.problem = problem;
    fix.doubt = "if that is a batch, each sample's result may now depend on the others";
    fix.mixes = true;
    ask_to_keep(visit, fix, "the axis is no batch, or the samples stay apart, or they may be combined");
}

static void report_mixing(Visit *visit, Change *change, Size size, AxisUse use)
{
    Search *search = visit->search;
    if (search->trials) {
        search->score.faults++;
        return;
    }
    /* What a recurrent layer steps along is time, and never was a batch. */
    bool is_time = use == AXIS_TIME && size.dim == change->symbol;
    /* Past a Reshape, the place of a batch that was 1 is the search's own choice, and no choice has worked.
     */
    bool is_misplaced =
        change->old == 1 && size.origin && size.origin->kind == ORIGIN_NODE && !reduces_to_scalar(visit);
    if (change->edited && !is_time && is_misplaced)
        refuse(search, fix_for(visit, size.dim, "operand", shape_text(visit, operand_shape(&visit->site, 0))),
               "the graph keeps no place for the batch here, so this node would mix the samples");
    else if (change->edited && !is_time)
        ask_if_mixing_is_meant(visit, size, describe(visit, "combines values along", change));
    change->batch = false;
    change->doubted |= !is_time;
}

/* The axis is still taken for a batch afterwards. */
static void report_doubt(Visit *visit, Change *change, Size size, bool unknown)
{
    Search *search = visit->search;
    search->score.faults += unknown;
    if (search->trials || !change->edited)
        return;
    if (unknown)
        ask_if_mixing_is_meant(visit, size,
                               describe(visit, "is not known to keep apart the positions along", change));
    else if (!change->doubted)
        warn(visit, arena_format(
                        search->outcome->arena,
                        "%s %s: %s; if that is a batch, each sample's result depends a little on the others",
                        visit->site.node->op_type, view_node_label(search->view, visit->site.id),
                        describe(visit, "quantises with one scale for all of", change)));
    change->doubted |= !unknown;
}

static void note_if_lost(Visit *visit, const Change *change)
{
    Search *search = visit->search;
    TensorId result = site_result(&visit->site, 0);
    const Fact *fact = engine_fact(search->engine, result);
    if (search->trials || search->lost || !change->edited || visit->conflict || result == NO_ID ||
        fact->contents || is_known(fact->shape) || axes_holding(fact->shape, change, &(int){0}) ||
        !view_consumers(search->declared, result).count)
        return;
    search->lost = true;
    PUSH(search->outcome->arena, search->outcome->notes,
         arena_format(
             search->outcome->arena,
             "%s[%d] cannot be followed past %s %s, so constants after it were not checked for the old size",
             view_tensor(search->view, change->input)->name, change->axis, visit->site.node->op_type,
             view_node_label(search->view, visit->site.id)));
}

/* Returns false once it has reported something. */
static bool check_axis(Visit *visit, int operand, int axis, Change *change)
{
    Size size = operand_shape(&visit->site, operand).sizes[axis];
    AxisUse use = axis_use(&visit->site, operand, axis);
    if (use == AXIS_MEASURED)
        return true;
    if (use == AXIS_COMBINED || use == AXIS_WINDOW || use == AXIS_TIME ||
        orders_differ(visit, change, size) || result_mixes(visit, size, use, change))
        report_mixing(visit, change, size, use);
    else if (use == AXIS_UNKNOWN || visit->site.meaning->shares_scale)
        report_doubt(visit, change, size, use == AXIS_UNKNOWN);
    else
        return true;
    return false;
}

void check_samples(Visit *visit)
{
    for (int i = 0; i < visit->site.node->input_count && visit->site.node->output_count; i++) {
        Shape shape = operand_shape(&visit->site, i);
        for (int axis = 0; axis < shape.rank; axis++) {
            Change *change = change_in(visit->search->changes, shape.sizes[axis].dim);
            if (change)
                note_if_lost(visit, change);
            if (change && change->batch && !visit->conflict && !check_axis(visit, i, axis, change))
                return;
        }
    }
}

static bool is_batch_broadcast(const Search *search, const Dim *size, const Dim *other)
{
    Changes *changes = search->changes;
    if (!dim_holds_batch(changes, size) || !dim_is(dim_old(changes, size), 1) ||
        dim_is(dim_old(changes, other), 1) || dim_new(changes, size) == dim_new(changes, other))
        return false;
    /* Against a size that is free as well, the user may mean the two to be equal. A candidate never does. */
    return search->trials || dim_is_constant(dim_old(changes, other));
}

void check_broadcast_batch(Visit *visit)
{
    for (int i = 0; i < visit->requirements.count; i++) {
        Requirement requirement = visit->requirements.items[i];
        const Dim *a = requirement.a.dim, *b = requirement.b.dim;
        bool both_ways = requirement.kind == REQUIRE_BROADCAST;
        if (!both_ways && requirement.kind != REQUIRE_BROADCAST_TO)
            continue;
        const Dim *batch = is_batch_broadcast(visit->search, a, b)                ? a
                           : both_ways && is_batch_broadcast(visit->search, b, a) ? b
                                                                                  : NULL;
        if (!batch)
            continue;
        refuse(visit->search,
               fix_for(visit, batch, "result", shape_text(visit, result_shape(&visit->site, 0))),
               "it broadcasts that axis to another size, which works only while it is 1");
        return;
    }
}

static void check_output(const Visit *visit, const Tensor *tensor, Shape shape)
{
    Search *search = visit->search;
    for (int axis = 0; axis < shape.rank; axis++) {
        const Change *change = change_in(search->changes, shape.sizes[axis].dim);
        BatchPlace place;
        if (!change || !change->batch || change->old > 1 ||
            !find_batch_place(search, shape.sizes[axis], &place))
            continue;
        /* Interleaved samples are worse than a batch that has moved, or that shares its axis. */
        bool moved = axis != change->axis, shared = !dim_is(place.inner, 1),
             interleaved = !dim_is(place.outer, 1);
        /* [7*N, 1, 3] was [7, 1, 3], whose 1 is the batch's own axis. Avoiding that axis only hides a fault.
         */
        bool own_axis_unused =
            (!interleaved && shared && axis > 0 && size_is(shape.sizes[axis - 1], 1)) ||
            (interleaved && !shared && axis + 1 < shape.rank && size_is(shape.sizes[axis + 1], 1));
        search->score.faults += own_axis_unused;
        search->score.penalty += moved + shared + 2 * interleaved;
        /* A recurrent layer's state has that form of itself. */
        if (own_axis_unused && !interleaved && axis - 1 == change->axis && !search->trials &&
            !names_a_batch(visit->site.meaning)) {
            Fix fix = fix_for(visit, shape.sizes[axis].dim, "result", shape_text(visit, shape));
            fix.doubt = "the samples share an axis, and the exporter may have dropped a Reshape that gave "
                        "them the one before";
            ask_to_keep(visit, fix, "the samples follow each other in that axis");
        }
        if (interleaved && !search->trials)
            warn(visit,
                 arena_format(
                     search->outcome->arena,
                     "in axis %d of the output %s the samples are interleaved, not one after the other", axis,
                     tensor->name));
    }
}

void check_outputs(const Visit *visit)
{
    const Node *node = visit->site.node;
    for (int i = 0; i < node->output_count && node->scope == MAIN_SCOPE; i++)
        if (node->outputs[i] != NO_ID && view_tensor(visit->search->view, node->outputs[i])->is_output)
            check_output(visit, view_tensor(visit->search->view, node->outputs[i]),
                         result_shape(&visit->site, i));
}
