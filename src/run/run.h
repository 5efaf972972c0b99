/*
 * Running the model as edited in ONNX Runtime, on generated data or the user's, and holding what happens
 * against what was inferred and against references. The library is loaded in a child process only, so a crash
 * there costs nothing. Texts are raw.
 */
#ifndef ONNXED_RUN_RUN_H
#define ONNXED_RUN_RUN_H

#include "document/document.h"
#include "run/library.h"

/* A sequence that is fed holds so many equal items. */
enum { RUN_SEQUENCE_LENGTH = 2 };

/* A file of the user's, for an input or an output of the main graph. */
typedef struct {
    TensorId tensor;
    const char *path;
    const Data *data; /* In memory. */
} UserArray;

typedef VECTOR(UserArray) UserArrays;

/* What the user adds to a run; {0} is nothing. */
typedef struct {
    UserArrays feeds, expectations; /* Each tensor at most once. */
    const State *against;           /* Another model to run on the same data, or NULL. */
    const double *tolerance;        /* Absolute; NULL for one that suits each tensor. */
    Notes libraries;                /* The paths of libraries of custom operators. */
    bool keeps_outputs;             /* For run_dump. */
} RunRequest;

/* NULL if there is none for that tensor. */
const UserArray *user_array_find(const UserArrays *arrays, TensorId tensor);

typedef enum {
    RUN_RAN,
    RUN_NOT_LOADED, /* ONNX Runtime refused the model. */
    RUN_FAILED,     /* It loaded, and a node failed. */
    RUN_CRASHED,    /* The child process died. */
} RunOutcome;

/* A tensor of the main graph as it really was. */
typedef struct {
    TensorId tensor;
    ElementType element;
    int rank;
    const int64_t *dims;
    bool disagrees;           /* Inference says something else. */
    bool informs;             /* Inference left some of it unknown: show this, marked as observed. */
    const char *expected;     /* If it disagrees: the inferred type and shape at the sizes that were fed. */
    int64_t nans, infinities; /* Of an output: how many of its values are such. */
    const char *path;         /* Of an input: the file that it was fed from, or NULL. */
} Observation;

typedef enum {
    NUMBERS_NOT_COMPARED, /* There is no edit, or `numbers_note` says why not. */
    NUMBERS_SAME,         /* At the sizes in `compared`, which need not be those that were fed. */
    NUMBERS_DIFFER,
} NumbersVerdict;

/* An output, held against a file or another model. */
typedef struct {
    const char *name;
    const char *reference; /* The path of that file or model. */
    NumbersVerdict verdict;
    const char *note; /* A sentence on it. */
} OutputCheck;

typedef struct {
    const char *name;
    const Data *data; /* NULL if it is no tensor of numbers. */
    const char *path; /* Where run_dump wrote it, or NULL. */
} RunOutput;

typedef struct {
    RunOutcome outcome;
    RuntimeLibrary library;       /* The one that was used. */
    const char *version;          /* ONNX Runtime's. */
    const char *failure;          /* Unless it ran: ONNX Runtime's own words, or how the child died. */
    NodeId node;                  /* The node that the failure names, or NO_ID. */
    VECTOR(Observation) feeds;    /* The inputs as fed. */
    VECTOR(Observation) observed; /* By rising tensor id. */
    int disagreements;
    int not_finite; /* Outputs that hold NaN or Inf, which made-up inputs can cause in a sound model. */
    const char *not_finite_note; /* A sentence on where that starts, or NULL. */
    const char *note; /* Or NULL: what else bears on the result, such as why only outputs were observed. */
    NumbersVerdict numbers;       /* Against the original's outputs, sample by sample. */
    VECTOR(Observation) compared; /* The inputs of that comparison, if it came to a verdict. */
    const char *numbers_note;     /* A sentence on it, or NULL. */
    /* If an axis other than the batch has left the original's size: why nothing vouches for the numbers
     * there. */
    const char *unverified;
    VECTOR(OutputCheck) checks;
    const char *parting;         /* The first tensor in which the two models differ, or NULL. */
    const char *references_note; /* A sentence on that, or on what else may cause a difference; or NULL. */
    VECTOR(RunOutput) outputs;   /* If it ran and the request keeps them. */
} RunResult;

/*
 * Dims that are not fixed get small sizes that the solver allows. `progress` is asked several times a
 * second, with a total of 0, and stopping kills the child. Needs no guard, and leaves the document's edits
 * and state as they are. NULL, with the cause, if nothing could be tried: no ONNX Runtime (the message says
 * how to get it), an input that cannot be generated, or cancellation.
 */
RunResult *run_document(Arena *arena, Document *document, const Progress *progress, Error *error);
/* The same with the user's data and references. A file that does not fit its input gives NULL too. */
RunResult *run_requested(Arena *arena, Document *document, const RunRequest *request,
                         const Progress *progress, Error *error);
/* Under a guard: writes `outputs` as .npy files into the folder, which is made if it is missing. */
void run_dump(Arena *arena, RunResult *result, WritePlan *plan, const char *folder);

/* The outputs of the main graph, each once. */
Ids run_outputs(Arena *arena, const View *view);

/* NULL if that tensor was not observed. */
const Observation *run_observation(const RunResult *result, TensorId tensor);
/* Of all checks: they differ if one does, and are the same if each reference agrees with some output. */
NumbersVerdict run_references(const RunResult *result);
/* It ran, no shape disagrees no number differs, and each reference was compared. */
bool run_passed(const RunResult *result);
/* It passed, but its outputs are not all finite or nothing vouches for them. */
bool run_leaves_doubt(const RunResult *result);
/* "12 NaN, 3 Inf", or nothing. */
void run_print_not_finite(Text *out, const Observation *seen);
/* "[3, 10]" */
void run_print_dims(Text *out, int rank, const int64_t *dims);
/* "f32[3, 10]" */
void run_print_type(Text *out, ElementType element, int rank, const int64_t *dims);
/* "using /usr/lib/libonnxruntime.so.1, from the system" */
void run_print_library(Text *out, const RunResult *result);
/* One line: "ran in ONNX Runtime 1.26.0; all 41 shapes are as inferred". */
void run_print_summary(Text *out, const RunResult *result, const View *view);

#endif
