/* Nodes that wait to be inferred again, handed out producers first. */
#ifndef ONNXED_REWRITE_WORKLIST_H
#define ONNXED_REWRITE_WORKLIST_H

#include "graph/view.h"

typedef struct {
    int turn; /* From node_turns. */
    NodeId node;
    bool flagged; /* The caller's. A node that was added several times comes out once, flagged if any was. */
} Work;

/* Start with {arena}. */
typedef struct {
    Arena *arena;
    VECTOR(Work) heap;
} Worklist;

/* By node: its place in the order in which inference finishes the nodes, those of subgraphs before their
 * owner. */
const int *node_turns(Arena *arena, const View *view);

void worklist_add(Worklist *list, Work work);
/* The one whose turn comes first. False if there is none. */
bool worklist_take(Worklist *list, Work *work);

#endif
