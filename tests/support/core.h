/* cmocka, with what it needs before it, and a fixture whose state is an arena. */
#ifndef ONNXED_TESTS_SUPPORT_CORE_H
#define ONNXED_TESTS_SUPPORT_CORE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"

static inline int open_arena(void **state)
{
    *state = arena_create();
    return *state ? 0 : -1;
}

static inline int close_arena(void **state)
{
    arena_destroy(*state);
    return 0;
}

#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, open_arena, close_arena)

#endif
