/*
 * The order of the factors inside an axis. A Reshape makes batch*heads of [batch, heads] and heads*batch of
 * [heads, batch]: one dim, but other elements. An order belongs to a size's origin, so it travels with the
 * size through every node that only passes it on.
 */
#ifndef ONNXED_REPAIR_FACTOR_ORDER_H
#define ONNXED_REPAIR_FACTOR_ORDER_H

#include "repair/search.h"

typedef struct {
    const Dim *dim; /* NULL for a factor that does not vary. */
    const Dim *old; /* Less than the old value of `dim` if the factor is only a share of it. */
} Factor;

/* Outermost first. */
typedef struct {
    int count;
    const Factor *items;
} Factors;

/* The size as one factor, if nothing else is known. */
Factors factors_of(Search *search, Size size);
/* Keeps a copy of the factors for a size that the node under visit has just computed. */
void note_factors(Search *search, Size size, Factors factors);
/* A new size that the node makes, with those factors. */
Size size_of_factors(const Visit *visit, const Dim *dim, Factors factors);
/* Says that an axis of a tensor has this size, with its factors, whenever it is inferred to have its dim. */
void label_axis(Search *search, TensorId tensor, int rank, int axis, Size size);

/* The old products of the factors before and after the batch: 7 and 4 in an axis that is 7*batch*4. */
typedef struct {
    const Dim *outer, *inner;
} BatchPlace;

/* False unless the batch is exactly one of the factors. */
bool find_batch_place(Search *search, Size size, BatchPlace *place);
/* Whether the axis holds whole samples one after the other. */
bool batch_leads(Search *search, Size size, BatchPlace *place);

#endif
