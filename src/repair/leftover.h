/*
 * A Reshape that cuts a length into parts, where the new length may leave elements over. The network may
 * have cut them off, or padded them to a whole part: at the old length that did nothing, and exporters drop
 * such a Slice or Pad.
 */
#ifndef ONNXED_REPAIR_LEFTOVER_H
#define ONNXED_REPAIR_LEFTOVER_H

#include "repair/reshape_factors.h"
#include "repair/trial.h"

/* What happens to them. Recipes store the order of these readings. */
typedef enum { LEFTOVER_FAILS, LEFTOVER_DROPPED, LEFTOVER_PADDED } Leftover;

/* Whether the operand's parts do not come out even at the new sizes, or at some of them. */
bool has_leftover(const Visit *visit, int rank, Grouping grouping);
/* Whether any grouping has. The examples in questions then keep to lengths that divide. */
bool may_have_leftover(const Visit *visit, int rank, Groupings groupings);
/* Puts a Slice or a Pad before the node, infers both, and returns its operator; or NULL if none can be built.
 */
const char *make_whole_parts(Visit *visit, Grouping grouping, Leftover leftover);

/* For Fix.problem. */
const char *leftover_problem(const Visit *visit, Grouping grouping);
/* Adds to the candidate what it does with the leftover. */
void describe_leftover(const Visit *visit, Grouping grouping, Leftover leftover, Candidate *candidate);

#endif
