/* The library of ONNX Runtime that `onnxed run` would use, loaded into the test's own process. */
#ifndef ONNXED_TESTS_SUPPORT_RUNTIME_LIBRARY_H
#define ONNXED_TESTS_SUPPORT_RUNTIME_LIBRARY_H

#include "run/api.h"
#include "run/library.h"

/* Why none can be loaded; NULL if one can. */
const char *runtime_absence(void);
/* Skips the test if there is none. */
void runtime_require(void);

/* For these there must be one. */
RuntimeLibrary runtime_library(void);
const OrtApiBase *runtime_base(void);
/* 24 for ONNX Runtime 1.24.2. */
int runtime_release(void);

#endif
