#include "table/table.h"

#include <string.h>

/* Adds the factors to the level's axes, and returns their old product; or -1. */
static int64_t add_axes(DimPool *pool, Level *level, AxisFactors factors, const Dim **product)
{
    int64_t old = 1;
    *product = dim_constant(pool, 1);
    for (int i = 0; i < factors.count; i++) {
        LevelAxis axis = factors.items[i];
        if (dim_is(axis.dim, 1))
            continue;
        if (axis.old < 1 || level->rank == MOST_LEVEL_AXES || __builtin_mul_overflow(old, axis.old, &old))
            return -1;
        axis.indexed = !dim_is_constant(axis.dim);
        level->axes[level->rank++] = axis;
        *product = dim_multiply(pool, *product, axis.dim);
    }
    return old;
}

/* The positions from `start` on along the joined axis, as many as the level has. */
static const Dense *values_of_level(Arena *arena, const Level *level, const Dense *values, int axis,
                                    int64_t start, int64_t length)
{
    int64_t dims[MOST_LEVEL_AXES];
    for (int i = 0; i < level->rank; i++)
        dims[i] = level->axes[i].old;
    if (axis < 0) {
        Dense whole = {values->element, level->rank, COPY_ARRAY(arena, int64_t, dims, level->rank),
                       values->count, values->items};
        return COPY_ARRAY(arena, Dense, &whole, 1);
    }
    Dense *part = dense_new(arena, values->element, level->rank, dims);
    int64_t stride = dense_stride(values, axis), run = length * stride;
    for (int64_t row = 0; row * run < part->count; row++)
        memcpy(part->items + row * run, values->items + (row * values->dims[axis] + start) * stride,
               run * sizeof *part->items);
    return part;
}

const Table *table_cut(Arena *arena, DimPool *pool, const Dense *values, const AxisFactors *factors,
                       int joined_axis, int part_count, const AxisFactors *parts)
{
    int level_count = joined_axis < 0 ? 1 : part_count;
    Level *levels = NEW_ARRAY(arena, Level, level_count);
    const Dim **dims = NEW_ARRAY(arena, const Dim *, values->rank), *joined = dim_constant(pool, 0);
    int64_t start = 0;
    for (int k = 0; k < level_count; k++) {
        int64_t length = 0;
        for (int i = 0; i < values->rank; i++) {
            int64_t old = add_axes(pool, &levels[k], i == joined_axis ? parts[k] : factors[i], &dims[i]);
            if (i == joined_axis ? old < 0 || old > values->dims[i] - start : old != values->dims[i])
                return NULL;
            length = i == joined_axis ? old : length;
        }
        levels[k].old = values_of_level(arena, &levels[k], values, joined_axis, start, length);
        start += length;
        if (joined_axis >= 0) {
            levels[k].length = dims[joined_axis];
            dims[joined_axis] = joined = dim_add(pool, joined, levels[k].length);
        }
    }
    Table table = {values->element, values->rank, dims, joined_axis, level_count, levels};
    return joined_axis < 0 || start == values->dims[joined_axis] ? COPY_ARRAY(arena, Table, &table, 1) : NULL;
}

AxisSet indexed_axes(const Level *level)
{
    AxisSet set = 0;
    for (int i = 0; i < level->rank; i++)
        set |= (AxisSet)level->axes[i].indexed << i;
    return set;
}

AxisSet axes_in_use(const Level *level)
{
    AxisSet set = 0;
    for (int i = 0; i < level->rank; i++)
        set |= (AxisSet)(level->axes[i].indexed && dense_differs_along(level->old, i)) << i;
    return set;
}
