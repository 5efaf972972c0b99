/* Finding the files that hold a model's external data. */
#ifndef ONNXED_FILE_EXTERNAL_H
#define ONNXED_FILE_EXTERNAL_H

#include <sys/stat.h>

#include "graph/model.h"

typedef struct {
    const char *problem; /* Why it cannot be read, or NULL. */
    const char *path;    /* Without a problem: the real path of a regular file. */
    struct stat status;
    bool lost; /* The problem is new: it could be read when the model was opened. */
} ExternalFile;

/* For the loader: records the file as it is now, to notice when it goes or changes. Keeps `location`. */
void external_note(Model *model, const char *location);
ExternalFile external_find(Arena *arena, const Model *model, const char *location);
/* The same, with a problem also if the file ends before the data does. */
ExternalFile external_find_data(Arena *arena, const Model *model, const Data *data);
/* The file from which external data can be taken into a model, or NULL if it has to stay outside. */
const char *external_embeddable_path(Arena *arena, const Model *model, const Data *data);

#endif
