/* Removing what a patch has left unused. What was already unused in the file stays. */
#include "graph/patch.h"

typedef struct {
    View *view;
    Arena *scratch;
    int *uses;      /* By tensor: as an operand of a live node, or as an output of a live scope. */
    bool *was_used; /* By tensor: in the file, or made by the patch. */
    VECTOR(TensorId) unused;
} Sweep;

static void change_uses(Sweep *sweep, TensorId id, int change)
{
    if (id == NO_ID)
        return;
    sweep->uses[id] += change;
    if (!sweep->uses[id])
        PUSH(sweep->scratch, sweep->unused, id);
}

static void count_node(Sweep *sweep, const Node *node, int change);

static void count_scope(Sweep *sweep, const Scope *scope, int change)
{
    if (scope->removed)
        return;
    for (int i = 0; i < scope->outputs.count; i++)
        change_uses(sweep, scope->outputs.items[i].tensor, change);
    for (int i = 0; i < scope->nodes.count; i++)
        count_node(sweep, view_node(sweep->view, scope->nodes.items[i]), change);
}

static void count_node(Sweep *sweep, const Node *node, int change)
{
    if (node->removed)
        return;
    for (int i = 0; i < node->input_count; i++)
        change_uses(sweep, node->inputs[i], change);
    Ids subgraphs = node_subgraphs(node, sweep->scratch);
    for (int i = 0; i < subgraphs.count; i++)
        count_scope(sweep, view_scope(sweep->view, subgraphs.items[i]), change);
}

static void note_file_uses(Sweep *sweep)
{
    const Model *model = sweep->view->model;
    for (int n = 0; n < model->nodes.count; n++)
        for (int i = 0; i < model->nodes.items[n].input_count; i++)
            if (model->nodes.items[n].inputs[i] != NO_ID)
                sweep->was_used[model->nodes.items[n].inputs[i]] = true;
    for (TensorId id = 0; id < sweep->view->tensors.count; id++)
        sweep->was_used[id] |= id >= model->tensors.count || model->tensors.items[id].is_output;
}

static void drop(Sweep *sweep, TensorId id)
{
    View *view = sweep->view;
    const Tensor *tensor = view_tensor(view, id);
    if (tensor->removed)
        return;
    if (tensor->producer == NO_ID) {
        /* A subgraph's inputs go by position, so they stay even if they have a default. */
        if (!tensor->is_input || (tensor->data && tensor->scope == MAIN_SCOPE))
            patch_tensor(view, id)->removed = true;
        return;
    }
    const Node *node = view_node(view, tensor->producer);
    for (int i = 0; i < node->output_count; i++)
        if (node->outputs[i] != NO_ID && sweep->uses[node->outputs[i]])
            return;
    count_node(sweep, node, -1);
    patch_remove_node(view, tensor->producer);
}

void patch_sweep(View *view)
{
    patch_settle(view);
    Sweep sweep = {.view = view, .scratch = arena_child(view->arena)};
    sweep.uses = NEW_ARRAY(sweep.scratch, int, view->tensors.count);
    sweep.was_used = NEW_ARRAY(sweep.scratch, bool, view->tensors.count);
    note_file_uses(&sweep);
    for (ScopeId id = 0; id < view->scopes.count; id++)
        if (view_scope(view, id)->owner == NO_ID)
            count_scope(&sweep, view_scope(view, id), 1);
    for (TensorId id = 0; id < view->tensors.count; id++)
        if (!sweep.uses[id] && sweep.was_used[id])
            PUSH(sweep.scratch, sweep.unused, id);
    while (sweep.unused.count)
        drop(&sweep, sweep.unused.items[--sweep.unused.count]);
    arena_destroy(sweep.scratch);
    patch_settle(view);
}
