/* Finding the tensors that an edit of the interface names. Under a guard, which a wrong name leaves. */
#ifndef ONNXED_DOCUMENT_MATCH_H
#define ONNXED_DOCUMENT_MATCH_H

#include "graph/view.h"

/* Each takes a name or a glob, and gives at least one tensor, in the graph's order and each once. */

Ids match_outputs(Arena *arena, const View *view, const char *pattern);
Ids match_inputs_and_outputs(Arena *arena, const View *view, const char *pattern);
/* Tensors of the main graph. A node's name stands for its first output, and a glob leaves weights out. */
Ids match_tensors(Arena *arena, const View *view, const char *pattern);

#endif
