/* A node or a module in a few words. */
#ifndef ONNXED_ANALYZE_BRIEF_H
#define ONNXED_ANALYZE_BRIEF_H

#include "infer/meaning.h"

/* From the most telling to the least. */
typedef enum {
    FAMILY_PRODUCT,   /* Convolutions, matrix products, attention; and what is not known. */
    FAMILY_COMBINING, /* Pools, norms, reductions, Softmax. */
    FAMILY_ELEMENTWISE,
    FAMILY_MOVING, /* Reshape, Transpose, Concat, Slice. */
} OperatorFamily;

OperatorFamily operator_family(const Site *site);
/* What matters of it beyond its operator, such as "3×3 /2, 64→128"; or "". */
const char *node_brief(Arena *arena, const Site *site);

typedef struct {
    const char *op_type;
    OperatorFamily family;
    int count;
} OperatorCount;

/* The operators of some nodes. {0} is empty. */
typedef VECTOR(OperatorCount) Tally;

void tally_add(Arena *arena, Tally *tally, const Analysis *analysis, NodeId node);
/* The most telling ones, "3 Conv, MaxPool"; for each of so many repeats, unless that is 0. */
const char *tally_text(Arena *arena, Tally tally, int repeats);

#endif
