/* Operators that make axes longer: Concat and Pad. */
#include <string.h>

#include "ops/elements.h"
#include "ops/families.h"
#include "ops/scalar.h"

static bool join_elements(Op *op, Shape shape, int at)
{
    NewElements y;
    if (!worth_following(op, 0) || !new_elements(op, input_type(op, 0), shape, &y))
        return false;
    int offset = 0, row = y.layout.dims[at] * y.layout.strides[at];
    for (int i = 0; i < input_count(op); i++) {
        Elements x;
        if (!input_elements(op, i, &x))
            return false;
        if (x.layout.count == 0)
            continue;
        int part = x.layout.dims[at] * x.layout.strides[at];
        for (int source = 0; source < x.layout.count; source++)
            copy_element(&y, source / part * row + offset + source % part, &x, source);
        offset += part;
    }
    set_output_elements(op, 0, &y);
    return true;
}

static void join_extremes(Op *op, bool along_last_axis)
{
    if (!element_is_integer(input_type(op, 0)))
        return;
    Size *each = NEW_ARRAY(op_arena(op), Size, 2 * input_count(op)), least = {0}, greatest = {0};
    bool whole = true, columns = along_last_axis, any = false;
    for (int i = 0; i < input_count(op); i++) {
        const Size *extremes = usually_filled(input(op, i)) ? input_extremes(op, i) : NULL;
        whole &= extremes != NULL;
        columns = columns && size_is(axis(op, input(op, i), -1), 1);
        if (!extremes)
            continue;
        least = any ? minimum(op, least, extremes[0]) : extremes[0];
        greatest = any ? maximum(op, greatest, extremes[1]) : extremes[1];
        memcpy(each + 2 * i, extremes, 2 * sizeof(Size));
        any = true;
    }
    if (whole && any)
        set_output_extremes(op, 0, least, greatest);
    if (columns && any)
        set_output_columns(op, 0, each);
}

/* Whether the operand adds nothing along the axis, as an empty cache, or the [0] that starts a list. */
static bool adds_nothing(Shape part, int64_t index)
{
    if (part.rank == 1)
        return size_is(part.sizes[0], 0);
    return index >= -part.rank && index < part.rank &&
           size_is(part.sizes[index < 0 ? index + part.rank : index], 0);
}

/* The first operand of known rank that adds something, or else the one of the highest rank. */
static int leading_operand(const Op *op, int64_t index)
{
    int highest = 0;
    for (int i = 0; i < input_count(op); i++) {
        if (has_rank(input(op, i)) && !adds_nothing(input(op, i), index))
            return i;
        highest = input(op, i).rank > input(op, highest).rank ? i : highest;
    }
    return highest;
}

/*
 * [..., a, ...], [..., b, ...], ... -> [..., a + b + ..., ...]
 * The kernel passes over an empty operand, which therefore counts only as far as it is checked on loading.
 */
static void concat(Op *op)
{
    int64_t index = op_opset(op) < 4 ? attribute_int(op, "axis", 1) : required_int(op, "axis");
    Shape first = input(op, leading_operand(op, index));
    if (!has_rank(first))
        return;
    int at = axis_index(op, index, first.rank);
    Size *sizes = COPY_ARRAY(op_scratch(op), Size, first.sizes, first.rank);
    for (int i = 0, joined = 0; i < input_count(op); i++) {
        bool empty = adds_nothing(input(op, i), index);
        if (empty && input(op, i).rank != first.rank && op_depends_on_values(op))
            continue;
        Shape part = input_of_rank(op, i, first.rank);
        for (int j = 0; j < first.rank; j++) {
            if (j == at) {
                sizes[j] = joined++ ? plus(op, sizes[j], part.sizes[j]) : part.sizes[j];
            } else if (!empty || (is_number(sizes[j]) && is_number(part.sizes[j]))) {
                because(op, "the operands must agree on every axis but the joined one");
                sizes[j] = require_equal(op, sizes[j], part.sizes[j]);
            }
        }
    }
    Shape y = {first.rank, sizes};
    set_output(op, 0, y);
    if (!join_elements(op, y, at))
        join_extremes(op, at == y.rank - 1);
}

/* What the modes that copy from the data need of the part that negative pads leave. */
static void require_paddable(Op *op, const char *mode, Size size, Size before, Size after)
{
    Size zero = number(op, 0);
    if (strcmp(mode, "constant") == 0 || (size_is(before, 0) && size_is(after, 0)))
        return;
    Size kept = plus(op, size, plus(op, minimum(op, before, zero), minimum(op, after, zero)));
    Size widest = maximum(op, before, after);
    bool widens = surely_less(op, zero, widest);
    if (!widens && !(usually_filled(input(op, 0)) && surely_less(op, kept, size)))
        return;
    if (widens && strcmp(mode, "reflect") == 0) {
        because(op, "a reflected pad must be shorter than the axis");
        require_less(op, widest, kept);
    } else {
        because(op, "there must be an element to pad with");
        require_at_most(op, number(op, 1), kept);
    }
}

static bool has_other_empty_axis(Shape shape, int at)
{
    for (int i = 0; i < shape.rank; i++)
        if (i != at && size_is(shape.sizes[i], 0))
            return true;
    return false;
}

/* Lists of sizes are padded with a constant too. */
static void pad_list(Op *op, Shape shape, Size before)
{
    Elements x;
    NewElements y;
    if (shape.rank != 1 || !is_number(before) || !element_is_integer(input_type(op, 0)) ||
        !known_elements(op, 0, &x) || !new_elements(op, input_type(op, 0), shape, &y))
        return;
    Size filler = has_input(op, 2) ? input_scalar(op, 2) : number(op, 0);
    for (int i = 0; i < y.layout.count; i++) {
        bool inside = number_of(before) <= i && number_of(before) > i - x.layout.count;
        y.integers[i] = inside ? x.integers[i - number_of(before)] : filler;
    }
    set_output_elements(op, 0, &y);
}

/* [..., d, ...], [befores..., afters...] -> [..., before + d + after, ...] */
static void pad(Op *op)
{
    const char *name = op_opset(op) < 2 && !attribute(op, "pads") ? "paddings" : "pads";
    const char *mode = attribute_string(op, "mode", "constant");
    if (op_opset(op) < 11)
        required_attribute(op, name);
    shape_operand(op, 1);
    shape_operand(op, 3);
    /* ONNX Runtime also takes the pads as one row. */
    Values pads = input(op, 1).rank == 2 ? input_values(op, 1) : attribute_or_list(op, name, 1);
    Ints axes = input_ints(op, 3);
    Shape x = input(op, 0);
    if (pads.count >= 0 && pads.count % 2)
        conflict(op, "it needs two pads for each axis, but has %d", pads.count);
    if (pads.count >= 0 && !has_input(op, 3)) {
        because(op, "it needs two pads for each axis");
        x = input_of_rank(op, 0, pads.count / 2);
    }
    if (!has_rank(x))
        return;
    int count = has_input(op, 3) ? axes.count : x.rank;
    if (count < 0) {
        set_output(op, 0, unknown_of_rank(op, x.rank));
        return;
    }
    if (pads.count >= 0 && pads.count != 2 * count)
        conflict(op, "it needs two pads for each of its %d axes, but has %d", count, pads.count);
    axis_set(op, axes, x.rank, false);
    Size *sizes = COPY_ARRAY(op_scratch(op), Size, x.sizes, x.rank);
    for (int i = 0; i < count; i++) {
        int at = has_input(op, 3) ? axis_index(op, axes.items[i], x.rank) : i;
        Size before = entry_or_unknown(op, pads, i), after = entry_or_unknown(op, pads, count + i);
        if (!has_other_empty_axis(x, at))
            require_paddable(op, mode, x.sizes[at], before, after);
        if (!size_is(before, 0) || !size_is(after, 0))
            sizes[at] = plus(op, x.sizes[at], plus(op, before, after));
    }
    set_output(op, 0, (Shape){x.rank, sizes});
    if (pads.count == 2 && strcmp(mode, "constant") == 0)
        pad_list(op, (Shape){x.rank, sizes}, pads.items[0]);
}

static AxisUse joined_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    return along_axis(site, 1, axis, rank, AXIS_SELECTED);
}

static AxisUse padded_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    const Attribute *listed = site_attribute(site, "pads");
    const Fact *pads = operand_fact(site, 1);
    bool unpadded = listed ? listed->ints && listed->count == 2 * rank && !listed->ints[axis] &&
                                 !listed->ints[rank + axis]
                           : pads->integers && pads->value_count == 2 * rank &&
                                 size_is(pads->integers[axis], 0) && size_is(pads->integers[rank + axis], 0);
    if (site_operand(site, 3) != NO_ID)
        return along_listed(site, 3, axis, rank, AXIS_SELECTED, AXIS_APART);
    return unpadded ? AXIS_APART : AXIS_SELECTED;
}

static const Meaning JOINING = {"data:f*...", joined_axis};
const Meaning PADDING = {"data:f* sizes setting axes", padded_axis};

static const Rule RULES[] = {
    {"Concat", 1, "T... > T", concat, &JOINING},
    {"Pad", 1, "T > T", pad, &PADDING},
    {"Pad", 11, "T i64 T? > T", pad, &PADDING},
    {"Pad", 18, "T i64 T? index? > T", pad, &PADDING},
};

RULE_FAMILY(JOIN_RULES, "", "Joining and padding", RULES);
