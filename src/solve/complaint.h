/* Which node or tensor an error message of ONNX Runtime, TensorRT or OpenCV is about. Texts are raw. */
#ifndef ONNXED_SOLVE_COMPLAINT_H
#define ONNXED_SOLVE_COMPLAINT_H

#include "infer/analysis.h"

/* A longer message is refused. */
enum { LONGEST_COMPLAINT = 1 << 20 };

typedef struct {
    NodeId node;       /* Or NO_ID, if the message is about a tensor that no node makes. */
    TensorId tensor;   /* Or NO_ID. */
    const char *doubt; /* Why it may be another node; or NULL. */
} Accused;

/* Whether the text reads as such a message, and not as a name or a few words to search for. */
bool is_complaint(const char *text);
/* Both ids are NO_ID if the message names nothing of this model. */
Accused complaint_match(Arena *arena, const Analysis *analysis, const char *message);
/* The same for a message of the user's. Runs under a guard, which it leaves if the message names nothing of
 * this model. */
Accused complaint_read(Arena *arena, const Analysis *analysis, const char *message);

#endif
