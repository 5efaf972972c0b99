/* Replacing size arithmetic whose value is known by constants. */
#ifndef ONNXED_REWRITE_FOLD_H
#define ONNXED_REWRITE_FOLD_H

#include "infer/analysis.h"

/* Returns whether the view changed, which outdates the analysis. */
bool fold_sizes(View *view, const Analysis *analysis, Notes *notes);

#endif
