/* From a TypeProto to a Type. Models repeat a few types many times, so equal bytes share one. */
#include "base/guard.h"
#include "base/limits.h"
#include "file/loader.h"

static void load_tensor_type(Loader *loader, Span span, Type *type)
{
    wire_only(loader->model->bytes, span, IN_TENSOR_TYPE_SHAPE);
    const Onnx__TypeProto__Tensor *proto =
        loader_decode(loader, &onnx__type_proto__tensor__descriptor, span,
                      FIELD(IN_TENSOR_TYPE_ELEMENT) | FIELD(IN_TENSOR_TYPE_SHAPE));
    type->element = proto->elem_type;
    if (!proto->shape)
        return;
    if (proto->shape->n_dim > LIMIT_RANK)
        guard_fail("a shape has %zu axes, and the limit is %d", proto->shape->n_dim, LIMIT_RANK);
    type->rank = proto->shape->n_dim;
    DeclaredDim *dims = NEW_ARRAY(loader->arena, DeclaredDim, type->rank);
    for (int i = 0; i < type->rank; i++) {
        const Onnx__TensorShapeProto__Dimension *dim = proto->shape->dim[i];
        if (dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE)
            dims[i] = (DeclaredDim){.kind = DECLARED_FIXED, .size = dim->dim_value};
        else if (dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM)
            dims[i] = (DeclaredDim){DECLARED_NAMED, 0, loader_string(loader, dim->dim_param)};
    }
    type->dims = dims;
}

static const Type *load_nested(Loader *loader, Span span, int depth)
{
    if (span_is_new(span))
        return NULL;
    if (depth > LIMIT_NESTING)
        guard_fail("types are nested more than %d deep, which is the limit", LIMIT_NESTING);
    const uint8_t *bytes = loader->model->bytes;
    Type *type = NEW(loader->arena, Type);
    type->rank = UNKNOWN_RANK;
    Span body = {0};
    Field field;
    for (Wire wire = wire_open(bytes, span); wire_next(&wire, &field);) {
        if (type_kind_of_field(field.number) == TYPE_UNKNOWN)
            continue;
        type->kind = type_kind_of_field(field.number);
        body = field_body(&field);
    }
    if (type->kind == TYPE_TENSOR || type->kind == TYPE_SPARSE) {
        load_tensor_type(loader, body, type);
    } else if (type->kind == TYPE_MAP) {
        const Onnx__TypeProto__Map *map =
            loader_decode(loader, &onnx__type_proto__map__descriptor, body, FIELD(IN_MAP_KEY));
        type->element = map->key_type;
        type->inner = load_nested(loader, wire_only(bytes, body, IN_MAP_INNER), depth + 1);
    } else if (type->kind == TYPE_SEQUENCE || type->kind == TYPE_OPTIONAL) {
        type->inner = load_nested(loader, wire_only(bytes, body, IN_HOLDER_INNER), depth + 1);
    }
    return type;
}

const Type *load_type(Loader *loader, Span span)
{
    if (span_is_new(span))
        return NULL;
    MapEntry *entry = map_entry(&loader->type_numbers, loader->model->bytes + span.offset, span.length);
    if (entry->value == MAP_ABSENT) {
        entry->value = loader->types.count;
        PUSH(loader->scratch, loader->types, load_nested(loader, span, 0));
    }
    return loader->types.items[entry->value];
}
