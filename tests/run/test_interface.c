/* After an edit of the interface, a run compares with the original through the adapters. */
#include <string.h>

#include "graph/patch.h"
#include "run/comparison.h"
#include "tests/document/editing.h"
#include "tests/run/running.h"

/* Its height equals its width, so that axes can be confused without a failure. */
#define NETWORK                                                                                          \
    "input x f32[1,2,4,4], gain f32[1], ids i64[1,3]\n"                                                  \
    "f = Conv(x, weight f32[3,2,1,1]); g = Mul(f, gain); y = Reshape(Add(g, weight f32[4]), [1,3,16])\n" \
    "z = Gather(weight f32[9], ids); output y f32[1,3,16], z f32[1,3]"

static void compares_after_each_edit(void **state)
{
    static const char *const cases[][2] = {
        {"--rename x=frame --rename y=logits", "at frame=[1, 2, 4, 4], gain=[1], ids=[1, 3] the numbers are"},
        {"--cast x=uint8 --cast ids=int32 --cast y=float16", "2 outputs compared\n"},
        {"--cast x=float16 --cast ids=float32 --cast z=float64", "2 outputs compared\n"},
        {"--layout x=NCHW:WHC --layout y=NCL:LAC", "at x=[4, 4, 2], "},
        {"--bind gain=3", "at x=[1, 2, 4, 4], ids=[1, 3] the numbers are"},
        {"--bind gain=3 --bind ids=[[4,0,8]] --fold", "2 outputs compared\n"},
        {"--add-output f", "3 outputs compared\n"},
        {"--drop-output z", "gain=[1] the numbers are the original's; 1 output compared\n"},
        {"--to g --to z", "2 outputs compared\n"},
        {"--from f --to y --layout f=NCHW:HWC --cast f=float16",
         "at f=[4, 4, 3], gain=[1] the numbers are the original's; 1 output compared\n"},
        {"--from f --bind f=2", "2 outputs compared\n"},
        {"--from f --to y -i f[0]=N --repair --layout f=NCHW:CHWN",
         "sample by sample in a batch of 3; 1 output compared\n"},
        {"-i x[0]=4 -i ids[0]=4 --bind ids=2 --repair",
         "sample by sample in a batch of 4; 2 outputs compared\n"},
        {"--metadata k=v", "2 outputs compared\n"},
    };
    const Shell *shell = *state;

    runtime_require();
    shell_write_model(shell, "m.onnx", NETWORK);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Answer answer =
            shell_expect(shell, arena_format(shell->arena, "set -f; onnxed run %s m.onnx 2>&1", cases[i][0]),
                         0, cases[i][1], NULL);
        assert_holds(answer.out, "; same numbers\n");
    }
}

static void says_what_it_could_not_compare(void **state)
{
    static const char *const cases[][3] = {
        {"input x f32[9]; y = Neg(Exp(Abs(x))); output y f32", "--cast y=uint8",
         "not compared: the original's values of y cannot be converted to uint8"},
        {"input x f32[9]; y = Neg(x); output y f32", "-i x=float64[9]",
         "; numbers not compared\n  the numbers were not compared: the original takes no x of this type"},
        {"input x f32[9]; a = Neg(x); y = vendor.Thing(a); output y f32", "--to a",
         "1 output compared; the reference was the same part of the original"},
        {"input x f32[1,2,4]; y = Neg(x); output y f32", "-i x=1,2,W --layout x=NCW:WC",
         "unless x[0] = 4, as in the original"},
    };
    const Shell *shell = *state;

    runtime_require();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        shell_write_model(shell, "m.onnx", cases[i][0]);
        shell_expect(shell, arena_format(shell->arena, "set -f; onnxed run %s m.onnx 2>&1", cases[i][1]), 0,
                     cases[i][2], NULL);
    }
}

static void feeds_what_only_the_original_needs(void **state)
{
    runtime_require();
    shell_write_model(
        *state, "m.onnx",
        "input x f32[2,3]; a = Flatten(Neg(x), axis=0); y = Reshape(a, Shape(x)); output y f32");
    shell_expect(*state, "onnxed run --from a --fold m.onnx", 0, "at a=[1, 6] the numbers are the original's",
                 "no longer needs x");
}

static void takes_files_in_the_edited_form(void **state)
{
    runtime_require();
    shell_write_model(*state, "m.onnx", "input x f32[1,2,3]; y = Sub(x, f32[2,1]{0,100}); output y f32");
    shell_write_array(*state, "x", "u8[3,2]{1,200,2,201,3,202}");
    shell_write_array(*state, "y", "f32[1,2,3]{1,2,3,100,101,102}");
    shell_expect(*state,
                 "onnxed run --layout x=NCW:WC --cast x=uint8 --rename x=frame --feed frame=x.npy --expect "
                 "y.npy m.onnx",
                 0, "; same numbers; agrees with the reference\n", NULL);
}

/* The comparison does not rely on the adapter's nodes: with its Transpose spoiled, the numbers differ. */
static void notices_a_wrong_adapter(void **state)
{
    static const int64_t WRONG[] = {0, 3, 2, 1};

    (void)state;
    runtime_require();
    Editing editing = editing_open(NETWORK, false);
    Edit edit = {EDIT_LAYOUT, "x", .text = "NCHW:NHWC"};
    assert_true(document_apply(editing.document, &edit, 1, NULL, &editing.error));
    assert_int_equal(run_document(editing.arena, editing.document, NULL, &editing.error)->numbers,
                     NUMBERS_SAME);
    View *view = document_state(editing.document)->view;
    for (NodeId id = 0; id < view->nodes.count; id++)
        if (strcmp(view_node(view, id)->op_type, "Transpose") == 0)
            patch_set_attribute(view, id, (Attribute){"perm", NULL, ATTRIBUTE_INTS, COUNT_OF(WRONG), WRONG});
    assert_int_equal(run_document(editing.arena, editing.document, NULL, &editing.error)->numbers,
                     NUMBERS_DIFFER);
    editing_close(&editing);
}

/* The two models number their tensors alike, so that the second can stand for a part that was cut wrongly. */
static void notices_a_part_that_differs_from_the_whole(void **state)
{
    (void)state;
    runtime_require();
    Editing whole = editing_open("input x f32[4]; y = Neg(x); output y f32", false);
    Editing part = editing_open("input x f32[4]; y = Exp(x); output y f32", false);
    RunFolder folder = {0};
    Text note = {.arena = whole.arena};
    folder_create(whole.arena, &folder);
    Runner runner = {whole.arena, NEW(whole.arena, RunRequest), NULL, folder.path, runtime_library()};
    NumbersVerdict verdict =
        part_check(&note, &runner, document_state(whole.document), document_state(part.document));
    folder_remove(&folder);
    assert_int_equal(verdict, NUMBERS_DIFFER);
    assert_holds(text_string(&note), "in the whole original y is otherwise: 4 of 4 elements differ");
    editing_close(&whole);
    editing_close(&part);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(compares_after_each_edit),
        SHELL_TEST(says_what_it_could_not_compare),
        SHELL_TEST(feeds_what_only_the_original_needs),
        SHELL_TEST(takes_files_in_the_edited_form),
        cmocka_unit_test(notices_a_wrong_adapter),
        cmocka_unit_test(notices_a_part_that_differs_from_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
