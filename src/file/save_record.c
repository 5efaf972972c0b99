/* Saving a scope's inputs, outputs and value_info. A rewritten type keeps its denotations. */
#include <string.h>

#include "file/saver.h"

/* Up to this IR version every initializer has to be listed as an input. */
enum { LAST_IR_WITH_LISTED_INITIALIZERS = 3 };

/* The body of the field that counts, or a new span. */
static Span part_of(const Saver *saver, Span message, uint32_t number)
{
    Field field;
    return wire_last(saver->model->bytes, message, number, &field) && field.type == WIRE_BYTES ? field.body
                                                                                               : (Span){0};
}

static void save_dim(Saver *saver, DeclaredDim dim, Span old)
{
    Opened opened = splice_begin(saver->splice, IN_SHAPE_DIM);
    for (Rewrite rewrite = splice_rewrite(saver->splice, old, FIELD(IN_DIM_SIZE) | FIELD(IN_DIM_NAME));
         splice_next(&rewrite);) {
        if (rewrite.number == IN_DIM_SIZE && dim.kind == DECLARED_FIXED)
            splice_integer(saver->splice, IN_DIM_SIZE, dim.size);
        else if (rewrite.number == IN_DIM_NAME && dim.kind == DECLARED_NAMED)
            splice_string(saver->splice, IN_DIM_NAME, dim.name);
    }
    splice_end(saver->splice, opened);
}

static bool next_dim(Wire *wire, Field *field)
{
    while (wire_next(wire, field))
        if (field->number == IN_SHAPE_DIM)
            return true;
    return false;
}

/* With another rank, what the old axes denoted is void. */
static void save_shape(Saver *saver, const Type *type, Span old)
{
    Field field;
    int old_rank = 0;
    for (Wire wire = wire_open(saver->model->bytes, old); next_dim(&wire, &field);)
        old_rank++;
    Wire dims = wire_open(saver->model->bytes, old_rank == type->rank ? old : (Span){0});
    Opened opened = splice_begin(saver->splice, IN_TENSOR_TYPE_SHAPE);
    for (Rewrite rewrite = splice_rewrite(saver->splice, old, FIELD(IN_SHAPE_DIM)); splice_next(&rewrite);)
        for (int i = 0; i < type->rank; i++)
            save_dim(saver, type->dims[i], next_dim(&dims, &field) ? field_body(&field) : (Span){0});
    splice_end(saver->splice, opened);
}

/* The message that is particular to the type's kind. */
static void save_kind(Saver *saver, const Type *type, Span old)
{
    bool tensor = type->kind == TYPE_TENSOR || type->kind == TYPE_SPARSE, map = type->kind == TYPE_MAP;
    uint32_t element = tensor ? IN_TENSOR_TYPE_ELEMENT : map ? IN_MAP_KEY : 0;
    uint32_t rest = tensor ? IN_TENSOR_TYPE_SHAPE : map ? IN_MAP_INNER : IN_HOLDER_INNER;
    FieldSet replaced = type->kind == TYPE_OPAQUE ? 0 : FIELD(element) | FIELD(rest);
    Opened opened = splice_begin(saver->splice, type_field(type->kind));
    for (Rewrite rewrite = splice_rewrite(saver->splice, old, replaced); splice_next(&rewrite);) {
        if (rewrite.number == element && element && type->element != ELEMENT_UNKNOWN)
            splice_integer(saver->splice, element, type->element);
        else if (rewrite.number == rest && tensor && type->rank != UNKNOWN_RANK)
            save_shape(saver, type, part_of(saver, old, rest));
        else if (rewrite.number == rest && !tensor && type->inner)
            save_type(saver, rest, type->inner, part_of(saver, old, rest));
    }
    splice_end(saver->splice, opened);
}

void save_type(Saver *saver, uint32_t number, const Type *type, Span old)
{
    FieldSet kinds = FIELD(IN_TYPE_TENSOR) | FIELD(IN_TYPE_SEQUENCE) | FIELD(IN_TYPE_MAP) |
                     FIELD(IN_TYPE_OPAQUE) | FIELD(IN_TYPE_SPARSE) | FIELD(IN_TYPE_OPTIONAL);
    Opened opened = splice_begin(saver->splice, number);
    for (Rewrite rewrite = splice_rewrite(saver->splice, old, kinds); splice_next(&rewrite);)
        if (rewrite.number == type_field(type->kind))
            save_kind(saver, type, part_of(saver, old, rewrite.number));
    splice_end(saver->splice, opened);
}

/* Without a name it keeps the one that it has. */
static void write_record(Saver *saver, uint32_t number, Span old, const char *name, bool retyped,
                         const Type *type)
{
    FieldSet replaced = (name ? FIELD(IN_RECORD_NAME) : 0) | (retyped ? FIELD(IN_RECORD_TYPE) : 0);
    Opened opened = splice_begin(saver->splice, number);
    for (Rewrite rewrite = splice_rewrite(saver->splice, old, replaced); splice_next(&rewrite);) {
        if (rewrite.number == IN_RECORD_NAME)
            splice_string(saver->splice, IN_RECORD_NAME, name);
        else if (type)
            save_type(saver, IN_RECORD_TYPE, type, part_of(saver, old, IN_RECORD_TYPE));
    }
    splice_end(saver->splice, opened);
}

static const Type *type_to_write(const Saver *saver, ScopeId scope, RecordRole role, const Record *record)
{
    const SaveOptions *options = saver->options;
    return options->retype ? options->retype(options->context, scope, role, record) : record->type;
}

static bool is_gone(const Saver *saver, ScopeId scope, RecordRole role, const Record *record)
{
    /* A record of no tensor must not come to describe one that an edit has added. */
    if (record->tensor == NO_ID)
        return saver->view->patch && view_find_tensor(saver->view, scope, record->name) != NO_ID;
    const Tensor *tensor = view_tensor(saver->view, record->tensor);
    return tensor->removed || (role == RECORD_INPUT && tensor->scope != scope);
}

/* `as_loaded` is whether the record itself is the model's, so that its name and type are the file's. */
static void save_record(Saver *saver, uint32_t number, ScopeId scope, RecordRole role, const Record *record,
                        bool as_loaded)
{
    if (is_gone(saver, scope, role, record))
        return;
    const Tensor *tensor = record->tensor == NO_ID ? NULL : view_tensor(saver->view, record->tensor);
    if (tensor && tensor->scope == scope)
        saver->recorded[record->tensor] = true;
    const Type *type = type_to_write(saver, scope, role, record);
    if (!type && role == RECORD_INTERMEDIATE && saver->options->retype)
        return;
    const char *name = tensor ? tensor->name : record->name;
    bool same_name = as_loaded && strcmp(name, record->name) == 0;
    write_record(saver, number, record->span, same_name ? NULL : name,
                 !as_loaded || !type_equal(type, record->type), type);
}

static void list_new_initializers(Saver *saver, uint32_t number, ScopeId scope)
{
    Ids ids = view_scope(saver->view, scope)->initializers;
    for (int i = 0; i < ids.count; i++) {
        TensorId id = ids.items[i];
        const Tensor *tensor = view_tensor(saver->view, id);
        const Tensor *old = id < saver->model->tensors.count ? &saver->model->tensors.items[id] : NULL;
        if (saver->recorded[id] || tensor->removed || !tensor->data ||
            (old && old->data && old->scope == scope))
            continue;
        DeclaredDim *dims = NEW_ARRAY(saver->arena, DeclaredDim, tensor->data->rank);
        for (int k = 0; k < tensor->data->rank; k++)
            dims[k] = (DeclaredDim){.kind = DECLARED_FIXED, .size = tensor->data->dims[k]};
        Type type = {TYPE_TENSOR, tensor->data->element, tensor->data->rank, dims};
        write_record(saver, number, (Span){0}, tensor->name, true, &type);
    }
}

static void offer_record(Saver *saver, uint32_t number, ScopeId scope, TensorId id)
{
    Record record = {.name = view_tensor(saver->view, id)->name, .tensor = id};
    const Type *type = type_to_write(saver, scope, RECORD_INTERMEDIATE, &record);
    /* Of two tensors with one name, a record would describe the last. */
    if (type && view_find_tensor(saver->view, scope, record.name) == id)
        write_record(saver, number, record.span, record.name, true, type);
}

static void offer_records(Saver *saver, uint32_t number, ScopeId scope)
{
    Ids nodes = view_scope(saver->view, scope)->nodes;
    for (int i = 0; i < nodes.count; i++) {
        const Node *node = view_node(saver->view, nodes.items[i]);
        for (int k = 0; !node->removed && k < node->output_count; k++)
            if (node->outputs[k] != NO_ID && !saver->recorded[node->outputs[k]])
                offer_record(saver, number, scope, node->outputs[k]);
    }
}

static Records records_of(const Scope *scope, RecordRole role)
{
    return role == RECORD_INPUT ? scope->inputs : role == RECORD_OUTPUT ? scope->outputs : scope->records;
}

void save_records(Saver *saver, uint32_t number, ScopeId scope, RecordRole role)
{
    Records records = records_of(view_scope(saver->view, scope), role);
    bool as_loaded = records.items == records_of(&saver->model->scopes.items[scope], role).items;
    for (int i = 0; i < records.count; i++)
        save_record(saver, number, scope, role, &records.items[i], as_loaded);
    if (role == RECORD_INPUT && saver->model->ir_version <= LAST_IR_WITH_LISTED_INITIALIZERS)
        list_new_initializers(saver, number, scope);
    if (role == RECORD_INTERMEDIATE && saver->options->retype)
        offer_records(saver, number, scope);
}
