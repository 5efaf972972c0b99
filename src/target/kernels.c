/* Whether ONNX Runtime's CPU provider has a kernel for each node, at its opset and with its types. */
#include <string.h>

#include "infer/rule.h"
#include "target/profile.h"

/* The element type of each of a schema's type variables, where the node's tensors show it. */
typedef struct {
    const Binding *binding;
    ElementType elements[MOST_TYPE_VARIABLES];
} Call;

typedef struct {
    Call call;
    NodeId first;
    int count;
    const char *trouble; /* With an attribute; or NULL. */
} Lack;

static void bind_variables(Call *call, const Analysis *analysis, const Formals *formals, Ids tensors)
{
    for (int i = 0; i < tensors.count; i++) {
        const Formal *formal = formal_at(formals, i);
        const Fact *fact = analysis_fact(analysis, NULL, tensors.items[i]);
        if (formal && !formal->mixed && fact->kind == TYPE_TENSOR && !call->elements[formal->variable])
            call->elements[formal->variable] = fact->element;
    }
}

/* `half` stands in for float16. */
static bool has_kernel(const Call *call, ElementType half)
{
    const Schema *schema = call->binding->schema;
    for (int start = 0; start < schema->kernels.count; start += schema->types.count) {
        bool fits = true;
        for (int i = 0; i < schema->types.count; i++)
            fits &= types_allow(schema->kernels.items[start + i], TYPE_TENSOR,
                                call->elements[i] == ELEMENT_FLOAT16 ? half : call->elements[i]);
        if (fits)
            return true;
    }
    return false;
}

static bool takes_float16(const Call *call)
{
    const Formals *inputs = &call->binding->schema->inputs;
    for (int i = 0; i < inputs->count; i++)
        if (call->elements[inputs->items[i].variable] == ELEMENT_FLOAT16)
            return true;
    return false;
}

static int expansion_gap(const Call *call)
{
    return schema_expansion_gap(call->binding->schema, call->binding->opset, call->elements);
}

/* A Constant becomes an initializer, and a node that is given float16 is wrapped in Casts if need be. */
static bool can_run(const Call *call)
{
    const Schema *schema = call->binding->schema;
    return schema && schema->in_runtime &&
           ((schema->expands_from && schema->expands_from <= call->binding->opset &&
             expansion_gap(call) < 0) ||
            strcmp(schema->name, "Constant") == 0 || has_kernel(call, ELEMENT_FLOAT16) ||
            (takes_float16(call) && has_kernel(call, ELEMENT_FLOAT32)));
}

static const char *resize_trouble(const Site *site)
{
    const char *mode = site_string(site, "mode", "nearest");
    bool antialias = site_int(site, "antialias", 0);
    if (antialias && strcmp(mode, "nearest") == 0)
        return "has antialias with the mode nearest";
    if (site_int(site, "exclude_outside", 0) && !antialias && strcmp(mode, "cubic") != 0)
        return "has exclude_outside with neither antialias nor the mode cubic";
    return NULL;
}

/* What it refuses of the node's attributes, where inference has reported no error; or NULL. */
static const char *attribute_trouble(Arena *arena, const Schema *schema, const Site *site)
{
    const Node *node = site->node;
    for (int i = 0; !schema->standard && i < node->attribute_count; i++)
        if (schema_refuses_attribute(schema, node->attributes[i].name))
            return arena_format(arena, "has the unknown attribute %s", node->attributes[i].name);
    if (node_is(node, "Resize"))
        return resize_trouble(site);
    if (node_is(node, "TfIdfVectorizer") && !site_attribute(site, "pool_int64s") &&
        !site_attribute(site, "pool_strings"))
        return "has neither pool_int64s nor pool_strings";
    if (!node_is(node, "LSTM") && !node_is(node, "GRU") && !node_is(node, "RNN"))
        return NULL;
    if (!site_attribute(site, "hidden_size"))
        return "has no hidden_size";
    return site_int(site, "layout", 0) ? "has the layout with the batch first" : NULL;
}

/* The first variable whose type no kernel takes, with all that some kernel takes for it; or -1. */
static int misfit_variable(const Call *call, Types *taken)
{
    const Schema *schema = call->binding->schema;
    for (int i = 0; schema->kernels.count && i < schema->types.count; i++) {
        *taken = (Types){0};
        for (int k = i; k < schema->kernels.count; k += schema->types.count)
            taken->tensors |= schema->kernels.items[k].tensors;
        if (!types_allow(*taken, TYPE_TENSOR, call->elements[i]))
            return i;
    }
    return -1;
}

static void report(Audit *audit, const Demand *demand, const Lack *lack)
{
    Arena *scratch = audit->scratch;
    const Binding *binding = lack->call.binding;
    const char *trouble = "is in the graph", *need = NULL;
    Types taken = {0};
    int variable = binding->schema ? misfit_variable(&lack->call, &taken) : -1;
    if (lack->trouble) {
        trouble = lack->trouble;
        need = "other attributes";
    } else if (variable >= 0) {
        trouble = arena_format(scratch, "works on %s", element_name(lack->call.elements[variable]));
        need = arena_format(scratch, "%s for it on the CPU at opset %d", types_text(scratch, taken),
                            binding->opset);
    } else if (binding->schema && binding->schema->kernels.count) {
        need = "another combination of types for it on the CPU";
    } else if (binding->schema && expansion_gap(&lack->call) >= 0) {
        trouble = arena_format(scratch, "works on %s",
                               element_name(lack->call.elements[expansion_gap(&lack->call)]));
        need = arena_format(scratch, "another type or opset, having no CPU kernel for that at opset %d",
                            binding->opset);
    } else {
        need = arena_format(scratch, "a model without it, having no CPU kernel for it at opset %d",
                            binding->opset);
    }
    audit_report_nodes(audit, demand, lack->first, lack->count, trouble, need);
}

void audit_kernels(Audit *audit, const Demand *demand)
{
    const Analysis *analysis = audit->analysis;
    const View *view = analysis->view;
    Map places = {.arena = audit->scratch};
    VECTOR(Lack) lacks = {0};

    for (NodeId id = 0; id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        if (!audit_counts_node(audit, id) || !schema_latest_opset(node->domain))
            continue;
        Call call = {binding_of(analysis->bindings, view, node)};
        const Schema *schema = call.binding->schema;
        /* Inference, or the rule on opsets, reports these. */
        if (call.binding->is_too_new || (schema && !schema_exists_at(schema, call.binding->opset)))
            continue;
        if (schema) {
            bind_variables(&call, analysis, &schema->inputs, (Ids){node->input_count, node->inputs});
            bind_variables(&call, analysis, &schema->outputs, (Ids){node->output_count, node->outputs});
        }
        Site site = site_at(analysis, NULL, id);
        const char *trouble = schema ? attribute_trouble(audit->scratch, schema, &site) : NULL;
        if (!trouble && can_run(&call))
            continue;
        if (map_get_bytes(&places, &call, sizeof call) == MAP_ABSENT) {
            map_put_bytes(&places, &call, sizeof call, lacks.count);
            PUSH(audit->scratch, lacks, (Lack){call, id, 0, trouble});
        }
        RESERVE(audit->scratch, lacks, lacks.count)[map_get_bytes(&places, &call, sizeof call)].count++;
    }
    for (int i = 0; i < lacks.count; i++)
        report(audit, demand, &lacks.items[i]);
}
