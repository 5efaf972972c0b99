/* What following indices into a batch, and into any other changed axis, share. */
#ifndef ONNXED_EDIT_REPAIR_INDEXING_H
#define ONNXED_EDIT_REPAIR_INDEXING_H

#include "edit/repair/probe.h"

/* A fix of the node's indices, which were worked out for the old value of `size`. */
Fix indices_fix(const Visit *visit, const Dim *size);

/* positions.c: for constant indices and for computed ones. They return whether they have dealt with the node.
 */
bool follow_positions(Visit *visit, const Dim *size, const int64_t *numbers);
bool follow_computed_positions(Visit *visit, Size size);

#endif
