/* What ONNX Runtime's optimiser computes when it loads a model. */
#ifndef ONNXED_INFER_FOLDING_H
#define ONNXED_INFER_FOLDING_H

#include "infer/analysis.h"

/* By tensor: whether it follows from constants and wholly fixed shapes alone. Its values need not be known.
 */
const bool *folded_on_loading(Arena *arena, const Analysis *analysis);

#endif
