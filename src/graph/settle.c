/* Entering a patch's additions and removals in the scopes' lists. */
#include <string.h>

#include "graph/overlay.h"
#include "graph/patch.h"

typedef VECTOR(int32_t) IdList;

/* For each node, the nodes placed just before it, as a linked list in the order of their placing. */
typedef struct {
    const View *view;
    int *first, *next; /* Places in the patch's list of placements, from 1. */
    IdList result;
} NodeMerge;

static void merge_node(NodeMerge *merge, ScopeId scope, NodeId id)
{
    const View *view = merge->view;
    if (view_node(view, id)->scope != scope)
        return;
    for (int at = merge->first[id]; at; at = merge->next[at])
        merge_node(merge, scope, view->patch->placements.items[at - 1].node);
    if (!view_node(view, id)->removed)
        PUSH(view->arena, merge->result, id);
}

static void merge_end(NodeMerge *merge, ScopeId scope, NodeId end)
{
    for (int at = merge->first[end]; scope == MAIN_SCOPE && at; at = merge->next[at])
        merge_node(merge, scope, merge->view->patch->placements.items[at - 1].node);
}

static Ids merge_list(NodeMerge *merge, ScopeId scope, Ids old)
{
    merge->result = (IdList){0};
    merge_end(merge, scope, AT_START);
    for (int i = 0; i < old.count; i++)
        merge_node(merge, scope, old.items[i]);
    merge_end(merge, scope, AT_END);
    return (Ids){merge->result.count, merge->result.items};
}

static bool same_ids(Ids a, Ids b)
{
    return a.count == b.count && (!a.count || memcmp(a.items, b.items, a.count * sizeof *a.items) == 0);
}

static void settle_nodes(View *view, Arena *scratch)
{
    const Patch *patch = view->patch;
    /* `first` has entries for AT_START and AT_END too, below 0. */
    NodeMerge merge = {view, NEW_ARRAY(scratch, int, view->nodes.count - AT_END) - AT_END,
                       NEW_ARRAY(scratch, int, patch->placements.count + 1)};
    for (int at = patch->placements.count; at > 0; at--) {
        NodeId before = patch->placements.items[at - 1].before;
        merge.next[at] = merge.first[before];
        merge.first[before] = at;
    }
    for (ScopeId id = 0; id < view->scopes.count; id++) {
        Ids nodes = merge_list(&merge, id, view_scope(view, id)->nodes);
        if (same_ids(nodes, view_scope(view, id)->nodes))
            continue;
        Scope *scope = patch_scope(view, id);
        scope->order = same_ids(scope->nodes, scope->order) ? nodes : merge_list(&merge, id, scope->order);
        scope->nodes = nodes;
    }
}

static void keep_initializer(const View *view, IdList *lists, ScopeId scope, TensorId id)
{
    const Tensor *tensor = view_tensor(view, id);
    if (!tensor->removed && tensor->data && tensor->scope == scope)
        PUSH(view->arena, lists[scope], id);
}

static void settle_initializers(View *view, Arena *scratch)
{
    IdList *lists = NEW_ARRAY(scratch, IdList, view->scopes.count);
    bool *listed = NEW_ARRAY(scratch, bool, view->tensors.count);
    for (ScopeId id = 0; id < view->scopes.count; id++)
        for (int i = 0; i < view_scope(view, id)->initializers.count; i++)
            keep_initializer(view, lists, id, view_scope(view, id)->initializers.items[i]);
    for (int i = 0; i < view->patch->initializers.count; i++) {
        TensorId id = view->patch->initializers.items[i];
        if (!listed[id])
            keep_initializer(view, lists, view_tensor(view, id)->scope, id);
        listed[id] = true;
    }
    for (ScopeId id = 0; id < view->scopes.count; id++) {
        Ids now = {lists[id].count, lists[id].items};
        if (!same_ids(now, view_scope(view, id)->initializers))
            patch_scope(view, id)->initializers = now;
    }
}

void patch_settle(View *view)
{
    Patch *patch = view->patch;
    if (!patch || !patch->unsettled)
        return;
    Arena *scratch = arena_child(view->arena);
    settle_nodes(view, scratch);
    settle_initializers(view, scratch);
    arena_destroy(scratch);
    view_index_consumers(view);
    patch->placements.count = patch->initializers.count = 0;
    patch->unsettled = false;
}
