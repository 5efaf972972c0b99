/* What a file is, from its first bytes or from the outline of its fields. */
#include "file/sniff.h"

#include "file/wire.h"

bool sniff_may_be_model(const uint8_t *bytes, size_t size)
{
    Field field;
    Wire wire = wire_open(bytes, (Span){0, size});
    while (wire_try_next(&wire, &field))
        continue;
    return wire.end - wire.at <= 2 * VARINT_MAX_BYTES || (field.type == WIRE_BYTES && field.value);
}

const char *sniff_file(Arena *arena, const uint8_t *bytes, size_t size)
{
    (void)arena;
    (void)bytes;
    return size ? NULL : "the file is empty; download or export it again";
}

const char *sniff_folder(Arena *arena, const char *path)
{
    return arena_format(arena, "it is a folder; name a model in it, such as %s/model.onnx", path);
}
