/* What the files of this folder share. A job is one session of ONNX Runtime in a child process. */
#ifndef ONNXED_RUN_JOB_H
#define ONNXED_RUN_JOB_H

#include <sys/types.h>

#include "run/run.h"
#include "solve/example.h"

typedef struct Array Array;
typedef VECTOR(Array) Arrays;

/* A tensor's value. Elements lie as in raw_data; those of a string tensor are left out. */
struct Array {
    TensorId tensor;
    ElementType element;
    int rank; /* UNKNOWN_RANK for what is no tensor. */
    const int64_t *dims;
    int64_t count;
    const uint8_t *bytes;     /* NULL where only the shape is wanted. */
    int64_t nans, infinities; /* Of a result, if the job counts them. */
    /*
     * A result that is no tensor of numbers is compared by its parts, which are. Strings become their hashes,
     * and a map its keys and its values. A sequence has the parts of its items, stacked if they are alike:
     * those of ZipMap are keys[N, classes] and values[N, classes]. NULL unless the job wants values.
     */
    const Arrays *parts;
    bool is_label; /* Of a part: it holds keys or hashes, which are equal or not, but never close. */
};

/* What comes back of each wanted tensor, beside its type and shape. */
typedef enum { DETAIL_NONE, DETAIL_NOT_FINITE, DETAIL_VALUES } Detail;

/* What is the same for all jobs of a run. */
typedef struct {
    Arena *arena;
    const RunRequest *request;
    const Progress *progress;
    const char *folder; /* Where the model is written for the runtime. */
    RuntimeLibrary library;
} Runner;

typedef struct {
    const Runner *runner;
    const State *state; /* Run as it would be saved. */
    bool optimized;     /* As users run it. Otherwise each node runs as it stands. */
    Ids wanted;         /* Tensors of the main graph; they become outputs if they are none. */
    Detail detail;
    int feed_count;
    const Arrays *feeds; /* It runs once for each. */
} Job;

typedef struct {
    RunOutcome outcome;
    const char *library; /* The path that was loaded, or NULL. */
    const char *version;
    const char *failure;
    Arrays *results; /* If it ran: for each feed, the wanted tensors in order. */
} Reply;

/* ---- child.c ---- */

/* Runs under a guard, which it leaves if it is cancelled or the runtime cannot be started. */
Reply job_run(const Job *job);

/* What the child sends: a tag, then a string, or for SAY_ARRAY an array, or nothing. */
typedef enum { SAY_TROUBLE, SAY_LIBRARY, SAY_VERSION, SAY_LOADED, SAY_ARRAY, SAY_FAILED, SAY_DONE } Saying;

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

Failure failure_read(Arena *arena, const Analysis *analysis, const char *message);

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
Data array_data(const Array *array);
Array array_of_data(TensorId tensor, const Data *data);
/* Whether it has the type's rank and fixed dims. */
bool array_has_shape(const Array *array, const Type *type);
/* For two tensors. */
bool array_has_dims_of(const Array *array, const Array *other);
/* For each tensor of the view its array, or NULL. */
const Array **arrays_by_tensor(Arena *arena, const View *view, Arrays arrays);
/* "f32[3, 10]" */
void array_print_type(Text *out, const Array *array);
/* NULL unless it holds numbers. */
const double *array_numbers(Arena *arena, const Model *model, const Array *array);
/* Sets `nans` and `infinities` from the bytes. */
void array_count_not_finite(Arena *arena, const Model *model, Array *array);

/* The parts of a sequence, given those of each item. */
Arrays arrays_stack(Arena *arena, const Arrays *items, int count);

/* An axis that holds `samples`, each with as many entries: one sample after another, or interleaved. */
typedef struct {
    int axis;
    int64_t samples;
    bool interleaved;
} SampleAxis;

/* `count` samples, from `first` on and round again from 0. */
Array array_take(Arena *arena, const Array *array, SampleAxis along, int64_t first, int64_t count);

/* ---- convert.c ---- */

/* Each replaces the array. False if it cannot be done, as for a value beyond an integer type's range. */
bool array_convert(Arena *arena, Array *array, ElementType element);
/* From the inner tensor's layout to the outer one's, and back. An array may lack bytes. */
bool array_lay_out(Arena *arena, Array *array, const Adapter *adapter);
bool array_lay_back(Arena *arena, Array *array, const Adapter *adapter);

/* ---- contrast.c ---- */

/* Whether it is a tensor of floats, integers or booleans. */
bool array_holds_numbers(const Array *array);
/* What is compared of it: a tensor of real numbers itself, or else its parts. NULL if nothing can be. */
const Arrays *array_comparables(Arena *arena, const Array *array);
/* The same type, two floats or two integers. */
bool elements_are_alike(ElementType a, ElementType b);
/* How far a tensor of that type may be from the reference. */
double run_tolerance(const Runner *runner, ElementType element, const Array *reference);
/* Appends how well they agree, how they differ or why they cannot be compared. */
NumbersVerdict array_contrast(Text *out, const Runner *runner, const Array *array, const Array *reference);
/* Takes such words as the note, and makes a sentence of them. */
void run_add_check(const Runner *runner, RunResult *result, OutputCheck check);

/* ---- feeds.c ---- */

typedef struct {
    const Runner *runner;
    const Analysis *analysis; /* With the sizes that the request decides. */
    const Solution *solution;
    Examples *examples;
} Feeder;

/* Leaves the guard if a file of the user's does not fit its input. */
Feeder feeder_create(const Runner *runner, const Analysis *analysis);
/* For each input the user's file, or else data of these sizes, which may be NULL. */
Arrays feeder_feeds(const Feeder *feeder, InputSizes sizes);
/* A copy in which the made-up integers vary. */
Arrays feeds_varied(const Runner *runner, const Analysis *analysis, Arrays feeds);

/* ---- against.c, parting.c ---- */

/* For each of a's inputs or outputs, the one of b's with its name or else in its place among the rest; or
 * NO_ID. */
const TensorId *ports_pair(Arena *arena, const View *a, Ids a_ports, const View *b, Ids b_ports);

/* One of two models that run on the same data. */
typedef struct {
    const State *state;
    Arrays feeds;
} Contender;

/* Without optimizations, for the values of these tensors. */
Reply contender_run(const Runner *runner, const Contender *contender, Ids wanted);
/* Adds a check for each output. Leaves the guard if the other model cannot take the feeds. */
void run_against(const Runner *runner, RunResult *result, const State *state, Arrays feeds);
/* Sets `parting` and its note, given an output of the first and its twin, which differ. */
void run_find_parting(const Runner *runner, RunResult *result, const Contender *both, TensorId output,
                      TensorId twin);

/* ---- integers.c ---- */

/* How many values, from 0 up, the input can safely hold: the rows of the tables that it indexes, else 2. */
int integers_allowed(const Analysis *analysis, TensorId input);

/* ---- observe.c, numbers.c ---- */

/* What the symbols in the inputs' shapes have turned out to be. */
typedef struct KnownSizes KnownSizes;

KnownSizes *known_sizes_create(Arena *arena, const Analysis *analysis);
/* A symbol keeps the size that it was first seen to have. A negative size says nothing. */
void known_sizes_learn(KnownSizes *sizes, const Array *array);
/* The input's declared type with those sizes put in; NULL if it is no tensor. */
const Type *known_sizes_apply(Arena *arena, KnownSizes *sizes, TensorId input);

/* Holds real tensors, in graph order, against the analysis. They replace what agreed before. */
void run_observe(Arena *arena, RunResult *result, const Analysis *analysis, Arrays feeds, Arrays real);
/* `vouched` says that files of the user's have confirmed all outputs at the sizes that were fed. */
void run_compare_numbers(const Runner *runner, RunResult *result, const State *original, const State *edited,
                         bool vouched);

#endif
