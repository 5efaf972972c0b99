/*
 * Text from a model stays text. Strings are kept raw everywhere, and pass through one of these on their
 * way to a terminal, a JSON or YAML file, or a command line.
 */
#ifndef ONNXED_BASE_ESCAPE_H
#define ONNXED_BASE_ESCAPE_H

#include "base/text.h"

/* Control and bidirectional characters and invalid UTF-8 become \x1b or \u202e. */
void escape_for_terminal(Text *out, const char *string);
/* With its quotes. Valid UTF-8, in which an invalid byte becomes U+FFFD. */
void escape_for_json(Text *out, const char *string);
/* A scalar that loses nothing: as for JSON, or !!binary if it is not UTF-8. `tagged` adds the tag !!str. */
void escape_for_yaml(Text *out, const char *string, bool tagged);
/* One shell word, quoted only if it has to be. */
void escape_for_shell(Text *out, const char *string);

/*
 * A string in a file may hold NUL. In memory NUL is the bytes C0 80, and C0, which UTF-8 never uses, is
 * C0 81; so every string is a C string and goes back to the file unchanged.
 */
char *string_from_bytes(Arena *arena, const uint8_t *bytes, size_t length);
void string_to_bytes(Text *out, const char *string);

/* The character at *cursor, which moves past it; -1, and past one byte, if that is not UTF-8. */
int32_t utf8_next(const char **cursor);
void utf8_append(Text *out, int32_t character);

#endif
