#include "repair/plan.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "graph/patch.h"
#include "repair/optimiser.h"
#include "repair/question.h"
#include "repair/reshape_fusion.h"
#include "repair/walk.h"
#include "solve/solve.h"

Analysis *examine(Arena *arena, const View *view, const InferOptions *options)
{
    Analysis *analysis = infer(arena_child(arena), view, options);
    solve_report_pins(analysis);
    report_optimiser_faults(analysis);
    report_reshape_fusions(analysis);
    return analysis;
}

bool refuses_edit(const Item *item, const View *view)
{
    const Fix *obstacle = item->obstacle;
    return obstacle && obstacle->change && obstacle->change->edited &&
           !view_node(view, obstacle->node)->removed;
}

static bool has_finding(const Analysis *analysis, FindingCode code, const char *op_type)
{
    for (int i = 0; analysis && i < analysis->findings.count; i++) {
        const Finding *finding = &analysis->findings.items[i];
        if (finding->code == code &&
            (!op_type ||
             (finding->node != NO_ID && node_is(view_node(analysis->view, finding->node), op_type))))
            return true;
    }
    return false;
}

typedef struct {
    bool edited, had_free_dims;
} InputHistory;

static InputHistory input_history(const View *view)
{
    ValueInfos inputs = view_scope(view, MAIN_SCOPE)->inputs;
    InputHistory history = {0};
    for (int i = 0; i < inputs.count; i++) {
        TensorId id = inputs.items[i].tensor;
        if (id == NO_ID || view_tensor(view, id)->data)
            continue;
        const Type *old = view_original_type(view, id);
        history.edited |= !type_equal(old, view_tensor(view, id)->declared);
        for (int k = 0; old && old->dims && k < old->rank; k++)
            history.had_free_dims |= declared_dim_meaning(old->dims[k]).kind != DECLARED_FIXED;
    }
    return history;
}

bool is_resized_static_model(const View *declared)
{
    InputHistory history = input_history(declared);
    return history.edited && !history.had_free_dims;
}

/* The unedited model's analysis, if its graph may pin a dim that it declares as free; else NULL. */
static const Analysis *pinning_analysis(Arena *arena, const View *view, const Analysis *analysis,
                                        const InferOptions *options)
{
    InputHistory history = input_history(view);
    if (!history.had_free_dims || !(has_finding(analysis, FINDING_PINNED_DIM, NULL) ||
                                    (history.edited && has_finding(analysis, FINDING_SHAPE_CONFLICT, NULL))))
        return NULL;
    return history.edited ? infer(arena, view_at_original_sizes(arena, view), options) : analysis;
}

/* A node is fixed again when an earlier node changes, or a later one needs more of it. The last result
 * counts. */
static void merge_fix(Arena *arena, Item *item, Fix fix)
{
    for (int i = 0; i < item->fixes.count; i++) {
        Fix *known = &item->fixes.items[i];
        if (known->slot != fix.slot || !known->obstacle != !fix.obstacle)
            continue;
        bool asks = fix.readings.count && !known->readings.count;
        if (!fix.rewritten && !asks)
            return;
        if (known->frame != fix.frame && fix.rewritten)
            known->obstacle = "the calls of its function would each need another repair";
        /* A question stays open, unless a later node has settled it. */
        if (!known->readings.count || (fix.demand != fix.node && !known->stays_open)) {
            known->readings = fix.readings;
            known->leader = fix.leader;
            known->doubt = fix.doubt;
            known->change = asks ? fix.change : known->change;
            known->waits = fix.waits;
            known->all_fail = fix.all_fail;
        }
        known->after = fix.rewritten ? fix.after : known->after;
        known->demand = fix.demand;
        return;
    }
    /* Most nodes have one fix, and a vector starts with room for several. */
    if (item->fixes.count) {
        Fixes fixes = {0};
        for (int i = 0; i < item->fixes.count; i++)
            PUSH(arena, fixes, item->fixes.items[i]);
        PUSH(arena, fixes, fix);
        item->fixes = fixes;
    } else {
        item->fixes = (Fixes){COPY_ARRAY(arena, Fix, &fix, 1), 1, 1};
    }
}

static const char *joined(Arena *arena, const char *first, const char *second)
{
    second = second ? second : "";
    return first ? arena_format(arena, "%s and %s", first, second) : second;
}

/* A second fix of a part starts from what the first made of it, which the file never held. */
static bool is_same_part(const Fix *a, const Fix *b)
{
    return a->before && b->before && strcmp(a->part, b->part) == 0;
}

static void describe(Arena *arena, const View *view, Item *item)
{
    NodeId node = item->fixes.items[0].node;
    Repair *repair = &item->repair;
    const char *parts = NULL;
    *repair = (Repair){repair_key(arena, view, node), node, NO_ID};
    for (int i = 0; i < item->fixes.count; i++) {
        const Fix *fix = &item->fixes.items[i];
        item->obstacle = fix->obstacle ? fix : item->obstacle;
        if (!i || !is_same_part(fix - 1, fix)) {
            parts = joined(arena, parts, fix->part);
            repair->before = joined(arena, repair->before, fix->before);
        }
        repair->after = joined(arena, repair->after, fix->after);
        if (fix->readings.count > repair->reading_count) {
            item->question = fix;
            repair->reading_count = fix->readings.count;
            repair->readings = fix->readings.items;
        }
    }
    item->automatic = !item->obstacle && !repair->reading_count;
    repair->subject =
        CONCATENATE(arena, view_node(view, node)->op_type, " ", view_node_label(view, node), ": ", parts);
}

static void add_items(Plan *plan, Arena *scratch, Fixes fixes)
{
    int *item_of = NEW_ARRAY(scratch, int, plan->declared->nodes.count); /* From 1. */
    for (int i = 0; i < fixes.count; i++) {
        NodeId node = fixes.items[i].node;
        if (!item_of[node]) {
            PUSH(plan->arena, plan->items, (Item){0});
            item_of[node] = plan->items.count;
        }
        merge_fix(plan->arena, &plan->items.items[item_of[node] - 1], fixes.items[i]);
    }
    for (int i = 0; i < plan->items.count; i++)
        describe(plan->arena, plan->declared, &plan->items.items[i]);
    for (int i = 0; i < plan->items.count; i++) {
        Item *item = &plan->items.items[i];
        int leader = item->question && !item->obstacle ? item_of[item->question->leader] - 1 : i;
        const Item *first = leader >= 0 && leader < i ? &plan->items.items[leader] : NULL;
        item->leader = first && !first->obstacle && first->repair.reading_count == item->repair.reading_count
                           ? leader + 1
                           : 0;
        if (item->leader)
            plan->items.items[leader].repair.alike++;
    }
}

/* An exporter that folded a height, width or length into shapes may have folded it into anything else too. */
static void note_traceless_sizes(Plan *plan)
{
    for (int i = 0; i < plan->changes->list.count; i++) {
        const Change *change = &plan->changes->list.items[i];
        if (change->batch || change->doubted || !change->edited)
            continue;
        PUSH(
            plan->arena, plan->notes,
            arena_format(
                plan->arena,
                "the exporter may have turned the old size of %s[%d] into numbers that cannot be recognised: "
                "compare the results with the source network's at the new size",
                view_tensor(plan->declared, change->input)->name, change->axis));
        return;
    }
}

/* As a whole number: 640 stands in "[640, 640]", but not in "6400", "0.640" or "v640". */
static bool holds_number(const char *text, int64_t number)
{
    for (const char *at = text; *at; at++) {
        bool starts = isdigit((unsigned char)*at) && (at == text || strchr(" ,:=([x", at[-1]));
        char *end = NULL;
        if (starts && strtoll(at, &end, 10) == number && (!*end || strchr(" ,)]}x", *end)))
            return true;
    }
    return false;
}

/* Ultralytics, for one, reads the size to scale its images to from the metadata. */
static void note_outdated_metadata(Plan *plan)
{
    /* Longer values are lists of class names, or prose. Smaller numbers are versions. */
    enum { MOST_BYTES = 64, LEAST_SIZE = 9 };
    const Model *model = plan->declared->model;
    for (int i = 0; i < model->metadata.count; i++) {
        Property entry = model->metadata.items[i];
        bool holds = false, short_enough = strlen(entry.value) <= MOST_BYTES && !strstr(entry.key, "stride");
        for (int k = 0; short_enough && !holds && k < plan->changes->list.count; k++) {
            const Change *change = &plan->changes->list.items[k];
            holds = change->edited &&
                    (change->batch ? strstr(entry.key, "batch") != NULL : change->old >= LEAST_SIZE) &&
                    holds_number(entry.value, change->old);
        }
        if (holds)
            PUSH(plan->arena, plan->notes,
                 arena_format(plan->arena,
                              "the metadata %s is %s, which holds an old size; --metadata changes it",
                              entry.key, entry.value));
    }
}

static SearchResult *search(Arena *arena, Arena *scratch, const View *declared, Changes *changes,
                            const RepairRequest *request)
{
    Map answers = {.arena = scratch};
    for (int i = 0; i < request->choices.count; i++)
        if (request->choices.items[i].key && request->choices.items[i].reading)
            map_put(&answers, request->choices.items[i].key,
                    request->choices.items[i].reading == ANSWER_KEEP ? 0 : request->choices.items[i].reading);
    SearchResult *result = NEW(arena, SearchResult);
    *result = (SearchResult){view_copy(arena, declared), changes, {arena}};
    search_for_repairs(scratch, declared, result->view, changes, &answers, &request->options,
                       &result->outcome);
    return result;
}

static void find_changes_and_search(Plan *plan, Arena *scratch, View *declared, const Analysis *analysis,
                                    const RepairRequest *request)
{
    const Analysis *pinning = pinning_analysis(scratch, declared, analysis, &request->options);
    Changes *changes = changes_find(declared->arena, declared, pinning, request->batch, &request->options);
    plan->changes = changes;
    if (!changes->list.count && analysis && !has_finding(analysis, FINDING_SHAPE_CONFLICT, "Gemm"))
        return;
    plan->search = search(arena_child(declared->arena), scratch, declared, changes, request);
    /* A pinned dim that cannot be freed is left alone altogether. */
    Changes *rest = changes_without_stuck(changes);
    if (rest) {
        arena_destroy(plan->search->view->arena);
        plan->search = search(arena_child(declared->arena), scratch, declared, rest, request);
    }
    arena_reset(scratch);
}

Plan *plan_make(Arena *arena, View *declared, const Analysis *analysis, const RepairRequest *request)
{
    Plan *plan = NEW(arena, Plan);
    *plan = (Plan){arena, declared, request->earlier_search, .blockers = {.arena = arena}};
    /* The IR version says whether an initializer is a constant. */
    if (plan->search && plan->search->view->model->ir_version != declared->model->ir_version)
        plan->search = NULL;
    Arena *scratch = arena_child(arena);
    if (!plan->search)
        find_changes_and_search(plan, scratch, declared, analysis, request);
    if (plan->search) {
        const Outcome *outcome = &plan->search->outcome;
        plan->changes = plan->search->changes;
        add_items(plan, scratch, outcome->fixes);
        for (int i = 0; i < outcome->notes.count; i++)
            PUSH(arena, plan->notes, outcome->notes.items[i]);
        plan->warnings = outcome->warnings;
        note_traceless_sizes(plan);
        note_outdated_metadata(plan);
    }
    arena_destroy(scratch);
    return plan;
}

View *plan_view(Arena *arena, const Plan *plan, bool all)
{
    const View *declared = plan->declared;
    bool *repaired = NEW_ARRAY(arena, bool, declared->nodes.count), any = false;
    for (int i = 0; i < plan->items.count; i++) {
        const Item *item = &plan->items.items[i];
        if (item->fixes.count && !item->obstacle && (all || item->repair.applied))
            any = repaired[item->repair.node] = true;
    }
    View *view = view_copy(arena, any ? plan->search->view : declared);
    view->model = declared->model; /* The metadata may have been edited since the search. */
    for (NodeId id = 0; any && id < declared->nodes.count; id++)
        if (!repaired[id] && view_node(view, id) != view_node(declared, id))
            patch_restore_node(view, declared, id);
    return view;
}
