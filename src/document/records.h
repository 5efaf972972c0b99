/* What a saved file records of each tensor: the inference's result, or nothing that could be stale. */
#ifndef ONNXED_DOCUMENT_RECORDS_H
#define ONNXED_DOCUMENT_RECORDS_H

#include "document/document.h"
#include "file/save.h"

/* Options for saving the state's view, in `arena`, as are the warnings added to `notes`. Under a guard. */
SaveOptions records_save_options(Arena *arena, const State *state, ShapePolicy shapes, Notes *notes);

/*
 * The fact as a file can hold it, or NULL if not even its kind is known. `old` may be NULL; it lends what
 * the fact lacks of the element type, and confirms numbers that are only assumed.
 */
const Type *records_type_of(Arena *arena, const Fact *fact, const Type *old);

/* By tensor: whether the view's patch may have changed its shape. */
const bool *records_outdated(Arena *arena, const View *view);

#endif
