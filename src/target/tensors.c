/* The demands on every tensor. Each gives one finding, at the first node that brings the trouble about. */
#include "edit/edit.h"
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
    for (int axis = 0; demand->kind == DEMAND_FIXED && axis < fact->shape.rank; axis++)
        if (!dim_is_constant(fact->shape.sizes[axis].dim))
            return true;
    return !demand_allows_fact(demand, fact);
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

/* The type on the inner side of the Casts that alone read an input or make an output; else unknown. */
static ElementType type_behind_casts(const Analysis *analysis, TensorId id)
{
    const View *view = analysis->view;
    const Tensor *tensor = view_tensor(view, id);
    Ids users = view_consumers(view, id), casts = tensor->is_input ? users : (Ids){1, &tensor->producer};
    ElementType found = ELEMENT_UNKNOWN;

    if (tensor->is_input == tensor->is_output ||
        (tensor->is_output && (users.count || tensor->producer == NO_ID)))
        return ELEMENT_UNKNOWN;
    for (int i = 0; i < casts.count; i++) {
        const Node *node = view_node(view, casts.items[i]);
        if (!node_is(node, "Cast") || node->input_count != 1 || node->output_count != 1 ||
            node->scope != MAIN_SCOPE)
            return ELEMENT_UNKNOWN;
        ElementType inner =
            analysis_fact(analysis, NULL, tensor->is_input ? node->outputs[0] : node->inputs[0])->element;
        if (i && inner != found)
            return ELEMENT_UNKNOWN;
        found = inner;
    }
    /* A Cast that rounds is part of what the model computes, and stays. */
    ElementType outer = analysis_fact(analysis, NULL, id)->element;
    bool rounds = outer == ELEMENT_BOOL || (element_is_integer(outer) && !element_is_integer(found));
    return tensor->is_output && rounds ? ELEMENT_UNKNOWN : found;
}

const char *cast_remedy(Audit *audit, const Demand *demand, TensorId id)
{
    static const ElementType FLOATS[] = {ELEMENT_FLOAT32, ELEMENT_FLOAT16},
                             INTEGERS[] = {ELEMENT_INT64, ELEMENT_INT32};
    const Analysis *analysis = audit->analysis;
    const Tensor *tensor = view_tensor(analysis->view, id);
    ElementType now = analysis_fact(analysis, NULL, id)->element, wanted = type_behind_casts(analysis, id);

    if (tensor->scope != MAIN_SCOPE || demand_allows_type(demand, now))
        return NULL;
    /* A new Cast leaves the old type inside the graph, which only a rule on inputs accepts. */
    for (int i = 0;
         !demand->of_tensors && (element_is_float(now) || element_is_integer(now)) && i < COUNT_OF(FLOATS);
         i++)
        if (!wanted || !demand_allows_type(demand, wanted))
            wanted = (element_is_float(now) ? FLOATS : INTEGERS)[i];
    if (!element_name(wanted) || !demand_allows_type(demand, wanted))
        return NULL;
    Text text = analysis_text(analysis, analysis->arena);
    edit_print(&text, &(Edit){EDIT_CAST, tensor->name, .text = element_name(wanted)});
    return text_string(&text);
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
    finding->remedy = cast_remedy(audit, walk->demand, walk->tensor);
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
