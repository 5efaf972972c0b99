#ifndef ONNXED_TABLE_GRADE_H
#define ONNXED_TABLE_GRADE_H

#include "table/line.h"

/* How well a ruler explains a table. Those with the highest grade are its readings. */
typedef enum {
    GRADE_NONE,
    GRADE_FITS,    /* Its numbers are not round. */
    GRADE_ROUND,   /* They are round, and no more. */
    GRADE_SIZE,    /* An offset or a step that would be arbitrary is a size. */
    GRADE_USUAL,   /* A count from 0 or 1, or coordinates from 0 to 1 or from -1 to 1. */
    GRADE_IN_CELLS /* It counts cells, one by one. */
} Grade;

/* `plain` is the whole table's grade by the plain count. */
Grade grade_channel(const Fitter *fitter, const Line *line, Ruler ruler, int64_t channel, Grade plain);

#endif
