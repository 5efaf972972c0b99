#include "dim/bounds.h"

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t greatest(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static bool is_endless(int64_t end)
{
    return end == INT64_MIN || end == INT64_MAX;
}

int64_t integer_floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

int64_t integer_gcd(int64_t a, int64_t b)
{
    if (a == INT64_MIN || b == INT64_MIN)
        return 1;
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a < 0 ? -a : a;
}

static int64_t add_ends(int64_t a, int64_t b, int64_t endless)
{
    int64_t sum;
    if (a == endless || b == endless)
        return endless;
    if (__builtin_add_overflow(a, b, &sum))
        return a < 0 ? INT64_MIN : INT64_MAX;
    return sum;
}

Bounds bounds_add(Bounds a, Bounds b)
{
    return (Bounds){add_ends(a.low, b.low, INT64_MIN), add_ends(a.high, b.high, INT64_MAX)};
}

static int64_t multiply_ends(int64_t a, int64_t b)
{
    int64_t product;
    if (!a || !b)
        return 0;
    if (is_endless(a) || is_endless(b) || __builtin_mul_overflow(a, b, &product))
        return (a < 0) == (b < 0) ? INT64_MAX : INT64_MIN;
    return product;
}

static Bounds corners(Bounds a, Bounds b, int64_t (*combine)(int64_t, int64_t))
{
    int64_t p = combine(a.low, b.low), q = combine(a.low, b.high);
    int64_t r = combine(a.high, b.low), s = combine(a.high, b.high);
    return (Bounds){least(least(p, q), least(r, s)), greatest(greatest(p, q), greatest(r, s))};
}

Bounds bounds_multiply(Bounds a, Bounds b)
{
    return corners(a, b, multiply_ends);
}

static int64_t divide_ends(int64_t a, int64_t b)
{
    if (is_endless(a))
        return (a < 0) == (b < 0) ? INT64_MAX : INT64_MIN;
    return integer_floor_divide(a, b);
}

Bounds bounds_floor_divide(Bounds a, Bounds b)
{
    if (b.low >= 0 && b.high > 0)
        return corners(a, (Bounds){greatest(b.low, 1), b.high}, divide_ends);
    if (b.high <= 0 && b.low < 0)
        return corners(a, (Bounds){b.low, least(b.high, -1)}, divide_ends);
    return BOUNDS_ANY;
}

Bounds bounds_of_parts(const Dim *dim, Bounds (*part)(void *context, const Dim *dim), void *context)
{
    Bounds result = {dim->constant, dim->constant};
    if (dim->kind == DIM_CONSTANT)
        return result;
    if (dim->kind == DIM_SUM) {
        for (int i = 0; i < dim->count; i++) {
            Bounds coefficient = {dim->terms[i].coefficient, dim->terms[i].coefficient};
            result = bounds_add(result, bounds_multiply(coefficient, part(context, dim->terms[i].dim)));
        }
        return result;
    }
    result = part(context, dim->operands[0]);
    for (int i = 1; i < dim->count; i++) {
        Bounds next = part(context, dim->operands[i]);
        if (dim->kind == DIM_PRODUCT)
            result = bounds_multiply(result, next);
        else if (dim->kind == DIM_FLOOR)
            result = bounds_floor_divide(result, next);
        else if (dim->kind == DIM_MIN)
            result = (Bounds){least(result.low, next.low), least(result.high, next.high)};
        else
            result = (Bounds){greatest(result.low, next.low), greatest(result.high, next.high)};
    }
    return result;
}
