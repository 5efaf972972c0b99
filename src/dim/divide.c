/*
 * Division. In the canonical form of x//k, no term of x is a multiple of k, its constant lies in [0, k),
 * its leading coefficient is positive, it shares no factor with k, and a lone inner floor is merged:
 * ((H + 1)//2 + 1)//2 is (H + 3)//4.
 */
#include "dim/bounds.h"
#include "dim/polynomial.h"

static Term leading_term(DimPool *pool, const Dim *dim)
{
    return term_count(dim) ? term_at(dim, 0) : (Term){constant_term(dim), dim_constant(pool, 1)};
}

static const Dim *long_division(DimPool *pool, const Dim *a, const Dim *b)
{
    Term divisor = leading_term(pool, b);
    Polynomial quotient;
    polynomial_start(&quotient);
    for (int steps = 0; !dim_is(a, 0); steps++) {
        Term lead = leading_term(pool, a);
        if (steps > LIMIT_DIM_TERMS || lead.coefficient == INT64_MIN ||
            lead.coefficient % divisor.coefficient)
            return NULL;
        const Dim *monomial = monomial_quotient(pool, lead.dim, divisor.dim);
        if (!monomial)
            return NULL;
        int64_t coefficient = lead.coefficient / divisor.coefficient;
        polynomial_add(&quotient, coefficient, monomial);
        a = dim_combine(pool, 1, a, -coefficient, dim_multiply(pool, monomial, b));
    }
    return quotient.overflowed || quotient.too_long ? NULL : polynomial_finish(pool, &quotient);
}

const Dim *dim_exact_quotient(DimPool *pool, const Dim *a, const Dim *b)
{
    if (dim_is(b, 0))
        return NULL;
    return dim_is(b, 1) ? a : pool_remember(pool, long_division, a, b);
}

static void narrow_factor(DimPool *pool, Term *common, const Dim *dim)
{
    for (int i = 0; i <= term_count(dim); i++) {
        Term term = i < term_count(dim) ? term_at(dim, i) : (Term){constant_term(dim), dim_constant(pool, 1)};
        if (!term.coefficient)
            continue;
        common->coefficient = integer_gcd(common->coefficient, term.coefficient);
        common->dim = common->dim ? monomial_common(pool, common->dim, term.dim) : term.dim;
    }
}

const Dim *dim_common_factor(DimPool *pool, const Dim *a, const Dim *b)
{
    Term common = {0, NULL};
    narrow_factor(pool, &common, a);
    narrow_factor(pool, &common, b);
    if (!common.dim)
        return dim_constant(pool, 1);
    return dim_multiply(pool, dim_constant(pool, common.coefficient), common.dim);
}

static const Dim *floor_atom(DimPool *pool, const Dim *a, const Dim *b)
{
    Bounds bounds = bounds_floor_divide(a->bounds[ALWAYS], b->bounds[ALWAYS]);
    if (bounds.low == bounds.high && bounds.low != INT64_MIN && bounds.low != INT64_MAX)
        return dim_constant(pool, bounds.low);
    return pool_compound(pool, DIM_FLOOR, (const Dim *[]){a, b}, 2);
}

/* The one term that is a floor by a number, if there is just one and it has the coefficient 1. */
static const Dim *lone_floor(const Dim *dim)
{
    const Dim *found = NULL;
    for (int i = 0; i < term_count(dim); i++) {
        Term term = term_at(dim, i);
        if (term.dim->kind != DIM_FLOOR)
            continue;
        if (found || term.coefficient != 1 || !dim_is_constant(term.dim->operands[1]))
            return NULL;
        found = term.dim;
    }
    return found;
}

static const Dim *divide_by_number(DimPool *pool, const Dim *a, int64_t k);

/* x//k, where no term of x is a multiple of k and its constant lies in [0, k). */
static const Dim *divide_remainder(DimPool *pool, const Dim *x, int64_t k)
{
    int64_t shared = k;
    for (int i = 0; i < term_count(x); i++)
        shared = integer_gcd(shared, term_at(x, i).coefficient);
    if (shared > 1) {
        Polynomial reduced;
        polynomial_start(&reduced);
        polynomial_add_constant(&reduced, constant_term(x) / shared);
        for (int i = 0; i < term_count(x); i++)
            polynomial_add(&reduced, term_at(x, i).coefficient / shared, term_at(x, i).dim);
        return divide_by_number(pool, polynomial_finish(pool, &reduced), k / shared);
    }
    if (term_at(x, 0).coefficient < 0) {
        const Dim *ceiling = divide_by_number(pool, dim_subtract(pool, dim_constant(pool, k - 1), x), k);
        return dim_subtract(pool, dim_constant(pool, 0), ceiling);
    }
    const Dim *inner = lone_floor(x);
    int64_t merged;
    if (inner && !__builtin_mul_overflow(inner->operands[1]->constant, k, &merged)) {
        const Dim *rest = dim_subtract(pool, x, inner);
        const Dim *whole = dim_combine(pool, 1, inner->operands[0], inner->operands[1]->constant, rest);
        if (!whole->overflowed)
            return divide_by_number(pool, whole, merged);
    }
    return floor_atom(pool, x, dim_constant(pool, k));
}

/* a//k, for k above 0. */
static const Dim *divide_by_number(DimPool *pool, const Dim *a, int64_t k)
{
    Polynomial whole, rest;
    polynomial_start(&whole);
    polynomial_start(&rest);
    int64_t left_over = constant_term(a) % k;
    polynomial_add_constant(&whole, integer_floor_divide(constant_term(a), k));
    polynomial_add_constant(&rest, left_over < 0 ? left_over + k : left_over);
    for (int i = 0; i < term_count(a); i++) {
        Term term = term_at(a, i);
        if (term.coefficient % k)
            polynomial_add(&rest, term.coefficient, term.dim);
        else
            polynomial_add(&whole, term.coefficient / k, term.dim);
    }
    if (rest.count)
        polynomial_add(&whole, 1, divide_remainder(pool, polynomial_finish(pool, &rest), k));
    return polynomial_finish(pool, &whole);
}

static const Dim *floor_divide(DimPool *pool, const Dim *a, const Dim *b)
{
    if (dim_is(b, 0) || dim_is(b, INT64_MIN))
        return dim_hidden(pool, BOUNDS_ANY);
    if (dim_is_constant(b)) {
        if (b->constant < 0)
            return divide_by_number(pool, dim_subtract(pool, dim_constant(pool, 0), a), -b->constant);
        return divide_by_number(pool, a, b->constant);
    }
    const Dim *exact = dim_exact_quotient(pool, a, b);
    if (exact)
        return exact;
    const Dim *shared = dim_common_factor(pool, a, b);
    const Dim *top = dim_is(shared, 1) ? NULL : dim_exact_quotient(pool, a, shared);
    const Dim *bottom = top ? dim_exact_quotient(pool, b, shared) : NULL;
    if (top && bottom)
        return dim_floor_divide(pool, top, bottom);
    if (a->bounds[ALWAYS].low >= 0 && dim_less(pool, a, b, ALWAYS))
        return dim_constant(pool, 0);
    return floor_atom(pool, a, b);
}

const Dim *dim_floor_divide(DimPool *pool, const Dim *a, const Dim *b)
{
    return dim_is(b, 1) ? a : pool_remember(pool, floor_divide, a, b);
}

const Dim *dim_modulo(DimPool *pool, const Dim *a, const Dim *b)
{
    if (dim_is(b, 0))
        return dim_hidden(pool, BOUNDS_ANY);
    return dim_subtract(pool, a, dim_multiply(pool, b, dim_floor_divide(pool, a, b)));
}
