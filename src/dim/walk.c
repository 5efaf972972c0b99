/* Visiting, replacing and evaluating the symbols of a dim. */
#include "dim/bounds.h"
#include "dim/polynomial.h"

static const Dim *part(const Dim *dim, int index)
{
    return dim->kind == DIM_SUM ? dim->terms[index].dim : dim->operands[index];
}

void dim_each_symbol(const Dim *dim, void (*visit)(void *context, const Dim *symbol), void *context)
{
    if (dim->kind == DIM_SYMBOL)
        visit(context, dim);
    for (int i = 0; i < dim->count; i++)
        dim_each_symbol(part(dim, i), visit, context);
}

bool dim_mentions(const Dim *dim, const Dim *symbol)
{
    for (int i = 0; i < dim->count; i++)
        if (dim_mentions(part(dim, i), symbol))
            return true;
    return dim == symbol;
}

const Dim *dim_substitute(DimPool *pool, const Dim *dim,
                          const Dim *(*replace)(void *context, const Dim *symbol), void *context)
{
    static const DimOperation operations[] = {[DIM_FLOOR] = dim_floor_divide,
                                              [DIM_MIN] = dim_min,
                                              [DIM_MAX] = dim_max,
                                              [DIM_PRODUCT] = dim_multiply};

    if (dim->kind == DIM_SYMBOL)
        return replace(context, dim);
    bool is_sum = dim->kind == DIM_SUM || dim->kind == DIM_CONSTANT;
    const Dim *result = is_sum ? dim_constant(pool, dim->constant) : NULL;
    for (int i = 0; i < dim->count; i++) {
        const Dim *next = dim_substitute(pool, part(dim, i), replace, context);
        if (is_sum)
            result = dim_combine(pool, 1, result, dim->terms[i].coefficient, next);
        else
            result = result ? operations[dim->kind](pool, result, next) : next;
    }
    return result;
}

typedef struct {
    Bounds (*bounds_of)(void *context, const Dim *symbol);
    void *context;
} Evaluation;

static Bounds evaluate(void *context, const Dim *dim)
{
    const Evaluation *evaluation = context;
    if (dim->kind == DIM_SYMBOL)
        return evaluation->bounds_of(evaluation->context, dim);
    return bounds_of_parts(dim, evaluate, context);
}

Bounds dim_evaluate(const Dim *dim, Bounds (*bounds_of)(void *context, const Dim *symbol), void *context)
{
    return evaluate(&(Evaluation){bounds_of, context}, dim);
}
