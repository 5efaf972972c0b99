/* The libFuzzer target for trial_dim. */
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/trial.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    trial_dim(bytes, size);
    return 0;
}
