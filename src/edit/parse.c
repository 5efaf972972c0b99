/*
 * Reading an edit. Names may hold every character that separates a name from its dims, so the model's real
 * names decide where one ends. Only a glob or a wrong name is cut off by its looks.
 */
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "edit/edit.h"
#include "edit/inputs.h"
#include "edit/spelling.h"

typedef struct {
    Arena *arena;
    const View *view;
    bool column_major;
    Error *error;
} Parser;

/* For "[2]=8", what follows the "="; else NULL. */
static const char *after_axis(const char *text, long *axis)
{
    char *end = NULL;
    *axis = *text == '[' ? strtol(text + 1, &end, 10) : 0;
    if (!end || end == text + 1)
        return NULL;
    end += strspn(end, " ");
    if (*end != ']')
        return NULL;
    end += 1 + strspn(end + 1, " ");
    return *end == '=' ? end + 1 : NULL;
}

/* Whether a name can end where this starts. */
static bool follows_name(const char *text)
{
    long axis = 0;
    if (after_axis(text, &axis))
        return true;
    return *text && strchr("=:[", *text) && !*find_outside_brackets(text + (*text != '['), "=");
}

/* The end of the longest real name that the text starts with, or NULL. */
static const char *end_of_real_name(const Parser *parser, const char *text, bool alone)
{
    char *name = arena_string(parser->arena, text);
    for (size_t length = strlen(text); length > 0; length--) {
        const char *rest = text + length + strspn(text + length, " ");
        name[length] = '\0';
        if (*rest && strchr("=:[", *rest) && inputs_know_name(parser->view, name) &&
            (!alone || follows_name(rest)))
            return text + length;
    }
    return NULL;
}

/* The end of what looks like a name; the start of the text if it is only dims. */
static const char *end_of_apparent_name(const char *text)
{
    const char *equals = NULL, *colon = NULL;
    for (const char *at = text; *(at = find_outside_brackets(at, "=:")); at++) {
        if (*at == '=')
            equals = at;
        else if (at > text && !strchr(",: ", at[-1]))
            colon = at;
    }
    long axis = 0;
    const char *bracket = equals ? memrchr(text, '[', equals - text) : strchr(text, '[');
    if (equals)
        return bracket && after_axis(bracket, &axis) == equals + 1 ? bracket : equals;
    if (colon)
        return colon;
    return bracket && bracket > text && bracket[-1] != '(' ? bracket : text;
}

static bool name_only_input(const Parser *parser, Edit *edit)
{
    Ids inputs = view_inputs(parser->view, parser->arena);
    if (inputs.count != 1)
        return error_set(parser->error, "say which input is meant, as NAME=DIMS; %s",
                         inputs_sentence(parser->arena, parser->view));
    edit->name = arena_string(parser->arena, view_tensor(parser->view, inputs.items[0])->name);
    return true;
}

static bool parse_axis(const Parser *parser, long axis, const char *dim, Edit *edit)
{
    if (axis < -LIMIT_RANK || axis >= LIMIT_RANK)
        return error_set(parser->error, "no input can have an axis %ld", axis);
    edit->kind = EDIT_AXIS;
    edit->axis = parser->column_major ? -1 - axis : axis;
    return edit_parse_dim(parser->arena, dim, &edit->dim, parser->error);
}

static bool parse_input(const Parser *parser, const char *text, Edit *edit)
{
    const char *end = end_of_real_name(parser, text, true);
    if (inputs_know_name(parser->view, text) && !strspn(text, "0123456789"))
        return error_set(parser->error, "the dims are missing; write %s=1,3,H,W", text);
    if (end) {
        edit->name = arena_substring(parser->arena, text, end - text);
    } else {
        end = end_of_apparent_name(text);
        edit->name = trimmed(parser->arena, text, end - text);
        /* "float32[1,3]" names a type, not an input. */
        end = *end == '[' && element_from_name(edit->name) ? text : end;
    }
    Ids matched;
    if (end == text ? !name_only_input(parser, edit)
                    : !inputs_match(parser->arena, parser->view, edit->name, &matched, parser->error))
        return false;
    const char *rest = end + strspn(end, " ");
    long axis = 0;
    const char *dim = after_axis(rest, &axis);
    if (dim)
        return parse_axis(parser, axis, dim, edit);
    rest += *rest == '=' || (*rest == ':' && end != text);
    edit->type = spelling_read_type(parser->arena, rest, parser->column_major, parser->error);
    return edit->type != NULL;
}

static bool parse_dim(const Parser *parser, const char *text, Edit *edit)
{
    const char *equals = strrchr(text, '=');
    if (!equals || equals == text)
        return error_set(parser->error, "write the old name and the new dim as OLD=DIM, such as batch=8");
    edit->name = trimmed(parser->arena, text, equals - text);
    return edit_parse_dim(parser->arena, equals + 1, &edit->dim, parser->error);
}

static bool parse_batch(const Parser *parser, const char *text, Edit *edit)
{
    return edit_parse_dim(parser->arena, text, &edit->dim, parser->error);
}

static bool parse_declare(const Parser *parser, const char *text, Edit *edit)
{
    const char *equals = strrchr(text, '=');
    if (!equals || equals == text)
        return error_set(parser->error, "write it as TENSOR=TYPE[DIMS], such as boxes=float32[N,4]");
    edit->name = arena_substring(parser->arena, text, equals - text);
    if (view_find_tensor_anywhere(parser->view, edit->name) == NO_ID)
        edit->name = trimmed(parser->arena, text, equals - text);
    edit->type = spelling_read_type(parser->arena, equals + 1, parser->column_major, parser->error);
    return edit->type != NULL;
}

static bool parse_repair(const Parser *parser, const char *text, Edit *edit)
{
    const char *equals = strrchr(text, '=');
    char *end = NULL;
    long reading = equals ? strtol(equals + 1, &end, 10) : 0;
    if (!equals || end == equals + 1 || *end) {
        edit->name = *text ? arena_string(parser->arena, text) : NULL;
        return true;
    }
    if (reading < 1 || reading > INT32_MAX || equals == text)
        return error_set(parser->error, "write KEY=N, where N counts the repair's readings from 1");
    edit->name = arena_substring(parser->arena, text, equals - text);
    edit->reading = reading;
    return true;
}

static bool parse_fold(const Parser *parser, const char *text, Edit *edit)
{
    return !*text || error_set(parser->error, "%s takes no argument", edit_verb(edit->kind));
}

bool edit_parse(Arena *arena, const View *view, const char *verb, const char *argument, bool column_major,
                Edit *edit, Error *error)
{
    static const struct {
        EditKind kind;
        bool (*parse)(const Parser *parser, const char *text, Edit *edit);
    } readers[] = {{EDIT_INPUT, parse_input},     {EDIT_DIM, parse_dim},       {EDIT_BATCH, parse_batch},
                   {EDIT_DECLARE, parse_declare}, {EDIT_REPAIR, parse_repair}, {EDIT_FOLD, parse_fold}};
    Parser parser = {arena, view, column_major, error};
    for (int i = 0; i < COUNT_OF(readers); i++) {
        if (strcmp(verb, edit_verb(readers[i].kind)) == 0) {
            *edit = (Edit){.kind = readers[i].kind};
            return readers[i].parse(&parser, argument ? argument : "", edit);
        }
    }
    return error_set(error, "'%s' is no edit; write input, dim, batch, declare, repair or fold", verb);
}

/* Where the next input of "a:1x3,b:1x4" starts, after its separator; or NULL. */
static const char *next_input(const Parser *parser, const char *text)
{
    const char *at = end_of_real_name(parser, text, false);
    while (at && *(at = find_outside_brackets(at, ", ;"))) {
        at += strspn(at, ", ;");
        if (end_of_real_name(parser, at, false))
            return at;
    }
    return NULL;
}

bool edit_parse_all(Arena *arena, const View *view, const char *verb, const char *argument, bool column_major,
                    Edits *edits, Error *error)
{
    Parser parser = {arena, view, column_major, error};
    do {
        const char *next = argument && strcmp(verb, "input") == 0 ? next_input(&parser, argument) : NULL;
        const char *end = next;
        while (end && strchr(", ;", end[-1]))
            end--;
        Edit edit;
        if (!edit_parse(arena, view, verb, end ? arena_substring(arena, argument, end - argument) : argument,
                        column_major, &edit, error))
            return false;
        PUSH(arena, *edits, edit);
        argument = next;
    } while (argument);
    return true;
}
