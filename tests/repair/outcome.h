/* What edits make of a model, as text that a test's row can state. */
#ifndef ONNXED_TESTS_REPAIR_OUTCOME_H
#define ONNXED_TESTS_REPAIR_OUTCOME_H

#include "tests/edit/editing.h"

typedef struct {
    const char *model, *commands, *expected;
} Row;

/* Fails, after all rows, if `outcome` gave any of them another text than the expected one. */
void check_rows(const Row *rows, int count, const char *(*outcome)(Editing *editing));

/* "baked-dim@y+ shape-conflict@z": the errors with their nodes or tensors, and a + where repairable. */
const char *errors_of(Arena *arena, const State *state);
/* Saves, and opens the file again without edits. The caller closes the result. */
Editing saved_again(Editing *editing);
/* "f32[N, 16]; i64[]" */
const char *outputs_of(Arena *arena, const State *state);

#endif
