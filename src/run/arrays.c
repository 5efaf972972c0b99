/* Tensors' values: making them up, reading them and cutting samples from them. */
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "file/data.h"
#include "run/job.h"

size_t array_size(const Array *array)
{
    return ((size_t)array->count * element_bits(array->element) + 7) / 8;
}

/* Knuth's 64-bit linear congruential generator; the high bits are the good ones. */
static uint32_t next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return *state >> 32;
}

/* The bits of one element: a float between -1 and 1, or the given integer. */
static uint64_t random_bits(ElementType element, uint32_t random, uint64_t integer)
{
    enum { HALF_SIGN = 0x8000, HALF_EIGHTH = 0x3000, HALF_ONE = 0x3c00 };
    float single = (float)(random >> 8) / (1 << 23) - 1;
    double wide = single;
    uint32_t bits = 0;
    uint64_t wide_bits = 0;

    memcpy(&bits, &single, sizeof bits);
    memcpy(&wide_bits, &wide, sizeof wide_bits);
    switch (element) {
    case ELEMENT_FLOAT32:
        return bits;
    case ELEMENT_FLOAT64:
        return wide_bits;
    case ELEMENT_BFLOAT16:
        return bits >> 16;
    case ELEMENT_FLOAT16:
        return (random >> 16 & HALF_SIGN) | (HALF_EIGHTH + (random >> 8) % (HALF_ONE - HALF_EIGHTH));
    default:
        return element_is_integer(element) ? integer : 0;
    }
}

const Type *fed_tensor(const Type *type)
{
    if (type && type->kind == TYPE_OPTIONAL)
        type = type->inner;
    if (type && (type->kind == TYPE_SEQUENCE || type->kind == TYPE_MAP))
        type = type->inner;
    return type && type->kind == TYPE_TENSOR ? type : NULL;
}

/* As for a padded batch: each row of a matrix ends in one more 0 than the row before, and starts with 1. */
static bool mask_bit(const Array *array, int64_t position)
{
    if (array->rank != 2)
        return true;
    int64_t length = array->dims[1];
    return position % length < length - position / length % length;
}

Array array_generate(Arena *arena, const Analysis *analysis, TensorId input, int rank, const int64_t *dims,
                     bool varied)
{
    const Tensor *tensor = view_tensor(analysis->view, input);
    Array array = {input, fed_tensor(tensor->declared)->element, rank, dims, 1};
    size_t width = element_bits(array.element) / 8;
    uint64_t state = input;

    for (int axis = 0; axis < rank; axis++)
        if (__builtin_mul_overflow(array.count, dims[axis], &array.count) || array.count > LIMIT_RUN_ELEMENTS)
            guard_fail("input %s is too large to make up data for: declare smaller sizes with --input",
                       tensor->name);
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, array_size(&array));
    array.bytes = bytes;
    bool is_mask = strstr(tensor->name, "mask");
    uint32_t allowed = integers_allowed(analysis, input);
    for (int64_t i = 0; width <= sizeof(uint64_t) && i < array.count; i++) {
        uint32_t random = next_random(&state);
        uint64_t integer = !varied ? 1 : is_mask ? mask_bit(&array, i) : (uint64_t)random * allowed >> 32;
        uint64_t bits = random_bits(array.element, random, integer);
        for (size_t byte = 0; byte < width; byte++)
            bytes[i * width + byte] = bits >> 8 * byte;
    }
    return array;
}

Data array_data(const Array *array)
{
    return (Data){DATA_IN_MEMORY,       array->element, array->rank,
                  array->dims,          array->count,   .length = array_size(array),
                  .bytes = array->bytes};
}

Array array_of_data(TensorId tensor, const Data *data)
{
    return (Array){tensor, data->element, data->rank, data->dims, data->count, data->bytes};
}

bool array_has_shape(const Array *array, const Type *type)
{
    for (int axis = 0; array->rank == type->rank && axis < type->rank; axis++) {
        DeclaredDim dim = declared_dim_meaning(type->dims[axis]);
        if (dim.kind == DECLARED_FIXED && dim.size != array->dims[axis])
            return false;
    }
    return type->rank == UNKNOWN_RANK || array->rank == type->rank;
}

bool array_has_dims_of(const Array *array, const Array *other)
{
    return array->rank == other->rank &&
           memcmp(array->dims, other->dims, array->rank * sizeof *array->dims) == 0;
}

const Array **arrays_by_tensor(Arena *arena, const View *view, Arrays arrays)
{
    const Array **by_tensor = NEW_ARRAY(arena, const Array *, view->tensors.count);

    for (int i = 0; i < arrays.count; i++)
        by_tensor[arrays.items[i].tensor] = &arrays.items[i];
    return by_tensor;
}

void array_print_type(Text *out, const Array *array)
{
    run_print_type(out, array->element, array->rank, array->dims);
}

const double *array_numbers(Arena *arena, const Model *model, const Array *array)
{
    Data data = array_data(array);

    return array->bytes ? data_reals(arena, model, &data) : NULL;
}

void array_count_not_finite(Arena *arena, const Model *model, Array *array)
{
    if (!array->bytes || !element_is_float(array->element))
        return;
    Arena *scratch = arena_child(arena);
    Data data = array_data(array);
    Error error = {0};
    DataReader *reader = data_open(scratch, model, &data, &error);
    double numbers[512];
    for (int count; reader && (count = data_read_reals(reader, numbers, COUNT_OF(numbers), &error)) > 0;)
        for (int i = 0; i < count; i++) {
            array->nans += isnan(numbers[i]) != 0;
            array->infinities += isinf(numbers[i]) != 0;
        }
    error_clear(&error);
    arena_destroy(scratch);
}

static bool are_alike(Arrays a, Arrays b)
{
    for (int i = 0; a.count == b.count && i < a.count; i++)
        if (!array_has_dims_of(&a.items[i], &b.items[i]))
            return false;
    return a.count == b.count;
}

/* The same part of each item, along a new first axis. */
static Array stack_part(Arena *arena, const Arrays *items, int count, int part)
{
    Array stack = items[0].items[part];
    size_t size = array_size(&stack);
    int64_t *dims = NEW_ARRAY(arena, int64_t, stack.rank + 1);
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, size * count);

    dims[0] = count;
    for (int axis = 0; axis < stack.rank; axis++)
        dims[axis + 1] = stack.dims[axis];
    for (int i = 0; size && i < count; i++)
        memcpy(bytes + i * size, items[i].items[part].bytes, size);
    return (Array){
        NO_ID, stack.element, stack.rank + 1, dims, stack.count * count, bytes, .is_label = stack.is_label};
}

Arrays arrays_stack(Arena *arena, const Arrays *items, int count)
{
    Arrays parts = {0};
    bool alike = count > 0;

    for (int i = 1; alike && i < count; i++)
        alike = are_alike(items[0], items[i]);
    for (int part = 0; alike && part < items[0].count; part++)
        PUSH(arena, parts, stack_part(arena, items, count, part));
    for (int i = 0; !alike && i < count; i++)
        for (int part = 0; part < items[i].count; part++)
            PUSH(arena, parts, items[i].items[part]);
    return parts;
}

Array array_take(Arena *arena, const Array *array, SampleAxis along, int64_t first, int64_t count)
{
    int64_t *dims = COPY_ARRAY(arena, int64_t, array->dims, array->rank);
    int64_t length = along.samples, each = dims[along.axis] / length, outer = along.interleaved ? each : 1;

    for (int i = 0; i < along.axis; i++)
        outer *= dims[i];
    dims[along.axis] = count * each;
    Array part = {array->tensor, array->element, array->rank, dims, array->count / length * count};
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, array_size(&part));
    part.bytes = bytes;
    size_t row = part.count ? array_size(array) / outer / length : 0;
    for (int64_t i = 0; row && i < outer; i++)
        for (int64_t k = 0; k < count; k++)
            memcpy(bytes + (i * count + k) * row, array->bytes + (i * length + (first + k) % length) * row,
                   row);
    return part;
}
