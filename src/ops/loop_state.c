/* The state of a Loop that holds on every turn. */
#include "ops/loop.h"
#include "ops/scalar.h"

enum {
    MOST_ROUNDS = 8,   /* Of widening, before the whole state is given up. */
    MOST_COUNTERS = 8, /* Elements of a carried tensor that get an unknown each. */
};

/*
 * The turn or the condition, which points into `value` and `one`. The kernel makes them lists of one unless
 * the body declares them as scalars.
 */
static Fact control_input(const Loop *loop, int index, ElementType element, const Size *value,
                          const Size *one)
{
    ValueInfos inputs = view_scope(loop->op->engine->view, loop->body)->inputs;
    const Type *declared = index < inputs.count ? inputs.items[index].type : NULL;
    return (Fact){
        TYPE_TENSOR, element, {declared && declared->rank == 1, one}, .value_count = 1, .integers = value};
}

/* The body gets copies of its inputs, so these need not last. */
const Fact *const *run_turn(Loop *loop, Size turn, const Fact *const *state, bool surely_runs)
{
    Op *op = loop->op;
    const Size one = number(op, 1);
    const Fact counter = control_input(loop, 0, ELEMENT_INT64, &turn, &one);
    const Fact condition = control_input(loop, 1, ELEMENT_BOOL, &one, &one);
    const Fact **inputs = NEW_ARRAY(op_scratch(op), const Fact *, 2 + loop->carried);
    inputs[0] = &counter;
    inputs[1] = &condition;
    for (int i = 0; i < loop->carried; i++) {
        /* A runtime does not know carried shapes when it loads the model. */
        Fact *fact = COPY_ARRAY(op_scratch(op), Fact, state[i], 1);
        fact->from_values = true;
        inputs[2 + i] = fact;
    }
    int64_t before = op->engine->visited;
    const Fact *const *outputs = run_subgraph(op, loop->body, inputs, 2 + loop->carried, surely_runs);
    loop->cost = op->engine->visited - before + 1;
    return outputs;
}

bool passes_through(const Loop *loop, int index)
{
    const View *view = loop->op->engine->view;
    const Scope *body = view_scope(view, loop->body);
    TensorId tensor = body->outputs.items[1 + index].tensor;
    for (int steps = 0; tensor != NO_ID && steps < MOST_ROUNDS; steps++) {
        if (2 + index < body->inputs.count && tensor == body->inputs.items[2 + index].tensor)
            return true;
        NodeId producer = view_tensor(view, tensor)->producer;
        const Node *node = producer == NO_ID ? NULL : view_node(view, producer);
        tensor = node && node_is(node, "Identity") && node->input_count == 1 ? node->inputs[0] : NO_ID;
    }
    return false;
}

/* The type and shape alone. It lasts only until the node has run. */
static Fact *without_values(Op *op, const Fact *fact)
{
    Fact *copy = NEW(op_scratch(op), Fact);
    *copy = (Fact){TYPE_TENSOR, fact->element, fact->shape};
    return copy;
}

/* The same, with an unknown for each of a few integers. */
static const Fact *with_unknown_values(Op *op, const Fact *fact)
{
    if (fact->contents || fact->kind == TYPE_UNKNOWN)
        return fact;
    Fact *copy = without_values(op, fact);
    int64_t count = element_is_integer(fact->element) ? shape_fixed_count(fact->shape) : 0;
    if (count > 0 && count <= MOST_COUNTERS) {
        Size *values = NEW_ARRAY(op_arena(op), Size, count);
        for (int i = 0; i < count; i++)
            values[i] = unknown_integer(op, fact->element);
        copy->integers = values;
        copy->value_count = count;
    }
    return copy;
}

/* Whether the state had to change so as to cover `other` too. */
static bool widen(Loop *loop, int index, const Fact *other)
{
    const Fact *state = loop->state[index];
    if (passes_through(loop, index))
        return false;
    const Fact *bare = state->integers ? without_values(loop->op, state) : state;
    const Fact *joined = join_facts(loop->op, bare, other);
    if (joined != bare)
        loop->state[index] = with_unknown_values(loop->op, joined);
    loop->changes_shape |= joined != bare;
    return joined != bare;
}

/*
 * An outer loop runs its body again and again. Starting from the state that was found the last time keeps
 * the cost of nested loops from doubling with each level.
 */
static void start_state(Loop *loop)
{
    const Engine *engine = loop->op->engine;
    NodeId id = loop->op->id;
    const Fact *last =
        engine->repeating && id < engine->loop_states.capacity ? engine->loop_states.items[id] : NULL;
    for (int i = 0; i < loop->carried; i++) {
        loop->state[i] =
            passes_through(loop, i) ? loop->initial[i] : with_unknown_values(loop->op, loop->initial[i]);
        if (last && !fact_is_known(&last[i]))
            widen(loop, i, &last[i]);
    }
}

/* Keeps the state for start_state, which has no use for one that is all known. */
static void remember_state(const Loop *loop)
{
    Engine *engine = loop->op->engine;
    bool is_known = true;
    for (int i = 0; i < loop->carried; i++)
        is_known &= fact_is_known(loop->state[i]);
    Fact *kept = is_known ? NULL : NEW_ARRAY(engine->arena, Fact, loop->carried);
    for (int i = 0; kept && i < loop->carried; i++)
        kept[i] = *loop->state[i];
    if (kept || loop->op->id < engine->loop_states.capacity)
        RESERVE(engine->arena, engine->loop_states, loop->op->id + 1)[loop->op->id] = kept;
}

static bool widen_all(Loop *loop, int round)
{
    bool changed = false;
    for (int i = 0; i < loop->carried; i++)
        changed |= widen(loop, i, loop->next[1 + i]);
    for (int i = 0; i < loop->carried && changed && round >= MOST_ROUNDS; i++)
        widen(loop, i, &UNKNOWN_FACT);
    return changed;
}

/* Only the first turn may be sure to run, so only what it requires is kept. */
static bool widen_until_stable(Loop *loop)
{
    Engine *engine = loop->op->engine;
    EngineMark mark = engine_mark(engine);
    loop->next = run_turn(loop, loop->turn, loop->state, loop->reach == RUNS_SURELY);
    mark.requirements = engine_mark(engine).requirements;
    for (int round = 0; !has_conflict(loop->op, mark.findings, engine_mark(engine).findings); round++) {
        if (loop->reach == RUNS_NEVER || round > MOST_ROUNDS || !widen_all(loop, round))
            return true;
        engine_rollback(engine, mark);
        engine->repeating++;
        loop->next = run_turn(loop, loop->turn, loop->state, false);
        engine->repeating--;
    }
    excuse_conflicts(loop->op, mark.findings, engine_mark(engine).findings, loop->body, loop->reach);
    return false;
}

bool find_fixed_point(Loop *loop)
{
    start_state(loop);
    bool found = widen_until_stable(loop);
    remember_state(loop);
    return found;
}
