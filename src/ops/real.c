/* Arithmetic on known floats: numbers as the type rounds them, and exact ratios of sizes. */
#include <math.h>

#include "ops/scalar.h"

/* Keeps a ratio that is not whole further from a whole number than rounding can move it. */
enum { LARGEST_DENOMINATOR = 4096, LARGEST_WHOLE = 1 << 24 };

typedef struct {
    int digits; /* Of the significand; 0 for a type that is not followed. */
    double smallest, largest;
} Precision;

static Precision precision_of(ElementType element)
{
    switch (element) {
    case ELEMENT_FLOAT64:
        return (Precision){53, 0, INFINITY};
    case ELEMENT_FLOAT32:
        return (Precision){24, 0x1p-126, 0x1.fffffep127};
    case ELEMENT_FLOAT16:
        return (Precision){11, 0x1p-14, 65504};
    case ELEMENT_BFLOAT16:
        return (Precision){8, 0x1p-126, 0x1.fep127};
    default:
        return (Precision){0};
    }
}

bool is_followed_float(ElementType element)
{
    return precision_of(element).digits > 0;
}

Real real_number(double value, ElementType element, Size source)
{
    Precision precision = precision_of(element);
    if (!precision.digits || isnan(value))
        return UNKNOWN_REAL;
    if (isfinite(value) && value != 0) {
        if (fabs(value) < precision.smallest || fabs(value) > precision.largest)
            return UNKNOWN_REAL;
        int exponent;
        double significand = frexp(value, &exponent);
        value = ldexp(nearbyint(ldexp(significand, precision.digits)), exponent - precision.digits);
    }
    return (Real){.kind = REAL_NUMBER, .number = value, .numerator = source};
}

static Real ratio(Size numerator, int64_t denominator, ElementType element)
{
    if (is_number(numerator))
        return real_number((double)number_of(numerator) / (double)denominator, element, numerator);
    if (precision_of(element).digits < 24 || denominator > LARGEST_DENOMINATOR)
        return UNKNOWN_REAL;
    return (Real){.kind = REAL_RATIO, .numerator = numerator, .denominator = denominator};
}

Real real_of_integer(Size value, ElementType element)
{
    return ratio(value, 1, element);
}

static bool is_power_of_two(int64_t value)
{
    return value > 0 && (value & (value - 1)) == 0;
}

Real real_as(Real value, ElementType element)
{
    if (value.kind == REAL_NUMBER)
        return real_number(value.number, element, value.numerator);
    return value.kind == REAL_RATIO ? ratio(value.numerator, value.denominator, element) : value;
}

/* A size that stands for the value's history. */
static Size source_of(Op *op, Real value)
{
    Size source = value.numerator;
    if (!source.dim)
        source.dim = dim_constant(op_pool(op), 0);
    return source;
}

static Size whole_number(Op *op, double whole, Real from)
{
    Size source = source_of(op, from);
    return derived(op, dim_constant(op_pool(op), (int64_t)whole), source, source);
}

typedef struct {
    Size numerator;
    int64_t denominator; /* 0 if the value is no such fraction. */
} Fraction;

static Fraction exact_fraction(Op *op, Real value)
{
    if (value.kind == REAL_RATIO)
        return (Fraction){value.numerator, value.denominator};
    for (int64_t denominator = 1; value.kind == REAL_NUMBER && denominator <= LARGEST_DENOMINATOR;
         denominator *= 2) {
        double scaled = value.number * (double)denominator;
        if (scaled == floor(scaled) && fabs(scaled) <= LARGEST_WHOLE)
            return (Fraction){whole_number(op, scaled, value), denominator};
    }
    return (Fraction){0};
}

/*
 * The fraction that a factor such as 0.1 stands for, if it is so near that a product which should be whole
 * always rounds to that whole number: within half of the smallest relative step of the type.
 */
static Fraction intended_fraction(Op *op, Real value, ElementType element)
{
    long double tolerance = ldexp(1, -precision_of(element).digits - 1);
    for (int denominator = 3; value.kind == REAL_NUMBER && denominator <= 1000; denominator++) {
        long double scaled = (long double)value.number * denominator, whole = roundl(scaled);
        if (whole != 0 && fabsl(whole) <= LARGEST_DENOMINATOR &&
            fabsl(scaled - whole) <= fabsl(whole) * tolerance)
            return (Fraction){whole_number(op, (double)whole, value), denominator};
    }
    return (Fraction){0};
}

static Real reduced_ratio(Op *op, Size numerator, int64_t denominator, ElementType element)
{
    const Dim *common = dim_common_factor(op_pool(op), numerator.dim, dim_constant(op_pool(op), denominator));
    if (!dim_is_constant(common) || common->constant <= 1)
        return ratio(numerator, denominator, element);
    return ratio(floor_divide(op, numerator, number(op, common->constant)), denominator / common->constant,
                 element);
}

static bool is_exact(Fraction value)
{
    return is_power_of_two(value.denominator);
}

/* Multiplying by it only moves the binary point. */
static bool only_scales(Fraction value)
{
    return is_exact(value) && is_number(value.numerator) &&
           (is_power_of_two(number_of(value.numerator)) || is_power_of_two(-number_of(value.numerator)));
}

static Real multiply_ratios(Op *op, ElementType element, Real a, Real b)
{
    if (a.kind == REAL_NUMBER)
        return multiply_ratios(op, element, b, a);
    Fraction x = exact_fraction(op, a), y = exact_fraction(op, b);
    bool sound = (is_exact(x) && is_exact(y)) || only_scales(y);
    if (!y.denominator && is_exact(x)) {
        y = intended_fraction(op, b, element);
        sound = y.denominator > 0;
    }
    if (!sound)
        return UNKNOWN_REAL;
    return reduced_ratio(op, times(op, x.numerator, y.numerator), x.denominator * y.denominator, element);
}

static Real divide_ratios(Op *op, ElementType element, Fraction x, Fraction y)
{
    if (!is_exact(y) || size_is(y.numerator, 0))
        return UNKNOWN_REAL;
    Size scaled = times_number(op, x.numerator, y.denominator);
    if (is_number(y.numerator)) {
        int64_t divisor = number_of(y.numerator);
        return reduced_ratio(op, divisor < 0 ? negated(op, scaled) : scaled,
                             x.denominator * (divisor < 0 ? -divisor : divisor), element);
    }
    if (!is_exact(x) || !dim_exact_quotient(op_pool(op), scaled.dim, y.numerator.dim))
        return UNKNOWN_REAL;
    return reduced_ratio(op, floor_divide(op, scaled, y.numerator), x.denominator, element);
}

/* For operations that commute with scaling both sides, which then have this denominator. */
static Size on_common_denominator(Op *op, Operation operation, Fraction x, Fraction y)
{
    return integer_operation(op, operation, times_number(op, x.numerator, y.denominator),
                             times_number(op, y.numerator, x.denominator));
}

static Real ratio_operation(Op *op, Operation operation, ElementType element, Real a, Real b)
{
    if (operation == OPERATION_MULTIPLY)
        return multiply_ratios(op, element, a, b);
    if (operation == OPERATION_POWER && b.kind == REAL_NUMBER && (b.number == 1 || b.number == 2))
        return b.number == 1 ? a : multiply_ratios(op, element, a, a);
    Fraction x = exact_fraction(op, a), y = exact_fraction(op, b);
    if (!x.denominator || !y.denominator || operation == OPERATION_POWER)
        return UNKNOWN_REAL;
    if (operation == OPERATION_DIVIDE)
        return divide_ratios(op, element, x, y);
    bool divides = operation == OPERATION_MODULO || operation == OPERATION_REMAINDER;
    if (is_exact(x) + is_exact(y) < (divides ? 2 : 1))
        return UNKNOWN_REAL;
    return reduced_ratio(op, on_common_denominator(op, operation, x, y), x.denominator * y.denominator,
                         element);
}

static double number_operation(Operation operation, double a, double b)
{
    switch (operation) {
    case OPERATION_ADD:
        return a + b;
    case OPERATION_SUBTRACT:
        return a - b;
    case OPERATION_MULTIPLY:
        return a * b;
    case OPERATION_DIVIDE:
        return b == 0 ? NAN : a / b;
    case OPERATION_REMAINDER:
        return fmod(a, b);
    case OPERATION_POWER:
        return pow(a, b);
    case OPERATION_MINIMUM:
        return fmin(a, b);
    case OPERATION_MAXIMUM:
        return fmax(a, b);
    default:
        return NAN;
    }
}

Real real_operation(Op *op, Operation operation, ElementType element, Real a, Real b)
{
    if (a.kind == REAL_UNKNOWN || b.kind == REAL_UNKNOWN)
        return UNKNOWN_REAL;
    if (a.kind == REAL_RATIO || b.kind == REAL_RATIO)
        return ratio_operation(op, operation, element, a, b);
    Size first = source_of(op, a);
    return real_number(number_operation(operation, a.number, b.number), element,
                       derived(op, first.dim, first, source_of(op, b)));
}

Size compare_reals(Op *op, Operation operation, Real a, Real b)
{
    if (a.kind == REAL_NUMBER && b.kind == REAL_NUMBER)
        return integer_operation(op, operation, whole_number(op, a.number > b.number, a),
                                 whole_number(op, a.number < b.number, b));
    Fraction x = exact_fraction(op, a), y = exact_fraction(op, b);
    if (!x.denominator || !y.denominator || !(is_exact(x) || is_exact(y)))
        return unknown_integer(op, ELEMENT_BOOL);
    return on_common_denominator(op, operation, x, y);
}

Size real_to_integer(Op *op, Real value, Rounding rounding)
{
    if (value.kind == REAL_RATIO) {
        Size denominator = number(op, value.denominator);
        if (value.denominator == 1)
            return value.numerator;
        if (rounding == ROUND_TO_ZERO)
            return integer_operation(op, OPERATION_DIVIDE, value.numerator, denominator);
        return (rounding == ROUND_UP ? ceil_divide : floor_divide)(op, value.numerator, denominator);
    }
    if (value.kind == REAL_UNKNOWN || !(fabs(value.number) < 0x1p63))
        return unknown_integer(op, ELEMENT_INT64);
    return whole_number(op,
                        (rounding == ROUND_UP     ? ceil
                         : rounding == ROUND_DOWN ? floor
                                                  : trunc)(value.number),
                        value);
}
