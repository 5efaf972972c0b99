/* Everything downstream of a patch, through subgraphs and function calls too. */
#include "document/value_info.h"

typedef struct {
    Arena *arena;
    const View *view;
    bool *tensors, *nodes, *scopes;
    VECTOR(TensorId) pending_tensors;
    VECTOR(NodeId) pending_nodes;
    /* Lists through `next_link` and `next_call`, from 1: the scopes that return a tensor, and the calls of
     * a function. */
    int *first_link, *first_call, *next_call;
    VECTOR(int) next_link;
    VECTOR(ScopeId) linked_scope;
} Spread;

static void reach_tensor(Spread *spread, TensorId id)
{
    if (id == NO_ID || spread->tensors[id])
        return;
    spread->tensors[id] = true;
    PUSH(spread->arena, spread->pending_tensors, id);
}

static void reach_node(Spread *spread, NodeId id)
{
    if (id == NO_ID || spread->nodes[id])
        return;
    spread->nodes[id] = true;
    PUSH(spread->arena, spread->pending_nodes, id);
}

static void reach_inputs(Spread *spread, ScopeId id)
{
    if (id == NO_ID || spread->scopes[id])
        return;
    spread->scopes[id] = true;
    ValueInfos inputs = view_scope(spread->view, id)->inputs;
    for (int i = 0; i < inputs.count; i++)
        reach_tensor(spread, inputs.items[i].tensor);
}

static void leave_node(Spread *spread, const Node *node)
{
    for (int i = 0; i < node->output_count; i++)
        reach_tensor(spread, node->outputs[i]);
    reach_inputs(spread, node->function);
    for (int i = 0; i < node->attribute_count; i++)
        for (int k = 0; node->attributes[i].graphs && k < node->attributes[i].count; k++)
            reach_inputs(spread, node->attributes[i].graphs[k]);
}

static void leave_tensor(Spread *spread, TensorId id)
{
    Ids consumers = view_consumers(spread->view, id);
    for (int i = 0; i < consumers.count; i++)
        reach_node(spread, consumers.items[i]);
    for (int link = spread->first_link[id]; link; link = spread->next_link.items[link - 1]) {
        ScopeId scope = spread->linked_scope.items[link - 1];
        reach_node(spread, view_scope(spread->view, scope)->owner);
        for (int call = spread->first_call[scope]; call; call = spread->next_call[call - 1])
            reach_node(spread, call - 1);
        spread->first_call[scope] = 0;
    }
}

static void link_scopes(Spread *spread)
{
    const View *view = spread->view;
    for (ScopeId id = 0; id < view->scopes.count; id++) {
        ValueInfos outputs = view_scope(view, id)->outputs;
        for (int i = 0; i < outputs.count; i++) {
            int *first = &spread->first_link[outputs.items[i].tensor];
            PUSH(spread->arena, spread->next_link, *first);
            PUSH(spread->arena, spread->linked_scope, id);
            *first = spread->next_link.count;
        }
    }
    for (NodeId id = 0; id < view->nodes.count; id++) {
        ScopeId function = view_node(view, id)->function;
        if (function != NO_ID) {
            spread->next_call[id] = spread->first_call[function];
            spread->first_call[function] = id + 1;
        }
    }
}

const bool *find_outdated_tensors(Arena *arena, const View *view)
{
    int tensors = view->tensors.count, nodes = view->nodes.count, scopes = view->scopes.count;
    Spread spread = {arena,
                     view,
                     NEW_ARRAY(arena, bool, tensors),
                     NEW_ARRAY(arena, bool, nodes),
                     NEW_ARRAY(arena, bool, scopes),
                     .first_link = NEW_ARRAY(arena, int, tensors),
                     .first_call = NEW_ARRAY(arena, int, scopes),
                     .next_call = NEW_ARRAY(arena, int, nodes)};
    link_scopes(&spread);
    for (TensorId id = 0; id < tensors; id++)
        if (view_tensor_changed(view, id))
            reach_tensor(&spread, id);
    for (NodeId id = 0; id < nodes; id++)
        if (view_node_changed(view, id))
            reach_node(&spread, id);
    while (spread.pending_tensors.count || spread.pending_nodes.count) {
        if (spread.pending_nodes.count)
            leave_node(&spread, view_node(view, spread.pending_nodes.items[--spread.pending_nodes.count]));
        else
            leave_tensor(&spread, spread.pending_tensors.items[--spread.pending_tensors.count]);
    }
    return spread.tensors;
}
