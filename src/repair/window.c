/* Windows and padding that were fitted to the old feature map. */
#include "base/limits.h"
#include "repair/choose.h"
#include "repair/pinned_sizes.h"
#include "repair/repairs.h"

/* In an image of [N, C, spatial...]. */
enum { FIRST_SPATIAL_AXIS = 2 };
/* Padding to a multiple is looked for among the powers of two in this range. */
enum { LEAST_MULTIPLE = 4, GREATEST_MULTIPLE = 64 };

/* A pool whose window is as large as the old feature map is global pooling, written out. */
bool repair_whole_window(Visit *visit)
{
    Changes *changes = visit->search->changes;
    Shape from = operand_shape(&visit->site, 0), result = result_shape(&visit->site, 0);
    List kernel = read_list(visit, "kernel_shape", -1), pads = read_list(visit, "pads", -1);
    if (kernel.count < 1 || kernel.count != from.rank - FIRST_SPATIAL_AXIS || result.rank != from.rank ||
        visit->site.node->output_count != 1)
        return false;
    for (int i = 0; i < pads.count; i++)
        if (!dim_is(pads.entries[i], 0))
            return false;
    const Dim *baked = NULL;
    for (int i = 0; i < kernel.count; i++) {
        const Dim *size = from.sizes[FIRST_SPATIAL_AXIS + i].dim;
        if (dim_old(changes, size) != kernel.entries[i] ||
            !dim_is(dim_old(changes, result.sizes[FIRST_SPATIAL_AXIS + i].dim), 1))
            return false;
        baked = dim_new(changes, size) != kernel.entries[i] ? size : baked;
    }
    if (!baked)
        return false;
    const char *global = node_is(visit->site.node, "MaxPool") ? "GlobalMaxPool" : "GlobalAveragePool";
    Fix fix = list_fix(visit, baked, "window", kernel);
    become(visit, global, 1);
    finish_repair(visit, fix, global);
    return true;
}

typedef struct {
    int64_t width, stride;
} Windows;

static const Windows NO_WINDOWS = {1, 1};

static Windows windows_of(const Visit *visit, int axis)
{
    List kernel = read_list(visit, "kernel_shape", -1), strides = read_list(visit, "strides", -1);
    List dilations = read_list(visit, "dilations", -1);
    Shape weights = operand_shape(&visit->site, operand_with_role(visit->site.meaning, ROLE_WEIGHT));
    int at = axis - FIRST_SPATIAL_AXIS;
    if (at < 0 || at >= strides.count || (at < dilations.count && !dim_is(dilations.entries[at], 1)))
        return NO_WINDOWS;
    const Dim *width = at < kernel.count     ? kernel.entries[at]
                       : axis < weights.rank ? weights.sizes[axis].dim
                                             : NULL;
    return width && dim_is_constant(width) ? (Windows){width->constant, strides.entries[at]->constant}
                                           : NO_WINDOWS;
}

/* What a Pad pads for: the windows of the node after it, or else a multiple that exceeds its padding. */
static Windows windows_after(const Visit *pad, int axis, int64_t begin, int64_t end)
{
    int rank = operand_shape(&pad->site, 0).rank;
    Ids consumers = site_result(&pad->site, 0) == NO_ID
                        ? (Ids){0}
                        : view_consumers(pad->search->declared, site_result(&pad->site, 0));
    Visit next = consumers.count ? visit_of(pad->search, consumers.items[0]) : *pad;
    if (axis_use_at_rank(&next.site, 0, rank - 1, rank) == AXIS_WINDOW)
        return windows_of(&next, axis);
    int64_t multiple = LEAST_MULTIPLE;
    while (multiple <= end && multiple < GREATEST_MULTIPLE)
        multiple *= 2;
    return begin ? NO_WINDOWS : (Windows){multiple, multiple};
}

/* The least padding with which the windows cover all of the size and end at its edge. */
static const Dim *padding_for(DimPool *pool, const Dim *size, Windows windows)
{
    const Dim *rest =
        dim_modulo(pool, dim_subtract(pool, dim_constant(pool, 0), size), dim_constant(pool, windows.stride));
    return dim_add(pool, rest, dim_constant(pool, windows.width - windows.stride));
}

/*
 * Padding that is heavier at the end, and just completes the last window, is how exporters write "same" or
 * "up to a multiple" for one size. It may also be meant for every size, so the user is asked.
 */
bool repair_uneven_padding(Visit *visit)
{
    Changes *changes = visit->search->changes;
    DimPool *pool = visit->search->pool;
    bool is_pad = node_is(visit->site.node, "Pad");
    Shape from = operand_shape(&visit->site, 0);
    List pads = read_list(visit, "pads", is_pad ? 1 : -1);
    int first = is_pad ? 0 : FIRST_SPATIAL_AXIS, count = from.rank - first;
    if (count < 1 || pads.count != 2 * count || result_shape(&visit->site, 0).rank != from.rank ||
        visit->site.node->output_count != 1 || (is_pad && has_rank(operand_shape(&visit->site, 3))))
        return false;
    const Dim *changed[2 * LIMIT_RANK] = {0}, *baked = NULL;
    for (int i = 0; i < count; i++) {
        const Dim *size = from.sizes[first + i].dim;
        int64_t begin = pads.entries[i]->constant, end = pads.entries[i + count]->constant;
        if (!dim_is_constant(pads.entries[i]) || !dim_is_constant(pads.entries[i + count]) || begin < 0 ||
            end <= begin || end > INT32_MAX || !dim_is_constant(dim_new(changes, size)))
            continue;
        Windows windows = is_pad ? windows_after(visit, i, begin, end) : windows_of(visit, first + i);
        const Dim *total =
            windows.stride > 1 && windows.width >= windows.stride ? padding_for(pool, size, windows) : NULL;
        if (!total || !dim_is(dim_old(changes, total), begin + end) ||
            dim_is(dim_new(changes, total), begin + end))
            continue;
        baked = size;
        changed[i] = windows.width > windows.stride ? dim_floor_divide(pool, total, dim_constant(pool, 2))
                                                    : pads.entries[i];
        changed[i + count] = dim_subtract(pool, total, changed[i]);
    }
    if (!baked)
        return false;
    unpin_sizes(visit);
    Fix fix = list_fix(visit, baked, "padding", pads);
    if (!choose_list_or_keep(visit, fix, pads, changed))
        refuse_unwritable(visit, fix, pads);
    return true;
}
