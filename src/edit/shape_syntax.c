/* Reading and writing dims, shapes and types. Where a text could be a slip, it is refused, not named. */
#include "edit/shape_syntax.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/quote.h"
#include "base/typography.h"
#include "dim/dim.h"
#include "edit/edit.h"

#define DIGITS "0123456789"
#define TIMES "\xc3\x97"
#define NO_BREAK_SPACE "\xc2\xa0"

typedef VECTOR(const char *) Pieces;

char *trimmed(Arena *arena, const char *start, size_t length)
{
    const char *end = start + length;
    while (start < end && (isspace((unsigned char)*start) || starts_with(start, NO_BREAK_SPACE)))
        start += *start == NO_BREAK_SPACE[0] && start + 1 < end ? 2 : 1;
    while (start < end &&
           (isspace((unsigned char)end[-1]) || (end - start >= 2 && starts_with(end - 2, NO_BREAK_SPACE))))
        end -= end[-1] == NO_BREAK_SPACE[1] ? 2 : 1;
    return arena_substring(arena, start, end - start);
}

const char *find_outside_brackets(const char *text, const char *characters)
{
    for (int depth = 0; *text; text++) {
        if (depth == 0 && strchr(characters, *text))
            break;
        const char *end = quoted_end(text);
        if (end)
            text = end - 1;
        else
            depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
    }
    return text;
}

/* What stands between the two, or NULL unless the text starts and ends with them. */
static char *between(Arena *arena, const char *text, const char *opening, const char *closing)
{
    size_t length = strlen(text), before = strlen(opening), after = strlen(closing);
    if (length < before + after || !starts_with(text, opening) ||
        !starts_with(text + length - after, closing))
        return NULL;
    return arena_substring(arena, text + before, length - before - after);
}

static const char *unquoted(Arena *arena, const char *text)
{
    const char *end = quoted_end(text);
    return end && !*end ? quoted_content(arena, text) : NULL;
}

static bool is_integer(const char *text)
{
    text += *text == '-' || *text == '+';
    return *text && !text[strspn(text, DIGITS)];
}

static bool read_size(int64_t size, const char *text, DeclaredDim *dim, Error *error)
{
    if (size < 0)
        return error_set(error, "a size cannot be %s; write ? for an unknown one", text);
    *dim = (DeclaredDim){.kind = DECLARED_FIXED, .size = size};
    return true;
}

/* "1.5", "1e3", "1,024", "2 2", "0x10": meant as a number, so no name. */
static bool is_mistyped_number(const char *text)
{
    char *end = NULL;
    (void)strtod(text, &end);
    return strpbrk(text, DIGITS) && (!*end || !text[strspn(text, DIGITS ".,_' ")]);
}

bool syntax_read_word(Arena *arena, const char *word, DeclaredDim *dim, Error *error)
{
    const char *plain = plain_text(arena, word), *text = trimmed(arena, plain, strlen(plain));
    *dim = (DeclaredDim){.kind = DECLARED_UNKNOWN};
    if (!*text)
        return error_set(error, "a dim is missing; write a number, a name, or ? for an unknown one");
    if (name_is_placeholder(text))
        return true;
    if (*text == '0' && strlen(text) == 3 && is_integer(text))
        return error_set(error,
                         "'%s' looks like the end of a number such as 1,%s; write sizes without "
                         "separators or leading zeros",
                         text, text);
    if (is_integer(text)) {
        errno = 0;
        int64_t size = strtoll(text, NULL, 10);
        return errno ? error_set(error, "%s is too large for a size", text)
                     : read_size(size, text, dim, error);
    }
    if (strstr(text, "..") && is_mistyped_number(text))
        return error_set(error, "ONNX cannot store the range %s; give the dim a name instead", text);
    if (is_mistyped_number(text))
        return error_set(error, "'%s' is no size; write a whole number in plain digits", text);
    *dim = (DeclaredDim){.kind = DECLARED_NAMED, .name = arena_string(arena, word)};
    return true;
}

bool syntax_is_name(Arena *arena, const char *text)
{
    Error ignored = {0};
    DeclaredDim dim;
    bool is_name = syntax_read_word(arena, text, &dim, &ignored) && dim.kind == DECLARED_NAMED;
    error_clear(&ignored);
    return is_name;
}

static const Dim *any_symbol(void *pool, const char *name)
{
    return dim_symbol(pool, name);
}

static bool is_plain_name(const char *text)
{
    if (isdigit((unsigned char)*text) || *text == '-' || *text == '.')
        return false;
    return !strpbrk(text, ",;:=?[]{}()<>'\"`*/%+");
}

/* An unquoted name must look like one, or be an expression. Arithmetic on numbers alone is worked out. */
static bool check_name(Arena *arena, DeclaredDim *dim, Error *error)
{
    if (is_plain_name(dim->name))
        return true;
    DimPool *pool = dim_pool_create(arena);
    const Dim *expression = dim_parse(pool, dim->name, any_symbol, pool);
    if (expression && dim_is_constant(expression))
        return read_size(expression->constant, dim->name, dim, error);
    if (expression && !expression->hidden)
        return true;
    return error_set(error, "'%s' is no dim; write a number, a name or ?, and an odd name in quotes",
                     dim->name);
}

bool edit_parse_dim(Arena *arena, const char *text, DeclaredDim *dim, Error *error)
{
    text = plain_text(arena, text);
    text = trimmed(arena, text, strlen(text));
    const char *inside = unquoted(arena, text);
    /* As in an expression, back quotes hold a name, even one that looks like a number. */
    if (inside && *inside && *text == '`') {
        *dim = declared_dim_meaning((DeclaredDim){.kind = DECLARED_NAMED, .name = inside});
        return true;
    }
    if (inside)
        return syntax_read_word(arena, inside, dim, error);
    /* Julia writes a name as :N, and a colon alone for any size. */
    if (*text == ':')
        text = text[1] ? trimmed(arena, text + 1, strlen(text + 1)) : "?";
    return syntax_read_word(arena, text, dim, error) &&
           (dim->kind != DECLARED_NAMED || check_name(arena, dim, error));
}

static Pieces split_at_commas(Arena *arena, const char *text)
{
    Pieces pieces = {0};
    while (*text) {
        const char *end = find_outside_brackets(text, ",");
        PUSH(arena, pieces, arena_substring(arena, text, end - text));
        text = end + (*end == ',');
    }
    return pieces;
}

static Pieces split_at(Arena *arena, const char *text, const char *separator)
{
    Pieces pieces = {0};
    for (const char *end; (end = strstr(text, separator)); text = end + strlen(separator))
        PUSH(arena, pieces, trimmed(arena, text, end - text));
    PUSH(arena, pieces, trimmed(arena, text, strlen(text)));
    return pieces;
}

static bool is_size(const char *piece)
{
    return *piece && (is_integer(piece) || name_is_placeholder(piece));
}

static bool is_capitals(const char *piece)
{
    return isupper((unsigned char)*piece) && !piece[strspn(piece, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS)];
}

/*
 * "1x3xHxW". An x between two pieces of lower case belongs to a name, as in "max_lenx3x4"; so does the one
 * in "idx0" or "box2", which is a single word with a number after it.
 */
static Pieces split_at_x(Arena *arena, const char *text)
{
    Pieces parts = split_at(arena, text, "x"), pieces = {0};
    if (parts.count == 2 && !is_size(parts.items[0]) && !is_capitals(parts.items[0]))
        return pieces;
    const char *word = parts.items[0];
    for (int i = 1; i < parts.count; i++) {
        const char *left = parts.items[i - 1], *right = parts.items[i];
        if (is_size(left) || (*word && is_size(right)) || (is_capitals(left) && is_capitals(right))) {
            PUSH(arena, pieces, word);
            word = right;
        } else {
            word = arena_format(arena, "%sx%s", word, right);
        }
    }
    PUSH(arena, pieces, word);
    return pieces;
}

/* "1 3 H W", as MATLAB and NumPy print a shape; but "batch size" and "past + 1" are one dim. */
static Pieces split_at_spaces(Arena *arena, const char *text)
{
    Pieces parts = split_at(arena, text, " "), pieces = {0};
    bool has_size = false;
    for (int i = 0; i < parts.count; i++) {
        const char *part = parts.items[i];
        if (!*part)
            continue;
        if (strcmp(part, "*") == 0 || (!is_size(part) && !is_plain_name(part)))
            return (Pieces){0};
        has_size |= is_size(part);
        PUSH(arena, pieces, part);
    }
    return has_size ? pieces : (Pieces){0};
}

static Pieces split_dims(Arena *arena, const char *text)
{
    /* No shape within the limits is this long, and the other readings are not linear. */
    if (!*text || *find_outside_brackets(text, ",") || unquoted(arena, text) ||
        strlen(text) > LIMIT_DIM_WEIGHT)
        return split_at_commas(arena, text);
    Pieces pieces = split_at(arena, text, TIMES);
    if (pieces.count < 2)
        pieces = split_at_x(arena, text);
    if (pieces.count < 2)
        pieces = split_at_spaces(arena, text);
    return pieces.count < 2 ? split_at_commas(arena, text) : pieces;
}

/* The text without the brackets that enclose all of it, or NULL. */
static const char *inside_brackets(Arena *arena, const char *text)
{
    static const char *const brackets[][2] = {{"torch.Size([", "])"}, {"[", "]"}, {"(", ")"}, {"{", "}"}};
    for (int i = 0; i < COUNT_OF(brackets); i++) {
        const char *inside = between(arena, text, brackets[i][0], brackets[i][1]);
        if (inside && !*find_outside_brackets(inside, ")]}"))
            return trimmed(arena, inside, strlen(inside));
    }
    return NULL;
}

static bool read_dims(Arena *arena, const char *text, bool column_major, Type *type, Error *error)
{
    if (!*text)
        return error_set(error, "the dims are missing; write them as 1,3,H,W, or [] for a scalar");
    const char *inside = inside_brackets(arena, text);
    Pieces pieces = split_dims(arena, inside ? inside : text);
    if (pieces.count > LIMIT_RANK)
        return error_set(error, "%d dims are more than the limit of %d", pieces.count, LIMIT_RANK);
    DeclaredDim *dims = NEW_ARRAY(arena, DeclaredDim, pieces.count);
    for (int i = 0; i < pieces.count; i++)
        if (!edit_parse_dim(arena, pieces.items[i], &dims[column_major ? pieces.count - 1 - i : i], error))
            return false;
    type->rank = pieces.count;
    type->dims = dims;
    return true;
}

static const Type *read_tensor(Arena *arena, const char *text, bool column_major, Error *error)
{
    Type type = {.kind = TYPE_TENSOR, .rank = UNKNOWN_RANK};
    size_t length = strcspn(text, "[");
    const char *word = trimmed(arena, text, length);
    type.element = element_from_name(word);
    if (!type.element && text[length] && *word && is_plain_name(word)) {
        error_set(error, "'%s' is no element type; write float32, float16, int64, bool or the like", word);
        return NULL;
    }
    text += type.element ? length : 0;
    if ((*text || !type.element) && !read_dims(arena, text, column_major, &type, error))
        return NULL;
    return COPY_ARRAY(arena, Type, &type, 1);
}

static const Type *read_type(Arena *arena, const char *text, bool column_major, int depth, Error *error)
{
    text = trimmed(arena, text, strlen(text));
    const char *item = between(arena, text, "seq<", ">");
    const char *inside = item ? item : between(arena, text, "optional<", ">");
    if (!inside || depth == LIMIT_NESTING)
        return read_tensor(arena, text, column_major, error);
    Type type = {.kind = item ? TYPE_SEQUENCE : TYPE_OPTIONAL, .rank = UNKNOWN_RANK};
    type.inner = read_type(arena, inside, column_major, depth + 1, error);
    return type.inner ? COPY_ARRAY(arena, Type, &type, 1) : NULL;
}

const Type *syntax_read_type(Arena *arena, const char *text, bool column_major, Error *error)
{
    return read_type(arena, plain_text(arena, text), column_major, 0, error);
}

/* Whether it needs no quotes, alone or in a list of dims or of inputs. */
static bool reads_back(Arena *parent, const char *name)
{
    Arena *arena = arena_child(parent);
    Error error = {0};
    DeclaredDim dim;
    bool is_inert = !strpbrk(name, "=:[") && !strstr(name, "\u2018") && !strstr(name, "\u201c");
    bool same = is_inert && split_dims(arena, name).count == 1 && edit_parse_dim(arena, name, &dim, &error) &&
                dim.kind == DECLARED_NAMED && strcmp(dim.name, name) == 0;
    error_clear(&error);
    arena_destroy(arena);
    return same;
}

void syntax_print_dim(Text *out, DeclaredDim dim)
{
    dim = declared_dim_meaning(dim);
    if (dim.kind == DECLARED_FIXED)
        text_append_integer(out, dim.size);
    else if (dim.kind == DECLARED_UNKNOWN)
        text_append(out, "?");
    else if (reads_back(out->arena, dim.name))
        text_append(out, dim.name);
    else
        text_append(out, quoted(out->arena, dim.name, syntax_is_name(out->arena, dim.name) ? 0 : '`'));
}

void syntax_print_type(Text *out, const Type *type)
{
    if (type->inner) {
        text_append(out, type->kind == TYPE_OPTIONAL ? "optional<" : "seq<");
        syntax_print_type(out, type->inner);
        text_append(out, ">");
        return;
    }
    text_append(out, element_name(type->element) ? element_name(type->element) : "");
    if (type->rank == UNKNOWN_RANK)
        return;
    text_append(out, "[");
    for (int i = 0; i < type->rank; i++) {
        text_append(out, i ? ", " : "");
        syntax_print_dim(out, type->dims[text_shown_axis(out, type->rank, i)]);
    }
    text_append(out, "]");
}
