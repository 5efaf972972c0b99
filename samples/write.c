/* Writes the samples into a folder. `make samples` runs it on samples/. */
#include <stdio.h>
#include <stdlib.h>

#include "file/save.h"
#include "samples/samples.h"

typedef struct {
    Arena *arena;
    const char *folder;
} Job;

static void write_all(void *context)
{
    const Job *job = context;
    for (int i = 0; sample_name(i); i++) {
        Error error = {0};
        Bytes bytes = sample_bytes(job->arena, i);
        const char *path = arena_format(job->arena, "%s/%s", job->folder, sample_name(i));
        if (!file_write_atomically(path, bytes.items, bytes.count, &error))
            guard_pass_on(&error);
    }
}

int main(int count, char **arguments)
{
    if (count != 2) {
        fprintf(stderr, "usage: %s FOLDER\n", arguments[0]);
        return EXIT_FAILURE;
    }
    Error error = {0};
    Job job = {arena_create(), arguments[1]};
    bool done = job.arena && guard_run(write_all, &job, &error);
    if (!done)
        fprintf(stderr, "%s\n", error_message(&error));
    error_clear(&error);
    arena_destroy(job.arena);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
