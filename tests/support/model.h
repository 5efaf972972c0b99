/* Models and files for a test, from the notation of tests/support/notation.h. A failure fails the test. */
#ifndef ONNXED_TESTS_SUPPORT_MODEL_H
#define ONNXED_TESTS_SUPPORT_MODEL_H

#include "graph/model.h"
#include "tests/support/notation.h"

/* The caller closes it with model_close. */
Model *model_from_text(const char *text);
void model_write_text(const char *path, const char *text);
Bytes model_text_bytes(Arena *arena, const char *text);
/* model_open, which has to succeed. */
Model *model_must_open(const char *path);

/* A new, empty folder under TMPDIR, and its removal with all that it holds. */
const char *test_folder_create(Arena *arena);
void test_folder_remove(const char *path);
void test_file_write(const char *path, const void *bytes, size_t size);
/* Followed by a NUL that is not counted. */
Bytes test_file_read(Arena *arena, const char *path);

#endif
