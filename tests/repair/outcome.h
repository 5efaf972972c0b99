/* What edits make of a model, as text that a test's row can state. */
#ifndef ONNXED_TESTS_REPAIR_OUTCOME_H
#define ONNXED_TESTS_REPAIR_OUTCOME_H

#include "tests/document/editing.h"
#include "tests/repair/proof.h"

typedef struct {
    const char *model, *commands, *expected;
    Proof proof; /* Needed if the row saves a model. */
} Row;

/* Fails, after all rows, if `outcome` gave any of them another text than the expected one. */
void check_rows(const Row *rows, int count, const char *(*outcome)(Editing *editing));
/*
 * The same, but each model without a blocking error is saved, and must pass the row's proof. `saved` is that
 * file opened again, or NULL. Without ONNX Runtime the texts are still checked, and then the test is skipped.
 */
void check_saved_rows(const Row *rows, int count,
                      const char *(*outcome)(Editing *editing, const State *saved));

/* "baked-dim@y+ shape-conflict@z": the errors with their nodes or tensors, and a + where repairable. */
const char *errors_of(Arena *arena, const State *state);
/* "f32[N, 16]; i64[]" */
const char *outputs_of(Arena *arena, const State *state);

/* The repairs made and the saved outputs, "[-1, 16] => f32[N, 16]"; or the errors that remain, after a "!".
 */
const char *repairs_and_outputs(Editing *editing, const State *saved);

/* The body of a test that checks those of each row. */
#define CHECK(...)                           \
    (void)state;                             \
    static const Row rows[] = {__VA_ARGS__}; \
    check_saved_rows(rows, COUNT_OF(rows), repairs_and_outputs)

#endif
