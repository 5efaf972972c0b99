/*
 * Arithmetic on single known values, as the kernels do it.
 *
 * An integer is a dim. A boolean is a dim that is 0 or 1, so an undecided comparison is still an expression.
 * A float is a number, rounded as its type rounds, or a ratio of a dim to a number. A ratio promises that
 * the float is exact whenever the ratio is a binary fraction and very near it otherwise, which is all that
 * floor, ceil and comparisons need. It takes sizes to be small enough for a float32 to hold them.
 */
#ifndef ONNXED_OPS_SCALAR_H
#define ONNXED_OPS_SCALAR_H

#include "infer/op.h"

typedef enum {
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,    /* Of integers, towards zero. */
    OPERATION_MODULO,    /* With the sign of the divisor. */
    OPERATION_REMAINDER, /* With the sign of the dividend. */
    OPERATION_POWER,
    OPERATION_MINIMUM,
    OPERATION_MAXIMUM,
    OPERATION_BIT_AND,
    OPERATION_BIT_OR,
    OPERATION_BIT_XOR,
    OPERATION_SHIFT_LEFT,
    OPERATION_SHIFT_RIGHT,
    /* These give booleans. */
    OPERATION_EQUAL,
    OPERATION_DIFFERENT,
    OPERATION_LESS,
    OPERATION_AT_MOST,
    OPERATION_GREATER,
    OPERATION_AT_LEAST,
} Operation;

static inline bool is_comparison(Operation operation)
{
    return operation >= OPERATION_EQUAL;
}

/* ---- integer.c ---- */

/* In 64 bits; see integer_as. */
Size integer_operation(Op *op, Operation operation, Size a, Size b);
/* What a tensor of that type makes of it: numbers wrap around, and sizes are taken to fit 32 bits. */
Size integer_as(Op *op, Size value, ElementType element);
/* Any value of the type. */
Size unknown_integer(Op *op, ElementType element);
Size negated(Op *op, Size value);
Size absolute(Op *op, Size value);
/* condition ? a : b */
Size choose(Op *op, Size condition, Size a, Size b);
/* The x of a boolean that was made as `0 < x`, or NULL. */
const Dim *comparison_margin(const Dim *truth);

/* ---- real.c ---- */

#define UNKNOWN_REAL ((Real){REAL_UNKNOWN})

typedef enum { ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO } Rounding;

bool is_followed_float(ElementType element);
/* Rounded to the type. `source` gives the origin. */
Real real_number(double value, ElementType element, Size source);
Real real_of_integer(Size value, ElementType element);
Real real_as(Real value, ElementType element);
/* Not for comparisons. */
Real real_operation(Op *op, Operation operation, ElementType element, Real a, Real b);
Size compare_reals(Op *op, Operation operation, Real a, Real b);
Size real_to_integer(Op *op, Real value, Rounding rounding);

#endif
