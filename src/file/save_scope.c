/* Saving the model, its graphs and its functions. */
#include "base/escape.h"
#include "file/saver.h"
#include "file/source.h"
#include "proto/onnx.pb-c.h"

bool saver_renamed(const Saver *saver, TensorId id)
{
    return id != NO_ID && (id >= saver->model->tensors.count ||
                           view_tensor(saver->view, id)->name != saver->model->tensors.items[id].name);
}

static void save_nodes(Saver *saver, uint32_t number, const Scope *scope)
{
    for (int i = 0; i < scope->nodes.count; i++)
        if (!view_node(saver->view, scope->nodes.items[i])->removed)
            save_node(saver, number, scope->nodes.items[i]);
}

static void save_initializers(Saver *saver, uint32_t number, const Scope *scope)
{
    for (int i = 0; i < scope->initializers.count; i++) {
        TensorId id = scope->initializers.items[i];
        const Tensor *tensor = view_tensor(saver->view, id);
        if (tensor->removed || !tensor->data ||
            (tensor->data->place == DATA_SPARSE) != (number == IN_GRAPH_SPARSE))
            continue;
        const Data *old = id < saver->model->tensors.count ? saver->model->tensors.items[id].data : NULL;
        bool same_name = tensor->data == old && !saver_renamed(saver, id);
        save_data(saver, number, tensor->data, same_name ? NULL : tensor->name, old);
    }
}

/* The tensor that a text field of the file names, or NO_ID. */
static TensorId named_in(const Saver *saver, ScopeId scope, Span message, uint32_t number)
{
    Field field;
    if (!wire_last(saver->model->bytes, message, number, &field))
        return NO_ID;
    const char *name =
        string_from_bytes(saver->arena, saver->model->bytes + field.body.offset, field.body.length);
    TensorId id = NO_ID;
    for (; id == NO_ID && scope != NO_ID; scope = saver->model->scopes.items[scope].parent)
        id = map_get(&saver->model->scopes.items[scope].names, name);
    return id;
}

/* An annotation names a tensor, and holds entries that name others. Each goes with the tensor that it names.
 */
static void save_annotation(Saver *saver, ScopeId scope, uint32_t number, Span span)
{
    bool outer = number == IN_GRAPH_ANNOTATION;
    uint32_t naming = outer ? IN_ANNOTATION_TENSOR : IN_ENTRY_VALUE;
    TensorId id = named_in(saver, scope, span, naming);
    if (id != NO_ID && view_tensor(saver->view, id)->removed)
        return;
    Opened opened = splice_begin(saver->splice, number);
    Field field;
    for (Wire wire = wire_open(saver->model->bytes, span); wire_next(&wire, &field);) {
        if (field.number == naming && saver_renamed(saver, id))
            splice_string(saver->splice, naming, view_tensor(saver->view, id)->name);
        else if (outer && field.number == IN_ANNOTATION_PARAMETER)
            save_annotation(saver, scope, field.number, field_body(&field));
        else
            splice_copy(saver->splice, field_whole(&field));
    }
    splice_end(saver->splice, opened);
}

static void save_annotations(Saver *saver, ScopeId scope)
{
    Field field;
    for (Wire wire = wire_open(saver->model->bytes, view_scope(saver->view, scope)->span);
         wire_next(&wire, &field);) {
        source_visit(saver->model->source, field.start);
        if (field.number == IN_GRAPH_ANNOTATION)
            save_annotation(saver, scope, field.number, field_body(&field));
    }
}

void save_graph(Saver *saver, uint32_t number, ScopeId id)
{
    const Scope *scope = view_scope(saver->view, id);
    FieldSet lists = FIELD(IN_GRAPH_NODE) | FIELD(IN_GRAPH_INITIALIZER) | FIELD(IN_GRAPH_INPUT) |
                     FIELD(IN_GRAPH_OUTPUT) | FIELD(IN_GRAPH_VALUE_INFO) | FIELD(IN_GRAPH_ANNOTATION) |
                     FIELD(IN_GRAPH_SPARSE);
    Opened opened = splice_begin(saver->splice, number);
    for (Rewrite rewrite = splice_rewrite(saver->splice, scope->span, lists); splice_next(&rewrite);) {
        if (rewrite.number == IN_GRAPH_NODE)
            save_nodes(saver, rewrite.number, scope);
        else if (rewrite.number == IN_GRAPH_INPUT)
            save_value_infos(saver, rewrite.number, id, INFO_INPUT);
        else if (rewrite.number == IN_GRAPH_OUTPUT)
            save_value_infos(saver, rewrite.number, id, INFO_OUTPUT);
        else if (rewrite.number == IN_GRAPH_VALUE_INFO)
            save_value_infos(saver, rewrite.number, id, INFO_INTERMEDIATE);
        else if (rewrite.number == IN_GRAPH_ANNOTATION)
            save_annotations(saver, id);
        else
            save_initializers(saver, rewrite.number, scope);
    }
    splice_end(saver->splice, opened);
}

/* The field that holds the scope's opsets, if they have changed. */
static FieldSet changed_opsets(const Saver *saver, ScopeId id, uint32_t number)
{
    Opsets now = view_scope(saver->view, id)->opsets, before = saver->model->scopes.items[id].opsets;
    return now.items == before.items && now.count == before.count ? 0 : FIELD(number);
}

static void save_opsets(Saver *saver, uint32_t number, Opsets opsets)
{
    for (int i = 0; i < opsets.count; i++) {
        Onnx__OperatorSetIdProto proto = ONNX__OPERATOR_SET_ID_PROTO__INIT;
        proto.has_domain = proto.has_version = true;
        proto.domain = saver_text(saver, opsets.items[i].domain);
        proto.version = opsets.items[i].version;
        Opened opened = splice_begin(saver->splice, number);
        splice_pack(saver->splice, &proto.base);
        splice_end(saver->splice, opened);
    }
}

static void save_names(Saver *saver, uint32_t number, ValueInfos infos)
{
    for (int i = 0; i < infos.count; i++) {
        const ValueInfo *info = &infos.items[i];
        const Tensor *tensor = view_tensor(saver->view, info->tensor);
        if (span_is_new(info->span) || saver_renamed(saver, info->tensor) || info->name != tensor->name)
            splice_string(saver->splice, number, tensor->name);
        else
            splice_message(saver->splice, number, info->span);
    }
}

static void save_function(Saver *saver, ScopeId id)
{
    const Scope *scope = view_scope(saver->view, id);
    FieldSet lists = FIELD(IN_FUNCTION_INPUT) | FIELD(IN_FUNCTION_OUTPUT) | FIELD(IN_FUNCTION_NODE) |
                     FIELD(IN_FUNCTION_VALUE_INFO) | changed_opsets(saver, id, IN_FUNCTION_OPSET);
    Opened opened = splice_begin(saver->splice, IN_MODEL_FUNCTION);
    for (Rewrite rewrite = splice_rewrite(saver->splice, scope->span, lists); splice_next(&rewrite);) {
        if (rewrite.number == IN_FUNCTION_NODE)
            save_nodes(saver, rewrite.number, scope);
        else if (rewrite.number == IN_FUNCTION_VALUE_INFO)
            save_value_infos(saver, rewrite.number, id, INFO_INTERMEDIATE);
        else if (rewrite.number == IN_FUNCTION_OPSET)
            save_opsets(saver, rewrite.number, scope->opsets);
        else
            save_names(saver, rewrite.number,
                       rewrite.number == IN_FUNCTION_INPUT ? scope->inputs : scope->outputs);
    }
    splice_end(saver->splice, opened);
}

static void save_functions(Saver *saver)
{
    for (ScopeId id = 0; id < saver->view->scopes.count; id++)
        if (view_scope(saver->view, id)->kind == SCOPE_FUNCTION && !view_scope(saver->view, id)->removed)
            save_function(saver, id);
}

static void save_metadata(Saver *saver)
{
    for (int i = 0; i < saver->model->metadata.count; i++) {
        Opened opened = splice_begin(saver->splice, IN_MODEL_METADATA);
        splice_string(saver->splice, IN_ENTRY_KEY, saver->model->metadata.items[i].key);
        splice_string(saver->splice, IN_ENTRY_VALUE, saver->model->metadata.items[i].value);
        splice_end(saver->splice, opened);
    }
}

void save_model(Saver *saver)
{
    Span whole = {0, saver->model->size};
    if (!saver->view->patch && !saver->options->retype && !saver->options->excerpt) {
        splice_copy(saver->splice, whole);
        return;
    }
    saver->recorded = NEW_ARRAY(saver->arena, bool, saver->view->tensors.count);
    FieldSet parts = FIELD(IN_MODEL_GRAPH) | FIELD(IN_MODEL_FUNCTION) |
                     changed_opsets(saver, MAIN_SCOPE, IN_MODEL_OPSET) |
                     (saver->model->metadata_edited ? FIELD(IN_MODEL_METADATA) : 0) |
                     (saver->model->ir_version_edited ? FIELD(IN_MODEL_IR_VERSION) : 0) |
                     (saver->options->excerpt ? FIELD(IN_MODEL_TRAINING) : 0);
    for (Rewrite rewrite = splice_rewrite(saver->splice, whole, parts); splice_next(&rewrite);) {
        if (rewrite.number == IN_MODEL_GRAPH)
            save_graph(saver, rewrite.number, MAIN_SCOPE);
        else if (rewrite.number == IN_MODEL_OPSET)
            save_opsets(saver, rewrite.number, view_scope(saver->view, MAIN_SCOPE)->opsets);
        else if (rewrite.number == IN_MODEL_FUNCTION)
            save_functions(saver);
        else if (rewrite.number == IN_MODEL_METADATA)
            save_metadata(saver);
        else if (rewrite.number == IN_MODEL_IR_VERSION)
            splice_integer(saver->splice, rewrite.number, saver->model->ir_version);
    }
}

ProtobufCBinaryData saver_text(const Saver *saver, const char *string)
{
    Text text = {.arena = saver->arena};
    string_to_bytes(&text, string);
    return (ProtobufCBinaryData){text.count, (uint8_t *)text.items};
}
