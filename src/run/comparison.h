/*
 * Whether an edited graph still computes what the original did. The edited model runs once on a batch, the
 * original on that batch's samples, as many at a time as it takes; other axes have the original's sizes.
 * At any other height, width or length there is no reference: the original, with its dims overridden, would
 * hold the same stale constants as the edited model, and agree with it.
 *
 * Data is planned and compared as the original has it. Only the edited model's feeds pass out through the
 * adapters, and its outputs back in.
 */
#ifndef ONNXED_RUN_COMPARISON_H
#define ONNXED_RUN_COMPARISON_H

#include "run/job.h"

enum { NO_AXIS = -1 };

/* One input of the original, of the edited model, or of both. */
typedef struct {
    const char *name;
    const Endpoint *endpoint;  /* NULL if the edited model lacks it: it is bound, or no longer needed. */
    const SolvedInput *before; /* NULL if the original lacks it, since nothing reads it. */
    /* In the original's layout. It has bytes only for a user's file or a bound value, until it is planned. */
    Array array;
    bool made_up;
    int batch_axis; /* Or NO_AXIS. Once it is planned, only if the original gets it in pieces. */
} SharedInput;

typedef struct {
    Arena *arena;
    RunResult *result;
    const State *original, *edited;
    const Runner *runner;
    bool vouched; /* The user's files have confirmed all outputs at the sizes that were fed. */
    VECTOR(SharedInput) inputs;
    Arrays feeds;           /* For the edited model. */
    int64_t batch, at_once; /* Samples in the feeds, and in one run of the original. */
    int rounds;
    bool merged;      /* A feed has several entries for each sample on its batch axis, as in [33*N, 16]. */
    bool interleaved; /* Those are taken to lie as in [33, N], not as in [N, 33]. */
    bool plain;       /* The integers are all 1, since the original took no others. */
    const char
        *hindrance; /* Why an output was left out, if there is more to say than that it has no numbers. */
} Comparison;

/* ---- numbers.c ---- */

/* Gives the reason why the numbers were not compared. Returns false. */
bool comparison_give_up(Comparison *comparison, const char *format, ...) PRINTF_LIKE(2, 3);

/* ---- samples.c ---- */

/* Chooses the data for both models. False if it has given up. */
bool comparison_plan(Comparison *comparison);
/* For a model that takes its integers as lengths or sizes. Returns whether any were made up. */
bool comparison_make_integers_plain(Comparison *comparison);
/* What the original is fed, for each round. */
const Arrays *comparison_rounds(const Comparison *comparison);

/* ---- part.c ---- */

/* The original if the edits kept its inputs and outputs; else its unedited nodes between the edited model's.
 */
const State *original_part(const Runner *runner, const State *original, const State *edited);
/* Runs the whole, and then the part on what the whole computed. A sentence goes to `note`, unless they agree.
 */
NumbersVerdict part_check(Text *note, const Runner *runner, const State *whole, const State *part);

#endif
