/* The model at a glance: what `onnxed info` prints, all metadata, and the costs at the edited dims. */
#include <stdlib.h>
#include <string.h>

#include "analyze/cost.h"
#include "report/info.h"
#include "target/target.h"
#include "ui/graph/outline.h"
#include "ui/panes/panes.h"
#include "ui/present.h"
#include "ui/progress.h"

enum { LABEL_WIDTH = 20, TYPICAL_SIZE = 256, COUNT_WIDTH = 7 };

/* A row's `index` is a module, or a place among the operators. */
typedef enum { ROW_TEXT, ROW_HEADER, ROW_OPERATOR, ROW_MODULE, ROW_NODE } OverviewRowKind;

typedef struct {
    const char *name;
    Cost cost;
    NodeId first;
    int first_child, next_sibling;
} CostRow;

typedef struct {
    CostRow *modules;
    VECTOR(CostRow) operators;
} Overview;

static void enter(Arena *arena, CostRow *account, const Cost *cost, NodeId node)
{
    if (!account->cost.nodes)
        account->first = node;
    cost_add(arena, &account->cost, cost);
}

static void add_up(Editor *editor, Pane *pane, const Modules *modules)
{
    Overview *overview = pane->data;
    *overview = (Overview){NEW_ARRAY(pane->arena, CostRow, modules->all.count)};
    const View *view = editor_view(editor);
    Ids order = view_scope(view, MAIN_SCOPE)->order;
    RESERVE(pane->arena, overview->operators, 1);
    Map places = {.arena = pane->arena};
    Arena *scratch = arena_child(pane->arena);
    const Progress *progress = progress_shown(editor, "Adding up");
    for (int i = 0; i < order.count; i++) {
        if (i % 256 == 0)
            progress_report(progress, i, order.count);
        arena_reset(scratch);
        Cost cost = node_cost(scratch, editor->state->analysis, NULL, order.items[i]);
        const char *op_type = view_node(view, order.items[i])->op_type;
        if (map_get(&places, op_type) == MAP_ABSENT) {
            map_put(&places, op_type, overview->operators.count);
            PUSH(pane->arena, overview->operators, (CostRow){op_type});
        }
        enter(pane->arena, &overview->operators.items[map_get(&places, op_type)], &cost, order.items[i]);
        enter(pane->arena, &overview->modules[module_of(modules, view, order.items[i])], &cost,
              order.items[i]);
    }
    for (int module = modules->all.count - 1; module > ROOT_MODULE; module--) {
        CostRow *child = &overview->modules[module],
                *parent = &overview->modules[modules->all.items[module].parent];
        if (!child->cost.nodes)
            continue;
        enter(pane->arena, parent, &child->cost, child->first);
        child->next_sibling = parent->first_child;
        parent->first_child = module;
    }
}

static void add_totals(Editor *editor, Pane *pane, const Cost *total)
{
    Line *heading = pane_heading(pane, "Costs at these dims");
    if (quantity_at(&total->activation_bytes, 1) != quantity_at(&total->activation_bytes, 2))
        line_format(heading, INK_FAINT, "  they become numbers once the named dims are fixed: %s",
                    editor_key(editor, ACTION_NAMES));
    line_add(pane_field(pane, NOWHERE, "  multiply-adds", LABEL_WIDTH), INK_PLAIN,
             quantity_text(pane->arena, &total->multiply_adds));
    Line *line = pane_field(pane, NOWHERE, "  activation bytes", LABEL_WIDTH);
    line_add(line, INK_PLAIN, quantity_text(pane->arena, &total->activation_bytes));
    line_add(line, INK_FAINT, "  all results, as if none were freed");
}

static void add_usage(Editor *editor, Pane *pane, const Target *target)
{
    Usage usage = target_usage(pane->arena, target, editor->state->analysis);
    pane_heading(pane, arena_format(pane->arena, "For %s", target_title(target)));
    if (usage.line)
        line_add(pane_field(pane, NOWHERE, "", 2), INK_PLAIN, usage.line);
    if (usage.note)
        line_add(pane_field(pane, NOWHERE, "", 2), INK_FAINT, usage.note);
}

static void add_metadata(Pane *pane, const Model *model)
{
    if (*model->doc || model->metadata.count)
        pane_heading(pane, "Metadata in full");
    if (*model->doc)
        line_format(pane_field(pane, NOWHERE, "  doc", LABEL_WIDTH), INK_PLAIN, "%.2000s", model->doc);
    for (int i = 0; i < model->metadata.count; i++)
        line_format(pane_field(pane, NOWHERE, arena_format(pane->arena, "  %s", model->metadata.items[i].key),
                               LABEL_WIDTH),
                    INK_PLAIN, "%.2000s", model->metadata.items[i].value);
}

static void add_header(Pane *pane, OverviewRowKind kind)
{
    pane_line(pane, NOWHERE);
    pane_add(pane, (Row){NOWHERE, ROW_HEADER, kind});
}

static void add_modules(Pane *pane, const CostRow *accounts, int parent)
{
    for (int module = accounts[parent].first_child; module; module = accounts[module].next_sibling) {
        pane_add(pane, (Row){AT_NODE(accounts[module].first), ROW_MODULE, module});
        add_modules(pane, accounts, module);
    }
}

static int compare_operators(const void *left, const void *right)
{
    const CostRow *a = left, *b = right;
    double difference =
        quantity_at(&b->cost.multiply_adds, TYPICAL_SIZE) - quantity_at(&a->cost.multiply_adds, TYPICAL_SIZE);
    if (difference != 0)
        return difference < 0 ? -1 : 1;
    return a->cost.nodes != b->cost.nodes ? b->cost.nodes - a->cost.nodes : strcmp(a->name, b->name);
}

static void add_tables(const Editor *editor, Pane *pane)
{
    Overview *overview = pane->data;
    Ids order = view_scope(editor_view(editor), MAIN_SCOPE)->order;
    if (!order.count)
        return;
    qsort(overview->operators.items, overview->operators.count, sizeof(CostRow), compare_operators);
    add_header(pane, ROW_OPERATOR);
    for (int i = 0; i < overview->operators.count; i++)
        pane_add(pane, (Row){AT_NODE(overview->operators.items[i].first), ROW_OPERATOR, i});
    if (overview->modules[ROOT_MODULE].first_child)
        add_header(pane, ROW_MODULE);
    add_modules(pane, overview->modules, ROOT_MODULE);
    add_header(pane, ROW_NODE);
    for (int i = 0; i < order.count; i++)
        if (!node_is(view_node(editor_view(editor), order.items[i]), "Constant"))
            pane_add(pane, (Row){AT_NODE(order.items[i]), ROW_NODE});
}

static void build(Editor *editor, Pane *pane)
{
    const Target *target = document_settings(editor->document).target;
    add_up(editor, pane, outline_modules(editor));
    Report report = report_create(pane->arena, -1);
    report_summary(&report, editor_view(editor));
    pane_heading(pane, editor_view(editor)->model->path);
    pane_add_report(pane, text_string(&report.pending));
    if (target)
        add_usage(editor, pane, target);
    add_totals(editor, pane, &((const Overview *)pane->data)->modules[ROOT_MODULE].cost);
    add_metadata(pane, editor_view(editor)->model);
    add_tables(editor, pane);
}

static void add_columns(const Pane *pane, Line *line, Ink style, const char *name, const char *const cells[4])
{
    int wide = clamp((pane->rect.width - 2 * COUNT_WIDTH) * 3 / 10, 8, 44);
    present_name(line, style, name, "",
                 least(pane->rect.width - 2 * (COUNT_WIDTH + wide) - 3, 60) - line->width);
    line_add_right(line, style, cells[0], COUNT_WIDTH - 1);
    line_add_right(line, style, cells[1], COUNT_WIDTH);
    for (int i = 2; i < 4; i++) {
        line_add(line, style, i == 2 ? "  " : " ");
        line_add_column(line, style, cells[i], wide);
    }
}

static void draw(Editor *editor, const Pane *pane, const Row *row, Line *line)
{
    const Overview *overview = pane->data;
    Arena *arena = line->arena;
    if (row->kind == ROW_HEADER) {
        add_columns(pane, line, INK_HEADING,
                    row->index == ROW_OPERATOR ? "Operator"
                    : row->index == ROW_MODULE ? "Module"
                                               : "Node",
                    (const char *const[]){"nodes", "params", "multiply-adds", "activation bytes"});
        return;
    }
    CostRow account;
    line_pad(line, 2);
    if (row->kind == ROW_NODE) {
        account = (CostRow){place_name(editor, row->place),
                            node_cost(arena, editor->state->analysis, NULL, row->place.node)};
    } else if (row->kind == ROW_MODULE) {
        const Module *module = &editor->outline->modules->all.items[row->index];
        account = (CostRow){module->name, overview->modules[row->index].cost};
        line_pad(line, least(module->depth, 10) + 1);
    } else {
        account = overview->operators.items[row->index];
    }
    add_columns(pane, line, INK_PLAIN, account.name,
                (const char *const[]){grouped(arena, account.cost.nodes),
                                      amount_text(arena, account.cost.parameters),
                                      quantity_text(arena, &account.cost.multiply_adds),
                                      quantity_text(arena, &account.cost.activation_bytes)});
}

const PaneKind OVERVIEW_PAGE = {"Overview", IN_PLACES, build, draw, .data_size = sizeof(Overview)};
