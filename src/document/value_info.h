/* What a saved file records of each tensor: the inference's result, or nothing that could be stale. */
#ifndef ONNXED_DOCUMENT_VALUE_INFO_H
#define ONNXED_DOCUMENT_VALUE_INFO_H

#include "document/document.h"
#include "file/save.h"

/* Options for saving the state's view, in `arena`, as are the warnings added to `notes`. Under a guard. */
SaveOptions value_info_save_options(Arena *arena, const State *state, ShapePolicy shapes, Notes *notes);

/* For asking how tensors of the main graph would be declared if they were outputs. */
typedef struct Rewriting OutputTypes;

OutputTypes *output_types(Arena *arena, const Analysis *analysis);
/* NULL if not even the element type is known. */
const Type *output_type(OutputTypes *types, TensorId id);
/* The same for a tensor that is to become an input: it fails instead. */
const Type *start_type(OutputTypes *types, TensorId id);

/* By tensor: whether the view's patch may have changed its shape. */
const bool *find_outdated_tensors(Arena *arena, const View *view);

#endif
