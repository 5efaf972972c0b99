/* Comparing the facts of two states, whose dims come from different pools. */
#ifndef ONNXED_UI_COMPARE_H
#define ONNXED_UI_COMPARE_H

#include "document/state.h"

/* Whether they would print the same. */
bool dims_look_alike(const Dim *a, const Dim *b);
bool facts_look_alike(const Fact *a, const Fact *b);

typedef struct {
    int total, changed, unknown;
} Tally;

/* Whether it is an input or a node's output, and so counts as one of the model's shapes. */
bool tensor_has_shape_row(const Tensor *tensor);
/* `before` may be NULL. */
Tally tally_shapes(const State *before, const State *after, const Progress *progress);

#endif
