/* What differs between two models. */
#ifndef ONNXED_ANALYZE_DIFF_H
#define ONNXED_ANALYZE_DIFF_H

#include "analyze/gap.h"
#include "file/save.h"
#include "infer/analysis.h"

/* In the order in which they are reported. */
typedef enum {
    DIFF_MODEL,
    DIFF_INPUT,
    DIFF_OUTPUT,
    DIFF_FUNCTION,
    DIFF_NODE,
    DIFF_ATTRIBUTE,
    DIFF_WEIGHT,
    DIFF_SHAPE,  /* As inferred. */
    DIFF_RECORD, /* As the file records it. */
    DIFF_KIND_COUNT
} DiffKind;

/* Texts are raw. Names are the second model's, unless only the first has the thing. */
typedef struct {
    DiffKind kind;
    const char *graph;          /* "" for the main graph. */
    const char *name;           /* Of the node, tensor or property. */
    const char *part;           /* "operand 1", an attribute's name; or "" for the whole. */
    const char *before, *after; /* NULL where that model lacks it. */
    const Gap *gap;             /* For floats that differ only in their values; else NULL. */
} Difference;

typedef struct {
    VECTOR(Difference) differences; /* Kind by kind, each in graph order. */
    Notes notes;                    /* What could not be compared. */
} Diff;

/* "input", "node". */
const char *diff_kind_name(DiffKind kind);
/*
 * Reads the weights. How they are stored, the order of nodes and nodes' doc strings do not count. Unless
 * `saving` is NULL, the first model's ValueInfos are those that saving with it would write. Under a guard.
 */
Diff diff_models(Arena *arena, const Analysis *first, const SaveOptions *saving, const Analysis *second);
/* Drops the differences that consist of floats at most so far apart, and says so in a note. */
void diff_tolerate(Arena *arena, Diff *diff, double tolerance);

#endif
