#include "repair/slice_bounds.h"

#include "repair/earlier_sizes.h"
#include "repair/number_formulas.h"
#include "repair/positions.h"

/* The end of that entry at the old size, counted from the start. */
static const Dim *old_end(DimPool *pool, const Slicing *slicing, int index, int64_t old)
{
    const Dim *end = slicing->bounds[END].entries[index];
    return dim_is_constant(end) && end->constant < 0 && old > 0 ? dim_constant(pool, end->constant + old)
                                                                : end;
}

/* For a range in the middle of the old size, the bound of one as long in the middle of the new; or NULL. */
static const Dim *centred_bound(DimPool *pool, const Slicing *slicing, int side, int index, int64_t old)
{
    const Dim *start = slicing->bounds[START].entries[index], *end = old_end(pool, slicing, index, old);
    if (!dim_is_constant(start) || !dim_is_constant(end) || start->constant < 1 ||
        end->constant <= start->constant || end->constant >= old)
        return NULL;
    int64_t length = end->constant - start->constant;
    if ((old - length) / 2 != start->constant)
        return NULL;
    const Dim *margins =
        dim_subtract(pool, slicing->from.sizes[slicing->axes[index]].dim, dim_constant(pool, length));
    return dim_add(pool, dim_floor_divide(pool, margins, dim_constant(pool, 2)),
                   dim_constant(pool, side == END ? length : 0));
}

/* One bound of a varying axis that is a number: above 0, unless it is read as a fraction. */
typedef struct {
    int side, index;
    const Dim *size, *number;
    int64_t value, old; /* `old` is -1 unless the old size is a number. */
} Bound;

/* The size of an earlier tensor that had this value, or else the bound of a crop from the middle. */
static const Dim *matched_bound(Search *search, const Slicing *slicing, Bound bound, int match)
{
    if (bound.value >= bound.old || (bound.value == 1 && !dim_holds_batch(search->changes, bound.size)))
        return NULL;
    Matches matches = match_earlier_sizes(search, bound.number, bound.size, -1, 0);
    if (!matches.count && slicing->bounds[END].entries[bound.index]->constant < 0)
        return NULL;
    return matches.count ? matches.dims[match < matches.count ? match : matches.count - 1]
                         : centred_bound(search->pool, slicing, bound.side, bound.index, bound.old);
}

/* A bound close to the end may have been worked out from it: x[2:H - 2], or the two parts of a roll. */
static const Dim *bound_from_end(Search *search, const Slicing *slicing, Bound bound)
{
    int64_t rest = bound.value < bound.old ? bound.old - bound.value : 0;
    const Dim *start = slicing->bounds[START].entries[bound.index];
    bool is_near = rest > 0 && rest < bound.value &&
                   (slicing->has_sibling || rest < bound.value - rest || dim_is(start, rest));
    return is_near ? dim_constant(search->pool, -rest) : NULL;
}

/* A simple share of the axis, from either end. The smaller the number, the simpler the share has to be. */
static const Dim *bound_at_fraction(Search *search, const Slicing *slicing, Bound bound)
{
    int64_t distance = bound.value < 0 ? -bound.value : bound.value;
    int most = distance > GREATEST_COMMON_NUMBER         ? MOST_PARTS
               : slicing->has_sibling || bound.value > 2 ? COMMON_PARTS
                                                         : 2;
    const Dim *share = distance > 1 ? simple_share(search, bound.size, distance, most) : NULL;
    return share && bound.value < 0 ? dim_multiply(search->pool, share, dim_constant(search->pool, -1))
                                    : share;
}

/* A crop to the size of an earlier tensor: from a fixed offset, as in FCN, or from the middle, as in U-Net.
 */
static const Dim *bound_of_matched_length(Search *search, const Slicing *slicing, Bound bound, bool centred)
{
    DimPool *pool = search->pool;
    const Dim *start = slicing->bounds[START].entries[bound.index],
              *end = centred ? old_end(pool, slicing, bound.index, bound.old)
                             : slicing->bounds[END].entries[bound.index];
    if (!dim_is_constant(start) || !dim_is_constant(end) || start->constant < 1 ||
        end->constant > bound.old || end->constant < start->constant ||
        end->constant - start->constant <= GREATEST_COMMON_NUMBER ||
        (centred ? !centred_bound(pool, slicing, bound.side, bound.index, bound.old) : bound.side == START))
        return NULL;
    Matches matches = match_earlier_sizes(search, dim_subtract(pool, end, start), bound.size,
                                          slicing->axes[bound.index], slicing->from.rank);
    /* x[8:-8] that gives an input's length again only takes off padding. */
    if (!matches.count ||
        (end != slicing->bounds[END].entries[bound.index] && matches.dims[0]->kind == DIM_SYMBOL))
        return NULL;
    /* With as much left over as before, it is the same as counting from the end. */
    const Dim *left_over = dim_subtract(pool, bound.size, matches.dims[0]);
    if (!dim_is_resized(search->changes, left_over) && (centred || bound_from_end(search, slicing, bound)))
        return NULL;
    start = centred ? dim_floor_divide(pool, left_over, dim_constant(pool, 2)) : start;
    return bound.side == START ? start : dim_add(pool, start, matches.dims[0]);
}

/* Where padding came to nothing at the old size, the crop that undoes it takes the whole axis. */
static const Dim *bound_before_padding(Search *search, Bound bound)
{
    Matches matches = bound.side == END && bound.value == bound.old
                          ? match_earlier_sizes(search, bound.number, bound.size, -1, 0)
                          : (Matches){0};
    for (int i = matches.count - 1; i >= 0; i--)
        if (dim_new(search->changes, matches.dims[i]) != dim_new(search->changes, bound.size) &&
            dims_share_change(search->changes, matches.dims[i], bound.size))
            return matches.dims[i];
    return NULL;
}

/* x[-T:] takes what came after a prefix or a cache. */
static const Dim *bound_matched_from_end(Search *search, Bound bound)
{
    Matches matches =
        bound.value < -GREATEST_COMMON_NUMBER
            ? match_earlier_sizes(search, dim_constant(search->pool, -bound.value), bound.size, -1, 0)
            : (Matches){0};
    return matches.count ? dim_multiply(search->pool, matches.dims[0], dim_constant(search->pool, -1)) : NULL;
}

/* A network that pads an image and enlarges it crops the result to H*scale. */
static const Dim *bound_at_scaled_input(Search *search, const Slicing *slicing, Bound bound)
{
    enum { LARGEST_SCALE = 8 };
    const Change *change = change_in(search->changes, bound.size);
    int64_t scale =
        change->old >= LEAST_TELLING_SIZE && bound.value % change->old == 0 ? bound.value / change->old : 0;
    if (bound.side != END || !dim_is(slicing->bounds[START].entries[bound.index], 0) ||
        bound.value > bound.old || scale < 2 || scale > LARGEST_SCALE)
        return NULL;
    const Dim *scaled = dim_multiply(search->pool, change->symbol, dim_constant(search->pool, scale));
    return dim_less(search->pool, dim_new(search->changes, scaled), dim_new(search->changes, bound.size),
                    ALWAYS) ||
                   (!dim_is_constant(change->new_dim) && scaled != bound.size)
               ? scaled
               : NULL;
}

/* x[:T//2*2], which takes the whole axis where T is even. */
static const Dim *bound_at_multiple(Search *search, const Slicing *slicing, Bound bound, int64_t multiple)
{
    const Dim *length = dim_constant(search->pool, multiple);
    if (bound.side != END || multiple < 2 || !dim_is(slicing->bounds[START].entries[bound.index], 0))
        return NULL;
    const Dim *end = dim_multiply(search->pool, dim_floor_divide(search->pool, bound.size, length), length);
    return dim_old(search->changes, end) == old_end(search->pool, slicing, bound.index, bound.old) &&
                   (bound.value != bound.old ||
                    dim_new(search->changes, end) != dim_new(search->changes, bound.size))
               ? end
               : NULL;
}

/* x[-(T//6*6):] drops the oldest positions instead. */
static const Dim *bound_of_last_parts(Search *search, const Slicing *slicing, Bound bound)
{
    int64_t length = slicing->part_lengths[bound.index];
    const Dim *parts =
        length > 1 ? dim_floor_divide(search->pool, bound.size, dim_constant(search->pool, length)) : NULL;
    const Dim *start = parts ? dim_multiply(search->pool, parts, dim_constant(search->pool, -length)) : NULL;
    return start && dim_old(search->changes, start) == bound.number ? start : NULL;
}

/* What the bound is in that reading, unless that is only "the end"; or NULL. */
static const Dim *guessed_bound(Search *search, const Slicing *slicing, Bound bound, int reading)
{
    if (reading < UNCHANGED)
        return matched_bound(search, slicing, bound, reading);
    if (dim_holds_batch(search->changes, bound.size) || !dim_is_resized(search->changes, bound.size))
        return NULL;
    switch (reading) {
    case FROM_END:
        return bound_from_end(search, slicing, bound);
    case FRACTION:
        return bound_at_fraction(search, slicing, bound);
    case BEFORE_PADDING:
        return bound_before_padding(search, bound);
    case WHOLE_PARTS:
        return bound.side == START
                   ? bound_of_last_parts(search, slicing, bound)
                   : bound_at_multiple(search, slicing, bound, slicing->part_lengths[bound.index]);
    case SCALED_INPUT:
        return bound_at_scaled_input(search, slicing, bound);
    case MATCHED_FROM_END:
        return bound_matched_from_end(search, bound);
    case MATCHED_LENGTH:
    case CENTRED_MATCH:
        return bound_of_matched_length(search, slicing, bound, reading == CENTRED_MATCH);
    default:
        /* Any cut to the very end would fit one of these. */
        return bound.value < bound.old
                   ? bound_at_multiple(search, slicing, bound, multiple_of_reading(reading))
                   : NULL;
    }
}

/* An exporter writes "to the end" as the axis's size, or as the number of all elements. */
static bool is_old_end(Search *search, const Slicing *slicing, Bound bound)
{
    const Dim *elements = dim_constant(search->pool, 1);
    for (int i = 0; i < slicing->from.rank; i++)
        elements = dim_multiply(search->pool, elements, dim_old(search->changes, slicing->from.sizes[i].dim));
    return bound.side == END && (bound.value == bound.old || bound.number == elements);
}

NewBounds new_bounds(Search *search, const Slicing *slicing, int reading)
{
    NewBounds bounds = {0};
    for (int i = 0; i < SIDES * slicing->bounds[START].count; i++) {
        int side = i % SIDES, index = i / SIDES;
        const Dim *size = slicing->from.sizes[slicing->axes[index]].dim,
                  *number = slicing->bounds[side].entries[index], *old = dim_old(search->changes, size);
        if (!dim_varies(search->changes, size) || !dim_is_constant(number) || number->constant < -INT32_MAX ||
            (number->constant <= 0 && reading != FRACTION && reading != MATCHED_FROM_END &&
             reading != CENTRED_MATCH && reading != WHOLE_PARTS))
            continue;
        Bound bound = {
            side, index, size, number, number->constant, dim_is_constant(old) ? old->constant : -1};
        const Dim *changed = guessed_bound(search, slicing, bound, reading);
        bounds.guessed |= changed != NULL;
        bounds.matched |= changed != NULL;
        bounds.centred |= changed && changed == centred_bound(search->pool, slicing, side, index, bound.old);
        if (!changed && bound.value > 0 && side == END &&
            (reading == MATCHED_LENGTH || reading == CENTRED_MATCH))
            changed = bound_from_end(search, slicing, bound);
        if (!changed && is_old_end(search, slicing, bound)) {
            changed = dim_constant(search->pool, INT64_MAX);
            /* [0:1] of an axis that was 1 may as well mean its first element. */
            bounds.guessed |=
                reading < UNCHANGED && bound.value == 1 && !dim_holds_batch(search->changes, size);
        }
        bounds.changed[side][index] = changed;
        bounds.any[side] |= changed != NULL;
        bounds.size = changed ? size : bounds.size;
    }
    return bounds;
}
