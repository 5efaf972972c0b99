/* The loader's tools: protobuf-c on a part of a message, and strings. */
#include <string.h>

#include "base/escape.h"
#include "file/loader.h"

static void *allocate(void *arena, size_t size)
{
    return arena_allocate(arena, size, 1);
}

static void leave_to_arena(void *arena, void *memory)
{
    (void)arena;
    (void)memory;
}

/* The kept fields side by side: where they lie if they adjoin, else copied to the buffer. */
static const uint8_t *gather(Loader *loader, Span span, FieldSet kept, size_t *length)
{
    const uint8_t *bytes = loader->model->bytes;
    Span run = {span.offset, 0};
    Field field;
    loader->buffer.count = 0;
    for (Wire wire = wire_open(bytes, span); wire_next(&wire, &field);) {
        if (!field_in(&field, kept))
            continue;
        if (field.start != run.offset + run.length) {
            text_append_bytes(&loader->buffer, bytes + run.offset, run.length);
            run.offset = field.start;
        }
        run.length = wire.at - run.offset;
    }
    *length = loader->buffer.count + run.length;
    if (!loader->buffer.count)
        return bytes + run.offset;
    text_append_bytes(&loader->buffer, bytes + run.offset, run.length);
    return (const uint8_t *)loader->buffer.items;
}

static bool fits_schema(const ProtobufCMessageDescriptor *descriptor, const Field *field)
{
    const ProtobufCFieldDescriptor *known =
        protobuf_c_message_descriptor_get_field(descriptor, field->number);
    if (!known)
        return false;
    if (known->type == PROTOBUF_C_TYPE_BYTES || known->type == PROTOBUF_C_TYPE_MESSAGE)
        return field->type == WIRE_BYTES;
    if (field->type == WIRE_BYTES)
        return known->label == PROTOBUF_C_LABEL_REPEATED;
    return field->type == (known->type == PROTOBUF_C_TYPE_FLOAT ? WIRE_FIXED32 : WIRE_VARINT);
}

/* Other readers pass over a field of the wrong wire type, and real files have some; protobuf-c gives up. */
static const uint8_t *gather_fitting(Loader *loader, const ProtobufCMessageDescriptor *descriptor, Span span,
                                     FieldSet kept, size_t *length)
{
    const uint8_t *bytes = loader->model->bytes;
    Field field;
    loader->buffer.count = 0;
    for (Wire wire = wire_open(bytes, span); wire_next(&wire, &field);)
        if (field_in(&field, kept) && fits_schema(descriptor, &field))
            text_append_bytes(&loader->buffer, bytes + field.start, wire.at - field.start);
    *length = loader->buffer.count;
    return (const uint8_t *)text_string(&loader->buffer);
}

static const void *unpack(Loader *loader, Arena *arena, const ProtobufCMessageDescriptor *descriptor,
                          Span span, FieldSet kept, const uint8_t *bytes, size_t length)
{
    ProtobufCAllocator allocator = {allocate, leave_to_arena, arena};
    const ProtobufCMessage *message = protobuf_c_message_unpack(descriptor, &allocator, length, bytes);
    if (message)
        return message;
    bytes = gather_fitting(loader, descriptor, span, kept, &length);
    message = protobuf_c_message_unpack(descriptor, &allocator, length, bytes);
    if (!message)
        wire_damaged(span.offset,
                     arena_format(loader->scratch, "a %s cannot be decoded", descriptor->short_name));
    return message;
}

const void *loader_decode(Loader *loader, const ProtobufCMessageDescriptor *descriptor, Span span,
                          FieldSet kept)
{
    size_t length;
    const uint8_t *bytes = gather(loader, span, kept, &length);
    arena_reset(loader->message);
    return unpack(loader, loader->message, descriptor, span, kept, bytes, length);
}

static void clear_cache(MessageCache *cache)
{
    Arena *arena = cache->places.arena;
    arena_reset(arena);
    *cache = (MessageCache){{.arena = arena}};
}

const void *loader_decode_cached(Loader *loader, const ProtobufCMessageDescriptor *descriptor, Span span,
                                 FieldSet kept)
{
    enum { SHORT_BYTES = 64, MOST_KEPT = 1024 };
    size_t length;
    const uint8_t *bytes = gather(loader, span, kept, &length);
    if (length > SHORT_BYTES) {
        arena_reset(loader->message);
        return unpack(loader, loader->message, descriptor, span, kept, bytes, length);
    }
    struct {
        const ProtobufCMessageDescriptor *descriptor;
        uint8_t bytes[SHORT_BYTES];
    } key = {descriptor};
    memcpy(key.bytes, bytes, length);
    size_t key_length = sizeof key - SHORT_BYTES + length;
    MessageCache *cache = &loader->cache;
    int known = map_get_bytes(&cache->places, &key, key_length);
    if (known != MAP_ABSENT)
        return cache->messages.items[known];
    if (cache->messages.count == MOST_KEPT)
        clear_cache(cache);
    const void *message = unpack(loader, cache->places.arena, descriptor, span, kept, bytes, length);
    map_put_bytes(&cache->places, &key, key_length, cache->messages.count);
    PUSH(cache->places.arena, cache->messages, message);
    return message;
}

const char *loader_string(Loader *loader, ProtobufCBinaryData bytes)
{
    return bytes.len ? string_from_bytes(loader->names, bytes.data, bytes.len) : "";
}

const char *loader_shared_string(Loader *loader, ProtobufCBinaryData bytes)
{
    static const char empty[] = "";
    if (!bytes.len)
        return empty;
    MapEntry *entry = map_entry(&loader->strings, bytes.data, bytes.len);
    if (entry->value == MAP_ABSENT) {
        entry->key = arena_copy(loader->scratch, bytes.data, bytes.len, 1);
        entry->value = loader->shared.count;
        PUSH(loader->scratch, loader->shared, loader_string(loader, bytes));
    }
    return loader->shared.items[entry->value];
}

const char *loader_domain(Loader *loader, ProtobufCBinaryData bytes)
{
    static const char standard[] = "ai.onnx";
    if (bytes.len == strlen(standard) && memcmp(bytes.data, standard, bytes.len) == 0)
        bytes.len = 0;
    return loader_shared_string(loader, bytes);
}

Spans loader_collect(Loader *loader, Span message, uint32_t number)
{
    Spans spans = {0};
    Field field;
    for (Wire wire = wire_open(loader->model->bytes, message); wire_next(&wire, &field);)
        if (field.number == number)
            PUSH(loader->scratch, spans, field_body(&field));
    return spans;
}

void loader_flaw(Loader *loader, Flaw flaw)
{
    PUSH(loader->arena, loader->model->flaws, flaw);
}
