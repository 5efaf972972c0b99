/* Adjoining pieces are merged, so that whatever comes out as it was is one copy. */
#include "file/splice.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "file/source.h"

enum {
    HEADER_BYTES = 2 * VARINT_MAX_BYTES,
    SHORT_BYTES = 1024,
    BUFFER_BYTES = 1 << 18,
    STEP_BYTES = 1 << 23
};

static void add(Splice *splice, Piece piece)
{
    Piece *last = splice->pieces.count ? &splice->pieces.items[splice->pieces.count - 1] : NULL;
    splice->size += piece.length;
    /* An empty piece is a header to come. */
    if (last && last->length && last->from == piece.from && last->offset + last->length == piece.offset)
        last->length += piece.length;
    else if (piece.length)
        PUSH(splice->arena, splice->pieces, piece);
}

void splice_copy(Splice *splice, Span span)
{
    add(splice, (Piece){span.offset, span.length, FROM_MODEL});
}

static Piece store(Splice *splice, const void *bytes, size_t length)
{
    text_append_bytes(&splice->fresh, bytes, length);
    return (Piece){splice->fresh.count - length, length, FROM_FRESH};
}

void splice_bytes(Splice *splice, const void *bytes, size_t length)
{
    add(splice, store(splice, bytes, length));
}

void splice_pack(Splice *splice, const ProtobufCMessage *message)
{
    uint8_t *bytes = NEW_ARRAY(splice->arena, uint8_t, protobuf_c_message_get_packed_size(message));
    splice_bytes(splice, bytes, protobuf_c_message_pack(message, bytes));
}

void splice_other_file(Splice *splice, const char *path, int64_t offset, uint32_t length)
{
    add(splice, (Piece){offset, length, splice->paths.count});
    PUSH(splice->arena, splice->paths, path);
}

static size_t make_header(uint8_t out[HEADER_BYTES], uint32_t number, WireType type, uint64_t value)
{
    int length = varint_write(out, (uint64_t)number << 3 | type);
    return length + varint_write(out + length, value);
}

void splice_integer(Splice *splice, uint32_t number, int64_t value)
{
    uint8_t field[HEADER_BYTES];
    splice_bytes(splice, field, make_header(field, number, WIRE_VARINT, value));
}

void splice_string(Splice *splice, uint32_t number, const char *string)
{
    Opened opened = splice_begin(splice, number);
    int start = splice->fresh.count;
    string_to_bytes(&splice->fresh, string);
    add(splice, (Piece){start, splice->fresh.count - start, FROM_FRESH});
    splice_end(splice, opened);
}

void splice_message(Splice *splice, uint32_t number, Span body)
{
    uint8_t header[HEADER_BYTES];
    size_t length = make_header(header, number, WIRE_BYTES, body.length);
    source_visit(splice->model->source, body.offset);
    if (body.offset >= length && memcmp(splice->model->bytes + body.offset - length, header, length) == 0)
        splice_copy(splice, (Span){body.offset - length, length});
    else
        splice_bytes(splice, header, length);
    splice_copy(splice, body);
}

Opened splice_begin(Splice *splice, uint32_t number)
{
    PUSH(splice->arena, splice->pieces, (Piece){.from = FROM_FRESH});
    return (Opened){number, splice->pieces.count - 1, splice->size};
}

/* Moves a short body of new bytes to behind its header, so that the two merge with their neighbours. */
static void end_in_place(Splice *splice, Opened opened, Piece body)
{
    uint8_t bytes[HEADER_BYTES + SHORT_BYTES];
    size_t header = make_header(bytes, opened.number, WIRE_BYTES, body.length);
    memcpy(bytes + header, splice->fresh.items + body.offset, body.length);
    text_truncate(&splice->fresh, body.offset);
    splice->pieces.count = opened.piece;
    splice->size = opened.size;
    splice_bytes(splice, bytes, header + body.length);
}

void splice_end(Splice *splice, Opened opened)
{
    Piece last = splice->pieces.items[splice->pieces.count - 1];
    if (splice->pieces.count == opened.piece + 2 && last.from == FROM_MODEL) {
        splice->pieces.count = opened.piece;
        splice->size = opened.size;
        splice_message(splice, opened.number, (Span){last.offset, last.length});
        return;
    }
    if (splice->pieces.count == opened.piece + 2 && last.from == FROM_FRESH && last.length <= SHORT_BYTES &&
        last.offset + last.length == splice->fresh.count) {
        end_in_place(splice, opened, last);
        return;
    }
    uint8_t header[HEADER_BYTES];
    size_t length = make_header(header, opened.number, WIRE_BYTES, splice->size - opened.size);
    splice->pieces.items[opened.piece] = store(splice, header, length);
    splice->size += length;
}

Rewrite splice_rewrite(Splice *splice, Span span, FieldSet replaced)
{
    return (Rewrite){splice, wire_open(splice->model->bytes, span), replaced, replaced};
}

bool splice_next(Rewrite *rewrite)
{
    uint32_t due = rewrite->pending ? (uint32_t)__builtin_ctzll(rewrite->pending) : UINT32_MAX;
    Field field;
    for (Wire ahead = rewrite->wire; wire_next(&ahead, &field) && field.number < due; rewrite->wire = ahead) {
        source_visit(rewrite->splice->model->source, field.start);
        if (!field_in(&field, rewrite->replaced))
            splice_copy(rewrite->splice, field_whole(&field));
    }
    rewrite->pending &= rewrite->pending - 1;
    rewrite->number = due;
    return due != UINT32_MAX;
}

typedef struct {
    const Splice *splice;
    Output *output;
    const Progress *progress;
    Text buffer;
} Writer;

static void flush(Writer *writer)
{
    progress_report(writer->progress, writer->output->written, writer->splice->size);
    output_write(writer->output, writer->buffer.items, writer->buffer.count);
    writer->buffer.count = 0;
}

static void write_from_file(Writer *writer, int descriptor, Piece piece)
{
    for (int64_t done = 0; done < piece.length; done += STEP_BYTES) {
        int64_t left = piece.length - done;
        flush(writer);
        output_copy(writer->output, descriptor, piece.offset + done, left < STEP_BYTES ? left : STEP_BYTES);
    }
}

static void write_from_memory(Writer *writer, const void *bytes, Piece piece)
{
    for (int64_t done = 0; done < piece.length; done += BUFFER_BYTES) {
        int64_t left = piece.length - done;
        text_append_bytes(&writer->buffer, (const uint8_t *)bytes + piece.offset + done,
                          left < BUFFER_BYTES ? left : BUFFER_BYTES);
        if (writer->buffer.count >= BUFFER_BYTES)
            flush(writer);
    }
}

void splice_write(const Splice *splice, Output *output, int *other, const Progress *progress)
{
    Source *source = splice->model->source;
    Writer writer = {splice, output, progress, {.arena = splice->arena}};
    for (int i = 0; i < splice->pieces.count; i++) {
        Piece piece = splice->pieces.items[i];
        if (piece.from == FROM_FRESH) {
            write_from_memory(&writer, splice->fresh.items, piece);
        } else if (piece.from == FROM_MODEL && (!source->mapped || piece.length < BUFFER_BYTES)) {
            source_visit(source, piece.offset);
            write_from_memory(&writer, source->bytes, piece);
        } else if (piece.from == FROM_MODEL) {
            write_from_file(&writer, source->descriptor, piece);
        } else {
            *other = open(splice->paths.items[piece.from], O_RDONLY | O_CLOEXEC | O_NONBLOCK);
            if (*other < 0)
                guard_fail("cannot read %s: %s", splice->paths.items[piece.from], strerror(errno));
            write_from_file(&writer, *other, piece);
            close(*other);
            *other = -1;
        }
    }
    flush(&writer);
}
