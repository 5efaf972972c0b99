/*
 * Loads, infers, repairs and saves while the first, the second, the nth allocation or file operation fails,
 * or is where the process is killed, until a run gets through. The linker's --wrap leads the calls here.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "document/document.h"
#include "document/extract.h"
#include "tests/file/files.h"

typedef enum { NOTHING, ALLOCATION, WRITE, WRITES_FROM_THEN_ON, KILL } Fault;

static struct {
    Fault fault;
    int countdown;
    bool struck;
    bool plain; /* As on a file system without nameless files and copy_file_range. */
} plan;

static bool strikes(bool allocating)
{
    if (plan.fault == NOTHING || allocating != (plan.fault == ALLOCATION))
        return false;
    if (plan.countdown-- != 0 && !(plan.struck && plan.fault == WRITES_FROM_THEN_ON))
        return false;
    if (plan.fault == KILL)
        raise(SIGKILL);
    plan.struck = true;
    errno = allocating ? ENOMEM : ENOSPC;
    return true;
}

/* The labels give the functions the linker's reserved names. */
#define WRAP(Result, name, parameters, arguments, fails, failure) \
    Result real_##name parameters __asm__("__real_" #name);       \
    Result wrap_##name parameters __asm__("__wrap_" #name);       \
    Result wrap_##name parameters                                 \
    {                                                             \
        return (fails) ? (failure) : real_##name arguments;       \
    }

WRAP(void *, malloc, (size_t size), (size), strikes(true), NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), strikes(true), NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), strikes(true), NULL)
/* Writes are short, as they may be at any time. */
WRAP(ssize_t, write, (int to, const void *bytes, size_t size), (to, bytes, size > 99999 ? 99999 : size),
     strikes(false), -1)
WRAP(ssize_t, copy_file_range, (int from, off_t *at, int to, off_t *there, size_t size, unsigned flags),
     (from, at, to, there, size, flags), plan.plain || strikes(false), -1)
WRAP(int, access, (const char *path, int mode), (path, mode), plan.plain &&strncmp(path, "/proc/", 6) == 0,
     -1)
WRAP(int, fsync, (int file), (file), strikes(false), -1)
WRAP(int, rename, (const char *from, const char *to), (from, to), strikes(false), -1)
WRAP(int, linkat, (int from_folder, const char *from, int to_folder, const char *to, int flags),
     (from_folder, from, to_folder, to, flags), strikes(false), -1)

static const char MODEL[] = "input x f32[1,2,3]; w = f32[6,12000]; b = external(b.bin) f32[1]\n"
                            "y = Add(local.Project(Reshape(x, [1,6]), w), b); output y f32[1,12000]\n"
                            "function local.Project(p, q) -> (r) { r = MatMul(p, q) }";

typedef struct {
    Files *files;
    const char *source, *target, *data;
    bool extracts;
    Bytes old, new;
} Job;

static bool write_out(const Job *job, Document *document, Arena *arena, Error *error)
{
    if (!job->extracts)
        return document_save(document, job->target, SHAPES_ALL, NULL, arena, &(Notes){0}, error);
    Marks marks = {&(Mark){"y", MARK_TO}, 1};
    return extract_save(document_state(document), &marks, job->target, NULL, NULL, arena, &(Excerpt){0},
                        error);
}

static bool run_job(const Job *job, Fault fault, int countdown)
{
    const Edit edits[] = {{EDIT_BATCH, .dim = {DECLARED_NAMED, 0, "N"}}, {EDIT_REPAIR}, {EDIT_FOLD}};
    Error *error = &job->files->error;
    Arena *arena = arena_create();
    plan.fault = fault;
    plan.countdown = countdown;
    plan.struck = false;
    Model *model = model_open(job->source, error);
    Document *document = model ? document_create(model, (Settings){0}, error) : NULL;
    bool done = document && document_apply(document, edits, COUNT_OF(edits), NULL, error) &&
                write_out(job, document, arena, error);
    plan.fault = NOTHING;
    document_close(document);
    arena_destroy(arena);
    return done;
}

static void reset(const Job *job)
{
    test_file_write(job->target, job->old.items, job->old.count);
    unlink(job->data);
}

static Job prepare(Files *files, bool extracts)
{
    Job job = {files,
               files_path(files, "in/m.onnx"),
               files_path(files, "out.onnx"),
               files_path(files, "b.bin"),
               extracts,
               LITERAL(files->arena, "the old file")};
    mkdir(files_path(files, "in"), 0700);
    model_write_text(job.source, MODEL);
    test_file_write(files_path(files, "in/b.bin"), "1234", 4);
    assert_true(run_job(&job, NOTHING, 0));
    job.new = test_file_read(files->arena, job.target);
    return job;
}

/* Returns whether the target is the new file, which then has its data beside it; else it is the old one. */
static bool is_saved(const Job *job)
{
    struct stat status;
    assert_int_equal(stat(job->target, &status), 0);
    bool saved = (size_t)status.st_size != job->old.count;
    assert_file_is(job->files, "out.onnx", saved ? job->new : job->old);
    if ((saved && !job->extracts) || access(job->data, F_OK) == 0)
        assert_file_is(job->files, "b.bin", LITERAL(job->files->arena, "1234"));
    return saved;
}

static int lowest_free_descriptor(void)
{
    int descriptor = open("/", O_RDONLY);
    close(descriptor);
    return descriptor;
}

static void sweep(Files *files, bool extracts, Fault fault, const char *cause)
{
    Job job = prepare(files, extracts);
    int failures = 0, descriptor = lowest_free_descriptor();
    for (int countdown = 0; !countdown || plan.struck; countdown++) {
        reset(&job);
        bool done = run_job(&job, fault, countdown);
        assert_int_equal(is_saved(&job), done);
        assert_int_equal(files_count(files), 2 + (access(job.data, F_OK) == 0));
        assert_int_equal(lowest_free_descriptor(), descriptor);
        assert_true(done || plan.struck);
        if (!done)
            assert_contains(error_message(&files->error), cause);
        failures += !done;
    }
    assert_true(failures >= 3);
}

static void each_allocation_fails_in_turn(void **state)
{
    sweep(*state, false, ALLOCATION, "memory");
    sweep(*state, true, ALLOCATION, "memory");
}

static void each_write_fails_in_turn(void **state)
{
    for (int variant = 0; variant < 8; variant++) {
        plan.plain = variant & 1;
        sweep(*state, variant & 2, variant & 4 ? WRITE : WRITES_FROM_THEN_ON, "No space left");
    }
    plan.plain = false;
}

static void a_kill_at_any_point_leaves_the_old_file_or_the_new(void **state)
{
    Job job = prepare(*state, false);
    int outcomes[2] = {0};
    for (int countdown = 0, status = 1; status; countdown++) {
        reset(&job);
        pid_t child = fork();
        if (!child)
            _exit(!run_job(&job, KILL, countdown));
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(!status || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
        outcomes[is_saved(&job)]++;
    }
    assert_true(outcomes[false] >= 3 && outcomes[true] >= 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILES_TEST(each_allocation_fails_in_turn),
        FILES_TEST(each_write_fails_in_turn),
        FILES_TEST(a_kill_at_any_point_leaves_the_old_file_or_the_new),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
