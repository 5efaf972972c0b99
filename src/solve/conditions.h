/* What a model with dynamic dims needs of their sizes, which its declarations cannot say. */
#ifndef ONNXED_SOLVE_CONDITIONS_H
#define ONNXED_SOLVE_CONDITIONS_H

#include "infer/analysis.h"

/* Adds one warning, in `arena`, if the model runs only at some of the sizes that it declares. */
void conditions_find(Arena *arena, const Analysis *analysis, Notes *warnings);

#endif
