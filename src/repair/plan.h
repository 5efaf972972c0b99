/* All that could be repaired in a model: one item for each node or tensor. */
#ifndef ONNXED_REPAIR_PLAN_H
#define ONNXED_REPAIR_PLAN_H

#include "repair/fix.h"
#include "repair/repair.h"

typedef struct Item Item;

struct Item {
    Repair repair;
    bool automatic; /* Known to be right, so that --repair applies it. */

    /* For what the search found. Its patch is in Plan.search. */
    Fixes fixes;
    const Fix *obstacle; /* Or NULL. With one there is no repair. */

    const Fix *question; /* Or NULL. */
    bool deferred; /* A question that is not put now: it follows another, or waits for the answer to one. */
    bool futile;   /* A question that is not put, since no answers would clear the errors. */
    int leader;    /* The place, from 1, of the item whose answer it follows; or 0. */

    /* For a repair of a finding; see repair/blockers.h. */
    void (*apply)(View *view, const Item *item); /* NULL if the view stays as it is, or an If is inlined. */
    bool is_declaration;                         /* A wrong one, which saving rewrites. */
    ScopeId live;                                /* The branch that takes the If's place; else MAIN_SCOPE. */
    const Type *type;
    const Data *data;
    unsigned lists; /* The operands that become scalars, as bits. */
};

struct SearchResult {
    View *view;             /* With the repair of every node. All of the result is in its arena. */
    const Changes *changes; /* Their dims went with the search's pool. */
    Outcome outcome;
};

typedef struct {
    Arena *arena; /* Goes when the repairs are done. What a patch refers to is in a child of the declared
                     view's. */
    const View *declared;
    const SearchResult *search; /* Or NULL. */
    const Changes *changes;
    VECTOR(Item) items;
    Map blockers; /* What the items for findings are about, so that each is listed once. */
    Notes notes;
    Findings warnings;
} Plan;

/* Whether the item refuses an edited size, at a node that `view` still has. */
bool refuses_edit(const Item *item, const View *view);
/* Inference with the solver's findings, in a new child of `arena`. */
Analysis *examine(Arena *arena, const View *view, const InferOptions *options);
/* Whether the file fixes every input dim and an edit has changed one. Then a search is needed whatever
 * inference finds. */
bool is_resized_static_model(const View *declared);
/* Searches for the nodes that hold old sizes. `analysis` is of `declared`; for a resized static model it may
 * be NULL. */
Plan *plan_make(Arena *arena, View *declared, const Analysis *analysis, const RepairRequest *request);
/* A view in `arena` with the nodes' repairs that are marked as applied, or with `all` that can be. It is not
 * settled. */
View *plan_view(Arena *arena, const Plan *plan, bool all);

#endif
