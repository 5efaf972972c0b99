/* Changing a system's variables: narrower bounds, and equations that replace one by others. */
#include "solve/system.h"

#include "base/limits.h"

void system_add(System *system, RequirementKind kind, const Dim *a, const Dim *b,
                const Requirement *requirement)
{
    if (a->weight + b->weight <= LIMIT_SOLVE_WEIGHT)
        PUSH(system->arena, system->constraints,
             (Constraint){kind, a, b, .requirement = requirement, .open = true});
}

bool system_restrict(System *system, int index, Bounds bounds, const Requirement *requirement)
{
    Variable *variable = &system->variables.items[index];
    Bounds old = variable->bounds;

    if (bounds.low > bounds.high || bounds.low > old.high || bounds.high < old.low)
        return false;
    if (bounds.low <= old.low && bounds.high >= old.high)
        return true;
    if (bounds.low > old.low) {
        variable->bounds.low = bounds.low;
        variable->low_by = requirement;
    }
    if (bounds.high < old.high) {
        variable->bounds.high = bounds.high;
        variable->high_by = requirement;
    }
    if (bounds_single(variable->bounds)) {
        variable->binding = dim_constant(system->pool, variable->bounds.low);
        variable->fixed_by = requirement;
    }
    variable->changed_at = ++system->clock;
    return true;
}

/* Of two equal variables the one that means more to the user stays: named, then an input's, then earlier. */
static bool outranks(const System *system, int a, int b)
{
    bool named = system->variables.items[a].named;

    return named != system->variables.items[b].named ? named : a < b;
}

static void raise_height(System *system, int variable, int height)
{
    if (system->variables.items[variable].height < height)
        system->variables.items[variable].height = height;
}

static void merge(System *system, int index, int into, const Requirement *requirement)
{
    Variable *variable = &system->variables.items[index];
    Bounds from_low = {variable->bounds.low, INT64_MAX}, to_high = {INT64_MIN, variable->bounds.high};

    /* This cannot fail: the equation was found possible, so the two bounds overlap. */
    system_restrict(system, into, from_low, variable->low_by ? variable->low_by : requirement);
    system_restrict(system, into, to_high, variable->high_by ? variable->high_by : requirement);
    raise_height(system, into, variable->height);
    variable->parent = into;
}

/* The variable's bounds become constraints on what it equals. */
static void replace(System *system, int index, const Dim *value, const Requirement *requirement)
{
    Indices used = system_variables_of(system, value);
    Variable *variable = &system->variables.items[index];

    for (int i = 0; i < used.count; i++)
        raise_height(system, used.items[i], variable->height + 1);
    variable->binding = value;
    if (variable->bounds.low != INT64_MIN)
        system_add(system, REQUIRE_AT_MOST, dim_constant(system->pool, variable->bounds.low), value,
                   variable->low_by ? variable->low_by : requirement);
    if (variable->bounds.high != INT64_MAX)
        system_add(system, REQUIRE_AT_MOST, value, dim_constant(system->pool, variable->bounds.high),
                   variable->high_by ? variable->high_by : requirement);
}

/* What the term's symbol must be for the sum to be 0. NULL if that takes a division, or mentions the symbol.
 */
static const Dim *solved_for(System *system, const Dim *sum, Term term)
{
    if (term.dim->kind != DIM_SYMBOL || (term.coefficient != 1 && term.coefficient != -1))
        return NULL;
    const Dim *value = (term.coefficient == 1 ? dim_subtract : dim_add)(system->pool, term.dim, sum);
    return value->overflowed || dim_mentions(value, term.dim) ? NULL : value;
}

/* An input's size is only ever replaced by what the user can read: a plain sum of other inputs' sizes. */
static bool may_replace(System *system, int index, const Dim *value)
{
    Indices used = system_variables_of(system, value);

    if (!used.count)
        return false;
    if (value->kind == DIM_SYMBOL)
        return outranks(system, used.items[0], index);
    if (system->variables.items[index].height >= LIMIT_SOLVE_BINDINGS)
        return false;
    if (index >= system->input_variable_count)
        return true;
    for (int i = 0; i < used.count; i++)
        if (used.items[i] >= system->input_variable_count)
            return false;
    for (int i = 0; value->kind == DIM_SUM && i < value->count; i++)
        if (value->terms[i].coefficient < 0)
            return false;
    return true;
}

bool system_bind(System *system, int index)
{
    const Dim *sum = system->constraints.items[index].difference, *best_value = NULL;
    const Requirement *requirement = system->constraints.items[index].requirement;
    int best = -1;

    for (int i = 0; sum->kind == DIM_SUM && i < sum->count; i++) {
        Term term = sum->terms[i];
        const Dim *value = solved_for(system, sum, term);
        if (!value)
            continue;
        int variable = system_variable(system, term.dim);
        if (may_replace(system, variable, value) && (best < 0 || outranks(system, best, variable))) {
            best = variable;
            best_value = value;
        }
    }
    if (best < 0)
        return false;
    if (best_value->kind == DIM_SYMBOL)
        merge(system, best, system_variable(system, best_value), requirement);
    else
        replace(system, best, best_value, requirement);
    system->variables.items[best].bound_by = requirement;
    system->variables.items[best].changed_at = ++system->clock;
    system->constraints.items[index].open = false;
    return true;
}
