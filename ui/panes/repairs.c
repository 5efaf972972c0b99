/* The repairs, made and on offer, each as before and after. */
#include "ui/change.h"
#include "ui/panes/chooser.h"
#include "ui/panes/panes.h"
#include "ui/present.h"

static void build(Editor *editor, Pane *pane)
{
    const Repairs *repairs = &editor->state->repairs;
    for (int i = 0; i < repairs->count; i++)
        pane_add(pane, (Row){{repairs->items[i].node, repairs->items[i].tensor}, .index = i, .wraps = true});
    int open = editor->digest.open_repairs;
    line_format(&pane->title, INK_FAINT, " · %d on offer · %d applied", open, repairs->count - open);
}

static void draw(Editor *editor, const Pane *pane, const Row *row, Line *line)
{
    (void)pane;
    const Repair *repair = &editor->state->repairs.items[row->index];
    line_add(line, repair->applied ? INK_GOOD : INK_FAINT, repair->applied ? "✓ " : "○ ");
    line->hang = 2;
    line_format(line, INK_PLAIN, "%s  ", repair->subject);
    line_format(line, INK_FAINT, "%s → ", repair->before);
    if (repair->reading_count > 1 && !repair->applied)
        line_format(line, INK_WARNING, "choose one of %d readings", repair->reading_count);
    else
        line_add(line, INK_CHANGED, repair->after);
}

/* The row's `index` is the repair, and its `kind` the reading. */
static void apply(Editor *editor, Row row)
{
    Edit edit = {EDIT_REPAIR, editor->state->repairs.items[row.index].key, .reading = row.kind};
    change_apply(editor, &edit, 1);
    editor_refresh(editor);
    Pane *pane = editor_pane(editor);
    for (int i = pane->cursor; pane->kind == &REPAIRS_PAGE && i < pane->rows.count; i++) {
        if (!editor->state->repairs.items[pane->rows.items[i].index].applied) {
            pane_select(pane, i);
            break;
        }
    }
}

static bool act(Editor *editor, Pane *pane, Action action)
{
    if ((action != ACTION_APPLY && action != ACTION_OPEN) || !pane->rows.count)
        return false;
    int index = pane_row(pane).index;
    const Repair *repair = &editor->state->repairs.items[index];
    if (repair->applied) {
        editor_say(editor, "That one is applied; %s takes back the last step",
                   editor_key(editor, ACTION_UNDO));
    } else if (repair->reading_count > 1) {
        Pane *chooser = chooser_open(
            editor, arena_format(editor->scratch, "%s, now %s", repair->subject, repair->before), apply);
        for (int i = 0; i < repair->reading_count; i++)
            line_add(chooser_add_line(chooser, (Row){NOWHERE, i + 1, index}), INK_PLAIN, repair->readings[i]);
    } else {
        apply(editor, (Row){.index = index});
    }
    return true;
}

const PaneKind REPAIRS_PAGE = {"Repairs", IN_REPAIRS, build, draw, act, PLACED_BELOW};
