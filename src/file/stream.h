/* A constant's elements as the bytes that raw_data would hold, whatever their encoding and place. */
#ifndef ONNXED_FILE_STREAM_H
#define ONNXED_FILE_STREAM_H

#include "graph/model.h"

typedef struct Stream Stream;

/* All leave the guard, with the cause, if the data cannot be read. */
Stream *stream_open(Arena *arena, const Model *model, const Data *data);
/* The next bytes, which are whole elements or the last of the payload. Not for strings. */
void stream_read(Stream *stream, uint8_t *out, size_t length);
/* Passes over as many. Only a typed field has to be read for that. */
void stream_skip(Stream *stream, int64_t length);
const char *stream_read_string(Stream *stream, Arena *arena);

#endif
