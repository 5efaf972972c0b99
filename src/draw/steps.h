/* The steps of layout_make, in their order. */
#ifndef ONNXED_DRAW_STEPS_H
#define ONNXED_DRAW_STEPS_H

#include "draw/layout.h"

/* What the steps know of a box beyond what the caller gets. */
typedef struct {
    int inputs, outputs; /* Its edges. */
    int pitch;           /* From one port to the next. */
    int reach;           /* How far it and its labels go to either side of its centre. */
} Ports;

/* Gives each box its rank, from 1. Where edges form a cycle, one of them leads upwards. */
void assign_ranks(Arena *scratch, Layout *layout, const Ports *ports);
/* Orders each rank, and gives the boxes and ports their columns, around 0. Centres and ports are even. */
void place_boxes(Arena *scratch, Layout *layout, const Ports *ports);
/* Gives the boxes their rows, and makes the segments. */
void route_nets(Arena *arena, Arena *scratch, Layout *layout, const Ports *ports);

static inline int larger(int a, int b)
{
    return a > b ? a : b;
}

#endif
