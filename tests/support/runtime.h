/*
 * Runs models in ONNX Runtime, in the test's own process and with graph optimisation on. With `onnxed run` it
 * shares only the declarations and the search for the library, so a fault there cannot hide one elsewhere.
 * Which outputs does one input reach?
 *
 *     runtime_require();
 *     Runner *runner = runner_from_text(arena, "Softmax(f32[2,3])");
 *     NdArrays inputs = runner_random_inputs(runner, &seed, -1, 1);
 *     NdArray before = runner_run(runner, inputs).items[0];
 *     inputs.items[0].values[4] += 1;
 *     NdArray after = runner_run(runner, inputs).items[0];
 *     assert_null(runner->error);
 *     for (int64_t i = 0; i < after.count; i++)
 *         assert_true(ndarray_same_at(after, before, i) || ndarray_position(after, i, 0) == 1);
 *     runner_close(runner);
 *
 * Inputs are tensors of f32, f64, bool or whole-byte integers; outputs may also be of f16 or bf16.
 */
#ifndef ONNXED_TESTS_SUPPORT_RUNTIME_H
#define ONNXED_TESTS_SUPPORT_RUNTIME_H

#include "tests/support/ndarray.h"
#include "tests/support/runtime_library.h"

enum { OPEN_DIM = -1 };

typedef struct {
    const char *name;
    ElementType element;
    int rank;
    const int64_t *dims;          /* OPEN_DIM where the model fixes no size. */
    const char *const *dim_names; /* "" where a dim has none. */
} RunnerInput;

typedef struct {
    Arena *arena;               /* Holds the runner and all that it returns. */
    VECTOR(RunnerInput) inputs; /* In the model's order, without those that have an initializer. */
    VECTOR(const char *) outputs;
    const char *error; /* Why the runtime refused the model, or else the last run; NULL if it did not. */
    struct OrtSession *session;
} Runner;

/* Never NULL: a model that does not load sets `error`, and then has no inputs or outputs. */
Runner *runner_open(Arena *arena, const char *path);
/* The same for a model in the notation of tests/support/notation.h. */
Runner *runner_from_text(Arena *arena, const char *text);
void runner_close(Runner *runner);

/* An array for each input, filled by ndarray_randomize. The model must fix every dim. */
NdArrays runner_random_inputs(const Runner *runner, uint64_t *seed, double low, double high);
/* Takes an array for each input, and gives one for each output; or gives none, and sets `error`. */
NdArrays runner_run(Runner *runner, NdArrays inputs);

#endif
