/* Child processes that answer through a pipe. */
#ifndef ONNXED_RUN_PROCESS_H
#define ONNXED_RUN_PROCESS_H

#include <sys/types.h>

#include "base/guard.h"

typedef struct {
    pid_t id; /* 0 in the child. */
    int pipe; /* The child writes, and the parent reads. */
} Process;

/* Under a guard. Returns twice, as fork does. The child is detached, dumps no core and ends with its parent.
 */
Process process_start(const char *purpose);
/* Waits a moment for something to read. If nothing comes, it reports progress, which may leave the guard. */
bool process_has_spoken(int pipe, const Progress *progress);
/* Kills the child and returns its wait status. One that has died keeps the status that it died with. */
int process_finish(Process process);

/* In a new process: lets go of the terminal and the signal handlers of the program. */
void process_detach(void);

#endif
