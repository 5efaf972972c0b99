/* A growing string in an arena. Start with `Text text = {.arena = arena}`. */
#ifndef ONNXED_BASE_TEXT_H
#define ONNXED_BASE_TEXT_H

#include <stdint.h>

#include "base/arena.h"

typedef struct {
    Arena *arena;
    char *items;
    int count, capacity;
    bool column_major; /* Shapes are written into it in reverse, and axes counted from the other end. */
} Text;

/* The number under which an axis is written; and the other way round, the axis that a number means. */
static inline int text_shown_axis(const Text *text, int rank, int axis)
{
    return text->column_major ? rank - 1 - axis : axis;
}

void text_append(Text *text, const char *string);
void text_append_bytes(Text *text, const void *bytes, size_t length);
void text_append_char(Text *text, char character);
void text_append_integer(Text *text, int64_t number);
/* With commas between the thousands. */
void text_append_grouped(Text *text, int64_t number);
/* "1 error", "2 errors". */
void text_append_counted(Text *text, int64_t count, const char *noun);
const char *counted(Arena *arena, int64_t count, const char *noun);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_format_list(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
void text_truncate(Text *text, int count);
/* Never NULL. Valid until the text next grows. */
const char *text_string(const Text *text);

bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);

/* Sentences for the user, about what was done. */
typedef VECTOR(const char *) Notes;

#endif
