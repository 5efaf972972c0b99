/* The window that a convolution or a pool slides along an axis. */
#ifndef ONNXED_REPAIR_WINDOW_H
#define ONNXED_REPAIR_WINDOW_H

#include "repair/search.h"

/* In an image of [N, C, spatial...]. */
enum { FIRST_SPATIAL_AXIS = 2 };

typedef struct {
    int64_t width, stride; /* 0 where the node does not state it. */
    int64_t dilation;
} Window;

Window window_along(const Visit *visit, int axis);

#endif
