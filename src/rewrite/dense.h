/* A tensor's elements in memory, as doubles, for computing with constants. */
#ifndef ONNXED_REWRITE_DENSE_H
#define ONNXED_REWRITE_DENSE_H

#include "graph/view.h"

/* Doubles hold every integer up to this. */
#define GREATEST_EXACT_INTEGER 9007199254740992.0

typedef struct {
    ElementType element;
    int rank;
    const int64_t *dims;
    int64_t count;
    double *items; /* In row-major order. */
} Dense;

/* Booleans, integers of whole bytes, and floats of 16 bits or more. */
bool element_fits_dense(ElementType element);
/* Zeros. The dims are copied, and the caller has checked that their product is small. */
Dense *dense_new(Arena *arena, ElementType element, int rank, const int64_t *dims);
/* NULL if they cannot be read. An integer beyond 2^53 comes out rounded. */
Dense *dense_of_data(Arena *arena, const Model *model, const Data *data);
/* They must have been rounded. */
Data *data_of_dense(Arena *arena, const Dense *values);

/* Rounds each to the element type, as Cast does. False if an integer is out of range, or may not be exact. */
bool dense_round(Dense *values);
/* The distance from 1 to the next number of that type; 0 for integers. */
double element_epsilon(ElementType element);
bool dense_is_uniform(const Dense *values);

/* Steps through a result in row-major order, and keeps the place of the operand's element that goes there. */
typedef struct {
    int rank;
    const int64_t *dims;
    int64_t *steps; /* How far the place moves for one step along each axis of the result. */
    int64_t *index;
    int64_t place;
} Cursor;

/* With the steps that broadcast the operand to the result. They may be changed before the first move. */
Cursor cursor_over(Arena *arena, const Dense *operand, const Dense *result);
/* Returns the place, and moves on. */
int64_t cursor_next(Cursor *cursor);
/* The number of elements in the axes after this one. */
int64_t dense_stride(const Dense *values, int axis);

/* Fills the result with the operand, broadcast; or with a function of two. They may be the result itself. */
void dense_broadcast(Arena *arena, Dense *result, const Dense *operand);
void dense_combine(Arena *arena, Dense *result, double (*function)(double a, double b), const Dense *a,
                   const Dense *b);

#endif
