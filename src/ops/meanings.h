/* Meanings that several families share, and the parts from which the others are made. */
#ifndef ONNXED_OPS_MEANINGS_H
#define ONNXED_OPS_MEANINGS_H

#include "infer/meaning.h"

/* Each element of the result comes from the same position of each operand. */
extern const Meaning ELEMENTWISE;
/* The same for the first operand; the others are settings, such as Clip's bounds. */
extern const Meaning ELEMENTWISE_WITH_SETTINGS;
/* The same elements, perhaps of another type. */
extern const Meaning CONVERSION;
/* Works on each row of the last axis with weights, as a linear layer or a normalisation does. */
extern const Meaning ROWWISE;
/* Combines all that it is given. */
extern const Meaning COMBINATION;
/* The same elements in the same order, in the shape that the second operand says. */
extern const Meaning REGROUPING;
/* The same, where the second operand names axes of size 1 to add or to remove. */
extern const Meaning SQUEEZING;
/* Each index picks a row of the weights in the first operand. */
extern const Meaning LOOKUP;

/* These stand beside the standard's rules, and ONNX Runtime's own forms of those operators share them. */
extern const Meaning COUNTING, GATHERING_TUPLES, PADDING, REDUCING, SLICING, TRIANGLE;

/* ---- For Meaning.axis_use. Each gives AXIS_APART for the axes that it does not name. ---- */

/* `use` for the axis that the attribute "axis" names, or else `fallback`. */
AxisUse along_axis(const Site *site, int64_t fallback, int axis, int rank, AxisUse use);
/* AXIS_COMBINED from that axis on. */
AxisUse combined_from_axis(const Site *site, int64_t fallback, int axis, int rank);
/* `use` for the axes in a list, which is the attribute "axes" or else that operand; `absent` without one. */
AxisUse along_listed(const Site *site, int operand, int axis, int rank, AxisUse use, AxisUse absent);
/* `use` if the result has another size on that axis. */
AxisUse where_resized(const Site *site, int axis, AxisUse use);
/* Whole functions, for an operator that selects along its "axis", which is 0 unless given. */
AxisUse selects_along_axis(const Site *site, int operand, int axis, int rank);
/* For Softmax and the like, over their "axis", which is the last unless given. */
AxisUse combines_along_axis(const Site *site, int operand, int axis, int rank);
/* For an image that is [N, C, spatial...], or [N, spatial..., C] by the node's attribute, domain or name. */
bool is_channel_axis(const Site *site, int axis, int rank);

/* ---- For Meaning.multiply_adds ---- */

/* `product` times the sizes of the axes from `first` up to `end`. */
Quantity times_axes(Arena *arena, const Site *site, Quantity product, Shape shape, int first, int end);
Quantity count_elements(Arena *arena, const Site *site, Shape shape);
Quantity count_positions(Arena *arena, const Site *site, Shape shape, int axis);

#endif
