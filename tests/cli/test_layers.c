/* Each folder of the source includes only those before it, in the order of docs/architecture.md. */
#include "tests/cli/shell.h"

/* Prints each include of a later folder, and each folder that the manual's table lacks. */
#define FIND_OFFENCES                                                                               \
    "order=$(sed -n 's/^| `\\(src\\/\\)\\?\\([a-z]*\\)` |.*/\\2/p' docs/architecture.md | xargs); " \
    "grep -r --include='*.[ch]' '^#include \"' src ui | sed 's/^src\\///' | "                       \
    "awk -F'[/\"]' -v order=\"$order\" '"                                                           \
    "BEGIN { n = split(order, names, \" \"); for (i = 1; i <= n; i++) place[names[i]] = i } "       \
    "{ split($0, quoted, \"\\\"\"); split(quoted[2], used, \"/\") } "                               \
    "!($1 in place) || (used[1] in place && place[used[1]] > place[$1])'"

static void no_folder_uses_a_later_one(void **state)
{
    shell_expect(*state, "cd \"$ONNXED_SOURCE\"; " FIND_OFFENCES, 0, NULL, NULL);
}

static void an_offence_is_found(void **state)
{
    shell_expect(*state,
                 "mkdir -p docs src/dim ui; cp \"$ONNXED_SOURCE/docs/architecture.md\" docs; "
                 "echo '#include \"repair/plan.h\"' > src/dim/late.c; " FIND_OFFENCES,
                 0, "dim/late.c", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(no_folder_uses_a_later_one),
        SHELL_TEST(an_offence_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
