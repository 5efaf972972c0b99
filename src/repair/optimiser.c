/*
 * The optimiser folds what it can compute from constants and wholly fixed shapes. Release 1.26 then fails in
 * two ways. It folds the branches of an If, inlines the If if it has folded the condition too, and loses the
 * data of each constant of 128 bytes or more that is left in the branch. It then refuses the model, or folds
 * on with whatever the memory holds. And it checks that a Range has scalar operands only once they are
 * folded. It also fuses the tanh form of GELU without looking whether another node reads the x/2 in it.
 */
#include "repair/optimiser.h"

#include "file/data.h"
#include "infer/folding.h"
#include "infer/meaning.h"
#include "ops/control.h"
#include "rewrite/inline.h"

enum { LARGE_BITS = 128 * 8 };

/* The live branch of an If, or both if inference cannot tell; none for any other node. */
static Ids possible_branches(const Analysis *analysis, NodeId id)
{
    const Node *node = view_node(analysis->view, id);
    ScopeId live = live_branch(analysis, id);
    if (live != NO_ID)
        return (Ids){1, COPY_ARRAY(analysis->arena, ScopeId, &live, 1)};
    return node_is(node, "If") ? node_subgraphs(node, analysis->arena) : (Ids){0};
}

/* By tensor. */
typedef struct {
    bool *is_folded;
    bool *is_edited; /* An edit upstream has changed its shape or its values, as binding an input does. */
} Folding;

static bool has_folded_operands(const Folding *folding, const Node *node)
{
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i] != NO_ID && !folding->is_folded[node->inputs[i]])
            return false;
    return true;
}

static bool has_edited_operand(const Folding *folding, const Node *node)
{
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i] != NO_ID && folding->is_edited[node->inputs[i]])
            return true;
    return false;
}

/* folded_on_loading stops at an If. Once that is inlined, folding goes on from its branch's results. */
static void fold_scope(const Analysis *analysis, Folding *folding, ScopeId scope)
{
    Ids order = view_scope(analysis->view, scope)->order;
    for (int i = 0; i < order.count; i++) {
        Site site = site_at(analysis, NULL, order.items[i]);
        const Node *node = site.node;
        bool ready = has_folded_operands(folding, node), edited = has_edited_operand(folding, node);
        for (int k = 0; k < node->output_count; k++) {
            if (node->outputs[k] == NO_ID)
                continue;
            folding->is_edited[node->outputs[k]] |= edited;
            folding->is_folded[node->outputs[k]] |=
                ready && !node_runs_graphs(node) && site.meaning->result != RESULT_RANDOM;
        }
        Ids branches = possible_branches(analysis, order.items[i]);
        for (int b = 0; b < branches.count; b++) {
            ValueInfos results = view_scope(analysis->view, branches.items[b])->outputs;
            fold_scope(analysis, folding, branches.items[b]);
            for (int k = 0; ready && k < node->output_count && k < results.count; k++) {
                if (node->outputs[k] == NO_ID || results.items[k].tensor == NO_ID)
                    continue;
                folding->is_edited[node->outputs[k]] |= folding->is_edited[results.items[k].tensor];
                folding->is_folded[node->outputs[k]] |= folding->is_folded[results.items[k].tensor];
            }
        }
    }
}

static Folding folding_of(const Analysis *analysis)
{
    const View *view = analysis->view;
    Arena *arena = analysis->arena;
    Folding folding = {COPY_ARRAY(arena, bool, folded_on_loading(arena, analysis), view->tensors.count),
                       NEW_ARRAY(arena, bool, view->tensors.count)};
    for (TensorId id = 0; id < view->tensors.count; id++)
        folding.is_edited[id] = view_tensor(view, id)->data ? view_tensor_changed(view, id)
                                                            : analysis_fact(analysis, NULL, id)->after_edit;
    fold_scope(analysis, &folding, MAIN_SCOPE);
    return folding;
}

/* A size that depends on values, as after NonMaxSuppression, counts as the most that it can be. */
static bool may_be_large(const Fact *fact)
{
    double bits = element_bits(fact->element);
    for (int axis = 0; axis < fact->shape.rank; axis++)
        bits *= (double)fact->shape.sizes[axis].dim->bounds[ALWAYS].high;
    return !fact->contents && !fact->after_error && (!has_rank(fact->shape) || bits >= LARGE_BITS);
}

/* A folded tensor is dropped unless it is a result, or a node that stays reads it. */
static bool stays(const Analysis *analysis, const Folding *folding, TensorId id)
{
    Ids users = view_consumers(analysis->view, id);
    for (int i = 0; i < users.count; i++) {
        const Node *user = view_node(analysis->view, users.items[i]);
        for (int k = 0; k < user->output_count; k++)
            if (user->outputs[k] != NO_ID && !folding->is_folded[user->outputs[k]])
                return true;
    }
    return view_tensor(analysis->view, id)->is_output;
}

static bool is_lost(const Analysis *analysis, const Folding *folding, TensorId id)
{
    return id != NO_ID && folding->is_folded[id] && may_be_large(analysis_fact(analysis, NULL, id)) &&
           stays(analysis, folding, id);
}

/* A constant whose data is lost if this node is an If that gets inlined, with the Ifs inside it; or NO_ID. */
static TensorId lost_constant(const Analysis *analysis, const Folding *folding, NodeId id)
{
    if (!has_folded_operands(folding, view_node(analysis->view, id)))
        return NO_ID;
    Ids branches = possible_branches(analysis, id);
    for (int b = 0; b < branches.count; b++) {
        const Scope *scope = view_scope(analysis->view, branches.items[b]);
        for (int i = 0; i < scope->initializers.count; i++)
            if (is_lost(analysis, folding, scope->initializers.items[i]))
                return scope->initializers.items[i];
        for (int i = 0; i < scope->nodes.count; i++) {
            const Node *node = view_node(analysis->view, scope->nodes.items[i]);
            TensorId lost = lost_constant(analysis, folding, scope->nodes.items[i]);
            for (int k = 0; lost == NO_ID && k < node->output_count; k++)
                lost = is_lost(analysis, folding, node->outputs[k]) ? node->outputs[k] : NO_ID;
            if (lost != NO_ID)
                return lost;
        }
    }
    return NO_ID;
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

/* Only a decided If can be repaired, so for any other the finding is about the lost constant. */
static void report_if(Analysis *analysis, const Folding *folding, NodeId id)
{
    const View *view = analysis->view;
    const Node *node = view_node(view, id);
    TensorId lost = may_run(analysis, node->scope) ? lost_constant(analysis, folding, id) : NO_ID;
    if (lost == NO_ID)
        return;
    ScopeId live = live_branch(analysis, id);
    bool edited = has_edited_operand(folding, node) || folding->is_edited[lost];

    Finding finding = {edited ? SEVERITY_ERROR : SEVERITY_WARNING, FINDING_OPTIMISER_FAULT,
                       live == NO_ID ? NO_ID : id, live == NO_ID ? lost : NO_ID};
    const char *name = view_tensor(view, lost)->name;
    const char *cause =
        live != NO_ID ? arena_format(analysis->arena,
                                     "If %s always takes its %s, which holds or computes the constant %s",
                                     view_node_label(view, id), view_scope(view, live)->attribute, name)
                      : arena_format(analysis->arena,
                                     "the condition of If %s depends on no input, and a branch holds or "
                                     "computes the constant %s",
                                     view_node_label(view, id), name);
    finding.message = arena_format(analysis->arena,
                                   "%s; ONNX Runtime's optimiser loses such a constant if it has 128 bytes "
                                   "or more, and then refuses the model or may compute wrong numbers",
                                   cause);
    PUSH(analysis->arena, analysis->findings, finding);
}

static bool is_range_of_lists(const Analysis *analysis, const Node *node)
{
    for (int i = 0; node->scope == MAIN_SCOPE && node_is(node, "Range") && i < node->input_count; i++)
        if (analysis_fact(analysis, NULL, node->inputs[i])->shape.rank == 1 && node->output_count == 1 &&
            !analysis_fact(analysis, NULL, node->outputs[0])->after_error)
            return true;
    return false;
}

static bool has_fixed_inputs(const Analysis *analysis)
{
    Ids inputs = view_inputs(analysis->view, analysis->arena);
    for (int i = 0; i < inputs.count; i++)
        if (shape_fixed_count(analysis_fact(analysis, NULL, inputs.items[i])->shape) < 0)
            return false;
    return true;
}

/* With every size fixed, folding shows the runtime the conflicts that only values reveal, in any branch that
 * stays. */
static void expose_branch_conflicts(Analysis *analysis)
{
    const View *view = analysis->view;
    for (int i = 0; i < analysis->findings.count; i++) {
        Finding *finding = &analysis->findings.items[i];
        if (finding->code != FINDING_DEAD_BRANCH || finding->severity == SEVERITY_ERROR ||
            !is_checked_on_loading(view, finding))
            continue;
        ScopeId scope = view_node(view, finding->node)->scope;
        NodeId owner = view_scope(view, scope)->owner;
        if (owner == NO_ID || !node_is(view_node(view, owner), "If") || !may_run(analysis, scope))
            continue;
        if (!has_fixed_inputs(analysis))
            return;
        finding->severity = SEVERITY_ERROR;
        finding->message = arena_format(
            analysis->arena, "ONNX Runtime's optimiser refuses the model, since %s", finding->message);
    }
}

void report_optimiser_faults(Analysis *analysis)
{
    expose_branch_conflicts(analysis);
    const View *view = analysis->view;
    Folding folding = {0};
    for (NodeId id = 0; id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        if (node->removed)
            continue;
        if (node_is(node, "Mul"))
            report_shared_half(analysis, id);
        if (!node_is(node, "If") && !is_range_of_lists(analysis, node))
            continue;
        folding = folding.is_folded ? folding : folding_of(analysis);
        if (node_is(node, "If"))
            report_if(analysis, &folding, id);
        else if (has_folded_operands(&folding, node))
            PUSH(analysis->arena, analysis->findings,
                 (Finding){has_edited_operand(&folding, node) ? SEVERITY_ERROR : SEVERITY_WARNING,
                           FINDING_OPTIMISER_FAULT, id, NO_ID,
                           .message =
                               arena_format(analysis->arena,
                                            "Range %s is given a list for a scalar, and all its operands "
                                            "are fixed; ONNX Runtime's optimiser refuses such a model",
                                            view_node_label(view, id))});
    }
}
