/* Opening a model's file, and noticing what other programs do to it. */
#include "file/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/limits.h"
#include "file/load.h"
#include "file/path.h"
#include "file/sniff.h"

enum { FIRST_READ = 1 << 16 };

static void set_folder(Source *source, Arena *arena, const char *folder)
{
    const char *real = path_real(arena, folder);
    source->folder = real ? real : folder;
}

static void resize(Source *source, size_t capacity)
{
    uint8_t *bytes = realloc(source->bytes, capacity);
    if (!bytes)
        guard_out_of_memory();
    source->bytes = bytes;
}

/* Stops once it is clear that the stream is too long, or that it does not begin as protobuf can. */
static void read_stream(Source *source)
{
    size_t capacity = 0;
    while (source->size <= LIMIT_FILE_BYTES) {
        if (source->size == capacity) {
            if (capacity && !sniff_wants_more(source->bytes, source->size))
                break;
            resize(source, capacity = capacity ? 2 * capacity : FIRST_READ);
        }
        ssize_t got = read(source->descriptor, source->bytes + source->size, capacity - source->size);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            guard_fail("cannot read it: %s", strerror(errno));
        source->size += got < 0 ? 0 : got;
    }
    close(source->descriptor);
    source->descriptor = -1;
}

static bool map_file(Source *source)
{
    /* Standard input may have been read from already. */
    if (!S_ISREG(source->status.st_mode) || !source->status.st_size || lseek(source->descriptor, 0, SEEK_CUR))
        return false;
    void *bytes = mmap(NULL, source->status.st_size, PROT_READ, MAP_PRIVATE, source->descriptor, 0);
    if (bytes == MAP_FAILED)
        return false;
    source->bytes = bytes;
    source->size = source->status.st_size;
    source->mapped = true;
    return true;
}

void source_open(Source *source, Arena *arena, const char *path)
{
    bool standard = strcmp(path, "-") == 0;
    if (standard && isatty(STDIN_FILENO))
        guard_fail("standard input is a terminal; pipe a model in, or name its file");
    source->descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (source->descriptor < 0 || fstat(source->descriptor, &source->status) != 0)
        guard_fail("cannot open it: %s", strerror(errno));
    if (S_ISDIR(source->status.st_mode))
        guard_fail("%s", sniff_folder(arena, path));
    bool named = !standard && S_ISREG(source->status.st_mode);
    set_folder(source, arena, named ? path_folder(arena, path) : ".");
    source->home = named ? path_real(arena, path) : NULL;
    if (!map_file(source))
        read_stream(source);
}

void source_copy(Source *source, Arena *arena, const char *path, const uint8_t *bytes, size_t size)
{
    set_folder(source, arena, path_folder(arena, path));
    resize(source, size ? size : 1);
    if (size)
        memcpy(source->bytes, bytes, size);
    source->size = size;
}

void source_open_window(Source *source, uint32_t window)
{
    int place = 0;
    while (place < OPEN_WINDOWS - 1 && source->windows[place] != window)
        place++;
    uint32_t oldest = source->windows[place];
    if (source->mapped && oldest && oldest != window) {
        size_t start = (size_t)(oldest - 1) * WINDOW_BYTES, left = source->size - start;
        madvise(source->bytes + start, left < WINDOW_BYTES ? left : WINDOW_BYTES, MADV_DONTNEED);
    }
    memmove(source->windows + 1, source->windows, place * sizeof *source->windows);
    source->windows[0] = window;
}

void source_close(Source *source)
{
    if (source->mapped)
        munmap(source->bytes, source->size);
    else
        free(source->bytes);
    if (source->descriptor >= 0)
        close(source->descriptor);
}

bool file_was_written(const struct stat *then, const struct stat *now)
{
    return now->st_size != then->st_size || now->st_mtim.tv_sec != then->st_mtim.tv_sec ||
           now->st_mtim.tv_nsec != then->st_mtim.tv_nsec;
}

SourceState model_source_state(const Model *model)
{
    const Source *source = model->source;
    const struct stat *then = &source->status;
    struct stat now;
    if (!source->mapped)
        return SOURCE_INTACT;
    if (fstat(source->descriptor, &now) != 0 || file_was_written(then, &now))
        return SOURCE_ALTERED;
    if (source->home &&
        (stat(model->path, &now) != 0 || now.st_ino != then->st_ino || now.st_dev != then->st_dev))
        return SOURCE_REPLACED;
    return SOURCE_INTACT;
}
