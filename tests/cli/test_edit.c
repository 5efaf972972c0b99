/* onnxed edit: what it writes, what it refuses, and what it says. */
#include "tests/cli/shell.h"

#define SOUND "samples/mlp-unknown.onnx"
#define BROKEN "samples/attention-concat.onnx"
#define BAKED "samples/lenet-baked.onnx"

static void without_edits_the_bytes_stay(void **state)
{
    shell_expect(
        *state,
        "for model in samples/*.onnx; do onnxed edit --force -o out $model && cmp $model out || exit; done",
        0, "Wrote out\n", "");
}

static void it_prints_what_changes(void **state)
{
    assert_string_equal(shell_run(*state, "onnxed edit --batch N --dim N=8 -o out.onnx " SOUND).out,
                        "Edits\n"
                        "  batch N\n"
                        "  dim N=8\n"
                        "  (the batch axis is features[0])\n"
                        "Inputs\n"
                        "  features  [?, 4]  ->  [8, 4]\n"
                        "Outputs\n"
                        "  prediction  [?, 1]  ->  [8, 1]\n"
                        "Wrote out.onnx\n");
    shell_expect(*state, "onnxed edit --batch 2 -o out.onnx out.onnx", 0, "prediction  [8, 1]  ->  [2, 1]",
                 NULL);
    shell_expect(*state, "onnxed edit --json --batch 3 -o out.onnx out.onnx", 0, "\"written\": true", NULL);
    shell_expect(*state, "onnxed info out.onnx", 0, "features  float32  [3, 4]", NULL);
}

static void a_bound_value_comes_from_a_file_that_stays(void **state)
{
    shell_write_model(*state, "m.onnx", "input x f32[2], k f32[N]; y = Add(x, k); output y f32[2]");
    static const char array[] = "printf '\\x93NUMPY\\1\\0\\x38\\0%-56s\\7\\11' "
                                "\"{'descr':'|u1','fortran_order':False,'shape':(2,)}\" > k.npy";
    shell_expect(*state, array, 0, NULL, NULL);
    shell_expect(*state, "onnxed edit --bind k=@k.npy -o out.onnx m.onnx", 0, "k  f32[N]  ->  a constant",
                 NULL);
    shell_write_model(*state, "wanted.onnx", "input x f32[2]; k = f32{7,9}; y = Add(x, k); output y f32[2]");
    shell_expect(*state, "onnxed diff out.onnx wanted.onnx 2>/dev/null", 0, NULL, NULL);
    shell_expect(*state, "onnxed edit --bind k=@k.npy -o k.npy m.onnx", 2, NULL,
                 "the value that an input is bound to");
    shell_expect(*state, "onnxed check --bind k=@absent.npy m.onnx", 2, NULL, "absent.npy");
}

static void extract_cuts_last_unless_an_adapter_follows(void **state)
{
    shell_expect(*state, "onnxed extract --from flat --to fc1 -i image[0]=N --repair -o p.onnx " BAKED, 0,
                 "flat     f32[N, 256]", NULL);
    shell_expect(*state, "onnxed extract --from flat --to fc1 --rename flat=x --cast x=f16 -o p.onnx " BAKED,
                 0, "x        f16[1, 256]", NULL);
}

static void diff_and_targets_see_the_edits(void **state)
{
    shell_expect(
        *state,
        "onnxed edit --batch N --repair --layout image=NCHW:NHWC --cast image=u8 --rename image=frame "
        "--rename flat=f --to logits --metadata k=v --write-recipe r.yaml -o out.onnx " BAKED,
        0, "Wrote", NULL);
    shell_expect(*state, "onnxed diff --recipe r.yaml " BAKED " out.onnx", 0, NULL, NULL);
    shell_expect(*state, "onnxed diff --metadata k=w out.onnx out.onnx", 1, "metadata k: w -> v", NULL);
    shell_expect(*state, "onnxed check --target static --recipe r.yaml " BAKED, 1,
                 "frame is u8[N, 28, 28, 1]", "");
}

static void an_error_is_refused_unless_forced(void **state)
{
    shell_expect(*state, "echo old > out.onnx; onnxed edit -o out.onnx --write-recipe r.yaml " BROKEN, 1,
                 NULL, "nothing written: 1 error remains. --repair cannot fix it; --force writes anyway.");
    shell_expect(*state, "onnxed edit --json -o out.onnx " BROKEN, 1, "\"written\": false", "apply_mask");
    shell_expect(*state, "cat out.onnx; test ! -e r.yaml", 0, "old\n", NULL);
    shell_expect(*state, "onnxed edit --force -o out.onnx " BROKEN, 0, "which still has 1 error",
                 "apply_mask");
    shell_expect(*state, "onnxed edit --target static -o out.onnx " SOUND, 1, NULL, "[target]");
}

static void a_refusal_says_whether_repair_helps(void **state)
{
    shell_expect(*state, "onnxed edit --batch 4 -o out.onnx " BAKED, 1, "batch 4", "Add --repair to fix it");
    shell_expect(*state, "onnxed edit --repair --batch 4 -o out.onnx " BAKED, 0,
                 "Repairs\n  Reshape flatten: target  [1, 256]  ->  [", NULL);
    shell_expect(*state, "onnxed edit --repair -o out.onnx out.onnx", 0, "(no repair applies)", NULL);
    shell_write_model(
        *state, "m.onnx",
        "input x f32[1,4]; a = Reshape(x, [1,2,2]); b = Reshape(a, [1,4]); c = Reshape(b, [1,2,2]); "
        "d = Reshape(c, [1,4]); e = Reshape(d, [1,2,2]); f = Add(weight f32[2], weight f32[3]); output e, f");
    shell_expect(*state, "onnxed edit --batch 4 -o out.onnx m.onnx", 1, "batch 4",
                 "--repair fixes only 1 of them");
    shell_expect(*state, "onnxed check --batch 4 m.onnx", 1, "The old size is also in 4 more nodes", "x[0]");
}

static void a_question_of_one_reading_is_answered_with_keep(void **state)
{
    shell_write_model(
        *state, "m.onnx",
        "input x f32[1,1,4]; w = f32[1,1,4]{1,2,3,4}; a = Add@first(x, w); b = Add@second(a, w);"
        "input z f32[1,4]; c = Reshape(z, [1,2,2]); output b, c");
    shell_expect(
        *state, "onnxed edit -i x=1,L,4 -i z=N,4 -o out.onnx m.onnx", 1, "z=[N, 4]",
        "stands for 1 more node that is alike; if this is right, add:\n  --choose first=1  as it is");
    shell_expect(*state, "onnxed edit -i x=1,L,4 -i z=N,4 -o out.onnx m.onnx", 1, "z=[N, 4]",
                 "Run it again with --repair and one --choose option from the question above");
    shell_expect(*state, "onnxed check --json -i x=1,L,4 -i z=N,4 m.onnx 2>&1", 1, "\"alike\": 1", NULL);
    shell_expect(*state, "onnxed edit -i x=1,L,4 -i z=N,4 --repair -o out.onnx m.onnx", 1, "z=[N, 4]",
                 "--choose KEY=keep");
    shell_expect(*state,
                 "onnxed edit -i x=1,L,4 -i z=N,4 --repair --choose first=keep --write-recipe r.yaml -o "
                 "a.onnx m.onnx && "
                 "onnxed edit --recipe r.yaml -o b.onnx m.onnx && cmp a.onnx b.onnx && cat r.yaml",
                 0, "repair: {first: keep}", NULL);
    shell_expect(
        *state,
        "onnxed edit -i x=1,L,4 -i z=N,4 --repair --choose first=1 -o c.onnx m.onnx && cmp a.onnx c.onnx", 0,
        "Wrote c.onnx", NULL);
    shell_expect(*state, "onnxed check -i x=1,L,4 -i z=N,4 --choose c=keep m.onnx", 2, NULL,
                 "is no question");
    shell_expect(*state, "onnxed check -i x=1,L,4 -i z=N,4 --choose =keep m.onnx", 2, NULL, "or KEY=keep");
}

static void a_printed_choice_can_be_pasted_and_kept(void **state)
{
    shell_write_model(*state, "m.onnx", "input x f32[2,12]; y = Reshape@split(x, [2,3,4])");
    shell_expect(*state, "onnxed edit -i 2,24 --repair -o out.onnx m.onnx", 1, "x=[2, 24]",
                 "Run it again with one --choose option from the question above");
    shell_expect(
        *state,
        "choice=$(onnxed check -i 2,24 m.onnx 2>&1 | sed -n 's/^  \\(--choose .*=2.\\?\\)  .*/\\1/p'); "
        "eval \"onnxed edit -i 2,24 $choice --write-recipe r.yaml -o a.onnx m.onnx\" && "
        "onnxed edit --recipe r.yaml -o b.onnx m.onnx && cmp a.onnx b.onnx",
        0, "Reshape split: target", NULL);
}

static void a_name_fixed_in_only_one_input_is_pointed_out(void **state)
{
    shell_expect(*state, "onnxed edit -i 'input_ids[1]=8' -o out.onnx samples/transformer.onnx", 0,
                 "(seq is fixed in input_ids but still stands in attention_mask; --dim", "");
    shell_expect(*state, "onnxed edit -i '*[1]=8' -o out.onnx samples/transformer.onnx | grep -c still", 1,
                 "0\n", NULL);
}

static void a_wrong_record_is_cured_by_any_edit(void **state)
{
    shell_write_model(*state, "m.onnx", "input x f32[1,3]; y = Relu(x); output y f32[1,1,3]");
    shell_expect(*state, "onnxed edit -o out.onnx m.onnx", 1, NULL, "[declared-mismatch]");
    shell_expect(*state, "onnxed edit -i 1,3 -o out.onnx m.onnx", 0, "y  [1, 1, 3]  ->  [1, 3]", NULL);
    shell_expect(*state, "onnxed check out.onnx", 0, "0 errors", NULL);
}

static void an_output_that_cannot_be_inferred_gets_a_warning(void **state)
{
    shell_write_model(*state, "m.onnx", "input x f32[1,3]; y = my.Plugin(x); output y f32[1,5]");
    shell_expect(*state, "onnxed edit --batch 2 --choose y=keep -o out.onnx m.onnx", 0,
                 "y  [1, 5]  ->  [?, ?]", "warning: the shape of the output y cannot be inferred");
}

static void a_written_recipe_replays_the_edit(void **state)
{
    shell_expect(*state,
                 "onnxed edit --column-major -i '(4, :N)' --dim N=8 --write-recipe r.yaml -o a.onnx " SOUND,
                 0, "Wrote r.yaml", NULL);
    shell_expect(*state, "cat r.yaml", 0,
                 "version: 1\nedits:\n  - input: {features: [N, 4]}\n  - dim: {N: 8}\n", NULL);
    shell_expect(*state, "onnxed edit --recipe r.yaml -o b.onnx " SOUND " && cmp a.onnx b.onnx", 0,
                 "Wrote b.onnx", NULL);
    shell_expect(*state, "onnxed edit --batch 2 --write-recipe ./a.onnx a.onnx", 2, NULL,
                 "is the model that is being read");
    shell_expect(*state, "onnxed edit --batch 2 --write-recipe r.yaml a.onnx && cmp a.onnx b.onnx", 0,
                 "Wrote r.yaml", NULL);
}

static void the_file_is_written_though_nobody_reads_the_report(void **state)
{
    shell_expect(*state, "onnxed edit --batch 2 -o out.onnx " SOUND " > /dev/full; onnxed info out.onnx", 0,
                 "[2, 4]", "cannot write to standard output");
}

static void dropping_records_cures_a_wrong_one(void **state)
{
    shell_write_model(*state, "m.onnx",
                      "input x f32[2]; a = Relu(x); y = Neg(a); value a f32[7]; output y f32[2,1]");
    shell_expect(*state, "onnxed edit -o o.onnx m.onnx", 1, NULL, "nothing written");
    shell_expect(*state, "onnxed edit --shapes none -o o.onnx m.onnx && onnxed check o.onnx", 0,
                 "y  [2, 1]  ->  [2]\nWrote o.onnx\n0 errors", NULL);
}

/* With the inner shapes stated, ONNX Runtime would merge the two Reshapes and fail, and check would warn. */
static void stating_all_shapes_brings_no_optimiser_fault_about(void **state)
{
    shell_write_model(
        *state, "m.onnx",
        "input x f32[2,3,4], w f32[N,2,12]; Relu(Reshape(Reshape(x, Shape(w, start=1)), [-1,6]))");
    shell_expect(*state, "onnxed edit --shapes all -o all.onnx m.onnx >/dev/null && onnxed check all.onnx", 0,
                 "0 errors, 0 warnings", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(stating_all_shapes_brings_no_optimiser_fault_about),
        SHELL_TEST(dropping_records_cures_a_wrong_one),
        SHELL_TEST(without_edits_the_bytes_stay),
        SHELL_TEST(it_prints_what_changes),
        SHELL_TEST(a_bound_value_comes_from_a_file_that_stays),
        SHELL_TEST(extract_cuts_last_unless_an_adapter_follows),
        SHELL_TEST(diff_and_targets_see_the_edits),
        SHELL_TEST(an_error_is_refused_unless_forced),
        SHELL_TEST(a_refusal_says_whether_repair_helps),
        SHELL_TEST(a_question_of_one_reading_is_answered_with_keep),
        SHELL_TEST(a_printed_choice_can_be_pasted_and_kept),
        SHELL_TEST(a_name_fixed_in_only_one_input_is_pointed_out),
        SHELL_TEST(a_wrong_record_is_cured_by_any_edit),
        SHELL_TEST(an_output_that_cannot_be_inferred_gets_a_warning),
        SHELL_TEST(a_written_recipe_replays_the_edit),
        SHELL_TEST(the_file_is_written_though_nobody_reads_the_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
