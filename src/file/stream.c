/* Reading raw, typed, external and sparse payloads from the front. */
#include "file/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/guard.h"
#include "file/external.h"
#include "file/fields.h"
#include "file/payload.h"
#include "file/source.h"

/* A multiple of the size of any element. */
enum { SKIPPED_BYTES = 4096 };

struct Stream {
    const Data *data;
    int64_t done; /* Bytes. */

    const uint8_t *raw;
    const char *path; /* Of the external file, which is open only while it is read. */

    /* In a typed field: the fields still to come, and the entries left in the present one. */
    Encoding encoding;
    Wire fields, entries;

    /* Sparse: the element that the next value belongs at, or -1 after the last. */
    Stream *values, *indices;
    int64_t next, values_left;
};

static _Noreturn void does_not_fit(void)
{
    guard_fail("the data does not fit its dims");
}

static int64_t read_index(Stream *stream)
{
    uint8_t raw[sizeof(int64_t)];
    stream_read(stream, raw, element_bits(stream->data->element) / 8);
    return payload_integer(stream->data->element, raw, 0);
}

/* An index is one number into the flat tensor, or one for each axis. They ascend. */
static void advance_sparse(Stream *stream)
{
    const Data *data = stream->data;
    if (!stream->values_left--) {
        stream->next = -1;
        return;
    }
    bool flat = data->indices->rank < 2;
    int64_t place = 0;
    for (int i = 0; i < (flat ? 1 : data->rank); i++) {
        int64_t index = read_index(stream->indices), size = flat ? data->count : data->dims[i];
        if (!data->count || index < 0 || index >= size)
            does_not_fit();
        place = place * size + index;
    }
    if (place <= stream->next)
        guard_fail("the indices of the sparse tensor do not ascend");
    stream->next = place;
}

static void open_sparse(Stream *stream, Arena *arena, const Model *model)
{
    const Data *data = stream->data, *indices = data->indices;
    if (element_bits(data->element) < 8)
        guard_fail("sparse tensors of this element type are not read");
    stream->values = stream_open(arena, model, data->values);
    stream->values_left = data->values->count;
    if (stream->values_left) {
        if (!element_is_integer(indices->element) || element_bits(indices->element) < 8)
            does_not_fit();
        stream->indices = stream_open(arena, model, indices);
    }
    stream->next = -1;
    advance_sparse(stream);
}

static void open_in_file(Stream *stream, const Model *model)
{
    Field raw;
    source_visit(model->source, stream->data->span.offset);
    if (!payload_fits(model->bytes, stream->data))
        does_not_fit();
    if (stream->encoding.unit && wire_last(model->bytes, stream->data->span, IN_TENSOR_RAW, &raw))
        stream->raw = model->bytes + raw.body.offset;
    stream->fields = wire_open(model->bytes, stream->data->span);
}

Stream *stream_open(Arena *arena, const Model *model, const Data *data)
{
    Stream *stream = NEW(arena, Stream);
    *stream = (Stream){.data = data, .encoding = payload_encoding(data->element)};
    if (!stream->encoding.field)
        guard_fail("the element type is unknown");
    if (payload_size(data) < 0 && (data->element != ELEMENT_STRING || data->place != DATA_IN_FILE))
        does_not_fit();
    if (data->place == DATA_IN_FILE) {
        open_in_file(stream, model);
    } else if (data->place == DATA_SPARSE) {
        open_sparse(stream, arena, model);
    } else if (data->place == DATA_EXTERNAL) {
        ExternalFile file = external_find_data(arena, model, data);
        if (file.problem)
            guard_fail("%s", file.problem);
        stream->path = file.path;
    } else {
        if (data->length < payload_size(data))
            does_not_fit();
        stream->raw = data->bytes;
    }
    return stream;
}

static void read_external(const Stream *stream, uint8_t *out, size_t length)
{
    int descriptor = open(stream->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    ssize_t got = descriptor < 0 ? -1 : 1;
    size_t done = 0;
    while (got > 0 && done < length) {
        got = pread(descriptor, out + done, length - done, stream->data->offset + stream->done + done);
        done += got > 0 ? got : 0;
    }
    const char *cause = got < 0 ? strerror(errno) : "it has become shorter";
    if (descriptor >= 0)
        close(descriptor);
    if (done < length)
        guard_fail("external data file %s cannot be read: %s", stream->data->location, cause);
}

static Span next_field(Stream *stream)
{
    Field field;
    while (wire_next(&stream->fields, &field))
        if (field.number == stream->encoding.field &&
            (field.type == WIRE_BYTES || field.type == stream->encoding.type))
            return field.body;
    does_not_fit();
}

static void read_typed(Stream *stream, uint8_t *out, size_t length)
{
    Wire *entries = &stream->entries;
    for (size_t done = 0; done < length;) {
        uint64_t value;
        if (entries->at == entries->end) {
            *entries = wire_open(stream->fields.bytes, next_field(stream));
        } else if (stream->encoding.type != WIRE_VARINT) {
            size_t left = entries->end - entries->at, step = left < length - done ? left : length - done;
            memcpy(out + done, entries->bytes + entries->at, step);
            entries->at += step;
            done += step;
        } else if (wire_varint(entries, &value)) {
            for (int i = 0; i < stream->encoding.unit && done < length; i++, value >>= 8)
                out[done++] = value;
        } else {
            does_not_fit();
        }
    }
}

static void read_sparse(Stream *stream, uint8_t *out, size_t length)
{
    int64_t size = element_bits(stream->data->element) / 8, end = stream->done + length;
    memset(out, 0, length);
    for (; stream->next >= 0 && (stream->next + 1) * size <= end; advance_sparse(stream))
        stream_read(stream->values, out + (stream->next * size - stream->done), size);
}

void stream_read(Stream *stream, uint8_t *out, size_t length)
{
    if (!length)
        return;
    if (length > (uint64_t)(payload_size(stream->data) - stream->done))
        does_not_fit();
    if (stream->raw)
        memcpy(out, stream->raw + stream->done, length);
    else if (stream->path)
        read_external(stream, out, length);
    else if (stream->values)
        read_sparse(stream, out, length);
    else if (stream->fields.bytes)
        read_typed(stream, out, length);
    else
        does_not_fit();
    stream->done += length;
}

void stream_skip(Stream *stream, int64_t length)
{
    uint8_t unwanted[SKIPPED_BYTES];
    int64_t size = element_bits(stream->data->element) / 8, end = stream->done + length;
    if (length > payload_size(stream->data) - stream->done)
        does_not_fit();
    for (; stream->values && stream->next >= 0 && stream->next * size < end; advance_sparse(stream))
        stream_read(stream->values, unwanted, size);
    while (!stream->raw && !stream->path && !stream->values && stream->done < end)
        stream_read(stream, unwanted,
                    end - stream->done < SKIPPED_BYTES ? end - stream->done : SKIPPED_BYTES);
    stream->done = end;
}

const char *stream_read_string(Stream *stream, Arena *arena)
{
    Span span = next_field(stream);
    return string_from_bytes(arena, stream->fields.bytes + span.offset, span.length);
}
