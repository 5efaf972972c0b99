/* The values of a tensor that is a constant, or that nodes compute from constants alone. */
#ifndef ONNXED_REPAIR_CONSTANTS_H
#define ONNXED_REPAIR_CONSTANTS_H

#include "repair/search.h"
#include "rewrite/dense.h"

typedef struct {
    /*
     * NULL if they cannot be had. Also if some node has a limit that the old size never reached, such as a
     * window of 4096 over 12 positions: the values do not show it, so they are no basis for a formula.
     */
    const Dense *values;
    /* The nodes start from numbers that are laid out for the old size, so new sizes alone do not mend them.
     */
    bool starts_from_table;
} Constant;

Constant constant_behind(Search *search, Arena *arena, TensorId tensor);

#endif
