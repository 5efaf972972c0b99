/* Finding the inputs that an edit means, and declaring them anew. */
#ifndef ONNXED_EDIT_INPUTS_H
#define ONNXED_EDIT_INPUTS_H

#include "graph/view.h"

/* Whether the main graph has an input or initializer of exactly this name. */
bool inputs_know_name(const View *view, const char *name);
/* The inputs that a name or a glob means: at least one, or else an error that lists them all. */
bool inputs_match(Arena *arena, const View *view, const char *pattern, Ids *matched, Error *error);
/* The model's one input, for an edit that leaves the name out; or NO_ID, with an error that lists them. */
TensorId inputs_only(Arena *arena, const View *view, Error *error);
/* "the input is x", "the inputs are a, b and c". */
const char *inputs_sentence(Arena *arena, const View *view);
/* "a", "a and b", "a, b and c"; a very long list is cut short. */
void print_name_list(Text *out, const char *const *names, int count);

/* The tensor type that it is, or that a sequence or optional holds; else NULL. Accepts NULL. */
const Type *type_tensor(const Type *type);
/* Its declared rank, or UNKNOWN_RANK. */
int input_rank(const View *view, TensorId input);
/* Replaces the tensor in its declaration. An unknown element type stays as it was. */
void input_declare(View *view, TensorId input, Type tensor);
/* `axis` is within its rank. */
void input_declare_axis(View *view, TensorId input, int axis, DeclaredDim dim);

#endif
