/* What the standard asks of the model as a whole, and which parts of it could not be checked. */
#include <inttypes.h>

#include "infer/internal.h"
#include "schema/ir_version.h"

static void report_header(Engine *engine)
{
    const View *view = engine->view;
    if (view->model->ir_version <= 0) {
        int64_t needed = ir_version_needed(engine->scratch, view).version;
        engine_report(engine, SEVERITY_ERROR, FINDING_MALFORMED_GRAPH, NO_ID, NO_ID,
                      "the model states no IR version, and ONNX Runtime does not load it without one")
            ->remedy =
            needed <= LATEST_IR_VERSION ? arena_format(engine->arena, "ir-version %" PRId64, needed) : NULL;
    }
    if (view->model->ir_version > LATEST_IR_VERSION)
        engine_report(engine, SEVERITY_WARNING, FINDING_UNCHECKED, NO_ID, NO_ID,
                      "IR version %" PRId64
                      " is newer than %d, the latest known here: what it adds is unchecked, "
                      "and an older runtime refuses the file",
                      view->model->ir_version, LATEST_IR_VERSION);
    Opsets opsets = view_scope(view, MAIN_SCOPE)->opsets;
    for (int i = 0; i < opsets.count; i++) {
        Opset opset = opsets.items[i];
        int latest = schema_latest_opset(opset.domain);
        if (latest && opset.version > latest)
            engine_report(engine, SEVERITY_WARNING, FINDING_UNCHECKED, NO_ID, NO_ID,
                          "%s opset %" PRId64 " is newer than %d, the latest known here: the attributes and "
                          "types of its operators are unchecked",
                          domain_title(opset.domain), opset.version, latest);
    }
}

static void report_element_types(Engine *engine)
{
    const View *view = engine->view;
    Ids inputs = view_inputs(view, engine->scratch);
    for (int i = 0; i < inputs.count; i++) {
        const Tensor *input = view_tensor(view, inputs.items[i]);
        const Type *type = input->declared;
        if (!type || type->kind == TYPE_UNKNOWN || (type->kind == TYPE_TENSOR && !type->element))
            engine_report(engine, SEVERITY_ERROR, FINDING_MALFORMED_GRAPH, NO_ID, inputs.items[i],
                          "input %s has no element type; declare one with its shape, as in float32[N,4]",
                          input->name);
    }
    for (TensorId id = 0; id < view->tensors.count; id++) {
        const Tensor *tensor = view_tensor(view, id);
        ElementType element = tensor->data       ? tensor->data->element
                              : tensor->declared ? tensor->declared->element
                                                 : ELEMENT_UNKNOWN;
        if (element >= ELEMENT_COUNT && !tensor->removed) {
            engine_report(engine, SEVERITY_WARNING, FINDING_UNCHECKED, NO_ID, id,
                          "%s has element type %d, which is newer than any known here: which operators take "
                          "it is unchecked",
                          tensor->name, (int)element);
            return;
        }
    }
}

static void report_outer_results(Engine *engine)
{
    const View *view = engine->view;
    for (ScopeId id = 0; id < view->scopes.count; id++) {
        if (engine_scope_is_sound(engine, id))
            continue;
        const Scope *scope = view_scope(view, id);
        for (int i = 0; scope->owner != NO_ID && !scope->removed && i < scope->outputs.count; i++) {
            TensorId result = scope->outputs.items[i].tensor;
            if (result != NO_ID && view_tensor(view, result)->scope != id &&
                !view_tensor(view, result)->undefined)
                engine_report(engine, SEVERITY_ERROR, FINDING_MALFORMED_GRAPH, scope->owner, result,
                              "the %s of %s %s returns the outer tensor %s, which takes an Identity node",
                              scope->attribute, view_node(view, scope->owner)->op_type,
                              view_node_label(view, scope->owner), view_tensor(view, result)->name);
        }
    }
}

/* The nodes of one operator at one opset. */
typedef struct {
    const Binding *binding;
    NodeId first;
    int count;
} Use;

/* One of ONNX Runtime's own operators, in the standard's domain. */
static bool is_unofficial(const Binding *binding)
{
    return binding->schema && !binding->schema->standard && !*binding->domain;
}

static bool is_absent(const Binding *binding)
{
    return binding->schema && !binding->is_too_new && !schema_exists_at(binding->schema, binding->opset);
}

bool binding_is_remarkable(const Binding *binding)
{
    return !binding->rule || !binding->is_imported || is_absent(binding) || is_unofficial(binding);
}

/* The opset from which the standard has the operator again, as a clause; or "". */
static const char *later_arrival(Arena *arena, const Schema *schema, int opset)
{
    while (schema && (schema->since <= opset || schema->removed || !schema->standard))
        schema = schema_later(arena, schema);
    return schema ? arena_format(arena, "; the standard has it from opset %d on", schema->since) : "";
}

static void report_use(Engine *engine, const Use *use)
{
    Arena *scratch = engine->scratch;
    const Binding *binding = use->binding;
    const Schema *schema = binding->schema;
    const char *subject =
        arena_format(scratch, "%s%s%s (node %s%s)", binding->domain, *binding->domain ? "." : "",
                     binding->op_type, view_node_label(engine->view, use->first),
                     use->count > 1 ? arena_format(scratch, " and %d more", use->count - 1) : "");
    /* Another vendor's domain, or a later opset, may well have an operator of the same name. */
    bool may_be_slip = !schema && !binding->is_too_new && schema_latest_opset(binding->domain);
    const Schema *meant = may_be_slip ? schema_near_miss(scratch, binding->domain, binding->op_type) : NULL;
    if (meant)
        engine_report(engine, SEVERITY_ERROR, FINDING_MALFORMED_GRAPH, use->first, NO_ID,
                      "%s is no operator of %s; there is %s in %s", subject, domain_title(binding->domain),
                      meant->name, domain_title(meant->domain));
    else if (is_absent(binding))
        engine_report(engine, SEVERITY_ERROR, FINDING_MALFORMED_GRAPH, use->first, NO_ID,
                      "%s is not in the model's opset %d%s%s", subject, binding->opset,
                      schema->removed && schema->since <= binding->opset
                          ? arena_format(scratch, ": it was withdrawn at opset %d", schema->since)
                          : "",
                      later_arrival(scratch, schema, binding->opset));
    else if (is_unofficial(binding))
        engine_report(engine, SEVERITY_WARNING, FINDING_IRREGULAR_GRAPH, use->first, NO_ID,
                      "%s is not standard at opset %d, though ONNX Runtime knows it%s", subject,
                      binding->opset, later_arrival(scratch, schema, binding->opset));
    if (!binding->rule && !meant)
        engine_report(engine, SEVERITY_WARNING, FINDING_UNKNOWN_OPERATOR, use->first, NO_ID,
                      "no rule for %s: its outputs are known only as far as they are recorded or declared",
                      subject);
}

static void report_operators(Engine *engine)
{
    const View *view = engine->view;
    const Analysis *analysis = engine->analysis;
    bool any = false;
    for (int i = 0; i < analysis->bindings->list.count; i++)
        any |= binding_is_remarkable(analysis->bindings->list.items[i]);
    bool *is_called = NEW_ARRAY(engine->scratch, bool, view->scopes.count);
    for (int i = 0; i < analysis->frames.count; i++)
        is_called[analysis->frames.items[i]->root] = true;
    Map places = {.arena = engine->scratch};
    VECTOR(Use) uses = {0};
    for (NodeId id = 0; any && id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        if (node->removed || node->function != NO_ID || !is_called[view_scope(view, node->scope)->root])
            continue;
        const Binding *binding = binding_of(analysis->bindings, view, node);
        if (!binding_is_remarkable(binding))
            continue;
        intptr_t key[] = {(intptr_t)node->domain, (intptr_t)node->op_type, binding->opset};
        if (map_get_bytes(&places, key, sizeof key) == MAP_ABSENT) {
            map_put_bytes(&places, key, sizeof key, uses.count);
            PUSH(engine->scratch, uses, (Use){binding, id, 0});
        }
        RESERVE(engine->scratch, uses, uses.count)[map_get_bytes(&places, key, sizeof key)].count++;
    }
    Map unimported = {.arena = engine->scratch};
    for (int i = 0; i < uses.count; i++) {
        const Binding *binding = uses.items[i].binding;
        report_use(engine, &uses.items[i]);
        if (binding->is_imported || !binding->schema || map_get(&unimported, binding->domain) != MAP_ABSENT)
            continue;
        map_put(&unimported, binding->domain, i);
        engine_report(engine, SEVERITY_WARNING, FINDING_IRREGULAR_GRAPH, uses.items[i].first, NO_ID,
                      "the model uses %s but imports no opset of %s; ONNX Runtime takes the latest that it "
                      "has, and ONNX's checker refuses the file",
                      binding->op_type, domain_title(binding->domain))
            ->lacks_import = true;
    }
}

void engine_report_nonconformance(Engine *engine)
{
    report_header(engine);
    report_element_types(engine);
    report_outer_results(engine);
    report_operators(engine);
}
