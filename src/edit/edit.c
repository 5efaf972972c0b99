/* Copying and printing an edit. parse.c reads one, and document/apply.c applies it. */
#include "edit/edit.h"

#include "base/quote.h"
#include "edit/shape_syntax.h"

const char *edit_verb(EditKind kind)
{
    static const char *const verbs[] = {
        [EDIT_INPUT] = "input",     [EDIT_AXIS] = "input",    [EDIT_DIM] = "dim",  [EDIT_BATCH] = "batch",
        [EDIT_DECLARE] = "declare", [EDIT_REPAIR] = "repair", [EDIT_FOLD] = "fold"};
    return verbs[kind];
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
    case EDIT_FOLD:
        break;
    }
}

static DeclaredDim copy_dim(Arena *arena, DeclaredDim dim)
{
    dim.name = dim.kind == DECLARED_NAMED ? arena_string(arena, dim.name) : NULL;
    return dim;
}

static const Type *copy_type(Arena *arena, const Type *type)
{
    if (!type)
        return NULL;
    Type *copy = COPY_ARRAY(arena, Type, type, 1);
    DeclaredDim *dims = NEW_ARRAY(arena, DeclaredDim, type->rank > 0 ? type->rank : 0);
    for (int i = 0; i < type->rank; i++)
        dims[i] = copy_dim(arena, type->dims[i]);
    copy->dims = dims;
    copy->inner = copy_type(arena, type->inner);
    return copy;
}

Edit edit_copy(Arena *arena, const Edit *edit)
{
    Edit copy = *edit;
    copy.name = edit->name ? arena_string(arena, edit->name) : NULL;
    copy.place = edit->place ? arena_string(arena, edit->place) : NULL;
    copy.dim = copy_dim(arena, edit->dim);
    copy.type = copy_type(arena, edit->type);
    return copy;
}
