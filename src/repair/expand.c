/* An Expand whose shape repeats its operand's own old size. That entry becomes 1, which keeps any size. */
#include "base/limits.h"
#include "repair/node_edit.h"
#include "repair/repairs.h"

bool repair_expand(Visit *visit)
{
    Search *search = visit->search;
    Shape from = operand_shape(&visit->site, 0);
    List shape = read_list(visit, NULL, 1);
    if (shape.count > LIMIT_RANK || !has_rank(result_shape(&visit->site, 0)))
        return false;
    const Dim *changed[LIMIT_RANK] = {0}, *baked = NULL;
    for (int back = 1; back <= shape.count && back <= from.rank; back++) {
        const Dim *size = from.sizes[from.rank - back].dim, *entry = shape.entries[shape.count - back];
        if (size == entry || dim_is(entry, 1) || dim_old(search->changes, size) != entry)
            continue;
        baked = size;
        changed[shape.count - back] = dim_constant(search->pool, 1);
    }
    if (!baked)
        return false;
    Fix fix = list_fix(visit, baked, "shape", shape);
    const char *after = write_list(visit, shape, changed);
    if (after)
        finish_repair(visit, fix, after);
    else
        refuse_unwritable(visit, fix, shape);
    return true;
}
