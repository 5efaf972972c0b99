/* The families of rules. Each is defined with RULE_FAMILY in the file of its name, and listed in rules.c. */
#ifndef ONNXED_INFER_OPS_FAMILIES_H
#define ONNXED_INFER_OPS_FAMILIES_H

#include "infer/rule.h"

extern const RuleFamily MATRIX_RULES;

#endif
