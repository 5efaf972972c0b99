/* Padding that was worked out for the old size. */
#include "base/limits.h"
#include "edit/repair/probe.h"

/* Padding to a multiple is looked for among the powers of two in this range. */
enum { LEAST_MULTIPLE = 4, GREATEST_MULTIPLE = 64 };

/* Padding is taken to be centred, with the odd element at the end, only where that is beyond doubt. */
bool pad_to_fit(Visit *visit, Size padded, Size wanted)
{
    Probe *probe = visit->probe;
    DimPool *pool = probe->pool;
    NodeId producer = view_tensor(probe->view, padded.tensor)->producer;
    if (producer == NO_ID || !node_is(view_node(probe->view, producer), "Pad"))
        return false;
    Visit pad = visit_of(probe, producer);
    Shape from = operand_shape(&pad, 0), to = output_shape(&pad, 0);
    List pads = visit_list(&pad, "pads", 1);
    int axis = padded.index;
    if (from.rank != to.rank || pads.count != 2 * from.rank || has_rank(operand_shape(&pad, 3)) ||
        !dim_is_constant(pads.entries[axis]) || !dim_is_constant(pads.entries[axis + from.rank]))
        return false;
    int64_t begin = pads.entries[axis]->constant, end = pads.entries[axis + from.rank]->constant;
    const Dim *gap = dim_now(probe->changes, dim_subtract(pool, wanted.dim, from.sizes[axis].dim));
    bool small = dim_at_most(pool, dim_constant(pool, 0), gap, ALWAYS) &&
                 dim_at_most(pool, gap, dim_constant(pool, 1), ALWAYS);
    if (begin < 0 || end < begin || end > begin + 1 || (!begin && !small))
        return false;

    to = shape_with(&pad, to, axis, made_size(&pad, wanted.dim));
    const Dim *changed[2 * LIMIT_RANK] = {0};
    for (int i = 0; i < from.rank; i++) {
        const Dim *total = dim_subtract(pool, to.sizes[i].dim, from.sizes[i].dim);
        if (total == dim_add(pool, pads.entries[i], pads.entries[i + from.rank]))
            continue;
        changed[i] = dim_is(pads.entries[i], 0) ? pads.entries[i]
                                                : dim_floor_divide(pool, total, dim_constant(pool, 2));
        changed[i + from.rank] = dim_subtract(pool, total, changed[i]);
    }
    Reading reading = {0};
    if (!encode_list(&pad, pads, changed, &reading))
        return false;
    Fix fix = fix_for(&pad, padded.dim, "padding", list_text(&pad, pads.count, pads.entries));
    fix.demand = visit->id;
    fix.steps = reading.steps;
    fix.after = reading.text;
    add_fix(probe, fix);
    probe_set_shape(probe, padded.tensor, to);
    return true;
}

/* Windows of `width` at steps of `stride` cover a padded axis exactly. */
typedef struct {
    int64_t width, stride;
} Tiling;

static bool has_windows(const Node *node)
{
    return node_is(node, "Conv") || node_is(node, "MaxPool") || node_is(node, "AveragePool");
}

static Tiling tiling_of(const Visit *visit, int axis)
{
    List kernel = visit_list(visit, "kernel_shape", -1), strides = visit_list(visit, "strides", -1);
    List dilations = visit_list(visit, "dilations", -1);
    Shape weights = operand_shape(visit, 1);
    int at = axis - 2;
    if (at < 0 || at >= strides.count || (at < dilations.count && !dim_is(dilations.entries[at], 1)))
        return (Tiling){1, 1};
    const Dim *width = at < kernel.count     ? kernel.entries[at]
                       : axis < weights.rank ? weights.sizes[axis].dim
                                             : NULL;
    return width && dim_is_constant(width) ? (Tiling){width->constant, strides.entries[at]->constant}
                                           : (Tiling){1, 1};
}

/* What a Pad pads for: the windows of the node after it, or else a multiple that exceeds its padding. */
static Tiling tiling_after(const Visit *pad, int axis, int64_t begin, int64_t end)
{
    Ids users = view_consumers(pad->probe->view, pad->node->outputs[0]);
    Visit user = users.count ? visit_of(pad->probe, users.items[0]) : *pad;
    if (has_windows(user.node))
        return tiling_of(&user, axis);
    int64_t multiple = LEAST_MULTIPLE;
    while (multiple <= end && multiple < GREATEST_MULTIPLE)
        multiple *= 2;
    return begin ? (Tiling){1, 1} : (Tiling){multiple, multiple};
}

/* The least padding with which the windows cover all of the size and end at its edge. */
static const Dim *padding_for(DimPool *pool, const Dim *size, Tiling tiling)
{
    const Dim *rest =
        dim_modulo(pool, dim_subtract(pool, dim_constant(pool, 0), size), dim_constant(pool, tiling.stride));
    return dim_add(pool, rest, dim_constant(pool, tiling.width - tiling.stride));
}

/*
 * Padding that is heavier at the end, and just completes the last window, is how exporters write "same" or
 * "up to a multiple" for one size. It may also be meant for every size, so the user is asked.
 */
bool follow_uneven_padding(Visit *visit)
{
    Probe *probe = visit->probe;
    DimPool *pool = probe->pool;
    bool is_pad = node_is(visit->node, "Pad");
    Shape from = operand_shape(visit, 0), as_is = output_shape(visit, 0), to = as_is;
    List pads = visit_list(visit, "pads", is_pad ? 1 : -1);
    int first = is_pad ? 0 : 2, count = from.rank - first;
    if (count < 1 || pads.count != 2 * count || as_is.rank != from.rank || visit->node->output_count != 1 ||
        (is_pad && has_rank(operand_shape(visit, 3))))
        return false;
    const Dim *changed[2 * LIMIT_RANK] = {0}, *baked = NULL;
    for (int i = 0; i < count; i++) {
        const Dim *size = from.sizes[first + i].dim;
        int64_t begin = pads.entries[i]->constant, end = pads.entries[i + count]->constant;
        if (!dim_is_constant(pads.entries[i]) || !dim_is_constant(pads.entries[i + count]) || begin < 0 ||
            end <= begin || end > INT32_MAX || !dim_is_constant(dim_now(probe->changes, size)))
            continue;
        Tiling tiling = is_pad ? tiling_after(visit, i, begin, end) : tiling_of(visit, first + i);
        const Dim *total =
            tiling.stride > 1 && tiling.width >= tiling.stride ? padding_for(pool, size, tiling) : NULL;
        if (!total || !dim_is(dim_before(probe->changes, total), begin + end) ||
            dim_is(dim_now(probe->changes, total), begin + end))
            continue;
        baked = size;
        changed[i] = tiling.width > tiling.stride ? dim_floor_divide(pool, total, dim_constant(pool, 2))
                                                  : pads.entries[i];
        changed[i + count] = dim_subtract(pool, total, changed[i]);
        const Dim *windows =
            dim_floor_divide(pool, dim_add(pool, size, dim_constant(pool, tiling.stride - 1)),
                             dim_constant(pool, tiling.stride));
        to =
            shape_with(visit, to, first + i, made_size(visit, is_pad ? dim_add(pool, size, total) : windows));
    }
    Reading refitted = {.outputs = COPY_ARRAY(probe->arena, Shape, &to, 1)};
    if (!baked || !encode_list(visit, pads, changed, &refitted))
        return false;
    follow_ties(visit);
    Readings readings = {0};
    PUSH(probe->arena, readings, refitted);
    PUSH(probe->arena, readings,
         (Reading){"as it is", .outputs = COPY_ARRAY(probe->arena, Shape, &as_is, 1)});
    choose_reading(visit, fix_for(visit, baked, "padding", list_text(visit, pads.count, pads.entries)),
                   readings);
    return true;
}
