/* One session of ONNX Runtime in a child process: what goes in, and what comes back. For this folder. */
#ifndef ONNXED_RUN_JOB_H
#define ONNXED_RUN_JOB_H

#include "run/run.h"

/* A tensor's value. Elements lie as in raw_data; those of a string tensor are left out. */
typedef struct {
    TensorId tensor;
    ElementType element;
    int rank; /* UNKNOWN_RANK for what is no tensor. */
    const int64_t *dims;
    int64_t count;
    uint8_t *bytes; /* NULL where only the shape is wanted. */
} Array;

typedef VECTOR(Array) Arrays;

typedef struct {
    const State *state; /* Run as it would be saved. */
    bool optimized;     /* As users run it. Otherwise each node runs as it stands. */
    Ids wanted;         /* Tensors of the main graph; they become outputs if they are none. */
    bool with_values;
    int feed_count;
    const Arrays *feeds; /* It runs once for each. */
} Job;

typedef struct {
    RunOutcome outcome;
    const char *version;
    const char *failure;
    Arrays *results; /* If it ran: for each feed, the wanted tensors in order. */
} Reply;

/* ---- child.c ---- */

/* Runs under a guard, which it leaves if it is cancelled or the runtime cannot be started. */
Reply job_run(Arena *arena, const Job *job, const Progress *progress);

/* What the child sends: a tag, then a string, or for SAY_ARRAY an array, or nothing. */
typedef enum { SAY_TROUBLE, SAY_VERSION, SAY_LOADED, SAY_ARRAY, SAY_FAILED, SAY_DONE } Saying;

void say(int pipe, Saying tag, const char *text);
void say_array(int pipe, const Array *array);

/* ---- session.c ---- */

/* How to get the runtime, for a message. */
#define RUNTIME_ADVICE                                                                                   \
    "install it (conda-forge's onnxruntime-cpp, or a release from onnxruntime.ai) and configure onnxed " \
    "with --with-onnxruntime=DIR; where there is micromamba, ./dev does both for a new build folder"
#define RUNTIME_ABSENT "this onnxed was built without ONNX Runtime: " RUNTIME_ADVICE

/* In the child, under a guard: does the job, and says what happens. */
void session_serve(Arena *arena, const Job *job, int pipe);

/* ---- image.c ---- */

/* In the child, whose copy of the view it changes: the model's file in memory. */
const void *image_create(Arena *arena, const Job *job, size_t *size);
/* The runtime's messages give nothing but a name to find a node by, so the nameless get this, id and "#". */
#define MADE_UP_NAME "onnxed#"

/* ---- failure.c ---- */

typedef struct {
    NodeId node; /* Or NO_ID. */
    const char *message;
} Failure;

Failure failure_read(Arena *arena, const View *view, const char *message);

/* ---- arrays.c ---- */

/*
 * Integers are all 1 unless `varied`, since 1 suits an index, a length and a mask alike. For a sequence or an
 * optional it is the item, and for a map its values.
 */
Array array_generate(Arena *arena, const Analysis *analysis, TensorId input, int rank, const int64_t *dims,
                     bool varied);
/* The tensor that a type is or holds, if a feed can be made of one; else NULL. Accepts NULL. */
const Type *fed_tensor(const Type *type);
size_t array_size(const Array *array);
/* NULL unless it holds numbers. */
const double *array_numbers(Arena *arena, const Model *model, const Array *array);
/* `count` places along an axis, from `first` on and round again from 0. */
Array array_take(Arena *arena, const Array *array, int axis, int64_t first, int64_t count);

/* ---- integers.c ---- */

/* How many values, from 0 up, the input can safely hold: the rows of the tables that it indexes, else 2. */
int integers_allowed(const Analysis *analysis, TensorId input);

/* ---- observe.c, numbers.c ---- */

/* Holds real tensors, in graph order, against the analysis. They replace what agreed before. */
void run_observe(Arena *arena, RunResult *result, const Analysis *analysis, Arrays feeds, Arrays real);
void run_compare_numbers(Arena *arena, RunResult *result, const State *original, const State *edited,
                         const Progress *progress);
/* The outputs of the main graph, each once. */
Ids run_outputs(Arena *arena, const View *view);

#endif
