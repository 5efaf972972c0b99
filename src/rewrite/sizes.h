/*
 * Writing dims into the graph. A dim that is a number at the declared sizes becomes a constant; any other
 * becomes a few Shape, Gather and arithmetic nodes. What follows from the model's inputs is computed once, at
 * the head of the main graph. The rest, and all inside a function, comes from the tensors at hand.
 */
#ifndef ONNXED_REWRITE_SIZES_H
#define ONNXED_REWRITE_SIZES_H

#include "rewrite/builder.h"

/* An axis of a tensor, from which the running model can read this dim. */
typedef struct {
    const Dim *dim;
    TensorId tensor;
    int axis;
} TensorAxis;

typedef VECTOR(TensorAxis) TensorAxes;

/* A tensor that can be used again. A rollback may give its id to another, which the pointer tells. */
typedef struct {
    TensorId id;
    const Tensor *tensor;
} Built;

/* What all lists of one view share. Fill in the first three fields, and give the maps their arena. */
typedef struct {
    DimPool *pool;
    /* What a dim comes to at the declared sizes. */
    const Dim *(*declared)(void *context, const Dim *dim);
    void *context;
    TensorAxes inputs;
    Map input_places; /* A symbol's id, to its place in `inputs`. */
    VECTOR(Built) built;
    Map built_places; /* What a tensor holds and where it may be used, to its place in `built`. */
} SizeSupply;

/* Says that the symbol can be read from that axis of a model input. The first offer counts. */
void size_supply_offer(SizeSupply *supply, TensorAxis input);

typedef struct {
    Builder builder;
    SizeSupply *supply;
    TensorAxes at_hand;
} SizeBuilder;

/* Whether the dim is written as a number here. In a function it must be one for every call. */
bool is_written_as_number(const SizeBuilder *sizes, const Dim *dim);
bool can_build_size(const SizeBuilder *sizes, const Dim *dim);

/* These change nothing, and return NO_ID or false, if an entry cannot be had at this place and opset. */

/* A list of int64. An entry that is NULL is taken from the list `old` while the model runs. */
TensorId build_sizes(const SizeBuilder *sizes, const char *name, int count, const Dim *const *entries,
                     TensorId old);
TensorId build_size_scalar(const SizeBuilder *sizes, const char *name, const Dim *dim);
bool build_sizes_attribute(const SizeBuilder *sizes, const char *name, int count, const Dim *const *entries,
                           Attribute *attribute);
TensorId build_reshape(const SizeBuilder *sizes, const char *name, TensorId operand, int rank,
                       const Dim *const *target);
TensorId build_tile(const SizeBuilder *sizes, const char *name, TensorId operand, int rank,
                    const Dim *const *repeats);
/* With zeros; `pads` has 2*rank entries. */
TensorId build_pad(const SizeBuilder *sizes, const char *name, TensorId operand, int rank,
                   const Dim *const *pads);
/* 0, step, 2*step, ... with `length` elements, along that axis of a tensor whose other axes are 1. */
TensorId build_count(const SizeBuilder *sizes, const char *name, const Dim *length, const Dim *step, int axis,
                     int rank);

#endif
