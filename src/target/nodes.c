/* The demands on single nodes and constants. Each gives one finding, at the first that breaks it. */
#include "infer/rule.h"
#include "rewrite/inline.h"
#include "target/operator_limits.h"

typedef struct {
    NodeId first;
    int count;
    const char *trouble; /* The first's. */
    bool foldable;       /* --fold removes them all. */
} Offenders;

static void add_offender(Offenders *offenders, NodeId id, const char *trouble, bool foldable)
{
    if (!offenders->count++)
        *offenders = (Offenders){id, 1, trouble, true};
    offenders->foldable &= foldable;
}

static int result_rank(const Site *site, const char *branch, int index)
{
    const Attribute *graph = site_attribute(site, branch);
    if (!graph || !graph->graphs || graph->count != 1)
        return UNKNOWN_RANK;
    ValueInfos outputs = view_scope(site->analysis->view, graph->graphs[0])->outputs;
    return index < outputs.count
               ? analysis_fact(site->analysis, NULL, outputs.items[index].tensor)->shape.rank
               : UNKNOWN_RANK;
}

static void check_branches(Audit *audit, const Site *site, Offenders *offenders)
{
    for (int i = 0; node_is(site->node, "If") && i < site->node->output_count; i++) {
        int a = result_rank(site, "then_branch", i), b = result_rank(site, "else_branch", i);
        if (a == UNKNOWN_RANK || b == UNKNOWN_RANK || a == b)
            continue;
        add_offender(offenders, site->id,
                     arena_format(audit->scratch, "has branches of rank %d and %d", a, b),
                     live_branch(site->analysis, site->id) != NO_ID);
        return;
    }
}

static bool has_free_sides(const Audit *audit)
{
    for (int i = 0; i < audit->inputs.count; i++) {
        Shape shape = analysis_fact(audit->analysis, NULL, audit->inputs.items[i])->shape;
        for (int axis = 1; axis < shape.rank; axis++)
            if (!dim_is_constant(shape.sizes[axis].dim))
                return true;
    }
    return false;
}

static bool is_all_numbers(const Fact *fact)
{
    for (int i = 0; fact->integers && i < fact->value_count; i++)
        if (!dim_is_constant(fact->integers[i].dim) || size_is_assumed(fact->integers[i]))
            return false;
    return fact->integers;
}

/* Whether each node that reads the result picks only fixed sizes from it. */
static bool only_numbers_are_used(const Site *site)
{
    const View *view = site->analysis->view;
    TensorId result = site_result(site, 0);
    Ids users = view_consumers(view, result);
    for (int i = 0; i < users.count; i++) {
        Site user = site_at(site->analysis, NULL, users.items[i]);
        if (!is_all_numbers(analysis_fact(site->analysis, NULL, site_result(&user, 0))))
            return false;
    }
    return users.count && !view_tensor(view, result)->is_output;
}

static void check_measured(const Site *site, Offenders *offenders)
{
    Shape shape = operand_shape(site, 0);
    for (int axis = 1; only_measures(site->meaning) && axis < shape.rank; axis++) {
        if (!dim_is_constant(shape.sizes[axis].dim)) {
            add_offender(offenders, site->id, "reads a dynamic size", only_numbers_are_used(site));
            return;
        }
    }
}

static void check_constants(Audit *audit, const Demand *demand, const Site *site, Offenders *offenders)
{
    const Node *node = site->node;
    Demand types = *demand;
    types.kind = DEMAND_TYPES;
    for (int i = -node->attribute_count; i < node->input_count; i++) {
        const Attribute *attribute = i < 0 ? &node->attributes[-1 - i] : NULL;
        const Data *data = attribute ? (attribute->count ? attribute->tensors : NULL)
                           : node->inputs[i] == NO_ID
                               ? NULL
                               : view_tensor(site->analysis->view, node->inputs[i])->data;
        if (!data || !element_name(data->element) || demand_allows_type(&types, data->element))
            continue;
        add_offender(offenders, site->id,
                     arena_format(audit->scratch, "has a constant of %s", element_name(data->element)),
                     false);
        return;
    }
}

/* A consumer may well have an operator that the standard or ONNX Runtime defines, and ignore the function. */
static void check_calls(Audit *audit, const Demand *demand)
{
    const View *view = audit->analysis->view;
    Offenders offenders = {0};
    for (NodeId id = 0; id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        if (!node->removed && node->function != NO_ID && view_scope(view, node->scope)->root == MAIN_SCOPE &&
            !binding_of(audit->analysis->bindings, view, node)->schema)
            add_offender(&offenders, id, "calls a local function", false);
    }
    if (offenders.count)
        audit_report_nodes(audit, demand, offenders.first, offenders.count, offenders.trouble,
                           demand_need(audit->scratch, demand));
}

static void check_demand(Audit *audit, const Demand *demand)
{
    Offenders offenders = {0};
    if (demand->kind == DEMAND_MEASURED && !has_free_sides(audit))
        return;
    for (NodeId id = 0; id < audit->analysis->view->nodes.count; id++) {
        if (!audit_counts_node(audit, id))
            continue;
        Site site = site_at(audit->analysis, NULL, id);
        if (demand->kind == DEMAND_BRANCHES)
            check_branches(audit, &site, &offenders);
        else if (demand->kind == DEMAND_MEASURED)
            check_measured(&site, &offenders);
        else
            check_constants(audit, demand, &site, &offenders);
    }
    if (offenders.count)
        audit_report_nodes(audit, demand, offenders.first, offenders.count, offenders.trouble,
                           demand_need(audit->scratch, demand))
            ->remedy = offenders.foldable ? "fold" : NULL;
}

void audit_nodes(Audit *audit)
{
    for (int i = 0; i < audit->target->demands.count; i++) {
        const Demand *demand = &audit->target->demands.items[i];
        if (demand->kind == DEMAND_BRANCHES || demand->kind == DEMAND_MEASURED ||
            demand->kind == DEMAND_CONSTANT_TYPES)
            check_demand(audit, demand);
        else if (demand->kind == DEMAND_FUNCTIONS)
            check_calls(audit, demand);
        else if (demand->kind == DEMAND_KERNELS)
            audit_kernels(audit, demand);
        else if (demand->kind == DEMAND_OPERATOR_LIMITS)
            audit_operator_limits(audit, demand);
    }
}
