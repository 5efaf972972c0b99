/* The graph pane as a drawing. It has the list's rows, so folds, search, findings and edits work as they do
 * there. */
#include <stdlib.h>

#include "base/escape.h"
#include "draw/canvas.h"
#include "draw/export.h"
#include "file/output.h"
#include "ui/files.h"
#include "ui/graph/outline.h"
#include "ui/panes/panes.h"
#include "ui/present.h"
#include "ui/search.h"

/* A box is kept this far from the top and the bottom, so that its neighbours show. */
enum { MARGIN = 5 };

typedef struct {
    const Diagram *diagram; /* Its boxes are the pane's rows. */
    int x, y;      /* Of the window's corner; negative where the drawing is narrower than the pane. */
    int followed;  /* The box that the window last moved for, from 1. */
    int offset;    /* How far below the window's top that box was. */
    int came_from; /* The box before the last step, from 1, so that a step back returns to it. */
} Drawing;

static const Box *selected_box(const Pane *pane)
{
    return &((const Drawing *)pane->data)->diagram->layout.boxes[pane->cursor];
}

static void build(Editor *editor, Pane *pane)
{
    Drawing *drawing = pane->data;
    outline_modules(editor);
    graph_build(editor, pane);
    drawing->diagram = diagram_make(pane->arena, editor->outline->listing, NULL, editor->outline->compact);
    drawing->followed = drawing->came_from = 0;
    if (drawing->diagram->legend)
        graph_add_legend(pane, drawing->diagram->legend);
}

/* The least move of `start` that shows the span, with a margin if there is room. */
static int bring_into_view(int start, int room, int first, int length, int margin)
{
    margin = clamp((room - length) / 2, 0, margin);
    return least(most(start, first + length + margin - room), first - margin);
}

/* After a rebuild the selected box stays on its line of the screen, as far as it can. */
static void move_window(Pane *pane, Rect rect)
{
    Drawing *drawing = pane->data;
    const Layout *layout = &drawing->diagram->layout;
    const Box *box = selected_box(pane);
    if (drawing->followed != pane->cursor + 1) {
        bool is_far = box->y < drawing->y - rect.height || box->y > drawing->y + 2 * rect.height;
        drawing->y = !drawing->followed ? box->y - drawing->offset
                     : is_far           ? box->y - rect.height / 2
                                        : drawing->y;
        drawing->x = !drawing->followed ? box_centre(box) - rect.width / 2 : drawing->x;
        drawing->y = bring_into_view(drawing->y, rect.height, box->y, box->height, MARGIN);
        drawing->x = bring_into_view(drawing->x, rect.width, box->x, box->width, rect.width / 5);
        drawing->followed = pane->cursor + 1;
    }
    drawing->y = clamp(drawing->y, 0, layout->height - rect.height);
    drawing->x = layout->width <= rect.width ? (layout->width - rect.width) / 2
                                             : clamp(drawing->x, 0, layout->width - rect.width);
    drawing->offset = box->y - drawing->y;
}

static Ink ink_of(const Editor *editor, const Diagram *diagram, Tile tile)
{
    static const Ink families[] = {[FAMILY_PRODUCT] = INK_PRODUCT,
                                   [FAMILY_COMBINING] = INK_COMBINING,
                                   [FAMILY_ELEMENTWISE] = INK_ELEMENTWISE,
                                   [FAMILY_MOVING] = INK_MOVING};
    if (tile.part == PART_LABEL && editor_old_fact(editor, diagram->labels[tile.owner].tensor))
        return INK_CHANGED;
    if (tile.part == PART_NOTHING || tile.part == PART_DETAIL || (tile.part == PART_LABEL && !tile.lit))
        return INK_PLAIN;
    if (tile.part == PART_EDGE || tile.part == PART_LABEL || (tile.part == PART_BORDER && tile.lit))
        return tile.lit ? INK_EDGE : INK_LANE;
    const Caption *caption = &diagram->captions[tile.owner];
    if (caption->severity_level)
        return caption->severity_level - 1 == SEVERITY_ERROR ? INK_ERROR : INK_WARNING;
    return caption->kind == BOX_NODE ? families[caption->family]
           : tile.part == PART_TITLE ? INK_HEADING
                                     : INK_BORDER;
}

/* Outside a UTF-8 locale a character may be spelt with several, for which there is no room here. */
static void add_tile(Line *line, Ink ink, int32_t code)
{
    Text text = {.arena = line->arena};
    utf8_append(&text, code);
    bool fits = code < 0x80 || text_width(line->arena, text_string(&text)) == character_width(code);
    line_add(line, ink, fits ? text_string(&text) : code == L'→' ? ">" : "?");
}

/* The last column is a scroll bar, and the first says when there is more to the left. */
static void add_margins(const Drawing *drawing, Rect rect, int row, Line *left, Line *right)
{
    const Layout *layout = &drawing->diagram->layout;
    int first = (int)((int64_t)drawing->y * rect.height / most(layout->height, 1));
    int length = most(1, rect.height * rect.height / most(layout->height, 1));
    first = drawing->y + rect.height >= layout->height ? rect.height - length : first;
    bool is_middle = row == rect.height / 2;
    line_add(left, INK_FOCUS, is_middle && drawing->x > 0 ? "◂" : " ");
    line_add(right, INK_FOCUS, is_middle && drawing->x + rect.width < layout->width ? "▸" : " ");
    if (layout->height > rect.height)
        line_add(right, INK_BORDER, row >= first && row < first + length ? "█" : "░");
}

static void paint(Editor *editor, Pane *pane, bool focused)
{
    const Drawing *drawing = pane->data;
    Rect rect = {pane->rect.x + 1, pane->rect.y, most(pane->rect.width - 3, 1), pane->rect.height};
    move_window(pane, rect);
    const Tile *tiles = canvas_paint(editor->scratch, drawing->diagram,
                                     (Window){drawing->x, drawing->y, rect.width, rect.height}, pane->cursor);
    for (int row = 0; row < rect.height; row++) {
        Line line = {.arena = editor->scratch}, right = line;
        add_margins(drawing, rect, row, &line, &right);
        for (int x = 0; x < rect.width; x++) {
            Tile tile = tiles[row * rect.width + x];
            int first = line.cells.count;
            if (tile.code)
                add_tile(&line, ink_of(editor, drawing->diagram, tile), tile.code);
            if (tile.lit && tile.part == PART_TITLE && focused)
                line_overlay(&line, first, INK_CURSOR);
        }
        search_highlight(editor, pane, &line);
        line_append(&line, &right);
        terminal_paint(editor->terminal, pane->rect.x, rect.y + row, pane->rect.width, &line, false);
    }
}

static void scroll(Pane *pane, int lines)
{
    ((Drawing *)pane->data)->y += lines;
}

static int box_near(const Layout *layout, int x, int y)
{
    return layout->by_place[layout_place_at(layout, layout_rank_at(layout, y), x)];
}

static int row_at(const Pane *pane, int x, int y)
{
    const Drawing *drawing = pane->data;
    const Layout *layout = &drawing->diagram->layout;
    x += drawing->x - pane->rect.x - 1;
    y += drawing->y - pane->rect.y;
    int index = layout->box_count ? box_near(layout, x, y) : -1;
    const Box *box = index < 0 ? NULL : &layout->boxes[index];
    return box && x >= box->x && x < box->x + box->width && y >= box->y && y < box->y + box->height ? index
                                                                                                    : -1;
}

/* The box that the last step came from is best, then one in the nearest rank, then the nearest in it. */
static void offer(const Pane *pane, int other, int *best, int64_t *least_cost)
{
    const Drawing *drawing = pane->data;
    const Box *here = selected_box(pane), *there = &drawing->diagram->layout.boxes[other];
    int64_t cost = other + 1 == drawing->came_from
                       ? -1
                       : (int64_t)abs(there->rank - here->rank) * drawing->diagram->layout.width +
                             abs(box_centre(there) - box_centre(here));
    *best = cost < *least_cost ? other : *best;
    *least_cost = cost < *least_cost ? cost : *least_cost;
}

/* Where no edge leads on, the nearest box of the next rank is taken. */
static int box_along_edge(const Editor *editor, const Pane *pane, bool downwards)
{
    const Layout *layout = &((const Drawing *)pane->data)->diagram->layout;
    const Listing *listing = editor->outline->listing;
    const Box *here = selected_box(pane);
    int rank = clamp(here->rank + (downwards ? 1 : -1), 1, layout->rank_count - 1);
    int best =
        rank == here->rank ? pane->cursor : layout->by_place[layout_place_at(layout, rank, box_centre(here))];
    int64_t cost = INT64_MAX;
    for (int i = listing->first_link[pane->cursor]; !downwards && i < listing->first_link[pane->cursor + 1];
         i++)
        offer(pane, listing->links[i].source, &best, &cost);
    for (int i = here->first_net; downwards && i < here->first_net + here->net_count; i++)
        for (int k = 0; k < layout->nets[i].target_count; k++)
            offer(pane, layout->nets[i].targets[k], &best, &cost);
    return best;
}

static bool act(Editor *editor, Pane *pane, Action action)
{
    Drawing *drawing = pane->data;
    const Layout *layout = &drawing->diagram->layout;
    if (!layout->box_count)
        return false;
    const Box *here = selected_box(pane);
    int from = pane->cursor, place = layout_place_at(layout, here->rank, here->x), to = from;
    if (action == ACTION_ZOOM) {
        editor->outline->compact = !editor->outline->compact;
        pane->stale = true;
    } else if (action == ACTION_TO_PRODUCER || action == ACTION_TO_CONSUMER) {
        to = box_along_edge(editor, pane, action == ACTION_TO_CONSUMER);
    } else if (action == ACTION_BOX_LEFT || action == ACTION_BOX_RIGHT) {
        place += action == ACTION_BOX_RIGHT ? 1 : -1;
        to = layout->by_place[clamp(place, layout->rank_starts[here->rank],
                                    layout->rank_starts[here->rank + 1] - 1)];
    } else if (action == ACTION_PAGE_UP || action == ACTION_PAGE_DOWN) {
        int lines = (action == ACTION_PAGE_DOWN ? 1 : -1) * most(pane->rect.height - 2, MARGIN + 2);
        to = box_near(layout, box_centre(here), here->y + lines);
        drawing->y += layout->boxes[to].y - here->y;
    } else {
        return false;
    }
    drawing->came_from = from + 1;
    /* The wheel may have moved the window away from the box. */
    drawing->followed = -1;
    pane_select(pane, to);
    return true;
}

static const PaneCanvas CANVAS = {paint, scroll, row_at};
static const PaneKind DRAWING_PANE = {
    "Drawing", IN_DRAWING, build, NULL, act, .data_size = sizeof(Drawing), .canvas = &CANVAS};

void drawing_toggle(Editor *editor, const char *argument)
{
    (void)argument;
    Pane *pane = &editor->panes[PANE_GRAPH];
    bool was_hidden = editor->page_count || editor->focus != PANE_GRAPH;
    editor_close_pages(editor);
    editor->focus = PANE_GRAPH;
    if (pane->kind->canvas && was_hidden)
        return;
    const PaneKind *kind = pane->kind->canvas ? &GRAPH_PANE : &DRAWING_PANE;
    pane->data = arena_allocate(pane->home, 1, kind->data_size);
    pane->kind = kind;
    pane->stale = true;
}

static void write_drawing(Editor *editor, const char *path)
{
    bool is_dot = ends_with(path, ".dot") || ends_with(path, ".gv");
    Text text = {.arena = editor->scratch};
    files_require_intact(editor);
    outline_modules(editor);
    editor->panes[PANE_GRAPH].stale = true;
    editor_refresh(editor);
    const Diagram *diagram =
        diagram_make(text.arena, editor->outline->listing, NULL, editor->outline->compact && !is_dot);
    (is_dot ? diagram_print_dot : diagram_print)(&text, diagram);
    output_whole(
        text.arena,
        write_plan_add(write_plan_create(text.arena, editor_view(editor)->model), path, WRITE_DRAWING),
        text.items, text.count);
    line_format(editor_status(editor), INK_GOOD, "Wrote %s as %s", arena_string(text.arena, path),
                is_dot ? "DOT" : "text");
}

void drawing_write(Editor *editor, const char *path)
{
    files_confirm(editor, path, WRITE_DRAWING, write_drawing);
}
