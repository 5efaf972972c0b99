/* Writing version 1.0 of NumPy's format: a magic string, a Python dict padded to 64 bytes, and the elements.
 */
#include "file/npy.h"

#include <endian.h>
#include <string.h>

#include "file/data.h"
#include "file/output.h"
#include "file/stream.h"

enum { PIECE = 16384, ALIGNMENT = 64, LENGTH_AT = 8, DICT_AT = 10 };

static const char *const DESCRIPTIONS[ELEMENT_COUNT] = {
    [ELEMENT_FLOAT16] = "<f2",   [ELEMENT_FLOAT32] = "<f4",     [ELEMENT_FLOAT64] = "<f8",
    [ELEMENT_INT8] = "|i1",      [ELEMENT_INT16] = "<i2",       [ELEMENT_INT32] = "<i4",
    [ELEMENT_INT64] = "<i8",     [ELEMENT_UINT8] = "|u1",       [ELEMENT_UINT16] = "<u2",
    [ELEMENT_UINT32] = "<u4",    [ELEMENT_UINT64] = "<u8",      [ELEMENT_BOOL] = "|b1",
    [ELEMENT_COMPLEX64] = "<c8", [ELEMENT_COMPLEX128] = "<c16",
};

const char *npy_description(ElementType element)
{
    return element_bits(element) ? DESCRIPTIONS[element] : NULL;
}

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
    text_append_bytes(&text, NPY_MAGIC "\1\0\0\0", DICT_AT);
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

typedef struct {
    Arena *arena;
    const Model *model;
    const Data *data;
    Destination destination;
    const Progress *progress;
    Output output;
} Export;

static void widen(DataReader *reader, ElementType element, double *values, int count, uint8_t *out)
{
    Error error = {0};
    if (data_read_reals(reader, values, count, &error) < 0)
        guard_pass_on(&error);
    for (int i = 0; i < count && element != ELEMENT_FLOAT32; i++)
        out[i] = (int)values[i];
    for (int i = 0; i < count && element == ELEMENT_FLOAT32; i++) {
        float value = values[i];
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        bits = htole32(bits);
        memcpy(out + i * sizeof bits, &bits, sizeof bits);
    }
}

static void write_pieces(void *context)
{
    Export *export = context;
    Arena *arena = export->arena;
    const Data *data = export->data;
    ElementType element = npy_element(data->element);
    Error error = {0};
    Stream *stream = element == data->element ? stream_open(arena, export->model, data) : NULL;
    DataReader *reader = stream ? NULL : data_open(arena, export->model, data, &error);
    if (!stream && !reader)
        guard_pass_on(&error);
    size_t size = element_bits(element) / 8;
    uint8_t *bytes = arena_allocate(arena, PIECE, size);
    double *values = NEW_ARRAY(arena, double, PIECE);
    Text head = header(arena, data, element);
    output_open(&export->output, arena, &export->destination);
    output_write(&export->output, head.items, head.count);
    for (int64_t done = 0; done < data->count; done += PIECE) {
        int count = data->count - done < PIECE ? data->count - done : PIECE;
        progress_report(export->progress, done, data->count);
        if (stream)
            stream_read(stream, bytes, count * size);
        else
            widen(reader, element, values, count, bytes);
        output_write(&export->output, bytes, count * size);
    }
    output_commit(&export->output);
}

void npy_write(Arena *arena, const Model *model, const Data *data, const char *path, const Progress *progress)
{
    npy_write_to(arena, model, data, write_plan_add(write_plan_create(arena, model), path, WRITE_ARRAY),
                 progress);
}

void npy_write_to(Arena *arena, const Model *model, const Data *data, Destination destination,
                  const Progress *progress)
{
    if (npy_element(data->element) == ELEMENT_UNKNOWN)
        guard_fail("only numbers can be written as .npy");
    Export export = {arena, model, data, destination, progress, OUTPUT_CLOSED};
    Error error = {0};
    bool written = guard_run(write_pieces, &export, &error);
    output_close(&export.output);
    if (!written)
        guard_pass_on(&error);
}
