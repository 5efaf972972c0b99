#include "repair/size_source.h"

#include "base/limits.h"
#include "repair/factor_order.h"
#include "repair/node_edit.h"
#include "repair/propagate.h"

/* The old number of elements in the axes before this one. */
static const Dim *old_count_before(Search *search, Shape shape, int axis)
{
    const Dim *product = dim_constant(search->pool, 1);
    for (int i = 0; i < axis; i++)
        product = dim_multiply(search->pool, product, dim_old(search->changes, shape.sizes[i].dim));
    return product;
}

/*
 * Finds the operand's axis that holds the same part of the element order as the wanted axis of the result, or
 * else the one that holds the batch within it.
 */
static bool step_back_through_regrouping(const Visit *visit, Shape result, Wanted *wanted)
{
    Search *search = visit->search;
    DimPool *pool = search->pool;
    Shape from = operand_shape(&visit->site, 0);
    const Change *change = change_in(search->changes, wanted->size.dim);
    const Dim *before = old_count_before(search, result, wanted->axis),
              *old = dim_constant(pool, change->old);
    BatchPlace place;
    const Dim *batch_start = change->old > 1 && find_batch_place(search, wanted->size, &place)
                                 ? dim_multiply(pool, before, place.outer)
                                 : NULL;
    for (int axis = 0; axis < from.rank; axis++) {
        const Dim *start = old_count_before(search, from, axis),
                  *end = old_count_before(search, from, axis + 1);
        if (start == before && from.sizes[axis].dim == result.sizes[wanted->axis].dim) {
            *wanted = (Wanted){0, axis, wanted->size, wanted->demand};
            return true;
        }
        const Dim *outer = batch_start ? dim_exact_quotient(pool, batch_start, start) : NULL;
        const Dim *inner = outer ? dim_exact_quotient(pool, end, dim_multiply(pool, batch_start, old)) : NULL;
        if (!inner || !is_number(from.sizes[axis]))
            continue;
        Factor factors[] = {{NULL, outer}, {change->symbol, old}, {NULL, inner}};
        int first = dim_is(outer, 1), count = COUNT_OF(factors) - first - dim_is(inner, 1);
        const Dim *size = dim_multiply(pool, dim_multiply(pool, outer, inner), change->symbol);
        *wanted = (Wanted){0, axis, size_of_factors(visit, size, (Factors){count, factors + first}),
                           wanted->demand};
        return true;
    }
    return false;
}

/* Turns what is wanted of the node's result into what is wanted of an operand, if the node only passes the
 * size on. */
static bool step_back(const Visit *visit, Shape result, Wanted *wanted)
{
    Size size = result.sizes[wanted->axis];
    if (axis_use_at_rank(&visit->site, 0, 0, 1) == AXIS_REGROUPED)
        return step_back_through_regrouping(visit, result, wanted);
    /* A Tile multiplies each size, also by 1. */
    bool tiles = node_is(visit->site.node, "Tile");
    for (int i = 0; i < visit->site.node->input_count; i++) {
        Shape shape = operand_shape(&visit->site, i);
        for (int axis = 0; axis < shape.rank; axis++) {
            if ((tiles ? !i && axis == wanted->axis
                       : size.origin && shape.sizes[axis].origin == size.origin) &&
                shape.sizes[axis].dim == size.dim) {
                *wanted = (Wanted){i, axis, wanted->size, wanted->demand};
                return true;
            }
        }
    }
    return false;
}

/* For a Reshape that cut one axis into several, which all are to change: [144, 2] to [H, W, 2]. */
static bool step_back_to_flat_axis(const Visit *visit, Shape result, Shape *wanted)
{
    Search *search = visit->search;
    Shape from = operand_shape(&visit->site, 0), earlier = from;
    /* Leading axes that pass through, such as a batch that has been repaired already. */
    int same = 0;
    while (same < from.rank && same < result.rank && from.sizes[same].dim == result.sizes[same].dim &&
           !is_number(from.sizes[same]))
        same++;
    int64_t count = same < from.rank ? shape_fixed_count((Shape){from.rank - same, from.sizes + same}) : 0;
    if (count < 1 || count != shape_fixed_count((Shape){result.rank - same, result.sizes + same}))
        return false;
    for (int axis = same, next = same; axis < from.rank; axis++) {
        VECTOR(Factor) factors = {0};
        const Dim *size = dim_constant(search->pool, 1);
        int64_t old = 1;
        for (; old < number_of(from.sizes[axis]) && next < result.rank; next++) {
            Factors own = factors_of(search, wanted->sizes[next]);
            for (int i = 0; i < own.count; i++)
                PUSH(search->scratch, factors, own.items[i]);
            old *= number_of(result.sizes[next]);
            size = dim_multiply(search->pool, size, wanted->sizes[next].dim);
        }
        if (old != number_of(from.sizes[axis]))
            return false;
        if (size != from.sizes[axis].dim)
            earlier = shape_with(visit, earlier, axis,
                                 size_of_factors(visit, size, (Factors){factors.count, factors.items}));
    }
    *wanted = earlier;
    return true;
}

bool step_back_with_shape(const Visit *visit, Shape result, int *operand, Shape *wanted)
{
    Shape earlier = UNKNOWN_SHAPE;
    int found = -1;
    for (int axis = 0; axis < result.rank && result.rank == wanted->rank; axis++) {
        Wanted one = {0, axis, wanted->sizes[axis]};
        if (one.size.dim == result.sizes[axis].dim || dim_holds_batch(visit->search->changes, one.size.dim))
            continue;
        if (!step_back(visit, result, &one)) {
            *operand = 0;
            return axis_use_at_rank(&visit->site, 0, 0, 1) == AXIS_REGROUPED &&
                   step_back_to_flat_axis(visit, result, wanted);
        }
        /* Axes that come from another operand have their turn when the node is visited again. */
        if (found >= 0 && one.operand != found)
            continue;
        earlier = shape_with(visit, found < 0 ? operand_shape(&visit->site, one.operand) : earlier, one.axis,
                             one.size);
        found = one.operand;
    }
    *operand = found;
    *wanted = earlier;
    return found >= 0;
}

/* The entry of a list that gives an axis of the result its size, and what it has to become. */
typedef struct {
    const char *part;
    List list;
    int index; /* -1 if there is none. */
    const Dim *value;
} Entry;

static Entry slice_entry(const Visit *visit, int axis, const Dim *wanted)
{
    List starts = read_list(visit, "starts", 1), ends = read_list(visit, "ends", 2);
    List axes = read_list(visit, "axes", 3), steps = read_list(visit, NULL, 4);
    Shape from = operand_shape(&visit->site, 0);
    Entry entry = {"list of ends", ends, -1, wanted};
    for (int i = 0; i < ends.count && starts.count == ends.count && axis < from.rank; i++) {
        bool here = i < axes.count ? axis_position(axes.entries[i]->constant, from.rank) == axis : i == axis;
        bool is_prefix = dim_is(starts.entries[i], 0) && (i >= steps.count || dim_is(steps.entries[i], 1));
        if (here && is_prefix &&
            dim_less(visit->search->pool, ends.entries[i], from.sizes[axis].dim, ALWAYS) &&
            !dim_holds_batch(visit->search->changes, wanted))
            entry.index = i;
    }
    return entry;
}

static Entry entry_for_axis(const Visit *visit, int axis, const Dim *wanted)
{
    const Node *node = visit->site.node;
    Shape from = operand_shape(&visit->site, 0);
    int rank = result_shape(&visit->site, 0).rank;
    if (node_is(node, "ConstantOfShape"))
        return (Entry){"shape", read_list(visit, NULL, 0), axis, wanted};
    if (node_is(node, "Expand")) {
        List shape = read_list(visit, NULL, 1);
        int own = axis - (rank - from.rank);
        bool repeats = has_rank(from) && (own < 0 || size_is(from.sizes[own], 1));
        return (Entry){"shape", shape, repeats ? axis - (rank - shape.count) : -1, wanted};
    }
    if (node_is(node, "Tile") && from.rank == rank)
        return (Entry){"list of repeats", read_list(visit, NULL, 1), axis,
                       dim_exact_quotient(visit->search->pool, wanted, from.sizes[axis].dim)};
    if (node_is(node, "Resize") && read_list(visit, NULL, 3).count == rank &&
        !site_attribute(&visit->site, "axes"))
        return (Entry){"list of sizes", read_list(visit, NULL, 3), axis, wanted};
    if (node_is(node, "AffineGrid") && axis > 0 && axis < rank - 1)
        return (Entry){"list of sizes", read_list(visit, NULL, 1), axis + 1, wanted};
    if (node_is(node, "Range") && operand_fact(&visit->site, 1)->element == ELEMENT_INT64) {
        List start = read_list(visit, NULL, 0), step = read_list(visit, NULL, 2);
        bool counts =
            start.count == 1 && step.count == 1 && dim_is(start.entries[0], 0) && dim_is(step.entries[0], 1);
        return (Entry){"limit", read_list(visit, NULL, 1), counts ? 0 : -1, wanted};
    }
    return node_is(node, "Slice") ? slice_entry(visit, axis, wanted) : (Entry){.index = -1};
}

/* Writes the list of an earlier node, for the sake of `demand`. */
static bool rewrite_source(Visit *source, Fix fix, NodeId demand, List list, const Dim *const *changed)
{
    Score *score = &source->search->score;
    if (node_notes(source->search, source->site.id).stance == STANCE_ANSWERED) {
        score->faults++;
        return false;
    }
    score->overruled |= score->tried == source->site.id;
    fix.demand = demand;
    const char *after = write_list(source, list, changed);
    if (after)
        finish_repair(source, fix, after);
    else
        refuse_unwritable(source, fix, list);
    return after;
}

static bool change_entry(Visit *source, Entry entry, Wanted wanted)
{
    Search *search = source->search;
    const Dim *changed[LIMIT_RANK] = {0};
    changed[entry.index] = entry.value;
    if (!rewrite_source(source, list_fix(source, wanted.size.dim, entry.part, entry.list), wanted.demand,
                        entry.list, changed))
        return false;
    /* An entry that is not the size itself is a number of repeats, and those are the outer factor. */
    Factors factors = factors_of(search, wanted.size);
    Factor tiled[2];
    if (entry.value != wanted.size.dim) {
        tiled[0] = (Factor){entry.value, dim_old(search->changes, entry.value)};
        tiled[1] =
            (Factor){NULL, dim_old(search->changes, operand_shape(&source->site, 0).sizes[wanted.axis].dim)};
        factors = (Factors){COUNT_OF(tiled), tiled};
    }
    label_axis(search, site_result(&source->site, 0), result_shape(&source->site, 0).rank, wanted.axis,
               size_of_factors(source, wanted.size.dim, factors));
    return true;
}

/* Walks back from the node's operand, repairs the source, and returns its node; or NO_ID. */
static NodeId find_and_repair_source(const Visit *demand, Wanted wanted, bool *new_operand)
{
    Search *search = demand->search;
    Visit visit = visit_of(search, demand->site.id);
    for (int steps = 0; steps < MOST_STEPS_BACK; steps++) {
        TensorId tensor = site_operand(&visit.site, wanted.operand);
        NodeId producer = view_tensor(search->view, tensor)->producer;
        *new_operand = view_constant(search->view, tensor) || tensor_notes(search, tensor).is_table;
        /* Whether the node with the demand may have its own constant repeated is for its meaning to say. */
        if (*new_operand)
            return steps && tile_operand(&visit, wanted, false) ? visit.site.id : NO_ID;
        if (producer == NO_ID || view_node(search->view, producer)->function != NO_ID)
            return NO_ID;
        visit = visit_of(search, producer);
        Entry entry = site_result(&visit.site, 0) == tensor
                          ? entry_for_axis(&visit, wanted.axis, wanted.size.dim)
                          : (Entry){.index = -1};
        if (entry.index >= 0 && entry.index < entry.list.count && entry.list.count <= LIMIT_RANK &&
            entry.value)
            return change_entry(&visit, entry, wanted) ? producer : NO_ID;
        if (!step_back(&visit, engine_fact(search->engine, tensor)->shape, &wanted))
            return NO_ID;
    }
    return NO_ID;
}

bool repair_size_source(Visit *visit, Wanted wanted)
{
    Search *search = visit->search;
    if (search->nested_sources == MOST_NESTED_SOURCES || search->revisit_budget-- <= 0)
        return false;
    bool new_operand = false;
    NodeId source = find_and_repair_source(visit, wanted, &new_operand);
    if (source == NO_ID)
        return false;
    NodeId owner = owner_of(search, source);
    if (owner == visit->site.id)
        return true;
    revisit_from(search, owner, new_operand || owner != source);
    return true;
}

/* Padding is taken to be centred, with the odd element at the end, only where that is beyond doubt. */
bool repair_padding_to_fit(Visit *visit, Size padded, Size wanted)
{
    Search *search = visit->search;
    DimPool *pool = search->pool;
    NodeId producer = view_tensor(search->view, padded.tensor)->producer;
    if (producer == NO_ID || !node_is(view_node(search->view, producer), "Pad") ||
        search->nested_sources == MOST_NESTED_SOURCES)
        return false;
    Visit pad = visit_of(search, producer);
    Shape from = operand_shape(&pad.site, 0);
    List pads = read_list(&pad, "pads", 1);
    int axis = padded.index;
    if (from.rank != result_shape(&pad.site, 0).rank || pads.count != 2 * from.rank ||
        has_rank(operand_shape(&pad.site, 3)) || !dim_is_constant(pads.entries[axis]) ||
        !dim_is_constant(pads.entries[axis + from.rank]))
        return false;
    int64_t begin = pads.entries[axis]->constant, end = pads.entries[axis + from.rank]->constant;
    const Dim *total = dim_subtract(pool, wanted.dim, from.sizes[axis].dim),
              *gap = dim_new(search->changes, total);
    bool at_most_one = dim_at_most(pool, dim_constant(pool, 0), gap, ALWAYS) &&
                       dim_at_most(pool, gap, dim_constant(pool, 1), ALWAYS);
    if (begin < 0 || end < begin || end > begin + 1 || (!begin && !at_most_one))
        return false;

    const Dim *changed[2 * LIMIT_RANK] = {0};
    changed[axis] = begin ? dim_floor_divide(pool, total, dim_constant(pool, 2)) : pads.entries[axis];
    changed[axis + from.rank] = dim_subtract(pool, total, changed[axis]);
    if (!rewrite_source(&pad, list_fix(&pad, padded.dim, "padding", pads), visit->site.id, pads, changed))
        return false;
    revisit_from(search, producer, false);
    return true;
}
