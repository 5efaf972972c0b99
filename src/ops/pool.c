/* Pools, in every layout, and their inverse. */
#include <inttypes.h>

#include "base/limits.h"
#include "ops/families.h"
#include "ops/window.h"

/*
 * With ceil_mode a last window may hang over the end, but is dropped if it starts in the padding. The
 * kernel does so at every opset, though the standard says it only from 22.
 */
static Size places_rounded_up(Op *op, Window window, Size size, int64_t extent)
{
    int64_t overhang = window.after - extent + window.stride - 1;
    int64_t offset = window.before + (overhang < -1 ? overhang : -1);
    at_most_because(op, number(op, -offset), size, "the input must be large enough for one window");
    return strided(op, size, number(op, offset + window.stride), window.stride);
}

/* ceil(size/stride), less what the dilation takes: the kernel pads as if there were none. */
static Size places_padded(Op *op, Window window, Size size, int64_t lost, bool round_up)
{
    int64_t fewer = (lost + (round_up ? 0 : window.stride - 1)) / window.stride;
    Size places = strided(op, size, number(op, window.stride - 1 - fewer * window.stride), window.stride);
    at_most_because(op, number(op, 1), places, "the input must be large enough for one window");
    return places;
}

static Size pool_places(Op *op, Window window, Size size, int64_t kernel, bool round_up)
{
    int64_t extent = window.dilation * (kernel - 1) + 1;
    if (window.same)
        return places_padded(op, window, size, extent - kernel, round_up);
    if (round_up)
        return places_rounded_up(op, window, size, extent);
    return window_places(op, window, size, number(op, kernel));
}

static const Window *pool_windows(Op *op, int spatial, const int64_t *kernel)
{
    const Window *windows = read_windows(op, spatial, explicit_pads(op));
    for (int i = 0; i < spatial; i++)
        if (windows[i].before >= kernel[i] || windows[i].after >= kernel[i])
            conflict(op, "the padding must be smaller than the kernel, which is %" PRId64, kernel[i]);
    return windows;
}

static int kernel_axes(Op *op)
{
    int count = required_ints(op, "kernel_shape").count;
    if (count < 1 || count > LIMIT_RANK - 2)
        malformed(op, "kernel_shape has %d entries, but needs one for each spatial axis", count);
    return count;
}

/* [N, C, D...] -> [N, C, (D + pads - extent)//stride + 1 ...]; the indices have the same shape. */
static void pool_in(Op *op, ImageLayout layout)
{
    int spatial = kernel_axes(op);
    Shape x = from_layout(op, input_of_rank(op, 0, spatial + 2), layout);
    const int64_t *kernel = spatial_ints(op, "kernel_shape", spatial, 1);
    const Window *windows = pool_windows(op, spatial, kernel);
    bool round_up = attribute_flag(op, "ceil_mode");

    Size *y = new_sizes(op, x.rank);
    for (int i = 0; i < x.rank; i++)
        y[i] = i < 2 ? x.sizes[i] : pool_places(op, windows[i - 2], x.sizes[i], kernel[i - 2], round_up);
    Shape result = to_layout(op, (Shape){x.rank, y}, layout);
    set_output(op, 0, result);
    set_output(op, 1, result);
}

static void pool(Op *op)
{
    pool_in(op, attribute_layout(op));
}

/* The same, with the scales and zero points of the input and the result. */
static void qlinear_pool(Op *op)
{
    for (int i = 1; i <= 4; i++)
        input_of_rank(op, i, 0);
    pool(op);
}

static void pool_nhwc(Op *op)
{
    pool_in(op, CHANNELS_LAST);
}

/* [N, C, D...] -> [N, C, 1...] */
static void global_pool_in(Op *op, ImageLayout layout)
{
    Shape y = from_layout(op, input_of_rank_between(op, 0, 3, LIMIT_RANK), layout);
    for (int i = 2; i < y.rank; i++)
        y = with_axis(op, y, i, number(op, 1));
    set_output(op, 0, to_layout(op, y, layout));
}

static void global_pool(Op *op)
{
    global_pool_in(op, attribute_layout(op));
}

static void qlinear_global_pool(Op *op)
{
    require_singles(op, 1, 4);
    global_pool(op);
}

static void global_pool_nhwc(Op *op)
{
    global_pool_in(op, CHANNELS_LAST);
}

/* [N, C, D...] -> [N, C, stride*(D - 1) + kernel - pads ...], or the shape that the third operand holds. */
static void unpool_in(Op *op, ImageLayout layout)
{
    int spatial = kernel_axes(op);
    Shape given = input_of_rank(op, 0, spatial + 2), x = from_layout(op, given, layout);
    const int64_t *kernel = spatial_ints(op, "kernel_shape", spatial, 1);
    const Window *windows = pool_windows(op, spatial, kernel);
    require_input_shape(op, 1, given, "there must be one index for each element");
    if (has_input(op, 2)) {
        require_input_shape(op, 2, SHAPE(number(op, x.rank)),
                            "output_shape must have an entry for each axis");
        Values wanted = input_values(op, 2);
        set_output(op, 0,
                   wanted.count < 0 ? unknown_of_rank(op, x.rank) : (Shape){wanted.count, wanted.items});
        return;
    }

    for (int i = 0; i < spatial; i++) {
        Window window = windows[i];
        Size excess = number(op, kernel[i] - window.stride - window.before - window.after);
        x = with_axis(op, x, i + 2, strided(op, times_number(op, x.sizes[i + 2], window.stride), excess, 1));
    }
    set_output(op, 0, to_layout(op, x, layout));
}

static void unpool(Op *op)
{
    unpool_in(op, CHANNELS_FIRST);
}

static void unpool_nhwc(Op *op)
{
    unpool_in(op, CHANNELS_LAST);
}

#define QLINEAR_POOL "T f32 T? f32 T? > T"

static AxisUse pooled_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    return is_channel_axis(site, axis, rank) ? AXIS_APART : AXIS_WINDOW;
}

static AxisUse globally_pooled_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    return is_channel_axis(site, axis, rank) ? AXIS_APART : AXIS_COMBINED;
}

static const Meaning POOLING = {"data:af* setting...", pooled_axis};
static const Meaning GLOBAL_POOLING = {"data:af* setting...", globally_pooled_axis};
static const Meaning UNPOOLING = {"data:s* indices:s* sizes"};
static const Meaning BLOCKED_POOLING = {"data:a?w*"};
static const Meaning BLOCKED_GLOBAL_POOLING = {"data:a?c*"};

static const Rule RULES[] = {
    {"AveragePool", 1, "T > T", pool, &POOLING},
    {"GlobalAveragePool", 1, "T > T", global_pool, &GLOBAL_POOLING},
    {"GlobalLpPool", 1, "T > T", global_pool, &GLOBAL_POOLING},
    {"GlobalMaxPool", 1, "T > T", global_pool, &GLOBAL_POOLING},
    {"LpPool", 1, "T > T", pool, &POOLING},
    {"MaxPool", 1, "T > T", pool, &POOLING},
    {"MaxPool", 8, "T > T i64?", pool, &POOLING},
    {"MaxPool", 12, "T > T i64?", pool, &POOLING},
    {"MaxUnpool", 9, "T i64 i64? > T", unpool, &UNPOOLING},
};

static const Rule MICROSOFT[] = {
    {"MaxpoolWithMask", 1, "T i32 > T", pool},
    {"NhwcMaxPool", 1, "T > T", pool_nhwc, &POOLING},
    {"QLinearAveragePool", 1, QLINEAR_POOL, qlinear_pool, &POOLING},
    {"QLinearGlobalAveragePool", 1, "T f32 T f32 T > T", qlinear_global_pool, &GLOBAL_POOLING},
};

static const Rule BLOCKED[] = {
    {"AveragePool", 1, "T > T", pool, &BLOCKED_POOLING},
    {"GlobalAveragePool", 1, "T > T", global_pool, &BLOCKED_GLOBAL_POOLING},
    {"GlobalMaxPool", 1, "T > T", global_pool, &BLOCKED_GLOBAL_POOLING},
    {"MaxPool", 1, "T > T", pool, &BLOCKED_POOLING},
};

static const Rule NHWC[] = {
    {"AveragePool", 7, "T > T", pool_nhwc, &POOLING},
    {"GlobalAveragePool", 1, "T > T", global_pool_nhwc, &GLOBAL_POOLING},
    {"GlobalLpPool", 2, "T > T", global_pool_nhwc, &GLOBAL_POOLING},
    {"GlobalMaxPool", 1, "T > T", global_pool_nhwc, &GLOBAL_POOLING},
    {"LpPool", 11, "T > T", pool_nhwc, &POOLING},
    {"MaxPool", 1, "T > T i64?", pool_nhwc, &POOLING},
    {"MaxUnpool", 9, "T i64 i64? > T", unpool_nhwc, &UNPOOLING},
    {"QLinearAveragePool", 1, QLINEAR_POOL, pool_nhwc, &POOLING},
};

RULE_FAMILY(POOL_RULES, "", "Pools", RULES);
RULE_FAMILY(MICROSOFT_POOL_RULES, MICROSOFT_DOMAIN, "Pools", MICROSOFT);
RULE_FAMILY(BLOCKED_POOL_RULES, BLOCKED_DOMAIN, "Pools", BLOCKED);
RULE_FAMILY(NHWC_POOL_RULES, NHWC_DOMAIN, "Pools", NHWC);
