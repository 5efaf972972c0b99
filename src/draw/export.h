/* A whole diagram as text, or as a program for Graphviz. What a model named stays text in both. */
#ifndef ONNXED_DRAW_EXPORT_H
#define ONNXED_DRAW_EXPORT_H

#include "draw/diagram.h"

/* Leaves the guard if it has more than LIMIT_DRAWING_CELLS. */
void diagram_print(Text *out, const Diagram *diagram);
void diagram_print_dot(Text *out, const Diagram *diagram);

#endif
