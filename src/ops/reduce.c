/* Reductions along axes, and the search for the largest elements. */
#include "ops/elements.h"
#include "ops/families.h"
#include "ops/scalar.h"

static Shape reduced_shape(Op *op, Shape x, uint64_t axes, bool keeps_axes)
{
    Size *sizes = new_sizes(op, x.rank);
    int rank = 0;
    for (int i = 0; i < x.rank; i++) {
        if (!has_axis(axes, i))
            sizes[rank++] = x.sizes[i];
        else if (keeps_axes)
            sizes[rank++] = number(op, 1);
    }
    return (Shape){rank, sizes};
}

static Shape reduced_along_unknown_axes(Op *op, Shape x, bool keeps_axes)
{
    if (!keeps_axes) {
        /* Of several axes, two may be the same one. */
        bool one = shape_fixed_count(input(op, 1)) == 1 && x.rank > 0;
        return one ? unknown_of_rank(op, x.rank - 1) : UNKNOWN_SHAPE;
    }
    Size *sizes = new_sizes(op, x.rank);
    for (int i = 0; i < x.rank; i++)
        sizes[i] = size_is(x.sizes[i], 1) ? x.sizes[i] : unknown_size(op);
    return (Shape){x.rank, sizes};
}

/*
 * [..., d, ...] -> [..., 1, ...], or without that axis; with no axes, along all.
 * Gives the result with its axes kept, or an unknown shape if they are not known.
 */
static Shape reduce_shape(Op *op)
{
    Shape x = input(op, 0);
    bool keeps_axes = attribute_int(op, "keepdims", 1), listed = has_list(op, "axes", 1);
    shape_operand(op, 1);
    Ints axes = attribute_or_input_ints(op, "axes", 1);
    bool all = !listed && !attribute_flag(op, "noop_with_empty_axes");
    if (!has_rank(x)) {
        if (all && !keeps_axes)
            set_output(op, 0, SCALAR);
        return UNKNOWN_SHAPE;
    }
    if (listed && axes.count < 0) {
        set_output(op, 0, reduced_along_unknown_axes(op, x, keeps_axes));
        return UNKNOWN_SHAPE;
    }
    uint64_t set = all ? UINT64_MAX : axis_set(op, axes, x.rank, true);
    Shape y = reduced_shape(op, x, set, keeps_axes);
    set_output(op, 0, y);
    return keeps_axes ? y : reduced_shape(op, x, set, true);
}

static void reduce(Op *op)
{
    reduce_shape(op);
}

/* Floats are summed and multiplied in an order of the kernel's choice, which only whole numbers survive. */
static bool is_whole(Real value)
{
    return value.kind == REAL_RATIO ? value.denominator == 1
                                    : value.kind == REAL_NUMBER && value.number > -0x1p24 &&
                                          value.number < 0x1p24 && value.number == (double)(int)value.number;
}

static Real fold_reals(Op *op, Operation operation, Real a, Real b)
{
    bool picks = operation == OPERATION_MINIMUM || operation == OPERATION_MAXIMUM;
    return picks || (is_whole(a) && is_whole(b)) ? real_operation(op, operation, input_type(op, 0), a, b)
                                                 : UNKNOWN_REAL;
}

static bool fold_values(Op *op, Operation operation, Shape kept)
{
    Elements x;
    NewElements y;
    if (!known_elements(op, 0, &x) || !new_elements(op, input_type(op, 0), kept, &y))
        return false;
    bool started[LIMIT_KNOWN_VALUES] = {false};
    for (int source = 0; source < x.layout.count; source++) {
        int i = broadcast_source(&y.layout, &x.layout, source);
        if (!started[i])
            copy_element(&y, i, &x, source);
        else if (y.integers)
            y.integers[i] = integer_as(
                op, integer_operation(op, operation, y.integers[i], x.integers[source]), input_type(op, 0));
        else
            y.reals[i] = fold_reals(op, operation, y.reals[i], x.reals[source]);
        started[i] = true;
    }
    for (int i = 0; i < y.layout.count && x.layout.count == 0; i++) {
        if (!y.integers || (operation != OPERATION_ADD && operation != OPERATION_MULTIPLY))
            return false;
        y.integers[i] = number(op, operation == OPERATION_MULTIPLY);
    }
    set_output_elements(op, 0, &y);
    return true;
}

static void fold_extremes(Op *op, Operation operation, Shape kept)
{
    Shape x = input(op, 0);
    const Size *extremes = input_fact(op, 0)->extremes;
    if (!extremes || !has_rank(kept) || !usually_filled(x) || !element_is_integer(input_type(op, 0)) ||
        operation == OPERATION_MULTIPLY)
        return;
    bool uniform = extremes[0].dim == extremes[1].dim;
    if (!uniform && (operation == OPERATION_ADD || shape_fixed_count(kept) != 1))
        return;
    Size value = extremes[operation == OPERATION_MAXIMUM];
    for (int i = 0; i < x.rank && operation == OPERATION_ADD; i++)
        if (kept.sizes[i].dim != x.sizes[i].dim)
            value = times(op, value, x.sizes[i]);
    value = integer_as(op, value, input_type(op, 0));
    /* The least and the greatest of no elements are something else. */
    if (operation == OPERATION_ADD || surely_less(op, number(op, 0), element_count(op, x)))
        set_output_extremes(op, 0, derived(op, value.dim, value, value),
                            derived(op, value.dim, value, value));
}

static void fold(Op *op, Operation operation)
{
    Shape kept = reduce_shape(op);
    if (!fold_values(op, operation, kept))
        fold_extremes(op, operation, kept);
}

static void reduce_sum(Op *op)
{
    fold(op, OPERATION_ADD);
}

static void reduce_product(Op *op)
{
    fold(op, OPERATION_MULTIPLY);
}

static void reduce_min(Op *op)
{
    fold(op, OPERATION_MINIMUM);
}

static void reduce_max(Op *op)
{
    fold(op, OPERATION_MAXIMUM);
}

/* [..., d, ...] -> [..., 1, ...], or without that axis */
static void arg_extreme(Op *op)
{
    Shape x = input(op, 0);
    int64_t at = attribute_int(op, "axis", 0);
    set_output(op, 0,
               attribute_int(op, "keepdims", 1) ? with_axis(op, x, at, number(op, 1))
                                                : without_axis(op, x, at));
}

/* [..., d, ...], [1] -> [..., k, ...] twice, with k <= d */
static void top_k(Op *op)
{
    Shape x = input(op, 0);
    int64_t at = attribute_int(op, "axis", -1);
    shape_operand(op, 1);
    input_of_rank_between(op, 1, 1, 1);
    Size k = op_opset(op) < 10 ? number(op, required_int(op, "k")) : input_scalar(op, 1);
    because(op, "the axis must have at least k elements");
    require_at_most(op, k, axis(op, x, at));
    set_output(op, 0, with_axis(op, x, at, k));
    set_output(op, 1, with_axis(op, x, at, k));
}

/* The axes are an attribute at first, and an operand from that opset on. */
#define REDUCTION(name, opset, rule, meaning)       \
    {name, 1, "T > T", rule, &(meaning)},           \
    {                                               \
        name, opset, "T i64? > T", rule, &(meaning) \
    }

static AxisUse searched_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    return along_axis(site, 0, axis, rank, AXIS_COMBINED);
}

static AxisUse reduced_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    return along_listed(site, 1, axis, rank, AXIS_COMBINED,
                        site_int(site, "noop_with_empty_axes", 0) ? AXIS_APART : AXIS_COMBINED);
}

const Meaning REDUCING = {"data:f* axes", reduced_axis};
static const Meaning SUMMING = {"data:f* axes", reduced_axis, .result = RESULT_SUMMED};
static const Meaning EXTREME_POSITION = {"data:f*", searched_axis, .result = RESULT_COMPARED};
static const Meaning RANKING = {"data:f* sizes", combines_along_axis};

static const Rule RULES[] = {
    {"ArgMax", 1, "T > i64", arg_extreme, &EXTREME_POSITION},
    {"ArgMin", 1, "T > i64", arg_extreme, &EXTREME_POSITION},
    REDUCTION("ReduceL1", 18, reduce, SUMMING),
    REDUCTION("ReduceL2", 18, reduce, REDUCING),
    REDUCTION("ReduceLogSum", 18, reduce, REDUCING),
    REDUCTION("ReduceLogSumExp", 18, reduce, REDUCING),
    REDUCTION("ReduceMax", 18, reduce_max, REDUCING),
    REDUCTION("ReduceMean", 18, reduce, REDUCING),
    REDUCTION("ReduceMin", 18, reduce_min, REDUCING),
    REDUCTION("ReduceProd", 18, reduce_product, REDUCING),
    REDUCTION("ReduceSum", 13, reduce_sum, SUMMING),
    REDUCTION("ReduceSumSquare", 18, reduce, SUMMING),
    {"TopK", 1, "T > T i64", top_k, &RANKING},
    {"TopK", 10, "T i64 > T i64", top_k, &RANKING},
};

RULE_FAMILY(REDUCE_RULES, "", "Reductions", RULES);
