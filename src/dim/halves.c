/*
 * The two halves of a number add up to it: x//2 + (x + 1)//2 is x, also where x is itself a floor. A sum
 * that holds two of these three is written with as few of them as can be, and if that leaves a choice,
 * without the upper half. So H + H % 2 is 2*((H + 1)//2), and H//4 - H//8 is (H + 4)//8.
 */
#include "dim/polynomial.h"

enum { WHOLE, LOWER, UPPER, PARTS };

/* (base + offset)//divisor. Any other monomial is its own base, with the divisor 1. */
typedef struct {
    const Dim *base;
    int64_t offset, divisor;
} Quotient;

static Quotient as_quotient(const Dim *monomial)
{
    if (monomial->kind == DIM_FLOOR && dim_is_constant(monomial->operands[1])) {
        const Dim *top = monomial->operands[0];
        if (term_count(top) == 1 && term_at(top, 0).coefficient == 1 &&
            term_at(top, 0).dim->kind != DIM_FLOOR)
            return (Quotient){term_at(top, 0).dim, constant_term(top), monomial->operands[1]->constant};
    }
    return (Quotient){monomial, 0, 1};
}

static int64_t coefficient_of(const Polynomial *sum, Quotient wanted)
{
    for (int i = 0; i < sum->count; i++) {
        Quotient term = as_quotient(sum->terms[i].dim);
        if (term.base == wanted.base && term.offset == wanted.offset && term.divisor == wanted.divisor)
            return sum->terms[i].coefficient;
    }
    return 0;
}

/* How many of the three are left after adding shift*(whole - lower - upper), which is 0. */
static int terms_left(const int64_t coefficients[PARTS], int64_t shift)
{
    return (coefficients[WHOLE] != -shift) + (coefficients[LOWER] != shift) + (coefficients[UPPER] != shift);
}

static bool merge_one(DimPool *pool, Polynomial *sum, Quotient half)
{
    int64_t divisor = half.divisor / 2, offset = half.offset % divisor, coefficients[PARTS];
    Quotient parts[PARTS] = {{half.base, offset, divisor},
                             {half.base, offset, half.divisor},
                             {half.base, offset + divisor, half.divisor}};
    for (int i = 0; i < PARTS; i++)
        coefficients[i] = coefficient_of(sum, parts[i]);
    if (terms_left(coefficients, 0) < 2)
        return false;
    int64_t shift = coefficients[UPPER], others[] = {coefficients[LOWER], -coefficients[WHOLE]};
    for (int i = 0; i < COUNT_OF(others); i++)
        if (terms_left(coefficients, others[i]) < terms_left(coefficients, shift))
            shift = others[i];
    for (int i = 0; i < PARTS && shift; i++) {
        const Dim *top = dim_add(pool, parts[i].base, dim_constant(pool, parts[i].offset));
        polynomial_add(sum, i == WHOLE ? shift : -shift,
                       dim_floor_divide(pool, top, dim_constant(pool, parts[i].divisor)));
    }
    return shift;
}

void polynomial_merge_halves(DimPool *pool, Polynomial *sum)
{
    int merges = 0;
    for (int i = 0; i < sum->count && sum->count > 1 && merges < LIMIT_DIM_TERMS; i++) {
        if (sum->overflowed || sum->too_long)
            return;
        Quotient term = as_quotient(sum->terms[i].dim);
        if (term.divisor % 2 == 0 && merge_one(pool, sum, term)) {
            merges++;
            i = -1;
        }
    }
}
