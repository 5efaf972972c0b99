/* Operators that make a tensor: constants, ranges and random numbers. */
#include <math.h>
#include <string.h>

#include "file/data.h"
#include "infer/engine.h"
#include "ops/elements.h"
#include "ops/families.h"
#include "ops/scalar.h"

/* A number or list that an attribute holds, as the tensor that it stands for. */
static const Data *attribute_data(Op *op, const Attribute *value, ElementType element, bool list)
{
    Data *data = NEW(op_arena(op), Data);
    int64_t *count = NEW(op_arena(op), int64_t);
    size_t width = element_bits(element) / 8;
    uint8_t *bytes = NEW_ARRAY(op_arena(op), uint8_t, value->count * width);
    *count = value->count;
    for (int i = 0; i < value->count && width; i++) {
        uint32_t float_bits = 0;
        if (value->floats)
            memcpy(&float_bits, value->floats + i, sizeof float_bits);
        uint64_t bits = value->ints ? (uint64_t)value->ints[i] : float_bits;
        for (size_t j = 0; j < width; j++)
            bytes[i * width + j] = bits >> 8 * j;
    }
    *data = (Data){.place = DATA_IN_MEMORY,
                   .element = element,
                   .rank = list,
                   .dims = count,
                   .count = *count,
                   .length = *count * width,
                   .bytes = bytes};
    return data;
}

/* -> the value of its one attribute */
static void constant(Op *op)
{
    static const struct {
        const char *name;
        AttributeKind kind;
        ElementType element;
        bool list;
    } FORMS[] = {
        {"value", ATTRIBUTE_TENSOR},
        {"value_int", ATTRIBUTE_INT, ELEMENT_INT64},
        {"value_ints", ATTRIBUTE_INTS, ELEMENT_INT64, true},
        {"value_float", ATTRIBUTE_FLOAT, ELEMENT_FLOAT32},
        {"value_floats", ATTRIBUTE_FLOATS, ELEMENT_FLOAT32, true},
        {"value_string", ATTRIBUTE_STRING, ELEMENT_STRING},
        {"value_strings", ATTRIBUTE_STRINGS, ELEMENT_STRING, true},
        {"sparse_value", ATTRIBUTE_SPARSE_TENSOR},
    };
    for (int i = 0; i < COUNT_OF(FORMS); i++) {
        const Attribute *value = attribute(op, FORMS[i].name);
        if (!value)
            continue;
        bool empty_list = FORMS[i].list && value->count == 0;
        if (!empty_list && (value->kind != FORMS[i].kind || value->count < 1))
            malformed(op, "its attribute %s holds something else", FORMS[i].name);
        set_output_constant(op, 0,
                            FORMS[i].element ? attribute_data(op, value, FORMS[i].element, FORMS[i].list)
                                             : value->tensors);
        return;
    }
    malformed(op, "it has no value");
}

/* After set_output. `value` is NULL for a float 0. */
static void fill(Op *op, Shape shape, const Data *value)
{
    const Model *model = op->engine->view->model;
    ElementType element = value ? value->element : ELEMENT_FLOAT32;
    Size integer = {0};
    Real real = UNKNOWN_REAL;
    if (element_is_integer(element)) {
        const int64_t *read = data_integers(op_arena(op), model, value);
        if (!read)
            return;
        integer = integer_as(op, number(op, *read), element);
    } else {
        const double *read = value ? data_reals(op_arena(op), model, value) : &(const double){0};
        if (!read || !is_followed_float(element))
            return;
        real = real_number(*read, element, number(op, 0));
        if (*read == floor(*read) && fabs(*read) <= INT32_MAX)
            integer = number(op, (int64_t)*read);
    }
    if (integer.dim)
        set_output_extremes(op, 0, integer, integer);
    NewElements y;
    if (!new_elements(op, element, shape, &y))
        return;
    for (int i = 0; i < y.layout.count; i++)
        copy_element(&y, i, &(Elements){.integers = &integer, .reals = &real}, 0);
    set_output_elements(op, 0, &y);
}

/* shape -> a tensor of that shape, filled with the value */
static void constant_of_shape(Op *op)
{
    const Attribute *given = attribute(op, "value");
    if (given && (given->kind != ATTRIBUTE_TENSOR || given->count < 1 || given->tensors->count != 1))
        malformed(op, "its value must be a tensor of one element");
    const Data *value = given ? given->tensors : NULL;
    set_output_type(op, 0, value ? value->element : ELEMENT_FLOAT32);
    Values sizes = list_operand(op, 0);
    Shape y = sizes.count < 0 ? UNKNOWN_SHAPE : shape_of_values(op, sizes);
    set_output(op, 0, y);
    fill(op, y, value);
}

static void integer_range(Op *op, Size start, Size limit, Size delta)
{
    Size zero = number(op, 0);
    if (size_is(delta, 0))
        conflict(op, "the step cannot be 0");
    bool rises = surely_at_most(op, zero, delta);
    if (!rises && !surely_at_most(op, delta, zero)) {
        set_output(op, 0, unknown_of_rank(op, 1));
        return;
    }
    Size span = size_is(start, 0) ? limit : minus(op, limit, start);
    Size count = size_is(delta, 1) ? span : ceil_divide(op, span, delta);
    count = maximum(op, count, zero);
    set_output(op, 0, SHAPE(count));

    NewElements y;
    if (new_elements(op, input_type(op, 0), SHAPE(count), &y)) {
        for (int i = 0; i < y.layout.count; i++) {
            Size value = plus(op, start, times_number(op, delta, i));
            copy_element(
                &y, i,
                &(Elements){.integers = &value, .reals = (Real[]){real_of_integer(value, input_type(op, 0))}},
                0);
        }
        set_output_elements(op, 0, &y);
    } else if (element_bits(input_type(op, 0)) >= 32) {
        /* Unless the range is empty, a step of 1 ends just short of the limit. */
        Size last = size_is(delta, 1) ? plus_number(op, limit, -1)
                                      : plus(op, start, times(op, delta, plus_number(op, count, -1)));
        set_output_extremes(op, 0, rises ? start : last, rises ? last : start);
    }
}

static Real real_scalar(Op *op, int index)
{
    because(op, "it must be a single number");
    require_equal(op, element_count(op, input(op, index)), number(op, 1));
    Reals reals = input_reals(op, index);
    return reals.count == 1 ? reals.items[0] : UNKNOWN_REAL;
}

static void real_range(Op *op)
{
    Real ends[3];
    Size whole[3];
    bool all_whole = true;
    for (int i = 0; i < 3; i++) {
        ends[i] = real_scalar(op, i);
        whole[i] = real_to_integer(op, ends[i], ROUND_DOWN);
        all_whole = all_whole && ends[i].kind != REAL_UNKNOWN &&
                    whole[i].dim == real_to_integer(op, ends[i], ROUND_UP).dim;
    }
    if (all_whole) {
        integer_range(op, whole[0], whole[1], whole[2]);
        return;
    }
    if (ends[2].kind == REAL_NUMBER && ends[2].number == 0)
        conflict(op, "the step cannot be 0");
    /* The kernel subtracts in the tensors' type and divides in double precision. */
    Real span = real_operation(op, OPERATION_SUBTRACT, input_type(op, 0), ends[1], ends[0]);
    Real steps = real_operation(op, OPERATION_DIVIDE, ELEMENT_FLOAT64, span, ends[2]);
    set_output(op, 0, SHAPE(maximum(op, real_to_integer(op, steps, ROUND_UP), number(op, 0))));
}

/* The kernel takes a list of one for a scalar, but the check on loading does not once all are constants. */
static void check_range_ranks(Op *op)
{
    bool lists = false, constants = true;
    for (int i = 0; i < 3; i++) {
        shape_operand(op, i);
        lists |= input_of_rank_between(op, i, 0, 1).rank == 1;
        constants &= has_input(op, i) && view_constant(op->engine->view, op->node->inputs[i]);
    }
    if (lists && constants && op->engine->depth == 0)
        conflict(op, "its operands must be scalars");
}

/* start [], limit [], delta [] -> [max(ceil((limit - start) / delta), 0)] */
static void range(Op *op)
{
    check_range_ranks(op);
    if (element_is_float(input_type(op, 0))) {
        real_range(op);
        return;
    }
    Size start = input_scalar(op, 0), limit = input_scalar(op, 1);
    integer_range(op, start, limit, has_input(op, 2) ? input_scalar(op, 2) : number(op, 1));
}

/* [...] -> [...] of the type `dtype`, or else the same */
static void like(Op *op)
{
    set_output_type(op, 0, attribute_int(op, "dtype", input_type(op, 0)));
    set_output(op, 0, input(op, 0));
}

/* [M, N] -> [M, N] */
static void eye_like(Op *op)
{
    like(op);
    set_output(op, 0, input_of_rank(op, 0, 2));
}

/* -> the attribute `shape` */
static void random_tensor(Op *op)
{
    set_output_type(op, 0, attribute_int(op, "dtype", ELEMENT_FLOAT32));
    required_ints(op, "shape");
    set_output(op, 0, shape_of_values(op, attribute_or_list(op, "shape", 0)));
}

/* [B, C] -> [B, sample_size] */
static void multinomial(Op *op)
{
    set_output_type(op, 0, attribute_int(op, "dtype", ELEMENT_INT32));
    set_output(op, 0,
               with_axis(op, input_of_rank(op, 0, 2), 1, number(op, attribute_int(op, "sample_size", 1))));
}

static const Meaning LITERAL = {"-", .result = RESULT_CONSTANT};
static const Meaning FILLING = {"sizes"};
const Meaning COUNTING = {"sizes sizes sizes", .result = RESULT_POSITIONS};
static const Meaning IDENTITY_MATRIX = {"data:cc"};
static const Meaning NOISE = {"data:m*", .result = RESULT_RANDOM};
static const Meaning COIN_TOSS = {"data:a*", .result = RESULT_RANDOM};
static const Meaning SAMPLING = {"data:ac", .result = RESULT_RANDOM};

static const Rule RULES[] = {
    {"Bernoulli", 15, "T > _", like, &COIN_TOSS},
    {"Constant", 1, "> _", constant, &LITERAL},
    {"ConstantOfShape", 9, "i64 > _", constant_of_shape, &FILLING},
    {"EyeLike", 9, "_ > _", eye_like, &IDENTITY_MATRIX},
    {"Multinomial", 7, "T > _", multinomial, &SAMPLING},
    {"RandomNormal", 1, "> _", random_tensor, &NOISE},
    {"RandomNormalLike", 1, "_ > _", like, &NOISE},
    {"RandomUniform", 1, "> _", random_tensor, &NOISE},
    {"RandomUniformLike", 1, "_ > _", like, &NOISE},
    {"Range", 11, "T T T > T", range, &COUNTING},
};

RULE_FAMILY(GENERATE_RULES, "", "Constants, ranges and random numbers", RULES);
