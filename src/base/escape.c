#include "base/escape.h"

#include <string.h>

#include "base/base64.h"

enum { LEAD = 0xC0, FOR_NUL = 0x80, FOR_LEAD = 0x81 };

int32_t utf8_next(const char **cursor)
{
    static const int32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)(*cursor)++;
    if (at[0] < 0x80)
        return at[0];
    if (at[0] < 0xC2 || at[0] > 0xF4)
        return -1;
    int more = at[0] >= 0xF0 ? 3 : at[0] >= 0xE0 ? 2 : 1;
    int32_t code = at[0] & (0x3F >> more);
    for (int i = 1; i <= more; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return -1;
        code = code << 6 | (at[i] & 0x3F);
    }
    if (code < least[more] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return -1;
    *cursor += more;
    return code;
}

/* Like utf8_next, but undoes the spelling of NUL and C0, and gives an invalid byte negated. */
static int32_t next_character(const char **cursor)
{
    const unsigned char *at = (const unsigned char *)*cursor;
    if (at[0] == LEAD && (at[1] == FOR_NUL || at[1] == FOR_LEAD)) {
        *cursor += 2;
        return at[1] == FOR_NUL ? 0 : -LEAD;
    }
    int32_t code = utf8_next(cursor);
    return code < 0 ? -at[0] : code;
}

/* Controls, and the characters that hide, reorder or break the text around them. */
static bool is_unsafe(int32_t code)
{
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || code == 0x61C ||
           (code >= 0x200B && code <= 0x200F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2060 && code <= 0x2069) || code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
}

void escape_for_terminal(Text *out, const char *string)
{
    while (*string) {
        const char *start = string;
        int32_t code = next_character(&string);
        if (!is_unsafe(code))
            text_append_bytes(out, start, string - start);
        else if (code < 0x80)
            text_format(out, "\\x%02x", code < 0 ? -code : code);
        else
            text_format(out, "\\u%04x", code);
    }
}

void escape_for_json(Text *out, const char *string)
{
    text_append_char(out, '"');
    while (*string) {
        const char *start = string;
        int32_t code = next_character(&string);
        if (code == '"' || code == '\\')
            text_append_char(out, '\\');
        if (is_unsafe(code))
            text_format(out, "\\u%04x", code < 0 ? 0xFFFD : code);
        else
            text_append_bytes(out, start, string - start);
    }
    text_append_char(out, '"');
}

static bool is_utf8(const char *string)
{
    while (*string)
        if (next_character(&string) < 0)
            return false;
    return true;
}

void escape_for_yaml(Text *out, const char *string, bool tagged)
{
    if (is_utf8(string)) {
        text_append(out, tagged ? "!!str " : "");
        escape_for_json(out, string);
        return;
    }
    Text bytes = {.arena = out->arena};
    string_to_bytes(&bytes, string);
    text_append(out, "!!binary \"");
    base64_encode(out, bytes.items, bytes.count);
    text_append_char(out, '"');
}

static bool has_unsafe(const char *string)
{
    while (*string)
        if (is_unsafe(next_character(&string)))
            return true;
    return false;
}

void escape_for_shell(Text *out, const char *string)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:=@%";
    if (*string && *string != '=' && !string[strspn(string, plain)]) {
        text_append(out, string);
        return;
    }
    /* Only $'...' can spell an unsafe character without printing it. */
    bool spelled = has_unsafe(string);
    text_append(out, spelled ? "$'" : "'");
    while (*string) {
        const char *start = string;
        int32_t code = next_character(&string);
        if (code == '\'') {
            text_append(out, spelled ? "\\'" : "'\\''");
        } else if (code == '\\' && spelled) {
            text_append(out, "\\\\");
        } else if (is_unsafe(code)) {
            for (; start < string; start++)
                text_format(out, "\\x%02x", *start & 0xFF);
        } else {
            text_append_bytes(out, start, string - start);
        }
    }
    text_append_char(out, '\'');
}

char *string_from_bytes(Arena *arena, const uint8_t *bytes, size_t length)
{
    if (!length || (!memchr(bytes, 0, length) && !memchr(bytes, LEAD, length)))
        return arena_substring(arena, (const char *)bytes, length);
    uint8_t *string = arena_allocate(arena, length + 1, 2), *at = string;
    for (size_t i = 0; i < length; i++) {
        *at++ = bytes[i] ? bytes[i] : LEAD;
        if (at[-1] == LEAD)
            *at++ = bytes[i] ? FOR_LEAD : FOR_NUL;
    }
    return (char *)string;
}

void string_to_bytes(Text *out, const char *string)
{
    while (*string) {
        const char *start = string;
        int32_t code = next_character(&string);
        if (code == 0 || code == -LEAD)
            text_append_bytes(out, &(uint8_t){-code}, 1);
        else
            text_append_bytes(out, start, string - start);
    }
}

void utf8_append(Text *out, int32_t character)
{
    static const int leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    text_append_char(out, leads[more] | character >> 6 * more);
    while (more--)
        text_append_char(out, 0x80 | (character >> 6 * more & 0x3F));
}
