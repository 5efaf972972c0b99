/* Operators that read or write elements by index: the Gather and Scatter families. */
#include <inttypes.h>
#include <string.h>

#include "ops/elements.h"
#include "ops/families.h"
#include "ops/scalar.h"

/* -size <= least and greatest < size. `extremes` may be NULL. */
static void require_in_range(Op *op, const Size *extremes, Size size)
{
    if (!extremes || !usually_filled(input(op, 1)))
        return;
    if (extremes[0].dim->bounds[ALWAYS].low >= 0 &&
        extremes[1].dim->bounds[ALWAYS].high < size.dim->bounds[ALWAYS].low)
        return;
    if (!extremes[1].dim->hidden || !is_number(size) || extremes[1].dim->bounds[ALWAYS].low >= -1) {
        because(op, "the greatest index must be below the size of the axis");
        require_less(op, extremes[1], size);
    }
    if (extremes[0].dim->bounds[ALWAYS].low < 0 && !extremes[0].dim->hidden) {
        because(op, "an index from the end cannot reach before the start of the axis");
        require_at_most(op, negated(op, extremes[0]), size);
    }
}

/* Indices [..., k] address the k axes of the data from `first`. */
static void require_columns_in_range(Op *op, Shape data, int first, int depth)
{
    const Size *columns = input_fact(op, 1)->columns;
    Values known = has_values(op, 1) ? input_values(op, 1) : (Values){-1, NULL};
    for (int i = 0; i < known.count; i++)
        require_in_range(op, (Size[]){known.items[i], known.items[i]}, data.sizes[first + i % depth]);
    for (int i = 0; i < depth && known.count < 0; i++) {
        if (columns && columns[2 * i].dim)
            require_in_range(op, columns + 2 * i, data.sizes[first + i]);
        else if (depth == 1)
            require_in_range(op, input_extremes(op, 1), data.sizes[first]);
    }
}

/* The position from 0 that an index stands for, or -1 if it is not known to be one. */
static int position_of(Size index, int size)
{
    if (!is_number(index) || size_is_assumed(index) || number_of(index) < -size || number_of(index) >= size)
        return -1;
    return number_of(index) < 0 ? number_of(index) + size : number_of(index);
}

/* The data and indices of a node, both known. */
typedef struct {
    Elements data, indices;
    int axis; /* For GatherND and ScatterND, the number of batch axes. */
} Lookup;

/* Gives the position in the data that a position of the gathered, or scattered, tensor stands for, or -1. */
typedef int Locate(const Lookup *lookup, int position);

static int locate_slice(const Lookup *lookup, int position)
{
    const Layout *data = &lookup->data.layout;
    int inner = data->strides[lookup->axis], size = data->dims[lookup->axis],
        count = lookup->indices.layout.count;
    int index = position_of(lookup->indices.integers[position / inner % count], size);
    return index < 0 ? -1 : (position / inner / count * size + index) * inner + position % inner;
}

static int locate_element(const Lookup *lookup, int position)
{
    const Layout *data = &lookup->data.layout;
    int source = 0;
    for (int i = 0; i < data->rank; i++) {
        int index = i == lookup->axis ? position_of(lookup->indices.integers[position], data->dims[i])
                                      : coordinate(&lookup->indices.layout, position, i);
        if (index < 0 || index >= data->dims[i])
            return -1;
        source += index * data->strides[i];
    }
    return source;
}

static int locate_tuple(const Lookup *lookup, int position)
{
    const Layout *data = &lookup->data.layout, *indices = &lookup->indices.layout;
    int depth = indices->dims[indices->rank - 1];
    if (depth == 0 || lookup->axis > 0)
        return -1;
    int inner = data->strides[depth - 1], source = position % inner;
    for (int i = 0; i < depth; i++) {
        int index = position_of(lookup->indices.integers[position / inner * depth + i], data->dims[i]);
        if (index < 0)
            return -1;
        source += index * data->strides[i];
    }
    return source;
}

/* After set_output. */
static void gather_elements_by(Op *op, Locate *locate, int at, Shape shape)
{
    Lookup lookup;
    NewElements y;
    lookup.axis = at;
    keep_uniform(op, 0, 0);
    /* Picking from an unknown list is followed too, so that the same entry is the same size each time. */
    if (!has_values(op, 1) || !(has_values(op, 0) || element_is_integer(input_type(op, 0))) ||
        !input_elements(op, 0, &lookup.data) || !input_elements(op, 1, &lookup.indices) ||
        !new_elements(op, input_type(op, 0), shape, &y))
        return;
    for (int position = 0; position < y.layout.count; position++) {
        int source = locate(&lookup, position);
        if (source < 0)
            return;
        copy_element(&y, position, &lookup.data, source);
    }
    set_output_elements(op, 0, &y);
}

/* After set_output. */
static void scatter_elements_by(Op *op, Locate *locate, int at)
{
    Lookup lookup;
    Elements updates;
    NewElements y;
    lookup.axis = at;
    if (strcmp(attribute_string(op, "reduction", "none"), "none") != 0 ||
        !known_elements(op, 1, &lookup.indices) || !(has_values(op, 0) || has_values(op, 2)) ||
        !input_elements(op, 0, &lookup.data) || !input_elements(op, 2, &updates) ||
        !new_elements(op, input_type(op, 0), input(op, 0), &y))
        return;
    for (int position = 0; position < y.layout.count; position++)
        copy_element(&y, position, &lookup.data, position);
    for (int position = 0; position < updates.layout.count; position++) {
        int target = locate(&lookup, position);
        if (target < 0)
            return;
        copy_element(&y, target, &updates, position);
    }
    set_output_elements(op, 0, &y);
}

/* [a..., d, b...], [i...] -> [a..., i..., b...] */
static void gather(Op *op)
{
    Shape data = input(op, 0), indices = input(op, 1);
    if (!has_rank(data))
        return;
    int at = axis_index(op, attribute_int(op, "axis", 0), data.rank);
    require_in_range(op, input_extremes(op, 1), data.sizes[at]);
    if (!has_rank(indices))
        return;
    int rank = data.rank - 1 + indices.rank;
    Size *sizes = new_sizes(op, rank);
    for (int i = 0; i < rank; i++)
        sizes[i] = i < at                  ? data.sizes[i]
                   : i < at + indices.rank ? indices.sizes[i - at]
                                           : data.sizes[i + 1 - indices.rank];
    set_output(op, 0, (Shape){rank, sizes});
    gather_elements_by(op, locate_slice, at, (Shape){rank, sizes});
}

/* Indices have the data's rank, and on the other axes at most its sizes. Gives the axis, or -1. */
static int require_element_indices(Op *op, Shape *data, Shape *indices)
{
    int rank = has_rank(input(op, 0)) ? input(op, 0).rank : input(op, 1).rank;
    *data = *indices = UNKNOWN_SHAPE;
    if (rank == UNKNOWN_RANK)
        return -1;
    *data = input_of_rank(op, 0, rank);
    because(op, "the indices must have the rank of the data");
    *indices = input_of_rank(op, 1, rank);
    int at = axis_index(op, attribute_int(op, "axis", 0), rank);
    for (int i = 0; i < rank; i++) {
        if (i == at)
            continue;
        because(op, "the indices cannot be larger than the data");
        require_at_most(op, indices->sizes[i], data->sizes[i]);
    }
    require_in_range(op, input_extremes(op, 1), data->sizes[at]);
    return at;
}

/* [d...], [i...] -> [i...] */
static void gather_elements(Op *op)
{
    Shape data, indices;
    int at = require_element_indices(op, &data, &indices);
    set_output(op, 0, indices);
    gather_elements_by(op, locate_element, at, indices);
}

/* [d...], [i...], [i...] -> [d...] */
static void scatter_elements(Op *op)
{
    Shape data, indices;
    int at = require_element_indices(op, &data, &indices);
    because(op, "there must be one update for each index");
    require_same_shape(op, indices, input(op, 2));
    set_output(op, 0, data);
    scatter_elements_by(op, locate_element, at);
}

/* [b..., d1, ..., dk, r...], [b..., i..., k] -> [b..., i..., r...] */
static Shape addressed_shape(Op *op, int64_t batch_rank)
{
    Shape data = input_of_rank_between(op, 0, 1, LIMIT_RANK),
          indices = input_of_rank_between(op, 1, 1, LIMIT_RANK);
    if (!has_rank(data) || !has_rank(indices))
        return UNKNOWN_SHAPE;
    if (batch_rank < 0 || batch_rank >= data.rank || batch_rank >= indices.rank)
        conflict(op, "batch_dims is %" PRId64 ", which must be below the ranks of both operands", batch_rank);
    Size depth = axis(op, indices, -1);
    because(op, "an index cannot address more axes than the data has");
    require_at_most(op, depth, number(op, data.rank - batch_rank));
    if (!is_number(depth))
        return UNKNOWN_SHAPE;
    for (int i = 0; i < batch_rank; i++) {
        because(op, "the batch axes must agree");
        expect_equal(op, indices.sizes[i], data.sizes[i]);
    }
    if (batch_rank > 0) {
        because(op, "every sample must get as many indices");
        require_multiple(op, element_count(op, without_axis(op, indices, -1)),
                         element_count(op, axes_between(op, data, 0, batch_rank)));
    }
    if (number_of(depth) > 0)
        require_columns_in_range(op, data, batch_rank, number_of(depth));
    return join_shapes(op, without_axis(op, indices, -1),
                       axes_between(op, data, batch_rank + number_of(depth), data.rank));
}

static void gather_nd(Op *op)
{
    int64_t batch_rank = attribute_int(op, "batch_dims", 0);
    Shape y = addressed_shape(op, batch_rank);
    set_output(op, 0, y);
    if (has_rank(y))
        gather_elements_by(op, locate_tuple, batch_rank, y);
}

/* [d1, ..., dk, r...], [i..., k], [i..., r...] -> [d1, ..., dk, r...] */
static void scatter_nd(Op *op)
{
    Shape updates = addressed_shape(op, 0);
    because(op, "there must be one slice of updates for each index");
    require_same_shape(op, updates, input(op, 2));
    set_output(op, 0, input(op, 0));
    if (has_rank(updates))
        scatter_elements_by(op, locate_tuple, 0);
}

/* [B, ..., M, ...], [B, ..., S, ...], [B] -> [B, ..., M, ...] with S <= M */
static void tensor_scatter(Op *op)
{
    Shape cache = input_of_rank_between(op, 0, 2, LIMIT_RANK);
    int64_t at = attribute_int(op, "axis", -2);
    if (!has_rank(cache))
        return;
    if (axis_index(op, at, cache.rank) == 0)
        conflict(op, "the sequence axis cannot be the batch axis");
    Shape update = input_of_rank(op, 1, cache.rank);
    because(op, "the update must agree with the cache on every axis but the sequence");
    require_same_shape(op, cache, with_axis(op, update, at, axis(op, cache, at)));
    because(op, "the update must fit into the cache");
    require_at_most(op, axis(op, update, at), axis(op, cache, at));
    if (has_input(op, 2)) {
        Shape indices = input_of_rank(op, 2, 1);
        because(op, "there must be one index for each sample");
        require_equal(op, cache.sizes[0], indices.sizes[0]);
    }
    set_output(op, 0, cache);
}

/* After the batch_dims, one axis is indexed for each number in a tuple. */
static AxisUse indexed_by_tuples(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    (void)rank;
    Shape indices = operand_shape(site, 1);
    int64_t first = site_int(site, "batch_dims", 0);
    if (indices.rank < 1 || !is_number(indices.sizes[indices.rank - 1]))
        return AXIS_UNKNOWN;
    return axis >= first && axis - first < number_of(indices.sizes[indices.rank - 1]) ? AXIS_SELECTED
                                                                                      : AXIS_APART;
}

static AxisUse written_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    return along_axis(site, -2, axis, rank, AXIS_SELECTED);
}

static const Meaning GATHERING = {"data:f* indices:a*", selects_along_axis, .result = RESULT_COPIED};
const Meaning GATHERING_TUPLES = {"data:f* indices:a*c", indexed_by_tuples, .result = RESULT_COPIED};
static const Meaning SCATTERING = {"data:f* indices:f* data:f*", selects_along_axis};
static const Meaning SCATTERING_TUPLES = {"data:f* indices:s* data:s*", indexed_by_tuples};
static const Meaning CACHE_UPDATE = {"state:f* data:f* indices:a", written_axis};

static const Rule RULES[] = {
    {"Gather", 1, "T index > T", gather, &GATHERING},
    {"GatherElements", 11, "T index > T", gather_elements, &GATHERING},
    {"GatherND", 11, "T i64 > T", gather_nd, &GATHERING_TUPLES},
    {"Scatter", 9, "T index T > T", scatter_elements, &SCATTERING, 11},
    {"ScatterElements", 11, "T index T > T", scatter_elements, &SCATTERING},
    {"ScatterND", 11, "T i64 T > T", scatter_nd, &SCATTERING_TUPLES},
    {"TensorScatter", 24, "T T i64? > T", tensor_scatter, &CACHE_UPDATE},
};

RULE_FAMILY(GATHER_RULES, "", "Gathering and scattering", RULES);
