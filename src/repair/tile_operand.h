/* An operand that has the old size only because it repeats, or counts, along that axis. */
#ifndef ONNXED_REPAIR_TILE_OPERAND_H
#define ONNXED_REPAIR_TILE_OPERAND_H

#include "repair/search.h"

/* An operand's axis, and the size that it should have because the node `demand` needs it. */
typedef struct {
    int operand, axis;
    Size size;
    NodeId demand;
} Wanted;

/* These patch the node, infer it and report the fix; or return false and leave it as it is. */

/* Repeats the operand, or lets it count on. If the node `broadcasts` it, one copy is enough. */
bool tile_operand(Visit *visit, Wanted wanted, bool broadcasts);
/* A constant that is 0, 1, 2, ... along the axis becomes a Range. */
bool count_operand(Visit *visit, Wanted wanted);

/* Whether a tensor of this shape is what one sample needs: the batch was 1, leads in `wanted`, and is not in
 * it. */
bool is_one_sample(Search *search, Shape shape, Size wanted);

/* Whether it is a constant that is the same at every position of the axis. */
bool is_uniform_along(Search *search, const Fact *fact, int axis);

#endif
