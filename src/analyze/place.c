#include "analyze/place.h"

Ids node_reads(Arena *arena, const View *view, NodeId id)
{
    const Node *node = view_node(view, id);
    if (!node_runs_graphs(node))
        return (Ids){node->input_count, node->inputs};
    Ids captures = view_captures(view, id, arena);
    TensorId *all = NEW_ARRAY(arena, TensorId, node->input_count + captures.count);
    for (int i = 0; i < node->input_count + captures.count; i++)
        all[i] = i < node->input_count ? node->inputs[i] : captures.items[i - node->input_count];
    return (Ids){node->input_count + captures.count, all};
}

static bool is_new(Map *seen, Place place)
{
    int32_t key = 2 * place.tensor + place.is_output;
    if (map_get_bytes(seen, &key, sizeof key) != MAP_ABSENT)
        return false;
    map_put_bytes(seen, &key, sizeof key, 1);
    return true;
}

static void walk_input(Map *seen, const View *view, ScopeId scope, TensorId id, Places *places)
{
    const Tensor *tensor = id == NO_ID ? NULL : view_tensor(view, id);
    if (tensor && tensor->is_input && !tensor->data && tensor->scope == scope && is_new(seen, AT_TENSOR(id)))
        PUSH(seen->arena, *places, AT_TENSOR(id));
}

static void walk_output(Map *seen, const View *view, TensorId id, Places *places)
{
    if (id != NO_ID && view_tensor(view, id)->is_output && is_new(seen, (Place){NO_ID, id, true}))
        PUSH(seen->arena, *places, (Place){NO_ID, id, true});
}

void places_in_order(Arena *arena, const View *view, ScopeId id, Places *places)
{
    const Scope *scope = view_scope(view, id);
    Map seen = {.arena = arena};
    for (int i = 0; i < scope->inputs.count; i++)
        if (!view_consumers(view, scope->inputs.items[i].tensor).count)
            walk_input(&seen, view, id, scope->inputs.items[i].tensor, places);
    for (int i = 0; i < scope->order.count; i++) {
        const Node *node = view_node(view, scope->order.items[i]);
        Ids reads = node_reads(arena, view, scope->order.items[i]);
        for (int j = 0; j < reads.count; j++)
            walk_input(&seen, view, id, reads.items[j], places);
        PUSH(arena, *places, AT_NODE(scope->order.items[i]));
        for (int j = 0; j < node->output_count; j++)
            walk_output(&seen, view, node->outputs[j], places);
    }
    for (int i = 0; i < scope->outputs.count; i++)
        walk_output(&seen, view, scope->outputs.items[i].tensor, places);
}
