/* A summary of a constant's elements. */
#ifndef ONNXED_ANALYZE_STATISTICS_H
#define ONNXED_ANALYZE_STATISTICS_H

#include "base/guard.h"
#include "graph/model.h"

enum { HISTOGRAM_BINS = 12 };

typedef struct {
    int64_t finite, zeros, nans, infinities;
    double least, greatest, mean, deviation; /* Of the finite elements; the deviation is the population's. */
    int64_t bins[HISTOGRAM_BINS];            /* Of equal width, from the least to the greatest. */
} Statistics;

/* Reads the data twice, in pieces. Runs under a guard, which it leaves if the data cannot be read. */
Statistics data_statistics(Arena *arena, const Model *model, const Data *data, const Progress *progress);
/* Where a bin starts; for HISTOGRAM_BINS, where the last one ends. */
double statistics_edge(const Statistics *statistics, int bin);

#endif
