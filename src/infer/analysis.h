/* The result of inference: a pure function of a View, in the arena that it was given. */
#ifndef ONNXED_INFER_ANALYSIS_H
#define ONNXED_INFER_ANALYSIS_H

#include "base/guard.h"
#include "infer/fact.h"
#include "infer/finding.h"

/* The main graph, or one call of a local function, with the subgraphs inside it. */
struct Frame {
    int index; /* In Analysis.frames. */
    ScopeId root;
    NodeId call;                /* NO_ID for the main graph. */
    const Frame *caller;        /* Or NULL. */
    VECTOR(const Fact *) facts; /* By the tensors' slots; NULL where inference did not come. */
    int earlier;           /* The index of the frame that the same call had before this one, or MAP_ABSENT. */
    uint32_t direct_slots; /* A tensor with a lower id is this frame's, and has its id for a slot. */
};

/* The short way to a fact of the main graph. NULL where the long way has to be taken. */
static inline const Fact *frame_direct_fact(const Frame *frame, TensorId id)
{
    return (uint32_t)id < frame->direct_slots ? frame->facts.items[id] : NULL;
}

typedef struct {
    int32_t caller; /* A frame's index. */
    NodeId call;
} CallSite;

typedef enum {
    REQUIRE_EQUAL,        /* a == b */
    REQUIRE_AT_MOST,      /* a <= b */
    REQUIRE_MULTIPLE,     /* a % b == 0 */
    REQUIRE_BROADCAST,    /* a == b, a == 1 or b == 1 */
    REQUIRE_BROADCAST_TO, /* a == b or a == 1 */
} RequirementKind;

/* What a node needs of the symbols on every path through the model, where that is not already certain. */
typedef struct {
    RequirementKind kind;
    NodeId node;
    const Frame *frame;
    Size a, b;
} Requirement;

typedef struct Analysis {
    Arena *arena;
    const View *view;
    bool column_major; /* Read it through the two functions below. */
    DimPool *pool;
    struct Bindings *bindings; /* See infer/rule.h. */
    Frame *main;
    VECTOR(Frame *) frames; /* All, in the order of the calls; `main` is the first. */
    Map callees;            /* By CallSite, the index of its latest frame. */
    Findings findings;
    VECTOR(Requirement) requirements; /* In graph order; of equal ones only the first. */
    Frame **first_frames;             /* By root scope: its first call, or NULL. */
    bool *self_contained;             /* By node: its rule did nothing but give facts. See reuse.c. */
    int64_t rules_run;
} Analysis;

/* An empty text for the user, in which shapes and axes stand in the order that the user chose. */
static inline Text analysis_text(const Analysis *analysis, Arena *arena)
{
    return (Text){.arena = arena, .column_major = analysis->column_major};
}

/* As text_shown_axis, for such a text. */
static inline int analysis_shown_axis(const Analysis *analysis, int rank, int axis)
{
    return text_shown_axis(&(Text){.column_major = analysis->column_major}, rank, axis);
}

typedef struct Engine Engine;

typedef struct {
    bool column_major;
    const Progress *progress;
    /* Optional: gives the dim for an axis of a main input, in place of `declared`. */
    const Dim *(*input_dim)(void *context, DimPool *pool, TensorId input, int axis, const Dim *declared);
    /* Optional: called in place of engine_run_node (infer/engine.h). It may patch the view. */
    void (*visit)(void *context, Engine *engine, NodeId node);
    void *context;
    bool seeks_repairs; /* Reads the Formulas of new constants, and leaves the findings incomplete. */
    /* Optional: where the dims go, so that they can be compared with those of other analyses. */
    DimPool *pool;
    /* Optional: an analysis of the same model to take the pool and unchanged facts from. It has to live on.
     */
    const Analysis *earlier;
} InferOptions;

/* Runs under a guard. `options` may be NULL. The view must be settled, and outlive the result. */
Analysis *infer(Arena *arena, const View *view, const InferOptions *options);
/* The same, with messages that write shapes in the order that those of `other` do. */
Analysis *infer_like(Arena *arena, const Analysis *other, const View *view, InferOptions options);

/*
 * Never NULL. With a NULL frame, a tensor of a function is taken from the function's first call. In a loop's
 * body a fact holds for every turn.
 */
const Fact *analysis_fact(const Analysis *analysis, const Frame *frame, TensorId tensor);
/* With a reference to the caller's attribute resolved in that frame. NULL if absent. */
const Attribute *frame_attribute(const View *view, const Frame *frame, const Node *node, const char *name);
/* The frame of that call, or NULL. A NULL `frame` means what it does above. */
const Frame *analysis_callee(const Analysis *analysis, const Frame *frame, NodeId call);
bool analysis_blocks_saving(const Analysis *analysis);

#endif
