/* The view and the patch over it. */
#include "file/load.h"
#include "rewrite/builder.h"
#include "tests/support/core.h"
#include "tests/support/model.h"

static const char *const MODEL =
    "input x f32[2], c bool[]; w = f32[2]; spare = f32[2]; a = Add(x, w); idle = Neg(x)\n"
    "y = If(c, then_branch={t = Mul(a, a)}, else_branch={e = Relu(x)})";

static const char *listing(const View *view, Ids ids, bool nodes)
{
    Text text = {.arena = view->arena};
    for (int i = 0; i < ids.count; i++)
        text_format(&text, "%s%s", i ? " " : "",
                    nodes ? view_node_label(view, ids.items[i]) : view_tensor(view, ids.items[i])->name);
    return text_string(&text);
}

static TensorId tensor(const View *view, const char *name)
{
    return view_find_tensor_anywhere(view, name);
}

static NodeId producer(const View *view, const char *name)
{
    return view_tensor(view, tensor(view, name))->producer;
}

static void edges_cross_into_subgraphs(void **state)
{
    Model *model = model_from_text(MODEL);
    const View *view = view_create(*state, model);
    assert_string_equal(listing(view, view_consumers(view, tensor(view, "a")), true), "t");
    assert_string_equal(listing(view, view_captures(view, producer(view, "y"), *state), false), "a x");
    assert_string_equal(listing(view, view_inputs(view, *state), false), "x c");
    assert_int_equal(view_find_tensor(view, MAIN_SCOPE, "t"), NO_ID);
    Text path = {.arena = *state};
    view_print_scope_path(&path, view, view_tensor(view, tensor(view, "t"))->scope);
    assert_string_equal(text_string(&path), "y/then_branch");
    model_close(model);
}

/* a = Add(x, Abs(w_2)), where w_2 is a new constant. */
static void replace_weight(View *view)
{
    NodeId add = producer(view, "a");
    TensorId constant = build_constant((Builder){view, add}, "w",
                                       data_of_integers(view->arena, 1, &(int64_t){2}, (int64_t[]){1, 2}));
    TensorId made = patch_add_tensor(view, MAIN_SCOPE, "made");
    patch_add_node(
        view, add,
        (Node){.op_type = "Abs", .input_count = 1, .inputs = &constant, .output_count = 1, .outputs = &made});
    patch_set_input(view, add, 1, made);
}

static void a_sweep_drops_only_what_the_patch_left_unused(void **state)
{
    Model *model = model_from_text(MODEL);
    View *view = view_create(*state, model);
    replace_weight(view);
    patch_sweep(view);
    assert_string_equal(listing(view, view_scope(view, MAIN_SCOPE)->order, true), "made a idle y");
    assert_string_equal(listing(view, view_scope(view, MAIN_SCOPE)->initializers, false), "spare w_2");
    assert_string_equal(listing(view, view_consumers(view, tensor(view, "w_2")), true), "made");
    assert_int_equal(tensor(view, "w"), NO_ID);

    const View *untouched = view_create(*state, model);
    assert_string_equal(listing(untouched, view_scope(untouched, MAIN_SCOPE)->order, true), "a idle y");
    assert_string_equal(listing(untouched, view_consumers(untouched, tensor(untouched, "w")), true), "a");
    model_close(model);
}

static void removing_a_node_takes_its_subgraphs_and_what_only_they_used(void **state)
{
    Model *model = model_from_text(MODEL);
    View *view = view_create(*state, model);
    patch_remove_node(view, producer(view, "y"));
    patch_sweep(view);
    assert_string_equal(listing(view, view_scope(view, MAIN_SCOPE)->order, true), "idle");
    assert_string_equal(listing(view, view_inputs(view, *state), false), "x c");
    assert_int_equal(tensor(view, "t"), NO_ID);
    model_close(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(edges_cross_into_subgraphs),
        ARENA_TEST(a_sweep_drops_only_what_the_patch_left_unused),
        ARENA_TEST(removing_a_node_takes_its_subgraphs_and_what_only_they_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
