/* What the search has to tell about each node that held an old size. The changes themselves are in its view.
 */
#ifndef ONNXED_REPAIR_FIX_H
#define ONNXED_REPAIR_FIX_H

#include "infer/finding.h"
#include "repair/changes.h"

/* For Fix.slot. Those from 0 on stand for an axis of an operand, and those below NUMBER_SLOT for later
 * operands. */
enum {
    OWN_SLOT = -1,    /* The node's own attributes or lists of sizes. */
    DOUBT_SLOT = -2,  /* A question that changes nothing. */
    NUMBER_SLOT = -3, /* The values of its first operand. */
};

/* Texts are raw. */
typedef struct {
    NodeId node;
    NodeId demand;                     /* The node whose requirement showed it; often the same. */
    int frame;                         /* The index of the call in which it was met. */
    int slot;                          /* Tells apart what is fixed in one node. */
    Change *change;                    /* NULL if the fault has nothing to do with a changed axis. */
    const char *part, *before, *after; /* "target", "[1, 256]", "[-1, 256]" */
    const char *problem;               /* NULL for "its target [1, 256] still assumes that x[0] is 1". */
    const char *obstacle;              /* Why nothing can be done; or NULL. */
    bool rewritten;    /* False for a question whose answer so far leaves the node as it is. */
    Notes readings;    /* Where the user has to choose. */
    NodeId leader;     /* For a question, the first node that was asked the same. */
    const char *doubt; /* Why it is a question; NULL for "more than one way to repair it". */
    bool waits;        /* Its readings or its obstacle depend on the answer to an open question. */
    bool stays_open;   /* Its readings allow for a later node that changes this one again. */
    bool all_fail;     /* Each reading met a fault in its trial. */
    bool all_tied; /* And that was a constant which fits only the old size, so later answers cannot help. */
    bool mixes;    /* The question is whether samples may be mixed. */
} Fix;

typedef VECTOR(Fix) Fixes;

typedef struct {
    Arena *arena;
    Fixes fixes; /* In the order in which they were met; a node may have several. */
    Notes notes;
    Findings warnings;
} Outcome;

#endif
