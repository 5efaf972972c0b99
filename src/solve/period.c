/*
 * Sums and floor divisions of one symbol rise by a fixed step over a fixed period. So a comparison of two
 * of them either repeats with that period, or settles for good once one has overtaken the other.
 */
#include "solve/period.h"

#include "base/limits.h"
#include "dim/bounds.h"

/* Steps and coefficients stay below this, so that their products fit. */
enum { LARGEST_STEP = 1 << 30, LATEST_START = 1 << 16 };

/* f(x + period) == f(x) + step, for all x from the search's start. A period of 0 means not known. */
typedef struct {
    int64_t period, step;
} Trend;

static const Trend NO_TREND = {0, 0};

typedef struct {
    System *system;
    int64_t start;
    bool too_early; /* A later start may succeed. */
} Search;

static bool is_moderate(int64_t number)
{
    return number > -LARGEST_STEP && number < LARGEST_STEP;
}

int64_t common_period(int64_t a, int64_t b)
{
    int64_t period = a && b ? a / integer_gcd(a, b) * b : 0;

    return period <= LIMIT_SOLVE_PERIOD ? period : 0;
}

static Trend checked(int64_t period, int64_t step)
{
    return period > 0 && period <= LIMIT_SOLVE_PERIOD && is_moderate(step) ? (Trend){period, step} : NO_TREND;
}

/* a + factor*b */
static Trend combined(Trend a, int64_t factor, Trend b)
{
    int64_t period = common_period(a.period, b.period);

    if (!period || !a.period || !b.period || !is_moderate(factor) || !is_moderate(factor * b.step))
        return NO_TREND;
    return checked(period, a.step * (period / a.period) + factor * b.step * (period / b.period));
}

static Trend divided(Trend a, const Dim *divisor)
{
    if (!a.period || !dim_is_constant(divisor) || divisor->constant < 1 || !is_moderate(divisor->constant))
        return NO_TREND;
    int64_t shared = integer_gcd(a.step, divisor->constant);
    return checked(a.period * (divisor->constant / shared), a.step / shared);
}

static Bounds single_value(void *context, const Dim *symbol)
{
    (void)symbol;
    return (Bounds){*(int64_t *)context, *(int64_t *)context};
}

/* Whether a dim that has this trend keeps the sign of its step from the start on. */
static bool has_settled(Search *search, const Dim *dim, Trend trend)
{
    for (int64_t x = search->start; x < search->start + trend.period; x++) {
        Bounds value = dim_evaluate(dim, single_value, &x);
        if (trend.step > 0 ? value.low <= 0 : value.high >= 0) {
            search->too_early = true;
            return false;
        }
    }
    return true;
}

static Trend trend_of(Search *search, const Dim *dim);

static Trend trend_of_extreme(Search *search, const Dim *dim)
{
    Trend a = trend_of(search, dim->operands[0]), b = trend_of(search, dim->operands[1]);
    Trend gap = combined(a, -1, b);

    if (!gap.period)
        return NO_TREND;
    if (!gap.step)
        return combined(a, 0, b);
    if (!has_settled(search, dim_subtract(search->system->pool, dim->operands[0], dim->operands[1]), gap))
        return NO_TREND;
    return (gap.step > 0) == (dim->kind == DIM_MAX) ? a : b;
}

static Trend trend_of(Search *search, const Dim *dim)
{
    Trend trend = {1, 0};

    if (dim->overflowed)
        return NO_TREND;
    switch (dim->kind) {
    case DIM_CONSTANT:
        return trend;
    case DIM_SYMBOL:
        return (Trend){1, 1};
    case DIM_FLOOR:
        return divided(trend_of(search, dim->operands[0]), dim->operands[1]);
    case DIM_MIN:
    case DIM_MAX:
        return trend_of_extreme(search, dim);
    case DIM_SUM:
        for (int i = 0; trend.period && i < dim->count; i++)
            trend = combined(trend, dim->terms[i].coefficient, trend_of(search, dim->terms[i].dim));
        return trend;
    case DIM_PRODUCT:
        break;
    }
    return NO_TREND;
}

/* The period of the dim's sign. */
static int64_t period_of_sign(Search *search, const Dim *dim)
{
    Trend trend = trend_of(search, dim);

    if (!trend.step)
        return trend.period;
    return has_settled(search, dim, trend) ? 1 : 0;
}

static int64_t period_of_being_one(Search *search, const Dim *dim)
{
    DimPool *pool = search->system->pool;

    return period_of_sign(search, dim_subtract(pool, dim, dim_constant(pool, 1)));
}

static int64_t period_of_constraint(Search *search, const Constraint *constraint)
{
    if (constraint->kind == REQUIRE_MULTIPLE)
        return divided(trend_of(search, constraint->a), constraint->b).period;
    int64_t period = period_of_sign(search, constraint->difference);
    if (constraint->kind == REQUIRE_BROADCAST || constraint->kind == REQUIRE_BROADCAST_TO)
        period = common_period(period, period_of_being_one(search, constraint->a));
    if (constraint->kind == REQUIRE_BROADCAST)
        period = common_period(period, period_of_being_one(search, constraint->b));
    return period;
}

Cycle constraint_cycle(System *system, const Constraint *constraint)
{
    int64_t low = system->variables.items[constraint->variables.items[0]].bounds.low;

    for (int64_t start = low > 1 ? low : 1; start <= LATEST_START; start *= 2) {
        Search search = {system, start, false};
        int64_t period = period_of_constraint(&search, constraint);
        if (period || !search.too_early)
            return (Cycle){start, period};
    }
    return (Cycle){0, 0};
}
