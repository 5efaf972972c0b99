/* Writing a Reshape's target with as little as will do: numbers, then -1, then 0, then computed entries. */
#ifndef ONNXED_REPAIR_RESHAPE_TARGET_H
#define ONNXED_REPAIR_RESHAPE_TARGET_H

#include "repair/node_edit.h"

/* Each returns the new target as text, or NULL if it cannot be written. `to` is the wanted shape. */

/* For a Reshape whose target is now `old`. */
const char *rewrite_target(Visit *visit, List old, const Dim *const *to);
/* For any other node, which becomes a Reshape of its first operand. */
const char *become_reshape(Visit *visit, int rank, const Dim *const *to);

/* Builds a helper that reshapes the operand, and returns its result; or NO_ID. */
TensorId build_reshaped_operand(const Visit *visit, int operand, int rank, const Dim *const *to);

#endif
