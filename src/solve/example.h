/*
 * Example sizes that are fit to print or to run: they meet all that the solver knows, and inference with
 * those numbers finds no conflict. All functions run under a guard.
 */
#ifndef ONNXED_SOLVE_EXAMPLE_H
#define ONNXED_SOLVE_EXAMPLE_H

#include "solve/solve.h"

/* By input, as view_inputs lists them, and by axis. An input of unknown rank has NULL. */
typedef const int64_t *const *InputSizes;

typedef struct Examples Examples;

/* It does no work yet. The solution must outlive the result. */
Examples *examples_create(Arena *arena, const Solution *solution);
/* Before the first pick: all examples have that size there, if the solver has left the axis open. */
void examples_fix(Examples *examples, TensorId input, int axis, int64_t size);
/* NULL if none were found. On every axis the least is at most the typical, and that at most the large. */
InputSizes examples_pick(Examples *examples, ExampleKind kind);

/*
 * Infers again with these sizes, where NULL or NO_SIZE leaves a declaration as it is. Returns the first
 * conflict that `analysis` does not have, or NULL. The inference stays in `arena`.
 */
const Finding *conflict_at_sizes(Arena *arena, const Analysis *analysis, InputSizes sizes,
                                 const Progress *progress);

/* As solution_nearest, but it proposes only sizes with which inference finds no new conflict. */
Nearest nearest_checked(Arena *arena, const Solution *solution, TensorId input, int axis, int64_t size,
                        const Progress *progress);

#endif
