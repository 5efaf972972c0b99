/* The known elements of small tensors, for the rules that move them about whatever their type. */
#ifndef ONNXED_OPS_ELEMENTS_H
#define ONNXED_OPS_ELEMENTS_H

#include "base/limits.h"
#include "infer/rule.h"

/* The row-major order of a shape that is fixed and small enough for its values to be followed. */
typedef struct {
    int rank, count;
    int dims[LIMIT_RANK], strides[LIMIT_RANK];
} Layout;

/* False if the shape is not of that kind. */
bool small_layout(Shape shape, Layout *layout);

static inline int coordinate(const Layout *layout, int position, int index)
{
    return position / layout->strides[index] % layout->dims[index];
}

/* The position in `from` that broadcasting puts at this position of `to`. */
int broadcast_source(const Layout *from, const Layout *to, int position);

/* One of the two arrays is set, by the tensor's type. */
typedef struct {
    Layout layout;
    const Size *integers;
    const Real *reals;
} Elements;

/* The same while a rule fills it in. */
typedef struct {
    Layout layout;
    Size *integers;
    Real *reals;
} NewElements;

/* False unless the input is small and of a type whose values are followed. Each element may be unknown. */
bool input_elements(Op *op, int index, Elements *elements);
/* The same, but also false where nothing is known of them. */
bool known_elements(Op *op, int index, Elements *elements);
/* Whether to follow the inputs from `first` on: one is known if they are integers, and all if floats. */
bool worth_following(const Op *op, int first);
/* False unless the shape is small and the type's values are followed. Every element is to be filled in. */
bool new_elements(Op *op, ElementType element, Shape shape, NewElements *elements);
void copy_element(NewElements *to, int position, const Elements *from, int source);
/* After set_output. */
void set_output_elements(Op *op, int index, const NewElements *elements);

/* After set_output: its elements are those of the input, each at least once. */
void keep_extremes(Op *op, int index, int input_index);
/* After set_output: its elements are among those of the input, which says much only if they are all equal. */
void keep_uniform(Op *op, int index, int input_index);
/* The one value that all elements of the input have, or NULL. */
const Size *uniform_value(Op *op, int index);
/* Whether no axis is 0, inputs being taken not to be empty. It does not make the rule's results assumed. */
bool usually_filled(Shape shape);

/* A list operand that a runtime reads when it loads the model. Requires rank 1. */
Values list_operand(Op *op, int index);
/* The attribute if the node has it, else that operand. */
Values attribute_or_list(Op *op, const char *name, int index);
/* Whether a list that is the attribute or the operand is there and not known to be empty. */
bool has_list(Op *op, const char *name, int index);
/* Any integer if the list is not known. */
Size entry_or_unknown(Op *op, Values values, int index);
Size sum_of(Op *op, Values values);
/* The values as sizes, each required not to be negative. */
Shape shape_of_values(Op *op, Values values);
/* The one element of an integer or float tensor, rounded towards zero. Requires that there is one. */
Size whole_scalar(Op *op, int index);
/* Axes as a set of positions, each required to exist and, unless they `may_repeat`, to be named once. */
uint64_t axis_set(Op *op, Ints axes, int rank, bool may_repeat);

static inline bool has_axis(uint64_t set, int index)
{
    return set >> index & 1U;
}

#endif
