/* What is wrong with a model. The codes and their meanings are a contract with scripts. */
#ifndef ONNXED_INFER_FINDING_H
#define ONNXED_INFER_FINDING_H

#include "infer/fact.h"

typedef enum { SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef enum {
    FINDING_SHAPE_CONFLICT,
    FINDING_TYPE_CONFLICT,
    FINDING_DECLARED_MISMATCH,
    FINDING_MALFORMED_GRAPH,
    FINDING_IRREGULAR_GRAPH,
    FINDING_PINNED_DIM,
    FINDING_BAKED_DIM,
    FINDING_DEAD_BRANCH,
    FINDING_EXTERNAL_OPERAND,
    FINDING_TARGET,
    FINDING_UNDECLARED_INPUT,
    FINDING_NEGATIVE_DIM,
    FINDING_PLACEHOLDER_NAME,
    FINDING_ZERO_DIM,
    FINDING_UNKNOWN_OPERATOR,
    FINDING_MISSING_DATA,
    FINDING_MIXED_SAMPLES,
    FINDING_OPTIMISER_FAULT,
    FINDING_UNCHECKED,
    FINDING_CODE_COUNT
} FindingCode;

typedef struct {
    Severity severity;
    FindingCode code;
    NodeId node;            /* Or NO_ID. */
    TensorId tensor;        /* Or NO_ID. */
    const Frame *frame;     /* Or NULL for the main graph. */
    const char *message;    /* Raw, and whole: it names its node or tensor itself. */
    Size sides[2];          /* The sizes that disagree; a dim is NULL where there is none. */
    bool from_values;       /* A conflict that shows only by following computed values. */
    bool repairable;        /* --repair cures it. */
    bool cured_by_saving;   /* A ValueInfo that any edited save rewrites. */
    bool lacks_import;      /* It says that the model imports no opset of its node's domain. */
    const char *remedy;     /* An edit that would cure it, as typed on the editor's : line; or NULL. */
    const char *remedy_too; /* Or NULL: a second edit, which has to follow that one. */
} Finding;

/* An error that saving does not cure by itself. */
static inline bool finding_blocks_saving(const Finding *finding)
{
    return finding->severity == SEVERITY_ERROR && !finding->cured_by_saving;
}

typedef VECTOR(Finding) Findings;

static inline bool finding_is_conflict(const Finding *finding)
{
    return finding->severity == SEVERITY_ERROR && finding->code == FINDING_SHAPE_CONFLICT;
}

/* "shape-conflict", "error". */
const char *finding_code_name(FindingCode code);
const char *severity_name(Severity severity);
int findings_count(const Findings *findings, Severity severity);

#endif
