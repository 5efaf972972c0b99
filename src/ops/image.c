/* Operators on images: blocks, sampling grids, crops and regions of interest. */

#include "base/limits.h"
#include "ops/families.h"
#include "ops/window.h"

/* [N, C, H, W] -> [N, C/b^2, H*b, W*b] */
static void depth_to_space_in(Op *op, ImageLayout layout)
{
    const Size *x = from_layout(op, input_of_rank(op, 0, 4), layout).sizes;
    int64_t block = positive_int(op, "blocksize", 0);
    Size channels = divide_because(op, x[1], number(op, block * block),
                                   "the square of the block size must divide the channels");
    Shape y = SHAPE(x[0], channels, times_number(op, x[2], block), times_number(op, x[3], block));
    set_output(op, 0, to_layout(op, y, layout));
}

static void depth_to_space(Op *op)
{
    depth_to_space_in(op, CHANNELS_FIRST);
}

static void depth_to_space_nhwc(Op *op)
{
    depth_to_space_in(op, CHANNELS_LAST);
}

/* [N, C, H, W] -> [N, C*b^2, H/b, W/b] */
static void space_to_depth_in(Op *op, ImageLayout layout)
{
    const Size *x = from_layout(op, input_of_rank(op, 0, 4), layout).sizes;
    int64_t block = positive_int(op, "blocksize", 0);
    Size height = divide_because(op, x[2], number(op, block), "the block size must divide the height");
    Size width = divide_because(op, x[3], number(op, block), "the block size must divide the width");
    set_output(op, 0,
               to_layout(op, SHAPE(x[0], times_number(op, x[1], block * block), height, width), layout));
}

static void space_to_depth(Op *op)
{
    space_to_depth_in(op, CHANNELS_FIRST);
}

static void space_to_depth_nhwc(Op *op)
{
    space_to_depth_in(op, CHANNELS_LAST);
}

/* [N, C, D...], grid [N, E..., axes] -> [N, C, E...] */
static void grid_sample_in(Op *op, ImageLayout layout)
{
    int rank = input_of_rank_between(op, 0, 3, LIMIT_RANK).rank;
    if (rank == UNKNOWN_RANK)
        rank = input_of_rank_between(op, 1, 3, LIMIT_RANK).rank;
    if (rank == UNKNOWN_RANK)
        return;
    Shape x = from_layout(op, input_of_rank(op, 0, rank), layout), grid = input_of_rank(op, 1, rank);
    Size batch = equal_because(op, x.sizes[0], grid.sizes[0], "the grid must have the input's batch");
    equal_because(op, grid.sizes[rank - 1], number(op, rank - 2),
                  "the grid must have a coordinate for each spatial axis");
    Shape y = join_shapes(op, SHAPE(batch, x.sizes[1]), axes_between(op, grid, 1, rank - 1));
    set_output(op, 0, to_layout(op, y, layout));
}

static void grid_sample(Op *op)
{
    grid_sample_in(op, CHANNELS_FIRST);
}

static void grid_sample_nhwc(Op *op)
{
    grid_sample_in(op, CHANNELS_LAST);
}

/* theta [N, axes, axes + 1], size = (N, C, D...) -> [N, D..., axes] */
static void affine_grid(Op *op)
{
    Shape theta = input_of_rank(op, 0, 3);
    input_of_rank(op, 1, 1);
    shape_operand(op, 1);
    Values size = input_values(op, 1);
    if (size.count < 0)
        return;
    if (size.count != 4 && size.count != 5)
        conflict(op, "the size has %d entries, but must have 4 or 5", size.count);
    Size axes = number(op, size.count - 2);
    require_input_shape(op, 0, SHAPE(size.items[0], axes, plus_number(op, axes, 1)),
                        "theta must hold one affine matrix for each of the batch");
    Shape spatial = {size.count - 2, size.items + 2};
    Size batch = is_number(size.items[0]) ? size.items[0] : theta.sizes[0];
    set_output(op, 0, join_shapes(op, insert_axis(op, spatial, 0, batch), SHAPE(axes)));
}

/* [N, C, H, W], regions [R, corners] -> [R, C, height, width]; a third operand gives each region's image. */
static void pool_regions(Op *op, int corners, Size height, Size width)
{
    Shape x = input_of_rank(op, 0, 4), regions = input_of_rank(op, 1, 2);
    equal_because(op, regions.sizes[1], number(op, corners), "each region must have its coordinates");
    require_input_shape(op, 2, SHAPE(regions.sizes[0]), "there must be one batch index for each region");
    set_output(op, 0, SHAPE(regions.sizes[0], x.sizes[1], height, width));
}

static void roi_align(Op *op)
{
    Size height = number(op, positive_int(op, "output_height", 1));
    pool_regions(op, 4, height, number(op, positive_int(op, "output_width", 1)));
}

static void max_roi_pool(Op *op)
{
    required_attribute(op, "pooled_shape");
    const int64_t *pooled = spatial_ints(op, "pooled_shape", 2, 1);
    pool_regions(op, 5, number(op, pooled[0]), number(op, pooled[1]));
}

static void crop_and_resize(Op *op)
{
    require_input_shape(op, 3, SHAPE(number(op, 2)), "crop_size must be a height and a width");
    Values crop = input_values(op, 3);
    const Size *sizes = crop.count == 2 ? crop.items : unknown_of_rank(op, 2).sizes;
    pool_regions(op, 4, sizes[0], sizes[1]);
}

/* boxes [N, B, 4], scores [N, classes, B] -> [selected, 3] */
static void non_max_suppression(Op *op)
{
    Shape boxes = input_of_rank(op, 0, 3), scores = input_of_rank(op, 1, 3);
    equal_because(op, boxes.sizes[0], scores.sizes[0], "the boxes and the scores must have the same batch");
    equal_because(op, boxes.sizes[1], scores.sizes[2], "there must be one score of each class for each box");
    equal_because(op, boxes.sizes[2], number(op, 4), "each box must have four coordinates");

    Bounds selected = BOUNDS_SIZE;
    Size each = has_input(op, 2) ? input_scalar(op, 2) : number(op, 0);
    if (is_number(each)) {
        Size kept = minimum(op, maximum(op, each, number(op, 0)), boxes.sizes[1]);
        selected.high = times(op, times(op, scores.sizes[0], scores.sizes[1]), kept).dim->bounds[ALWAYS].high;
    }
    set_output(op, 0,
               SHAPE(selected.high == 0 ? number(op, 0) : unknown_between(op, selected), number(op, 3)));
}

/* boxes [N, B, ...], scores [N, B, classes] -> [N, 1], [N, kept, 4], [N, kept], [N, kept] */
static void efficient_nms(Op *op)
{
    Size batch = axis(op, input_of_rank_between(op, 0, 3, 4), 0);
    Size kept = number(op, positive_int(op, "max_output_boxes", 0));
    set_output(op, 0, SHAPE(batch, number(op, 1)));
    set_output(op, 1, SHAPE(batch, kept, number(op, 4)));
    set_output(op, 2, SHAPE(batch, kept));
    set_output(op, 3, SHAPE(batch, kept));
}

/* boxes [N, B, 4], four maps [N, C, H, W] -> [N, B, C, pooled, pooled] */
static void pyramid_regions(Op *op)
{
    Shape boxes = input_of_rank(op, 0, 3), map = input_of_rank(op, 1, 4);
    Size pooled = number(op, positive_int(op, "pooled_size", 0));
    set_output(op, 0, SHAPE(boxes.sizes[0], boxes.sizes[1], map.sizes[1], pooled, pooled));
}

/* bytes [L] -> [height, width, channels] */
static void image_decoder(Op *op)
{
    input_of_rank(op, 0, 1);
    bool gray = attribute_choice(op, "pixel_format", CHOICES("RGB", "BGR", "Grayscale")) == 2;
    set_output(op, 0, join_shapes(op, unknown_of_rank(op, 2), SHAPE(number(op, gray ? 1 : 3))));
}

/* [N, C, H, W], with a bias for each channel -> the same */
static void image_scaler(Op *op)
{
    Shape x = input_of_rank(op, 0, 4);
    int64_t biases = attribute_length(op, "bias");
    if (biases)
        equal_because(op, axis(op, x, 1), number(op, biases), "there must be one bias for each channel");
    set_output(op, 0, x);
}

/* [N, C, H, W] -> [N, C, H - top - bottom, W - left - right], or the height and width in `scale`. */
static void crop(Op *op)
{
    Shape y = input_of_rank(op, 0, 4);
    Ints border = required_ints(op, "border");
    if (border.count != 4)
        malformed(op, "border has %d entries, but must have 4", border.count);
    spatial_ints(op, "border", 4, 0);
    const int64_t *scale = attribute_length(op, "scale") ? spatial_ints(op, "scale", 2, 0) : NULL;
    for (int i = 0; i < 2; i++) {
        int64_t before = border.items[1 - i], after = border.items[3 - i];
        Size size = y.sizes[2 + i];
        at_most_because(op, number(op, before + after), size, "the borders must fit in the input");
        if (scale)
            at_most_because(op, number(op, before + scale[i]), size, "the crop must fit in the input");
        y = with_axis(op, y, 2 + i,
                      scale ? number(op, scale[i]) : strided(op, size, number(op, -before - after), 1));
    }
    set_output(op, 0, y);
}

/* x, sizes -> x with those sizes on `axes`, or on all */
static void center_crop_pad(Op *op)
{
    Shape y = input(op, 0);
    Size listed = input_of_rank(op, 1, 1).sizes[0];
    shape_operand(op, 1);
    if (!has_rank(y))
        return;
    Ints axes = attribute_ints(op, "axes");
    int count = axes.count < 0 ? y.rank : axes.count;
    equal_because(op, listed, number(op, count), "there must be one size for each axis");
    Values sizes = input_values(op, 1);
    for (int i = 0; i < count; i++)
        y = with_axis(op, y, axes.count < 0 ? i : axes.items[i],
                      sizes.count == count ? sizes.items[i] : unknown_size(op));
    set_output(op, 0, y);
}

static Size whole_blocks(Op *op, Size size, int64_t block)
{
    return times_number(op, ceil_divide(op, size, number(op, block)), block);
}

/* [N, C, D...] -> the same, with C padded to a block size of 8 or 16, by the processor. */
static void reorder_input(Op *op)
{
    Shape x = from_layout(op, input_of_rank_between(op, 0, 2, LIMIT_RANK), attribute_layout(op));
    Size channels = axis(op, x, 1);
    Size least = whole_blocks(op, channels, 8), most = whole_blocks(op, channels, 16);
    Bounds between = {least.dim->bounds[ALWAYS].low, most.dim->bounds[ALWAYS].high};
    set_output(op, 0, with_axis(op, x, 1, least.dim == most.dim ? most : unknown_between(op, between)));
}

/* [N, padded, D...] -> [N, channels, D...] */
static void reorder_output(Op *op)
{
    Shape x = input_of_rank_between(op, 0, 2, LIMIT_RANK);
    Size channels = number(op, positive_int(op, "channels", 0));
    at_most_because(op, channels, axis(op, x, 1), "the input must hold the channels");
    set_output(op, 0, to_layout(op, with_axis(op, x, 1, channels), attribute_layout(op)));
}

static AxisUse cropped_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    (void)rank;
    return where_resized(site, axis, AXIS_SELECTED);
}

static AxisUse sampled_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    return is_channel_axis(site, axis, rank) ? AXIS_APART : AXIS_SELECTED;
}

static const Meaning GRID = {"data:acc sizes"};
static const Meaning SAMPLING = {"data:af* data:a*c", sampled_axis};
static const Meaning CROPPING = {"data:f* sizes", cropped_axis};
static const Meaning IMAGE_CROPPING = {"data:aass"};
static const Meaning REARRANGING = {"data:as*"};
static const Meaning SUPPRESSION = {"data:scc data:scc sizes setting setting"};
static const Meaning REGIONS = {"data:sac* data:ac indices:s sizes"};
static const Meaning DETECTION = {"data:?c*..."};
/* An attribute holds a bias for each channel. */
static const Meaning IMAGE_SCALING = {"data:a?aa"};

static const Rule RULES[] = {
    {"AffineGrid", 20, "T i64 > T", affine_grid, &GRID},
    {"CenterCropPad", 18, "T index > T", center_crop_pad, &CROPPING},
    {"Crop", 1, "T > T", crop, &IMAGE_CROPPING, 10},
    {"DepthToSpace", 1, "T > T", depth_to_space, &REARRANGING},
    {"EfficientNMS_TRT", 1, "T T T? > i32 T T i32", efficient_nms, &DETECTION},
    {"GridSample", 16, "T _ > T", grid_sample, &SAMPLING},
    {"ImageDecoder", 20, "u8 > u8", image_decoder},
    {"ImageScaler", 1, "T > T", image_scaler, &IMAGE_SCALING, 10},
    {"MaxRoiPool", 1, "T T > T", max_roi_pool, &REGIONS},
    {"MultilevelCropAndResize_TRT", 1, "T T T T T > T", pyramid_regions},
    {"NonMaxSuppression", 10, "f32 f32 i64? f32? f32? > i64", non_max_suppression, &SUPPRESSION},
    {"PyramidROIAlign_TRT", 1, "T T T T T > T", pyramid_regions},
    {"RoiAlign", 10, "T T i64 > T", roi_align, &REGIONS},
    {"SpaceToDepth", 1, "T > T", space_to_depth, &REARRANGING},
};

static const Rule MICROSOFT[] = {
    {"CropAndResize", 1, "T T i32 i32 > T", crop_and_resize, &REGIONS},
    {"GridSample", 1, "T T > T", grid_sample, &SAMPLING},
};

static const Rule BLOCKED[] = {
    {"ReorderInput", 1, "T > T", reorder_input, &REARRANGING},
    {"ReorderOutput", 1, "T > T", reorder_output, &REARRANGING},
};

static const Rule NHWC[] = {
    {"DepthToSpace", 1, "T > T", depth_to_space_nhwc, &REARRANGING},
    {"GridSample", 16, "T _ > T", grid_sample_nhwc, &SAMPLING},
    {"SpaceToDepth", 1, "T > T", space_to_depth_nhwc, &REARRANGING},
};

RULE_FAMILY(IMAGE_RULES, "", "Images", RULES);
RULE_FAMILY(MICROSOFT_IMAGE_RULES, MICROSOFT_DOMAIN, "Images", MICROSOFT);
RULE_FAMILY(BLOCKED_IMAGE_RULES, BLOCKED_DOMAIN, "Images", BLOCKED);
RULE_FAMILY(NHWC_IMAGE_RULES, NHWC_DOMAIN, "Images", NHWC);
