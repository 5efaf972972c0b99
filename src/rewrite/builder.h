/*
 * Adding nodes and constants to a view, in the form that the opset at that place allows. A constant of the
 * file is never overwritten, since other nodes may share it: the node gets a new one.
 */
#ifndef ONNXED_REWRITE_BUILDER_H
#define ONNXED_REWRITE_BUILDER_H

#include "graph/patch.h"

/* The first opset of the default domain that has each of these. */
enum {
    OPSET_PADS_ATTRIBUTE = 2,
    OPSET_RESHAPE_OPERAND = 5, /* Before it, the target is an attribute. */
    OPSET_TILE_REPEATS = 6,
    OPSET_BROADCASTING = 7,
    OPSET_EXPAND = 8,
    OPSET_INTEGER_CONSTANT = 9,
    OPSET_RANGE = 11,
    OPSET_NEGATIVE_INDICES = 11,
    OPSET_INTEGER_MIN = 12,
    OPSET_MOD = 10,
    OPSET_SLICE_OPERANDS = 10,
    OPSET_PAD_OPERAND = 11,
    OPSET_BATCH_DIMS = 12,
    OPSET_ALLOWZERO = 14,
    OPSET_NUM_OUTPUTS = 18,
    OPSET_REDUCE_AXES_OPERAND = 18,
};

/* New nodes go just before the node `before`, into its graph. */
typedef struct {
    View *view;
    NodeId before;
} Builder;

#define OPERANDS(...) ((Ids){sizeof((TensorId[]){__VA_ARGS__}) / sizeof(TensorId), (TensorId[]){__VA_ARGS__}})

int64_t builder_opset(Builder builder);
/* "stem/suffix", in the view's arena. */
const char *builder_name(Builder builder, const char *stem, const char *suffix);

/*
 * Each of these returns the new tensor. Its name is `name`, with a number after it if that is taken.
 * Whatever is passed in must live as long as the view, except arrays of numbers and of operands.
 */

/* A node of the default domain with one output. `attribute` may be NULL. */
TensorId build_node(Builder builder, const char *op_type, const char *name, Ids operands,
                    const Attribute *attribute);
/* An initializer of the main graph; or in a function, which has none, a Constant node. */
TensorId build_constant(Builder builder, const char *name, const Data *data);
/* A list of int64. */
TensorId build_integers(Builder builder, const char *name, int count, const int64_t *values);
TensorId build_cast(Builder builder, const char *name, TensorId tensor, ElementType element);
/* The one element of a tensor, as a scalar. */
TensorId build_scalar(Builder builder, const char *name, TensorId tensor);

Attribute integer_attribute(Arena *arena, const char *name, int64_t value);
/* An int64 tensor in memory. */
Data *data_of_integers(Arena *arena, int rank, const int64_t *dims, const int64_t *values);

#endif
