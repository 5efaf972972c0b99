/* Nodes that run other graphs: subgraphs, local functions, and operators that have no rule. */
#include "infer/internal.h"

Frame *engine_open_frame(Engine *engine, ScopeId root, NodeId call)
{
    Analysis *analysis = engine->analysis;
    Frame *frame = NEW(engine->arena, Frame);
    *frame = (Frame){.index = analysis->frames.count, .root = root, .call = call, .caller = engine->frame};
    RESERVE(engine->arena, frame->facts, view_scope(engine->view, root)->slot_count);
    frame->facts.count = view_scope(engine->view, root)->slot_count;
    PUSH(engine->arena, analysis->frames, frame);
    if (engine->frame) {
        CallSite site = {engine->frame->index, call};
        frame->earlier = map_get_bytes(&analysis->callees, &site, sizeof site);
        map_put_bytes(&analysis->callees, &site, sizeof site, frame->index);
    } else {
        /* The main graph's tensors are loaded first. */
        frame->direct_slots = engine->view->model->scopes.items[MAIN_SCOPE].slot_count;
    }
    engine->frame = frame;
    return frame;
}

/* Whether the limits let another graph open; turns of loops count too. Running out is reported once. */
static bool may_open(Op *op)
{
    Engine *engine = op->engine;
    if (engine->depth >= LIMIT_CALL_DEPTH)
        malformed(op, "calls and subgraphs nest more than %d deep, which is beyond what can be inferred",
                  LIMIT_CALL_DEPTH);
    if (engine->visited - engine->view->nodes.count > LIMIT_EXPANSION)
        engine->exhausted = true;
    op->after_error |= engine->exhausted;
    return !engine->exhausted;
}

static void pass_in(const Op *op, TensorId tensor, const Fact *fact)
{
    Engine *engine = op->engine;
    if (tensor == NO_ID)
        return;
    Fact *copy = NEW(engine->arena, Fact);
    *copy = *fact;
    engine_relabel(engine, copy, tensor, 0);
    copy->after_error |= op->after_error;
    copy->after_edit |= op->after_edit;
    if (engine_is_asserted(engine, tensor))
        engine_assert(engine, tensor, copy);
    engine_set_fact(engine, tensor, fact == &OMITTED_FACT ? fact : copy);
}

static const Fact *const *run_body(Op *op, ScopeId id)
{
    Engine *engine = op->engine;
    engine->depth++;
    engine->visited++;
    engine_run_scope(engine, id);
    engine->depth--;
    ValueInfos outputs = view_scope(engine->view, id)->outputs;
    const Fact **facts = NEW_ARRAY(engine->arena, const Fact *, outputs.count);
    for (int i = 0; i < outputs.count; i++) {
        facts[i] = engine_fact_with_values(engine, outputs.items[i].tensor);
        op->after_error |= facts[i]->after_error;
        op->after_edit |= facts[i]->after_edit;
    }
    /* The body's sizes already carry its assumptions, so this node's other sizes need not. */
    op->assumptions = dim_pool_assumptions(engine->pool);
    return facts;
}

/*
 * Starts to fetch what the subgraphs after this one will read first, since they usually run in the order of
 * their ids. Each step follows pointers that the step above it has fetched some calls ago. Unless it is
 * inlined, gcc takes such a function to have no effect, and drops the call.
 */
__attribute__((always_inline)) static inline void fetch_ahead(const View *view, ScopeId id)
{
    enum { STEP = 4 };
    if (id + 3 * STEP >= view->scopes.count)
        return;
    __builtin_prefetch(&view_scope(view, id + 3 * STEP)->inputs);
    __builtin_prefetch(&view_scope(view, id + 3 * STEP)->order);
    const Scope *scope = view_scope(view, id + 2 * STEP);
    __builtin_prefetch(scope->inputs.items);
    __builtin_prefetch(scope->outputs.items);
    scope = view_scope(view, id + STEP);
    for (int i = 0; i < scope->outputs.count; i++)
        if (scope->outputs.items[i].tensor != NO_ID)
            __builtin_prefetch(view_tensor(view, scope->outputs.items[i].tensor));
}

const Fact *const *run_subgraph(Op *op, ScopeId id, const Fact *const *inputs, int count, bool surely_runs)
{
    Engine *engine = op->engine;
    const Scope *scope = view_scope(engine->view, id);
    fetch_ahead(engine->view, id);
    bool fits = count <= scope->inputs.count;
    for (int i = count; i < scope->inputs.count; i++)
        fits &= scope->inputs.items[i].tensor != NO_ID &&
                view_tensor(engine->view, scope->inputs.items[i].tensor)->data;
    if (!fits)
        malformed(op, "its %s has %d inputs, but is given %d", scope->attribute, scope->inputs.count, count);
    if (!may_open(op)) {
        const Fact **unknown = NEW_ARRAY(engine->arena, const Fact *, scope->outputs.count);
        for (int i = 0; i < scope->outputs.count; i++)
            unknown[i] = &UNKNOWN_FACT;
        return unknown;
    }
    for (int i = 0; i < count; i++)
        pass_in(op, scope->inputs.items[i].tensor, inputs[i]);
    engine->uncertain += !surely_runs;
    const Fact *const *outputs = run_body(op, id);
    engine->uncertain -= !surely_runs;
    engine_check_subgraph(engine, id);
    return outputs;
}

void run_function(Op *op)
{
    Engine *engine = op->engine;
    ScopeId id = op->node->function;
    const Scope *function = view_scope(engine->view, id);
    for (const Frame *frame = engine->frame; frame; frame = frame->caller)
        if (frame->root == id)
            malformed(op, "the function %s calls itself, which ONNX forbids", function->name);
    if (input_count(op) > function->inputs.count || output_count(op) > function->outputs.count)
        malformed(op, "it has %d operands and %d outputs, but the function has %d and %d", input_count(op),
                  output_count(op), function->inputs.count, function->outputs.count);
    if (!may_open(op))
        return;

    const Fact **inputs = NEW_ARRAY(engine->arena, const Fact *, function->inputs.count);
    for (int i = 0; i < function->inputs.count; i++)
        inputs[i] = has_input(op, i) ? input_fact(op, i) : &OMITTED_FACT;
    Frame *caller = engine->frame;
    engine_open_frame(engine, id, op->id);
    for (int i = 0; i < function->inputs.count; i++)
        pass_in(op, function->inputs.items[i].tensor, inputs[i]);
    const Fact *const *outputs = run_body(op, id);
    engine->frame = caller;
    for (int i = 0; i < output_count(op); i++)
        set_output_fact(op, i, outputs[i]);
}

/* Nothing says what its subgraphs are given, so they run on their own declarations. */
static void run_unknown_subgraph(Op *op, ScopeId id)
{
    ValueInfos declared = view_scope(op->engine->view, id)->inputs;
    const Fact **inputs = NEW_ARRAY(op_arena(op), const Fact *, declared.count);
    int count = 0;
    for (int i = 0; i < declared.count; i++) {
        TensorId tensor = declared.items[i].tensor;
        inputs[i] = fact_of_type(op, declared.items[i].type);
        if (tensor == NO_ID || !view_tensor(op->engine->view, tensor)->data)
            count = i + 1;
    }
    run_subgraph(op, id, inputs, count, false);
}

void run_unknown_operator(Op *op)
{
    Engine *engine = op->engine;
    Ids subgraphs = node_subgraphs(op->node, engine->arena);
    for (int i = 0; i < subgraphs.count; i++)
        run_unknown_subgraph(op, subgraphs.items[i]);
    for (int i = 0; i < output_count(op); i++) {
        const Tensor *tensor = has_output(op, i) ? view_tensor(engine->view, op->node->outputs[i]) : NULL;
        if (!tensor || !tensor->declared || tensor->asserted)
            continue;
        Fact fact = engine_declared_fact(engine, op->node->outputs[i], tensor->declared, ORIGIN_VALUE_INFO);
        fact.basis = BASIS_RECORDED;
        if (op->after_edit || op->after_error)
            fact = fact.contents ? UNKNOWN_FACT : (Fact){fact.kind, fact.element, UNKNOWN_SHAPE};
        op->outputs[i] = fact;
    }
}
