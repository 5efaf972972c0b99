/* What the two halves of following a Reshape share: regroup.c reads and rewrites nodes, deal.c counts. */
#ifndef ONNXED_EDIT_REPAIR_REGROUP_H
#define ONNXED_EDIT_REPAIR_REGROUP_H

#include "edit/repair/probe.h"

typedef struct {
    Shape shape;
    bool sure;
} Deal;

typedef VECTOR(Deal) Deals;

/*
 * The shapes that the regrouped tensor can have, the likeliest first; none if its elements cannot be
 * counted. `entries` are the output's sizes as the node gives them, with NULL for one that takes the rest.
 */
Deals deal_factors(Visit *visit, Shape from, int rank, const Dim *const *entries);

#endif
