/* Which nodes work on the data, and which only prepare sizes and weights or mark an edge as quantised. */
#ifndef ONNXED_ANALYZE_ROLES_H
#define ONNXED_ANALYZE_ROLES_H

#include "infer/analysis.h"

typedef enum {
    NODE_DATA,
    NODE_SIZES,     /* It computes small tensors from shapes. */
    NODE_CONSTANT,  /* It computes from constants alone, as a weight's DequantizeLinear does. */
    NODE_QUANTIZER, /* One of a QuantizeLinear and the DequantizeLinears that undo it. */
} NodeRole;

/*
 * A NodeRole by node, for that scope and those around it, or with NO_ID for all. A node that is `flagged`, by
 * an array that may be NULL, counts as data, so that nothing hides it.
 */
const uint8_t *node_roles(Arena *arena, const Analysis *analysis, const Frame *frame, ScopeId scope,
                          const uint8_t *flagged);
/* The tensor that a pair of quantisers was given, if this is their result; else the tensor itself. */
TensorId before_quantizers(const View *view, const uint8_t *roles, TensorId tensor);
/* The constant that the tensor is, but for being dequantised, transposed, cast or copied; or NO_ID. */
TensorId weight_behind(const View *view, TensorId tensor);
/* The node's largest such constant of two or more axes, which makes it a layer; or NO_ID. */
TensorId layer_weight(const View *view, NodeId node);

#endif
