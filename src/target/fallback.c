/* The nodes that a provider of ONNX Runtime leaves to the CPU. All of them together give one warning. */
#include "target/operator_limits.h"

typedef struct {
    Audit *audit;
    int seen, count;
    NodeId first;
    const char *cause; /* The first's. */
} Count;

/* Why the demand leaves the node to the CPU, or NULL. */
static const char *cause_of(const Count *count, const Demand *demand, const Site *site)
{
    Arena *scratch = count->audit->scratch;
    const Node *node = site->node;

    if (!demand_allows_operator(demand, scratch, node))
        return "it does not have that operator";
    Breach breach = find_breach(count->audit, demand, site);
    if (breach.limit != NO_LIMIT)
        return arena_format(scratch, "the node has %s, and the provider needs %s", breach.has, breach.wanted);
    for (int i = 0; i < node->input_count; i++) {
        const Fact *fact = operand_fact(site, i);
        /* An empty constant stands for an operand that is left out. */
        if ((fact->data && !fact->data->count) || demand_allows_fact(demand, fact))
            continue;
        if (count->count)
            return "";
        Text cause = analysis_text(site->analysis, scratch);
        text_format(&cause, "its operand %s is ", view_tensor(site->analysis->view, node->inputs[i])->name);
        fact_print(&cause, fact);
        text_format(&cause, ", and it needs %s", demand_need(scratch, demand));
        return text_string(&cause);
    }
    return NULL;
}

static void count_node(Count *count, NodeId id)
{
    const Target *target = count->audit->target;
    Site site = site_at(count->audit->analysis, NULL, id);
    bool folded = site_result(&site, 0) != NO_ID && audit_folded(count->audit)[site_result(&site, 0)];

    /* The optimiser removes these two before any provider is asked. */
    if (folded || node_is(site.node, "Identity") || node_is(site.node, "Dropout"))
        return;
    count->seen++;
    for (int i = 0; i < target->fallbacks.count; i++) {
        const char *cause = cause_of(count, &target->fallbacks.items[i], &site);
        if (!cause)
            continue;
        if (!count->count++) {
            count->first = id;
            count->cause = cause;
        }
        return;
    }
}

void audit_fallbacks(Audit *audit)
{
    Analysis *analysis = audit->analysis;
    const View *view = analysis->view;

    if (!audit->target->fallbacks.count)
        return;
    Count count = {audit};
    for (ScopeId scope = 0; scope < view->scopes.count; scope++) {
        Ids order = view_scope(view, scope)->order;
        for (int i = 0; i < order.count; i++)
            if (audit_counts_node(audit, order.items[i]))
                count_node(&count, order.items[i]);
    }
    if (count.count)
        PUSH(analysis->arena, analysis->findings,
             (Finding){SEVERITY_WARNING, FINDING_TARGET, count.first, NO_ID,
                       .message = arena_format(
                           analysis->arena, "%s would leave %d of %s to the CPU; the first is %s, as %s",
                           audit->target->title, count.count, counted(audit->scratch, count.seen, "node"),
                           node_title(audit->scratch, view, count.first), count.cause)});
}
