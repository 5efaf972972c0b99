/* The families of formulas that fit_table tries, and what they share. */
#ifndef ONNXED_TABLE_FAMILIES_H
#define ONNXED_TABLE_FAMILIES_H

#include "table/fit.h"

Fit fit_distance(const Fitter *fitter, const Table *table); /* distance.c */
Fit fit_linear(const Fitter *fitter, const Table *table);   /* linear.c */
Fit fit_sinusoid(const Fitter *fitter, const Table *table); /* sinusoid.c */
Fit fit_periodic(const Fitter *fitter, const Table *table); /* periodic.c */

#define PI 3.14159265358979323846

/* Zeros, one for each position on the axes that are not in the set. */
Dense *new_channels(const Fitter *fitter, const Level *level, AxisSet axes);
/* For each of those, the place of its first element among the level's old values. */
const int64_t *channel_starts(const Fitter *fitter, const Level *level, const Dense *channels);
/* 0, step, 2*step, ... in the shape of the channels. */
const Expression *channel_offsets(const Fitter *fitter, const Dense *channels, int64_t step);

/* Whether each old element is the formula's to within the tolerance, which broadcasts; NULL for exactly. */
bool gives_back(const Fitter *fitter, const Level *level, const Expression *formula, const Dense *tolerance);
/* How far, as a share of the largest, a few steps of arithmetic may have moved numbers of that type. */
double rounding_of(ElementType element);

double old_size(const Fitter *fitter, const Dim *dim);
/* Whether the number is the old value of a length that has changed. */
bool is_old_length(const Fitter *fitter, double number);
/* The same, or that less one, or the reciprocal of either; unless it is so small that chance explains it. */
bool may_be_size(const Fitter *fitter, ElementType element, double number);
/*
 * Moves the number to one that a person would write, if there is one within the tolerance: a whole number, a
 * power of two, two decimal digits, or a small multiple of pi.
 */
bool snap_to_round(double *number, double tolerance);

void add_formula(const Fitter *fitter, Fit *fit, const Expression *only_level, const char *words);

#endif
