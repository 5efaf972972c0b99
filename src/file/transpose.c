/* Writes the result in order, while a counter for each axis keeps the place in the source. */
#include "file/transpose.h"

#include <string.h>

Data data_transposed(Arena *arena, const Data *data, const int *order)
{
    int rank = data->rank;
    size_t size = element_bits(data->element) / 8;
    int64_t *dims = NEW_ARRAY(arena, int64_t, rank), *strides = NEW_ARRAY(arena, int64_t, rank);
    int64_t *index = NEW_ARRAY(arena, int64_t, rank);
    uint8_t *bytes = arena_allocate(arena, data->count, size);

    for (int axis = 0; axis < rank; axis++)
        dims[axis] = data->dims[order[axis]];
    for (int axis = rank - 1; data->count && axis >= 0; axis--)
        strides[axis] = axis == rank - 1 ? 1 : strides[axis + 1] * data->dims[axis + 1];
    for (int64_t i = 0, from = 0; i < data->count; i++) {
        memcpy(bytes + i * size, data->bytes + from * size, size);
        for (int axis = rank - 1; axis >= 0; axis--) {
            from += strides[order[axis]];
            if (++index[axis] < dims[axis])
                break;
            from -= dims[axis] * strides[order[axis]];
            index[axis] = 0;
        }
    }
    return (Data){DATA_IN_MEMORY, data->element,          rank,          dims,
                  data->count,    .length = data->length, .bytes = bytes};
}
