#include "rewrite/builder.h"

#include <string.h>

#include "file/data.h"
#include "schema/schema.h"

int64_t builder_opset(Builder builder)
{
    int64_t opset = view_opset(builder.view, view_node(builder.view, builder.before)->scope, "");
    return opset ? opset : schema_latest_opset("");
}

const char *builder_name(Builder builder, const char *stem, const char *suffix)
{
    return CONCATENATE(builder.view->arena, stem, "/", suffix);
}

TensorId build_node(Builder builder, const char *op_type, const char *name, Ids operands,
                    const Attribute *attribute)
{
    TensorId output = patch_add_tensor(builder.view, view_node(builder.view, builder.before)->scope, name);
    patch_add_node(builder.view, builder.before,
                   (Node){.name = view_tensor(builder.view, output)->name,
                          .op_type = op_type,
                          .input_count = operands.count,
                          .inputs = operands.items,
                          .output_count = 1,
                          .outputs = &output,
                          .attribute_count = attribute != NULL,
                          .attributes = attribute});
    return output;
}

Attribute integer_attribute(Arena *arena, const char *name, int64_t value)
{
    return (Attribute){
        .name = name, .kind = ATTRIBUTE_INT, .count = 1, .ints = COPY_ARRAY(arena, int64_t, &value, 1)};
}

TensorId build_cast(Builder builder, const char *name, TensorId tensor, ElementType element)
{
    Attribute to = integer_attribute(builder.view->arena, "to", element);
    return build_node(builder, "Cast", name, OPERANDS(tensor), &to);
}

/* Tensors are stored with the least significant byte first. */
static void store_64_bits(uint8_t *bytes, uint64_t bits)
{
    for (size_t i = 0; i < sizeof bits; i++)
        bytes[i] = bits >> 8 * i;
}

Data *data_of_integers(Arena *arena, int rank, const int64_t *dims, const int64_t *values)
{
    int64_t count = 1;
    for (int i = 0; i < rank; i++)
        count *= dims[i];
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, count * sizeof *values);
    for (int64_t i = 0; i < count; i++)
        store_64_bits(bytes + i * sizeof *values, values[i]);
    Data data = {DATA_IN_MEMORY, ELEMENT_INT64,
                 rank,           COPY_ARRAY(arena, int64_t, dims, rank),
                 count,          .length = count * sizeof *values,
                 .bytes = bytes};
    return COPY_ARRAY(arena, Data, &data, 1);
}

/* Exact for sizes and indices, which stay far below 2^53. */
static const Data *as_doubles(const View *view, const Data *integers)
{
    const int64_t *values = data_integers(view->arena, view->model, integers);
    uint8_t *bytes = NEW_ARRAY(view->arena, uint8_t, integers->length);
    for (int64_t i = 0; values && i < integers->count; i++) {
        uint64_t bits;
        memcpy(&bits, &(double){(double)values[i]}, sizeof bits);
        store_64_bits(bytes + i * sizeof bits, bits);
    }
    Data *doubles = COPY_ARRAY(view->arena, Data, integers, 1);
    doubles->element = ELEMENT_FLOAT64;
    doubles->bytes = bytes;
    return doubles;
}

TensorId build_constant(Builder builder, const char *name, const Data *data)
{
    View *view = builder.view;
    if (view_scope(view, view_node(view, builder.before)->scope)->root == MAIN_SCOPE)
        return patch_add_initializer(view, name, data);
    if (data->element == ELEMENT_INT64 && builder_opset(builder) < OPSET_INTEGER_CONSTANT) {
        TensorId doubles =
            build_constant(builder, builder_name(builder, name, "as_doubles"), as_doubles(view, data));
        return build_cast(builder, name, doubles, ELEMENT_INT64);
    }
    return build_node(builder, "Constant", name, (Ids){0},
                      &(Attribute){.name = "value", .kind = ATTRIBUTE_TENSOR, .count = 1, .tensors = data});
}

TensorId build_integers(Builder builder, const char *name, int count, const int64_t *values)
{
    return build_constant(builder, name, data_of_integers(builder.view->arena, 1, &(int64_t){count}, values));
}

TensorId build_scalar(Builder builder, const char *name, TensorId tensor)
{
    TensorId no_axes = build_integers(builder, "size/no_axes", 0, NULL);
    return build_node(builder, "Reshape", name, OPERANDS(tensor, no_axes), NULL);
}
