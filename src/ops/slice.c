/* Operators that cut tensors: Slice and Split. */
#include <inttypes.h>

#include "ops/elements.h"
#include "ops/families.h"
#include "ops/scalar.h"

/* Which elements an output takes: along each axis, from `starts` by `steps`. */
typedef struct {
    int64_t starts[LIMIT_RANK], steps[LIMIT_RANK];
} Stride;

static void take_everything(Stride *stride)
{
    for (int i = 0; i < LIMIT_RANK; i++) {
        stride->starts[i] = 0;
        stride->steps[i] = 1;
    }
}

/* After set_output. `stride` is NULL if it is not known. */
static void take_elements(Op *op, int index, Shape shape, const Stride *stride)
{
    Elements x;
    NewElements y;
    if (!stride || !known_elements(op, 0, &x) || !new_elements(op, input_type(op, 0), shape, &y)) {
        keep_uniform(op, index, 0);
        return;
    }
    for (int position = 0; position < y.layout.count; position++) {
        int source = 0;
        for (int i = 0; i < shape.rank; i++)
            source += (stride->starts[i] + stride->steps[i] * coordinate(&y.layout, position, i)) *
                      x.layout.strides[i];
        copy_element(&y, position, &x, source);
    }
    set_output_elements(op, index, &y);
}

/* Exporters write the largest integer of either width for "to the end". */
static bool is_far(Size index, Size size, int direction)
{
    if (!is_number(index))
        return false;
    int64_t far = is_number(size) && number_of(size) > INT32_MAX ? INT64_MAX : INT32_MAX;
    return direction > 0 ? number_of(index) >= far : number_of(index) <= -far;
}

/* An index counted from the end if negative, and then clamped to [low, high]. */
static Size slice_position(Op *op, Size index, Size size, Size low, Size high)
{
    if (is_far(index, size, 1))
        return high;
    if (is_far(index, size, -1))
        return low;
    Size zero = number(op, 0);
    if (surely_at_most(op, zero, index))
        return minimum(op, index, high);
    if (surely_less(op, index, zero))
        return minus(op, size, minimum(op, negated(op, index), minus(op, size, low)));
    if (index.dim->hidden)
        return unknown_between(op, (Bounds){number_of(low), high.dim->bounds[ALWAYS].high});
    Size counted = plus(op, index, times(op, size, integer_operation(op, OPERATION_LESS, index, zero)));
    return minimum(op, maximum(op, counted, low), high);
}

/* So many steps fit into a span that is not negative. */
static Size steps_within(Op *op, Size span, Size step, Size size)
{
    if (is_far(step, size, 1))
        return minimum(op, span, number(op, 1));
    return size_is(step, 1) ? span : ceil_divide(op, span, step);
}

/* These give the number of elements taken, and the first of them. */
static Size forward_length(Op *op, Size size, Size start, Size end, Size step, Size *first)
{
    Size zero = number(op, 0), last = slice_position(op, end, size, zero, size);
    *first = slice_position(op, start, size, zero, size);
    if (size_is(*first, 0))
        return steps_within(op, last, step, size);
    /* x[1::2] has n//2 elements whatever n is. */
    if (is_number(start) && is_number(step) && number_of(start) > 0 && number_of(start) < number_of(step) &&
        !is_far(step, size, 1))
        return ceil_divide(op, minus(op, last, start), step);
    if (is_number(start) && is_number(end) && number_of(start) > 0 && number_of(end) < 0 &&
        !is_far(start, size, 1) && !is_far(end, size, -1))
        return steps_within(op, maximum(op, minus(op, plus(op, size, end), start), zero), step, size);
    Size span = minus(op, last, *first);
    bool ordered = is_number(start) && is_number(end) && (number_of(start) < 0) == (number_of(end) < 0) &&
                   number_of(start) <= number_of(end);
    return steps_within(op, ordered || last.dim == size.dim ? span : maximum(op, span, zero), step, size);
}

static Size backward_length(Op *op, Size size, Size start, Size end, Size step, Size *first)
{
    Size zero = number(op, 0), top = plus_number(op, size, -1), before = number(op, -1);
    /* Of an empty axis not even the first element is taken. */
    *first = minimum(op, slice_position(op, start, size, zero, top), top);
    /* Going backwards, ONNX Runtime takes the largest integer too for "all the way". */
    bool to_front = size_is(end, INT32_MAX) || size_is(end, INT64_MAX);
    Size span = minus(op, *first, to_front ? before : slice_position(op, end, size, before, top));
    if (size_is(start, -1) && (to_front || is_far(end, size, -1)))
        span = size;
    return steps_within(op, span.dim == size.dim ? size : maximum(op, span, zero),
                        size_is(step, INT64_MIN) ? number(op, INT64_MAX) : negated(op, step), size);
}

static Size slice_length(Op *op, Size size, Size start, Size end, Size step, Size *first)
{
    if (size_is(step, 0))
        conflict(op, "a step cannot be 0");
    *first = number(op, 0);
    if (size_is(size, 0))
        return size;
    if (surely_at_most(op, *first, step))
        return forward_length(op, size, start, end, step, first);
    if (surely_less(op, step, *first))
        return backward_length(op, size, start, end, step, first);
    *first = unknown_size(op);
    return unknown_between(op, (Bounds){0, size.dim->bounds[ALWAYS].high});
}

static void require_as_many(Op *op, const char *name, int count, int starts)
{
    if (count >= 0 && starts >= 0 && count != starts)
        conflict(op, "it has %d starts but %d %s", starts, count, name);
}

/* [..., d, ...] -> [..., ceil((end - start) / step), ...], start and end being clamped to d */
static void slice(Op *op)
{
    if (op_opset(op) < 10) {
        required_attribute(op, "starts");
        required_attribute(op, "ends");
    }
    Shape x = input(op, 0);
    Values starts = attribute_or_list(op, "starts", 1), ends = attribute_or_list(op, "ends", 2);
    Values steps = attribute_or_list(op, "steps", 4);
    bool has_axes = has_list(op, "axes", 3), has_steps = has_list(op, "steps", 4);
    shape_operand(op, 3);
    Ints axes = attribute_or_input_ints(op, "axes", 3);
    require_as_many(op, "ends", ends.count, starts.count);
    require_as_many(op, "axes", has_axes ? axes.count : -1, starts.count);
    require_as_many(op, "steps", has_steps ? steps.count : -1, starts.count);
    if (!has_rank(x))
        return;
    int count = has_axes ? axes.count : starts.count;
    if (count < 0) {
        set_output(op, 0, unknown_of_rank(op, x.rank));
        return;
    }
    require_as_many(op, "ends", ends.count, count);
    require_as_many(op, "steps", has_steps ? steps.count : -1, count);
    axis_set(op, axes, x.rank, false);

    Size *sizes = COPY_ARRAY(op_scratch(op), Size, x.sizes, x.rank);
    Stride stride;
    bool fixed = true;
    take_everything(&stride);
    for (int i = 0; i < count; i++) {
        int at = axis_index(op, has_axes ? axes.items[i] : i, x.rank);
        Size first, step = has_steps ? entry_or_unknown(op, steps, i) : number(op, 1);
        sizes[at] = slice_length(op, x.sizes[at], entry_or_unknown(op, starts, i),
                                 entry_or_unknown(op, ends, i), step, &first);
        fixed &= is_number(first) && is_number(step);
        stride.starts[at] = number_of(first);
        stride.steps[at] = number_of(step);
    }
    set_output(op, 0, (Shape){x.rank, sizes});
    take_elements(op, 0, (Shape){x.rank, sizes}, fixed ? &stride : NULL);
}

static const Size *listed_parts(Op *op, Size whole)
{
    int count = output_count(op);
    Values parts =
        element_is_float(input_type(op, 1)) ? (Values){-1, NULL} : attribute_or_list(op, "split", 1);
    if (parts.count < 0) {
        Size *sizes = NEW_ARRAY(op_scratch(op), Size, count);
        for (int i = 0; i < count; i++)
            sizes[i] = unknown_size(op);
        return sizes;
    }
    if (parts.count != count)
        conflict(op, "it lists %d parts but has %d outputs", parts.count, count);
    because(op, "the parts must add up to the axis");
    require_equal(op, whole, sum_of(op, parts));
    return parts.items;
}

/* With num_outputs the last part may be shorter. */
static const Size *even_parts(Op *op, Size whole)
{
    int count = output_count(op);
    Size *sizes = NEW_ARRAY(op_scratch(op), Size, count), part;
    bool uneven = attribute(op, "num_outputs");
    if (uneven && required_int(op, "num_outputs") != count)
        malformed(op, "num_outputs is %" PRId64 " but it has %d outputs", required_int(op, "num_outputs"),
                  count);
    if (uneven) {
        part = ceil_divide(op, whole, number(op, count));
    } else {
        because(op, "the axis must divide evenly among the outputs");
        part = exact_divide(op, whole, number(op, count));
    }
    for (int i = 0; i < count; i++)
        sizes[i] = part;
    if (uneven) {
        sizes[count - 1] = minus(op, whole, times_number(op, part, count - 1));
        because(op, "something must be left for the last part");
        require_at_most(op, number(op, 1), sizes[count - 1]);
    }
    return sizes;
}

/* ONNX Runtime misses the lack of both unless it knows the size of the axis when it loads the model. */
static void require_one_way_to_split(Op *op, bool listed, Size whole)
{
    if (op_opset(op) < 18 || listed != (attribute(op, "num_outputs") != NULL))
        return;
    const char *need = "from opset 18 on it needs either a list of sizes or num_outputs, but has";
    if (listed || (is_number(whole) && !op_depends_on_values(op)))
        malformed(op, "%s %s", need, listed ? "both" : "neither");
    irregular(op, arena_format(op_scratch(op), "%s neither; strict checkers refuse that", need));
}

/* [..., d, ...] -> [..., p0, ...], [..., p1, ...], ... with p0 + p1 + ... = d */
static void split(Op *op)
{
    Shape x = input(op, 0);
    int64_t at = attribute_int(op, "axis", 0);
    bool listed = has_list(op, "split", 1);
    require_one_way_to_split(op, listed, axis(op, x, at));
    const Size *parts = (listed ? listed_parts : even_parts)(op, axis(op, x, at));
    if (!has_rank(x))
        return;
    Stride stride;
    bool fixed = true;
    take_everything(&stride);
    for (int i = 0; i < output_count(op); i++) {
        Shape y = with_axis(op, x, at, parts[i]);
        set_output(op, i, y);
        fixed &= is_number(parts[i]) && number_of(parts[i]) >= 0 && number_of(parts[i]) <= LIMIT_KNOWN_VALUES;
        take_elements(op, i, y, fixed ? &stride : NULL);
        if (fixed)
            stride.starts[axis_index(op, at, x.rank)] += number_of(parts[i]);
    }
}

/* Without a list of axes, the first axes are cut, one for each start. */
static AxisUse sliced_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    const Attribute *starts = site_attribute(site, "starts");
    int64_t count = starts ? starts->count : shape_fixed_count(operand_shape(site, 1));
    return along_listed(site, 3, axis, rank, AXIS_SELECTED,
                        count < 0 || axis < count ? AXIS_SELECTED : AXIS_APART);
}

const Meaning SLICING = {"data:f* sizes sizes axes sizes", sliced_axis, .result = RESULT_COPIED};
static const Meaning SPLITTING = {"data:f* sizes", selects_along_axis, .result = RESULT_COPIED};

static const Rule RULES[] = {
    {"Slice", 1, "T > T", slice, &SLICING},
    {"Slice", 10, "T index index index? index? > T", slice, &SLICING},
    {"Split", 1, "T _? > T...", split, &SPLITTING},
    {"Split", 2, "T > T...", split, &SPLITTING},
    {"Split", 13, "T i64? > T...", split, &SPLITTING},
};

RULE_FAMILY(SLICE_RULES, "", "Cutting", RULES);
