/* What a saved file records of each tensor: the inference's result, or nothing that could be stale. */
#ifndef ONNXED_DOCUMENT_VALUE_INFO_H
#define ONNXED_DOCUMENT_VALUE_INFO_H

#include "document/document.h"
#include "file/save.h"

/* Options for saving the state's view, in `arena`, as are the warnings added to `notes`. Under a guard. */
SaveOptions value_info_save_options(Arena *arena, const State *state, ShapePolicy shapes, Notes *notes);

/* By tensor: whether the view's patch may have changed its shape. */
const bool *find_outdated_tensors(Arena *arena, const View *view);

#endif
