/* One session of ONNX Runtime in a child process: what goes in, and what comes back. For this folder. */
#ifndef ONNXED_RUN_JOB_H
#define ONNXED_RUN_JOB_H

#include <sys/types.h>

#include "run/run.h"

/* A tensor's value. Elements lie as in raw_data; those of a string tensor are left out. */
typedef struct {
    TensorId tensor;
    ElementType element;
    int rank; /* UNKNOWN_RANK for what is no tensor. */
    const int64_t *dims;
    int64_t count;
    uint8_t *bytes;           /* NULL where only the shape is wanted. */
    int64_t nans, infinities; /* Of a result, if the job counts them. */
} Array;

typedef VECTOR(Array) Arrays;

/* What comes back of each wanted tensor, beside its type and shape. */
typedef enum { DETAIL_NONE, DETAIL_NOT_FINITE, DETAIL_VALUES } Detail;

typedef struct {
    const char *folder; /* Where the model is written for the runtime. */
    const State *state; /* Run as it would be saved. */
    bool optimized;     /* As users run it. Otherwise each node runs as it stands. */
    Ids wanted;         /* Tensors of the main graph; they become outputs if they are none. */
    Detail detail;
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

/* In a new process: lets go of the terminal and the signal handlers of the program. */
void child_detach(void);

/* What the child sends: a tag, then a string, or for SAY_ARRAY an array, or nothing. */
typedef enum { SAY_TROUBLE, SAY_VERSION, SAY_LOADED, SAY_ARRAY, SAY_FAILED, SAY_DONE } Saying;

void say(int pipe, Saying tag, const char *text);
void say_array(int pipe, const Array *array);

/* ---- folder.c ---- */

/* Start with {0}, and always end with folder_remove, which needs no guard. */
typedef struct {
    const char *path;
    pid_t remover;
    int pipe;
} RunFolder;

/* Makes a private folder in TMPDIR. */
void folder_create(Arena *arena, RunFolder *folder);
void folder_remove(RunFolder *folder);

/* ---- session.c ---- */

/* How to get the runtime, for a message. */
#define RUNTIME_ADVICE                                                                                   \
    "install it (conda-forge's onnxruntime-cpp, or a release from onnxruntime.ai) and configure onnxed " \
    "with --with-onnxruntime=DIR; where there is micromamba, ./dev does both for a new build folder"
#define RUNTIME_ABSENT "this onnxed was built without ONNX Runtime: " RUNTIME_ADVICE

/* In the child, under a guard: does the job, and says what happens. */
void session_serve(Arena *arena, const Job *job, int pipe);

/* ---- instrument.c ---- */

/* In the child: saves the model, with its external data, in the job's folder. Returns its path. */
const char *write_instrumented_model(Arena *arena, const Job *job);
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
/* Sets `nans` and `infinities` from the bytes. */
void array_count_not_finite(Arena *arena, const Model *model, Array *array);

/* An axis that holds `samples`, each with as many entries: one sample after another, or interleaved. */
typedef struct {
    int axis;
    int64_t samples;
    bool interleaved;
} SampleAxis;

/* `count` samples, from `first` on and round again from 0. */
Array array_take(Arena *arena, const Array *array, SampleAxis along, int64_t first, int64_t count);

/* ---- integers.c ---- */

/* How many values, from 0 up, the input can safely hold: the rows of the tables that it indexes, else 2. */
int integers_allowed(const Analysis *analysis, TensorId input);

/* ---- observe.c, numbers.c ---- */

/* Holds real tensors, in graph order, against the analysis. They replace what agreed before. */
void run_observe(Arena *arena, RunResult *result, const Analysis *analysis, Arrays feeds, Arrays real);
void run_compare_numbers(Arena *arena, RunResult *result, const State *original, const State *edited,
                         const char *folder, const Progress *progress);
/* Whether the file gives this axis of an input as a number, and the edits give it as something else. */
bool run_axis_was_changed(const View *edited, TensorId input, int axis);
/* The outputs of the main graph, each once. */
Ids run_outputs(Arena *arena, const View *view);

#endif
