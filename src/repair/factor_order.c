#include "repair/factor_order.h"

#include "base/limits.h"

typedef struct FactorOrders {
    Map places; /* An origin, to its place in `orders`. */
    VECTOR(Factors) orders;
} FactorOrders;

Factors factors_of(Search *search, Size size)
{
    const FactorOrders *known = search->factor_orders;
    int32_t at = known && size.origin && size.origin->dim == size.dim
                     ? map_get_bytes(&known->places, &size.origin, sizeof size.origin)
                     : MAP_ABSENT;
    if (at != MAP_ABSENT)
        return known->orders.items[at];
    Factor whole = {dim_varies(search->changes, size.dim) ? size.dim : NULL,
                    dim_old(search->changes, size.dim)};
    return (Factors){1, COPY_ARRAY(search->scratch, Factor, &whole, 1)};
}

void note_factors(Search *search, Size size, Factors factors)
{
    if (factors.count < 2)
        return;
    if (!search->factor_orders) {
        search->factor_orders = NEW(search->arena, FactorOrders);
        search->factor_orders->places.arena = search->arena;
    }
    FactorOrders *known = search->factor_orders;
    factors.items = COPY_ARRAY(search->arena, Factor, factors.items, factors.count);
    map_put_bytes(&known->places, &size.origin, sizeof size.origin, known->orders.count);
    PUSH(search->arena, known->orders, factors);
}

Size size_of_factors(const Visit *visit, const Dim *dim, Factors factors)
{
    Size size = made_size(visit, dim);
    note_factors(visit->search, size, factors);
    return size;
}

void label_axis(Search *search, TensorId tensor, int rank, int axis, Size size)
{
    Size labels[LIMIT_RANK] = {0};
    labels[axis] = size;
    label_sizes(search, tensor, (Shape){rank, labels});
}

bool find_batch_place(Search *search, Size size, BatchPlace *place)
{
    Factors factors = factors_of(search, size);
    bool found = false;
    place->outer = place->inner = dim_constant(search->pool, 1);
    for (int i = 0; i < factors.count; i++) {
        Factor factor = factors.items[i];
        if (factor.dim && dim_holds_batch(search->changes, factor.dim)) {
            if (found || factor.dim->kind != DIM_SYMBOL)
                return false;
            found = true;
        } else {
            const Dim **side = found ? &place->inner : &place->outer;
            *side = dim_multiply(search->pool, *side, factor.old);
        }
    }
    return found;
}

bool batch_leads(Search *search, Size size, BatchPlace *place)
{
    return find_batch_place(search, size, place) && dim_is(place->outer, 1);
}
