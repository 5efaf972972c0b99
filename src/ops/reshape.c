/* Operators that read a shape, or give the same elements another one. */
#include <inttypes.h>

#include "ops/elements.h"
#include "ops/families.h"
#include "ops/scalar.h"

static int clamped_axis(int64_t index, int rank)
{
    index = index < 0 ? index + rank : index;
    return index < 0 ? 0 : index > rank ? rank : index;
}

/* [d0, ..., dn] -> [end - start], holding those sizes */
static void shape_rule(Op *op)
{
    Shape x = input(op, 0);
    if (!has_rank(x)) {
        set_output(op, 0, unknown_of_rank(op, 1));
        return;
    }
    int start = clamped_axis(attribute_int(op, "start", 0), x.rank);
    int end = clamped_axis(attribute_int(op, "end", x.rank), x.rank);
    int count = end > start ? end - start : 0;
    set_output(op, 0, SHAPE(number(op, count)));
    set_output_values(op, 0, (Values){count, count ? x.sizes + start : NULL});
}

/* [...] -> [], holding the number of elements */
static void size_rule(Op *op)
{
    Size count = element_count(op, input(op, 0));
    set_output(op, 0, SCALAR);
    set_output_values(op, 0, (Values){1, &count});
}

/* A value that may turn out to be -1, or 0 for "copy", is no size yet. */
static bool may_be_code(Size entry)
{
    return entry.dim->hidden && entry.dim->bounds[ALWAYS].low < 0;
}

static Size copied_size(Op *op, Shape x, int index)
{
    if (has_rank(x) && index >= x.rank)
        conflict(op, "entry %d of the target is 0, which copies that axis, but %s has rank %d", index,
                 input_name(op, 0), x.rank);
    return axis(op, x, index);
}

/* Takes the sizes that both have out of both, so that what is left is shorter to divide and to read. */
static Size uncommon_count(Op *op, Shape shape, Shape other)
{
    Size count = number(op, 1);
    uint64_t used = 0;
    for (int i = 0; i < shape.rank; i++) {
        bool common = false;
        for (int j = 0; j < other.rank && !common && !is_number(shape.sizes[i]); j++) {
            common = !has_axis(used, j) && other.sizes[j].dim == shape.sizes[i].dim;
            used |= (uint64_t)common << j;
        }
        if (!common)
            count = times(op, count, shape.sizes[i]);
    }
    return count;
}

/* What is left of x for the one entry that is -1, the others being `given`. */
static Size remaining_size(Op *op, Shape x, Shape given)
{
    if (!has_rank(x))
        return unknown_size(op);
    Size rest = uncommon_count(op, given, x), count = uncommon_count(op, x, given);
    if (size_is(rest, 0)) {
        because(op, "a target with a size of 0 holds no elements");
        require_equal(op, element_count(op, x), rest);
        return unknown_size(op);
    }
    because(op, "the elements must divide evenly by the rest of the target");
    return exact_divide(op, count, rest);
}

/* Fills in the sizes that the target states, and gives the position of its -1, or else -1. */
static int read_target(Op *op, Values target, Size *sizes)
{
    bool copies = !attribute_flag(op, "allowzero");
    int open = -1, doubtful = -1, doubts = 0;
    for (int i = 0; i < target.count; i++) {
        Size entry = target.items[i];
        if (is_number(entry) && number_of(entry) < -1)
            conflict(op, "entry %d of the target is %" PRId64 ", which is no size", i, number_of(entry));
        if (size_is(entry, -1) && open >= 0)
            conflict(op, "entries %d and %d of the target are both -1", open, i);
        if (size_is(entry, -1))
            open = i;
        if (may_be_code(entry)) {
            doubtful = i;
            doubts++;
            entry = unknown_size(op);
        }
        sizes[i] = size_is(entry, 0) && copies ? copied_size(op, input(op, 0), i) : entry;
    }
    for (int i = 0; !copies && open >= 0 && i < target.count; i++)
        if (size_is(target.items[i], 0))
            conflict(op, "with allowzero, the target cannot have both 0 and -1");
    /* Whatever a lone unknown entry is, it must come to what -1 would. */
    return open < 0 && doubts == 1 ? doubtful : open;
}

/* Spares the usual case the history of both products. */
static bool same_count(Op *op, Shape a, Shape b)
{
    DimPool *pool = op_pool(op);
    const Dim *counts[] = {dim_constant(pool, 1), dim_constant(pool, 1)};
    for (int i = 0; i < a.rank + b.rank; i++)
        counts[i >= a.rank] =
            dim_multiply(pool, counts[i >= a.rank], (i < a.rank ? a.sizes[i] : b.sizes[i - a.rank]).dim);
    return counts[0] == counts[1];
}

/* [...], target -> target, where 0 copies an axis and -1 takes what is left */
static void reshape(Op *op)
{
    if (op_opset(op) < 5 && !has_input(op, 1))
        required_attribute(op, "shape");
    Shape x = input(op, 0);
    Values target = attribute_or_list(op, "shape", 1);
    if (target.count < 0) {
        if (shape_fixed_count(input(op, 1)) >= 0)
            set_output(op, 0, unknown_of_rank(op, shape_fixed_count(input(op, 1))));
        return;
    }
    Size *sizes = new_sizes(op, target.count);
    Shape y = {target.count, sizes};
    int open = read_target(op, target, sizes);
    if (open >= 0) {
        sizes[open] = remaining_size(op, x, without_axis(op, y, open));
    } else if (has_rank(x) && !same_count(op, x, y)) {
        because(op, "the target must hold as many elements as the data");
        require_equal(op, element_count(op, x), element_count(op, y));
    }
    set_output(op, 0, y);
    keep_elements(op, 0, 0);
}

/* [d0, ..., dn] -> [d0 * ... * d(axis - 1), d(axis) * ... * dn] */
static void flatten(Op *op)
{
    Shape x = input(op, 0);
    int64_t at = attribute_int(op, "axis", 1);
    if (!has_rank(x)) {
        set_output(op, 0, SHAPE(at == 0 ? number(op, 1) : unknown_size(op), unknown_size(op)));
        return;
    }
    if (at < 0 && op_opset(op) < 11)
        conflict(op, "before opset 11 the axis cannot be negative");
    int cut = at == x.rank ? x.rank : axis_index(op, at, x.rank);
    set_output(op, 0,
               SHAPE(element_count(op, axes_between(op, x, 0, cut)),
                     element_count(op, axes_between(op, x, cut, x.rank))));
    keep_elements(op, 0, 0);
}

/* False if it depends on the sizes which axes are 1. */
static bool axes_of_size_one(Op *op, Shape x, uint64_t *set)
{
    *set = 0;
    for (int i = 0; i < x.rank; i++) {
        if (size_is(x.sizes[i], 1))
            *set |= UINT64_C(1) << i;
        else if (!dim_differs(op_pool(op), x.sizes[i].dim, number(op, 1).dim, ALWAYS))
            return false;
    }
    return true;
}

/* [..., 1, ...] -> [..., ...]; with no axes, every 1 goes */
static void squeeze(Op *op)
{
    Shape x = input(op, 0);
    uint64_t set;
    shape_operand(op, 1);
    if (!has_rank(x))
        return;
    if (has_list(op, "axes", 1)) {
        Ints axes = attribute_or_input_ints(op, "axes", 1);
        if (axes.count < 0) {
            int64_t count = shape_fixed_count(input(op, 1));
            if (count >= 0 && count <= x.rank)
                set_output(op, 0, unknown_of_rank(op, x.rank - count));
            return;
        }
        set = axis_set(op, axes, x.rank, true);
    } else if (!axes_of_size_one(op, x, &set)) {
        return;
    }
    Size *sizes = new_sizes(op, x.rank);
    int rank = 0;
    for (int i = 0; i < x.rank; i++) {
        if (has_axis(set, i)) {
            because(op, "only an axis of size 1 can be squeezed");
            require_equal(op, x.sizes[i], number(op, 1));
        } else {
            sizes[rank++] = x.sizes[i];
        }
    }
    set_output(op, 0, (Shape){rank, sizes});
    keep_elements(op, 0, 0);
}

/* [..., ...] -> [..., 1, ...], the axes being those of the result */
static void unsqueeze(Op *op)
{
    Shape x = input(op, 0);
    shape_operand(op, 1);
    input_of_rank_between(op, 1, 0, 1);
    Ints axes = op_opset(op) < 13 ? required_ints(op, "axes") : input_ints(op, 1);
    if (!has_rank(x))
        return;
    if (axes.count < 0) {
        int64_t count = shape_fixed_count(input(op, 1));
        if (count >= 0 && count <= LIMIT_KNOWN_VALUES)
            set_output(op, 0, unknown_of_rank(op, x.rank + count));
        return;
    }
    int rank = x.rank + axes.count;
    Size *sizes = new_sizes(op, rank);
    uint64_t set = axis_set(op, axes, rank, false);
    for (int i = 0, next = 0; i < rank; i++)
        sizes[i] = has_axis(set, i) ? number(op, 1) : x.sizes[next++];
    set_output(op, 0, (Shape){rank, sizes});
    keep_elements(op, 0, 0);
}

/* After set_output: axis i of the output runs through axis order[i] of the input, over and over if longer. */
static void rearrange_elements(Op *op, Shape shape, const int *order)
{
    Elements x;
    NewElements y;
    if (!has_values(op, 0) || !new_elements(op, input_type(op, 0), shape, &y) || !input_elements(op, 0, &x)) {
        keep_extremes(op, 0, 0);
        return;
    }
    for (int position = 0; position < y.layout.count; position++) {
        int source = 0;
        for (int i = 0; i < shape.rank; i++)
            if (order[i] >= 0)
                source +=
                    coordinate(&y.layout, position, i) % x.layout.dims[order[i]] * x.layout.strides[order[i]];
        copy_element(&y, position, &x, source);
    }
    set_output_elements(op, 0, &y);
}

/* After set_output: the input's axes are the last of the output's, and repeat to fill them. */
static void repeat_elements(Op *op, Shape shape)
{
    int order[LIMIT_RANK];
    for (int i = 0; i < shape.rank; i++)
        order[i] = i - shape.rank + input(op, 0).rank;
    rearrange_elements(op, shape, order);
}

/* [d0, ..., dn] -> [d(perm[0]), ..., d(perm[n])]; with no perm, reversed */
static void transpose(Op *op)
{
    Ints perm = attribute_ints(op, "perm");
    Shape x = perm.count < 0 ? input(op, 0) : input_of_rank(op, 0, perm.count);
    if (!has_rank(x))
        return;
    Size *sizes = new_sizes(op, x.rank);
    int order[LIMIT_RANK];
    axis_set(op, perm, x.rank, false);
    for (int i = 0; i < x.rank; i++) {
        order[i] = perm.count < 0 ? x.rank - 1 - i : axis_index(op, perm.items[i], x.rank);
        sizes[i] = x.sizes[order[i]];
    }
    set_output(op, 0, (Shape){x.rank, sizes});
    rearrange_elements(op, (Shape){x.rank, sizes}, order);
}

/* [...], shape -> their broadcast */
static void expand(Op *op)
{
    shape_operand(op, 1);
    Values target = input_values(op, 1);
    if (target.count < 0) {
        keep_extremes(op, 0, 0);
        return;
    }
    Shape y = broadcast(op, input(op, 0), shape_of_values(op, target));
    set_output(op, 0, y);
    repeat_elements(op, y);
}

/* [d0, ..., dn], repeats -> [d0 * r0, ..., dn * rn] */
static void tile(Op *op)
{
    Values repeats = list_operand(op, 1);
    Shape x = input(op, 0);
    if (repeats.count < 0) {
        if (has_rank(x))
            set_output(op, 0, unknown_of_rank(op, x.rank));
        return;
    }
    x = input_of_rank(op, 0, repeats.count);
    Shape factors = shape_of_values(op, repeats);
    Size *sizes = new_sizes(op, x.rank);
    for (int i = 0; i < x.rank; i++)
        sizes[i] = times(op, x.sizes[i], factors.sizes[i]);
    set_output(op, 0, (Shape){x.rank, sizes});
    repeat_elements(op, (Shape){x.rank, sizes});
}

/* [..., d, ...], tiles, axis -> [..., d * tiles, ...] */
static void tile_one_axis(Op *op)
{
    Shape x = input(op, 0);
    Size tiles = whole_scalar(op, 1), at = whole_scalar(op, 2);
    if (is_number(at))
        set_output(op, 0, with_axis(op, x, number_of(at), times(op, axis(op, x, number_of(at)), tiles)));
    else if (has_rank(x))
        set_output(op, 0, unknown_of_rank(op, x.rank));
}

static AxisUse tiled_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    (void)rank;
    return where_resized(site, axis, AXIS_SELECTED);
}

static const Meaning MEASUREMENT = {"data:m*"};
static const Meaning TRANSPOSITION = {"data:a*", .result = RESULT_COPIED};
static const Meaning EXPANSION = {"data:a* sizes", .result = RESULT_COPIED};
static const Meaning TILING = {"data:f* sizes axes", tiled_axis, .result = RESULT_COPIED};

static const Rule RULES[] = {
    {"Expand", 8, "T i64 > T", expand, &EXPANSION},        {"Flatten", 1, "T > T", flatten, &REGROUPING},
    {"Reshape", 1, "T i64? > T", reshape, &REGROUPING},    {"Reshape", 5, "T i64 > T", reshape, &REGROUPING},
    {"Shape", 1, "_ > i64", shape_rule, &MEASUREMENT},     {"Size", 1, "_ > i64", size_rule, &MEASUREMENT},
    {"Squeeze", 1, "T > T", squeeze, &SQUEEZING},          {"Squeeze", 13, "T i64? > T", squeeze, &SQUEEZING},
    {"Tile", 1, "T _ _ > T", tile_one_axis, &TILING},      {"Tile", 6, "T i64 > T", tile, &TILING},
    {"Transpose", 1, "T > T", transpose, &TRANSPOSITION},  {"Unsqueeze", 1, "T > T", unsqueeze, &SQUEEZING},
    {"Unsqueeze", 13, "T i64 > T", unsqueeze, &SQUEEZING},
};

RULE_FAMILY(RESHAPE_RULES, "", "Shapes and reshaping", RULES);
