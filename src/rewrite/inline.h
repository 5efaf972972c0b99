/* Replacing an If whose condition is known by the nodes of its live branch. */
#ifndef ONNXED_REWRITE_INLINE_H
#define ONNXED_REWRITE_INLINE_H

#include "infer/analysis.h"

typedef struct {
    NodeId node;
    ScopeId live;
} Decision;

/* The branch that an If always takes, or NO_ID. */
ScopeId live_branch(const Analysis *analysis, NodeId node);
/* Puts each live branch in its If's place. Settles the view. */
void inline_branches(View *view, const Decision *decisions, int count);

#endif
