/* Finding the files that hold a model's external data. */
#ifndef ONNXED_FILE_EXTERNAL_H
#define ONNXED_FILE_EXTERNAL_H

#include "graph/model.h"

typedef struct {
    const char *problem; /* Why it cannot be read, or NULL. */
    const char *path;    /* Without a problem: the real path of a regular file. */
    int64_t size;
} ExternalFile;

/* Whether the path, as written, stays inside the folder that it starts from. */
bool external_location_is_inside(const char *location);
ExternalFile external_find(Arena *arena, const Model *model, const char *location);
/* The same, with a problem also if the file ends before the data does. */
ExternalFile external_find_data(Arena *arena, const Model *model, const Data *data);

#endif
