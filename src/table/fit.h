/*
 * Finding a table's formula in a small grammar. A formula counts only if it gives back every old element, to
 * the rounding of the table's type; random values fit none. The time is in proportion to the table's size.
 */
#ifndef ONNXED_TABLE_FIT_H
#define ONNXED_TABLE_FIT_H

#include "table/expression.h"

typedef struct {
    Arena *arena;
    DimPool *pool;
    Sizing old, now;
    /* The changed heights, widths and lengths of the model, which a table's numbers may have come from. */
    int length_count;
    const Dim *const *lengths;
    const Dense *companion; /* Or NULL: a table that is applied along with it, as sines are with cosines. */
} Fitter;

/* One way in which the table may go on. */
typedef struct {
    const Expression **levels;
    const char *words; /* "grid of cell centres, 3 levels, strides 8, 16, 32" */
    /* Or NULL. For each channel of a table of one level, the axis whose cells it counts, or -1. */
    const Dense *counted_axes;
} TableFormula;

typedef struct {
    VECTOR(TableFormula) formulas; /* The likeliest first. More than one is a question. */
    bool varies;                   /* Its values differ along some changed axis. */
    bool by_distance;              /* They depend only on the distance between two positions. */
    const char *doubt;             /* Why even a single one is a question; or NULL. */
} Fit;

static inline bool fit_is_sure(Fit fit)
{
    return fit.formulas.count == 1 && !fit.doubt;
}

Fit fit_table(const Fitter *fitter, const Table *table);

#endif
