/* From the view that the edits left to the one that is saved: repairs, the fold, and last the adapters. */
#ifndef ONNXED_DOCUMENT_FINISH_H
#define ONNXED_DOCUMENT_FINISH_H

#include "document/apply.h"

typedef struct {
    Repaired repaired;
    /* Of the graph before its adapters were built; the same as repaired.analysis if it has none. */
    const Analysis *inner;
} Finished;

/* Also sets each endpoint's outer tensor. Runs under a guard, which an adapter that does not fit leaves. */
Finished edits_finish(Applying *applying);

#endif
