/* What a node costs at the sizes that inference found. */
#ifndef ONNXED_ANALYZE_COST_H
#define ONNXED_ANALYZE_COST_H

#include "dim/quantity.h"
#include "infer/analysis.h"

typedef struct {
    int nodes;
    double parameters;
    Quantity multiply_adds;    /* Of convolutions, matrix products and recurrent layers. */
    Quantity activation_bytes; /* Of what the nodes compute. */
} Cost;

/* The column that costs are sorted by, and that shares are taken of. */
typedef enum {
    BY_MULTIPLY_ADDS,
    BY_PARAMETERS,
    BY_MEMORY,
    BY_NODES,
    BY_GRAPH_ORDER,
    COST_ORDER_COUNT
} CostOrder;

/* As --sort spells it. */
const char *cost_order_name(CostOrder order);

/* The elements of the weights that this node is the first to read, so that each weight counts once. */
double node_parameters(const View *view, NodeId node);
/* With the function that it calls, and each of its subgraphs once. `frame` may be NULL. */
Cost node_cost(Arena *arena, const Analysis *analysis, const Frame *frame, NodeId node);
void cost_add(Arena *arena, Cost *sum, const Cost *more);

#endif
