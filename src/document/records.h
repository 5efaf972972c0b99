/* What a saved file records of each tensor: the inference's result, or nothing that could be stale. */
#ifndef ONNXED_DOCUMENT_RECORDS_H
#define ONNXED_DOCUMENT_RECORDS_H

#include "document/document.h"
#include "file/save.h"

/* Options for saving the state's view, in `arena`, as are the warnings added to `notes`. Under a guard. */
SaveOptions records_save_options(Arena *arena, const State *state, ShapePolicy shapes, Notes *notes);

/* By tensor: whether the view's patch may have changed its shape. */
const bool *records_outdated(Arena *arena, const View *view);

#endif
