/* The notation's words, numbers and punctuation. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/guard.h"
#include "tests/support/notation_parser.h"

void *notation_message(Parser *parser, const ProtobufCMessageDescriptor *descriptor)
{
    void *message = arena_allocate(parser->arena, 1, descriptor->sizeof_message);
    protobuf_c_message_init(descriptor, message);
    return message;
}

void *notation_grow(Parser *parser, void *items, size_t count, size_t size)
{
    if (count & (count - 1))
        return items;
    void *grown = arena_allocate(parser->arena, count ? 2 * count : 1, size);
    return count ? memcpy(grown, items, count * size) : grown;
}

Word word_of(Parser *parser, const char *string)
{
    return (Word){strlen(string), (uint8_t *)arena_string(parser->arena, string)};
}

const char *word_string(Word word)
{
    return word.data ? (const char *)word.data : "";
}

void scan_fail(const Parser *parser, const char *expected)
{
    int line = 1;
    for (const char *at = parser->text; at < parser->at; at++)
        line += *at == '\n';
    guard_fail("line %d: expected %s before \"%.40s\"", line, expected, parser->at);
}

char scan_peek(Parser *parser)
{
    for (;; parser->at++) {
        if (*parser->at == '#')
            parser->at += strcspn(parser->at, "\n");
        if (*parser->at != ' ' && *parser->at != '\t' && (*parser->at != '\n' || !parser->brackets))
            return *parser->at;
    }
}

bool scan_accept(Parser *parser, const char *symbol)
{
    if (scan_peek(parser) != symbol[0] || strncmp(parser->at, symbol, strlen(symbol)) != 0)
        return false;
    parser->at += strlen(symbol);
    return true;
}

void scan_expect(Parser *parser, const char *symbol)
{
    if (!scan_accept(parser, symbol))
        scan_fail(parser, symbol);
}

static bool in_name(char character)
{
    return isalnum(character & 0xFF) || character == '_' || character == '.' || character == '/' ||
           character & 0x80;
}

bool scan_keyword(Parser *parser, const char *keyword)
{
    const char *start = parser->at;
    if (scan_accept(parser, keyword) && !in_name(*parser->at) && !strchr("=,);\n", scan_peek(parser)))
        return true;
    parser->at = start;
    return false;
}

bool scan_at_name(Parser *parser)
{
    return scan_peek(parser) == '"' || in_name(*parser->at);
}

static char scan_escape(Parser *parser)
{
    char letter = *parser->at++;
    if (letter != 'x')
        return letter == 'n' ? '\n' : letter == 't' ? '\t' : letter;
    if (!isxdigit(parser->at[0] & 0xFF) || !isxdigit(parser->at[1] & 0xFF))
        scan_fail(parser, "two hexadecimal digits");
    parser->at += 2;
    return strtol((char[]){parser->at[-2], parser->at[-1], '\0'}, NULL, 16);
}

Word scan_name(Parser *parser)
{
    if (!scan_at_name(parser))
        scan_fail(parser, "a name");
    if (*parser->at != '"') {
        const char *start = parser->at;
        while (in_name(*parser->at))
            parser->at++;
        return (Word){parser->at - start,
                      (uint8_t *)arena_substring(parser->arena, start, parser->at - start)};
    }
    Text text = {.arena = parser->arena};
    text_append(&text, "");
    for (parser->at++; *parser->at != '"';) {
        if (!parser->at[0] || !parser->at[1])
            scan_fail(parser, "a closing quote");
        char character = *parser->at++;
        text_append_char(&text, character == '\\' ? scan_escape(parser) : character);
    }
    parser->at++;
    return (Word){text.count, (uint8_t *)text.items};
}

bool scan_number(Parser *parser, Number *number)
{
    char *real_end, *integer_end;
    if (scan_peek(parser) == '\n')
        return false;
    number->real = strtod(parser->at, &real_end);
    number->integer = strtoll(parser->at, &integer_end, 10);
    number->is_real = real_end != integer_end;
    if (real_end == parser->at || in_name(*real_end))
        return false;
    parser->at = real_end;
    return true;
}

int64_t scan_integer(Parser *parser)
{
    Number number;
    if (!scan_number(parser, &number) || number.is_real)
        scan_fail(parser, "an integer");
    return number.integer;
}

bool scan_list(Parser *parser, const char *brackets, int index)
{
    if (!index) {
        scan_expect(parser, (char[]){brackets[0], '\0'});
        parser->brackets++;
    }
    if (scan_accept(parser, brackets + 1)) {
        parser->brackets--;
        return false;
    }
    if (index)
        scan_expect(parser, ",");
    return true;
}
