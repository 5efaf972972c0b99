/* The libFuzzer target for trial_npy. */
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/trial.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    trial_npy(bytes, size);
    return 0;
}
