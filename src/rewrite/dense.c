#include "rewrite/dense.h"

#include <math.h>
#include <string.h>

#include "file/data.h"

typedef struct {
    int exponent_bits, fraction_bits;
} FloatFormat;

static FloatFormat format_of(ElementType element)
{
    static const FloatFormat formats[ELEMENT_COUNT] = {[ELEMENT_FLOAT16] = {5, 10},
                                                       [ELEMENT_BFLOAT16] = {8, 7},
                                                       [ELEMENT_FLOAT32] = {8, 23},
                                                       [ELEMENT_FLOAT64] = {11, 52}};
    return element < ELEMENT_COUNT ? formats[element] : (FloatFormat){0};
}

bool element_fits_dense(ElementType element)
{
    return format_of(element).fraction_bits || (element_is_integer(element) && element_bits(element) >= 8);
}

double element_epsilon(ElementType element)
{
    return element_is_integer(element) ? 0 : ldexp(1, -format_of(element).fraction_bits);
}

Dense *dense_new(Arena *arena, ElementType element, int rank, const int64_t *dims)
{
    Dense values = {element, rank, COPY_ARRAY(arena, int64_t, dims, rank), 1};
    bool empty = false;
    for (int i = 0; i < rank; i++)
        empty |= !dims[i];
    for (int i = 0; i < rank; i++)
        values.count = empty ? 0 : values.count * dims[i];
    values.items = NEW_ARRAY(arena, double, values.count);
    return COPY_ARRAY(arena, Dense, &values, 1);
}

Dense *dense_of_data(Arena *arena, const Model *model, const Data *data)
{
    if (!element_fits_dense(data->element) || data->count < 0 || data->count > INT32_MAX)
        return NULL;
    Error error = {0};
    DataReader *reader = data_open(arena, model, data, &error);
    Dense *values = reader ? dense_new(arena, data->element, data->rank, data->dims) : NULL;
    for (int done = 0, read; values && done < values->count; done += read)
        if ((read = data_read_reals(reader, values->items + done, values->count - done, &error)) <= 0)
            return NULL;
    return values;
}

static int bias_of(FloatFormat format)
{
    return (1 << (format.exponent_bits - 1)) - 1;
}

/* The power of two of a finite number's leading bit, but no less than that of the least normal number. */
static int exponent_in(FloatFormat format, double number)
{
    int least = 1 - bias_of(format);
    return number != 0 && ilogb(number) > least ? ilogb(number) : least;
}

static double round_to(FloatFormat format, double number)
{
    if (!isfinite(number))
        return number;
    int last_bit = exponent_in(format, number) - format.fraction_bits;
    double rounded = ldexp(nearbyint(ldexp(number, -last_bit)), last_bit);
    return exponent_in(format, rounded) > bias_of(format) ? copysign(INFINITY, number) : rounded;
}

static uint64_t float_bits(FloatFormat format, double number)
{
    uint64_t sign = (uint64_t)(signbit(number) != 0) << (format.exponent_bits + format.fraction_bits);
    if (!isfinite(number))
        return sign | ((UINT64_C(1) << format.exponent_bits) - 1) << format.fraction_bits |
               (uint64_t)(isnan(number) != 0) << (format.fraction_bits - 1);
    /* The leading 1 of a normal number adds the 1 that the exponent lacks. */
    int exponent = exponent_in(format, number);
    return sign | (((uint64_t)(exponent + bias_of(format) - 1) << format.fraction_bits) +
                   (uint64_t)ldexp(fabs(number), format.fraction_bits - exponent));
}

bool dense_round(Dense *values)
{
    ElementType element = values->element;
    FloatFormat format = format_of(element);
    bool is_signed = element_is_signed(element);
    double end = fmin(ldexp(1, element_bits(element) - is_signed), GREATEST_EXACT_INTEGER);
    for (int64_t i = 0; i < values->count; i++) {
        double *item = &values->items[i];
        *item = format.fraction_bits      ? round_to(format, *item)
                : element == ELEMENT_BOOL ? *item != 0
                                          : trunc(*item) + 0.0;
        bool in_range = -end * is_signed <= *item && *item < end;
        if (!format.fraction_bits && (!in_range || *item <= -GREATEST_EXACT_INTEGER))
            return false;
    }
    return true;
}

Data *data_of_dense(Arena *arena, const Dense *values)
{
    FloatFormat format = format_of(values->element);
    int width = element_bits(values->element) / 8;
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, values->count * width);
    for (int64_t i = 0; i < values->count; i++) {
        uint64_t bits =
            format.fraction_bits ? float_bits(format, values->items[i]) : (uint64_t)(int64_t)values->items[i];
        for (int k = 0; k < width; k++)
            bytes[i * width + k] = bits >> 8 * k;
    }
    Data data = {DATA_IN_MEMORY, values->element,
                 values->rank,   COPY_ARRAY(arena, int64_t, values->dims, values->rank),
                 values->count,  .length = values->count * width,
                 .bytes = bytes};
    return COPY_ARRAY(arena, Data, &data, 1);
}

bool dense_is_uniform(const Dense *values)
{
    for (int64_t i = 1; i < values->count; i++)
        if (values->items[i] != values->items[0])
            return false;
    return true;
}

int64_t dense_stride(const Dense *values, int axis)
{
    int64_t stride = values->count != 0;
    for (int i = axis + 1; i < values->rank; i++)
        stride *= values->dims[i];
    return stride;
}

bool dense_differs_along(const Dense *values, int axis)
{
    int64_t stride = dense_stride(values, axis), run = stride * values->dims[axis];
    for (int64_t start = 0; start < values->count; start += run)
        for (int64_t i = start + stride; i < start + run; i++)
            if (values->items[i] != values->items[i - stride])
                return true;
    return false;
}

Cursor cursor_over(Arena *arena, const Dense *operand, const Dense *result)
{
    Cursor cursor = {result->rank, result->dims, NEW_ARRAY(arena, int64_t, result->rank),
                     NEW_ARRAY(arena, int64_t, result->rank)};
    for (int i = 1; i <= operand->rank && i <= result->rank; i++)
        if (operand->dims[operand->rank - i] != 1)
            cursor.steps[result->rank - i] = dense_stride(operand, operand->rank - i);
    return cursor;
}

int64_t cursor_next(Cursor *cursor)
{
    int64_t place = cursor->place;
    for (int axis = cursor->rank - 1; axis >= 0; axis--) {
        cursor->place += cursor->steps[axis];
        if (++cursor->index[axis] < cursor->dims[axis])
            break;
        cursor->place -= cursor->steps[axis] * cursor->dims[axis];
        cursor->index[axis] = 0;
    }
    return place;
}

void dense_broadcast(Arena *arena, Dense *result, const Dense *operand)
{
    Cursor cursor = cursor_over(arena, operand, result);
    for (int64_t i = 0; i < result->count; i++)
        result->items[i] = operand->items[cursor_next(&cursor)];
}

void dense_combine(Arena *arena, Dense *result, double (*function)(double a, double b), const Dense *a,
                   const Dense *b)
{
    Cursor first = cursor_over(arena, a, result), second = cursor_over(arena, b, result);
    for (int64_t i = 0; i < result->count; i++)
        result->items[i] = function(a->items[cursor_next(&first)], b->items[cursor_next(&second)]);
}
