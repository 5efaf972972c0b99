#include "repair/lineage.h"

#include "repair/coordinates.h"

static void add_lineage(Search *search, TensorNotes *lineage, TensorId tensor)
{
    TensorNotes notes = tensor_notes(search, tensor);
    lineage->from_inputs |= notes.from_inputs;
    lineage->counts |= notes.counts;
    lineage->repeated |= notes.repeated;
    lineage->undecided |= notes.undecided;
    lineage->has_fixed_rows |= notes.has_fixed_rows;
}

static void set_lineage(Search *search, TensorId tensor, TensorNotes lineage)
{
    TensorNotes known = tensor_notes(search, tensor);
    if (tensor == NO_ID ||
        (known.from_inputs == lineage.from_inputs && known.counts == lineage.counts &&
         known.repeated == lineage.repeated && known.undecided == lineage.undecided &&
         known.has_fixed_rows == lineage.has_fixed_rows && known.reduction == lineage.reduction &&
         known.coordinates == lineage.coordinates && known.totalled == lineage.totalled))
        return;
    lineage.is_table = known.is_table;
    lineage.old_table = known.old_table;
    lineage.rank = known.rank;
    lineage.labels = known.labels;
    set_tensor_notes(search, tensor, lineage);
}

/* A node with graphs may compute anything from all that they are given. */
static TensorNotes lineage_of(const Visit *visit)
{
    Search *search = visit->search;
    const Site *site = &visit->site;
    bool has_graphs = node_runs_graphs(site->node), is_helper = site->id >= search->declared->nodes.count;
    TensorNotes lineage = {.counts =
                               (has_graphs || site->meaning->result == RESULT_POSITIONS) && is_reached(visit),
                           .repeated = is_helper && node_is(site->node, "Tile")};
    int indices = site->node->input_count > 1 ? operand_with_role(site->meaning, ROLE_INDICES) : -1;
    int used = only_measures(site->meaning) ? 0 : site->node->input_count;
    for (int i = 0; i < used; i++)
        if (i != indices)
            add_lineage(search, &lineage, site->node->inputs[i]);
    /* What counted indices pick from an input, or put in place, is still that input's values. */
    TensorNotes moved = lineage;
    if (indices >= 0)
        add_lineage(search, &lineage, site_operand(site, indices));
    lineage.counts = moved.from_inputs ? moved.counts : lineage.counts;

    Ids captures = has_graphs ? view_captures(search->declared, site->id, search->scratch) : (Ids){0};
    for (int i = 0; i < captures.count; i++)
        add_lineage(search, &lineage, captures.items[i]);
    return lineage;
}

void pass_lineage_into_graphs(const Visit *visit)
{
    Search *search = visit->search;
    const Node *node = visit->site.node;
    Ids subgraphs = node_subgraphs(node, search->scratch);
    TensorNotes lineage = lineage_of(visit);
    for (int i = 0; i < subgraphs.count; i++) {
        ValueInfos inputs = view_scope(search->view, subgraphs.items[i])->inputs;
        for (int k = 0; k < inputs.count; k++)
            set_lineage(search, inputs.items[k].tensor, lineage);
    }
    ValueInfos parameters =
        node->function == NO_ID ? (ValueInfos){0} : view_scope(search->view, node->function)->inputs;
    for (int i = 0; i < parameters.count; i++)
        set_lineage(search, parameters.items[i].tensor, tensor_notes(search, site_operand(&visit->site, i)));
}

static bool has_axis_of(Changes *changes, Shape shape, const Dim *dim)
{
    for (int i = 0; i < shape.rank; i++)
        if (dims_share_change(changes, shape.sizes[i].dim, dim))
            return true;
    return false;
}

/* What an operand's values were reduced over, if the node only moves them or works on each by itself. */
static const Reduction *passed_reduction(const Visit *visit)
{
    const Site *site = &visit->site;
    bool passes =
        site->meaning->result == RESULT_COPIED || (site->meaning->any_rank && !site->meaning->multiply_adds &&
                                                   site->meaning->result != RESULT_COMPARED);
    for (int i = 0; passes && i < site->node->input_count && (!i || site->meaning->any_rank); i++) {
        const Reduction *reduction = tensor_notes(visit->search, site_operand(site, i)).reduction;
        /* x - mean(x) has the axes again, and is no mean. */
        if (!reduction || (!reduction->indexed.dim &&
                           has_axis_of(visit->search->changes, result_shape(site, 0), reduction->count)))
            continue;
        if (!reduction->is_total || site->meaning->result == RESULT_COPIED || node_is(site->node, "Add") ||
            node_is(site->node, "Sub") || node_is(site->node, "Neg"))
            return reduction;
        Reduction *scaled = COPY_ARRAY(visit->search->arena, Reduction, reduction, 1);
        scaled->is_total = false;
        return scaled;
    }
    return NULL;
}

/* The changed axes that the node combines, and that result does not have. One reduction may follow another.
 */
static const Reduction *reduction_of(const Visit *visit, int result)
{
    Search *search = visit->search;
    const Site *site = &visit->site;
    if (site->meaning->result == RESULT_COPIED)
        return passed_reduction(visit);
    Shape from = operand_shape(site, 0);
    const Reduction *earlier = tensor_notes(search, site_operand(site, 0)).reduction;
    bool gives_positions = engine_fact(search->engine, site_result(site, result))->element == ELEMENT_INT64 &&
                           (result > 0 || site->meaning->result == RESULT_COMPARED);
    Reduction reduction =
        earlier && !earlier->indexed.dim ? *earlier : (Reduction){dim_constant(search->pool, 1), .fixed = 1};
    int known = reduction.axis_count;
    reduction.is_total |= site->meaning->result == RESULT_SUMMED;
    for (int axis = 0; axis < from.rank; axis++) {
        const Dim *dim = from.sizes[axis].dim;
        if (dim_is_constant(dim) && __builtin_mul_overflow(reduction.fixed, dim->constant, &reduction.fixed))
            reduction.fixed = 1;
        if (!dim_varies(search->changes, dim) || reduction.axis_count == MOST_REDUCED_AXES ||
            axis_use(site, 0, axis) != AXIS_COMBINED ||
            (!gives_positions && has_axis_of(search->changes, result_shape(site, result), dim)))
            continue;
        reduction.axes[reduction.axis_count++] = dim;
        reduction.count = dim_multiply(search->pool, reduction.count, dim);
        reduction.indexed = gives_positions ? from.sizes[axis] : (Size){0};
    }
    return reduction.axis_count > known ? COPY_ARRAY(search->arena, Reduction, &reduction, 1)
                                        : passed_reduction(visit);
}

static const Dim *totalled_axis(const Visit *visit)
{
    Search *search = visit->search;
    const Site *site = &visit->site;
    TensorNotes first = tensor_notes(search, site_operand(site, 0));
    Shape from = operand_shape(site, 0);
    for (int axis = 0; first.from_inputs && node_is(site->node, "CumSum") && axis < from.rank; axis++)
        if (dim_varies(search->changes, from.sizes[axis].dim) && !keeps_apart(axis_use(site, 0, axis)) &&
            !dim_holds_batch(search->changes, from.sizes[axis].dim))
            return from.sizes[axis].dim;
    bool passes = first.totalled && (site->meaning->result == RESULT_COPIED || node_is(site->node, "Add") ||
                                     node_is(site->node, "Sub") || node_is(site->node, "Mul"));
    return passes ? first.totalled : NULL;
}

/* A bias is a plain list, or ends in axes of 1. Rows of positions keep the axis that they were cut from. */
static bool applies_fixed_rows(const Visit *visit)
{
    const Site *site = &visit->site;
    for (int i = 0; site->meaning->any_rank && !site->meaning->multiply_adds && i < site->node->input_count;
         i++) {
        const Fact *fact = operand_fact(site, i);
        TensorNotes notes = tensor_notes(visit->search, site_operand(site, i));
        if (!notes.from_inputs && !notes.counts && !notes.is_table && fact->data &&
            element_is_float(fact->element) && fact->shape.rank > 1 &&
            !size_is(fact->shape.sizes[fact->shape.rank - 1], 1))
            return true;
    }
    return false;
}

void pass_lineage_to_results(const Visit *visit)
{
    TensorNotes lineage = lineage_of(visit);
    visit->search->met_undecided |= lineage.undecided;
    lineage.undecided |= node_notes(visit->search, visit->site.id).stance == STANCE_OPEN;
    lineage.has_fixed_rows |= lineage.from_inputs && applies_fixed_rows(visit);
    lineage.totalled = visit->search->trials ? NULL : totalled_axis(visit);
    for (int i = 0; i < visit->site.node->output_count; i++) {
        lineage.reduction = visit->search->trials ? NULL : reduction_of(visit, i);
        /* A helper's result keeps those that its repair has given it. */
        lineage.coordinates = visit->site.id >= visit->search->declared->nodes.count
                                  ? tensor_notes(visit->search, visit->site.node->outputs[i]).coordinates
                              : visit->search->trials ? NULL
                                                      : passed_coordinates(visit, i);
        set_lineage(visit->search, visit->site.node->outputs[i], lineage);
    }
}
