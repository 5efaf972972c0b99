/* The encodings of elements: which field holds them, how long they are and what their bits mean. */
#include "file/payload.h"

#include <math.h>
#include <string.h>

#include "file/fields.h"

/* Varints are counted up to this length; of a longer run only the bounds are checked. */
enum { COUNTED_BYTES = 4096 };

Encoding payload_encoding(ElementType element)
{
    switch (element) {
    case ELEMENT_FLOAT32:
    case ELEMENT_COMPLEX64:
        return (Encoding){IN_TENSOR_FLOATS, WIRE_FIXED32, 4};
    case ELEMENT_FLOAT64:
    case ELEMENT_COMPLEX128:
        return (Encoding){IN_TENSOR_DOUBLES, WIRE_FIXED64, 8};
    case ELEMENT_INT64:
        return (Encoding){IN_TENSOR_INT64S, WIRE_VARINT, 8};
    case ELEMENT_UINT32:
    case ELEMENT_UINT64:
        return (Encoding){IN_TENSOR_UINT64S, WIRE_VARINT, element_bits(element) / 8};
    case ELEMENT_STRING:
        return (Encoding){IN_TENSOR_STRINGS, WIRE_BYTES, 0};
    default:
        return (Encoding){element_bits(element) ? IN_TENSOR_INT32S : 0, WIRE_VARINT,
                          (element_bits(element) + 7) / 8};
    }
}

int64_t payload_size(const Data *data)
{
    int bits = element_bits(data->element);
    if (!bits || data->count < 0 || data->count > (INT64_MAX - 7) / bits)
        return -1;
    return (data->count * bits + 7) / 8;
}

typedef struct {
    int64_t least, most;
} Range;

static Range count_entries(const uint8_t *bytes, const Field *field, WireType entry)
{
    int64_t length = field->body.length, count = 0;
    if (field->type == entry)
        return (Range){1, 1};
    if (field->type != WIRE_BYTES)
        return (Range){0, 0};
    if (entry != WIRE_VARINT)
        count = length / (entry == WIRE_FIXED32 ? 4 : 8);
    else if (length > COUNTED_BYTES)
        return (Range){length / VARINT_MAX_BYTES, length};
    else
        for (int64_t i = 0; i < length; i++)
            count += bytes[field->body.offset + i] < 0x80;
    return (Range){count, count};
}

bool payload_fits(const uint8_t *bytes, const Data *data)
{
    Encoding encoding = payload_encoding(data->element);
    int64_t size = payload_size(data), raw = -1;
    if (data->count < 0 || (encoding.unit && size < 0) || data->element == ELEMENT_UNKNOWN)
        return false;
    if (!encoding.field || data->place == DATA_EXTERNAL)
        return true;
    Range entries = {0, 0};
    Field field;
    for (Wire wire = wire_open(bytes, data->span); wire_next(&wire, &field);) {
        if (field.number == IN_TENSOR_RAW && encoding.unit) {
            raw = field_body(&field).length;
        } else if (field.number == encoding.field) {
            Range more = count_entries(bytes, &field, encoding.type);
            entries = (Range){entries.least + more.least, entries.most + more.most};
        }
    }
    if (raw >= 0)
        return raw == size;
    int64_t wanted = encoding.unit ? size / encoding.unit : data->count;
    return entries.least <= wanted && wanted <= entries.most;
}

static uint64_t bits_at(const uint8_t *raw, int64_t index, int bits)
{
    if (bits < 8)
        return raw[index * bits / 8] >> (index * bits % 8) & ((1U << bits) - 1);
    uint64_t value = 0;
    for (int i = bits / 8 - 1; i >= 0; i--)
        value = value << 8 | raw[index * (bits / 8) + i];
    return value;
}

static double float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double double_of(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A sign, an exponent and a fraction. With `ieee`, the highest exponent means infinity or no number. */
static double small_float(unsigned bits, int exponent_bits, int fraction_bits, int bias, bool ieee)
{
    int highest = (1 << exponent_bits) - 1, exponent = bits >> fraction_bits & highest;
    int fraction = bits & ((1 << fraction_bits) - 1);
    double size = exponent ? ldexp(fraction + (1 << fraction_bits), exponent - bias - fraction_bits)
                           : ldexp(fraction, 1 - bias - fraction_bits);
    if (ieee && exponent == highest)
        size = fraction ? NAN : INFINITY;
    return bits >> (exponent_bits + fraction_bits) ? -size : size;
}

static double real_of(ElementType element, uint64_t bits)
{
    switch (element) {
    case ELEMENT_FLOAT32:
        return float_of(bits);
    case ELEMENT_FLOAT64:
        return double_of(bits);
    case ELEMENT_BFLOAT16:
        return float_of(bits << 16);
    case ELEMENT_FLOAT16:
        return small_float(bits, 5, 10, 15, true);
    case ELEMENT_FLOAT8E4M3FN:
        return (bits & 0x7F) == 0x7F ? NAN : small_float(bits, 4, 3, 7, false);
    case ELEMENT_FLOAT8E4M3FNUZ:
        return bits == 0x80 ? NAN : small_float(bits, 4, 3, 8, false);
    case ELEMENT_FLOAT8E5M2:
        return small_float(bits, 5, 2, 15, true);
    case ELEMENT_FLOAT8E5M2FNUZ:
        return bits == 0x80 ? NAN : small_float(bits, 5, 2, 16, false);
    case ELEMENT_FLOAT4E2M1:
        return small_float(bits, 2, 1, 1, false);
    case ELEMENT_FLOAT8E8M0:
        return bits == 0xFF ? NAN : ldexp(1, (int)bits - 127);
    default:
        return bits;
    }
}

int64_t payload_integer(ElementType element, const uint8_t *raw, int64_t index)
{
    if (!element_is_integer(element)) {
        double real = payload_real(element, raw, index);
        if (isnan(real))
            return 0;
        return real >= 0x1p63 ? INT64_MAX : real <= -0x1p63 ? INT64_MIN : (int64_t)real;
    }
    int bits = element_bits(element);
    uint64_t value = bits_at(raw, index, bits);
    if (element == ELEMENT_BOOL)
        return value != 0;
    uint64_t sign = element_is_signed(element) ? (uint64_t)1 << (bits - 1) : 0;
    return (value ^ sign) - sign;
}

double payload_real(ElementType element, const uint8_t *raw, int64_t index)
{
    if (element == ELEMENT_COMPLEX64 || element == ELEMENT_COMPLEX128) {
        ElementType part = element == ELEMENT_COMPLEX64 ? ELEMENT_FLOAT32 : ELEMENT_FLOAT64;
        /* hypot itself would be the only call that needs glibc 2.35. */
        return hypotl(payload_real(part, raw, 2 * index), payload_real(part, raw, 2 * index + 1));
    }
    if (element_is_signed(element))
        return payload_integer(element, raw, index);
    return real_of(element, bits_at(raw, index, element_bits(element)));
}
