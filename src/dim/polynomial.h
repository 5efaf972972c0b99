/* A sum of products under construction. Only for src/dim. */
#ifndef ONNXED_DIM_POLYNOMIAL_H
#define ONNXED_DIM_POLYNOMIAL_H

#include "dim/pool.h"

/* Terms stand in graded lexicographic order, the leading one first. */
typedef struct {
    int count;
    int64_t constant;
    bool overflowed, too_long;
    Term terms[LIMIT_DIM_TERMS];
} Polynomial;

void polynomial_start(Polynomial *sum);
/* Adds factor * dim, for any dim. */
void polynomial_add(Polynomial *sum, int64_t factor, const Dim *dim);
void polynomial_add_constant(Polynomial *sum, int64_t value);
const Dim *polynomial_finish(DimPool *pool, Polynomial *sum);
/* A step of polynomial_finish; see halves.c. */
void polynomial_merge_halves(DimPool *pool, Polynomial *sum);

/* Any dim, read as a sum. */
int term_count(const Dim *dim);
Term term_at(const Dim *dim, int index);
int64_t constant_term(const Dim *dim);

/* A monomial is an atom, a product, or the constant 1. */
int factor_count(const Dim *monomial);
const Dim *factor_at(const Dim *monomial, int index);
/* NULL unless b divides a. */
const Dim *monomial_quotient(DimPool *pool, const Dim *a, const Dim *b);
const Dim *monomial_common(DimPool *pool, const Dim *a, const Dim *b);

/* p*a + q*b */
const Dim *dim_combine(DimPool *pool, int64_t p, const Dim *a, int64_t q, const Dim *b);

#endif
