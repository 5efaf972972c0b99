/*
 * Which constraints are worth showing to the user. Once two dims broadcast, the graph goes on with max(a, b),
 * and most that it then requires only limits which of the two may be 1. Those are left out: leaving out is
 * always sound.
 */
#include "solve/solver.h"

typedef struct {
    System *system;
    int *partners; /* By variable: one that it broadcasts with, as a union-find forest. */
    int count;
    Map stated; /* The constraints so far, as they read when partners are equal. */
} Filter;

static int leader(Filter *filter, int variable)
{
    while (filter->partners[variable] != variable)
        variable = filter->partners[variable] = filter->partners[filter->partners[variable]];
    return variable;
}

static const Dim *leader_symbol(void *context, const Dim *symbol)
{
    Filter *filter = context;
    int variable = system_variable(filter->system, symbol);

    return variable < filter->count ? filter->system->variables.items[leader(filter, variable)].symbol
                                    : symbol;
}

static bool is_news(Filter *filter, const Constraint *constraint)
{
    System *system = filter->system;
    const Dim *a = dim_substitute(system->pool, constraint->a, leader_symbol, filter);
    const Dim *b = dim_substitute(system->pool, constraint->b, leader_symbol, filter);
    Constraint plain = system_constraint(system, constraint->kind, a, b);
    bool is_broadcast = plain.kind == REQUIRE_BROADCAST || plain.kind == REQUIRE_BROADCAST_TO;
    bool is_between_symbols = constraint->a->kind == DIM_SYMBOL && constraint->b->kind == DIM_SYMBOL;
    int32_t key[] = {plain.kind, a->id, b->id};

    if (a->hidden || b->hidden)
        return false;
    if (is_between_symbols && !is_broadcast)
        return true;
    if (constraint_certain(system, &plain) || map_get_bytes(&filter->stated, key, sizeof key) != MAP_ABSENT ||
        (plain.kind == REQUIRE_AT_MOST && dim_at_most(system->pool, a, b, USUALLY)) ||
        (plain.kind == REQUIRE_MULTIPLE && dim_exact_quotient(system->pool, a, b)))
        return false;
    map_put_bytes(&filter->stated, key, sizeof key, 0);
    if (is_broadcast && a->kind == DIM_SYMBOL && b->kind == DIM_SYMBOL)
        filter->partners[system_variable(system, b)] = system_variable(system, a);
    return true;
}

/* The id of the difference without its constant term: limits on the same sum differ only in that. */
static const int *varying_part(DimPool *pool, const Constraint *limit)
{
    return &dim_subtract(pool, limit->difference, dim_constant(pool, limit->difference->constant))->id;
}

/* Each varying part, to the place of the tightest limit on it. */
static Map tightest_limits(System *system)
{
    Map tightest = {.arena = system->arena};

    for (int i = 0; i < system->constraints.count; i++) {
        const Constraint *constraint = &system->constraints.items[i];
        if (!constraint->open || constraint->kind != REQUIRE_AT_MOST)
            continue;
        MapEntry *entry = map_entry(&tightest, varying_part(system->pool, constraint), sizeof(int));
        if (entry->value == MAP_ABSENT ||
            system->constraints.items[entry->value].difference->constant < constraint->difference->constant)
            entry->value = i;
    }
    return tightest;
}

Indices informative_constraints(System *system)
{
    int count = system->variables.count;
    Filter filter = {system, NEW_ARRAY(system->arena, int, count), count, {.arena = system->arena}};
    Map tightest = tightest_limits(system);
    Indices informative = {0};

    for (int i = 0; i < count; i++)
        filter.partners[i] = i;
    for (int i = 0; i < system->constraints.count; i++) {
        const Constraint *constraint = &system->constraints.items[i];
        if (!constraint->open || constraint->variables.count < 2 || !constraint_is_readable(constraint))
            continue;
        bool is_loose = constraint->kind == REQUIRE_AT_MOST &&
                        map_get_bytes(&tightest, varying_part(system->pool, constraint), sizeof(int)) != i;
        if (!is_loose && is_news(&filter, constraint))
            PUSH(system->arena, informative, i);
    }
    return informative;
}
