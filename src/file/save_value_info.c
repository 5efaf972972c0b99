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

/* If the rank changes, the old axes' denotations are dropped. */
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
static void write_info(Saver *saver, uint32_t number, Span old, const char *name, bool retyped,
                       const Type *type)
{
    FieldSet replaced = (name ? FIELD(IN_VALUE_INFO_NAME) : 0) | (retyped ? FIELD(IN_VALUE_INFO_TYPE) : 0);
    Opened opened = splice_begin(saver->splice, number);
    for (Rewrite rewrite = splice_rewrite(saver->splice, old, replaced); splice_next(&rewrite);) {
        if (rewrite.number == IN_VALUE_INFO_NAME)
            splice_string(saver->splice, IN_VALUE_INFO_NAME, name);
        else if (type)
            save_type(saver, IN_VALUE_INFO_TYPE, type, part_of(saver, old, IN_VALUE_INFO_TYPE));
    }
    splice_end(saver->splice, opened);
}

static const Type *type_to_write(const Saver *saver, ScopeId scope, ValueInfoRole role, const ValueInfo *info)
{
    const SaveOptions *options = saver->options;
    return options->retype ? options->retype(options->context, scope, role, info) : info->type;
}

static bool is_gone(const Saver *saver, ScopeId scope, ValueInfoRole role, const ValueInfo *info)
{
    /* A ValueInfo that named no tensor is dropped if an edit has added a tensor of that name. */
    if (info->tensor == NO_ID)
        return saver->view->patch && view_find_tensor(saver->view, scope, info->name) != NO_ID;
    const Tensor *tensor = view_tensor(saver->view, info->tensor);
    return tensor->removed || (role == INFO_INPUT && tensor->scope != scope);
}

/* `as_loaded` is whether the ValueInfo itself is the model's, so that its name and type are the file's. */
static void save_info(Saver *saver, uint32_t number, ScopeId scope, ValueInfoRole role, const ValueInfo *info,
                      bool as_loaded)
{
    if (is_gone(saver, scope, role, info))
        return;
    const Tensor *tensor = info->tensor == NO_ID ? NULL : view_tensor(saver->view, info->tensor);
    if (tensor && tensor->scope == scope)
        saver->recorded[info->tensor] = true;
    const Type *type = type_to_write(saver, scope, role, info);
    if (!type && role == INFO_INTERMEDIATE && saver->options->retype)
        return;
    const char *name = tensor ? tensor->name : info->name;
    bool same_name = as_loaded && strcmp(name, info->name) == 0;
    write_info(saver, number, info->span, same_name ? NULL : name,
               !as_loaded || !type_equal(type, info->type), type);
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
        write_info(saver, number, (Span){0}, tensor->name, true, &type);
    }
}

static void offer_record(Saver *saver, uint32_t number, ScopeId scope, TensorId id)
{
    ValueInfo info = {.name = view_tensor(saver->view, id)->name, .tensor = id};
    const Type *type = type_to_write(saver, scope, INFO_INTERMEDIATE, &info);
    /* Of two tensors with one name, a ValueInfo would describe the last. */
    if (type && view_find_tensor(saver->view, scope, info.name) == id)
        write_info(saver, number, info.span, info.name, true, type);
}

static void offer_infos(Saver *saver, uint32_t number, ScopeId scope)
{
    Ids nodes = view_scope(saver->view, scope)->nodes;
    for (int i = 0; i < nodes.count; i++) {
        const Node *node = view_node(saver->view, nodes.items[i]);
        for (int k = 0; !node->removed && k < node->output_count; k++)
            if (node->outputs[k] != NO_ID && !saver->recorded[node->outputs[k]])
                offer_record(saver, number, scope, node->outputs[k]);
    }
}

static ValueInfos infos_of(const Scope *scope, ValueInfoRole role)
{
    return role == INFO_INPUT ? scope->inputs : role == INFO_OUTPUT ? scope->outputs : scope->value_info;
}

void save_value_infos(Saver *saver, uint32_t number, ScopeId scope, ValueInfoRole role)
{
    ValueInfos infos = infos_of(view_scope(saver->view, scope), role);
    bool as_loaded = infos.items == infos_of(&saver->model->scopes.items[scope], role).items;
    for (int i = 0; i < infos.count; i++)
        save_info(saver, number, scope, role, &infos.items[i], as_loaded);
    if (role == INFO_INPUT && saver->model->ir_version <= LAST_IR_WITH_LISTED_INITIALIZERS)
        list_new_initializers(saver, number, scope);
    if (role == INFO_INTERMEDIATE && saver->options->retype)
        offer_infos(saver, number, scope);
}
