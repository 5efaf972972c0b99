/* Into and out of quantised form, and elementwise work on it. */
#include <inttypes.h>

#include "base/limits.h"
#include "ops/families.h"
#include "ops/operand_types.h"
#include "ops/operands.h"

/* The operands from `first` to `last` that the node has. */
static void require_scalars(Op *op, int first, int last)
{
    for (int i = first; i <= last; i++)
        if (has_input(op, i))
            input_of_rank(op, i, 0);
}

/* The shape of the scales when each covers `block` elements along an axis. */
static Shape blocked(Op *op, Shape x, int64_t index, int64_t block)
{
    return with_axis(op, x, index, ceil_divide(op, axis(op, x, index), number(op, block)));
}

/* One scale, or one for each entry of `axis`, or one for each block along it; zero points are alike. */
static void require_scales(Op *op)
{
    Shape x = input(op, 0), scale = input(op, 1);
    int64_t index = attribute_int(op, "axis", 1), block = attribute_int(op, "block_size", 0);
    if (block < 0)
        malformed(op, "block_size is %" PRId64 ", but must not be negative", block);
    if (!has_rank(scale))
        return;
    if (scale.rank <= 1 && shape_fixed_count(scale) == 1) {
        require_single(op, 2);
        return;
    }
    if (block > 0) {
        for (int i = 1; i <= 2; i++)
            require_input_shape(op, i, blocked(op, x, index, block),
                                "there must be one scale and zero point for each block");
        return;
    }
    Size count = input_of_rank(op, 1, 1).sizes[0];
    input_of_rank_between(op, 2, 0, 1);
    require_input_count(op, 2, count, "there must be one zero point for each scale");
    if (is_number(count) || (index >= -x.rank && index < x.rank))
        require_single_or_each(op, 1, axis(op, x, index),
                               "there must be one scale, or one for each entry of the quantised axis");
}

/* x -> x, in the type of the zero point, or else of output_dtype, or else uint8. */
static void quantize(Op *op)
{
    int64_t stated = attribute_int(op, "output_dtype", 0);
    ElementType zero = input_type(op, 2);
    set_output_type(op, 0, stated ? stated : has_input(op, 2) ? zero : ELEMENT_UINT8);
    if (stated && zero && stated != zero)
        type_conflict(op, "output_dtype must be the type of the zero point");
    require_scales(op);
    like_first_input(op);
}

/* x -> x, in the type of output_dtype, or else of the scale. */
static void dequantize(Op *op)
{
    int64_t stated = attribute_int(op, "output_dtype", 0);
    set_output_type(op, 0, stated ? stated : input_type(op, 1));
    require_scales(op);
    like_first_input(op);
}

/* x -> x, and a scalar scale and zero point. */
static void dynamic_quantize(Op *op)
{
    like_first_input(op);
    set_output(op, 1, SCALAR);
    set_output(op, 2, SCALAR);
}

/* x -> x; all other operands are single scales and zero points. */
static void qlinear_unary(Op *op)
{
    require_singles(op, 1, 4);
    like_first_input(op);
}

/* a, b -> their broadcast; a scalar scale and zero point follow each. */
static void qlinear_binary(Op *op)
{
    require_scalars(op, 1, 2);
    require_scalars(op, 4, 7);
    set_output(op, 0, broadcast(op, input(op, 0), input(op, 3)));
}

/* a, b -> their broadcast; a zero point follows each. */
static void mul_integer(Op *op)
{
    require_scalars(op, 1, 1);
    require_scalars(op, 3, 3);
    set_output(op, 0, broadcast(op, input(op, 0), input(op, 2)));
}

/* condition, x, y -> their broadcast; a scale and a zero point follow x and y. */
static void qlinear_where(Op *op)
{
    set_output(op, 0, broadcast(op, broadcast(op, input(op, 0), input(op, 1)), input(op, 4)));
}

/* As Concat, of every third operand from the third on. */
static void qlinear_concat(Op *op)
{
    int64_t index = required_int(op, "axis");
    if (input_count(op) % 3 != 2)
        malformed(op, "each tensor to join needs a scale and a zero point after it");
    Shape others = UNKNOWN_SHAPE;
    Size total = number(op, 0);
    for (int i = 2; i < input_count(op); i += 3) {
        require_type_of(op, i, input_type(op, 1), "the output's zero point");
        require_type_among(op, i + 1, TYPE_BIT(FLOAT32));
        require_type_of(op, i + 2, input_type(op, 1), "the output's zero point");
        because(op, "all axes but the joined one must be equal");
        others = require_same_shape(op, others, with_axis(op, input(op, i), index, number(op, 0)));
        total = plus(op, total, axis(op, input(op, i), index));
    }
    set_output(op, 0, with_axis(op, others, index, total));
}

/* The axes of the attribute become 1, or without keepdims they go. Any other operands are scalars. */
static void reduce_listed(Op *op)
{
    require_scalars(op, 1, 4);
    Shape y = input(op, 0);
    Ints axes = required_ints(op, "axes");
    bool keep = required_int(op, "keepdims");
    uint64_t reduced = axes.count > 0 ? 0 : UINT64_MAX;
    for (int i = 0; i < axes.count && has_rank(y); i++)
        reduced |= UINT64_C(1) << axis_index(op, axes.items[i], y.rank);
    for (int i = y.rank - 1; i >= 0; i--)
        if (reduced >> i & 1)
            y = keep ? with_axis(op, y, i, number(op, 1)) : without_axis(op, y, i);
    set_output(op, 0, y);
}

static void reduce_sum_integer(Op *op)
{
    if (input_type(op, 0))
        set_output_type(op, 0, element_is_signed(input_type(op, 0)) ? ELEMENT_INT32 : ELEMENT_UINT32);
    reduce_listed(op);
}

/* As Gather; uint8 data and zero points hold several values a byte along the last axis. */
static void gather_block_quantized(Op *op)
{
    Shape data = input_of_rank_between(op, 0, 1, LIMIT_RANK);
    if (!has_rank(data) || !input_type(op, 0))
        return;
    int64_t bits = positive_int(op, "bits", 4);
    int64_t packed = input_type(op, 0) == ELEMENT_UINT8 && bits < 8 ? 8 / bits : 1;
    int64_t along = attribute_int(op, "quantize_axis", 1);
    data = with_axis(op, data, -1, times_number(op, axis(op, data, -1), packed));
    Shape scales = blocked(op, data, along, positive_int(op, "block_size", 128));
    require_input_shape(op, 2, scales, "there must be one scale for each block");
    require_input_shape(op, 3, blocked(op, scales, along, packed),
                        "there must be one zero point for each block");
    int index = axis_index(op, attribute_int(op, "gather_axis", 0), data.rank);
    Size rows = data.sizes[index];
    require_elements_between(op, 1, times_number(op, rows, -1), plus_number(op, rows, -1),
                             "the indices must lie within the table");
    set_output(op, 0,
               join_shapes(op, join_shapes(op, axes_between(op, data, 0, index), input(op, 1)),
                           axes_between(op, data, index + 1, data.rank)));
}

/* x -> x, in the type of the attribute `to`. */
static void dequantize_with_order(Op *op)
{
    set_output_type(op, 0, required_int(op, "to"));
    like_first_input(op);
}

#define QLINEAR_UNARY "T f32 T? f32 T? > T"
#define QLINEAR_BINARY "T f32 T? T f32 T? f32 T? > T"

/* After the result's scale and zero point, each part is followed by its own. */
static AxisUse joined_axis(const Site *site, int operand, int axis, int rank)
{
    return operand % 3 == 2 ? selects_along_axis(site, operand, axis, rank) : AXIS_UNKNOWN;
}

/* With blocks, neighbours along the axis share a scale. */
static AxisUse quantized_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    return site_int(site, "block_size", 0) > 1 ? along_axis(site, 1, axis, rank, AXIS_UNKNOWN) : AXIS_APART;
}

static const Meaning QUANTIZATION = {"data:f* setting...", quantized_axis};
static const Meaning SELF_QUANTIZATION = {"data:a*", .shares_scale = true};
static const Meaning QUANTIZED_PAIR = {"data:a* setting setting data:a* setting..."};
static const Meaning QUANTIZED_CHOICE = {"data:a* data:a* setting setting data:a* setting..."};
static const Meaning QUANTIZED_JOINING = {"setting setting -:f*...", joined_axis};
static const Meaning QUANTIZED_REDUCTION = {"data setting..."};
static const Meaning INTEGER_PAIR = {"data setting data setting"};

static const Rule RULES[] = {
    {"DequantizeLinear", 10, "T f32 T? > _", dequantize, &QUANTIZATION},
    {"DequantizeLinear", 19, "T _ T? > _", dequantize, &QUANTIZATION},
    {"DynamicQuantizeLinear", 11, "f32 > u8 f32 u8", dynamic_quantize, &SELF_QUANTIZATION},
    {"QuantizeLinear", 10, "T _ _? > _", quantize, &QUANTIZATION},
};

static const Rule MICROSOFT[] = {
    {"DequantizeLinear", 1, "T _ T? > _", dequantize, &QUANTIZATION},
    {"DequantizeWithOrder", 1, "i8 f32 > _", dequantize_with_order},
    {"GatherBlockQuantized", 1, "U index T U? > T", gather_block_quantized, &LOOKUP},
    {"MulInteger", 1, "T T? T T? > i32", mul_integer, &INTEGER_PAIR},
    {"QLinearAdd", 1, QLINEAR_BINARY, qlinear_binary, &QUANTIZED_PAIR},
    {"QLinearConcat", 1, "f32 T _... > T", qlinear_concat, &QUANTIZED_JOINING},
    {"QLinearLeakyRelu", 1, QLINEAR_UNARY, qlinear_unary, &QUANTIZATION},
    {"QLinearMul", 1, QLINEAR_BINARY, qlinear_binary, &QUANTIZED_PAIR},
    {"QLinearReduceMean", 1, QLINEAR_UNARY, reduce_listed, &QUANTIZED_REDUCTION},
    {"QLinearSigmoid", 1, QLINEAR_UNARY, qlinear_unary, &QUANTIZATION},
    {"QLinearWhere", 1, "bool T f32 T T f32 T f32 T > T", qlinear_where, &QUANTIZED_CHOICE},
    {"QOrderedGelu", 1, "i8 f32 f32 > i8", qlinear_unary},
    {"QOrderedLayerNormalization", 1, "i8 f32 T T? f32 > i8", like_first_input},
    {"QuantizeLinear", 1, "T T _? > _", quantize, &QUANTIZATION},
    {"QuantizeWithOrder", 1, "T f32 > i8", like_first_input},
    {"ReduceSumInteger", 1, "T > _", reduce_sum_integer, &REDUCING},
};

RULE_FAMILY(QUANTIZATION_RULES, "", "Quantisation", RULES);
RULE_FAMILY(MICROSOFT_QUANTIZATION_RULES, MICROSOFT_DOMAIN, "Quantisation", MICROSOFT);
