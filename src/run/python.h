/* Asking the Python on PATH where its onnxruntime package is. */
#ifndef ONNXED_RUN_PYTHON_H
#define ONNXED_RUN_PYTHON_H

#include "base/guard.h"

typedef struct {
    const char *folder;  /* Or NULL. */
    const char *absence; /* Then why not: "/usr/bin/python3 has no such package". */
} PythonPackage;

/* Under a guard, which it leaves if it is cancelled. It runs no code of the package or the current folder. */
PythonPackage python_find_runtime(Arena *arena, const Progress *progress);

#endif
