/* The rule of Loop: the number of turns and the outputs, in closed form or turn by turn. */
#include "ops/loop.h"

#include "ops/containers.h"
#include "ops/elements.h"
#include "ops/families.h"
#include "ops/scalar.h"

/* What running one loop turn by turn may cost. */
enum { UNROLLED_NODES = 20000 };

/* ---- Closed forms ---- */

static void note_newest(void *newest, const Dim *symbol)
{
    if (symbol->hidden && symbol->id > *(int *)newest)
        *(int *)newest = symbol->id;
}

static bool is_invariant(const Loop *loop, const Dim *dim)
{
    int newest = -1;
    dim_each_symbol(dim, note_newest, &newest);
    return newest < loop->first_dim;
}

/* What `initial` has become after so many turns, if each adds the same to it; else a NULL dim. */
static Size advanced(const Loop *loop, Size initial, Size state, Size next, Size turns)
{
    Op *op = loop->op;
    if (state.dim == next.dim)
        return initial;
    Size step = minus(op, next, state);
    if (state.dim->kind != DIM_SYMBOL || !turns.dim || !is_invariant(loop, step.dim))
        return (Size){0};
    return plus(op, initial, times(op, step, turns));
}

static bool has_counters(const Fact *initial, const Fact *state, const Fact *next)
{
    return initial->integers && state->integers && next->integers &&
           initial->value_count == state->value_count && next->value_count == state->value_count;
}

/* A counter as an expression of the turn. */
static const Dim *counter_at_turn(void *context, const Dim *symbol)
{
    const Loop *loop = context;
    for (int i = 0; i < loop->carried && !is_invariant(loop, symbol); i++) {
        const Fact *initial = loop->initial[i], *state = loop->state[i], *next = loop->next[1 + i];
        for (int j = 0; has_counters(initial, state, next) && j < state->value_count; j++) {
            if (state->integers[j].dim != symbol)
                continue;
            Size value =
                advanced(loop, initial->integers[j], state->integers[j], next->integers[j], loop->turn);
            return value.dim ? value.dim : symbol;
        }
    }
    return symbol;
}

/* Lowers `turns`, whose dim may be NULL, to those after which the body's condition first fails. */
static bool bound_turns(Loop *loop, Size condition, Size *turns)
{
    Op *op = loop->op;
    const Dim *truth = condition.dim, *margin = comparison_margin(truth);
    Size last = number(op, 0);
    if (dim_is(truth, 1))
        return true;
    if (!margin && truth->kind == DIM_MIN)
        return bound_turns(loop, derived(op, truth->operands[0], condition, condition), turns) &&
               bound_turns(loop, derived(op, truth->operands[1], condition, condition), turns);
    if (!dim_is(truth, 0)) {
        if (!margin)
            return false;
        /* It goes on while 0 < start - step*turn. */
        DimPool *pool = op_pool(op);
        margin = dim_substitute(pool, margin, counter_at_turn, loop);
        int64_t step = 0;
        for (int i = 0; margin->kind == DIM_SUM && i < margin->count; i++)
            if (margin->terms[i].dim == loop->turn.dim)
                step = -margin->terms[i].coefficient;
        Size start = plus(op, derived(op, margin, condition, condition), times_number(op, loop->turn, step));
        if (step <= 0 || !is_invariant(loop, start.dim))
            return false;
        last = maximum(op, ceil_divide(op, start, number(op, step)), last);
    }
    *turns = turns->dim ? minimum(op, *turns, plus_number(op, last, 1)) : plus_number(op, last, 1);
    return true;
}

/* A NULL dim if the number is not known. */
static Size count_turns(Loop *loop)
{
    Op *op = loop->op;
    Size turns = loop->limit;
    if (loop->reach == RUNS_NEVER)
        return number(op, 0);
    if (!bound_turns(loop, single_value(op, loop->next[0]), &turns) || !turns.dim)
        return (Size){0};
    return choose(op, loop->condition, turns, number(op, 0));
}

static Size final_size(const Loop *loop, Size initial, Size state, Size next, Size turns, Bounds bounds)
{
    Size size = advanced(loop, initial, state, next, turns);
    if (size.dim)
        return size;
    if (loop->reach != RUNS_SURELY || !is_invariant(loop, next.dim))
        return unknown_between(loop->op, bounds);
    return loop->always_runs ? next : size_assumed(loop->op, next.dim, next, loop->limit);
}

/* It lasts only until the node has run. */
static const Fact *final_fact(const Loop *loop, int index, Size turns)
{
    Op *op = loop->op;
    const Fact *initial = loop->initial[index], *state = loop->state[index], *next = loop->next[1 + index];
    if (loop->reach == RUNS_NEVER || passes_through(loop, index))
        return initial;
    if (state->kind == TYPE_SEQUENCE && next->kind == TYPE_SEQUENCE)
        return new_sequence(op, state->contents->item,
                            final_size(loop, initial->contents->length, state->contents->length,
                                       next->contents->length, turns, BOUNDS_SIZE));
    if (!has_rank(state->shape) || next->shape.rank != state->shape.rank)
        return loop->always_runs ? next : state;

    Size *sizes = new_sizes(op, state->shape.rank);
    for (int i = 0; i < state->shape.rank; i++)
        sizes[i] = final_size(loop, initial->shape.sizes[i], state->shape.sizes[i], next->shape.sizes[i],
                              turns, BOUNDS_SIZE);
    Fact *fact = NEW(op_scratch(op), Fact);
    *fact = (Fact){TYPE_TENSOR, state->element, {state->shape.rank, sizes}};
    if (has_counters(initial, state, next)) {
        Size *values = NEW_ARRAY(op_scratch(op), Size, state->value_count);
        for (int i = 0; i < state->value_count; i++)
            values[i] =
                integer_as(op,
                           final_size(loop, initial->integers[i], state->integers[i], next->integers[i],
                                      turns, state->integers[i].dim->bounds[ALWAYS]),
                           state->element);
        fact->integers = values;
        fact->value_count = state->value_count;
    }
    return fact;
}

static void set_stacked_output(const Loop *loop, int index, const Fact *item, Size turns)
{
    Op *op = loop->op;
    if (item->contents)
        type_conflict(op, "output %d is stacked over the turns, and so must be a tensor",
                      loop->carried + index);
    set_output_type(op, loop->carried + index, item->element);
    /* With no turn to learn it from, the kernel goes by what the body declares. */
    if (!size_is(turns, 0))
        set_output(op, loop->carried + index, insert_axis(op, item->shape, 0, turns));
}

/* ---- Turn by turn ---- */

static bool leaves_something_open(const Loop *loop)
{
    for (int i = 0; i < loop->carried + loop->stacked; i++) {
        const Fact *fact = &loop->op->outputs[i];
        if (!has_output(loop->op, i))
            continue;
        if (!fact_is_known(fact) || (fact->kind == TYPE_SEQUENCE && fact->contents->length.dim->hidden))
            return true;
        for (int j = 0;
             i < loop->carried && loop->initial[i]->integers && fact->integers && j < fact->value_count; j++)
            if (fact->integers[j].dim->hidden && !loop->initial[i]->integers[0].dim->hidden)
                return true;
    }
    return false;
}

static bool can_afford(const Loop *loop, int64_t turns)
{
    const Engine *engine = loop->op->engine;
    return turns <= LIMIT_KNOWN_VALUES && turns * loop->cost <= UNROLLED_NODES &&
           engine->visited - engine->view->nodes.count < LIMIT_EXPANSION / 2;
}

/* Sets the outputs if every turn's condition is decided. False after a conflict, whose findings stay. */
static bool run_each_turn(Loop *loop, EngineMark mark)
{
    Op *op = loop->op;
    const Fact *const *state = loop->initial, *const *first = NULL;
    int64_t turns = 0;
    for (Reach reach = RUNS_SURELY; reach != RUNS_NEVER;) {
        if (reach == RUNS_PERHAPS || !can_afford(loop, turns + 1))
            return true;
        const Fact *const *outputs = run_turn(loop, number(op, turns++), state, true);
        if (has_conflict(op, mark.findings, engine_mark(op->engine).findings))
            return false;
        engine_rollback(op->engine, mark);
        first = first ? first : outputs;
        state = outputs + 1;
        Size more = loop->limit.dim ? integer_operation(op, OPERATION_LESS, number(op, turns), loop->limit)
                                    : number(op, 1);
        reach = reach_of(minimum(op, more, single_value(op, outputs[0])));
    }
    for (int i = 0; i < loop->carried; i++)
        set_output_fact(op, i, state[i]);
    for (int i = 0; i < loop->stacked; i++)
        set_stacked_output(loop, i, first[1 + loop->carried + i], number(op, turns));
    return true;
}

static void unroll(Loop *loop, Size turns)
{
    Engine *engine = loop->op->engine;
    if (!loop->always_runs || (turns.dim && !is_number(turns)) ||
        !can_afford(loop, turns.dim ? number_of(turns) : 1) ||
        !(loop->changes_shape || leaves_something_open(loop)))
        return;
    EngineMark mark = engine_mark(engine);
    if (!run_each_turn(loop, mark)) {
        loop->op->after_error = true;
        return;
    }
    /* The body's facts are to hold for every turn again. */
    engine->repeating++;
    run_turn(loop, loop->turn, loop->state, false);
    engine->repeating--;
    engine_rollback(engine, mark);
}

/* ---- The rule ---- */

static void read_operands(Loop *loop)
{
    Op *op = loop->op;
    loop->condition = has_input(op, 1) ? input_scalar(op, 1) : number(op, 1);
    loop->reach = reach_of(loop->condition);
    loop->always_runs = loop->reach == RUNS_SURELY;
    if (has_input(op, 0)) {
        Size limit = input_scalar(op, 0);
        /* A loop over an input's axis counts as running, as inputs are taken not to be empty. */
        Bounds bounds = limit.dim->bounds[USUALLY];
        Reach allowed = bounds.low > 0                              ? RUNS_SURELY
                        : bounds.high > 0 || size_is_assumed(limit) ? RUNS_PERHAPS
                                                                    : RUNS_NEVER;
        loop->reach = allowed < loop->reach ? allowed : loop->reach;
        loop->always_runs &= limit.dim->bounds[ALWAYS].low > 0 && !size_is_assumed(limit);
        /* The largest integer stands for no limit. */
        if (!size_is(limit, INT64_MAX))
            loop->limit = maximum(op, limit, number(op, 0));
    }
    loop->initial = NEW_ARRAY(op_scratch(op), const Fact *, loop->carried);
    loop->state = NEW_ARRAY(op_scratch(op), const Fact *, loop->carried);
    for (int i = 0; i < loop->carried; i++)
        loop->initial[i] = input_with_values(op, 2 + i);
    loop->first_dim = dim_pool_count(op_pool(op));
    loop->turn = unknown_size(op);
}

/* limit, condition, carried... -> carried..., [turns, ...]... */
static void loop_rule(Op *op)
{
    Loop loop = {op, .carried = input_count(op) > 2 ? input_count(op) - 2 : 0};
    loop.stacked = output_count(op) - loop.carried;
    if (loop.stacked < 0)
        malformed(op, "it carries %d values, but has only %d outputs", loop.carried, output_count(op));
    loop.body = required_graph(op, "body", 1 + output_count(op));
    read_operands(&loop);
    op->from_values = true;
    if (!find_fixed_point(&loop) && loop.reach != RUNS_NEVER) {
        for (int i = 0; i < output_count(op); i++)
            if (!loop.next[1 + i]->contents && loop.next[1 + i]->element)
                set_output_type(op, i, loop.next[1 + i]->element);
        op->after_error = true;
        return;
    }
    Size turns = count_turns(&loop);
    for (int i = 0; i < loop.carried; i++) {
        ElementType before = loop.initial[i]->element, after = loop.next[1 + i]->element;
        if (element_name(before) && element_name(after) && before != after)
            type_conflict(op, "%s is %s, but a turn makes it %s", input_name(op, 2 + i), element_name(before),
                          element_name(after));
        set_output_fact(op, i, final_fact(&loop, i, turns));
    }
    Size length = turns.dim ? turns : unknown_size(op);
    for (int i = 0; i < loop.stacked; i++)
        set_stacked_output(&loop, i, loop.next[1 + loop.carried + i], length);
    unroll(&loop, turns);
}

static const Meaning LOOP = {"sizes setting"};

static const Rule RULES[] = {
    {"Loop", 1, "i64? bool? *?... > *...", loop_rule, &LOOP},
};

RULE_FAMILY(LOOP_RULES, "", "Loops", RULES);
