/* Matrix products. */
#include "infer/ops/families.h"

/* [M, K] x [K, N] -> [M, N], after transA and transB; C broadcasts to the result. */
static void gemm(Op *op)
{
    Shape a = input_of_rank(op, 0, 2), b = input_of_rank(op, 1, 2);
    int ta = attribute_flag(op, "transA"), tb = attribute_flag(op, "transB");

    require_equal(op, axis(op, a, !ta), axis(op, b, tb));
    Shape y = SHAPE(axis(op, a, ta), axis(op, b, !tb));
    if (has_input(op, 2))
        require_broadcasts_to(op, input(op, 2), y);
    set_output(op, 0, y);
}

static const Rule RULES[] = {
    {"Gemm", 1, "T T T? > T", NUMBERS, gemm, 0},
};

RULE_FAMILY(MATRIX_RULES, "", "Matrix products", RULES);
