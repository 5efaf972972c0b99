/* The builder, checkpoints and the worklist. */
#include "file/data.h"
#include "file/load.h"
#include "rewrite/builder.h"
#include "rewrite/worklist.h"
#include "tests/document/editing.h"
#include "tests/support/model.h"

static NodeId node_in_function(const View *view)
{
    return view_scope(view, view_node(view, view_scope(view, MAIN_SCOPE)->nodes.items[0])->function)
        ->nodes.items[0];
}

/* Before opset 9 a Constant node holds only floats, and a function has no initializers. */
static void integers_in_a_function_are_valid_at_its_opset(void **state)
{
    (void)state;
    for (int opset = 8; opset <= 9; opset++) {
        Arena *arena = arena_create();
        Model *model = model_from_text(arena_format(
            arena, "opset %d; function local.F(a) -> (b) { b = Relu(a) }; local.F(f32[2])", opset));
        View *view = view_create(arena, model);
        TensorId list =
            build_integers((Builder){view, node_in_function(view)}, "list", 2, (int64_t[]){-1, 4});
        const Node *maker = view_node(view, view_tensor(view, list)->producer);
        assert_string_equal(maker->op_type, opset == 8 ? "Cast" : "Constant");
        const Data *data = view_constant(view, opset == 8 ? maker->inputs[0] : list);
        assert_int_equal(data->element, opset == 8 ? ELEMENT_FLOAT64 : ELEMENT_INT64);
        assert_true(opset == 8 ? data_reals(arena, model, data)[0] == -1
                               : data_integers(arena, model, data)[0] == -1);
        model_close(model);
        arena_destroy(arena);
    }
}

static void a_rollback_takes_back_nodes_operands_and_names(void **state)
{
    (void)state;
    Arena *arena = arena_create();
    Model *model = model_from_text("y = Relu(f32[2])");
    View *view = view_create(arena, model);
    Builder builder = {view, 0};
    TensorId x = view_node(view, 0)->inputs[0];
    PatchCheckpoint outer = patch_checkpoint(view);
    patch_checkpoint(view);
    patch_set_input(view, 0, 0, build_node(builder, "Neg", "y", OPERANDS(x), NULL));
    patch_commit(view);
    assert_string_equal(view_tensor(view, view_node(view, 0)->inputs[0])->name, "y_2");
    patch_rollback(view, outer);
    assert_false(view_node_patched(view, 0));
    assert_int_equal(view->nodes.count, 1);
    assert_string_equal(view_tensor(view, build_node(builder, "Abs", "y", OPERANDS(x), NULL))->name, "y_2");
    patch_settle(view);
    assert_int_equal(view_scope(view, MAIN_SCOPE)->order.count, 2);
    model_close(model);
    arena_destroy(arena);
}

static void the_worklist_gives_each_node_once_and_in_turn(void **state)
{
    (void)state;
    Worklist list = {arena_create()};
    for (int i = 0; i < 200; i++)
        worklist_add(&list, (Work){i * 37 % 100, i * 37 % 100, i == 150});
    Work work;
    for (int turn = 0; turn < 100; turn++) {
        assert_true(worklist_take(&list, &work));
        assert_int_equal(work.node, turn);
        assert_int_equal(work.flagged, turn == 150 * 37 % 100);
    }
    assert_false(worklist_take(&list, &work));
    arena_destroy(list.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_in_a_function_are_valid_at_its_opset),
        cmocka_unit_test(a_rollback_takes_back_nodes_operands_and_names),
        cmocka_unit_test(the_worklist_gives_each_node_once_and_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
