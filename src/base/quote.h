/*
 * Names inside a typed edit, such as `input 'a=b'=[1, 3]`. Between quotes every byte stands for itself,
 * except that the closing quote is doubled. A shell's own quotes come on top (base/escape.h).
 */
#ifndef ONNXED_BASE_QUOTE_H
#define ONNXED_BASE_QUOTE_H

#include "base/text.h"

/* If the text starts with something in straight, back or curly quotes, the end of that; else NULL. */
const char *quoted_end(const char *text);
/* What those quotes hold. */
const char *quoted_content(Arena *arena, const char *text);

/* `quote` is ', " or `; or 0 for whichever of the first two suits. */
const char *quoted(Arena *arena, const char *string, char quote);
/* A name as it has to stand before the "=" or "[" of an edit: in quotes only if it would be misread. */
const char *quoted_name(Arena *arena, const char *name);
/* That, followed by `rest`, as one shell word: the argument of an option that a message proposes. */
const char *quoted_argument(Arena *arena, const char *name, const char *rest);

#endif
