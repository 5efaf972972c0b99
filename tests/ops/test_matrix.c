/* Matrix products and Einsum. */
#include "tests/ops/cases.h"

static const RuleCase CASES[] = {
    {"MatMul(f32[N,K], f32[3,4])", "f32[N, 4]", "K == 3"},
    {"MatMul(f32[2,3], f32[4,5])", "shape-conflict: columns"},
};

RULE_CASES_MAIN(CASES)
