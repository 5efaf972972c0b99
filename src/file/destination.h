/*
 * The one policy for everything that is written. A command lists what it reads in a WritePlan, adds every
 * file that it will write, and only then writes the first byte. Adding a file checks it, and is the only way
 * to get the Destination that file/output.h needs. Functions run under a guard, which a refusal leaves.
 *
 * Refused are: a file that the command reads or writes for another purpose, such as its standard output; a
 * name that promises another format; an existing file of another kind; a link into another folder; a file in
 * a download cache; and a place that cannot be written to. Only a whole model may replace its own source.
 */
#ifndef ONNXED_FILE_DESTINATION_H
#define ONNXED_FILE_DESTINATION_H

#include <sys/stat.h>

#include "graph/model.h"

typedef enum {
    WRITE_MODEL,
    WRITE_PART, /* A model cut from the open one. */
    WRITE_RECIPE,
    WRITE_ARRAY,   /* NumPy's .npy. */
    WRITE_DRAWING, /* As text or DOT. */
    WRITE_DATA,    /* A copy of an external data file. Its folders may be missing still. */
    WRITE_BYTES,   /* Of no format that we know. */
} WriteKind;

typedef struct {
    const char *path;   /* As given. */
    const char *target; /* Behind any links; NULL for a pipe or device, which is written to directly. */
    mode_t mode;        /* For a new file, before the umask: weights get no more readers than they had. */
    const struct stat *like; /* The file whose owner, group and mode it takes instead; or NULL. */
} Destination;

typedef struct WritePlan WritePlan;

/* Knows the model's file and its data files as read. `model` may be NULL. */
WritePlan *write_plan_create(Arena *arena, const Model *model);
/* `role` completes "FILE is ...", as in "a recipe that is being read". */
void write_plan_protect(WritePlan *plan, const char *path, const char *role);
Destination write_plan_add(WritePlan *plan, const char *path, WriteKind kind);
/* For a path at which a saved model will look for its data, whether or not a copy is written there. */
void write_plan_require_free_for_data(const WritePlan *plan, const char *path);

#endif
