/* Replacing a dim's name in the declarations, also inside names that are expressions. */
#ifndef ONNXED_EDIT_NAMES_H
#define ONNXED_EDIT_NAMES_H

#include "edit/edit.h"

typedef struct {
    const char *old;
    DeclaredDim dim;
} Renamed;

/* Everywhere in the inputs and in what the user asserted. A placeholder for `old` means each unknown dim. */
bool names_replace(View *view, Renamed renamed, Error *error);
/*
 * After axes with those names became those dims: for each name that no input has any more, the expressions
 * that hold it follow, so that "past + seq" stays true. A name that became several dims becomes unknown.
 */
bool names_follow(View *view, const Renamed *renamed, int count, Notes *notes, Error *error);

#endif
