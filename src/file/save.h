/* From a View to a file: what did not change is copied, and the file appears whole or not at all. */
#ifndef ONNXED_FILE_SAVE_H
#define ONNXED_FILE_SAVE_H

#include "base/guard.h"
#include "file/destination.h"
#include "graph/view.h"

typedef enum { RECORD_INPUT, RECORD_OUTPUT, RECORD_INTERMEDIATE } RecordRole;

typedef struct {
    /*
     * The type to write for each record of each scope. One equal to record->type leaves the record's bytes
     * alone. NULL drops an intermediate record, and leaves an input or output without a type. It is also
     * asked, with a record that has no type and no span, about each node output that has no record.
     * Without this function all records stay, and an unpatched view is saved byte for byte.
     */
    const Type *(*retype)(void *context, ScopeId scope, RecordRole role, const Record *record);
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
