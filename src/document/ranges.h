/* The sizes of TensorRT's optimisation profile, where the user has given a range for some of them. */
#ifndef ONNXED_DOCUMENT_RANGES_H
#define ONNXED_DOCUMENT_RANGES_H

#include "document/document.h"
#include "target/target.h"

/*
 * Each of `ranges` reads "WHAT=MIN:OPT:MAX". WHAT is a dim's name, "INPUT[AXIS]", or an input that is a shape
 * tensor, whose values are then written "64x64". Other dims and values are chosen to fit. Runs under a guard,
 * which it leaves if a range is malformed, or the model does not work at its sizes.
 */
Usage usage_with_ranges(Arena *arena, const Document *document, Notes ranges);

#endif
