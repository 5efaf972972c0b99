/* Cutting the main graph down to the part between some tensors. Under a guard. */
#ifndef ONNXED_REWRITE_CUT_H
#define ONNXED_REWRITE_CUT_H

#include "graph/view.h"

typedef struct {
    ValueInfos starts;        /* They become inputs of these types, before the model's own. Each once. */
    ValueInfos ends;          /* They become the outputs. */
    bool keeps_unused_inputs; /* Those that nothing used before the cut stay. */
} GraphCut;

/*
 * Keeps all that the ends need, back to the starts or the model's inputs, and removes the other nodes,
 * weights, inputs and functions. A start that is not needed is removed too. The view must be settled, and is
 * left so.
 */
void cut_graph(View *view, GraphCut cut);
/* Replaces the main graph's outputs, and nothing else. */
void set_graph_outputs(View *view, ValueInfos outputs);

#endif
