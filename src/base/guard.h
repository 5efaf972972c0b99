/*
 * Leaving a piece of work early.
 *
 * Memory can run out, a mapped file can shrink and the user can cancel at almost any line. Arenas own
 * all memory, so such work runs under a guard and simply jumps back to it. Whoever calls guard_run owns
 * the arenas, descriptors and temporary files, and releases them whichever way it returns.
 */
#ifndef ONNXED_BASE_GUARD_H
#define ONNXED_BASE_GUARD_H

#include <stdint.h>

#include "base/arena.h"

/* Runs work(context). Returns false, with the cause in `error`, if it was left early. Guards nest. */
bool guard_run(void (*work)(void *context), void *context, Error *error);
/* The same with an arena that lasts only as long, which the work finds in `*arena`. */
bool guard_run_with_arena(Arena **arena, void (*work)(void *context), void *context, Error *error);

/* Leave the innermost guard. With none, which is a bug, they abort. */
_Noreturn void guard_fail(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void guard_out_of_memory(void);
/* Passes on the failure of an inner guard, taking over its message. */
_Noreturn void guard_pass_on(Error *error);

/* From now on, reading a mapped file past its end fails the innermost guard instead of the process. */
void guard_catch_bus_errors(void);

/* How long work tells how far it is, and learns that it should stop. */
typedef struct {
    bool (*go_on)(void *context, int64_t done, int64_t total);
    void *context;
} Progress;

/* Reports, and leaves the guard as cancelled if told to stop. `progress` may be NULL. */
void progress_report(const Progress *progress, int64_t done, int64_t total);

#endif
