/*
 * Padding that is heavier at the end, or empty, and just completes the last window is how exporters write
 * "same" or "up to a multiple" for one size. It may also be meant for every size, so the user is asked.
 */
#include "base/limits.h"
#include "repair/choose.h"
#include "repair/pinned_sizes.h"
#include "repair/repairs.h"
#include "repair/window.h"

/* Padding to a multiple is looked for among the powers of two in this range. */
enum { LEAST_MULTIPLE = 4, GREATEST_MULTIPLE = 128 };
/* Padding for a window seldom ends on a multiple of this by chance. */
enum { ROUND_SIZE = 16 };
/*
 * The readings; recipes store their order. From LARGER_MULTIPLE on, each is for a multiple twice as large.
 * From OTHER_MULTIPLE on, each is for the next divisor of the padded size that is no power of two.
 * From CENTRED_MULTIPLE on, each is for a multiple twice as large, starting at ROUND_SIZE.
 */
enum {
    REFITTED,
    UNCHANGED,
    LARGER_MULTIPLE,
    OTHER_MULTIPLE = LARGER_MULTIPLE + 5,
    FIXED_SIZE = OTHER_MULTIPLE + 3,
    SQUARE,
    CENTRED_MULTIPLE,
    SMALLEST_MULTIPLE = CENTRED_MULTIPLE + 3, /* REFITTED is that too, unless a node with strides follows. */
    READINGS
};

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

typedef struct {
    List pads;
    bool is_pad; /* Else a convolution or a pool, which pads only its spatial axes. */
    bool empty;  /* All its entries are 0. */
    int first, count;
} Padding;

/* The divisor of that rank among those of every padded size that exceed the padding, such as a window of 7;
 * or 1. */
static int64_t other_multiple(const Visit *visit, const Padding *padding, int rank)
{
    Changes *changes = visit->search->changes;
    int64_t padded[LIMIT_RANK], least = 2, greatest = 0;
    int count = 0;
    for (int i = 0; i < padding->count; i++) {
        const Dim *size = operand_shape(&visit->site, 0).sizes[i].dim,
                  *end = padding->pads.entries[i + padding->count];
        const Dim *total = dim_old(changes, result_shape(&visit->site, 0).sizes[i].dim);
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

/* What a Pad pads for: the windows of the node after it, or else a multiple that exceeds all of its padding.
 */
static Windows windows_after(const Visit *pad, const Padding *padding, int axis, int reading)
{
    int rank = operand_shape(&pad->site, 0).rank;
    Ids consumers = site_result(&pad->site, 0) == NO_ID
                        ? (Ids){0}
                        : view_consumers(pad->search->declared, site_result(&pad->site, 0));
    Visit next = consumers.count ? visit_of(pad->search, consumers.items[0]) : *pad;
    Windows windows =
        axis_use_at_rank(&next.site, 0, rank - 1, rank) == AXIS_WINDOW ? windows_of(&next, axis) : NO_WINDOWS;
    if (windows.stride > 1 && reading == REFITTED)
        return windows;
    int64_t multiple = LEAST_MULTIPLE;
    for (int i = 0; i < padding->count; i++)
        while (dim_varies(pad->search->changes, operand_shape(&pad->site, 0).sizes[i].dim) &&
               multiple <= padding->pads.entries[i + padding->count]->constant &&
               multiple < GREATEST_MULTIPLE)
            multiple *= 2;
    multiple <<= reading == REFITTED || reading == SMALLEST_MULTIPLE ? 0 : reading - UNCHANGED;
    return padding->pads.entries[axis]->constant || multiple > GREATEST_MULTIPLE
               ? NO_WINDOWS
               : (Windows){multiple, multiple};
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
    bool restores; /* The padded size of some axis is the old one. */
    bool complete; /* The windows explain the padding of every axis. */
} NewPadding;

static NewPadding new_padding(const Visit *visit, const Padding *padding, int reading)
{
    Changes *changes = visit->search->changes;
    DimPool *pool = visit->search->pool;
    NewPadding result = {.complete = true};
    int64_t multiple = reading >= OTHER_MULTIPLE && reading < FIXED_SIZE
                           ? other_multiple(visit, padding, reading - OTHER_MULTIPLE)
                           : 0;
    /* Padding that is uneven on one axis was worked out for the others too, and "same" padding for all
     * layers. */
    bool any_uneven = visit->search->has_same_padding;
    for (int i = 0; i < padding->count; i++)
        any_uneven |=
            padding->pads.entries[i]->constant < padding->pads.entries[i + padding->count]->constant;
    for (int i = 0; i < padding->count; i++) {
        const Dim *size = operand_shape(&visit->site, 0).sizes[padding->first + i].dim;
        const Dim *before = padding->pads.entries[i], *after = padding->pads.entries[i + padding->count];
        int64_t begin = before->constant, end = after->constant;
        /* Padding that makes up for a cut, as in a shift by one token, gives the input's size at any size. */
        bool makes_up = !padding->empty && padding->is_pad &&
                        result_shape(&visit->site, 0).sizes[i].dim->kind == DIM_SYMBOL;
        bool is_trace = !makes_up && dim_is_constant(before) && dim_is_constant(after) && begin >= 0 &&
                        end <= INT32_MAX &&
                        (end != begin || ((padding->empty || any_uneven) && !dim_holds_batch(changes, size)));
        Windows windows = !is_trace         ? NO_WINDOWS
                          : multiple        ? (begin ? NO_WINDOWS : (Windows){multiple, multiple})
                          : padding->is_pad ? windows_after(visit, padding, i, reading)
                                            : windows_of(visit, padding->first + i);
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
            return (NewPadding){0};
        visit->search->has_same_padding |= explained && end > begin && windows.width > windows.stride;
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
    const Dim *size = operand_shape(&visit->site, 0).sizes[axis].dim;
    const Dim *begin = padding->pads.entries[axis], *end = padding->pads.entries[axis + padding->count];
    return dim_varies(changes, size) && !dim_holds_batch(changes, size) &&
           dim_is_constant(dim_old(changes, size)) && dim_is_constant(begin) && dim_is_constant(end) &&
           begin->constant >= 0 && begin->constant <= end->constant && end->constant <= INT32_MAX;
}

/* How much a Pad adds to that axis, in a reading from FIXED_SIZE on. */
static const Dim *filling(const Visit *visit, const Padding *padding, int axis, int reading)
{
    DimPool *pool = visit->search->pool;
    Shape from = operand_shape(&visit->site, 0);
    const Dim *size = from.sizes[axis].dim, *most = dim_constant(pool, 0);
    if (reading == FIXED_SIZE)
        return dim_subtract(
            pool, dim_old(visit->search->changes, result_shape(&visit->site, 0).sizes[axis].dim), size);
    if (reading >= CENTRED_MULTIPLE) {
        int64_t multiple = ROUND_SIZE << (reading - CENTRED_MULTIPLE);
        return padding_for(pool, size, (Windows){multiple, multiple});
    }
    for (int i = 0; i < padding->count; i++)
        if (is_padded_length(visit, padding, i))
            most = dim_max(pool, most, dim_subtract(pool, from.sizes[i].dim, size));
    return most;
}

/* Fills every changed axis, at its end or on both sides. False unless that gives the old padding. */
static bool fill_axes(const Visit *visit, const Padding *padding, int reading, const Dim **changed)
{
    Changes *changes = visit->search->changes;
    DimPool *pool = visit->search->pool;
    bool centred = false, any = false;
    for (int i = 0; i < padding->count; i++)
        centred |= !dim_is(padding->pads.entries[i], 0);
    for (int i = 0; i < padding->count && (centred || reading < CENTRED_MULTIPLE); i++) {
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

static bool apply_filling(Visit *visit, const Padding *padding, int reading, Candidate *candidate)
{
    const Dim *changed[2 * LIMIT_RANK] = {0};
    if (!fill_axes(visit, padding, reading, changed))
        return false;
    candidate->text = write_list(visit, padding->pads, changed);
    candidate->unproven = reading == FIXED_SIZE;
    candidate->words = reading == FIXED_SIZE ? "up to a fixed size"
                       : reading == SQUARE
                           ? "up to a square"
                           : arena_format(visit->search->scratch, "on both sides, up to a multiple of %d",
                                          ROUND_SIZE << (reading - CENTRED_MULTIPLE));
    return candidate->text;
}

static bool apply_padding(Visit *visit, const void *context, int index, Candidate *candidate)
{
    const Padding *padding = context;
    if (index == UNCHANGED) {
        *candidate = (Candidate){AS_IT_IS, .words = "the same padding at every size"};
        return true;
    }
    if (index >= FIXED_SIZE && index != SMALLEST_MULTIPLE)
        return apply_filling(visit, padding, index, candidate);
    NewPadding result = new_padding(visit, padding, index);
    if (!result.size)
        return false;
    bool same = result.windows.width > result.windows.stride;
    candidate->words = same ? "\"same\" padding, which completes the last window"
                            : arena_format(visit->search->scratch, "up to a multiple of %jd",
                                           (intmax_t)result.windows.stride);
    candidate->unproven = result.restores && !same;
    candidate->text = write_list(visit, padding->pads, result.changed);
    if (candidate->text || padding->is_pad || !same || !result.complete)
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
        !padding->empty && fill_axes(visit, padding, SQUARE, (const Dim * [2 * LIMIT_RANK]){0});
    for (int i = 0; i < padding->count; i++) {
        if (!is_padded_length(visit, padding, i) || dim_is(padding->pads.entries[i], 0))
            continue;
        const Dim *size = operand_shape(&visit->site, 0).sizes[i].dim;
        int64_t begin = padding->pads.entries[i]->constant,
                end = padding->pads.entries[i + padding->count]->constant;
        bool is_round = (dim_old(changes, size)->constant % ROUND_SIZE + 2 * begin) % ROUND_SIZE == 0 &&
                        2 * begin % ROUND_SIZE;
        if (makes_square || (dim_is_resized(changes, size) && (begin != end || is_round)))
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

bool repair_uneven_padding(Visit *visit)
{
    bool is_pad = node_is(visit->site.node, "Pad");
    int rank = operand_shape(&visit->site, 0).rank, first = is_pad ? 0 : FIRST_SPATIAL_AXIS;
    Padding padding = {read_list(visit, "pads", is_pad ? 1 : -1), is_pad, is_pad, first, rank - first};
    if (padding.count < 1 || padding.pads.count != 2 * padding.count ||
        result_shape(&visit->site, 0).rank != rank || visit->site.node->output_count != 1 ||
        (is_pad && has_rank(operand_shape(&visit->site, 3))))
        return false;
    for (int i = 0; i < padding.pads.count; i++)
        padding.empty &= dim_is(padding.pads.entries[i], 0);
    int readings = is_pad ? READINGS : LARGER_MULTIPLE;
    const Dim *size = NULL;
    for (int reading = 0; !size && reading < readings; reading++)
        if (reading != UNCHANGED && (reading < FIXED_SIZE || reading == SMALLEST_MULTIPLE))
            size = new_padding(visit, &padding, reading).size;
    const Dim *centred = !size && is_pad ? centred_axis(visit, &padding) : NULL;
    size = size ? size : centred;
    if (!size)
        return false;
    unpin_sizes(visit);
    Fix fix = list_fix(visit, size, "padding", padding.pads);
    /* If no other padding can be written, keeping this one is still a guess. */
    bool unproven =
        (padding.pads.attribute && !dim_is_constant(dim_new(visit->search->changes, size)) && !padding.empty);
    if (centred)
        fix.doubt = "it may centre the input in a fixed size, in a multiple of one, or in a square";
    choose_repair(visit, fix, (Candidates){readings, apply_padding, &padding, unproven});
    return true;
}
