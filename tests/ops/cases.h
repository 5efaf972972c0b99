/*
 * A rule's test is one row: a model in the notation of tests/support/notation.h, and what inference says.
 *
 *     {"MatMul(f32[N,3], f32[3,4])", "f32[N, 4]"}                 the outputs, and no error
 *     {"Split(f32[4], num_outputs=2) -> 2", "f32[2]; f32[2]"}
 *     {"Shape(f32[N,3])", "i64[2] = [N, 3]"}                      values count only if the row gives some
 *     {"MatMul(f32[2,3], f32[4,5])", "shape-conflict: columns"}   the one finding: its code, and words in it
 *     {"MatMul(f32[N,K], f32[3,4])", "f32[N, 4]", "K == 3"}       all that is required, in order; "" for
 * nothing
 *
 * Requirements read "a == b", "a <= b", "a % b == 0", "a ~ b" (they broadcast) and "a ~> b" (a broadcasts
 * to b), with ", " between them.
 */
#ifndef ONNXED_TESTS_OPS_CASES_H
#define ONNXED_TESTS_OPS_CASES_H

#include "base/arena.h"

typedef struct {
    const char *model, *expected;
    const char *required; /* Or NULL, to leave requirements unchecked. */
} RuleCase;

/* Runs each row as a cmocka test, and gives the exit status. */
int run_rule_cases(const RuleCase *cases, int count);

#define RULE_CASES_MAIN(cases)                         \
    int main(void)                                     \
    {                                                  \
        return run_rule_cases(cases, COUNT_OF(cases)); \
    }

#endif
