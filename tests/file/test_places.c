/* Where a save goes, what it takes along, and what other programs may do to the file meanwhile. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "file/data.h"
#include "file/wire.h"
#include "graph/patch.h"
#include "tests/file/files.h"

static const char MODEL[] = "w = f32[300,300]; y = Neg(w)";

static bool save(Files *files, const View *view, const char *name)
{
    return view_save(view, files_path(files, name), NULL, &files->error);
}

static struct stat status_of(const Files *files, const char *name)
{
    struct stat status;
    assert_int_equal(lstat(files_path(files, name), &status), 0);
    return status;
}

static void assert_refused(Files *files, const View *view, const char *name, const char *cause)
{
    int before = files_count(files);
    assert_false(save(files, view, name));
    assert_contains(error_message(&files->error), cause);
    assert_int_equal(files_count(files), before);
}

static void saving_over_the_open_file_keeps_its_mode_and_link(void **state)
{
    Files *files = *state;
    assert_int_equal(symlink("real", files_path(files, "link")), 0);
    View *view = files_view(files, "link", MODEL);
    assert_int_equal(chmod(files_path(files, "real"), 0640), 0);
    patch_rename_tensor(view, tensor_named(view, "y"), "z");
    for (int i = 0; i < 2; i++) {
        assert_true(save(files, view, "link"));
        assert_file_is(files, "real", model_text_bytes(files->arena, "w = f32[300,300]; z = Neg(w)"));
    }
    assert_true(S_ISLNK(status_of(files, "link").st_mode));
    assert_int_equal(status_of(files, "real").st_mode & 0777, 0640);
    assert_int_equal(files_count(files), 2);
}

static void targets_that_cannot_be_written(void **state)
{
    Files *files = *state;
    const View *view = files_view(files, "m", MODEL);
    assert_int_equal(symlink("loop", files_path(files, "loop")), 0);
    assert_refused(files, view, "absent/out", "No such file");
    assert_refused(files, view, ".", "Is a directory");
    assert_refused(files, view, "loop", "symbolic links");
}

static void a_pipe_is_written_to_and_not_replaced(void **state)
{
    Files *files = *state;
    Bytes bytes = model_text_bytes(files->arena, "Neg(f32[1])");
    assert_int_equal(mkfifo(files_path(files, "pipe"), 0600), 0);
    int reader = open(files_path(files, "pipe"), O_RDONLY | O_NONBLOCK);
    assert_true(save(files, files_view_bytes(files, "m", bytes), "pipe"));
    uint8_t got[256];
    assert_int_equal(read(reader, got, sizeof got), bytes.count);
    assert_memory_equal(got, bytes.items, bytes.count);
    assert_true(S_ISFIFO(status_of(files, "pipe").st_mode));
    close(reader);
}

static bool stop_once_begun(void *context, int64_t done, int64_t total)
{
    (void)context;
    assert_true(done <= total);
    return done == 0;
}

static void a_cancelled_save_leaves_nothing(void **state)
{
    Files *files = *state;
    SaveOptions options = {.progress = &(Progress){stop_once_begun}};
    assert_false(view_save(files_view(files, "m", MODEL), files_path(files, "out"), &options, &files->error));
    assert_true(files->error.cancelled);
    assert_int_equal(files_count(files), 1);
}

static void a_replaced_file_is_noticed_and_still_saves(void **state)
{
    Files *files = *state;
    const View *view = files_view(files, "m", MODEL);
    assert_int_equal(model_source_state(view->model), SOURCE_INTACT);
    assert_true(file_write_atomically(files_path(files, "m"), "other", 5, &files->error));
    assert_int_equal(model_source_state(view->model), SOURCE_REPLACED);
    assert_saves_as(files, view, NULL, MODEL);
}

static void a_truncated_file_gives_no_crash_and_no_save(void **state)
{
    Files *files = *state;
    const View *view = files_view(files, "m", MODEL);
    assert_int_equal(truncate(files_path(files, "m"), 0), 0);
    assert_int_equal(model_source_state(view->model), SOURCE_ALTERED);
    assert_null(data_open(files->arena, view->model, view_tensor(view, 0)->data, &files->error));
    assert_contains(error_message(&files->error), "truncated");
    assert_refused(files, view, "out", "another program has changed");
}

static bool overwrite_meanwhile(void *path, int64_t done, int64_t total)
{
    (void)done;
    (void)total;
    int descriptor = open(path, O_WRONLY);
    assert_int_equal(pwrite(descriptor, "x", 1, 1000), 1);
    /* The clock may not have ticked since the file was made. */
    assert_int_equal(futimens(descriptor, (struct timespec[]){{1}, {1}}), 0);
    return close(descriptor) == 0;
}

static void a_file_written_to_during_the_save_is_not_saved(void **state)
{
    Files *files = *state;
    SaveOptions options = {
        .progress = &(Progress){overwrite_meanwhile, arena_string(files->arena, files_path(files, "m"))}};
    assert_false(view_save(files_view(files, "m", MODEL), files_path(files, "out"), &options, &files->error));
    assert_contains(error_message(&files->error), "another program has changed");
    assert_int_equal(files_count(files), 1);
}

static void external_data_comes_along_but_overwrites_nothing(void **state)
{
    Files *files = *state;
    for (const char *name = "abc"; *name; name++)
        assert_int_equal(mkdir(files_path(files, (char[]){*name, 0}), 0700), 0);
    assert_int_equal(mkdir(files_path(files, "a/deep"), 0700), 0);
    test_file_write(files_path(files, "a/deep/w"), "12", 2);
    test_file_write(files_path(files, "a/v"), "34", 2);
    test_file_write(files_path(files, "c/v"), "35", 2);
    const View *view = files_view(files, "a/m",
                                  "w = external(deep/w) u8[2]; u = external(absent) u8[2]\n"
                                  "Constant(value=external(v) u8[2])");
    for (int i = 0; i < 2; i++)
        assert_true(save(files, view, "b/m"));
    assert_file_is(files, "b/deep/w", LITERAL(files->arena, "12"));
    assert_file_is(files, "b/v", LITERAL(files->arena, "34"));
    assert_refused(files, view, "c/m", "a different file is there");
    assert_int_not_equal(access(files_path(files, "c/m"), F_OK), 0);
    assert_refused(files, view, "a/v", "name of the model's external data");
    assert_refused(files, view, "v", "name of the model's external data");
    assert_file_is(files, "a/v", LITERAL(files->arena, "34"));
}

static void write_sparse(const char *path, Bytes head, int64_t size)
{
    test_file_write(path, head.items, head.count);
    assert_int_equal(truncate(path, size), 0);
}

static void twenty_gigabytes_of_holes_are_neither_read_nor_filled(void **state)
{
    const int64_t size = 20000000000;
    Files *files = *state;
    assert_int_equal(mkdir(files_path(files, "other"), 0700), 0);
    write_sparse(files_path(files, "w"), LITERAL(files->arena, "first"), size);
    const View *view = files_view(files, "m", "w = external(w) f32[50000,100000]; Neg(w)");
    assert_null(data_external_problem(files->arena, view->model, view_tensor(view, 0)->data));
    assert_true(save(files, view, "beside") && save(files, view, "other/m") &&
                save(files, view, "other/again"));
    assert_int_equal(status_of(files, "other/w").st_size, size);
    assert_in_range(status_of(files, "other/w").st_blocks, 1, 10000);
}

/* A small model, and then one unknown field that is a hole up to `size`. */
static const char *write_padded(Files *files, const char *name, int64_t size)
{
    enum { LENGTH_BYTES = 5 };
    Bytes head = bytes_join(files->arena, model_text_bytes(files->arena, "y = Neg(f32[1])"),
                            LITERAL(files->arena, "\xfa\x07"));
    uint8_t length[VARINT_MAX_BYTES];
    assert_int_equal(varint_write(length, size - head.count - LENGTH_BYTES), LENGTH_BYTES);
    write_sparse(files_path(files, name), bytes_join(files->arena, head, (Bytes){length, LENGTH_BYTES}),
                 size);
    return files_path(files, name);
}

static void two_gibibytes_is_the_limit(void **state)
{
    Files *files = *state;
    assert_null(model_open(write_padded(files, "over", LIMIT_FILE_BYTES + 1LL), &files->error));
    assert_contains(error_message(&files->error), "2 GiB");
    PUSH(files->arena, files->models, model_must_open(write_padded(files, "at", LIMIT_FILE_BYTES)));
    View *view = view_create(files->arena, files->models.items[0]);
    assert_false(view_save(view, files_path(files, "out"),
                           &(SaveOptions){.progress = &(Progress){stop_once_begun}}, &files->error));
    assert_true(files->error.cancelled);
    patch_rename_tensor(view, tensor_named(view, "y"), "yy");
    assert_refused(files, view, "out", "2 GiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILES_TEST(saving_over_the_open_file_keeps_its_mode_and_link),
        FILES_TEST(targets_that_cannot_be_written),
        FILES_TEST(a_pipe_is_written_to_and_not_replaced),
        FILES_TEST(a_cancelled_save_leaves_nothing),
        FILES_TEST(a_replaced_file_is_noticed_and_still_saves),
        FILES_TEST(a_truncated_file_gives_no_crash_and_no_save),
        FILES_TEST(a_file_written_to_during_the_save_is_not_saved),
        FILES_TEST(external_data_comes_along_but_overwrites_nothing),
        FILES_TEST(twenty_gigabytes_of_holes_are_neither_read_nor_filled),
        FILES_TEST(two_gibibytes_is_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
