/* Taking changes back: to a checkpoint, or by working on a copy of the view. */
#include "graph/overlay.h"
#include "graph/patch.h"

void patch_log(View *view, Undo undo)
{
    Patch *patch = patch_of(view);
    if (patch->open_checkpoints)
        PUSH(view->arena, patch->undo, undo);
}

PatchCheckpoint patch_checkpoint(View *view)
{
    Patch *patch = patch_of(view);
    patch->open_checkpoints++;
    return (PatchCheckpoint){view->nodes.count, view->tensors.count, patch->placements.count,
                             patch->initializers.count, patch->undo.count};
}

void patch_commit(View *view)
{
    if (--view->patch->open_checkpoints == 0)
        view->patch->undo.count = 0;
}

void patch_rollback(View *view, PatchCheckpoint checkpoint)
{
    Patch *patch = view->patch;
    while (patch->undo.count > checkpoint.undo) {
        Undo undo = patch->undo.items[--patch->undo.count];
        if (undo.kind == UNDO_NODE)
            view->nodes.items[undo.number] = undo.old;
        else if (undo.kind == UNDO_TENSOR)
            view->tensors.items[undo.number] = undo.old;
        else if (undo.kind == UNDO_SCOPE)
            view->scopes.items[undo.number] = undo.old;
        else
            map_put(&patch->taken, undo.old, undo.number);
    }
    view->nodes.count = checkpoint.nodes;
    view->tensors.count = checkpoint.tensors;
    patch->placements.count = checkpoint.placements;
    patch->initializers.count = checkpoint.initializers;
    patch->open_checkpoints--;
}

#define COPY_VECTOR(arena, to, from)                    \
    do {                                                \
        RESERVE(arena, to, (from).count);               \
        for (int i = 0; i < (from).count; i++)          \
            (to).items[(to).count++] = (from).items[i]; \
    } while (0)

View *view_copy(Arena *arena, const View *view)
{
    View *copy = NEW(arena, View);
    *copy = (View){view->model, arena, .first_consumer = view->first_consumer, .consumers = view->consumers,
                   .indexed_tensors = view->indexed_tensors};
    COPY_VECTOR(arena, copy->nodes, view->nodes);
    COPY_VECTOR(arena, copy->tensors, view->tensors);
    COPY_VECTOR(arena, copy->scopes, view->scopes);
    if (!view->patch)
        return copy;
    Patch *patch = patch_of(copy);
    COPY_VECTOR(arena, patch->placements, view->patch->placements);
    COPY_VECTOR(arena, patch->initializers, view->patch->initializers);
    patch->unsettled = view->patch->unsettled;
    for (int i = 0; i < view->patch->placed.entries.count; i++)
        map_put(&patch->placed, view->patch->placed.entries.items[i].key,
                view->patch->placed.entries.items[i].value);
    return copy;
}

View *view_at_original_sizes(Arena *arena, const View *view)
{
    View *copy = view_copy(arena, view);
    for (TensorId id = 0; id < view->tensors.count; id++) {
        if (!view_tensor_changed(view, id))
            continue;
        Tensor *tensor = patch_tensor(copy, id);
        tensor->declared = view_original_type(view, id);
        tensor->asserted = false;
    }
    patch_settle(copy);
    return copy;
}

void patch_restore_node(View *view, const View *earlier, NodeId id)
{
    patch_log(view, (Undo){UNDO_NODE, id, view_node(view, id)});
    view->nodes.items[id] = view_node(earlier, id);
    view->patch->unsettled = true;
}
