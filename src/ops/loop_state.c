/* The state of a Loop that holds on every turn. */
#include "ops/loop.h"
#include "ops/scalar.h"

enum {
    MOST_ROUNDS = 8,   /* Of widening, before the whole state is given up. */
    MOST_COUNTERS = 8, /* Elements of a carried tensor that get an unknown each. */
};

static const Fact *scalar_fact(Op *op, ElementType element, Size value)
{
    Fact *fact = new_fact(op, element, SCALAR);
    fact->integers = COPY_ARRAY(op_arena(op), Size, &value, 1);
    fact->value_count = 1;
    return fact;
}

/* The kernel makes the turn and the condition lists of one unless the body declares them as scalars. */
static const Fact *control_input(const Loop *loop, int index, ElementType element, Size value)
{
    ValueInfos inputs = view_scope(loop->op->engine->view, loop->body)->inputs;
    const Type *declared = index < inputs.count ? inputs.items[index].type : NULL;
    Fact *fact = COPY_ARRAY(op_arena(loop->op), Fact, scalar_fact(loop->op, element, value), 1);
    if (declared && declared->rank == 1)
        fact->shape = (Shape){1, COPY_ARRAY(op_arena(loop->op), Size, (Size[]){number(loop->op, 1)}, 1)};
    return fact;
}

const Fact *const *run_turn(Loop *loop, Size turn, const Fact *const *state, bool surely_runs)
{
    Op *op = loop->op;
    const Fact **inputs = NEW_ARRAY(op_arena(op), const Fact *, 2 + loop->carried);
    inputs[0] = control_input(loop, 0, ELEMENT_INT64, turn);
    inputs[1] = control_input(loop, 1, ELEMENT_BOOL, number(op, 1));
    for (int i = 0; i < loop->carried; i++) {
        /* A runtime does not know carried shapes when it loads the model. */
        Fact *fact = COPY_ARRAY(op_arena(op), Fact, state[i], 1);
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

/* The same type and shape, with an unknown for each of a few integers. */
static const Fact *with_unknown_values(Op *op, const Fact *fact)
{
    if (fact->contents || fact->kind == TYPE_UNKNOWN)
        return fact;
    Fact *copy = new_fact(op, fact->element, fact->shape);
    int64_t count = shape_fixed_count(fact->shape);
    if (element_is_integer(fact->element) && count > 0 && count <= MOST_COUNTERS) {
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
    const Fact *bare = state->integers ? new_fact(loop->op, state->element, state->shape) : state;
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
    Engine *engine = loop->op->engine;
    int32_t place = map_get_bytes(&engine->loops, &loop->op->id, sizeof(NodeId));
    for (int i = 0; i < loop->carried; i++) {
        loop->state[i] =
            passes_through(loop, i) ? loop->initial[i] : with_unknown_values(loop->op, loop->initial[i]);
        if (engine->repeating && place != MAP_ABSENT && !fact_is_known(engine->loop_states.items[place][i]))
            widen(loop, i, engine->loop_states.items[place][i]);
    }
    map_put_bytes(&engine->loops, &loop->op->id, sizeof(NodeId), engine->loop_states.count);
    PUSH(engine->arena, engine->loop_states, loop->state);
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
bool find_fixed_point(Loop *loop)
{
    Engine *engine = loop->op->engine;
    EngineMark mark = engine_mark(engine);
    start_state(loop);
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
