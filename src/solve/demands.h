/*
 * What a node demands, in terms of the inputs: "mask[1] is 4, but must be past + sequence = 9".
 *
 * Numbers have lost their formulas, so the graph is inferred once more with symbols for input axes. The node
 * then records as a requirement what was a conflict, and that is put into words. All of it runs under a
 * guard.
 */
#ifndef ONNXED_SOLVE_DEMANDS_H
#define ONNXED_SOLVE_DEMANDS_H

#include "infer/analysis.h"

/* Starts the reason of each conflict with the edited input axis that is to blame, where it can tell. */
void word_conflicts_by_inputs(Analysis *analysis);
/*
 * What the node demands of the axes that a caller is free to choose, as in "mask[1] must be ids[1]". It
 * includes what the declarations promise, since nothing makes a caller keep to the names.
 */
Notes node_demands(Arena *arena, const Analysis *analysis, NodeId node, const Progress *progress);

#endif
