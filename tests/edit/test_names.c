/* Whatever the names are, an edit that is printed or written as a recipe reads back as the same edit. */
#include <string.h>

#include "base/escape.h"
#include "edit/recipe.h"
#include "report/findings.h"
#include "tests/cli/shell.h"
#include "tests/document/editing.h"

enum { MODELS = 1500, PASTED_MODELS = 40, INPUTS = 3 };

/* clang-format off */
static const char *const PIECES[] = {
    "a", "a", "b", "x", "N", "8", "024", "-1", "1.5", "None", "true", "f32", "seq<", ">", "--force", "-", "+", ".",
    " ", " ", "\t", "\n", "\r", "\x1b", "=", "=", ":", ",", ";", "[", "]", "[0]", "=[1]", "(", ")", "{", "}", "*", "?",
    "'", "\"", "`", "\\", "$x", "#", "!", "&", "~", "%s", "\xff", "\xc0\x80", "\xc0\x81", "\xe2\x80", "\u00e9",
    "\u00a0", "\u00d7", "\u2212", "\u2018", "\u2019", "\u201c", "\u200b", "\u2028", "\u3000", "\u6279", "\uff11",
    "\uff0c", "\uff1d", "\uff07",
};
/* clang-format on */

static int below(uint64_t *seed, int limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int)((*seed >> 33) % limit);
}

static const char *random_name(Arena *arena, uint64_t *seed, const char *start)
{
    const char *name = start;
    for (int more = 1 + below(seed, *start ? 2 : 4); more > 0 || name_is_placeholder(name); more--)
        name = arena_format(arena, "%s%s", name, PIECES[below(seed, COUNT_OF(PIECES))]);
    return name;
}

/* As a string of the model notation. */
static const char *notated(Arena *arena, const char *name)
{
    Text bytes = {.arena = arena}, text = {.arena = arena};
    string_to_bytes(&bytes, name);
    for (int i = 0; i < bytes.count; i++)
        text_format(&text, "\\x%02x", bytes.items[i] & 0xFF);
    return arena_format(arena, "\"%s\"", text_string(&text));
}

static bool same_edit(const Edit *a, const Edit *b)
{
    return a->kind == b->kind && strcmp(a->name ? a->name : "", b->name ? b->name : "") == 0 &&
           a->axis == b->axis && declared_dim_equal(a->dim, b->dim) && type_equal(a->type, b->type) &&
           a->reading == b->reading;
}

static void check_read_back(Editing *editing, const char *text, Edits again, const Edit *edit)
{
    if (again.count == 1 && same_edit(again.items, edit))
        return;
    Text shown = {.arena = editing->arena};
    escape_for_terminal(&shown, text);
    fail_msg("%s is %s", text_string(&shown), editing->error.message ? editing->error.message : "misread");
}

static void check_round_trips(Editing *editing, const Edit *edit, bool column_major)
{
    Arena *arena = editing->arena;
    const View *view = document_state(editing->document)->view;
    Text command = {.arena = arena, .column_major = column_major}, recipe = {.arena = arena};
    Edits typed = {0}, read = {0};

    edit_print(&command, edit);
    /* The editor drops spaces at both ends of the argument. */
    const char *argument = strchr(text_string(&command), ' ') + 1;
    assert_true(*argument != ' ' && command.items[command.count - 1] != ' ');
    edit_parse_all(arena, view, edit_verb(edit->kind), argument, column_major, &typed, &editing->error);
    check_read_back(editing, text_string(&command), typed, edit);

    recipe_print(&recipe, edit, 1);
    const Tree *root = tree_parse(arena, "r.yaml", recipe.items, recipe.count, &editing->error);
    if (root)
        recipe_read_tree(arena, root, view, &read, &editing->error);
    check_read_back(editing, text_string(&recipe), read, edit);
}

static void check_edits_of(Editing *editing, uint64_t *seed, const char *name)
{
    DeclaredDim dims[] = {{DECLARED_NAMED, .name = random_name(editing->arena, seed, "")},
                          {DECLARED_NAMED, .name = random_name(editing->arena, seed, "")},
                          {DECLARED_FIXED, 1}};
    int first = below(seed, COUNT_OF(dims));
    Type type = {TYPE_TENSOR, below(seed, 2) ? ELEMENT_FLOAT32 : ELEMENT_UNKNOWN,
                 1 + below(seed, COUNT_OF(dims) - first), dims + first};
    const Edit edits[] = {
        {EDIT_INPUT, name, .type = &type},   {EDIT_AXIS, name, below(seed, 3) - 1, dims[first]},
        {EDIT_DIM, name, .dim = dims[1]},    {EDIT_BATCH, .dim = dims[0]},
        {EDIT_DECLARE, name, .type = &type}, {EDIT_REPAIR, name, .reading = below(seed, 4) - 1},
    };
    for (int i = 0; i < COUNT_OF(edits); i++)
        check_round_trips(editing, &edits[i], below(seed, 2));
}

/* Each input's name starts with that of the one before, which is what misleads a reader most. */
static void edits_read_back(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int model = 0; model < MODELS; model++) {
        Arena *arena = arena_create();
        Text text = {.arena = arena};
        const char *names[INPUTS];
        for (int i = 0; i < INPUTS; i++) {
            names[i] = random_name(arena, &seed, i ? names[i - 1] : "");
            text_format(&text, "input %s f32[1]; ", notated(arena, names[i]));
        }
        text_append(&text, "Relu(f32[1])");
        Editing editing = editing_open(text_string(&text), false);
        for (int i = 0; i < INPUTS; i++)
            check_edits_of(&editing, &seed, names[i]);
        editing_close(&editing);
        arena_destroy(arena);
    }
}

/* The rest of the line that the command prints after the marker. */
static const char *printed_after(const Shell *shell, const char *command, const char *marker)
{
    const char *out = shell_run(shell, command).out;
    assert_holds(out, marker);
    out = strstr(out, marker) + strlen(marker);
    return arena_substring(shell->arena, out, strcspn(out, "\n"));
}

/* The options must give the model that `expected` describes, and so must the recipe that they write. */
static void check_pasted(const Shell *shell, const char *options, const char *expected)
{
    shell_write_model(shell, "expected.onnx", expected);
    const char *command = arena_format(shell->arena,
                                       "onnxed edit m.onnx -o typed.onnx --write-recipe r.yaml %s && "
                                       "onnxed edit m.onnx -o read.onnx --recipe r.yaml && "
                                       "cmp typed.onnx read.onnx && cmp typed.onnx expected.onnx",
                                       options);
    Answer answer = shell_run(shell, command);
    if (answer.status != 0)
        fail_msg("%s gave: %s%s", options, answer.out, answer.diagnostics);
}

static void paste_fixes_for(const Shell *shell, const char *name)
{
    static const char format[] = "input %s f32[2,%s]; y = MatMul(%s, weight f32[5,3]); output y f32[2,3]";
    const char *input = notated(shell->arena, name),
               *fixed = arena_format(shell->arena, format, input, "5", input);

    shell_write_model(shell, "m.onnx", arena_format(shell->arena, format, input, "?", input));
    check_pasted(shell, printed_after(shell, "onnxed check m.onnx", "fix:"), fixed);
    check_pasted(shell, printed_after(shell, "onnxed solve m.onnx", "To accept this:"), fixed);
    check_pasted(shell, printed_after(shell, "onnxed check --target static m.onnx", "fix:"), fixed);
    /* With this ending the dim's name is no number or expression. */
    const char *dim = notated(shell->arena, arena_format(shell->arena, "%s@", name));
    shell_write_model(shell, "m.onnx", arena_format(shell->arena, format, input, dim, input));
    check_pasted(shell, printed_after(shell, "onnxed check m.onnx", "fix:"), fixed);
}

static void printed_fixes_work_in_a_shell(void **state)
{
    static const char *const names[] = {" a ", "--force", "-o", "caf\xe9",   "a\nb",
                                        "a=b", "a[0]",    "*",  "it's \"x\""};
    const Shell *shell = *state;
    uint64_t seed = 2;
    for (int i = 0; i < PASTED_MODELS; i++)
        paste_fixes_for(shell, i < COUNT_OF(names) ? names[i] : random_name(shell->arena, &seed, ""));
}

static void the_fix_for_an_unknown_operator_works_in_a_shell(void **state)
{
    const Shell *shell = *state;
    shell_write_model(shell, "m.onnx", "\" a=\" = custom.Op(f32[2]); y = Relu(\" a=\")");
    const char *fix = printed_after(shell, "onnxed check m.onnx | sed 's/TYPE.DIMS./f32[7]/'", "fix:");
    assert_holds(shell_run(shell, arena_format(shell->arena, "onnxed shapes m.onnx %s", fix)).out,
                 "Relu   float32  [7]");
}

static void a_choice_is_an_option_whatever_its_key(void **state)
{
    const Shell *shell = *state;
    assert_string_equal(edit_as_option(shell->arena, &(Edit){EDIT_REPAIR, "--force", .reading = 2}),
                        "--choose=--force=2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_read_back),
        SHELL_TEST(printed_fixes_work_in_a_shell),
        SHELL_TEST(the_fix_for_an_unknown_operator_works_in_a_shell),
        SHELL_TEST(a_choice_is_an_option_whatever_its_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
