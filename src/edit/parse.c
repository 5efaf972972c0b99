/*
 * Reading an edit. Names may hold every character that separates a name from its dims, so unless one stands
 * in quotes, the model's real names decide where it ends. Only a glob or a wrong name is cut off by its
 * looks.
 */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "base/quote.h"
#include "base/typography.h"
#include "edit/edit.h"
#include "edit/inputs.h"
#include "edit/parse_interface.h"
#include "edit/shape_syntax.h"

typedef struct {
    Arena *arena;
    const View *view;
    bool column_major;
    Error *error;
    const Edits *earlier; /* Or NULL: edits that come first, and that the view does not show. */
} Parser;

/* Whether only applying the edit can tell which inputs there are. */
static bool inputs_may_differ(const Parser *parser)
{
    return parser->earlier && edits_change_inputs(parser->earlier);
}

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

/* Whether the text goes on as it does after an input's name. */
static bool starts_dims(const char *text)
{
    char first = plain_first(text + strspn(text, " "));
    return first && strchr("=:[", first);
}

/* The same, where no other input follows. */
static bool is_dims(const Parser *parser, const char *text)
{
    long axis = 0;
    text = plain_text(parser->arena, text + strspn(text, " "));
    return after_axis(text, &axis) || !*find_outside_brackets(text + (*text != '['), "=");
}

/* The end of the longest real name that the text starts with, or NULL. */
static const char *end_of_real_name(const Parser *parser, const char *text, bool alone)
{
    char *name = arena_string(parser->arena, text);
    for (size_t length = strlen(text); length > 0; length--) {
        name[length] = '\0';
        if (starts_dims(text + length) && inputs_know_name(parser->view, name) &&
            (!alone || is_dims(parser, text + length)))
            return text + length;
    }
    return NULL;
}

/*
 * The end of the name in "x=[1, 3]" or "x[0]=1", as edit_print writes them; else NULL. These forms always
 * mean x, even beside an input that is called "x[0]", which can be put in quotes.
 */
static const char *end_of_printed_name(const Parser *parser, const char *text)
{
    const char *end = text + strcspn(text, "=[");
    if (!inputs_know_name(parser->view, arena_substring(parser->arena, text, end - text)))
        return NULL;
    long axis = 0;
    const char *dim = after_axis(end, &axis);
    Error ignored = {0};
    bool fits = dim ? edit_parse_dim(parser->arena, dim, &(DeclaredDim){0}, &ignored)
                    : *end == '=' && syntax_read_type(parser->arena, end + 1, false, &ignored);
    error_clear(&ignored);
    return fits ? end : NULL;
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
    edit->only_input = inputs_may_differ(parser);
    TensorId input = edit->only_input ? NO_ID : inputs_only(parser->arena, parser->view, parser->error);
    edit->name = input == NO_ID ? "*" : arena_string(parser->arena, view_tensor(parser->view, input)->name);
    return edit->only_input || input != NO_ID;
}

static bool check_input_name(const Parser *parser, const char *name)
{
    if (inputs_match(parser->arena, parser->view, name, &(Ids){0}, parser->error))
        return true;
    if (!inputs_may_differ(parser))
        return false;
    error_clear(parser->error);
    return true;
}

/* "flag=true" is meant as a value, though "true" would do as the name of a dim. */
static bool refuse_value(const Parser *parser, const char *text, const Edit *edit)
{
    text = trimmed(parser->arena, text, strlen(text));
    if (strcasecmp(text, "true") != 0 && strcasecmp(text, "false") != 0)
        return true;
    return error_set(parser->error,
                     "%s is a value, not a shape; to make the input that constant, use --bind %s", text,
                     quoted_argument(parser->arena, edit->name, arena_format(parser->arena, "=%s", text)));
}

static bool parse_axis(const Parser *parser, long axis, const char *dim, Edit *edit)
{
    if (axis < -LIMIT_RANK || axis >= LIMIT_RANK)
        return error_set(parser->error, "no input can have an axis %ld", axis);
    edit->kind = EDIT_AXIS;
    edit->axis = parser->column_major ? -1 - axis : axis;
    return edit_parse_dim(parser->arena, dim, &edit->dim, parser->error);
}

/* Sets the edit's name, and returns what follows it; NULL if the text starts with no quoted or real name. */
static const char *read_exact_name(const Parser *parser, const char *text, Edit *edit)
{
    const char *quote = quoted_end(text), *end = end_of_printed_name(parser, text);
    end = end ? end : end_of_real_name(parser, text, true);
    if (quote && starts_dims(quote)) {
        edit->name = quoted_content(parser->arena, text);
        if (!end || inputs_know_name(parser->view, edit->name))
            return quote;
    }
    edit->name = end ? arena_substring(parser->arena, text, end - text) : NULL;
    return end;
}

static bool parse_input(const Parser *parser, const char *text, Edit *edit)
{
    const char *end = read_exact_name(parser, text, edit);
    bool is_printed = end && (quoted_end(text) || end_of_printed_name(parser, text));
    if (!is_printed && inputs_know_name(parser->view, text) && !strspn(text, "0123456789"))
        return error_set(parser->error, "the dims are missing; write %s=1,3,H,W",
                         quoted_name(parser->arena, text));
    if (!end) {
        text = plain_text(parser->arena, text);
        end = end_of_apparent_name(text);
        edit->name = trimmed(parser->arena, text, end - text);
        /* "float32[1,3]" names a type, not an input. */
        end = *end == '[' && element_from_name(edit->name) ? text : end;
    }
    if (end == text ? !name_only_input(parser, edit) : !check_input_name(parser, edit->name))
        return false;
    const char *rest = plain_text(parser->arena, end + strspn(end, " "));
    long axis = 0;
    const char *dim = after_axis(rest, &axis);
    if (dim)
        return parse_axis(parser, axis, dim, edit);
    rest += *rest == '=' || (*rest == ':' && end != text);
    if (!refuse_value(parser, rest, edit))
        return false;
    edit->type = syntax_read_type(parser->arena, rest, parser->column_major, parser->error);
    return edit->type != NULL;
}

/* "NAME=VALUE". The value is NULL if there is no name or no "=". */
typedef struct {
    const char *name, *value;
    const char *untrimmed; /* The name with the spaces around it. */
} Assignment;

static Assignment split_assignment(Arena *arena, const char *text)
{
    const char *quote = quoted_end(text), *equals = quote ? quote + strspn(quote, " ") : NULL;
    if (equals && *equals == '=') {
        const char *name = quoted_content(arena, text);
        return (Assignment){name, equals + 1, name};
    }
    text = strchr(text, '=') ? text : plain_text(arena, text);
    /* A name may hold "=" anywhere, and a value only in quotes. */
    equals = strchr(text, '=');
    if (equals && *find_outside_brackets(equals + 1, "="))
        equals = strrchr(text, '=');
    if (!equals || equals == text)
        return (Assignment){0};
    return (Assignment){trimmed(arena, text, equals - text), equals + 1,
                        arena_substring(arena, text, equals - text)};
}

static bool parse_dim(const Parser *parser, const char *text, Edit *edit)
{
    Assignment assignment = split_assignment(parser->arena, text);
    if (!assignment.value)
        return error_set(parser->error, "write the old name and the new dim as OLD=DIM, such as batch=8");
    edit->name = assignment.name;
    return edit_parse_dim(parser->arena, assignment.value, &edit->dim, parser->error);
}

static bool parse_batch(const Parser *parser, const char *text, Edit *edit)
{
    return edit_parse_dim(parser->arena, text, &edit->dim, parser->error);
}

static bool parse_declare(const Parser *parser, const char *text, Edit *edit)
{
    Assignment assignment = split_assignment(parser->arena, text);
    if (!assignment.value)
        return error_set(parser->error, "write it as TENSOR=TYPE[DIMS], such as boxes=float32[N,4]");
    bool exists = view_find_tensor_anywhere(parser->view, assignment.untrimmed) != NO_ID;
    edit->name = exists ? assignment.untrimmed : assignment.name;
    edit->type = syntax_read_type(parser->arena, assignment.value, parser->column_major, parser->error);
    return edit->type != NULL;
}

/* The key may stand in quotes. */
static const char *repair_key_of(Arena *arena, const char *text, size_t length)
{
    return quoted_end(text) == text + length ? quoted_content(arena, text)
                                             : arena_substring(arena, text, length);
}

static bool parse_repair(const Parser *parser, const char *text, Edit *edit)
{
    const char *equals = strrchr(text, '='), *number = equals ? plain_text(parser->arena, equals + 1) : "";
    char *end = NULL;
    long reading = strtol(number, &end, 10);
    bool keeps = strcasecmp(number, KEEP_WORD) == 0;
    if (!keeps && (end == number || *end)) {
        edit->name = *text ? repair_key_of(parser->arena, text, strlen(text)) : NULL;
        return true;
    }
    if ((!keeps && (reading < 1 || reading > INT32_MAX)) || equals == text)
        return error_set(parser->error,
                         "write KEY=N, where N counts the repair's readings from 1, or KEY=keep");
    edit->name = repair_key_of(parser->arena, text, equals - text);
    edit->reading = keeps ? ANSWER_KEEP : reading;
    return true;
}

static bool parse_fold(const Parser *parser, const char *text, Edit *edit)
{
    return !*text || error_set(parser->error, "%s takes no argument", edit_verb(edit->kind));
}

static bool parse_ir_version(const Parser *parser, const char *text, Edit *edit)
{
    enum { MOST_DIGITS = 9 };
    edit->text = trimmed(parser->arena, text, strlen(text));
    size_t digits = strspn(edit->text, "0123456789");
    return (digits && digits <= MOST_DIGITS && !edit->text[digits] && *edit->text != '0') ||
           error_set(parser->error, "an IR version is a whole number from 1 up, such as 8");
}

static bool parse_edit(const Parser *parser, const char *verb, const char *argument, Edit *edit)
{
    static bool (*const readers[EDIT_KIND_COUNT])(const Parser *parser, const char *text, Edit *edit) = {
        [EDIT_INPUT] = parse_input,          [EDIT_DIM] = parse_dim,       [EDIT_BATCH] = parse_batch,
        [EDIT_DECLARE] = parse_declare,      [EDIT_REPAIR] = parse_repair, [EDIT_FOLD] = parse_fold,
        [EDIT_IR_VERSION] = parse_ir_version};
    *edit = (Edit){.kind = edit_kind(verb)};
    argument = argument ? argument : "";
    if (edit->kind == EDIT_KIND_COUNT)
        return error_set(parser->error, "'%s' is no edit; `onnxed --help` lists them", verb);
    return readers[edit->kind]
               ? readers[edit->kind](parser, argument, edit)
               : parse_interface_edit(parser->arena, parser->view, argument, edit, parser->error);
}

bool edit_parse(Arena *arena, const View *view, const char *verb, const char *argument, bool column_major,
                Edit *edit, Error *error)
{
    return parse_edit(&(Parser){arena, view, column_major, error}, verb, argument, edit);
}

/* In a list of inputs, the end of the name or glob that the text starts with; NULL if it starts with a dim.
 */
static const char *end_of_listed_name(const Parser *parser, const char *text)
{
    const char *end = quoted_end(text);
    if (end && starts_dims(end))
        return end;
    if ((end = end_of_real_name(parser, text, false)))
        return end;
    size_t length = strcspn(text, ", ;=:[");
    end = find_outside_brackets(text, ", ;=:");
    if (length && (*end == '=' || *end == ':'))
        return end;
    /* "past*[1,4]" names inputs, and "float32[1,4]" a type. */
    return text[length] == '[' && strcspn(text, "*?") < length ? text + length : NULL;
}

/* Where the next input of "a:1x3,b*:1x4" starts, after its separator; or NULL. */
static const char *next_input(const Parser *parser, const char *text)
{
    const char *at = end_of_listed_name(parser, text);
    while (at && *(at = find_outside_brackets(at, ", ;"))) {
        at += strspn(at, ", ;");
        if (end_of_listed_name(parser, at))
            return at;
    }
    return NULL;
}

bool edit_parse_all(Arena *arena, const View *view, const char *verb, const char *argument, bool column_major,
                    Edits *edits, Error *error)
{
    Parser parser = {arena, view, column_major, error, edits};
    do {
        bool may_be_list = argument && strcmp(verb, "input") == 0 && !end_of_printed_name(&parser, argument);
        const char *next = may_be_list ? next_input(&parser, argument) : NULL;
        const char *end = next;
        while (end && strchr(", ;", end[-1]))
            end--;
        Edit edit;
        if (!parse_edit(&parser, verb, end ? arena_substring(arena, argument, end - argument) : argument,
                        &edit))
            return false;
        PUSH(arena, *edits, edit);
        argument = next;
    } while (argument);
    return true;
}
