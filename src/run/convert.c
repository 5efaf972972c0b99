/* Doing to a tensor's values what an adapter does, but without ONNX Runtime, which is what is being checked.
 */
#include <string.h>

#include "file/transpose.h"
#include "rewrite/dense.h"
#include "run/job.h"

bool array_convert(Arena *arena, Array *array, ElementType element)
{
    if (element == array->element)
        return true;
    if (!element_fits_dense(element) || !array_holds_numbers(array))
        return false;
    Arena *scratch = arena_child(arena);
    Data data = array_data(array);
    Dense *values = dense_of_data(scratch, NULL, &data);
    if (values)
        values->element = element;
    bool fits = values && dense_round(values);
    if (fits)
        *array = array_of_data(array->tensor, data_of_dense(arena, values));
    arena_destroy(scratch);
    return fits;
}

/* Axis i of the result is axes[i], or else new. An axis that is not listed goes, and has to be of size 1. */
static bool rearrange(Arena *arena, Array *array, int rank, const int *axes)
{
    int64_t *dims = NEW_ARRAY(arena, int64_t, rank);
    int *order = NEW_ARRAY(arena, int, array->rank), count = 0;
    bool *kept = NEW_ARRAY(arena, bool, array->rank);

    for (int i = 0; i < rank; i++) {
        dims[i] = axes[i] == ADDED_AXIS ? 1 : array->dims[axes[i]];
        if (axes[i] != ADDED_AXIS)
            kept[order[count++] = axes[i]] = true;
    }
    for (int axis = 0; axis < array->rank; axis++) {
        if (kept[axis])
            continue;
        if (array->dims[axis] != 1)
            return false;
        order[count++] = axis;
    }
    Data data = array_data(array);
    if (array->bytes && element_bits(array->element) % 8)
        return false;
    if (array->bytes)
        array->bytes = data_transposed(arena, &data, order).bytes;
    array->rank = rank;
    array->dims = dims;
    return true;
}

bool array_lay_out(Arena *arena, Array *array, const Adapter *adapter)
{
    return !adapter->axes || (array->rank == (int)strlen(adapter->letters) &&
                              rearrange(arena, array, adapter->rank, adapter->axes));
}

bool array_lay_back(Arena *arena, Array *array, const Adapter *adapter)
{
    if (!adapter->axes)
        return true;
    int rank = strlen(adapter->letters), *axes = NEW_ARRAY(arena, int, rank);
    for (int axis = 0; axis < rank; axis++)
        axes[axis] = adapter_outer_axis(adapter, axis) < 0 ? ADDED_AXIS : adapter_outer_axis(adapter, axis);
    return array->rank == adapter->rank && rearrange(arena, array, rank, axes);
}
