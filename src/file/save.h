/* From a View to a file: what did not change is copied, and the file appears whole or not at all. */
#ifndef ONNXED_FILE_SAVE_H
#define ONNXED_FILE_SAVE_H

#include "base/guard.h"
#include "file/destination.h"
#include "graph/view.h"

typedef enum { INFO_INPUT, INFO_OUTPUT, INFO_INTERMEDIATE } ValueInfoRole;

typedef struct {
    /*
     * The type to write for each ValueInfo of each scope. One equal to info->type leaves the ValueInfo's
     * bytes alone. NULL drops an intermediate ValueInfo, and leaves an input or output without a type. It is
     * also asked, with a ValueInfo that has no type and no span, about each node output that has no
     * ValueInfo. Without this function all ValueInfos stay, and an unpatched view is saved byte for byte.
     */
    const Type *(*retype)(void *context, ScopeId scope, ValueInfoRole role, const ValueInfo *info);
    void *context;
    const Progress *progress;
    /* For a part cut from a model: leaves training graphs out, and takes external data in if it fits. */
    bool excerpt;
    /* What else the command reads and writes, or NULL. The model and its data files are added to it. */
    WritePlan *plan;
} SaveOptions;

/*
 * Brings external data files along to another folder, never overwriting a different file. Refuses, before the
 * first byte, what file/destination.h refuses, and a patch that would break training graphs or sharding
 * specs.
 */
bool view_save(const View *view, const char *path, const SaveOptions *options, Error *error);

/* For a file that has nothing to do with an open model. Needs no guard. */
bool file_write_atomically(const char *path, const void *bytes, size_t size, Error *error);

#endif
