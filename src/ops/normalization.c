/* Normalisations, and Softmax with its kin. */
#include "base/limits.h"
#include "ops/families.h"
#include "ops/window.h"

static void require_per_channel(Op *op, int first, int last, Shape channels)
{
    for (int i = first; i <= last; i++)
        require_input_shape(op, i, channels, "the parameters must have one value for each channel");
}

/* [N, C, D...], four of [C] -> the same, and statistics of [C]. Without `spatial` those are [C, D...]. */
static void batch_normalization_in(Op *op, ImageLayout layout)
{
    Shape x = from_layout(op, input_of_rank_between(op, 0, 1, LIMIT_RANK), layout);
    Shape channels = SHAPE(x.rank == 1 ? number(op, 1) : axis(op, x, 1));
    if (!attribute_int(op, "spatial", 1))
        channels = op_opset(op) >= 7 ? without_axis(op, x, 0) : UNKNOWN_SHAPE;
    require_per_channel(op, 1, 4, channels);
    like_first_input(op);
    for (int i = 1; i < output_count(op); i++)
        set_output(op, i, has_rank(input(op, 3)) ? input(op, 3) : channels);
}

static void batch_normalization(Op *op)
{
    batch_normalization_in(op, CHANNELS_FIRST);
}

static void batch_normalization_nhwc(Op *op)
{
    batch_normalization_in(op, CHANNELS_LAST);
}

/* [N, C, D...], [C], [C] -> the same */
static void instance_normalization_in(Op *op, ImageLayout layout)
{
    Shape x = from_layout(op, input_of_rank_between(op, 0, 3, LIMIT_RANK), layout);
    require_per_channel(op, 1, 2, SHAPE(axis(op, x, 1)));
    like_first_input(op);
}

static void instance_normalization(Op *op)
{
    instance_normalization_in(op, CHANNELS_FIRST);
}

static void instance_normalization_nhwc(Op *op)
{
    instance_normalization_in(op, CHANNELS_LAST);
}

/* [N, C, D...], [C], [C] -> the same; before opset 21 the parameters have one value for each group. */
static void group_normalization(Op *op)
{
    Size channels = axis(op, input_of_rank_between(op, 0, 2, LIMIT_RANK), 1);
    Size groups = number(op, positive_int(op, "num_groups", 0));
    divide_because(op, channels, groups, "the groups must divide the channels");
    if (op_opset(op) >= 21)
        require_per_channel(op, 1, 2, SHAPE(channels));
    for (int i = 1; i <= 2 && op_opset(op) < 21; i++)
        require_input_count(op, i, groups, "the parameters must have one value for each group");
    like_first_input(op);
}

/* [N, H, W, C], [C], [C] -> the same, twice. The skip has that shape, or only N and C. */
static void group_norm(Op *op)
{
    Shape x = input_of_rank(op, 0, 4);
    Size channels = x.sizes[attribute_int(op, "channels_last", 1) ? 3 : 1];
    divide_because(op, channels, number(op, positive_int(op, "groups", 0)),
                   "the groups must divide the channels");
    require_per_channel(op, 1, 2, SHAPE(channels));
    require_per_channel(op, 4, 4, SHAPE(channels));
    if (input(op, 3).rank == 2)
        require_input_shape(op, 3, SHAPE(x.sizes[0], channels),
                            "the skip must match the batch and the channels");
    else
        require_input_broadcasts(op, 3, x, "the skip must broadcast to the input");
    set_output(op, 0, x);
    set_output(op, 1, x);
}

/* x -> x; the scale and bias broadcast to it, and the statistics have 1 from `axis` on. */
static void layer_normalization(Op *op)
{
    for (int i = 1; i < output_count(op); i++)
        set_output_type(op, i, attribute_int(op, "stash_type", ELEMENT_FLOAT32));
    Shape x = input(op, 0), statistics = x;
    if (!has_rank(x))
        return;
    int first = axis_index(op, attribute_int(op, "axis", -1), x.rank);
    for (int i = 1; i <= 2; i++)
        require_input_broadcasts(op, i, x, "the scale and bias must match the normalised axes");
    set_output(op, 0, x);
    for (int i = first; i < x.rank && output_count(op) > 1; i++)
        statistics = with_axis(op, statistics, i, number(op, 1));
    for (int i = 1; i < output_count(op); i++)
        set_output(op, i, statistics);
}

/* [B, S, H] + skip, with parameters of [H] -> the same, two statistics of [B, S, 1], and the sum. The kernel
 * repeats the skip's batch, whatever it is. */
static void skip_layer_normalization(Op *op)
{
    Shape x = input_of_rank_between(op, 0, 2, 3), skip = input_of_rank_between(op, 1, 2, 3);
    Size hidden = axis(op, x, -1);
    for (int i = 2; i < input_count(op); i++)
        require_input_shape(op, i, SHAPE(hidden), "the parameters must match the input's last axis");
    for (int i = -2; i < 0 && has_rank(x) && has_rank(skip); i++)
        equal_because(op, axis(op, skip, i), axis(op, x, i), "the skip must match the input's last two axes");
    if (has_rank(x))
        input_of_rank_between(op, 1, 2, x.rank);
    if (x.rank == 3 && skip.rank == 3 && is_number(skip.sizes[0]) && !size_is(skip.sizes[0], 1)) {
        because(op, "the skip must have the input's batch, or 1");
        expect_equal(op, skip.sizes[0], x.sizes[0]);
    }
    set_output(op, 0, x);
    set_output(op, 1, with_axis(op, x, -1, number(op, 1)));
    set_output(op, 2, with_axis(op, x, -1, number(op, 1)));
    set_output(op, 3, x);
}

/* ids [B, S] and tables of [rows, H] -> [B, S, H], [B], [B, S, H] */
static void embed_layer_normalization_with(Op *op, bool has_positions)
{
    Shape ids = input_of_rank(op, 0, 2), words = input_of_rank(op, 2, 2), positions = input_of_rank(op, 3, 2);
    Size hidden = words.sizes[1];
    require_input_shape(op, 1, ids, "the segment ids must have the shape of the input ids");
    require_input_shape(op, 7, ids, "the mask must have the shape of the input ids");
    for (int i = 3; i <= 4 && has_input(op, i); i++)
        equal_because(op, input_of_rank(op, i, 2).sizes[1], hidden,
                      "the embedding tables must be equally wide");
    for (int i = 5; i <= 6; i++)
        require_input_shape(op, i, SHAPE(hidden), "the parameters must match the width of the embeddings");

    const char *covered = "the position table must have a row for each position";
    if (has_positions) {
        equal_because(op, input_of_rank(op, 8, 2).sizes[1], ids.sizes[1],
                      "there must be a position for each id");
        require_input_broadcasts(op, 8, ids, "the positions must have the batch of the ids, or 1");
        require_elements_between(op, 8, number(op, 0), plus_number(op, positions.sizes[0], -1), covered);
    } else {
        at_most_because(op, ids.sizes[1], positions.sizes[0], covered);
    }
    Shape y = SHAPE(ids.sizes[0], ids.sizes[1], hidden);
    set_output(op, 0, y);
    set_output(op, 1, SHAPE(ids.sizes[0]));
    set_output(op, 2, y);
}

static void embed_layer_normalization(Op *op)
{
    embed_layer_normalization_with(op, has_input(op, 8));
}

static void quantized_embed_layer_normalization(Op *op)
{
    embed_layer_normalization_with(op, false);
}

/* [N, C, D...] -> the same */
static void local_response(Op *op)
{
    positive_int(op, "size", 0);
    set_output(op, 0, input_of_rank_between(op, 0, 3, LIMIT_RANK));
}

static void like_along_axis(Op *op, int64_t fallback)
{
    axis(op, input(op, 0), attribute_int(op, "axis", fallback));
    like_first_input(op);
}

/* x -> x, along an axis that must exist. */
static void along_last_axis(Op *op)
{
    like_along_axis(op, -1);
}

/* The same; before opset 13 the default axis is 1. */
static void softmax(Op *op)
{
    like_along_axis(op, op_opset(op) >= 13 ? -1 : 1);
}

/* x -> x, over axes that must exist. */
static void mean_variance(Op *op)
{
    Ints axes = attribute_ints(op, "axes");
    for (int i = 0; i < axes.count; i++)
        axis(op, input(op, 0), axes.items[i]);
    like_first_input(op);
}

#define BATCH_NORMALIZATION "T U U V V > T V? V?"

/* Before opset 13 the operand is flattened to a matrix at the axis. */
static AxisUse softmax_axis(const Site *site, int operand, int axis, int rank)
{
    return site->opset < 13 ? combined_from_axis(site, 1, axis, rank)
                            : combines_along_axis(site, operand, axis, rank);
}

static AxisUse layer_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    return combined_from_axis(site, -1, axis, rank);
}

/* Only in training are the statistics taken from the data. */
static AxisUse batch_statistics_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    (void)rank;
    bool training = site_int(site, "training_mode", 0) || (site->opset < 14 && site_result(site, 1) != NO_ID);
    return training && axis != 1 ? AXIS_COMBINED : AXIS_APART;
}

static AxisUse statistics_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    return site->opset < 9
               ? AXIS_COMBINED
               : along_listed(site, -1, axis, rank, AXIS_COMBINED, axis == 1 ? AXIS_APART : AXIS_COMBINED);
}

/* It has the opset of the Softmax that it replaced as an attribute. */
static AxisUse quantized_softmax_axis(const Site *site, int operand, int axis, int rank)
{
    return site_int(site, "opset", 0) < 13 ? combined_from_axis(site, -1, axis, rank)
                                           : combines_along_axis(site, operand, axis, rank);
}

static const Meaning QUANTIZED_SOFTMAX = {"data:f* setting...", quantized_softmax_axis};
static const Meaning SOFTMAX = {"data:f*", softmax_axis, .any_rank = true};
static const Meaning ALONG_AXIS = {"data:f* setting...", combines_along_axis};
static const Meaning LAYER = {"data:f* weight weight", layer_axis};
static const Meaning SKIP_LAYER = {"data:a*c data:a*c weight..."};
static const Meaning BATCH_STATISTICS = {"data:f* weight...", batch_statistics_axis};
static const Meaning STATISTICS = {"data:f*", statistics_axis};
static const Meaning INSTANCE = {"data:aac* weight weight"};
static const Meaning EACH_SAMPLE = {"data:ac* weight weight data weight"};
static const Meaning NEIGHBOURING_CHANNELS = {"data:awa*"};
static const Meaning EMBEDDING = {"data:ac data:ac weight weight weight weight weight data:ac data:ac"};
static const Meaning QUANTIZED_EMBEDDING = {
    "data:ac data:ac weight weight weight weight weight data:ac setting..."};

static const Rule RULES[] = {
    {"BatchNormalization", 1, "T T T T T > T T? T? T? T?", batch_normalization, &BATCH_STATISTICS},
    {"BatchNormalization", 14, BATCH_NORMALIZATION, batch_normalization, &BATCH_STATISTICS},
    {"GroupNormalization", 18, "T T T > T", group_normalization, &EACH_SAMPLE},
    {"Hardmax", 1, "T > T", softmax, &SOFTMAX},
    {"InstanceNormalization", 1, "T T T > T", instance_normalization, &INSTANCE},
    {"LRN", 1, "T > T", local_response, &NEIGHBOURING_CHANNELS},
    /* The standard has it from opset 17; before that it is ONNX Runtime's own. */
    {"LayerNormalization", 1, "T V V? > V _? _?", layer_normalization, &LAYER},
    {"LayerNormalization", 17, "T T T? > T _? _?", layer_normalization, &LAYER},
    {"LogSoftmax", 1, "T > T", softmax, &SOFTMAX},
    {"LpNormalization", 1, "T > T", along_last_axis, &ALONG_AXIS},
    {"MeanVarianceNormalization", 1, "T > T", mean_variance, &STATISTICS},
    {"RMSNormalization", 23, "T V > V", layer_normalization, &LAYER},
    {"SimplifiedLayerNormalization", 1, "T V > V _?", layer_normalization, &LAYER},
    {"Softmax", 1, "T > T", softmax, &SOFTMAX},
};

static const Rule MICROSOFT[] = {
    {"BiasSoftmax", 1, "T T > T", softmax},
    {"EmbedLayerNormalization", 1, "i32 i32? T T T? T T i32? i32? > T i32? T?", embed_layer_normalization,
     &EMBEDDING},
    {"GroupNorm", 1, "T U U > T", group_norm, &EACH_SAMPLE},
    {"QEmbedLayerNormalization", 1, "i32 i32? T T T? T T i32? f32 f32 f32? f32 f32 T T T? T T > f32 i32",
     quantized_embed_layer_normalization, &QUANTIZED_EMBEDDING},
    {"QLinearSoftmax", 1, "T f32 T? f32 T > T", along_last_axis, &QUANTIZED_SOFTMAX},
    {"SkipGroupNorm", 1, "T U U T T? > T T?", group_norm, &EACH_SAMPLE},
    {"SkipLayerNormalization", 1, "T T T T? T? > T f32? f32? T?", skip_layer_normalization, &SKIP_LAYER},
    {"SkipSimplifiedLayerNormalization", 1, "T T T T? > T f32? f32? T?", skip_layer_normalization,
     &SKIP_LAYER},
};

static const Rule NHWC[] = {
    {"BatchNormalization", 7, BATCH_NORMALIZATION " V? V?", batch_normalization_nhwc},
    {"InstanceNormalization", 6, "T T T > T", instance_normalization_nhwc, &EACH_SAMPLE},
    {"LRN", 1, "T > T", local_response, &EACH_SAMPLE},
};

RULE_FAMILY(NORMALIZATION_RULES, "", "Normalisations", RULES);
RULE_FAMILY(MICROSOFT_NORMALIZATION_RULES, MICROSOFT_DOMAIN, "Normalisations", MICROSOFT);
RULE_FAMILY(NHWC_NORMALIZATION_RULES, NHWC_DOMAIN, "Normalisations", NHWC);
