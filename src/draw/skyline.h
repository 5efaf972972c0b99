/* Heights over a row of places, for stacking spans on top of each other. Both operations take logarithmic
 * time. */
#ifndef ONNXED_DRAW_SKYLINE_H
#define ONNXED_DRAW_SKYLINE_H

#include "base/arena.h"

typedef struct {
    int size;
    int *floors;  /* By node of a binary tree: the least height anywhere below it. */
    int *highest; /* And the greatest. */
} Skyline;

/* With that height everywhere. */
Skyline skyline_create(Arena *arena, int size, int height);
/* Ranges include both ends. */
void skyline_raise(const Skyline *skyline, int first, int last, int height);
int skyline_highest(const Skyline *skyline, int first, int last);

#endif
