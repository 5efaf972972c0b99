/* Traces of an old size that show in what a node does along a changed axis, where no shape is in conflict. */
#ifndef ONNXED_REPAIR_AXIS_CHECKS_H
#define ONNXED_REPAIR_AXIS_CHECKS_H

#include "repair/search.h"

/* Asks about an operator whose treatment of the axis is unknown, and about what may have vanished at
 * length 1. */
void check_other_axes(Visit *visit);

/* For an operator with no repair of its own: asks if a list of sizes that it is given holds an old size of
 * its data. */
void ask_about_old_sizes(Visit *visit);

/* For a Softmax of scores [..., 1, 1], in a model whose batch was 1. It leaves the node to the other checks.
 */
bool ask_about_lone_score(Visit *visit);
/* For a GridSample. */
bool ask_about_scaled_grid(Visit *visit);

/* For a scatter into a constant: zeros(2*T + 1) is a plain number in the file. */
void ask_about_canvas(Visit *visit);

/* An output that is a constant has no node to ask at, so the first node with such a size is asked, once. */
void list_constant_outputs(Search *search);
void ask_about_constant_outputs(Visit *visit);

#endif
