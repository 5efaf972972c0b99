/* What the tests of src/run share. */
#ifndef ONNXED_TESTS_RUN_RUNNING_H
#define ONNXED_TESTS_RUN_RUNNING_H

#include "tests/cli/shell.h"
#include "tests/support/runtime_library.h"

/* Writes NAME.npy, from a tensor in the notation of tests/support/notation.h. */
void shell_write_array(const Shell *shell, const char *name, const char *tensor);

#endif
