#include "repair/report.h"

/* What is known of one changed axis. */
typedef struct {
    bool stuck; /* An obstacle has been reported, so what else holds its size no longer matters. */
    int repairs, repairs_seen; /* Those that need no answer. They are one finding. */
} Tally;

/* What a finding is, once an item stands behind it. */
enum { REPEATS, NEWS, TOUCHED };

typedef struct {
    const Plan *plan;
    Analysis *analysis;
    Map failing_at;   /* A node, to its shape-conflict or pinned-dim. */
    Map explained;    /* The place of a finding, to REPEATS, NEWS or TOUCHED. */
    Tally *tallies;   /* By change. */
    bool has_refusal; /* It is the cause to name, rather than the questions that it makes futile. */
    Map said;         /* The obstacles reported so far. */
    VECTOR(int32_t)
    causes; /* The places of the findings that --repair does not cure, in the order of the graph. */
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
    if (map_get_bytes(&reporter->explained, &at, sizeof at) == MAP_ABSENT)
        map_put_bytes(&reporter->explained, &at, sizeof at, TOUCHED);
    return &reporter->analysis->findings.items[at];
}

static const Fix *main_fix(const Item *item)
{
    return item->obstacle ? item->obstacle : item->question ? item->question : &item->fixes.items[0];
}

static Tally *tally_of(const Reporter *reporter, const Fix *fix)
{
    return &reporter->tallies[fix->change - reporter->plan->changes->list.items];
}

/* Whether it is a repair of an edited size that is still to be made, and needs no answer. */
static bool is_plain_repair(const Reporter *reporter, const Item *item)
{
    const Fix *fix = item->fixes.count ? main_fix(item) : NULL;
    return fix && item->automatic && !item->repair.applied && fix->change && fix->change->edited &&
           !view_node(reporter->analysis->view, fix->node)->removed;
}

static const char *node_text(const Reporter *reporter, NodeId node)
{
    const View *view = reporter->analysis->view;
    return arena_format(reporter->plan->arena, "%s %s", view_node(view, node)->op_type,
                        view_node_label(view, node));
}

static const char *problem_text(const Reporter *reporter, const Fix *fix)
{
    if (fix->problem || !fix->change)
        return fix->problem ? fix->problem : "";
    return arena_format(reporter->plan->arena, "its %s %s still assumes that %s[%d] is %jd", fix->part,
                        fix->before, view_tensor(reporter->plan->declared, fix->change->input)->name,
                        fix->change->axis, (intmax_t)fix->change->old);
}

/* Why --repair does not cure it, or NULL. */
static const char *ending_of(Arena *arena, const Item *item)
{
    if (item->obstacle || !item->question)
        return item->obstacle ? item->obstacle->obstacle : NULL;
    Text text = {.arena = arena};
    text_append(&text,
                item->question->doubt ? item->question->doubt : "the file does not show what was meant");
    if (item->futile)
        text_append(&text, ". With any answer the model would still fail, so it is not asked about");
    else if (item->repair.alike) {
        text_append(&text, ". The same goes for ");
        text_append_counted(&text, item->repair.alike, "more node");
    }
    return text_string(&text);
}

/* Whether the item says nothing new: another has the same obstacle or question, or the same old size to
 * repair. */
static bool is_repeated(Reporter *reporter, const Item *item, const Fix *fix)
{
    if (item->obstacle) {
        const char *problem = problem_text(reporter, fix);
        bool said = map_get(&reporter->said, problem) != MAP_ABSENT;
        map_put(&reporter->said, problem, 1);
        return said;
    }
    return item->deferred || (item->futile && reporter->has_refusal) ||
           (is_plain_repair(reporter, item) && tally_of(reporter, fix)->repairs_seen++);
}

/* "Add y: its constant mask [12, 12] still assumes that x[1] is 12; ..." */
static const char *cause_text(const Reporter *reporter, const Item *item, const Fix *fix)
{
    Text text = {.arena = reporter->analysis->arena};
    const char *ending = ending_of(text.arena, item);
    text_format(&text, "%s: %s%s%s", node_text(reporter, fix->node), problem_text(reporter, fix),
                ending ? "; " : "", ending ? ending : "");
    return text_string(&text);
}

/* Adds to the failure what the search knows. If the edit cannot simply be repaired, that comes first. */
static void explain_failure(const Reporter *reporter, const Item *item, const Fix *fix, Finding *failure)
{
    Arena *arena = reporter->analysis->arena;
    const char *ending = ending_of(arena, item);
    failure->repairable &= item->automatic;
    if (ending && fix->change && fix->change->edited) {
        failure->message = arena_format(
            arena, "%s. %s %s", cause_text(reporter, item, fix),
            failure->code == FINDING_PINNED_DIM ? "As it is," : "The conflict is at", failure->message);
        return;
    }
    if (failure->node != fix->node)
        failure->message = arena_format(arena, "%s. At %s, %s", failure->message,
                                        node_text(reporter, fix->node), problem_text(reporter, fix));
    if (ending)
        failure->message = arena_format(arena, "%s; %s", failure->message, ending);
}

/* Returns whether it has reported a cause whose consequences may show at other nodes. */
static bool report_node(Reporter *reporter, const Item *item)
{
    Analysis *analysis = reporter->analysis;
    const Fix *fix = main_fix(item);
    if (item->repair.applied || view_node(analysis->view, fix->node)->removed)
        return false;
    Finding *finding = failure_at(reporter, fix);
    for (int i = 1; i < item->fixes.count; i++)
        failure_at(reporter, &item->fixes.items[i]);
    bool failed = finding != NULL, repeated = is_repeated(reporter, item, fix);
    Tally *tally = fix->change ? tally_of(reporter, fix) : &(Tally){0};
    bool moot = tally->stuck;
    tally->stuck |= item->obstacle != NULL;
    if (!failed && (!fix->change || !fix->change->edited || repeated || moot))
        return repeated && item->automatic;
    if (!failed) {
        PUSH(analysis->arena, analysis->findings,
             (Finding){SEVERITY_ERROR, fix->mixes ? FINDING_MIXED_SAMPLES : FINDING_BAKED_DIM, fix->node,
                       NO_ID, .message = cause_text(reporter, item, fix), .repairable = item->automatic});
        finding = &analysis->findings.items[analysis->findings.count - 1];
    }
    int32_t at = finding - analysis->findings.items;
    bool has_cause = map_get_bytes(&reporter->explained, &at, sizeof at) == NEWS;
    if (failed && !repeated)
        explain_failure(reporter, item, fix, finding);
    finding->repairable &= item->automatic;
    if (!has_cause)
        map_put_bytes(&reporter->explained, &at, sizeof at,
                      repeated && (finding->repairable || !item->automatic) ? REPEATS : NEWS);
    if (!repeated && !item->automatic)
        PUSH(reporter->plan->arena, reporter->causes, at);
    if (!repeated && is_plain_repair(reporter, item) && tally->repairs > 1) {
        Text text = {.arena = analysis->arena};
        text_format(&text, "%s. The old size is also in ", finding->message);
        text_append_counted(&text, tally->repairs - 1, "more node");
        finding->message = text_string(&text);
    }
    return !failed || !item->automatic || tally->repairs > 1;
}

/*
 * An error that only shows once the repairs are made, so that --repair is not promised in vain. A model that
 * works as it is gets no error from repairs that it does not need: it only loses the promise.
 */
static void report_hidden_errors(Reporter *reporter, const Analysis *fully_repaired)
{
    Analysis *analysis = reporter->analysis;
    for (int i = 0; i < analysis->findings.count; i++)
        if (analysis->findings.items[i].severity == SEVERITY_ERROR && !analysis->findings.items[i].repairable)
            return;
    if (analysis_blocks_saving(fully_repaired) && !analysis_blocks_saving(analysis)) {
        for (int i = 0; i < analysis->findings.count; i++)
            analysis->findings.items[i].repairable &= analysis->findings.items[i].cured_by_saving;
        return;
    }
    for (int i = 0; i < fully_repaired->findings.count; i++) {
        const Finding *finding = &fully_repaired->findings.items[i];
        if (!finding_blocks_saving(finding))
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

/* Puts the causes first, and drops what only follows from them or is cured by a declaration in `rewritten`.
 */
static void keep_causes(const Reporter *reporter, bool hides_conflicts, const Map *rewritten)
{
    Analysis *analysis = reporter->analysis;
    Findings all = analysis->findings;
    bool *placed = NEW_ARRAY(reporter->plan->arena, bool, all.count);
    all.items = COPY_ARRAY(reporter->plan->arena, Finding, all.items, all.count);
    analysis->findings.count = 0;
    /* No error goes unless another stands for it. */
    bool has_news = false;
    for (int32_t at = 0; at < all.count; at++)
        has_news |= map_get_bytes(&reporter->explained, &at, sizeof at) == NEWS &&
                    all.items[at].severity == SEVERITY_ERROR;
    for (int i = -reporter->causes.count; i < all.count; i++) {
        int32_t at = i < 0 ? reporter->causes.items[i + reporter->causes.count] : i;
        const Finding *finding = &all.items[at];
        int32_t role = map_get_bytes(&reporter->explained, &at, sizeof at);
        /* A dim that an open question still pins is not for --repair to free. */
        bool is_effect =
            finding->code == FINDING_SHAPE_CONFLICT ||
            (finding->code == FINDING_PINNED_DIM && role == MAP_ABSENT && reporter->causes.count);
        bool follows = has_news && (role == REPEATS ||
                                    (hides_conflicts && role != NEWS && finding->repairable && is_effect));
        bool cured = finding->cured_by_saving &&
                     map_get_bytes(rewritten, &finding->tensor, sizeof finding->tensor) != MAP_ABSENT;
        if (!placed[at] && !follows && !cured)
            PUSH(analysis->arena, analysis->findings, *finding);
        placed[at] = true;
    }
}

void report_plan(const Plan *plan, Analysis *analysis, const Analysis *fully_repaired)
{
    Arena *arena = plan->arena;
    Reporter reporter = {plan,
                         analysis,
                         {.arena = arena},
                         {.arena = arena},
                         NEW_ARRAY(arena, Tally, plan->changes->list.count),
                         .said = {.arena = arena}};
    for (int i = 0; i < plan->items.count; i++)
        reporter.has_refusal |= refuses_edit(&plan->items.items[i], analysis->view);
    Map remaining = identities_of(arena, fully_repaired ? fully_repaired : analysis),
        rewritten = {.arena = arena};
    int inferred = analysis->findings.count;
    for (int32_t i = 0; i < inferred; i++) {
        Finding *finding = &analysis->findings.items[i];
        finding->repairable = finding->cured_by_saving || !has_identity(&remaining, finding);
        if (is_failure(finding) && finding->node != NO_ID)
            map_put_bytes(&reporter.failing_at, &finding->node, sizeof finding->node, i);
    }
    for (int i = 0; i < plan->items.count; i++)
        if (is_plain_repair(&reporter, &plan->items.items[i]))
            tally_of(&reporter, main_fix(&plan->items.items[i]))->repairs++;
    bool silent = false;
    for (int i = 0; i < plan->items.count; i++) {
        const Item *item = &plan->items.items[i];
        if (item->fixes.count)
            silent |= report_node(&reporter, item);
        if (item->is_declaration && item->repair.applied)
            map_put_bytes(&rewritten, &item->repair.tensor, sizeof item->repair.tensor, 1);
    }
    keep_causes(&reporter, silent, &rewritten);
    for (int i = 0; i < plan->warnings.count; i++) {
        Finding warning = plan->warnings.items[i];
        warning.message = arena_string(analysis->arena, warning.message);
        if (!view_node(analysis->view, warning.node)->removed)
            PUSH(analysis->arena, analysis->findings, warning);
    }
    if (fully_repaired)
        report_hidden_errors(&reporter, fully_repaired);
}
