/* A model's training graphs, which are copied as they are but refer to the main graph's tensors by name. */
#ifndef ONNXED_FILE_TRAINING_H
#define ONNXED_FILE_TRAINING_H

#include "graph/view.h"

/* Both run under a guard. */
bool training_present(const Model *model);
/* Leaves the guard if the patch has taken away a tensor that they use, or has reused one of their names. */
void training_require_intact(Arena *arena, const View *view);

#endif
