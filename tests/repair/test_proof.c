/* The proofs themselves: each must refuse a model that has the right shapes and the wrong numbers. */
#include "tests/document/editing.h"
#include "tests/repair/proof.h"
#include "tests/support/model.h"
#include "tests/support/runtime.h"

static void a_wrong_model_fails_its_proof(void **state)
{
    (void)state;
    static const struct {
        const char *original, *saved;
        Proof proof;
        const char *failure;
    } rows[] = {
        {"Reshape(f32[1,6], [6])",
         "Reshape(Transpose(f32[N,6]), [-1])",
         {BY_SAMPLE},
         "sample 0: element 1 is"},
        {"Reshape(f32[1,6], [6])",
         "Reshape(f32[N,6], [-1])",
         {BY_SAMPLE, .before_batch = 6},
         "sample 0: element 1 is"},
        {"Neg(f32[2,3])", "Neg(Gather(f32[5,3], [0,1,2,3,3]))", {BY_SAMPLE}, "sample 4: element 0 is"},
        {"Neg(f32[1,3])", "Neg(Gather(f32[N,3], [0]))", {BY_SAMPLE}, "sample 1: element 0 is"},
        {"Neg(f32[1,3])", "Neg(Gather(f32[N,3], [0,1]))", {BY_SAMPLE}, "f32[2, 3] for a batch of 3"},
        {"Neg(f32[1,3])", "Reshape(Neg(f32[N,3]), [3,3])", {BY_SAMPLE}, "the saved model fails"},
        {"Neg(f32[1,3])", "Neg(f32[1,3])", {BY_SAMPLE}, "no input has a new batch"},
        {"Neg(f32[N])", "Abs(f32[N])", {BY_ORIGINAL}, "output 0: element"},
        {"input x f32[2], c bool[]; If(c, then_branch={Neg(x)}, else_branch={Abs(x)})",
         "input x f32[2], c bool[]; Abs(x)",
         {BY_ORIGINAL},
         "output 0: element"},
        {"", "Reshape(f32[6], [2,3])", {BY_TWIN("Reshape(f32[6], [3,2])")}, "it is f32[2, 3], not f32[3, 2]"},
        {"", "Neg(f32[N])", {BY_TWIN("Neg(f32[4])")}, "in0[0] is open, but ran at one size"},
        {"", "Neg(f32[4])", {BY_TWIN("Nonesuch(f32[4])")}, "the reference fails"},
    };
    runtime_require();
    Arena *arena = arena_create();
    const char *folder = test_folder_create(arena), *path = arena_format(arena, "%s/m.onnx", folder);
    for (int i = 0; i < COUNT_OF(rows); i++) {
        model_write_text(path, rows[i].saved);
        const char *failure = proof_failure(arena, &rows[i].proof, rows[i].original, path);
        assert_holds(failure ? failure : "it passes", rows[i].failure);
    }
    test_folder_remove(folder);
    arena_destroy(arena);
}

static void a_changed_input_shows_where_it_reaches(void **state)
{
    (void)state;
    runtime_require();
    Arena *arena = arena_create();
    uint64_t seed = 1;
    Runner *runner = runner_from_text(arena, "Softmax(f32[2,3])");
    NdArrays inputs = runner_random_inputs(runner, &seed, -1, 1);
    NdArrays before = runner_run(runner, inputs);
    inputs.items[0].values[4] += 1;
    NdArrays after = runner_run(runner, inputs);
    assert_null(runner->error);
    assert_string_equal(ndarray_type_text(arena, after.items[0]), "f32[2, 3]");
    for (int64_t i = 0; i < after.items[0].count; i++)
        assert_int_equal(ndarray_same_at(after.items[0], before.items[0], i),
                         ndarray_position(after.items[0], i, 0) == 0);
    runner_close(runner);
    arena_destroy(arena);
}

static void each_element_type_comes_back_as_it_was_fed(void **state)
{
    (void)state;
    static const char *const TYPES[] = {"f32", "f64", "i8",  "i16", "i32", "i64",
                                        "u8",  "u16", "u32", "u64", "bool"};
    runtime_require();
    Arena *arena = arena_create();
    uint64_t seed = 1;
    for (int i = 0; i < COUNT_OF(TYPES); i++) {
        Runner *runner = runner_from_text(arena, arena_format(arena, "Identity(%s[4,5])", TYPES[i]));
        NdArrays inputs = runner_random_inputs(runner, &seed, TYPES[i][0] == 'u' ? 0 : -100, 100);
        NdArrays outputs = runner_run(runner, inputs);
        assert_null(runner->error);
        assert_null(ndarray_difference(arena, outputs.items[0], inputs.items[0]));
        runner_close(runner);
    }
    arena_destroy(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_model_fails_its_proof),
        cmocka_unit_test(a_changed_input_shows_where_it_reaches),
        cmocka_unit_test(each_element_type_comes_back_as_it_was_fed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
