/* Reading the edits of a model's interface. Only for src/edit. */
#ifndef ONNXED_EDIT_PARSE_INTERFACE_H
#define ONNXED_EDIT_PARSE_INTERFACE_H

#include "edit/edit.h"

/* Fills in an edit whose kind is EDIT_RENAME or a later one. Its names are looked up when it is applied. */
bool parse_interface_edit(Arena *arena, const View *view, const char *text, Edit *edit, Error *error);
/* Whether an edit of that kind has a name and no text, so that a recipe holds a list of them. */
bool edit_is_listed(EditKind kind);

#endif
