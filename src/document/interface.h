/*
 * How the inputs and outputs of an edited model lead to the tensors of the file.
 *
 * Each Endpoint (rewrite/adapter.h) has the tensor that a caller feeds or gets, its `inner` tensor, and the
 * adapter between them: the outer element type, and which inner axis each outer one is. Ids are stable, so
 * `model->tensors.items[endpoint.inner]` is that tensor in the file, under its old name. Its `is_input` and
 * `is_output` are false where a cut or add-output has made an inner tensor one. An adapter that cancelled a
 * node may have left `inner` removed from the view; the file's tensor still is what it describes.
 */
#ifndef ONNXED_DOCUMENT_INTERFACE_H
#define ONNXED_DOCUMENT_INTERFACE_H

#include "rewrite/adapter.h"

/* An input that has become a constant, in the inner tensor's type and layout. */
typedef struct {
    TensorId tensor;
    const Data *value; /* In memory. */
} BoundInput;

typedef struct {
    Endpoints inputs;  /* In the order of view_inputs. */
    Endpoints outputs; /* In the graph's order; one that is listed twice stands here once. */
    VECTOR(BoundInput) bound;
    bool is_cut; /* By from or to. */
} Interface;

#endif
