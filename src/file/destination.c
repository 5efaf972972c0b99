/* Two paths are one file if they resolve to the same text, which also works before it exists, or to the same
 * inode. */
#include "file/destination.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/guard.h"
#include "file/format.h"
#include "file/path.h"
#include "file/source.h"

struct WritePlan {
    Arena *arena;
    Map users; /* By resolved path and by Inode, a place in `roles`. */
    VECTOR(const char *) roles;
    mode_t mode;
};

typedef struct {
    uint64_t device, number;
} Inode;

/* The first of the roles. */
enum { OPEN_MODEL };

static const char DATA_ROLE[] = "the name of the model's external data";

static void claim_key(WritePlan *plan, const void *key, size_t length)
{
    if (map_get_bytes(&plan->users, key, length) <= OPEN_MODEL)
        map_put_bytes(&plan->users, key, length, plan->roles.count - 1);
}

/* Either of `resolved` and `status` may be NULL. A device such as /dev/null can be shared. */
static void claim(WritePlan *plan, const char *resolved, const struct stat *status, const char *role)
{
    PUSH(plan->arena, plan->roles, role);
    if (status && S_ISCHR(status->st_mode))
        return;
    if (resolved)
        claim_key(plan, resolved, strlen(resolved));
    if (status)
        claim_key(plan, &(Inode){status->st_dev, status->st_ino}, sizeof(Inode));
}

static const struct stat *status_of(Arena *arena, const char *path)
{
    struct stat *status = NEW(arena, struct stat);
    return stat(path, status) == 0 ? status : NULL;
}

void write_plan_protect(WritePlan *plan, const char *path, const char *role)
{
    claim(plan, path_resolve(plan->arena, path), status_of(plan->arena, path), role);
}

static void limit_readers(WritePlan *plan, const struct stat *status)
{
    if (status && S_ISREG(status->st_mode) && !(status->st_mode & S_IROTH))
        plan->mode &= status->st_mode & S_IRGRP ? ~S_IRWXO : ~(S_IRWXG | S_IRWXO);
}

static void protect_model(WritePlan *plan, const Model *model)
{
    const Source *source = model->source;
    bool piped = strcmp(model->path, "-") == 0;
    const struct stat *status = piped ? &source->status : status_of(plan->arena, model->path);
    claim(plan, piped ? NULL : path_resolve(plan->arena, model->path), status,
          "the model that is being read");
    limit_readers(plan, status);
    for (int i = 0; i < source->data_files.entries.count; i++) {
        const char *location = source->data_files.entries.items[i].key;
        const char *path = arena_format(plan->arena, "%s/%s", source->folder, location);
        write_plan_protect(plan, path, DATA_ROLE);
    }
    for (int i = 0; i < source->data_status.count; i++)
        limit_readers(plan, &source->data_status.items[i]);
}

WritePlan *write_plan_create(Arena *arena, const Model *model)
{
    WritePlan *plan = NEW(arena, WritePlan);
    *plan = (WritePlan){arena, {.arena = arena}, .mode = MODE_READ_WRITE};
    if (model)
        protect_model(plan, model);
    else
        claim(plan, NULL, NULL, "");
    struct stat status;
    if (fstat(STDOUT_FILENO, &status) == 0)
        claim(plan, NULL, &status, "standard output, where the report goes");
    if (fstat(STDERR_FILENO, &status) == 0)
        claim(plan, NULL, &status, "standard error, where messages go");
    return plan;
}

static void require_unclaimed(const WritePlan *plan, const char *path, const char *resolved,
                              const struct stat *old, WriteKind kind)
{
    int users[] = {map_get(&plan->users, resolved),
                   old ? map_get_bytes(&plan->users, &(Inode){old->st_dev, old->st_ino}, sizeof(Inode))
                       : MAP_ABSENT};
    for (int i = 0; i < COUNT_OF(users); i++) {
        /* Two locations can name one data file, as w.bin and ./w.bin do. */
        if (users[i] == MAP_ABSENT || (kind == WRITE_MODEL && users[i] == OPEN_MODEL) ||
            (kind == WRITE_DATA && plan->roles.items[users[i]] == DATA_ROLE))
            continue;
        if (kind == WRITE_DATA)
            guard_fail("%s is %s, and also %s; choose another name", path, DATA_ROLE,
                       plan->roles.items[users[i]]);
        guard_fail("%s is %s; give the %s a file of its own", path, plan->roles.items[users[i]],
                   format_noun(kind));
    }
}

void write_plan_require_free_for_data(const WritePlan *plan, const char *path)
{
    require_unclaimed(plan, path, path_resolve(plan->arena, path), status_of(plan->arena, path), WRITE_DATA);
}

/* Hugging Face's cache keeps each file as blobs/HASH, and every revision that has the file links to it. */
static bool is_cache_blob(Arena *arena, const char *resolved)
{
    enum { SHA1_DIGITS = 40, SHA256_DIGITS = 64 };
    const char *name = path_name(resolved);
    size_t digits = strspn(name, "0123456789abcdef");
    return !name[digits] && (digits == SHA1_DIGITS || digits == SHA256_DIGITS) &&
           strcmp(path_name(path_folder(arena, resolved)), "blobs") == 0;
}

static void require_unshared(Arena *arena, const char *path, const char *resolved)
{
    if (is_cache_blob(arena, resolved))
        guard_fail("%s belongs to a download cache, where a changed file would pass for the original; "
                   "save in a folder outside the cache",
                   path);
    if (path_links_elsewhere(arena, path))
        guard_fail("%s is a link to a file in another folder, which others may use; "
                   "save under a new name, or name %s itself to replace it",
                   path, resolved);
}

static _Noreturn void fail_to_write(const char *path, int cause)
{
    guard_fail("cannot write %s: %s; nothing there has changed", path, strerror(cause));
}

static void require_writable_folder(Arena *arena, const char *path, const char *resolved, bool may_be_made)
{
    const char *folder = path_folder(arena, resolved);
    while (may_be_made && access(folder, F_OK) != 0 && errno == ENOENT && strchr(folder, '/'))
        folder = path_folder(arena, folder);
    if (access(folder, W_OK | X_OK) != 0)
        fail_to_write(path, errno);
}

Destination write_plan_add(WritePlan *plan, const char *path, WriteKind kind)
{
    Arena *arena = plan->arena;
    if (!*path)
        guard_fail("the %s needs the name of a file", format_noun(kind));
    if (strcmp(path, "-") == 0)
        guard_fail("the %s cannot be written to standard output; name a file", format_noun(kind));
    const struct stat *old = status_of(arena, path);
    if (old ? access(path, W_OK) != 0 : errno != ENOENT)
        fail_to_write(path, errno);
    if (old ? S_ISDIR(old->st_mode) : !*path_name(path))
        fail_to_write(path, EISDIR);

    const char *resolved = path_resolve(arena, path);
    bool is_file = !old || S_ISREG(old->st_mode);
    require_unclaimed(plan, path, resolved, old, kind);
    if (is_file) {
        require_unshared(arena, path, resolved);
        require_writable_folder(arena, path, resolved, kind == WRITE_DATA);
        format_require_fit(arena, path, old && old->st_size, kind);
    }
    claim(plan, resolved, old,
          kind == WRITE_DATA ? DATA_ROLE : arena_format(arena, "where the %s is written", format_noun(kind)));
    return (Destination){path, is_file ? resolved : NULL, kind == WRITE_RECIPE ? MODE_READ_WRITE : plan->mode,
                         old};
}
