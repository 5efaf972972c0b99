/* The libFuzzer target for trial_yaml. */
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/trial.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    trial_yaml(bytes, size);
    return 0;
}
