/*
 * Loop. Its body is inferred for a state that holds on every turn: the initial one, with an unknown put in
 * for each size that a turn changes and for each carried integer. What a turn adds to these unknowns then
 * gives the number of turns and the final state. A short loop is then run turn by turn, if that could tell
 * more.
 */
#ifndef ONNXED_OPS_LOOP_H
#define ONNXED_OPS_LOOP_H

#include "ops/control.h"

typedef struct {
    Op *op;
    ScopeId body;
    int carried, stacked;
    int first_dim; /* Dims from this id on were made for the body, and may differ between turns. */
    Reach reach;
    bool always_runs; /* Even where an input is empty. */
    Size limit;       /* The most turns; its dim is NULL if there is none. */
    Size condition;   /* For the first turn. */
    Size turn;
    const Fact **initial, **state;
    const Fact *const *next; /* What the body makes of the state: condition, carried, stacked. */
    bool changes_shape;      /* Some turn does. */
    int64_t cost;            /* Of one turn, in nodes. */
} Loop;

/* Infers the body for one turn, and gives its outputs. */
const Fact *const *run_turn(Loop *loop, Size turn, const Fact *const *state, bool surely_runs);
/* Whether the body hands a carried value on untouched. */
bool passes_through(const Loop *loop, int index);
/* Finds `state` and `next`. False after a conflict. */
bool find_fixed_point(Loop *loop);

#endif
