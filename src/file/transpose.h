/* Reordering the axes of a tensor that lies in memory. */
#ifndef ONNXED_FILE_TRANSPOSE_H
#define ONNXED_FILE_TRANSPOSE_H

#include "graph/model.h"

/* Axis i of the result is axis order[i] of `data`, which is DATA_IN_MEMORY with elements of whole bytes. */
Data data_transposed(Arena *arena, const Data *data, const int *order);

#endif
