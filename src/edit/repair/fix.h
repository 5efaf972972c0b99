/* What the search for repairs hands over: how to change each node, without anything having changed yet. */
#ifndef ONNXED_EDIT_REPAIR_FIX_H
#define ONNXED_EDIT_REPAIR_FIX_H

#include "edit/repair/changes.h"

/* Before it, a Reshape's target is an attribute. */
enum { RESHAPE_OPERAND_OPSET = 5 };

/* New values for a list of sizes. */
typedef struct {
    int count;
    const Dim *const *entries; /* NULL keeps what the operand computes. */
    bool scalar;
    /* Tensors at hand whose axes the entries can be computed from, besides the model's inputs. */
    int place_count;
    const Place *places;
} Sizes;

typedef enum {
    STEP_SET_OPERAND,    /* `operand` becomes `sizes`. */
    STEP_SET_ATTRIBUTE,  /* `name` becomes `sizes`, which are numbers. */
    STEP_DROP_ATTRIBUTE, /* `name` goes. */
    STEP_DROP_OPERANDS,  /* Those from `operand` on go. */
    STEP_BECOME,   /* The node becomes the operator `name`, with no attributes and `operand` operands. */
    STEP_SET_DATA, /* `operand` becomes the constant `data`. */
    STEP_RESHAPE_OPERAND, /* `operand` is reshaped to `sizes` first. */
    STEP_TILE_OPERAND,    /* `operand` is repeated `sizes` times first. */
    STEP_FLATTEN_OPERAND, /* `operand` is flattened at the axis in `sizes` first. */
    STEP_COUNT,           /* `operand` becomes multiples of `stride` along `axis` of the shape `sizes`. */
    STEP_OFFSET_OPERAND,  /* Such a count, times `data`, is added to `operand`. */
} StepKind;

typedef struct {
    StepKind kind;
    int operand;
    const char *name;
    Sizes sizes;
    const Data *data;
    int axis;
    int64_t stride;
} Step;

typedef VECTOR(Step) Steps;

/* A node that holds an old size. Texts are raw. */
typedef struct {
    NodeId node;
    NodeId demand; /* The node whose requirement showed it; often the same. */
    const Frame *frame;
    int slot; /* Tells one node's fixes apart: of those with one slot in one frame, the last counts. */
    const Change *change; /* NULL if the fault has nothing to do with a changed axis. */
    const char *problem;  /* "its target [1, 256] holds the old size of x[0], 1" */
    const char *obstacle; /* Why nothing can be done; then there are no steps. */
    const char *part, *before, *after;
    Steps steps;
    VECTOR(const char *) readings; /* Where the user has to choose. */
    bool chosen;
} Fix;

typedef VECTOR(Fix) Fixes;

/* Whether each entry can be computed in that node's graph, at its opset. */
bool sizes_can_be_built(const Changes *changes, NodeId node, Sizes sizes);

/* What applying has built so far, to be shared. Start with the first two fields. */
typedef struct {
    View *view;
    const Changes *changes;
    Map built;
} Builder;

void fix_apply(Builder *builder, const Fix *fix);
/* An int64 tensor with these values, made before the node. `old` gives the entries that are kept. */
TensorId sizes_build(Builder *builder, NodeId before, const char *name, Sizes sizes, TensorId old);
/* A node of the default domain with one output, both called `name`. `attribute` may be NULL. */
TensorId add_operation(View *view, NodeId before, const char *op_type, const char *name, Ids inputs,
                       const Attribute *attribute);
Attribute integer_attribute(Arena *arena, const char *name, int64_t value);
/* The version of the default domain at that node. */
int64_t node_opset(const View *view, NodeId node);

#define OPERANDS(...) ((Ids){sizeof((TensorId[]){__VA_ARGS__}) / sizeof(TensorId), (TensorId[]){__VA_ARGS__}})

#endif
