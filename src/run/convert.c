/* Giving a tensor's values another element type, as ONNX's Cast does. */
#include <math.h>
#include <string.h>

#include "file/payload.h"
#include "run/job.h"

/* The nearest float with so many bits of exponent and of fraction, ties to even, in IEEE's layout. */
static uint64_t float_bits(double value, int exponent_bits, int fraction_bits)
{
    int bias = (1 << (exponent_bits - 1)) - 1;
    uint64_t infinity = (uint64_t)(2 * bias + 1) << fraction_bits;
    uint64_t sign = (uint64_t)(signbit(value) != 0) << (exponent_bits + fraction_bits);

    if (!isfinite(value))
        return sign | infinity | (uint64_t)(isnan(value) != 0) << (fraction_bits - 1);
    int exponent = value == 0 || ilogb(value) < 1 - bias ? 1 - bias : ilogb(value);
    /* The leading 1 of a normal number carries into the exponent, and so does rounding up. */
    uint64_t bits = ((uint64_t)(exponent + bias - 1) << fraction_bits) +
                    (uint64_t)rint(ldexp(fabs(value), fraction_bits - exponent));
    return sign | (bits < infinity ? bits : infinity);
}

/* 0 for a type that is not laid out as IEEE's floats are. */
static int exponent_bits(ElementType element)
{
    static const int BITS[ELEMENT_COUNT] = {
        [ELEMENT_FLOAT16] = 5, [ELEMENT_BFLOAT16] = 8, [ELEMENT_FLOAT32] = 8, [ELEMENT_FLOAT64] = 11};

    return element_is_float(element) ? BITS[element] : 0;
}

bool element_is_convertible(ElementType element)
{
    return exponent_bits(element) || (element_is_integer(element) && element_bits(element) >= 8);
}

Array array_convert(Arena *arena, const Array *array, ElementType element)
{
    Array result = *array;
    int bits = element_bits(element), exponent = exponent_bits(element);

    if (element == array->element)
        return result;
    result.element = element;
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, array_size(&result));
    for (int64_t i = 0; i < array->count; i++) {
        double real = payload_real(array->element, array->bytes, i);
        uint64_t value = exponent ? float_bits(real, exponent, bits - exponent - 1)
                         : element == ELEMENT_BOOL
                             ? real != 0
                             : (uint64_t)payload_integer(array->element, array->bytes, i);
        for (int byte = 0; byte < bits / 8; byte++)
            bytes[i * (bits / 8) + byte] = value >> 8 * byte;
    }
    result.bytes = bytes;
    return result;
}
