/* Reading an Einsum's equation outside its rule. */
#ifndef ONNXED_OPS_EINSUM_H
#define ONNXED_OPS_EINSUM_H

#include "infer/meaning.h"

/* The letter of an operand's axis; '.' under the ellipsis, and 0 if the equation has none for it. */
char einsum_letter(const Site *site, int operand, int axis);

#endif
