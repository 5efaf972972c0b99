/* How much work a model's functions would make, found without inferring any of it. */
#ifndef ONNXED_INFER_EXPANSION_H
#define ONNXED_INFER_EXPANSION_H

#include "infer/engine.h"

/* Whether one pass through every call and subgraph would already go beyond LIMIT_EXPANSION. */
bool expansion_passes_limit(const View *view);

#endif
