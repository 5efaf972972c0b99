/* Copying and printing an edit. parse.c reads one, and document/apply.c applies it. */
#include "edit/edit.h"

#include <string.h>

#include "base/quote.h"
#include "edit/shape_syntax.h"

const char *edit_verb(EditKind kind)
{
    static const char *const verbs[] = {[EDIT_INPUT] = "input",
                                        [EDIT_AXIS] = "input",
                                        [EDIT_DIM] = "dim",
                                        [EDIT_BATCH] = "batch",
                                        [EDIT_DECLARE] = "declare",
                                        [EDIT_REPAIR] = "repair",
                                        [EDIT_FOLD] = "fold",
                                        [EDIT_RENAME] = "rename",
                                        [EDIT_CAST] = "cast",
                                        [EDIT_LAYOUT] = "layout",
                                        [EDIT_BIND] = "bind",
                                        [EDIT_ADD_OUTPUT] = "add-output",
                                        [EDIT_DROP_OUTPUT] = "drop-output",
                                        [EDIT_FROM] = "from",
                                        [EDIT_TO] = "to",
                                        [EDIT_METADATA] = "metadata",
                                        [EDIT_IR_VERSION] = "ir-version"};
    return verbs[kind];
}

EditKind edit_kind(const char *verb)
{
    EditKind kind = 0;
    while (kind < EDIT_KIND_COUNT && strcmp(verb, edit_verb(kind)) != 0)
        kind++;
    return kind;
}

bool edits_change_inputs(const Edits *edits)
{
    for (int i = edits->count - 1; i >= 0; i--) {
        EditKind kind = edits->items[i].kind;
        if (kind == EDIT_RENAME || kind == EDIT_BIND || kind == EDIT_DROP_OUTPUT || kind == EDIT_FROM ||
            kind == EDIT_TO)
            return true;
    }
    return false;
}

void edit_print(Text *out, const Edit *edit)
{
    const char *name = quoted_name(out->arena, edit->name ? edit->name : "");
    text_append(out, edit_verb(edit->kind));
    switch (edit->kind) {
    case EDIT_INPUT:
    case EDIT_DECLARE:
        text_format(out, " %s=", name);
        syntax_print_type(out, edit->type);
        break;
    case EDIT_AXIS:
        text_format(out, " %s[%d]=", name, out->column_major ? -1 - edit->axis : edit->axis);
        syntax_print_dim(out, edit->dim);
        break;
    case EDIT_DIM:
        text_format(out, " %s=", name);
        syntax_print_dim(out, edit->dim);
        break;
    case EDIT_BATCH:
        text_append(out, " ");
        syntax_print_dim(out, edit->dim);
        break;
    case EDIT_REPAIR:
        if (edit->name)
            text_format(out, " %s", name);
        if (edit->name && edit->reading == ANSWER_KEEP)
            text_append(out, "=" KEEP_WORD);
        else if (edit->name && edit->reading)
            text_format(out, "=%d", edit->reading);
        break;
    case EDIT_RENAME:
        text_format(out, " %s=%s", name, quoted_name(out->arena, edit->text));
        break;
    case EDIT_CAST:
    case EDIT_LAYOUT:
    case EDIT_BIND:
    case EDIT_METADATA:
        text_format(out, " %s=%s", name, edit->text);
        break;
    case EDIT_ADD_OUTPUT:
    case EDIT_DROP_OUTPUT:
    case EDIT_FROM:
    case EDIT_TO:
        text_format(out, " %s", name);
        break;
    case EDIT_IR_VERSION:
        text_format(out, " %s", edit->text);
        break;
    case EDIT_FOLD:
    case EDIT_KIND_COUNT:
        break;
    }
}

Edit edit_copy(Arena *arena, const Edit *edit)
{
    Edit copy = *edit;
    copy.name = edit->name ? arena_string(arena, edit->name) : NULL;
    copy.place = edit->place ? arena_string(arena, edit->place) : NULL;
    copy.text = edit->text ? arena_string(arena, edit->text) : NULL;
    copy.dim = declared_dim_copy(arena, edit->dim);
    copy.type = type_copy(arena, edit->type);
    return copy;
}
