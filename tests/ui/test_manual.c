/*
 * The parts of the man pages that come from the editor's tables. Run with --write, as `make manual` does,
 * this writes them; otherwise it fails where they have drifted.
 */
#include <stdlib.h>
#include <string.h>

#include "tests/cli/shell.h"
#include "tests/support/model.h"
#include "ui/commands/commands.h"
#include "ui/graph/query.h"

static bool writing;

static void add_escaped(Text *out, const char *text)
{
    if (strchr(".'", *text))
        text_append(out, "\\&");
    for (; *text; text++) {
        const char *special = *text == '-' ? "\\-" : *text == '\\' ? "\\e" : *text == '^' ? "\\(ha" : NULL;
        text_append_bytes(out, special ? special : text, special ? strlen(special) : 1);
    }
}

static void add_entry(Text *out, const char *term, const char *aside, const char *help)
{
    enum { LONGEST_LINE = 70 };
    text_append(out, ".TP\n\\fB");
    add_escaped(out, term);
    text_append(out, "\\fR");
    if (*aside) {
        text_append(out, " ");
        add_escaped(out, aside);
    }
    char *rest = arena_format(out->arena, "%s.", help);
    while (*rest) {
        size_t length = strlen(rest);
        while (length > LONGEST_LINE || (rest[length] && rest[length] != ' '))
            length--;
        text_append(out, "\n");
        add_escaped(out, arena_substring(out->arena, rest, length));
        rest += length + (rest[length] == ' ');
    }
    text_append(out, "\n");
}

static void add_keys(Text *out)
{
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        const ActionInfo *info = action_info(action);
        if (info->section)
            text_format(out, ".SS %s\n", info->section);
        add_entry(out, info->keys, arena_format(out->arena, "(%s)", info->name), info->help);
    }
    text_append(out, ".SS Commands\n");
    for (int i = 0; command_info(i); i++)
        add_entry(out, arena_format(out->arena, ":%s", command_info(i)->name), command_info(i)->usage,
                  command_info(i)->help);
    text_append(out, ".SS Words to search and filter by\nA row matches when all the words do.\n");
    for (int i = 0; query_form(i); i++)
        add_entry(out, query_form(i)->example, "", query_form(i)->help);
}

static void add_styles(Text *out)
{
    for (Ink ink = 0; ink < INK_COUNT; ink++)
        add_entry(out, style_name(ink), "", style_purpose(ink));
}

static void check_block(const Shell *shell, const char *page, const char *block, void (*add)(Text *out))
{
    const char *path = shell_source(shell, page),
               *old = (const char *)test_file_read(shell->arena, path).items;
    const char *opening = arena_format(shell->arena, ".\\\" BEGIN %s\n", block);
    const char *begin = strstr(old, opening),
               *end = strstr(old, arena_format(shell->arena, ".\\\" END %s\n", block));
    assert_true(begin && end);
    Text text = {.arena = shell->arena};
    text_append_bytes(&text, old, begin + strlen(opening) - old);
    add(&text);
    text_append(&text, end);
    if (writing)
        test_file_write(path, text.items, text.count);
    else if (strcmp(old, text_string(&text)) != 0)
        fail_msg("%s has drifted from the editor's tables; `make manual` writes it again", page);
}

static void the_manual_has_every_key_and_command(void **state)
{
    check_block(*state, "man/onnxed.1", "KEYS", add_keys);
}

static void the_manual_has_every_style(void **state)
{
    check_block(*state, "man/onnxed.5", "STYLES", add_styles);
}

static void every_action_can_be_reached(void **state)
{
    Keymap keymap;
    keymap_reset(&keymap);
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        const ActionInfo *info = action_info(action);
        assert_int_equal(action_from_name(info->name), action);
        assert_string_equal(keymap_names(((Shell *)*state)->arena, &keymap, action, KEYS_PER_ACTION),
                            info->keys);
        assert_int_equal(info->hinted & ~info->contexts, 0);
        for (const Key *key = keymap.keys[action]; *key; key++) {
            bool reached = false;
            for (unsigned context = 1; context <= IN_QUESTION; context <<= 1)
                reached |= keymap_find(&keymap, context, *key) == action;
            assert_true(reached);
        }
        if (info->command)
            assert_non_null(command_named(
                arena_substring(((Shell *)*state)->arena, info->command, strcspn(info->command, " "))));
    }
}

int main(int argc, char **argv)
{
    writing = argc > 1 && strcmp(argv[1], "--write") == 0;
    const struct CMUnitTest tests[] = {
        SHELL_TEST(the_manual_has_every_key_and_command),
        SHELL_TEST(the_manual_has_every_style),
        SHELL_TEST(every_action_can_be_reached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
