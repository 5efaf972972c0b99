/* Checks of operands and attributes that the rules of layers share. */
#ifndef ONNXED_OPS_OPERANDS_H
#define ONNXED_OPS_OPERANDS_H

#include "infer/rule.h"

/* Requirements with their words; see `because`. */
Size equal_because(Op *op, Size a, Size b, const char *reason);
void at_most_because(Op *op, Size a, Size b, const char *reason);
/* a / b, which is required to leave no remainder. */
Size divide_because(Op *op, Size a, Size b, const char *reason);

/* These do nothing if the operand is omitted. */
void require_input_shape(Op *op, int index, Shape shape, const char *reason);
void require_input_broadcasts(Op *op, int index, Shape to, const char *reason);
void require_input_count(Op *op, int index, Size count, const char *reason);
/* One element, as a scalar or a list. */
void require_single(Op *op, int index);
void require_singles(Op *op, int first, int last);
/* One element, or a list with one for each of `count`. */
void require_single_or_each(Op *op, int index, Size count, const char *reason);
/* Every element of an integer operand lies in [least, greatest], where that can be told. */
void require_elements_between(Op *op, int index, Size least, Size greatest, const char *reason);

/* An attribute that counts something: from 1 to INT32_MAX. With a fallback of 0 it is required. */
int64_t positive_int(Op *op, const char *name, int64_t fallback);
/* The place of a string attribute among `choices`, which ends with NULL; 0 if it is absent. */
int attribute_choice(Op *op, const char *name, const char *const *choices);
#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})
/* How many items a list attribute has, or elements a tensor attribute; 0 if it is absent. */
int64_t attribute_length(Op *op, const char *name);

/* A rule: x -> x. */
void like_first_input(Op *op);

#endif
