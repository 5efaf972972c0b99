/* Applying edits of declarations to a view. */
#ifndef ONNXED_DOCUMENT_APPLY_H
#define ONNXED_DOCUMENT_APPLY_H

#include "analyze/batch_axis.h"
#include "edit/edit.h"

/*
 * Applies the edits of declarations to the view, in order; repairs and folds are document/state.h's to apply.
 * The axes that --batch chose are put in `batch`, and what the user should be told is added to `notes` in the
 * view's arena.
 */
bool edits_apply(View *view, const Edit *edits, int count, const InferOptions *options, BatchAxes *batch,
                 Notes *notes, Error *error);

#endif
