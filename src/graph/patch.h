/*
 * Changing a View. Each function copies what it touches, so the Model stays as it was. What is passed in
 * must live as long as the view. Scopes' node lists and tensors' consumers follow at patch_settle.
 */
#ifndef ONNXED_GRAPH_PATCH_H
#define ONNXED_GRAPH_PATCH_H

#include "graph/view.h"

/* Writable copies. Their arrays still are the old ones: replace them, never write into them. */
Node *patch_node(View *view, NodeId id);
Tensor *patch_tensor(View *view, TensorId id);
Scope *patch_scope(View *view, ScopeId id);

/* Declares an input, or asserts the type of any other tensor. */
void patch_declare(View *view, TensorId id, const Type *type);
void patch_set_input(View *view, NodeId id, int index, TensorId tensor);
void patch_set_output(View *view, NodeId id, int index, TensorId tensor);
/* Replaces or adds the attribute of that name. */
void patch_set_attribute(View *view, NodeId id, Attribute attribute);
void patch_remove_attribute(View *view, NodeId id, const char *name);

/* `wanted`, with a number after it if any tensor of the model has that name. */
const char *patch_fresh_name(View *view, const char *wanted);
/* Gives it a fresh name, and counts the nodes that use it as changed. The view must be settled. */
void patch_rename_tensor(View *view, TensorId id, const char *wanted);
/* Gives it exactly this name, which the caller has found to be free. No node counts as changed. */
void patch_name_tensor(View *view, TensorId id, const char *name);
/* A tensor for a new node to make, under a fresh name. */
TensorId patch_add_tensor(View *view, ScopeId scope, const char *name);
/* In place of a node to stand before: the two ends of the main graph. */
enum { AT_START = -2, AT_END = -3 };
/* Adds a copy of `node`, of which scope and function are ignored, just before the node `before`. */
NodeId patch_add_node(View *view, NodeId before, Node node);
/* Adds it to the main graph, under a fresh name. */
TensorId patch_add_initializer(View *view, const char *name, const Data *data);
/* Makes an input of the main graph an initializer. Call patch_list_inputs after the last. */
void patch_make_constant(View *view, TensorId id, const Data *data);
/* Takes what no longer is an input off the main graph's list, and makes these tensors its last inputs. */
void patch_list_inputs(View *view, Ids added);

/* Moves a node, with its outputs and subgraphs, to just before a node of an outer scope. */
void patch_move_node(View *view, NodeId id, NodeId before);
/* Moves an initializer to an outer scope. */
void patch_move_tensor(View *view, TensorId id, ScopeId scope);
/* Removes a node with its subgraphs, and the outputs that it still makes. */
void patch_remove_node(View *view, NodeId id);
/* Removes the nodes and initializers that the model used and that the patch has left unused. Settles. */
void patch_sweep(View *view);

/* Sets the key, or with an empty value removes it. Returns whether the model had it. */
bool patch_set_metadata(View *view, const char *key, const char *value);
void patch_set_ir_version(View *view, int64_t version);
/* Gives each ValueInfo the name that its tensor has now. */
void patch_refresh_names(View *view);

/* Brings node lists, initializer lists and consumers up to date. */
void patch_settle(View *view);

/* A state of the view to come back to. They nest, and the view must not be settled while one is open. */
typedef struct {
    int nodes, tensors, placements, initializers, undo;
} PatchCheckpoint;

PatchCheckpoint patch_checkpoint(View *view);
/* Each closes the latest checkpoint: one takes back all changes since, and the other keeps them. */
void patch_rollback(View *view, PatchCheckpoint checkpoint);
void patch_commit(View *view);

/* A view that starts as the other stands, and is changed apart from it. The other's arena must outlive it. */
View *view_copy(Arena *arena, const View *view);
/* Such a copy with each input, and each tensor that the user asserted, declared as it was originally. */
View *view_at_original_sizes(Arena *arena, const View *view);
/* Makes the node what it is in `earlier`, of which the view is a copy. A sweep removes what it no longer
 * uses. */
void patch_restore_node(View *view, const View *earlier, NodeId id);

#endif
