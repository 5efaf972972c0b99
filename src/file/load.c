/* Opening a model: the ModelProto itself, and the cause when a file will not load. */
#include "file/load.h"

#include <string.h>

#include "base/escape.h"
#include "base/guard.h"
#include "base/limits.h"
#include "file/loader.h"
#include "file/sniff.h"
#include "file/source.h"

static Opsets load_opsets(Loader *loader, Onnx__OperatorSetIdProto *const *protos, int count,
                          Opsets otherwise)
{
    if (!count)
        return otherwise;
    Opset *items = NEW_ARRAY(loader->arena, Opset, count);
    for (int i = 0; i < count; i++)
        items[i] = (Opset){loader_domain(loader, protos[i]->domain), protos[i]->version};
    return (Opsets){count, items};
}

static void load_header(Loader *loader, Span span)
{
    static const Opset first = {"", 1};
    Model *model = loader->model;
    const FieldSet heavy = FIELD(IN_MODEL_GRAPH) | FIELD(IN_MODEL_TRAINING) | FIELD(IN_MODEL_FUNCTION);
    const Onnx__ModelProto *proto = loader_decode(loader, &onnx__model_proto__descriptor, span, ~heavy);
    model->ir_version = proto->ir_version;
    model->model_version = proto->model_version;
    model->producer = loader_string(loader, proto->producer_name);
    model->producer_version = loader_string(loader, proto->producer_version);
    model->domain = loader_string(loader, proto->domain);
    model->doc = loader_string(loader, proto->doc_string);
    for (size_t i = 0; i < proto->n_metadata_props; i++) {
        const Onnx__StringStringEntryProto *entry = proto->metadata_props[i];
        Property property = {loader_string(loader, entry->key), loader_string(loader, entry->value)};
        PUSH(loader->arena, model->metadata, property);
    }
    model->imports_opsets = proto->n_opset_import;
    if (!model->imports_opsets && model->ir_version > LAST_IR_WITHOUT_OPSETS)
        loader_flaw(loader, (Flaw){FLAW_NO_OPSET, MAIN_SCOPE, NO_ID, NO_ID, ""});
    model->scopes.items[MAIN_SCOPE].opsets =
        load_opsets(loader, proto->opset_import, proto->n_opset_import, (Opsets){1, &first});
}

/* Before any body is loaded, since a call may stand before the function. */
static void declare_function(Loader *loader, Span span)
{
    const FieldSet light = FIELD(IN_FUNCTION_NAME) | FIELD(IN_FUNCTION_OPSET) | FIELD(IN_FUNCTION_DOMAIN) |
                           FIELD(IN_FUNCTION_OVERLOAD);
    ScopeId id = loader_add_scope(loader, SCOPE_FUNCTION, NO_ID, span);
    Scope *scopes = loader->model->scopes.items, *scope = &scopes[id];
    const Onnx__FunctionProto *proto = loader_decode(loader, &onnx__function_proto__descriptor, span, light);
    scope->name = loader_shared_string(loader, proto->name);
    scope->domain = loader_domain(loader, proto->domain);
    scope->overload = loader_shared_string(loader, proto->overload);
    scope->opsets =
        load_opsets(loader, proto->opset_import, proto->n_opset_import, scopes[MAIN_SCOPE].opsets);
    FunctionKey key = {scope->domain, scope->name, scope->overload};
    map_put_bytes(&loader->functions, &key, sizeof key, id);
}

static void load_model(void *context)
{
    Model *model = context;
    if (model->size > LIMIT_FILE_BYTES)
        guard_fail("the file is larger than 2 GiB, which no protobuf reader accepts; "
                   "export it again with its weights as external data");
    Arena *scratch = arena_child(model->arena);
    Loader loader = {.model = model,
                     .arena = model->arena,
                     .names = arena_child(model->arena),
                     .infos = arena_child(model->arena),
                     .operands = arena_child(model->arena),
                     .scratch = scratch,
                     .message = arena_child(scratch)};
    loader.buffer.arena = loader.strings.arena = loader.functions.arena = scratch;
    loader.type_numbers.arena = scratch;
    loader.cache.places.arena = arena_child(scratch);

    Span whole = {0, model->size};
    Spans graphs = loader_collect(&loader, whole, IN_MODEL_GRAPH);
    if (!graphs.count)
        guard_fail(
            "the file holds no graph, so it is truncated or no ONNX model; download or export it again");
    if (graphs.count > 1)
        guard_fail("the file holds %d main graphs, as when models or downloads are joined end to end; "
                   "download or export it again",
                   graphs.count);
    loader_add_scope(&loader, SCOPE_MAIN, NO_ID, graphs.items[0]);
    load_header(&loader, whole);
    Spans functions = loader_collect(&loader, whole, IN_MODEL_FUNCTION);
    for (int i = 0; i < functions.count; i++)
        declare_function(&loader, functions.items[i]);
    load_graph(&loader, MAIN_SCOPE);
    for (int i = 0; i < functions.count; i++)
        load_function(&loader, MAIN_SCOPE + 1 + i);
    names_finish(&loader);
    arena_destroy(scratch);
}

typedef struct {
    Arena *arena;
    const char *path;
    bool in_memory;
    const uint8_t *bytes;
    size_t size;
    Source *source;
    Model *model;
    Error failure;
} Opening;

static void open_model(void *context)
{
    Opening *opening = context;
    Arena *arena = opening->arena;
    Model *model = NEW(arena, Model);
    Source *source = opening->source = NEW(arena, Source);
    source->descriptor = -1;
    source->data_files.arena = arena;
    *model = (Model){.arena = arena, .source = source, .path = arena_string(arena, opening->path)};
    if (opening->in_memory)
        source_copy(source, arena, model->path, opening->bytes, opening->size);
    else
        source_open(source, arena, model->path);
    model->bytes = source->bytes;
    model->size = source->size;

    bool loaded = guard_run(load_model, model, &opening->failure);
    if (model_source_state(model) == SOURCE_ALTERED)
        guard_fail("another program is writing to the file; open it when that has finished");
    /* A tensor's elements can pass for a graph with nothing in it. */
    bool doubtful = loaded ? !model->tensors.count : opening->failure.message != NULL;
    const char *cause = doubtful ? sniff_file(arena, model->bytes, model->size) : NULL;
    if (cause)
        guard_fail("%s", cause);
    if (!loaded)
        guard_pass_on(&opening->failure);
    opening->model = model;
}

static Model *run_opening(Opening opening, Error *error)
{
    opening.arena = arena_create();
    error_clear(error);
    if (opening.arena && guard_run(open_model, &opening, error))
        return opening.model;
    error_set(error, "%s: %s", strcmp(opening.path, "-") ? opening.path : "standard input",
              error_message(error));
    error_clear(&opening.failure);
    if (opening.source)
        source_close(opening.source);
    arena_destroy(opening.arena);
    return NULL;
}

Model *model_open(const char *path, Error *error)
{
    guard_catch_bus_errors();
    return run_opening((Opening){.path = path}, error);
}

Model *model_from_bytes(const uint8_t *bytes, size_t size, const char *path, Error *error)
{
    return run_opening((Opening){.path = path, .in_memory = true, .bytes = bytes, .size = size}, error);
}

void model_close(Model *model)
{
    if (!model)
        return;
    source_close(model->source);
    arena_destroy(model->arena);
}

/* The text of a field in a message that the loader has not checked. */
static const char *entry_part(const Model *model, Span entry, uint32_t number, Arena *arena)
{
    Span found = {0};
    Field field;
    for (Wire wire = wire_open(model->bytes, entry); wire_try_next(&wire, &field);)
        if (field.number == number && field.type == WIRE_BYTES)
            found = field.body;
    return string_from_bytes(arena, model->bytes + found.offset, found.length);
}

const char *model_node_property(const Model *model, const Node *node, const char *key, Arena *arena)
{
    Field field;
    for (Wire wire = wire_open(model->bytes, node->span); wire_try_next(&wire, &field);)
        if (field.number == IN_NODE_PROPERTY && field.type == WIRE_BYTES &&
            strcmp(entry_part(model, field.body, IN_ENTRY_KEY, arena), key) == 0)
            return entry_part(model, field.body, IN_ENTRY_VALUE, arena);
    return NULL;
}
