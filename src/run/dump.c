/* Writing a run's outputs as .npy files. A name from the model is never used as a path as it stands. */
#include <errno.h>
#include <string.h>

#include "file/npy.h"
#include "file/path.h"
#include "run/run.h"

enum { LONGEST_STEM = 200 };

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* "/head/Conv:0" gives "_head_Conv_0". No file is hidden, or looks like an option. */
static const char *stem_for(Arena *arena, const char *name)
{
    char *stem = arena_substring(arena, name, strnlen(name, LONGEST_STEM));

    for (char *letter = stem; *letter; letter++)
        if (!strchr(letter == stem ? PLAIN : PLAIN ".-", *letter))
            *letter = '_';
    return *stem ? stem : "_";
}

/* A name that needs no change keeps its file; the others make way with a number, as in "a_b-2". */
static void choose_paths(Arena *arena, RunResult *result, const char *folder)
{
    Map uses = {.arena = arena};

    for (int round = 0; round < 2; round++)
        for (int i = 0; i < result->outputs.count; i++) {
            RunOutput *output = &result->outputs.items[i];
            const char *stem = stem_for(arena, output->name), *unique = stem;
            if (!output->data || output->path || (!round && strcmp(stem, output->name) != 0))
                continue;
            while (map_get(&uses, unique) != MAP_ABSENT) {
                map_put(&uses, stem, map_get(&uses, stem) + 1);
                unique = arena_format(arena, "%s-%d", stem, map_get(&uses, stem));
            }
            map_put(&uses, unique, 1);
            output->path =
                arena_format(arena, "%s%s%s.npy", folder, ends_with(folder, "/") ? "" : "/", unique);
        }
}

void run_dump(Arena *arena, RunResult *result, WritePlan *plan, const char *folder)
{
    RunOutput *outputs = result->outputs.items;
    Destination *destinations = NEW_ARRAY(arena, Destination, result->outputs.count);

    if (mkdir(folder, MODE_ALL) != 0 && errno != EEXIST)
        guard_fail("cannot make the folder %s: %s", folder, strerror(errno));
    choose_paths(arena, result, folder);
    for (int i = 0; i < result->outputs.count; i++)
        if (outputs[i].path)
            destinations[i] = write_plan_add(plan, outputs[i].path, WRITE_ARRAY);
    for (int i = 0; i < result->outputs.count; i++)
        if (outputs[i].path)
            npy_write_to(arena, NULL, outputs[i].data, destinations[i], NULL);
}
