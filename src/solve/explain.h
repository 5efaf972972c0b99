/* From a runtime's error message to the node, its sizes, and what it demands of the inputs. */
#ifndef ONNXED_SOLVE_EXPLAIN_H
#define ONNXED_SOLVE_EXPLAIN_H

#include "solve/complaint.h"
#include "solve/why.h"

typedef enum { SAYS_SUBJECT, SAYS_FINDING, SAYS_DEMAND, SAYS_OPERAND, SAYS_AXIS, SAYS_NOTE } Saying;

typedef struct {
    Saying kind;
    const char *text; /* Raw. */
    NodeId node;      /* To jump to; or NO_ID. */
    TensorId tensor;  /* The same. */
} Sentence;

typedef struct {
    Accused accused;
    VECTOR(Sentence) sentences;
    WhyRows steps; /* The histories of the sizes that conflict there, if any do. */
} Explanation;

/* Runs under a guard. */
Explanation explain(Arena *arena, const Analysis *analysis, Accused accused, const Progress *progress);

#endif
