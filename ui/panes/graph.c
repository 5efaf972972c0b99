/* The graph as a list: lanes, operator, name, and the shape that comes out. */
#include <stdlib.h>
#include <string.h>

#include "analyze/brief.h"
#include "base/limits.h"
#include "ui/files.h"
#include "ui/graph/outline.h"
#include "ui/graph/travel.h"
#include "ui/panes/panes.h"
#include "ui/present.h"

enum { SHORTEST_NAME = 10, SHORTEST_FOLD_NAME = 16, USUAL_NAME = 28, LONGEST_ROLE = 32, SAMPLED_ROWS = 64 };
/* The columns of a title line that go to the pane's name, the rule and the cursor's position. */
enum { TITLE_FRAME = 21 };

typedef struct {
    int role, name;
    bool cuts_shapes;   /* More than one row in ten is too long. */
    Initials *initials; /* Or NULL, for whole names. */
} Columns;

static void add_breadcrumb(const Editor *editor, Line *line, ScopeId id, int depth)
{
    const View *view = editor_view(editor);
    const Scope *scope = view_scope(view, id);
    NodeId way_out = travel_way_out(editor, id);
    if (id == MAIN_SCOPE)
        return;
    if (way_out != NO_ID && depth < LIMIT_CALL_DEPTH) {
        add_breadcrumb(editor, line, view_node(view, way_out)->scope, depth + 1);
        line_format(line, INK_PLAIN, " › %s", view_node_label(view, way_out));
    }
    line_format(line, INK_PLAIN, " › %s", scope->kind == SCOPE_FUNCTION ? scope->name : scope->attribute);
}

void graph_build(Editor *editor, Pane *pane)
{
    const Outline *outline = editor->outline;
    outline_build(editor, pane);
    editor->panes[PANE_DETAIL].stale = true;
    add_breadcrumb(editor, &pane->title, outline->scope, 0);
    if (outline->prefix) {
        NodeId first = view_scope(editor_view(editor), outline->scope)->order.items[0];
        line_format(&pane->title, INK_FAINT, " · in %.*s", (int)outline->prefix,
                    view_node_label(editor_view(editor), first));
    }
    if (outline->listing->hidden)
        line_format(&pane->title, INK_FAINT, " · %s hidden", grouped(pane->arena, outline->listing->hidden));
}

void graph_add_legend(Pane *pane, const char *legend)
{
    Line line = {.arena = pane->arena};
    line_format(&line, INK_FAINT, " · %s", legend);
    line_clip(&line, most(pane->rect.width - pane->title.width - TITLE_FRAME, SHORTEST_NAME));
    line_append(&pane->title, &line);
}

static void add_mark(const Editor *editor, const Pane *pane, int index, Line *line)
{
    const Outline *outline = editor->outline;
    const Row *row = &pane->rows.items[index];
    NodeId id = row->place.node;
    int severity_level = row->kind == ROW_FOLD ? outline_fold(editor, row->index)->severity_level
                         : id == NO_ID         ? 0
                                               : editor->digest.severity_levels[id];
    bool lit = index == pane->cursor || (outline->lanes && lanes_join(outline->lanes, index, pane->cursor));
    const Node *node = id == NO_ID ? NULL : view_node(editor_view(editor), id);
    const char *glyph = row->kind == ROW_FOLD       ? "■"
                        : !node                     ? "○"
                        : node_runs_graphs(node)    ? "◆"
                        : node_is(node, "Constant") ? "∙"
                                                    : "●";
    if (severity_level)
        present_severity(line, severity_level - 1);
    else
        line_add(line, lit ? INK_EDGE : INK_PLAIN, glyph);
}

static void add_results(const Editor *editor, const Columns *columns, const Row *row, Line *line)
{
    const Node *node = row->place.node == NO_ID ? NULL : view_node(editor_view(editor), row->place.node);
    present_tensor_briefly(editor, line, place_tensor(editor, row->place), columns->initials);
    int results = row->kind == ROW_FOLD ? outline_fold(editor, row->index)->gives.count
                  : node                ? node->output_count
                                        : 1;
    ElementType quantized = listing_quantization(editor->outline->listing, editor->state->analysis,
                                                 place_tensor(editor, row->place));
    if (quantized)
        line_format(line, INK_FAINT, " as %s", element_text(quantized));
    if (results > 1)
        line_format(line, INK_FAINT, " +%d", results - 1);
}

static int compare_widths(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static int usual_width(int *widths, int count)
{
    qsort(widths, count, sizeof *widths, compare_widths);
    return widths[count * 9 / 10];
}

/* Gives the part of `wanted` that there is room for. */
static int grant(int *room, int wanted)
{
    int granted = clamp(wanted, 0, *room);
    *room -= granted;
    return granted;
}

/* Shares out the width by what most rows need. A fixed sample keeps the columns still while the list scrolls.
 */
static void prepare(Editor *editor, Pane *pane)
{
    const Outline *outline = editor->outline;
    Columns *columns = pane->data;
    int names[SAMPLED_ROWS], shapes[SAMPLED_ROWS], asides[SAMPLED_ROWS],
        count = least(pane->rows.count, SAMPLED_ROWS);
    for (int i = 0; i < count; i++) {
        const Row *row = &pane->rows.items[(int64_t)i * pane->rows.count / count];
        Line line = {.arena = editor->scratch};
        names[i] = text_width(editor->scratch, outline_row_name(editor, row));
        add_results(editor, columns, row, &line);
        shapes[i] = line.width;
        present_was(editor, &line, place_tensor(editor, row->place));
        asides[i] = line.width - shapes[i] + (row->kind == ROW_FOLD ? strlen("  12.3k params") : 0);
    }
    int room = pane->rect.width - 4 - (outline->lanes ? lanes_width(outline->lanes) : 2);
    int shared = room;
    int role = grant(&room, least(outline->role_width, LONGEST_ROLE));
    int name = grant(&room, least(outline->name_width, outline->folded ? SHORTEST_FOLD_NAME : SHORTEST_NAME));
    grant(&room, least(usual_width(shapes, count), pane->rect.width * 3 / 5));
    name += grant(&room, least(usual_width(names, count), USUAL_NAME) - name);
    grant(&room, usual_width(asides, count));
    name += grant(&room, outline->name_width - name);
    *columns = (Columns){role, name, usual_width(shapes, count) > shared - role - name, columns->initials};
}

static void build(Editor *editor, Pane *pane)
{
    Columns *columns = pane->data;
    graph_build(editor, pane);
    *columns = (Columns){0};
    if (pane->rows.count)
        prepare(editor, pane);
    columns->initials = columns->cuts_shapes ? initials_of(pane->arena, editor->state->analysis) : NULL;
    if (columns->initials)
        graph_add_legend(pane, initials_legend(columns->initials));
}

static void add_if_it_fits(Line *line, const Line *more, int width)
{
    if (line->width + more->width <= width)
        line_append(line, more);
}

static void draw(Editor *editor, const Pane *pane, const Row *row, Line *line)
{
    const Outline *outline = editor->outline;
    const Columns *columns = pane->data;
    int index = row - pane->rows.items, width = pane->rect.width - 1;
    Line mark = {.arena = line->arena}, results = mark, was = mark, params = mark;
    add_mark(editor, pane, index, &mark);
    if (outline->lanes)
        lanes_draw(outline->lanes, index, pane->cursor, &mark, line);
    else
        line_append(line, &mark);
    line_pad(line, 2);

    bool is_port = row->kind != ROW_FOLD && row->place.node == NO_ID;
    line_add_column(line, is_port ? INK_FAINT : INK_OPERATOR, outline_row_role(editor, row), columns->role);
    line_add(line, INK_PLAIN, " ");
    add_results(editor, columns, row, &results);
    const Row *neighbour = index ? row - 1 : row + (pane->rows.count > 1);
    present_name(line, row->kind == ROW_FOLD ? INK_HEADING : INK_PLAIN, outline_row_name(editor, row),
                 row->kind == ROW_FOLD ? "" : outline_row_name(editor, neighbour), columns->name);
    line_add(line, INK_PLAIN, "  ");
    line_append(line, &results);
    present_was(editor, &was, place_tensor(editor, row->place));
    add_if_it_fits(line, &was, width);
    if (row->kind == ROW_FOLD && outline_fold(editor, row->index)->parameters > 0)
        line_format(&params, INK_FAINT, "  %s params",
                    amount_text(line->arena, outline_fold(editor, row->index)->parameters));
    bool has_params = params.width && line->width + params.width <= width;
    add_if_it_fits(line, &params, width);
    Line brief = {.arena = line->arena};
    if (row->kind == ROW_FOLD) {
        line_format(&brief, INK_FAINT, "%s%s", has_params ? ", " : "  ",
                    counted(line->arena, outline_fold(editor, row->index)->nodes, "node"));
    } else if (!is_port && files_intact(editor)) {
        Site site = site_at(editor->state->analysis,
                            outline_frame(outline, editor->state->analysis, outline->scope), row->place.node);
        line_format(&brief, INK_FAINT, "  %s", node_brief(line->arena, &site));
    }
    add_if_it_fits(line, &brief, width);
}

const PaneKind GRAPH_PANE = {"Graph",           IN_GRAPH, build, draw, .data_size = sizeof(Columns),
                             .prepare = prepare};
