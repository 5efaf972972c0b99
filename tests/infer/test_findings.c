/* What inference finds in a whole model: each code, its severity, and one finding for one cause. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "file/load.h"
#include "infer/analysis.h"
#include "tests/support/model.h"

/* `expected` lists severity and code of every finding; `words` stand in the last one's message. */
static void check(const char *text, const char *expected, const char *words)
{
    Model *model = model_from_text(text);
    const Findings *findings = &infer(model->arena, view_create(model->arena, model), NULL)->findings;
    Text actual = {.arena = model->arena};
    const char *message = "";
    for (int i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        text_format(&actual, "%s%s %s", i ? ", " : "", severity_name(finding->severity),
                    finding_code_name(finding->code));
        message = finding->message;
    }
    assert_string_equal(text_string(&actual), expected);
    if (!strstr(message, words))
        assert_string_equal(message, words);
    model_close(model);
}

static void a_conflict_names_node_axes_sizes_and_operands(void **state)
{
    (void)state;
    check("input a f32[2,28], b f32[2,12], c f32[2,35]; ab = Concat(a, b, axis=1); Add@sum(ab, c)",
          "error shape-conflict",
          "Add sum: the sizes must be equal or 1 to broadcast, but ab[1] is 40 (from a[1] = 28, b[1] = 12) "
          "and c[1] is 35. Operands: ab f32[2, 40], c f32[2, 35]");
    check("input table f32[64,8], ids i64[300]; Gather@rows(table, Range(0, Size(ids), 1))",
          "error shape-conflict",
          "the greatest index must be below the size of the axis: 299 (from ids[0] = 300) against 64 "
          "(table[0])");
    check("input a f32[2], b i64[2]; Add@sum(a, b)", "error type-conflict", "a is float32 and b is int64");
}

static void one_cause_gives_one_finding(void **state)
{
    (void)state;
    check("y = Add(f32[2], f32[3]); Reshape(Relu(y), [7])", "error shape-conflict", "Add");
    check("input x f32[1,5]; w = f32[4,4]; q = MatMul(x, w); k = MatMul(x, w); v = MatMul(x, w); output q, "
          "k, v",
          "error shape-conflict", "2 more nodes");
    check("function local.F(a) -> (b) { b = Squeeze(a, [0]) }; p = local.F(f32[2]); q = local.F(f32[3]); "
          "output p, q",
          "error shape-conflict", "called by");
    check("y = Add(f64[2], f32[2]); output y f32[2]", "error type-conflict", "Add");
    check("a = Relu(f32[4]); b = Relu(a); value a f32[1]; output b f32[1]", "error declared-mismatch",
          "a is recorded");
}

static void independent_causes_are_all_reported(void **state)
{
    (void)state;
    check("w = f32[4,4]; p = MatMul(f32[1,5], w); q = MatMul(f32[1,5], w); output p, q",
          "error shape-conflict, error shape-conflict", "in1");
    check("p = Add(f32[2], f32[3]); q = Reshape(p, [2,3]); Concat(q, f32[1,4], axis=0)",
          "error shape-conflict, error shape-conflict", "Concat");
}

static void records_are_claims(void **state)
{
    (void)state;
    check("y = Relu(f32[2,3]); output y f32[2,4]", "error declared-mismatch",
          "declared as f32[2, 4], but the graph makes it f32[2, 3]");
    check("y = Relu(f32[2,3]); output y f32[6]", "error declared-mismatch", "f32[6]");
    check("y = Relu(f32[2,3]); output y f16[2,3]", "error declared-mismatch", "f16");
    check("y = Relu(f32[N,3]); output y f32[1,M]", "", "");
    check("y = Relu(f32[2,3]); output y f32[-1,3]", "", "");
}

static void records_in_a_subgraph_are_claims(void **state)
{
    (void)state;
    check("Loop(i64[], _, f32[2], body={ input i i64[], go bool[], v f32[3]; w = Relu(v); output go, w })",
          "error declared-mismatch", "v is declared");
    check("Loop(i64[], _, f32[2], body={ input i i64[], go bool[], v; w = Relu(v); output go, w f32[3] })",
          "error declared-mismatch", "w is declared");
    check("If(bool[], then_branch={ a = Relu(x); value a f32[3]; Abs(a) }, else_branch={ Abs(x) }); input x "
          "f32[2]",
          "error declared-mismatch", "a is recorded");
    check("If(bool[], then_branch={ a = Relu(x); value a f32[3]; Abs(a) }, else_branch={ Abs(x) }); input x "
          "f32[N]",
          "warning irregular-graph", "believes such a record");
}

static void broken_graphs_are_malformed(void **state)
{
    (void)state;
    check("a = Relu(ghost); b = Add(a, ghost)", "error malformed-graph", "ghost");
    check("a = Relu(b); b = Relu(a)", "error malformed-graph", "cycle");
    check("input x f32[2]; a = Relu(x); a = Neg(x)", "error malformed-graph", "second time");
    check("Gather(f32[2])", "error malformed-graph", "operand 1 is missing");
    check("Cast(f32[2])", "error malformed-graph", "to");
}

static void what_a_runtime_accepts_is_irregular(void **state)
{
    (void)state;
    check("input x f32[2]; b = Relu(a); a = Relu(x); output b", "warning irregular-graph", "unsorted");
    check("c = Constant(value_int=1); c = Constant(value_int=1)", "warning irregular-graph",
          "the same value");
    check("c = Constant(value_int=1); c = Constant(value_int=2)", "warning irregular-graph", "another value");
    check("Relu(f32[2]); value gone f32[2], lost f32[2]", "warning irregular-graph", "1 more");
    check("Conv(f32[1,3,8], f32[4,3,1], f32[3])", "warning irregular-graph", "bias");
}

static void dead_branches_are_errors_only_if_seen_on_loading(void **state)
{
    (void)state;
    check("input x f32[2]; If(Equal(Size(x), 1), then_branch={Squeeze(x, [0])}, else_branch={Relu(x)})",
          "error dead-branch", "never runs");
    check("y = Expand(f32[1], Shape(f32[2])); If(bool{0}, then_branch={Squeeze(y, [0])}, "
          "else_branch={Relu(y)})",
          "warning dead-branch", "never runs");
    check("input x f32[2]; If(bool[], then_branch={Squeeze(x, [0])}, else_branch={Relu(x)})",
          "error dead-branch", "may not run");
    check("input x f32[2]; If(bool[], then_branch={Reshape(x, [3])}, else_branch={Relu(x)})",
          "warning dead-branch", "if it runs");
    check("input x f32[2]; If(bool[], then_branch={Squeeze(x, [0])}, else_branch={Reshape(x, [3])})",
          "error shape-conflict, error shape-conflict", "Reshape");
}

static void odd_inputs_are_warnings(void **state)
{
    (void)state;
    check("input x f32; Relu(x)", "warning undeclared-input", "x has no shape");
    check("input x f32[-1,-1]; Relu(x)", "warning negative-dim", "x[0] is -1");
    check("input x f32[2,None]; Relu(x)", "warning placeholder-name", "x[1]");
    check("input x f32[0]; Relu(x)", "warning zero-dim", "x[0] is 0");
}

static void gaps_are_warnings(void **state)
{
    (void)state;
    check("my.Plugin(my.Plugin(f32[2]))", "warning unknown-operator", "my.Plugin");
    check("w = external(\"absent.bin\", 0) f32[4]; Add(f32[4], w)", "warning missing-data", "absent.bin");
    check("t = external(\"absent.bin\", 0) i64[2]; Reshape(f32[4], t)",
          "error external-operand, warning missing-data", "absent.bin");
}

static bool first_size_is_assumed(const char *text)
{
    Model *model = model_from_text(text);
    const Analysis *analysis = infer(model->arena, view_create(model->arena, model), NULL);
    const Fact *fact = analysis_fact(analysis, NULL, model->scopes.items[MAIN_SCOPE].outputs.items[0].tensor);
    assert_true(fact->shape.rank > 0 && dim_is(fact->shape.sizes[0].dim, 1));
    bool assumed = size_is_assumed(fact->shape.sizes[0]);
    model_close(model);
    return assumed;
}

static void a_number_that_is_false_for_an_empty_input_is_marked(void **state)
{
    (void)state;
    assert_true(first_size_is_assumed("Slice(f32[N], [-1], [2147483647])"));
    assert_true(first_size_is_assumed("Slice(f32[N], [-2147483648], [-2147483648], [0], [-1])"));
    assert_true(first_size_is_assumed(
        "Loop(Size(f32[T]), _, f32[5], body={input i, go, v; w = ReduceSum(v); output go, w})"));
    assert_false(
        first_size_is_assumed("Loop(900, _, f32[5], body={input i, go, v; w = ReduceSum(v); output go, w})"));
    assert_false(first_size_is_assumed("Slice(Pad(f32[N], [1,0]), [-1], [2147483647])"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_conflict_names_node_axes_sizes_and_operands),
        cmocka_unit_test(one_cause_gives_one_finding),
        cmocka_unit_test(independent_causes_are_all_reported),
        cmocka_unit_test(records_are_claims),
        cmocka_unit_test(records_in_a_subgraph_are_claims),
        cmocka_unit_test(broken_graphs_are_malformed),
        cmocka_unit_test(what_a_runtime_accepts_is_irregular),
        cmocka_unit_test(dead_branches_are_errors_only_if_seen_on_loading),
        cmocka_unit_test(odd_inputs_are_warnings),
        cmocka_unit_test(gaps_are_warnings),
        cmocka_unit_test(a_number_that_is_false_for_an_empty_input_is_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
