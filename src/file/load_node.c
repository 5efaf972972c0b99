/* From a NodeProto to a Node, with its attributes and the subgraphs in them. */
#include "base/guard.h"
#include "base/limits.h"
#include "file/loader.h"

static const FieldSet LIGHT_ATTRIBUTE_FIELDS =
    FIELD(IN_ATTRIBUTE_NAME) | FIELD(IN_ATTRIBUTE_FLOAT) | FIELD(IN_ATTRIBUTE_INT) |
    FIELD(IN_ATTRIBUTE_STRING) | FIELD(IN_ATTRIBUTE_FLOATS) | FIELD(IN_ATTRIBUTE_INTS) |
    FIELD(IN_ATTRIBUTE_STRINGS) | FIELD(IN_ATTRIBUTE_KIND) | FIELD(IN_ATTRIBUTE_REFERENCE);

/* IR 1 has no field for the kind. */
static AttributeKind deduce_kind(const Loader *loader, Span span)
{
    Field field;
    for (Wire wire = wire_open(loader->model->bytes, span); wire_next(&wire, &field);)
        if (attribute_kind_of_field(field.number) != ATTRIBUTE_UNKNOWN)
            return attribute_kind_of_field(field.number);
    return ATTRIBUTE_UNKNOWN;
}

static const char *const *load_strings(Loader *loader, const ProtobufCBinaryData *items, int count)
{
    const char **strings = NEW_ARRAY(loader->arena, const char *, count);
    for (int i = 0; i < count; i++)
        strings[i] = loader_string(loader, items[i]);
    return strings;
}

/* False if the values are messages, which `proto` lacks. */
static bool load_plain_values(Loader *loader, const Onnx__AttributeProto *proto, Attribute *attribute)
{
    bool one = attribute->kind <= ATTRIBUTE_STRING;
    switch (attribute->kind) {
    case ATTRIBUTE_FLOAT:
    case ATTRIBUTE_FLOATS:
        attribute->count = one ? 1 : proto->n_floats;
        attribute->floats =
            COPY_ARRAY(loader->arena, float, one ? &proto->f : proto->floats, attribute->count);
        return true;
    case ATTRIBUTE_INT:
    case ATTRIBUTE_INTS:
        attribute->count = one ? 1 : proto->n_ints;
        attribute->ints = COPY_ARRAY(loader->arena, int64_t, one ? &proto->i : proto->ints, attribute->count);
        return true;
    case ATTRIBUTE_STRING:
    case ATTRIBUTE_STRINGS:
        attribute->count = one ? 1 : proto->n_strings;
        attribute->strings = load_strings(loader, one ? &proto->s : proto->strings, attribute->count);
        return true;
    default:
        return attribute->kind == ATTRIBUTE_UNKNOWN;
    }
}

static const Data *load_tensors(Loader *loader, ScopeId scope, NodeId owner, const Attribute *attribute,
                                const Span *spans)
{
    bool dense = attribute->kind == ATTRIBUTE_TENSOR || attribute->kind == ATTRIBUTE_TENSORS, sound = true;
    Data *tensors = NEW_ARRAY(loader->arena, Data, attribute->count);
    for (int i = 0; i < attribute->count; i++)
        sound &= (dense ? load_data : load_sparse_data)(loader, spans[i], &tensors[i]);
    if (!sound)
        loader_flaw(loader, (Flaw){FLAW_BAD_DATA, scope, owner, NO_ID, attribute->name});
    return tensors;
}

static const ScopeId *load_subgraphs(Loader *loader, ScopeId scope, NodeId owner, const Attribute *attribute,
                                     const Span *spans)
{
    if (++loader->depth > LIMIT_NESTING)
        guard_fail("subgraphs are nested more than %d deep, which is the limit", LIMIT_NESTING);
    ScopeId *graphs = NEW_ARRAY(loader->arena, ScopeId, attribute->count);
    for (int i = 0; i < attribute->count; i++) {
        graphs[i] = loader_add_scope(loader, SCOPE_SUBGRAPH, scope, spans[i]);
        loader->model->scopes.items[graphs[i]].owner = owner;
        loader->model->scopes.items[graphs[i]].attribute = attribute->name;
        load_graph(loader, graphs[i]);
    }
    loader->depth--;
    return graphs;
}

static const Type *load_types(Loader *loader, const Span *spans, int count)
{
    Type *types = NEW_ARRAY(loader->arena, Type, count);
    for (int i = 0; i < count; i++)
        types[i] = *load_type(loader, spans[i]);
    return types;
}

/* A single value that is absent makes the kind unknown, and so does a graph that no node holds. */
static void load_message_values(Loader *loader, ScopeId scope, NodeId owner, Attribute *attribute)
{
    AttributeKind kind = attribute->kind;
    bool graphs = kind == ATTRIBUTE_GRAPH || kind == ATTRIBUTE_GRAPHS;
    bool one = kind <= ATTRIBUTE_GRAPH || kind == ATTRIBUTE_SPARSE_TENSOR || kind == ATTRIBUTE_TYPE;
    Span only = one ? wire_only(loader->model->bytes, attribute->span, attribute_field(kind)) : (Span){0};
    if ((one && span_is_new(only)) || (graphs && owner == NO_ID)) {
        attribute->kind = ATTRIBUTE_UNKNOWN;
        return;
    }
    Spans spans = one ? (Spans){&only, 1, 1} : loader_collect(loader, attribute->span, attribute_field(kind));
    attribute->count = spans.count;
    if (graphs)
        attribute->graphs = load_subgraphs(loader, scope, owner, attribute, spans.items);
    else if (kind == ATTRIBUTE_TYPE || kind == ATTRIBUTE_TYPES)
        attribute->types = load_types(loader, spans.items, spans.count);
    else
        attribute->tensors = load_tensors(loader, scope, owner, attribute, spans.items);
}

void load_attribute(Loader *loader, ScopeId scope, NodeId owner, Span span, Attribute *attribute)
{
    const Onnx__AttributeProto *proto =
        loader_decode_cached(loader, &onnx__attribute_proto__descriptor, span, LIGHT_ATTRIBUTE_FIELDS);
    attribute->name = loader_shared_string(loader, proto->name);
    attribute->span = span;
    if (!proto->type)
        attribute->kind = deduce_kind(loader, span);
    else if (proto->type > 0 && proto->type <= ATTRIBUTE_TYPES)
        attribute->kind = proto->type;
    if (proto->ref_attr_name.len)
        attribute->reference = loader_shared_string(loader, proto->ref_attr_name);
    else if (!load_plain_values(loader, proto, attribute))
        load_message_values(loader, scope, owner, attribute);
}

static void note_field(Loader *loader, NodeFields *fields, uint32_t number, Span body)
{
    if (number == IN_NODE_INPUT)
        PUSH(loader->scratch, fields->inputs, body);
    else if (number == IN_NODE_OUTPUT)
        PUSH(loader->scratch, fields->outputs, body);
    else if (number == IN_NODE_NAME)
        fields->name = body;
    else if (number == IN_NODE_OP_TYPE)
        fields->op_type = body;
    else if (number == IN_NODE_ATTRIBUTE)
        PUSH(loader->scratch, fields->attributes, body);
    else if (number == IN_NODE_DOMAIN)
        fields->domain = body;
    else if (number == IN_NODE_OVERLOAD)
        fields->overload = body;
}

/* All else in a node is text, which is read where it lies. */
void scan_node(Loader *loader, ScopeId scope, Span span, NodeFields *fields)
{
    source_visit(loader->model->source, span.offset);
    fields->span = span;
    fields->name = fields->op_type = fields->domain = fields->overload = (Span){0};
    fields->inputs.count = fields->outputs.count = fields->attributes.count = 0;
    Field field;
    for (Wire wire = wire_open(loader->model->bytes, span); wire_next(&wire, &field);)
        if (field.type == WIRE_BYTES)
            note_field(loader, fields, field.number, field.body);
    /* The outputs of a subgraph's nodes are looked for in the root too, whose map is the large one. */
    if (fields->outputs.count)
        fields->last_output = names_expect(loader, loader->model->scopes.items[scope].root,
                                           fields->outputs.items[fields->outputs.count - 1]);
}

static void load_attributes(Loader *loader, ScopeId scope, NodeId id, const Spans *spans)
{
    Attribute *attributes = NEW_ARRAY(loader->arena, Attribute, spans->count);
    for (int i = 0; i < spans->count; i++)
        load_attribute(loader, scope, id, spans->items[i], &attributes[i]);
    loader->model->nodes.items[id].attributes = attributes;
    loader->model->nodes.items[id].attribute_count = spans->count;
}

static void load_operands(Loader *loader, NodeId id, const NodeFields *fields)
{
    Node *node = &loader->model->nodes.items[id];
    node->input_count = fields->inputs.count;
    node->output_count = fields->outputs.count;
    TensorId *inputs = NEW_ARRAY(loader->operands, TensorId, node->input_count + node->output_count),
             *outputs = inputs + node->input_count;
    node->inputs = inputs;
    node->outputs = outputs;
    for (int i = 0; i < node->input_count; i++) {
        Span name = fields->inputs.items[i];
        inputs[i] = name.length ? names_find_latest(loader, node->scope, name) : NO_ID;
        if (name.length && inputs[i] == NO_ID)
            names_use(loader, names_expect(loader, node->scope, name),
                      &(Use){NULL, &inputs[i], node->scope, id});
    }
    for (int i = 0; i < node->output_count; i++) {
        MapKey name = i == node->output_count - 1
                          ? fields->last_output
                          : names_expect(loader, node->scope, fields->outputs.items[i]);
        outputs[i] = name.length ? names_define(loader, node->scope, name, id, NULL) : NO_ID;
    }
}

NodeId load_node(Loader *loader, ScopeId scope, const NodeFields *fields)
{
    NodeId id = loader->model->nodes.count;
    Node *node = PUSH_EMPTY(loader->arena, loader->model->nodes);
    node->name = loader_string(loader, loader_bytes(loader, fields->name));
    node->op_type = loader_shared_string(loader, loader_bytes(loader, fields->op_type));
    node->domain = loader_domain(loader, loader_bytes(loader, fields->domain));
    node->scope = scope;
    node->function = NO_ID;
    node->span = fields->span;
    if (loader->functions.entries.count) {
        FunctionKey key = {node->domain, node->op_type,
                           loader_shared_string(loader, loader_bytes(loader, fields->overload))};
        node->function = map_get_bytes(&loader->functions, &key, sizeof key);
    }
    /* Subgraphs come first: they do not see what their own node makes. */
    if (fields->attributes.count)
        load_attributes(loader, scope, id, &fields->attributes);
    load_operands(loader, id, fields);
    return id;
}
