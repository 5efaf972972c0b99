/* Word processors, web pages and East Asian keyboards have characters of their own for "-", "1" and ",". */
#ifndef ONNXED_BASE_TYPOGRAPHY_H
#define ONNXED_BASE_TYPOGRAPHY_H

#include "base/text.h"

/*
 * The text with ASCII for dashes, wide and no-break spaces, full-width forms and the digits of other scripts,
 * and without invisible marks. Left alone are whatever stands in quotes, and a word that holds other
 * characters beyond ASCII: a Japanese name may well end in a full-width digit.
 */
const char *plain_text(Arena *arena, const char *text);
/* The ASCII character that the text starts with or that its first character stands for; else 0. */
char plain_first(const char *text);

#endif
