/* Painting a part of a diagram as characters. The time depends on that part, and hardly on the diagram's
 * size. */
#ifndef ONNXED_DRAW_CANVAS_H
#define ONNXED_DRAW_CANVAS_H

#include "draw/diagram.h"

typedef enum { PART_NOTHING, PART_EDGE, PART_LABEL, PART_BORDER, PART_TITLE, PART_DETAIL } Part;

typedef struct {
    int32_t code; /* 0 for the second column of a wide character. */
    uint8_t part;
    bool lit;  /* It belongs to the selected box, or to one of its edges. */
    int owner; /* A net for an edge or a label, and else a box. */
} Tile;

typedef struct {
    int x, y, width, height;
} Window;

/* Row by row. `selected` is a box, or -1. */
const Tile *canvas_paint(Arena *arena, const Diagram *diagram, Window window, int selected);

#endif
