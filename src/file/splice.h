/* The plan of a file to be saved: runs of the open file, of new bytes and of other files, end to end. */
#ifndef ONNXED_FILE_SPLICE_H
#define ONNXED_FILE_SPLICE_H

#include <protobuf-c/protobuf-c.h>

#include "base/guard.h"
#include "file/output.h"
#include "file/wire.h"

enum { FROM_MODEL = -1, FROM_FRESH = -2 };

typedef struct {
    int64_t offset;
    uint32_t length;
    int32_t from; /* One of the two above, or a place in `paths`. */
} Piece;

/* Start with `Splice splice = {model, arena, {.arena = arena}}`. */
typedef struct {
    const Model *model;
    Arena *arena;
    Text fresh;
    VECTOR(Piece) pieces;
    VECTOR(const char *) paths;
    int64_t size;
} Splice;

/* A message that has been begun. */
typedef struct {
    uint32_t number;
    int piece;
    int64_t size;
} Opened;

/* These four add bytes as they are. */
void splice_copy(Splice *splice, Span span);
void splice_bytes(Splice *splice, const void *bytes, size_t length);
void splice_pack(Splice *splice, const ProtobufCMessage *message);
void splice_other_file(Splice *splice, const char *path, int64_t offset, uint32_t length);

/* These add a field. The string is raw (base/escape.h). */
void splice_integer(Splice *splice, uint32_t number, int64_t value);
void splice_string(Splice *splice, uint32_t number, const char *string);
void splice_message(Splice *splice, uint32_t number, Span body);
Opened splice_begin(Splice *splice, uint32_t number);
void splice_end(Splice *splice, Opened opened);

/*
 * Rewrites a message, which may be a new one. Fields outside `replaced` are copied; for each number in it
 * the caller writes all fields of that number, at their place in the order:
 *
 *     for (Rewrite rewrite = splice_rewrite(splice, span, replaced); splice_next(&rewrite);)
 *         switch (rewrite.number) ...
 */
typedef struct {
    Splice *splice;
    Wire wire;
    FieldSet replaced, pending;
    uint32_t number;
} Rewrite;

Rewrite splice_rewrite(Splice *splice, Span span, FieldSet replaced);
bool splice_next(Rewrite *rewrite);

/* `other` holds the descriptor of another file while that is open, for the caller to close on failure. */
void splice_write(const Splice *splice, Output *output, int *other, const Progress *progress);

#endif
