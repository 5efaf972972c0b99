#include "base/typography.h"

#include <ctype.h>
#include <string.h>

#include "base/escape.h"
#include "base/quote.h"

enum { INVISIBLE = -1, NO_ASCII = -2, WIDE_SPACE = 0x3000 };

static int ascii_for(int32_t code)
{
    static const struct {
        int32_t first, last;
        int ascii;
        bool counts_up;
    } ranges[] = {
        {0x00A0, 0x00A0, ' '},       {0x2000, 0x200A, ' '},       {0x202F, 0x202F, ' '},
        {0x3000, 0x3000, ' '},       {0x2010, 0x2015, '-'},       {0x2212, 0x2212, '-'},
        {0xFE58, 0xFE58, '-'},       {0xFE63, 0xFE63, '-'},       {0x3001, 0x3001, ','},
        {0x200B, 0x200F, INVISIBLE}, {0x202A, 0x202E, INVISIBLE}, {0x2060, 0x2069, INVISIBLE},
        {0xFEFF, 0xFEFF, INVISIBLE}, {0xFF01, 0xFF5E, '!', true}, /* Full-width forms. */
        {0x0660, 0x0669, '0', true},                              /* Arabic digits, */
        {0x06F0, 0x06F9, '0', true},                              /* Persian, */
        {0x0966, 0x096F, '0', true},                              /* Devanagari, */
        {0x09E6, 0x09EF, '0', true},                              /* Bengali */
        {0x0E50, 0x0E59, '0', true},                              /* and Thai. */
    };
    if (code >= 0 && code < 0x80)
        return code;
    for (int i = 0; i < COUNT_OF(ranges); i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return ranges[i].ascii + (ranges[i].counts_up ? code - ranges[i].first : 0);
    return NO_ASCII;
}

char plain_first(const char *text)
{
    int ascii = ascii_for(utf8_next(&text));
    return ascii > 0 ? ascii : 0;
}

/* Copies the letters and digits that the text starts with, and returns their end. */
static const char *copy_word(Text *out, const char *text)
{
    int start = out->count;
    bool foreign = false;
    const char *end = text;
    for (const char *next = end; *end && !quoted_end(end); end = next) {
        int ascii = ascii_for(utf8_next(&next));
        if (ascii >= 0 && !isalnum(ascii) && ascii != '_')
            break;
        foreign |= ascii == NO_ASCII;
        if (ascii >= 0)
            text_append_char(out, ascii);
    }
    if (foreign) {
        text_truncate(out, start);
        text_append_bytes(out, text, end - text);
    }
    return end;
}

/* Copies the punctuation mark or space that the text starts with, and returns its end. */
static const char *copy_mark(Text *out, const char *text)
{
    const char *end = text;
    int32_t code = utf8_next(&end);
    /* A no-break or thin space between digits groups thousands, and must not come to separate two numbers. */
    if (ascii_for(code) == ' ' && code != WIDE_SPACE && out->count &&
        isdigit((unsigned char)out->items[out->count - 1]) && isdigit(plain_first(end)))
        text_append_bytes(out, text, end - text);
    else
        text_append_char(out, ascii_for(code));
    return end;
}

const char *plain_text(Arena *arena, const char *text)
{
    const char *at = text;
    while (*at && (unsigned char)*at < 0x80)
        at++;
    if (!*at)
        return text;
    Text plain = {.arena = arena};
    while (*text) {
        const char *end = quoted_end(text);
        if (end)
            text_append_bytes(&plain, text, end - text);
        else
            end = copy_word(&plain, text);
        text = end == text ? copy_mark(&plain, text) : end;
    }
    return text_string(&plain);
}
