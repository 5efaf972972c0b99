/*
 * The temporary folder of a run. It can hold gigabytes, so a process of its own removes it as soon as a pipe
 * closes, which also happens when the program is interrupted or killed.
 */
#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "file/source.h"
#include "run/job.h"
#include "run/process.h"

enum { OPEN_FOLDERS = 16 };

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

static _Noreturn void remove_when_closed(const char *path, int pipe)
{
    char byte = 0;

    process_detach();
    /* Signals for the program, by its group or its name, must not end this process first. */
    setsid();
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    while (read(pipe, &byte, 1) < 0 && errno == EINTR)
        continue;
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    _exit(0);
}

void folder_create(Arena *arena, RunFolder *folder)
{
    const char *chosen = getenv("TMPDIR"), *parent = chosen && chosen[0] ? chosen : "/tmp";
    const char *real = path_real(arena, parent);
    char *path = real ? arena_format(arena, "%s/onnxed-XXXXXX", real) : NULL;
    int ends[2] = {-1, -1};

    if (!path || !mkdtemp(path))
        guard_fail("cannot make a temporary folder in %s: %s; set TMPDIR to another", parent,
                   strerror(errno));
    pid_t remover = pipe(ends) == 0 ? fork() : -1;
    int cause = errno;
    close(ends[remover == 0]);
    if (remover == 0)
        remove_when_closed(path, ends[0]);
    if (remover < 0) {
        close(ends[1]);
        rmdir(path);
        guard_fail("cannot start a process for ONNX Runtime: %s", strerror(cause));
    }
    *folder = (RunFolder){path, remover, ends[1]};
}

void folder_remove(RunFolder *folder)
{
    if (!folder->path)
        return;
    close(folder->pipe);
    while (waitpid(folder->remover, NULL, 0) < 0 && errno == EINTR)
        continue;
    folder->path = NULL;
}
