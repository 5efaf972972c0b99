#include "repair/padding_form.h"

#include "base/limits.h"
#include "repair/constants.h"
#include "repair/window.h"

static Padding no_padding(const Visit *visit, PaddingForm form)
{
    int rank = operand_shape(&visit->site, 0).rank;
    List pads = {NULL, -1, 2 * rank, NEW_ARRAY(visit->search->scratch, const Dim *, 2 * rank)};
    for (int i = 0; i < pads.count; i++)
        pads.entries[i] = dim_constant(visit->search->pool, 0);
    return (Padding){form, pads, 0, rank};
}

/* No "same", causal or full convolution has so much padding on that axis. */
static bool exceeds_kernel(int64_t begin, int64_t end, int64_t reach)
{
    return begin == end ? end > reach : begin + end > reach;
}

/* Splits a Conv's pads into its own, taken to be even, and the rest. If there is a rest, that is the padding.
 */
static void read_fused_pad(const Visit *visit, List pads, Padding *padding)
{
    Padding fused = no_padding(visit, FUSED_PAD);
    bool any = false;
    for (int axis = FIRST_SPATIAL_AXIS; axis < fused.count; axis++) {
        Window window = window_along(visit, axis);
        int64_t begin = pads.entries[axis - FIRST_SPATIAL_AXIS]->constant,
                end = pads.entries[axis - FIRST_SPATIAL_AXIS + pads.count / 2]->constant, reach;
        if (window.width < 1 || __builtin_mul_overflow(window.width - 1, window.dilation, &reach) ||
            reach < 0 || begin < 0 || end < 0 || begin > INT32_MAX || end > INT32_MAX)
            return;
        if (!exceeds_kernel(begin, end, reach))
            continue;
        int64_t own = begin < reach / 2 || end < reach / 2 ? 0 : reach / 2;
        fused.pads.entries[axis] = dim_constant(visit->search->pool, begin - own);
        fused.pads.entries[axis + fused.count] = dim_constant(visit->search->pool, end - own);
        any |= dim_is_resized(visit->search->changes, unpadded_size(visit, &fused, axis));
    }
    *padding = any ? fused : *padding;
}

bool read_padding(const Visit *visit, Padding *padding)
{
    bool is_pad = node_is(visit->site.node, "Pad");
    int rank = operand_shape(&visit->site, 0).rank, first = is_pad ? 0 : FIRST_SPATIAL_AXIS;
    List pads = read_list(visit, "pads", is_pad ? 1 : -1);
    *padding = (Padding){is_pad ? PAD_NODE : WINDOW_PADS, pads, first, rank - first, is_pad};
    if (padding->count < 1 || pads.count != 2 * padding->count ||
        result_shape(&visit->site, 0).rank != rank || visit->site.node->output_count != 1 ||
        (is_pad && has_rank(operand_shape(&visit->site, 3))))
        return false;
    bool all_numbers = true;
    for (int i = 0; i < pads.count; i++) {
        padding->empty &= dim_is(pads.entries[i], 0);
        all_numbers &= dim_is_constant(pads.entries[i]);
    }
    if (all_numbers && node_is(visit->site.node, "Conv"))
        read_fused_pad(visit, pads, padding);
    return true;
}

static bool holds_only_zeros(Search *search, TensorId tensor)
{
    Arena *arena = arena_child(search->scratch);
    const Dense *values = constant_behind(search, arena, tensor).values;
    bool zeros = values && values->count && values->items[0] == 0 && dense_is_uniform(values);
    arena_destroy(arena);
    return zeros;
}

bool read_joined_zeros(const Visit *visit, int axis, Padding *padding)
{
    const Site *site = &visit->site;
    if (site->node->input_count != 2 || !is_number(operand_shape(site, 1).sizes[axis]) ||
        !element_is_float(operand_fact(site, 0)->element) ||
        result_shape(site, 0).rank != operand_shape(site, 0).rank ||
        !holds_only_zeros(visit->search, site_operand(site, 1)))
        return false;
    *padding = no_padding(visit, JOINED_ZEROS);
    padding->pads.entries[axis + padding->count] = operand_shape(site, 1).sizes[axis].dim;
    return true;
}

const Dim *unpadded_size(const Visit *visit, const Padding *padding, int index)
{
    return operand_shape(&visit->site, 0).sizes[padding->first + index].dim;
}

const Dim *padded_size(const Visit *visit, const Padding *padding, int index)
{
    DimPool *pool = visit->search->pool;
    return dim_add(
        pool, unpadded_size(visit, padding, index),
        dim_add(pool, padding->pads.entries[index], padding->pads.entries[index + padding->count]));
}

/* Leaves the Conv with only its own padding. */
static void remove_fused_pad(Visit *visit, const Padding *padding)
{
    List pads = read_list(visit, "pads", -1);
    const Dim *own[2 * LIMIT_RANK];
    for (int i = 0; i < pads.count; i++) {
        int side = i / (pads.count / 2), axis = FIRST_SPATIAL_AXIS + i % (pads.count / 2);
        own[i] = dim_subtract(visit->search->pool, pads.entries[i],
                              padding->pads.entries[side * padding->count + axis]);
    }
    write_list(visit, pads, own);
}

const char *write_padding(Visit *visit, const Padding *padding, const Dim *const *changed)
{
    if (padding->form == PAD_NODE || padding->form == WINDOW_PADS)
        return write_list(visit, padding->pads, changed);
    const Dim *pads[2 * LIMIT_RANK];
    for (int i = 0; i < padding->pads.count; i++)
        pads[i] = changed[i] ? changed[i] : padding->pads.entries[i];
    SizeBuilder sizes = helpers_of(visit);
    const char *name = helper_name(visit, 0, "padded");
    TensorId padded = build_pad(&sizes, name, site_operand(&visit->site, 0), padding->count, pads);
    if (padded == NO_ID)
        return NULL;
    if (padding->form == FUSED_PAD)
        remove_fused_pad(visit, padding);
    else
        become(visit, "Identity", 1);
    set_operand(visit, 0, padded);
    return arena_format(visit->search->scratch, "a Pad of %s", list_text(visit, padding->pads.count, pads));
}
