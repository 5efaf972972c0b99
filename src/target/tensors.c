/* The demands on every tensor. Each gives one finding, at the first node that brings the trouble about. */
#include "target/profile.h"

typedef struct {
    Audit *audit;
    const Demand *demand;
    bool inputs_comply; /* Then no operand can have the trouble from an input. */
    int count;
    NodeId node; /* The first. */
    TensorId tensor;
    const Frame *frame;
} Walk;

static bool breaks(const Demand *demand, const Fact *fact)
{
    while (fact->contents)
        fact = fact->contents->item;
    if (demand->kind == DEMAND_FIXED && !has_rank(fact->shape))
        return true;
    for (int axis = 0; axis < fact->shape.rank; axis++) {
        const Dim *dim = fact->shape.sizes[axis].dim;
        if (dim_is_constant(dim) ? !demand_allows_size(demand, dim->constant) : demand->kind == DEMAND_FIXED)
            return true;
    }
    return !demand_allows_rank(demand, fact->shape.rank) || !demand_allows_type(demand, fact->element);
}

/* Whether an input's finding, and not this node, is what the user should look at. */
static bool may_be_inherited(const Walk *walk, const Frame *frame, const Node *node)
{
    if (walk->inputs_comply)
        return false;
    if (walk->demand->kind == DEMAND_FIXED && (frame->caller || node->scope != MAIN_SCOPE))
        return true;
    for (int i = 0; i < node->input_count; i++) {
        if (node->inputs[i] == NO_ID)
            continue;
        const Fact *fact = analysis_fact(walk->audit->analysis, frame, node->inputs[i]);
        if (breaks(walk->demand, fact))
            return true;
        /* A size can also come as a value. */
        if (walk->demand->kind == DEMAND_FIXED && fact->integers)
            for (int k = 0; k < fact->value_count; k++)
                if (!dim_is_constant(fact->integers[k].dim))
                    return true;
    }
    for (int i = 0; i < node->attribute_count; i++)
        if (node->attributes[i].graphs)
            return true;
    return false;
}

static void walk_outputs(Walk *walk, const Frame *frame, NodeId id)
{
    const Node *node = view_node(walk->audit->analysis->view, id);

    for (int i = 0; i < node->output_count; i++) {
        if (node->outputs[i] == NO_ID)
            continue;
        const Fact *fact = analysis_fact(walk->audit->analysis, frame, node->outputs[i]);
        bool never_runs = fact == &UNKNOWN_FACT && node->scope != frame->root;
        if (never_runs || fact->after_error || !breaks(walk->demand, fact) ||
            may_be_inherited(walk, frame, node))
            continue;
        if (!walk->count++) {
            walk->node = id;
            walk->tensor = node->outputs[i];
            walk->frame = frame;
        }
    }
}

static void walk_scope(Walk *walk, const Frame *frame, ScopeId scope)
{
    const Analysis *analysis = walk->audit->analysis;
    Ids order = view_scope(analysis->view, scope)->order;

    for (int i = 0; i < order.count; i++) {
        const Node *node = view_node(analysis->view, order.items[i]);
        const Frame *callee =
            node->function == NO_ID ? NULL : analysis_callee(analysis, frame, order.items[i]);
        for (int a = 0; a < node->attribute_count; a++)
            for (int g = 0; node->attributes[a].graphs && g < node->attributes[a].count; g++)
                walk_scope(walk, frame, node->attributes[a].graphs[g]);
        if (callee)
            walk_scope(walk, callee, callee->root);
        walk_outputs(walk, frame, order.items[i]);
    }
}

static void report(const Walk *walk)
{
    Audit *audit = walk->audit;
    const View *view = audit->analysis->view;
    Text fact = analysis_text(audit->analysis, audit->scratch);

    text_format(&fact, "%s is the first node %s: its output %s is ",
                node_title(audit->scratch, view, walk->node),
                walk->demand->kind == DEMAND_FIXED ? "that stays dynamic" : "out of line",
                view_tensor(view, walk->tensor)->name);
    fact_print(&fact, analysis_fact(audit->analysis, walk->frame, walk->tensor));
    if (walk->count > 1) {
        text_append(&fact, " (");
        text_append_counted(&fact, walk->count, "tensor");
        text_append(&fact, " in all)");
    }
    Finding *finding =
        audit_report(audit, walk->demand, text_string(&fact), demand_need(audit->scratch, walk->demand));
    finding->node = walk->node;
    finding->tensor = walk->tensor;
    finding->frame = walk->frame->caller ? walk->frame : NULL;
}

void audit_tensors(Audit *audit)
{
    for (int i = 0; i < audit->target->demands.count; i++) {
        Walk walk = {audit, &audit->target->demands.items[i], true};
        if (!walk.demand->of_tensors)
            continue;
        for (int k = 0; k < audit->inputs.count; k++) {
            const Fact *input = analysis_fact(audit->analysis, NULL, audit->inputs.items[k]);
            walk.inputs_comply &= input->contents || !breaks(walk.demand, input);
        }
        walk_scope(&walk, audit->analysis->main, MAIN_SCOPE);
        if (walk.count)
            report(&walk);
    }
}
