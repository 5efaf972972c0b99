/* Pairing the nodes and tensors of two models: by name, and otherwise by their place in the graph. */
#ifndef ONNXED_ANALYZE_DIFF_MATCH_H
#define ONNXED_ANALYZE_DIFF_MATCH_H

#include "graph/view.h"

typedef struct {
    const View *view;
    NodeId *node_twins; /* In the other model, or NO_ID. */
    TensorId *tensor_twins;
} Side;

typedef struct {
    Arena *arena;
    Side a, b;
    int *skipped; /* By tensor of b: how many of its first consumers are known to be taken. */
} Matching;

/* Both run under a guard. */
Matching match_begin(Arena *arena, const View *a, const View *b);
/* Pairs what the two scopes themselves hold. Their outer scopes come first. */
void match_scopes(Matching *matching, ScopeId a, ScopeId b);

#endif
