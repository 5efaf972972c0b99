/*
 * A size is *pinned* where a node needs it to equal the number that it used to be: Concat of [N, 9, 4] with a
 * constant [1, 1, 4] pins N to 1. This needs no knowledge of the operator beyond its rule and its meaning.
 */
#ifndef ONNXED_REPAIR_PINNED_SIZES_H
#define ONNXED_REPAIR_PINNED_SIZES_H

#include "repair/search.h"

/* Gives the operands that pin a size the new size, or refuses. The node has been inferred, and is again. */
void unpin_sizes(Visit *visit);
/* Whether the node, as last inferred, certainly fails at the new sizes. */
bool fails_at_new_sizes(const Visit *visit);
/* As 4*(H//4) and H do. That limits the sizes that will run, and says nothing of what the network means. */
bool agree_at_multiples(Changes *changes, const Dim *a, const Dim *b);

#endif
