/*
 * What the fuzzers do with each input, and what test_finds does again with all that they have found. A trial
 * aborts when the program breaks a promise; refusing the input is none.
 */
#ifndef ONNXED_TESTS_FUZZ_TRIAL_H
#define ONNXED_TESTS_FUZZ_TRIAL_H

#include <stdint.h>

#include "document/state.h"

/*
 * Loads and infers; then reports, solves, draws, extracts, or edits and saves. The model's model_version
 * seeds all choices, so that a find repeats, and a mutation of the graph meets the same edits.
 */
void trial_model(const uint8_t *bytes, size_t size);
/* Dim expressions, and the arguments of --input, --dim, --batch and --declare. */
void trial_dim(const uint8_t *bytes, size_t size);
/* A recipe, a target's profile, and the editor's settings. */
void trial_yaml(const uint8_t *bytes, size_t size);
/* An array in NumPy's format. */
void trial_npy(const uint8_t *bytes, size_t size);

/* The field of a ModelProto that holds model_version. */
enum { DICE_FIELD = 5 };

typedef struct {
    Arena *arena;
    const uint8_t *bytes;
    size_t size;
    const char *path; /* A scratch file, which is removed afterwards. */
    uint64_t dice;
    Error error;
    VECTOR(Model *) models;
    VECTOR(State *) states;
} Trial;

/* Runs work(Trial *) under a guard, which it must not leave, and frees what the functions below return. */
void trial_run(void (*work)(void *context), const uint8_t *bytes, size_t size);
/* `detail` may be NULL. */
void trial_require(bool holds, const char *promise, const char *detail);

/* From 0 to below `sides`. */
int trial_roll(Trial *trial, int sides);
/* For the model of a state that has no edits. */
Edits trial_edits(Trial *trial, const State *state);

/* Each gives NULL, with the cause in trial->error, where the program refuses. */
Model *trial_load(Trial *trial, const uint8_t *bytes, size_t size);
Model *trial_load_saved(Trial *trial);
State *trial_state(Trial *trial, const Model *model, Edits edits, Settings settings);

/* A small model with inputs of several kinds, for edits to be tried on. */
Model *trial_subject(Trial *trial);

#endif
