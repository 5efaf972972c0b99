#include "edit/parse_interface.h"

#include <ctype.h>
#include <string.h>

#include "base/quote.h"
#include "base/typography.h"
#include "edit/shape_syntax.h"

bool edit_is_listed(EditKind kind)
{
    return kind == EDIT_ADD_OUTPUT || kind == EDIT_DROP_OUTPUT || kind == EDIT_FROM || kind == EDIT_TO;
}

static bool check_letters(char *letters, Error *error)
{
    for (char *at = letters; *at; at++) {
        if (!isalpha((unsigned char)*at))
            return error_set(error, "a layout has one letter for each axis, as in NCHW:NHWC");
        *at = toupper((unsigned char)*at);
        if (strchr(letters, *at) < at)
            return error_set(error, "the letter %c stands for two axes; give each its own", *at);
    }
    return true;
}

static bool check_layout(Arena *arena, Edit *edit, Error *error)
{
    const char *text = plain_text(arena, edit->text), *colon = strchr(text, ':');
    if (!colon)
        return error_set(error, "write the axes as they are and as they should be, as in NCHW:NHWC");
    char *from = trimmed(arena, text, colon - text), *to = trimmed(arena, colon + 1, strlen(colon + 1));
    if (!check_letters(from, error) || !check_letters(to, error))
        return false;
    edit->text = arena_format(arena, "%s:%s", from, to);
    return true;
}

static bool check_element(Arena *arena, Edit *edit, Error *error)
{
    const char *word = trimmed(arena, edit->text, strlen(edit->text));
    edit->text = element_name(element_from_name(word));
    return edit->text ||
           error_set(error, "'%s' is no element type; write uint8, float16, int32, bool or the like", word);
}

bool edit_check_text(Arena *arena, Edit *edit, Error *error)
{
    if (!*edit->name)
        return error_set(error, "the %s is missing", edit->kind == EDIT_METADATA ? "key" : "name");
    if (edit->kind == EDIT_CAST)
        return check_element(arena, edit, error);
    if (edit->kind == EDIT_LAYOUT)
        return check_layout(arena, edit, error);
    if (edit->kind == EDIT_RENAME && !*edit->text)
        return error_set(error, "the new name is missing");
    if (edit->kind == EDIT_BIND && !*edit->text)
        return error_set(error, "the value is missing; write a number, true, a list or @FILE.npy");
    return true;
}

/* A real name stands as it is; any other loses its quotes, or else the spaces around it. */
static const char *read_name(Arena *arena, const View *view, const char *start, size_t length)
{
    const char *whole = arena_substring(arena, start, length), *text = trimmed(arena, start, length);
    const char *end = quoted_end(text), *content = end && !*end ? quoted_content(arena, text) : NULL;
    if (content && view_find_tensor_anywhere(view, content) != NO_ID)
        return content;
    return view_find_tensor_anywhere(view, whole) != NO_ID ? whole : content ? content : text;
}

/* The "=" after a quoted or a real name, or else the first; NULL if there is none. */
static const char *end_of_name(Arena *arena, const View *view, const char *text, EditKind kind)
{
    const char *quote = quoted_end(text), *first = strchr(text, '=');
    if (quote && quote[strspn(quote, " ")] == '=')
        return quote + strspn(quote, " ");
    for (const char *at = first; at && kind != EDIT_METADATA; at = strchr(at + 1, '='))
        if (view_find_tensor_anywhere(view, arena_substring(arena, text, at - text)) != NO_ID)
            return at;
    return first;
}

bool parse_interface_edit(Arena *arena, const View *view, const char *text, Edit *edit, Error *error)
{
    static const char *const forms[EDIT_KIND_COUNT] = {[EDIT_RENAME] = "OLD=NEW, such as images=input",
                                                       [EDIT_CAST] = "NAME=TYPE, such as image=uint8",
                                                       [EDIT_LAYOUT] =
                                                           "NAME=FROM:TO, such as image=NCHW:NHWC",
                                                       [EDIT_BIND] = "NAME=VALUE, such as use_cache=true",
                                                       [EDIT_METADATA] = "KEY=VALUE, or KEY= to remove it"};
    const char *end =
        edit_is_listed(edit->kind) ? strchr(text, '\0') : end_of_name(arena, view, text, edit->kind);
    if (!end)
        return error_set(error, "write it as %s", forms[edit->kind]);
    edit->name = read_name(arena, view, text, end - text);
    if (edit->kind == EDIT_RENAME)
        edit->text = read_name(arena, view, end + 1, strlen(end + 1));
    else if (*end)
        edit->text = arena_string(arena, end + 1);
    return edit_check_text(arena, edit, error);
}
