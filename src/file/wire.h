/* Walking over the fields of a protobuf message without reading what they hold. */
#ifndef ONNXED_FILE_WIRE_H
#define ONNXED_FILE_WIRE_H

#include "graph/model.h"

typedef enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 } WireType;

enum { VARINT_MAX_BYTES = 10 };

/* A position in a message. Offsets count from `bytes`, the start of the file. */
typedef struct {
    const uint8_t *bytes;
    uint32_t at, end;
} Wire;

typedef struct {
    uint32_t number;
    WireType type;
    uint32_t start; /* Of the tag. */
    Span body;      /* What follows the tag and the length. */
    uint64_t value; /* A varint's value, or the length that a WIRE_BYTES field claims. */
} Field;

/* A set of field numbers below 64. */
typedef uint64_t FieldSet;
#define FIELD(number) ((FieldSet)1 << (number))

static inline bool field_in(const Field *field, FieldSet set)
{
    return field->number < 64 && (set >> field->number & 1);
}

/* With its tag. */
static inline Span field_whole(const Field *field)
{
    return (Span){field->start, field->body.offset + field->body.length - field->start};
}

/* Whether it stands for something that the file does not hold. */
static inline bool span_is_new(Span span)
{
    return span.offset == 0;
}

static inline Wire wire_open(const uint8_t *bytes, Span span)
{
    return (Wire){bytes, span.offset, span.offset + span.length};
}

bool wire_varint(Wire *wire, uint64_t *value);
/* False at the end, and also at a broken field, before which the wire then stays. */
bool wire_try_next(Wire *wire, Field *field);
/* Leaves the guard, saying that the file is damaged there. */
_Noreturn void wire_damaged(uint32_t offset, const char *what);

/* False at the end. Leaves the guard at a broken field. */
static inline bool wire_next(Wire *wire, Field *field)
{
    if (wire->at == wire->end)
        return false;
    /* Nearly every field is a short text or message, or a small number. */
    const uint8_t *at = wire->bytes + wire->at;
    uint32_t left = wire->end - wire->at;
    bool is_short = left >= 2 && at[0] >= 8 && (at[0] | at[1]) < 0x80;
    if (is_short && (at[0] & 7) == WIRE_BYTES && at[1] <= left - 2) {
        *field = (Field){at[0] >> 3, WIRE_BYTES, wire->at, {wire->at + 2, at[1]}, at[1]};
        wire->at += 2 + field->body.length;
    } else if (is_short && (at[0] & 7) == WIRE_VARINT) {
        *field = (Field){at[0] >> 3, WIRE_VARINT, wire->at, {wire->at + 1, 1}, at[1]};
        wire->at += 2;
    } else {
        /* By way of copies, so that the caller's two can stay in registers. */
        Wire moved = *wire;
        Field found;
        if (!wire_try_next(&moved, &found))
            wire_damaged(wire->at, "a field is cut off or of no known kind");
        wire->at = moved.at;
        *field = found;
    }
    return true;
}

/* The body of a field that has to hold text or a message. */
static inline Span field_body(const Field *field)
{
    if (field->type != WIRE_BYTES)
        wire_damaged(field->start, "a number stands in place of text or a message");
    return field->body;
}

/* The same for a field that may occur only once. `earlier` is a new span, unless one came before. */
static inline Span field_only(const Field *field, Span earlier)
{
    if (!span_is_new(earlier))
        wire_damaged(field->start, "a part that may occur once occurs again");
    return field_body(field);
}

/* The body of the message that occurs at most once under this number; a new span if it is absent. */
Span wire_only(const uint8_t *bytes, Span message, uint32_t number);
/* The last field of that number, which is the one that counts. False if there is none. */
bool wire_last(const uint8_t *bytes, Span message, uint32_t number, Field *found);

/* Returns the number of bytes written. */
int varint_write(uint8_t out[VARINT_MAX_BYTES], uint64_t value);

#endif
