/* Running the real program from a real shell, in a folder of the test's own. A failure fails the test. */
#ifndef ONNXED_TESTS_CLI_SHELL_H
#define ONNXED_TESTS_CLI_SHELL_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"

/* The folder holds a copy of samples/, and `onnxed` is on the PATH. */
typedef struct {
    Arena *arena;
    const char *folder;
} Shell;

typedef struct {
    int status;
    const char *out, *diagnostics;
} Answer;

/* cmocka's setup and teardown; the state is a Shell. */
int shell_open(void **state);
int shell_close(void **state);
#define SHELL_TEST(function) cmocka_unit_test_setup_teardown(function, shell_open, shell_close)

/* The path of a file in the source tree. */
const char *shell_source(const Shell *shell, const char *name);
void shell_write(const Shell *shell, const char *name, const char *content);
/* From the notation of tests/support/notation.h. */
void shell_write_model(const Shell *shell, const char *name, const char *text);

/* Runs it in bash, with nothing on standard input. */
Answer shell_run(const Shell *shell, const char *command);
/* Checks the status, and that standard output or error holds the text; NULL means that it is empty. */
Answer shell_expect(const Shell *shell, const char *command, int status, const char *out,
                    const char *diagnostics);

#endif
