/* Paths. */
#include "file/path.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/guard.h"

enum { MOST_LINKS = 40 };

const char *path_folder(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : arena_substring(arena, path, slash - path);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_real(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real))
        return arena_string(arena, real);
    if (errno == ENOMEM)
        guard_out_of_memory();
    return NULL;
}

static const char *behind_links(Arena *arena, const char *path)
{
    char link[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MOST_LINKS && (length = readlink(path, link, sizeof link - 1)) >= 0; i++) {
        link[length] = '\0';
        path = link[0] == '/' ? arena_string(arena, link)
                              : arena_format(arena, "%s/%s", path_folder(arena, path), link);
    }
    return path;
}

const char *path_resolve(Arena *arena, const char *path)
{
    path = behind_links(arena, path);
    if (strlen(path) >= PATH_MAX)
        return path;
    if (*path != '/')
        path = arena_format(arena, "./%s", path);
    /* Cuts names off the end until the rest exists. */
    char *start = arena_string(arena, path);
    for (char *end = start + strlen(start); end; end = strrchr(start, '/')) {
        *end = '\0';
        const char *real = path_real(arena, *start ? start : "/"), *rest = path + (end - start);
        if (real)
            return *rest && strcmp(real, "/") == 0 ? rest : arena_format(arena, "%s%s", real, rest);
    }
    return path;
}

bool path_links_elsewhere(Arena *arena, const char *path)
{
    const char *behind = behind_links(arena, path);
    return behind != path && strcmp(path_resolve(arena, path_folder(arena, behind)),
                                    path_resolve(arena, path_folder(arena, path))) != 0;
}

bool path_is_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strcmp(folder, "/") == 0 || (strncmp(path, folder, length) == 0 && path[length] == '/');
}
