/* Tensors as the files of numpy.save and numpy.load. Functions with an arena run under a guard. */
#ifndef ONNXED_FILE_NPY_H
#define ONNXED_FILE_NPY_H

#include "base/guard.h"
#include "file/destination.h"

#define NPY_MAGIC "\x93NUMPY"

/*
 * The array of a file or pipe as DATA_IN_MEMORY: in C order and little-endian, however it was stored. Leaves
 * the guard, with a message that names the file, unless that is one whole array of numbers or booleans.
 */
const Data *npy_read(Arena *arena, const char *path);

/* NumPy's code for the type, such as "<f4"; NULL if it has none. */
const char *npy_description(ElementType element);
/* What the file holds: the type itself, or for one that NumPy lacks a wider one that keeps every value. */
ElementType npy_element(ElementType element);
/* Leaves the guard if the data cannot be read or the file not written. */
void npy_write(Arena *arena, const Model *model, const Data *data, const char *path,
               const Progress *progress);
/* The same for a command with a WritePlan of its own. */
void npy_write_to(Arena *arena, const Model *model, const Data *data, Destination destination,
                  const Progress *progress);

#endif
