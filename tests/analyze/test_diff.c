/* Each row is two models, and all that diff prints of them. */
#include "report/surgery.h"
#include "tests/file/files.h"

typedef struct {
    const char *first, *second, *lines;
} Row;

static const Analysis *analyse(Files *files, const char *text)
{
    return infer(files->arena, files_view(files, arena_format(files->arena, "%d", files->models.count), text),
                 NULL);
}

static void check_rows(Files *files, const Row *rows, int count)
{
    for (int i = 0; i < count; i++) {
        Diff diff =
            diff_models(files->arena, analyse(files, rows[i].first), NULL, analyse(files, rows[i].second));
        Report report = report_create(files->arena, -1);
        report_diff(&report, &diff);
        assert_string_equal(text_string(&report.pending), rows[i].lines);
    }
}

static void declarations(void **state)
{
    static const Row rows[] = {
        {"input x f32[1]; y = Neg(x); value y f32[1]", "input x f32[N]; y = Neg(x)",
         "~ input x: f32[1] -> f32[N]\n~ shape y: f32[1] -> f32[N]\n- record y: f32[1]\n"},
        {"input x f32; y = Neg(x)", "input u f32; y = Neg(u)", "~ input u, name: x -> u\n"},
        {"input a f32, b f32; output a", "input b f32, a f32; output a, b",
         "~ input b, position: 1 -> 0\n+ output b: ?\n"},
        {"opset 13; metadata k v; input x", "opset 17, my 1; input x",
         "~ model opset: 13 -> 17\n- model metadata k: v\n+ model opset my: 1\n"},
    };
    check_rows(*state, rows, COUNT_OF(rows));
}

static void nodes(void **state)
{
    static const Row rows[] = {
        {"input x; a = Neg(x); b = Abs(x); output a", "input x; b = Abs(x); a = Neg(x); output a", ""},
        {"input x; y = Neg@n(x)", "input x; y = Abs@n(x)", "~ node n, operator: Neg -> Abs\n"},
        {"input x, u; y = Sub(x, u)", "input x, u; y = Sub(u, x)",
         "~ node y, operand 0: x -> u\n~ node y, operand 1: u -> x\n"},
        {"input x; y = Elu(x, alpha=0.1, a=[1], b=u)", "input x; y = Elu(x, b=u, alpha=0.2, c=2)",
         "~ attribute y, alpha: 0.1 -> 0.2\n- attribute y, a: [1]\n+ attribute y, c: 2\n"},
        {"input x; y = Elu(x, a=[0,1,2,3,4,5,6,7,8,9])", "input x; y = Elu(x, a=[0,1,2,3,4,5,6,7,8,0])",
         "~ attribute y, a: [(9 more), 9] -> [(9 more), 0]\n"},
        /* Without names, and with every tensor renamed. */
        {"input x; a = Neg(x); b = Abs(a); y = Neg(b)",
         "input x; p = Neg(x); q = Exp(p); r = Abs(q); y = Neg(r)",
         "~ node p, output 0: a -> p\n+ node q: q = Exp(p)\n~ node r, operand 0: a -> q\n~ node r, output 0: "
         "b -> r\n"},
        /* Two nodes are taken out, and the Neg between them is not mistaken for the first. */
        {"input x; a = Neg(x); b = Abs(a); c = Neg(b); d = Exp(c); y = Sin(d)",
         "input x; p = Abs(x); q = Neg(p); y = Sin(q)",
         "- node a: a = Neg(x)\n- node d: d = Exp(c)\n~ node p, operand 0: a -> x\n~ node p, output 0: b -> "
         "p\n"
         "~ node q, output 0: c -> q\n~ node y, operand 0: d -> q\n"},
        {"input x; y = If@i(x, then_branch={ r = Neg@n(x) })",
         "input x; y = If@i(x, then_branch={ r = Abs@n(x) })",
         "~ node n in i/then_branch, operator: Neg -> Abs\n"},
        {"input x; function l.F(p, k=1) -> (q) { q = Neg(p) }; function l.G() -> () {}",
         "input x; function l.F(p, k=2) -> (q) { q = Neg(p) }",
         "- function l::G: 0 nodes\n~ attribute defaults in l::F, k: 1 -> 2\n"},
    };
    check_rows(*state, rows, COUNT_OF(rows));
}

static void weights(void **state)
{
    static const Row rows[] = {
        {"w = f32[20]{1}", "w = typed f32[20]{1}", ""},
        {"w = [1,256]", "w = [-1,256]", "~ weight w: i64[2] = [1, 256] -> i64[2] = [-1, 256]\n"},
        {"w = f32[20]{0}", "w = sparse(3,4) f32[20]{0.5,-2}",
         "~ weight w: f32[20] -> f32[20], in which 2 of 20 elements differ, by up to 2\n"},
        {"w = f32[9]{1}; y = Neg(w)", "v = f32[9]{1}; y = Neg(v)", "~ weight v, name: w -> v\n"},
        {"y = Constant(value=f32[]{1})", "y = Constant(value=f32[]{2})",
         "~ attribute y, value: f32[] = 1 -> f32[] = 2\n"},
        {"w = external(a) f32[9]", "w = external(b) f32[9]",
         "~ weight w: f32[9] -> f32[9], stored differently\n"},
    };
    check_rows(*state, rows, COUNT_OF(rows));
}

static void what_cannot_be_read_is_said(void **state)
{
    Files *files = *state;
    const Analysis *analysis = analyse(files, "w = external(absent) f32[9]");
    Diff diff = diff_models(files->arena, analysis, NULL, analysis);
    assert_int_equal(diff.differences.count, 0);
    assert_contains(diff.notes.items[0],
                    "1 constant were not compared: external data file absent is missing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILES_TEST(declarations),
        FILES_TEST(nodes),
        FILES_TEST(weights),
        FILES_TEST(what_cannot_be_read_is_said),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
