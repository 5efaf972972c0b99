/* The pool's inside, and the raw constructors on which the algebra builds. Only for src/dim. */
#ifndef ONNXED_DIM_POOL_H
#define ONNXED_DIM_POOL_H

#include "base/limits.h"
#include "base/map.h"
#include "dim/dim.h"

enum { SMALL_CONSTANTS = 1024, MEMO_SIZE = 2048 };

typedef const Dim *(*DimOperation)(DimPool *pool, const Dim *a, const Dim *b);

typedef struct {
    DimOperation operation;
    const Dim *a, *b, *result;
    bool assumed;
} Memo;

struct DimPool {
    Arena *arena;
    VECTOR(const Dim *) dims;
    Map by_structure, by_name;
    int64_t assumptions;
    const Dim *small[SMALL_CONSTANTS];
    Memo memo[MEMO_SIZE]; /* Every layer of a network repeats the same few calculations. */
};

/* operation(pool, a, b), remembered. */
const Dim *pool_remember(DimPool *pool, DimOperation operation, const Dim *a, const Dim *b);
/* A hidden symbol for a result that does not fit in 64 bits. */
const Dim *pool_overflow(DimPool *pool);
/* A floor, minimum, maximum or product of exactly these operands. */
const Dim *pool_compound(DimPool *pool, DimKind kind, const Dim *const *operands, int count);
/* A sum of exactly these terms. */
const Dim *pool_sum(DimPool *pool, const Term *terms, int count, int64_t constant);

#endif
