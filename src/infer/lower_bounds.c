/*
 * What the nodes so far have required is true of every run that gets further, so later nodes may simplify
 * with it: behind a convolution that needs H >= 4, min(H, 2) is 2. Only inequalities are kept, and only
 * proofs and expressions use them. Whether a requirement is recorded never depends on another.
 */
#include "infer/internal.h"

/* No size is searched for beyond this. */
enum { LARGEST_LEAST_SIZE = 1 << 20 };

static const LowerBound *bound_of(const Engine *engine, const Dim *dim)
{
    int32_t at = map_get_bytes(&engine->bound_places, &dim->id, sizeof dim->id);
    return at == MAP_ABSENT ? NULL : &engine->lower_bounds.items[at];
}

static void remember(Engine *engine, const Dim *dim, int64_t least)
{
    const LowerBound *known = bound_of(engine, dim);
    if (least <= dim->bounds[ALWAYS].low || (known && least <= known->least))
        return;
    LowerBound bound = {dim, least, engine->analysis->requirements.count,
                        known ? known - engine->lower_bounds.items : MAP_ABSENT};
    map_put_bytes(&engine->bound_places, &dim->id, sizeof dim->id, engine->lower_bounds.count);
    PUSH(engine->arena, engine->lower_bounds, bound);
}

void engine_drop_requirements(Engine *engine, int count)
{
    engine->analysis->requirements.count = count;
    while (engine->lower_bounds.count &&
           engine->lower_bounds.items[engine->lower_bounds.count - 1].requirements > count) {
        const LowerBound *bound = &engine->lower_bounds.items[--engine->lower_bounds.count];
        map_put_bytes(&engine->bound_places, &bound->dim->id, sizeof bound->dim->id, bound->previous);
    }
}

static const Dim *without_constant(DimPool *pool, const Dim *dim)
{
    return dim->constant ? dim_subtract(pool, dim, dim_constant(pool, dim->constant)) : dim;
}

typedef struct {
    const Dim *symbol;
    bool several;
} OnlySymbol;

static void note_symbol(void *context, const Dim *symbol)
{
    OnlySymbol *only = context;
    only->several |= only->symbol && only->symbol != symbol;
    only->symbol = symbol;
}

static Bounds up_to(void *high, const Dim *symbol)
{
    return (Bounds){symbol->bounds[ALWAYS].low, *(const int64_t *)high};
}

/* A lower bound for the margin's only symbol: every smaller value makes the margin negative. */
static int64_t least_size(const Dim *margin, const Dim *symbol)
{
    int64_t low = symbol->bounds[ALWAYS].low, high = LARGEST_LEAST_SIZE;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (dim_evaluate(margin, up_to, &middle).high < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void engine_add_lower_bound(Engine *engine, const Dim *a, const Dim *b)
{
    const Dim *margin = dim_subtract(engine->pool, b, a);
    if (engine->uncertain || margin->overflowed || margin->constant == INT64_MIN || dim_is_constant(margin))
        return;
    remember(engine, without_constant(engine->pool, margin), -margin->constant);
    OnlySymbol only = {0};
    dim_each_symbol(margin, note_symbol, &only);
    if (!only.several && only.symbol->bounds[ALWAYS].low >= 0)
        remember(engine, only.symbol, least_size(margin, only.symbol));
}

/* Replaces a symbol H that is at least k by H + k, so that a proof from H >= 0 uses that bound. */
static const Dim *raised(void *context, const Dim *symbol)
{
    const Engine *engine = context;
    const LowerBound *bound = symbol->bounds[ALWAYS].low == 0 ? bound_of(engine, symbol) : NULL;
    return bound ? dim_add(engine->pool, symbol, dim_constant(engine->pool, bound->least)) : symbol;
}

bool engine_bounds_prove(Engine *engine, const Dim *a, const Dim *b, int64_t gap)
{
    if (dim_is_constant(a) && dim_is_constant(b))
        return false;
    engine->side_effects = true;
    if (!engine->lower_bounds.count)
        return false;
    DimPool *pool = engine->pool;
    const Dim *margin = dim_subtract(pool, dim_subtract(pool, b, a), dim_constant(pool, gap));
    if (margin->overflowed || margin->constant == INT64_MIN || margin->bounds[ALWAYS].high < 0)
        return false;
    const LowerBound *bound = bound_of(engine, without_constant(pool, margin));
    if (bound && bound->least >= -margin->constant)
        return true;
    int64_t before = dim_pool_assumptions(pool);
    const Dim *shifted = dim_substitute(pool, margin, raised, engine);
    return shifted != margin && dim_pool_assumptions(pool) == before &&
           dim_at_most(pool, dim_constant(pool, 0), shifted, ALWAYS);
}

static const Dim *decide_extreme(void *context, DimKind kind, const Dim *a, const Dim *b)
{
    if (engine_bounds_prove(context, a, b, 0))
        return kind == DIM_MIN ? a : b;
    if (engine_bounds_prove(context, b, a, 0))
        return kind == DIM_MIN ? b : a;
    return NULL;
}

const Dim *engine_simplify_dim(Engine *engine, const Dim *dim)
{
    engine->side_effects |= dim->has_extreme;
    return dim->has_extreme && engine->lower_bounds.count
               ? dim_decide_extremes(engine->pool, dim, decide_extreme, engine)
               : dim;
}
