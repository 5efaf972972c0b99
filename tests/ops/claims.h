/* Holds what the Meaning of one node claims against the kernel that ONNX Runtime runs for it. */
#ifndef ONNXED_TESTS_OPS_CLAIMS_H
#define ONNXED_TESTS_OPS_CLAIMS_H

#include "infer/rule.h"

/* Each has what those before it have. */
typedef enum { ANY_PROCESSOR, X86_64, AVX_512 } Processor;

/*
 * A small model. The node under test is the one named "it", or else the last. Floats are fed from -2 to 2,
 * bytes from 0 to 99, and other integers from 0 to 2.
 *
 * Axes of the same size count as the same axis, so give all others different sizes, in the results too. An
 * operand is tested if it is an input, or is made from one by elementwise nodes as in `Acosh(Exp(f32[2,3]))`.
 */
typedef struct {
    const char *model;
    const char *variants; /* Optional: words, with spaces between them, that in turn replace each "$". */
    int release;          /* Optional: ONNX Runtime has the kernel only from 1.release on. */
    Processor processor;  /* Optional: it has the kernel only there. */
    bool no_swap;         /* Leaves out the swapping of positions. Say why beside the row. */
} ClaimCase;

typedef struct {
    const Rule *rule;
    uint32_t operands; /* A bit for each operand that has an axis which is called apart. */
} Coverage;

/* What claims_check would test. It needs no runtime. */
Coverage claims_covered(Arena *arena, const ClaimCase *row);
/*
 * Why the model does not run, or the first claim that does not hold; else NULL. `meaning`, unless it is NULL,
 * stands in for the operator's own.
 */
const char *claims_check(Arena *arena, const ClaimCase *row, const Meaning *meaning);

#endif
