/* What `onnxed cost` prints, as one table at a time whose rows lead into the graph. */
#include "ui/panes/cost.h"

#include "report/cost.h"
#include "ui/graph/outline.h"
#include "ui/panes/panes.h"
#include "ui/present.h"
#include "ui/progress.h"
#include "ui/prompt.h"

enum { LABEL_WIDTH = 15, WIDEST_NAME = 60, NARROWEST_NAME = 12, BAR_COLUMNS = COST_BAR_WIDTH + 3 };

/* An entry's `index` is its place in the table. */
typedef enum { ROW_TEXT, ROW_HEADER, ROW_ENTRY } CostRowKind;

typedef struct {
    CostGrouping grouping;
    CostOrder order;
    int depth, deepest; /* Levels of modules: those shown, and all. */
    Arena *arena;       /* Of the table, which outlives a rebuild that only shows it in another way. */
    const CostTable *table;
    bool keeps_table;
} CostPage;

static const CostTable *add_up(Editor *editor, Arena *arena)
{
    const Modules *modules = outline_modules(editor);
    return cost_table(arena, editor->state->analysis, modules, editor->example_sizes,
                      progress_shown(editor, "Adding up"));
}

static void add_figures(Editor *editor, Pane *pane, const CostTable *table, int indent, int label_width)
{
    CostFigures figures = cost_figures(pane->arena, editor_view(editor), table);
    for (int i = 0; i < figures.count; i++) {
        CostFigure figure = figures.items[i];
        Line *line = pane_field(pane, AT_NODE(figure.node),
                                arena_format(pane->arena, "%*s%s", indent, "", figure.label), label_width);
        line_add(line, INK_PLAIN, figure.value);
        line_format(line, INK_FAINT, "%s%s", *figure.aside ? "  " : "", figure.aside);
    }
}

void cost_add_totals(Editor *editor, Pane *pane, int label_width)
{
    add_figures(editor, pane, add_up(editor, pane->arena), 2, label_width);
}

static void build(Editor *editor, Pane *pane)
{
    CostPage *page = pane->data;
    bool is_new = !page->table;
    if (is_new || !page->keeps_table) {
        arena_reset(page->arena);
        page->table = add_up(editor, page->arena);
    }
    page->keeps_table = false;
    const CostTable *table = page->table;
    page->deepest = cost_default_depth(pane->arena, table, INT32_MAX);
    add_figures(editor, pane, table, 0, LABEL_WIDTH);
    pane_line(pane, NOWHERE);
    pane_add(pane, (Row){NOWHERE, ROW_HEADER});
    if (is_new) {
        page->order = cost_default_order(table);
        page->depth = cost_default_depth(pane->arena, table, terminal_size().height - pane->rows.count);
        page->grouping = page->depth ? COSTS_BY_MODULE : COSTS_BY_OPERATOR;
    }
    CostList list = cost_list(pane->arena, table, page->grouping, page->order, page->depth);
    for (int i = 0; i < list.count; i++)
        pane_add(pane, (Row){AT_NODE(list.items[i]->first), ROW_ENTRY,
                             (int)(list.items[i] - table->rows[page->grouping].items)});
    line_format(&pane->title, INK_FAINT, " · sorted %s %s",
                page->order == BY_GRAPH_ORDER ? "as in the" : "by", cost_order_name(page->order));
}

static void draw(Editor *editor, const Pane *pane, const Row *row, Line *line)
{
    static const int widths[COST_NUMBERS] = {9, 8, 9, 7, 7};
    const CostPage *page = pane->data;
    bool is_header = row->kind == ROW_HEADER;
    CostCells cells = is_header
                          ? cost_heading(page->table, page->grouping, page->order)
                          : cost_cells(line->arena, page->table,
                                       &page->table->rows[page->grouping].items[row->index], page->order);
    Ink ink = is_header ? INK_HEADING : INK_PLAIN;
    int room = pane->rect.width - BAR_COLUMNS - 1;
    (void)editor;
    for (int i = 0; i < COST_NUMBERS; i++)
        room -= widths[i];
    room = clamp(room, NARROWEST_NAME, WIDEST_NAME);
    line_pad(line, least(cells.indent, room / 2));
    present_name(line, ink, cells.name, "", room - line->width);
    for (int i = 0; i < COST_NUMBERS; i++) {
        line_add(line, ink, " ");
        line_add_right(line, ink, cells.numbers[i], widths[i] - 1);
    }
    line_format(line, is_header ? INK_HEADING : INK_FOCUS, " %s", cells.bar);
}

static bool act(Editor *editor, Pane *pane, Action action)
{
    CostPage *page = pane->data;
    int deepest = page->deepest;
    if (action == ACTION_COST_SIZES) {
        if (!page->table->sizes.count)
            guard_fail("the inputs have no open dim; close the page, and %s edits a fixed one",
                       editor_key(editor, ACTION_EDIT));
        prompt_suggest(editor, "cost ", example_sizes_text(editor->scratch, page->table->sizes));
        return true;
    }
    if (action == ACTION_COST_TABLE) {
        page->grouping = page->grouping != COSTS_BY_NODE ? page->grouping + 1
                         : deepest                       ? COSTS_BY_MODULE
                                                         : COSTS_BY_OPERATOR;
    } else if (action == ACTION_COST_SORT) {
        page->order = (page->order + 1) % COST_ORDER_COUNT;
    } else if (action == ACTION_COST_DEEPER || action == ACTION_COST_SHALLOWER) {
        if (!deepest)
            guard_fail("this model has no modules");
        page->depth = clamp(page->depth + (action == ACTION_COST_DEEPER ? 1 : -1), 1, deepest);
        page->grouping = COSTS_BY_MODULE;
    } else {
        return false;
    }
    if (action == ACTION_COST_TABLE || action == ACTION_COST_SORT)
        pane_select(pane, 0);
    page->keeps_table = pane->stale = true;
    return true;
}

static const PaneKind COST_PAGE = {"Cost", IN_COST, build, draw, act, .data_size = sizeof(CostPage)};

/* Sizes that are refused leave the earlier ones as they were. */
static ExampleSizes choose_sizes(Editor *editor, Arena *arena, const char *argument)
{
    ExampleSizes before = editor->example_sizes, chosen = {0};
    for (int i = 0; i < before.count; i++)
        PUSH(arena, chosen, (ExampleSize){arena_string(arena, before.items[i].name), before.items[i].size});
    example_sizes_read(arena, editor->state->analysis, argument, &chosen);
    return chosen;
}

void cost_run(Editor *editor, const char *argument)
{
    if (*argument)
        editor->example_sizes = choose_sizes(editor, editor->arena, argument);
    Pane *pane = editor_pane(editor);
    if (pane->kind != &COST_PAGE) {
        pane = editor_open(editor, &COST_PAGE, NOWHERE);
        ((CostPage *)pane->data)->arena = arena_child(pane->home);
    }
    pane->stale = true;
}
