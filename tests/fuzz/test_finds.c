/* Puts the fuzzers' seeds, and every input that once broke a promise, through the trials again. */
#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "tests/fuzz/trial.h"
#include "tests/support/model.h"

#include <cmocka.h>

static void replay(const char *pattern, void (*trial)(const uint8_t *bytes, size_t size))
{
    Arena *arena = arena_create();
    glob_t files;
    assert_int_equal(glob(arena_format(arena, "%s/%s", getenv("ONNXED_SOURCE"), pattern), 0, NULL, &files),
                     0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        print_message("%s\n", files.gl_pathv[i]);
        Bytes bytes = test_file_read(arena, files.gl_pathv[i]);
        trial(bytes.items, bytes.count);
    }
    globfree(&files);
    arena_destroy(arena);
}

static void models(void **state)
{
    (void)state;
    replay("samples/*.onnx", trial_model);
    replay("tests/fuzz/inputs/model/*", trial_model);
}

static void dims(void **state)
{
    (void)state;
    replay("tests/fuzz/inputs/dim/*", trial_dim);
}

static void yaml(void **state)
{
    (void)state;
    replay("tests/fuzz/inputs/yaml/*", trial_yaml);
}

static void arrays(void **state)
{
    (void)state;
    replay("tests/fuzz/inputs/npy/*", trial_npy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(models), cmocka_unit_test(dims),
                                       cmocka_unit_test(yaml), cmocka_unit_test(arrays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
