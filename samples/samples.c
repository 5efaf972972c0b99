/* Each sample is a small but recognisable network with one problem. */
#include "samples/samples.h"

#include "base/text.h"

/* The flattening Reshape holds the batch size of the export. */
static void lenet_baked(Text *out)
{
    text_append(out, "opset 17; graph lenet; input image f32[1,1,28,28]; output scores f32[1,10]\n"
                     "conv1.weight = f32[6,1,5,5]; conv1.bias = f32[6]\n"
                     "conv2.weight = f32[16,6,5,5]; conv2.bias = f32[16]\n"
                     "fc1.weight = f32[16,256]; fc1.bias = f32[16]\n"
                     "fc2.weight = f32[10,16]; fc2.bias = f32[10]\n"
                     "flat_shape = [1,256]\n"
                     "conv1_out = Conv@conv1(image, conv1.weight, conv1.bias, kernel_shape=[5,5])\n"
                     "relu1_out = Relu@relu1(conv1_out)\n"
                     "pool1_out = MaxPool@pool1(relu1_out, kernel_shape=[2,2], strides=[2,2])\n"
                     "conv2_out = Conv@conv2(pool1_out, conv2.weight, conv2.bias, kernel_shape=[5,5])\n"
                     "relu2_out = Relu@relu2(conv2_out)\n"
                     "pool2_out = MaxPool@pool2(relu2_out, kernel_shape=[2,2], strides=[2,2])\n"
                     "flat = Reshape@flatten(pool2_out, flat_shape)\n"
                     "fc1_out = Gemm@fc1(flat, fc1.weight, fc1.bias, transB=1)\n"
                     "relu3_out = Relu@relu3(fc1_out)\n"
                     "logits = Gemm@fc2(relu3_out, fc2.weight, fc2.bias, transB=1)\n"
                     "scores = Softmax@softmax(logits, axis=1)\n"
                     "value pool1_out f32[1,6,12,12], pool2_out f32[1,16,4,4], flat f32[1,256]\n");
}

static void unet_block(Text *out, const char *name, const char *input, int from, int to)
{
    text_format(out, "module /%s; %s.weight = f32[%d,%d,3,3]\n", name, name, to, from);
    text_format(out, "%s = Relu(Conv(%s, %s.weight, pads=[1,1,1,1]))\n", name, input, name);
}

/* Three poolings and their skip connections need H and W to be multiples of 8. */
static void unet_even(Text *out)
{
    enum { LEVELS = 3, WIDTH = 4 };
    text_append(out, "opset 17; graph unet; input image f32[N,3,H,W]; output mask f32[N,1,H,W]\n");
    unet_block(out, "down0", "image", 3, WIDTH);
    for (int i = 1; i <= LEVELS; i++)
        unet_block(out, arena_format(out->arena, "down%d", i),
                   arena_format(out->arena, "MaxPool(down%d, kernel_shape=[2,2], strides=[2,2])", i - 1),
                   WIDTH, WIDTH);
    for (int i = LEVELS - 1; i >= 0; i--) {
        text_format(out, "up%d.grow = f32[%d,%d,2,2]\n", i, WIDTH, WIDTH);
        const char *joined =
            arena_format(out->arena, "Concat(ConvTranspose(%s%d, up%d.grow, strides=[2,2]), down%d, axis=1)",
                         i + 1 == LEVELS ? "down" : "up", i + 1, i, i);
        unet_block(out, arena_format(out->arena, "up%d", i), joined, 2 * WIDTH, WIDTH);
    }
    text_format(out, "module /head; head.weight = f32[1,%d,1,1]; mask = Sigmoid(Conv(up0, head.weight))\n",
                WIDTH);
}

/* The keys are 20 + 6 long, and the mask for them 20 + 4. */
static void attention_concat(Text *out)
{
    text_append(
        out, "opset 17; graph attention\n"
             "input tokens f32[1,6,16], memory f32[1,20,16], memory_mask f32[1,1,20], token_mask f32[1,1,4]\n"
             "output attended f32[1,6,16]\n"
             "query.weight = f32[16,16]; key.weight = f32[16,16]; value.weight = f32[16,16]; scale = 0.25\n"
             "context = Concat@join_context(memory, tokens, axis=1)\n"
             "mask = Concat@join_masks(memory_mask, token_mask, axis=2)\n"
             "queries = MatMul@query(tokens, query.weight)\n"
             "keys = MatMul@key(context, key.weight)\n"
             "values = MatMul@value(context, value.weight)\n"
             "keys_turned = Transpose@turn_keys(keys, perm=[0,2,1])\n"
             "scores = MatMul@score(queries, keys_turned)\n"
             "scaled = Mul@scale_scores(scores, scale)\n"
             "masked = Add@apply_mask(scaled, mask)\n"
             "weights = Softmax@softmax(masked, axis=-1)\n"
             "attended = MatMul@attend(weights, values)\n");
}

/* The graph makes two axes, and the output declares three. */
static void lstm_rank(Text *out)
{
    text_append(out, "opset 17; graph regressor; input sequence f32[1,1,12]; output prediction f32[1,1,1]\n"
                     "lstm.W = f32[1,32,12]; lstm.R = f32[1,32,8]; lstm.B = f32[1,64]\n"
                     "fc.weight = f32[1,8]; fc.bias = f32[1]; steps_shape = [-1,8]\n"
                     "states = LSTM@lstm(sequence, lstm.W, lstm.R, lstm.B, hidden_size=8)\n"
                     "steps = Reshape@flatten(states, steps_shape)\n"
                     "prediction = Gemm@fc(steps, fc.weight, fc.bias, transB=1)\n");
}

/* No input has a shape, but the weights tell most of each. */
static void forecaster(Text *out)
{
    text_append(
        out, "opset 17; graph forecaster; input history f32, calendar f32, store f32; output forecast f32\n"
             "conv.weight = f32[8,2,3]; gru.W = f32[1,24,8]; gru.R = f32[1,24,8]; first_axis = [0]\n"
             "calendar.weight = f32[4,7]; store.weight = f32[4,5]; head.weight = f32[14,16]\n"
             "filtered = Conv@conv(history, conv.weight, pads=[2,0])\n"
             "steps = Transpose@time_first(filtered, perm=[2,0,1])\n"
             "_, state = GRU@gru(steps, gru.W, gru.R, hidden_size=8)\n"
             "trend = Squeeze@last_state(state, first_axis)\n"
             "season = Gemm@embed_calendar(calendar, calendar.weight, transB=1)\n"
             "level = Gemm@embed_store(store, store.weight, transB=1)\n"
             "features = Concat@join(trend, season, level, axis=1)\n"
             "forecast = Gemm@head(features, head.weight, transB=1)\n");
}

/* The batch is dynamic but has no name, which some consumers refuse. */
static void mlp_unknown(Text *out)
{
    text_append(out, "opset 17; graph mlp; input features f32[?,4]; output prediction f32[?,1]\n"
                     "dense1.weight = f32[16,4]; dense1.bias = f32[16]\n"
                     "dense2.weight = f32[8,16]; dense2.bias = f32[8]\n"
                     "dense3.weight = f32[1,8]; dense3.bias = f32[1]\n"
                     "dense1_out = Gemm@dense1(features, dense1.weight, dense1.bias, transB=1)\n"
                     "hidden1 = Relu@relu1(dense1_out)\n"
                     "dense2_out = Gemm@dense2(hidden1, dense2.weight, dense2.bias, transB=1)\n"
                     "hidden2 = Relu@relu2(dense2_out)\n"
                     "prediction = Gemm@dense3(hidden2, dense3.weight, dense3.bias, transB=1)\n");
}

/* An early export: the one real input is named 0 and has no shape, and the weights are listed beside it. */
static void numbered_inputs(Text *out)
{
    text_append(out, "ir 3; opset 9; graph upscaler; output 8 f32\n"
                     "input 0 f32, 1 f32[8,3,3,3], 2 f32[8], 3 f32[12,8,3,3], 4 f32[12]\n"
                     "1 = f32[8,3,3,3]; 2 = f32[8]; 3 = f32[12,8,3,3]; 4 = f32[12]\n"
                     "5 = Conv(\"0\", \"1\", \"2\", kernel_shape=[3,3], pads=[1,1,1,1])\n"
                     "6 = Relu(\"5\")\n"
                     "7 = Conv(\"6\", \"3\", \"4\", kernel_shape=[3,3], pads=[1,1,1,1])\n"
                     "8 = DepthToSpace(\"7\", blocksize=2)\n");
}

/* Formats the pattern with the layer's number for each #, and the next layer's for each +. */
static void append_for_layer(Text *out, const char *pattern, int layer)
{
    for (; *pattern; pattern++)
        if (*pattern == '#' || *pattern == '+')
            text_append_integer(out, layer + (*pattern == '+'));
        else
            text_append_char(out, *pattern);
}

static void transformer_layer(Text *out, int layer)
{
    append_for_layer(
        out,
        "layer.#.query = f32[16,16]; layer.#.key = f32[16,16]; layer.#.value = f32[16,16]\n"
        "layer.#.project = f32[16,16]; layer.#.expand = f32[16,32]; layer.#.shrink = f32[32,16]\n"
        "layer.#.norm1 = f32[16]{1}; layer.#.norm2 = f32[16]{1}\n"
        "module /encoder/layer.#/attention\n"
        "batch_# = Unsqueeze(Gather(Shape(hidden_#), zero), first_axis)\n"
        "length_# = Unsqueeze(Gather(Shape(hidden_#), one), first_axis)\n"
        "split_shape_# = Concat(batch_#, length_#, heads, head_size, axis=0)\n"
        "queries_# = Transpose(Reshape(MatMul(hidden_#, layer.#.query), split_shape_#), perm=[0,2,1,3])\n"
        "keys_# = Transpose(Reshape(MatMul(hidden_#, layer.#.key), split_shape_#), perm=[0,2,3,1])\n"
        "values_# = Transpose(Reshape(MatMul(hidden_#, layer.#.value), split_shape_#), perm=[0,2,1,3])\n"
        "weights_# = Softmax(Add(Mul(MatMul(queries_#, keys_#), scale), mask_bias), axis=-1)\n"
        "context_# = Reshape(Transpose(MatMul(weights_#, values_#), perm=[0,2,1,3]),\n"
        "                    Concat(batch_#, length_#, width, axis=0))\n"
        "attended_# = LayerNormalization(Add(hidden_#, MatMul(context_#, layer.#.project)), layer.#.norm1)\n"
        "module /encoder/layer.#/mlp\n"
        "change_# = MatMul(Relu(MatMul(attended_#, layer.#.expand)), layer.#.shrink)\n"
        "hidden_+ = LayerNormalization(Add(attended_#, change_#), layer.#.norm2)\n",
        layer);
}

/* Dynamic and sound, with sizes computed in the graph; its table of positions ends at 64. */
static void transformer(Text *out)
{
    text_append(
        out, "opset 17; graph transformer; input input_ids i64[batch,seq], attention_mask i64[batch,seq]\n"
             "output logits f32[batch,seq,50]\n"
             "zero = 0; one = 1; first_axis = [0]; heads = [4]; head_size = [4]; width = [16]; scale = 0.5\n"
             "words = f32[50,16]; positions = f32[64,16]; head.weight = f32[16,50]\n"
             "mask_axes = [1,2]; keep = 1.0; blocked = -10000.0\n"
             "module /embeddings\n"
             "position_ids = Range(zero, Gather(Shape(input_ids), one), one)\n"
             "hidden_0 = Add(Gather(words, input_ids), Gather(positions, position_ids))\n"
             "module /encoder\n"
             "mask_bias = Mul(Sub(keep, Cast(Unsqueeze(attention_mask, mask_axes), to=f32)), blocked)\n");
    transformer_layer(out, 0);
    transformer_layer(out, 1);
    text_append(out, "module /head; logits = MatMul(hidden_2, head.weight)\n");
}

/* The anchor points (x, y) of each cell, or else its stride, over both levels of the detector. */
static void detector_table(Text *out, bool points)
{
    enum { HEIGHT = 32, WIDTH = 48, FIRST_STRIDE = 8, LAST_STRIDE = 16 };
    const char *separator = "{";
    for (int row = 0; row <= points; row++) {
        for (int stride = FIRST_STRIDE; stride <= LAST_STRIDE; stride *= 2) {
            for (int i = 0, columns = WIDTH / stride; i < HEIGHT / stride * columns; i++, separator = ",") {
                int cell = row ? i / columns : i % columns;
                text_format(out, "%s%g", separator, points ? cell + 0.5 : stride);
            }
        }
    }
    text_append(out, "}\n");
}

/* Two heads, and a decoder whose anchor points and strides the exporter has folded into constants. */
static void detector(Text *out)
{
    text_append(out, "opset 17; graph detector; metadata imgsz \"[32, 48]\"\n"
                     "input images f32[1,3,32,48]; output detections f32[1,6,30]\n"
                     "stem.weight = f32[4,3,3,3]; down8.weight = f32[8,4,3,3]; down16.weight = f32[8,8,3,3]\n"
                     "head8.weight = f32[6,8,1,1]; head16.weight = f32[6,8,1,1]\n"
                     "flat_shape = [1,6,-1]; parts = [2,2,2]\n"
                     "anchor_points = f32[1,2,30]");
    detector_table(out, true);
    text_append(out, "strides = f32[1,30]");
    detector_table(out, false);
    text_append(out, "stem_out = Conv@stem(images, stem.weight, strides=[4,4], pads=[1,1,1,1])\n"
                     "stem_relu = Relu@relu4(stem_out)\n"
                     "down8_out = Conv@down8(stem_relu, down8.weight, strides=[2,2], pads=[1,1,1,1])\n"
                     "p3 = Relu@relu8(down8_out)\n"
                     "down16_out = Conv@down16(p3, down16.weight, strides=[2,2], pads=[1,1,1,1])\n"
                     "p4 = Relu@relu16(down16_out)\n"
                     "head8_out = Conv@head8(p3, head8.weight)\n"
                     "head16_out = Conv@head16(p4, head16.weight)\n"
                     "cells8 = Reshape@flatten8(head8_out, flat_shape)\n"
                     "cells16 = Reshape@flatten16(head16_out, flat_shape)\n"
                     "cells = Concat@join_levels(cells8, cells16, axis=2)\n"
                     "before, after, logits = Split@split(cells, parts, axis=1)\n"
                     "top_left = Sub@first_corner(anchor_points, before)\n"
                     "bottom_right = Add@second_corner(anchor_points, after)\n"
                     "corners = Concat@join_corners(top_left, bottom_right, axis=1)\n"
                     "boxes = Mul@to_pixels(corners, strides)\n"
                     "scores = Sigmoid@score(logits)\n"
                     "detections = Concat@join(boxes, scores, axis=1)\n");
}

static const struct {
    const char *name;
    void (*write)(Text *out);
} SAMPLES[] = {
    {"attention-concat.onnx", attention_concat},
    {"detector.onnx", detector},
    {"forecaster.onnx", forecaster},
    {"lenet-baked.onnx", lenet_baked},
    {"lstm-rank.onnx", lstm_rank},
    {"mlp-unknown.onnx", mlp_unknown},
    {"numbered-inputs.onnx", numbered_inputs},
    {"transformer.onnx", transformer},
    {"unet-even.onnx", unet_even},
};

const char *sample_name(int index)
{
    return index < COUNT_OF(SAMPLES) ? SAMPLES[index].name : NULL;
}

Bytes sample_bytes(Arena *arena, int index)
{
    Text text = {.arena = arena};
    text_append(&text, "ir 8; producer \"onnxed samples\"\n");
    SAMPLES[index].write(&text);
    return notation_compile(arena, text_string(&text));
}
