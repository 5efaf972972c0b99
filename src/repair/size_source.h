/*
 * Going back from a node that needs a size to the node that made the old one from a constant: an Expand,
 * Tile, ConstantOfShape, Resize, Range or Slice, or a constant that repeats. That node is repaired, and the
 * nodes between are visited again, so whatever else pins the size on the way is met.
 */
#ifndef ONNXED_REPAIR_SIZE_SOURCE_H
#define ONNXED_REPAIR_SIZE_SOURCE_H

#include "repair/tile_operand.h"

/* Returns whether it has changed a node. The node under visit has to be inferred again then. */
bool repair_size_source(Visit *visit, Wanted wanted);
/* The same for an operand that a Pad made to fit another: `padded` is its size, and should be `wanted`. */
bool repair_padding_to_fit(Visit *visit, Size padded, Size wanted);
/*
 * Turns the shape that is wanted of one of the node's results into what is wanted of an operand. False unless
 * the node only passes those sizes on.
 */
bool step_back_with_shape(const Visit *visit, Shape result, int *operand, Shape *wanted);

#endif
