/* The protobuf wire format, as far as finding fields goes. Groups, which ONNX never had, are broken fields.
 */
#include "file/wire.h"

#include "base/guard.h"

static inline bool read_varint(Wire *wire, uint64_t *value)
{
    uint64_t sum = 0;
    for (int shift = 0; shift < 64 && wire->at < wire->end; shift += 7) {
        uint8_t byte = wire->bytes[wire->at++];
        sum |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            *value = sum;
            return true;
        }
    }
    return false;
}

bool wire_varint(Wire *wire, uint64_t *value)
{
    return read_varint(wire, value);
}

bool wire_try_next(Wire *wire, Field *field)
{
    Wire ahead = *wire;
    uint64_t tag, length = 0;
    *field = (Field){.start = wire->at};
    if (!read_varint(&ahead, &tag) || tag < 8 || tag > UINT32_MAX)
        return false;
    field->number = tag >> 3;
    field->type = tag & 7;
    field->body.offset = ahead.at;
    if (field->type == WIRE_BYTES) {
        if (!read_varint(&ahead, &length))
            return false;
        field->value = length;
        field->body.offset = ahead.at;
    } else if (field->type == WIRE_FIXED32 || field->type == WIRE_FIXED64) {
        length = field->type == WIRE_FIXED32 ? 4 : 8;
    } else if (field->type != WIRE_VARINT || !read_varint(&ahead, &field->value)) {
        return false;
    }
    if (length > ahead.end - ahead.at)
        return false;
    wire->at = ahead.at + length;
    field->body.length = wire->at - field->body.offset;
    return true;
}

void wire_damaged(uint32_t offset, const char *what)
{
    guard_fail("the file is damaged at byte %u, where %s; download or export it again", offset, what);
}

Span wire_only(const uint8_t *bytes, Span message, uint32_t number)
{
    Span found = {0};
    Field field;
    for (Wire wire = wire_open(bytes, message); wire_next(&wire, &field);)
        if (field.number == number)
            found = field_only(&field, found);
    return found;
}

bool wire_last(const uint8_t *bytes, Span message, uint32_t number, Field *found)
{
    Field field;
    *found = (Field){0};
    for (Wire wire = wire_open(bytes, message); wire_next(&wire, &field);)
        if (field.number == number)
            *found = field;
    return found->number == number;
}

int varint_write(uint8_t out[VARINT_MAX_BYTES], uint64_t value)
{
    int length = 0;
    for (; value >= 0x80; value >>= 7)
        out[length++] = value | 0x80;
    out[length++] = value;
    return length;
}
