/* Elementwise operators of several tensors: arithmetic, comparisons, logic, Where and Clip. */
#include <string.h>

#include "ops/elements.h"
#include "ops/families.h"
#include "ops/scalar.h"

/* Before opset 7, B is stretched only if `broadcast` says so, and lines up with A from `axis`. */
static Shape old_broadcast(Op *op)
{
    Shape a = input(op, 0), b = input(op, 1);
    if (!attribute_flag(op, "broadcast")) {
        because(op, "before opset 7 the shapes must be equal unless broadcast is set");
        /* Exporters of the time took leading axes of size 1 for granted. */
        while (has_rank(b) && b.rank < a.rank && size_is(a.sizes[a.rank - b.rank - 1], 1))
            b = insert_axis(op, b, 0, number(op, 1));
        return require_same_shape(op, a, b);
    }
    if (!has_rank(a) || !has_rank(b) || shape_fixed_count(b) == 1)
        return a;
    int64_t first = attribute_int(op, "axis", a.rank - b.rank);
    if (first < 0 && attribute(op, "axis"))
        first += a.rank;
    if (first < 0 || first > a.rank - b.rank)
        conflict(op, "%s, of rank %d, does not fit into %s, of rank %d", input_name(op, 1), b.rank,
                 input_name(op, 0), a.rank);
    require_broadcasts_to(op, b, axes_between(op, a, first, first + b.rank));
    return a;
}

/* y = y (operation) x, where x is an input that broadcasts to y. */
static bool combine_input(Op *op, Operation operation, int index, NewElements *y)
{
    ElementType element = input_type(op, 0);
    Elements x;
    if (!input_elements(op, index, &x) || (y->integers && x.reals))
        return false;
    for (int i = 0; i < y->layout.count; i++) {
        int source = broadcast_source(&x.layout, &y->layout, i);
        if (index == 0) {
            copy_element(y, i, &x, source);
        } else if (y->integers) {
            y->integers[i] =
                integer_as(op, integer_operation(op, operation, y->integers[i], x.integers[source]), element);
        } else {
            Real other = x.reals ? x.reals[source] : real_of_integer(x.integers[source], element);
            y->reals[i] = real_operation(op, operation, element, y->reals[i], other);
        }
    }
    return true;
}

static bool combine_values(Op *op, Operation operation, Shape shape)
{
    NewElements y;
    if (!worth_following(op, 0) || !new_elements(op, input_type(op, 0), shape, &y))
        return false;
    for (int i = 0; i < input_count(op); i++)
        if (!combine_input(op, operation, i, &y))
            return false;
    set_output_elements(op, 0, &y);
    return true;
}

static bool compare_values(Op *op, Operation operation, Shape shape)
{
    Elements a, b;
    NewElements y;
    if (!worth_following(op, 0) || !new_elements(op, ELEMENT_BOOL, shape, &y) || !input_elements(op, 0, &a) ||
        !input_elements(op, 1, &b))
        return false;
    for (int i = 0; i < y.layout.count; i++) {
        int left = broadcast_source(&a.layout, &y.layout, i),
            right = broadcast_source(&b.layout, &y.layout, i);
        y.integers[i] = a.integers ? integer_operation(op, operation, a.integers[left], b.integers[right])
                                   : compare_reals(op, operation, a.reals[left], b.reals[right]);
    }
    set_output_elements(op, 0, &y);
    return true;
}

/* Whether broadcasting pairs every element of one with every element of the other. */
static bool all_pairs_meet(Shape a, Shape b)
{
    for (int i = 1; i <= a.rank && i <= b.rank; i++)
        if (!size_is(a.sizes[a.rank - i], 1) && !size_is(b.sizes[b.rank - i], 1))
            return false;
    return has_rank(a) && has_rank(b);
}

/* 1 if no element is negative, -1 if none is positive, else 0. */
static int sign_of_all(const Size *extremes)
{
    return extremes[0].dim->bounds[USUALLY].low >= 0 ? 1 : -(extremes[1].dim->bounds[USUALLY].high <= 0);
}

/* How the result moves with each operand: 1 up, -1 down, or 0 if that is not known. */
typedef struct {
    int with_a, with_b;
} Slopes;

static Slopes slopes_of(Operation operation, const Size *a, const Size *b)
{
    bool fixed_a = a[0].dim == a[1].dim, fixed_b = b[0].dim == b[1].dim;
    switch (operation) {
    case OPERATION_ADD:
    case OPERATION_MINIMUM:
    case OPERATION_MAXIMUM:
        return (Slopes){1, 1};
    case OPERATION_SUBTRACT:
    case OPERATION_GREATER:
    case OPERATION_AT_LEAST:
        return (Slopes){1, -1};
    case OPERATION_LESS:
    case OPERATION_AT_MOST:
        return (Slopes){-1, 1};
    case OPERATION_MULTIPLY:
        return (Slopes){fixed_a ? 1 : sign_of_all(b), fixed_b ? 1 : sign_of_all(a)};
    case OPERATION_DIVIDE:
        return (Slopes){fixed_a ? 1 : sign_of_all(b), fixed_b};
    default:
        return (Slopes){fixed_a, fixed_b};
    }
}

static void combine_extremes(Op *op, Operation operation)
{
    ElementType element = input_type(op, 0);
    /* Among floats only these keep whole numbers whole. */
    if (!element_is_integer(element) && (operation > OPERATION_MULTIPLY || element_bits(element) < 32))
        return;
    for (int i = 0; i < 2; i++)
        if (!input_fact(op, i)->extremes && !has_values(op, i))
            return;
    const Size *a = input_extremes(op, 0), *b = a ? input_extremes(op, 1) : NULL;
    if (!b || (a[0].dim != a[1].dim && b[0].dim != b[1].dim && !all_pairs_meet(input(op, 0), input(op, 1))))
        return;
    Slopes slopes = slopes_of(operation, a, b);
    if (!slopes.with_a || !slopes.with_b)
        return;
    Size ends[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = integer_operation(op, operation, a[slopes.with_a > 0 ? i : 1 - i],
                                    b[slopes.with_b > 0 ? i : 1 - i]);
        if (integer_as(op, ends[i], element_is_integer(element) ? element : ELEMENT_INT32).dim != ends[i].dim)
            return;
    }
    set_output_extremes(op, 0, ends[0], ends[1]);
}

static void follow(Op *op, Operation operation, Shape shape)
{
    if (!(is_comparison(operation) ? compare_values : combine_values)(op, operation, shape) &&
        input_count(op) == 2)
        combine_extremes(op, operation);
}

/* A, B -> their broadcast */
static void binary(Op *op, Operation operation)
{
    bool old = op_opset(op) < 7;
    Shape y = old ? old_broadcast(op) : broadcast(op, input(op, 0), input(op, 1));
    set_output(op, 0, y);
    if (!old || (has_rank(y) && input(op, 1).rank <= y.rank && !attribute(op, "axis")))
        follow(op, operation, y);
}

/* Any number of tensors -> their broadcast; before opset 8 their one shape */
static Shape common_shape(Op *op)
{
    Shape y = input(op, 0);
    for (int i = 1; i < input_count(op); i++)
        y = (op_opset(op) < 8 ? require_same_shape : broadcast)(op, y, input(op, i));
    set_output(op, 0, y);
    return y;
}

static void variadic(Op *op, Operation operation)
{
    follow(op, operation, common_shape(op));
}

static void mean(Op *op)
{
    common_shape(op);
}

#define RULE_FOR(name, form, operation)  \
    static void name(Op *op)             \
    {                                    \
        form(op, OPERATION_##operation); \
    }

RULE_FOR(add, binary, ADD)
RULE_FOR(subtract, binary, SUBTRACT)
RULE_FOR(multiply, binary, MULTIPLY)
RULE_FOR(divide, binary, DIVIDE)
RULE_FOR(power, binary, POWER)
RULE_FOR(equal, binary, EQUAL)
RULE_FOR(less, binary, LESS)
RULE_FOR(at_most, binary, AT_MOST)
RULE_FOR(greater, binary, GREATER)
RULE_FOR(at_least, binary, AT_LEAST)
RULE_FOR(both, binary, MINIMUM)
RULE_FOR(either, binary, MAXIMUM)
RULE_FOR(different, binary, DIFFERENT)
RULE_FOR(bit_and, binary, BIT_AND)
RULE_FOR(bit_or, binary, BIT_OR)
RULE_FOR(bit_xor, binary, BIT_XOR)
RULE_FOR(sum, variadic, ADD)
RULE_FOR(least, variadic, MINIMUM)
RULE_FOR(greatest, variadic, MAXIMUM)

static void mod(Op *op)
{
    binary(op, attribute_flag(op, "fmod") ? OPERATION_REMAINDER : OPERATION_MODULO);
}

static void bit_shift(Op *op)
{
    required_attribute(op, "direction");
    bool left = strcmp(attribute_string(op, "direction", ""), "LEFT") == 0;
    binary(op, left ? OPERATION_SHIFT_LEFT : OPERATION_SHIFT_RIGHT);
}

/* X, slope -> their broadcast; before opset 7 the slope is one for each channel */
static void prelu(Op *op)
{
    bool keeps_shape = op_opset(op) < 7 || !has_rank(input(op, 1));
    set_output(op, 0, keeps_shape ? input(op, 0) : broadcast(op, input(op, 0), input(op, 1)));
}

static bool choose_values(Op *op, Shape shape)
{
    Elements condition, a, b;
    NewElements y;
    if (!(has_values(op, 1) || has_values(op, 2)) || !new_elements(op, input_type(op, 1), shape, &y) ||
        !input_elements(op, 0, &condition) || !input_elements(op, 1, &a) || !input_elements(op, 2, &b))
        return false;
    for (int i = 0; i < y.layout.count; i++) {
        Size truth = condition.integers[broadcast_source(&condition.layout, &y.layout, i)];
        int left = broadcast_source(&a.layout, &y.layout, i),
            right = broadcast_source(&b.layout, &y.layout, i);
        if (y.integers)
            y.integers[i] = choose(op, truth, a.integers[left], b.integers[right]);
        else if (is_number(truth) && !size_is_assumed(truth))
            y.reals[i] = size_is(truth, 0) ? b.reals[right] : a.reals[left];
    }
    set_output_elements(op, 0, &y);
    return true;
}

/* condition, X, Y -> their broadcast */
static void where(Op *op)
{
    Shape y = broadcast(op, input(op, 0), broadcast(op, input(op, 1), input(op, 2)));
    set_output(op, 0, y);
    if (choose_values(op, y) || !element_is_integer(input_type(op, 1)))
        return;
    const Size *truth = uniform_value(op, 0);
    if (truth && is_number(*truth))
        keep_extremes(op, 0, size_is(*truth, 0) ? 2 : 1);
}

static void clip_extremes(Op *op)
{
    const Size *extremes = input_fact(op, 0)->extremes;
    if (!extremes || !element_is_integer(input_type(op, 0)))
        return;
    Size ends[2] = {extremes[0], extremes[1]};
    for (int i = 0; i < 2; i++) {
        if (has_input(op, 1))
            ends[i] = maximum(op, ends[i], input_scalar(op, 1));
        if (has_input(op, 2))
            ends[i] = minimum(op, ends[i], input_scalar(op, 2));
    }
    set_output_extremes(op, 0, ends[0], ends[1]);
}

static void clip_by_attribute(Op *op, const char *name, Operation operation, NewElements *y)
{
    if (!y->reals || !attribute(op, name))
        return;
    Real limit = real_number(attribute_float(op, name, 0), input_type(op, 0), number(op, 0));
    for (int i = 0; i < y->layout.count; i++)
        y->reals[i] = real_operation(op, operation, input_type(op, 0), y->reals[i], limit);
}

/* [...], min [], max [] -> [...]; before opset 11 the limits are attributes */
static void clip(Op *op)
{
    bool scalars = true;
    for (int i = 1; i < input_count(op); i++) {
        if (!has_input(op, i))
            continue;
        because(op, "a limit must be a single number");
        require_equal(op, element_count(op, input_of_rank_between(op, i, 0, 1)), number(op, 1));
        scalars &= shape_fixed_count(input(op, i)) == 1;
    }
    set_output(op, 0, input(op, 0));
    clip_extremes(op);

    NewElements y;
    if (!scalars || !has_values(op, 0) || !new_elements(op, input_type(op, 0), input(op, 0), &y))
        return;
    for (int i = 0; i < input_count(op); i++)
        if (has_input(op, i) && !combine_input(op, i == 1 ? OPERATION_MAXIMUM : OPERATION_MINIMUM, i, &y))
            return;
    clip_by_attribute(op, "min", OPERATION_MAXIMUM, &y);
    clip_by_attribute(op, "max", OPERATION_MINIMUM, &y);
    set_output_elements(op, 0, &y);
}

static const Meaning COMPARISON = {"data:a*...", .result = RESULT_COMPARED, .any_rank = true};

static const Rule RULES[] = {
    {"Add", 1, "T T > T", add, &ELEMENTWISE},
    {"And", 1, "bool bool > bool", both, &ELEMENTWISE},
    {"BitShift", 11, "T T > T", bit_shift, &ELEMENTWISE},
    {"BitwiseAnd", 18, "T T > T", bit_and, &ELEMENTWISE},
    {"BitwiseOr", 18, "T T > T", bit_or, &ELEMENTWISE},
    {"BitwiseXor", 18, "T T > T", bit_xor, &ELEMENTWISE},
    {"Clip", 1, "T > T", clip, &ELEMENTWISE_WITH_SETTINGS},
    {"Clip", 11, "T T? T? > T", clip, &ELEMENTWISE_WITH_SETTINGS},
    {"Div", 1, "T T > T", divide, &ELEMENTWISE},
    {"Equal", 1, "T T > bool", equal, &COMPARISON},
    {"Greater", 1, "T T > bool", greater, &COMPARISON},
    {"GreaterOrEqual", 12, "T T > bool", at_least, &COMPARISON},
    {"Less", 1, "T T > bool", less, &COMPARISON},
    {"LessOrEqual", 12, "T T > bool", at_most, &COMPARISON},
    {"Max", 1, "T... > T", greatest, &ELEMENTWISE},
    {"Mean", 1, "T... > T", mean, &ELEMENTWISE},
    {"Min", 1, "T... > T", least, &ELEMENTWISE},
    {"Mod", 10, "T T > T", mod, &ELEMENTWISE},
    {"Mul", 1, "T T > T", multiply, &ELEMENTWISE},
    {"Or", 1, "bool bool > bool", either, &ELEMENTWISE},
    {"PRelu", 1, "T T > T", prelu, &ELEMENTWISE},
    {"Pow", 1, "T T > T", power, &ELEMENTWISE},
    {"Pow", 12, "T _ > T", power, &ELEMENTWISE},
    {"Sub", 1, "T T > T", subtract, &ELEMENTWISE},
    {"Sum", 1, "T... > T", sum, &ELEMENTWISE},
    {"Where", 9, "bool T T > T", where, &ELEMENTWISE},
    {"Xor", 1, "bool bool > bool", different, &ELEMENTWISE},
};

RULE_FAMILY(BINARY_RULES, "", "Arithmetic, comparisons and logic", RULES);
