/* Which formulas of the old sizes give a constant's numbers: 144 may be H*W, and 0.0435 may be 1/(W - 1). */
#ifndef ONNXED_REPAIR_NUMBER_FORMULAS_H
#define ONNXED_REPAIR_NUMBER_FORMULAS_H

#include "repair/search.h"

/* A box has 4 numbers and a pose a few dozen; a longer constant is a table or a weight. */
enum { MOST_NUMBERS = 64, MOST_GUESSES = 2 };
/* A matrix that a person wrote out, as of a camera, has at most 4 by 4. */
enum { MOST_WRITTEN_NUMBERS = 16 };
/* A smaller number stands in a network for other reasons too often: the 6 of ReLU6, the 8 of an attention
 * head. */
enum { LEAST_TELLING_SIZE = 9 };

/* A number is some constant times top/bottom at the old sizes, or times the square root of that. */
typedef struct {
    const Dim *top, *bottom; /* NULL if it has nothing to do with them. */
    bool root;
} Formula;

/* What one number may be. */
typedef struct {
    int count;
    Formula formulas[MOST_GUESSES];
    bool proven;
} Guesses;

typedef struct {
    int operand, count;
    const Fact *fact;
    double values[MOST_NUMBERS];
    Guesses guesses[MOST_NUMBERS];
    bool is_single; /* They are all the same. */
    bool proven, ambiguous;
} Numbers;

/* The dim's value at the old sizes; NAN if that is no number. */
double old_value(Search *search, const Dim *dim);
/* The same for a formula, without its constant factor. */
double formula_value(Search *search, Formula formula);
/* To the rounding of the constant's type. */
bool is_close(const Numbers *numbers, double value, double wanted);
/* Whether the result goes on, element by element, into the grid of a GridSample. */
bool feeds_sampling_grid(const Visit *visit);
/* Fills in the guesses, and returns whether there are any. `other` is the operand that the numbers are
 * applied to. */
bool guess_numbers(const Visit *visit, Numbers *numbers, TensorNotes other);

#endif
