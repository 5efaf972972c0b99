/*
 * All that an operator's rule sees. A rule reads its inputs and attributes, states what it requires, and
 * sets its outputs; what it does not set stays unknown. It never guesses and never frees.
 *
 * A requirement that certainly holds is dropped, one that depends on symbols is recorded for the solver,
 * and one that cannot hold becomes a finding and ENDS THE RULE, by a jump. So does every other problem
 * found here (a missing operand, an axis out of range), and a rule has no error paths of its own.
 */
#ifndef ONNXED_INFER_OP_H
#define ONNXED_INFER_OP_H

#include "infer/finding.h"

typedef struct Op Op;

/* ---- The node ---- */

const char *op_type(const Op *op);
/* The version of the node's domain that the model or function imports. */
int op_opset(const Op *op);
/* Whether what the rule knows rests on computed values, which a runtime does not follow when loading. */
bool op_depends_on_values(const Op *op);
/* For anything that an output refers to. */
Arena *op_arena(Op *op);

/* For what only the rule needs. The shapes that the functions below make are of this kind. */
Arena *op_scratch(Op *op);

/* ---- Attributes, with references to a caller's resolved. One of the wrong kind is malformed. ---- */

/* A list of numbers; `count` is -1 if it is absent or not known. */
typedef struct {
    int count;
    const int64_t *items;
} Ints;

/* NULL if absent. */
const Attribute *attribute(Op *op, const char *name);
/* Absent is malformed. */
const Attribute *required_attribute(Op *op, const char *name);
int64_t attribute_int(Op *op, const char *name, int64_t fallback);
int64_t required_int(Op *op, const char *name);
bool attribute_flag(Op *op, const char *name);
double attribute_float(Op *op, const char *name, double fallback);
const char *attribute_string(Op *op, const char *name, const char *fallback);
Ints attribute_ints(Op *op, const char *name);
Ints required_ints(Op *op, const char *name);
/* One entry of a list of integers, for a list that a repair may rewrite. See Formulas. */
Size attribute_entry(Op *op, const Attribute *list, int index);

/* ---- Inputs ---- */

int input_count(const Op *op);
bool has_input(const Op *op, int index);
const char *input_name(const Op *op, int index);
/* An omitted operand is UNKNOWN_FACT. */
const Fact *input_fact(const Op *op, int index);
/* The same with a constant's elements read, if they are few. */
const Fact *input_with_values(Op *op, int index);
ElementType input_type(const Op *op, int index);
Shape input(const Op *op, int index);
/* Requires the rank. The result always has it, with unknown sizes if need be. */
Shape input_of_rank(Op *op, int index, int rank);
/* Requires a rank in the range, if it is known. */
Shape input_of_rank_between(Op *op, int index, int least, int most);

/* Known elements; `count` is -1 if not even their number is known and small. */
typedef struct {
    int count;
    const Size *items;
} Values;

typedef struct {
    int count;
    const Real *items;
} Reals;

/* Whether some element is known or could be read. It reads nothing, so ask it first. */
bool has_values(const Op *op, int index);
/* The elements of an integer or boolean tensor. Those not known are hidden symbols, the same at each use. */
Values input_values(Op *op, int index);
/* Known only if every element is a number. */
Ints input_ints(Op *op, int index);
/* The elements of a float or an integer tensor. */
Reals input_reals(Op *op, int index);
/* The attribute if the node has it, else the operand: many lists moved from one to the other. */
Ints attribute_or_input_ints(Op *op, const char *name, int index);
/* The one element of an integer tensor, unknown if need be. Requires that there is one. */
Size input_scalar(Op *op, int index);
/* The least and greatest element of an integer tensor, or NULL. Scans constants of moderate size too. */
const Size *input_extremes(Op *op, int index);
/* Says that a runtime reads this operand's values when it loads the model, so it must not be external. */
void shape_operand(Op *op, int index);

/* ---- Sizes ---- */

Size number(Op *op, int64_t value);
/* A size, from 0 up, that is not known before the node runs. */
Size unknown_size(Op *op);
Size unknown_between(Op *op, Bounds bounds);
/* `dim` as a result that was computed from a and b. */
Size derived(Op *op, const Dim *dim, Size a, Size b);
/* The same for one that may be false when an input is empty. */
Size size_assumed(Op *op, const Dim *dim, Size a, Size b);
DimPool *op_pool(Op *op);

Size plus(Op *op, Size a, Size b);
Size minus(Op *op, Size a, Size b);
Size times(Op *op, Size a, Size b);
Size floor_divide(Op *op, Size a, Size b);
Size ceil_divide(Op *op, Size a, Size b);
Size modulo(Op *op, Size a, Size b);
Size minimum(Op *op, Size a, Size b);
Size maximum(Op *op, Size a, Size b);
Size plus_number(Op *op, Size a, int64_t b);
Size times_number(Op *op, Size a, int64_t b);
/* a / b, which is required to leave no remainder. */
Size exact_divide(Op *op, Size a, Size b);

static inline bool is_number(Size size)
{
    return dim_is_constant(size.dim);
}

static inline int64_t number_of(Size size)
{
    return size.dim->constant;
}

static inline bool size_is(Size size, int64_t value)
{
    return dim_is(size.dim, value);
}

/* Proofs that take inputs not to be empty; what the rule computes after relying on that is marked assumed. */
bool surely_at_most(Op *op, Size a, Size b);
bool surely_less(Op *op, Size a, Size b);
bool surely_differs(Op *op, Size a, Size b);

/* ---- Shapes ---- */

#define UNKNOWN_SHAPE ((Shape){UNKNOWN_RANK, NULL})
#define SCALAR ((Shape){0, NULL})
/* Lives until the end of the block; setting an output copies it. */
#define SHAPE(...) ((Shape){sizeof((Size[]){__VA_ARGS__}) / sizeof(Size), (Size[]){__VA_ARGS__}})

/* Counts from the end if negative. Requires that the axis exists; unknown if the rank is. */
Size axis(Op *op, Shape shape, int64_t index);
/* An axis as a position from 0, required to lie in [-rank, rank). */
int axis_index(Op *op, int64_t index, int rank);
/* Room for the sizes of a shape, all to be filled in. A rank beyond the limit is a finding. */
Size *new_sizes(Op *op, int64_t rank);
/* So many unknown sizes. */
Shape unknown_of_rank(Op *op, int64_t rank);
/* These give an unknown shape for an unknown one. Axes are as for `axis`; `from` and `to` are positions. */
Shape with_axis(Op *op, Shape shape, int64_t index, Size size);
Shape without_axis(Op *op, Shape shape, int64_t index);
Shape insert_axis(Op *op, Shape shape, int64_t index, Size size);
Shape axes_between(Op *op, Shape shape, int from, int to);
Shape join_shapes(Op *op, Shape a, Shape b);
Size element_count(Op *op, Shape shape);

/* ---- Requirements ---- */

/* Returns the better known of the two. */
Size require_equal(Op *op, Size a, Size b);
/* For what the standard demands but ONNX Runtime does not check: a warning, and the rule goes on. */
void expect_equal(Op *op, Size a, Size b);
void require_at_most(Op *op, Size a, Size b);
void require_less(Op *op, Size a, Size b);
void require_multiple(Op *op, Size a, Size b);
/* Either may be unknown. Returns the best of both. */
Shape require_same_shape(Op *op, Shape a, Shape b);
/* NumPy's broadcasting. Unknown if either is. */
Size broadcast_sizes(Op *op, Size a, Size b);
Shape broadcast(Op *op, Shape a, Shape b);
void require_broadcasts_to(Op *op, Shape from, Shape to);
/*
 * Words for the finding of the next requirement, in place of "sizes must be equal" and the like:
 * "the channels must match the weights". The sizes, their axes and their sources follow by themselves.
 */
void because(Op *op, const char *reason);

/* Findings in the rule's own words. The node's name goes before them, and its operands' shapes after. */
_Noreturn void conflict(Op *op, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void type_conflict(Op *op, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void malformed(Op *op, const char *format, ...) PRINTF_LIKE(2, 3);
/* A warning, for what is against the standard but runs. The rule goes on. */
void irregular(Op *op, const char *reason);

/* ---- Outputs. Setting one that the node does not have does nothing. ---- */

int output_count(const Op *op);
bool has_output(const Op *op, int index);
/* Every size is required not to be negative. */
void set_output(Op *op, int index, Shape shape);
/* Where the signature does not give it. Set it first: it survives a finding. Takes an attribute's number. */
void set_output_type(Op *op, int index, int64_t element);
/* After set_output. They are kept only if their count is the shape's and within LIMIT_KNOWN_VALUES. */
void set_output_values(Op *op, int index, Values values);
void set_output_reals(Op *op, int index, Reals reals);
void set_output_extremes(Op *op, int index, Size least, Size greatest);
/* See Fact. The array is kept. */
void set_output_columns(Op *op, int index, const Size *columns);
/* After set_output: it has all the elements of that input in the same order, so values and extremes go along.
 */
void keep_elements(Op *op, int index, int input_index);
/* Type, shape, values and contents at once. */
void set_output_fact(Op *op, int index, const Fact *fact);
/* A constant, whose sizes and elements have this output as their origin. */
void set_output_constant(Op *op, int index, const Data *data);

/* ---- Facts, for containers and subgraphs ---- */

/* The shape is copied. */
Fact *new_fact(Op *op, ElementType element, Shape shape);
/* What a type says, with unknown sizes where it has names. */
const Fact *fact_of_type(Op *op, const Type *type);
/* What holds of a value that is either a or b. Returns `a` itself if that already covers b. */
const Fact *join_facts(Op *op, const Fact *a, const Fact *b);

#endif
