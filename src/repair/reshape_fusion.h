/* Two Reshapes in a row that ONNX Runtime's optimiser merges wrongly, so that a valid model does not load. */
#ifndef ONNXED_REPAIR_RESHAPE_FUSION_H
#define ONNXED_REPAIR_RESHAPE_FUSION_H

#include "repair/plan.h"

/* Adds a finding at the second node of each pair: an error where an edit reaches it, and else a warning. */
void report_reshape_fusions(Analysis *analysis);
/* By tensor: whether stating its shape in the file could bring the fault about. */
const bool *shapes_that_invite_fusion(Arena *arena, const Analysis *analysis);
/* The repair for an optimiser fault at a node; false if the fault is of another kind. */
bool reshape_fusion_item(Arena *arena, const View *view, const Finding *finding, Item *item);

#endif
