/*
 * The formula of one level of a table: arithmetic on tensors that broadcast over the level's axes. The same
 * tree is computed at the old sizes to check it, computed at new sizes for a constant, and written as nodes.
 *
 *     x and y of a grid's cell centres:  [1, 0]*index(W) + [0, 1]*index(H) + 0.5
 */
#ifndef ONNXED_TABLE_EXPRESSION_H
#define ONNXED_TABLE_EXPRESSION_H

#include "table/table.h"

typedef enum {
    EXPRESSION_NUMBERS,  /* One number, or one for each channel. */
    EXPRESSION_INDEX,    /* 0, 1, 2, ... along an axis; with a period, modulo that. */
    EXPRESSION_SIZE,     /* A dim. */
    EXPRESSION_OPERATOR, /* An elementwise ONNX operator on `a`, and on `b` unless that is NULL. */
    EXPRESSION_LOOKUP,   /* The entries of the list `numbers` at the places `a`. */
} ExpressionKind;

typedef struct Expression Expression;

struct Expression {
    ExpressionKind kind;
    AxisSet axes; /* Along the others it has size 1. */
    const Dense *numbers;
    int axis;
    int64_t period;
    const Dim *size;
    const char *op_type;
    const Expression *a, *b;
};

const Expression *expression_number(Arena *arena, double number);
/* They have the level's rank. */
const Expression *expression_numbers(Arena *arena, const Dense *numbers);
const Expression *expression_index(Arena *arena, int axis, int64_t period);
const Expression *expression_size(Arena *arena, const Dim *size);
const Expression *expression_lookup(Arena *arena, const Dense *list, const Expression *places);
/* Leaves out what changes nothing, such as adding 0. */
const Expression *expression_apply(Arena *arena, const char *op_type, const Expression *a,
                                   const Expression *b);

/* Whether all of its sizes are numbers. */
bool expression_is_fixed(const Expression *expression, const Level *level, Sizing sizing);
/* Zeros, with the sizes of those axes and 1 along the others. The sizes must be numbers. */
Dense *dense_over(Arena *arena, const Level *level, AxisSet axes, Sizing sizing);
/* It must be fixed. The values are not rounded. */
const Dense *expression_evaluate(Arena *arena, const Expression *expression, const Level *level,
                                 Sizing sizing);

#endif
