#include "repair/repair.h"

#include <string.h>

#include "graph/patch.h"
#include "repair/blockers.h"
#include "repair/changed_meanings.h"
#include "repair/cut.h"
#include "repair/mend.h"
#include "repair/question.h"
#include "repair/report.h"
#include "rewrite/fold.h"

/* The user's choices, as they are matched with the plan's items. */
typedef struct {
    const RepairRequest *request;
    bool all;
    Map asked; /* A key, to the place of the last choice that has it. */
    Map found;
    bool any_open;     /* Some question so far has been put, and has no answer. */
    bool any_answered; /* Some question so far has an answer, which may have altered the later ones. */
    int next_item;     /* Those before it have been matched. */
} Selection;

static Selection selection_of(Arena *arena, const RepairRequest *request)
{
    Selection selection = {request, .asked = {.arena = arena}, .found = {.arena = arena}};
    for (int i = 0; i < request->choices.count; i++) {
        if (request->choices.items[i].key)
            map_put(&selection.asked, request->choices.items[i].key, i);
        else
            selection.all = true;
    }
    return selection;
}

static void check_reading(const Repair *repair, int reading)
{
    int count = repair->reading_count;
    if (!count && reading == ANSWER_KEEP)
        guard_fail("the repair '%s' is no question, so it cannot be answered with keep; --force saves "
                   "without it",
                   repair->key);
    if (count == 1 && reading > 1)
        guard_fail("the repair '%s' has one reading; answer it as '%s=1' or '%s=keep'", repair->key,
                   repair->key, repair->key);
    if (count > 1 && reading != ANSWER_KEEP && (reading < 1 || reading > count))
        guard_fail("the repair '%s' has %d readings; choose one as '%s=N', with N from 1 to %d", repair->key,
                   count, repair->key, count);
}

/* Whether the user has chosen the item. An answer that earlier ones have outdated leaves its question open.
 */
static bool take_choice(Selection *selection, Plan *plan, const Item *item)
{
    const Repair *repair = &item->repair;
    int32_t place = item->obstacle ? MAP_ABSENT : map_get(&selection->asked, repair->key);
    if (place == MAP_ABSENT)
        return false;
    map_put(&selection->found, repair->key, 1);
    int reading = selection->request->choices.items[place].reading;
    if (selection->any_answered && !item->leader && repair->reading_count &&
        reading > repair->reading_count) {
        PUSH(plan->arena, plan->notes,
             arena_format(plan->arena, "with the answers before it, %s has no reading %d; answer it again",
                          repair->key, reading));
        return false;
    }
    check_reading(repair, reading);
    selection->any_answered |= repair->reading_count > 0;
    return true;
}

/* Marks which of the plan's new items are applied, and returns whether any is. */
static bool select_new_items(Selection *selection, Plan *plan)
{
    bool any = false;
    for (; selection->next_item < plan->items.count; selection->next_item++) {
        Item *item = &plan->items.items[selection->next_item];
        Repair *repair = &item->repair;
        bool follows = item->leader && plan->items.items[item->leader - 1].repair.applied;
        repair->applied =
            take_choice(selection, plan, item) || follows || (selection->all && item->automatic);
        any |= repair->applied;
        const Fix *question = item->obstacle ? NULL : item->question;
        item->deferred = item->leader || (question && question->waits && selection->any_open);
        selection->any_open |= question && !repair->applied && question->change && question->change->edited;
    }
    return any;
}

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

/* A key whose repair a later edit has made needless still names something; a mistyped one does not. */
static void check_unused_keys(const Selection *selection, Plan *plan)
{
    for (int i = 0; i < selection->asked.entries.count; i++) {
        const char *key = selection->request->choices.items[selection->asked.entries.items[i].value].key;
        if (map_get(&selection->found, key) != MAP_ABSENT)
            continue;
        if (!names_something(plan->arena, plan->declared, key))
            guard_fail("no repair is called '%s'; `onnxed check --json` lists their keys", key);
        PUSH(plan->arena, plan->notes, arena_format(plan->arena, "there is nothing to repair at %s", key));
    }
}

static void examine_again(Repaired *result, const InferOptions *options)
{
    if (result->analysis)
        arena_destroy(result->analysis->arena);
    result->analysis = examine(result->view->arena, result->view, options);
}

/* The nodes' repairs first. The findings that remain may have repairs too, and those may bring others to
 * light. */
static void apply_chosen(Repaired *result, Plan *plan, const RepairRequest *request)
{
    Arena *arena = result->view->arena;
    Selection selection = selection_of(plan->arena, request);
    bool changed = select_new_items(&selection, plan);
    /* The plan needs the declared view as it is, so whatever may be changed is a copy. */
    if (request->choices.count || request->fold)
        result->view = plan_view(arena, plan, false);
    for (bool current = false;; current = true) {
        int first = plan->items.count;
        if (result->analysis)
            add_blockers(plan, result->analysis);
        select_new_items(&selection, plan);
        changed = apply_blockers(plan, result->view, first, false) || (changed && !current);
        if (!changed && result->analysis)
            break;
        if (changed)
            patch_sweep(result->view);
        examine_again(result, &request->options);
    }
    check_unused_keys(&selection, plan);
}

/* The analysis after every repair, each in its first reading; or NULL if none that changes the graph is left.
 */
static const Analysis *examine_fully_repaired(const Plan *plan, const InferOptions *options)
{
    bool pending = false;
    for (int i = 0; i < plan->items.count; i++)
        pending |= !plan->items.items[i].obstacle && !plan->items.items[i].repair.applied &&
                   !plan->items.items[i].is_declaration;
    if (!pending)
        return NULL;
    View *view = plan_view(plan->arena, plan, true);
    apply_blockers(plan, view, 0, true);
    patch_sweep(view);
    return examine(plan->arena, view, options);
}

static bool is_unanswered(const Item *item)
{
    return item->question && !item->obstacle && !item->repair.applied;
}

/*
 * No answers help if a node is refused that no open question leads to. Nor do they if errors are left after
 * the first reading of each question, and either none has another reading that passed its trial, or every
 * reading of one is tied.
 */
static bool fails_with_any_answers(const Plan *plan, const View *view, const Analysis *fully_repaired)
{
    bool fails = fully_repaired && analysis_blocks_saving(fully_repaired), has_choice = false,
         is_tied = false;
    for (int i = 0; i < plan->items.count; i++) {
        const Item *item = &plan->items.items[i];
        bool is_refused = refuses_edit(item, view);
        if (is_refused && !item->obstacle->waits)
            return true;
        fails |= is_refused;
        if (!is_unanswered(item))
            continue;
        is_tied |= !item->question->waits && item->question->all_tied;
        has_choice |= item->repair.reading_count > 1 && !item->question->all_fail;
    }
    return fails && (is_tied || !has_choice);
}

static void mark_futile_questions(Plan *plan, const View *view, const Analysis *fully_repaired)
{
    bool fails = fails_with_any_answers(plan, view, fully_repaired);
    for (int i = 0; fails && i < plan->items.count; i++) {
        Item *item = &plan->items.items[i];
        item->futile = is_unanswered(item);
    }
}

static Repair copy_repair(Arena *arena, Repair repair)
{
    const char **texts[] = {&repair.key, &repair.subject, &repair.before, &repair.after};
    for (int i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = arena_string(arena, *texts[i]);
    const char **readings = NEW_ARRAY(arena, const char *, repair.reading_count);
    for (int i = 0; i < repair.reading_count; i++)
        readings[i] = arena_string(arena, repair.readings[i]);
    repair.readings = readings;
    return repair;
}

static Repaired repair_sizes(View *declared, const RepairRequest *request, Notes *notes)
{
    Arena *arena = declared->arena;
    Repaired result = {declared};
    if (!is_resized_static_model(declared))
        examine_again(&result, &request->options);
    Plan *plan = plan_make(arena_child(arena), declared, result.analysis, request);
    result.search = plan->search;
    apply_chosen(&result, plan, request);
    for (int i = 0; i < plan->notes.count; i++)
        PUSH(arena, *notes, arena_string(arena, plan->notes.items[i]));

    const Analysis *fully_repaired = examine_fully_repaired(plan, &request->options);
    if (request->fold && fold_sizes(result.view, result.analysis, notes))
        examine_again(&result, &request->options);
    result.analysis->view = result.view;
    describe_declarations(plan, fully_repaired ? fully_repaired : result.analysis);
    result.cut = cut_before_refusals(arena, plan, fully_repaired ? fully_repaired : result.analysis);
    mark_futile_questions(plan, result.view, fully_repaired);
    report_plan(plan, result.analysis, fully_repaired);
    RESERVE(arena, result.repairs, plan->items.count);
    for (int i = 0; i < plan->items.count; i++)
        if (!plan->items.items[i].obstacle && !plan->items.items[i].futile &&
            (!plan->items.items[i].deferred || plan->items.items[i].repair.applied))
            PUSH(arena, result.repairs, copy_repair(arena, plan->items.items[i].repair));
    for (int i = 0; i < plan->items.count; i++) {
        const Item *item = &plan->items.items[i];
        result.more_questions |= item->deferred && !item->leader && !item->futile && !item->repair.applied;
    }
    arena_destroy(plan->arena);
    return result;
}

/* Fails at a key for a fault of form that names nothing. */
static void check_mend_keys(const RepairRequest *request, const Repaired *result, Notes *notes)
{
    Arena *arena = result->view->arena;
    for (int i = 0; i < request->choices.count; i++) {
        const char *key = request->choices.items[i].key;
        bool found = !key || !starts_with(key, MEND_KEY) || strcmp(key, IR_VERSION_KEY) == 0 ||
                     strcmp(key, OPSET_KEY) == 0;
        for (int k = 0; !found && k < result->repairs.count; k++)
            found = strcmp(result->repairs.items[k].key, key) == 0;
        if (!found && !names_something(arena, result->view, key + strlen(MEND_KEY)))
            guard_fail("no repair is called '%s'; `onnxed check --json` lists their keys", key);
        if (!found)
            PUSH(arena, *notes, arena_format(arena, "there is nothing to repair at %s", key));
    }
}

/* A fault of form hides what lies behind it, so once one is mended the rest starts again. */
Repaired repair_view(View *declared, const RepairRequest *request, Notes *notes)
{
    Arena *arena = declared->arena;
    const View *unmended = declared;
    const SearchResult *first_search = NULL;
    RepairRequest of_sizes = {.batch = request->batch,
                              .fold = request->fold,
                              .options = request->options,
                              .earlier_search = request->earlier_search};
    for (int i = 0; i < request->choices.count; i++)
        if (!request->choices.items[i].key || !starts_with(request->choices.items[i].key, MEND_KEY))
            PUSH(arena, of_sizes.choices, request->choices.items[i]);
    OtherOpsets written_for = {0};
    for (Repairs repairs = {0};;) {
        Notes own = {0};
        Repairs mends = {0};
        Repaired result = repair_sizes(declared, &of_sizes, &own);
        first_search = declared == unmended ? result.search : first_search;
        result.search = first_search;
        of_sizes.earlier_search = NULL;
        declared = mend_view(declared, result.analysis, request, &mends, &written_for);
        for (int i = 0; i < mends.count; i++)
            if (mends.items[i].applied || !declared)
                PUSH(arena, repairs, mends.items[i]);
        if (declared)
            continue;
        for (int i = 0; i < result.repairs.count; i++)
            PUSH(arena, repairs, result.repairs.items[i]);
        for (int i = 0; i < own.count; i++)
            PUSH(arena, *notes, own.items[i]);
        result.repairs = repairs;
        ask_about_changed_meanings(&result, request, written_for);
        check_mend_keys(request, &result, notes);
        return result;
    }
}
