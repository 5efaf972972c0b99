/* The inside of a Patch. Only for src/graph. */
#ifndef ONNXED_GRAPH_OVERLAY_H
#define ONNXED_GRAPH_OVERLAY_H

#include "graph/view.h"

typedef struct {
    NodeId node, before;
} Placement;

/* One change that a rollback takes back: an entry of one of the view's arrays, or of `taken`. */
typedef struct {
    enum { UNDO_NODE, UNDO_TENSOR, UNDO_SCOPE, UNDO_NAME } kind;
    int32_t number;  /* The id; for a name, its value before. */
    const void *old; /* The node, tensor or scope before; or the name. */
} Undo;

struct Patch {
    /* What has yet to be entered in the scopes' lists. */
    VECTOR(Placement) placements;
    VECTOR(TensorId) initializers;
    bool unsettled;
    uint32_t *name_hashes; /* A table of the names of all tensors and nodes, made when the first new one is
                              needed. */
    uint32_t name_slots;
    Map taken;        /* Each name given out since then, to the last numeric suffix that it got. */
    Map placed;       /* The names of added, moved and renamed tensors, to their ids. */
    Scope *last_root; /* The copy that counts the slots of new tensors, as long as the view has it. */
    int open_checkpoints;
    VECTOR(Undo) undo; /* Kept only while a checkpoint is open. */
};

/* Creates it if need be. */
Patch *patch_of(View *view);
void patch_log(View *view, Undo undo);
void view_index_consumers(View *view);

#endif
