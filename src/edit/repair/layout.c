/*
 * The order of the factors inside an axis: batch*heads is not heads*batch. A layout belongs to a size's
 * origin, so it travels with the size through every node that only passes it on.
 */
#include "edit/repair/probe.h"

/* Stands in for a name that did not change. It has many divisors, as sizes that networks accept do. */
enum { STAND_IN = 192 };

static Bounds stand_in(void *context, const Dim *symbol)
{
    (void)context;
    (void)symbol;
    return (Bounds){STAND_IN, STAND_IN};
}

int64_t old_number(Probe *probe, const Dim *dim)
{
    Bounds bounds = dim_evaluate(dim_before(probe->changes, dim), stand_in, NULL);
    return bounds.low == bounds.high && bounds.low >= 0 && bounds.low < INT64_MAX ? bounds.low : -1;
}

Factors layout_of(Probe *probe, Size size)
{
    int32_t at = size.origin && size.origin->dim == size.dim
                     ? map_get_bytes(&probe->layout_of, &size.origin, sizeof size.origin)
                     : MAP_ABSENT;
    if (at != MAP_ABSENT)
        return probe->layouts.items[at];
    Factors whole = {0};
    PUSH(probe->arena, whole,
         (Factor){dim_varies(probe->changes, size.dim) ? size.dim : NULL, old_number(probe, size.dim)});
    return whole;
}

void layout_set(Probe *probe, Size size, Factors factors)
{
    map_put_bytes(&probe->layout_of, &size.origin, sizeof size.origin, probe->layouts.count);
    PUSH(probe->arena, probe->layouts, factors);
}

bool batch_position(Probe *probe, Size size, int64_t *outer, int64_t *inner)
{
    Factors factors = layout_of(probe, size);
    int found = 0;
    *outer = *inner = 1;
    for (int i = 0; i < factors.count; i++) {
        Factor factor = factors.items[i];
        int64_t *side = found ? inner : outer;
        if (factor.dim && dim_holds_batch(probe->changes, factor.dim))
            found += factor.dim->kind == DIM_SYMBOL ? 1 : 2;
        else if (factor.old < 0 || __builtin_mul_overflow(*side, factor.old, side))
            return false;
    }
    return found == 1;
}
