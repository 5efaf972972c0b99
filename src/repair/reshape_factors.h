/*
 * Which entry of a Reshape's target does a changed axis belong to?
 *
 * Regrouping keeps the elements in order. Multiplying the old sizes from the outside in gives each factor of
 * the operand, and each entry of the target, a span on one scale. For [2, 7, 32] to [2, 7, 4, 8]:
 *
 *     operand   1 --2-- 2 --7-- 14 ------32------ 448
 *     target    1 --2-- 2 --7-- 14 --4-- 56 --8-- 448
 *
 * A factor belongs to the entry whose span holds its own. One that overlaps several entries may belong to
 * any. One that was 1 has no width: it fits each entry of size 1 at its place, and the end of either
 * neighbour.
 */
#ifndef ONNXED_REPAIR_RESHAPE_FACTORS_H
#define ONNXED_REPAIR_RESHAPE_FACTORS_H

#include "repair/factor_order.h"

/* A height, width or length that is cut into parts: 12 into 6 parts of 2. */
typedef struct {
    const Dim *size;
    int axis;       /* Of the operand; -1 if the size is only a factor of one. */
    int64_t length; /* Of a part; 0 if the parts begin or end inside another axis. */
    bool outer;     /* The entry that follows the size is the first of those that it is spread over. */
} Parts;

/* One way to give each varying factor to an entry. */
typedef struct {
    const Dim **dims; /* The shape that results. */
    Factors *factors; /* By axis. */
    bool sure;        /* See Candidate. */
    VECTOR(Parts) parts;
} Grouping;

typedef VECTOR(Grouping) Groupings;

/*
 * The likeliest first; none if the elements cannot be counted. `entries` are the result's sizes as the node
 * gives them now, with NULL for one that takes the rest.
 */
Groupings group_factors(Search *search, Shape from, int rank, const Dim *const *entries);

#endif
