/* The notation, the loader and plain files, with failures turned into failed tests. */
#include "tests/support/model.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/guard.h"
#include "file/load.h"

typedef struct {
    Arena *arena;
    const char *text;
    Bytes bytes;
} Compilation;

static void compile(void *context)
{
    Compilation *compilation = context;
    compilation->bytes = notation_compile(compilation->arena, compilation->text);
}

Bytes model_text_bytes(Arena *arena, const char *text)
{
    Compilation compilation = {arena, text};
    Error error = {0};
    if (!guard_run(compile, &compilation, &error))
        fail_msg("%s in: %.400s", error_message(&error), text);
    return compilation.bytes;
}

Model *model_from_text(const char *text)
{
    Arena *arena = arena_create();
    Bytes bytes = model_text_bytes(arena, text);
    Error error = {0};
    Model *model = model_from_bytes(bytes.items, bytes.count, "model.onnx", &error);
    arena_destroy(arena);
    if (!model)
        fail_msg("%s in: %.400s", error_message(&error), text);
    return model;
}

void model_write_text(const char *path, const char *text)
{
    Arena *arena = arena_create();
    Bytes bytes = model_text_bytes(arena, text);
    test_file_write(path, bytes.items, bytes.count);
    arena_destroy(arena);
}

Model *model_must_open(const char *path)
{
    Error error = {0};
    Model *model = model_open(path, &error);
    if (!model)
        fail_msg("%s", error_message(&error));
    return model;
}

const char *test_folder_create(Arena *arena)
{
    const char *parent = getenv("TMPDIR");
    char *path = arena_format(arena, "%s/onnxed-test-XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(path));
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void test_folder_remove(const char *path)
{
    enum { OPEN_FOLDERS = 8 };
    assert_int_equal(nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS), 0);
}

void test_file_write(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

Bytes test_file_read(Arena *arena, const char *path)
{
    struct stat status;
    assert_return_code(stat(path, &status), 0);
    Bytes bytes = {NEW_ARRAY(arena, uint8_t, status.st_size + 1), status.st_size};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(bytes.items, 1, bytes.count, file), bytes.count);
    assert_int_equal(fclose(file), 0);
    return bytes;
}
