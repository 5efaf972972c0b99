/*
 * On a narrow screen the panes are stacked, and the one with the focus grows. On a wide one the detail pane
 * is a column at the right. A page covers them all, or takes the place of the lower ones.
 */
#include "ui/screen.h"

#include "ui/graph/query.h"
#include "ui/graph/travel.h"
#include "ui/present.h"

enum { WIDE = 120, LOWEST_FOR_ALL_PANES = 13, WIDEST_DETAIL = 80 };

/* Cuts a title line and so many rows off the top or the bottom of `area`. */
static Rect cut(Rect *area, int rows, bool from_top)
{
    int taken = clamp(rows + 1, 0, area->height);
    Rect rect = {area->x, (from_top ? area->y : area->y + area->height - taken) + 1, taken ? area->width : 0,
                 taken - 1};
    area->y += from_top ? taken : 0;
    area->height -= taken;
    return rect;
}

static void set_width(Editor *editor, Pane *pane, int width)
{
    pane->stale |=
        pane->rect.width != width && (pane->kind->context == IN_GRAPH || pane == editor_pane(editor));
    pane->rect.width = width;
}

static void place(Pane *pane, Rect rect)
{
    pane->shown = rect.width > 0;
    if (pane->shown)
        pane->rect = rect;
}

static void arrange_panes(Editor *editor, Rect area, int side, bool under_page)
{
    Pane *panes = editor->panes;
    PaneId focus = under_page ? PANE_GRAPH : editor->focus;
    int room = area.height - PANE_COUNT, small = most(3, room / 7);
    /* A drawing needs the room, so it keeps only the panes that have something to do. */
    bool is_drawn = panes[PANE_GRAPH].kind->canvas && focus == PANE_GRAPH && !editor->dims;
    if (area.height < LOWEST_FOR_ALL_PANES && !under_page) {
        area.width -= focus == PANE_FINDINGS ? 0 : focus == PANE_DETAIL && side ? area.width - side : side;
        place(&panes[focus], cut(&area, area.height, true));
        return;
    }
    if (!under_page && (panes[PANE_FINDINGS].rows.count || focus == PANE_FINDINGS))
        place(&panes[PANE_FINDINGS],
              cut(&area,
                  pane_height(editor, &panes[PANE_FINDINGS], focus == PANE_FINDINGS ? room / 2 : small),
                  false));
    if (side) {
        area.width -= side + 1;
        place(&panes[PANE_DETAIL],
              cut(&(Rect){area.width + 1, area.y, side, area.height}, area.height, true));
    }
    if (!is_drawn && (!under_page || area.height > LOWEST_FOR_ALL_PANES)) {
        int limit = focus == PANE_PORTS ? room / 2
                                        : small + (!panes[PANE_FINDINGS].rows.count ||
                                                   panes[PANE_PORTS].rows.count == small + 1);
        place(&panes[PANE_PORTS], cut(&area, pane_height(editor, &panes[PANE_PORTS], limit), true));
    }
    if (!side && !under_page && !editor->dims && !is_drawn)
        place(&panes[PANE_DETAIL],
              cut(&area, least(focus == PANE_DETAIL ? area.height : most(4, room / 4), area.height - 5),
                  false));
    place(&panes[PANE_GRAPH], cut(&area, area.height, true));
}

int screen_graph_rows(void)
{
    /* The title, the two bars, the graph's own title, and a few inputs and outputs under theirs. */
    enum { TAKEN = 7 };
    Rect screen = terminal_size();
    return most(screen.height - TAKEN - (screen.width >= WIDE ? 2 : 1 + most(4, (screen.height - TAKEN) / 4)),
                8);
}

void screen_arrange(Editor *editor)
{
    Rect screen = terminal_size(), area = {0, 1, screen.width, screen.height - 3};
    int side = screen.width >= WIDE ? least(screen.width * 3 / 8, WIDEST_DETAIL) : 0;
    Pane *panes = editor->panes;
    for (int i = 0; i < PANE_COUNT; i++) {
        set_width(editor, &panes[i],
                  !side || i == PANE_FINDINGS ? area.width
                  : i == PANE_DETAIL          ? side
                                              : area.width - side - 1);
        panes[i].shown = false;
    }
    if (editor->page_count)
        set_width(editor, editor_pane(editor), area.width);
    editor_refresh(editor);
    panes[PANE_DETAIL].terse = !side && editor->focus != PANE_DETAIL;
    Pane *page = editor->page_count ? editor_pane(editor) : NULL;
    if (page && page->kind->placement == PLACED_BELOW) {
        travel_show(editor, pane_row(page).place, LAND_EXACTLY);
        editor_refresh(editor);
    }
    if (page) {
        bool covers = page->kind->placement == PLACED_FULL || area.height < LOWEST_FOR_ALL_PANES;
        place(page, cut(&area, covers ? area.height : pane_height(editor, page, area.height * 3 / 5), false));
    }
    arrange_panes(editor, area, side, page != NULL);
}

static void draw_title(Editor *editor, const Pane *pane, bool focused)
{
    Line line = {.arena = editor->scratch}, title = line, right = line;
    Ink style = focused ? INK_FOCUS : INK_BORDER;
    const char *rule = focused ? "━" : "─";
    line_add(&title, INK_PLAIN, pane->kind->title);
    line_append(&title, &pane->title);
    for (int i = 0; i < title.cells.count; i++)
        if (title.cells.items[i].style == INK_PLAIN)
            title.cells.items[i].style = focused ? INK_FOCUS : INK_HEADING;
    if (pane->filter)
        line_format(&title, INK_WARNING, " · filter: %s", query_text(pane->filter));
    if (pane->filter || pane->kind->canvas ||
        (pane->rows.count > 1 && pane_height(editor, pane, pane->rect.height + 1) > pane->rect.height))
        line_format(&right, INK_FAINT, " %s/%s ",
                    grouped(line.arena, least(pane->cursor + 1, pane->rows.count)),
                    grouped(line.arena, pane->rows.count));
    line_clip_start(&title, pane->rect.width - right.width - 5);
    line_format(&line, style, "%s ", rule);
    line_append(&line, &title);
    line_add(&line, style, " ");
    line_fill(&line, style, rule, pane->rect.width - right.width - 1);
    line_append(&line, &right);
    line_add(&line, style, rule);
    terminal_paint(editor->terminal, pane->rect.x, pane->rect.y - 1, pane->rect.width, &line, false);
}

static void draw_divider(Editor *editor, Rect rect)
{
    for (int y = rect.y - 1; rect.x > 0 && y < rect.y + rect.height; y++) {
        Line line = {.arena = editor->scratch};
        line_add(&line, INK_BORDER, y < rect.y ? "┬" : "│");
        terminal_paint(editor->terminal, rect.x - 1, y, 1, &line, false);
    }
}

/* The panes and then the page, for an index up to PANE_COUNT; NULL for one that is not on the screen. */
static Pane *shown_pane(Editor *editor, int index)
{
    Pane *pane = index < PANE_COUNT ? &editor->panes[index] : editor->page_count ? editor_pane(editor) : NULL;
    return pane && pane->shown ? pane : NULL;
}

void screen_draw(Editor *editor)
{
    screen_arrange(editor);
    Rect screen = terminal_size();
    terminal_erase();
    bars_draw_title(editor, screen);
    for (int i = 0; i <= PANE_COUNT; i++) {
        Pane *pane = shown_pane(editor, i);
        if (!pane)
            continue;
        pane_draw(editor, pane, pane == editor_pane(editor));
        draw_title(editor, pane, pane == editor_pane(editor));
        draw_divider(editor, pane->rect);
    }
    terminal_show(bars_draw_bottom(editor, screen), screen.height - 1);
}

Pane *screen_pane_at(Editor *editor, int x, int y)
{
    for (int i = 0; i <= PANE_COUNT; i++) {
        Pane *pane = shown_pane(editor, i);
        if (pane && x >= pane->rect.x && x < pane->rect.x + pane->rect.width && y >= pane->rect.y - 1 &&
            y < pane->rect.y + pane->rect.height)
            return pane;
    }
    return NULL;
}
