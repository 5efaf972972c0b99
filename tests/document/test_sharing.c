/* A state that shares facts with earlier ones must say exactly what one built by itself says. */
#include <string.h>

#include "document/shape_counts.h"
#include "tests/document/editing.h"
#include "tests/support/model.h"

/* Towers that meet only in places, with requirements, lower bounds, constants, a plugin and an If. */
#define TOWERS                                                                                            \
    "input a f32[N,1,H], b f32[N,H], c f32[1,6], d f32[?,4], e i64[S], k bool[]\n"                        \
    "p = Relu(Conv(a, weight f32[2,1,5])); q = Neg(Slice(b, [0], [3], [1]))\n"                            \
    "r = Gemm(Reshape(Relu(c), [1,6]), weight f32[6,2]); s = vendor.Plugin(Neg(d))\n"                     \
    "t = Add(Slice(weight f32[9], [0], Shape(e)), Cast(e, to=f32)); u = Concat(q, Relu(b), axis=1)\n"     \
    "v = If(k, then_branch={Neg(r)}, else_branch={Relu(r)}); w = Add(ReduceSum(p, [2], keepdims=0), r)\n" \
    "output p, u, s, t, v, w"

static const char *const EDITS[] = {
    "input a=[N,1,H]", "input a=[N,1,3]",      "input a=[2,1,W]", "input b=[N,H]",
    "input b=[N,2]",   "input c=[1,6]",        "input c=[N,6]",   "input c=[3,6]",
    "input c=[1,8]",   "input d=[?,4]",        "input d=[5,4]",   "input e=[S]",
    "input e=[12]",    "declare s=float32[7]", "repair",          "fold",
    "cast c=f16",      "cast w=f16",           "metadata note=6", "batch B",
    "rename d=data",   "add-output q"};

static const char *describe(Arena *arena, const State *state)
{
    Text text = {.arena = arena};
    for (TensorId id = 0; id < state->view->tensors.count; id++) {
        if (view_tensor(state->view, id)->removed)
            continue;
        const Fact *fact = analysis_fact(state->analysis, NULL, id);
        text_format(&text, "%s %d%d ", view_tensor(state->view, id)->name, fact->after_edit,
                    fact->after_error);
        fact_print(&text, fact);
        text_append(&text, "\n");
    }
    for (int i = 0; i < state->analysis->findings.count; i++)
        text_format(&text, "%s\n", state->analysis->findings.items[i].message);
    for (int i = 0; i < state->repairs.count; i++)
        text_format(&text, "%s %d\n", state->repairs.items[i].after, state->repairs.items[i].applied);
    text_format(&text, "%d requirements", state->analysis->requirements.count);
    return text_string(&text);
}

static void any_history_gives_the_state_of_its_edits(void **state)
{
    (void)state;
    uint32_t seed = 12;
    for (int round = 0; round < 60; round++) {
        Editing editing = editing_open(TOWERS, false);
        for (int step = 0; step < 8; step++) {
            seed = seed * 1664525 + 1013904223;
            int pick = (seed >> 16) % (COUNT_OF(EDITS) + 3);
            if (pick >= COUNT_OF(EDITS) ? !document_undo(editing.document, NULL, &editing.error)
                                        : !editing_apply(&editing, EDITS[pick]))
                continue;
            int count = 0;
            const Edit *edits = document_edits(editing.document, &count);
            State *alone = state_build(document_model(editing.document), edits, count, (Settings){0}, NULL,
                                       &editing.error);
            assert_non_null(alone);
            assert_string_equal(describe(editing.arena, document_state(editing.document)),
                                describe(editing.arena, alone));
            state_destroy(alone);
        }
        editing_close(&editing);
    }
}

static Editing open_long_and_short_tower(void)
{
    Arena *arena = arena_create();
    Text text = {.arena = arena};
    text_append(&text, "input y0 f32[N,4], small f32[M,4]; z = Neg(Relu(small))\n");
    for (int i = 0; i < 100; i++)
        text_format(&text, "y%d = Add(y%d, weight f32[4])\n", i + 1, i);
    Editing editing = editing_open(text_string(&text), false);
    arena_destroy(arena);
    return editing;
}

static void rules_run_only_where_an_edit_reaches(void **state)
{
    (void)state;
    Editing editing = open_long_and_short_tower();
    assert_int_equal(document_state(editing.document)->analysis->rules_run, 102);
    assert_true(editing_apply(&editing, "dim M=3"));
    assert_int_equal(document_state(editing.document)->analysis->rules_run, 2);
    assert_true(editing_apply(&editing, "dim N=3"));
    assert_int_equal(document_state(editing.document)->analysis->rules_run, 102);
    editing_close(&editing);
}

static void edits_after_the_search_neither_search_nor_infer_again(void **state)
{
    (void)state;
    Arena *arena = arena_create();
    Text text = {.arena = arena};
    text_append(&text, "input y0 f32[1,6]\n");
    for (int i = 0; i < 20; i++)
        text_format(&text, "y%d = Relu(Reshape(y%d, %s))\n", i + 1, i, i % 2 ? "[1,6]" : "[1,2,3]");
    Editing editing = editing_open(text_string(&text), false);
    assert_true(editing_apply(&editing, "batch N | repair"));
    const SearchResult *search = document_state(editing.document)->search;
    assert_non_null(search);
    for (int i = 0; i < 20; i++) {
        assert_true(editing_apply(&editing, arena_format(arena, "metadata step=%d", i)));
        const State *now = document_state(editing.document);
        assert_ptr_equal(now->search, search);
        assert_int_equal(now->analysis->rules_run, 0);
        assert_string_equal(now->view->model->metadata.items[0].value, arena_format(arena, "%d", i));
    }
    assert_true(editing_apply(&editing, "batch 3"));
    assert_ptr_not_equal(document_state(editing.document)->search, search);
    editing_close(&editing);
    arena_destroy(arena);
}

static void a_long_history_keeps_few_states(void **state)
{
    (void)state;
    Editing editing = open_long_and_short_tower();
    for (int size = 1; size < 40; size++) {
        assert_true(editing_apply(&editing, arena_format(editing.arena, "input y0=[%d,4]", size)));
        int kept = 0;
        for (const State *at = document_state(editing.document); at; at = at->earlier)
            kept++;
        assert_in_range(kept, 1, 2);
    }
    editing_close(&editing);
}

/* Each Transpose of an unknown shape makes new unknown dims, in every inference that reaches it. */
static void a_long_history_keeps_few_dims(void **state)
{
    (void)state;
    Arena *arena = arena_create();
    Text text = {.arena = arena};
    text_append(&text, "input x f32[1,6]; y0 = Reshape(x, [1,2,3])\n");
    for (int i = 0; i < 50; i++)
        text_format(&text, "y%d = Transpose(vendor.Plugin(y%d), perm=[0,2,1])\n", i + 1, i);
    Editing editing = editing_open(text_string(&text), false);
    int after_one_edit = 0;
    for (int size = 2; size < 40; size++) {
        assert_true(editing_apply(&editing, arena_format(arena, "input x=[%d,6]", size)));
        int dims = dim_pool_count(document_state(editing.document)->analysis->pool);
        after_one_edit = after_one_edit ? after_one_edit : dims;
        assert_in_range(dims, 150, 3 * after_one_edit);
    }
    editing_close(&editing);
    arena_destroy(arena);
}

static void shapes_compare_across_any_history(void **state)
{
    (void)state;
    Editing editing = editing_open("input a f32[H,W], b f32[1]; y = Flatten(a, axis=0); z = Neg(b)", false);
    for (int size = 2; size < 10; size++) {
        assert_true(editing_apply(&editing, arena_format(editing.arena, "input b=[%d]", size)));
        const State *now = document_state(editing.document);
        assert_int_equal(count_shapes(document_previous_state(editing.document), now, NULL).changed, 2);
        assert_int_equal(
            count_shapes(document_original(editing.document, NULL, &editing.error), now, NULL).changed, 2);
    }
    editing_close(&editing);
}

static Bytes saved_after(Arena *arena, const char *const *steps)
{
    Editing editing = editing_open("y = Flatten(f32[1,2,3], axis=3); output y f32[6,1]", false);
    for (; *steps; steps++)
        assert_true(editing_apply(&editing, *steps));
    const char *folder = test_folder_create(arena), *path = arena_format(arena, "%s/m.onnx", folder);
    assert_true(document_save(editing.document, path, SHAPES_KEEP, NULL, arena, &(Notes){0}, &editing.error));
    Bytes bytes = test_file_read(arena, path);
    test_folder_remove(folder);
    editing_close(&editing);
    return bytes;
}

static void the_saved_file_does_not_depend_on_the_history(void **state)
{
    (void)state;
    Arena *arena = arena_create();
    Bytes direct = saved_after(arena, (const char *[]){"input [1,H,W]", NULL});
    Bytes devious = saved_after(arena, (const char *[]){"input [1,W,3]", "input [1,H,W]", NULL});
    assert_int_equal(direct.count, devious.count);
    assert_memory_equal(direct.items, devious.items, direct.count);
    assert_non_null(memmem(direct.items, direct.count, "H*W", 3));
    arena_destroy(arena);
}

static void a_finding_about_an_operator_outlasts_an_edit_elsewhere(void **state)
{
    (void)state;
    Editing editing =
        editing_open("opset 17; input a f32[N], b f32[2]; p = Neg(a); q = Gelu(b); output p, q", false);
    assert_true(editing_apply(&editing, "input a=[3]"));
    assert_non_null(
        strstr(describe(editing.arena, document_state(editing.document)), "is not in the model's opset 17"));
    editing_close(&editing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_history_gives_the_state_of_its_edits),
        cmocka_unit_test(rules_run_only_where_an_edit_reaches),
        cmocka_unit_test(edits_after_the_search_neither_search_nor_infer_again),
        cmocka_unit_test(a_long_history_keeps_few_states),
        cmocka_unit_test(a_long_history_keeps_few_dims),
        cmocka_unit_test(shapes_compare_across_any_history),
        cmocka_unit_test(the_saved_file_does_not_depend_on_the_history),
        cmocka_unit_test(a_finding_about_an_operator_outlasts_an_edit_elsewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
