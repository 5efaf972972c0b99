#include "base/text.h"

#include <stdio.h>
#include <string.h>

void text_append_bytes(Text *text, const void *bytes, size_t length)
{
    RESERVE(text->arena, *text, text->count + length + 1);
    if (length)
        memcpy(text->items + text->count, bytes, length);
    text->count += length;
    text->items[text->count] = '\0';
}

void text_append(Text *text, const char *string)
{
    text_append_bytes(text, string, strlen(string));
}

void text_append_char(Text *text, char character)
{
    text_append_bytes(text, &character, 1);
}

static void append_digits(Text *text, int64_t number, bool grouped)
{
    char digits[32];
    size_t at = sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    for (int written = 0; rest || !written; written++, rest /= 10) {
        if (grouped && written && written % 3 == 0)
            digits[--at] = ',';
        digits[--at] = '0' + rest % 10;
    }
    if (number < 0)
        digits[--at] = '-';
    text_append_bytes(text, digits + at, sizeof digits - at);
}

void text_append_integer(Text *text, int64_t number)
{
    append_digits(text, number, false);
}

void text_append_grouped(Text *text, int64_t number)
{
    append_digits(text, number, true);
}

void text_append_counted(Text *text, int64_t count, const char *noun)
{
    text_append_grouped(text, count);
    text_format(text, " %s%s", noun, count == 1 ? "" : "s");
}

void text_format_list(Text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    length = length < 0 ? 0 : length;
    RESERVE(text->arena, *text, (size_t)text->count + length + 1);
    vsnprintf(text->items + text->count, length + 1, format, arguments);
    text->count += length;
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}

void text_truncate(Text *text, int count)
{
    if (count < text->count) {
        text->count = count;
        text->items[count] = '\0';
    }
}

const char *text_string(const Text *text)
{
    return text->items ? text->items : "";
}

const char *counted(Arena *arena, int64_t count, const char *noun)
{
    Text text = {.arena = arena};
    text_append_counted(&text, count, noun);
    return text_string(&text);
}

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), wanted = strlen(suffix);
    return length >= wanted && strcmp(string + length - wanted, suffix) == 0;
}
