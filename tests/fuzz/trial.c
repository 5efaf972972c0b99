/* What the trials share. */
#include "tests/fuzz/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "file/load.h"
#include "tests/support/notation.h"

enum { MOST_PROGRESS_REPORTS = 8 };

void trial_require(bool holds, const char *promise, const char *detail)
{
    if (holds)
        return;
    fprintf(stderr, "broken promise: %s\n%s\n", promise, detail ? detail : "");
    abort();
}

void trial_run(void (*work)(void *context), const uint8_t *bytes, size_t size)
{
    Trial trial = {arena_create(), bytes, size};
    Error failure = {0};
    const char *folder = getenv("TMPDIR");
    trial.path = arena_format(trial.arena, "%s/onnxed-trial-%ld", folder ? folder : "/tmp", (long)getpid());
    bool finished = guard_run(work, &trial, &failure);
    trial_require(finished, "no failure escapes", error_message(&failure));
    unlink(trial.path);
    for (int i = 0; i < trial.states.count; i++)
        state_destroy(trial.states.items[i]);
    for (int i = 0; i < trial.models.count; i++)
        model_close(trial.models.items[i]);
    error_clear(&trial.error);
    arena_destroy(trial.arena);
}

int trial_roll(Trial *trial, int sides)
{
    trial->dice = hash_bytes(&trial->dice, sizeof trial->dice);
    return (trial->dice >> 33) % sides;
}

static Model *keep_model(Trial *trial, Model *model)
{
    PUSH(trial->arena, trial->models, model);
    return model;
}

/* The folder does not exist, so that no external data is found. */
Model *trial_load(Trial *trial, const uint8_t *bytes, size_t size)
{
    return keep_model(trial, model_from_bytes(bytes, size, "/nonexistent/model.onnx", &trial->error));
}

Model *trial_load_saved(Trial *trial)
{
    Model *saved = model_open(trial->path, &trial->error);
    Model *copy = saved ? trial_load(trial, saved->bytes, saved->size) : NULL;
    model_close(saved);
    return copy;
}

/* A few nested functions can expand up to LIMIT_EXPANSION, which under the sanitizers would pass for a hang.
 */
static bool within_budget(void *reports, int64_t done, int64_t total)
{
    (void)done;
    (void)total;
    return ++*(int *)reports <= MOST_PROGRESS_REPORTS;
}

State *trial_state(Trial *trial, const Model *model, Edits edits, Settings settings)
{
    Progress progress = {within_budget, &(int){0}};
    State *state = state_build(model, edits.items, edits.count, settings, &progress, &trial->error);
    PUSH(trial->arena, trial->states, state);
    return state;
}

Model *trial_subject(Trial *trial)
{
    Bytes bytes = notation_compile(
        trial->arena, "input x f32[N,3,H,W], \"in:0\" i64[N,past + seq], past f32[past,seq], u f32\n"
                      "y = Reshape(Conv(x, weight f32[2,3,3,3]), [1,-1]); z = custom.Op(past, u)\n"
                      "output y f32[1,?], z f32[2]");
    return trial_load(trial, bytes.items, bytes.count);
}
