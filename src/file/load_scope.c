/* From a GraphProto or FunctionProto to a Scope. */
#include "file/loader.h"

static Scope *scope_at(const Loader *loader, ScopeId id)
{
    return &loader->model->scopes.items[id];
}

ScopeId loader_add_scope(Loader *loader, ScopeKind kind, ScopeId parent, Span span)
{
    ScopeId id = loader->model->scopes.count;
    Scope *scope = PUSH_EMPTY(loader->arena, loader->model->scopes);
    scope->kind = kind;
    scope->name = scope->attribute = scope->domain = scope->overload = "";
    scope->parent = parent;
    scope->root = parent == NO_ID ? id : scope_at(loader, parent)->root;
    scope->owner = NO_ID;
    scope->names.arena = loader->names;
    scope->span = span;
    return id;
}

/* Fills in the span and the type, and gives the name. A function's inputs and outputs are `bare` names. */
static MapKey read_info(Loader *loader, ScopeId scope, Span span, bool bare, ValueInfo *info)
{
    info->span = span;
    source_visit(loader->model->source, span.offset);
    if (bare)
        return names_expect(loader, scope, span);
    Field field, named = {.type = WIRE_BYTES};
    Span type = {0};
    for (Wire wire = wire_open(loader->model->bytes, span); wire_next(&wire, &field);) {
        if (field.number == IN_VALUE_INFO_NAME)
            named = field;
        else if (field.number == IN_VALUE_INFO_TYPE)
            type = field_only(&field, type);
    }
    MapKey name = names_expect(loader, scope, field_body(&named));
    info->type = load_type(loader, type);
    return name;
}

static void load_inputs(Loader *loader, ScopeId id, Spans spans)
{
    ValueInfo *infos = NEW_ARRAY(loader->infos, ValueInfo, spans.count);
    bool bare = scope_at(loader, id)->kind == SCOPE_FUNCTION;
    for (int i = 0; i < spans.count; i++) {
        ValueInfo *info = &infos[i];
        info->tensor =
            names_define(loader, id, read_info(loader, id, spans.items[i], bare, info), NO_ID, NULL);
        Tensor *tensor = &loader->model->tensors.items[info->tensor];
        tensor->is_input = true;
        tensor->declared = info->type;
        info->name = tensor->name;
    }
    scope_at(loader, id)->inputs = (ValueInfos){spans.count, infos};
}

static TensorId load_initializer(Loader *loader, ScopeId scope, Span span, bool dense)
{
    Span named = dense ? span : wire_only(loader->model->bytes, span, IN_SPARSE_VALUES);
    MapKey name = names_expect(loader, scope, loader_tensor_name(loader, named));
    Data *data = NEW(loader->arena, Data);
    bool sound = (dense ? load_data : load_sparse_data)(loader, span, data);
    TensorId id = names_find(loader, scope, name);
    if (id != NO_ID && !loader->model->tensors.items[id].data)
        loader->model->tensors.items[id].data = data;
    else
        id = names_define(loader, scope, name, NO_ID, data);
    if (!sound)
        loader_flaw(loader, (Flaw){FLAW_BAD_DATA, scope, NO_ID, id, loader->model->tensors.items[id].name});
    return id;
}

static void load_initializers(Loader *loader, ScopeId scope, Spans dense, Spans sparse)
{
    TensorId *ids = NEW_ARRAY(loader->arena, TensorId, dense.count + sparse.count);
    for (int i = 0; i < dense.count; i++) {
        if (i + 1 < dense.count)
            __builtin_prefetch(loader->model->bytes + dense.items[i + 1].offset);
        ids[i] = load_initializer(loader, scope, dense.items[i], true);
    }
    for (int i = 0; i < sparse.count; i++)
        ids[dense.count + i] = load_initializer(loader, scope, sparse.items[i], false);
    scope_at(loader, scope)->initializers = (Ids){dense.count + sparse.count, ids};
}

/*
 * A map of all names would add a tenth to the time of loading, so only those whose hashes fall on the same
 * bit of a small table go into one. A node without a name has the hash 0.
 */
static void note_repeated_names(Loader *loader, ScopeId scope, const uint32_t *hashes)
{
    enum { BITS_PER_NAME = 32 };
    Ids nodes = scope_at(loader, scope)->nodes;
    uint32_t *once = NEW_ARRAY(loader->scratch, uint32_t, nodes.count);
    uint32_t *twice = NEW_ARRAY(loader->scratch, uint32_t, nodes.count);
    Map seen = {.arena = loader->scratch};
    for (int i = 0; i < nodes.count; i++) {
        uint32_t word = hashes[i] / BITS_PER_NAME % nodes.count, bit = 1U << hashes[i] % BITS_PER_NAME;
        twice[word] |= once[word] & bit;
        once[word] |= bit;
    }
    for (int i = 0; i < nodes.count; i++) {
        uint32_t word = hashes[i] / BITS_PER_NAME % nodes.count, bit = 1U << hashes[i] % BITS_PER_NAME;
        if (!hashes[i] || !(twice[word] & bit))
            continue;
        const char *name = loader->model->nodes.items[nodes.items[i]].name;
        if (map_get(&seen, name) != MAP_ABSENT)
            loader_flaw(loader, (Flaw){FLAW_REPEATED_NODE_NAME, scope, nodes.items[i], NO_ID, name});
        map_put(&seen, name, i);
    }
}

static void load_nodes(Loader *loader, ScopeId scope, Parts *parts)
{
    Spans spans = parts->nodes;
    NodeId *ids = NEW_ARRAY(loader->arena, NodeId, spans.count);
    scope_at(loader, scope)->nodes = (Ids){spans.count, ids};
    scope_at(loader, scope)->order = (Ids){spans.count, ids};
    uint32_t *hashes = NEW_ARRAY(loader->scratch, uint32_t, spans.count);
    NodeFields *fields = parts->scanned;
    if (spans.count)
        scan_node(loader, scope, spans.items[0], &fields[0]);
    for (int i = 0; i < spans.count; i++) {
        if (i + 1 < spans.count)
            scan_node(loader, scope, spans.items[i + 1], &fields[(i + 1) % 2]);
        ids[i] = load_node(loader, scope, &fields[i % 2]);
        ProtobufCBinaryData name = loader_bytes(loader, fields[i % 2].name);
        hashes[i] = name.len ? hash_bytes(name.data, name.len) | 1U << 31 : 0;
    }
    /* A runtime names a function's nodes anew for each call. */
    if (scope_at(loader, scope)->root == MAIN_SCOPE && spans.count > 1)
        note_repeated_names(loader, scope, hashes);
}

/* Outputs, or value_info. A subgraph's ValueInfo of an outer tensor does not declare it. */
static ValueInfos load_references(Loader *loader, ScopeId scope, Spans spans, bool is_value_info)
{
    ValueInfo *infos = NEW_ARRAY(loader->infos, ValueInfo, spans.count);
    bool bare = !is_value_info && scope_at(loader, scope)->kind == SCOPE_FUNCTION;
    for (int i = 0; i < spans.count; i++) {
        ValueInfo *info = &infos[i];
        MapKey name = read_info(loader, scope, spans.items[i], bare, info);
        info->name = names_use(loader, name, &(Use){NULL, &info->tensor, scope, NO_ID, is_value_info});
        Tensor *tensor = info->tensor == NO_ID ? NULL : &loader->model->tensors.items[info->tensor];
        if (tensor && tensor->scope == scope && !tensor->declared)
            tensor->declared = info->type;
    }
    return (ValueInfos){spans.count, infos};
}

static void load_parts(Loader *loader, ScopeId id, Parts *parts)
{
    Model *model = loader->model;
    int first_use = loader->uses.count;
    int names = parts->nodes.count + parts->inputs.count + parts->dense.count + parts->sparse.count;
    RESERVE(loader->arena, model->nodes, model->nodes.count + parts->nodes.count);
    RESERVE(loader->arena, model->tensors, model->tensors.count + names + names / 8);
    map_reserve(&scope_at(loader, id)->names, names);

    load_inputs(loader, id, parts->inputs);
    load_initializers(loader, id, parts->dense, parts->sparse);
    load_nodes(loader, id, parts);
    scope_at(loader, id)->outputs = load_references(loader, id, parts->outputs, false);
    scope_at(loader, id)->value_info = load_references(loader, id, parts->value_info, true);
    names_close(loader, id, first_use);
}

/* Hopping from field to field would wait for memory at each. Those to come are much like the last. */
static void fetch_ahead(const Wire *wire, const Field *last)
{
    enum { FIELDS_AHEAD = 8 };
    uint64_t ahead = wire->at + (uint64_t)FIELDS_AHEAD * (wire->at - last->start);
    if (ahead < wire->end)
        __builtin_prefetch(wire->bytes + ahead);
}

/* NULL for a field that is no part. */
static Spans *list_for(Parts *parts, uint32_t number)
{
    switch (number) {
    case IN_GRAPH_NODE:
        return &parts->nodes;
    case IN_GRAPH_INITIALIZER:
        return &parts->dense;
    case IN_GRAPH_INPUT:
        return &parts->inputs;
    case IN_GRAPH_OUTPUT:
        return &parts->outputs;
    case IN_GRAPH_VALUE_INFO:
        return &parts->value_info;
    case IN_GRAPH_SPARSE:
        return &parts->sparse;
    default:
        return NULL;
    }
}

void load_graph(Loader *loader, ScopeId id)
{
    Parts *parts = &loader->parts[loader->depth];
    parts->nodes.count = parts->inputs.count = parts->outputs.count = parts->value_info.count = 0;
    parts->dense.count = parts->sparse.count = 0;
    Field field;
    for (Wire wire = wire_open(loader->model->bytes, scope_at(loader, id)->span); wire_next(&wire, &field);) {
        source_visit(loader->model->source, field.start);
        fetch_ahead(&wire, &field);
        Spans *list = list_for(parts, field.number);
        if (field.number == IN_GRAPH_NAME)
            scope_at(loader, id)->name = loader_string(loader, loader_bytes(loader, field_body(&field)));
        else if (list)
            PUSH(loader->scratch, *list, field_body(&field));
    }
    load_parts(loader, id, parts);
}

void load_function(Loader *loader, ScopeId id)
{
    Span span = scope_at(loader, id)->span;
    Parts parts = {
        .nodes = loader_collect(loader, span, IN_FUNCTION_NODE),
        .inputs = loader_collect(loader, span, IN_FUNCTION_INPUT),
        .outputs = loader_collect(loader, span, IN_FUNCTION_OUTPUT),
        .value_info = loader_collect(loader, span, IN_FUNCTION_VALUE_INFO),
    };
    load_parts(loader, id, &parts);

    Spans spans = loader_collect(loader, span, IN_FUNCTION_DEFAULT);
    Attribute *defaults = NEW_ARRAY(loader->arena, Attribute, spans.count);
    for (int i = 0; i < spans.count; i++)
        load_attribute(loader, id, NO_ID, spans.items[i], &defaults[i]);
    scope_at(loader, id)->defaults = defaults;
    scope_at(loader, id)->default_count = spans.count;
}
