/* How a row shows, in ONNX Runtime, that the model which it saves computes the right numbers. */
#ifndef ONNXED_TESTS_REPAIR_PROOF_H
#define ONNXED_TESTS_REPAIR_PROOF_H

#include "base/arena.h"

enum { MOST_TWINS = 3 };

typedef enum {
    PROOF_NONE,
    /*
     * For a new batch. Each of several different samples must give what the original gives for it in a batch
     * of the old size. An input's batch is its first axis that is open or changed, and an output's is its
     * first axis whose size differs between the two models.
     */
    PROOF_BY_SAMPLE,
    /* The saved model must give what the original gives for the same inputs. */
    PROOF_BY_ORIGINAL,
    /*
     * It must give what each twin gives: the same network, as it would be exported at the new size. Random
     * weights are the same in both if they stand in the same order and have the same sizes.
     */
    PROOF_BY_TWIN
} ProofKind;

typedef struct {
    ProofKind kind;
    const char *twins[MOST_TWINS]; /* BY_ORIGINAL may have some too, for sizes such as 0. */
    /* An output's axis of 7*N is taken for [N, 7], flattened. If it is [7, N], this is 7. */
    int before_batch;
    /* Integer inputs are drawn from 0 up to this, not included; 100 if it is not given. */
    int integers_below;
} Proof;

/* For a row. Other fields may follow: `{BY_SAMPLE, .before_batch = 7}`. */
#define BY_SAMPLE PROOF_BY_SAMPLE
#define BY_ORIGINAL PROOF_BY_ORIGINAL
#define BY_TWIN(...) \
    PROOF_BY_TWIN,   \
    {                \
        __VA_ARGS__  \
    }

/*
 * NULL if the file at `saved` passes, else what is wrong. `original` is in the notation. Each dim that the
 * saved model leaves open must have been run at two sizes, so twins of fixed sizes come in pairs.
 */
const char *proof_failure(Arena *arena, const Proof *proof, const char *original, const char *saved);

#endif
