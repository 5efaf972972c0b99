/* Writing a recipe, one edit a line, as a person would type it. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/escape.h"
#include "edit/recipe.h"
#include "edit/shape_syntax.h"

/* Whether every YAML reader takes it for this very string without quotes. */
static bool is_plain(const char *name)
{
    static const char *const reserved[] = {"null", "true", "false", "yes", "no", "on", "off"};
    for (int i = 0; i < COUNT_OF(reserved); i++)
        if (strcasecmp(name, reserved[i]) == 0)
            return false;
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789.";
    return *name && !isdigit((unsigned char)*name) && *name != '.' && !name[strspn(name, letters)];
}

static void print_name(Text *out, const char *name)
{
    if (is_plain(name))
        text_append(out, name);
    else
        escape_for_yaml(out, name, false);
}

static void print_dim(Text *out, DeclaredDim dim)
{
    dim = declared_dim_meaning(dim);
    if (dim.kind == DECLARED_FIXED)
        text_append_integer(out, dim.size);
    else if (dim.kind == DECLARED_NAMED && !syntax_is_name(out->arena, dim.name))
        escape_for_yaml(out, dim.name, true);
    else
        print_name(out, dim.kind == DECLARED_NAMED ? dim.name : "?");
}

static void print_type(Text *out, const Type *type)
{
    if (type->element || type->inner || type->rank == UNKNOWN_RANK) {
        Text text = {.arena = out->arena};
        syntax_print_type(&text, type);
        escape_for_yaml(out, text_string(&text), false);
        return;
    }
    text_append(out, "[");
    for (int i = 0; i < type->rank; i++) {
        text_append(out, i ? ", " : "");
        print_dim(out, type->dims[i]);
    }
    text_append(out, "]");
}

/* What stands under the edit's name, or under its verb if it has none. */
static void print_value(Text *out, const Edit *edit)
{
    switch (edit->kind) {
    case EDIT_INPUT:
    case EDIT_DECLARE:
        print_type(out, edit->type);
        break;
    case EDIT_AXIS:
        text_format(out, "{%d: ", edit->axis);
        print_dim(out, edit->dim);
        text_append(out, "}");
        break;
    case EDIT_DIM:
    case EDIT_BATCH:
        print_dim(out, edit->dim);
        break;
    case EDIT_REPAIR:
    case EDIT_FOLD:
        if (edit->name && edit->reading == ANSWER_KEEP)
            text_append(out, KEEP_WORD);
        else if (edit->name && edit->reading)
            text_append_integer(out, edit->reading);
        else
            text_append(out, "true");
        break;
    case EDIT_IR_VERSION:
        text_append(out, edit->text);
        break;
    default:
        if (edit->text) {
            print_name(out, edit->text);
        } else if (edit->name) {
            text_append(out, "[");
            print_name(out, edit->name);
            text_append(out, "]");
        }
    }
}

void recipe_print(Text *out, const Edit *edits, int count)
{
    /* YAML allows a longer key only after a question mark. */
    enum { LONGEST_SIMPLE_KEY = 1024 / 6 };
    text_format(out, "version: %d\nedits:%s\n", RECIPE_VERSION, count ? "" : " []");
    for (int i = 0; i < count; i++) {
        const Edit *edit = &edits[i];
        bool named =
            edit->name && edit->kind != EDIT_BATCH && edit->kind != EDIT_FOLD && !edit_is_listed(edit->kind);
        text_format(out, "  - %s: ", edit_verb(edit->kind));
        if (named) {
            text_append(out, strlen(edit->name) < LONGEST_SIMPLE_KEY ? "{" : "{? ");
            print_name(out, edit->name);
            text_append(out, ": ");
        }
        print_value(out, edit);
        text_append(out, named ? "}\n" : "\n");
    }
}
