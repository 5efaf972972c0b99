/* Interval arithmetic, which saturates at "no bound". */
#ifndef ONNXED_DIM_BOUNDS_H
#define ONNXED_DIM_BOUNDS_H

#include "dim/dim.h"

Bounds bounds_add(Bounds a, Bounds b);
Bounds bounds_multiply(Bounds a, Bounds b);
/* Over the divisors other than 0. */
Bounds bounds_floor_divide(Bounds a, Bounds b);
/* The bounds of a dim that is no symbol, from those that `part` gives for its terms or operands. */
Bounds bounds_of_parts(const Dim *dim, Bounds (*part)(void *context, const Dim *dim), void *context);

/* As Python's //. The divisor is not 0, and the result fits. */
int64_t integer_floor_divide(int64_t a, int64_t b);
/* Not negative; 1 where the true one would not fit. */
int64_t integer_gcd(int64_t a, int64_t b);

#endif
