/* Puts the fuzzers' seeds, and every input that once broke a promise, through the trials again. */
#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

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

/* As it is, and with other dice, so that it meets every job and many edits. */
static void trial_model_often(const uint8_t *bytes, size_t size)
{
    enum { ROLLS = 40 };
    Arena *arena = arena_create();
    uint8_t *longer = NEW_ARRAY(arena, uint8_t, size + 2);
    memcpy(longer, bytes, size);
    longer[size] = DICE_FIELD << 3;
    trial_model(bytes, size);
    for (int dice = 1; dice <= ROLLS; dice++) {
        longer[size + 1] = dice;
        trial_model(longer, size + 2);
    }
    arena_destroy(arena);
}

static void models(void **state)
{
    (void)state;
    replay("samples/*.onnx", trial_model_often);
    replay("tests/fuzz/inputs/model/*", trial_model_often);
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
