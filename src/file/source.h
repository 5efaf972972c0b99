/* The bytes behind a Model: a mapped file, or memory. */
#ifndef ONNXED_FILE_SOURCE_H
#define ONNXED_FILE_SOURCE_H

#include <sys/stat.h>

#include "file/path.h"
#include "graph/model.h"

enum { WINDOW_BYTES = 1 << 21, OPEN_WINDOWS = 4 };

struct Source {
    uint8_t *bytes; /* Not to be written to. */
    size_t size;
    bool mapped;        /* Else the bytes are on the heap. */
    int descriptor;     /* Of the mapped file, or -1. */
    struct stat status; /* Of the mapped file, when it was opened. */
    const char *folder; /* The real path of the folder that external data is relative to. */
    const char *home;   /* The real path of the file itself, behind any link; NULL if it has none. */
    uint32_t windows[OPEN_WINDOWS]; /* Those read last, the latest first; counted from 1. */
    /* By each location of external data, a place in `data_status`; MAP_ABSENT if it could not be read. */
    Map data_files;
    VECTOR(struct stat) data_status; /* When the model was opened. */
};

/* Both fill a source that has no bytes and no descriptor yet, under a guard. */
void source_open(Source *source, Arena *arena, const char *path);
void source_copy(Source *source, Arena *arena, const char *path, const uint8_t *bytes, size_t size);
/* Also takes a source that was left half open. */
void source_close(Source *source);

void source_open_window(Source *source, uint32_t window);

/*
 * Says where reading goes on. Touching a byte can map a whole window around it, so that a walk from weight
 * to weight would seem to take as much memory as the file; the windows left behind are given back.
 */
static inline void source_visit(Source *source, uint32_t offset)
{
    if (offset / WINDOW_BYTES + 1 != source->windows[0])
        source_open_window(source, offset / WINDOW_BYTES + 1);
}

/* Going by its size and time of modification. */
bool file_was_written(const struct stat *then, const struct stat *now);

#endif
