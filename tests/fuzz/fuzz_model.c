/*
 * The libFuzzer target for trial_model. Changing bytes blindly breaks a length nearly every time, so most
 * mutations change one field, by the schema, and mend the lengths around it.
 */
#include <stdlib.h>
#include <string.h>

#include "file/wire.h"
#include "proto/onnx.pb-c.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/trial.h"

enum { MOST_DEPTH = 24, MOST_GROWTH = 16, LONG_PAYLOAD = 256 };

typedef struct {
    Field field;
    const ProtobufCFieldDescriptor *schema;
    const ProtobufCMessageDescriptor *holder;
    int parent; /* A place in the list, or -1. */
} Part;

typedef struct {
    const uint8_t *bytes;
    size_t size;
    VECTOR(Part) parts;
} Outline;

typedef struct {
    Arena *arena;
    unsigned seed;
} Mutator;

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    trial_model(bytes, size);
    return 0;
}

static int below(Mutator *mutator, int count)
{
    return rand_r(&mutator->seed) % count;
}

static void list_parts(Arena *arena, Outline *outline, Span span, const ProtobufCMessageDescriptor *holder,
                       int parent, int depth)
{
    Field field;
    for (Wire wire = wire_open(outline->bytes, span); depth < MOST_DEPTH && wire_try_next(&wire, &field);) {
        const ProtobufCFieldDescriptor *schema =
            protobuf_c_message_descriptor_get_field(holder, field.number);
        if (!schema)
            continue;
        PUSH(arena, outline->parts, (Part){field, schema, holder, parent});
        if (schema->type == PROTOBUF_C_TYPE_MESSAGE && field.type == WIRE_BYTES)
            list_parts(arena, outline, field.body, schema->descriptor, outline->parts.count - 1, depth + 1);
    }
}

static Outline outline_of(Arena *arena, const uint8_t *bytes, size_t size)
{
    Outline outline = {bytes, size};
    list_parts(arena, &outline, (Span){0, size}, &onnx__model_proto__descriptor, -1, 0);
    return outline;
}

static void append_varint(Text *out, uint64_t value)
{
    uint8_t bytes[VARINT_MAX_BYTES];
    text_append_bytes(out, bytes, varint_write(bytes, value));
}

static void append_field(Text *out, uint32_t number, const void *body, size_t length)
{
    append_varint(out, number << 3 | WIRE_BYTES);
    append_varint(out, length);
    text_append_bytes(out, body, length);
}

static void append_span(Text *out, const Outline *outline, Span span)
{
    text_append_bytes(out, outline->bytes + span.offset, span.length);
}

/* Writes the file with `with` in place of the part. Returns its size, or 0 if it has no room. */
static size_t replace(const Outline *outline, const Part *part, Text with, uint8_t *out, size_t capacity)
{
    for (;; part = &outline->parts.items[part->parent]) {
        const Field *outer = part->parent < 0 ? NULL : &outline->parts.items[part->parent].field;
        Span around = outer ? outer->body : (Span){0, outline->size}, old = field_whole(&part->field);
        Text body = {.arena = with.arena};
        append_span(&body, outline, (Span){around.offset, old.offset - around.offset});
        text_append_bytes(&body, with.items, with.count);
        append_span(&body, outline,
                    (Span){old.offset + old.length, around.offset + around.length - old.offset - old.length});
        if (!outer && (size_t)body.count > capacity)
            return 0;
        if (!outer) {
            memcpy(out, body.items, body.count);
            return body.count;
        }
        with.count = 0;
        append_field(&with, outer->number, body.items, body.count);
    }
}

static uint64_t telling_number(Mutator *mutator, uint64_t old)
{
    static const int64_t edges[] = {
        INT64_MAX, INT64_MIN, INT64_MAX - 1, INT32_MAX, INT32_MIN, 1LL << 32, 1LL << 62, 65, 257};
    switch (below(mutator, 5)) {
    case 0:
        return edges[below(mutator, COUNT_OF(edges))];
    case 1:
        return old + below(mutator, 3) - 1;
    case 2:
        return below(mutator, 28);
    default:
        return below(mutator, 9) - 3;
    }
}

static void append_changed(Mutator *mutator, Text *out, const Outline *outline, const Field *field)
{
    if (field->type == WIRE_VARINT) {
        append_varint(out, field->number << 3);
        append_varint(out, telling_number(mutator, field->value));
        return;
    }
    size_t length = field->body.length;
    uint8_t *body = NEW_ARRAY(mutator->arena, uint8_t, length + MOST_GROWTH);
    memcpy(body, outline->bytes + field->body.offset, length);
    if (field->type != WIRE_BYTES) {
        LLVMFuzzerMutate(body, length, length);
        append_varint(out, field->number << 3 | field->type);
        text_append_bytes(out, body, length);
        return;
    }
    uint64_t number = telling_number(mutator, 0);
    if (length && length % sizeof number == 0 && below(mutator, 4))
        memcpy(body + below(mutator, length / sizeof number) * sizeof number, &number, sizeof number);
    else
        length = LLVMFuzzerMutate(body, length, length + MOST_GROWTH);
    append_field(out, field->number, body, length);
}

/* Any part of the same sort of message, or NULL. With `same_field`, one that could stand in its place. */
static const Part *find_like(Mutator *mutator, const Outline *outline, const Part *part, bool same_field)
{
    const Part *found = NULL;
    for (int i = 0, seen = 0; i < outline->parts.count; i++) {
        const Part *other = &outline->parts.items[i];
        bool fits = same_field ? other->schema == part->schema : other->holder == part->holder;
        if (fits && below(mutator, ++seen) == 0)
            found = other;
    }
    return found;
}

static size_t mutate(Mutator *mutator, const Outline *outline, const Outline *donor, uint8_t *out,
                     size_t capacity)
{
    if (!outline->parts.count)
        return 0;
    const Part *part = &outline->parts.items[below(mutator, outline->parts.count)];
    Text with = {.arena = mutator->arena};
    int choice = below(mutator, donor == outline ? 8 : 4);
    if (choice < 3) {
        const Part *other = find_like(mutator, donor, part, choice > 0);
        if (choice < 2 || !other)
            append_span(&with, outline, field_whole(&part->field));
        if (other)
            append_span(&with, donor, field_whole(&other->field));
    } else if (choice > 3 && part->field.body.length < LONG_PAYLOAD &&
               part->schema->type != PROTOBUF_C_TYPE_MESSAGE) {
        append_changed(mutator, &with, outline, &part->field);
    }
    return replace(outline, part, with, out, capacity);
}

/* Gives the same model other dice: see trial_model. */
static size_t roll_again(Mutator *mutator, const Outline *outline, uint8_t *out, size_t capacity)
{
    Text file = {.arena = mutator->arena};
    Field field;
    for (Wire wire = wire_open(outline->bytes, (Span){0, outline->size}); wire_try_next(&wire, &field);)
        if (field.number != DICE_FIELD)
            append_span(&file, outline, field_whole(&field));
    append_varint(&file, DICE_FIELD << 3 | WIRE_VARINT);
    append_varint(&file, below(mutator, 1 << 21));
    if ((size_t)file.count > capacity)
        return 0;
    memcpy(out, file.items, file.count);
    return file.count;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    Mutator mutator = {arena_create(), seed};
    int choice = below(&mutator, 32);
    size_t changed = 0;
    if (choice >= 12) {
        Outline outline = outline_of(mutator.arena, bytes, size);
        changed = mutate(&mutator, &outline, &outline, bytes, capacity);
    } else if (choice) {
        changed = roll_again(&mutator, &(Outline){bytes, size}, bytes, capacity);
    }
    arena_destroy(mutator.arena);
    return changed ? changed : LLVMFuzzerMutate(bytes, size, capacity);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t capacity, unsigned seed)
{
    Mutator mutator = {arena_create(), seed};
    Outline outline = outline_of(mutator.arena, first, first_size),
            donor = outline_of(mutator.arena, second, second_size);
    size_t size = mutate(&mutator, &outline, &donor, out, capacity);
    arena_destroy(mutator.arena);
    return size;
}
