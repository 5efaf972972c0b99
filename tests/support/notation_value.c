/* The notation's types and tensors. */
#include <math.h>
#include <string.h>

#include "file/fields.h"
#include "file/payload.h"
#include "tests/support/notation_parser.h"

typedef VECTOR(Number) Numbers;

bool parse_element(Parser *parser, ElementType *element)
{
    const char *start = parser->at;
    *element = ELEMENT_UNKNOWN;
    if (scan_accept(parser, "?"))
        return true;
    if (scan_at_name(parser) && scan_peek(parser) != '"')
        *element = element_from_name(word_string(scan_name(parser)));
    if (*element == ELEMENT_UNKNOWN)
        parser->at = start;
    return *element != ELEMENT_UNKNOWN;
}

bool at_type(Parser *parser)
{
    const char *start = parser->at;
    ElementType element;
    bool found = parse_element(parser, &element) || scan_accept(parser, "seq<") ||
                 scan_accept(parser, "map<") || scan_accept(parser, "optional<") ||
                 scan_accept(parser, "sparse<");
    parser->at = start;
    return found;
}

/* Everything up to the comma or bracket that ends the dim. */
static Word scan_dim_name(Parser *parser)
{
    if (scan_peek(parser) == '"')
        return scan_name(parser);
    const char *start = parser->at;
    for (int depth = 0; *parser->at && (depth || !strchr(",]", *parser->at)); parser->at++)
        depth += (*parser->at == '(') - (*parser->at == ')');
    return word_of(parser, arena_substring(parser->arena, start, parser->at - start));
}

static Onnx__TensorShapeProto__Dimension *parse_dim(Parser *parser)
{
    Onnx__TensorShapeProto__Dimension *dim = MESSAGE(parser, tensor_shape_proto__dimension);
    const char *start = parser->at;
    Number number;
    if (scan_number(parser, &number) && strchr(",]", scan_peek(parser))) {
        dim->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
        dim->dim_value = number.integer;
        return dim;
    }
    parser->at = start;
    if (!scan_accept(parser, "?")) {
        dim->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
        dim->dim_param = scan_dim_name(parser);
    }
    return dim;
}

static ElementType expect_element(Parser *parser)
{
    ElementType element;
    if (!parse_element(parser, &element))
        scan_fail(parser, "an element type");
    return element;
}

static Onnx__TypeProto__Tensor *parse_tensor_type(Parser *parser)
{
    Onnx__TypeProto__Tensor *tensor = MESSAGE(parser, type_proto__tensor);
    tensor->elem_type = expect_element(parser);
    tensor->has_elem_type = tensor->elem_type != ELEMENT_UNKNOWN;
    if (scan_peek(parser) != '[')
        return tensor;
    tensor->shape = MESSAGE(parser, tensor_shape_proto);
    for (int i = 0; scan_list(parser, "[]", i); i++)
        APPEND(parser, tensor->shape, dim, parse_dim(parser));
    return tensor;
}

static Onnx__TypeProto__Holder *parse_holder(Parser *parser)
{
    Onnx__TypeProto__Holder *holder = MESSAGE(parser, type_proto__holder);
    holder->elem_type = parse_type(parser);
    return holder;
}

Onnx__TypeProto *parse_type(Parser *parser)
{
    Onnx__TypeProto *type = MESSAGE(parser, type_proto);
    if (scan_accept(parser, "seq<")) {
        type->sequence_type = parse_holder(parser);
    } else if (scan_accept(parser, "optional<")) {
        type->optional_type = parse_holder(parser);
    } else if (scan_accept(parser, "sparse<")) {
        type->sparse_tensor_type = parse_tensor_type(parser);
    } else if (scan_accept(parser, "map<")) {
        type->map_type = MESSAGE(parser, type_proto__map);
        SET(type->map_type, key_type, expect_element(parser));
        scan_expect(parser, ",");
        type->map_type->value_type = parse_type(parser);
    } else {
        type->tensor_type = parse_tensor_type(parser);
        return type;
    }
    scan_expect(parser, ">");
    return type;
}

bool at_constant(Parser *parser)
{
    const char *start = parser->at;
    Number number;
    bool found = scan_peek(parser) == '[' || scan_number(parser, &number) || scan_keyword(parser, "weight") ||
                 scan_keyword(parser, "typed") || scan_accept(parser, "external(") ||
                 scan_accept(parser, "sparse(");
    if (!found && at_type(parser)) {
        parse_type(parser);
        found = scan_peek(parser) == '{';
    }
    parser->at = start;
    return found;
}

static uint16_t half_bits(double real)
{
    uint16_t sign = signbit(real) ? 0x8000 : 0;
    if (isnan(real) || fabs(real) > 65504)
        return sign | (isnan(real) ? 0x7E00 : 0x7C00);
    int exponent = fabs(real) < 0x1p-14 ? -14 : ilogb(real);
    return sign | (((exponent + 14) << 10) + lrint(ldexp(fabs(real), 10 - exponent)));
}

static uint64_t number_bits(ElementType element, Number number)
{
    float narrow = number.real;
    uint32_t narrow_bits;
    uint64_t wide_bits;
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    memcpy(&wide_bits, &number.real, sizeof wide_bits);
    switch (element) {
    case ELEMENT_FLOAT32:
        return narrow_bits;
    case ELEMENT_BFLOAT16:
        return narrow_bits >> 16;
    case ELEMENT_FLOAT64:
        return wide_bits;
    case ELEMENT_FLOAT16:
        return half_bits(number.real);
    default:
        return number.integer;
    }
}

static Number random_number(Parser *parser)
{
    parser->random = parser->random * 1664525U + 1013904223U;
    return (Number){.is_real = true, .real = ((int)(parser->random >> 22) - 512) / 2048.0};
}

static void fill_raw(Parser *parser, Onnx__TensorProto *tensor, Numbers values, int64_t count)
{
    ElementType element = tensor->data_type;
    bool random = !values.count && (element == ELEMENT_FLOAT32 || element == ELEMENT_FLOAT64);
    int bits = element_bits(element);
    size_t length = (count * bits + 7) / 8;
    uint8_t *raw = NEW_ARRAY(parser->arena, uint8_t, length);
    for (int64_t i = 0; (random || values.count) && bits <= 64 && i < count; i++) {
        uint64_t value =
            number_bits(element, random ? random_number(parser) : values.items[i % values.count]);
        if (bits < 8)
            raw[i * bits / 8] |= (value & ((1U << bits) - 1)) << (i * bits % 8);
        for (int j = 0; j < bits / 8; j++)
            raw[i * (bits / 8) + j] = value >> 8 * j;
    }
    SET(tensor, raw_data, ((Word){length, raw}));
}

static void move_to_typed_field(Parser *parser, Onnx__TensorProto *tensor)
{
    ElementType element = tensor->data_type;
    Encoding encoding = payload_encoding(element);
    ElementType entry = element_is_integer(element) && element_bits(element) >= 8 ? element
                        : encoding.unit == 1                                      ? ELEMENT_UINT8
                                                                                  : ELEMENT_UINT16;
    const uint8_t *raw = tensor->raw_data.data;
    for (size_t i = 0; i * encoding.unit < tensor->raw_data.len; i++) {
        if (encoding.field == IN_TENSOR_FLOATS)
            APPEND(parser, tensor, float_data, payload_real(ELEMENT_FLOAT32, raw, i));
        else if (encoding.field == IN_TENSOR_DOUBLES)
            APPEND(parser, tensor, double_data, payload_real(ELEMENT_FLOAT64, raw, i));
        else if (encoding.field == IN_TENSOR_INT64S)
            APPEND(parser, tensor, int64_data, payload_integer(entry, raw, i));
        else if (encoding.field == IN_TENSOR_UINT64S)
            APPEND(parser, tensor, uint64_data, payload_integer(entry, raw, i));
        else
            APPEND(parser, tensor, int32_data, payload_integer(entry, raw, i));
    }
    tensor->has_raw_data = false;
}

static Numbers parse_numbers(Parser *parser, const char *brackets)
{
    Numbers numbers = {0};
    for (int i = 0; scan_list(parser, brackets, i); i++) {
        Number number;
        if (!scan_number(parser, &number))
            scan_fail(parser, "a number");
        PUSH(parser->arena, numbers, number);
    }
    return numbers;
}

static Onnx__TensorProto *tensor_of_numbers(Parser *parser, Numbers numbers, bool scalar)
{
    Onnx__TensorProto *tensor = MESSAGE(parser, tensor_proto);
    SET(tensor, data_type, ELEMENT_INT64);
    for (int i = 0; i < numbers.count; i++)
        if (numbers.items[i].is_real)
            tensor->data_type = ELEMENT_FLOAT32;
    if (!scalar)
        APPEND(parser, tensor, dims, numbers.count);
    fill_raw(parser, tensor, numbers, numbers.count);
    return tensor;
}

/* The element type and the dims. `count` is -1 if there are no brackets. */
static Onnx__TensorProto *parse_head(Parser *parser, int64_t *count)
{
    Onnx__TensorProto *tensor = MESSAGE(parser, tensor_proto);
    SET(tensor, data_type, expect_element(parser));
    *count = -1;
    if (scan_peek(parser) != '[')
        return tensor;
    *count = 1;
    for (int i = 0; scan_list(parser, "[]", i); i++) {
        APPEND(parser, tensor, dims, scan_integer(parser));
        if (tensor->dims[i] < 0 || __builtin_mul_overflow(*count, tensor->dims[i], count))
            *count = 0;
    }
    return tensor;
}

static void parse_values(Parser *parser, Onnx__TensorProto *tensor, int64_t count)
{
    bool listed = scan_peek(parser) == '{';
    int64_t given;
    if (tensor->data_type == ELEMENT_STRING) {
        for (int i = 0; listed ? scan_list(parser, "{}", i) : i < count; i++)
            APPEND(parser, tensor, string_data, listed ? scan_name(parser) : word_of(parser, ""));
        given = tensor->n_string_data;
    } else {
        Numbers values = listed ? parse_numbers(parser, "{}") : (Numbers){0};
        given = values.count;
        fill_raw(parser, tensor, values, count >= 0 && (!listed || given == 1) ? count : given);
    }
    if (count < 0)
        APPEND(parser, tensor, dims, given);
}

static void add_entry(Parser *parser, Onnx__TensorProto *tensor, const char *key, Word value)
{
    Onnx__StringStringEntryProto *entry = MESSAGE(parser, string_string_entry_proto);
    SET(entry, key, word_of(parser, key));
    SET(entry, value, value);
    APPEND(parser, tensor, external_data, entry);
}

static Onnx__TensorProto *parse_external(Parser *parser)
{
    Word location = scan_name(parser), offset = scan_accept(parser, ",") ? scan_name(parser) : (Word){0};
    scan_expect(parser, ")");
    int64_t count;
    Onnx__TensorProto *tensor = parse_head(parser, &count);
    SET(tensor, data_location, LOCATION_EXTERNAL);
    add_entry(parser, tensor, "location", location);
    if (offset.len)
        add_entry(parser, tensor, "offset", offset);
    Text length = {.arena = parser->arena};
    text_append_integer(&length, (count * element_bits(tensor->data_type) + 7) / 8);
    add_entry(parser, tensor, "length", word_of(parser, text_string(&length)));
    return tensor;
}

static Onnx__SparseTensorProto *parse_sparse(Parser *parser)
{
    int64_t count;
    Onnx__SparseTensorProto *sparse = MESSAGE(parser, sparse_tensor_proto);
    sparse->indices = tensor_of_numbers(parser, parse_numbers(parser, "()"), false);
    sparse->values = parse_head(parser, &count);
    sparse->dims = sparse->values->dims;
    sparse->n_dims = sparse->values->n_dims;
    sparse->values->n_dims = 0;
    parse_values(parser, sparse->values, -1);
    return sparse;
}

Constant parse_constant(Parser *parser)
{
    if (scan_keyword(parser, "sparse"))
        return (Constant){.sparse = parse_sparse(parser)};
    if (scan_accept(parser, "external("))
        return (Constant){parse_external(parser)};
    scan_keyword(parser, "weight");
    bool typed = scan_keyword(parser, "typed");
    Onnx__TensorProto *tensor;
    Number number;
    if (scan_number(parser, &number)) {
        tensor = tensor_of_numbers(parser, (Numbers){&number, 1, 1}, true);
    } else if (scan_peek(parser) == '[') {
        tensor = tensor_of_numbers(parser, parse_numbers(parser, "[]"), false);
    } else {
        int64_t count;
        tensor = parse_head(parser, &count);
        parse_values(parser, tensor, count);
    }
    if (typed)
        move_to_typed_field(parser, tensor);
    return (Constant){tensor};
}
