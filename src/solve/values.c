/* The values that one dim may have, in words: a short list, or a range and the remainders that it may leave.
 */
#include <inttypes.h>

#include "solve/period.h"
#include "solve/solver.h"

enum { MOST_LISTED = 4, MOST_RUNS = 6, MOST_TRIED = 4096 };

typedef struct {
    Solver *solver;
    System *system;
    int variable;
    const char *name;
    Bounds bounds;
    const Requirement *high_by;
    VECTOR(const Constraint *) constraints; /* Those on this variable alone. */

    /* From `start` on, a value that meets them leaves one of these remainders. */
    int64_t start, period;
    bool *remainders;
    NodeId remainders_by;
    VECTOR(const Constraint *)
    others; /* Those that neither the range nor the remainders are known to cover. */
} Values;

static bool meets(Values *values, const Constraint *constraint, int64_t value)
{
    return constraints_allow(values->system, &constraint, 1, values->variable, (Bounds){value, value});
}

static bool meets_all(Values *values, int64_t value)
{
    return constraints_allow(values->system, values->constraints.items, values->constraints.count,
                             values->variable, (Bounds){value, value});
}

static void state(Values *values, ConditionKind kind, const Text *text, NodeId node)
{
    solver_state(values->solver, (Indices){&values->variable, 1}, kind, text_string(text), node);
}

static Text about(const Values *values, const char *words)
{
    Text text = {.arena = values->system->arena};

    text_format(&text, "%s%s", values->name, words);
    return text;
}

static void append_separator(Text *text, int position, int count)
{
    if (position)
        text_append(text, position == count - 1 ? " or " : ", ");
}

/* ---- Remainders ---- */

static void add_remainders(Values *values, const Constraint *constraint, Cycle cycle, const bool *allowed)
{
    int64_t period = common_period(values->period, cycle.period);
    bool *both = NEW_ARRAY(values->system->arena, bool, period);
    bool tighter = false;

    if (!period) {
        PUSH(values->system->arena, values->others, constraint);
        return;
    }
    for (int64_t i = 0; i < period; i++) {
        both[i] = values->remainders[i % values->period] && allowed[i % cycle.period];
        tighter |= both[i] != values->remainders[i % values->period];
    }
    if (cycle.start > values->start)
        values->start = cycle.start;
    if (tighter) {
        values->remainders = both;
        values->period = period;
        values->remainders_by = constraint->requirement->node;
    }
}

/* Whether it rules out a value within the bounds and below `end`, as far as can be tried. */
static bool excludes_value_below(Values *values, const Constraint *constraint, int64_t end)
{
    int64_t low = values->bounds.low;

    for (int64_t value = low > 1 ? low : 1; value < end && value <= values->bounds.high; value++)
        if (value - low > MOST_TRIED || !meets(values, constraint, value))
            return true;
    return false;
}

/* For a constraint that nothing meets from `end` on. */
static void cut_off(Values *values, const Constraint *constraint, int64_t end)
{
    if (end <= values->bounds.high) {
        values->bounds.high = end - 1;
        values->high_by = constraint->requirement;
        while (values->bounds.high > values->bounds.low && !meets(values, constraint, values->bounds.high))
            values->bounds.high--;
    }
}

static void take_in(Values *values, const Constraint *constraint)
{
    Cycle cycle = constraint_cycle(values->system, constraint);
    bool *allowed = NEW_ARRAY(values->system->arena, bool, cycle.period);
    int64_t count = 0;

    for (int64_t value = cycle.start; value < cycle.start + cycle.period; value++) {
        allowed[value % cycle.period] = meets(values, constraint, value);
        count += allowed[value % cycle.period];
    }
    if (count && count < cycle.period) {
        add_remainders(values, constraint, cycle, allowed);
        return;
    }
    if (cycle.period && !count)
        cut_off(values, constraint, cycle.start);
    if (excludes_value_below(values, constraint, cycle.period ? cycle.start : INT64_MAX))
        PUSH(values->system->arena, values->others, constraint);
}

static bool repeats_every(const Values *values, int64_t period)
{
    for (int64_t i = period; i < values->period; i++)
        if (values->remainders[i] != values->remainders[i % period])
            return false;
    return true;
}

static void shorten_period(Values *values)
{
    for (int64_t period = 1; period < values->period; period++)
        if (values->period % period == 0 && repeats_every(values, period))
            values->period = period;
}

/* The stretches of allowed remainders. Returns MOST_RUNS + 1 if there are more than fit. */
static int find_runs(const Values *values, Bounds *runs)
{
    int count = 0;

    for (int64_t i = 0; i < values->period; i++) {
        if (!values->remainders[i])
            continue;
        if (count && runs[count - 1].high == i - 1)
            runs[count - 1].high = i;
        else if (count == MOST_RUNS)
            return count + 1;
        else
            runs[count++] = (Bounds){i, i};
    }
    return count;
}

static Text remainders_text(const Values *values, const Bounds *runs, int count)
{
    bool has_multiples = runs[0].low == 0 && runs[0].high == 0;
    Text text = about(values, "");

    if (has_multiples && (count == 1 || (count == 2 && runs[1].high == values->period - 1))) {
        text_format(&text, " is a multiple of %" PRId64, values->period);
        if (count == 2)
            text_format(&text, ", or %s%" PRId64 " less", bounds_single(runs[1]) ? "" : "up to ",
                        values->period - runs[1].low);
        return text;
    }
    text_format(&text, " %% %" PRId64 " is ", values->period);
    for (int i = 0; i < count; i++) {
        append_separator(&text, i, count);
        if (bounds_single(runs[i]))
            text_append_integer(&text, runs[i].low);
        else
            text_format(&text, "from %" PRId64 " to %" PRId64, runs[i].low, runs[i].high);
    }
    return text;
}

/* Small sizes can escape the remainders, mostly because an axis of 1 broadcasts. 0 if none does. */
static int64_t last_exception(Values *values)
{
    int64_t value = values->start <= values->bounds.high ? values->start - 1 : values->bounds.high;

    for (; value >= values->bounds.low && value > 0; value--)
        if (!values->remainders[value % values->period] && meets_all(values, value))
            return value;
    return 0;
}

static void state_remainders(Values *values)
{
    Bounds runs[MOST_RUNS];
    int count = find_runs(values, runs);

    if (values->period == 1 || !count)
        return;
    if (count > MOST_RUNS) {
        for (int i = 0; i < values->constraints.count; i++)
            solver_state_constraint(values->solver, values->constraints.items[i]);
        return;
    }
    Text text = remainders_text(values, runs, count);
    int64_t exception = last_exception(values);
    if (exception)
        text_format(&text, ", unless it is %s%" PRId64, exception > 1 ? "at most " : "", exception);
    state(values, CONDITION_MULTIPLE, &text, values->remainders_by);
}

/* ---- Lists and ranges ---- */

/* A bound that a condition on several dims gives, such as H <= 784 from H*W == 784, is not worth a line. */
static bool is_worth_stating(const Values *values, const Requirement *cause)
{
    Indices mentions = values->system->variables.items[values->variable].constraints;

    for (int i = 0; i < mentions.count; i++) {
        const Constraint *constraint = &values->system->constraints.items[mentions.items[i]];
        if (constraint->requirement == cause && constraint->variables.count > 1 &&
            constraint_is_readable(constraint))
            return false;
    }
    return cause != NULL;
}

/* Returns false, and states nothing, unless there are few values and they are not all in a row. */
static bool state_list(Values *values)
{
    int64_t found[MOST_LISTED], value = values->bounds.low > 1 ? values->bounds.low : 1;
    int count = 0;

    if (values->bounds.high == INT64_MAX || !is_worth_stating(values, values->high_by))
        return false;
    while (value <= values->bounds.high &&
           constraints_skip(values->system, values->constraints.items, values->constraints.count,
                            values->variable, &value, values->bounds.high)) {
        if (count == MOST_LISTED || !meets_all(values, value))
            return false;
        found[count++] = value++;
    }
    if (!count || (count > 2 && found[count - 1] - found[0] < count))
        return false;
    Text text = about(values, values->bounds.low < 1 && meets_all(values, 0) ? " is 0, " : " is ");
    for (int i = 0; i < count; i++) {
        append_separator(&text, i, count);
        text_append_integer(&text, found[i]);
    }
    state(values, CONDITION_CHOICE, &text, values->high_by->node);
    return true;
}

static void state_bound(Values *values, const char *words, int64_t bound, const Requirement *cause)
{
    Text text = about(values, words);

    text_append_integer(&text, bound);
    if (is_worth_stating(values, cause))
        state(values, CONDITION_RANGE, &text, cause->node);
}

static void state_range(Values *values)
{
    int64_t least = 1;

    while (least < values->period && !values->remainders[least])
        least++;
    if (values->bounds.low > least || (values->bounds.low > 1 && values->bounds.low < least))
        state_bound(values, " is at least ", values->bounds.low,
                    values->system->variables.items[values->variable].low_by);
    if (values->bounds.high != INT64_MAX)
        state_bound(values, " is at most ", values->bounds.high, values->high_by);
}

void solver_describe_values(Solver *solver, int index)
{
    System *system = solver->system;
    const Variable *variable = &system->variables.items[index];
    bool any = true;
    Values values = {solver,
                     system,
                     index,
                     variable->symbol->name,
                     variable->bounds,
                     variable->high_by,
                     .period = 1,
                     .remainders = &any};

    for (int i = 0; i < variable->constraints.count; i++) {
        const Constraint *constraint = &system->constraints.items[variable->constraints.items[i]];
        if (constraint->variables.count == 1)
            PUSH(system->arena, values.constraints, constraint);
    }
    for (int i = 0; i < values.constraints.count; i++) {
        progress_report(solver->progress, i, values.constraints.count);
        take_in(&values, values.constraints.items[i]);
    }
    if (state_list(&values))
        return;
    shorten_period(&values);
    state_remainders(&values);
    state_range(&values);
    for (int i = 0; i < values.others.count; i++)
        solver_state_constraint(solver, values.others.items[i]);
}
