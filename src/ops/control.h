/* What the rules that run subgraphs share. */
#ifndef ONNXED_OPS_CONTROL_H
#define ONNXED_OPS_CONTROL_H

#include "infer/engine.h"

typedef enum { RUNS_NEVER, RUNS_PERHAPS, RUNS_SURELY } Reach;

/* The graph that an attribute holds, which is required to have so many outputs. */
ScopeId required_graph(Op *op, const char *name, int outputs);

/* The one element of a boolean or integer tensor, unknown if need be. */
Size single_value(Op *op, const Fact *fact);
/* Whether a condition holds. One that rests on inputs not being empty is undecided. */
Reach reach_of(Size condition);
/* Whether there is a conflict among the findings from `first` up to `end`. */
bool has_conflict(const Op *op, int first, int end);
/* Those findings were made in a subgraph that may not run: its conflicts become dead-branch findings. */
void excuse_conflicts(Op *op, int first, int end, ScopeId scope, Reach reach);
/* Whether a runtime that knows the operands' shapes notices this conflict when it loads the model. */
bool is_checked_on_loading(const View *view, const Finding *finding);

#endif
