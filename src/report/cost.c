#include "report/cost.h"

#include <langinfo.h>
#include <math.h>
#include <string.h>

#include "solve/solve.h"

enum { COSTLIEST_NODES = 10, MOST_INDENT = 16 };

/* "1.2M", or for bytes "1.2MB". */
static const char *amount_cell(Arena *arena, double amount, CostOrder column, bool incomplete)
{
    Text text = {.arena = arena};
    if (incomplete && amount == 0)
        return "?";
    if (column == BY_NODES)
        text_append_grouped(&text, (int64_t)amount);
    else
        amount_print(&text, amount);
    text_format(&text, "%s%s", column == BY_MEMORY && amount > 0 ? "B" : "", incomplete ? "+?" : "");
    return text_string(&text);
}

static const char *column_cell(Arena *arena, const CostRow *row, CostOrder column)
{
    return amount_cell(arena, row->amounts[column], column, row->incomplete[column]);
}

static const char *formula_text(Arena *arena, const Quantity *formula)
{
    Text text = {.arena = arena};
    if (formula->incomplete || quantity_at(formula, 1) == quantity_at(formula, 2))
        return "";
    text_append(&text, formula->rounded ? "" : "= ");
    quantity_print(&text, formula);
    return text_string(&text);
}

CostFigures cost_figures(Arena *arena, const View *view, const CostTable *table)
{
    CostFigures figures = {0};
    const CostRow *total = &table->total;
    if (table->sizes.count)
        PUSH(arena, figures,
             (CostFigure){"example sizes", example_sizes_text(arena, table->sizes), "", NO_ID});
    PUSH(arena, figures, (CostFigure){"parameters", column_cell(arena, total, BY_PARAMETERS), "", NO_ID});
    PUSH(arena, figures,
         (CostFigure){"multiply-adds", column_cell(arena, total, BY_MULTIPLY_ADDS),
                      formula_text(arena, &table->formula), NO_ID});
    PUSH(arena, figures,
         (CostFigure){"memory", column_cell(arena, total, BY_MEMORY),
                      "all activations, as if none were freed", NO_ID});
    PUSH(arena, figures,
         (CostFigure){"peak memory",
                      amount_cell(arena, table->peak_bytes, BY_MEMORY, total->incomplete[BY_MEMORY]),
                      table->peak_node == NO_ID
                          ? ""
                          : arena_format(arena, "at %s", node_title(arena, view, table->peak_node)),
                      table->peak_node});
    for (int i = 0; i < table->notes.count; i++)
        PUSH(arena, figures, (CostFigure){"note", table->notes.items[i], "", NO_ID});
    return figures;
}

static CostOrder shared_column(const CostTable *table, CostOrder order)
{
    return order == BY_GRAPH_ORDER ? cost_default_order(table) : order;
}

CostCells cost_heading(const CostTable *table, CostGrouping grouping, CostOrder order)
{
    static const char *const names[COST_GROUPING_COUNT] = {"Module", "Operator", "Node"};
    static const char *const shares[COST_COLUMNS] = {"of mul-adds", "of params", "of memory", "of nodes"};
    return (CostCells){names[grouping],
                       0,
                       {"mul-adds", "params", "memory", "nodes", "share"},
                       shares[shared_column(table, order)]};
}

static const char *bar_text(Arena *arena, double share)
{
    static const char *const parts[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    bool unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    Text text = {.arena = arena};
    for (long eighths = lround(share * COST_BAR_WIDTH * 8); eighths > 0; eighths -= 8)
        text_append(&text, unicode ? parts[eighths < 8 ? eighths : 8] : eighths < 4 ? "." : "#");
    return text_string(&text);
}

CostCells cost_cells(Arena *arena, const CostTable *table, const CostRow *row, CostOrder order)
{
    CostOrder column = shared_column(table, order);
    int depth = table->modules->all.items[row->module].depth;
    double total = table->total.amounts[column],
           share = total > 0 && isfinite(total) ? row->amounts[column] / total : 0;
    share = fmax(0, fmin(share, 1));
    CostCells cells = {row->name,
                       depth > MOST_INDENT ? MOST_INDENT
                       : depth > 1         ? depth - 1
                                           : 0,
                       .bar = bar_text(arena, share)};
    for (int i = 0; i < COST_COLUMNS; i++)
        cells.numbers[i] = column_cell(arena, row, i);
    cells.numbers[COST_COLUMNS] = share == 0      ? ""
                                  : share < 0.001 ? "<0.1%"
                                                  : arena_format(arena, "%.1f%%", 100 * share);
    return cells;
}

static void add_cells(Columns *columns, Style style, CostCells cells)
{
    columns_add(columns, style, arena_format(columns->report->arena, "%*s%s", cells.indent, "", cells.name));
    for (int i = 0; i < COST_NUMBERS; i++)
        columns_add(columns, style, cells.numbers[i]);
    columns_add(columns, style, cells.bar);
}

void report_cost(Report *report, const View *view, const CostTable *table, CostOrder order, int depth)
{
    Arena *arena = report->arena;
    CostFigures figures = cost_figures(arena, view, table);
    Columns columns = {.report = report, .columns = 2};
    for (int i = 0; i < figures.count; i++) {
        CostFigure figure = figures.items[i];
        columns_add(&columns, STYLE_FAINT, figure.label);
        columns_add(&columns, STYLE_PLAIN,
                    arena_format(arena, "%s%s%s", figure.value, *figure.aside ? "  " : "", figure.aside));
    }
    columns_print(&columns);
    columns = (Columns){report, COST_NUMBERS + 2, .right_aligned = ((1U << COST_NUMBERS) - 1) << 1};
    for (CostGrouping grouping = 0; grouping < COST_GROUPING_COUNT; grouping++) {
        bool of_nodes = grouping == COSTS_BY_NODE;
        CostList list =
            cost_list(arena, table, grouping, of_nodes ? shared_column(table, order) : order, depth);
        if (!list.count || (grouping == COSTS_BY_MODULE && !cost_default_depth(arena, table, 0)))
            continue;
        CostCells heading = cost_heading(table, grouping, order);
        heading.name = of_nodes && list.count > COSTLIEST_NODES ? "Costliest nodes" : heading.name;
        report_end_line(report);
        add_cells(&columns, STYLE_HEADING, heading);
        for (int i = 0; i < list.count && (!of_nodes || i < COSTLIEST_NODES); i++)
            add_cells(&columns, STYLE_PLAIN, cost_cells(arena, table, list.items[i], order));
        columns_print(&columns);
    }
}

static void json_amount(Json *json, const char *key, double amount)
{
    json_integer(json, key, amount < 0x1p63 ? llround(fmax(amount, 0)) : INT64_MAX);
}

static void json_row(Json *json, const char *key, const CostTable *table, const CostRow *row)
{
    static const char *const keys[COST_COLUMNS] = {"multiply_adds", "parameters", "activation_bytes",
                                                   "nodes"};
    json_object(json, key);
    json_string(json, "name",
                row->module == ROOT_MODULE ? row->name : table->modules->all.items[row->module].path);
    for (int i = 0; i < COST_COLUMNS; i++)
        json_amount(json, keys[i], row->amounts[i]);
    json_boolean(json, "complete", !row->incomplete[BY_MULTIPLY_ADDS] && !row->incomplete[BY_MEMORY]);
    json_close(json);
}

void json_cost(Json *json, const View *view, const CostTable *table, CostOrder order, int depth)
{
    static const char *const keys[COST_GROUPING_COUNT] = {"modules", "operators", "nodes"};
    json_object(json, "sizes");
    for (int i = 0; i < table->sizes.count; i++)
        json_integer(json, table->sizes.items[i].name, table->sizes.items[i].size);
    json_close(json);
    json_row(json, "total", table, &table->total);
    json_object(json, "peak");
    json_amount(json, "bytes", table->peak_bytes);
    json_string(json, "node", table->peak_node == NO_ID ? NULL : view_node_label(view, table->peak_node));
    json_boolean(json, "complete", !table->total.incomplete[BY_MEMORY]);
    json_close(json);
    json_strings(json, "notes", table->notes.items, table->notes.count);
    for (CostGrouping grouping = 0; grouping < COST_GROUPING_COUNT; grouping++) {
        CostList list = cost_list(json->report->arena, table, grouping, order, depth);
        json_array(json, keys[grouping]);
        for (int i = 0; i < list.count; i++)
            json_row(json, NULL, table, list.items[i]);
        json_close(json);
    }
}
