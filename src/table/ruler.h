/*
 * What a table takes for the position of the i-th of n cells: i itself, i/(n - 1), (i + 0.5)/n and so on. At
 * one size all rulers fit alike. The one that was meant is that which leaves the table's other numbers round.
 */
#ifndef ONNXED_TABLE_RULER_H
#define ONNXED_TABLE_RULER_H

#include "table/fit.h"

/* m is the size of the input's axis, in pixels. */
typedef enum {
    UNIT_CELL,        /* i */
    UNIT_FLATTENED,   /* i times the sizes of the later axes, as in y*W + x */
    UNIT_SIZE,        /* i/n */
    UNIT_LAST,        /* i/(n - 1) */
    UNIT_PIXEL,       /* i*m/n */
    UNIT_LAST_PIXEL,  /* i*(m - 1)/(n - 1) */
    UNIT_INPUT_SHARE, /* i/m */
} Unit;

/* The position is i + (sizes*n + halves)/2 + after, in that unit. */
typedef struct {
    Unit unit;
    int sizes, halves;
    const char *words;
    bool whole;       /* The half is rounded to a whole cell: i - n//2. */
    const Dim *after; /* Or NULL. */
} Ruler;

typedef VECTOR(Ruler) Rulers;

/* The first is the plain count. */
Rulers all_rulers(const Fitter *fitter, const Table *table);
/* The positions along one of the axes `used`; NULL if the ruler does not apply to it. */
const Expression *ruler_positions(const Fitter *fitter, Ruler ruler, const Level *level, AxisSet used,
                                  int axis);
/* Whether the two are the same on each axis at the new sizes. */
bool rulers_agree(const Fitter *fitter, Ruler a, Ruler b, const Table *table);

static inline bool ruler_is_shifted(Ruler ruler)
{
    return ruler.sizes || ruler.after;
}

static inline bool ruler_divides(Ruler ruler)
{
    return ruler.unit == UNIT_SIZE || ruler.unit == UNIT_LAST || ruler.unit == UNIT_INPUT_SHARE;
}

#endif
