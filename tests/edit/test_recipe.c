/* Recipes, and the YAML reader under them. */
#include <string.h>

#include "base/limits.h"
#include "edit/recipe.h"
#include "tests/document/editing.h"

#define MODEL "input x f32[1,3], \"in:0\" f32[N]; y = Relu(x)"
#define HEAD "version: 1\nedits:\n"

static bool read_edits(Editing *editing, const char *bytes, size_t size, Edits *edits)
{
    const Tree *root = tree_parse(editing->arena, "r.yaml", bytes, size, &editing->error);
    return root && recipe_read_tree(editing->arena, root, document_state(editing->document)->view, edits,
                                    &editing->error);
}

/* `expected` is the edits, with " | " between them, or after a "!" a part of the error. */
static void check_bytes(const char *bytes, size_t size, const char *expected)
{
    Editing editing = editing_open(MODEL, false);
    Edits edits = {0};
    bool read = read_edits(&editing, bytes, size, &edits);
    Text text = {.arena = editing.arena};
    for (int i = 0; i < edits.count; i++) {
        text_append(&text, i ? " | " : "");
        edit_print(&text, &edits.items[i]);
    }
    const char *result = read ? text_string(&text) : error_message(&editing.error);
    if (*expected == '!') {
        assert_holds(result, expected + 1);
        assert_int_equal(edits.count, 0);
    } else {
        assert_string_equal(result, expected);
    }
    editing_close(&editing);
}

static void check(const char *yaml, const char *expected)
{
    check_bytes(yaml, strlen(yaml), expected);
}

static void every_edit_has_a_form(void **state)
{
    (void)state;
    check(HEAD "- input: {x: [batch, '3', \"?\", null, ~, -1, None], 'in:0': 2x4}",
          "input x=[batch, 3, ?, ?, ?, ?, ?] | input in:0=[2, 4]");
    check(HEAD "- input:\n    x:\n      - 8\n      - \"max(a, b)\"", "input x=[8, max(a, b)]");
    check(HEAD "- input: {x: {0: N, -1: 4}, 'in*[0]': 2}", "input x[0]=N | input x[-1]=4 | input in*[0]=2");
    check(HEAD "- input: {x: [\u22121, \"\uff18\"], 'in:0': {\u20131: \uff12}}",
          "input x=[?, 8] | input in:0[-1]=2");
    check(HEAD "- dim: {!!binary Y2Fm6Q==: !!str 8, ' a ': ' b'}", "dim caf\xe9=`8` | dim ' a '=' b'");
    check(HEAD "- input: {x: []}", "input x=[]");
    check(HEAD "- dim: {N: 8}\n  batch: B", "dim N=8 | batch B");
    check(HEAD "- declare: {y: 'float32[N, 4]'}", "declare y=float32[N, 4]");
    check(HEAD "- repair: yes\n- fold: false\n- fold\n- repair: {a: 2, b: true}",
          "repair | fold | repair a=2 | repair b");
    check(HEAD "- input: {x: &shape [2], 'in:0': *shape}", "input x=[2] | input in:0=[2]");
    check("---\nversion: '1'\nedits: []\n---\n", "");
}

static void an_error_gives_file_line_and_cause(void **state)
{
    (void)state;
    check("", "!r.yaml:1: a recipe starts with 'version: 1'");
    check("version: 2\nedits: []", "!r.yaml:1: this onnxed reads recipes of version 1, not 2");
    check("version: 1\nedit: []", "!r.yaml:2: unknown key 'edit'");
    check("version: 1\n", "!has no 'edits:'");
    check(HEAD "  batch: 1", "!r.yaml:3: edits must be a list");
    check(HEAD "- batch: 1\n- inputs: {x: [1]}", "!r.yaml:4: unknown key 'inputs'; an edit takes input, dim");
    check(HEAD "- input: {z: [1]}", "!r.yaml:3: no input matches 'z'; the inputs are x and in:0");
    check(HEAD "- input: {x: [?, 3]}", "!write \"?\" or null");
    check(HEAD "- input: {x: [?N, 3]}", "!put it in quotes");
    check(HEAD "- input: {x: [max(a,b)]}", "!split 'max(a' at a comma");
    check(HEAD "- input: x:[1]", "!colon needs a space");
    check(HEAD "- input: {x: [1.5]}", "!r.yaml:3: '1.5' is no size");
    check(HEAD "- input: {x: }", "!a shape must be a list, but is empty");
    check(HEAD "- batch:", "!a dim must be a single value, but is empty");
    check(HEAD "- batch: !!binary a*", "!r.yaml:3: what follows !!binary must be base64");
    check(HEAD "- repair: {a: leave}", "!an answer other than keep");
    check(HEAD "- repair: {a: -1}", "!count from 1");
    check(HEAD "- repair: maybe", "!must be true or false");
    check(HEAD "- input:\n    x: [1]\n    x: [2]", "!r.yaml:5: the key 'x' already stands on line 4");
    check("```yaml\n" HEAD "```", "!Markdown");
    check("version:\u00a0"
          "1\nedits: []",
          "!no-break spaces");
    check(HEAD "\t- batch: 1", "!not tabs");
    check(HEAD "- batch: caf\xe9\n", "!r.yaml:3: ");
    check(HEAD "- batch: 1\n---\nversion: 1", "!r.yaml:5: a second YAML document");
    check(HEAD "- &a [*a]", "!alias of nothing");
}

static void an_edit_that_does_not_fit_names_its_line(void **state)
{
    (void)state;
    Editing editing = editing_open(MODEL, false);
    const char *yaml = HEAD "- dim: {N: 2}\n- dim: {N: 3}";
    Edits edits = {0};
    assert_true(read_edits(&editing, yaml, strlen(yaml), &edits));
    assert_false(document_apply(editing.document, edits.items, edits.count, NULL, &editing.error));
    assert_holds(error_message(&editing.error), "r.yaml:4: no input has a dim named 'N'");
    editing_close(&editing);
}

static void encodings_and_line_endings_do_not_matter(void **state)
{
    (void)state;
    const char *yaml = "version: 1\r\nedits:\r\n  - batch: 8\r\n";
    check("\xef\xbb\xbfversion: 1\r\nedits:\r\n  - batch: 8\r\n", "batch 8");
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        char wide[128] = {0};
        wide[big_endian] = '\xff';
        wide[!big_endian] = '\xfe';
        for (int i = 0; yaml[i]; i++)
            wide[2 + 2 * i + big_endian] = yaml[i];
        check_bytes(wide, 2 + 2 * strlen(yaml), "batch 8");
        check_bytes(wide + 2, 2 * strlen(yaml), "batch 8");
    }
}

static void a_written_recipe_reads_back(void **state)
{
    (void)state;
    const char *all =
        "input in:0=[yes, 'a,b', ?, 0, 'a \"b\"'] | input *[-1]=N + 1 | dim N=7 | batch B | "
        "declare y=seq<int64[N]> | repair Reshape:a b=2 | repair key | repair keep=keep | repair | fold";
    const char *yaml = HEAD
        "- input: {'in:0': ['yes', 'a,b', null, 0, 'a \"b\"'], '*': {-1: N + 1}}\n- dim: {N: 7}\n- batch: B\n"
        "- declare: {y: 'seq<i64[N]>'}\n- repair: {'Reshape:a b': 2, key: true, keep: keep}\n- repair\n- "
        "fold";
    Editing editing = editing_open(MODEL, false);
    Edits edits = {0};
    assert_true(read_edits(&editing, yaml, strlen(yaml), &edits));
    Text text = {.arena = editing.arena};
    recipe_print(&text, edits.items, edits.count);
    check(text_string(&text), all);

    char *name = arena_allocate(editing.arena, 2000, 1);
    memset(name, 'n', 1999);
    text_truncate(&text, 0);
    recipe_print(&text, &(Edit){.kind = EDIT_DIM, .name = name}, 1);
    check(text_string(&text), arena_format(editing.arena, "dim %s=?", name));
    editing_close(&editing);
}

static bool parses(Arena *arena, const Text *text, const char *cause)
{
    Error error = {0};
    bool parsed = tree_parse(arena, "r.yaml", text->items, text->count, &error) != NULL;
    if (!parsed)
        assert_holds(error_message(&error), cause);
    error_clear(&error);
    return parsed;
}

static void depth_and_size_have_limits(void **state)
{
    (void)state;
    Arena *arena = arena_create();
    for (int depth = LIMIT_YAML_DEPTH; depth <= LIMIT_YAML_DEPTH + 1; depth++) {
        Text nested = {.arena = arena}, aliased = {.arena = arena};
        text_append(&aliased, "- &a1 x\n");
        for (int i = 0; i < 2 * depth; i++)
            text_append_char(&nested, i < depth ? '[' : ']');
        for (int i = 2; i <= depth; i++)
            text_format(&aliased, "- &a%d [*a%d]\n", i, i - 1);
        assert_int_equal(parses(arena, &nested, "nested"), depth == LIMIT_YAML_DEPTH);
        assert_int_equal(parses(arena, &aliased, "nested"), depth == LIMIT_YAML_DEPTH);
    }
    Text bomb = {.arena = arena};
    text_append(&bomb, "- &a0 x\n");
    for (int i = 0; i < 12; i++)
        text_format(&bomb, "- &a%d [*a%d, *a%d, *a%d, *a%d, *a%d, *a%d]\n", i + 1, i, i, i, i, i, i);
    assert_false(parses(arena, &bomb, "aliases written out"));

    Text large = {arena, arena_allocate(arena, LIMIT_YAML_BYTES + 1, 1), LIMIT_YAML_BYTES};
    memset(large.items, '#', LIMIT_YAML_BYTES + 1);
    assert_true(parses(arena, &large, ""));
    large.count++;
    assert_false(parses(arena, &large, "too many"));
    arena_destroy(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_edit_has_a_form),
        cmocka_unit_test(an_error_gives_file_line_and_cause),
        cmocka_unit_test(an_edit_that_does_not_fit_names_its_line),
        cmocka_unit_test(encodings_and_line_endings_do_not_matter),
        cmocka_unit_test(a_written_recipe_reads_back),
        cmocka_unit_test(depth_and_size_have_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
