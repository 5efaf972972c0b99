/* The bytes behind a Model: a mapped file, or memory. */
#ifndef ONNXED_FILE_SOURCE_H
#define ONNXED_FILE_SOURCE_H

#include <sys/stat.h>

#include "graph/model.h"

struct Source {
    uint8_t *bytes; /* Not to be written to. */
    size_t size;
    bool mapped;        /* Else the bytes are on the heap. */
    int descriptor;     /* Of the mapped file, or -1. */
    struct stat status; /* Of the mapped file, when it was opened. */
    const char *folder; /* The real path of the folder that external data is relative to. */
    const char *home;   /* The real path of the file itself, behind any link; NULL if it has none. */
};

/* Both fill a source that has no bytes and no descriptor yet, under a guard. */
void source_open(Source *source, Arena *arena, const char *path);
void source_copy(Source *source, Arena *arena, const char *path, const uint8_t *bytes, size_t size);
/* Also takes a source that was left half open. */
void source_close(Source *source);

/* "." for a bare file name. */
const char *path_folder(Arena *arena, const char *path);
/* Without links and dots; NULL, with errno, if it does not exist. */
const char *path_real(Arena *arena, const char *path);

#endif
