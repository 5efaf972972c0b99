/* The repairs, made and on offer, each as before and after; and the way from one question to the next. */
#include <string.h>

#include "report/questions.h"
#include "ui/change.h"
#include "ui/graph/travel.h"
#include "ui/panes/panes.h"
#include "ui/present.h"

static void build(Editor *editor, Pane *pane)
{
    const Repairs *repairs = &editor->state->repairs;
    for (int i = 0; i < repairs->count; i++)
        pane_add(pane, (Row){{repairs->items[i].node, repairs->items[i].tensor}, .index = i, .wraps = true});
    int questions = count_open_questions(editor->state), certain = count_certain_repairs(editor->state);
    if (questions)
        line_format(&pane->title, INK_WARNING, " · %s%s", counted(pane->arena, questions, "question"),
                    editor->state->more_questions ? " for now" : "");
    line_format(&pane->title, INK_FAINT, " · %d on offer · %d applied", certain,
                repairs->count - questions - certain);
}

static void draw(Editor *editor, const Pane *pane, const Row *row, Line *line)
{
    (void)pane;
    const Repair *repair = &editor->state->repairs.items[row->index];
    bool asks = is_open_question(repair);
    if (asks)
        line_add(line, INK_WARNING, "? ");
    else
        line_add(line, repair->applied ? INK_GOOD : INK_FAINT, repair->applied ? "✓ " : "○ ");
    line->hang = 2;
    line_format(line, INK_PLAIN, "%s  ", repair->subject);
    line_format(line, INK_FAINT, "%s → ", repair->before);
    if (!asks)
        line_add(line, INK_CHANGED, repair->after);
    else if (repair->reading_count == 1)
        line_format(line, INK_WARNING, "is this right? %s", repair->readings[0]);
    else
        line_format(line, INK_WARNING, "choose one of %d readings", repair->reading_count);
    if (asks && repair->alike)
        line_format(line, INK_FAINT, " · stands for %s", alike_nodes(line->arena, repair));
}

/* The first repair from `start` on, and round again, that is not applied; or -1. */
static int next_open(const Repairs *repairs, int start, bool only_questions)
{
    for (int i = 0; i < repairs->count; i++) {
        int index = (start + i) % repairs->count;
        if (only_questions ? is_open_question(&repairs->items[index]) : !repairs->items[index].applied)
            return index;
    }
    return -1;
}

/* The graph follows the list's cursor. With no page open, it is moved itself. */
static void go_to(Editor *editor, int index)
{
    Pane *pane = editor_pane(editor);
    const Repair *repair = &editor->state->repairs.items[index];
    for (int i = 0; pane->kind == &REPAIRS_PAGE && i < pane->rows.count; i++)
        if (pane->rows.items[i].index == index)
            pane_select(pane, i);
    if (!editor->page_count)
        travel_to(editor, (Place){repair->node, repair->tensor}, LAND_EXACTLY);
}

void repairs_open(Editor *editor)
{
    const Repairs *repairs = &editor->state->repairs;
    NodeId node = editor_place(editor).node;
    int index = next_open(repairs, 0, false);
    for (int i = repairs->count - 1; i >= 0 && node != NO_ID; i--)
        if (repairs->items[i].node == node && !repairs->items[i].applied)
            index = i;
    travel_remember(editor, pane_row(&editor->panes[PANE_GRAPH]).place);
    Pane *pane = editor_open(editor, &REPAIRS_PAGE, NOWHERE);
    editor_refresh(editor);
    pane_select(pane, index);
}

const Repair *repairs_selected_question(Editor *editor)
{
    const Pane *pane = editor_pane(editor);
    if ((pane->kind != &REPAIRS_PAGE && pane->kind != &READINGS_PAGE) || pane->stale || !pane->rows.count)
        return NULL;
    const Repair *repair = &editor->state->repairs.items[pane_row(pane).index];
    return repair->reading_count ? repair : NULL;
}

void repairs_lead_on(Editor *editor, const char *key)
{
    editor_refresh(editor);
    const Repairs *repairs = &editor->state->repairs;
    bool listed = editor_pane(editor)->kind == &REPAIRS_PAGE, answered = false;
    int start = 0;
    for (int i = 0; key && i < repairs->count; i++) {
        if (strcmp(repairs->items[i].key, key) == 0) {
            start = i;
            answered = repairs->items[i].reading_count;
        }
    }
    /* Someone who applies certain repairs one by one is led down the list, and anyone else to a question. */
    int next = listed && !answered ? -1 : next_open(repairs, start, true);
    if (next < 0 && listed)
        next = next_open(repairs, start, false);
    if (next >= 0)
        go_to(editor, next);

    int certain = count_certain_repairs(editor->state);
    if (answered && !count_open_questions(editor->state))
        line_add(&editor->status, INK_GOOD, " · no question is left");
    if (certain)
        line_format(&editor->status, INK_WARNING, " · %d more on offer: %s", certain,
                    editor_key(editor, listed ? ACTION_REPAIR_ALL : ACTION_REPAIRS));
}

void repairs_apply(Editor *editor, const Repair *repair, int reading)
{
    /* The edit ends the state that holds the repair. */
    Edit edit = {EDIT_REPAIR, arena_string(editor->scratch, repair->key), .reading = reading};
    change_apply(editor, &edit, 1);
    repairs_lead_on(editor, edit.name);
}

static bool act(Editor *editor, Pane *pane, Action action)
{
    if ((action != ACTION_APPLY && action != ACTION_OPEN && action != ACTION_KEEP) || !pane->rows.count)
        return false;
    int index = pane_row(pane).index;
    const Repair *repair = &editor->state->repairs.items[index];
    if (action == ACTION_KEEP && !repair->reading_count)
        editor_say(editor, "That one is no question: it is known to be right");
    else if (action == ACTION_KEEP)
        repairs_apply(editor, repair, ANSWER_KEEP);
    else if (repair->reading_count)
        readings_open(editor, index);
    else if (repair->applied)
        editor_say(editor, "That one is applied; %s takes back the last step",
                   editor_key(editor, ACTION_UNDO));
    else
        repairs_apply(editor, repair, 0);
    return true;
}

const PaneKind REPAIRS_PAGE = {"Repairs", IN_REPAIRS, build, draw, act, PLACED_BELOW};
