/* What is wrong, errors first, each with the key that cures it. */
#include "report/findings.h"
#include "ui/commands/commands.h"
#include "ui/graph/travel.h"
#include "ui/panes/panes.h"
#include "ui/present.h"

static void build(Editor *editor, Pane *pane)
{
    const Findings *findings = &editor->state->analysis->findings;
    for (int i = 0; i < findings->count; i++)
        pane_add(pane,
                 (Row){{findings->items[i].node, findings->items[i].tensor}, .index = i, .wraps = true});
    if (!findings->count)
        line_add(&pane->title, INK_FAINT, ": none");
}

static void draw(Editor *editor, const Pane *pane, const Row *row, Line *line)
{
    const Finding *finding = &editor->state->analysis->findings.items[row->index];
    present_severity(line, finding->severity);
    line_format(line, INK_PLAIN, " %s", finding->message);
    line->hang = 2;
    if (finding_is_cured(editor->state, finding))
        line_add(line, INK_GOOD, " · saving cures it");
    else if (finding->repairable)
        line_format(line, INK_GOOD, " · %s repairs it", editor_key(editor, ACTION_REPAIRS));
    else if (finding->remedy)
        line_format(line, INK_GOOD, " · try :%s", finding->remedy);
    if (pane == editor_pane(editor))
        line_format(line, INK_FAINT, " · %s", finding_code_name(finding->code));
}

const Finding *findings_selected(const Editor *editor)
{
    int index = pane_row(&editor->panes[PANE_FINDINGS]).index;
    return index < 0 ? NULL : &editor->state->analysis->findings.items[index];
}

static void go_to_selected(Editor *editor)
{
    const Finding *finding = findings_selected(editor);
    travel_use_frame(editor, finding->frame);
    travel_to(editor, (Place){finding->node, finding->tensor}, LAND_EXACTLY);
}

void findings_go_to_next(Editor *editor)
{
    Pane *pane = &editor->panes[PANE_FINDINGS];
    int *visited = pane->data; /* 1 plus the row that this last went to. */
    if (!pane->rows.count) {
        editor_say(editor, "There are no findings");
        return;
    }
    pane_select(pane, *visited == pane->cursor + 1 ? *visited % pane->rows.count : pane->cursor);
    *visited = pane->cursor + 1;
    go_to_selected(editor);
    editor_say(editor, "Finding %d of %d", pane->cursor + 1, pane->rows.count);
}

static bool act(Editor *editor, Pane *pane, Action action)
{
    (void)pane;
    const Finding *finding = findings_selected(editor);
    if (!finding || (action != ACTION_OPEN && action != ACTION_REMEDY))
        return false;
    if (action == ACTION_OPEN)
        go_to_selected(editor);
    else if (finding->remedy)
        command_run(editor, arena_string(editor->scratch, finding->remedy));
    else
        editor_say(editor, "This finding proposes no edit");
    return true;
}

const PaneKind FINDINGS_PANE = {"Findings", IN_FINDINGS, build, draw, act, .data_size = sizeof(int)};
