/* Shapes that the file records, or the user asserts, compared with the inferred ones. */
#include "infer/internal.h"

static bool is_tensor_kind(TypeKind kind)
{
    return kind == TYPE_TENSOR || kind == TYPE_SPARSE;
}

/* A name on one side and a number on the other do not contradict each other. */
static bool contradicts(const Type *type, const Fact *fact)
{
    if (!type || type->kind == TYPE_UNKNOWN || fact->kind == TYPE_UNKNOWN)
        return false;
    if (type->kind != fact->kind && !(is_tensor_kind(type->kind) && is_tensor_kind(fact->kind)))
        return type->kind != TYPE_OPTIONAL && fact->kind != TYPE_OPTIONAL;
    /* After a type conflict, inference went on with one of the two types, which may be the wrong one. */
    if (type->element && fact->element && type->element != fact->element && !fact->after_error)
        return true;
    if (fact->contents)
        return fact->kind != TYPE_MAP && contradicts(type->inner, fact->contents->item);
    if (type->rank == UNKNOWN_RANK || !has_rank(fact->shape))
        return false;
    if (type->rank != fact->shape.rank)
        return true;
    for (int i = 0; i < type->rank; i++) {
        DeclaredDim dim = type->dims[i];
        Size size = fact->shape.sizes[i];
        if (dim.kind == DECLARED_FIXED && dim.size >= 0 && is_number(size) && number_of(size) != dim.size)
            return true;
    }
    return false;
}

static Finding *report_mismatch(Engine *engine, TensorId id, const char *verb, const Type *type,
                                const Fact *fact)
{
    Text text = analysis_text(engine->analysis, engine->arena);
    text_format(&text, "%s is %s as ", view_tensor(engine->view, id)->name, verb);
    type_print(&text, type);
    text_append(&text, ", but the graph makes it ");
    fact_print(&text, fact);
    return engine_report(engine, SEVERITY_ERROR, FINDING_DECLARED_MISMATCH, NO_ID, id, "%s",
                         text_string(&text));
}

void engine_assert(Engine *engine, TensorId id, Fact *fact)
{
    const Type *type = view_tensor(engine->view, id)->declared;
    if (contradicts(type, fact)) {
        report_mismatch(engine, id, "asserted", type, fact);
        return;
    }
    Fact asserted = engine_declared_fact(engine, id, type, ORIGIN_VALUE_INFO);
    fact->basis = BASIS_ASSERTED;
    fact->after_edit = true;
    if (fact->kind == TYPE_UNKNOWN) {
        fact->kind = asserted.kind;
        fact->contents = asserted.contents;
    }
    if (!fact->element)
        fact->element = asserted.element;
    if (!has_rank(asserted.shape) || fact->contents)
        return;
    Size *sizes = COPY_ARRAY(engine->arena, Size, asserted.shape.sizes, asserted.shape.rank);
    for (int i = 0; i < fact->shape.rank; i++)
        if (!fact->shape.sizes[i].dim->hidden || sizes[i].dim->hidden)
            sizes[i] = fact->shape.sizes[i];
    fact->shape = (Shape){asserted.shape.rank, sizes};
}

typedef struct {
    const Type *type; /* A ValueInfo that contradicts the inference, or NULL. */
    bool recorded;
    bool explained; /* A mismatch at or before it has been reported, with no sound ValueInfo in between. */
} Claim;

/* Returns whether any contradicts the inference. Most models have none, and need no `claims`. */
static bool note_claims(Engine *engine, Claim *claims, ValueInfos infos)
{
    bool any = false;
    for (int i = 0; i < infos.count; i++) {
        const ValueInfo *info = &infos.items[i];
        if (info->tensor == NO_ID || view_tensor(engine->view, info->tensor)->removed)
            continue;
        const Fact *fact = engine_operand(engine, info->tensor);
        bool is_wrong = !fact->after_edit && contradicts(info->type, fact);
        any |= is_wrong;
        if (claims)
            claims[info->tensor].recorded |= info->type && info->type->rank != UNKNOWN_RANK;
        if (claims && is_wrong)
            claims[info->tensor].type = info->type;
    }
    return any;
}

/* A function's ValueInfos are left out: they may describe just one of its calls. */
static bool note_all_claims(Engine *engine, Claim *claims)
{
    bool any = false;
    for (ScopeId id = 0; id < engine->view->scopes.count; id++) {
        const Scope *scope = view_scope(engine->view, id);
        if ((!claims && engine_scope_is_sound(engine, id)) || scope->root != MAIN_SCOPE || scope->removed)
            continue;
        any |= note_claims(engine, claims, scope->inputs);
        any |= note_claims(engine, claims, scope->value_info);
        any |= note_claims(engine, claims, scope->outputs);
    }
    return any;
}

static void judge_claim(Engine *engine, Claim *claims, TensorId id, bool explained)
{
    if (id == NO_ID || claims[id].explained)
        return;
    const Tensor *tensor = view_tensor(engine->view, id);
    if (claims[id].type && !explained)
        report_mismatch(engine, id, tensor->is_output || tensor->is_input ? "declared" : "recorded",
                        claims[id].type, engine_fact(engine, id))
            ->cured_by_saving = true;
    claims[id].explained = claims[id].type || (explained && !claims[id].recorded);
}

/* A run of stale ValueInfos has one cause, so only its first is reported. */
static void check_scope(Engine *engine, Claim *claims, ScopeId id)
{
    const Scope *scope = view_scope(engine->view, id);
    for (int i = 0; i < scope->inputs.count; i++)
        judge_claim(engine, claims, scope->inputs.items[i].tensor, false);
    for (int i = 0; i < scope->initializers.count; i++)
        judge_claim(engine, claims, scope->initializers.items[i], false);
    for (int n = 0; n < scope->order.count; n++) {
        const Node *node = view_node(engine->view, scope->order.items[n]);
        bool explained = false;
        for (int i = 0; i < node->input_count; i++)
            explained |= node->inputs[i] != NO_ID && claims[node->inputs[i]].explained;
        Ids subgraphs = node_subgraphs(node, engine->arena);
        for (int i = 0; i < subgraphs.count; i++)
            check_scope(engine, claims, subgraphs.items[i]);
        for (int i = 0; i < node->output_count; i++)
            judge_claim(engine, claims, node->outputs[i], explained);
    }
}

/* Of the symbols, only an input's size is usually above its least. */
static void note_symbol(void *all_inputs, const Dim *symbol)
{
    *(bool *)all_inputs &= symbol->bounds[USUALLY].low != symbol->bounds[ALWAYS].low;
}

/* Exporters rightly record min(n, 3) as 3 where they know n to be larger. */
static bool follows_inputs(const Dim *dim)
{
    bool all_inputs = dim->bounds[ALWAYS].high == INT64_MAX && !dim_is_constant(dim);
    dim_each_symbol(dim, note_symbol, &all_inputs);
    return all_inputs;
}

static bool fixes_a_free_size(const Type *type, const Fact *fact)
{
    for (int i = 0; type && type->rank == fact->shape.rank && !fact->after_edit && i < type->rank; i++)
        if (declared_dim_meaning(type->dims[i]).kind == DECLARED_FIXED &&
            follows_inputs(fact->shape.sizes[i].dim))
            return true;
    return false;
}

/* A stored number where a name was inferred is no contradiction, but ONNX Runtime's optimiser believes the
 * number. */
static void report_fixed_sizes(Engine *engine)
{
    const ValueInfo *first = NULL;
    int count = 0;
    for (ScopeId id = 0; id < engine->view->scopes.count; id++) {
        if (engine_scope_is_sound(engine, id))
            continue;
        const Scope *scope = view_scope(engine->view, id);
        for (int i = 0; scope->root == MAIN_SCOPE && !scope->removed && i < scope->value_info.count; i++) {
            const ValueInfo *info = &scope->value_info.items[i];
            if (info->tensor != NO_ID && !view_tensor(engine->view, info->tensor)->removed &&
                fixes_a_free_size(info->type, engine_fact(engine, info->tensor)) && !count++)
                first = info;
        }
    }
    if (!first)
        return;
    Finding *finding =
        report_mismatch(engine, first->tensor, "recorded", first->type, engine_fact(engine, first->tensor));
    finding->severity = SEVERITY_WARNING;
    finding->code = FINDING_IRREGULAR_GRAPH;
    finding->cured_by_saving = true;
    finding->message = arena_format(
        engine->arena,
        "%s%s; ONNX Runtime's optimiser believes such a record, and may fail or compute wrongly",
        finding->message, count > 1 ? arena_format(engine->arena, " (%d more are like it)", count - 1) : "");
}

static bool are_own(const View *view, ScopeId scope, ValueInfos infos)
{
    for (int i = 0; i < infos.count; i++) {
        TensorId id = infos.items[i].tensor;
        if (id == NO_ID || view_tensor(view, id)->scope != scope || view_tensor(view, id)->removed)
            return false;
    }
    return true;
}

static bool any_is_doubtful(Engine *engine, ValueInfos infos, bool is_value_info)
{
    for (int i = 0; i < infos.count; i++) {
        const Type *type = infos.items[i].type;
        const Fact *fact = engine_operand(engine, infos.items[i].tensor);
        if (contradicts(type, fact) || (is_value_info && fixes_a_free_size(type, fact)))
            return true;
    }
    return false;
}

void engine_check_subgraph(Engine *engine, ScopeId id)
{
    /* A visitor may still patch the subgraph. */
    if (engine->options.visit)
        return;
    const Scope *scope = view_scope(engine->view, id);
    RESERVE(engine->arena, engine->sound_scopes, engine->view->scopes.count);
    engine->sound_scopes.count = engine->view->scopes.count;
    engine->sound_scopes.items[id] =
        are_own(engine->view, id, scope->outputs) && are_own(engine->view, id, scope->value_info) &&
        !any_is_doubtful(engine, scope->inputs, false) && !any_is_doubtful(engine, scope->outputs, false) &&
        !any_is_doubtful(engine, scope->value_info, true);
}

void engine_check_value_info(Engine *engine)
{
    if (note_all_claims(engine, NULL)) {
        Claim *claims = NEW_ARRAY(engine->scratch, Claim, engine->view->tensors.count);
        note_all_claims(engine, claims);
        check_scope(engine, claims, MAIN_SCOPE);
    }
    report_fixed_sizes(engine);
}
