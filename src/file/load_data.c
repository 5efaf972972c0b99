/* From a TensorProto or SparseTensorProto to a Data. The payload stays where it lies, unread. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/guard.h"
#include "base/limits.h"
#include "file/external.h"
#include "file/loader.h"
#include "file/payload.h"

static void set_dims(Loader *loader, Data *data, const int64_t *dims, size_t rank)
{
    if (rank > LIMIT_RANK)
        guard_fail("a constant has %zu axes, and the limit is %d", rank, LIMIT_RANK);
    data->rank = rank;
    data->dims = COPY_ARRAY(loader->arena, int64_t, dims, rank);
    bool empty = false, negative = false, overflow = false;
    data->count = 1;
    for (size_t i = 0; i < rank; i++) {
        empty |= dims[i] == 0;
        negative |= dims[i] < 0;
        overflow |= __builtin_mul_overflow(data->count, dims[i], &data->count);
    }
    if (negative || (overflow && !empty))
        data->count = -1;
}

static bool parse_size(const char *text, int64_t *size)
{
    char *end;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    if (errno || end == text || *end || number < 0)
        return false;
    *size = number;
    return true;
}

static bool set_external(Loader *loader, Data *data, const Onnx__TensorProto *proto)
{
    bool sound = true;
    data->place = DATA_EXTERNAL;
    data->location = "";
    data->length = -1;
    for (size_t i = 0; i < proto->n_external_data; i++) {
        const char *key = loader_shared_string(loader, proto->external_data[i]->key);
        ProtobufCBinaryData value = proto->external_data[i]->value;
        if (strcmp(key, "location") == 0)
            data->location = loader_shared_string(loader, value);
        else if (strcmp(key, "offset") == 0)
            sound &= parse_size(loader_string(loader, value), &data->offset);
        else if (strcmp(key, "length") == 0)
            sound &= parse_size(loader_string(loader, value), &data->length);
    }
    external_note(loader->model, data->location);
    /* ONNX Runtime takes a length of 0 for none. */
    return sound && (data->length <= 0 || payload_size(data) < 0 || data->length == payload_size(data));
}

Span loader_tensor_name(const Loader *loader, Span tensor)
{
    Span name = {0};
    Field field;
    for (Wire wire = wire_open(loader->model->bytes, tensor); wire_next(&wire, &field);)
        if (field.number == IN_TENSOR_NAME && field.type == WIRE_BYTES)
            name = field.body;
    return name;
}

bool load_data(Loader *loader, Span span, Data *data)
{
    const FieldSet light = FIELD(IN_TENSOR_DIMS) | FIELD(IN_TENSOR_ELEMENT) | FIELD(IN_TENSOR_EXTERNAL) |
                           FIELD(IN_TENSOR_LOCATION);
    source_visit(loader->model->source, span.offset);
    source_visit(loader->model->source, span.offset + span.length);
    const Onnx__TensorProto *proto =
        loader_decode_cached(loader, &onnx__tensor_proto__descriptor, span, light);
    *data = (Data){.place = DATA_IN_FILE, .element = proto->data_type, .span = span};
    set_dims(loader, data, proto->dims, proto->n_dims);
    bool sound = proto->data_location != LOCATION_EXTERNAL || set_external(loader, data, proto);
    return sound && payload_fits(loader->model->bytes, data);
}

bool load_sparse_data(Loader *loader, Span span, Data *data)
{
    const uint8_t *bytes = loader->model->bytes;
    const Onnx__SparseTensorProto *proto =
        loader_decode(loader, &onnx__sparse_tensor_proto__descriptor, span, FIELD(IN_SPARSE_DIMS));
    Data *values = NEW(loader->arena, Data), *indices = NEW(loader->arena, Data);
    *data = (Data){.place = DATA_SPARSE, .span = span, .values = values, .indices = indices};
    set_dims(loader, data, proto->dims, proto->n_dims);
    bool indices_sound = load_data(loader, wire_only(bytes, span, IN_SPARSE_INDICES), indices);
    bool values_sound = load_data(loader, wire_only(bytes, span, IN_SPARSE_VALUES), values);
    data->element = values->element;
    if (!values_sound || data->count < 0)
        return false;
    return !values->count || (indices_sound && indices->rank && indices->dims[0] == values->count);
}
