/* Arithmetic on sizes, which keeps their history. */
#include "infer/internal.h"

Arena *op_scratch(Op *op)
{
    return op->engine->scratch;
}

DimPool *op_pool(Op *op)
{
    return op->engine->pool;
}

static bool relies_on_assumption(const Op *op)
{
    return op->assumed || dim_pool_assumptions(op->engine->pool) != op->assumptions;
}

bool op_absorb_assumptions(Op *op, int64_t before)
{
    int64_t made = dim_pool_assumptions(op_pool(op)) - before;
    op->assumptions += made;
    return made;
}

static Size computed(Op *op, OriginKind kind, const Dim *dim, Size a, Size b, bool assumed)
{
    Origin *origin = NEW(op_arena(op), Origin);
    *origin = (Origin){.kind = kind,
                       .node = op->id,
                       .tensor = NO_ID,
                       .assumed = assumed || size_is_assumed(a) || size_is_assumed(b),
                       .from_values = op->from_values || (a.origin && a.origin->from_values) ||
                                      (b.origin && b.origin->from_values),
                       .frame = op->engine->frame,
                       .dim = dim,
                       .parents = {a.origin, b.origin},
                       .parent_hops = {a.hops, b.hops}};
    return (Size){dim, origin, NO_ID};
}

Size derived(Op *op, const Dim *dim, Size a, Size b)
{
    return computed(op, ORIGIN_NODE, dim, a, b, relies_on_assumption(op));
}

Size size_assumed(Op *op, const Dim *dim, Size a, Size b)
{
    return computed(op, ORIGIN_NODE, dim, a, b, true);
}

Size number(Op *op, int64_t value)
{
    return (Size){dim_constant(op_pool(op), value), NULL, NO_ID};
}

Size unknown_between(Op *op, Bounds bounds)
{
    return computed(op, ORIGIN_DATA, dim_hidden(op_pool(op), bounds), (Size){0}, (Size){0}, false);
}

Size unknown_size(Op *op)
{
    return unknown_between(op, BOUNDS_SIZE);
}

/* Adding an attribute's 0 is no step in a size's history. */
static Size result(Op *op, const Dim *dim, Size a, Size b)
{
    if (dim == a.dim && !b.origin)
        return a;
    return dim == b.dim && !a.origin ? b : derived(op, dim, a, b);
}

Size plus(Op *op, Size a, Size b)
{
    return result(op, dim_add(op_pool(op), a.dim, b.dim), a, b);
}

Size minus(Op *op, Size a, Size b)
{
    return result(op, dim_subtract(op_pool(op), a.dim, b.dim), a, b);
}

Size times(Op *op, Size a, Size b)
{
    return result(op, dim_multiply(op_pool(op), a.dim, b.dim), a, b);
}

Size floor_divide(Op *op, Size a, Size b)
{
    return result(op, dim_floor_divide(op_pool(op), a.dim, b.dim), a, b);
}

Size ceil_divide(Op *op, Size a, Size b)
{
    DimPool *pool = op_pool(op);
    const Dim *zero = dim_constant(pool, 0);
    return result(
        op, dim_subtract(pool, zero, dim_floor_divide(pool, dim_subtract(pool, zero, a.dim), b.dim)), a, b);
}

Size modulo(Op *op, Size a, Size b)
{
    return result(op, dim_modulo(op_pool(op), a.dim, b.dim), a, b);
}

static Size extreme(Op *op, const Dim *(*pick)(DimPool *, const Dim *, const Dim *), Size a, Size b)
{
    int64_t before = dim_pool_assumptions(op_pool(op));
    const Dim *dim = engine_simplify_dim(op->engine, pick(op_pool(op), a.dim, b.dim));
    if (op_absorb_assumptions(op, before))
        return size_assumed(op, dim, a, b);
    if (dim == a.dim && !size_is_assumed(b))
        return a;
    return dim == b.dim && !size_is_assumed(a) ? b : derived(op, dim, a, b);
}

Size minimum(Op *op, Size a, Size b)
{
    return extreme(op, dim_min, a, b);
}

Size maximum(Op *op, Size a, Size b)
{
    return extreme(op, dim_max, a, b);
}

Size plus_number(Op *op, Size a, int64_t b)
{
    return plus(op, a, number(op, b));
}

Size times_number(Op *op, Size a, int64_t b)
{
    return times(op, a, number(op, b));
}

Size exact_divide(Op *op, Size a, Size b)
{
    require_multiple(op, a, b);
    if (size_is(b, 1) && !b.origin)
        return a;
    /* Whatever was assumed to get here, a quotient that leaves no remainder is right wherever it exists. */
    return computed(op, ORIGIN_NODE, dim_floor_divide(op_pool(op), a.dim, b.dim), a, b, false);
}

/* a + gap <= b, by the bounds alone or by what has been required so far. */
static bool follows(Op *op, Size a, Size b, int64_t gap, Certainty certainty)
{
    if ((gap ? dim_less : dim_at_most)(op_pool(op), a.dim, b.dim, certainty))
        return true;
    int64_t before = dim_pool_assumptions(op_pool(op));
    bool learned = certainty == ALWAYS && engine_bounds_prove(op->engine, a.dim, b.dim, gap);
    op_absorb_assumptions(op, before);
    return learned;
}

static bool relying_on(Op *op, bool proved, Size a, Size b)
{
    op->assumed |= proved && ((is_number(a) && size_is_assumed(a)) || (is_number(b) && size_is_assumed(b)));
    return proved;
}

bool surely_at_most(Op *op, Size a, Size b)
{
    return relying_on(op, follows(op, a, b, 0, ALWAYS) || follows(op, a, b, 0, USUALLY), a, b);
}

bool surely_less(Op *op, Size a, Size b)
{
    return relying_on(op, follows(op, a, b, 1, ALWAYS) || follows(op, a, b, 1, USUALLY), a, b);
}

bool surely_differs(Op *op, Size a, Size b)
{
    bool proved = follows(op, a, b, 1, ALWAYS) || follows(op, b, a, 1, ALWAYS) ||
                  dim_differs(op_pool(op), a.dim, b.dim, USUALLY);
    return relying_on(op, proved, a, b);
}

Size size_simplified(Op *op, Size size)
{
    if (!size.dim->has_extreme)
        return size;
    int64_t before = dim_pool_assumptions(op_pool(op));
    const Dim *dim = engine_simplify_dim(op->engine, size.dim);
    bool assumed = op_absorb_assumptions(op, before);
    return dim == size.dim ? size : computed(op, ORIGIN_NODE, dim, size, (Size){0}, assumed);
}

Size size_as_decided(Op *op, Size size)
{
    return !size.origin && relies_on_assumption(op) ? size_assumed(op, size.dim, size, size) : size;
}
