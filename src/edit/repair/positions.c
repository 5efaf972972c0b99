/* Indices into a changed axis that is no batch. */
#include "edit/repair/indexing.h"

/* An index that was the last may have meant the last. */
static bool offer_last(Visit *visit, const Dim *size)
{
    Probe *probe = visit->probe;
    List index = visit_list(visit, NULL, 1);
    Shape as_is = output_shape(visit, 0);
    Reading last = {.outputs = COPY_ARRAY(probe->arena, Shape, &as_is, 1)};
    const Dim *end = node_opset(probe->view, visit->id) >= 11
                         ? dim_constant(probe->pool, -1)
                         : dim_add(probe->pool, size, dim_constant(probe->pool, -1));
    if (index.count != 1 || !encode_list(visit, index, &end, &last))
        return false;
    Readings readings = {0};
    PUSH(probe->arena, readings, last);
    PUSH(probe->arena, readings, (Reading){"as it is", .outputs = last.outputs});
    choose_reading(visit, fix_for(visit, size, "index", list_text(visit, 1, index.entries)), readings);
    return true;
}

/* Indices that count through the whole axis go on doing so. */
static bool gather_all(Visit *visit, const Dim *size)
{
    const Fact *indices = operand_fact(visit, 1);
    for (int axis = 0; axis < indices->shape.rank; axis++) {
        if (count_up_to(visit, 1, axis, size, visit->id)) {
            visit_run(visit);
            probe_set_fact(visit->probe, visit->node->inputs[1], indices);
            return true;
        }
    }
    return false;
}

/* Constant indices into an axis that is no batch. A few that stay short of its end are meant as they are. */
bool follow_positions(Visit *visit, const Dim *size, const int64_t *numbers)
{
    Probe *probe = visit->probe;
    int64_t count = operand_fact(visit, 1)->data->count, old = old_number(probe, size), greatest = 0;
    for (int64_t i = 0; i < count; i++)
        greatest = numbers[i] > greatest ? numbers[i] : greatest;
    bool reaches_end = old > 1 && greatest == old - 1;
    if (dim_now(probe->changes, size) == dim_before(probe->changes, size) ||
        !(reaches_end || (count > 1 && 2 * count >= old)))
        return false;
    if (count == old && node_is(visit->node, "Gather") && gather_all(visit, size))
        return true;
    if (count > 1 || !node_is(visit->node, "Gather") || !offer_last(visit, size))
        add_obstacle(probe, indices_fix(visit, size),
                     "the indices were worked out for that size, and only a new export can redo them");
    return true;
}

/* As many indices as the axis was long, computed from constants alone, were meant to cover it. */
static bool cover_again(Visit *visit, const Dim *size)
{
    Probe *probe = visit->probe;
    Lineage lineage = probe->lineage[visit->node->inputs[1]];
    Shape indices = operand_shape(visit, 1);
    const Dim *old = dim_before(probe->changes, size);
    for (int i = 0;
         i < indices.rank && !lineage.from_inputs && !dim_is(old, 1) && dim_now(probe->changes, size) != old;
         i++) {
        if (indices.sizes[i].dim != old)
            continue;
        if (free_at_source(visit, 1, i, made_size(visit, size)) &&
            probe->lineage[visit->node->inputs[1]].counts)
            visit_run(visit);
        else
            add_obstacle(probe, indices_fix(visit, size),
                         "the indices were worked out for that size, and only a new export can redo them");
        return true;
    }
    return false;
}

bool follow_computed_positions(Visit *visit, Size size)
{
    Factors factors = layout_of(visit->probe, size);
    for (int i = 0; factors.count > 1 && i < factors.count; i++)
        if (factors.items[i].dim && cover_again(visit, factors.items[i].dim))
            return true;
    return cover_again(visit, size.dim);
}
