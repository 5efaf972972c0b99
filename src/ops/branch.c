/* If, and what a conflict means in a subgraph that may not run. */
#include <string.h>

#include "ops/control.h"
#include "ops/elements.h"
#include "ops/families.h"
#include "ops/scalar.h"

ScopeId required_graph(Op *op, const char *name, int outputs)
{
    const Attribute *graph = required_attribute(op, name);
    if (graph->kind != ATTRIBUTE_GRAPH || graph->count < 1)
        malformed(op, "its attribute %s holds no graph", name);
    int count = view_scope(op->engine->view, graph->graphs[0])->outputs.count;
    if (count != outputs)
        malformed(op, "its %s has %d outputs, but needs %d", name, count, outputs);
    return graph->graphs[0];
}

Size single_value(Op *op, const Fact *fact)
{
    return fact->integers && fact->value_count == 1 ? fact->integers[0] : unknown_integer(op, fact->element);
}

Reach reach_of(Size condition)
{
    if (!is_number(condition) || size_is_assumed(condition))
        return RUNS_PERHAPS;
    return size_is(condition, 0) ? RUNS_NEVER : RUNS_SURELY;
}

bool has_conflict(const Op *op, int first, int end)
{
    for (int i = first; i < end; i++)
        if (finding_is_conflict(&op->engine->analysis->findings.items[i]))
            return true;
    return false;
}

/* When it loads a model, a runtime checks ranks and axes everywhere but compares sizes only in these. */
static bool compares_sizes_on_loading(const Node *node)
{
    static const char *const NAMES[] = {"Concat",        "Expand", "Gemm",    "MatMul", "MatMulInteger",
                                        "QLinearMatMul", "Split",  "Squeeze", "TopK"};
    for (int i = 0; i < COUNT_OF(NAMES); i++)
        if (node_is(node, NAMES[i]))
            return true;
    for (int i = 0; i < BINARY_RULES.count; i++)
        if (node_is(node, BINARY_RULES.rules[i].name))
            return !node_is(node, "Clip") && !node_is(node, "PRelu");
    return false;
}

bool is_checked_on_loading(const View *view, const Finding *finding)
{
    if (finding->node == NO_ID)
        return false;
    const Dim *a = finding->sides[0].dim, *b = finding->sides[1].dim;
    return !a || !b ||
           (dim_is_constant(a) && dim_is_constant(b) &&
            compares_sizes_on_loading(view_node(view, finding->node)));
}

void excuse_conflicts(Op *op, int first, int end, ScopeId scope, Reach reach)
{
    const View *view = op->engine->view;
    for (int i = first; i < end && reach != RUNS_SURELY; i++) {
        Finding *finding = &op->engine->analysis->findings.items[i];
        if (!finding_is_conflict(finding))
            continue;
        /* Of a loop that may run, the runtime knows too few shapes to be sure that it sees the conflict. */
        bool fatal = (reach == RUNS_NEVER || node_is(op->node, "If")) && !finding->from_values &&
                     is_checked_on_loading(view, finding);
        finding->code = FINDING_DEAD_BRANCH;
        finding->severity = fatal ? SEVERITY_ERROR : SEVERITY_WARNING;
        const char *outcome = reach == RUNS_NEVER
                                  ? (fatal ? "never runs, but ONNX Runtime checks it and refuses the file"
                                           : "never runs, and would fail")
                              : fatal ? "may not run, but ONNX Runtime checks it and refuses the file"
                                      : "fails if it runs";
        finding->message =
            arena_format(op_arena(op), "the %s of %s %s %s: %s", view_scope(view, scope)->attribute,
                         op_type(op), view_node_label(view, op->id), outcome, finding->message);
    }
}

typedef struct {
    ScopeId scope;
    Reach reach;
    int first_finding, end_finding;
    bool fails, after_error;
    const Fact *const *outputs;
} Branch;

static Branch run_branch(Op *op, ScopeId scope, Reach reach)
{
    const Findings *findings = &op->engine->analysis->findings;
    bool after_error = op->after_error;
    Branch branch = {scope, reach, findings->count};
    branch.outputs = run_subgraph(op, scope, NULL, 0, reach == RUNS_SURELY);
    branch.end_finding = findings->count;
    branch.fails = has_conflict(op, branch.first_finding, branch.end_finding);
    branch.after_error = op->after_error;
    op->after_error = after_error;
    return branch;
}

static void require_same_types(Op *op, int index, const Fact *a, const Fact *b)
{
    while (a->contents && b->contents) {
        a = a->contents->item;
        b = b->contents->item;
    }
    if (element_name(a->element) && element_name(b->element) && a->element != b->element)
        type_conflict(op, "output %d is %s in one branch and %s in the other", index,
                      element_name(a->element), element_name(b->element));
}

static const Size *choose_each(Op *op, Size condition, const Size *a, const Size *b, int count)
{
    Size *sizes = NEW_ARRAY(op_arena(op), Size, count);
    for (int i = 0; i < count; i++)
        sizes[i] = choose(op, condition, a[i], b[i]);
    return sizes;
}

/* Where the condition is an expression of sizes, so are the sizes in which the branches differ. */
static const Fact *either(Op *op, Size condition, const Fact *a, const Fact *b)
{
    const Fact *shared = join_facts(op, a, b);
    if (shared == a || shared->contents || !has_rank(shared->shape) || is_number(condition))
        return shared;
    Fact *fact = new_fact(
        op, shared->element,
        (Shape){a->shape.rank, choose_each(op, condition, a->shape.sizes, b->shape.sizes, a->shape.rank)});
    if (a->integers && b->integers && a->value_count == b->value_count &&
        shape_fixed_count(fact->shape) == a->value_count) {
        fact->value_count = a->value_count;
        fact->integers = choose_each(op, condition, a->integers, b->integers, a->value_count);
    }
    return fact;
}

/* condition -> the outputs of the live branch, or what both branches share */
static void if_rule(Op *op)
{
    ScopeId scopes[] = {required_graph(op, "then_branch", output_count(op)),
                        required_graph(op, "else_branch", output_count(op))};
    Size condition = input_scalar(op, 0);
    Reach reach = reach_of(condition);
    Branch branches[2];
    branches[0] = run_branch(op, scopes[0], reach);
    branches[1] = run_branch(op, scopes[1], RUNS_SURELY - reach);
    op->from_values = true;

    /* A branch that fails gives no outputs, so they are the other's. */
    bool both_fail = branches[0].fails && branches[1].fails, counts[2];
    for (int i = 0; i < 2; i++) {
        const Branch *branch = &branches[i];
        counts[i] = reach == RUNS_PERHAPS ? both_fail || !branch->fails : branch->reach == RUNS_SURELY;
        op->after_error |= counts[i] && branch->after_error;
        if (!counts[i])
            excuse_conflicts(op, branch->first_finding, branch->end_finding, branch->scope, branch->reach);
    }
    for (int i = 0; i < output_count(op); i++) {
        const Fact *a = branches[0].outputs[i], *b = branches[1].outputs[i];
        require_same_types(op, i, a, b);
        set_output_fact(op, i, !counts[1] ? a : !counts[0] ? b : either(op, condition, a, b));
    }
}

static const Meaning BRANCH = {"setting"};

static const Rule RULES[] = {
    {"If", 1, "bool > *...", if_rule, &BRANCH},
};

RULE_FAMILY(BRANCH_RULES, "", "Branches", RULES);
