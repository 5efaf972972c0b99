/* The inside of a Patch. Only for src/graph. */
#ifndef ONNXED_GRAPH_OVERLAY_H
#define ONNXED_GRAPH_OVERLAY_H

#include "graph/view.h"

typedef struct {
    NodeId node, before;
} Placement;

struct Patch {
    /* What has yet to be entered in the scopes' lists. */
    VECTOR(Placement) placements;
    VECTOR(TensorId) initializers;
    bool unsettled;
    Map taken;  /* Every name of a tensor or node, to the last number put after it. */
    Map placed; /* The names of added, moved and renamed tensors, to their ids. */
};

void view_index_consumers(View *view);

#endif
