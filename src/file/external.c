/* A model may come from anyone, so it reaches only regular files in or below its own folder. */
#include "file/external.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/limits.h"
#include "file/data.h"
#include "file/path.h"
#include "file/payload.h"
#include "file/source.h"

/* Whether the path, as written, stays inside the folder that it starts from. */
static bool external_location_is_inside(const char *location)
{
    if (location[0] == '/')
        return false;
    for (const char *part = location; *part; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        if (length == 2 && part[0] == '.' && part[1] == '.')
            return false;
        part += length;
    }
    return true;
}

static ExternalFile refuse(Arena *arena, const char *location, const char *why)
{
    return (ExternalFile){.problem = arena_format(arena, "external data file %s %s", location, why)};
}

static ExternalFile look_up(Arena *arena, const Model *model, const char *location)
{
    const Source *source = model->source;
    if (!location[0])
        return (ExternalFile){.problem = "its external data names no file"};
    if (!external_location_is_inside(location))
        return refuse(arena, location, "is outside the model's folder, and is not followed");
    const char *path = path_real(arena, arena_format(arena, "%s/%s", source->folder, location));
    if (!path && errno == ENOENT)
        return refuse(arena, location, "is missing; put it beside the model");
    struct stat status;
    if (!path || stat(path, &status) != 0 || access(path, R_OK) != 0)
        return refuse(arena, location, arena_format(arena, "cannot be read: %s", strerror(errno)));
    /* Download caches link both the model and its data into one other folder. */
    if (!path_is_below(path, source->folder) &&
        !(source->home && path_is_below(path, path_folder(arena, source->home))))
        return refuse(arena, location, "is a link that leaves the model's folder, and is not followed");
    if (!S_ISREG(status.st_mode))
        return refuse(arena, location, "is not a regular file");
    return (ExternalFile){.path = path, .status = status};
}

void external_note(Model *model, const char *location)
{
    Source *source = model->source;
    int known = source->data_files.entries.count;
    MapEntry *entry = map_entry(&source->data_files, location, strlen(location));
    if (source->data_files.entries.count == known)
        return;
    ExternalFile file = look_up(model->arena, model, location);
    if (file.problem)
        return;
    entry->value = source->data_status.count;
    PUSH(model->arena, source->data_status, file.status);
}

ExternalFile external_find(Arena *arena, const Model *model, const char *location)
{
    ExternalFile file = look_up(arena, model, location);
    int place = map_get(&model->source->data_files, location);
    if (place == MAP_ABSENT ||
        (file.path && !file_was_written(&model->source->data_status.items[place], &file.status)))
        return file;
    file = refuse(arena, location,
                  file.path ? "has changed since the model was opened; open the model again"
                            : "has gone since the model was opened; put it back");
    file.lost = true;
    return file;
}

ExternalFile external_find_data(Arena *arena, const Model *model, const Data *data)
{
    ExternalFile file = external_find(arena, model, data->location);
    int64_t length = payload_size(data) >= 0 ? payload_size(data) : data->length;
    if (file.problem || length <= file.status.st_size - data->offset)
        return file;
    return refuse(
        arena, data->location,
        arena_format(arena, "is truncated: it has %" PRId64 " bytes and needs %" PRIu64 "; download it again",
                     (int64_t)file.status.st_size, (uint64_t)data->offset + length));
}

const char *external_embeddable_path(Arena *arena, const Model *model, const Data *data)
{
    if (data->place != DATA_EXTERNAL || payload_size(data) < 0 || payload_size(data) > LIMIT_FILE_BYTES)
        return NULL;
    return external_find_data(arena, model, data).path;
}

const char *data_external_problem(Arena *arena, const Model *model, const Data *data)
{
    if (data->place == DATA_SPARSE) {
        const char *problem = data_external_problem(arena, model, data->values);
        return problem ? problem : data_external_problem(arena, model, data->indices);
    }
    return data->place == DATA_EXTERNAL ? external_find_data(arena, model, data).problem : NULL;
}
