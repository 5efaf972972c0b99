/*
 * Finding the blocks of a network from its edges alone. Between two blocks as few tensors as possible are in
 * flight, most often one: a residual block, an attention, or a convolution with its activation.
 */
#ifndef ONNXED_ANALYZE_BLOCKS_H
#define ONNXED_ANALYZE_BLOCKS_H

#include "analyze/roles.h"

typedef struct {
    const View *view;
    const uint8_t *roles;
    bool
        *after_layer; /* By node: some layer comes before it. Masks and positions are in flight throughout. */
    int *places;      /* By node: scratch. */
} BlockFinder;

BlockFinder block_finder(Arena *arena, const View *view, const uint8_t *roles);
/* `run` is data nodes in the order of their graph. Returns, for each, whether a block ends with it. */
const bool *find_block_ends(Arena *arena, const BlockFinder *finder, Ids run);

#endif
