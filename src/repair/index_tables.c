/*
 * Constant indices that step through a changed axis: the windows of unfold or of a signal's frames, or the
 * pairs (sample, position) with which PyTorch reads a mask. They get as many steps as the new size has room
 * for.
 */
#include "repair/index_tables.h"

#include "base/limits.h"
#include "repair/factor_order.h"
#include "repair/tables.h"

/* The indices into one axis of the data: every `width`-th number, from `column` on. */
typedef struct {
    Shape shape; /* Of the whole tensor of indices. */
    const int64_t *numbers;
    int64_t count, width, column;
    const Dim *size; /* Of the data's axis. */
} Column;

static int64_t step_along(Column column, int axis)
{
    int64_t distance =
        shape_fixed_count((Shape){column.shape.rank - axis - 1, column.shape.sizes + axis + 1});
    return number_of(column.shape.sizes[axis]) < 2
               ? 0
               : column.numbers[distance + column.column] - column.numbers[column.column];
}

/* How long that axis of the indices has to be now, if it is the one that ran through the data's; or NULL. */
static const Dim *length_along(Search *search, Column column, int axis)
{
    DimPool *pool = search->pool;
    const Dim *old = column.shape.sizes[axis].dim;
    int64_t greatest = 0, size = dim_old(search->changes, column.size)->constant;
    for (int64_t i = column.column; i < column.count; i += column.width) {
        if (column.numbers[i] < 0 || column.numbers[i] >= size)
            return NULL;
        greatest = column.numbers[i] > greatest ? column.numbers[i] : greatest;
    }
    int64_t step = step_along(column, axis);
    if (step <= 0)
        return step == -1 && dim_is(old, size) ? column.size : NULL;
    if (old->constant - 1 > greatest / step)
        return NULL;
    const Dim *room = dim_add(pool, column.size, dim_constant(pool, step * old->constant - 1 - greatest));
    /* The saved model divides towards zero. */
    if (step > 1 && dim_new(search->changes, room)->bounds[USUALLY].low < 0)
        room = dim_max(pool, room, dim_constant(pool, 0));
    const Dim *length = dim_floor_divide(pool, room, dim_constant(pool, step));
    /* The network itself fails on an axis that has no room for one window. */
    return dim_old(search->changes, length) == old && !dim_is(dim_new(search->changes, length), 0) ? length
                                                                                                   : NULL;
}

typedef struct {
    int count;
    Shape shapes[LIMIT_RANK];
    int axes[LIMIT_RANK];
} Growths;

static bool apply_growth(Visit *visit, const void *context, int index, Candidate *candidate)
{
    const Growths *growths = context;
    *candidate =
        (Candidate){replace_table(visit, 1, growths->shapes[index]),
                    .words = arena_format(visit->search->scratch, "axis %d of the indices follows the size",
                                          growths->axes[index])};
    return candidate->text;
}

/* Any of the axes of a Gather's indices may be the one that counts the windows. */
static Growths growths_of_gather(const Visit *visit, Column column)
{
    Growths growths = {0};
    for (int axis = 0; axis < column.shape.rank; axis++) {
        const Dim *length = length_along(visit->search, column, axis);
        if (!length)
            continue;
        growths.axes[growths.count] = axis;
        growths.shapes[growths.count++] = shape_with(visit, column.shape, axis, made_size(visit, length));
    }
    return growths;
}

/* Each changed axis that the tuples select from must have its own axis among them. */
static Growths growths_of_tuples(const Visit *visit, Column column)
{
    Shape data = operand_shape(&visit->site, 0), shape = column.shape;
    int64_t first = site_int(&visit->site, "batch_dims", 0);
    Growths growths = {1, {shape}};
    column.width = shape.rank > 1 ? number_of(shape.sizes[shape.rank - 1]) : 0;
    if (first < 0 || column.width < 1 || column.width > data.rank - first)
        return (Growths){0};
    for (column.column = 0; column.column < column.width; column.column++) {
        column.size = data.sizes[first + column.column].dim;
        int found = 0;
        if (!dim_varies(visit->search->changes, column.size))
            continue;
        for (int axis = 0;
             axis < shape.rank - 1 && dim_is_constant(dim_old(visit->search->changes, column.size)); axis++) {
            const Dim *length = length_along(visit->search, column, axis);
            found += length ? 1 + !is_number(growths.shapes[0].sizes[axis]) : 0;
            growths.axes[0] = length ? axis : growths.axes[0];
            growths.shapes[0] = length ? shape_with(visit, growths.shapes[0], axis, made_size(visit, length))
                                       : growths.shapes[0];
        }
        if (found != 1)
            return (Growths){0};
    }
    return growths;
}

/* Whether the indexed axis is a flattened matrix, whose rows have changed their length. */
static bool has_resized_rows(const Visit *visit, const Dim *size)
{
    Shape data = operand_shape(&visit->site, 0);
    for (int axis = 0; axis < data.rank; axis++) {
        Factors factors =
            data.sizes[axis].dim == size ? factors_of(visit->search, data.sizes[axis]) : (Factors){0};
        for (int i = 1; i < factors.count; i++)
            if (factors.items[i].dim && dim_is_resized(visit->search->changes, factors.items[i].dim))
                return true;
    }
    return false;
}

bool repair_index_table(Visit *visit, const Dim *size, const int64_t *numbers)
{
    const Fact *indices = operand_fact(&visit->site, 1);
    Column column = {indices->shape, numbers, indices->data->count, 1, 0, size};
    if (shape_fixed_count(indices->shape) != column.count || dim_holds_batch(visit->search->changes, size))
        return false;
    Growths growths = node_is(visit->site.node, "Gather")     ? growths_of_gather(visit, column)
                      : node_is(visit->site.node, "GatherND") ? growths_of_tuples(visit, column)
                                                              : (Growths){0};
    /* A lone list such as [0, 4, 8] may as well be thirds of the axis. */
    bool is_list = growths.count && column.count == number_of(column.shape.sizes[growths.axes[0]]) &&
                   step_along(column, growths.axes[0]) > 1;
    Fix fix = table_fix(visit, 1, size);
    fix.doubt = is_list || has_resized_rows(visit, size)
                    ? "its step may have been worked out from the old size"
                    : NULL;
    return choose_repair(visit, fix, (Candidates){growths.count, apply_growth, &growths});
}
