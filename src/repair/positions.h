/* Indices into a changed axis that is no batch. A bool tells whether the node has been dealt with. */
#ifndef ONNXED_REPAIR_POSITIONS_H
#define ONNXED_REPAIR_POSITIONS_H

#include "repair/fix.h"
#include "repair/search.h"

/* Numbers up to this are in most lists of steps, pads and repeats. */
enum { GREATEST_COMMON_NUMBER = 4 };
/* Axes are often cut into halves, thirds or quarters; and at times into anything up to tenths. */
enum { COMMON_PARTS = 4, MOST_PARTS = 10 };

/* taken*size//parts */
const Dim *share_of(DimPool *pool, const Dim *size, int64_t taken, int parts);
/* The share of `size` with the fewest parts, up to `most_parts`, that was `count` positions: 2*H//5 for 12
 * of 30. Or NULL. */
const Dim *simple_share(Search *search, const Dim *size, int64_t count, int most_parts);
/* For a node that picks one position of an axis of that size: refuses if there is such a node for every
 * position. */
bool refuse_unrolled_loop(Visit *visit, const Dim *size);

/* The first few positions are class tokens and the like. Asks about any other that no formula explains. */
bool ask_if_far_position(const Visit *visit, Fix fix, int64_t position);

/* The second operand holds the indices, and `size` is that of the axis that they select from. */
bool repair_constant_positions(Visit *visit, const Dim *size, const int64_t *numbers);
void repair_computed_positions(Visit *visit, Size size);
/* For indices that nodes put together from constants, as for x[:, -2:] = 0. Asks about each changed axis. */
void ask_about_copied_positions(const Visit *visit);
/* A fix of the node's indices, which were worked out for the old value of `size`. */
Fix indices_fix(const Visit *visit, const Dim *size);

#endif
