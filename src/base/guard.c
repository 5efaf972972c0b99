#include "base/guard.h"

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>

enum { LEFT_WITH_ERROR = 1, LEFT_BY_BUS_ERROR };

typedef struct Guard {
    sigjmp_buf exit;
    Error *error;
    struct Guard *outer;
} Guard;

/* Not a parameter, because the signal handler has to find it. */
static _Thread_local Guard *volatile innermost;

bool guard_run(void (*work)(void *context), void *context, Error *error)
{
    Guard guard = {.error = error, .outer = innermost};
    switch (sigsetjmp(guard.exit, 0)) {
    case 0:
        innermost = &guard;
        work(context);
        innermost = guard.outer;
        return true;
    case LEFT_BY_BUS_ERROR:
        innermost = guard.outer;
        return error_set(error, "another program truncated the file while it was open; open it again");
    default:
        innermost = guard.outer;
        return false;
    }
}

bool guard_run_with_arena(Arena **arena, void (*work)(void *context), void *context, Error *error)
{
    *arena = arena_create();
    if (!*arena)
        error_clear(error);
    bool done = *arena && guard_run(work, context, error);
    arena_destroy(*arena);
    *arena = NULL;
    return done;
}

static Guard *current(void)
{
    if (!innermost)
        abort();
    return innermost;
}

void guard_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_list(current()->error, format, arguments);
    va_end(arguments);
    siglongjmp(current()->exit, LEFT_WITH_ERROR);
}

void guard_pass_on(Error *error)
{
    Error taken = *error;
    *error = (Error){0};
    error_clear(current()->error);
    *current()->error = taken;
    siglongjmp(current()->exit, LEFT_WITH_ERROR);
}

void guard_out_of_memory(void)
{
    guard_pass_on(&(Error){0});
}

static void on_bus_error(int number)
{
    if (innermost)
        siglongjmp(innermost->exit, LEFT_BY_BUS_ERROR);
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

void guard_catch_bus_errors(void)
{
    /* SA_NODEFER, because the jump does not restore the signal mask. */
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = on_bus_error, .sa_flags = SA_NODEFER}, NULL);
}

void progress_report(const Progress *progress, int64_t done, int64_t total)
{
    if (!progress || !progress->go_on || progress->go_on(progress->context, done, total))
        return;
    Error error = {0};
    error_set(&error, "cancelled");
    error.cancelled = true;
    guard_pass_on(&error);
}
