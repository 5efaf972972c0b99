/* Interning: each distinct expression exists once, with its bounds and weight worked out. */
#include "dim/pool.h"

#include <string.h>

#include "dim/bounds.h"

_Static_assert(LIMIT_DIM_TERMS <= UINT8_MAX, "a dim counts its terms in a byte");

DimPool *dim_pool_create(Arena *arena)
{
    DimPool *pool = NEW(arena, DimPool);
    pool->arena = pool->by_structure.arena = pool->by_name.arena = arena;
    return pool;
}

int dim_pool_count(const DimPool *pool)
{
    return pool->dims.count;
}

int64_t dim_pool_assumptions(const DimPool *pool)
{
    return pool->assumptions;
}

static Dim *add(DimPool *pool, Dim *dim)
{
    dim->id = pool->dims.count;
    PUSH(pool->arena, pool->dims, dim);
    return dim;
}

static Dim *add_symbol(DimPool *pool, const char *name, Bounds usually, Bounds always)
{
    Dim *symbol = NEW(pool->arena, Dim);
    *symbol = (Dim){.kind = DIM_SYMBOL,
                    .weight = 1,
                    .hidden = !name,
                    .name = name,
                    .bounds = {[USUALLY] = usually, [ALWAYS] = always}};
    return add(pool, symbol);
}

const Dim *dim_symbol(DimPool *pool, const char *name)
{
    const Bounds usually = {1, INT64_MAX};
    if (!name)
        return add_symbol(pool, NULL, usually, BOUNDS_SIZE);
    MapKey key = map_key(name, strlen(name));
    int32_t known = map_get_key(&pool->by_name, key);
    if (known != MAP_ABSENT)
        return pool->dims.items[known];
    const Dim *symbol =
        add_symbol(pool, arena_substring(pool->arena, name, key.length), usually, BOUNDS_SIZE);
    key.bytes = symbol->name;
    map_key_entry(&pool->by_name, key)->value = symbol->id;
    return symbol;
}

const Dim *dim_hidden(DimPool *pool, Bounds bounds)
{
    return add_symbol(pool, NULL, bounds, bounds);
}

const Dim *pool_overflow(DimPool *pool)
{
    Dim *symbol = add_symbol(pool, NULL, BOUNDS_ANY, BOUNDS_ANY);
    symbol->overflowed = true;
    return symbol;
}

static Bounds stored_bounds(void *certainty, const Dim *dim)
{
    return dim->bounds[*(const Certainty *)certainty];
}

static const Dim *intern(DimPool *pool, Dim draft)
{
    int64_t key[2 + 2 * LIMIT_DIM_TERMS];
    int length = 0;
    key[length++] = draft.kind;
    key[length++] = draft.constant;
    for (int i = 0; i < draft.count; i++) {
        key[length++] = dim_part(&draft, i)->id;
        if (draft.kind == DIM_SUM)
            key[length++] = draft.terms[i].coefficient;
    }
    MapKey hashed = map_key(key, length * sizeof *key);
    int32_t known = map_get_key(&pool->by_structure, hashed);
    if (known != MAP_ABSENT)
        return pool->dims.items[known];

    draft.weight = 1;
    draft.has_extreme = draft.kind == DIM_MIN || draft.kind == DIM_MAX;
    for (int i = 0; i < draft.count; i++) {
        draft.weight += dim_part(&draft, i)->weight + 1;
        draft.has_extreme |= dim_part(&draft, i)->has_extreme;
        draft.hidden |= dim_part(&draft, i)->hidden;
        draft.overflowed |= dim_part(&draft, i)->overflowed;
    }
    for (Certainty certainty = USUALLY; certainty <= ALWAYS; certainty++)
        draft.bounds[certainty] = bounds_of_parts(&draft, stored_bounds, &certainty);
    if (draft.weight > LIMIT_DIM_WEIGHT)
        draft = (Dim){.kind = DIM_SYMBOL,
                      .weight = 1,
                      .hidden = true,
                      .overflowed = draft.overflowed,
                      .bounds = {draft.bounds[0], draft.bounds[1]}};
    else if (draft.kind == DIM_SUM)
        draft.terms = COPY_ARRAY(pool->arena, Term, draft.terms, draft.count);
    else if (draft.count)
        draft.operands = COPY_ARRAY(pool->arena, const Dim *, draft.operands, draft.count);

    const Dim *dim = add(pool, COPY_ARRAY(pool->arena, Dim, &draft, 1));
    hashed.bytes = COPY_ARRAY(pool->arena, int64_t, key, length);
    map_key_entry(&pool->by_structure, hashed)->value = dim->id;
    return dim;
}

const Dim *dim_constant(DimPool *pool, int64_t value)
{
    const Dim **small = value >= -1 && value < SMALL_CONSTANTS - 1 ? &pool->small[value + 1] : NULL;
    if (small && *small)
        return *small;
    const Dim *dim = intern(pool, (Dim){.kind = DIM_CONSTANT, .constant = value});
    if (small)
        *small = dim;
    return dim;
}

const Dim *pool_compound(DimPool *pool, DimKind kind, const Dim *const *operands, int count)
{
    return intern(pool, (Dim){.kind = kind, .count = count, .operands = operands});
}

const Dim *pool_sum(DimPool *pool, const Term *terms, int count, int64_t constant)
{
    return intern(pool, (Dim){.kind = DIM_SUM, .count = count, .terms = terms, .constant = constant});
}

const Dim *pool_remember(DimPool *pool, DimOperation operation, const Dim *a, const Dim *b)
{
    /* The operation stays out of the hash, so that a run does not depend on where code was loaded. */
    Memo *memo = &pool->memo[(a->id * 2654435761U + b->id * 40503U) % (MEMO_SIZE / 2) * 2];
    for (int way = 0; way < 2; way++) {
        if (memo[way].operation == operation && memo[way].a == a && memo[way].b == b) {
            pool->assumptions += memo[way].assumed;
            return memo[way].result;
        }
    }
    int64_t before = pool->assumptions;
    const Dim *result = operation(pool, a, b);
    memo[1] = memo[0];
    memo[0] = (Memo){operation, a, b, result, pool->assumptions != before};
    return result;
}
