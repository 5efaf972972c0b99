/* Large amounts that may depend on named dims, such as "1.2M*batch*seq". They are for reading, not for proof.
 */
#ifndef ONNXED_DIM_QUANTITY_H
#define ONNXED_DIM_QUANTITY_H

#include "dim/dim.h"

typedef struct {
    double amount;
    const Dim *unit; /* A product of dims, or the constant 1. */
} Share;

/* {0} is zero. */
typedef struct {
    VECTOR(Share) shares;
    bool rounded; /* A floor was taken for a plain division, or something ran an unknown number of times. */
    bool incomplete; /* A part that is unknown was left out. */
} Quantity;

Quantity quantity_of(Arena *arena, DimPool *pool, const Dim *dim);
Quantity quantity_multiply(Arena *arena, DimPool *pool, const Quantity *a, const Quantity *b);
/* Adds `factor` times `more`. */
void quantity_add(Arena *arena, Quantity *sum, const Quantity *more, double factor);
/* Its value if every name were `size`, by which quantities can be ranked. */
double quantity_at(const Quantity *quantity, int64_t size);

/* "786", "1.2k", "34M": three figures at most. */
void amount_print(Text *out, double amount);
/* Its largest shares. */
void quantity_print(Text *out, const Quantity *quantity);

#endif
