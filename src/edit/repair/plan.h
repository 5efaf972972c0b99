/* All that could be repaired in a model, worked out before anything is changed. */
#ifndef ONNXED_EDIT_REPAIR_PLAN_H
#define ONNXED_EDIT_REPAIR_PLAN_H

#include "edit/repair/fix.h"
#include "edit/state.h"

typedef enum {
    ITEM_NODE,        /* `fixes` change a node, or say why it cannot be changed. */
    ITEM_RECORD,      /* A wrong declaration, which saving rewrites. */
    ITEM_PLACEHOLDER, /* An input with -1 or "None" gets `type`. */
    ITEM_EXTERNAL,    /* A shape operand gets `data`, inside the file. */
    ITEM_DEAD_BRANCH, /* An If gives way to its `live` branch. */
} ItemKind;

typedef struct {
    ItemKind kind;
    Repair repair;
    bool automatic; /* Known to be right, so that --repair applies it. */
    Fixes fixes;
    const Fix *obstacle; /* Or NULL. With one there is no repair. */
    const Type *type;
    const Data *data;
    ScopeId live;
} Item;

typedef struct {
    Arena *arena;
    Changes *changes;
    VECTOR(Item) items;
    Notes notes;
    Findings warnings;
} Plan;

/* Inference with the solver's findings, in a new child of `arena`. */
Analysis *examine(Arena *arena, const View *view, const InferOptions *options);

/* `analysis` is of the view with its declarations alone. */
Plan *plan_make(Arena *arena, const Analysis *analysis, const Edit *edits, int count,
                const InferOptions *options);
/* Applies the items that are marked applied, or all that can be. Returns whether the view changed. */
bool plan_apply(const Plan *plan, View *view, bool all);

/* blockers.c: the items that need no search. */
void plan_blockers(Plan *plan, const Analysis *analysis);
/* What a wrong declaration becomes is known only after the other repairs. */
void plan_describe_records(Plan *plan, const Analysis *repaired);
void blocker_apply(const Item *item, View *view);

/* report.c: marks what is repairable and adds baked-dim. `hoped` is after all repairs, or NULL. */
void plan_report(const Plan *plan, Analysis *analysis, const Analysis *hoped);

/* inline.c */
typedef struct {
    NodeId node;
    ScopeId live;
} Decision;

/* The branch that an If always takes, or NO_ID. */
ScopeId live_branch(const Analysis *analysis, NodeId node);
/* Puts each live branch in its If's place. Settles the view. */
void inline_branches(View *view, const Decision *decisions, int count);

/* fold.c: returns whether the view changed, which outdates the analysis. */
bool fold_sizes(View *view, const Analysis *analysis, Notes *notes);

#endif
