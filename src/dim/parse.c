/* Reading a dim from a Python expression. Each function gives NULL where its rule does not fit. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "dim/pool.h"
#include "dim/syntax.h"

typedef struct {
    DimPool *pool;
    const char *at;
    int depth;
    const Dim *(*lookup)(void *context, const char *name);
    void *context;
} Parser;

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_letter(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           character == '_';
}

size_t identifier_length(const char *text)
{
    size_t length = 0;
    while (is_letter(text[length]) || (length && is_digit(text[length])))
        length++;
    return length;
}

static bool take(Parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " ");
    if (strncmp(parser->at, token, strlen(token)) != 0)
        return false;
    parser->at += strlen(token);
    return true;
}

static const Dim *sum(Parser *parser);

/* enclosed = sum closer */
static const Dim *enclosed(Parser *parser, const char *closer)
{
    if (parser->depth == LIMIT_DIM_DEPTH)
        return NULL;
    parser->depth++;
    const Dim *dim = sum(parser);
    parser->depth--;
    return dim && take(parser, closer) ? dim : NULL;
}

/* call = sum "," sum ")" */
static const Dim *call(Parser *parser, DimOperation operation)
{
    const Dim *a = enclosed(parser, ","), *b = a ? enclosed(parser, ")") : NULL;
    return b ? operation(parser->pool, a, b) : NULL;
}

/* quoted = { character | "``" } "`" */
static const Dim *quoted(Parser *parser)
{
    Text name = {.arena = parser->pool->arena};
    for (; *parser->at; parser->at++) {
        if (*parser->at == '`' && *++parser->at != '`')
            return parser->lookup(parser->context, text_string(&name));
        text_append_char(&name, *parser->at);
    }
    return NULL;
}

/* primary = "(" sum ")" | ("min(" | "max(") call | "`" quoted | digits | identifier */
static const Dim *primary(Parser *parser)
{
    if (take(parser, "("))
        return enclosed(parser, ")");
    if (take(parser, "min(") || take(parser, "Min("))
        return call(parser, dim_min);
    if (take(parser, "max(") || take(parser, "Max("))
        return call(parser, dim_max);
    if (take(parser, "`"))
        return quoted(parser);
    const char *start = parser->at;
    if (is_digit(*start)) {
        char *end;
        errno = 0;
        int64_t value = strtoll(start, &end, 10);
        parser->at = end;
        return errno ? NULL : dim_constant(parser->pool, value);
    }
    size_t length = identifier_length(start);
    parser->at += length;
    return length ? parser->lookup(parser->context, arena_substring(parser->pool->arena, start, length))
                  : NULL;
}

/* unary = [ "-" ] primary */
static const Dim *unary(Parser *parser)
{
    bool negated = take(parser, "-");
    const Dim *dim = primary(parser);
    return dim && negated ? dim_subtract(parser->pool, dim_constant(parser->pool, 0), dim) : dim;
}

/* product = unary { ("*" | "//" | "%") unary } */
static const Dim *product(Parser *parser)
{
    const Dim *dim = unary(parser);
    while (dim) {
        DimOperation operation = take(parser, "*")    ? dim_multiply
                                 : take(parser, "//") ? dim_floor_divide
                                 : take(parser, "%")  ? dim_modulo
                                                      : NULL;
        if (!operation)
            break;
        const Dim *right = unary(parser);
        dim = right ? operation(parser->pool, dim, right) : NULL;
    }
    return dim;
}

/* sum = product { ("+" | "-") product } */
static const Dim *sum(Parser *parser)
{
    const Dim *dim = product(parser);
    while (dim) {
        DimOperation operation = take(parser, "+") ? dim_add : take(parser, "-") ? dim_subtract : NULL;
        if (!operation)
            break;
        const Dim *right = product(parser);
        dim = right ? operation(parser->pool, dim, right) : NULL;
    }
    return dim;
}

const Dim *dim_parse(DimPool *pool, const char *text, const Dim *(*lookup)(void *context, const char *name),
                     void *context)
{
    Parser parser = {pool, text, 0, lookup, context};
    const Dim *dim = sum(&parser);
    return dim && !*parser.at ? dim : NULL;
}
