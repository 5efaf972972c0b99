/* Telling what a file is when it is no ONNX model. Each answer names the cause and the way out. */
#ifndef ONNXED_FILE_SNIFF_H
#define ONNXED_FILE_SNIFF_H

#include <stdint.h>

#include "base/arena.h"

/* For bytes that did not load. NULL if they look like a model, so that the loader's complaint stands. */
const char *sniff_file(Arena *arena, const uint8_t *bytes, size_t size);
const char *sniff_folder(Arena *arena, const char *path);
const char *sniff_mxnet(Arena *arena, const uint8_t *bytes, size_t size);
/* Whether more bytes after these could make a model, or a better answer. */
bool sniff_wants_more(const uint8_t *bytes, size_t size);

#endif
