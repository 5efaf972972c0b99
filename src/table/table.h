/*
 * A table is a constant that an exporter worked out from the old sizes: a grid, a mask, a rotary table. This
 * folder finds the formula that gives back every element, and writes the table again for other sizes.
 *
 * An axis of a table may be several in one. The 30 anchor points of a detector are two *levels*, 4x6 and 2x3,
 * flattened and joined. Each level is looked at with its axes taken apart, and has a formula of its own. The
 * positions on its other axes, such as x and y, are its *channels*.
 */
#ifndef ONNXED_TABLE_TABLE_H
#define ONNXED_TABLE_TABLE_H

#include "dim/dim.h"
#include "rewrite/dense.h"

enum { MOST_LEVEL_AXES = 12 };

typedef struct {
    const Dim *dim; /* A number, unless the axis has changed. */
    int64_t old;
    const Dim *input; /* The one changed input axis that it comes from; or NULL. */
    bool batch;
    bool indexed; /* The formula may depend on the position along it. Each changed axis is. */
} LevelAxis;

typedef struct {
    int rank;
    LevelAxis axes[MOST_LEVEL_AXES];
    const Dense *old;  /* In the old sizes of those axes. Only fitting reads it. */
    const Dim *length; /* Its share of the joined axis; NULL if the table is one level. */
} Level;

typedef struct {
    ElementType element;
    int rank;
    const Dim *const *dims;
    int joined_axis; /* -1 if it is one level. */
    int level_count;
    const Level *levels;
} Table;

/* An axis, or a level's part of it, as its factors. The outermost is first. */
typedef struct {
    int count;
    const LevelAxis *items;
} AxisFactors;

/*
 * `factors` has an entry for each axis; for the joined one, `parts` count instead. NULL if their old sizes
 * are not those of the values.
 */
const Table *table_cut(Arena *arena, DimPool *pool, const Dense *values, const AxisFactors *factors,
                       int joined_axis, int part_count, const AxisFactors *parts);

/* Gives the changed axes sizes: the old ones, or those that are now declared. */
typedef struct {
    const Dim *(*of)(void *context, const Dim *dim);
    void *context;
} Sizing;

/* A set of a level's axes. */
typedef unsigned AxisSet;

static inline bool has_axis(AxisSet set, int axis)
{
    return set >> axis & 1U;
}

AxisSet indexed_axes(const Level *level);
/* Those of them along which the values differ. */
AxisSet axes_in_use(const Level *level);

#endif
