/* The sliding window of convolutions and pools, and the two layouts of their data. */
#ifndef ONNXED_OPS_WINDOW_H
#define ONNXED_OPS_WINDOW_H

#include "ops/operands.h"

/* The attribute pads, which counts only without automatic padding. */
Ints explicit_pads(Op *op);
bool has_automatic_padding(Op *op);

/* One spatial axis. Each number fits 32 bits.  */
typedef struct {
    bool same; /* Padded as far as keeps the size; `before` and `after` are then 0. */
    int64_t stride, dilation, before, after;
    Size padding; /* before + after */
} Window;

/* From auto_pad, strides and dilations, and `pads`, which may be absent: one for each of `count` axes. */
const Window *read_windows(Op *op, int count, Ints pads);
/* A list attribute with `count` numbers from `least` to INT32_MAX; all `least` if it is absent or empty. */
const int64_t *spatial_ints(Op *op, const char *name, int count, int64_t least);
/* What the kernel spans, with its dilation. */
Size window_extent(Op *op, Window window, Size kernel);
/* (size + offset)//stride, and `size` itself where that changes nothing. */
Size strided(Op *op, Size size, Size offset, int64_t stride);
/* The number of places of a window, which is required to fit. */
Size window_places(Op *op, Window window, Size size, Size kernel);

typedef enum { CHANNELS_FIRST, CHANNELS_LAST } ImageLayout;

/* An operand as [N, C, spatial...], and a result back in its layout. Ranks below 2 stay as they are. */
Shape from_layout(Op *op, Shape shape, ImageLayout layout);
Shape to_layout(Op *op, Shape shape, ImageLayout layout);
/* From the attribute channels_last. */
ImageLayout attribute_layout(Op *op);

#endif
