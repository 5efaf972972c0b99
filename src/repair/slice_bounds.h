/* What the bounds of a Slice may have meant, if they were worked out from an old size. */
#ifndef ONNXED_REPAIR_SLICE_BOUNDS_H
#define ONNXED_REPAIR_SLICE_BOUNDS_H

#include "base/limits.h"
#include "repair/node_edit.h"

enum { START, END, SIDES };

/* The readings. Those before UNCHANGED match earlier sizes. Recipes store their order. */
enum {
    UNCHANGED = MOST_MATCHES,
    FROM_END,
    FRACTION,
    BEFORE_PADDING,
    MATCHED_LENGTH,
    CENTRED_MATCH,
    WHOLE_PARTS,
    MATCHED_FROM_END,
    SCALED_INPUT,
    MULTIPLE, /* Of 2; and of twice as much in each further reading, up to 32. */
    READINGS = MULTIPLE + 5
};

typedef struct {
    Shape from;
    List bounds[SIDES];
    int axes[LIMIT_RANK];             /* Of each entry. */
    int64_t part_lengths[LIMIT_RANK]; /* Of each entry; see part_length. */
    bool has_sibling, sure;
} Slicing;

/* One reading of the bounds. */
typedef struct {
    const Dim *changed[SIDES][LIMIT_RANK];
    bool any[SIDES];
    bool matched;    /* Some bound is not the end of the axis. */
    bool centred;    /* Some bound is that of a crop from the middle. */
    bool guessed;    /* Some bound is more than a plain "to the end". */
    const Dim *size; /* Of an axis whose bounds change; NULL if there is none. */
} NewBounds;

static inline int multiple_of_reading(int reading)
{
    return 2 << (reading - MULTIPLE);
}

/* For any reading but UNCHANGED. */
NewBounds new_bounds(Search *search, const Slicing *slicing, int reading);

#endif
