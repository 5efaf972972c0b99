/* Replacing a dim's name in the declarations, also inside names that are expressions. */
#ifndef ONNXED_EDIT_NAMES_H
#define ONNXED_EDIT_NAMES_H

#include "edit/edit.h"

/* Everywhere in the inputs and in what the user asserted. A placeholder for `old` means each unknown dim. */
bool names_replace(View *view, const char *old, DeclaredDim dim, Error *error);
/*
 * After an axis called `old` became `dim`: if no input has that name any more, the expressions that hold it
 * follow, so that "past + seq" stays true.
 */
bool names_follow(View *view, const char *old, DeclaredDim dim, Notes *notes, Error *error);

#endif
