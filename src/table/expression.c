#include "table/expression.h"

#include <string.h>

#include "rewrite/evaluate.h"

static const Expression *create(Arena *arena, Expression expression)
{
    return COPY_ARRAY(arena, Expression, &expression, 1);
}

const Expression *expression_number(Arena *arena, double number)
{
    Dense *scalar = dense_new(arena, ELEMENT_FLOAT64, 0, NULL);
    scalar->items[0] = number;
    return create(arena, (Expression){EXPRESSION_NUMBERS, .numbers = scalar});
}

const Expression *expression_numbers(Arena *arena, const Dense *numbers)
{
    if (dense_is_uniform(numbers))
        return expression_number(arena, numbers->items[0]);
    AxisSet axes = 0;
    for (int i = 0; i < numbers->rank; i++)
        axes |= (AxisSet)(numbers->dims[i] > 1) << i;
    return create(arena, (Expression){EXPRESSION_NUMBERS, axes, numbers});
}

const Expression *expression_index(Arena *arena, int axis, int64_t period)
{
    return create(arena, (Expression){EXPRESSION_INDEX, 1U << axis, .axis = axis, .period = period});
}

const Expression *expression_size(Arena *arena, const Dim *size)
{
    return dim_is_constant(size) ? expression_number(arena, (double)size->constant)
                                 : create(arena, (Expression){EXPRESSION_SIZE, .size = size});
}

const Expression *expression_lookup(Arena *arena, const Dense *list, const Expression *places)
{
    return create(arena, (Expression){EXPRESSION_LOOKUP, places->axes, list, .a = places});
}

static bool is_the_number(const Expression *expression, double number)
{
    return expression && expression->kind == EXPRESSION_NUMBERS && expression->numbers->count == 1 &&
           expression->numbers->items[0] == number;
}

const Expression *expression_apply(Arena *arena, const char *op_type, const Expression *a,
                                   const Expression *b)
{
    bool adds = strcmp(op_type, "Add") == 0, multiplies = strcmp(op_type, "Mul") == 0;
    if (((adds || strcmp(op_type, "Sub") == 0) && is_the_number(b, 0)) ||
        ((multiplies || strcmp(op_type, "Div") == 0) && is_the_number(b, 1)) ||
        (multiplies && is_the_number(a, 0)))
        return a;
    if ((adds && is_the_number(a, 0)) || (multiplies && (is_the_number(a, 1) || is_the_number(b, 0))))
        return b;
    return create(arena, (Expression){EXPRESSION_OPERATOR, a->axes | (b ? b->axes : 0), .op_type = op_type,
                                      .a = a, .b = b});
}

bool expression_is_fixed(const Expression *expression, const Level *level, Sizing sizing)
{
    if (!expression)
        return true;
    const Dim *size =
        expression->kind == EXPRESSION_INDEX ? level->axes[expression->axis].dim : expression->size;
    return (!size || dim_is_constant(sizing.of(sizing.context, size))) &&
           expression_is_fixed(expression->a, level, sizing) &&
           expression_is_fixed(expression->b, level, sizing);
}

Dense *dense_over(Arena *arena, const Level *level, AxisSet axes, Sizing sizing)
{
    int64_t dims[MOST_LEVEL_AXES];
    for (int i = 0; i < level->rank; i++)
        dims[i] = has_axis(axes, i) ? sizing.of(sizing.context, level->axes[i].dim)->constant : 1;
    return dense_new(arena, ELEMENT_FLOAT64, level->rank, dims);
}

const Dense *expression_evaluate(Arena *arena, const Expression *expression, const Level *level,
                                 Sizing sizing)
{
    if (expression->kind == EXPRESSION_NUMBERS)
        return expression->numbers;
    Dense *result = dense_over(arena, level, expression->axes, sizing);
    Arena *scratch = arena_child(arena);
    const Dense *a = expression->a ? expression_evaluate(scratch, expression->a, level, sizing) : NULL;
    const Dense *b = expression->b ? expression_evaluate(scratch, expression->b, level, sizing) : a;
    if (expression->kind == EXPRESSION_OPERATOR)
        dense_combine(scratch, result, arithmetic_named(expression->op_type), a, b);
    else if (expression->kind == EXPRESSION_SIZE)
        result->items[0] = (double)sizing.of(sizing.context, expression->size)->constant;
    for (int64_t i = 0; expression->kind == EXPRESSION_INDEX && i < result->count; i++)
        result->items[i] = (double)(expression->period ? i % expression->period : i);
    for (int64_t i = 0; expression->kind == EXPRESSION_LOOKUP && a && i < result->count; i++)
        result->items[i] = expression->numbers->items[(int64_t)a->items[i]];
    arena_destroy(scratch);
    return result;
}
