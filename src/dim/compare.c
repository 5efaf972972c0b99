/*
 * Proving inequalities, and the minimum and maximum that rest on them.
 *
 * Every question becomes "is d at least 0?". Where the bounds do not say, the newest floor, minimum or
 * maximum in d is replaced by something simpler that makes d no larger, and the question is asked again.
 */
#include "dim/bounds.h"
#include "dim/polynomial.h"

enum { PROOF_STEPS = 48 };

typedef struct {
    DimPool *pool;
    Certainty certainty;
    int steps;
} Proof;

static bool not_negative(Proof *proof, const Dim *d);

static bool can_be_opened(const Dim *atom)
{
    return atom->kind == DIM_MIN || atom->kind == DIM_MAX ||
           (atom->kind == DIM_FLOOR && dim_is_constant(atom->operands[1]));
}

/* d is rest + weight*atom. */
static bool open_atom(Proof *proof, const Dim *d, Term term, const Dim *atom)
{
    DimPool *pool = proof->pool;
    const Dim *rest = dim_combine(pool, 1, d, -term.coefficient, term.dim);
    const Dim *weight =
        dim_multiply(pool, dim_constant(pool, term.coefficient), monomial_quotient(pool, term.dim, atom));
    bool rises = weight->bounds[proof->certainty].low >= 0,
         falls = weight->bounds[proof->certainty].high <= 0;
    const Dim *left = atom->operands[0], *right = atom->operands[1];

    if (atom->kind == DIM_FLOOR) {
        if (!rises && !falls)
            return false;
        /* x - (k - 1) <= k*(x//k) <= x; and for an integer d, k*d + (k - 1) >= 0 is enough. */
        const Dim *slack = dim_constant(pool, right->constant - 1);
        const Dim *scaled = dim_multiply(pool, weight, rises ? dim_subtract(pool, left, slack) : left);
        return not_negative(proof, dim_add(pool, dim_combine(pool, right->constant, rest, 1, scaled), slack));
    }
    bool one_is_enough = atom->kind == DIM_MAX ? rises : falls;
    bool first = not_negative(proof, dim_add(pool, rest, dim_multiply(pool, weight, left)));
    if (first == one_is_enough)
        return first;
    return not_negative(proof, dim_add(pool, rest, dim_multiply(pool, weight, right)));
}

/* N*S - S is at least 0 where N is at least 1: shrinks a product to the negative term that divides it. */
static bool shrink_product(Proof *proof, const Dim *d)
{
    for (int i = 0; i < term_count(d); i++) {
        Term large = term_at(d, i);
        for (int k = i + 1; large.coefficient > 0 && large.dim->kind == DIM_PRODUCT && k < term_count(d);
             k++) {
            Term small = term_at(d, k);
            if (small.coefficient > 0 || small.dim->bounds[proof->certainty].low < 0)
                continue;
            const Dim *factor = monomial_quotient(proof->pool, large.dim, small.dim);
            int64_t least = factor ? factor->bounds[proof->certainty].low : 0;
            if (least < 1)
                continue;
            const Dim *loss = dim_combine(proof->pool, 1, large.dim, -least, small.dim);
            return not_negative(proof, dim_combine(proof->pool, 1, d, -large.coefficient, loss));
        }
    }
    return false;
}

static bool not_negative(Proof *proof, const Dim *d)
{
    Bounds bounds = d->bounds[proof->certainty];
    if (bounds.low >= 0)
        return true;
    if (bounds.high < 0 || d->overflowed || ++proof->steps > PROOF_STEPS)
        return false;
    const Dim *newest = NULL;
    Term holder = {0};
    for (int i = 0; i < term_count(d); i++) {
        Term term = term_at(d, i);
        for (int k = 0; k < factor_count(term.dim); k++) {
            const Dim *atom = factor_at(term.dim, k);
            if (can_be_opened(atom) && (!newest || atom->id > newest->id)) {
                newest = atom;
                holder = term;
            }
        }
    }
    return (newest && open_atom(proof, d, holder, newest)) || shrink_product(proof, d);
}

/* Whether d subtracts a size without a limit that stands nowhere else in it, and so is negative for some. */
static bool falls_without_end(const Dim *d)
{
    for (int i = 0; i < term_count(d); i++) {
        Term term = term_at(d, i);
        bool alone = term.coefficient < 0 && term.dim->kind == DIM_SYMBOL &&
                     term.dim->bounds[USUALLY].high == INT64_MAX;
        for (int k = 0; alone && k < term_count(d); k++)
            alone = k == i || !dim_mentions(term_at(d, k).dim, term.dim);
        if (alone)
            return true;
    }
    return false;
}

/* Whether it is made of minima and maxima alone. It then reaches its bounds, so no proof can improve on them.
 */
static bool is_only_extremes(const Dim *dim)
{
    if (dim->kind == DIM_MIN || dim->kind == DIM_MAX)
        return is_only_extremes(dim->operands[0]) && is_only_extremes(dim->operands[1]);
    return dim->kind == DIM_SYMBOL || dim->kind == DIM_CONSTANT;
}

/*
 * A chain of broadcasts compares the maximum of a hundred names with 1 and with a new name. Each of those
 * proofs would use up all its steps and fail, so they are answered without one.
 */
static bool prove_at_most(DimPool *pool, const Dim *a, const Dim *b, Certainty certainty)
{
    const Dim *d = dim_subtract(pool, b, a);
    if (d->has_extreme &&
        ((term_count(d) == 1 && is_only_extremes(term_at(d, 0).dim)) || falls_without_end(d)))
        return d->bounds[certainty].low >= 0;
    return not_negative(&(Proof){pool, certainty}, d);
}

/* These two give `a` for "proved" and NULL otherwise, so that the pool can remember them. */
static const Dim *always_at_most(DimPool *pool, const Dim *a, const Dim *b)
{
    return prove_at_most(pool, a, b, ALWAYS) ? a : NULL;
}

static const Dim *usually_at_most(DimPool *pool, const Dim *a, const Dim *b)
{
    return prove_at_most(pool, a, b, USUALLY) ? a : NULL;
}

bool dim_at_most(DimPool *pool, const Dim *a, const Dim *b, Certainty certainty)
{
    if (a == b || a->bounds[ALWAYS].high <= b->bounds[ALWAYS].low)
        return true;
    if (dim_is_constant(a) && dim_is_constant(b))
        return false;
    if (pool_remember(pool, always_at_most, a, b))
        return true;
    if (certainty == ALWAYS || !pool_remember(pool, usually_at_most, a, b))
        return false;
    pool->assumptions++;
    return true;
}

bool dim_less(DimPool *pool, const Dim *a, const Dim *b, Certainty certainty)
{
    if (a->bounds[ALWAYS].high < b->bounds[ALWAYS].low)
        return true;
    if (a == b || a->bounds[ALWAYS].low >= b->bounds[ALWAYS].high)
        return false;
    const Dim *next = dim_add(pool, a, dim_constant(pool, 1));
    return !next->overflowed && dim_at_most(pool, next, b, certainty);
}

/* Whether the terms share a factor that the constant lacks: 2*H + 1 is never 0. */
static bool never_zero(const Dim *d)
{
    int64_t shared = 0;
    for (int i = 0; i < term_count(d); i++)
        shared = integer_gcd(shared, term_at(d, i).coefficient);
    return shared && constant_term(d) % shared != 0;
}

bool dim_differs(DimPool *pool, const Dim *a, const Dim *b, Certainty certainty)
{
    if (a == b || (dim_is_constant(a) && dim_is_constant(b)))
        return a != b;
    if (!a->count && !b->count && a->bounds[USUALLY].low <= b->bounds[USUALLY].high &&
        b->bounds[USUALLY].low <= a->bounds[USUALLY].high)
        return false; /* Symbols and numbers take every value within their bounds. */
    if (dim_less(pool, a, b, ALWAYS) || dim_less(pool, b, a, ALWAYS) || never_zero(dim_subtract(pool, a, b)))
        return true;
    return certainty == USUALLY && (dim_less(pool, a, b, USUALLY) || dim_less(pool, b, a, USUALLY));
}

/* Whether the minimum, or the maximum, of the two is `a`. */
static bool wins(DimPool *pool, DimKind kind, const Dim *a, const Dim *b, Certainty certainty)
{
    return kind == DIM_MIN ? dim_at_most(pool, a, b, certainty) : dim_at_most(pool, b, a, certainty);
}

static const Dim *extreme(DimPool *pool, DimKind kind, const Dim *a, const Dim *b)
{
    const Dim *pair[] = {a, b};
    for (int i = 0; i < 4; i++)
        if (wins(pool, kind, pair[i % 2], pair[1 - i % 2], i < 2 ? ALWAYS : USUALLY))
            return pair[i % 2];
    /* min(min(x, 9), 5) is min(x, 5). */
    for (int i = 0; i < 4; i++) {
        const Dim *nested = pair[i / 2], *other = pair[1 - i / 2];
        if (nested->kind == kind && wins(pool, kind, other, nested->operands[i % 2], ALWAYS))
            return extreme(pool, kind, nested->operands[1 - i % 2], other);
    }
    bool swap = dim_is_constant(a) || (!dim_is_constant(b) && b->id < a->id);
    return pool_compound(pool, kind, (const Dim *[]){pair[swap], pair[!swap]}, 2);
}

static const Dim *least(DimPool *pool, const Dim *a, const Dim *b)
{
    return extreme(pool, DIM_MIN, a, b);
}

static const Dim *greatest(DimPool *pool, const Dim *a, const Dim *b)
{
    return extreme(pool, DIM_MAX, a, b);
}

const Dim *dim_min(DimPool *pool, const Dim *a, const Dim *b)
{
    return a == b ? a : pool_remember(pool, least, a, b);
}

const Dim *dim_max(DimPool *pool, const Dim *a, const Dim *b)
{
    return a == b ? a : pool_remember(pool, greatest, a, b);
}
