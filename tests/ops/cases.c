/* Runs the rows of tests/ops/cases.h. */
#include "tests/ops/cases.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "file/load.h"
#include "infer/analysis.h"
#include "tests/support/model.h"

static void print_outputs(Text *out, const Analysis *analysis, bool with_values)
{
    ValueInfos outputs = view_scope(analysis->view, MAIN_SCOPE)->outputs;
    for (int i = 0; i < outputs.count; i++) {
        const Fact *fact = analysis_fact(analysis, NULL, outputs.items[i].tensor);
        text_append(out, i ? "; " : "");
        fact_print(out, fact);
        int end = out->count;
        text_append(out, " = ");
        if (!with_values || !fact_print_values(out, fact))
            text_truncate(out, end);
    }
}

static void print_requirements(Text *out, const Analysis *analysis)
{
    static const char *const signs[] = {[REQUIRE_EQUAL] = " == ",
                                        [REQUIRE_AT_MOST] = " <= ",
                                        [REQUIRE_MULTIPLE] = " % ",
                                        [REQUIRE_BROADCAST] = " ~ ",
                                        [REQUIRE_BROADCAST_TO] = " ~> "};
    for (int i = 0; i < analysis->requirements.count; i++) {
        const Requirement *requirement = &analysis->requirements.items[i];
        text_append(out, i ? ", " : "");
        dim_print(out, requirement->a.dim);
        text_append(out, signs[requirement->kind]);
        dim_print(out, requirement->b.dim);
        text_append(out, requirement->kind == REQUIRE_MULTIPLE ? " == 0" : "");
    }
}

/* The words that follow a finding's code at the start of `expected`, or NULL if it does not start so. */
static const char *words_after(const char *expected, FindingCode code)
{
    const char *name = finding_code_name(code);
    size_t length = strlen(name);
    return strncmp(expected, name, length) == 0 ? expected + length + strspn(expected + length, ": ") : NULL;
}

/* Prints the errors, and warnings of the expected code. Returns whether the one expected is all there is. */
static bool print_findings(Text *out, const Findings *findings, const char *expected)
{
    int count = 0;
    bool found = false;
    for (int i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        const char *words = words_after(expected, finding->code);
        if (finding->severity != SEVERITY_ERROR && !words)
            continue;
        text_format(out, "%s%s: %s", count++ ? "; " : "", finding_code_name(finding->code), finding->message);
        found = words && strstr(finding->message, words);
    }
    return found && count == 1;
}

static bool agrees(const char *what, const char *expected, const Text *actual)
{
    if (strcmp(expected, text_string(actual)) == 0)
        return true;
    print_error("expected%s: %s\n     got%s: %s\n", what, expected, what, text_string(actual));
    return false;
}

static bool holds(const RuleCase *row, const Analysis *analysis)
{
    Text actual = {.arena = analysis->arena}, required = {.arena = analysis->arena};
    if (print_findings(&actual, &analysis->findings, row->expected))
        return true;
    if (actual.count == 0)
        print_outputs(&actual, analysis, strstr(row->expected, " = "));
    print_requirements(&required, analysis);
    return agrees("", row->expected, &actual) &&
           (!row->required || agrees(" to require", row->required, &required));
}

static void run_case(void **context)
{
    const RuleCase *row = *context;
    Model *model = model_from_text(row->model);
    Arena *arena = arena_child(model->arena);
    bool passed = holds(row, infer(arena, view_create(arena, model), NULL));
    model_close(model);
    assert_true(passed);
}

int run_rule_cases(const RuleCase *cases, int count)
{
    Arena *arena = arena_create();
    if (!arena)
        return EXIT_FAILURE;
    RuleCase *rows = COPY_ARRAY(arena, RuleCase, cases, count);
    struct CMUnitTest *tests = NEW_ARRAY(arena, struct CMUnitTest, count);
    for (int i = 0; i < count; i++)
        tests[i] =
            (struct CMUnitTest){.name = rows[i].model, .test_func = run_case, .initial_state = &rows[i]};
    /* cmocka's macro takes only an array of a fixed size. */
    int failed = _cmocka_run_group_tests("rules", tests, count, NULL, NULL);
    arena_destroy(arena);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
