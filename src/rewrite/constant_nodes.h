/*
 * Which of the nodes that compute from constants alone are worth replacing by their results: the Expand and
 * Sub of a grid, but not what would make the file much larger, and never the Cast that widens a quantised
 * weight.
 */
#ifndef ONNXED_REWRITE_CONSTANT_NODES_H
#define ONNXED_REWRITE_CONSTANT_NODES_H

#include "infer/analysis.h"

/*
 * For each tensor, the constant that should take its place, or NULL; those are in the view's arena. `order`
 * has the nodes that may run, each after those that it needs. `known` has the tensors that are replaced
 * anyway, by the values that inference knows.
 */
const Data **results_worth_storing(Arena *arena, View *view, const Analysis *analysis, Ids order,
                                   const bool *known);

#endif
