#include "repair/padding.h"

#include <string.h>

#include "base/limits.h"
#include "repair/choose.h"
#include "repair/earlier_sizes.h"
#include "repair/pinned_sizes.h"
#include "repair/repairs.h"
#include "repair/window.h"

/* Padding to a multiple is looked for among the powers of two in this range. */
enum { LEAST_MULTIPLE = 4, GREATEST_MULTIPLE = 128 };
/* Padding for a window seldom ends on a multiple of this by chance. */
enum { ROUND_SIZE = 16 };

typedef struct {
    enum {
        UNCHANGED,
        /* These complete the last of some windows. */
        REFITTED,     /* The node's own, or the next node's; if it has no strides, as POWER_OF_TWO. */
        POWER_OF_TWO, /* The least that exceeds the padding, doubled `number` times; or 2 if that is -1. */
        DIVISOR, /* Of the divisors of the padded size that are no power of two, the one of rank `number`. */
        /* These fill the axes up. */
        FIXED_SIZE,
        SQUARE,
        CENTRED, /* To a multiple of `number`. */
        EARLIER_SIZE,
    } kind;
    int number;
} Reading;

/* Recipes store their order. A convolution or a pool has only the first two. */
static const Reading READINGS[] = {
    {REFITTED},        {UNCHANGED},        {POWER_OF_TWO, 1}, {POWER_OF_TWO, 2}, {POWER_OF_TWO, 3},
    {POWER_OF_TWO, 4}, {POWER_OF_TWO, 5},  {DIVISOR, 0},      {DIVISOR, 1},      {DIVISOR, 2},
    {FIXED_SIZE},      {SQUARE},           {CENTRED, 16},     {CENTRED, 32},     {CENTRED, 64},
    {POWER_OF_TWO, 0}, {POWER_OF_TWO, -1}, {CENTRED, 8},      {EARLIER_SIZE}};

static int count_readings(const Padding *padding)
{
    return padding->form == WINDOW_PADS ? 2 : COUNT_OF(READINGS);
}

static bool completes_windows(Reading reading)
{
    return reading.kind == REFITTED || reading.kind == POWER_OF_TWO || reading.kind == DIVISOR;
}

typedef struct {
    int64_t width, stride;
} Windows;

static const Windows NO_WINDOWS = {1, 1};

static Windows windows_of(const Visit *visit, int axis)
{
    Window window = window_along(visit, axis);
    return window.width && window.stride && window.dilation == 1 ? (Windows){window.width, window.stride}
                                                                 : NO_WINDOWS;
}

/* The divisor of that rank among those of every padded size that exceed the padding, such as a window of 7;
 * or 1. */
static int64_t other_multiple(const Visit *visit, const Padding *padding, int rank)
{
    Changes *changes = visit->search->changes;
    int64_t padded[LIMIT_RANK], least = 2, greatest = 0;
    int count = 0;
    for (int i = 0; i < padding->count; i++) {
        const Dim *size = unpadded_size(visit, padding, i), *end = padding->pads.entries[i + padding->count];
        const Dim *total = dim_old(changes, padded_size(visit, padding, i));
        if (!dim_varies(changes, size) || dim_holds_batch(changes, size) || !dim_is_constant(total) ||
            !dim_is_constant(end) || !(padding->empty || end->constant > 0))
            continue;
        greatest = padded[count++] = total->constant;
        least = end->constant > least ? end->constant : least;
    }
    for (int64_t multiple = least + 1; multiple <= greatest;
         multiple = multiple < GREATEST_MULTIPLE || multiple == greatest ? multiple + 1 : greatest) {
        bool divides = multiple & (multiple - 1);
        for (int i = 0; i < count; i++)
            divides &= padded[i] % multiple == 0;
        if (divides && !rank--)
            return multiple;
    }
    return 1;
}

/* The windows that the only node after a Pad slides along the axis; or none. */
static Windows windows_after(const Visit *pad, const Padding *padding, int axis)
{
    Visit next = visit_of_reader(pad);
    return padding->form != FUSED_PAD &&
                   axis_use_at_rank(&next.site, 0, padding->count - 1, padding->count) == AXIS_WINDOW
               ? windows_of(&next, axis)
               : NO_WINDOWS;
}

/* What that axis is padded for in the reading. */
static Windows windows_meant(const Visit *visit, const Padding *padding, int index, Reading reading)
{
    if (padding->form == WINDOW_PADS)
        return windows_of(visit, padding->first + index);
    Windows next = reading.kind == REFITTED ? windows_after(visit, padding, index) : NO_WINDOWS;
    if (next.stride > 1)
        return next;
    int64_t multiple = LEAST_MULTIPLE;
    for (int i = 0; i < padding->count; i++)
        while (dim_varies(visit->search->changes, unpadded_size(visit, padding, i)) &&
               multiple <= padding->pads.entries[i + padding->count]->constant &&
               multiple < GREATEST_MULTIPLE)
            multiple *= 2;
    if (reading.kind == DIVISOR)
        multiple = other_multiple(visit, padding, reading.number);
    else if (reading.number < 0)
        multiple = 2;
    else
        multiple = multiple << reading.number > GREATEST_MULTIPLE ? 1 : multiple << reading.number;
    return padding->pads.entries[index]->constant ? NO_WINDOWS : (Windows){multiple, multiple};
}

/* The least padding with which the windows cover all of the size and end at its edge. */
static const Dim *padding_for(DimPool *pool, const Dim *size, Windows windows)
{
    const Dim *stride = dim_constant(pool, windows.stride);
    const Dim *count =
        dim_floor_divide(pool, dim_add(pool, size, dim_constant(pool, windows.stride - 1)), stride);
    return dim_add(pool, dim_subtract(pool, dim_multiply(pool, count, stride), size),
                   dim_constant(pool, windows.width - windows.stride));
}

typedef struct {
    const Dim *changed[2 * LIMIT_RANK];
    const Dim *size; /* Of an axis whose padding changes; NULL if there is none. */
    Windows windows;
    bool restores;   /* The padded size of some axis is the old one. */
    bool complete;   /* The windows explain the padding of every axis. */
    bool shows_same; /* On some axis it is uneven "same" padding. */
} NewPadding;

static NewPadding new_padding(const Visit *visit, const Padding *padding, Reading reading)
{
    Changes *changes = visit->search->changes;
    DimPool *pool = visit->search->pool;
    NewPadding result = {.complete = true};
    /* Padding that is uneven on one axis was worked out for the others too, and "same" padding for all
     * layers. */
    bool any_uneven = visit->search->has_same_padding;
    /* A layer that always pads evenly with zeros needs no Pad for it. */
    any_uneven |= padding->form == PAD_NODE && reading.kind == REFITTED &&
                  strcmp(site_string(&visit->site, "mode", "constant"), "constant") == 0;
    for (int i = 0; i < padding->count; i++)
        any_uneven |=
            padding->pads.entries[i]->constant < padding->pads.entries[i + padding->count]->constant;
    for (int i = 0; i < padding->count; i++) {
        const Dim *size = unpadded_size(visit, padding, i);
        const Dim *before = padding->pads.entries[i], *after = padding->pads.entries[i + padding->count];
        int64_t begin = before->constant, end = after->constant;
        /* Padding that makes up for a cut, as in a shift by one token, gives the input's size at any size. */
        bool makes_up = !padding->empty && padding->form != WINDOW_PADS &&
                        padded_size(visit, padding, i)->kind == DIM_SYMBOL;
        bool is_trace = !makes_up && dim_is_constant(before) && dim_is_constant(after) && begin >= 0 &&
                        end <= INT32_MAX &&
                        (end != begin || ((padding->empty || any_uneven) && !dim_holds_batch(changes, size)));
        Windows windows = is_trace ? windows_meant(visit, padding, i, reading) : NO_WINDOWS;
        const Dim *total =
            windows.stride > 1 && windows.width >= windows.stride ? padding_for(pool, size, windows) : NULL;
        /* A causal layer has all of the windows' overlap in front, and the end only completes the last one.
         */
        bool causal = begin > end;
        bool explained = total && dim_is(dim_old(changes, total), begin + end) &&
                         (!causal || begin == windows.width - windows.stride);
        result.complete &= explained && !causal;
        /* An image is not padded to a multiple on one side only. */
        if (!explained && is_trace && end > begin && windows.stride > 1 && windows.width == windows.stride &&
            dim_is_resized(changes, size))
            return (NewPadding){.shows_same = result.shows_same};
        result.shows_same |= explained && end > begin && windows.width > windows.stride;
        if (!explained || dim_is(dim_new(changes, total), begin + end))
            continue;
        result.size = size;
        result.windows = windows;
        result.restores |=
            dim_new(changes, dim_add(pool, size, total)) == dim_old(changes, dim_add(pool, size, total));
        result.changed[i] = windows.width > windows.stride && !causal
                                ? dim_floor_divide(pool, total, dim_constant(pool, 2))
                                : before;
        result.changed[i + padding->count] = dim_subtract(pool, total, result.changed[i]);
    }
    return result;
}

static bool is_padded_length(const Visit *visit, const Padding *padding, int axis)
{
    Changes *changes = visit->search->changes;
    const Dim *size = unpadded_size(visit, padding, axis);
    const Dim *begin = padding->pads.entries[axis], *end = padding->pads.entries[axis + padding->count];
    return dim_varies(changes, size) && !dim_holds_batch(changes, size) &&
           dim_is_constant(dim_old(changes, size)) && dim_is_constant(begin) && dim_is_constant(end) &&
           begin->constant >= 0 && begin->constant <= end->constant && end->constant <= INT32_MAX;
}

/* How much is added to that axis, in a reading that fills it up. */
static const Dim *filling(const Visit *visit, const Padding *padding, int axis, Reading reading)
{
    DimPool *pool = visit->search->pool;
    Shape from = operand_shape(&visit->site, 0);
    const Dim *size = from.sizes[axis].dim, *most = dim_constant(pool, 0);
    const Dim *old = dim_old(visit->search->changes, padded_size(visit, padding, axis));
    if (reading.kind == FIXED_SIZE)
        return dim_subtract(pool, old, size);
    if (reading.kind == CENTRED)
        return padding_for(pool, size, (Windows){reading.number, reading.number});
    if (reading.kind == EARLIER_SIZE) {
        Matches matches = match_earlier_sizes(visit->search, old, size, -1, 0);
        return matches.count ? dim_subtract(pool, matches.dims[matches.count - 1], size) : most;
    }
    for (int i = 0; i < padding->count; i++)
        if (is_padded_length(visit, padding, i))
            most = dim_max(pool, most, dim_subtract(pool, from.sizes[i].dim, size));
    return most;
}

/* Fills every changed axis, at its end or on both sides. False unless that gives the old padding. */
static bool fill_axes(const Visit *visit, const Padding *padding, Reading reading, const Dim **changed)
{
    Changes *changes = visit->search->changes;
    DimPool *pool = visit->search->pool;
    bool centred = false, any = false;
    for (int i = 0; i < padding->count; i++)
        centred |= !dim_is(padding->pads.entries[i], 0);
    for (int i = 0; i < padding->count && (centred || reading.kind != CENTRED); i++) {
        if (!is_padded_length(visit, padding, i))
            continue;
        const Dim *total = filling(visit, padding, i, reading);
        const Dim *begin = changed[i] =
            centred ? dim_floor_divide(pool, total, dim_constant(pool, 2)) : padding->pads.entries[i];
        const Dim *end = changed[i + padding->count] = dim_subtract(pool, total, begin);
        if (dim_old(changes, begin) != padding->pads.entries[i] ||
            dim_old(changes, end) != padding->pads.entries[i + padding->count])
            return false;
        any |= dim_is_resized(changes, total);
    }
    return any;
}

static bool apply_filling(Visit *visit, const Padding *padding, Reading reading, Candidate *candidate)
{
    const Dim *changed[2 * LIMIT_RANK] = {0};
    if (!fill_axes(visit, padding, reading, changed))
        return false;
    candidate->text = write_padding(visit, padding, changed);
    candidate->unproven = reading.kind == FIXED_SIZE;
    candidate->words =
        reading.kind == FIXED_SIZE     ? "up to a fixed size"
        : reading.kind == EARLIER_SIZE ? "up to the size of an earlier tensor"
        : reading.kind == SQUARE
            ? "up to a square"
            : arena_format(visit->search->scratch, "on both sides, up to a multiple of %d", reading.number);
    return candidate->text;
}

static bool apply_padding(Visit *visit, const void *context, int index, Candidate *candidate)
{
    const Padding *padding = context;
    Reading reading = READINGS[index];
    if (reading.kind == UNCHANGED) {
        *candidate = (Candidate){AS_IT_IS, .words = "the same padding at every size"};
        return true;
    }
    if (!completes_windows(reading))
        return apply_filling(visit, padding, reading, candidate);
    NewPadding result = new_padding(visit, padding, reading);
    if (!result.size)
        return false;
    bool same = result.windows.width > result.windows.stride;
    candidate->words = same ? "\"same\" padding, which completes the last window"
                            : arena_format(visit->search->scratch, "up to a multiple of %jd",
                                           (intmax_t)result.windows.stride);
    candidate->unproven = result.restores && !same;
    candidate->text = write_padding(visit, padding, result.changed);
    if (candidate->text || padding->form != WINDOW_PADS || !same || !result.complete)
        return candidate->text;
    /* An attribute holds no formula, but this one has a name. */
    static const char *const upper = "SAME_UPPER";
    drop_attribute(visit, "pads");
    set_attribute(visit,
                  (Attribute){.name = "auto_pad", .kind = ATTRIBUTE_STRING, .count = 1, .strings = &upper});
    candidate->text = "auto_pad SAME_UPPER";
    return true;
}

/*
 * Padding on both sides is as a rule the same at every size, unless it is uneven, or makes the size round or
 * the image square. Returns the size of such an axis, or NULL.
 */
static const Dim *centred_axis(const Visit *visit, const Padding *padding)
{
    Changes *changes = visit->search->changes;
    bool makes_square =
        !padding->empty && fill_axes(visit, padding, (Reading){SQUARE}, (const Dim * [2 * LIMIT_RANK]){0});
    for (int i = 0; i < padding->count; i++) {
        if (!is_padded_length(visit, padding, i) || dim_is(padding->pads.entries[i], 0))
            continue;
        const Dim *size = unpadded_size(visit, padding, i);
        int64_t begin = padding->pads.entries[i]->constant,
                end = padding->pads.entries[i + padding->count]->constant;
        bool is_round = (dim_old(changes, size)->constant % ROUND_SIZE + 2 * begin) % ROUND_SIZE == 0 &&
                        2 * begin % ROUND_SIZE;
        /* Windows that do not overlap need no padding at both ends. */
        Windows next = windows_after(visit, padding, i);
        bool is_needless = next.stride > 1 && next.width == next.stride;
        if (makes_square || (dim_is_resized(changes, size) && (begin != end || is_round || is_needless)))
            return size;
    }
    return NULL;
}

bool has_uneven_padding(const View *view)
{
    for (NodeId id = 0; id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        const Attribute *pads = node->removed ? NULL : node_attribute(node, "pads"),
                        *strides = pads && pads->ints ? node_attribute(node, "strides") : NULL;
        for (int i = 0; strides && strides->ints && pads->count == 2 * strides->count && i < strides->count;
             i++)
            if (strides->ints[i] > 1 && pads->ints[i] < pads->ints[i + strides->count])
                return true;
    }
    return false;
}

void ask_about_padding(Visit *visit, const Padding *padding, Fix fix)
{
    unpin_sizes(visit);
    /* If no other padding can be written, keeping this one is still a guess. */
    bool unproven = padding->pads.attribute && !padding->empty && !dim_is_constant(fix.change->new_dim);
    choose_repair(visit, fix, (Candidates){count_readings(padding), apply_padding, padding, unproven});
}

/* The first changed size that is padded, or NULL. */
static const Dim *first_padded_size(const Visit *visit, const Padding *padding)
{
    for (int i = 0; i < padding->count; i++) {
        const Dim *size = unpadded_size(visit, padding, i);
        if (dim_is_resized(visit->search->changes, size) && padded_size(visit, padding, i) != size)
            return size;
    }
    return NULL;
}

bool repair_uneven_padding(Visit *visit)
{
    Padding padding;
    if (!read_padding(visit, &padding))
        return false;
    const Dim *size = NULL;
    const char *doubt = NULL;
    for (int i = 0; !size && i < count_readings(&padding); i++) {
        NewPadding result =
            completes_windows(READINGS[i]) ? new_padding(visit, &padding, READINGS[i]) : (NewPadding){0};
        visit->search->has_same_padding |= result.shows_same;
        size = result.size;
    }
    if (padding.form == FUSED_PAD) {
        size = first_padded_size(visit, &padding);
        doubt = "that is more than the kernel needs, as when a Pad has been merged into the node";
    } else if (!size && padding.form == PAD_NODE) {
        size = centred_axis(visit, &padding);
        doubt = "it may centre the input in a fixed size, in a multiple of one, or in a square";
    }
    if (!size)
        return false;
    Fix fix = list_fix(visit, size, "padding", read_list(visit, "pads", padding.pads.operand));
    fix.doubt = doubt;
    ask_about_padding(visit, &padding, fix);
    return true;
}
