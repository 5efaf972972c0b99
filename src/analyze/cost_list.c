/* Which rows of a cost table are shown, and in which order. */
#include <stdlib.h>

#include "analyze/cost_table.h"

CostOrder cost_default_order(const CostTable *table)
{
    CostOrder order = 0;
    while (order < BY_NODES && table->total.amounts[order] == 0)
        order++;
    return order;
}

int cost_default_depth(Arena *arena, const CostTable *table, int most_rows)
{
    const CostRows *rows = &table->rows[COSTS_BY_MODULE];
    int *counts = NEW_ARRAY(arena, int, rows->count + 2), depth = 0;
    for (int i = ROOT_MODULE + 1; i < rows->count; i++)
        if (rows->items[i].amounts[BY_NODES] > 0 && table->modules->all.items[i].depth <= rows->count)
            counts[table->modules->all.items[i].depth]++;
    for (int shown = 0; counts[depth + 1] && (shown == depth || shown + counts[depth + 1] <= most_rows);)
        shown += counts[++depth];
    return depth;
}

typedef struct {
    const CostRow *row;
    double amount, bytes; /* The second decides between equals. */
    int parent;
} Ranked;

static int compare_ranked(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    if (a->parent != b->parent)
        return a->parent - b->parent;
    if (a->amount != b->amount)
        return a->amount < b->amount ? 1 : -1;
    if (a->bytes != b->bytes)
        return a->bytes < b->bytes ? 1 : -1;
    return a->row->position - b->row->position;
}

typedef struct {
    Arena *arena;
    VECTOR(Ranked) ranked; /* Those of one parent stand together. */
    int *starts;           /* By module: 1 plus where its children start, or 0. */
    CostList list;
} Listing;

static void add_children(Listing *listing, int parent, int levels)
{
    for (int i = listing->starts[parent] - 1; i >= 0 && i < listing->ranked.count; i++) {
        Ranked child = listing->ranked.items[i];
        if (child.parent != parent)
            break;
        PUSH(listing->arena, listing->list, child.row);
        if (child.row->module != ROOT_MODULE && levels > 1)
            add_children(listing, child.row->module, levels - 1);
    }
}

CostList cost_list(Arena *arena, const CostTable *table, CostGrouping grouping, CostOrder order, int depth)
{
    const CostRows *rows = &table->rows[grouping];
    Listing listing = {arena, .starts = NEW_ARRAY(arena, int, table->modules->all.count)};
    RESERVE(arena, listing.ranked, 1);
    for (int i = 0; i < rows->count; i++) {
        const CostRow *row = &rows->items[i];
        if (row->amounts[BY_NODES] > 0)
            PUSH(arena, listing.ranked,
                 (Ranked){row, order == BY_GRAPH_ORDER ? 0 : row->amounts[order],
                          order == BY_GRAPH_ORDER ? 0 : row->amounts[BY_MEMORY],
                          table->modules->all.items[row->module].parent});
    }
    qsort(listing.ranked.items, listing.ranked.count, sizeof(Ranked), compare_ranked);
    for (int i = listing.ranked.count - 1; i >= 0; i--)
        listing.starts[listing.ranked.items[i].parent] = i + 1;
    add_children(&listing, ROOT_MODULE, depth);
    return listing.list;
}
