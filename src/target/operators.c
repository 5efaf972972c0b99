/* The IR version, opsets and operators against a profile, and against the model's own imports. */
#include <inttypes.h>
#include <string.h>

#include "edit/edit.h"
#include "infer/rule.h"
#include "schema/ir_version.h"
#include "target/profile.h"

/* The nodes of one operator under one root scope. */
typedef struct {
    const char *name; /* "Name" or "domain.Name". */
    NodeId first;
    int count;
    bool foldable; /* Each is an If whose condition is known. */
} Use;

typedef VECTOR(Use) Uses;

int64_t target_lower_ir_version(Arena *arena, const Target *target, const View *view)
{
    int64_t highest = view->model->ir_version;

    for (int i = 0; i < target->demands.count; i++)
        if (target->demands.items[i].kind == DEMAND_IR_VERSION &&
            target->demands.items[i].versions.high < highest)
            highest = target->demands.items[i].versions.high;
    bool lowers = highest < view->model->ir_version && highest <= LATEST_IR_VERSION;
    return lowers && ir_version_needed(arena, view).version <= highest ? highest : 0;
}

static void check_version(Audit *audit, const Demand *demand, const char *subject, int64_t version)
{
    Bounds allowed = demand->versions;

    if (version >= allowed.low && version <= allowed.high)
        return;
    const char *fact = arena_format(audit->scratch, "the model has %s %" PRId64, subject, version);
    const char *need =
        arena_format(audit->scratch, "%" PRId64 " or %s", version < allowed.low ? allowed.low : allowed.high,
                     version < allowed.low ? "later" : "earlier");
    Finding *finding = audit_report(audit, demand, fact, need);
    int64_t lower = demand->kind == DEMAND_IR_VERSION && version > allowed.high
                        ? target_lower_ir_version(audit->scratch, audit->target, audit->analysis->view)
                        : 0;
    if (lower)
        finding->remedy = arena_format(audit->analysis->arena, "ir-version %" PRId64, lower);
}

static void check_versions(Audit *audit, const Demand *demand)
{
    const View *view = audit->analysis->view;

    if (demand->kind == DEMAND_IR_VERSION)
        check_version(audit, demand, "IR version", view->model->ir_version);
    if (demand->kind != DEMAND_OPSET)
        return;
    int64_t version = opsets_version(view_scope(view, MAIN_SCOPE)->opsets, demand->domain);
    if (version)
        check_version(audit, demand, arena_format(audit->scratch, "%s opset", domain_title(demand->domain)),
                      version);
}

static bool is_decided_if(const Analysis *analysis, const Node *node)
{
    if (!node_is(node, "If") || node->input_count != 1 || node->inputs[0] == NO_ID)
        return false;
    const Fact *condition = analysis_fact(analysis, NULL, node->inputs[0]);
    return condition->data || (condition->integers && condition->value_count == 1 &&
                               dim_is_constant(condition->integers[0].dim));
}

static Uses operators_in_use(Audit *audit)
{
    const View *view = audit->analysis->view;
    Map places = {.arena = audit->scratch};
    Text key = {.arena = audit->scratch};
    Uses uses = {0};

    RESERVE(audit->scratch, uses, 1);
    for (NodeId id = 0; id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        ScopeId root = view_scope(view, node->scope)->root;
        if (!audit_counts_node(audit, id))
            continue;
        text_truncate(&key, 0);
        text_format(&key, "%s%s%s", node->domain, node->domain[0] ? "." : "", node->op_type);
        int length = key.count;
        text_format(&key, " %" PRId64, opsets_version(view_scope(view, root)->opsets, node->domain));
        int place = map_get_bytes(&places, key.items, key.count);
        if (place == MAP_ABSENT) {
            place = uses.count;
            map_put_bytes(&places, key.items, key.count, place);
            PUSH(audit->scratch, uses,
                 (Use){arena_substring(audit->scratch, key.items, length), id, 0, true});
        }
        uses.items[place].count++;
        uses.items[place].foldable &= is_decided_if(audit->analysis, node);
    }
    return uses;
}

/* One error for the domain. It takes the place of inference's warning, which allows for ONNX Runtime. */
static void report_missing_import(Audit *audit, const Demand *demand, const Use *use)
{
    const View *view = audit->analysis->view;
    const char *domain = view_node(view, use->first)->domain;
    Findings *findings = &audit->analysis->findings;

    for (int i = 0; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        if (!finding->lacks_import || strcmp(view_node(view, finding->node)->domain, domain) != 0)
            continue;
        if (finding->code == FINDING_TARGET)
            return;
        memmove(finding, finding + 1, (--findings->count - i) * sizeof *finding);
        break;
    }
    audit_report_nodes(audit, demand, use->first, use->count,
                       arena_format(audit->scratch, "is of the domain %s", domain_title(domain)),
                       "the model to import it")
        ->lacks_import = true;
}

/*
 * What any consumer needs, beyond what inference has reported: only ONNX Runtime has some operators before
 * the standard does. Returns whether the operator passes.
 */
static bool check_import(Audit *audit, const Use *use)
{
    static const Demand STANDARD = {.verified = true, .severity = SEVERITY_ERROR, .who = "the standard"};
    const View *view = audit->analysis->view;
    const Node *node = view_node(view, use->first);
    int64_t opset =
        opsets_version(view_scope(view, view_scope(view, node->scope)->root)->opsets, node->domain);
    Arena *scratch = audit->scratch;
    const Schema *schema = binding_of(audit->analysis->bindings, view, node)->schema, *later = schema;

    while (later && !later->standard)
        later = schema_later(scratch, later);
    /* ONNX Runtime imports by itself the domains that it knows. In a function we rely on that only for its
     * own operators. */
    bool is_runtime = target_demand(audit->target, DEMAND_KERNELS);
    if (!opset && is_runtime && schema &&
        (!schema->standard || view_scope(view, node->scope)->root == MAIN_SCOPE))
        return true;
    if (!opset)
        report_missing_import(audit, &STANDARD, use);
    else if (later && later != schema && !is_runtime)
        audit_report_nodes(audit, &STANDARD, use->first, use->count,
                           arena_format(scratch, "is not in the model's opset %" PRId64, opset),
                           arena_format(scratch, "opset %d or later for it", later->since));
    else
        return !schema || schema_exists_at(schema, opset);
    return false;
}

/* The first demand that refuses the node, or NULL. */
static const Demand *refusing_demand(Audit *audit, const Node *node)
{
    for (int i = 0; i < audit->target->demands.count; i++)
        if (!demand_allows_operator(&audit->target->demands.items[i], audit->scratch, node))
            return &audit->target->demands.items[i];
    return NULL;
}

static Finding *check_support(Audit *audit, const Use *use)
{
    const Node *node = view_node(audit->analysis->view, use->first);
    const Demand *refusing = refusing_demand(audit, node);

    if (!refusing)
        return NULL;
    Demand demand = *refusing;
    const char *need = arena_format(audit->scratch, "a model without %s",
                                    demand.kind == DEMAND_DOMAINS ? domain_title(node->domain) : use->name);
    if (demand.plugins && !binding_of(audit->analysis->bindings, audit->analysis->view, node)->schema) {
        demand = (Demand){demand.kind, .severity = SEVERITY_WARNING};
        need = "a plugin for it";
    }
    Finding *finding = audit_report_nodes(audit, &demand, use->first, use->count, "is in the graph", need);
    finding->remedy = use->foldable ? "fold" : NULL;
    return finding;
}

/*
 * Where the first refused node stands in the later half of the main graph, as a detector's last steps do, the
 * part before it is worth having. A finding has room for two edits, so for a node with two computed operands.
 */
static void offer_cut(Audit *audit, Finding *finding)
{
    const View *view = audit->analysis->view;
    const Node *node = view_node(view, finding->node);
    Ids order = view_scope(view, MAIN_SCOPE)->order;
    int place = 0;

    while (place < order.count && !node_runs_graphs(view_node(view, order.items[place])) &&
           !refusing_demand(audit, view_node(view, order.items[place])))
        place++;
    if (place == order.count || order.items[place] != finding->node || 2 * place < order.count ||
        node_runs_graphs(node))
        return;
    Notes cuts = {0};
    for (int i = 0; i < node->input_count; i++) {
        TensorId id = node->inputs[i];
        if (id == NO_ID || view_constant(view, id) || view_tensor(view, id)->producer == NO_ID)
            continue;
        Text cut = analysis_text(audit->analysis, audit->analysis->arena);
        edit_print(&cut, &(Edit){EDIT_TO, view_tensor(view, id)->name});
        PUSH(audit->scratch, cuts, text_string(&cut));
    }
    if (cuts.count == 1 || cuts.count == 2) {
        finding->remedy = cuts.items[0];
        finding->remedy_too = cuts.count == 2 ? cuts.items[1] : NULL;
    }
}

void audit_operators(Audit *audit)
{
    Uses uses = operators_in_use(audit);

    for (int i = 0; i < audit->target->demands.count; i++)
        check_versions(audit, &audit->target->demands.items[i]);
    bool is_first = true;
    for (int i = 0; i < uses.count; i++) {
        Finding *finding = check_import(audit, &uses.items[i]) ? check_support(audit, &uses.items[i]) : NULL;
        if (finding && is_first && !finding->remedy && finding->severity == SEVERITY_ERROR)
            offer_cut(audit, finding);
        is_first &= !finding;
    }
}
