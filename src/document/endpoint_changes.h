/* How the inputs and outputs that saving would write differ from the file's, in words. */
#ifndef ONNXED_DOCUMENT_ENDPOINT_CHANGES_H
#define ONNXED_DOCUMENT_ENDPOINT_CHANGES_H

#include "document/state.h"
#include "file/save.h"

/* Such as "frame", "image f32[1, 3, 8, 8]" and "u8[8, 8, 3]". */
typedef struct {
    const char *subject, *before, *after;
    TensorId tensor; /* NO_ID for one that is gone. */
} EndpointChange;

typedef VECTOR(EndpointChange) EndpointChanges;

/* The changed and the new ones in their order, and then those that are gone. Runs under a guard. */
EndpointChanges endpoint_changes(Arena *arena, const State *state, ValueInfoRole role);

#endif
