/* Whether a file's name, and what it holds already, fit what is to be written there. */
#ifndef ONNXED_FILE_FORMAT_H
#define ONNXED_FILE_FORMAT_H

#include "file/destination.h"

/* "model", "recipe", and so on. */
const char *format_noun(WriteKind kind);
/* Whether the name's ending is that kind's own: .onnx, .yaml or .yml, or .npy, in any case. */
bool format_is_named(const char *path, WriteKind kind);
/* Leaves the guard if the name promises another format, or the file has content of another kind. */
void format_require_fit(Arena *arena, const char *path, bool has_content, WriteKind kind);

#endif
