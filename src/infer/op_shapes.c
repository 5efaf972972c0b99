/* Taking shapes apart and putting them together. */
#include "infer/internal.h"

int axis_index(Op *op, int64_t index, int rank)
{
    if (index < -rank || index >= rank)
        conflict(op, "axis %jd does not exist at rank %d", (intmax_t)index, rank);
    return index < 0 ? index + rank : index;
}

Size axis(Op *op, Shape shape, int64_t index)
{
    return has_rank(shape) ? shape.sizes[axis_index(op, index, shape.rank)] : unknown_size(op);
}

Size *new_sizes(Op *op, int64_t rank)
{
    if (rank < 0 || rank > LIMIT_RANK)
        conflict(op, "it would make a tensor of rank %jd, and the limit is %d", (intmax_t)rank, LIMIT_RANK);
    return NEW_ARRAY(op_scratch(op), Size, rank);
}

Shape unknown_of_rank(Op *op, int64_t rank)
{
    Size *sizes = new_sizes(op, rank);
    for (int i = 0; i < rank; i++)
        sizes[i] = unknown_size(op);
    return (Shape){rank, sizes};
}

/* The shape with `removed` axes at `at` replaced by those of `added`. */
static Shape splice(Op *op, Shape shape, int at, int removed, Shape added)
{
    int rank = shape.rank - removed + added.rank;
    Size *sizes = new_sizes(op, rank);
    for (int i = 0; i < rank; i++)
        sizes[i] = i < at                ? shape.sizes[i]
                   : i < at + added.rank ? added.sizes[i - at]
                                         : shape.sizes[i + removed - added.rank];
    return (Shape){rank, sizes};
}

Shape with_axis(Op *op, Shape shape, int64_t index, Size size)
{
    return has_rank(shape) ? splice(op, shape, axis_index(op, index, shape.rank), 1, SHAPE(size)) : shape;
}

Shape without_axis(Op *op, Shape shape, int64_t index)
{
    return has_rank(shape) ? splice(op, shape, axis_index(op, index, shape.rank), 1, SCALAR) : shape;
}

Shape insert_axis(Op *op, Shape shape, int64_t index, Size size)
{
    return has_rank(shape) ? splice(op, shape, axis_index(op, index, shape.rank + 1), 0, SHAPE(size)) : shape;
}

Shape axes_between(Op *op, Shape shape, int from, int to)
{
    if (!has_rank(shape))
        return shape;
    if (from < 0 || from > to || to > shape.rank)
        conflict(op, "axes %d to %d do not exist at rank %d", from, to, shape.rank);
    return from == to ? SCALAR : (Shape){to - from, shape.sizes + from};
}

Shape join_shapes(Op *op, Shape a, Shape b)
{
    return has_rank(a) && has_rank(b) ? splice(op, a, a.rank, 0, b) : UNKNOWN_SHAPE;
}

/* One origin in place of one for each factor. The search for repairs never explains a size step by step. */
static Size count_in_one_step(Op *op, Shape shape)
{
    const Dim *count = number(op, 1).dim;
    for (int i = 0; i < shape.rank; i++)
        count = dim_multiply(op_pool(op), count, shape.sizes[i].dim);
    return derived(op, count, shape.sizes[0], shape.sizes[shape.rank - 1]);
}

Size element_count(Op *op, Shape shape)
{
    if (op->engine->options.seeks_repairs && shape.rank > 2)
        return count_in_one_step(op, shape);
    Size count = has_rank(shape) ? number(op, 1) : unknown_size(op);
    for (int i = 0; i < shape.rank; i++)
        count = times(op, count, shape.sizes[i]);
    return count;
}
