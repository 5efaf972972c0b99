/* Interval arithmetic on constraints: what they rule out, found by trying ever wider stretches of values. */
#include "solve/system.h"

enum { SKIP_STEPS = 400 };

/* Beyond any real size, and far enough from overflow to be multiplied. */
static const int64_t HUGE_SIZE = INT64_C(1) << 40;

typedef struct {
    const System *system;
} BoundsLookup;

static Bounds bounds_of_symbol(void *context, const Dim *symbol)
{
    const System *system = ((const BoundsLookup *)context)->system;
    int place = symbol->id < system->places.capacity ? system->places.items[symbol->id] : 0;

    return place ? system->variables.items[place - 1].bounds : symbol->bounds[ALWAYS];
}

Bounds system_bounds(const System *system, const Dim *dim)
{
    BoundsLookup lookup = {system};

    return dim_evaluate(dim, bounds_of_symbol, &lookup);
}

static bool may_be_multiple(Bounds a, Bounds b)
{
    if (a.low < 0 || b.low < 1 || a.high == INT64_MAX)
        return true;
    if (bounds_single(b))
        return a.high - a.high % b.low >= a.low;
    return a.low == 0 || b.low <= a.high;
}

bool constraint_possible(const System *system, const Constraint *constraint)
{
    if (constraint->kind == REQUIRE_MULTIPLE)
        return may_be_multiple(system_bounds(system, constraint->a), system_bounds(system, constraint->b));
    Bounds difference = system_bounds(system, constraint->difference);
    if (constraint->kind == REQUIRE_AT_MOST)
        return difference.low <= 0;
    if (bounds_hold(difference, 0))
        return true;
    if (constraint->kind == REQUIRE_EQUAL)
        return false;
    return bounds_hold(system_bounds(system, constraint->a), 1) ||
           (constraint->kind == REQUIRE_BROADCAST && bounds_hold(system_bounds(system, constraint->b), 1));
}

static bool always_is(const System *system, const Dim *dim, int64_t value)
{
    Bounds bounds = system_bounds(system, dim);

    return bounds.low == value && bounds.high == value;
}

bool constraint_certain(const System *system, const Constraint *constraint)
{
    if (constraint->kind == REQUIRE_AT_MOST)
        return system_bounds(system, constraint->difference).high <= 0;
    if (always_is(system, constraint->difference, 0))
        return true;
    if (constraint->kind == REQUIRE_MULTIPLE)
        return always_is(system, constraint->b, 1) || always_is(system, constraint->a, 0) ||
               (!constraint->variables.count && constraint_possible(system, constraint));
    if (constraint->kind == REQUIRE_EQUAL)
        return false;
    return always_is(system, constraint->a, 1) ||
           (constraint->kind == REQUIRE_BROADCAST && always_is(system, constraint->b, 1));
}

bool constraints_allow(System *system, const Constraint *const *constraints, int count, int variable,
                       Bounds bounds)
{
    Bounds old = system->variables.items[variable].bounds;
    bool possible = true;

    system->variables.items[variable].bounds = bounds;
    for (int i = 0; possible && i < count; i++) {
        possible = constraint_possible(system, constraints[i]);
        system->work += constraints[i]->a->weight + constraints[i]->b->weight;
    }
    system->variables.items[variable].bounds = old;
    return possible;
}

bool constraints_skip(System *system, const Constraint *const *constraints, int count, int variable,
                      int64_t *value, int64_t last)
{
    bool rising = last >= *value;
    int64_t width = 1;

    for (int step = 0; step < SKIP_STEPS && *value<HUGE_SIZE && * value> - HUGE_SIZE; step++) {
        int64_t end = rising ? *value + width - 1 : *value - width + 1;
        if (rising ? end > last : end < last)
            end = last;
        Bounds stretch = rising ? (Bounds){*value, end} : (Bounds){end, *value};
        if (constraints_allow(system, constraints, count, variable, stretch)) {
            if (width == 1)
                break;
            width /= 2;
        } else if (end == last) {
            return false;
        } else {
            *value = rising ? end + 1 : end - 1;
            width = width < HUGE_SIZE ? 2 * width : width;
        }
    }
    return true;
}

/* A first upper bound, where the constraint rules out all that is large. */
static int64_t rough_high(System *system, const Constraint *constraint, int variable, Bounds bounds)
{
    if (bounds.high < HUGE_SIZE ||
        constraints_allow(system, &constraint, 1, variable, (Bounds){HUGE_SIZE, bounds.high}))
        return bounds.high;
    int64_t start = bounds.low > 0 ? bounds.low + 1 : 1;
    while (start < HUGE_SIZE &&
           constraints_allow(system, &constraint, 1, variable, (Bounds){start, bounds.high}))
        start *= 2;
    return start - 1;
}

Bounds constraint_narrow(System *system, const Constraint *constraint, int variable)
{
    Bounds bounds = system->variables.items[variable].bounds;

    if (bounds.low <= -HUGE_SIZE || bounds.low >= HUGE_SIZE)
        return bounds;
    bounds.high = rough_high(system, constraint, variable, bounds);
    if (!constraints_skip(system, &constraint, 1, variable, &bounds.low, bounds.high) ||
        !constraints_skip(system, &constraint, 1, variable, &bounds.high, bounds.low))
        return (Bounds){1, 0};
    return bounds;
}
