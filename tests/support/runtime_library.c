#include "tests/support/runtime_library.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "src/run/configured.h"

/* Made on first use, and kept until the process ends. */
static Arena *arena;
static RuntimeLibrary library;
static const OrtApiBase *base;
static Error absence;

static void load(void *context)
{
    (void)context;
    library = library_find(arena, CONFIGURED_RUNTIME_FOLDER, NULL);
    base = library_load(arena, &library);
}

const char *runtime_absence(void)
{
    if (!arena) {
        arena = arena_create();
        assert_non_null(arena);
        guard_run(load, NULL, &absence);
    }
    return base ? NULL : error_message(&absence);
}

void runtime_require(void)
{
    if (!runtime_absence())
        return;
    print_message("skipped: %s\n", runtime_absence());
    skip();
}

RuntimeLibrary runtime_library(void)
{
    assert_null(runtime_absence());
    return library;
}

const OrtApiBase *runtime_base(void)
{
    assert_null(runtime_absence());
    return base;
}

int runtime_release(void)
{
    return strtol(runtime_base()->GetVersionString() + strlen("1."), NULL, 10);
}
