/* Faults of form: each is an error that --repair cures, after which the model computes what a sound twin
 * does. */
#include <string.h>

#include "tests/document/editing.h"
#include "tests/repair/proof.h"
#include "tests/support/model.h"
#include "tests/support/runtime.h"

#define X "input x f32[2,4]; "
#define Y "; output y"

/* Without ONNX Runtime it shows only that the model is saved without errors. */
static void prove(Editing *editing, const char *twin)
{
    const char *folder = test_folder_create(editing->arena);
    const char *path = arena_format(editing->arena, "%s/m.onnx", folder);
    assert_int_equal(state_blocking_errors(document_state(editing->document)), 0);
    assert_true(document_save(editing->document, path, SHAPES_KEEP, NULL, editing->arena, &(Notes){0},
                              &editing->error));
    const char *failure =
        runtime_absence() ? NULL : proof_failure(editing->arena, &(Proof){BY_TWIN(twin)}, twin, path);
    test_folder_remove(folder);
    if (failure)
        fail_msg("%s: %s", twin, failure);
}

static void each_cure_gives_the_twins_numbers(void **state)
{
    static const char *const cases[][2] = {
        {"opset 18; " X "y = ReduceMean(x, axes=[1])" Y, "opset 17; " X "y = ReduceMean(x, axes=[1])" Y},
        {"opset 13; " X "y = Clip(x, min=0.25)" Y, "opset 10; " X "y = Clip(x, min=0.25)" Y},
        {"opset 13; " X "y = Pad(x, pads=[0,1,0,2], value=3.0)" Y,
         "opset 10; " X "y = Pad(x, pads=[0,1,0,2], value=3.0)" Y},
        {"opset 13; " X "y, i = TopK(x, k=2)" Y, "opset 9; " X "y, i = TopK(x, k=2)" Y},
        {"opset 13; " X "y = Slice(x, starts=[1], ends=[3], axes=[1])" Y,
         "opset 9; " X "y = Slice(x, starts=[1], ends=[3], axes=[1])" Y},
        {"opset 11; " X "y = ReduceSum(x, [1])" Y, "opset 13; " X "y = ReduceSum(x, [1])" Y},
        {"opset 10; " X "y = Clip(x, _, 0.25)" Y, "opset 13; " X "y = Clip(x, _, 0.25)" Y},
        {X "y, z = Split(x, axis=1)" Y, "opset 13; " X "y, z = Split(x, axis=1)" Y},
        {X "y = LeakyRelu(Sub(x, 0.5), alpha=2)" Y, X "y = LeakyRelu(Sub(x, 0.5), alpha=2.0)" Y},
        {X "y = Abs@a(Neg@a(Exp@a_2(Relu@a(x))))" Y, X "y = Abs(Neg(Exp(Relu(x))))" Y},
        {X "function local.F(a) -> (b) { b = Unsqueeze(a, axes=[0]) }; y = local.F(x)" Y,
         X "y = Unsqueeze(x, [0])" Y},
        {X "m = Cast(Greater(x, 0.0), to=f32); value m f16[2,4]; y = Cast(Mul(Cast(x, to=f16), m), to=f32)" Y,
         X "m = Cast(Greater(x, 0.0), to=f16); y = Cast(Mul(Cast(x, to=f16), m), to=f32)" Y},
    };
    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Editing editing = editing_open(cases[i][0], false);
        const State *before = document_state(editing.document);
        assert_true(state_blocking_errors(before) > 0);
        assert_true(before->analysis->findings.items[0].repairable);
        assert_true(editing_apply(&editing, "repair"));
        prove(&editing, cases[i][1]);
        editing_close(&editing);
    }
}

static void a_baked_size_behind_the_fault_is_repaired_too(void **state)
{
    (void)state;
    Editing editing = editing_open(
        "input x f32[1,4]; y = Reshape(Unsqueeze(x, axes=[1]), [1,2,2]); output y f32[1,2,2]", false);
    assert_true(editing_apply(&editing, "batch 3 | repair"));
    prove(&editing, "input x f32[3,4]; y = Reshape(x, [3,2,2])" Y);
    editing_close(&editing);
}

static void what_has_no_single_cure_stays_an_error(void **state)
{
    static const char *const models[] = {
        "opset 11; input x f32[1,4], axes i64[1]; Squeeze(x, axes)",
        "opset 9; " X "Slice(x, [0], [4], [1], [2])",
        "opset 13; " X "Unsqueeze(x, [1], axes=[0])",
        X "Softmax(x, axis=1.5)",
        X "Mul(Cast(x, to=f16), Cast(Greater(x, 0.0), to=f32))",
    };
    (void)state;
    for (int i = 0; i < COUNT_OF(models); i++) {
        Editing editing = editing_open(models[i], false);
        assert_true(editing_apply(&editing, "repair"));
        assert_int_equal(document_state(editing.document)->repairs.count, 0);
        assert_int_equal(state_blocking_errors(document_state(editing.document)), 1);
        editing_close(&editing);
    }
}

#define RANK_CONFLICT(dims, z)                                               \
    "input c bool[], x f32[" dims "]; z = " z                                \
    "; y = If(c, then_branch={t = Gemm(z, weight f32[3,2]); output t f32}, " \
    "else_branch={e = Neg(x); output e f32}); output y f32"
#define BY_WIDTH                                                                                             \
    "If(Equal(Gather(Shape(x), 1), 3), then_branch={u = Unsqueeze(x, [0]); output u f32}, else_branch={v = " \
    "Neg(x); output v f32})"

static void a_conflict_in_an_undecided_branch_is_an_error_if_the_runtime_refuses_it(void **state)
{
    static const struct {
        const char *model;
        bool loads;
    } cases[] = {{RANK_CONFLICT("N,3", "Unsqueeze(x, [0])"), false},
                 {RANK_CONFLICT("2,3", BY_WIDTH), false},
                 {RANK_CONFLICT("N,3", BY_WIDTH), true}};
    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Editing editing = editing_open(cases[i].model, false);
        assert_int_equal(state_blocking_errors(document_state(editing.document)), !cases[i].loads);
        if (!runtime_absence()) {
            Runner *runner = runner_from_text(editing.arena, cases[i].model);
            assert_int_equal(!runner->error, cases[i].loads);
            runner_close(runner);
        }
        editing_close(&editing);
    }
}

/* The Unsqueeze shows that the opset was changed by hand, and the Softmax may mean what it did before. */
static void an_operator_whose_meaning_changed_is_asked_about(void **state)
{
    static const struct {
        const char *model;
        int errors;
    } cases[] = {
        {"opset 13; " X "Softmax(Unsqueeze(x, axes=[0]))", 1},
        {"opset 13; " X "LogSoftmax(Unsqueeze(x, axes=[0]), axis=1)", 1},
        {"opset 11; " X "Softmax(Unsqueeze(x, [0]), axis=1)", 1},
        {"opset 16; " X "RoiAlign(Unsqueeze(x, axes=[0,1]), f32[1,4], i64{0})", 1},
        {"opset 20; input x f32[2,4,4]; DFT(Unsqueeze(x, axes=[3]))", 1},
        {"opset 13; " X "Softmax(Unsqueeze(x, axes=[0]), axis=2)", 0},
        {"opset 13; " X "Softmax(Unsqueeze(x, axes=[2]), axis=1)", 0},
        {"opset 13; " X "Softmax(Unsqueeze(x, axes=[1]))", 0},
        {"opset 12; " X "Softmax(Clip(Unsqueeze(x, axes=[0]), min=0.25))", 0},
        {"opset 13; " X "Softmax(Elu(Unsqueeze(x, [0]), alpha=1), axis=1)", 0},
    };
    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Editing editing = editing_open(cases[i].model, false);
        assert_true(editing_apply(&editing, "repair"));
        assert_int_equal(state_blocking_errors(document_state(editing.document)), cases[i].errors);
        assert_true(editing_apply(&editing, "repair form:opset=keep"));
        assert_int_equal(state_blocking_errors(document_state(editing.document)), 0);
        editing_close(&editing);
    }
}

static void one_cure_can_be_chosen_by_its_key(void **state)
{
    Editing editing = editing_open(X "Elu@b(Elu@a(x, alpha=1), alpha=2)", false);
    (void)state;
    assert_false(editing_apply(&editing, "repair form:c"));
    assert_true(editing_apply(&editing, "repair form:b"));
    const State *after = document_state(editing.document);
    assert_int_equal(state_blocking_errors(after), 1);
    assert_holds(after->analysis->findings.items[0].message, "Elu a:");
    editing_close(&editing);
}

static void the_ir_version_is_lowered_only_as_far_as_the_content_allows(void **state)
{
    static const EditCase cases[] = {
        {"opset 17; " X "Relu(x)", "ir-version 8", "x f32[2, 4]"},
        {"ir 3; opset 0; " X "Relu(x)", "ir-version 7", "!imports no opset, which needs 3 or earlier"},
        {"opset 17; " X "Relu(x)", "ir-version 7", "!ai.onnx opset 17, which needs 8 or later"},
        {"opset 13; input x int4[2]; output x int4[2]", "ir-version 9", "!the element type int4"},
        {"opset 13; function local.F(a) -> (b) { b = Neg(a) }; " X "local.F(x)", "ir-version 7",
         "!local function F"},
        {"opset 8; " X "Add(x, 1.0)", "ir-version 3", "!the initializer"},
        {"ir 14; opset 99; " X "Relu(x)", "ir-version 13", "!opset 99, which is not known"},
        {"ir 6; " X "Relu(x)", "ir-version 7", "x f32[2, 4]"},
        {X "Relu(x)", "ir-version 99", "!the latest is 13"},
        {X "Relu(x)", "ir-version 8.5", "!a whole number"},
    };
    (void)state;
    check_edit_cases(cases, COUNT_OF(cases), false);
}

static void a_cast_output_inside_a_gelu_is_foreseen(void **state)
{
    Editing editing = editing_open(X "h = Mul(x, 0.5); t = Tanh(Mul(Add(x, Mul(Pow(x, 3.0), 0.044715)), "
                                     "0.7978846)); y = Mul(h, Add(t, 1.0))" Y,
                                   false);
    (void)state;
    assert_true(editing_apply(&editing, "add-output h"));
    assert_int_equal(state_blocking_errors(document_state(editing.document)), 0);
    assert_true(editing_apply(&editing, "cast h=float16"));
    assert_int_equal(state_blocking_errors(document_state(editing.document)), 1);
    assert_holds(document_state(editing.document)->analysis->findings.items[0].message, "part of a GELU");
    editing_close(&editing);
}

#define UNDECIDED(width, branch)                                                                \
    "input x f32[2,2], v f32[" width "]; w = weight f32[" width "]; c = Greater(Det(x), -1.0);" \
    "r = If(c, then_branch={" branch "}, else_branch={Abs(v)})"

static void an_if_that_loses_a_constant_once_an_input_is_bound_is_an_error(void **state)
{
    static const struct {
        const char *model;
        int errors;
    } cases[] = {
        {UNDECIDED("32", "Neg(w)") "; Add(r, v)", 1},
        {UNDECIDED("32", "Add(Neg(w), v)"), 1},
        {UNDECIDED("32", "Add(weight f32[32], v)"), 1},
        {UNDECIDED("32", "Add(Cast(NonZero(w), to=f32), v)"), 1},
        {UNDECIDED("31", "Add(Neg(w), v)"), 0},
        {UNDECIDED("32", "Add(w, v)"), 0},
        {UNDECIDED("32", "Add(ReduceSum(Neg(w)), v)"), 0},
        /* The second condition comes out of an If that is inlined first. */
        {"input x f32[2,2], v f32[32]; d = Det(x);"
         "c = If(Greater(d, -1.0), then_branch={Less(d, 1.0)}, else_branch={Less(d, 2.0)});"
         "If(c, then_branch={Add(weight f32[32], v)}, else_branch={Abs(v)})",
         1},
    };
    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Editing editing = editing_open(cases[i].model, false);
        assert_int_equal(document_state(editing.document)->analysis->findings.count, 0);
        assert_true(editing_apply(&editing, "bind x=1"));
        const State *bound = document_state(editing.document);
        assert_int_equal(bound->analysis->findings.count, cases[i].errors);
        assert_int_equal(state_blocking_errors(bound), cases[i].errors);
        if (cases[i].errors)
            assert_holds(bound->analysis->findings.items[0].message, "depends on no input");
        editing_close(&editing);
    }
}

static void a_decided_if_that_would_give_wrong_numbers_is_an_error(void **state)
{
    Editing editing = editing_open("input c bool[], v f32[32]; w = weight f32[32];"
                                   "Add(Abs(If(c, then_branch={Neg(w)}, else_branch={Abs(v)})), v)",
                                   false);
    (void)state;
    assert_true(editing_apply(&editing, "bind c=true"));
    const State *bound = document_state(editing.document);
    assert_int_equal(state_blocking_errors(bound), 1);
    assert_holds(bound->analysis->findings.items[0].message, "may compute wrong numbers");
    editing_close(&editing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_cure_gives_the_twins_numbers),
        cmocka_unit_test(a_baked_size_behind_the_fault_is_repaired_too),
        cmocka_unit_test(what_has_no_single_cure_stays_an_error),
        cmocka_unit_test(a_decided_if_that_would_give_wrong_numbers_is_an_error),
        cmocka_unit_test(an_if_that_loses_a_constant_once_an_input_is_bound_is_an_error),
        cmocka_unit_test(a_conflict_in_an_undecided_branch_is_an_error_if_the_runtime_refuses_it),
        cmocka_unit_test(an_operator_whose_meaning_changed_is_asked_about),
        cmocka_unit_test(one_cure_can_be_chosen_by_its_key),
        cmocka_unit_test(the_ir_version_is_lowered_only_as_far_as_the_content_allows),
        cmocka_unit_test(a_cast_output_inside_a_gelu_is_foreseen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
