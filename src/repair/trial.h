/*
 * Ruling out ways to repair a node. Each candidate is applied at a checkpoint and followed through the nodes
 * after it; that is a *trial*. Those with the fewest faults survive.
 */
#ifndef ONNXED_REPAIR_TRIAL_H
#define ONNXED_REPAIR_TRIAL_H

#include "repair/factor_order.h"

typedef struct {
    const char *text;       /* What the node has become. Of candidates with one text only the first counts. */
    bool sure;              /* If it is the first that remains, there is no need to ask. */
    const Factors *factors; /* Or NULL: for each axis of the first result, its factors in order. */
    const char *words;      /* Or NULL: what it means, for a question. */
    bool unproven; /* The later nodes would take it whether it is right or not, so it is never taken unasked.
                    */
} Candidate;

typedef struct {
    int count;
    /* Patches the node as that candidate says, the likeliest being 0. False if it cannot be written. */
    bool (*apply)(Visit *visit, const void *context, int index, Candidate *candidate);
    const void *context;
    bool unproven;     /* Ask even if only one remains, as a fix with a doubt does. */
    bool same_shapes;  /* They differ only in their numbers, so trials cannot tell them apart. */
    bool own_question; /* Nodes that look alike may need other answers. */
    /*
     * How many other forms each candidate has, which let the node take any length; form k of candidate i has
     * the index k*count + i. One survives only if a trial shows that the later nodes take any length too.
     * To keep a question short, they are offered for one candidate: the likeliest of which any survives.
     */
    int variants;
} Candidates;

typedef struct {
    int index;
    Candidate candidate;
    Score score;
    Dims result; /* The sizes of the node's first result at the end of its trial. */
} Survivor;

typedef VECTOR(Survivor) Survivors;

typedef struct {
    Survivors survivors; /* Those with the best score, by their index. */
    Score best;
    /*
     * The network may still do something else: a candidate lost only to what a new export would redo; or the
     * node stays as it is, and no weight has ruled out that a formula unknown here is behind it.
     */
    bool is_unproven;
} Verdict;

/* Infers the node, which has been patched as the candidate says. */
void infer_candidate(Visit *visit, const Candidate *candidate);
/* A sure candidate with a perfect score ends the search. */
Verdict judge_candidates(const Visit *visit, Candidates candidates, bool with_trials);

#endif
