/* The inside of a Patch. Only for src/graph. */
#ifndef ONNXED_GRAPH_OVERLAY_H
#define ONNXED_GRAPH_OVERLAY_H

#include "graph/view.h"

/* One step that a rollback takes back. The old pointer is NULL for what was added. */
typedef struct {
    enum { CHANGED_NODE, CHANGED_TENSOR, CHANGED_SCOPE, PLACED_NODE, PLACED_INITIALIZER, TOOK_NAME } kind;
    int32_t id;
    const void *old;
} Change;

typedef struct {
    NodeId node, before;
} Placement;

struct Patch {
    VECTOR(Change) changes;
    /* What has yet to be entered in the scopes' lists. */
    VECTOR(Placement) placements;
    VECTOR(TensorId) initializers;
    bool unsettled;
    Map taken;  /* Every name of a tensor or node, to the last number put after it; MAP_ABSENT if free again.
                 */
    Map placed; /* The names of added, moved and renamed tensors, to their ids. */
};

void view_index_consumers(View *view);

#endif
