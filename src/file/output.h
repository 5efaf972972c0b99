/*
 * A file that appears whole or not at all: it is written beside its target, synced, and renamed.
 * Functions run under a guard. Start with `Output output = OUTPUT_CLOSED`, and always end with output_close.
 */
#ifndef ONNXED_FILE_OUTPUT_H
#define ONNXED_FILE_OUTPUT_H

#include <stdint.h>

#include "file/destination.h"

typedef struct {
    int descriptor;
    Arena *arena;
    const char *path;      /* As given. */
    const char *target;    /* Behind any links; NULL for a pipe or device, which is written to directly. */
    const char *temporary; /* Its name until it is renamed; NULL while it has none. */
    int64_t written, flushed;
    bool plain; /* copy_file_range has failed, so copying uses read and write. */
    uint8_t *buffer;
} Output;

#define OUTPUT_CLOSED ((Output){.descriptor = -1})

void output_open(Output *output, Arena *arena, const Destination *destination);
void output_write(Output *output, const void *bytes, size_t length);
/* From another file. Leaves the guard if that ends early. */
void output_copy(Output *output, int descriptor, int64_t offset, int64_t length);
/* Extends the file by a hole. */
void output_skip(Output *output, int64_t length);
void output_commit(Output *output);
/* Removes what was not committed. Needs no guard. */
void output_close(Output *output);

/* Opens, writes, commits and closes. */
void output_whole(Arena *arena, Destination destination, const void *bytes, size_t size);

#endif
