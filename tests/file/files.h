/* What the tests of src/file share: a folder of the test's own, and models written by hand, field by field.
 */
#ifndef ONNXED_TESTS_FILE_FILES_H
#define ONNXED_TESTS_FILE_FILES_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include "file/load.h"
#include "file/save.h"
#include "tests/support/model.h"

#include <cmocka.h>

typedef struct {
    Arena *arena;
    const char *folder;
    Error error;
    VECTOR(Model *) models;
} Files;

/* cmocka's setup and teardown; the state is a Files. */
int files_open(void **state);
int files_close(void **state);
#define FILES_TEST(function) cmocka_unit_test_setup_teardown(function, files_open, files_close)

const char *files_path(const Files *files, const char *name);
/* Each writes the file, opens it, and closes it when the test ends. */
View *files_view(Files *files, const char *name, const char *text);
View *files_view_bytes(Files *files, const char *name, Bytes bytes);
/* The message for a file that must not load. */
const char *files_refusal(Files *files, Bytes bytes);
/* How many entries the test's folder has. */
int files_count(const Files *files);
/* The main graph's tensor, which must exist. */
TensorId tensor_named(const View *view, const char *name);

void assert_contains(const char *text, const char *part);
void assert_file_is(const Files *files, const char *name, Bytes expected);
/* Saves the view, and compares the file with the notation's model, byte for byte. */
void assert_saves_as(Files *files, const View *view, const SaveOptions *options, const char *text);

Bytes bytes_of(Arena *arena, const void *bytes, size_t count);
Bytes bytes_join(Arena *arena, Bytes first, Bytes second);
/* A field that holds text or a message. */
Bytes bytes_field(Arena *arena, uint32_t number, Bytes body);
#define LITERAL(arena, text) bytes_of(arena, text, sizeof(text) - 1)

#endif
