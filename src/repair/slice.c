/* A Slice whose bounds were worked out from an old size. */
#include <math.h>

#include "repair/axis_checks.h"
#include "repair/choose.h"
#include "repair/number_formulas.h"
#include "repair/positions.h"
#include "repair/propagate.h"
#include "repair/repairs.h"
#include "repair/slice_bounds.h"

/* If a Reshape after the Slice cuts that axis into parts, their length: 2 for [.., 22] to [.., 11, 2]. Else
 * 0. */
static int64_t part_length(const Visit *visit, int axis)
{
    Search *search = visit->search;
    Visit next = visit_of_reader(visit);
    List target = node_is(next.site.node, "Reshape") ? read_list(&next, "shape", 1) : (List){0};
    Shape from = result_shape(&visit->site, 0);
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

static bool is_offered(const NewBounds *bounds, int reading)
{
    return reading < UNCHANGED ? bounds->size != NULL : reading == UNCHANGED || bounds->guessed;
}

static bool can_write_bounds(const Visit *visit, const Slicing *slicing, const NewBounds *bounds)
{
    for (int side = START; side < SIDES; side++)
        if (bounds->any[side] && !can_write_list(visit, slicing->bounds[side], bounds->changed[side]))
            return false;
    return true;
}

/* A bound of that reading, counted from the start of the axis. */
static const Dim *position_of(DimPool *pool, const Slicing *slicing, const NewBounds *bounds, int side,
                              int index)
{
    const Dim *size = slicing->from.sizes[slicing->axes[index]].dim, *bound = bounds->changed[side][index];
    bound = bound ? bound : slicing->bounds[side].entries[index];
    if (!dim_is_constant(bound) || (bound->constant >= 0 && bound->constant < INT32_MAX))
        return bound;
    return bound->constant < 0 ? dim_add(pool, size, bound) : size;
}

/* Whether an earlier reading takes the same range in other words, as [0:T] and [0:-2] of T + 2 do. */
static bool repeats_a_reading(const Visit *visit, const Slicing *slicing, const NewBounds *bounds,
                              int reading)
{
    DimPool *pool = visit->search->pool;
    for (int earlier = 0; earlier < reading; earlier++) {
        NewBounds other = earlier == UNCHANGED ? (NewBounds){0} : new_bounds(visit->search, slicing, earlier);
        bool same = is_offered(&other, earlier) && can_write_bounds(visit, slicing, &other);
        for (int i = 0; same && i < SIDES * slicing->bounds[START].count; i++)
            same = position_of(pool, slicing, bounds, i % SIDES, i / SIDES) ==
                   position_of(pool, slicing, &other, i % SIDES, i / SIDES);
        if (same)
            return true;
    }
    return false;
}

static bool apply_bounds(Visit *visit, const void *context, int index, Candidate *candidate)
{
    static const char *const words[MULTIPLE] = {
        [FROM_END] = "counted from the end",
        [FRACTION] = "the same share of the axis",
        [BEFORE_PADDING] = "back to the size before padding",
        [MATCHED_LENGTH] = "from the same start, as long as an earlier tensor",
        [CENTRED_MATCH] = "from the middle, as long as an earlier tensor",
        [WHOLE_PARTS] = "as many whole parts as the next Reshape can make",
        [MATCHED_FROM_END] = "counted from the end, by the length of an earlier tensor",
        [SCALED_INPUT] = "a multiple of the input's size, as after enlarging it"};
    const Slicing *slicing = context;
    if (index == UNCHANGED) {
        candidate->text = AS_IT_IS;
        return true;
    }
    NewBounds bounds = new_bounds(visit->search, slicing, index);
    if (!is_offered(&bounds, index) ||
        (index > UNCHANGED && repeats_a_reading(visit, slicing, &bounds, index)))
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
                             .words = index >= MULTIPLE
                                          ? arena_format(visit->search->scratch, "down to a multiple of %d",
                                                         multiple_of_reading(index))
                                      : index > UNCHANGED ? words[index]
                                      : bounds.centred    ? "a crop from the middle"
                                      : bounds.matched    ? "as long as an earlier tensor"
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
            fabs((double)bound->constant) < old_value(visit->search, size) &&
            ask_if_far_position(visit, range_fix(visit, slicing, size), bound->constant))
            return;
    }
}

/* Whether it may crop a height, width or length to that of another tensor. */
static bool cuts_an_end(Search *search, const Slicing *slicing)
{
    for (int i = 0; i < slicing->bounds[END].count; i++) {
        const Dim *size = slicing->from.sizes[slicing->axes[i]].dim, *end = slicing->bounds[END].entries[i];
        if (dim_varies(search->changes, size) && !dim_holds_batch(search->changes, size) &&
            dim_is_constant(end) && (double)end->constant < old_value(search, size))
            return true;
    }
    return false;
}

bool repair_slice(Visit *visit)
{
    Slicing slicing;
    if (visit->site.node->output_count != 1 || !read_slicing(visit, &slicing)) {
        ask_about_old_sizes(visit);
        return false;
    }
    if (cuts_an_end(visit->search, &slicing))
        remember_other_branches(visit);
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
        writable = writable || (bounds.size && can_write_bounds(visit, &slicing, &bounds));
    }
    if (slicing.sure)
        ask_about_far_bounds(visit, &slicing);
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
    if (!slicing.sure && visit->search->trials && !score->guessed) {
        score->guessed = true;
        score->sure_faults = score->faults;
    }
    if (!writable ||
        !choose_repair(visit, fix, (Candidates){slicing.sure ? 1 : READINGS, apply_bounds, &slicing}))
        refuse_unwritable(visit, fix, slicing.bounds[END]);
    return true;
}
