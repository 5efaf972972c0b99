/* Addition and multiplication, in the canonical form of a sum of products. */
#include "dim/polynomial.h"

#include <string.h>

#include "dim/bounds.h"

int term_count(const Dim *dim)
{
    return dim->kind == DIM_SUM ? dim->count : dim->kind != DIM_CONSTANT;
}

Term term_at(const Dim *dim, int index)
{
    return dim->kind == DIM_SUM ? dim->terms[index] : (Term){1, dim};
}

int64_t constant_term(const Dim *dim)
{
    return dim->constant;
}

int factor_count(const Dim *monomial)
{
    return monomial->kind == DIM_PRODUCT ? monomial->count : monomial->kind != DIM_CONSTANT;
}

const Dim *factor_at(const Dim *monomial, int index)
{
    return monomial->kind == DIM_PRODUCT ? monomial->operands[index] : monomial;
}

static const Dim *monomial_of(DimPool *pool, const Dim *const *factors, int count)
{
    if (count < 2)
        return count ? factors[0] : dim_constant(pool, 1);
    return pool_compound(pool, DIM_PRODUCT, factors, count);
}

static bool leads(const Dim *a, const Dim *b)
{
    if (factor_count(a) != factor_count(b))
        return factor_count(a) > factor_count(b);
    for (int i = 0; i < factor_count(a); i++)
        if (factor_at(a, i) != factor_at(b, i))
            return factor_at(a, i)->id < factor_at(b, i)->id;
    return false;
}

/* NULL if it has too many factors. */
static const Dim *monomial_product(DimPool *pool, const Dim *a, const Dim *b)
{
    const Dim *factors[LIMIT_DIM_TERMS];
    int m = factor_count(a), n = factor_count(b);
    if (m + n > LIMIT_DIM_TERMS)
        return NULL;
    int count = 0;
    for (int i = 0, k = 0; i < m || k < n;) {
        bool from_a = k >= n || (i < m && factor_at(a, i)->id < factor_at(b, k)->id);
        factors[count++] = from_a ? factor_at(a, i++) : factor_at(b, k++);
    }
    return monomial_of(pool, factors, count);
}

/* The factors of a that b has too, or those that it lacks. */
static const Dim *select_factors(DimPool *pool, const Dim *a, const Dim *b, bool shared)
{
    const Dim *factors[LIMIT_DIM_TERMS];
    int count = 0;
    for (int i = 0, k = 0; i < factor_count(a); i++) {
        while (k < factor_count(b) && factor_at(b, k)->id < factor_at(a, i)->id)
            k++;
        bool matched = k < factor_count(b) && factor_at(b, k) == factor_at(a, i);
        k += matched;
        if (matched == shared)
            factors[count++] = factor_at(a, i);
    }
    return monomial_of(pool, factors, count);
}

const Dim *monomial_quotient(DimPool *pool, const Dim *a, const Dim *b)
{
    const Dim *rest = select_factors(pool, a, b, false);
    return factor_count(rest) + factor_count(b) == factor_count(a) ? rest : NULL;
}

const Dim *monomial_common(DimPool *pool, const Dim *a, const Dim *b)
{
    return select_factors(pool, a, b, true);
}

void polynomial_start(Polynomial *sum)
{
    sum->count = 0;
    sum->constant = 0;
    sum->overflowed = sum->too_long = false;
}

static int64_t checked_product(Polynomial *sum, int64_t a, int64_t b)
{
    int64_t product;
    sum->overflowed |= __builtin_mul_overflow(a, b, &product);
    return product;
}

void polynomial_add_constant(Polynomial *sum, int64_t value)
{
    sum->overflowed |= __builtin_add_overflow(sum->constant, value, &sum->constant);
}

/* The number of terms that lead the monomial. Terms mostly come in order, so the end is tried first. */
static int place_of(const Polynomial *sum, const Dim *monomial)
{
    int low = 0, high = sum->count;
    for (int probe = high - 1; low < high; probe = low + (high - low) / 2) {
        if (leads(sum->terms[probe].dim, monomial))
            low = probe + 1;
        else
            high = probe;
    }
    return low;
}

static void add_term(Polynomial *sum, int64_t coefficient, const Dim *monomial)
{
    int at = place_of(sum, monomial);
    Term *term = &sum->terms[at];
    if (at == sum->count || term->dim != monomial) {
        sum->too_long |= sum->count == LIMIT_DIM_TERMS;
        if (sum->too_long)
            return;
        memmove(term + 1, term, (sum->count++ - at) * sizeof *term);
        *term = (Term){0, monomial};
    }
    /* Leaving out INT64_MIN lets every coefficient be negated. */
    sum->overflowed |= __builtin_add_overflow(term->coefficient, coefficient, &term->coefficient) ||
                       term->coefficient == INT64_MIN;
    if (!term->coefficient)
        memmove(term, term + 1, (--sum->count - at) * sizeof *term);
}

void polynomial_add(Polynomial *sum, int64_t factor, const Dim *dim)
{
    polynomial_add_constant(sum, checked_product(sum, factor, constant_term(dim)));
    for (int i = 0; factor && i < term_count(dim); i++)
        add_term(sum, checked_product(sum, factor, term_at(dim, i).coefficient), term_at(dim, i).dim);
}

const Dim *polynomial_finish(DimPool *pool, Polynomial *sum)
{
    polynomial_merge_halves(pool, sum);
    if (sum->overflowed)
        return pool_overflow(pool);
    if (sum->too_long)
        return dim_hidden(pool, BOUNDS_ANY);
    if (!sum->count)
        return dim_constant(pool, sum->constant);
    if (sum->count == 1 && sum->terms[0].coefficient == 1 && !sum->constant)
        return sum->terms[0].dim;
    return pool_sum(pool, sum->terms, sum->count, sum->constant);
}

const Dim *dim_combine(DimPool *pool, int64_t p, const Dim *a, int64_t q, const Dim *b)
{
    Polynomial sum;
    polynomial_start(&sum);
    polynomial_add(&sum, p, a);
    polynomial_add(&sum, q, b);
    if (!sum.too_long)
        return polynomial_finish(pool, &sum);
    return dim_hidden(pool, bounds_add(bounds_multiply((Bounds){p, p}, a->bounds[ALWAYS]),
                                       bounds_multiply((Bounds){q, q}, b->bounds[ALWAYS])));
}

const Dim *dim_add(DimPool *pool, const Dim *a, const Dim *b)
{
    if (dim_is(a, 0) || dim_is(b, 0))
        return dim_is(a, 0) ? b : a;
    return dim_combine(pool, 1, a, 1, b);
}

const Dim *dim_subtract(DimPool *pool, const Dim *a, const Dim *b)
{
    if (a == b)
        return dim_constant(pool, 0);
    return dim_is(b, 0) ? a : dim_combine(pool, 1, a, -1, b);
}

static const Dim *multiply(DimPool *pool, const Dim *a, const Dim *b)
{
    Polynomial sum;
    polynomial_start(&sum);
    polynomial_add(&sum, constant_term(a), b);
    for (int i = 0; i < term_count(a) && !sum.too_long; i++) {
        Term p = term_at(a, i);
        if (constant_term(b))
            add_term(&sum, checked_product(&sum, p.coefficient, constant_term(b)), p.dim);
        for (int k = 0; k < term_count(b) && !sum.too_long; k++) {
            Term q = term_at(b, k);
            const Dim *monomial = monomial_product(pool, p.dim, q.dim);
            if (monomial)
                add_term(&sum, checked_product(&sum, p.coefficient, q.coefficient), monomial);
            sum.too_long |= !monomial;
        }
    }
    if (sum.too_long)
        return dim_hidden(pool, bounds_multiply(a->bounds[ALWAYS], b->bounds[ALWAYS]));
    return polynomial_finish(pool, &sum);
}

const Dim *dim_multiply(DimPool *pool, const Dim *a, const Dim *b)
{
    if (dim_is(a, 1) || dim_is(b, 1))
        return dim_is(a, 1) ? b : a;
    return pool_remember(pool, multiply, a, b);
}
