/* The list of edits as YAML. */
#ifndef ONNXED_EDIT_RECIPE_H
#define ONNXED_EDIT_RECIPE_H

#include "base/yaml_tree.h"
#include "edit/edit.h"

enum { RECIPE_VERSION = 1 };

/* Adds the file's edits to `edits`. An error gives file, line and cause. */
bool recipe_read(Arena *arena, const char *path, const View *view, Edits *edits, Error *error);
bool recipe_read_tree(Arena *arena, const Tree *root, const View *view, Edits *edits, Error *error);
void recipe_print(Text *out, const Edit *edits, int count);

#endif
