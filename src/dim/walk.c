/* Walks over a dim: visiting, replacing and evaluating its symbols, and comparing it with another. */
#include <string.h>

#include "base/limits.h"
#include "dim/bounds.h"
#include "dim/polynomial.h"

void dim_each_symbol(const Dim *dim, void (*visit)(void *context, const Dim *symbol), void *context)
{
    if (dim->kind == DIM_SYMBOL)
        visit(context, dim);
    for (int i = 0; i < dim->count; i++)
        dim_each_symbol(dim_part(dim, i), visit, context);
}

bool dim_mentions(const Dim *dim, const Dim *symbol)
{
    for (int i = 0; i < dim->count; i++)
        if (dim_mentions(dim_part(dim, i), symbol))
            return true;
    return dim == symbol;
}

/* Each pool orders parts by when it first met them, so H*W in one may be W*H in another. */
static bool have_equal_parts(const Dim *a, const Dim *b)
{
    bool paired[2 * LIMIT_DIM_TERMS] = {0};
    for (int i = 0; i < a->count; i++) {
        int k = i;
        while (paired[k] || (a->kind == DIM_SUM && a->terms[i].coefficient != b->terms[k].coefficient) ||
               !dim_equal(dim_part(a, i), dim_part(b, k))) {
            k = (k + 1) % a->count;
            if (k == i || a->kind == DIM_FLOOR)
                return false;
        }
        paired[k] = true;
    }
    return true;
}

bool dim_equal(const Dim *a, const Dim *b)
{
    if (a == b)
        return true;
    if (a->hidden || b->hidden || a->kind != b->kind || a->constant != b->constant || a->count != b->count ||
        a->weight != b->weight)
        return false;
    return a->kind == DIM_SYMBOL ? strcmp(a->name, b->name) == 0 : !a->count || have_equal_parts(a, b);
}

/* Either function may be NULL. */
typedef struct {
    DimPool *pool;
    const Dim *(*replace)(void *context, const Dim *symbol);
    const Dim *(*decide)(void *context, DimKind kind, const Dim *a, const Dim *b);
    void *context;
} Rewrite;

static const Dim *combine(const Rewrite *rewrite, DimKind kind, const Dim *a, const Dim *b)
{
    static const DimOperation operations[] = {[DIM_FLOOR] = dim_floor_divide,
                                              [DIM_MIN] = dim_min,
                                              [DIM_MAX] = dim_max,
                                              [DIM_PRODUCT] = dim_multiply};

    bool asks = rewrite->decide && (kind == DIM_MIN || kind == DIM_MAX);
    const Dim *decided = asks ? rewrite->decide(rewrite->context, kind, a, b) : NULL;
    return decided ? decided : operations[kind](rewrite->pool, a, b);
}

static const Dim *rebuild(const Rewrite *rewrite, const Dim *dim)
{
    if (!rewrite->replace && !dim->has_extreme)
        return dim;
    if (dim->kind == DIM_SYMBOL && rewrite->replace)
        return rewrite->replace(rewrite->context, dim);
    bool is_sum = dim->kind == DIM_SUM || dim->kind == DIM_CONSTANT;
    const Dim *result = is_sum ? dim_constant(rewrite->pool, dim->constant) : NULL;
    for (int i = 0; i < dim->count; i++) {
        const Dim *next = rebuild(rewrite, dim_part(dim, i));
        if (is_sum)
            result = dim_combine(rewrite->pool, 1, result, dim->terms[i].coefficient, next);
        else
            result = result ? combine(rewrite, dim->kind, result, next) : next;
    }
    return result;
}

const Dim *dim_substitute(DimPool *pool, const Dim *dim,
                          const Dim *(*replace)(void *context, const Dim *symbol), void *context)
{
    return rebuild(&(Rewrite){pool, replace, NULL, context}, dim);
}

const Dim *dim_decide_extremes(DimPool *pool, const Dim *dim,
                               const Dim *(*decide)(void *context, DimKind kind, const Dim *a, const Dim *b),
                               void *context)
{
    return rebuild(&(Rewrite){pool, NULL, decide, context}, dim);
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
