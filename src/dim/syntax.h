/* What printing and parsing share. Only for src/dim. */
#ifndef ONNXED_DIM_SYNTAX_H
#define ONNXED_DIM_SYNTAX_H

#include <stddef.h>

/* Of the identifier that the text starts with; 0 if none. */
size_t identifier_length(const char *text);

#endif
