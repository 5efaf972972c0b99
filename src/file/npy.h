/* A constant as a file that numpy.load reads. */
#ifndef ONNXED_FILE_NPY_H
#define ONNXED_FILE_NPY_H

#include "base/guard.h"
#include "graph/model.h"

/* What the file holds: the type itself, or for one that NumPy lacks a wider one that keeps every value. */
ElementType npy_element(ElementType element);
/* Runs under a guard, which it leaves if the data cannot be read or the file not written. */
void npy_write(Arena *arena, const Model *model, const Data *data, const char *path,
               const Progress *progress);

#endif
