/*
 * Adapters: the Cast, Transpose, Squeeze and Unsqueeze nodes that stand between what a caller feeds or gets
 * (the outer tensor) and the tensor that the graph was built for (the inner one). Under a guard.
 */
#ifndef ONNXED_REWRITE_ADAPTER_H
#define ONNXED_REWRITE_ADAPTER_H

#include "infer/analysis.h"

enum { ADDED_AXIS = -1 };

/* {0} changes nothing. NCHW inside and HWC outside is {.rank = 3, .axes = {2, 3, 1}, .letters = "NCHW"}. */
typedef struct {
    ElementType element; /* The outer tensor's; ELEMENT_UNKNOWN if that is the inner one's. */
    int rank;            /* The outer tensor's. */
    const int *axes;     /* For each outer axis the inner one, or ADDED_AXIS; NULL if they are the same. */
    const char *letters; /* With `axes`: one for each inner axis. Those that `axes` lacks have size 1. */
} Adapter;

/* Adds a change of layout. `from` has a letter for each outer axis, and neither has one twice. */
void adapter_lay_out(Arena *arena, Adapter *adapter, const char *from, const char *to);
/* The outer axis that an inner one becomes, or -1 if it is dropped. */
int adapter_outer_axis(const Adapter *adapter, int inner_axis);
/* The outer tensor's type, given the inner one's. Accepts NULL. */
const Type *adapter_type(Arena *arena, const Adapter *adapter, const Type *inner);
/* The first opset whose Cast takes the type, or 0 if none does. */
int cast_opset(ElementType element);

/* An input or output of the main graph. */
typedef struct {
    const char *name; /* As the caller knows it. */
    TensorId tensor;  /* What the caller feeds or gets. */
    TensorId inner;   /* What the graph reads or makes; the same until an adapter stands between them. */
    Adapter adapter;
} Endpoint;

typedef VECTOR(Endpoint) Endpoints;

/*
 * Builds the adapters, and sets each endpoint's `tensor`. Where the graph's own first or last node does the
 * opposite, that node goes instead. `analysis` is of the view as it stands, and the view is left settled.
 */
void adapters_build(View *view, const Analysis *analysis, Endpoints inputs, Endpoints outputs);

/* The opset of the standard domain at which the nodes are built. */
int64_t adapter_opset(const View *view);

#endif
