/* All that follows from a model and a list of edits. It is built whole, never changed, and thrown away. */
#ifndef ONNXED_DOCUMENT_STATE_H
#define ONNXED_DOCUMENT_STATE_H

#include "document/interface.h"
#include "edit/edit.h"
#include "repair/repair.h"

typedef struct Target Target;

typedef struct {
    bool column_major;
    const Target *target;     /* Or NULL. */
    bool rewrites_value_info; /* Saving will rewrite value_info even if there is no edit. */
} Settings;

typedef struct State {
    Arena *arena;
    bool edited;
    View *view;
    Analysis *analysis;  /* Its findings are all there are, errors first. */
    Repairs repairs;     /* In graph order. */
    bool more_questions; /* See Repaired. */
    Ids cut;             /* See Repaired. */
    Notes notes;         /* What the edits did that the user should be told. */
    Interface interface; /* How its inputs and outputs lead to the file's tensors. */

    const Analysis *inner; /* Of the graph without its adapters, from which the next state takes facts. */
    const SearchResult
        *search; /* Or NULL. The next state takes it over if it has the same `searched_edits`. */
    const char *searched_edits; /* The text of the edits that the search for repairs depends on. */
    struct State *earlier;      /* Or NULL: the state whose facts and pool of dims this one shares. */
    int holders;                /* Its creator, and each state that shares its facts. */
    int64_t weight;             /* The memory of it and of its earlier states, in nodes inferred. */
    int first_dim_count;        /* The size of the pool when the earliest of those states was complete. */
} State;

/* NULL, with the cause, if an edit does not fit the model, memory ran out or the work was cancelled. */
State *state_build(const Model *model, const Edit *edits, int count, Settings settings,
                   const Progress *progress, Error *error);
/* The same, but inference runs only where the result differs from `earlier`, which may be NULL. */
State *state_build_sharing(State *earlier, const Model *model, const Edit *edits, int count,
                           Settings settings, const Progress *progress, Error *error);
/* Makes the caller one more holder, who has to call state_destroy too. Accepts NULL. */
State *state_hold(State *state);
/* It goes with its last holder. Accepts NULL. */
void state_destroy(State *state);
/* The errors that a file saved from this state would still have. */
int state_blocking_errors(const State *state);

#endif
