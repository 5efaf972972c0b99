/*
 * The optimiser folds what it can compute from constants and wholly fixed shapes. Release 1.26 then fails in
 * two ways. It inlines an If whose condition it has folded, and loses any constant of 128 bytes or more in
 * the branch. And it checks that a Range has scalar operands only once they are folded.
 */
#include "repair/optimiser.h"

#include "infer/meaning.h"
#include "rewrite/inline.h"

enum { LARGE_BITS = 128 * 8 };
/* A longer calculation is taken not to be folded. */
enum { MOST_FOLDED_NODES = 256 };

static bool is_folded(const Analysis *analysis, TensorId id, int *budget)
{
    const Tensor *tensor = id == NO_ID ? NULL : view_tensor(analysis->view, id);
    if (!tensor || tensor->producer == NO_ID)
        return !tensor || tensor->data;
    Site site = site_at(analysis, NULL, tensor->producer);
    if (only_measures(site.meaning))
        return shape_fixed_count(operand_shape(&site, 0)) >= 0;
    for (int i = 0; i < site.node->input_count; i++)
        if (--*budget < 0 || !is_folded(analysis, site.node->inputs[i], budget))
            return false;
    return !node_runs_graphs(site.node) && site.meaning->result != RESULT_RANDOM;
}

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

/* What goes wrong at the node once its operands are folded, or NULL. */
static const char *fault_of(const Analysis *analysis, NodeId id)
{
    const Node *node = view_node(analysis->view, id);
    ScopeId live = live_branch(analysis, id);
    if (live != NO_ID && may_run(analysis, live) && holds_large_constant(analysis, live))
        return arena_format(analysis->arena, "always takes its %s, which holds weights",
                            view_scope(analysis->view, live)->attribute);
    for (int i = 0; node->scope == MAIN_SCOPE && node_is(node, "Range") && i < node->input_count; i++)
        if (analysis_fact(analysis, NULL, node->inputs[i])->shape.rank == 1 && node->output_count == 1 &&
            !analysis_fact(analysis, NULL, node->outputs[0])->after_error)
            return "is given a list for a scalar, and all its operands are fixed";
    return NULL;
}

void report_optimiser_faults(Analysis *analysis)
{
    const View *view = analysis->view;
    for (NodeId id = 0; id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        const char *fault = node->removed ? NULL : fault_of(analysis, id);
        bool edited = false;
        for (int i = 0, budget = MOST_FOLDED_NODES; fault && i < node->input_count; i++) {
            fault = is_folded(analysis, node->inputs[i], &budget) ? fault : NULL;
            edited |= analysis_fact(analysis, NULL, node->inputs[i])->after_edit;
        }
        if (fault)
            PUSH(analysis->arena, analysis->findings,
                 (Finding){edited ? SEVERITY_ERROR : SEVERITY_WARNING, FINDING_OPTIMISER_FAULT, id, NO_ID,
                           .message = arena_format(analysis->arena,
                                                   "%s %s %s; ONNX Runtime's optimiser refuses such a model",
                                                   node->op_type, view_node_label(view, id), fault)});
    }
}
