/* What is valid, and yet trips ONNX Runtime's optimizer once sizes are fixed. */
#ifndef ONNXED_EDIT_HAZARDS_H
#define ONNXED_EDIT_HAZARDS_H

#include "edit/edit.h"
#include "infer/analysis.h"

/* Adds a warning, in `arena`, for the first hazard. */
void hazards_find(Arena *arena, const Analysis *analysis, Notes *warnings);

#endif
