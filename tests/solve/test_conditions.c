/* What a save says of the sizes that a model needs, and that it says nothing of trivia. */
#include "solve/conditions.h"
#include "tests/cli/shell.h"
#include "tests/document/editing.h"

#define DECODER(batch, tokens, total)                                                             \
    "input q f32[" batch "," tokens ",24], past f32[" batch ",1,P,8], lengths i32[" batch         \
    "], mask f32[" total "]\n"                                                                    \
    "com.microsoft.GroupQueryAttention(q, _, _, past, past, lengths, Cast(Shape(mask), to=i32), " \
    "num_heads=1, kv_num_heads=1)"

static void states_only_what_would_surprise(void **state)
{
    static const char *const cases[][2] = {
        {"input x f32[N,4]; Relu(x)", NULL},
        {"input x f32[N,3,H,W]; Conv(x, weight f32[4,3,3,3])", NULL},
        {"input x f32[?,4], y f32[?,4]; Concat(x, y, axis=1)", NULL},
        {"input x f32[N,4], y f32[?,4]; Add(x, y)", NULL},
        {"input x f32[N,1,L]; Conv(x, weight f32[1,1,400])", "L is at least 400"},
        {"input x f32[1,1,H,W]; SpaceToDepth(Conv(x, weight f32[1,1,5,5]), blocksize=2)",
         "H is a multiple of 2; W is a multiple of 2"},
        {"input x f32[1,1,?,4]; SpaceToDepth(x, blocksize=2)", "x[2] is a multiple of 2"},
        {"input x f32[H,W]; Concat(x, Transpose(x), axis=0)", "W equals H"},
        {DECODER("2", "2", "P+2"), "P is 0"},
        {DECODER("1", "1", "T"), "T is at most P + 1"},
        {DECODER("B", "S", "P+S"), "P is 0, or B is 1, or S is 1"},
        {DECODER("2", "S", "P+S"), "P is 0, or S is 1"},
        {"input x f32[A,B,C,D,E,F,G,H]; Split(Split(Split(Split(Split(Split(Split(x, axis=0) -> 2, axis=1) "
         "-> 2, "
         "axis=2) -> 2, axis=3) -> 2, axis=4) -> 2, axis=5) -> 2, axis=6) -> 2; opset 13",
         "A is a multiple of 2; B is a multiple of 2; C is a multiple of 2; D is a multiple of 2; "
         "E is a multiple of 2; F is a multiple of 2; and 1 more, which `onnxed solve` lists"},
    };

    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Editing editing = editing_open(cases[i][0], false);
        Notes warnings = {0};
        conditions_find(editing.arena, document_state(editing.document)->analysis, &warnings);
        assert_string_equal(
            warnings.count ? warnings.items[0] : "",
            cases[i][1] ? arena_format(editing.arena, "the model runs only at sizes where: %s", cases[i][1])
                        : "");
        editing_close(&editing);
    }
}

static void a_save_says_them(void **state)
{
    shell_expect(*state, "onnxed edit --batch 2 -o out.onnx samples/unet-even.onnx", 0, "Wrote out.onnx",
                 "warning: the model runs only at sizes where: ");
    shell_expect(*state, "onnxed edit -i 2,3,8,16 -o out.onnx samples/unet-even.onnx", 0, "Wrote out.onnx",
                 NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(states_only_what_would_surprise),
        SHELL_TEST(a_save_says_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
