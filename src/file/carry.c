/* Data files can be huge and sparse, so holes are neither read nor filled. They are not hard-linked, which
 * the ONNX checker refuses. */
#include "file/carry.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "file/external.h"
#include "file/path.h"
#include "file/source.h"

enum { COMPARE_BYTES = 1 << 18, STEP_BYTES = 1 << 23 };

/* By location, whether some of the file's data stays outside the saved model. */
typedef struct {
    Map locations;
    const Model *model;
    bool embedded;
} Uses;

static void note_data(Uses *uses, const Data *data)
{
    if (data && data->place == DATA_SPARSE) {
        note_data(uses, data->values);
        note_data(uses, data->indices);
    } else if (data && data->place == DATA_EXTERNAL) {
        MapEntry *entry = map_entry(&uses->locations, data->location, strlen(data->location));
        entry->value = entry->value > 0 || !uses->embedded ||
                       !external_embeddable_path(uses->locations.arena, uses->model, data);
    }
}

static void note_attributes(Uses *uses, const Attribute *attributes, int count)
{
    for (int i = 0; i < count; i++)
        for (int k = 0; attributes[i].tensors && k < attributes[i].count; k++)
            note_data(uses, &attributes[i].tensors[k]);
}

static Map locations_in_use(Arena *arena, const View *view, bool embedded)
{
    Uses uses = {{.arena = arena}, view->model, embedded};
    for (TensorId id = 0; id < view->tensors.count; id++)
        if (!view_tensor(view, id)->removed)
            note_data(&uses, view_tensor(view, id)->data);
    for (NodeId id = 0; id < view->nodes.count; id++)
        if (!view_node(view, id)->removed)
            note_attributes(&uses, view_node(view, id)->attributes, view_node(view, id)->attribute_count);
    for (ScopeId id = 0; id < view->scopes.count; id++)
        if (!view_scope(view, id)->removed)
            note_attributes(&uses, view_scope(view, id)->defaults, view_scope(view, id)->default_count);
    return uses.locations;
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
    close_file(&carrier->existing);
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

static bool same_content(Carrier *carrier, const char *from, const char *to, int64_t size)
{
    Arena *scratch = arena_child(carrier->arena);
    uint8_t *first = NEW_ARRAY(scratch, uint8_t, COMPARE_BYTES),
            *second = NEW_ARRAY(scratch, uint8_t, COMPARE_BYTES);
    carrier->source = open_to_read(from);
    carrier->existing = open_to_read(to);
    bool same = true;
    for (int64_t at = 0; same && at < size;) {
        int64_t here = next_data(carrier->source, at, size), there = next_data(carrier->existing, at, size);
        at = here < there ? here : there;
        progress_report(carrier->progress, at, size);
        ssize_t got = pread(carrier->source, first, COMPARE_BYTES, at);
        same = at == size || (got > 0 && pread(carrier->existing, second, got, at) == got &&
                              memcmp(first, second, got) == 0);
        at += got;
    }
    carry_close(carrier);
    arena_destroy(scratch);
    return same;
}

static bool is_equal_file(Carrier *carrier, const ExternalFile *file, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size != file->status.st_size)
        return false;
    return (status.st_dev == file->status.st_dev && status.st_ino == file->status.st_ino) ||
           same_content(carrier, file->path, path, status.st_size);
}

static void plan_file(Carrier *carrier, WritePlan *plan, const ExternalFile *file, const char *folder,
                      const char *to)
{
    Arena *arena = carrier->arena;
    struct stat status;
    if (!path_is_below(path_resolve(arena, to), path_resolve(arena, folder)))
        guard_fail("the model's external data belongs at %s, but that is a link out of the folder, as in a "
                   "download cache, and ONNX Runtime would refuse it; save in another folder, and the data "
                   "is copied along",
                   to);
    if (lstat(to, &status) != 0) {
        FileCopy copy = {file->path, write_plan_add(plan, to, WRITE_DATA), file->status};
        /* The copy takes the mode and the group, but belongs to whoever makes it. */
        copy.status.st_uid = -1;
        PUSH(arena, carrier->copies, copy);
    } else if (!is_equal_file(carrier, file, to)) {
        guard_fail("the model's external data belongs at %s, but a different file is there; "
                   "move that away, or save in another folder",
                   to);
    }
}

void carry_plan(Carrier *carrier, const View *view, WritePlan *plan, const Destination *model, bool embedded)
{
    Arena *arena = carrier->arena;
    Map locations = locations_in_use(arena, view, embedded);
    const char *folder = path_folder(arena, model->path);
    for (int i = 0; i < locations.entries.count; i++) {
        const char *location = locations.entries.items[i].key;
        ExternalFile file = external_find(arena, view->model, location);
        if (file.lost)
            guard_fail("nothing was saved: %s", file.problem);
        if (!model->target || !locations.entries.items[i].value)
            continue;
        const char *to = arena_format(arena, "%s/%s", folder, location);
        write_plan_require_free_for_data(plan, to);
        if (file.path)
            plan_file(carrier, plan, &file, folder, to);
    }
}

static void make_folders(Arena *arena, const char *path)
{
    const char *folder = path_folder(arena, path);
    if (access(folder, F_OK) == 0 || strcmp(folder, path) == 0)
        return;
    make_folders(arena, folder);
    if (mkdir(folder, MODE_ALL) != 0 && errno != EEXIST)
        guard_fail("cannot make the folder %s: %s", folder, strerror(errno));
}

static void copy_file(Carrier *carrier, FileCopy copy)
{
    Output *output = &carrier->output;
    carrier->source = open_to_read(copy.from);
    int64_t size = copy.status.st_size;
    make_folders(carrier->arena, copy.to.path);
    copy.to.like = &copy.status;
    output_open(output, carrier->arena, &copy.to);
    while (output->written < size) {
        int64_t at = output->written, start = next_data(carrier->source, at, size);
        progress_report(carrier->progress, at, size);
        if (start > at) {
            output_skip(output, start - at);
            continue;
        }
        int64_t hole = lseek(carrier->source, at, SEEK_HOLE), end = hole > at && hole < size ? hole : size;
        output_copy(output, carrier->source, at, end - at < STEP_BYTES ? end - at : STEP_BYTES);
    }
    struct stat status;
    if (fstat(carrier->source, &status) != 0 || file_was_written(&copy.status, &status))
        guard_fail("another program changed %s while it was copied; save again", copy.from);
    output_commit(output);
    carry_close(carrier);
}

void carry_out(Carrier *carrier)
{
    for (int i = 0; i < carrier->copies.count; i++)
        copy_file(carrier, carrier->copies.items[i]);
}
