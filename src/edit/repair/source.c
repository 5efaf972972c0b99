/*
 * Going back from a node that needs a size to the node that made the old one from a constant: an Expand,
 * Tile, ConstantOfShape, Resize, Range or Slice, or a constant that repeats. The nodes between are visited
 * again, so whatever ties the size on the way is met.
 */
#include "base/limits.h"
#include "edit/repair/probe.h"

enum { MOST_STEPS_BACK = 128, MOST_NESTED = 4 };

/* An operand's axis, and the size that it should have. */
typedef struct {
    NodeId node;
    int operand, axis;
    Size wanted;
} Link;

static int64_t old_product_before(Probe *probe, Shape shape, int axis)
{
    int64_t product = 1;
    for (int i = 0; i < axis; i++)
        if (__builtin_mul_overflow(product, old_number(probe, shape.sizes[i].dim), &product))
            return -1;
    return product;
}

/* The axis of a regrouped operand that holds the same part of the element order as the batch in `made`. */
static bool link_through_regrouping(const Visit *visit, Shape made, Link after, Link *link)
{
    Probe *probe = visit->probe;
    Shape from = operand_shape(visit, 0);
    const Change *change = change_in(probe->changes, after.wanted.dim);
    int64_t before = old_product_before(probe, made, after.axis), outer, inner;
    bool placed = before > 0 && change->old > 1 && batch_position(probe, after.wanted, &outer, &inner);
    for (int k = 0; k < from.rank; k++) {
        int64_t start = old_product_before(probe, from, k), end = old_product_before(probe, from, k + 1);
        *link = (Link){visit->id, 0, k, after.wanted};
        if (start == before && from.sizes[k].dim == made.sizes[after.axis].dim)
            return true;
        if (!placed || start < 1 || end < 1 || !is_number(from.sizes[k]) || before * outer % start ||
            end % (before * outer * change->old))
            continue;
        const Dim *rest = dim_constant(probe->pool, number_of(from.sizes[k]) / change->old);
        link->wanted = made_size(visit, dim_multiply(probe->pool, rest, change->symbol));
        Factor parts[] = {{NULL, before * outer / start},
                          {change->symbol, change->old},
                          {NULL, end / (before * outer * change->old)}};
        Factors layout = {0};
        for (int i = 0; i < COUNT_OF(parts); i++)
            if (parts[i].old > 1)
                PUSH(probe->arena, layout, parts[i]);
        layout_set(probe, link->wanted, layout);
        return true;
    }
    return false;
}

/* Where the node has its output's axis from, if it only passes it on. */
static bool link_before(const Visit *visit, Shape made, Link after, Link *link)
{
    Size size = made.sizes[after.axis];
    if (node_is(visit->node, "Reshape") || node_is(visit->node, "Unsqueeze") ||
        node_is(visit->node, "Flatten"))
        return link_through_regrouping(visit, made, after, link);
    for (int i = 0; i < visit->node->input_count; i++) {
        Shape shape = operand_shape(visit, i);
        for (int k = 0; k < shape.rank; k++) {
            *link = (Link){visit->id, i, k, after.wanted};
            if (size.origin && shape.sizes[k].origin == size.origin && shape.sizes[k].dim == size.dim)
                return true;
        }
    }
    return false;
}

/* The list that gives a node its sizes, and what one entry has to be for the axis to get the wanted size. */
typedef struct {
    const char *part;
    List list;
    int entry;
    const Dim *value;
} Setting;

static Setting slice_setting(const Visit *visit, int axis, const Dim *wanted)
{
    DimPool *pool = visit->probe->pool;
    List starts = visit_list(visit, "starts", 1), ends = visit_list(visit, "ends", 2);
    List axes = visit_list(visit, "axes", 3), steps = visit_list(visit, NULL, 4);
    Shape from = operand_shape(visit, 0);
    Setting setting = {"list of ends", ends, -1, wanted};
    for (int i = 0; i < ends.count && starts.count == ends.count && axis < from.rank; i++) {
        bool here = i < axes.count ? position_of(axes.entries[i]->constant, from.rank) == axis : i == axis;
        if (here && dim_is(starts.entries[i], 0) && (i >= steps.count || dim_is(steps.entries[i], 1)) &&
            dim_less(pool, ends.entries[i], from.sizes[axis].dim, ALWAYS) &&
            !dim_holds_batch(visit->probe->changes, wanted))
            setting.entry = i;
    }
    return setting;
}

static Setting setting_of(const Visit *visit, int rank, int axis, const Dim *wanted)
{
    const Node *node = visit->node;
    Shape from = operand_shape(visit, 0);
    if (node_is(node, "ConstantOfShape"))
        return (Setting){"shape", visit_list(visit, NULL, 0), axis, wanted};
    if (node_is(node, "Expand")) {
        List shape = visit_list(visit, NULL, 1);
        int own = axis - (rank - from.rank);
        bool repeats = has_rank(from) && (own < 0 || size_is(from.sizes[own], 1));
        return (Setting){"shape", shape, repeats ? axis - (rank - shape.count) : -1, wanted};
    }
    if (node_is(node, "Tile") && from.rank == rank)
        return (Setting){"list of repeats", visit_list(visit, NULL, 1), axis,
                         dim_exact_quotient(visit->probe->pool, wanted, from.sizes[axis].dim)};
    if (node_is(node, "Resize") && visit_list(visit, NULL, 3).count == rank &&
        visit_list(visit, "axes", -1).count < 0)
        return (Setting){"list of sizes", visit_list(visit, NULL, 3), axis, wanted};
    if (node_is(node, "Range") && operand_fact(visit, 1)->element == ELEMENT_INT64) {
        List start = visit_list(visit, NULL, 0), step = visit_list(visit, NULL, 2);
        bool counts =
            start.count == 1 && step.count == 1 && dim_is(start.entries[0], 0) && dim_is(step.entries[0], 1);
        return (Setting){"limit", visit_list(visit, NULL, 1), counts ? 0 : -1, wanted};
    }
    return node_is(node, "Slice") ? slice_setting(visit, axis, wanted) : (Setting){.entry = -1};
}

/* Entries that an earlier fix of the node has changed show in its output, and stay changed. */
static void keep_earlier_changes(const Visit *visit, Shape made, Setting setting, const Dim **changed)
{
    for (int axis = 0; axis < made.rank; axis++) {
        const Dim *dim = made.sizes[axis].dim;
        int entry = axis - (made.rank - setting.list.count);
        if (!dim_varies(visit->probe->changes, dim))
            continue;
        Setting other = setting_of(visit, made.rank, axis, dim);
        if (other.entry < 0 && node_is(visit->node, "Expand") && entry >= 0)
            other = (Setting){.entry = entry, .value = dim_constant(visit->probe->pool, 1)};
        if (other.entry >= 0 && other.entry < setting.list.count &&
            dim_is_constant(setting.list.entries[other.entry]))
            changed[other.entry] = other.value;
    }
}

static bool change_setting(Visit *maker, int axis, Size wanted, NodeId demand)
{
    Probe *probe = maker->probe;
    Shape made = output_shape(maker, 0);
    Setting setting = setting_of(maker, made.rank, axis, wanted.dim);
    if (setting.entry < 0 || setting.entry >= setting.list.count || setting.list.count > LIMIT_RANK ||
        !setting.value)
        return false;
    const Dim *changed[LIMIT_RANK] = {0};
    keep_earlier_changes(maker, made, setting, changed);
    changed[setting.entry] = setting.value;
    Reading reading = {0};
    if (!encode_list(maker, setting.list, changed, &reading))
        return false;
    Fix fix =
        fix_for(maker, wanted.dim, setting.part, list_text(maker, setting.list.count, setting.list.entries));
    fix.demand = demand;
    fix.steps = reading.steps;
    fix.after = reading.text;
    add_fix(probe, fix);

    Size size = made_size(maker, wanted.dim);
    Factors layout = layout_of(probe, wanted);
    if (node_is(maker->node, "Tile") && setting.value != wanted.dim) {
        layout = (Factors){0};
        PUSH(probe->arena, layout, (Factor){setting.value, old_number(probe, setting.value)});
        PUSH(probe->arena, layout,
             (Factor){NULL, old_number(probe, operand_shape(maker, 0).sizes[axis].dim)});
    }
    layout_set(probe, size, layout);
    probe_set_shape(probe, maker->node->outputs[0], shape_with(maker, made, axis, size));
    probe->lineage[maker->node->outputs[0]].counts |= node_is(maker->node, "Range");
    return true;
}

/* The first node on the way takes the constant stretched, and runs with it. */
static bool stretch_constant(Probe *probe, Link link, NodeId demand)
{
    Visit first = visit_of(probe, link.node);
    TensorId constant = first.node->inputs[link.operand];
    for (const Loan *loan = probe->loans[link.node]; loan; loan = loan->earlier)
        if (loan->tensor == constant)
            return false;
    if (!first.node->output_count || first.node->outputs[0] == NO_ID)
        return false;
    const Fact *whole = engine_fact(probe->engine, constant);
    if (!stretch_operand(&first, link.operand, link.axis, link.wanted, false, demand))
        return false;
    Loan loan = {constant, engine_fact(probe->engine, constant),
                 probe->lineage[first.node->outputs[0]].counts, probe->loans[link.node]};
    probe_set_fact(probe, constant, whole);
    if (probe->trials)
        PUSH(probe->arena, probe->undo_loans, (OldLoans){link.node, loan.earlier});
    probe->loans[link.node] = COPY_ARRAY(probe->arena, Loan, &loan, 1);
    revisit(probe, link.node);
    return true;
}

/* Changes the source, and returns its node; or NO_ID. `path` gets the nodes from there to the demand. */
static NodeId change_source(Probe *probe, Link *path, int *last)
{
    for (;; ++*last) {
        Link link = path[*last];
        TensorId tensor = view_node(probe->view, link.node)->inputs[link.operand];
        NodeId producer = view_tensor(probe->view, tensor)->producer;
        if (view_constant(probe->view, tensor)) {
            --*last;
            return *last >= 0 && stretch_constant(probe, link, path[0].node) ? link.node : NO_ID;
        }
        if (producer == NO_ID || *last + 1 == MOST_STEPS_BACK ||
            view_node(probe->view, producer)->function != NO_ID)
            return NO_ID;
        Visit maker = visit_of(probe, producer);
        if (maker.node->outputs[0] == tensor && change_setting(&maker, link.axis, link.wanted, path[0].node))
            return producer;
        if (!link_before(&maker, engine_fact(probe->engine, tensor)->shape, link, &path[*last + 1]))
            return NO_ID;
    }
}

bool free_at_source(Visit *visit, int operand, int axis, Size wanted)
{
    Probe *probe = visit->probe;
    Link path[MOST_STEPS_BACK] = {{visit->id, operand, axis, wanted}};
    int last = 0;
    if (probe->nested_sources == MOST_NESTED || probe->revisits-- <= 0)
        return false;
    probe->nested_sources++;
    NodeId source = change_source(probe, path, &last);
    if (source != NO_ID)
        revisit_after(probe, source, visit->id);
    for (; source != NO_ID && last > 0; last--)
        if (view_node(probe->view, path[last].node)->scope != view_node(probe->view, source)->scope)
            revisit(probe, path[last].node);
    probe->nested_sources--;
    return source != NO_ID;
}
