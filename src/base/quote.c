#include "base/quote.h"

#include <string.h>

#include "base/escape.h"

/* The quote that closes the one that the text starts with, which has as many bytes; or NULL. */
static const char *closing_quote(const char *text)
{
    static const char *const pairs[][2] = {
        {"'", "'"}, {"\"", "\""}, {"`", "`"}, {"\u2018", "\u2019"}, {"\u201c", "\u201d"}};
    for (int i = 0; i < COUNT_OF(pairs); i++)
        if (starts_with(text, pairs[i][0]))
            return pairs[i][1];
    return NULL;
}

const char *quoted_end(const char *text)
{
    const char *quote = closing_quote(text);
    while (quote && (text = strstr(text + strlen(quote), quote))) {
        text += strlen(quote);
        if (!starts_with(text, quote))
            return text;
    }
    return NULL;
}

const char *quoted_content(Arena *arena, const char *text)
{
    const char *quote = closing_quote(text), *end = quoted_end(text) - strlen(quote);
    Text content = {.arena = arena};
    for (text += strlen(quote); text < end; text++) {
        text += starts_with(text, quote) ? strlen(quote) : 0;
        text_append_char(&content, *text);
    }
    return text_string(&content);
}

const char *quoted(Arena *arena, const char *string, char quote)
{
    Text text = {.arena = arena};
    if (!quote)
        quote = strchr(string, '\'') ? '"' : '\'';
    text_append_char(&text, quote);
    for (; *string; string++) {
        if (*string == quote)
            text_append_char(&text, quote);
        text_append_char(&text, *string);
    }
    text_append_char(&text, quote);
    return text_string(&text);
}

/* Readers drop spaces around a name, and no-break ones too. */
static bool has_space_at_an_end(const char *name)
{
    int32_t ends[] = {utf8_next(&(const char *){name}), 0};
    while (*name)
        ends[1] = utf8_next(&name);
    for (int i = 0; i < COUNT_OF(ends); i++)
        if ((ends[i] >= 0 && ends[i] <= ' ') || ends[i] == 0xA0)
            return true;
    return false;
}

const char *quoted_name(Arena *arena, const char *name)
{
    bool bare = !strpbrk(name, "=[") && !closing_quote(name) && !has_space_at_an_end(name);
    return bare ? name : quoted(arena, name, 0);
}

const char *quoted_argument(Arena *arena, const char *name, const char *rest)
{
    Text word = {.arena = arena};
    escape_for_shell(&word, arena_format(arena, "%s%s", quoted_name(arena, name), rest));
    return text_string(&word);
}
