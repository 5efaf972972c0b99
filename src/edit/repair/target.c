/* Writing a Reshape's target with as little as will do: numbers, then -1, then 0, then computed entries. */
#include "edit/repair/probe.h"

static bool is_open(const Visit *visit, const Dim *dim)
{
    return !dim_is_constant(visit->probe->engine->frame->caller ? dim : dim_now(visit->probe->changes, dim));
}

/* Whether the old entry still gives the wanted size, so that what computes it can stay. */
static bool still_right(const List *old, int index, Shape from, const Dim *wanted)
{
    if (!old)
        return false;
    return old->entries[index] == wanted ||
           (dim_is(old->entries[index], 0) && index < from.rank && from.sizes[index].dim == wanted);
}

const Dim **target_entries(const Visit *visit, Shape from, Shape to, const List *old, bool may_copy)
{
    DimPool *pool = visit->probe->pool;
    const Dim **entries = NEW_ARRAY(visit->probe->arena, const Dim *, to.rank);
    int open = 0, rest = -1;
    for (int i = 0; i < to.rank; i++) {
        const Dim *wanted = to.sizes[i].dim;
        bool right = still_right(old, i, from, wanted);
        entries[i] = right ? NULL : wanted;
        open += !right && is_open(visit, wanted);
        if (old && dim_is(old->entries[i], -1))
            rest = i;
    }
    /* An old -1 stays where it is, unless another entry needs it more. */
    for (int i = 0; i < to.rank; i++) {
        const Dim *wanted = to.sizes[i].dim;
        if (i == rest || !is_open(visit, wanted) || still_right(old, i, from, wanted))
            continue;
        bool copies = may_copy && i < from.rank && from.sizes[i].dim == wanted;
        if (copies && (open > 1 || rest >= 0))
            entries[i] = dim_constant(pool, 0);
        else if (rest < 0 || !is_open(visit, to.sizes[rest].dim))
            rest = i;
    }
    if (rest >= 0)
        entries[rest] = dim_constant(pool, -1);
    return entries;
}
