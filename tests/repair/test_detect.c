/* What is reported of baked sizes before any repair is made. */
#include "tests/repair/outcome.h"

static const char *errors(Editing *editing)
{
    return errors_of(editing->arena, document_state(editing->document));
}

static void sizes_that_would_run_wrongly_are_errors(void **state)
{
    (void)state;
    static const Row rows[] = {
        {"y = Reshape(f32[1,16], [1,-1])", "batch 4", "baked-dim@y+"},
        {"y = Reshape(f32[1,7,8], [1,7,-1,4])", "batch N", "baked-dim@y+"},
        {"y = Resize(f32[1,2,4,4], _, _, [1,2,8,8])", "batch 4", "baked-dim@y+"},
        {"s = Slice(f32[1,7], [0,0], [1,7]); Add(s, in0)", "batch 4", "baked-dim@s+"},
        {"y = Expand(f32[2,3], [2,3])", "batch 1", "baked-dim@y+"},
        {"y = Flatten(f32[1,2,3], axis=0)", "batch 4", "baked-dim@y+"},
        {"y = GatherND(f32[1,3], i64[2,2]{0,1,0,2})", "batch 4", "baked-dim@y"},
        {"y = Gather(Reshape(f32[2,3], [-1]), ArgMax(weight f32[2,6], axis=1))", "batch 4", "baked-dim@y"},
        {"y, k, v = com.microsoft.GroupQueryAttention(f32[1,8,48], _, _, _, _, i32[1], i32[]{8}, "
         "num_heads=1, kv_num_heads=1)",
         "input in0=[1,5,48]", "baked-dim@y"},
        {"y = Add(f32[1,4], weight f32[3,4])", "batch N", "baked-dim@y"},
        {"y = Gather(f32[1,4], [3,1,2,0], axis=1)", "input [1,9]", "baked-dim@y"},
        {"s = Squeeze(f32[1,7], [0]); y = Softmax(s)", "batch N", "baked-dim@y pinned-dim@s+"},
    };
    check_rows(rows, COUNT_OF(rows), errors);
}

static void one_cause_gives_one_finding(void **state)
{
    (void)state;
    static const Row rows[] = {
        {"y = Reshape(f32[1,16], [1,16])", "batch 4", "shape-conflict@y+"},
        {"y = Reshape(f32[1,16], [1,16])", "batch N", "pinned-dim@y+"},
        {"c = Concat(f32[1,4], weight f32[1,4], axis=0); Gemm(c, weight f32[4,2])", "input [1,7]",
         "shape-conflict@c"},
        {"r = Reshape(f32[1,16], [1,-1]); Gemm(r, weight f32[16,2])", "batch 4", "baked-dim@r+"},
        {"w = f32[1,5]; a = Add(f32[1,5], w); Reshape(Mul(in0, w), [5,1])", "input [1,9] | repair",
         "shape-conflict@a"},
        {"r = Reshape(f32[1,2,3], [1,6]); y = Gemm(r, weight f32[6,2])", "input [1,2,4]",
         "baked-dim@y shape-conflict@r+"},
    };
    check_rows(rows, COUNT_OF(rows), errors);
}

static void a_graph_that_follows_its_input_raises_no_alarm(void **state)
{
    (void)state;
    static const Row rows[] = {
        {"Reshape(f32[1,4,4], [0,-1])", "batch 4", ""},
        {"Reshape(f32[1,4,4], Concat(Shape(in0, end=1), [-1], axis=0))", "batch N", ""},
        {"Add(f32[1,4], weight f32[1,4])", "batch N", ""},
        {"Gather(f32[1,7,4], 0, axis=1)", "input [N,T,4]", ""},
        {"Slice(f32[1,7], [1], [-1], [1])", "input [N,T]", ""},
        {"Reshape(Concat(f32[1,1], in0, axis=0), [-1,2])", "batch 3", ""},
        {"Expand(f32[2,1,4], [1,2,4])", "batch 3", ""},
        {"Reshape(f32[N,16], [1,-1])", "dim N=4", ""},
        {"Reshape(f32[N,16], [1,16])", "", ""},
        {"input x f32[1,4]; If(bool[]{1}, then_branch={Relu(x)}, else_branch={Reshape(x, [1,-1])})",
         "batch 3", ""},
    };
    check_rows(rows, COUNT_OF(rows), errors);
}

static const char *words_for(Editing *editing, const char *commands)
{
    assert_true(!commands[0] || editing_apply(editing, commands));
    const State *state = document_state(editing->document);
    Text text = {.arena = editing->arena};
    for (int i = 0; i < state->analysis->findings.count; i++)
        text_append(&text, state->analysis->findings.items[i].message);
    for (int i = 0; i < state->notes.count; i++)
        text_append(&text, state->notes.items[i]);
    return text_string(&text);
}

static void what_cannot_be_repaired_or_checked_is_said(void **state)
{
    (void)state;
    static const Row rows[] = {
        {"pos = f32[1,5,4]; Add(f32[1,5,4], pos)", "input [1,9,4]", "pos is a learned weight"},
        {"Reshape(f32[1,16], [1,-1])", "batch 4", "its target [1, -1] still assumes that in0[0] is 1"},
        {"t = Relu(f32[N,3]); value t f32[1,3]; Shape(t)", "",
         "t is recorded as f32[1, 3], but the graph makes it f32[N, 3]; ONNX Runtime's optimiser"},
        {"y = ReduceMean(f32[1,16])", "batch 4", "ReduceMean y: it combines values along in0[0]"},
        {"v = vendor.Plugin(f32[1,16]); Reshape(v, [1,16])", "batch 4",
         "in0[0] cannot be followed past Plugin v"},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        Editing editing = editing_open(rows[i].model, false);
        assert_holds(words_for(&editing, rows[i].commands), rows[i].expected);
        editing_close(&editing);
    }
}

static void a_repair_that_would_fail_is_no_error_of_a_sound_model(void **state)
{
    (void)state;
    Editing editing = editing_open("y = QuantizeLinear(f32[B,I,8], f32[3]{1}, i8[3])", false);
    const Findings *findings = &document_state(editing.document)->analysis->findings;
    assert_int_equal(findings->count, 1);
    assert_int_equal(findings->items[0].severity, SEVERITY_WARNING);
    assert_false(findings->items[0].repairable);
    editing_close(&editing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_that_would_run_wrongly_are_errors),
        cmocka_unit_test(one_cause_gives_one_finding),
        cmocka_unit_test(a_graph_that_follows_its_input_raises_no_alarm),
        cmocka_unit_test(a_repair_that_would_fail_is_no_error_of_a_sound_model),
        cmocka_unit_test(what_cannot_be_repaired_or_checked_is_said),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
