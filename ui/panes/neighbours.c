/* The selected node as a box, with its producers above, its consumers below, and shapes on the edges. */
#include "ui/graph/outline.h"
#include "ui/graph/travel.h"
#include "ui/panes/panes.h"
#include "ui/present.h"

enum { NARROWEST_BOX = 26, WIDEST_BOX = 48, MOST_WEIGHTS = 3 };

typedef struct {
    Row centre;
    int choice; /* Which box, above and below, the next step goes to. */
} Neighbours;

/* The boxes of one side that fit on the screen. */
typedef struct {
    const Place *places;
    int count, chosen, omitted;
    int left, pitch, middle; /* Where the first starts, how far apart they are, and the centre's edge. */
} BoxRow;

static BoxRow arrange(const Pane *pane, Places places, int choice)
{
    int width = pane->rect.width - 2, count = least(places.count, most(1, width / NARROWEST_BOX));
    int chosen = least(choice, places.count - 1), first = most(0, chosen - count + 1);
    int pitch = least(width / most(count, 1), WIDEST_BOX) / 2 * 2;
    return (BoxRow){count ? places.items + first : NULL, count, chosen - first, places.count - count,
                    width / 2 - count * pitch / 2,       pitch, width / 2};
}

static int edge_at(const BoxRow *rank, int i)
{
    return rank->left + i * rank->pitch + rank->pitch / 2;
}

static Line *add_line(Pane *pane)
{
    Line *line = pane_line(pane, NOWHERE);
    pane->rows.items[pane->rows.count - 1].wraps = false;
    return line;
}

static void add_centred(Line *line, Line *content, int centre, int width)
{
    line_clip(content, width);
    line_pad(line, centre - content->width / 2);
    line_append(line, content);
}

/* A box's top or bottom, from its three glyphs. */
static void add_border(Line *line, Ink style, int centre, int half, const char *const glyphs[3])
{
    line_pad(line, centre - half);
    line_add(line, style, glyphs[0]);
    line_fill(line, style, "─", centre);
    line_add(line, style, glyphs[1]);
    line_fill(line, style, "─", centre + half);
    line_add(line, style, glyphs[2]);
}

static void add_inside(Line *line, Ink style, int centre, int half, Line *content)
{
    line_pad(line, centre - half);
    line_add(line, style, "│");
    add_centred(line, content, centre, 2 * half - 3);
    line_pad(line, centre + half);
    line_add(line, style, "│");
}

/* The two lines in a box. A place in a fold stands for the fold. */
static void describe(Editor *editor, Place place, int width, Line lines[2])
{
    int index = place.is_output ? -1 : outline_row(editor, place);
    const Row *row = index < 0 ? NULL : &editor->panes[PANE_GRAPH].rows.items[index];
    const Module *module =
        row && row->kind == ROW_FOLD ? &editor->outline->modules->all.items[row->index] : NULL;
    lines[0] = lines[1] = (Line){.arena = editor->scratch};
    if (!module && place.node != NO_ID && editor->digest.severity_levels[place.node]) {
        present_severity(&lines[0], editor->digest.severity_levels[place.node] - 1);
        line_add(&lines[0], INK_PLAIN, " ");
    }
    line_add(&lines[0], INK_OPERATOR,
             !module               ? place_role(editor, place)
             : *module->class_name ? module->class_name
                                   : "module");
    line_add(&lines[1], INK_PLAIN, module ? module->path : place_name(editor, place));
    line_clip_start(&lines[1], width);
}

static void add_boxes(Editor *editor, Pane *pane, const BoxRow *rank, bool above)
{
    Line *lines[4];
    for (int i = 0; i < COUNT_OF(lines); i++)
        lines[i] = add_line(pane);
    for (int i = 0; i < rank->count; i++) {
        Ink style = i == rank->chosen ? INK_EDGE : INK_LANE;
        int centre = edge_at(rank, i), half = rank->pitch / 2 - 1;
        Line inside[2];
        describe(editor, rank->places[i], 2 * half - 3, inside);
        /* Without colour, the arrowhead still tells the chosen box. */
        add_border(
            lines[0], style, centre, half,
            (const char *const[]){i == rank->chosen && rank->count > 1 ? "▸" : "╭", above ? "─" : "▼", "╮"});
        add_inside(lines[1], style, centre, half, &inside[0]);
        add_inside(lines[2], style, centre, half, &inside[1]);
        add_border(lines[3], style, centre, half, (const char *const[]){"╰", above ? "┬" : "─", "╯"});
    }
}

static void add_shapes(Editor *editor, Pane *pane, const BoxRow *rank)
{
    Line *line = add_line(pane);
    for (int i = 0; i < rank->count; i++) {
        Line shape = {.arena = editor->scratch};
        present_tensor(editor, &shape, rank->places[i].tensor);
        add_centred(line, &shape, edge_at(rank, i), rank->count > 1 ? rank->pitch - 1 : 2 * rank->middle);
    }
}

/* Joins the edges of a side to the centre's one. */
static void add_junction(Pane *pane, const BoxRow *rank, bool above)
{
    /* By the directions that meet: up, down, left, right. */
    static const char *const glyphs[16] = {" ", "│", "│", "│", "─", "╯", "╮", "┤",
                                           "─", "╰", "╭", "├", "─", "┴", "┬", "┼"};
    Line *line = add_line(pane);
    int first = edge_at(rank, 0), last = edge_at(rank, rank->count - 1);
    line_pad(line, first);
    for (int x = first; x <= last; x++) {
        bool outer = !rank->pitch || (x - first) % rank->pitch == 0, inner = x == rank->middle;
        line_add(
            line, INK_LANE,
            glyphs[(above ? outer | inner << 1 : inner | outer << 1) | (x > first) << 2 | (x < last) << 3]);
    }
    if (rank->omitted)
        line_format(line, INK_FAINT, " +%d more", rank->omitted);
}

static void add_centre(Editor *editor, Pane *pane, Row row, const BoxRow *above, const BoxRow *below)
{
    const View *view = editor_view(editor);
    int centre = above->middle, half = least(centre, WIDEST_BOX * 2 / 3);
    Line inside[2];
    describe(editor, row.place, 2 * half - 3, inside);
    add_border(add_line(pane), INK_HEADING, centre, half,
               (const char *const[]){"┌", above->count ? "▼" : "─", "┐"});
    for (int i = 0; i < COUNT_OF(inside); i++)
        add_inside(add_line(pane), INK_HEADING, centre, half, &inside[i]);
    const Node *node =
        row.kind == ROW_FOLD || row.place.node == NO_ID ? NULL : view_node(view, row.place.node);
    for (int i = 0, shown = 0; node && i < node->input_count && shown < MOST_WEIGHTS; i++) {
        if (node->inputs[i] == NO_ID || !view_tensor(view, node->inputs[i])->data)
            continue;
        Line weight = {.arena = editor->scratch};
        line_format(&weight, INK_FAINT, "%s ", place_role(editor, AT_TENSOR(node->inputs[i])));
        present_tensor(editor, &weight, node->inputs[i]);
        add_inside(add_line(pane), INK_HEADING, centre, half, &weight);
        shown++;
    }
    add_border(add_line(pane), INK_HEADING, centre, half,
               (const char *const[]){"└", below->count ? "┬" : "─", "┘"});
}

static void build(Editor *editor, Pane *pane)
{
    Neighbours *neighbours = pane->data;
    Row row = neighbours->centre = pane_row(&editor->panes[PANE_GRAPH]);
    pane->subject = row.place;
    if (!is_somewhere(row.place))
        return;
    Places producers = travel_neighbours(editor, row, false),
           consumers = travel_neighbours(editor, row, true);
    neighbours->choice = clamp(neighbours->choice, 0, most(producers.count, consumers.count) - 1);
    BoxRow above = arrange(pane, producers, neighbours->choice),
           below = arrange(pane, consumers, neighbours->choice);
    if (above.count) {
        add_boxes(editor, pane, &above, true);
        add_shapes(editor, pane, &above);
        add_junction(pane, &above, true);
    }
    add_centre(editor, pane, row, &above, &below);
    if (below.count) {
        add_junction(pane, &below, false);
        add_shapes(editor, pane, &below);
        add_boxes(editor, pane, &below, false);
    }
}

static bool act(Editor *editor, Pane *pane, Action action)
{
    Neighbours *neighbours = pane->data;
    if (action == ACTION_BOX_LEFT || action == ACTION_BOX_RIGHT) {
        neighbours->choice += action == ACTION_BOX_RIGHT ? 1 : -1;
    } else if (action == ACTION_BACK || action == ACTION_FORWARD) {
        travel_back(editor, action == ACTION_FORWARD);
    } else if ((action == ACTION_TO_PRODUCER || action == ACTION_TO_CONSUMER) &&
               is_somewhere(pane->subject)) {
        Places places = travel_neighbours(editor, neighbours->centre, action == ACTION_TO_CONSUMER);
        if (!places.count)
            return true;
        travel_remember(editor, pane->subject);
        travel_show(editor, places.items[least(neighbours->choice, places.count - 1)], LAND_NEARBY);
        neighbours->choice = 0;
    } else {
        return false;
    }
    return pane->stale = true;
}

const PaneKind NEIGHBOURS_PAGE = {
    "Neighbours", IN_NEIGHBOURS, build, NULL, act, .no_cursor = true, .data_size = sizeof(Neighbours)};
