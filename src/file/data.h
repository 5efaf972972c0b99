/* Reading a constant's elements, in whatever encoding and place they are. Nothing is read until asked. */
#ifndef ONNXED_FILE_DATA_H
#define ONNXED_FILE_DATA_H

#include "base/guard.h"
#include "graph/view.h"

typedef struct DataReader DataReader;

/* Reads from the first element on. NULL, with the cause, if the data is absent, short or not to be followed.
 */
DataReader *data_open(Arena *arena, const Model *model, const Data *data, Error *error);
/* Moves a reader that has read nothing to the element `first`, which the data has. */
bool data_seek(DataReader *reader, int64_t first, Error *error);
/* Each gives the number of elements read, at most `capacity`: 0 at the end, or -1 with the cause. */
int data_read_integers(DataReader *reader, int64_t *out, int capacity, Error *error);
/* Any numeric type; a complex element gives its magnitude. */
int data_read_reals(DataReader *reader, double *out, int capacity, Error *error);
int data_read_strings(DataReader *reader, const char **out, int capacity, Error *error);

/* All elements at once, or NULL if they cannot be read. The caller has checked that `count` is small. */
const int64_t *data_integers(Arena *arena, const Model *model, const Data *data);
const double *data_reals(Arena *arena, const Model *model, const Data *data);
/* A copy that is DATA_IN_MEMORY, or NULL if the data cannot be read or holds strings. */
const Data *data_in_memory(Arena *arena, const Model *model, const Data *data);

/* Its element type and shape. */
const Type *data_type(Arena *arena, const Data *data);

/* Whether type, dims and elements are the same, in any encoding. Data that cannot be read equals none. */
bool data_equal(Arena *arena, const Model *a_model, const Data *a, const Model *b_model, const Data *b,
                const Progress *progress);

/* Why external data cannot be read (absent, short, or outside the model's folder), or NULL if it can. */
const char *data_external_problem(Arena *arena, const Model *model, const Data *data);

typedef struct {
    TensorId tensor;
    const char *message; /* "the values of w cannot be read: ..." */
} MissingData;

typedef VECTOR(MissingData) MissingDataList;

/* For each external file that cannot be read, the first of the view's constants that needs it. */
MissingDataList data_find_missing(Arena *arena, const View *view);

#endif
