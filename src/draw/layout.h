/*
 * Boxes and edges on a grid of character cells, from top to bottom.
 *
 * Boxes stand in *ranks*, each below all that it reads. A *net* is the edges that carry one tensor. It leaves
 * its box at a port, passes its label, and turns sideways on a track of its own in the *channel* between two
 * ranks. To get past a rank it takes a column of its own beside the boxes. So two nets never share a line;
 * they only cross. The time is n log n in the number of boxes and edges.
 */
#ifndef ONNXED_DRAW_LAYOUT_H
#define ONNXED_DRAW_LAYOUT_H

#include "base/arena.h"

/* The caller gives the least size. The rest is filled in, and the width may grow to hold the ports. */
typedef struct {
    int width, height;
    int x, y;                 /* Of the top left corner. */
    int rank;                 /* From 1; rank 0 is empty. */
    int first_net, net_count; /* That leave it. */
} Box;

/* The caller gives the first four fields. Those of one source follow each other, and sources ascend. */
typedef struct {
    int source;
    int label_width; /* 0 for none. */
    int target_count;
    const int *targets; /* Each once, and never the source. */
    int port_x, label_y;
} Net;

/* A line of a net along one column or row, both ends included. An end on a box lies on its border. */
typedef struct {
    int at, from, to;
    int net;
} Segment;

typedef VECTOR(Segment) Segments;

typedef struct {
    int box_count, net_count;
    Box *boxes;
    Net *nets;

    int width, height, rank_count;
    int *by_place;    /* The boxes by rank, and within it from left to right. */
    int *rank_starts; /* Where each rank begins in that list; there is one more, for the end. */
    Segments verticals, horizontals; /* Each sorted by `at`, then by `from`. */
} Layout;

/* Fills in all but the first four fields. */
void layout_make(Arena *arena, Layout *layout);

static inline int box_centre(const Box *box)
{
    return box->x + box->width / 2;
}

/* The last rank that starts at or above that row, or else the first. There must be a box. */
int layout_rank_at(const Layout *layout, int y);
/* The place in `by_place` of the rank's first box that ends at or after that column, or else of its last. */
int layout_place_at(const Layout *layout, int rank, int x);

#endif
