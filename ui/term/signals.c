/* Handlers raise flags; the editor's one loop acts on them. */
#include "ui/term/signals.h"

#include <curses.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

static volatile sig_atomic_t ending, resized, stopped;

static void on_end(int number)
{
    ending = number;
}

static void on_resize(int number)
{
    resized = number;
}

static void on_stop(int number)
{
    stopped = number;
}

bool signals_mark_pastes(bool on)
{
    return write(STDOUT_FILENO, on ? "\033[?2004h" : "\033[?2004l", sizeof "\033[?2004h" - 1) > 0;
}

static void on_crash(int number)
{
    signals_mark_pastes(false);
    /* NOLINTNEXTLINE(bugprone-signal-handler): not safe, but the process is lost and the shell is not. */
    endwin();
    signal(number, SIG_DFL);
    raise(number);
}

static const struct {
    int number;
    void (*handler)(int);
} HANDLERS[CAUGHT_SIGNALS] = {
    {SIGHUP, on_end},   {SIGTERM, on_end},   {SIGINT, on_end},    {SIGQUIT, on_end},  {SIGWINCH, on_resize},
    {SIGTSTP, on_stop}, {SIGSEGV, on_crash}, {SIGABRT, on_crash}, {SIGFPE, on_crash}, {SIGILL, on_crash},
};

void signals_catch(Signals *signals)
{
    ending = resized = stopped = 0;
    for (int i = 0; i < CAUGHT_SIGNALS; i++) {
        struct sigaction action = {.sa_handler = HANDLERS[i].handler, .sa_flags = SA_RESTART};
        sigaction(HANDLERS[i].number, &action, &signals->before[i]);
    }
}

void signals_release(const Signals *signals)
{
    for (int i = 0; i < CAUGHT_SIGNALS; i++)
        sigaction(HANDLERS[i].number, &signals->before[i], NULL);
}

int signals_ending(void)
{
    return ending;
}

static bool take(volatile sig_atomic_t *flag)
{
    if (!*flag)
        return false;
    *flag = 0;
    return true;
}

bool signals_take_resize(void)
{
    return take(&resized);
}

bool signals_take_stop(void)
{
    return take(&stopped);
}

bool signals_wait(int descriptor, int milliseconds)
{
    /* Blocked until ppoll waits, so that none can come between the look at the flags and the wait. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    struct pollfd input = {descriptor, POLLIN, 0};
    struct timespec wait = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    bool ready = !ending && !resized && !stopped && ppoll(&input, 1, &wait, &before) > 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    int waiting = 0;
    if (ready && (ioctl(descriptor, FIONREAD, &waiting) != 0 || !waiting))
        ending = SIGHUP;
    return waiting > 0;
}

void signals_stop(void)
{
    struct sigaction ours;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    kill(0, SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
}
