/* Constraints on one variable repeat themselves from some size on, which is what makes divisibility. */
#ifndef ONNXED_SOLVE_PERIOD_H
#define ONNXED_SOLVE_PERIOD_H

#include "solve/system.h"

/* From `start` on, whether it holds for a value is whether it does for the value plus `period`. */
typedef struct {
    int64_t start;
    int64_t period; /* 0 if that could not be shown. */
} Cycle;

/* The constraint must have just one variable. */
Cycle constraint_cycle(System *system, const Constraint *constraint);
/* The least common multiple; 0 if either is, or if it passes LIMIT_SOLVE_PERIOD. */
int64_t common_period(int64_t a, int64_t b);

#endif
