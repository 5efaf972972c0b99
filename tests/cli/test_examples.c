/*
 * Runs the examples in the README, in docs/ and in the man pages: each line that starts with "$ onnxed" in a
 * console block, or between .EX and .EE. The examples of one page share a folder that holds samples/.
 *
 * What a page shows below a command must be what it prints, on either stream; a line "..." stands for any
 * lines. With nothing shown, the command only must not give status 2. "$ cat FILE" makes the file that it
 * shows, unless it exists, in which case it is checked like the others.
 */
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "tests/cli/shell.h"
#include "tests/support/model.h"
#include "tests/support/runtime_library.h"

typedef VECTOR(const char *) Lines;

typedef struct {
    Shell *shell;
    const char *page;    /* NULL to report nothing. */
    const char *command; /* Or NULL. */
    Lines shown;
    int examples, failures;
} Reading;

static Lines split_lines(Arena *arena, const char *text)
{
    Lines lines = {0};
    while (*text) {
        size_t length = strcspn(text, "\n");
        PUSH(arena, lines, arena_substring(arena, text, length));
        text += length + (text[length] == '\n');
    }
    return lines;
}

static void drop_last_blanks(Lines *lines)
{
    while (lines->count && !*lines->items[lines->count - 1])
        lines->count--;
}

static bool lines_match(Lines shown, int from, Lines printed, int at)
{
    if (from == shown.count)
        return at == printed.count;
    const char *line = shown.items[from];
    if (strcmp(line + strspn(line, " "), "...") == 0)
        return lines_match(shown, from + 1, printed, at) ||
               (at < printed.count && lines_match(shown, from, printed, at + 1));
    return at < printed.count && strcmp(line, printed.items[at]) == 0 &&
           lines_match(shown, from + 1, printed, at + 1);
}

static void write_shown_file(const Reading *reading, const char *name)
{
    Text content = {.arena = reading->shell->arena};
    for (int i = 0; i < reading->shown.count; i++)
        text_format(&content, "%s\n", reading->shown.items[i]);
    shell_write(reading->shell, name, text_string(&content));
}

static void run_example(Reading *reading, const char *command)
{
    Arena *arena = reading->shell->arena;
    Answer answer = shell_run(reading->shell, arena_format(arena, "exec 2>&1; %s", command));
    Lines printed = split_lines(arena, answer.out);
    drop_last_blanks(&printed);
    if (starts_with(command, "onnxed run") && answer.status == 2 && runtime_absence())
        return;
    reading->examples++;
    if (answer.status <= 2 &&
        (reading->shown.count ? lines_match(reading->shown, 0, printed, 0) : answer.status < 2))
        return;
    reading->failures++;
    if (reading->page)
        fprintf(stderr, "%s shows something else than this, which gave status %d:\n$ %s\n%s\n", reading->page,
                answer.status, command, answer.out);
}

static void finish_example(Reading *reading)
{
    const char *command = reading->command;
    drop_last_blanks(&reading->shown);
    if (command && starts_with(command, "cat ") &&
        access(arena_format(reading->shell->arena, "%s/%s", reading->shell->folder, command + 4), F_OK) != 0)
        write_shown_file(reading, command + 4);
    else if (command && (starts_with(command, "onnxed") || starts_with(command, "cat ")))
        run_example(reading, command);
    reading->command = NULL;
    reading->shown.count = 0;
}

static void read_block_line(Reading *reading, const char *line)
{
    Arena *arena = reading->shell->arena;
    const char *command = reading->command;
    if (command && *command && command[strlen(command) - 1] == '\\') {
        reading->command = arena_format(arena, "%s\n%s", command, line);
    } else if (starts_with(line, "$ ")) {
        finish_example(reading);
        reading->command = line + 2;
    } else {
        PUSH(arena, reading->shown, line);
    }
}

static const char *without_roff(Arena *arena, const char *line)
{
    static const char *const escapes[][2] = {{"\\-", "-"},    {"\\&", ""},    {"\\(aq", "'"},
                                             {"\\(dq", "\""}, {"\\(ga", "`"}, {"\\e", "\\"}};
    Text text = {.arena = arena};
    while (*line) {
        int i = 0;
        while (i < COUNT_OF(escapes) && !starts_with(line, escapes[i][0]))
            i++;
        text_append_bytes(&text, i < COUNT_OF(escapes) ? escapes[i][1] : line,
                          i < COUNT_OF(escapes) ? strlen(escapes[i][1]) : 1);
        line += i < COUNT_OF(escapes) ? strlen(escapes[i][0]) : 1;
    }
    return text_string(&text);
}

static Reading read_page(const char *page, const char *text)
{
    void *state = NULL;
    shell_open(&state);
    Reading reading = {state, page};
    Lines lines = split_lines(reading.shell->arena, text);
    const char *closing = NULL;
    for (int i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (!closing) {
            closing = strcmp(line, "```console") == 0 ? "```" : strcmp(line, ".EX") == 0 ? ".EE" : NULL;
        } else if (strcmp(line, closing) == 0) {
            finish_example(&reading);
            closing = NULL;
        } else {
            read_block_line(&reading, *closing == '.' ? without_roff(reading.shell->arena, line) : line);
        }
    }
    shell_close(&state);
    return reading;
}

static void a_page_that_lies_is_caught(void **state)
{
    (void)state;
    assert_int_equal(read_page(NULL, "```console\n$ onnxed --help\n...\nCommands:\n...\n```\n").failures, 0);
    assert_int_equal(read_page(NULL, "```console\n$ onnxed --help\n...\nCommands:\n```\n").failures, 1);
    assert_int_equal(read_page(NULL, ".EX\n$ onnxed check absent.onnx\n.EE\n").failures, 1);
}

static void the_examples_are_true(void **state)
{
    const Shell *shell = *state;
    static const char *const patterns[] = {"man/*.[15]", "README.md", "docs/*.md", "samples/*.md"};
    int examples = 0, failures = 0;
    for (int i = 0; i < COUNT_OF(patterns); i++) {
        glob_t pages = {0};
        glob(shell_source(shell, patterns[i]), 0, NULL, &pages);
        for (size_t k = 0; k < pages.gl_pathc; k++) {
            const char *page = pages.gl_pathv[k];
            Reading reading = read_page(page, (const char *)test_file_read(shell->arena, page).items);
            examples += reading.examples;
            failures += reading.failures;
        }
        globfree(&pages);
    }
    assert_int_equal(failures, 0);
    assert_true(examples > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_page_that_lies_is_caught),
        SHELL_TEST(the_examples_are_true),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
