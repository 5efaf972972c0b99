/*
 * The optimiser folds what it can compute from constants and wholly fixed shapes. Release 1.26 then fails in
 * two ways. It inlines an If whose condition it has folded, and loses any constant of 128 bytes or more in
 * the branch. And it checks that a Range has scalar operands only once they are folded.
 * It also fuses the tanh form of GELU without looking whether another node reads the x/2 in it.
 */
#include "repair/optimiser.h"

#include "file/data.h"
#include "infer/folding.h"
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

/* The node with that operator that makes one of this node's operands and has no other reader; or NULL. */
static const Node *sole_source(const View *view, const Node *node, const char *op_type)
{
    for (int i = 0; node && i < node->input_count; i++) {
        const Tensor *tensor = node->inputs[i] == NO_ID ? NULL : view_tensor(view, node->inputs[i]);
        if (tensor && tensor->producer != NO_ID && node_is(view_node(view, tensor->producer), op_type) &&
            !tensor->is_output && view_consumers(view, node->inputs[i]).count == 1)
            return view_node(view, tensor->producer);
    }
    return NULL;
}

static bool halves(const View *view, const Node *node, Arena *arena)
{
    for (int i = 0; i < node->input_count; i++) {
        const Data *data = node->inputs[i] == NO_ID ? NULL : view_constant(view, node->inputs[i]);
        const double *value = data && data->count == 1 ? data_reals(arena, view->model, data) : NULL;
        if (value && *value == 0.5)
            return true;
    }
    return false;
}

/* The x/2 of x/2 * (1 + tanh(...)), which another node reads too. */
static void report_shared_half(Analysis *analysis, NodeId id)
{
    const View *view = analysis->view;
    const Node *node = view_node(view, id);
    TensorId half = node->output_count == 1 ? node->outputs[0] : NO_ID;
    Ids users = half == NO_ID || view_tensor(view, half)->is_output ? (Ids){0} : view_consumers(view, half);
    bool fused = false, edited = false;
    for (int i = 0; users.count > 1 && i < users.count; i++) {
        const Node *user = view_node(view, users.items[i]);
        fused |= node_is(user, "Mul") && sole_source(view, sole_source(view, user, "Add"), "Tanh");
        edited |= users.items[i] >= view->model->nodes.count;
    }
    if (fused && halves(view, node, analysis->arena))
        PUSH(analysis->arena, analysis->findings,
             (Finding){edited ? SEVERITY_ERROR : SEVERITY_WARNING, FINDING_OPTIMISER_FAULT, NO_ID, half,
                       .message = arena_format(
                           analysis->arena,
                           "Mul %s is part of a GELU, and another node reads its result too; ONNX "
                           "Runtime's optimiser drops it all the same, and then refuses the model",
                           view_node_label(view, id))});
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

/* Its condition may be computed from constants in ways that inference does not follow, and so may its
 * results. */
static bool is_undecided_if(const Analysis *analysis, NodeId id)
{
    const Node *node = view_node(analysis->view, id);
    return node_is(node, "If") && node->scope == MAIN_SCOPE && live_branch(analysis, id) == NO_ID;
}

void report_optimiser_faults(Analysis *analysis)
{
    const View *view = analysis->view;
    const bool *is_folded = NULL;
    for (NodeId id = 0; id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        if (node->removed)
            continue;
        if (node_is(node, "Mul"))
            report_shared_half(analysis, id);
        if (!node_is(node, "If") && !node_is(node, "Range"))
            continue;
        const char *fault = fault_of(analysis, id);
        if (!fault && !is_undecided_if(analysis, id))
            continue;
        is_folded = is_folded ? is_folded : folded_on_loading(analysis->arena, analysis);
        bool folded = true, edited = false;
        for (int i = 0; i < node->input_count; i++) {
            folded &= node->inputs[i] == NO_ID || is_folded[node->inputs[i]];
            edited |= analysis_fact(analysis, NULL, node->inputs[i])->after_edit;
        }
        if (folded && fault)
            PUSH(analysis->arena, analysis->findings,
                 (Finding){edited ? SEVERITY_ERROR : SEVERITY_WARNING, FINDING_OPTIMISER_FAULT, id, NO_ID,
                           .message = arena_format(analysis->arena,
                                                   "%s %s %s; ONNX Runtime's optimiser refuses such a model",
                                                   node->op_type, view_node_label(view, id), fault)});
        else if (folded && node->input_count)
            PUSH(analysis->arena, analysis->findings,
                 (Finding){SEVERITY_WARNING, FINDING_OPTIMISER_FAULT, NO_ID, node->inputs[0],
                           .message = arena_format(
                               analysis->arena,
                               "the condition of If %s depends on no input; ONNX Runtime's optimiser may "
                               "refuse such a model, which `onnxed run` shows",
                               view_node_label(view, id))});
    }
}
