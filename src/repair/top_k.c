/* A TopK that takes the whole axis is a sort, and one that takes half of it may always take half. */
#include "repair/choose.h"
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

/* The share rounded down, the number itself, and the share rounded up. */
static bool apply_share(Visit *visit, const void *context, int index, Candidate *candidate)
{
    Search *search = visit->search;
    const Dim *share = context, *minus = dim_constant(search->pool, -1);
    if (index == 1 || (index && share->kind != DIM_FLOOR)) {
        candidate->text = AS_IT_IS;
        return true;
    }
    List k = read_list(visit, "k", 1);
    if (index)
        share =
            dim_multiply(search->pool, minus,
                         dim_floor_divide(search->pool, dim_multiply(search->pool, minus, share->operands[0]),
                                          share->operands[1]));
    candidate->text = dim_old(search->changes, share) == k.entries[0] ? write_list(visit, k, &share) : NULL;
    candidate->words = index ? "the same share of the axis, rounded up" : "the same share of the axis";
    return candidate->text;
}

static bool ask_if_share(Visit *visit, List k, const Dim *size)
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
    return share && choose_repair(visit, fix, (Candidates){3, apply_share, share});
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
        return ask_if_share(visit, k, size);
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
