/* The nodes that compute only constants and sizes. */
#ifndef ONNXED_UI_GRAPH_NOISE_H
#define ONNXED_UI_GRAPH_NOISE_H

#include "ui/editor.h"

/* By node, for that scope and those around it. A node with a finding is never noise. */
const bool *noise_find(const Editor *editor, Arena *arena, ScopeId scope);

#endif
