/* A Resize to sizes that were worked out for the old image. */
#include <string.h>

#include "base/limits.h"
#include "repair/choose.h"
#include "repair/earlier_sizes.h"
#include "repair/repairs.h"
#include "repair/window.h"

enum { SIZES_OPERAND = 3, LARGEST_DIVISOR = 4, LARGEST_STRIDE = 32 };

static const int64_t STRIDES[] = {14, 16, 32, 64};

/* One reading: the new entries, and NULL for those that stay. */
typedef struct {
    const Dim **changed;
    bool any, sure;
    const char *words;
} NewSizes;

typedef struct {
    Visit *visit;
    List sizes;
    int rank;
    int axes[LIMIT_RANK];        /* Of each entry. */
    const Dim *from[LIMIT_RANK]; /* The operand's size on that axis. */
    bool open[LIMIT_RANK]; /* The operand varies there, and the entry is another number than its old size. */
    VECTOR(NewSizes) readings;
} Resizing;

/* The entries become `chosen` where that has one. Any other follows the operand's size if it equalled it, and
 * else stays. */
static void offer(Resizing *resizing, const Dim *const *chosen, bool sure, const char *words)
{
    Search *search = resizing->visit->search;
    NewSizes reading = {NEW_ARRAY(search->scratch, const Dim *, resizing->sizes.count), .sure = sure,
                        .words = words};
    for (int i = 0; i < resizing->sizes.count; i++) {
        const Dim *from = resizing->from[i], *entry = resizing->sizes.entries[i];
        bool follows = from != entry && dim_old(search->changes, from) == entry;
        reading.changed[i] = chosen && chosen[i] ? chosen[i] : follows ? from : NULL;
        reading.any |= reading.changed[i] && reading.changed[i] != entry;
    }
    if (!reading.any || can_write_list(resizing->visit, resizing->sizes, reading.changed))
        PUSH(search->scratch, resizing->readings, reading);
}

/* The size of a tensor that came before: a skip connection's, or the input image's. */
static void offer_matches(Resizing *resizing, bool sure)
{
    for (int match = 0; match < MOST_MATCHES; match++) {
        const Dim *chosen[LIMIT_RANK] = {0};
        for (int i = 0; i < resizing->sizes.count; i++) {
            if (!resizing->open[i])
                continue;
            Matches matches = match_earlier_sizes(resizing->visit->search, resizing->sizes.entries[i],
                                                  resizing->from[i], resizing->axes[i], resizing->rank);
            if (!matches.count)
                return;
            chosen[i] = matches.dims[match < matches.count ? match : matches.count - 1];
        }
        offer(resizing, chosen, sure, "back to the size of an earlier tensor");
    }
}

/* The same factor as before. */
static void offer_scale(Resizing *resizing, bool only_whole, bool sure)
{
    Search *search = resizing->visit->search;
    const Dim *chosen[LIMIT_RANK] = {0};
    for (int i = 0; i < resizing->sizes.count; i++) {
        const Dim *entry = resizing->sizes.entries[i], *old = dim_old(search->changes, resizing->from[i]);
        if (resizing->open[i] && only_whole && !dim_exact_quotient(search->pool, entry, old))
            return;
        if (resizing->open[i])
            chosen[i] =
                dim_floor_divide(search->pool, dim_multiply(search->pool, resizing->from[i], entry), old);
    }
    offer(resizing, chosen, sure, "by the same factor as before");
}

static void offer_fraction(Resizing *resizing, int divisor, bool rounded_up)
{
    Search *search = resizing->visit->search;
    const Dim *chosen[LIMIT_RANK] = {0};
    for (int i = 0; i < resizing->sizes.count; i++) {
        const Dim *from = dim_add(search->pool, resizing->from[i],
                                  dim_constant(search->pool, rounded_up ? divisor - 1 : 0));
        chosen[i] = resizing->open[i]
                        ? dim_floor_divide(search->pool, from, dim_constant(search->pool, divisor))
                        : NULL;
        if (chosen[i] && dim_old(search->changes, chosen[i]) != resizing->sizes.entries[i])
            return;
    }
    offer(resizing, chosen, false,
          arena_format(search->scratch, "to 1/%d of the size, rounded %s", divisor,
                       rounded_up ? "up" : "down"));
}

/* Whether the entry is a number, on an axis that is a changed height, width or length. */
static bool is_length(const Resizing *resizing, int index)
{
    Changes *changes = resizing->visit->search->changes;
    const Dim *from = resizing->from[index];
    return dim_varies(changes, from) && !dim_holds_batch(changes, from) &&
           dim_is_constant(dim_old(changes, from)) && dim_is_constant(resizing->sizes.entries[index]);
}

/* Offers size*top/bottom on every such axis, if that gives the old entries but for rounding. */
static void offer_ratio(Resizing *resizing, const Dim *top, const Dim *bottom, const char *words)
{
    Search *search = resizing->visit->search;
    DimPool *pool = search->pool;
    for (int to_nearest = 0; to_nearest < 2; to_nearest++) {
        const Dim *chosen[LIMIT_RANK] = {0}, *half = dim_floor_divide(pool, bottom, dim_constant(pool, 2));
        bool fits = true;
        for (int i = 0; i < resizing->sizes.count; i++) {
            if (!is_length(resizing, i))
                continue;
            const Dim *scaled = dim_multiply(pool, resizing->from[i], top);
            chosen[i] =
                resizing->from[i] == bottom
                    ? top
                    : dim_floor_divide(pool, to_nearest ? dim_add(pool, scaled, half) : scaled, bottom);
            fits &= dim_old(search->changes, chosen[i]) == resizing->sizes.entries[i];
        }
        if (fits)
            offer(resizing, chosen, false,
                  arena_format(search->scratch, "%s, rounded %s", words,
                               to_nearest ? "to the nearest" : "down"));
    }
}

/* An image that is not square, and keeps its proportions, was not simply given a fixed size. */
static void offer_proportions(Resizing *resizing)
{
    Search *search = resizing->visit->search;
    int last = resizing->sizes.count - 1;
    if (last < 1 || !is_length(resizing, last - 1) || !is_length(resizing, last))
        return;
    const Dim *height = resizing->from[last - 1], *width = resizing->from[last];
    int64_t excess = dim_old(search->changes, width)->constant - dim_old(search->changes, height)->constant;
    if (!excess)
        return;
    const Dim *const *entries = resizing->sizes.entries;
    int shorter = excess > 0 ? last - 1 : last, longer = excess > 0 ? last : last - 1;
    offer_ratio(resizing, entries[shorter], dim_min(search->pool, height, width),
                "the shorter side gets a fixed length");
    offer_ratio(resizing, entries[longer], dim_max(search->pool, height, width),
                "the longer side gets a fixed length");
    offer_ratio(resizing, entries[longer], dim_old(search->changes, resizing->from[longer]),
                "by the same factor as before");
}

/* A line of text gets a fixed height, whichever side is the shorter. */
static void offer_fixed_height(Resizing *resizing)
{
    int last = resizing->sizes.count - 1;
    if (last > 0 && is_length(resizing, last) &&
        resizing->sizes.entries[last - 1] != resizing->sizes.entries[last])
        offer_ratio(resizing, resizing->sizes.entries[last - 1], resizing->from[last - 1],
                    "the height is fixed, and the width keeps the proportions");
}

/* Exactly 3/2, 3/4 and the like. Whole factors and 1/2, 1/3 and 1/4 are offered elsewhere. */
static void offer_simple_ratios(Resizing *resizing)
{
    static const int RATIOS[][2] = {{3, 2}, {2, 3}, {4, 3}, {3, 4}, {5, 4}};
    Search *search = resizing->visit->search;
    const Dim *from = dim_old(search->changes, resizing->from[resizing->sizes.count - 1]);
    for (int i = 0; i < COUNT_OF(RATIOS); i++)
        if (dim_exact_quotient(search->pool, from, dim_constant(search->pool, RATIOS[i][1])))
            offer_ratio(resizing, dim_constant(search->pool, RATIOS[i][0]),
                        dim_constant(search->pool, RATIOS[i][1]),
                        arena_format(search->scratch, "to %d/%d of the size", RATIOS[i][0], RATIOS[i][1]));
}

/* A network that takes only multiples of its stride has the image resized to the next one. */
static void offer_multiples(Resizing *resizing, int count, const int64_t *strides)
{
    Search *search = resizing->visit->search;
    DimPool *pool = search->pool;
    for (int k = 0; k < 2 * count; k++) {
        bool up = k < count, fits = true, any = false;
        const Dim *chosen[LIMIT_RANK] = {0}, *stride = dim_constant(pool, strides[k % count]);
        for (int i = 0; i < resizing->sizes.count; i++) {
            if (!is_length(resizing, i))
                continue;
            const Dim *from =
                dim_add(pool, resizing->from[i], dim_constant(pool, up ? stride->constant - 1 : 0));
            chosen[i] = dim_multiply(pool, dim_floor_divide(pool, from, stride), stride);
            fits &= dim_old(search->changes, chosen[i]) == resizing->sizes.entries[i];
            any = true;
        }
        if (fits && any)
            offer(resizing, chosen, false,
                  arena_format(search->scratch, "%s to a multiple of %jd", up ? "up" : "down",
                               (intmax_t)stride->constant));
    }
}

/* The same for the patches that the next node cuts. */
static void offer_whole_patches(Resizing *resizing)
{
    Visit next = visit_of_reader(resizing->visit);
    Window window = window_along(&next, resizing->rank - 1);
    if (window.stride > 1 && window.stride <= INT32_MAX && window.width == window.stride)
        offer_multiples(resizing, 1, &window.stride);
}

static bool keeps_a_side(const Resizing *resizing)
{
    for (int i = 0; i < resizing->sizes.count; i++)
        if (is_length(resizing, i) && !resizing->open[i])
            return true;
    return false;
}

/* If one side keeps its size and another does not, that may be chance: [22, 26] to [26, 26]. */
static void offer_fixed_sides(Resizing *resizing)
{
    const Dim *fixed[LIMIT_RANK] = {0};
    for (int i = 0; i < resizing->sizes.count; i++)
        fixed[i] = is_length(resizing, i) ? resizing->sizes.entries[i] : NULL;
    offer(resizing, fixed, false, "every side always to this size");
}

static bool apply_sizes(Visit *visit, const void *context, int index, Candidate *candidate)
{
    const Resizing *resizing = context;
    NewSizes reading = resizing->readings.items[index];
    *candidate = (Candidate){reading.any ? write_list(visit, resizing->sizes, reading.changed) : AS_IT_IS,
                             reading.sure, .words = reading.words};
    return candidate->text;
}

static bool read_resizing(Resizing *resizing)
{
    const Site *site = &resizing->visit->site;
    Shape from = operand_shape(site, 0);
    List axes = read_list(resizing->visit, "axes", -1);
    int count = resizing->sizes.count;
    if (count < 1 || count != (axes.count < 0 ? from.rank : axes.count) || count > from.rank ||
        site->node->output_count != 1 ||
        strcmp(site_string(site, "keep_aspect_ratio_policy", "stretch"), "stretch") != 0)
        return false;
    resizing->rank = from.rank;
    for (int i = 0; i < count; i++) {
        resizing->axes[i] = axes.count < 0 ? i : axis_position(axes.entries[i]->constant, from.rank);
        if (resizing->axes[i] < 0)
            return false;
        resizing->from[i] = from.sizes[resizing->axes[i]].dim;
    }
    return true;
}

bool repair_resize(Visit *visit)
{
    Changes *changes = visit->search->changes;
    Resizing resizing = {visit, read_list(visit, NULL, SIZES_OPERAND)};
    if (!read_resizing(&resizing))
        return false;
    const Dim *baked = NULL;
    bool any_open = false, is_input_image = true;
    for (int i = 0; i < resizing.sizes.count; i++) {
        const Dim *from = resizing.from[i], *entry = resizing.sizes.entries[i];
        if (!dim_varies(changes, from) || !dim_is_constant(entry))
            continue;
        baked = from;
        resizing.open[i] = dim_old(changes, from) != entry;
        any_open |= resizing.open[i];
        is_input_image &= !resizing.open[i] || from->kind == DIM_SYMBOL;
    }
    if (!baked)
        return false;
    bool is_idle = !any_open;
    for (int i = 0; i < resizing.sizes.count; i++)
        is_idle &= dim_old(changes, resizing.from[i]) == dim_old(changes, resizing.sizes.entries[i]);
    /* Inside a network the size follows the image. The image itself may be meant to get a fixed size. */
    if (any_open) {
        offer_matches(&resizing, !is_input_image);
        offer_scale(&resizing, true, !is_input_image);
        for (int divisor = 2; divisor <= LARGEST_DIVISOR; divisor++) {
            offer_fraction(&resizing, divisor, false);
            offer_fraction(&resizing, divisor, true);
        }
        if (!resizing.readings.count && !is_input_image)
            offer_scale(&resizing, false, false);
    }
    /* A Resize that changed nothing is there for other sizes, which it may be meant to bring to this one. */
    const Dim *fixed[LIMIT_RANK] = {0};
    if (is_idle)
        offer(&resizing, NULL, false, "the size stays the operand's");
    for (int i = 0; is_idle && i < resizing.sizes.count; i++)
        fixed[i] = dim_holds_batch(changes, resizing.from[i]) ? NULL : resizing.sizes.entries[i];
    offer(&resizing, fixed, false,
          !is_idle && keeps_a_side(&resizing) ? "only the sides that it changed get this size"
                                              : "always to this size");
    if (is_input_image && any_open) {
        offer_proportions(&resizing);
        offer_simple_ratios(&resizing);
    }
    if (is_input_image)
        offer_multiples(&resizing, COUNT_OF(STRIDES), STRIDES);
    if (any_open && keeps_a_side(&resizing))
        offer_fixed_sides(&resizing);
    if (is_input_image && any_open) {
        offer_fixed_height(&resizing);
        offer_whole_patches(&resizing);
        for (int stride = 2 * LARGEST_DIVISOR; stride <= LARGEST_STRIDE; stride *= 2)
            offer_fraction(&resizing, stride, false);
    }
    Fix fix = list_fix(visit, baked, "list of sizes", resizing.sizes);
    if (!choose_repair(visit, fix, (Candidates){resizing.readings.count, apply_sizes, &resizing}))
        refuse_unwritable(visit, fix, resizing.sizes);
    return true;
}
