/* Indices into a changed axis that is no batch. Each function returns whether it has dealt with the node. */
#ifndef ONNXED_REPAIR_POSITIONS_H
#define ONNXED_REPAIR_POSITIONS_H

#include "repair/search.h"

/* The second operand holds the indices, and `size` is that of the axis that they select from. */
bool repair_constant_positions(Visit *visit, const Dim *size, const int64_t *numbers);
bool repair_computed_positions(Visit *visit, Size size);
/* A fix of the node's indices, which were worked out for the old value of `size`. */
Fix indices_fix(const Visit *visit, const Dim *size);

#endif
