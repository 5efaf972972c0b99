/* Whether two constants or attributes differ, and how to say so. Runs under a guard. */
#ifndef ONNXED_ANALYZE_DIFF_CONTRAST_H
#define ONNXED_ANALYZE_DIFF_CONTRAST_H

#include "analyze/gap.h"
#include "graph/view.h"

/* With no texts, they are the same. Texts are raw. */
typedef struct {
    const char *before, *after;
    const char *unread; /* Why the elements could not be compared, or NULL. */
    const Gap *gap;     /* If the two are floats that differ only in their values; else NULL. */
} Contrast;

/* "f32[4, 3]", or with few elements "i64[2] = [1, -1]". */
const char *describe_data(Arena *arena, const Model *model, const Data *data);
const char *describe_attribute(Arena *arena, const Model *model, const Attribute *attribute);
/* "Conv", or "domain::Name". */
const char *describe_operator(Arena *arena, const View *view, const Node *node);
/* "y = Conv(x, w, strides=[2, 2])". */
const char *describe_node(Arena *arena, const View *view, const Node *node);

Contrast contrast_data(Arena *arena, const Model *a_model, const Data *a, const Model *b_model,
                       const Data *b);
/* Of subgraphs, only how many there are. */
Contrast contrast_attributes(Arena *arena, const Model *a_model, const Attribute *a, const Model *b_model,
                             const Attribute *b);

#endif
