/* From the fixes that the search noted to one item for each node. */
#include "edit/repair/plan.h"

#include <string.h>

#include "edit/repair/probe.h"
#include "graph/patch.h"
#include "infer/solve/solve.h"

Analysis *examine(Arena *arena, const View *view, const InferOptions *options)
{
    Analysis *analysis = infer(arena_child(arena), view, options);
    solve_report_pins(analysis);
    return analysis;
}

static bool has_finding(const Analysis *analysis, FindingCode code, const char *op_type)
{
    for (int i = 0; i < analysis->findings.count; i++) {
        const Finding *finding = &analysis->findings.items[i];
        if (finding->code == code &&
            (!op_type ||
             (finding->node != NO_ID && node_is(view_node(analysis->view, finding->node), op_type))))
            return true;
    }
    return false;
}

/* The unedited model's analysis, if its graph may pin a dim that it declares as free; else NULL. */
static const Analysis *pinning_analysis(Arena *arena, const Analysis *analysis, const InferOptions *options)
{
    const View *view = analysis->view;
    Ids inputs = view_inputs(view, arena);
    bool edited = false, free_dims = false;
    for (int i = 0; i < inputs.count; i++) {
        const Type *old = view->model->tensors.items[inputs.items[i]].declared;
        edited |= !type_equal(old, view_tensor(view, inputs.items[i])->declared);
        for (int k = 0; old && old->dims && k < old->rank; k++)
            free_dims |= declared_dim_meaning(old->dims[k]).kind != DECLARED_FIXED;
    }
    if (!free_dims || !(has_finding(analysis, FINDING_PINNED_DIM, NULL) ||
                        (edited && has_finding(analysis, FINDING_SHAPE_CONFLICT, NULL))))
        return NULL;
    return edited ? infer(arena, view_create(arena, view->model), options) : analysis;
}

static bool same_steps(Steps a, Steps b)
{
    for (int i = 0; i < a.count && a.count == b.count; i++) {
        const Step *p = &a.items[i], *q = &b.items[i];
        if (p->kind != q->kind || p->operand != q->operand || p->sizes.count != q->sizes.count)
            return false;
        for (int k = 0; k < p->sizes.count; k++)
            if (p->sizes.entries[k] != q->sizes.entries[k])
                return false;
        /* What one call hands in is not the function's to keep. */
        if (p->data && (p->data->length != q->data->length ||
                        memcmp(p->data->bytes, q->data->bytes, p->data->length) != 0))
            return false;
    }
    return a.count == b.count;
}

static void merge_fix(Arena *arena, Item *item, Fix fix)
{
    for (int i = 0; i < item->fixes.count; i++) {
        Fix *known = &item->fixes.items[i];
        if (known->slot != fix.slot || !known->obstacle != !fix.obstacle)
            continue;
        if (known->frame == fix.frame)
            *known = fix;
        else if (!known->obstacle && !same_steps(known->steps, fix.steps))
            known->obstacle = "the calls of its function would each need another repair";
        return;
    }
    PUSH(arena, item->fixes, fix);
}

static void describe(Arena *arena, const View *view, Item *item)
{
    NodeId node = item->fixes.items[0].node;
    Text parts = {.arena = arena}, before = {.arena = arena}, after = {.arena = arena};
    item->automatic = true;
    item->repair = (Repair){repair_key(arena, view, node), node, NO_ID};
    for (int i = 0; i < item->fixes.count; i++) {
        const Fix *fix = &item->fixes.items[i];
        item->obstacle = fix->obstacle ? fix : item->obstacle;
        text_format(&parts, "%s%s", i ? " and " : "", fix->part);
        text_format(&before, "%s%s", i ? " and " : "", fix->before);
        text_format(&after, "%s%s", i ? " and " : "", fix->after ? fix->after : "");
        if (fix->readings.count) {
            item->repair.reading_count = fix->readings.count;
            item->repair.readings = fix->readings.items;
            item->automatic = false;
        }
    }
    item->automatic &= !item->obstacle;
    item->repair.subject = arena_format(arena, "%s %s: %s", view_node(view, node)->op_type,
                                        view_node_label(view, node), text_string(&parts));
    item->repair.before = text_string(&before);
    item->repair.after = text_string(&after);
}

static void gather_items(Plan *plan, const View *view, Fixes fixes)
{
    int *item_of = NEW_ARRAY(plan->arena, int, view->nodes.count);
    for (int i = 0; i < fixes.count; i++) {
        NodeId node = fixes.items[i].node;
        if (!item_of[node]) {
            PUSH(plan->arena, plan->items, (Item){ITEM_NODE});
            item_of[node] = plan->items.count;
        }
        merge_fix(plan->arena, &plan->items.items[item_of[node] - 1], fixes.items[i]);
    }
    for (int i = 0; i < plan->items.count; i++)
        describe(plan->arena, view, &plan->items.items[i]);
}

/* An exporter that folded a length or width into shapes may have folded it into arithmetic too. */
static void note_traceless_sizes(Plan *plan, const View *view, Fixes fixes)
{
    for (int i = 0; i < fixes.count; i++) {
        const Change *change = fixes.items[i].change;
        if (!change || change->batch || !change->edited || fixes.items[i].obstacle)
            continue;
        PUSH(plan->arena, plan->notes,
             arena_format(
                 plan->arena,
                 "the old size of %s[%d] may also hide in arithmetic, as in a mean, where it cannot be "
                 "found: compare the results with a reference",
                 view_tensor(view, change->input)->name, change->axis));
        return;
    }
}

Plan *plan_make(Arena *arena, const Analysis *analysis, const Edit *edits, int count,
                const InferOptions *options)
{
    const View *view = analysis->view;
    Plan *plan = NEW(arena, Plan);
    plan->arena = arena;
    bool batch = false;
    for (int i = 0; i < count; i++)
        batch |= edits[i].kind == EDIT_BATCH;
    plan->changes = changes_find(arena, view, pinning_analysis(arena, analysis, options), batch);

    if (plan->changes->list.count || has_finding(analysis, FINDING_SHAPE_CONFLICT, "Gemm")) {
        const Probe *probe = probe_run(arena, view, plan->changes, edits, count, options->progress);
        /* A pinned dim that cannot be freed is left alone altogether. */
        Changes *rest = changes_without_tied(plan->changes);
        if (rest) {
            plan->changes = rest;
            probe = probe_run(arena, view, rest, edits, count, options->progress);
        }
        gather_items(plan, view, probe->fixes);
        plan->notes = probe->notes;
        plan->warnings = probe->warnings;
        note_traceless_sizes(plan, view, probe->fixes);
    }
    plan_blockers(plan, analysis);
    return plan;
}

bool plan_apply(const Plan *plan, View *view, bool all)
{
    Builder builder = {view, plan->changes};
    VECTOR(Decision) decisions = {0};
    bool changed = false;
    for (int i = 0; i < plan->items.count; i++) {
        const Item *item = &plan->items.items[i];
        if (item->kind == ITEM_RECORD || !(item->repair.applied || (all && !item->obstacle)))
            continue;
        changed = true;
        for (int k = 0; k < item->fixes.count; k++)
            fix_apply(&builder, &item->fixes.items[k]);
        if (item->kind == ITEM_DEAD_BRANCH)
            PUSH(plan->arena, decisions, (Decision){item->repair.node, item->live});
        else
            blocker_apply(item, view);
    }
    if (changed) {
        inline_branches(view, decisions.items, decisions.count);
        patch_sweep(view);
    }
    return changed;
}
