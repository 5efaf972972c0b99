/* The list of edits as YAML. */
#ifndef ONNXED_EDIT_RECIPE_H
#define ONNXED_EDIT_RECIPE_H

#include "edit/edit.h"

/* Adds the file's edits to `edits`. An error gives file, line and cause. */
bool recipe_read(Arena *arena, const char *path, const View *view, Edits *edits, Error *error);
void recipe_print(Text *out, const Edit *edits, int count);

#endif
