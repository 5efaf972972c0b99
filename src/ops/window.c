/* The sliding window of convolutions and pools, and the two layouts of their data. */
#include "ops/window.h"

#include <inttypes.h>

static const int64_t *checked_ints(Op *op, const char *name, Ints given, int count, int64_t least)
{
    if (given.count <= 0) {
        int64_t *items = NEW_ARRAY(op_arena(op), int64_t, count);
        for (int i = 0; i < count; i++)
            items[i] = least;
        return items;
    }
    if (given.count != count)
        conflict(op, "%s has %d entries, but the input's spatial axes need %d", name, given.count, count);
    for (int i = 0; i < count; i++)
        if (given.items[i] < least || given.items[i] > INT32_MAX)
            malformed(op, "%s holds %" PRId64 ", but each entry must be from %" PRId64 " to %d", name,
                      given.items[i], least, INT32_MAX);
    return given.items;
}

const int64_t *spatial_ints(Op *op, const char *name, int count, int64_t least)
{
    return checked_ints(op, name, attribute_ints(op, name), count, least);
}

enum { NOT_SET, EMPTY, VALID, SAME_UPPER, SAME_LOWER };

static int auto_pad(Op *op)
{
    return attribute_choice(op, "auto_pad", CHOICES("NOTSET", "", "VALID", "SAME_UPPER", "SAME_LOWER"));
}

bool has_automatic_padding(Op *op)
{
    return auto_pad(op) >= VALID;
}

Ints explicit_pads(Op *op)
{
    return has_automatic_padding(op) ? (Ints){0} : attribute_ints(op, "pads");
}

const Window *read_windows(Op *op, int count, Ints pads)
{
    bool same = auto_pad(op) >= SAME_UPPER;
    const int64_t *strides = spatial_ints(op, "strides", count, 1);
    const int64_t *dilations = spatial_ints(op, "dilations", count, 1);
    const int64_t *sides = checked_ints(op, "pads", same ? (Ints){0} : pads, 2 * count, 0);

    Window *windows = NEW_ARRAY(op_arena(op), Window, count);
    const Attribute *listed = attribute(op, "pads");
    for (int i = 0; i < count; i++) {
        Size padding = listed && listed->ints == sides
                           ? plus(op, attribute_entry(op, listed, i), attribute_entry(op, listed, count + i))
                           : number(op, sides[i] + sides[count + i]);
        windows[i] = (Window){same, strides[i], dilations[i], sides[i], sides[count + i], padding};
    }
    return windows;
}

Size window_extent(Op *op, Window window, Size kernel)
{
    if (window.dilation == 1)
        return kernel;
    return plus_number(op, times_number(op, kernel, window.dilation), 1 - window.dilation);
}

Size strided(Op *op, Size size, Size offset, int64_t stride)
{
    Size shifted = size_is(offset, 0) ? size : plus(op, size, offset);
    return stride == 1 ? shifted : floor_divide(op, shifted, number(op, stride));
}

Size window_places(Op *op, Window window, Size size, Size kernel)
{
    if (window.same)
        return strided(op, size, number(op, window.stride - 1), window.stride);

    bool pads = !size_is(window.padding, 0);
    Size least = window_extent(op, window, kernel);
    if (pads)
        least = minus(op, least, window.padding);
    at_most_because(op, least, size,
                    pads ? "the window, less the padding, must fit in the input"
                         : "the window must fit in the input");
    return strided(op, size, minus(op, number(op, window.stride), least), window.stride);
}

Shape from_layout(Op *op, Shape shape, ImageLayout layout)
{
    if (layout == CHANNELS_FIRST || shape.rank < 2)
        return shape;
    return insert_axis(op, without_axis(op, shape, -1), 1, axis(op, shape, -1));
}

Shape to_layout(Op *op, Shape shape, ImageLayout layout)
{
    if (layout == CHANNELS_FIRST || shape.rank < 2)
        return shape;
    return join_shapes(op, without_axis(op, shape, 1), SHAPE(shape.sizes[1]));
}

ImageLayout attribute_layout(Op *op)
{
    return attribute_flag(op, "channels_last") ? CHANNELS_LAST : CHANNELS_FIRST;
}
