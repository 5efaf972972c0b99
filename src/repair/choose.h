/*
 * Choosing among the ways to repair a node. Each candidate is applied at a checkpoint and followed through
 * the nodes after it; that is a *trial*. Those with the fewest faults remain. If several do, the user is
 * asked, and they are the question's *readings*.
 */
#ifndef ONNXED_REPAIR_CHOOSE_H
#define ONNXED_REPAIR_CHOOSE_H

#include "repair/factor_order.h"
#include "repair/question.h"

typedef struct {
    const char *text;       /* What the node has become. Of candidates with one text only the first counts. */
    bool sure;              /* If it is the first that remains, there is no need to ask. */
    const Factors *factors; /* Or NULL: for each axis of the first result, its factors in order. */
    const char *words;      /* Or NULL: what it means, for a question. */
    bool restores; /* It makes the old size again, which suits the later nodes whether it is right or not. */
} Candidate;

typedef struct {
    int count;
    /* Patches the node as that candidate says, the likeliest being 0. False if it cannot be written. */
    bool (*apply)(Visit *visit, const void *context, int index, Candidate *candidate);
    const void *context;
    bool unproven;     /* Ask even if only one remains, as a fix with a doubt does. */
    bool same_shapes;  /* They differ only in their numbers, so trials cannot tell them apart. */
    bool own_question; /* Nodes that look alike may need other answers. */
} Candidates;

/* Applies the best candidate, or the user's, and reports the fix. False if none could be written. */
bool choose_repair(Visit *visit, Fix fix, Candidates candidates);
/*
 * Asks whether the list stays as it is or gets the `changed` entries. Unless the fix has a doubt, the nodes
 * after it may decide.
 */
bool choose_list_or_keep(Visit *visit, Fix fix, List list, const Dim *const *changed, const char *words);

#endif
