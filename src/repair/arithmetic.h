/*
 * Old sizes in the graph's arithmetic: a sum divided by 144, a box multiplied by [24, 24, 24, 24].
 *
 * A number is repaired where the data flow proves what it is: it is the count of what was just summed, or the
 * width of the map that some indices point into. A number that only equals an old size is asked about.
 */
#ifndef ONNXED_REPAIR_ARITHMETIC_H
#define ONNXED_REPAIR_ARITHMETIC_H

#include "repair/search.h"

/* For any node, also one that no changed axis reaches. */
void check_arithmetic(Visit *visit);

#endif
