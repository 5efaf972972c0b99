/* The search itself: it walks the graph, producers first, and checks and repairs each node that a change
 * reaches. */
#ifndef ONNXED_REPAIR_WALK_H
#define ONNXED_REPAIR_WALK_H

#include "repair/fix.h"

/*
 * `view` is a copy of `declared`, and gets every repair, each question with the reading that `answers` has
 * under its key, or else the first. Dims in `changes` and in the view's formulas last as long as `arena`.
 */
void search_for_repairs(Arena *arena, const View *declared, View *view, Changes *changes, const Map *answers,
                        const InferOptions *options, Outcome *outcome);

#endif
