#include "repair/report.h"

typedef struct {
    const Plan *plan;
    Analysis *analysis;
    Map failing_at; /* A node, to its shape-conflict or pinned-dim. */
    Map explained;  /* Findings that an item stands behind, to whether they say something new. */
    bool
        *stuck; /* By change: an obstacle has been reported, so what else holds its size no longer matters. */
    Map said;   /* The obstacles reported so far. */
} Reporter;

typedef struct {
    int32_t code, node, tensor;
} Identity;

/* A dim that is still pinned after a repair is the same fault, whichever node pins it then. */
static Identity identity_of(const Finding *finding)
{
    return (Identity){finding->code, finding->code == FINDING_PINNED_DIM ? NO_ID : finding->node,
                      finding->tensor};
}

static Map identities_of(Arena *arena, const Analysis *analysis)
{
    Map identities = {.arena = arena};
    for (int i = 0; i < analysis->findings.count; i++) {
        Identity identity = identity_of(&analysis->findings.items[i]);
        map_put_bytes(&identities, &identity, sizeof identity, i);
    }
    return identities;
}

static bool has_identity(const Map *identities, const Finding *finding)
{
    Identity identity = identity_of(finding);
    return map_get_bytes(identities, &identity, sizeof identity) != MAP_ABSENT;
}

static Finding *failure_at(Reporter *reporter, const Fix *fix)
{
    int32_t at = map_get_bytes(&reporter->failing_at, &fix->node, sizeof fix->node);
    if (at == MAP_ABSENT)
        at = map_get_bytes(&reporter->failing_at, &fix->demand, sizeof fix->demand);
    if (at == MAP_ABSENT)
        return NULL;
    map_put_bytes(&reporter->explained, &at, sizeof at, 1);
    return &reporter->analysis->findings.items[at];
}

static void add_baked(Reporter *reporter, const Fix *fix, bool repairable, const char *message)
{
    Analysis *analysis = reporter->analysis;
    PUSH(analysis->arena, analysis->findings,
         (Finding){SEVERITY_ERROR, fix->mixes ? FINDING_MIXED_SAMPLES : FINDING_BAKED_DIM, fix->node, NO_ID,
                   .message = message, .repairable = repairable});
}

/* Why --repair does not cure it, or NULL. */
static const char *ending_of(Arena *arena, const Item *item)
{
    if (item->obstacle || !item->question)
        return item->obstacle ? item->obstacle->obstacle : NULL;
    Text text = {.arena = arena};
    text_append(&text,
                item->question->doubt ? item->question->doubt : "the file does not show what was meant");
    if (item->repair.alike) {
        text_append(&text, ". The same goes for ");
        text_append_counted(&text, item->repair.alike, "more node");
    }
    return text_string(&text);
}

/* Returns whether it has reported a cause whose consequences may show at other nodes. */
static bool report_node(Reporter *reporter, const Item *item)
{
    Arena *arena = reporter->analysis->arena;
    const View *view = reporter->analysis->view;
    const Fix *fix = item->obstacle   ? item->obstacle
                     : item->question ? item->question
                                      : &item->fixes.items[0];
    if (item->repair.applied || view_node(view, fix->node)->removed)
        return false;
    const char *node =
        arena_format(arena, "%s %s", view_node(view, fix->node)->op_type, view_node_label(view, fix->node));
    const char *ending = ending_of(arena, item);
    Finding *failure = failure_at(reporter, fix);
    for (int i = 1; i < item->fixes.count; i++)
        failure_at(reporter, &item->fixes.items[i]);
    bool repeated =
        is_deferred(item) || (item->obstacle && map_get(&reporter->said, fix->problem) != MAP_ABSENT);
    bool *stuck =
        fix->change ? &reporter->stuck[fix->change - reporter->plan->changes->list.items] : &(bool){false};
    bool moot = *stuck;
    *stuck |= item->obstacle != NULL;
    if (item->obstacle)
        map_put(&reporter->said, fix->problem, 1);
    if (failure) {
        int32_t at = failure - reporter->analysis->findings.items;
        map_put_bytes(&reporter->explained, &at, sizeof at, !repeated);
        failure->repairable &= item->automatic;
        if (failure->node != fix->node)
            failure->message = arena_format(arena, "%s. At %s, %s", failure->message, node, fix->problem);
        if (ending)
            failure->message = arena_format(arena, "%s; %s", failure->message, ending);
        return !item->automatic;
    }
    if (!fix->change || !fix->change->edited || repeated || moot)
        return false;
    add_baked(
        reporter, fix, item->automatic,
        arena_format(arena, "%s: %s%s%s", node, fix->problem, ending ? "; " : "", ending ? ending : ""));
    return true;
}

/* An error that only shows once the repairs are made, so that --repair is not promised in vain. */
static void report_hidden_errors(Reporter *reporter, const Analysis *fully_repaired)
{
    Analysis *analysis = reporter->analysis;
    for (int i = 0; i < analysis->findings.count; i++)
        if (analysis->findings.items[i].severity == SEVERITY_ERROR && !analysis->findings.items[i].repairable)
            return;
    for (int i = 0; i < fully_repaired->findings.count; i++) {
        const Finding *finding = &fully_repaired->findings.items[i];
        if (finding->severity != SEVERITY_ERROR || finding->cured_by_saving)
            continue;
        bool shared = finding->node >= 0 && finding->node < analysis->view->model->nodes.count &&
                      !view_node(analysis->view, finding->node)->removed;
        PUSH(analysis->arena, analysis->findings,
             (Finding){SEVERITY_ERROR, finding->code, shared ? finding->node : NO_ID, NO_ID,
                       .message =
                           arena_format(analysis->arena, "even after the repairs, %s", finding->message)});
    }
}

static bool is_failure(const Finding *finding)
{
    return finding->code == FINDING_SHAPE_CONFLICT || finding->code == FINDING_PINNED_DIM;
}

void report_plan(const Plan *plan, Analysis *analysis, const Analysis *fully_repaired)
{
    Arena *arena = plan->arena;
    Reporter reporter = {plan,
                         analysis,
                         {.arena = arena},
                         {.arena = arena},
                         NEW_ARRAY(arena, bool, plan->changes->list.count),
                         {.arena = arena}};
    Map remaining = identities_of(arena, fully_repaired ? fully_repaired : analysis),
        rewritten = {.arena = arena};
    int inferred = analysis->findings.count;
    for (int32_t i = 0; i < inferred; i++) {
        Finding *finding = &analysis->findings.items[i];
        finding->repairable = finding->cured_by_saving || !has_identity(&remaining, finding);
        if (is_failure(finding) && finding->node != NO_ID)
            map_put_bytes(&reporter.failing_at, &finding->node, sizeof finding->node, i);
    }
    bool silent = false;
    for (int i = 0; i < plan->items.count; i++) {
        const Item *item = &plan->items.items[i];
        if (item->fixes.count)
            silent |= report_node(&reporter, item);
        if (item->is_declaration && item->repair.applied)
            map_put_bytes(&rewritten, &item->repair.tensor, sizeof item->repair.tensor, 1);
    }
    /* A conflict that the repairs cure from afar is only the consequence of a baked size. */
    int kept = 0;
    for (int32_t i = 0; i < analysis->findings.count; i++) {
        Finding finding = analysis->findings.items[i];
        int32_t news = map_get_bytes(&reporter.explained, &i, sizeof i);
        bool consequence = !news || (silent && finding.code == FINDING_SHAPE_CONFLICT && finding.repairable &&
                                     news == MAP_ABSENT);
        if (!consequence && !(finding.cured_by_saving && map_get_bytes(&rewritten, &finding.tensor,
                                                                       sizeof finding.tensor) != MAP_ABSENT))
            analysis->findings.items[kept++] = finding;
    }
    analysis->findings.count = kept;
    for (int i = 0; i < plan->warnings.count; i++) {
        Finding warning = plan->warnings.items[i];
        warning.message = arena_string(analysis->arena, warning.message);
        if (!view_node(analysis->view, warning.node)->removed)
            PUSH(analysis->arena, analysis->findings, warning);
    }
    if (fully_repaired)
        report_hidden_errors(&reporter, fully_repaired);
}
