/* A cost table in words, which the editor and `onnxed cost` share, and as JSON. All texts are raw. */
#ifndef ONNXED_REPORT_COST_H
#define ONNXED_REPORT_COST_H

#include "analyze/cost_table.h"
#include "report/json.h"

typedef struct {
    const char *label, *value;
    const char *aside; /* Or "". */
    NodeId node;       /* That it mentions, or NO_ID. */
} CostFigure;

typedef VECTOR(CostFigure) CostFigures;

/* The example sizes, the totals, the peak and the notes. */
CostFigures cost_figures(Arena *arena, const View *view, const CostTable *table);

enum { COST_BAR_WIDTH = 10, COST_NUMBERS = COST_COLUMNS + 1 };

typedef struct {
    const char *name;
    int indent;
    const char *numbers[COST_NUMBERS]; /* The columns, and then the share. */
    const char *bar;                   /* In a heading, what the share is of. */
} CostCells;

CostCells cost_heading(const CostTable *table, CostGrouping grouping, CostOrder order);
/* The share is of the column that is sorted by; in the graph's order, of the default one. */
CostCells cost_cells(Arena *arena, const CostTable *table, const CostRow *row, CostOrder order);

void report_cost(Report *report, const View *view, const CostTable *table, CostOrder order, int depth);
/* The members "sizes", "total", "peak", "notes", "modules", "operators" and "nodes". */
void json_cost(Json *json, const View *view, const CostTable *table, CostOrder order, int depth);

#endif
