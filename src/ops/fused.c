/* Small fused operators of ONNX Runtime, and the experimental ones that the standard dropped at opset 10. */
#include "base/limits.h"
#include "ops/families.h"
#include "ops/operands.h"

static Shape biased(Op *op)
{
    if (!has_input(op, 1))
        return input(op, 0);
    Shape x = input_of_rank_between(op, 0, 1, LIMIT_RANK);
    equal_because(op, axis(op, x, -1), input_of_rank(op, 1, 1).sizes[0],
                  "the bias must match the input's last axis");
    return x;
}

/* [..., C] + [C] -> [..., C] */
static void bias_activation(Op *op)
{
    set_output(op, 0, biased(op));
}

/* [..., C] + [C] -> [..., C/2] */
static void bias_split_gelu(Op *op)
{
    Shape x = biased(op);
    Size half = divide_because(op, axis(op, x, -1), number(op, 2), "the last axis must have two halves");
    set_output(op, 0, with_axis(op, x, -1, half));
}

/* [..., C] + [C] + [..., C] -> [..., C] */
static void bias_add(Op *op)
{
    require_input_shape(op, 2, biased(op), "the skip must have the input's shape");
    like_first_input(op);
}

/* x + bias + residual -> x, and a mask of that shape */
static void bias_dropout(Op *op)
{
    require_input_shape(op, 2, input(op, 0), "the residual must have the input's shape");
    like_first_input(op);
    set_output(op, 1, input(op, 0));
}

/* x -> x, and a mask of one bit for each element */
static void bitmask_dropout(Op *op)
{
    like_first_input(op);
    set_output(op, 1, SHAPE(ceil_divide(op, element_count(op, input(op, 0)), number(op, 32))));
}

/* [..., hidden], with router scores [tokens, experts] and weights [experts, ...] -> [..., hidden] */
static void mixture_of_experts(Op *op)
{
    Shape x = input_of_rank_between(op, 0, 2, 3), router = input_of_rank(op, 1, 2);
    equal_because(op, router.sizes[0], element_count(op, without_axis(op, x, -1)),
                  "the router must have a row for each token");
    equal_because(op, router.sizes[1], input_of_rank(op, 2, 3).sizes[0],
                  "the router must have a column for each expert");
    /* Old and new exports differ in which of the weights' last two axes is the hidden one. */
    Shape weights = input_of_rank(op, 2, 3);
    Size hidden = axis(op, x, -1);
    if (input_type(op, 2) == input_type(op, 0) && surely_differs(op, hidden, weights.sizes[1]) &&
        surely_differs(op, hidden, weights.sizes[2]))
        equal_because(op, hidden, weights.sizes[2], "the input's last axis must match the experts' weights");
    set_output(op, 0, x);
}

/* table [rows, width], indices [...] -> [..., width] */
static void torch_embedding(Op *op)
{
    Shape table = input_of_rank(op, 0, 2);
    require_elements_between(op, 1, number(op, 0), plus_number(op, table.sizes[0], -1),
                             "the indices must lie within the table");
    set_output(op, 0, join_shapes(op, input(op, 1), SHAPE(table.sizes[1])));
}

/* characters [words, length], filters [M, 1, window, size] -> [words, M] */
static void word_conv_embedding(Op *op)
{
    Size words = input_of_rank(op, 0, 2).sizes[0];
    set_output(op, 0, SHAPE(words, input_of_rank(op, 1, 4).sizes[0]));
}

/* x, axis -> x with a 1 at that axis */
static void expand_dims(Op *op)
{
    shape_operand(op, 1);
    Shape x = input(op, 0);
    Size index = input_scalar(op, 1);
    if (!has_rank(x))
        return;
    set_output(op, 0,
               is_number(index)
                   ? insert_axis(op, x, axis_index(op, number_of(index), x.rank + 1), number(op, 1))
                   : unknown_of_rank(op, x.rank + 1));
}

/* [..., D, ...] -> [..., (D - size)//step + 1, ..., size] */
static void unfold(Op *op)
{
    int64_t index = attribute_int(op, "dim", -1);
    Size size = number(op, positive_int(op, "size", 0)), step = number(op, positive_int(op, "step", 1));
    Size length = axis(op, input(op, 0), index);
    at_most_because(op, size, length, "a slice must fit in the input");
    Size slices = plus_number(op, floor_divide(op, minus(op, length, size), step), 1);
    set_output(op, 0, join_shapes(op, with_axis(op, input(op, 0), index, slices), SHAPE(size)));
}

/* [L] -> the distinct values [U], the place of each among those [L], and their counts [U] */
static void unique(Op *op)
{
    Shape x = input_of_rank(op, 0, 1), distinct = SHAPE(unknown_size(op));
    set_output(op, 0, distinct);
    set_output(op, 1, x);
    set_output(op, 2, distinct);
}

/* any -> [] */
static void is_all_finite(Op *op)
{
    set_output(op, 0, SCALAR);
}

/* -> the attribute `shape`, or else the operand's shape followed by `extra_shape` */
static void given_tensor_fill(Op *op)
{
    set_output_type(op, 0, has_input(op, 0) ? input_type(op, 0) : ELEMENT_FLOAT32);
    bool stated = attribute(op, "shape");
    if (!stated && attribute_flag(op, "input_as_shape"))
        return;
    Shape y = stated ? SCALAR : input(op, 0);
    Ints more = attribute_ints(op, stated ? "shape" : "extra_shape");
    for (int i = 0; i < more.count; i++)
        y = join_shapes(op, y, SHAPE(number(op, more.items[i])));
    set_output(op, 0, y);
}

/* Anything, unchanged. */
static void copy(Op *op)
{
    set_output_fact(op, 0, input_fact(op, 0));
}

/* The router has a row for each token, so under [B, S, hidden] it has merged the first two axes. */
static AxisUse routed_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    (void)axis;
    (void)rank;
    return operand_shape(site, 0).rank == 2 ? AXIS_APART : AXIS_UNKNOWN;
}

static AxisUse unfolded_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    int unfolded = axis_position(site_int(site, "dim", -1), rank);
    return unfolded < 0 ? AXIS_UNKNOWN : axis == unfolded ? AXIS_SELECTED : AXIS_APART;
}

static const Meaning ROUTING = {"data:a*c data:fc weight...", routed_axis, uncounted};
static const Meaning UNFOLDING = {"data:f*", unfolded_axis, .result = RESULT_COPIED};

static const Rule RULES[] = {
    {"Affine", 1, "T > T", like_first_input, &ELEMENTWISE, 10},
    {"GivenTensorFill", 1, "T? > _", given_tensor_fill, NULL, 10},
    {"MemcpyFromHost", 1, "* > *", copy, &CONVERSION},
    {"MemcpyToHost", 1, "* > *", copy, &CONVERSION},
    {"ParametricSoftplus", 1, "T > T", like_first_input, &ELEMENTWISE, 10},
    {"Scale", 1, "T > T", like_first_input, &ELEMENTWISE, 10},
    {"ScaledTanh", 1, "T > T", like_first_input, &ELEMENTWISE, 10},
};

static const Rule MICROSOFT[] = {
    {"BiasAdd", 1, "T T T > T", bias_add, &ELEMENTWISE},
    {"BiasDropout", 1, "T T T? _? bool? > T bool?", bias_dropout},
    {"BiasGelu", 1, "T T > T", bias_activation, &ELEMENTWISE},
    {"BiasSplitGelu", 1, "T T > T", bias_split_gelu, &ROWWISE},
    {"BitmaskBiasDropout", 1, "T T T? _? bool? > T u32?", bitmask_dropout},
    {"BitmaskDropout", 1, "T _? bool? > T u32?", bitmask_dropout},
    {"ExpandDims", 1, "T i32 > T", expand_dims, &SQUEEZING},
    {"FastGelu", 1, "T T? > T", bias_activation, &ELEMENTWISE},
    {"Gelu", 1, "T > T", like_first_input, &ELEMENTWISE},
    {"IsAllFinite", 1, "T... > bool", is_all_finite, &COMBINATION},
    {"MoE", 1, "T T T T? T T? T? T? > T", mixture_of_experts, &ROUTING},
    {"QMoE", 1, "T T U V T? U V T? U? V? T? U? U? U? T? > T", mixture_of_experts, &ROUTING},
    {"QuickGelu", 1, "T > T", like_first_input, &ELEMENTWISE},
    {"SampleOp", 1, "T > T", like_first_input, &ELEMENTWISE},
    {"TorchEmbedding", 1, "T i64 i64? bool? > T", torch_embedding, &LOOKUP},
    {"UnfoldTensor", 1, "T > T", unfold, &UNFOLDING},
    {"Unique", 1, "T > T i64 i64", unique, &COMBINATION},
    {"WordConvEmbedding", 1, "i32 T T T > T", word_conv_embedding},
};

RULE_FAMILY(FUSED_RULES, "", "Experimental", RULES);
RULE_FAMILY(MICROSOFT_FUSED_RULES, MICROSOFT_DOMAIN, "Fused activations and others", MICROSOFT);
