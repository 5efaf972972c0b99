/* Where a size comes from: its history as a tree, back to input axes, weights and constants. */
#ifndef ONNXED_SOLVE_WHY_H
#define ONNXED_SOLVE_WHY_H

#include "infer/analysis.h"

typedef enum {
    WHY_ASKED,      /* The first row: the size that was asked about. */
    WHY_STEP,       /* A node that computed it from the rows one level deeper. */
    WHY_INPUT,      /* An axis of an input. */
    WHY_WEIGHT,     /* An axis of a constant. */
    WHY_CONSTANT,   /* An element of a constant. */
    WHY_VALUE_INFO, /* Taken from the file's value_info, or from the user's assertion. */
    WHY_DATA,       /* Not known before the node runs. */
    WHY_OPERATOR,   /* Given by an attribute or by the operator itself. */
    WHY_REPEATED,   /* A step whose sources stand further up. */
    WHY_OMITTED,    /* Stands for steps left out of a long history; its sources follow. */
} WhyKind;

/* Texts are raw. A row reads "`value`  `source`", as in "35  Concat all_b, from 28 and 7". */
typedef struct {
    WhyKind kind;
    int depth;          /* From 0. A row's sources follow it, one deeper. */
    NodeId node;        /* To jump to; or NO_ID. */
    TensorId tensor;    /* The same. */
    int index;          /* The axis or element of `tensor`, in ONNX's order; or -1. */
    const Frame *frame; /* Or NULL. */
    int hops;           /* Nodes that it then passed unchanged, on the way to the row that uses it. */
    const char *value;  /* Cut short if long, except in the first row. */
    const char *source;
    const Dim *dim; /* What `value` spells; NULL for WHY_OMITTED. */
} WhyRow;

typedef VECTOR(WhyRow) WhyRows;

/* These run under a guard. The rows are few, however long the history (LIMIT_WHY_ROWS). */

/* For an axis of a tensor, from 0 in ONNX's order; no rows if it has no such axis. `frame` may be NULL. */
WhyRows why_axis(Arena *arena, const Analysis *analysis, const Frame *frame, TensorId tensor, int axis);
/* For any size, such as a side of a finding or of a requirement. */
WhyRows why_size(Arena *arena, const Analysis *analysis, Size size);
/* For both of its sides, if it has any. */
WhyRows why_finding(Arena *arena, const Analysis *analysis, const Finding *finding);
/* For a tensor of unknown rank, where that begins: "input x has no shape". */
const char *why_unranked(Arena *arena, const Analysis *analysis, const Frame *frame, TensorId tensor);

#endif
