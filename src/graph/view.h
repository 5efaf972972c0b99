/*
 * A View is the Model with a Patch laid over it: changed declarations, added and removed nodes, rewired
 * operands and new constants. Ids are stable, and what a patch adds gets the ids after the model's.
 * Inference, the panes and saving all read the graph through it; graph/patch.h changes it.
 */
#ifndef ONNXED_GRAPH_VIEW_H
#define ONNXED_GRAPH_VIEW_H

#include "graph/model.h"

typedef struct Patch Patch;

typedef struct {
    const Model *model;
    Arena *arena;
    /* Each points into the model, or at the patch's copy. */
    VECTOR(const Node *) nodes;
    VECTOR(const Tensor *) tensors;
    VECTOR(const Scope *) scopes;
    /* Tensor t is read by consumers[first_consumer[t]] up to the next tensor's first. */
    int *first_consumer;
    NodeId *consumers;
    int indexed_tensors;
    Patch *patch; /* NULL until something changes. */
} View;

View *view_create(Arena *arena, const Model *model);

static inline const Node *view_node(const View *view, NodeId id)
{
    return view->nodes.items[id];
}

static inline const Tensor *view_tensor(const View *view, TensorId id)
{
    return view->tensors.items[id];
}

static inline const Scope *view_scope(const View *view, ScopeId id)
{
    return view->scopes.items[id];
}

/* Whether the patch added or changed it. */
bool view_node_patched(const View *view, NodeId id);
bool view_tensor_patched(const View *view, TensorId id);
bool view_scope_patched(const View *view, ScopeId id);
/* Whether the patch may have changed its results, or the tensor itself. A new name changes neither. */
bool view_node_changed(const View *view, NodeId id);
bool view_tensor_changed(const View *view, TensorId id);
/*
 * Its declaration before any size was edited, or NULL. That is the file's; but an input that a cut or an
 * adapter made has the type that it would have at the file's sizes.
 */
const Type *view_original_type(const View *view, TensorId id);

/* The nodes that have it as an operand, in subgraphs too, each once. None for NO_ID. */
Ids view_consumers(const View *view, TensorId id);
/* The subgraphs in the node's attributes. */
Ids node_subgraphs(const Node *node, Arena *arena);
/* The outer tensors that the node's subgraphs use, each once. */
Ids view_captures(const View *view, NodeId id, Arena *arena);
/* The inputs of the main graph that have no initializer: what a caller has to feed. */
Ids view_inputs(const View *view, Arena *arena);
/* What the name means in that scope, or NO_ID. */
TensorId view_find_tensor(const View *view, ScopeId scope, const char *name);
/* The same from the main graph or, failing that, the first scope that defines the name. */
TensorId view_find_tensor_anywhere(const View *view, const char *name);
/* The version of the domain in that scope; a function that imports none has the model's. 0 if neither does.
 */
int64_t view_opset(const View *view, ScopeId scope, const char *domain);
/* The value of an initializer, or of a Constant node that holds a tensor; else NULL. */
const Data *view_constant(const View *view, TensorId id);
/* Whether it is an initializer that is only the default of an input. */
bool view_may_be_overridden(const View *view, TensorId id);
/* Its name; for a nameless node its first output's, or else its operator's. */
const char *view_node_label(const View *view, NodeId id);
/* "" for the main graph, "if_1/then_branch" for a subgraph, "domain::Name" for a function. */
void view_print_scope_path(Text *out, const View *view, ScopeId id);

#endif
