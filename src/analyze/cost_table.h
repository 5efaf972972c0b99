/*
 * What a whole model costs at example sizes, by module, operator and node. docs/cost.md says what is counted.
 * It runs under a guard.
 */
#ifndef ONNXED_ANALYZE_COST_TABLE_H
#define ONNXED_ANALYZE_COST_TABLE_H

#include "analyze/cost.h"
#include "analyze/cost_sizes.h"
#include "analyze/modules.h"

typedef enum { COSTS_BY_MODULE, COSTS_BY_OPERATOR, COSTS_BY_NODE, COST_GROUPING_COUNT } CostGrouping;

/* The orders that are columns. */
enum { COST_COLUMNS = BY_GRAPH_ORDER };

typedef struct {
    const char *name;
    double amounts[COST_COLUMNS];  /* By CostOrder. The memory is the bytes of all results. */
    bool incomplete[COST_COLUMNS]; /* Unknown sizes or operators left something out. */
    NodeId first;
    int position; /* Of that node, in the order in which the nodes run. */
    int module;   /* For a module's row, its number; else ROOT_MODULE. */
} CostRow;

typedef VECTOR(CostRow) CostRows;
typedef VECTOR(const CostRow *) CostList;

typedef struct {
    const Modules *modules;
    ExampleSizes sizes;
    CostRow total;
    /* A module's row has its number for an index and includes its children, but the root's does not. */
    CostRows rows[COST_GROUPING_COUNT];
    Quantity formula; /* The multiply-adds in terms of the named dims. */
    double peak_bytes;
    NodeId peak_node; /* Or NO_ID. */
    Notes notes;      /* What makes the figures less than exact. */
} CostTable;

const CostTable *cost_table(Arena *arena, const Analysis *analysis, const Modules *modules,
                            ExampleSizes chosen, const Progress *progress);

/* The first column that is not all zero. */
CostOrder cost_default_order(const CostTable *table);
/* The deepest level at which at most so many modules show, but at least the first with several; 0 if none. */
int cost_default_depth(Arena *arena, const CostTable *table, int most_rows);
/* The rows that hold a node, largest first. Modules come as a tree, down to `depth`. */
CostList cost_list(Arena *arena, const CostTable *table, CostGrouping grouping, CostOrder order, int depth);

#endif
