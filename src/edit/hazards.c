/*
 * ONNX Runtime inlines an If whose condition it can compute. Release 1.26 then fails to load the model if
 * the branch holds a constant that it no longer stores within the graph, which is any of 128 bytes or more.
 */
#include "edit/hazards.h"

#include "edit/repair/plan.h"

enum { LARGE_BITS = 128 * 8 };

static bool is_large(const Data *data)
{
    return data && (data->count >= LARGE_BITS || data->count * element_bits(data->element) >= LARGE_BITS);
}

static bool holds_large_constant(const View *view, const Scope *scope)
{
    for (int i = 0; i < scope->initializers.count; i++)
        if (is_large(view_tensor(view, scope->initializers.items[i])->data))
            return true;
    for (int i = 0; i < scope->nodes.count; i++) {
        const Node *node = view_node(view, scope->nodes.items[i]);
        if (node->output_count == 1 && node->outputs[0] != NO_ID &&
            is_large(view_constant(view, node->outputs[0])))
            return true;
    }
    return false;
}

static bool may_run(const Analysis *analysis, ScopeId id)
{
    for (const Scope *scope = view_scope(analysis->view, id); scope->owner != NO_ID;
         id = scope->parent, scope = view_scope(analysis->view, id)) {
        ScopeId live = live_branch(analysis, scope->owner);
        if (live != NO_ID && live != id)
            return false;
    }
    return true;
}

void hazards_find(Arena *arena, const Analysis *analysis, Notes *warnings)
{
    const View *view = analysis->view;
    for (ScopeId id = 0; id < view->scopes.count; id++) {
        const Scope *scope = view_scope(view, id);
        if (scope->removed || scope->owner == NO_ID || live_branch(analysis, scope->owner) != id ||
            !may_run(analysis, id) || !holds_large_constant(view, scope))
            continue;
        PUSH(arena, *warnings,
             arena_format(arena,
                          "If %s now always takes its %s, which holds weights; ONNX Runtime may refuse such "
                          "a model unless its graph optimisation is off. --fold cures that",
                          view_node_label(view, scope->owner), scope->attribute));
        return;
    }
}
