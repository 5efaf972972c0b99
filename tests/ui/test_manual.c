/*
 * The parts of the man pages that come from the editor's tables. Run with --write, as `make manual` does,
 * this writes them; otherwise it fails where they have drifted. It also checks the README's screen.
 */
#include <stdlib.h>
#include <string.h>

#include "tests/support/model.h"
#include "tests/ui/console.h"
#include "ui/commands/commands.h"
#include "ui/graph/query.h"

enum { NARROW_TERM = 17, WIDE_TERM = 24 };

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

/* The help starts `indent` columns in, beside the term if that is short enough. */
static void add_entry(Text *out, int indent, const char *term, const char *aside, const char *help)
{
    enum { LONGEST_LINE = 76 };
    text_append(out, ".IP \"\\fB");
    add_escaped(out, term);
    text_append(out, "\\fR");
    if (*aside) {
        text_append(out, " ");
        add_escaped(out, aside);
    }
    text_format(out, "\" %d", indent);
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
            text_format(out, "%s.SS %s\n.PD 0\n", action > ACTION_NONE + 1 ? ".PD\n" : "", info->section);
        add_entry(out, WIDE_TERM, info->keys, arena_format(out->arena, "(%s)", info->name), info->help);
    }
}

static void add_commands(Text *out)
{
    for (int i = 0; command_info(i); i++)
        add_entry(out, WIDE_TERM, arena_format(out->arena, ":%s", command_info(i)->name),
                  command_info(i)->usage, command_info(i)->help);
}

static void add_search_words(Text *out)
{
    for (int i = 0; query_form(i); i++)
        add_entry(out, NARROW_TERM, query_form(i)->example, "", query_form(i)->help);
}

static void add_styles(Text *out)
{
    for (Ink ink = 0; ink < INK_COUNT; ink++)
        add_entry(out, NARROW_TERM, style_name(ink), "", style_purpose(ink));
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
    check_block(*state, "man/onnxed.1", "COMMANDS", add_commands);
    check_block(*state, "man/onnxed.1", "SEARCH WORDS", add_search_words);
}

static void the_manual_has_every_style(void **state)
{
    check_block(*state, "man/onnxed.5", "STYLES", add_styles);
}

/* The screen is the README's only block without a language. A failure prints the true screen. */
static void the_readme_shows_the_true_screen(void **state)
{
    static const char opening[] = "\n\n```\n";
    Console *console = console_open(state, "samples/lenet-baked.onnx");
    const char *page =
        (const char *)test_file_read(console->arena, shell_source(console->shell, "README.md")).items;
    const char *start = strstr(page, opening);
    assert_non_null(start);
    start += strlen(opening);
    const char *end = strstr(start, "```");
    assert_true(end && end > start);
    console_expect(console, ":batch N\r", arena_substring(console->arena, start, end - start));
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
        CONSOLE_TEST(the_readme_shows_the_true_screen),
        SHELL_TEST(every_action_can_be_reached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
