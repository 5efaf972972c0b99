/*
 * Computing a node whose operands are constants. It covers the operators that exporters build tables from:
 * arithmetic, comparisons, and moving elements about. The result's shape is the inferred one.
 */
#ifndef ONNXED_REWRITE_EVALUATE_H
#define ONNXED_REWRITE_EVALUATE_H

#include "infer/meaning.h"
#include "rewrite/dense.h"

bool can_evaluate(const Site *site);
/*
 * One result of the node, from its operands, of which an omitted one is NULL. The caller has checked that the
 * result is small. NULL if its shape is not fixed, or it cannot be computed exactly as a runtime would.
 */
Dense *evaluate_node(Arena *arena, const Site *site, const Dense *const *operands, int result);
/* The elements that inference knows to be numbers whatever the inputs' sizes; NULL unless it knows all. */
Dense *dense_of_fact(Arena *arena, const Fact *fact);

/* Each is the ONNX operator of that name on two numbers, or on the first; NULL if there is none. */
typedef double (*Arithmetic)(double a, double b);
Arithmetic arithmetic_named(const char *op_type);

#endif
