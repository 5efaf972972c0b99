/* A menu page whose rows the caller supplies. */
#include "ui/panes/chooser.h"

#include "ui/present.h"

typedef struct {
    const char *title;
    void (*choose)(Editor *editor, Row row);
    VECTOR(Row) rows;
} Chooser;

static void build(Editor *editor, Pane *pane)
{
    (void)editor;
    const Chooser *chooser = pane->data;
    line_add(&pane->title, INK_PLAIN, chooser->title ? chooser->title : "");
    for (int i = 0; i < chooser->rows.count; i++)
        pane_add(pane, chooser->rows.items[i]);
}

static void draw(Editor *editor, const Pane *pane, const Row *row, Line *line)
{
    line_add_column(line, INK_OPERATOR, place_role(editor, row->place), 14);
    line_add(line, INK_PLAIN, " ");
    present_name(line, INK_PLAIN, place_name(editor, row->place), "", pane->rect.width * 2 / 5);
    line_add(line, INK_PLAIN, "  ");
    present_tensor(editor, line, row->place.tensor);
}

static bool act(Editor *editor, Pane *pane, Action action)
{
    if (action != ACTION_CHOOSE && action != ACTION_OPEN)
        return false;
    Chooser chooser = *(const Chooser *)pane->data;
    Row row = pane_row(pane);
    row.line = NULL;
    editor_close_page(editor);
    chooser.choose(editor, row);
    return true;
}

static const PaneKind CHOOSER_PAGE = {
    "", IN_CHOOSER, build, draw, act, PLACED_MENU, .data_size = sizeof(Chooser)};

Pane *chooser_open(Editor *editor, const char *title, void (*choose)(Editor *editor, Row row))
{
    Pane *pane = editor_open(editor, &CHOOSER_PAGE, NOWHERE);
    *(Chooser *)pane->data = (Chooser){arena_string(pane->home, title), choose};
    return pane;
}

void chooser_add(Pane *chooser, Row row)
{
    PUSH(chooser->home, ((Chooser *)chooser->data)->rows, row);
}

Line *chooser_add_line(Pane *chooser, Row row)
{
    Line *line = NEW(chooser->home, Line);
    line->arena = chooser->home;
    row.line = line;
    row.wraps = true;
    chooser_add(chooser, row);
    return line;
}
