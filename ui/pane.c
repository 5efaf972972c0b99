/* The list widget. */
#include "ui/pane.h"

#include <limits.h>

#include "ui/editor.h"
#include "ui/graph/query.h"
#include "ui/search.h"

enum { GUTTER = 1 };

void pane_init(Pane *pane, Arena *parent, const PaneKind *kind)
{
    Arena *home = arena_child(parent);
    *pane = (Pane){
        kind,         home, NOWHERE, arena_allocate(home, 1, kind->data_size), .arena = arena_child(home),
        .stale = true};
}

void pane_free(Pane *pane)
{
    query_destroy(pane->filter);
    arena_destroy(pane->home);
    *pane = (Pane){0};
}

void pane_add(Pane *pane, Row row)
{
    PUSH(pane->arena, pane->rows, row);
}

Line *pane_line(Pane *pane, Place place)
{
    Line *line = NEW(pane->arena, Line);
    line->arena = pane->arena;
    pane_add(pane, (Row){place, .wraps = true, .line = line});
    return line;
}

Line *pane_heading(Pane *pane, const char *heading)
{
    if (pane->rows.count)
        pane_line(pane, NOWHERE);
    Line *line = pane_line(pane, NOWHERE);
    line_add(line, INK_HEADING, heading);
    return line;
}

Line *pane_field(Pane *pane, Place place, const char *label, int label_width)
{
    Line *line = pane_line(pane, place);
    line_format(line, INK_FAINT, "%s ", label);
    line_pad(line, label_width);
    line->hang = label_width;
    return line;
}

Row pane_row(const Pane *pane)
{
    return pane->cursor < pane->rows.count ? pane->rows.items[pane->cursor] : (Row){NOWHERE, -1, -1};
}

static void apply_filter(Editor *editor, Pane *pane)
{
    int kept = 0;
    for (int i = 0; i < pane->rows.count; i++)
        if (search_row_matches(editor, pane, i, pane->filter))
            pane->rows.items[kept++] = pane->rows.items[i];
    pane->rows.count = kept;
}

static int find_again(const Pane *pane, Row old)
{
    int best = pane->cursor, best_distance = INT_MAX;
    for (int i = 0; i < pane->rows.count && i - pane->cursor < best_distance; i++) {
        const Row *row = &pane->rows.items[i];
        if (same_place(row->place, old.place) && row->kind == old.kind && row->index == old.index) {
            best = i;
            best_distance = most(i - pane->cursor, pane->cursor - i);
        }
    }
    return best;
}

void pane_refresh(Editor *editor, Pane *pane)
{
    if (!pane->stale)
        return;
    /* A filter reads the file, which may be why the last build failed. */
    if (pane->attempted) {
        query_destroy(pane->filter);
        pane->filter = NULL;
    }
    pane->attempted = true;
    Row old = pane_row(pane);
    pane->rows.items = NULL;
    pane->rows.count = pane->rows.capacity = 0;
    arena_reset(pane->arena);
    pane->title = (Line){.arena = pane->arena};
    pane->kind->build(editor, pane);
    /* The graph filters as it builds, since its rows refer to each other. */
    if (pane->filter && !(pane->kind->context & IN_LIST_OR_DRAWING))
        apply_filter(editor, pane);
    pane->stale = pane->attempted = false;
    pane_select(pane, is_somewhere(old.place) ? find_again(pane, old) : pane->cursor);
}

/* The whole row, in the editor's scratch arena. */
static Line pane_row_line(Editor *editor, const Pane *pane, int index)
{
    const Row *row = &pane->rows.items[index];
    Line line = {.arena = editor->scratch};
    if (row->line) {
        line_append(&line, row->line);
        line.hang = row->line->hang;
    } else {
        pane->kind->draw(editor, pane, row, &line);
    }
    return line;
}

static bool wraps(const Pane *pane, int index)
{
    return pane->rows.items[index].wraps && !pane->terse;
}

static Lines lines_of(Editor *editor, const Pane *pane, int index)
{
    Line line = pane_row_line(editor, pane, index);
    int width = pane->rect.width - GUTTER;
    search_highlight(editor, pane, &line);
    if (wraps(pane, index))
        return line_wrap(&line, editor->scratch, width, INT_MAX);
    Lines one = {0};
    line_clip(&line, width);
    PUSH(editor->scratch, one, line);
    return one;
}

static int row_height(Editor *editor, const Pane *pane, int index)
{
    return wraps(pane, index) ? lines_of(editor, pane, index).count : 1;
}

int pane_height(Editor *editor, const Pane *pane, int limit)
{
    int height = 0;
    for (int i = 0; i < pane->rows.count && height < limit; i++)
        height += row_height(editor, pane, i);
    return least(height, limit);
}

/* The first row of the screenful that ends with `last`. */
static int top_for(Editor *editor, const Pane *pane, int last)
{
    int top = last, used = row_height(editor, pane, last);
    while (top > 0 && (used += row_height(editor, pane, top - 1)) <= pane->rect.height)
        top--;
    return top;
}

static void scroll(Editor *editor, Pane *pane)
{
    int last = pane->rows.count - 1, height = pane->rect.height, margin = least(2, (height - 1) / 3);
    int final_top = top_for(editor, pane, last);
    if (pane->kind->no_cursor) {
        pane->top = pane->cursor = least(pane->cursor, final_top);
        return;
    }
    if (pane->cursor < pane->top - 1 || pane->cursor > pane->top + height)
        pane->top = pane->cursor - height / 2;
    int earliest = least(top_for(editor, pane, least(pane->cursor + margin, last)), pane->cursor);
    pane->top = clamp(pane->top, earliest, least(pane->cursor - margin, final_top));
}

void pane_draw(Editor *editor, Pane *pane, bool focused)
{
    Rect rect = pane->rect;
    if (!pane->rows.count || rect.height <= 0)
        return;
    if (pane->kind->canvas) {
        pane->kind->canvas->paint(editor, pane, focused);
        return;
    }
    if (pane->kind->prepare)
        pane->kind->prepare(editor, pane);
    scroll(editor, pane);
    pane->unseen = 0;
    for (int index = pane->top, y = 0; index < pane->rows.count && y < rect.height; index++) {
        Lines lines = lines_of(editor, pane, index);
        int first = 0;
        if (index == pane->cursor) {
            first = pane->skipped = clamp(pane->skipped, 0, lines.count - rect.height);
            pane->unseen = most(0, lines.count - first - rect.height);
        }
        bool selected = index == pane->cursor && !pane->kind->no_cursor;
        bool pointed = selected && (focused || pane->kind->context == IN_GRAPH);
        for (int i = first; i < lines.count && y < rect.height; i++, y++) {
            Line line = {.arena = editor->scratch};
            line_add(&line, INK_FOCUS, pointed && i == first ? "▸" : " ");
            line_append(&line, &lines.items[i]);
            if (y + 1 == rect.height && i + 1 < lines.count) {
                line_add(&line, INK_FAINT, " …");
                line_clip(&line, rect.width);
            }
            terminal_paint(editor->terminal, rect.x, rect.y + y, rect.width, &line,
                           selected && focused && !editor->dims);
        }
    }
}

void pane_select(Pane *pane, int index)
{
    pane->cursor = clamp(index, 0, pane->rows.count - 1);
    pane->skipped = pane->unseen = 0;
}

static void move_by(Pane *pane, int rows)
{
    if (rows > 0 ? pane->unseen > 0 : pane->skipped > 0) {
        int lines = clamp(rows, -pane->skipped, pane->unseen);
        pane->skipped += lines;
        pane->unseen -= lines;
        return;
    }
    if (rows > 1 || rows < -1)
        pane->top += rows;
    pane_select(pane, pane->cursor + rows);
    const Line *line = pane_row(pane).line;
    if (line && !line->width && !pane->kind->no_cursor)
        pane_select(pane, pane->cursor + (rows > 0 ? 1 : -1));
}

bool pane_move(Pane *pane, Action action)
{
    int page = most(1, pane->rect.height - 1);
    if (action == ACTION_UP || action == ACTION_DOWN)
        move_by(pane, action == ACTION_UP ? -1 : 1);
    else if (action == ACTION_PAGE_UP || action == ACTION_PAGE_DOWN)
        move_by(pane, action == ACTION_PAGE_UP ? -page : page);
    else if (action == ACTION_FIRST || action == ACTION_LAST)
        pane_select(pane, action == ACTION_FIRST ? 0 : INT_MAX);
    else
        return false;
    return true;
}

int pane_row_at(Editor *editor, const Pane *pane, int y)
{
    int below = pane->rect.y;
    for (int i = most(pane->top, 0); y >= pane->rect.y && i < pane->rows.count; i++) {
        below += row_height(editor, pane, i);
        if (y < below)
            return i;
    }
    return -1;
}
