/* The sample models, in the notation of tests/support/notation.h. Their weights are pseudo-random. */
#ifndef ONNXED_SAMPLES_SAMPLES_H
#define ONNXED_SAMPLES_SAMPLES_H

#include "tests/support/notation.h"

/* The file name of each in turn; NULL after the last. */
const char *sample_name(int index);
/* Runs under a guard. */
Bytes sample_bytes(Arena *arena, int index);

#endif
