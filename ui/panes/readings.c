/*
 * One question, with its readings to choose from. The first row states it and cannot be selected. In every
 * row `index` is the repair, and `kind` the reading. Nothing can be edited while the page is open.
 */
#include "report/questions.h"
#include "ui/panes/panes.h"

static Line *add_row(Pane *pane, int reading)
{
    Line *line = pane_line(pane, NOWHERE);
    Row *row = &pane->rows.items[pane->rows.count - 1];
    row->kind = reading;
    row->index = *(const int *)pane->data;
    return line;
}

/* Its finding says why it is asked. An answered question has none. */
static const char *reason_for(const State *state, const Repair *question)
{
    const Findings *findings = &state->analysis->findings;
    for (int i = 0; i < findings->count && !question->applied; i++)
        if (findings->items[i].node == question->node && findings->items[i].severity == SEVERITY_ERROR)
            return findings->items[i].message;
    return NULL;
}

static void build(Editor *editor, Pane *pane)
{
    const Repair *question = &editor->state->repairs.items[*(const int *)pane->data];
    const char *reason = reason_for(editor->state, question);
    line_format(&pane->title, INK_FAINT, " · %d open", count_open_questions(editor->state));
    if (question->alike)
        line_format(&pane->title, INK_WARNING, " · stands for %s", alike_nodes(pane->arena, question));
    Line *line = add_row(pane, 0);
    if (reason)
        line_add(line, INK_HEADING, reason);
    else
        line_format(line, INK_HEADING, "%s is %s", question->subject, question->before);
    line_break(line);
    line_add(line, INK_FAINT, NO_READING_FITS);
    for (int i = 0; i < question->reading_count; i++) {
        line = add_row(pane, i + 1);
        line_format(line, INK_KEY, "%d  ", i + 1);
        line->hang = line->width;
        line_add(line, INK_PLAIN, question->readings[i]);
    }
}

static void keep_to_readings(Editor *editor, Pane *pane)
{
    (void)editor;
    if (!pane->cursor)
        pane_select(pane, 1);
}

static bool act(Editor *editor, Pane *pane, Action action)
{
    /* Keys that were typed ahead arrive before the next redraw. */
    keep_to_readings(editor, pane);
    if (action != ACTION_CHOOSE && action != ACTION_OPEN && action != ACTION_KEEP)
        return false;
    Row row = pane_row(pane);
    editor_close_page(editor);
    repairs_apply(editor, &editor->state->repairs.items[row.index],
                  action == ACTION_KEEP ? ANSWER_KEEP : row.kind);
    return true;
}

const PaneKind READINGS_PAGE = {"Question",
                                IN_CHOOSER,
                                build,
                                .act = act,
                                .placement = PLACED_MENU,
                                .data_size = sizeof(int),
                                .prepare = keep_to_readings};

void readings_open(Editor *editor, int index)
{
    *(int *)editor_open(editor, &READINGS_PAGE, NOWHERE)->data = index;
    editor_refresh(editor);
}
