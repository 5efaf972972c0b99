/* A Slice whose bounds were worked out from an old size. */
#include "base/limits.h"
#include "repair/choose.h"
#include "repair/earlier_sizes.h"
#include "repair/repairs.h"

enum { START, END, SIDES };

typedef struct {
    Shape from;
    List bounds[SIDES];
    int axes[LIMIT_RANK]; /* Of each entry. */
} Slicing;

/* One reading of the bounds. */
typedef struct {
    const Dim *changed[SIDES][LIMIT_RANK];
    bool any[SIDES], sure;
    const Dim *size; /* Of an axis whose bounds change; NULL if there is none. */
} NewBounds;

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

/* What a bound may have been worked out from: the axis's own size, or the match-th earlier size of that
 * value. */
static const Dim *new_bound(Search *search, const Slicing *slicing, int side, int index, int match,
                            bool *sure)
{
    const Dim *size = slicing->from.sizes[slicing->axes[index]].dim,
              *bound = slicing->bounds[side].entries[index];
    const Dim *old = dim_old(search->changes, size);
    bool batch = dim_holds_batch(search->changes, size);
    if (!dim_varies(search->changes, size) || !dim_is_constant(bound) || bound->constant <= 0)
        return NULL;
    if (side == END && bound == old) {
        /* [0:1] of an axis that was 1 may as well mean its first element. */
        *sure &= bound->constant > 1 || batch;
        return dim_constant(search->pool, INT64_MAX);
    }
    if (!dim_is_constant(old) || bound->constant >= old->constant || (bound->constant == 1 && !batch))
        return NULL;
    Matches matches = match_earlier_sizes(search, bound, size, -1, 0);
    const Dim *found = matches.count ? matches.dims[match < matches.count ? match : matches.count - 1]
                                     : centred_bound(search->pool, slicing, side, index, old->constant);
    *sure &= !found;
    return found;
}

static NewBounds new_bounds(Search *search, const Slicing *slicing, int match)
{
    NewBounds bounds = {.sure = true};
    for (int i = 0; i < slicing->bounds[START].count; i++) {
        for (int side = START; side < SIDES; side++) {
            bounds.changed[side][i] = new_bound(search, slicing, side, i, match, &bounds.sure);
            bounds.any[side] |= bounds.changed[side][i] != NULL;
            bounds.size = bounds.changed[side][i] ? slicing->from.sizes[slicing->axes[i]].dim : bounds.size;
        }
    }
    return bounds;
}

static const char *range_text(const Visit *visit, const char *starts, const char *ends)
{
    return arena_format(visit->search->scratch, "%s to %s", starts, ends);
}

/* One candidate for each match, and then the bounds as they are. */
static bool apply_bounds(Visit *visit, const void *context, int index, Candidate *candidate)
{
    const Slicing *slicing = context;
    if (index == MOST_MATCHES) {
        candidate->text = AS_IT_IS;
        return true;
    }
    NewBounds bounds = new_bounds(visit->search, slicing, index);
    const char *texts[SIDES];
    for (int side = START; side < SIDES; side++) {
        List list = slicing->bounds[side];
        texts[side] = bounds.any[side] ? write_list(visit, list, bounds.changed[side])
                                       : list_text(visit, list.count, list.entries);
        if (!texts[side])
            return false;
    }
    *candidate = (Candidate){range_text(visit, texts[START], texts[END]), bounds.sure};
    return true;
}

static bool can_write_any(const Visit *visit, const Slicing *slicing)
{
    for (int match = 0; match < MOST_MATCHES; match++) {
        NewBounds bounds = new_bounds(visit->search, slicing, match);
        bool can = true;
        for (int side = START; side < SIDES; side++)
            can = can &&
                  (!bounds.any[side] || can_write_list(visit, slicing->bounds[side], bounds.changed[side]));
        if (can)
            return true;
    }
    return false;
}

bool repair_slice(Visit *visit)
{
    Slicing slicing;
    if (visit->site.node->output_count != 1 || !read_slicing(visit, &slicing))
        return false;
    NewBounds first = new_bounds(visit->search, &slicing, 0);
    if (!first.size)
        return false;
    List starts = slicing.bounds[START], ends = slicing.bounds[END];
    Fix fix = fix_for(visit, first.size, "range",
                      range_text(visit, list_text(visit, starts.count, starts.entries),
                                 list_text(visit, ends.count, ends.entries)));
    if (can_write_any(visit, &slicing))
        choose_repair(visit, fix, (Candidates){first.sure ? 1 : MOST_MATCHES + 1, apply_bounds, &slicing});
    else
        refuse_unwritable(visit, fix, ends);
    return true;
}
