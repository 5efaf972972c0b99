/* What the tests of src/file share. */
#include "tests/file/files.h"

#include <dirent.h>

#include "file/wire.h"

int files_open(void **state)
{
    Arena *arena = arena_create();
    Files *files = *state = NEW(arena, Files);
    *files = (Files){arena, test_folder_create(arena)};
    return 0;
}

int files_close(void **state)
{
    Files *files = *state;
    for (int i = 0; i < files->models.count; i++)
        model_close(files->models.items[i]);
    test_folder_remove(files->folder);
    error_clear(&files->error);
    arena_destroy(files->arena);
    return 0;
}

const char *files_path(const Files *files, const char *name)
{
    return arena_format(files->arena, "%s/%s", files->folder, name);
}

View *files_view_bytes(Files *files, const char *name, Bytes bytes)
{
    test_file_write(files_path(files, name), bytes.items, bytes.count);
    Model *model = model_must_open(files_path(files, name));
    PUSH(files->arena, files->models, model);
    return view_create(files->arena, model);
}

View *files_view(Files *files, const char *name, const char *text)
{
    return files_view_bytes(files, name, model_text_bytes(files->arena, text));
}

const char *files_refusal(Files *files, Bytes bytes)
{
    assert_null(model_from_bytes(bytes.items, bytes.count, "model.onnx", &files->error));
    return error_message(&files->error);
}

int files_count(const Files *files)
{
    DIR *folder = opendir(files->folder);
    int count = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    assert_true(folder && closedir(folder) == 0);
    return count;
}

TensorId tensor_named(const View *view, const char *name)
{
    TensorId id = view_find_tensor_anywhere(view, name);
    assert_int_not_equal(id, NO_ID);
    return id;
}

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("\"%s\" lacks \"%s\"", text ? text : "(null)", part);
}

void assert_file_is(const Files *files, const char *name, Bytes expected)
{
    Bytes found = test_file_read(files->arena, files_path(files, name));
    assert_memory_equal(found.items, expected.items,
                        found.count < expected.count ? found.count : expected.count);
    assert_int_equal(found.count, expected.count);
}

void assert_saves_as(Files *files, const View *view, const SaveOptions *options, const char *text)
{
    if (!view_save(view, files_path(files, "saved.onnx"), options, &files->error))
        fail_msg("%s", error_message(&files->error));
    assert_file_is(files, "saved.onnx", model_text_bytes(files->arena, text));
}

Bytes bytes_of(Arena *arena, const void *bytes, size_t count)
{
    return (Bytes){COPY_ARRAY(arena, uint8_t, bytes, count), count};
}

Bytes bytes_join(Arena *arena, Bytes first, Bytes second)
{
    Text text = {.arena = arena};
    text_append_bytes(&text, first.items, first.count);
    text_append_bytes(&text, second.items, second.count);
    return (Bytes){(uint8_t *)text.items, text.count};
}

Bytes bytes_field(Arena *arena, uint32_t number, Bytes body)
{
    uint8_t header[2 * VARINT_MAX_BYTES];
    int length = varint_write(header, number << 3 | WIRE_BYTES);
    length += varint_write(header + length, body.count);
    return bytes_join(arena, (Bytes){header, length}, body);
}
