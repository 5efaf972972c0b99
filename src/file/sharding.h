/*
 * A node's device configurations say how its operands are spread over devices, and name each operand. When a
 * patch rewires the node, a sharding spec follows the operand at its position. Functions run under a guard.
 */
#ifndef ONNXED_FILE_SHARDING_H
#define ONNXED_FILE_SHARDING_H

#include "file/splice.h"
#include "graph/view.h"

/* Leaves the guard if a spec splits a tensor whose replacement may have another shape. */
void sharding_require_intact(Arena *arena, const View *view);
/* Adds the configurations of a node of the model. The spec of an operand that is gone is left out. */
void sharding_save(Splice *splice, const View *view, NodeId id);

typedef struct {
    int lost; /* Nodes whose configurations, or some of whose specs, go with what the patch removed. */
    bool states_sizes; /* Some spec gives the size of an axis that it splits. */
} ShardingSummary;

ShardingSummary sharding_summarize(Arena *arena, const View *view);

#endif
