/* A Trilu whose diagonal was moved by an old length, such as that of a cache. */
#include <math.h>

#include "repair/choose.h"
#include "repair/number_formulas.h"
#include "repair/positions.h"
#include "repair/repairs.h"

bool repair_diagonal(Visit *visit)
{
    Search *search = visit->search;
    Shape shape = operand_shape(&visit->site, 0);
    List diagonal = read_list(visit, NULL, 1);
    if (shape.rank < 2 || diagonal.count != 1 || !dim_is_constant(diagonal.entries[0]))
        return false;
    const Dim *cache =
        dim_subtract(search->pool, shape.sizes[shape.rank - 1].dim, shape.sizes[shape.rank - 2].dim);
    const Dim *old = dim_old(search->changes, cache),
              *beyond = dim_subtract(search->pool, diagonal.entries[0], old);
    if (dim_new(search->changes, cache) == old || !(dim_is(beyond, 0) || dim_is(beyond, 1))) {
        const Dim *width = shape.sizes[shape.rank - 1].dim;
        int64_t offset = diagonal.entries[0]->constant;
        if (dim_is_resized(search->changes, width) && fabs((double)offset) < old_value(search, width))
            ask_if_far_position(visit, list_fix(visit, width, "diagonal", diagonal),
                                offset < 0 ? -offset : offset);
        return false;
    }
    const Dim *moved = dim_add(search->pool, cache, beyond);
    return choose_list_or_keep(visit, list_fix(visit, cache, "diagonal", diagonal), diagonal, &moved,
                               "the last row meets the last column, as after a cache");
}
