/*
 * The requirements of one analysis as a system of constraints, with what follows from them: symbols that
 * equal others, and the bounds of the rest. For the solver's own files.
 *
 * It takes a few sweeps over the constraints, so the cost is linear. Each sweep puts in what is known,
 * binds symbols by equations, and cuts from each symbol's bounds what interval arithmetic rules out.
 */
#ifndef ONNXED_SOLVE_SYSTEM_H
#define ONNXED_SOLVE_SYSTEM_H

#include "solve/solve.h"

typedef VECTOR(int32_t) Indices;

typedef struct {
    const Dim *symbol;
    TensorId input; /* Where it first stands, or NO_ID for a size that no input gives. */
    int axis;
    bool named;         /* By the input's declaration. */
    int parent;         /* The variable that it equals, or itself. */
    const Dim *binding; /* If it is its own parent: the number or expression that it equals, or NULL. */
    int height;         /* The longest chain of bindings that ends in it. */
    Bounds bounds;
    const Requirement *bound_by, *fixed_by, *low_by, *high_by; /* Each may be NULL. */
    int changed_at;
    Indices constraints; /* Once solved: the open ones that mention it. */
} Variable;

typedef struct {
    RequirementKind kind;
    const Dim *a, *b, *difference;
    const Requirement *requirement;
    Indices variables;
    bool open; /* It says more than the bindings and bounds do. */
    int seen_at;
} Constraint;

typedef struct {
    Arena *arena;
    const Analysis *analysis;
    DimPool *pool;
    VECTOR(Variable) variables; /* The inputs' symbols come first, in order. */
    int input_variable_count;
    Indices places; /* By dim id: one more than a symbol's variable, or 0. */
    VECTOR(Constraint) constraints;
    const Requirement *contradiction; /* The first that cannot hold with the others, which is left out. */
    int clock;
    int64_t work; /* The weight of all constraints that constraints_allow has looked at. */
} System;

/* ---- system.c ---- */

System *system_solve(Arena *arena, const Analysis *analysis);
/* With the added constraint that no tensor is empty, which good examples meet but the graph does not demand.
 */
System *system_solve_without_empties(Arena *arena, const Analysis *analysis);
/* Adds a variable if the symbol is new, which moves the others. */
int system_variable(System *system, const Dim *symbol);
/* The variable at the end of the chain of parents. */
int system_root(System *system, int variable);
/* The dim of that axis of a tensor of the main graph, with all bindings put in; NULL if it has none. */
const Dim *system_axis(System *system, TensorId tensor, int axis);
/* The dim with all bindings put in. */
const Dim *system_resolve(System *system, const Dim *dim);
/* Each once. */
Indices system_variables_of(System *system, const Dim *dim);
Constraint system_constraint(System *system, RequirementKind kind, const Dim *a, const Dim *b);

/* ---- narrow.c ---- */

/* Under the variables' present bounds. */
Bounds system_bounds(const System *system, const Dim *dim);
/* False only if no values within the bounds meet it; exact once each variable has a single value. */
bool constraint_possible(const System *system, const Constraint *constraint);
/* True only if all values within the bounds meet it. */
bool constraint_certain(const System *system, const Constraint *constraint);
/* As constraint_possible for each, with one variable's bounds replaced during the call. */
bool constraints_allow(System *system, const Constraint *const *constraints, int count, int variable,
                       Bounds bounds);
/*
 * Moves *value towards `last`, either way, past values of the variable that the constraints rule out. False
 * if they rule out all. It gives up after some steps, so the value that it stops at may be ruled out too.
 */
bool constraints_skip(System *system, const Constraint *const *constraints, int count, int variable,
                      int64_t *value, int64_t last);
/* The variable's bounds without the ends that the constraint rules out; low > high if nothing is left. */
Bounds constraint_narrow(System *system, const Constraint *constraint, int variable);

static inline bool bounds_single(Bounds bounds)
{
    return bounds.low == bounds.high;
}

static inline bool bounds_hold(Bounds bounds, int64_t value)
{
    return bounds.low <= value && value <= bounds.high;
}

/* ---- bind.c ---- */

/* Uses an equation to replace one of its variables everywhere, if it can. */
bool system_bind(System *system, int constraint);
void system_add(System *system, RequirementKind kind, const Dim *a, const Dim *b,
                const Requirement *requirement);
/* Intersects the variable's bounds with these, and binds it if one value is left. False if none is. */
bool system_restrict(System *system, int variable, Bounds bounds, const Requirement *requirement);

#endif
