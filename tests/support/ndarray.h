/* Tensors as a test feeds them to a model and gets them back: a shape, and every element as a double. */
#ifndef ONNXED_TESTS_SUPPORT_NDARRAY_H
#define ONNXED_TESTS_SUPPORT_NDARRAY_H

#include "graph/type.h"

typedef struct {
    ElementType element;
    int rank;
    const int64_t *dims;
    int64_t count;
    double *values; /* Row-major. Integers are exact up to 2^53, and bools are 0 or 1. */
} NdArray;

typedef VECTOR(NdArray) NdArrays;

NdArray ndarray_zeros(Arena *arena, ElementType element, int rank, const int64_t *dims);
/* Fills it with numbers from `low` up to but not including `high`, or with bools. Advances the seed. */
void ndarray_randomize(NdArray array, uint64_t *seed, double low, double high);
/* A copy of `length` positions of the axis, from `start` on. */
NdArray ndarray_slice(Arena *arena, NdArray array, int axis, int64_t start, int64_t length);
/* A copy in which two positions of the axis have changed places. */
NdArray ndarray_swapped(Arena *arena, NdArray array, int axis, int64_t first, int64_t second);
/* The position along the axis of values[index]. */
int64_t ndarray_position(NdArray array, int64_t index, int axis);

bool ndarray_same_type(NdArray a, NdArray b);
/* Whether values[index] is the same in both: exactly for integers, and but for rounding for floats. */
bool ndarray_same_at(NdArray a, NdArray b, int64_t index);
/* NULL if they are the same, else the first difference: "element 7 is 0.5, not 0.25". */
const char *ndarray_difference(Arena *arena, NdArray found, NdArray expected);
/* "f32[2, 3]" */
const char *ndarray_type_text(Arena *arena, NdArray array);

#endif
