/* A model may come from anyone, so it reaches only regular files in or below its own folder. */
#include "file/external.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "file/data.h"
#include "file/payload.h"
#include "file/source.h"

bool external_location_is_inside(const char *location)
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

static bool is_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strcmp(folder, "/") == 0 || (strncmp(path, folder, length) == 0 && path[length] == '/');
}

static ExternalFile refuse(Arena *arena, const char *location, const char *why)
{
    return (ExternalFile){.problem = arena_format(arena, "external data file %s %s", location, why)};
}

ExternalFile external_find(Arena *arena, const Model *model, const char *location)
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
    if (!is_below(path, source->folder) &&
        !(source->home && is_below(path, path_folder(arena, source->home))))
        return refuse(arena, location, "is a link that leaves the model's folder, and is not followed");
    if (!S_ISREG(status.st_mode))
        return refuse(arena, location, "is not a regular file");
    return (ExternalFile){.path = path, .size = status.st_size};
}

ExternalFile external_find_data(Arena *arena, const Model *model, const Data *data)
{
    ExternalFile file = external_find(arena, model, data->location);
    int64_t length = payload_size(data) >= 0 ? payload_size(data) : data->length;
    if (file.problem || length <= file.size - data->offset)
        return file;
    return refuse(
        arena, data->location,
        arena_format(arena, "is truncated: it has %" PRId64 " bytes and needs %" PRIu64 "; download it again",
                     file.size, (uint64_t)data->offset + length));
}

const char *data_external_problem(Arena *arena, const Model *model, const Data *data)
{
    if (data->place == DATA_SPARSE) {
        const char *problem = data_external_problem(arena, model, data->values);
        return problem ? problem : data_external_problem(arena, model, data->indices);
    }
    return data->place == DATA_EXTERNAL ? external_find_data(arena, model, data).problem : NULL;
}
