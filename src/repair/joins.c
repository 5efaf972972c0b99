#include "repair/joins.h"

typedef struct Joins {
    Map places; /* A dim's id, to its place in `parts`. */
    VECTOR(Parts) parts;
} Joins;

Parts parts_of(const Search *search, const Dim *dim)
{
    int32_t place =
        search->joins ? map_get_bytes(&search->joins->places, &dim->id, sizeof dim->id) : MAP_ABSENT;
    return place == MAP_ABSENT ? (Parts){0} : search->joins->parts.items[place];
}

static const Dim *product_of(Search *search, Factors factors)
{
    const Dim *product = dim_constant(search->pool, 1);
    for (int i = 0; i < factors.count; i++)
        product = dim_multiply(search->pool, product,
                               factors.items[i].dim ? factors.items[i].dim : factors.items[i].old);
    return product;
}

void recognise_parts(const Visit *visit)
{
    Search *search = visit->search;
    const Site *site = &visit->site;
    Shape from = operand_shape(site, 0);
    for (int axis = 0; search->joins && site->meaning->result == RESULT_COPIED && axis < from.rank; axis++) {
        Parts parts = parts_of(search, from.sizes[axis].dim);
        for (int i = 0;
             parts.count && axis_use(site, 0, axis) == AXIS_SELECTED && i < site->node->output_count; i++) {
            Shape result = result_shape(site, i);
            for (int k = 0; result.rank == from.rank && k < parts.count; k++)
                if (parts.items[k].count > 1 && product_of(search, parts.items[k]) == result.sizes[axis].dim)
                    label_axis(search, site_result(site, i), result.rank, axis,
                               size_of_factors(visit, result.sizes[axis].dim, parts.items[k]));
        }
    }
}

void note_join(const Visit *visit)
{
    Search *search = visit->search;
    Shape result = result_shape(&visit->site, 0);
    int axis = node_is(visit->site.node, "Concat")
                   ? axis_position(site_int(&visit->site, "axis", 0), result.rank)
                   : -1;
    if (axis < 0 || visit->site.node->input_count < 2 || !dim_varies(search->changes, result.sizes[axis].dim))
        return;
    Parts parts = {0};
    for (int i = 0; i < visit->site.node->input_count; i++) {
        Shape shape = operand_shape(&visit->site, i);
        if (shape.rank != result.rank || parts.count > MOST_TABLE_LEVELS)
            return;
        Parts inner = parts_of(search, shape.sizes[axis].dim);
        Factors whole = factors_of(search, shape.sizes[axis]);
        whole.items = COPY_ARRAY(search->arena, Factor, whole.items, whole.count);
        for (int k = 0; k < (inner.count ? inner.count : !size_is(shape.sizes[axis], 0)); k++)
            PUSH(search->arena, parts, inner.count ? inner.items[k] : whole);
    }
    if (!search->joins) {
        search->joins = NEW(search->arena, Joins);
        search->joins->places.arena = search->arena;
    }
    const Dim *dim = result.sizes[axis].dim;
    map_put_bytes(&search->joins->places, &dim->id, sizeof dim->id, search->joins->parts.count);
    PUSH(search->arena, search->joins->parts, parts);
}
