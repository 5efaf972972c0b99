/* A Slice whose bounds were worked out from an old size. */
#include "base/limits.h"
#include "repair/axis_checks.h"
#include "repair/choose.h"
#include "repair/earlier_sizes.h"
#include "repair/positions.h"
#include "repair/propagate.h"
#include "repair/repairs.h"

enum { START, END, SIDES };

/* The readings. Those before UNCHANGED match earlier sizes. Recipes store their order. */
enum {
    UNCHANGED = MOST_MATCHES,
    FROM_END,
    FRACTION,
    BEFORE_PADDING,
    MATCHED_LENGTH,
    CENTRED_MATCH,
    WHOLE_PARTS,
    MATCHED_FROM_END,
    READINGS
};

typedef struct {
    Shape from;
    List bounds[SIDES];
    int axes[LIMIT_RANK];             /* Of each entry. */
    int64_t part_lengths[LIMIT_RANK]; /* Of each entry; see part_length. */
    bool has_sibling, sure;
} Slicing;

/* One reading of the bounds. */
typedef struct {
    const Dim *changed[SIDES][LIMIT_RANK];
    bool any[SIDES];
    bool matched;    /* Some bound is not the end of the axis. */
    bool centred;    /* Some bound is that of a crop from the middle. */
    bool guessed;    /* Some bound is more than a plain "to the end". */
    const Dim *size; /* Of an axis whose bounds change; NULL if there is none. */
} NewBounds;

/* If a Reshape after the Slice cuts that axis into parts, their length: 2 for [.., 22] to [.., 11, 2]. Else
 * 0. */
static int64_t part_length(const Visit *visit, int axis)
{
    Search *search = visit->search;
    Ids readers = view_consumers(search->declared, site_result(&visit->site, 0));
    Visit next = readers.count ? visit_of(search, readers.items[0]) : *visit;
    List target = node_is(next.site.node, "Reshape") ? read_list(&next, "shape", 1) : (List){0};
    Shape from = operand_shape(&visit->site, 0);
    const Dim *inner = dim_constant(search->pool, 1), *product = inner;
    for (int i = axis + 1; i < from.rank; i++)
        inner = dim_multiply(search->pool, inner, dim_old(search->changes, from.sizes[i].dim));
    const Dim *whole = dim_multiply(search->pool, inner, dim_old(search->changes, from.sizes[axis].dim));
    for (int i = target.count - 1; i >= 0 && target.entries[i]->bounds[ALWAYS].low > 0; i--) {
        const Dim *more = dim_multiply(search->pool, product, target.entries[i]);
        if (!dim_less(search->pool, more, whole, ALWAYS))
            break;
        product = more;
    }
    const Dim *length = dim_exact_quotient(search->pool, product, inner);
    return length && dim_is_constant(length) && dim_exact_quotient(search->pool, whole, product)
               ? length->constant
               : 0;
}

static bool read_slicing(const Visit *visit, Slicing *slicing)
{
    const Site *site = &visit->site;
    *slicing =
        (Slicing){operand_shape(site, 0), {read_list(visit, "starts", 1), read_list(visit, "ends", 2)}};
    List axes = read_list(visit, "axes", 3), steps = read_list(visit, NULL, 4);
    int count = slicing->bounds[START].count;
    bool has_axes = axes.attribute || has_rank(operand_shape(site, 3)),
         has_steps = has_rank(operand_shape(site, 4));
    if (count < 1 || count > slicing->from.rank || slicing->bounds[END].count != count ||
        (has_axes && axes.count != count) || (has_steps && steps.count != count) ||
        result_shape(site, 0).rank != slicing->from.rank ||
        (!slicing->bounds[START].attribute && operand_fact(site, 1)->element != ELEMENT_INT64))
        return false;
    for (int i = 0; i < count; i++) {
        slicing->axes[i] = !has_axes ? i
                           : dim_is_constant(axes.entries[i])
                               ? axis_position(axes.entries[i]->constant, slicing->from.rank)
                               : -1;
        if (slicing->axes[i] < 0 ||
            (has_steps && (!dim_is_constant(steps.entries[i]) || steps.entries[i]->constant < 1)))
            return false;
        slicing->part_lengths[i] = part_length(visit, slicing->axes[i]);
    }
    return true;
}

/* For a range in the middle of the old size, the bound of one as long in the middle of the new; or NULL. */
static const Dim *centred_bound(DimPool *pool, const Slicing *slicing, int side, int index, int64_t old)
{
    const Dim *start = slicing->bounds[START].entries[index], *end = slicing->bounds[END].entries[index];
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

/* How many other Slices cut the same tensor, as the two halves of a roll or the chunks of an axis do. */
static int count_siblings(const Visit *visit)
{
    Ids consumers = view_consumers(visit->search->declared,
                                   view_node(visit->search->declared, visit->site.id)->inputs[0]);
    int count = 0;
    for (int i = 0; i < consumers.count && count < MOST_SIBLINGS; i++)
        count += consumers.items[i] != visit->site.id &&
                 node_is(view_node(visit->search->declared, consumers.items[i]), "Slice");
    return count;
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
              *end = slicing->bounds[END].entries[bound.index];
    if (!dim_is_constant(start) || !dim_is_constant(end) || start->constant < 1 ||
        end->constant > bound.old || end->constant - start->constant <= GREATEST_COMMON_NUMBER ||
        (centred ? !centred_bound(pool, slicing, bound.side, bound.index, bound.old) : bound.side == START))
        return NULL;
    Matches matches = match_earlier_sizes(search, dim_subtract(pool, end, start), bound.size,
                                          slicing->axes[bound.index], slicing->from.rank);
    if (!matches.count)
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

/* x[:T//2*2] takes the whole axis where T is even. */
static const Dim *bound_of_whole_parts(Search *search, const Slicing *slicing, Bound bound)
{
    const Dim *length = dim_constant(search->pool, slicing->part_lengths[bound.index]);
    if (bound.side != END || bound.value != bound.old || length->constant < 2 ||
        !dim_is(slicing->bounds[START].entries[bound.index], 0))
        return NULL;
    const Dim *end = dim_multiply(search->pool, dim_floor_divide(search->pool, bound.size, length), length);
    return dim_new(search->changes, end) != dim_new(search->changes, bound.size) ? end : NULL;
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
        return bound_of_whole_parts(search, slicing, bound);
    case MATCHED_FROM_END:
        return bound_matched_from_end(search, bound);
    default:
        return bound_of_matched_length(search, slicing, bound, reading == CENTRED_MATCH);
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

static NewBounds new_bounds(Search *search, const Slicing *slicing, int reading)
{
    NewBounds bounds = {0};
    for (int i = 0; i < SIDES * slicing->bounds[START].count; i++) {
        int side = i % SIDES, index = i / SIDES;
        const Dim *size = slicing->from.sizes[slicing->axes[index]].dim,
                  *number = slicing->bounds[side].entries[index], *old = dim_old(search->changes, size);
        if (!dim_varies(search->changes, size) || !dim_is_constant(number) || number->constant < -INT32_MAX ||
            (number->constant <= 0 && reading != FRACTION && reading != MATCHED_FROM_END))
            continue;
        Bound bound = {
            side, index, size, number, number->constant, dim_is_constant(old) ? old->constant : -1};
        const Dim *changed = guessed_bound(search, slicing, bound, reading);
        bounds.guessed |= changed != NULL;
        bounds.matched |= changed != NULL;
        bounds.centred |= changed && changed == centred_bound(search->pool, slicing, side, index, bound.old);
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

static const char *range_text(const Visit *visit, const char *starts, const char *ends)
{
    return arena_format(visit->search->scratch, "%s to %s", starts, ends);
}

static Fix range_fix(const Visit *visit, const Slicing *slicing, const Dim *size)
{
    List starts = slicing->bounds[START], ends = slicing->bounds[END];
    return fix_for(visit, size, "range",
                   range_text(visit, list_text(visit, starts.count, starts.entries),
                              list_text(visit, ends.count, ends.entries)));
}

static bool apply_bounds(Visit *visit, const void *context, int index, Candidate *candidate)
{
    static const char *const words[READINGS] = {
        [FROM_END] = "counted from the end",
        [FRACTION] = "the same share of the axis",
        [BEFORE_PADDING] = "back to the size before padding",
        [MATCHED_LENGTH] = "from the same start, as long as an earlier tensor",
        [CENTRED_MATCH] = "from the middle, as long as an earlier tensor",
        [WHOLE_PARTS] = "as many whole parts as the next Reshape can make",
        [MATCHED_FROM_END] = "counted from the end, by the length of an earlier tensor"};
    const Slicing *slicing = context;
    if (index == UNCHANGED) {
        candidate->text = AS_IT_IS;
        return true;
    }
    NewBounds bounds = new_bounds(visit->search, slicing, index);
    if (index < UNCHANGED ? !bounds.size : !bounds.guessed)
        return false;
    const char *texts[SIDES];
    for (int side = START; side < SIDES; side++) {
        List list = slicing->bounds[side];
        texts[side] = bounds.any[side] ? write_list(visit, list, bounds.changed[side])
                                       : list_text(visit, list.count, list.entries);
        if (!texts[side])
            return false;
    }
    *candidate = (Candidate){range_text(visit, texts[START], texts[END]), slicing->sure,
                             .words = index > UNCHANGED ? words[index]
                                      : bounds.centred  ? "a crop from the middle"
                                      : bounds.matched  ? "as long as an earlier tensor"
                                                        : "up to the end"};
    return true;
}

/* For bounds that no reading explains. */
static void ask_about_far_bounds(const Visit *visit, const Slicing *slicing)
{
    Changes *changes = visit->search->changes;
    for (int i = 0; i < SIDES * slicing->bounds[START].count; i++) {
        const Dim *size = slicing->from.sizes[slicing->axes[i / SIDES]].dim,
                  *bound = slicing->bounds[i % SIDES].entries[i / SIDES];
        if (dim_is_resized(changes, size) && !dim_holds_batch(changes, size) && dim_is_constant(bound) &&
            dim_less(visit->search->pool, bound, dim_old(changes, size), ALWAYS) &&
            ask_if_far_position(visit, range_fix(visit, slicing, size), bound->constant))
            return;
    }
}

bool repair_slice(Visit *visit)
{
    Slicing slicing;
    if (visit->site.node->output_count != 1 || !read_slicing(visit, &slicing)) {
        ask_about_old_sizes(visit);
        return false;
    }
    int siblings = count_siblings(visit);
    slicing.has_sibling = siblings > 0;
    slicing.sure = true;
    const Dim *size = NULL;
    bool writable = false;
    for (int reading = 0; reading < READINGS; reading++) {
        NewBounds bounds =
            reading == UNCHANGED ? (NewBounds){0} : new_bounds(visit->search, &slicing, reading);
        size = size ? size : bounds.size;
        slicing.sure &= !bounds.guessed;
        writable =
            writable ||
            (bounds.size &&
             (!bounds.any[START] || can_write_list(visit, slicing.bounds[START], bounds.changed[START])) &&
             (!bounds.any[END] || can_write_list(visit, slicing.bounds[END], bounds.changed[END])));
    }
    if (slicing.sure)
        ask_about_far_bounds(visit, &slicing);
    else
        remember_other_branches(visit);
    if (!size)
        return false;
    if (slicing.bounds[START].count == 1 &&
        dim_is(dim_old(visit->search->changes, result_shape(&visit->site, 0).sizes[slicing.axes[0]].dim),
               1) &&
        refuse_unrolled_loop(visit, size))
        return true;
    Fix fix = range_fix(visit, &slicing, size);
    if (!slicing.sure && siblings >= COMMON_PARTS)
        fix.doubt = "so many Slices may be a loop over windows that the exporter unrolled";
    Score *score = &visit->search->score;
    if (!slicing.sure && visit->search->trials && !score->guessed)
        *score = (Score){score->faults, score->penalty, true, score->faults};
    if (!writable ||
        !choose_repair(visit, fix, (Candidates){slicing.sure ? 1 : READINGS, apply_bounds, &slicing}))
        refuse_unwritable(visit, fix, slicing.bounds[END]);
    return true;
}
