/* Operators that select, encode or accumulate elements. Where the contents are known, so are the sizes. */
#include "ops/elements.h"
#include "ops/families.h"
#include "ops/scalar.h"

/* Some of so many. */
static Size part_of(Op *op, Size whole, int64_t at_least)
{
    Bounds bounds = whole.dim->bounds[ALWAYS];
    int64_t low = bounds.low > 0 ? at_least : 0;
    return low == bounds.high ? number(op, low) : unknown_between(op, (Bounds){low, bounds.high});
}

/* The positions of the elements that are not zero, or a count of -1 unless that is known of each. */
static Ints true_positions(Op *op, int index)
{
    Elements x;
    if (!known_elements(op, index, &x))
        return (Ints){-1, NULL};
    int64_t *positions = NEW_ARRAY(op_arena(op), int64_t, x.layout.count);
    Real zero = real_number(0, ELEMENT_FLOAT32, number(op, 0));
    int count = 0;
    for (int i = 0; i < x.layout.count; i++) {
        Size truth = x.integers ? integer_as(op, x.integers[i], ELEMENT_BOOL)
                                : compare_reals(op, OPERATION_DIFFERENT, x.reals[i], zero);
        if (!is_number(truth) || size_is_assumed(truth))
            return (Ints){-1, NULL};
        if (size_is(truth, 1))
            positions[count++] = i;
    }
    return (Ints){count, positions};
}

/* [d1, ..., dn] -> [n, the number of elements that are not zero] */
static void non_zero(Op *op)
{
    Shape x = input(op, 0);
    Size rank = has_rank(x) ? number(op, x.rank ? x.rank : 1) : unknown_size(op), all = element_count(op, x);
    Ints positions = true_positions(op, 0);
    const Size *value = positions.count < 0 ? uniform_value(op, 0) : NULL;
    Size count = positions.count >= 0 ? number(op, positions.count) : part_of(op, all, 0);
    bool every = value && is_number(*value) && !size_is(*value, 0);
    if (value && is_number(*value))
        count = every ? all : number(op, 0);
    Shape shape = SHAPE(rank, count);
    set_output(op, 0, shape);
    /* Before opset 11 had Range, this was how exporters counted. */
    if (every && x.rank == 1)
        set_output_extremes(op, 0, number(op, 0), plus_number(op, all, -1));

    Layout from;
    NewElements y;
    if (positions.count <= 0 || x.rank < 1 || !small_layout(x, &from) ||
        !new_elements(op, ELEMENT_INT64, shape, &y))
        return;
    for (int i = 0; i < y.layout.count; i++)
        y.integers[i] =
            number(op, coordinate(&from, positions.items[i % positions.count], i / positions.count));
    set_output_elements(op, 0, &y);
}

/* [..., d, ...], [c] -> [..., the number of true conditions, ...]; with no axis, of the flat data */
static void compress(Op *op)
{
    bool flat = !attribute(op, "axis");
    Shape x = flat ? SHAPE(element_count(op, input(op, 0))) : input(op, 0);
    int64_t at = attribute_int(op, "axis", 0);
    Size size = axis(op, x, at);
    Ints positions = true_positions(op, 1);
    while (is_number(size) && positions.count > 0 && positions.items[positions.count - 1] >= number_of(size))
        positions.count--;
    /* Conditions past the end of the axis are ignored: each true one counts if the axis reaches it. */
    Size count = positions.count < 0 ? part_of(op, minimum(op, size, element_count(op, input(op, 1))), 0)
                                     : number(op, 0);
    for (int i = 0; i < positions.count; i++)
        count = plus(op, count, integer_operation(op, OPERATION_LESS, number(op, positions.items[i]), size));
    Shape shape = with_axis(op, x, at, count);
    set_output(op, 0, shape);

    Elements data;
    NewElements y;
    if (x.rank != 1 || positions.count < 0 || !known_elements(op, 0, &data) ||
        !new_elements(op, input_type(op, 0), shape, &y))
        return;
    for (int i = 0; i < y.layout.count; i++)
        copy_element(&y, i, &data, positions.items[i]);
    set_output_elements(op, 0, &y);
}

/* 1 or 0, or -1 if it is not known. */
static int same_element(const Elements *x, int a, int b)
{
    if (x->integers)
        return is_number(x->integers[a]) && is_number(x->integers[b])
                   ? x->integers[a].dim == x->integers[b].dim
                   : -1;
    return x->reals[a].kind == REAL_NUMBER && x->reals[b].kind == REAL_NUMBER
               ? x->reals[a].number == x->reals[b].number
               : -1;
}

/* Or -1 if that is not known. */
static int count_distinct(Op *op)
{
    Elements x;
    if (!known_elements(op, 0, &x))
        return -1;
    int count = 0;
    for (int i = 0; i < x.layout.count; i++) {
        int seen = 0;
        for (int j = 0; j < i && !seen; j++)
            seen = same_element(&x, i, j);
        if (seen < 0)
            return -1;
        count += !seen;
    }
    return count;
}

/* [..., d, ...] -> [..., u, ...], [u], [d], [u]; with no axis, of the flat data */
static void unique(Op *op)
{
    Shape x = attribute(op, "axis") ? input(op, 0) : SHAPE(element_count(op, input(op, 0)));
    int64_t at = attribute_int(op, "axis", 0);
    Size size = axis(op, x, at);
    int distinct = x.rank == 1 ? count_distinct(op) : -1;
    Size count = distinct >= 0 ? number(op, distinct) : part_of(op, size, 1);
    set_output(op, 0, with_axis(op, x, at, count));
    set_output(op, 1, SHAPE(count));
    set_output(op, 2, SHAPE(size));
    set_output(op, 3, SHAPE(count));
}

/* [a..., b...], depth, [2] -> [a..., depth, b...] */
static void one_hot(Op *op)
{
    shape_operand(op, 1);
    Size depth = whole_scalar(op, 1);
    because(op, "the depth must be at least 1");
    require_at_most(op, number(op, 1), depth);
    Shape values = input_of_rank(op, 2, 1);
    because(op, "the values are one for off and one for on");
    require_equal(op, values.sizes[0], number(op, 2));
    set_output(
        op, 0,
        insert_axis(op, input_of_rank_between(op, 0, 1, LIMIT_RANK), attribute_int(op, "axis", -1), depth));
}

/* [..., M, N], k [] -> [..., M, N] */
static void trilu(Op *op)
{
    if (has_input(op, 1))
        input_scalar(op, 1);
    set_output(op, 0, input_of_rank_between(op, 0, 2, LIMIT_RANK));
}

static void accumulate_values(Op *op, Operation operation, int at)
{
    Elements x;
    NewElements y;
    if (!known_elements(op, 0, &x) || !new_elements(op, input_type(op, 0), input(op, 0), &y))
        return;
    bool reverse = attribute_flag(op, "reverse"), exclusive = attribute_flag(op, "exclusive");
    int back = reverse ? x.layout.strides[at] : -x.layout.strides[at];
    for (int step = 0; step < x.layout.count; step++) {
        int i = reverse ? x.layout.count - 1 - step : step;
        if (coordinate(&x.layout, i, at) == (reverse ? x.layout.dims[at] - 1 : 0))
            y.integers[i] = exclusive ? number(op, operation == OPERATION_MULTIPLY) : x.integers[i];
        else
            y.integers[i] = integer_as(
                op,
                integer_operation(op, operation, y.integers[i + back], x.integers[exclusive ? i + back : i]),
                input_type(op, 0));
    }
    set_output_elements(op, 0, &y);
}

/* [...], axis [] -> [...] */
static void accumulate(Op *op, Operation operation)
{
    Shape x = input_of_rank_between(op, 0, 1, LIMIT_RANK);
    Size index = input_scalar(op, 1);
    int at = is_number(index) && has_rank(x) ? axis_index(op, number_of(index), x.rank) : -1;
    set_output(op, 0, x);
    if (at < 0 || !element_is_integer(input_type(op, 0)))
        return;
    accumulate_values(op, operation, at);
    /* Summing ones is a way to count positions. */
    const Size *value = operation == OPERATION_ADD ? uniform_value(op, 0) : NULL;
    int64_t skipped = attribute_flag(op, "exclusive");
    if (value && size_is(*value, 1))
        set_output_extremes(op, 0, number(op, 1 - skipped), plus_number(op, x.sizes[at], -skipped));
}

static void cumulative_sum(Op *op)
{
    accumulate(op, OPERATION_ADD);
}

static void cumulative_product(Op *op)
{
    accumulate(op, OPERATION_MULTIPLY);
}

/* [T, B, ...] or [B, T, ...], [B] -> the same */
static void reverse_sequence(Op *op)
{
    Shape x = input_of_rank_between(op, 0, 2, LIMIT_RANK), lengths = input_of_rank(op, 1, 1);
    int batch = axis_index(op, attribute_int(op, "batch_axis", 1), 2);
    if (axis_index(op, attribute_int(op, "time_axis", 0), 2) == batch)
        conflict(op, "time_axis and batch_axis must differ");
    because(op, "there must be one length for each sample");
    require_equal(op, axis(op, x, batch), lengths.sizes[0]);
    const Size *extremes = usually_filled(x) ? input_extremes(op, 1) : NULL;
    if (extremes) {
        because(op, "no length can pass the time axis");
        require_at_most(op, extremes[1], axis(op, x, 1 - batch));
    }
    set_output(op, 0, x);
}

static AxisUse accumulated_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    return along_listed(site, 1, axis, rank, AXIS_COMBINED, AXIS_UNKNOWN);
}

static AxisUse reversed_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    (void)rank;
    return axis == site_int(site, "time_axis", 0) ? AXIS_SELECTED : AXIS_APART;
}

static const Meaning COMPRESSION = {"data:s* data:s"};
static const Meaning ACCUMULATION = {"data:f* axes", accumulated_axis, .result = RESULT_POSITIONS};
static const Meaning SEARCH = {"data:s*", .result = RESULT_POSITIONS};
static const Meaning ONE_HOT = {"data:a* sizes setting"};
static const Meaning REVERSAL = {"data:f* data:a", reversed_axis};
const Meaning TRIANGLE = {"data:a*cc setting"};

static const Rule RULES[] = {
    {"Compress", 9, "T bool > T", compress, &COMPRESSION},
    {"CumProd", 26, "T index > T", cumulative_product, &ACCUMULATION},
    {"CumSum", 11, "T index > T", cumulative_sum, &ACCUMULATION},
    {"NonZero", 9, "_ > i64", non_zero, &SEARCH},
    {"OneHot", 9, "_ _ T > T", one_hot, &ONE_HOT},
    {"ReverseSequence", 10, "T i64 > T", reverse_sequence, &REVERSAL},
    {"Trilu", 14, "T i64? > T", trilu, &TRIANGLE},
    {"Unique", 11, "T > T i64? i64? i64?", unique, &COMBINATION},
};

RULE_FAMILY(SELECT_RULES, "", "Selecting and accumulating", RULES);
