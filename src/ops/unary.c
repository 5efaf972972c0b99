/* Operators of one tensor that keep its shape: functions, activations and casts. */
#include <math.h>

#include "ops/elements.h"
#include "ops/families.h"
#include "ops/scalar.h"

/* [...] -> [...] */
static void same_shape(Op *op)
{
    set_output(op, 0, input(op, 0));
}

/* [...] -> [...], with each known element put through the function for its type, if there is one. */
static void map_elements(Op *op, Size (*on_integer)(Op *op, Size value), Real (*on_real)(Op *op, Real value))
{
    ElementType element = input_type(op, 0);
    Elements x;
    NewElements y;
    same_shape(op);
    if (element_is_integer(element) ? !on_integer : !on_real)
        return;
    if (!known_elements(op, 0, &x) || !new_elements(op, element, input(op, 0), &y))
        return;
    for (int i = 0; i < y.layout.count; i++) {
        if (y.integers && on_integer)
            y.integers[i] = integer_as(op, on_integer(op, x.integers[i]), element);
        else if (y.reals && on_real)
            y.reals[i] = on_real(op, x.reals[i]);
    }
    set_output_elements(op, 0, &y);
}

/* For a function that never rises. */
static void reverse_extremes(Op *op, Size (*function)(Op *op, Size value))
{
    const Size *extremes = input_fact(op, 0)->extremes;
    if (extremes)
        set_output_extremes(op, 0, function(op, extremes[1]), function(op, extremes[0]));
}

static Real with_number(Op *op, Operation operation, Real value, double other)
{
    ElementType element = input_type(op, 0);
    return real_operation(op, operation, element, value, real_number(other, element, number(op, 0)));
}

static Real through(Op *op, double (*function)(double), Real value)
{
    if (value.kind != REAL_NUMBER)
        return UNKNOWN_REAL;
    return real_number(function(value.number), input_type(op, 0), value.numerator);
}

static Real negated_real(Op *op, Real value)
{
    return with_number(op, OPERATION_MULTIPLY, value, -1);
}

static void neg(Op *op)
{
    map_elements(op, negated, negated_real);
    reverse_extremes(op, negated);
}

static Real absolute_real(Op *op, Real value)
{
    if (value.kind != REAL_RATIO)
        return through(op, fabs, value);
    value.numerator = absolute(op, value.numerator);
    return value;
}

static void abs_rule(Op *op)
{
    map_elements(op, absolute, absolute_real);
}

static Size rectified(Op *op, Size value)
{
    return maximum(op, value, number(op, 0));
}

static Real rectified_real(Op *op, Real value)
{
    return with_number(op, OPERATION_MAXIMUM, value, 0);
}

static void relu(Op *op)
{
    map_elements(op, rectified, rectified_real);
}

static Size sign_of(Op *op, Size value)
{
    return maximum(op, minimum(op, value, number(op, 1)), number(op, -1));
}

static Real sign_of_real(Op *op, Real value)
{
    if (value.kind == REAL_RATIO)
        return real_of_integer(sign_of(op, value.numerator), input_type(op, 0));
    value.number = (value.number > 0) - (value.number < 0);
    return value;
}

static void sign(Op *op)
{
    map_elements(op, sign_of, sign_of_real);
}

static Real rounded_down(Op *op, Real value)
{
    if (value.kind != REAL_RATIO)
        return through(op, floor, value);
    return real_of_integer(real_to_integer(op, value, ROUND_DOWN), input_type(op, 0));
}

static void floor_rule(Op *op)
{
    map_elements(op, NULL, rounded_down);
}

static Real rounded_up(Op *op, Real value)
{
    return negated_real(op, rounded_down(op, negated_real(op, value)));
}

static void ceil_rule(Op *op)
{
    map_elements(op, NULL, rounded_up);
}

/* Halves go to the even neighbour, so a ratio is followed only where it cannot be one. */
static Real rounded(Op *op, Real value)
{
    if (value.kind == REAL_RATIO && value.denominator % 2 == 1)
        return rounded_down(op, with_number(op, OPERATION_ADD, value, 0.5));
    return through(op, nearbyint, value);
}

static void round_rule(Op *op)
{
    map_elements(op, NULL, rounded);
}

static Real root(Op *op, Real value)
{
    return through(op, sqrt, value);
}

static void sqrt_rule(Op *op)
{
    map_elements(op, NULL, root);
}

static Real inverse(Op *op, Real value)
{
    ElementType element = input_type(op, 0);
    return real_operation(op, OPERATION_DIVIDE, element, real_number(1, element, number(op, 1)), value);
}

static void reciprocal(Op *op)
{
    map_elements(op, NULL, inverse);
}

static Size opposite(Op *op, Size value)
{
    return minus(op, number(op, 1), value);
}

static void not_rule(Op *op)
{
    map_elements(op, opposite, NULL);
    reverse_extremes(op, opposite);
}

static Size complement(Op *op, Size value)
{
    return minus(op, number(op, -1), value);
}

static void bitwise_not(Op *op)
{
    map_elements(op, complement, NULL);
}

/* x -> x, containers too */
static void identity(Op *op)
{
    set_output_fact(op, 0, input_fact(op, 0));
}

/* [...] -> [...], and a mask of the same shape */
static void dropout(Op *op)
{
    for (int i = 1; i < input_count(op); i++)
        if (has_input(op, i))
            require_equal(op, element_count(op, input(op, i)), number(op, 1));
    set_output(op, 0, input(op, 0));
    set_output(op, 1, input(op, 0));
}

static Size real_as_integer(Op *op, Real value, ElementType to)
{
    if (to == ELEMENT_BOOL)
        return compare_reals(op, OPERATION_DIFFERENT, value, real_number(0, ELEMENT_FLOAT32, number(op, 0)));
    Size whole = real_to_integer(op, value, ROUND_TO_ZERO);
    /* Out of range the result is undefined, and kernels differ in how they round to less than a byte. */
    bool defined = element_bits(to) >= 8 && integer_as(op, whole, to).dim == whole.dim;
    return defined ? whole : unknown_integer(op, to);
}

static void cast_extremes(Op *op, ElementType to)
{
    const Size *extremes = input_fact(op, 0)->extremes;
    if (!extremes || !(element_is_integer(to) || to == ELEMENT_FLOAT32 || to == ELEMENT_FLOAT64))
        return;
    ElementType range = element_is_integer(to) ? to : ELEMENT_INT32;
    Size least = integer_as(op, extremes[0], range), greatest = integer_as(op, extremes[1], range);
    if ((least.dim == extremes[0].dim && greatest.dim == extremes[1].dim) ||
        (range == to && extremes[0].dim == extremes[1].dim))
        set_output_extremes(op, 0, least, greatest);
}

static void cast_to(Op *op, int64_t type_number)
{
    ElementType from = input_type(op, 0);
    ElementType to = type_number > 0 && type_number < ELEMENT_COUNT ? type_number : ELEMENT_UNKNOWN;
    Elements x;
    NewElements y;
    same_shape(op);
    if (from == to) {
        keep_elements(op, 0, 0);
        return;
    }
    cast_extremes(op, to);
    /* An unknown scalar is followed too, so that it is the same size at both widths. */
    bool wanted = has_values(op, 0) || (element_is_integer(from) && element_is_integer(to) &&
                                        shape_fixed_count(input(op, 0)) == 1);
    if (!wanted || !input_elements(op, 0, &x) || !new_elements(op, to, input(op, 0), &y))
        return;
    for (int i = 0; i < y.layout.count; i++) {
        if (y.integers)
            y.integers[i] =
                x.integers ? integer_as(op, x.integers[i], to) : real_as_integer(op, x.reals[i], to);
        else
            y.reals[i] = x.integers ? real_of_integer(x.integers[i], to) : real_as(x.reals[i], to);
    }
    set_output_elements(op, 0, &y);
}

/* [...] -> [...] of the type `to`, which before opset 6 is a name */
static void cast(Op *op)
{
    bool named = required_attribute(op, "to")->kind == ATTRIBUTE_STRING;
    int64_t to = named ? element_from_name(attribute_string(op, "to", "")) : required_int(op, "to");
    set_output_type(op, 0, to);
    cast_to(op, to);
}

/* [...] -> [...] of the second operand's type */
static void cast_like(Op *op)
{
    cast_to(op, input_type(op, 1));
}

/* [...] -> [...] of the type `to`, which is as wide */
static void bit_cast(Op *op)
{
    int64_t to = required_int(op, "to");
    ElementType from = input_type(op, 0);
    set_output_type(op, 0, to);
    if (to > 0 && to < ELEMENT_COUNT && element_name(from) && element_bits(from) != element_bits(to))
        type_conflict(op, "%s has %d bits and %s has %d", element_name(from), element_bits(from),
                      element_name(to), element_bits(to));
    same_shape(op);
}

static const Rule RULES[] = {
    {"Abs", 1, "T > T", abs_rule, &ELEMENTWISE},
    {"Acos", 7, "T > T", same_shape, &ELEMENTWISE},
    {"Acosh", 9, "T > T", same_shape, &ELEMENTWISE},
    {"Asin", 7, "T > T", same_shape, &ELEMENTWISE},
    {"Asinh", 9, "T > T", same_shape, &ELEMENTWISE},
    {"Atan", 7, "T > T", same_shape, &ELEMENTWISE},
    {"Atanh", 9, "T > T", same_shape, &ELEMENTWISE},
    {"BitCast", 26, "_ > _", bit_cast, &ELEMENTWISE},
    {"BitwiseNot", 18, "T > T", bitwise_not, &ELEMENTWISE},
    {"Cast", 1, "_ > _", cast, &CONVERSION},
    {"CastLike", 15, "_ U > U", cast_like, &CONVERSION},
    {"Ceil", 1, "T > T", ceil_rule, &ELEMENTWISE},
    {"Celu", 12, "T > T", same_shape, &ELEMENTWISE},
    {"Cos", 7, "T > T", same_shape, &ELEMENTWISE},
    {"Cosh", 9, "T > T", same_shape, &ELEMENTWISE},
    {"Dropout", 1, "T > T T?", dropout, &ELEMENTWISE_WITH_SETTINGS},
    {"Dropout", 10, "T > T bool?", dropout, &ELEMENTWISE_WITH_SETTINGS},
    {"Dropout", 12, "T _? bool? > T bool?", dropout, &ELEMENTWISE_WITH_SETTINGS},
    {"Elu", 1, "T > T", same_shape, &ELEMENTWISE},
    {"Erf", 9, "T > T", same_shape, &ELEMENTWISE},
    {"Exp", 1, "T > T", same_shape, &ELEMENTWISE},
    {"Floor", 1, "T > T", floor_rule, &ELEMENTWISE},
    {"Gelu", 20, "T > T", same_shape, &ELEMENTWISE},
    {"HardSigmoid", 1, "T > T", same_shape, &ELEMENTWISE},
    {"HardSwish", 14, "T > T", same_shape, &ELEMENTWISE},
    {"Identity", 1, "* > *", identity, &CONVERSION},
    {"IsInf", 10, "T > bool", same_shape, &ELEMENTWISE},
    {"IsNaN", 9, "T > bool", same_shape, &ELEMENTWISE},
    {"LeakyRelu", 1, "T > T", same_shape, &ELEMENTWISE},
    {"Log", 1, "T > T", same_shape, &ELEMENTWISE},
    {"Mish", 18, "T > T", same_shape, &ELEMENTWISE},
    {"Neg", 1, "T > T", neg, &ELEMENTWISE},
    {"Not", 1, "bool > bool", not_rule, &ELEMENTWISE},
    {"Reciprocal", 1, "T > T", reciprocal, &ELEMENTWISE},
    {"Relu", 1, "T > T", relu, &ELEMENTWISE},
    {"Round", 11, "T > T", round_rule, &ELEMENTWISE},
    {"Selu", 1, "T > T", same_shape, &ELEMENTWISE},
    {"Shrink", 9, "T > T", same_shape, &ELEMENTWISE},
    {"Sigmoid", 1, "T > T", same_shape, &ELEMENTWISE},
    {"Sign", 9, "T > T", sign, &ELEMENTWISE},
    {"Sin", 7, "T > T", same_shape, &ELEMENTWISE},
    {"Sinh", 9, "T > T", same_shape, &ELEMENTWISE},
    {"Softplus", 1, "T > T", same_shape, &ELEMENTWISE},
    {"Softsign", 1, "T > T", same_shape, &ELEMENTWISE},
    {"Sqrt", 1, "T > T", sqrt_rule, &ELEMENTWISE},
    {"Swish", 24, "T > T", same_shape, &ELEMENTWISE},
    {"Tan", 7, "T > T", same_shape, &ELEMENTWISE},
    {"Tanh", 1, "T > T", same_shape, &ELEMENTWISE},
    {"ThresholdedRelu", 1, "T > T", same_shape, &ELEMENTWISE},
};

RULE_FAMILY(UNARY_RULES, "", "Functions, activations and casts", RULES);
