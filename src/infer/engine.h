/* The engine's own state: for its files, for the rules of control flow, and for passes that steer it. */
#ifndef ONNXED_INFER_ENGINE_H
#define ONNXED_INFER_ENGINE_H

#include <setjmp.h>

#include "infer/analysis.h"
#include "infer/rule.h"

/* That a dim is at least a number on every run that has come this far. */
typedef struct {
    const Dim *dim;
    int64_t least;
    int requirements; /* The number of requirements when it was added; a rollback to fewer drops it. */
    int32_t previous; /* The weaker bound of the same dim, or MAP_ABSENT. */
} LowerBound;

/* A fact as it was before a change that a checkpoint can take back. */
typedef struct {
    Frame *frame;
    int slot;
    const Fact *fact;
} OldFact;

struct Engine {
    Analysis *analysis;
    Arena *arena;
    const View *view;
    DimPool *pool;
    InferOptions options;
    Arena *scratch;  /* Emptied after each node of the main graph. */
    Frame *frame;    /* Where nodes run now. */
    int depth;       /* Calls and subgraphs that are open. */
    int uncertain;   /* Open subgraphs that may not run; while there is one, no requirement is recorded. */
    int64_t visited; /* Nodes run so far. */
    bool exhausted;  /* LIMIT_EXPANSION was passed. */
    Map input_names; /* The dim names of the main graph's inputs; without an arena until needed. */
    Map required;    /* Each requirement, to its place in the analysis. */
    int repeating;   /* Open loops that are inferring their bodies again. */
    VECTOR(const Fact *) loop_states; /* By node: the state that a Loop last found, or NULL. */
    Map bound_places;                 /* A dim's id, to the place of its latest lower bound. */
    VECTOR(LowerBound) lower_bounds;
    VECTOR(bool) sound_scopes; /* By scope: see engine_check_subgraph. */
    bool side_effects; /* The running rule has done more than give facts; see Analysis.self_contained. */
    int open_checkpoints;
    VECTOR(OldFact) old_facts; /* Kept only while a checkpoint is open. */
};

struct Op {
    Engine *engine;
    NodeId id;
    const Node *node;
    int opset;
    Fact *outputs;
    const char *reason;           /* See `because`. */
    int64_t assumptions;          /* The pool's count when the rule began. */
    bool assumed;                 /* The rule has relied on an assumed number. */
    bool from_values;             /* The rule has read computed values. */
    bool operand_from_values;     /* An operand is `from_values`. */
    bool after_error, after_edit; /* See Fact. */
    jmp_buf end;
};

/* Infers one node's outputs from the facts of its operands, in the current frame. */
void engine_run_node(Engine *engine, NodeId id);
/* In the current frame. Never NULL. */
const Fact *engine_fact(Engine *engine, TensorId tensor);
void engine_set_fact(Engine *engine, TensorId tensor, const Fact *fact);
/* engine_fact with a constant's elements read, if they are few. */
const Fact *engine_fact_with_values(Engine *engine, TensorId tensor);

/*
 * Runs a subgraph and gives its outputs' facts. There is one of `inputs` for each of its inputs, or with a
 * lower `count` the rest must have initializers; otherwise the node is malformed. Findings inside do not end
 * the rule. Unless it `surely_runs`, what it requires is not recorded.
 */
const Fact *const *run_subgraph(Op *op, ScopeId scope, const Fact *const *inputs, int count,
                                bool surely_runs);

/* Takes back the findings, requirements and calls since a mark. Facts stay until their nodes run again. */
typedef struct {
    int findings, requirements, frames;
} EngineMark;

EngineMark engine_mark(const Engine *engine);
void engine_rollback(Engine *engine, EngineMark mark);

/* A mark that takes back facts as well. They nest, and each is closed by restoring or committing. */
typedef struct {
    EngineMark mark;
    int old_facts;
} EngineCheckpoint;

EngineCheckpoint engine_checkpoint(Engine *engine);
void engine_restore(Engine *engine, EngineCheckpoint checkpoint);
void engine_commit(Engine *engine);

/* Adds a finding in the current frame, and returns it for the rest to be filled in. */
Finding *engine_report(Engine *engine, Severity severity, FindingCode code, NodeId node, TensorId tensor,
                       const char *format, ...) PRINTF_LIKE(6, 7);

#endif
