/* Changing dims, in place and on the : line; undoing; and saving. */
#include <string.h>

#include "tests/ui/console.h"

#define LENET "samples/lenet-baked.onnx"

static const char DYNAMIC[] = "input x f32[batch,3,8,8]; y = Relu@act(Conv@conv(x, weight f32[4,3,3,3]))";
static const char CACHES[] =
    "input ids f32[batch,seq], past.0.key f32[batch,past], past.0.value f32[batch,past],"
    " past.1.key f32[batch,past], past.1.value f32[batch,past], mask f32[batch,past+seq];"
    "y = Concat@join(past.0.key, past.0.value, past.1.key, past.1.value, ids, axis=1)";

static void the_first_screen_has_every_pane(void **state)
{
    Console *console = console_open_text(state, DYNAMIC);
    console_wait(console, " model.onnx  2 nodes · 108 params · opset 21\n");
    console_wait(console, " in  x  f32 [batch, 3, 8, 8]\n"
                          " out y  f32 [batch, 4, 6, 6]\n");
    console_wait(console, "▸○ input  x     f32 [batch, 3, 8, 8]\n"
                          " ● Conv   conv  f32 [batch, 4, 6, 6]  3×3, 3→4\n"
                          " ● Relu   act   f32 [batch, 4, 6, 6]\n"
                          " ○ output y     f32 [batch, 4, 6, 6]\n");
    assert_null(strstr(console_screen(console), "Findings"));
    console_wait(console, "3 shapes inferred, 0 unknown");
    console_expect(console, "j",
                   " in  f32 [batch, 3, 8, 8]  ← input x\n"
                   " in  f32 [4, 3, 3, 3]  ← weight c0\n"
                   " out f32 [batch, 4, 6, 6]  → Relu act\n");
    console_type(console, "q");
    assert_int_equal(console_finish(console), 0);
    console_assert_restored(console);
}

static void shapes_follow_the_typing(void **state)
{
    Console *console = console_open_text(state, DYNAMIC);
    console_expect(console, "e", "axis 0 is named");
    console_expect(console, "5", "conv  f32 [5, 4, 6, 6]");
    console_wait(console, "3 shapes changed, 0 unknown, 0 errors");
    console_expect(console, RIGHT RIGHT "H", "conv  f32 [5, 4, H - 2, 6]");
    console_expect(console, "\t?", "conv  f32 [5, 4, H - 2, ?]");
    console_wait(console, "3 shapes changed, 3 unknown, 0 errors");
    console_expect(console, LEFT LEFT "7", "1 error");
    console_wait_row(console, "✗", "conv");
    console_expect(console, ESCAPE, "act   f32 [batch, 4, 6, 6]\n");
    console_expect(console, "u", "nothing to undo");
    console_expect(console, "e2, 3, 16,16\r", "1 edit");
    console_wait(console, "x  f32 [2, 3, 16, 16]  was [batch, 3, 8, 8]");
}

static void axes_are_added_removed_and_change_kind(void **state)
{
    Console *console = console_open_text(state, "input x f32[2,3]; y = Relu@act(x)");
    console_expect(console, "e\0017", "act  f32 [2, 7, 3]");
    console_expect(console, "\017n", "act  f32 [2, n, 7, 3]");
    console_expect(console, DELETE DELETE, "act  f32 [2, 3]\n");
    console_expect(console, ",9", "act  f32 [2, 3, 9]");
    console_expect(console, "\024", "act  f32 [2, 3, d2]");
    console_expect(console, "\024", "act  f32 [2, 3, ?]");
    console_expect(console, "\024", "act  f32 [2, 3, 9]");
    console_expect(console, "12" BACKSPACE "4", "act  f32 [2, 3, 14]");
    console_expect(console, "\025/\r", "'/' is no dim");
    console_expect(console, DELETE DELETE DELETE "\r", "x  f32 []  was [2, 3]");
}

static void the_three_kinds_differ_with_and_without_colour(void **state)
{
    Console *console = *state;
    shell_write_model(console->shell, "model.onnx", "input x f32[7,N,?]; y = Relu(x)");
    for (int coloured = 0; coloured < 2; coloured++) {
        console_run(console, coloured ? "exec onnxed model.onnx" : "NO_COLOR=1 exec onnxed model.onnx");
        VTermScreenCell fixed = console_cell(console, "[7, N, ?]", 1),
                        named = console_cell(console, "[7, N, ?]", 4);
        VTermScreenCell unknown = console_cell(console, "[7, N, ?]", 7);
        assert_true(!fixed.attrs.underline && !fixed.attrs.bold && named.attrs.underline &&
                    unknown.attrs.bold);
        assert_true(VTERM_COLOR_IS_DEFAULT_FG(&fixed.fg));
        assert_int_equal(!VTERM_COLOR_IS_DEFAULT_FG(&named.fg), coloured);
        assert_int_equal(!vterm_color_is_equal(&named.fg, &unknown.fg), coloured);
    }
}

static void changed_dims_stand_out_and_can_be_listed(void **state)
{
    Console *console =
        console_open_text(state, "input a f32[2,3], b f32[5]; y = Relu@ra(a); z = Relu@rb(b); output y, z");
    console_expect(console, ":input a[0]=4\r", "ra  f32 [4, 3]  was [2, 3]");
    assert_true(console_cell(console, "[4, 3]", 1).attrs.bold);
    assert_false(console_cell(console, "[4, 3]", 4).attrs.bold);
    console_expect(console, "c", "Changed shapes · 2 tensors");
    console_wait_row(console, " y ", "f32 [2, 3] → f32 [4, 3]");
    console_expect(console, "qfis:changed\r", "filter: is:changed");
    console_wait_gone(console, " rb ");
}

static void commands_edit_and_undo(void **state)
{
    Console *console = console_open_text(state, DYNAMIC);
    console_expect(console, "jj:dim batch=B\r", "conv  f32 [B, 4, 6, 6]");
    console_expect(console, "b4\r", "conv  f32 [4, 4, 6, 6]");
    console_expect(console, ":input x=1,3,10,10\r", "conv  f32 [1, 4, 8, 8]");
    console_wait(console, "3 edits");
    console_expect(console, "uu", "conv  f32 [B, 4, 6, 6]");
    console_expect(console, "\022", "Redone: 3 shapes changed");
    console_wait_row(console, "▸● Relu", "[4, 4, 6, 6]");
    console_expect(console, ":input z=1\r", "the input is x");
    console_expect(console, ":frob\r", "there is no command 'frob'");
    console_expect(console, ":batch\r", "usage: :batch DIM");
    console_expect(console, ":infer\r", "Shapes · 3 tensors");
    console_wait(console, "Inferred again: 0 shapes changed, 0 unknown, 0 errors");
    console_expect(console, "q:column-major\r", "conv  f32 [6, 6, 4, 4]");
    console_expect(console, "e12\r", "x  f32 [12, 8, 3, 4]");
    console_expect(console, ":column-major\r", "x  f32 [4, 3, 8, 12]");
}

static void a_declaration_flows_on(void **state)
{
    Console *console = console_open_text(state, "input x f32[2]; p = acme.Plugin@plug(x); y = Relu@act(p)");
    console_wait_row(console, "!", "Plugin");
    console_expect(console, "jD", ":declare p=f32[");
    console_expect(console, "2,6]\r", "plug  f32 [2, 6] asserted");
    console_wait_row(console, "act", "f32 [2, 6]");
}

static void inputs_that_are_alike_are_one_row(void **state)
{
    Console *console = console_open_text(state, CACHES);
    console_wait(console, "in  ▸ past.* ×4  f32 [batch, past]");
    console_expect(console, "\033[Zje1,16\r", "past.* ×4  f32 [1, 16]");
    console_expect(console, "\r", "past.1.value  f32 [1, 16]");
    console_expect(console, ":recipe\r", "past.*");
    console_expect(console, "qu", "past.1.value  f32 [batch, past]\n");
    console_expect(console, "je" RIGHT "9\r", "▸ past.* ×3");
    console_wait_row(console, "past.0.key", "[batch, 9]");
}

static void named_dims_are_fixed_everywhere(void **state)
{
    Console *console = console_open_text(state, CACHES);
    console_expect(console, "d", "past+seq  mask[1] · follows its terms");
    console_wait_row(console, "▸batch", "ids[0], past.0.key[0]");
    console_expect(console, "\r", ":dim batch=");
    console_expect(console, "1\r\r8\r\r3\r", "No input has a named dim");
    console_expect(console, "q", "f32 [1, 11]");
}

static void saving_asks_only_to_overwrite_or_with_an_error(void **state)
{
    Console *console = console_open_text(state, DYNAMIC);
    console_expect(console, ":batch 2\r", "model.onnx*");
    console_expect(console, ":w out.onnx\r", "Saved out.onnx");
    shell_expect(console->shell, "onnxed info out.onnx", 0, "[2, 4, 6, 6]", NULL);
    console_expect(console, ":batch 3\r:w\r", "Overwrite out.onnx? (y/n)");
    console_type(console, "n");
    console_wait_gone(console, "Overwrite");
    shell_expect(console->shell, "onnxed info out.onnx", 0, "[2, 4, 6, 6]", NULL);
    console_expect(console, "W", ":w model-edited.onnx");
    console_wait_reversed(console, "model-edited.onnx");
    console_expect(console, "\r", "Saved model-edited.onnx");
    console_expect(console, "Wtyped.onnx\r", "Saved typed.onnx");
    console_expect(console, "W" LEFT LEFT LEFT LEFT LEFT "2\r", "Saved model-edited2.onnx");
    console_expect(console, ":input x[1]=5\r:w bad.onnx\r",
                   "The model has 1 error. Save to bad.onnx anyway?");
    console_expect(console, "y", "Saved bad.onnx with 1 error");
    console_expect(console, "u:w no/such/folder.onnx\r", "No such file or directory");
    console_type(console, ":wq model.onnx\ry");
    assert_int_equal(console_finish(console), 0);
    shell_expect(console->shell, "onnxed info model.onnx", 0, "[3, 4, 6, 6]", NULL);
}

static void an_unedited_save_is_the_same_file(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, "e\r", "The dims are as they were");
    console_expect(console, ":w copy.onnx\r", "Saved copy.onnx");
    shell_expect(console->shell, "cmp copy.onnx " LENET, 0, NULL, NULL);
}

static void quitting_asks_before_edits_are_lost(void **state)
{
    Console *console = console_open(state, "--batch 2 " LENET);
    console_expect(console, "q", "There are unsaved edits. Quit and lose them?");
    console_expect(console, "nj:q\r", "▸● Conv");
    console_wait(console, "Quit and lose them?");
    console_type(console, "y");
    assert_int_equal(console_finish(console), 0);
    console_open(state, LENET);
    console_type(console, ":batch 2\r:q!\r");
    assert_int_equal(console_finish(console), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONSOLE_TEST(the_first_screen_has_every_pane),
        CONSOLE_TEST(shapes_follow_the_typing),
        CONSOLE_TEST(axes_are_added_removed_and_change_kind),
        CONSOLE_TEST(the_three_kinds_differ_with_and_without_colour),
        CONSOLE_TEST(changed_dims_stand_out_and_can_be_listed),
        CONSOLE_TEST(commands_edit_and_undo),
        CONSOLE_TEST(a_declaration_flows_on),
        CONSOLE_TEST(inputs_that_are_alike_are_one_row),
        CONSOLE_TEST(named_dims_are_fixed_everywhere),
        CONSOLE_TEST(saving_asks_only_to_overwrite_or_with_an_error),
        CONSOLE_TEST(an_unedited_save_is_the_same_file),
        CONSOLE_TEST(quitting_asks_before_edits_are_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
