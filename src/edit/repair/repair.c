#include "edit/repair/repair.h"

#include <string.h>

#include "edit/repair/plan.h"
#include "edit/repair/probe.h"
#include "graph/patch.h"

/* A key whose repair a later edit has made needless still names something; a mistyped one does not. */
static bool names_something(Arena *arena, const View *view, const char *key)
{
    const char *colon = strchr(key, ':');
    if (colon && view_find_tensor_anywhere(view, colon + 1) != NO_ID)
        return true;
    for (NodeId id = 0; id < view->nodes.count; id++)
        if (strstr(key, view_node_label(view, id)) && strcmp(repair_key(arena, view, id), key) == 0)
            return true;
    return false;
}

static void select_item(Item *item, const Edit *edit)
{
    int readings = item->repair.reading_count;
    if (readings > 1 && (edit->reading < 1 || edit->reading > readings))
        guard_fail("the repair '%s' has %d readings; choose one as '%s=N', with N from 1 to %d", edit->name,
                   readings, edit->name, readings);
    item->repair.applied = true;
}

static void select_items(Plan *plan, const View *view, const Edit *edits, int count)
{
    Map asked = {.arena = plan->arena}, found = {.arena = plan->arena};
    bool all = false;
    for (int i = 0; i < count; i++) {
        all |= edits[i].kind == EDIT_REPAIR && !edits[i].name;
        if (edits[i].kind == EDIT_REPAIR && edits[i].name)
            map_put(&asked, edits[i].name, i);
    }
    for (int i = 0; i < plan->items.count; i++) {
        Item *item = &plan->items.items[i];
        int32_t edit = item->obstacle ? MAP_ABSENT : map_get(&asked, item->repair.key);
        item->repair.applied = all && item->automatic;
        if (edit != MAP_ABSENT) {
            select_item(item, &edits[edit]);
            map_put(&found, item->repair.key, 1);
        }
    }
    for (int i = 0; i < asked.entries.count; i++) {
        const char *key = edits[asked.entries.items[i].value].name;
        if (map_get(&found, key) != MAP_ABSENT)
            continue;
        if (!names_something(plan->arena, view, key))
            guard_fail("no repair is called '%s'; `onnxed check --json` lists their keys", key);
        PUSH(plan->arena, plan->notes, arena_format(plan->arena, "there is nothing to repair at %s", key));
    }
}

/* The analysis after every repair, each in its first reading, or NULL if none that changes the graph is left
 * to make. */
static const Analysis *hoped_analysis(const Plan *plan, const View *declared, const InferOptions *options)
{
    bool pending = false;
    for (int i = 0; i < plan->items.count; i++)
        pending |= !plan->items.items[i].obstacle && !plan->items.items[i].repair.applied &&
                   plan->items.items[i].kind != ITEM_RECORD;
    if (!pending)
        return NULL;
    View *view = view_create(plan->arena, declared->model);
    for (TensorId id = 0; id < declared->tensors.count; id++)
        if (view_tensor_patched(declared, id))
            patch_declare(view, id, view_tensor(declared, id)->declared);
    plan_apply(plan, view, true);
    return examine(plan->arena, view, options);
}

static void examine_again(State *state, const InferOptions *options)
{
    arena_destroy(state->analysis->arena);
    state->analysis = examine(state->arena, state->view, options);
}

static bool asks_for_fold(const Edit *edits, int count)
{
    for (int i = 0; i < count; i++)
        if (edits[i].kind == EDIT_FOLD)
            return true;
    return false;
}

void repair_state(State *state, const Edit *edits, int count, const InferOptions *options)
{
    state->analysis = examine(state->arena, state->view, options);
    Plan *plan = plan_make(state->arena, state->analysis, edits, count, options);
    select_items(plan, state->view, edits, count);
    const Analysis *hoped = hoped_analysis(plan, state->view, options);
    if (plan_apply(plan, state->view, false))
        examine_again(state, options);
    for (int i = 0; i < plan->notes.count; i++)
        PUSH(state->arena, state->notes, plan->notes.items[i]);
    if (asks_for_fold(edits, count) && fold_sizes(state->view, state->analysis, &state->notes))
        examine_again(state, options);

    plan_describe_records(plan, hoped ? hoped : state->analysis);
    plan_report(plan, state->analysis, hoped);
    if (hoped)
        arena_destroy(hoped->arena);
    for (int i = 0; i < plan->items.count; i++)
        if (!plan->items.items[i].obstacle)
            PUSH(state->arena, state->repairs, plan->items.items[i].repair);
}
