/* The state behind a Solution, for the solver's own files. */
#ifndef ONNXED_SOLVE_SOLVER_H
#define ONNXED_SOLVE_SOLVER_H

#include "solve/system.h"

/* An input dim that is not fixed. Its name is that of its symbol in each of the solver's inferences. */
typedef struct {
    const char *name; /* As declared, or else its place: "x[2]". */
    bool named;
    bool fixed;
    int64_t value;
    int same_as; /* An unknown that it equals, or itself. */
    bool shared; /* Another equals it. */
    NodeId node; /* The node that demands the value or the equality. */
    Indices conditions;
} Unknown;

typedef struct {
    TensorId tensor;
    bool rank_deduced;
    Indices rank_conditions;
    Indices *unknowns; /* By axis: those in its declaration. */
} Input;

struct Solver {
    Arena *arena;
    Solution *solution;
    const Progress *progress;
    const Analysis *given; /* The one that solving began with. */
    View *view;            /* A copy, in which the inputs' declarations may be replaced. */
    int input_count;
    Input *inputs;
    int *input_places; /* By tensor: one more than its place in `inputs`, or 0. */
    Map names;         /* Each unknown's, to its place. */
    VECTOR(Unknown) unknowns;
    Map condition_texts;
    /* The last inference, with all that was known put in, and its system. */
    const Analysis *analysis;
    System *system;
    int cases_tried;
};

/* ---- sizes.c ---- */

/* Whether the axis counts the steps in a decoder's cache, as in past_key[batch, heads, HERE, width]. */
bool is_cache_length(const Analysis *analysis, TensorId input, int axis);
/* As solution_example, but it takes its work from `budget`, and gives up when none is left. */
const int64_t *const *solver_example(Arena *arena, const Solution *solution, ExampleKind kind,
                                     int64_t *budget);

/* ---- solve.c ---- */

/* Declares an input in the solver's view: so many unknown dims, or with UNKNOWN_RANK no shape. */
void solver_declare_rank(Solver *solver, TensorId input, int rank);
/* The first conflict in `analysis` at a node that has none in `baseline`, which may be NULL; or NULL. */
const Finding *new_conflict(const Analysis *analysis, const Analysis *baseline);
/* Its place in the solution. A text that is there already is not added again. */
int solver_add_condition(Solver *solver, ConditionKind kind, const char *text, NodeId node);
/* The unknown at the end of the chain of equalities. */
Unknown *solver_root(const Solver *solver, int unknown);
/* An InferOptions.input_dim that puts in all that is known. Its context is the solver. */
const Dim *solver_input_dim(void *context, DimPool *pool, TensorId input, int index, const Dim *declared);

/* ---- cases.c ---- */

/* Fixes or equates unknowns for which only one case can work. Returns whether there were any. */
bool solver_try_cases(Solver *solver);

/* ---- ranks.c ---- */

/* Declares the ranks that are forced, and states what is known of the others. */
void solver_find_ranks(Solver *solver);

/* ---- redundant_constraints.c ---- */

/* The open constraints on several variables, less those that would tell a reader nothing new. */
Indices informative_constraints(System *system);

/* ---- describe.c, values.c ---- */

/* Puts the unknowns and the last system into words. */
void solver_describe(Solver *solver);
/* A condition on these variables of the last system. */
void solver_state(Solver *solver, Indices variables, ConditionKind kind, const char *text, NodeId node);
/* States a constraint as it stands, if it can be read. */
void solver_state_constraint(Solver *solver, const Constraint *constraint);
bool constraint_is_readable(const Constraint *constraint);
/* States which values one variable may have, by the constraints that mention no other. */
void solver_describe_values(Solver *solver, int variable);

#endif
