/* Version 1.0 of NumPy's format: a magic string, a Python dict padded to 64 bytes, and the elements. */
#include "report/npy.h"

#include <endian.h>
#include <string.h>

#include "file/data.h"
#include "file/save.h"

enum { PIECE = 16384, ALIGNMENT = 64, LENGTH_AT = 8, DICT_AT = 10 };

static const char *const DESCRIPTIONS[ELEMENT_COUNT] = {
    [ELEMENT_FLOAT16] = "<f2",   [ELEMENT_FLOAT32] = "<f4",     [ELEMENT_FLOAT64] = "<f8",
    [ELEMENT_INT8] = "|i1",      [ELEMENT_INT16] = "<i2",       [ELEMENT_INT32] = "<i4",
    [ELEMENT_INT64] = "<i8",     [ELEMENT_UINT8] = "|u1",       [ELEMENT_UINT16] = "<u2",
    [ELEMENT_UINT32] = "<u4",    [ELEMENT_UINT64] = "<u8",      [ELEMENT_BOOL] = "|b1",
    [ELEMENT_COMPLEX64] = "<c8", [ELEMENT_COMPLEX128] = "<c16",
};

ElementType npy_element(ElementType element)
{
    if (!element_bits(element))
        return ELEMENT_UNKNOWN;
    if (DESCRIPTIONS[element])
        return element;
    if (element_is_integer(element))
        return element_is_signed(element) ? ELEMENT_INT8 : ELEMENT_UINT8;
    return ELEMENT_FLOAT32;
}

static Text header(Arena *arena, const Data *data, ElementType element)
{
    Text text = {.arena = arena};
    text_append_bytes(&text, "\x93NUMPY\1\0\0\0", DICT_AT);
    text_format(&text, "{'descr': '%s', 'fortran_order': False, 'shape': (", DESCRIPTIONS[element]);
    for (int axis = 0; axis < data->rank; axis++) {
        text_append(&text, axis ? ", " : "");
        text_append_integer(&text, data->dims[axis]);
    }
    text_append(&text, data->rank == 1 ? ",), }" : "), }");
    while ((text.count + 1) % ALIGNMENT)
        text_append_char(&text, ' ');
    text_append_char(&text, '\n');
    uint16_t length = htole16(text.count - DICT_AT);
    memcpy(text.items + LENGTH_AT, &length, sizeof length);
    return text;
}

static void widen(DataReader *reader, const Data *data, uint8_t *out, double *values,
                  const Progress *progress)
{
    Error error = {0};
    bool as_bytes = element_is_integer(data->element);
    int count;
    for (int64_t done = 0; (count = data_read_reals(reader, values, PIECE, &error)) > 0; done += count) {
        progress_report(progress, done, data->count);
        for (int i = 0; i < count && as_bytes; i++)
            out[done + i] = (int)values[i];
        for (int i = 0; i < count && !as_bytes; i++) {
            float value = values[i];
            uint32_t bits;
            memcpy(&bits, &value, sizeof bits);
            bits = htole32(bits);
            memcpy(out + (done + i) * sizeof bits, &bits, sizeof bits);
        }
    }
    if (count < 0)
        guard_pass_on(&error);
}

void npy_write(Arena *arena, const Model *model, const Data *data, const char *path, const Progress *progress)
{
    ElementType element = npy_element(data->element);
    if (element == ELEMENT_UNKNOWN)
        guard_fail("only numbers can be written as .npy");
    Error error = {0};
    DataReader *reader = data_open(arena, model, data, &error);
    if (!reader)
        guard_pass_on(&error);
    Text head = header(arena, data, element);
    size_t size = element_bits(element) / 8;
    uint8_t *bytes = arena_allocate(arena, head.count / size + data->count, size);
    memcpy(bytes, head.items, head.count);
    if (element != data->element) {
        widen(reader, data, bytes + head.count, NEW_ARRAY(arena, double, PIECE), progress);
    } else if (data->count) {
        const Data *whole = data_in_memory(arena, model, data);
        if (!whole)
            guard_fail("the data cannot be read");
        memcpy(bytes + head.count, whole->bytes, data->count * size);
    }
    progress_report(progress, data->count, data->count);
    if (!file_write_atomically(path, bytes, head.count + data->count * size, &error))
        guard_pass_on(&error);
}
