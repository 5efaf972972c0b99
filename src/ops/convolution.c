/* Convolutions: plain, transposed, deformable, quantised, and in the layouts that ONNX Runtime adds. */
#include "base/limits.h"
#include "ops/families.h"
#include "ops/window.h"

/* Data as [N, C, spatial...] and weights of the same rank; both unknown if nothing gives that rank. */
typedef struct {
    Shape x, w;
    int spatial;
    Size groups;
} Convolution;

static Convolution read_convolution(Op *op, int weights, ImageLayout data_layout, ImageLayout weight_layout)
{
    Convolution c = {UNKNOWN_SHAPE, UNKNOWN_SHAPE, 0, number(op, positive_int(op, "group", 1))};
    /* Early exporters wrote both, at opsets that ONNX Runtime does not run. */
    if (op_opset(op) >= 7 && has_automatic_padding(op) && attribute_length(op, "pads"))
        malformed(op, "it takes either auto_pad or pads, and has both");
    int kernel_axes = attribute_ints(op, "kernel_shape").count;
    int rank = input_of_rank_between(op, weights, 3, LIMIT_RANK).rank;
    if (rank == UNKNOWN_RANK)
        rank = kernel_axes > 0 ? kernel_axes + 2 : input_of_rank_between(op, 0, 3, LIMIT_RANK).rank;
    if (rank == UNKNOWN_RANK)
        return c;

    c.spatial = rank - 2;
    c.x = from_layout(op, input_of_rank(op, 0, rank), data_layout);
    c.w = from_layout(op, input_of_rank(op, weights, rank), weight_layout);
    if (kernel_axes > 0) {
        const int64_t *kernel = spatial_ints(op, "kernel_shape", c.spatial, 1);
        for (int i = 2; i < rank; i++)
            c.w = with_axis(op, c.w, i,
                            equal_because(op, c.w.sizes[i], number(op, kernel[i - 2]),
                                          "kernel_shape must match the weights"));
    }
    return c;
}

static Size in_all_groups(Op *op, const Convolution *c, Size each)
{
    return size_is(c->groups, 1) ? each : times(op, each, c->groups);
}

/* [N, C, D...] * [M, _, K...] -> [N, M, (D + pads - extent)//stride + 1 ...] */
static Shape slide(Op *op, const Convolution *c)
{
    const Window *windows = read_windows(op, c->spatial, explicit_pads(op));
    Size *y = new_sizes(op, c->x.rank);
    y[0] = c->x.sizes[0];
    y[1] = c->w.sizes[0];
    for (int i = 2; i < c->x.rank; i++)
        y[i] = window_places(op, windows[i - 2], c->x.sizes[i], c->w.sizes[i]);
    return (Shape){c->x.rank, y};
}

static const char BIAS_FITS[] = "the bias must have one value for each output channel";

/* The kernel does not look, and old exports have [M, 1, 1]. */
static void expect_bias(Op *op, int index, Size channels)
{
    if (!has_input(op, index) || !has_rank(input(op, index)))
        return;
    because(op, BIAS_FITS);
    expect_equal(op, element_count(op, input(op, index)), channels);
}

/* The same, with C = groups * weights[1]. Gives the result as [N, M, spatial...]. */
static Shape convolve(Op *op, int weights, int bias, ImageLayout data_layout, ImageLayout weight_layout)
{
    Convolution c = read_convolution(op, weights, data_layout, weight_layout);
    if (!has_rank(c.x))
        return UNKNOWN_SHAPE;
    equal_because(op, c.x.sizes[1], in_all_groups(op, &c, c.w.sizes[1]),
                  size_is(c.groups, 1) ? "the input's channels must match the weights"
                                       : "the input's channels must match the weights' times the groups");
    divide_because(op, c.w.sizes[0], c.groups, "the groups must divide the output channels");
    if (bias)
        expect_bias(op, bias, c.w.sizes[0]);
    Shape y = slide(op, &c);
    set_output(op, 0, to_layout(op, y, data_layout));
    return y;
}

static void require_residual(Op *op, Shape y)
{
    require_input_shape(op, 3, y, "the tensor to add must have the shape of the result");
}

/* [N, C, D...] * [M, C/groups, K...] + [M] -> [N, M, places...]; a fused one adds a tensor of that shape. */
static void conv(Op *op)
{
    require_residual(op, convolve(op, 1, 2, CHANNELS_FIRST, CHANNELS_FIRST));
}

/* [N, D..., C] * [M, C/groups, K...] -> [N, places..., M] */
static void conv_nhwc(Op *op)
{
    require_residual(op, to_layout(op, convolve(op, 1, 2, CHANNELS_LAST, CHANNELS_FIRST), CHANNELS_LAST));
}

/* [N, D..., C] * [M, K..., C/groups] -> [N, places..., M] */
static void conv_nhwc_weights(Op *op)
{
    convolve(op, 1, 2, CHANNELS_LAST, CHANNELS_LAST);
}

static void require_weight_parameter(Op *op, int index, Shape y)
{
    require_single_or_each(op, index, axis(op, y, 1),
                           "the weights need one scale and zero point, or one for each output channel");
}

/* As Conv, with zero points and no bias. */
static void conv_integer(Op *op)
{
    require_single(op, 2);
    require_weight_parameter(op, 3, convolve(op, 1, 0, CHANNELS_FIRST, CHANNELS_FIRST));
}

static void quantized_conv_in(Op *op, ImageLayout layout)
{
    require_singles(op, 1, 2);
    require_singles(op, 6, 7);
    Shape y = convolve(op, 3, 8, layout, CHANNELS_FIRST);
    require_weight_parameter(op, 4, y);
    require_weight_parameter(op, 5, y);
}

/* As Conv, with a scale and a zero point after each of x and w, and then the result's. */
static void qlinear_conv(Op *op)
{
    quantized_conv_in(op, attribute_layout(op));
}

static void qlinear_conv_nhwc(Op *op)
{
    quantized_conv_in(op, CHANNELS_LAST);
}

/* As Conv; offset is [N, offset_group * taps * axes, places...] and mask [N, offset_group * taps, places...].
 */
static void deform_conv(Op *op)
{
    Shape y = convolve(op, 1, 0, CHANNELS_FIRST, CHANNELS_FIRST);
    if (!has_rank(y))
        return;
    require_input_shape(op, 3, SHAPE(y.sizes[1]), BIAS_FITS);
    Size groups = number(op, positive_int(op, "offset_group", 1));
    divide_because(op, axis(op, input(op, 0), 1), groups, "offset_group must divide the input's channels");
    Size taps = times(op, element_count(op, axes_between(op, input(op, 1), 2, y.rank)), groups);
    require_input_shape(op, 2, with_axis(op, y, 1, times_number(op, taps, y.rank - 2)),
                        "the offsets must cover each tap of the kernel at each place of the result");
    require_input_shape(op, 4, with_axis(op, y, 1, taps),
                        "the mask must cover each tap of the kernel at each place of the result");
}

/* stride*(D - 1) + output_padding + extent - pads; automatic padding cuts that to at most stride*D. */
static Size spread(Op *op, Window window, Size size, Size kernel, int64_t output_padding)
{
    Size excess = plus_number(op, window_extent(op, window, kernel),
                              output_padding - window.stride - window.before - window.after);
    if (window.same)
        excess = minimum(op, excess, number(op, 0));
    Size y = strided(op, window.stride == 1 ? size : times_number(op, size, window.stride), excess, 1);
    at_most_because(op, number(op, 1), y, "the padding must leave something of the result");
    return y;
}

/* [N, C, D...] * [C, M/groups, K...] + [M] -> [N, M, spread...], unless output_shape gives the sizes. */
static void transposed(Op *op, int weights, int bias, Ints pads, ImageLayout layout)
{
    Convolution c = read_convolution(op, weights, layout, CHANNELS_FIRST);
    if (!has_rank(c.x))
        return;
    equal_because(op, c.x.sizes[1], c.w.sizes[0], "the input's channels must match the weights");
    divide_because(op, c.w.sizes[0], c.groups, "the groups must divide the input's channels");

    const Window *windows = read_windows(op, c.spatial, pads);
    const int64_t *output_padding = spatial_ints(op, "output_padding", c.spatial, 0);
    Ints wanted = attribute_ints(op, "output_shape");
    if (wanted.count > 0 && wanted.count != c.spatial && wanted.count != c.x.rank)
        conflict(op, "output_shape has %d entries, but the input has %d spatial axes", wanted.count,
                 c.spatial);

    Size *y = new_sizes(op, c.x.rank);
    y[0] = c.x.sizes[0];
    y[1] = in_all_groups(op, &c, c.w.sizes[1]);
    for (int i = 0; i < c.spatial; i++) {
        int64_t fixed = wanted.count > 0 ? wanted.items[wanted.count - c.spatial + i] : -1;
        y[i + 2] = fixed != -1
                       ? number(op, fixed)
                       : spread(op, windows[i], c.x.sizes[i + 2], c.w.sizes[i + 2], output_padding[i]);
    }
    require_input_shape(op, bias, SHAPE(y[1]), BIAS_FITS);
    set_output(op, 0, to_layout(op, (Shape){c.x.rank, y}, layout));
}

static void conv_transpose(Op *op)
{
    transposed(op, 1, 2, explicit_pads(op), CHANNELS_FIRST);
}

static void conv_transpose_nhwc(Op *op)
{
    transposed(op, 1, 2, explicit_pads(op), CHANNELS_LAST);
}

static void qlinear_conv_transpose_nhwc(Op *op)
{
    transposed(op, 3, 8, explicit_pads(op), CHANNELS_LAST);
}

/* As ConvTranspose, with the pads as an operand. */
static void conv_transpose_dynamic_pads(Op *op)
{
    Ints pads = input_ints(op, 2);
    if (pads.count >= 0 || !has_input(op, 2)) {
        transposed(op, 1, 3, pads, CHANNELS_FIRST);
        return;
    }
    Convolution c = read_convolution(op, 1, CHANNELS_FIRST, CHANNELS_FIRST);
    if (has_rank(c.x))
        set_output(op, 0,
                   join_shapes(op, SHAPE(c.x.sizes[0], in_all_groups(op, &c, c.w.sizes[1])),
                               unknown_of_rank(op, c.spatial)));
}

/* [N, C, ..., L] * [C, 1, ..., K] -> the same, and the state [N, C, ..., K - 1]. */
static void causal_conv(Op *op)
{
    int64_t rank = positive_int(op, "ndim", 1) + 2;
    if (rank > 5)
        malformed(op, "ndim must be 1, 2 or 3");
    Shape x = input_of_rank(op, 0, rank), w = input_of_rank(op, 1, rank);
    equal_because(op, x.sizes[1], w.sizes[0], "the input's channels must match the weights");
    equal_because(op, w.sizes[1], number(op, 1), "the weights must be depthwise");
    require_input_shape(op, 2, SHAPE(w.sizes[0]), BIAS_FITS);
    Shape state = with_axis(op, x, -1, plus_number(op, axis(op, w, -1), -1));
    require_input_shape(op, 3, state, "the past state must be [batch, channels, kernel - 1]");
    set_output(op, 0, x);
    set_output(op, 1, state);
}

/* [N, C * taps, places] -> [N, C, image...] */
static void col2im(Op *op)
{
    Shape x = input_of_rank(op, 0, 3);
    equal_because(op, input_of_rank(op, 1, 1).sizes[0], input_of_rank(op, 2, 1).sizes[0],
                  "the image and the block must have as many axes");
    shape_operand(op, 1);
    shape_operand(op, 2);
    Values image = input_values(op, 1), block = input_values(op, 2);
    if (image.count < 0 || block.count != image.count)
        return;

    const Window *windows = read_windows(op, image.count, explicit_pads(op));
    Size places = number(op, 1);
    for (int i = 0; i < image.count; i++)
        places = times(op, places, window_places(op, windows[i], image.items[i], block.items[i]));
    equal_because(op, x.sizes[2], places,
                  "there must be one column for each place of the block in the image");
    Size channels = divide_because(op, x.sizes[1], element_count(op, (Shape){block.count, block.items}),
                                   "the block's elements must divide the rows");
    set_output(op, 0, join_shapes(op, SHAPE(x.sizes[0], channels), (Shape){image.count, image.items}));
}

#define QLINEAR_CONV "T f32 T U f32 U f32 V i32? > V"

static AxisUse filtered_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    return is_channel_axis(site, axis, rank) ? AXIS_COMBINED : AXIS_WINDOW;
}

/* Each element of the result takes one filter. */
static Quantity filter_cost(Arena *arena, const Site *site)
{
    Shape filters = operand_shape(site, operand_with_role(site->meaning, ROLE_WEIGHT));
    return times_axes(arena, site, count_elements(arena, site, result_shape(site, 0)), filters, 1,
                      filters.rank);
}

/* Each element of the image is spread over one filter. */
static Quantity transposed_filter_cost(Arena *arena, const Site *site)
{
    Shape filters = operand_shape(site, operand_with_role(site->meaning, ROLE_WEIGHT));
    return times_axes(arena, site, count_elements(arena, site, operand_shape(site, 0)), filters, 1,
                      filters.rank);
}

static const Meaning FILTER = {"data:bf* weight weight data:a?*", filtered_axis, filter_cost};
static const Meaning INTEGER_FILTER = {"data:bcw* weight setting setting", NULL, filter_cost};
static const Meaning QUANTIZED_FILTER = {
    "data:bf* setting setting weight setting setting setting setting weight", filtered_axis, filter_cost};
static const Meaning TRANSPOSED_FILTER = {"data:bf* weight weight", filtered_axis, transposed_filter_cost};
static const Meaning PADDED_TRANSPOSED_FILTER = {"data:bcw* weight sizes weight", NULL,
                                                 transposed_filter_cost};
static const Meaning DEFORMED_FILTER = {"data:bc* weight data:ac* weight data:ac*", NULL, filter_cost};
static const Meaning CAUSAL_FILTER = {"data:bcw weight weight state:bcw", NULL, filter_cost};
static const Meaning UNFOLDING = {"data:acc sizes sizes"};

static const Rule RULES[] = {
    {"CausalConvWithState", 27, "T T T? T? > T T", causal_conv, &CAUSAL_FILTER},
    {"Col2Im", 18, "T i64 i64 > T", col2im, &UNFOLDING},
    {"Conv", 1, "T T T? > T", conv, &FILTER},
    {"ConvInteger", 10, "T U T? U? > i32", conv_integer, &INTEGER_FILTER},
    {"ConvTranspose", 1, "T T T? > T", conv_transpose, &TRANSPOSED_FILTER},
    {"DeformConv", 19, "T T T T? T? > T", deform_conv, &DEFORMED_FILTER},
    {"QLinearConv", 10, QLINEAR_CONV, qlinear_conv, &QUANTIZED_FILTER},
};

static const Rule MICROSOFT[] = {
    {"CausalConvWithState", 1, "T T T? T? > T T", causal_conv, &CAUSAL_FILTER},
    {"ConvTransposeWithDynamicPads", 1, "T T i64? T? > T", conv_transpose_dynamic_pads,
     &PADDED_TRANSPOSED_FILTER},
    {"FusedConv", 1, "T T T? T? > T", conv, &FILTER},
    {"NhwcConv", 1, "T T T? > T", conv_nhwc_weights, &FILTER},
    {"NhwcFusedConv", 1, "T T T? T? > T", conv_nhwc, &FILTER},
    {"QLinearConv", 1, QLINEAR_CONV, qlinear_conv, &QUANTIZED_FILTER},
};

static const Rule BLOCKED[] = {
    {"Conv", 1, "T T T? T? > T", conv, &FILTER},
};

static const Rule NHWC[] = {
    {"Conv", 1, "T T T? > T", conv_nhwc, &FILTER},
    {"ConvTranspose", 1, "T T T? > T", conv_transpose_nhwc, &TRANSPOSED_FILTER},
    {"QLinearConv", 10, QLINEAR_CONV, qlinear_conv_nhwc, &QUANTIZED_FILTER},
    {"QLinearConvTranspose", 1, QLINEAR_CONV, qlinear_conv_transpose_nhwc},
};

RULE_FAMILY(CONVOLUTION_RULES, "", "Convolutions", RULES);
RULE_FAMILY(MICROSOFT_CONVOLUTION_RULES, MICROSOFT_DOMAIN, "Convolutions", MICROSOFT);
RULE_FAMILY(BLOCKED_CONVOLUTION_RULES, BLOCKED_DOMAIN, "Convolutions", BLOCKED);
RULE_FAMILY(NHWC_CONVOLUTION_RULES, NHWC_DOMAIN, "Convolutions", NHWC);
