/* The history of a document, and that a failure leaves it alone. */
#include "tests/document/editing.h"
#include "tests/support/model.h"

#define MODEL "input x f32[1,3]; y = Relu(x)"

static void undo_and_redo_move_by_steps(void **state)
{
    (void)state;
    Editing editing = editing_open(MODEL, false);
    Document *document = editing.document;
    assert_false(document_undo(document, NULL, &editing.error));
    assert_true(editing_apply(&editing, "batch N | input x[1]=C"));
    assert_true(editing_apply(&editing, "dim N=8"));
    assert_true(document_undo(document, NULL, &editing.error));
    assert_string_equal(editing_inputs(&editing), "x f32[N, C]");
    assert_true(document_undo(document, NULL, &editing.error));
    assert_string_equal(editing_inputs(&editing), "x f32[1, 3]");
    assert_true(document_redo(document, NULL, &editing.error));
    assert_true(document_redo(document, NULL, &editing.error));
    assert_string_equal(editing_inputs(&editing), "x f32[8, C]");
    assert_false(document_redo(document, NULL, &editing.error));

    assert_true(document_undo(document, NULL, &editing.error));
    assert_true(editing_apply(&editing, "dim C=2"));
    assert_false(document_redo(document, NULL, &editing.error));
    int count = 0;
    assert_string_equal(document_edits(document, &count)[2].name, "C");
    assert_int_equal(count, 3);
    editing_close(&editing);
}

/* At least as many as inference runs without asking whether to go on. */
enum { NODES_BETWEEN_REPORTS = 5000 };

static void a_failed_or_cancelled_edit_changes_nothing(void **state)
{
    (void)state;
    Arena *arena = arena_create();
    Text model = {.arena = arena};
    text_append(&model, MODEL);
    for (int i = 0; i < NODES_BETWEEN_REPORTS; i++)
        text_append(&model, "; Relu(x)");
    Editing editing = editing_open(text_string(&model), false);
    arena_destroy(arena);
    assert_true(editing_apply(&editing, "batch N"));
    assert_true(document_undo(editing.document, NULL, &editing.error));
    const State *before = document_state(editing.document);
    assert_false(editing_apply(&editing, "batch 2 | dim absent=1"));
    assert_false(document_redo(editing.document, &(Progress){cancel_at_once}, &editing.error));
    assert_true(editing.error.cancelled);
    assert_ptr_equal(document_state(editing.document), before);
    assert_true(document_redo(editing.document, NULL, &editing.error));
    assert_string_equal(editing_inputs(&editing), "x f32[N, 3]");
    assert_ptr_equal(document_previous_state(editing.document), before);
    editing_close(&editing);
}

/* The second edit would fail, so only the inference that looks for the batch can have been cancelled. */
static void the_search_for_the_batch_can_be_cancelled(void **state)
{
    (void)state;
    Text model = {.arena = arena_create()};
    text_append(&model, "input x f32[1,1,8]; Conv(x, weight f32[1,1,3])");
    for (int i = 0; i < 5000; i++)
        text_append(&model, "; Relu(x)");
    Editing editing = editing_open(text_string(&model), false);
    Edit edits[] = {{.kind = EDIT_BATCH}, {.kind = EDIT_DIM, .name = "absent"}};
    assert_false(document_apply(editing.document, edits, 2, &(Progress){cancel_at_once}, &editing.error));
    assert_true(editing.error.cancelled);
    editing_close(&editing);
    arena_destroy(model.arena);
}

static DeclaredDim first_dim(const State *state)
{
    return view_tensor(state->view, view_find_tensor(state->view, MAIN_SCOPE, "x"))->declared->dims[0];
}

static void a_preview_and_the_original_stand_beside_the_state(void **state)
{
    (void)state;
    Editing editing = editing_open(MODEL, false);
    assert_true(editing_apply(&editing, "batch N"));
    Edit edit = {.kind = EDIT_DIM, .name = "N", .dim = {DECLARED_NAMED, .name = "rows"}};
    State *preview = document_preview(editing.document, &edit, 1, NULL, &editing.error);
    assert_string_equal(first_dim(preview).name, "rows");
    assert_string_equal(first_dim(document_state(editing.document)).name, "N");
    assert_int_equal(first_dim(document_original(editing.document, NULL, &editing.error)).size, 1);
    state_destroy(preview);
    editing_close(&editing);
}

static void the_unedited_state_is_kept_as_the_original(void **state)
{
    (void)state;
    Editing editing = editing_open(MODEL, false);
    const State *unedited = document_state(editing.document);
    for (int i = 0; i < 3; i++) {
        assert_true(editing_apply(&editing, "batch N"));
        assert_ptr_equal(document_original(editing.document, NULL, &editing.error), unedited);
        assert_int_equal(first_dim(unedited).size, 1);
    }
    editing_close(&editing);
}

static void edits_are_unsaved_until_a_file_holds_them(void **state)
{
    (void)state;
    Editing editing = editing_open(MODEL, false);
    Document *document = editing.document;
    const char *folder = test_folder_create(editing.arena),
               *path = arena_format(editing.arena, "%s/out", folder);
    Notes notes = {0};
    assert_false(document_unsaved(document));
    assert_true(editing_apply(&editing, "batch N"));
    assert_false(document_save(document, folder, SHAPES_KEEP, NULL, editing.arena, &notes, &editing.error));
    assert_true(document_unsaved(document));
    assert_true(document_save(document, path, SHAPES_KEEP, NULL, editing.arena, &notes, &editing.error));
    assert_false(document_unsaved(document));

    assert_true(document_undo(document, NULL, &editing.error));
    assert_true(editing_apply(&editing, "batch 4"));
    assert_true(document_unsaved(document));
    path = arena_format(editing.arena, "%s/recipe", folder);
    assert_true(document_save_recipe(document, path, &editing.error));
    assert_false(document_unsaved(document));
    assert_string_equal((const char *)test_file_read(editing.arena, path).items,
                        "version: 1\nedits:\n  - batch: 4\n");
    test_folder_remove(folder);
    editing_close(&editing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undo_and_redo_move_by_steps),
        cmocka_unit_test(a_failed_or_cancelled_edit_changes_nothing),
        cmocka_unit_test(the_search_for_the_batch_can_be_cancelled),
        cmocka_unit_test(a_preview_and_the_original_stand_beside_the_state),
        cmocka_unit_test(the_unedited_state_is_kept_as_the_original),
        cmocka_unit_test(edits_are_unsaved_until_a_file_holds_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
