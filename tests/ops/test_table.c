/*
 * The table of rules is well formed, and docs/operators.md lists exactly what it holds.
 * `test_table --write docs/operators.md` rewrites that list.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "infer/internal.h"
#include "tests/support/model.h"

#define MARKER "<!-- The rest is generated from the table of rules. -->\n"

typedef struct {
    const RuleFamily *family;
    const Rule *first, *last; /* The operator's rows. */
    int place;                /* Of the first family with its domain and title. */
} Operator;

typedef VECTOR(Operator) Operators;

static int first_place(const RuleFamily *family)
{
    const RuleFamily *const *families = rule_families();
    int place = 0;
    while (strcmp(families[place]->domain, family->domain) != 0 ||
           strcmp(families[place]->title, family->title) != 0)
        place++;
    return place;
}

static int compare_operators(const void *left, const void *right)
{
    const Operator *a = left, *b = right;
    int domains = strcmp(a->family->domain, b->family->domain);
    return domains                ? domains
           : a->place != b->place ? a->place - b->place
                                  : strcmp(a->first->name, b->first->name);
}

static Operators list_operators(Arena *arena)
{
    Operators operators = {0};
    for (const RuleFamily *const *family = rule_families(); *family; family++) {
        for (const Rule *rule = (*family)->rules; rule < (*family)->rules + (*family)->count; rule++) {
            if (rule == (*family)->rules || strcmp(rule[-1].name, rule->name) != 0)
                PUSH(arena, operators, (Operator){*family, rule, rule, first_place(*family)});
            else
                operators.items[operators.count - 1].last = rule;
        }
    }
    if (operators.count)
        qsort(operators.items, operators.count, sizeof(Operator), compare_operators);
    return operators;
}

static void print_heading(Text *out, const Operators *operators, const char *domain)
{
    int count = 0;
    for (int i = 0; i < operators->count; i++)
        count += strcmp(operators->items[i].family->domain, domain) == 0;
    text_format(out, "\n### %s: ", *domain ? domain : "ai.onnx");
    text_append_counted(out, count, "operator");
    text_append(out, "\n\n| Family | Operators |\n|---|---|\n");
}

static void print_coverage(Text *out, const Operators *operators)
{
    for (int i = 0; i < operators->count; i++) {
        const Operator *each = &operators->items[i];
        if (i == 0 || strcmp(each[-1].family->domain, each->family->domain) != 0)
            print_heading(out, operators, each->family->domain);
        if (i == 0 || each[-1].place != each->place)
            text_format(out, "| %s | ", each->family->title);
        text_append(out, each->first->name);
        if (each->last->until)
            text_format(out, " (%d–%d)", each->first->since, each->last->until - 1);
        else if (each->first->since > 1)
            text_format(out, " (%d)", each->first->since);
        text_append(out, i + 1 < operators->count && each[1].place == each->place ? ", " : " |\n");
    }
}

/* The page as it should be: its own text up to the marker, and then the list. */
static const char *current_page(Arena *arena, const char *page)
{
    const char *marker = strstr(page, MARKER);
    assert_non_null(marker);
    Text text = {.arena = arena};
    text_append_bytes(&text, page, marker + strlen(MARKER) - page);
    Operators operators = list_operators(arena);
    print_coverage(&text, &operators);
    return text_string(&text);
}

static const char *read_page(Arena *arena, const char *path)
{
    Bytes bytes = test_file_read(arena, path);
    Text text = {.arena = arena};
    text_append_bytes(&text, bytes.items, bytes.count);
    return text_string(&text);
}

static void each_row_is_found_at_its_opsets(void **context)
{
    Operators operators = list_operators(*context);
    for (int i = 0; i < operators.count; i++) {
        const Operator *each = &operators.items[i];
        for (const Rule *rule = each->first; rule <= each->last; rule++) {
            const char *domain = each->family->domain;
            if (rule_find(domain, rule->name, rule->since) != rule)
                fail_msg("%s at opset %d is hidden by another row", rule->name, rule->since);
            assert_ptr_equal(rule_find(domain, rule->name, rule->since - 1),
                             rule == each->first ? rule : rule - 1);
            assert_true(!rule->until || (rule == each->last && rule->until > rule->since));
            assert_non_null(strchr(rule->signature, '>'));
            signature_parse(*context, rule->signature);
            if (rule->meaning && !meaning_is_well_formed(rule->meaning))
                fail_msg("the operands of %s are misspelt: %s", rule->name, rule->meaning->operands);
        }
    }
}

static void unknown_operators_have_no_row(void **context)
{
    (void)context;
    assert_null(rule_find("", "FusedConv", 1));
    assert_null(rule_find("com.example", "Conv", 1));
}

static void the_manual_lists_the_table(void **context)
{
    const char *source = getenv("ONNXED_SOURCE");
    const char *page =
        read_page(*context, arena_format(*context, "%s/docs/operators.md", source ? source : "."));
    if (strcmp(page, current_page(*context, page)) != 0)
        fail_msg("docs/operators.md is out of date: run `make -C build operators`");
}

int main(int count, char **arguments)
{
    Arena *arena = arena_create();
    if (!arena)
        return EXIT_FAILURE;
    int failed = 0;
    if (count == 3 && strcmp(arguments[1], "--write") == 0) {
        const char *page = current_page(arena, read_page(arena, arguments[2]));
        test_file_write(arguments[2], page, strlen(page));
    } else {
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(each_row_is_found_at_its_opsets, arena),
            cmocka_unit_test(unknown_operators_have_no_row),
            cmocka_unit_test_prestate(the_manual_lists_the_table, arena),
        };
        failed = cmocka_run_group_tests(tests, NULL, NULL);
    }
    arena_destroy(arena);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
