/*
 * ONNX Runtime inlines an If whose condition it can compute. Release 1.26 then fails to load the model if
 * the branch holds a constant that it no longer stores within the graph, which is any of 128 bytes or more.
 */
#include "repair/optimiser.h"

#include "rewrite/inline.h"

enum { LARGE_BITS = 128 * 8 };

static bool is_large(const Data *data)
{
    return data && (data->count >= LARGE_BITS || data->count * element_bits(data->element) >= LARGE_BITS);
}

/* With what it gets from the Ifs inside it that are decided too. */
static bool holds_large_constant(const Analysis *analysis, ScopeId id)
{
    const View *view = analysis->view;
    const Scope *scope = view_scope(view, id);
    for (int i = 0; i < scope->initializers.count; i++)
        if (is_large(view_tensor(view, scope->initializers.items[i])->data))
            return true;
    for (int i = 0; i < scope->nodes.count; i++) {
        const Node *node = view_node(view, scope->nodes.items[i]);
        ScopeId inner = live_branch(analysis, scope->nodes.items[i]);
        if (inner != NO_ID ? holds_large_constant(analysis, inner)
                           : node->output_count == 1 && node->outputs[0] != NO_ID &&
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

void report_optimiser_faults(Analysis *analysis)
{
    const View *view = analysis->view;
    for (ScopeId id = 0; id < view->scopes.count; id++) {
        const Scope *scope = view_scope(view, id);
        if (scope->removed || scope->owner == NO_ID || live_branch(analysis, scope->owner) != id ||
            !may_run(analysis, id) || !holds_large_constant(analysis, id))
            continue;
        bool edited = analysis_fact(analysis, NULL, view_node(view, scope->owner)->inputs[0])->after_edit;
        PUSH(analysis->arena, analysis->findings,
             (Finding){edited ? SEVERITY_ERROR : SEVERITY_WARNING, FINDING_OPTIMISER_FAULT, scope->owner,
                       NO_ID,
                       .message = arena_format(analysis->arena,
                                               "If %s always takes its %s, which holds weights; ONNX "
                                               "Runtime's optimiser refuses such a model",
                                               view_node_label(view, scope->owner), scope->attribute)});
    }
}
