/* A TopK that takes the whole axis is a sort. */
#include "repair/choose.h"
#include "repair/repairs.h"

bool repair_top_k(Visit *visit)
{
    Changes *changes = visit->search->changes;
    Shape from = operand_shape(&visit->site, 0);
    int axis = axis_position(site_int(&visit->site, "axis", -1), from.rank);
    List k = read_list(visit, "k", 1);
    if (axis < 0 || k.count != 1)
        return false;
    const Dim *size = from.sizes[axis].dim;
    if (k.entries[0] == size || k.entries[0] != dim_old(changes, size) || dim_holds_batch(changes, size))
        return false;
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
