/* What info, shapes and check print, as text and as JSON. */
#include <string.h>

#include "base/text.h"
#include "tests/cli/shell.h"

#define MODEL                                                                                               \
    "producer maker \"1.0\"; metadata note \"one\\ntwo\"; input x f32[N,\"a b\",?], u f16; w = f32[4]; "    \
    "y = Concat(x, x, axis=1); s = Shape(y); q = SequenceConstruct(w); z = my.Plugin@plug(u); output y, z " \
    "f32[2]"

static void info(void **state)
{
    shell_write_model(*state, "m.onnx", MODEL);
    assert_string_equal(shell_run(*state, "onnxed info m.onnx").out,
                        "m.onnx\n"
                        "  producer    maker 1.0\n"
                        "  versions    IR 10, ai.onnx 21, my 1\n"
                        "  nodes       4\n"
                        "  parameters  4 in 16 bytes\n"
                        "  metadata    note: one...\n"
                        "Inputs\n"
                        "  x  float32  [N, a b, ?]\n"
                        "  u  float16  ?\n"
                        "Outputs\n"
                        "  y  float32  [N, 2*`a b`, ?]\n"
                        "  z  float32  [2]\n"
                        "Operators\n"
                        "  1 Concat, 1 SequenceConstruct, 1 Shape, 1 my::Plugin\n"
                        "Findings\n"
                        "  0 errors, 2 warnings; `onnxed check` lists them\n");
    shell_expect(*state, "onnxed info --json m.onnx", 0, "\"parameters\": 4,\n", NULL);
    shell_expect(*state, "onnxed info --json m.onnx", 0, "{\"key\": \"note\", \"value\": \"one\\u000atwo\"}",
                 NULL);
}

static void shapes_as_text(void **state)
{
    shell_write_model(*state, "m.onnx", MODEL);
    assert_string_equal(shell_run(*state, "onnxed shapes m.onnx").out,
                        "x  input              float32  [N, a b, ?]\n"
                        "u  input              float16  ?\n"
                        "w  initializer        float32  [4]\n"
                        "y  Concat             float32  [N, 2*`a b`, ?]\n"
                        "s  Shape              int64    [3]              = [N, 2*`a b`, ?]\n"
                        "q  SequenceConstruct           seq<f32[4]>\n"
                        "z  Plugin             float32  [2]              recorded\n");
    shell_expect(*state, "onnxed shapes --column-major m.onnx", 0, "[?, a b, N]", NULL);
}

static void shapes_as_json(void **state)
{
    shell_write_model(*state, "m.onnx", MODEL);
    assert_string_equal(
        shell_run(*state, "onnxed shapes --json --column-major --declare z=i64[] m.onnx | tr '\"' \"'\"").out,
        "{\n  'tensors': [\n"
        "    {'name': 'x', 'graph': '', 'type': 'float32', 'shape': ['N', 'a b', null]},\n"
        "    {'name': 'u', 'graph': '', 'type': 'float16', 'shape': null},\n"
        "    {'name': 'w', 'graph': '', 'type': 'float32', 'shape': [4]},\n"
        "    {'name': 'y', 'graph': '', 'type': 'float32', 'shape': ['N', '2*`a b`', null]},\n"
        "    {'name': 's', 'graph': '', 'type': 'int64', 'shape': [3]},\n"
        "    {'name': 'q', 'graph': '', 'type': null, 'shape': null, 'kind': 'sequence', "
        "'item': {'type': 'float32', 'shape': [4]}},\n"
        "    {'name': 'z', 'graph': '', 'type': 'int64', 'shape': [], 'basis': 'asserted'}\n"
        "  ]\n}\n");
}

static void subgraphs_have_a_path(void **state)
{
    shell_write_model(
        *state, "m.onnx",
        "input x f32[2], c bool[]; If@pick(c, then_branch={p = Relu(x)}, else_branch={p = Neg(x)})");
    shell_expect(*state, "onnxed shapes m.onnx", 0, "\npick/else_branch\n  p  Neg  float32  [2]\n", NULL);
    shell_expect(*state, "onnxed shapes --json m.onnx", 0,
                 "{\"name\": \"p\", \"graph\": \"pick/then_branch\"", NULL);
}

static void findings_as_json(void **state)
{
    shell_write_model(*state, "m.onnx", "input a f32[2], b f32[3]; y = Add@sum(a, b)");
    shell_expect(
        *state, "onnxed check --json m.onnx", 1,
        "{\"severity\": \"error\", \"code\": \"shape-conflict\", \"node\": \"sum\", \"tensor\": null", NULL);
    shell_expect(*state, "onnxed check --json -i b=2 m.onnx", 0, "\"findings\": []", "cannot be recognised");
}

static void an_unknown_operator_asks_for_a_declaration(void **state)
{
    shell_write_model(*state, "m.onnx", "input x f32[2], n i64[]; boxes = my.Plugin(x); output boxes f32");
    shell_expect(*state, "onnxed check m.onnx", 0, "  fix: --declare 'boxes=TYPE[DIMS]'\n", NULL);
    shell_expect(*state, "onnxed check --declare boxes=f32[4] m.onnx | grep fix:", 1, NULL, NULL);
    shell_expect(*state, "onnxed shapes m.onnx", 0, "n      input   int64    []\n", NULL);
    shell_write_model(*state, "m.onnx", "input x f32[2]; \"a=$b\" = my.Plugin(x); y = Relu(\"a=$b\")");
    shell_expect(*state,
                 "hint=$(onnxed extract --from 'a=$b' --to y -o p.onnx m.onnx 2>&1 | sed 's/.*with //; "
                 "s/TYPE.DIMS./f32[2]/');"
                 "eval \"onnxed shapes $hint m.onnx\" | grep '^y'",
                 0, "[2]", NULL);
}

static void a_long_run_of_findings_is_cut_short(void **state)
{
    const Shell *shell = *state;
    Text model = {.arena = shell->arena};
    for (int i = 0; i < 50; i++)
        text_format(&model, "input x%d f32; ", i);
    shell_write_model(shell, "m.onnx", arena_format(shell->arena, "%s Relu(x0)", text_string(&model)));
    shell_expect(shell, "onnxed check m.onnx", 0,
                 "44 more of undeclared-input; --json lists them all\n0 errors, 50 warnings", NULL);
    shell_expect(shell, "onnxed check --json m.onnx | grep -c undeclared-input", 0, "50\n", NULL);
}

static void a_printed_fix_works_when_pasted(void **state)
{
    shell_write_model(*state, "m.onnx", "input \"it's $x\" f32[\"a $(touch made)\",3]; Relu(\"it's $x\")");
    shell_expect(*state,
                 "fix=$(onnxed check --target static m.onnx | sed -n 's/^  fix: //p'); "
                 "eval \"onnxed check --target static $fix m.onnx\" && test ! -e made",
                 0, "0 errors", NULL);
}

static void names_stay_text(void **state)
{
    static const char *const commands[] = {"info",
                                           "shapes",
                                           "check",
                                           "info --json",
                                           "shapes --json",
                                           "check --json",
                                           "check -i z=1",
                                           "edit --batch 3 -o out.onnx",
                                           "edit --force --json -o out.onnx"};
    const Shell *shell = *state;
    shell_write_model(
        shell, "m.onnx",
        "producer \"\\x1b[2J\" \"\\xff\"; input \"\\x1b]0;\\x07\\xff\\x00\" f32[2,\"\\xe2\\x80\\xae\\n\"]; "
        "\"\\x9b\\r\" = Add@\"\\x1b\"(\"\\x1b]0;\\x07\\xff\\x00\", weight f32[7,1])");
    for (int i = 0; i < COUNT_OF(commands); i++) {
        const char *out =
            shell_run(shell, arena_format(shell->arena, "onnxed %s m.onnx 2>&1", commands[i])).out;
        assert_non_null(strstr(out, "1b]0;"));
        for (; *out; out++)
            assert_true(*out == '\n' || (*out >= ' ' && *out <= '~'));
    }
}

static void wide_characters_line_up(void **state)
{
    shell_write_model(*state, "m.onnx", "input \"\u5165\u529b\" f32[1]; abc = Relu(\"\u5165\u529b\")");
    shell_expect(*state, "onnxed shapes m.onnx", 0,
                 "\u5165\u529b  input  float32  [1]\nabc   Relu   float32  [1]\n", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(info),
        SHELL_TEST(shapes_as_text),
        SHELL_TEST(shapes_as_json),
        SHELL_TEST(subgraphs_have_a_path),
        SHELL_TEST(findings_as_json),
        SHELL_TEST(an_unknown_operator_asks_for_a_declaration),
        SHELL_TEST(a_long_run_of_findings_is_cut_short),
        SHELL_TEST(a_printed_fix_works_when_pasted),
        SHELL_TEST(names_stay_text),
        SHELL_TEST(wide_characters_line_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
