#include "rewrite/cut.h"

#include "graph/patch.h"

typedef struct {
    View *view;
    Arena *scratch;
    GraphCut cut;
    VECTOR(TensorId) pending;
    int tensor_count;        /* Before the cut. */
    bool *is_start, *needed; /* By tensor. */
    bool *kept;              /* By node. */
} Cutter;

static void need(Cutter *cutter, TensorId id)
{
    if (id == NO_ID || cutter->needed[id])
        return;
    cutter->needed[id] = true;
    PUSH(cutter->scratch, cutter->pending, id);
}

static void keep_what_is_needed(Cutter *cutter)
{
    const View *view = cutter->view;
    Ids inputs = cutter->cut.keeps_unused_inputs ? view_inputs(view, cutter->scratch) : (Ids){0};
    for (int i = 0; i < inputs.count; i++)
        if (!view_consumers(view, inputs.items[i]).count && !view_tensor(view, inputs.items[i])->is_output)
            need(cutter, inputs.items[i]);
    for (int i = 0; i < cutter->cut.ends.count; i++)
        need(cutter, cutter->cut.ends.items[i].tensor);
    while (cutter->pending.count) {
        TensorId tensor = cutter->pending.items[--cutter->pending.count];
        NodeId id = view_tensor(view, tensor)->producer;
        if (cutter->is_start[tensor] || id == NO_ID || cutter->kept[id])
            continue;
        cutter->kept[id] = true;
        for (int i = 0; i < view_node(view, id)->input_count; i++)
            need(cutter, view_node(view, id)->inputs[i]);
        Ids captures = view_captures(view, id, cutter->scratch);
        for (int i = 0; i < captures.count; i++)
            need(cutter, captures.items[i]);
    }
}

/* A node that stays for its other results makes a tensor of another name in the start's place. */
static void detach(Cutter *cutter, TensorId id)
{
    View *view = cutter->view;
    const Tensor *tensor = view_tensor(view, id);
    NodeId producer = tensor->producer;
    const Node *node = producer != NO_ID && cutter->kept[producer] ? view_node(view, producer) : NULL;
    for (int i = 0; node && i < node->output_count; i++) {
        if (node->outputs[i] != id)
            continue;
        bool changed = view_node_changed(view, producer);
        patch_set_output(
            view, producer, i,
            patch_add_tensor(view, MAIN_SCOPE, arena_format(view->arena, "%s_unused", tensor->name)));
        patch_node(view, producer)->keeps_shapes = !changed;
    }
    Tensor *start = patch_tensor(view, id);
    start->producer = NO_ID;
    start->data = NULL;
}

/* Before any node is removed, since a node takes the outputs that it still makes with it. */
static void declare_inputs(Cutter *cutter)
{
    View *view = cutter->view;
    VECTOR(ValueInfo) inputs = {0};
    for (int i = 0; i < cutter->cut.starts.count; i++) {
        ValueInfo start = cutter->cut.starts.items[i];
        if (!cutter->needed[start.tensor])
            continue;
        detach(cutter, start.tensor);
        Tensor *tensor = patch_tensor(view, start.tensor);
        if (tensor->is_input)
            continue;
        tensor->is_input = true;
        tensor->asserted = false;
        tensor->declared = start.type;
        PUSH(view->arena, inputs, start);
    }
    ValueInfos old = view_scope(view, MAIN_SCOPE)->inputs;
    for (int i = 0; i < old.count; i++)
        if (cutter->needed[old.items[i].tensor])
            PUSH(view->arena, inputs, old.items[i]);
    patch_scope(view, MAIN_SCOPE)->inputs = (ValueInfos){inputs.count, inputs.items};
}

static void remove_the_rest(Cutter *cutter)
{
    View *view = cutter->view;
    Scope *graph = patch_scope(view, MAIN_SCOPE);
    graph->nodes = graph->order;
    for (int i = 0; i < graph->nodes.count; i++)
        if (!cutter->kept[graph->nodes.items[i]])
            patch_remove_node(view, graph->nodes.items[i]);
    for (TensorId id = 0; id < cutter->tensor_count; id++) {
        const Tensor *tensor = view_tensor(view, id);
        if (tensor->scope == MAIN_SCOPE && tensor->producer == NO_ID && !cutter->needed[id] &&
            !tensor->removed)
            patch_tensor(view, id)->removed = true;
    }
}

static const bool *called_functions(Arena *arena, const View *view)
{
    bool *called = NEW_ARRAY(arena, bool, view->scopes.count);
    VECTOR(ScopeId) pending = {0};
    PUSH(arena, pending, MAIN_SCOPE);
    while (pending.count) {
        Ids nodes = view_scope(view, pending.items[--pending.count])->nodes;
        for (int i = 0; i < nodes.count; i++) {
            const Node *node = view_node(view, nodes.items[i]);
            Ids subgraphs = node->removed ? (Ids){0} : node_subgraphs(node, arena);
            for (int k = 0; k < subgraphs.count; k++)
                PUSH(arena, pending, subgraphs.items[k]);
            if (node->removed || node->function == NO_ID || called[node->function])
                continue;
            called[node->function] = true;
            PUSH(arena, pending, node->function);
        }
    }
    return called;
}

static void remove_unused_functions(Cutter *cutter)
{
    View *view = cutter->view;
    const bool *called = called_functions(cutter->scratch, view);
    for (ScopeId id = 0; id < view->scopes.count; id++) {
        if (view_scope(view, id)->kind != SCOPE_FUNCTION || called[id])
            continue;
        Scope *function = patch_scope(view, id);
        function->removed = true;
        for (int i = 0; i < function->nodes.count; i++)
            patch_remove_node(view, function->nodes.items[i]);
    }
}

static void mark_outputs(View *view, ValueInfos outputs, bool is_output)
{
    for (int i = 0; i < outputs.count; i++)
        if (view_tensor(view, outputs.items[i].tensor)->is_output != is_output)
            patch_tensor(view, outputs.items[i].tensor)->is_output = is_output;
}

/* A subgraph may return a tensor of the main graph, which then still counts as an output. */
void set_graph_outputs(View *view, ValueInfos outputs)
{
    mark_outputs(view, view_scope(view, MAIN_SCOPE)->outputs, false);
    patch_scope(view, MAIN_SCOPE)->outputs =
        (ValueInfos){outputs.count, COPY_ARRAY(view->arena, ValueInfo, outputs.items, outputs.count)};
    for (ScopeId id = 0; id < view->scopes.count; id++)
        if (!view_scope(view, id)->removed)
            mark_outputs(view, view_scope(view, id)->outputs, true);
}

void cut_graph(View *view, GraphCut cut)
{
    Arena *scratch = arena_child(view->arena);
    Cutter cutter = {view,
                     scratch,
                     cut,
                     .tensor_count = view->tensors.count,
                     .is_start = NEW_ARRAY(scratch, bool, view->tensors.count),
                     .needed = NEW_ARRAY(scratch, bool, view->tensors.count),
                     .kept = NEW_ARRAY(scratch, bool, view->nodes.count)};
    for (int i = 0; i < cut.starts.count; i++)
        cutter.is_start[cut.starts.items[i].tensor] = true;
    keep_what_is_needed(&cutter);
    declare_inputs(&cutter);
    remove_the_rest(&cutter);
    remove_unused_functions(&cutter);
    set_graph_outputs(view, cut.ends);
    arena_destroy(scratch);
    patch_settle(view);
}
