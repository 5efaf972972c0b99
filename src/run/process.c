#include "run/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 50 };

void process_detach(void)
{
    int nowhere = open("/dev/null", O_RDWR);

    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    for (int descriptor = STDIN_FILENO; nowhere >= 0 && descriptor <= STDERR_FILENO; descriptor++)
        dup2(nowhere, descriptor);
}

static void set_up_child(pid_t parent)
{
    process_detach();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
}

Process process_start(const char *purpose)
{
    int ends[2];
    pid_t parent = getpid();

    if (pipe(ends) != 0)
        guard_fail("cannot start %s: %s", purpose, strerror(errno));
    pid_t child = fork();
    int cause = errno;
    close(ends[child != 0]);
    if (child == 0)
        set_up_child(parent);
    if (child < 0) {
        close(ends[0]);
        guard_fail("cannot start a process for %s: %s", purpose, strerror(cause));
    }
    return (Process){child, ends[child == 0]};
}

bool process_has_spoken(int pipe, const Progress *progress)
{
    struct pollfd watch = {pipe, POLLIN};

    if (poll(&watch, 1, POLL_MILLISECONDS) > 0)
        return true;
    progress_report(progress, 0, 0);
    return false;
}

int process_finish(Process process)
{
    int status = 0;

    kill(process.id, SIGKILL);
    close(process.pipe);
    while (waitpid(process.id, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}
