/* Sizes and places in words, for the messages of findings. All text is raw. */
#ifndef ONNXED_INFER_DESCRIBE_H
#define ONNXED_INFER_DESCRIBE_H

#include "infer/analysis.h"

/* The input axes, weights and constants behind a size, each once, at most `most` of them. */
int size_sources(Arena *scratch, Size size, const Origin **sources, int most);
/* "x[1]" for an axis, counted as the analysis prints shapes; "entry 0 of target" for an element. */
void describe_place(Text *out, const Analysis *analysis, const Frame *frame, TensorId tensor, int index);
/* Whether it is an axis, or an element of a constant. The entries of computed size vectors mean nothing to a
 * user. */
bool size_has_place(Size size);
/* "joined[3] is 40 (from enc[1] = 28, dec[1] = 12)" */
void describe_size(Text *out, const Analysis *analysis, const Frame *frame, Size size);
/* The same with the number first: "40 (joined[3], from enc[1] = 28, dec[1] = 12)" */
void describe_amount(Text *out, const Analysis *analysis, const Frame *frame, Size size);
/* What view_print_scope_path writes. */
const char *scope_path(Arena *arena, const View *view, ScopeId scope);

#endif
