/* Counting the shapes of a state, and those that differ from another state of the same document. */
#ifndef ONNXED_DOCUMENT_SHAPE_COUNTS_H
#define ONNXED_DOCUMENT_SHAPE_COUNTS_H

#include "document/state.h"

typedef struct {
    int total, changed, unknown;
} ShapeCounts;

/* Whether it is an input or a node's output, and so counts as one of the model's shapes. */
bool tensor_has_shape_row(const Tensor *tensor);
/* `before` may be NULL. */
ShapeCounts count_shapes(const State *before, const State *after, const Progress *progress);

#endif
