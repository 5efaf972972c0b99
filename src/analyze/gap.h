/* How far apart the numbers of two tensors are. */
#ifndef ONNXED_ANALYZE_GAP_H
#define ONNXED_ANALYZE_GAP_H

#include "graph/model.h"

/* A NaN equals a NaN here, and a complex number counts as its magnitude. */
typedef struct {
    int64_t differing; /* Elements that are further apart than the tolerance. */
    double most;       /* The largest distance between two elements of which neither is NaN. */
    int64_t nans[2];   /* In the first tensor and in the second. */
    int64_t lone_nans; /* Places where only one of them has a NaN. */
} Gap;

/* For tensors with equally many elements, of any types. False unless both can be read as numbers. */
bool gap_measure(Arena *arena, const Model *a_model, const Data *a, const Model *b_model, const Data *b,
                 double tolerance, Gap *gap);
/* "2 of 20 elements differ, by up to 0.5" */
void gap_print(Text *out, const Gap *gap, int64_t count);

#endif
