/*
 * Edges beside a list, as `git log --graph` draws them. A row's lane runs from it down to its last reader.
 * When the lanes run out, the minor and the longest edges share one dotted lane at the right.
 */
#ifndef ONNXED_UI_GRAPH_LANES_H
#define ONNXED_UI_GRAPH_LANES_H

#include "ui/term/line.h"

enum { MOST_LANES = 15 };

/* Row r reads the rows sources[first[r]] up to the next row's first. All of them stand above it. */
typedef struct {
    int row_count;
    const int *first, *sources;
    const bool *minor; /* By row: its edges are the first to give up their lane. */
} Edges;

typedef struct Lanes Lanes;

/* At most `limit` lanes, and the shared one. */
const Lanes *lanes_assign(Arena *arena, Edges edges, int limit);
/* The columns that lanes_draw takes. */
int lanes_width(const Lanes *lanes);
/* Draws one row, with `mark` for its node. The edges of the row `selected` stand out. */
void lanes_draw(const Lanes *lanes, int row, int selected, const Line *mark, Line *line);
/* Whether an edge joins the two rows. */
bool lanes_join(const Lanes *lanes, int a, int b);

#endif
