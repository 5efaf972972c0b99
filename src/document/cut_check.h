/*
 * Repairs are sought in the graph as it is cut, so that what is cut away cannot block them. But it may have
 * held the only sign of what a node that stays meant: a later node that fixes the order of a Reshape's axes,
 * or the input whose old size a divisor is. So the whole graph is repaired as well, and the two must agree.
 */
#ifndef ONNXED_DOCUMENT_CUT_CHECK_H
#define ONNXED_DOCUMENT_CUT_CHECK_H

#include "document/apply.h"

/* Whether an edit has changed a declaration or a constant that the view still has. */
bool view_is_resized(const View *view);
/* With every repair that is known to be right, asked for or not. */
Repaired repair_fully(View *view, BatchAxes batch, const InferOptions *options);
/* Adds an error at the first node on which they disagree. Only for a part that has no error yet. */
void check_cut(const Applying *applying, Repaired *part);

#endif
