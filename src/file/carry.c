/* Data files can be huge and sparse, so holes are neither read nor filled. They are not hard-linked, which
 * the ONNX checker refuses. */
#include "file/carry.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/limits.h"
#include "file/external.h"
#include "file/payload.h"
#include "file/source.h"

enum { COMPARE_BYTES = 1 << 18, STEP_BYTES = 1 << 23 };

static void note_data(Map *locations, const Data *data)
{
    if (data && data->place == DATA_SPARSE) {
        note_data(locations, data->values);
        note_data(locations, data->indices);
    } else if (data && data->place == DATA_EXTERNAL) {
        /* The value tells whether the file holds something too large to be embedded. */
        MapEntry *entry = map_entry(locations, data->location, strlen(data->location));
        entry->value = entry->value > 0 || payload_size(data) < 0 || payload_size(data) > LIMIT_FILE_BYTES;
    }
}

static void note_attributes(Map *locations, const Attribute *attributes, int count)
{
    for (int i = 0; i < count; i++)
        for (int k = 0; attributes[i].tensors && k < attributes[i].count; k++)
            note_data(locations, &attributes[i].tensors[k]);
}

static Map locations_in_use(Arena *arena, const View *view)
{
    Map locations = {.arena = arena};
    for (TensorId id = 0; id < view->tensors.count; id++)
        if (!view_tensor(view, id)->removed)
            note_data(&locations, view_tensor(view, id)->data);
    for (NodeId id = 0; id < view->nodes.count; id++)
        if (!view_node(view, id)->removed)
            note_attributes(&locations, view_node(view, id)->attributes,
                            view_node(view, id)->attribute_count);
    for (ScopeId id = 0; id < view->scopes.count; id++)
        if (!view_scope(view, id)->removed)
            note_attributes(&locations, view_scope(view, id)->defaults, view_scope(view, id)->default_count);
    return locations;
}

static void close_file(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

void carry_close(Carrier *carrier)
{
    close_file(&carrier->source);
    close_file(&carrier->twin);
    output_close(&carrier->output);
}

static int open_to_read(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        guard_fail("cannot read %s: %s", path, strerror(errno));
    return descriptor;
}

/* Where the next data begins, at `offset` or later; `size` if there is none. */
static int64_t next_data(int descriptor, int64_t offset, int64_t size)
{
    off_t found = lseek(descriptor, offset, SEEK_DATA);
    return found >= 0 && found <= size ? found : found < 0 && errno != ENXIO ? offset : size;
}

static bool same_content(Carrier *carrier, Cargo cargo)
{
    Arena *scratch = arena_child(carrier->arena);
    uint8_t *first = NEW_ARRAY(scratch, uint8_t, COMPARE_BYTES),
            *second = NEW_ARRAY(scratch, uint8_t, COMPARE_BYTES);
    carrier->source = open_to_read(cargo.from);
    carrier->twin = open_to_read(cargo.to);
    bool same = true;
    for (int64_t at = 0; same && at < cargo.size;) {
        int64_t here = next_data(carrier->source, at, cargo.size),
                there = next_data(carrier->twin, at, cargo.size);
        at = here < there ? here : there;
        progress_report(carrier->progress, at, cargo.size);
        ssize_t got = pread(carrier->source, first, COMPARE_BYTES, at);
        same = at == cargo.size ||
               (got > 0 && pread(carrier->twin, second, got, at) == got && memcmp(first, second, got) == 0);
        at += got;
    }
    carry_close(carrier);
    arena_destroy(scratch);
    return same;
}

static bool same_file(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static void plan_file(Carrier *carrier, Cargo cargo)
{
    struct stat status;
    if (lstat(cargo.to, &status) != 0)
        PUSH(carrier->arena, carrier->cargo, cargo);
    else if (!same_file(cargo.from, cargo.to) &&
             (stat(cargo.to, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size != cargo.size ||
              !same_content(carrier, cargo)))
        guard_fail("the model's external data belongs at %s, but a different file is there; "
                   "move that away, or save in another folder",
                   cargo.to);
}

static const char *last_part(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

void carry_plan(Carrier *carrier, const View *view, const char *path, bool embedded)
{
    Arena *arena = carrier->arena;
    Map locations = locations_in_use(arena, view);
    const char *folder = path_folder(arena, path);
    for (int i = 0; i < locations.entries.count; i++) {
        const char *location = locations.entries.items[i].key;
        ExternalFile file = external_find(arena, view->model, location);
        const char *to = arena_format(arena, "%s/%s", folder, location);
        bool stays_outside = !embedded || locations.entries.items[i].value || file.problem;
        bool takes_its_place =
            strcmp(last_part(to), last_part(path)) == 0 && same_file(path_folder(arena, to), folder);
        if ((file.path && same_file(file.path, path)) || (stays_outside && takes_its_place))
            guard_fail("%s is the name of the model's external data; save under another", path);
        if (stays_outside && file.path)
            plan_file(carrier, (Cargo){file.path, to, file.size});
    }
}

static void make_folders(Arena *arena, const char *path)
{
    const char *folder = path_folder(arena, path);
    if (access(folder, F_OK) == 0 || strcmp(folder, path) == 0)
        return;
    make_folders(arena, folder);
    if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
        guard_fail("cannot make the folder %s: %s", folder, strerror(errno));
}

static void copy_file(Carrier *carrier, Cargo cargo)
{
    Output *output = &carrier->output;
    carrier->source = open_to_read(cargo.from);
    make_folders(carrier->arena, cargo.to);
    output_open(output, carrier->arena, cargo.to);
    while (output->written < cargo.size) {
        int64_t at = output->written, start = next_data(carrier->source, at, cargo.size);
        progress_report(carrier->progress, at, cargo.size);
        if (start > at) {
            output_skip(output, start - at);
            continue;
        }
        int64_t hole = lseek(carrier->source, at, SEEK_HOLE),
                end = hole > at && hole < cargo.size ? hole : cargo.size;
        output_copy(output, carrier->source, at, end - at < STEP_BYTES ? end - at : STEP_BYTES);
    }
    struct stat status;
    if (fstat(carrier->source, &status) != 0 || status.st_size != cargo.size)
        guard_fail("another program changed %s while it was copied; save again", cargo.from);
    output_commit(output);
    carry_close(carrier);
}

void carry_out(Carrier *carrier)
{
    for (int i = 0; i < carrier->cargo.count; i++)
        copy_file(carrier, carrier->cargo.items[i]);
}
