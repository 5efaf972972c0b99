/* One pass over the nodes, producers first: each node's rule turns its operands' facts into its outputs'. */
#include <string.h>

#include "infer/expansion.h"
#include "infer/internal.h"

enum { PROGRESS_INTERVAL = 1024 };

const Fact OMITTED_FACT = {.shape = {UNKNOWN_RANK, NULL}};

/* A subgraph that a function was handed as an attribute runs in the frame of the graph that holds it. */
static Frame *frame_for(const Engine *engine, const Tensor *tensor)
{
    ScopeId root = view_scope(engine->view, tensor->scope)->root;
    const Frame *frame = engine->frame;
    while (frame && frame->root != root)
        frame = frame->caller;
    return frame ? engine->analysis->frames.items[frame->index] : NULL;
}

void engine_set_fact(Engine *engine, TensorId id, const Fact *fact)
{
    if ((uint32_t)id < engine->frame->direct_slots && !engine->open_checkpoints) {
        engine->frame->facts.items[id] = fact;
        return;
    }
    const Tensor *tensor = view_tensor(engine->view, id);
    Frame *frame = frame_for(engine, tensor);
    if (!frame)
        return;
    if (tensor->slot >= frame->facts.count) {
        RESERVE(engine->arena, frame->facts, tensor->slot + 1);
        frame->facts.count = tensor->slot + 1;
    }
    if (engine->open_checkpoints)
        PUSH(engine->arena, engine->old_facts,
             (OldFact){frame, tensor->slot, frame->facts.items[tensor->slot]});
    frame->facts.items[tensor->slot] = fact;
}

const Fact *engine_fact(Engine *engine, TensorId id)
{
    if (id == NO_ID)
        return &UNKNOWN_FACT;
    const Tensor *tensor = view_tensor(engine->view, id);
    const Frame *frame = frame_for(engine, tensor);
    if (frame && tensor->slot < frame->facts.count && frame->facts.items[tensor->slot])
        return frame->facts.items[tensor->slot];
    if (!tensor->data)
        return &UNKNOWN_FACT;
    const Fact *fact = engine_earlier_fact(engine, id);
    if (!fact) {
        Fact constant = engine_constant_fact(engine, id, tensor->data);
        fact = COPY_ARRAY(engine->arena, Fact, &constant, 1);
    }
    engine_set_fact(engine, id, fact);
    return fact;
}

/* Returns false if a finding ended it. */
static bool run_rule(Op *op)
{
    if (setjmp(op->end))
        return false;
    if (op->node->function != NO_ID) {
        run_function(op);
        return true;
    }
    const Binding *binding = binding_of(op->engine->analysis->bindings, op->engine->view, op->node);
    op->opset = binding->opset;
    op->engine->side_effects |= binding_is_remarkable(binding);
    if (!conformance_check_inputs(op, binding) || !binding->rule) {
        op->engine->side_effects = true;
        run_unknown_operator(op);
        return true;
    }
    signature_apply(op, binding->signature);
    binding->rule->infer(op);
    conformance_check_outputs(op, binding);
    return true;
}

static void start_op(Op *op, Engine *engine, NodeId id)
{
    const Node *node = view_node(engine->view, id);
    /* The jump buffer is large, and needs no clearing. */
    memset(op, 0, offsetof(Op, end));
    op->engine = engine;
    op->id = id;
    op->node = node;
    op->assumptions = dim_pool_assumptions(engine->pool);
    op->after_edit = view_node_changed(engine->view, id);
    op->outputs = NEW_ARRAY(engine->arena, Fact, node->output_count);
    for (int i = 0; i < node->output_count; i++)
        op->outputs[i] = UNKNOWN_FACT;
    for (int i = 0; i < node->input_count; i++) {
        const Fact *fact = engine_operand(engine, node->inputs[i]);
        op->after_error |= fact->after_error;
        op->after_edit |= fact->after_edit;
        op->operand_from_values |= fact->from_values;
    }
}

bool op_depends_on_values(const Op *op)
{
    return op->from_values || op->operand_from_values;
}

static void infer_outputs(Engine *engine, NodeId id, bool unchanged)
{
    engine->analysis->rules_run++;
    Op op;
    start_op(&op, engine, id);
    EngineMark mark = engine_mark(engine);
    bool succeeded = run_rule(&op);
    if (!succeeded)
        engine_drop_requirements(engine, mark.requirements);

    for (int i = 0; i < op.node->output_count; i++) {
        Fact *fact = &op.outputs[i];
        TensorId tensor = op.node->outputs[i];
        if (tensor == NO_ID)
            continue;
        if (!succeeded)
            *fact = fact->contents ? UNKNOWN_FACT : (Fact){fact->kind, fact->element, UNKNOWN_SHAPE};
        fact->after_error = op.after_error || !succeeded;
        fact->after_edit = op.after_edit;
        fact->from_values |= op_depends_on_values(&op);
        if (engine_is_asserted(engine, tensor))
            engine_assert(engine, tensor, fact);
        engine_set_fact(engine, tensor, unchanged ? engine_reuse_if_same(engine, tensor, fact) : fact);
    }
    if (engine->depth == 0)
        arena_reset(engine->scratch);
}

void engine_run_node(Engine *engine, NodeId id)
{
    if (++engine->visited % PROGRESS_INTERVAL == 0) {
        int64_t total = engine->view->nodes.count;
        progress_report(engine->options.progress, engine->visited < total ? engine->visited : total, total);
    }
    bool unchanged = engine_node_is_unchanged(engine, id);
    engine->side_effects = false;
    if (unchanged && engine->options.earlier->self_contained[id]) {
        const Node *node = view_node(engine->view, id);
        for (int i = 0; i < node->output_count; i++)
            if (node->outputs[i] != NO_ID)
                engine_set_fact(engine, node->outputs[i], engine_earlier_fact(engine, node->outputs[i]));
    } else {
        infer_outputs(engine, id, unchanged);
    }
    if (!engine->options.seeks_repairs)
        engine->analysis->self_contained[id] = !engine->side_effects;
}

void engine_run_scope(Engine *engine, ScopeId id)
{
    Ids initializers = view_scope(engine->view, id)->initializers,
        order = view_scope(engine->view, id)->order;
    for (int i = 0; i < initializers.count; i++)
        engine_fact(engine, initializers.items[i]);
    for (int i = 0; i < order.count; i++) {
        if (engine->options.visit)
            engine->options.visit(engine->options.context, engine, order.items[i]);
        else
            engine_run_node(engine, order.items[i]);
    }
}

EngineMark engine_mark(const Engine *engine)
{
    const Analysis *analysis = engine->analysis;
    return (EngineMark){analysis->findings.count, analysis->requirements.count, analysis->frames.count};
}

void engine_rollback(Engine *engine, EngineMark mark)
{
    Analysis *analysis = engine->analysis;
    analysis->findings.count = mark.findings;
    engine_drop_requirements(engine, mark.requirements);
    while (analysis->frames.count > mark.frames) {
        const Frame *frame = analysis->frames.items[--analysis->frames.count];
        CallSite site = {frame->caller->index, frame->call};
        map_entry(&analysis->callees, &site, sizeof site)->value = frame->earlier;
    }
}

EngineCheckpoint engine_checkpoint(Engine *engine)
{
    engine->open_checkpoints++;
    return (EngineCheckpoint){engine_mark(engine), engine->old_facts.count};
}

void engine_restore(Engine *engine, EngineCheckpoint checkpoint)
{
    while (engine->old_facts.count > checkpoint.old_facts) {
        OldFact old = engine->old_facts.items[--engine->old_facts.count];
        old.frame->facts.items[old.slot] = old.fact;
    }
    engine_rollback(engine, checkpoint.mark);
    engine->open_checkpoints--;
}

void engine_commit(Engine *engine)
{
    if (--engine->open_checkpoints == 0)
        engine->old_facts.count = 0;
}

Finding *engine_report(Engine *engine, Severity severity, FindingCode code, NodeId node, TensorId tensor,
                       const char *format, ...)
{
    engine->side_effects = true;
    Text message = {.arena = engine->arena};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);
    Findings *findings = &engine->analysis->findings;
    const Frame *frame = engine->frame->caller ? engine->frame : NULL;
    PUSH(engine->arena, *findings, (Finding){severity, code, node, tensor, frame, text_string(&message)});
    return &findings->items[findings->count - 1];
}

Analysis *infer(Arena *arena, const View *view, const InferOptions *options)
{
    Analysis *analysis = NEW(arena, Analysis);
    DimPool *pool = options && options->earlier ? options->earlier->pool
                    : options && options->pool  ? options->pool
                                                : dim_pool_create(arena);
    *analysis = (Analysis){arena, view, options && options->column_major, pool, bindings_create(arena)};
    Engine engine = {analysis, arena, view, analysis->pool, options ? *options : (InferOptions){0}};
    engine.required.arena = engine.bound_places.arena = analysis->callees.arena = arena;
    engine.exhausted = expansion_passes_limit(view);
    engine.scratch = arena_child(arena);
    analysis->main = engine_open_frame(&engine, MAIN_SCOPE, NO_ID);
    analysis->first_frames = NEW_ARRAY(arena, Frame *, view->scopes.count);
    analysis->self_contained = NEW_ARRAY(arena, bool, view->nodes.count);
    analysis->first_frames[MAIN_SCOPE] = analysis->main;

    engine_report_flaws(&engine);
    engine_declare_inputs(&engine);
    engine_run_scope(&engine, MAIN_SCOPE);
    if (!engine.options.seeks_repairs) {
        engine_check_value_info(&engine);
        engine_report_nonconformance(&engine);
        engine_report_gaps(&engine);
        merge_findings(analysis);
    }
    arena_destroy(engine.scratch);

    for (int i = analysis->frames.count - 1; i >= 0; i--)
        analysis->first_frames[analysis->frames.items[i]->root] = analysis->frames.items[i];
    return analysis;
}

Analysis *infer_like(Arena *arena, const Analysis *other, const View *view, InferOptions options)
{
    options.column_major = other->column_major;
    return infer(arena, view, &options);
}
