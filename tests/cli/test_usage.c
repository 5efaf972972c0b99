/* Options, exit statuses and streams. */
#include "edit/edit.h"
#include "infer/finding.h"
#include "tests/cli/shell.h"

#define SOUND "samples/mlp-unknown.onnx"
#define BROKEN "samples/attention-concat.onnx"

static void help_and_version(void **state)
{
    shell_expect(*state, "onnxed --help", 0, "--column-major", NULL);
    shell_expect(*state, "onnxed edit -h", 0, "Usage: onnxed edit", NULL);
    shell_expect(*state, "onnxed help check", 0, "Usage: onnxed check", NULL);
    shell_expect(*state, "onnxed --version", 0, PACKAGE_STRING "\n", NULL);
    shell_expect(*state, "onnxed", 2, NULL, "Usage: onnxed");
    shell_expect(*state, "onnxed --help | awk 'length > 80'", 0, NULL, NULL);
}

/* Completion lists the table of options, whereas the help lists the edits by job and could miss one. */
static void the_help_has_every_option_once(void **state)
{
    shell_expect(*state,
                 "onnxed --help | grep -oE -- '^  (-., )?--[a-z-]+' | grep -oE -- '--.*' | sort > listed; "
                 "for command in $(onnxed --complete 'onnxed ' '' | sed 1,3d); do "
                 "onnxed --complete \"onnxed $command --\" -- | grep -E -- '^--[a-z]'; done > known; "
                 "printf '%s\\n' --help --version | sort -u - known | diff - listed",
                 0, NULL, NULL);
}

static void every_edit_is_listed_under_a_job(void **state)
{
    const Shell *shell = *state;
    static const char *const helps[] = {"onnxed --help", "onnxed edit --help"};
    for (int i = 0; i < COUNT_OF(helps); i++) {
        const char *jobs =
            arena_format(shell->arena, "%s | sed -nE '/^(Edits that|Other edits)/,/^$/p'", helps[i]);
        for (EditKind kind = 0; kind < EDIT_KIND_COUNT; kind++)
            shell_expect(shell, jobs, 0, arena_format(shell->arena, " --%s ", edit_verb(kind)), NULL);
    }
}

static void options_stand_anywhere(void **state)
{
    static const char *const commands[] = {"onnxed -i 8,4 info " SOUND,
                                           "onnxed info " SOUND " --input=8,4",
                                           "onnxed info -i8,4 " SOUND,
                                           "onnxed --batch 8 " SOUND,
                                           "onnxed info --batch -1 -i 8,4 " SOUND,
                                           "onnxed info -i 8,4 - < " SOUND,
                                           "onnxed info -i 8,4 <(cat " SOUND ")",
                                           "cp " SOUND " ./-m && onnxed info -i 8,4 -- -m",
                                           "cp " SOUND " check && onnxed -i 8,4 ./check"};
    for (int i = 0; i < COUNT_OF(commands); i++)
        shell_expect(*state, commands[i], 0, "features  float32  [8, 4]", "");
}

static void bad_usage_names_the_way_out(void **state)
{
    static const char *const cases[][2] = {
        {"chekc " SOUND, "did you mean check?"},
        {SOUND " check", "the command comes before the model"},
        {"frobnicate " SOUND, "unknown command 'frobnicate'"},
        {"check --jsno " SOUND, "did you mean --json?"},
        {"check -input 8,4 " SOUND, "did you mean --input?"},
        {"check --zzz " SOUND, "unknown option '--zzz'"},
        {"check --json=1 " SOUND, "--json takes no value"},
        {"check " SOUND " --dim", "--dim needs a value"},
        {"check", "no model is given"},
        {"check -i features=[8, 4] " SOUND, "too many arguments ('4]'"},
        {"check -o out " SOUND, "check takes no --output; it goes with edit"},
        {"check absent.onnx", "absent.onnx"},
        {"check -i data=1 " SOUND, "the input is features"},
        {"check --recipe absent.yaml " SOUND, "cannot open absent.yaml"},
        {"check --recipe /dev/zero " SOUND, "too many for a YAML file"},
        {"edit " SOUND, "-o OUT"},
        {"edit " SOUND " out.onnx", "needs -o before it"},
        {"edit -o --repair " SOUND, "-o needs a value"},
        {"edit -o a -o b " SOUND, "given twice"},
        {"edit -o - " SOUND, "standard output"},
        {"edit --shapes x:1x3 -o out " SOUND, "keep, all or none"},
    };
    const Shell *shell = *state;
    for (int i = 0; i < COUNT_OF(cases); i++)
        shell_expect(shell, arena_format(shell->arena, "onnxed %s", cases[i][0]), 2, NULL, cases[i][1]);
}

static void only_check_fails_for_a_broken_model(void **state)
{
    shell_expect(*state, "onnxed check " SOUND, 0, "0 errors, 0 warnings\n", NULL);
    shell_expect(*state, "onnxed check " BROKEN, 1, "[shape-conflict]\n", NULL);
    shell_expect(*state, "onnxed info " BROKEN, 0, "1 error", NULL);
    shell_expect(*state, "onnxed shapes " BROKEN, 0, "scaled", "the model has 1 error");
}

static void a_failed_write_is_status_2(void **state)
{
    shell_expect(*state, "onnxed shapes " SOUND " > /dev/full", 2, NULL, "No space left");
    shell_expect(*state, "onnxed --version >&-", 2, NULL, "cannot write to standard output");
    shell_expect(*state, "onnxed check --batch 2 " SOUND " 2>&-", 0, "0 errors", NULL);
    shell_expect(*state, "onnxed edit -o absent/out.onnx " SOUND, 2, NULL, "absent");
    shell_expect(*state, "ulimit -f 1; onnxed edit -o out.onnx samples/transformer.onnx", 2, NULL,
                 "out.onnx");
    shell_expect(*state, "ls -A | grep onnx", 1, NULL, NULL);
}

static void colour_is_only_for_a_terminal(void **state)
{
    if (shell_run(*state, "command -v script").status != 0)
        skip();
    shell_expect(*state, "NO_COLOR= TERM=xterm script -qec 'onnxed check " BROKEN "' /dev/null", 1,
                 "\033[1;31merror\033[0m: ", NULL);
    shell_expect(*state, "NO_COLOR=1 TERM=xterm script -qec 'onnxed check " BROKEN "' /dev/null", 1,
                 "error: ", NULL);
    shell_expect(*state, "NO_COLOR= TERM=dumb script -qec 'onnxed check " BROKEN "' /dev/null", 1,
                 "error: ", NULL);
    shell_expect(*state, "NO_COLOR= TERM=xterm onnxed check " BROKEN, 1, "error: ", NULL);
}

/* `list` prints words that the page's source must hold, once its hyphens and numbers are plain. */
static void check_page_has(const Shell *shell, const char *page, const char *list)
{
    shell_expect(
        shell,
        arena_format(shell->arena,
                     "sed -E 's/\\\\-/-/g; s/([0-9]),([0-9])/\\1\\2/g' \"$ONNXED_SOURCE/%s\" > page; "
                     "{ %s; } > words; test -s words && while read -r word; do "
                     "grep -qF -- \"$word\" page || echo \"$word is not in %s\"; done < words",
                     page, list, page),
        0, NULL, NULL);
}

static void the_manual_has_every_command_and_option(void **state)
{
    check_page_has(*state, "man/onnxed.1", "onnxed --help | grep -oE -- '--[a-z-]+'");
    check_page_has(*state, "man/onnxed.1", "onnxed --complete 'onnxed ' '' | sed '1,3d; s/^/onnxed /'");
    check_page_has(*state, "man/onnxed.1", "onnxed --version");
    check_page_has(*state, "man/onnxed.5", "onnxed --version");
}

static void the_manual_has_every_finding(void **state)
{
    const Shell *shell = *state;
    const char *codes = "printf '%s\\n'";
    for (FindingCode code = 0; code < FINDING_CODE_COUNT; code++)
        codes = arena_format(shell->arena, "%s %s", codes, finding_code_name(code));
    check_page_has(shell, "man/onnxed.1", codes);
}

/* A row of the table ends in the limit's value and its name. A few limits stand outside limits.h. */
static void the_docs_have_every_limit(void **state)
{
    check_page_has(
        *state, "docs/limits.md",
        "(cd \"$ONNXED_SOURCE/src\"; cat base/limits.h solve/{complaint.h,example.c,sizes.c} "
        "analyze/cost_sizes.c) | sed -E 's/^#define ([A-Z_]+) /\\1 = /' | "
        "grep -oE '(LIMIT_[A-Z_]+|LONGEST_COMPLAINT|MOST_ATTEMPTS|FARTHEST|LARGEST_SIZE) = [^,}]+' | "
        "while read -r name _ value; do INT32_MAX=2147483647; "
        "echo \"| $((value)) | \\`$name\\` |\"; done");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(help_and_version),
        SHELL_TEST(the_help_has_every_option_once),
        SHELL_TEST(every_edit_is_listed_under_a_job),
        SHELL_TEST(options_stand_anywhere),
        SHELL_TEST(bad_usage_names_the_way_out),
        SHELL_TEST(only_check_fails_for_a_broken_model),
        SHELL_TEST(a_failed_write_is_status_2),
        SHELL_TEST(colour_is_only_for_a_terminal),
        SHELL_TEST(the_manual_has_every_command_and_option),
        SHELL_TEST(the_manual_has_every_finding),
        SHELL_TEST(the_docs_have_every_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
