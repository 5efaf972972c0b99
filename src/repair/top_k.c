/* A TopK that takes the whole axis is a sort, and one that takes half of it may always take half. */
#include <math.h>

#include "repair/choose.h"
#include "repair/number_formulas.h"
#include "repair/positions.h"
#include "repair/repairs.h"

/* The brightest hundredth of the pixels, and the like; or NULL. */
static const Dim *small_share(Search *search, const Dim *size, int64_t count)
{
    static const int PARTS[] = {20, 50, 100, 1000};
    for (int i = 0; i < COUNT_OF(PARTS); i++) {
        const Dim *share = dim_floor_divide(search->pool, size, dim_constant(search->pool, PARTS[i]));
        if (dim_is(dim_old(search->changes, share), count))
            return share;
    }
    return NULL;
}

/* The readings; recipes store their order. 22 of 32 is two thirds, but also 70%. */
enum { SIMPLEST_SHARE, SAME_NUMBER, ROUNDED_UP, IN_TENTHS, READINGS };

typedef struct {
    const Dim *size, *share;
} Sharing;

static const Dim *share_in_tenths(Search *search, const Dim *size, int64_t count)
{
    double tenths = ceil((double)count * MOST_PARTS / old_value(search, size));
    return share_of(search->pool, size, (int64_t)tenths, MOST_PARTS);
}

static bool apply_share(Visit *visit, const void *context, int index, Candidate *candidate)
{
    Search *search = visit->search;
    const Sharing *sharing = context;
    const Dim *share = sharing->share, *minus = dim_constant(search->pool, -1);
    if (index == SAME_NUMBER || (index == ROUNDED_UP && share->kind != DIM_FLOOR)) {
        candidate->text = AS_IT_IS;
        return true;
    }
    List k = read_list(visit, "k", 1);
    if (index == IN_TENTHS)
        share = share_in_tenths(search, sharing->size, k.entries[0]->constant);
    else if (index == ROUNDED_UP)
        share =
            dim_multiply(search->pool, minus,
                         dim_floor_divide(search->pool, dim_multiply(search->pool, minus, share->operands[0]),
                                          share->operands[1]));
    candidate->text = dim_old(search->changes, share) == k.entries[0] ? write_list(visit, k, &share) : NULL;
    candidate->words = index == ROUNDED_UP  ? "the same share of the axis, rounded up"
                       : index == IN_TENTHS ? "the same share of the axis, in tenths"
                                            : "the same share of the axis";
    return candidate->text;
}

/* Whether a later node picks from the sorted values by position, as for a quantile. */
static bool is_read_by_rank(const Visit *visit, int axis)
{
    Ids readers = view_consumers(visit->search->declared, site_result(&visit->site, 0));
    int rank = operand_shape(&visit->site, 0).rank;
    for (int i = 0; i < readers.count; i++) {
        Site reader = visit_of(visit->search, readers.items[i]).site;
        if (node_is(reader.node, "Slice") ||
            (node_is(reader.node, "Gather") && axis_position(site_int(&reader, "axis", 0), rank) == axis))
            return true;
    }
    return false;
}

static bool ask_if_share(Visit *visit, List k, const Dim *size, int axis)
{
    Search *search = visit->search;
    if (!dim_is_constant(k.entries[0]) || k.entries[0]->constant <= GREATEST_COMMON_NUMBER ||
        !dim_is_resized(search->changes, size))
        return false;
    int64_t count = k.entries[0]->constant;
    const Dim *share = simple_share(search, size, count, COMMON_PARTS);
    Fix fix = list_fix(visit, size, "k", k);
    fix.doubt = "it may be a share of the axis";
    share = share || count <= MOST_PARTS ? share : simple_share(search, size, count, MOST_PARTS);
    share = share ? share : small_share(search, size, count);
    if (!share && count >= LEAST_TELLING_SIZE && is_read_by_rank(visit, axis))
        ask_to_keep(visit, fix, "the same rank at every size, and no quantile");
    return share && choose_repair(visit, fix, (Candidates){READINGS, apply_share, &(Sharing){size, share}});
}

bool repair_top_k(Visit *visit)
{
    Changes *changes = visit->search->changes;
    Shape from = operand_shape(&visit->site, 0);
    int axis = axis_position(site_int(&visit->site, "axis", -1), from.rank);
    List k = read_list(visit, "k", 1);
    if (axis < 0 || k.count != 1)
        return false;
    const Dim *size = from.sizes[axis].dim;
    if (k.entries[0] == size || dim_holds_batch(changes, size))
        return false;
    if (k.entries[0] != dim_old(changes, size))
        return ask_if_share(visit, k, size, axis);
    Fix fix = list_fix(visit, size, "k", k);
    /* The greatest of one element says nothing; and k is a single integer where it is an attribute. */
    if (dim_is(k.entries[0], 1) && choose_list_or_keep(visit, fix, k, &size, "all elements are sorted"))
        return true;
    const char *after = k.attribute ? NULL : write_list(visit, k, &size);
    if (after)
        finish_repair(visit, fix, after);
    else
        ask_to_keep(visit, fix, "only that many elements are taken");
    return true;
}
