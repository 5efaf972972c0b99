/*
 * Which values count the cells of a changed axis: a grid that a repair has rebuilt, and that grid plus a
 * flow. A number that such values are divided by is most likely that axis's size.
 */
#ifndef ONNXED_REPAIR_COORDINATES_H
#define ONNXED_REPAIR_COORDINATES_H

#include "repair/search.h"
#include "table/fit.h"

enum { MOST_COORDINATES = 4 };

typedef struct Coordinates {
    int count;
    const Dim *sizes[MOST_COORDINATES]; /* Of the axes that are counted. Some may be NULL. */
    /* If they are the positions of one axis, such as x and y: that axis, counted from the end from 1. Else 0.
     */
    int channel_axis;
} Coordinates;

/* Each gives NULL for values that are no coordinates. */
const Coordinates *coordinates_of(Arena *arena, const Table *table, const TableFormula *formula);
const Coordinates *passed_coordinates(const Visit *visit, int result);

#endif
