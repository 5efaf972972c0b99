#ifndef ONNXED_ANALYZE_PLACE_H
#define ONNXED_ANALYZE_PLACE_H

#include "graph/view.h"

/* Somewhere in the graph: a node, a tensor, or a tensor at a node. */
typedef struct {
    NodeId node;
    TensorId tensor;
    bool is_output; /* The tensor as an output of its graph, and not where it is made. */
} Place;

#define NOWHERE ((Place){NO_ID, NO_ID})
#define AT_NODE(id) ((Place){id, NO_ID})
#define AT_TENSOR(id) ((Place){NO_ID, id})

static inline bool is_somewhere(Place place)
{
    return place.node != NO_ID || place.tensor != NO_ID;
}

static inline bool same_place(Place a, Place b)
{
    return a.node == b.node && a.tensor == b.tensor && a.is_output == b.is_output;
}

typedef VECTOR(Place) Places;

/* Adds the scope's nodes in order, each input just before its first reader and each output after its maker.
 */
void places_in_order(Arena *arena, const View *view, ScopeId scope, Places *places);
/* A node's operands, and what its subgraphs take from outside. */
Ids node_reads(Arena *arena, const View *view, NodeId node);

#endif
