/*
 * Asking the user, where the file shows a trace of an old size but not what it meant. A question is an error
 * until it is answered. Nodes that are alike share one: the first of them is asked, and the others follow its
 * answer unless they have been given their own.
 */
#ifndef ONNXED_REPAIR_QUESTION_H
#define ONNXED_REPAIR_QUESTION_H

#include "repair/node_edit.h"

#define AS_IT_IS "as it is"

/* What names the node's repair in an edit. */
const char *repair_key(Arena *arena, const View *view, NodeId node);
/*
 * Makes the fix a question with these readings, and returns the answer so far: a reading from 1,
 * ANSWER_KEEP, or 0 for none. Nodes are alike if they are asked the same `kind` of question; NULL is like no
 * other.
 */
int ask(const Visit *visit, Fix *fix, Notes readings, const char *kind);
/* For a trace that no repair is known for: the only reading leaves the node as it is. `effect` says what that
 * means. */
void ask_to_keep(const Visit *visit, Fix fix, const char *effect);

/* The sizes of the node's first result as it stands; none if its rank is not known. */
Dims result_dims(const Visit *visit);
/* At which named lengths a reading is shown. */
typedef struct {
    int surplus;     /* Over a multiple of the old length. */
    bool any_length; /* Else there is none where a Reshape needs whole parts. */
} ExampleSizes;

/* "at H = 48 the result is [1, 8, 24]" */
const char *describe_result(const Visit *visit, Dims sizes, ExampleSizes at);

#endif
