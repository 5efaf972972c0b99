/* Dims, shapes and types as people and other tools write them. */
#ifndef ONNXED_EDIT_SHAPE_SYNTAX_H
#define ONNXED_EDIT_SHAPE_SYNTAX_H

#include "graph/type.h"

/* A copy without the spaces at either end. */
char *trimmed(Arena *arena, const char *start, size_t length);
/* The first of `characters` that stands outside quotes and brackets, or the end of the text. */
const char *find_outside_brackets(const char *text, const char *characters);

/* A dim that stood in quotes: a number, a placeholder, or else exactly this name. */
bool syntax_read_word(Arena *arena, const char *text, DeclaredDim *dim, Error *error);
/* "1,3,H,W", "1x3", "(1, 3)", "float32[1, 3]", "f32", "seq<f32[N]>". The element type may stay unknown. */
const Type *syntax_read_type(Arena *arena, const char *text, bool column_major, Error *error);

/* Whether syntax_read_word gives this name. One that looks like a number does not. */
bool syntax_is_name(Arena *arena, const char *text);

/* These write what reads back as the same. */
void syntax_print_dim(Text *out, DeclaredDim dim);
void syntax_print_type(Text *out, const Type *type);

#endif
