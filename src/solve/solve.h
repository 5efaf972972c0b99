/*
 * What the graph requires of its inputs, worked out backwards from the requirements that inference recorded.
 * Every condition that it reports is necessary, but it may miss some. Sizes are taken to be at least 1,
 * except where the graph allows only 0. All functions run under a guard, and all texts are raw.
 */
#ifndef ONNXED_SOLVE_SOLVE_H
#define ONNXED_SOLVE_SOLVE_H

#include "infer/analysis.h"

/* ---- Pinned dims: input dims that can have only one value. This needs no further inference. ---- */

typedef struct {
    const Dim *symbol; /* In the analysis's pool; hidden for an unknown dim. */
    int64_t value;
    TensorId input; /* Where the symbol first stands. */
    int axis;
    const Requirement *requirement; /* The one that left a single value; it points into the analysis. */
} Pin;

typedef struct {
    Pin *items;
    int count, capacity;
    const Requirement *contradiction; /* Or NULL: one that no sizes meet together with the others. */
} Pins;

/* In the order of the inputs and their axes. It does not infer again, and may add dims to the pool. */
Pins solve_pins(Arena *arena, const Analysis *analysis);
/*
 * Adds a pinned-dim for each pin, and a shape-conflict for a contradiction. If there are conflicts after an
 * edit, it infers once more, to word them by the inputs (solve/demands.h).
 */
void solve_report_pins(Analysis *analysis);

/* "x[2]", with the axis counted as the analysis's messages count it. */
const char *axis_label(Arena *arena, const Analysis *analysis, const Frame *frame, TensorId tensor, int axis);
/* "Conv conv_1". */
const char *node_title(Arena *arena, const View *view, NodeId node);

/* A name of letters, digits and underscores that resembles this one. */
const char *identifier_like(Arena *arena, const char *name);

/* ---- The full solution ---- */

typedef enum {
    CONDITION_RANK,     /* "the rank is 4" */
    CONDITION_VALUE,    /* "C is 3" */
    CONDITION_EQUAL,    /* "mask[1] equals ids[1]", "total equals past + seq" */
    CONDITION_CHOICE,   /* "N is 1 or 4", "mask[0] equals N, or is 1" */
    CONDITION_RANGE,    /* "H is at least 7" */
    CONDITION_MULTIPLE, /* "H is a multiple of 32" */
    CONDITION_OTHER,    /* "H*W is 784" */
} ConditionKind;

typedef struct {
    ConditionKind kind;
    const char *text; /* Without the node. An unknown dim is called by its place, "x[2]". */
    NodeId node;      /* The node that demands it, or NO_ID. */
} Condition;

typedef struct {
    /* The declared dim with what is forced put in: a number, or the name of a dim that it equals. */
    DeclaredDim dim;
    bool deduced;   /* That says more than the declaration. */
    Ids conditions; /* Places in Solution.conditions of those that mention this axis. */
} SolvedAxis;

typedef struct {
    TensorId tensor;
    int rank; /* UNKNOWN_RANK if it is neither declared nor forced. */
    bool rank_deduced;
    const SolvedAxis *axes; /* In ONNX's order. */
    Ids conditions;         /* Those of its rank and of all its axes, each once. */
} SolvedInput;

typedef struct Solver Solver;

typedef struct {
    int input_count;
    const SolvedInput *inputs; /* As view_inputs lists them. */
    VECTOR(Condition) conditions;
    /* Or NULL: why no sizes at all can work. What stands above then leaves that requirement out. */
    const char *contradiction;
    NodeId contradicting_node;
    bool cut_short; /* The work budget ran out, so more may be forced. */
    Solver *solver;
} Solution;

/* Infers again as needed, on views of its own. The analysis must outlive the result. */
Solution *solve(Arena *arena, const Analysis *analysis, const Progress *progress);
/*
 * The same as if that axis of that input were unknown, or with a negative axis all of its axes: what an
 * editor shows beside a field that now holds a number.
 */
Solution *solve_freed(Arena *arena, const Analysis *analysis, TensorId input, int axis,
                      const Progress *progress);
/* NULL if the tensor is no input. */
const SolvedInput *solution_input(const Solution *solution, TensorId input);
/*
 * The input's shape with what was deduced put in, for an EDIT_INPUT that accepts it; NULL if nothing was.
 * Unknown dims that must be equal get a name, the same for each input.
 */
const Type *solution_accept(Arena *arena, const Solution *solution, TensorId input);

enum { NO_SIZE = -1 };

typedef struct {
    bool valid;           /* No known requirement rules the size out. */
    int64_t below, above; /* If not: the nearest that are, or NO_SIZE. */
} Nearest;

Nearest solution_nearest(const Solution *solution, TensorId input, int axis, int64_t size);
/* The next valid size after `size`, upwards for a `step` of 1 and downwards for -1; or NO_SIZE. */
int64_t solution_step(const Solution *solution, TensorId input, int axis, int64_t size, int step);

typedef enum {
    EXAMPLE_DISTINCT, /* Small, and different for different dims, so that a mix-up of axes shows. */
    EXAMPLE_LEAST,
    EXAMPLE_TYPICAL, /* A batch of 1, 128 steps, 224 pixels. */
    EXAMPLE_LARGE,
} ExampleKind;

/*
 * Sizes for every axis of every input that meet all known requirements, by input and axis; an input
 * of unknown rank has NULL. NULL if none were found.
 */
const int64_t *const *solution_example(Arena *arena, const Solution *solution, ExampleKind kind);

#endif
