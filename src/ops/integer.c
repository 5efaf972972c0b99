/* Arithmetic on known integers and booleans. */
#include "ops/scalar.h"

/* A choice between two sizes is written out only while a person could still read it. */
enum { LONGEST_CHOICE = 96 };

static Size result_number(Op *op, int64_t value, Size a, Size b)
{
    return derived(op, dim_constant(op_pool(op), value), a, b);
}

static Size unknown_result(Op *op)
{
    return unknown_between(op, BOUNDS_ANY);
}

Size negated(Op *op, Size value)
{
    return times_number(op, value, -1);
}

Size absolute(Op *op, Size value)
{
    return surely_at_most(op, number(op, 0), value) ? value : maximum(op, value, negated(op, value));
}

/* Undecided, it is min(max(b - a, 0), 1). */
static Size less(Op *op, Size a, Size b)
{
    if (surely_less(op, a, b))
        return result_number(op, 1, a, b);
    if (surely_at_most(op, b, a))
        return result_number(op, 0, a, b);
    return minimum(op, maximum(op, minus(op, b, a), number(op, 0)), number(op, 1));
}

static Size at_most(Op *op, Size a, Size b)
{
    return surely_at_most(op, a, b) ? result_number(op, 1, a, b) : less(op, a, plus_number(op, b, 1));
}

static const Dim *other_operand(const Dim *dim, DimKind kind, int64_t value)
{
    for (int i = 0; dim->kind == kind && i < 2; i++)
        if (dim_is(dim->operands[i], value))
            return dim->operands[1 - i];
    return NULL;
}

const Dim *comparison_margin(const Dim *truth)
{
    const Dim *capped = other_operand(truth, DIM_MIN, 1);
    const Dim *margin = capped ? other_operand(capped, DIM_MAX, 0) : NULL;
    return margin ? margin : capped;
}

static Size different(Op *op, Size a, Size b)
{
    if (a.dim == b.dim)
        return result_number(op, 0, a, b);
    if (surely_differs(op, a, b))
        return result_number(op, 1, a, b);
    return minimum(op, absolute(op, minus(op, a, b)), number(op, 1));
}

static Size opposite(Op *op, Size truth)
{
    return minus(op, number(op, 1), truth);
}

static Size truncating_divide(Op *op, Size a, Size b)
{
    Size zero = number(op, 0);
    if (size_is(b, 0))
        return unknown_result(op);
    if (is_number(b) && number_of(b) < 0)
        return negated(op, truncating_divide(op, a, negated(op, b)));
    if (dim_exact_quotient(op_pool(op), a.dim, b.dim))
        return floor_divide(op, a, b);
    if (!surely_at_most(op, zero, b))
        return unknown_result(op);
    if (surely_at_most(op, zero, a))
        return floor_divide(op, a, b);
    if (surely_at_most(op, a, zero))
        return ceil_divide(op, a, b);
    /* Above -b, rounding towards zero and rounding down differ only in that the latter can give -1. */
    if (surely_less(op, negated(op, b), a))
        return maximum(op, floor_divide(op, a, b), zero);
    return maximum(op, floor_divide(op, a, b), minimum(op, ceil_divide(op, a, b), zero));
}

static Size power(Op *op, Size base, Size exponent)
{
    if (!is_number(exponent) || number_of(exponent) < 0 || number_of(exponent) > (is_number(base) ? 62 : 4))
        return unknown_result(op);
    Size result = result_number(op, 1, base, exponent);
    for (int64_t i = 0; i < number_of(exponent); i++)
        result = times(op, result, base);
    /* The kernel may go through a double. */
    bool inexact = is_number(result) &&
                   (number_of(result) > INT64_C(1) << 53 || number_of(result) < -(INT64_C(1) << 53));
    return inexact ? unknown_result(op) : result;
}

static Size shift(Op *op, Operation operation, Size a, Size b)
{
    if (!is_number(b) || number_of(b) < 0 || number_of(b) > 30)
        return unknown_result(op);
    Size factor = result_number(op, INT64_C(1) << number_of(b), b, b);
    return operation == OPERATION_SHIFT_LEFT ? times(op, a, factor) : floor_divide(op, a, factor);
}

static Size bitwise(Op *op, Operation operation, Size a, Size b)
{
    if (!is_number(a) || !is_number(b))
        return unknown_result(op);
    int64_t x = number_of(a), y = number_of(b);
    return result_number(op,
                         operation == OPERATION_BIT_AND  ? x & y
                         : operation == OPERATION_BIT_OR ? x | y
                                                         : x ^ y,
                         a, b);
}

Size integer_operation(Op *op, Operation operation, Size a, Size b)
{
    switch (operation) {
    case OPERATION_ADD:
        return plus(op, a, b);
    case OPERATION_SUBTRACT:
        return minus(op, a, b);
    case OPERATION_MULTIPLY:
        return times(op, a, b);
    case OPERATION_DIVIDE:
        return truncating_divide(op, a, b);
    case OPERATION_MODULO:
        return size_is(b, 0) ? unknown_result(op) : modulo(op, a, b);
    case OPERATION_REMAINDER:
        return size_is(b, 0) ? unknown_result(op) : minus(op, a, times(op, b, truncating_divide(op, a, b)));
    case OPERATION_POWER:
        return power(op, a, b);
    case OPERATION_MINIMUM:
        return minimum(op, a, b);
    case OPERATION_MAXIMUM:
        return maximum(op, a, b);
    case OPERATION_BIT_AND:
    case OPERATION_BIT_OR:
    case OPERATION_BIT_XOR:
        return bitwise(op, operation, a, b);
    case OPERATION_SHIFT_LEFT:
    case OPERATION_SHIFT_RIGHT:
        return shift(op, operation, a, b);
    case OPERATION_EQUAL:
        return opposite(op, different(op, a, b));
    case OPERATION_DIFFERENT:
        return different(op, a, b);
    case OPERATION_LESS:
        return less(op, a, b);
    case OPERATION_AT_MOST:
        return at_most(op, a, b);
    case OPERATION_GREATER:
        return less(op, b, a);
    case OPERATION_AT_LEAST:
        return at_most(op, b, a);
    }
    return unknown_result(op);
}

static Bounds range_of(ElementType element)
{
    int bits = element_bits(element);
    if (element == ELEMENT_BOOL)
        return (Bounds){0, 1};
    if (bits == 0 || bits == 64)
        return element == ELEMENT_UINT64 ? BOUNDS_SIZE : BOUNDS_ANY;
    if (element_is_signed(element))
        return (Bounds){-(INT64_C(1) << (bits - 1)), (INT64_C(1) << (bits - 1)) - 1};
    return (Bounds){0, (INT64_C(1) << bits) - 1};
}

Size unknown_integer(Op *op, ElementType element)
{
    return unknown_between(op, range_of(element));
}

Size integer_as(Op *op, Size value, ElementType element)
{
    Bounds range = range_of(element), bounds = value.dim->bounds[ALWAYS];
    int bits = element_bits(element);
    if (bounds.low >= range.low && bounds.high <= range.high)
        return value;
    if (element == ELEMENT_BOOL)
        return different(op, value, number(op, 0));
    if (is_number(value) && bits < 64) {
        int64_t low_bits = number_of(value) & ((INT64_C(1) << bits) - 1);
        return result_number(op, low_bits > range.high ? low_bits - (INT64_C(1) << bits) : low_bits, value,
                             value);
    }
    bool fits = bits >= 32 && (element_is_signed(element) || bounds.low >= 0);
    return fits ? value : unknown_integer(op, element);
}

/* Whether the condition is a < b or a <= b. */
static bool orders(Op *op, Size condition, Size a, Size b)
{
    return condition.dim == less(op, a, b).dim || condition.dim == at_most(op, a, b).dim;
}

Size choose(Op *op, Size condition, Size a, Size b)
{
    if (a.dim == b.dim)
        return b;
    if (is_number(condition)) {
        Size chosen = size_is(condition, 0) ? b : a;
        return size_is_assumed(condition) ? derived(op, chosen.dim, chosen, condition) : chosen;
    }
    if (orders(op, condition, a, b))
        return minimum(op, a, b);
    if (orders(op, condition, b, a))
        return maximum(op, a, b);
    Bounds x = a.dim->bounds[ALWAYS], y = b.dim->bounds[ALWAYS];
    /* A negative number is a code, such as Reshape's -1, and must not pass for a size inside an expression.
     */
    if (x.high >= 0 && y.high >= 0) {
        Size sum = plus(op, b, times(op, condition, minus(op, a, b)));
        if (!sum.dim->hidden && sum.dim->weight <= LONGEST_CHOICE)
            return sum;
    }
    return unknown_between(op, (Bounds){x.low < y.low ? x.low : y.low, x.high > y.high ? x.high : y.high});
}
