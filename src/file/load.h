/* From a file to a Model. */
#ifndef ONNXED_FILE_LOAD_H
#define ONNXED_FILE_LOAD_H

#include "graph/model.h"

/* Maps the file; a pipe, or "-" for standard input, is read whole. NULL, with the cause, if unreadable. */
Model *model_open(const char *path, Error *error);
/* The same from memory, which is copied. `path` is for messages and for finding external data. */
Model *model_from_bytes(const uint8_t *bytes, size_t size, const char *path, Error *error);
/* Accepts NULL. */
void model_close(Model *model);

typedef enum {
    SOURCE_INTACT,
    SOURCE_REPLACED, /* The path names another file now, or none. What was opened is still whole. */
    SOURCE_ALTERED,  /* What was opened has been written to: weights and saving cannot be trusted. */
} SourceState;

SourceState model_source_state(const Model *model);

/* An entry of the node's metadata_props, decoded on demand; NULL if absent. */
const char *model_node_property(const Model *model, const Node *node, const char *key, Arena *arena);

#endif
