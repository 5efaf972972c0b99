/* The IR version, opsets and operators against a profile, and against the model's own imports. */
#include <inttypes.h>

#include "infer/rule.h"
#include "target/profile.h"

/* The nodes of one operator under one root scope. */
typedef struct {
    const char *name; /* "Name" or "domain.Name". */
    NodeId first;
    int count;
    bool foldable; /* Each is an If whose condition is known. */
} Use;

typedef VECTOR(Use) Uses;

static void check_version(Audit *audit, const Demand *demand, const char *subject, int64_t version)
{
    Bounds allowed = demand->versions;

    if (version >= allowed.low && version <= allowed.high)
        return;
    const char *fact = arena_format(audit->scratch, "the model has %s %" PRId64, subject, version);
    const char *need =
        arena_format(audit->scratch, "%" PRId64 " or %s", version < allowed.low ? allowed.low : allowed.high,
                     version < allowed.low ? "later" : "earlier");
    audit_report(audit, demand, fact, need);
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
        if (node->removed || node->function != NO_ID || !audit->analysis->first_frames[root])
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

static Finding *report_use(Audit *audit, const Demand *demand, const Use *use, const char *trouble,
                           const char *need)
{
    Text fact = {.arena = audit->scratch};

    text_append(&fact, node_title(audit->scratch, audit->analysis->view, use->first));
    if (use->count > 1)
        text_format(&fact, " (and %d more)", use->count - 1);
    text_format(&fact, " %s", trouble);
    Finding *finding = audit_report(audit, demand, text_string(&fact), need);
    finding->node = use->first;
    return finding;
}

/* What any consumer needs. Returns whether the operator passes. */
static bool check_import(Audit *audit, const Use *use)
{
    static const Demand STANDARD = {.verified = true, .severity = SEVERITY_ERROR, .who = "the standard"};
    const View *view = audit->analysis->view;
    const Node *node = view_node(view, use->first);
    int64_t opset =
        opsets_version(view_scope(view, view_scope(view, node->scope)->root)->opsets, node->domain);
    const Rule *rule = rule_find(node->domain, node->op_type, opset);
    Arena *scratch = audit->scratch;

    if (!opset)
        report_use(audit, &STANDARD, use,
                   arena_format(scratch, "is of the domain %s", domain_title(node->domain)),
                   "the model to import it");
    else if (rule && opset < rule->since)
        report_use(audit, &STANDARD, use,
                   arena_format(scratch, "is not in the model's opset %" PRId64, opset),
                   arena_format(scratch, "opset %d or later for it", rule->since));
    else if (rule && rule->until && opset >= rule->until)
        report_use(audit, &STANDARD, use,
                   arena_format(scratch, "is not in the model's opset %" PRId64, opset),
                   arena_format(scratch, "opset %d or earlier for it", rule->until - 1));
    else
        return true;
    return false;
}

static bool allows(const Demand *demand, const Use *use, const Node *node)
{
    if (demand->kind == DEMAND_DOMAINS)
        return map_get(&demand->names, node->domain) != MAP_ABSENT;
    if (demand->kind != DEMAND_OPERATORS && demand->kind != DEMAND_REFUSED_OPERATORS)
        return true;
    return (map_get(&demand->names, use->name) != MAP_ABSENT) == (demand->kind == DEMAND_OPERATORS);
}

static void check_support(Audit *audit, const Use *use)
{
    const Node *node = view_node(audit->analysis->view, use->first);

    for (int i = 0; i < audit->target->demands.count; i++) {
        const Demand *demand = &audit->target->demands.items[i];
        if (allows(demand, use, node))
            continue;
        const char *need =
            arena_format(audit->scratch, "a model without %s",
                         demand->kind == DEMAND_DOMAINS ? domain_title(node->domain) : use->name);
        report_use(audit, demand, use, "is in the graph", need)->remedy = use->foldable ? "fold" : NULL;
        return;
    }
}

void audit_operators(Audit *audit)
{
    Uses uses = operators_in_use(audit);

    for (int i = 0; i < audit->target->demands.count; i++)
        check_versions(audit, &audit->target->demands.items[i]);
    for (int i = 0; i < uses.count; i++)
        if (check_import(audit, &uses.items[i]))
            check_support(audit, &uses.items[i]);
}
