/* Where the file system has O_TMPFILE, the new file gets its name only once it is whole, so a kill leaves
 * nothing behind. */
#include "file/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/guard.h"
#include "file/path.h"
#include "file/save.h"

enum { MOST_NAMES = 1000, COPY_BUFFER = 1 << 20, FLUSH_BYTES = 1 << 23 };

static _Noreturn void fail(const Output *output)
{
    guard_fail("cannot write %s: %s%s", output->path, strerror(errno),
               output->target ? "; nothing there has changed" : "");
}

static const char *descriptor_path(const Output *output)
{
    return arena_format(output->arena, "/proc/self/fd/%d", output->descriptor);
}

/* Links the nameless file under a free name, or creates one if there is none. */
static void take_name(Output *output, mode_t mode)
{
    const char *folder = path_folder(output->arena, output->target);
    for (int i = 0; i < MOST_NAMES && !output->temporary; i++) {
        const char *name = arena_format(output->arena, "%s/.onnxed-%ld-%d.tmp", folder, (long)getpid(), i);
        int result = output->descriptor >= 0
                         ? linkat(AT_FDCWD, descriptor_path(output), AT_FDCWD, name, AT_SYMLINK_FOLLOW)
                         : (output->descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
        if (result >= 0)
            output->temporary = name;
        else if (errno != EEXIST)
            break;
    }
    if (!output->temporary)
        fail(output);
}

static void create(Output *output, mode_t mode)
{
    output->descriptor =
        open(path_folder(output->arena, output->target), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (output->descriptor >= 0 && access(descriptor_path(output), F_OK) == 0)
        return;
    output_close(output);
    take_name(output, mode);
}

/* Only root can give a file away, and some file systems have no modes, so neither has to succeed. */
static void inherit(const Output *output, const struct stat *old)
{
    bool grouped = fchown(output->descriptor, old->st_uid, old->st_gid) == 0 ||
                   fchown(output->descriptor, -1, old->st_gid) == 0;
    mode_t mode = old->st_mode & MODE_ALL;
    fchmod(output->descriptor, grouped ? mode : (mode & ~S_IRWXG) | (mode & S_IRWXO) << 3);
}

void output_open(Output *output, Arena *arena, const Destination *destination)
{
    *output = (Output){-1, arena, destination->path, destination->target};
    if (output->target) {
        create(output, destination->like ? S_IRUSR | S_IWUSR : destination->mode);
        if (destination->like)
            inherit(output, destination->like);
        return;
    }
    output->descriptor = open(output->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (output->descriptor < 0)
        fail(output);
    if (isatty(output->descriptor))
        guard_fail("%s is a terminal; name a file", output->path);
}

/* Lets the disk work while the rest is copied, so that the sync at the end has little left to do. */
static void advance(Output *output, int64_t length)
{
    output->written += length;
    if (output->target && output->written - output->flushed >= FLUSH_BYTES) {
        sync_file_range(output->descriptor, output->flushed, output->written - output->flushed,
                        SYNC_FILE_RANGE_WRITE);
        output->flushed = output->written;
    }
}

void output_write(Output *output, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t step = write(output->descriptor, (const uint8_t *)bytes + done, length - done);
        if (step < 0 && errno != EINTR)
            fail(output);
        done += step < 0 ? 0 : step;
    }
    advance(output, length);
}

static ssize_t copy_plainly(Output *output, int descriptor, int64_t offset, int64_t length)
{
    if (!output->buffer)
        output->buffer = NEW_ARRAY(output->arena, uint8_t, COPY_BUFFER);
    ssize_t got = pread(descriptor, output->buffer, length < COPY_BUFFER ? length : COPY_BUFFER, offset);
    if (got <= 0)
        guard_fail("cannot read what is to be copied to %s: %s", output->path,
                   got ? strerror(errno) : "another program truncated it");
    output_write(output, output->buffer, got);
    return got;
}

void output_copy(Output *output, int descriptor, int64_t offset, int64_t length)
{
    while (length > 0) {
        off_t from = offset;
        ssize_t step =
            output->plain ? 0 : copy_file_range(descriptor, &from, output->descriptor, NULL, length, 0);
        output->plain = step <= 0;
        if (output->plain)
            step = copy_plainly(output, descriptor, offset, length);
        else
            advance(output, step);
        offset += step;
        length -= step;
    }
}

void output_skip(Output *output, int64_t length)
{
    output->written += length;
    if (ftruncate(output->descriptor, output->written) != 0 || lseek(output->descriptor, 0, SEEK_END) < 0)
        fail(output);
}

void output_commit(Output *output)
{
    if (!output->target)
        return;
    const char *folder = path_folder(output->arena, output->target);
    if (fsync(output->descriptor) != 0 && errno != EINVAL)
        fail(output);
    take_name(output, 0);
    if (rename(output->temporary, output->target) != 0)
        fail(output);
    output->temporary = NULL;
    /* The file is whole either way; this only makes its name last through a power cut. */
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

void output_close(Output *output)
{
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->temporary)
        unlink(output->temporary);
    output->descriptor = -1;
    output->temporary = NULL;
}

typedef struct {
    Arena *arena;
    const char *path;
    const Destination *destination;
    const void *bytes;
    size_t size;
    Output output;
} Writing;

static void write_whole(void *context)
{
    Writing *writing = context;
    output_open(&writing->output, writing->arena, writing->destination);
    output_write(&writing->output, writing->bytes, writing->size);
    output_commit(&writing->output);
}

void output_whole(Arena *arena, Destination destination, const void *bytes, size_t size)
{
    Writing writing = {arena, NULL, &destination, bytes, size, OUTPUT_CLOSED};
    Error error = {0};
    bool done = guard_run(write_whole, &writing, &error);
    output_close(&writing.output);
    if (!done)
        guard_pass_on(&error);
}

static void plan_and_write(void *context)
{
    const Writing *writing = context;
    WritePlan *plan = write_plan_create(writing->arena, NULL);
    output_whole(writing->arena, write_plan_add(plan, writing->path, WRITE_BYTES), writing->bytes,
                 writing->size);
}

bool file_write_atomically(const char *path, const void *bytes, size_t size, Error *error)
{
    Writing writing = {.path = path, .bytes = bytes, .size = size};
    return guard_run_with_arena(&writing.arena, plan_and_write, &writing, error);
}
