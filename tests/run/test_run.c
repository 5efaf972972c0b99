/* Runs in the real ONNX Runtime. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "file/load.h"
#include "run/job.h"
#include "tests/document/editing.h"
#include "tests/run/running.h"
#include "tests/support/model.h"

static const char ENDLESS[] = "input x f32[2]; go = bool[]{1}\n"
                              "y = Loop(_, go, x, body={ input i i64[], c bool[], v f32[2]; d = Identity(c); "
                              "w = Neg(v); output d bool[], w f32[2] })\n"
                              "output y f32[2]";

static void runs_at_sizes_that_the_graph_allows(void **state)
{
    runtime_require();
    shell_expect(*state, "onnxed run samples/unet-even.onnx", 0, "25 shapes as inferred", NULL);
    shell_expect(*state, "onnxed run samples/forecaster.onnx", 0, "history   f32[3, 2, 37]", NULL);
    shell_expect(*state, "onnxed run --json -i image=2,3,8,16 - <samples/unet-even.onnx", 0,
                 "{\"name\": \"mask\", \"type\": \"float32\", \"shape\": [2, 1, 8, 16]}", NULL);
    shell_write_model(
        *state, "m.onnx",
        "input s str[N], h f16[2], b bool[], e f32[0,2]\n"
        "p = Identity(s); q = Cast(h, to=f64); r = Not(b); t = Relu(e); l = SequenceConstruct(e)\n"
        "output p str, q f64, r bool, t f32, l seq<f32>");
    shell_expect(*state, "onnxed run m.onnx", 0, "4 shapes as inferred", NULL);
}

static void finds_external_data_and_leaves_no_file(void **state)
{
    runtime_require();
    shell_write_model(
        *state, "m.onnx",
        "input x f32[1,2]; w = external(\"w.bin\", 0) f32[2,2]; y = MatMul(x, w); output y f32");
    shell_expect(*state,
                 "mkdir d t && mv m.onnx d && head -c 16 /dev/zero >d/w.bin && "
                 "TMPDIR=t onnxed run -i x=N,2 d/m.onnx && rmdir t && ls d",
                 0, "1 output compared\nm.onnx\nw.bin\n", NULL);
}

static void runs_a_model_in_a_download_cache(void **state)
{
    runtime_require();
    shell_write_model(
        *state, "m.onnx",
        "input x f32[1,8]; w = external(\"w.bin\", 0) f32[8,8]; y = MatMul(x, w); output y f32");
    shell_expect(*state,
                 "mkdir blobs snapshot && mv m.onnx blobs/a && head -c 256 /dev/zero >blobs/b && "
                 "ln -s ../blobs/a snapshot/m.onnx && ln -s ../blobs/b snapshot/w.bin && chmod a-w blobs/* "
                 "blobs snapshot && "
                 "onnxed run snapshot/m.onnx >/dev/null && onnxed run -i x=N,8 --repair snapshot/m.onnx; "
                 "chmod u+w blobs snapshot; ls blobs snapshot",
                 0, "in a batch of 3; 1 output compared\nblobs:\na\nb\n\nsnapshot:\nm.onnx\nw.bin\n", NULL);
    shell_expect(*state, "rm -f blobs/b && onnxed run snapshot/m.onnx", 1, "w.bin is missing", NULL);
}

static void works_in_tmpdir_and_clears_it_when_killed(void **state)
{
    runtime_require();
    shell_expect(*state, "TMPDIR=absent onnxed run samples/lenet-baked.onnx", 2, NULL,
                 "cannot make a temporary folder in absent");
    shell_write_model(*state, "m.onnx", ENDLESS);
    shell_expect(*state,
                 "exec 2>/dev/null; mkdir t; TMPDIR=t onnxed run m.onnx & "
                 "for i in $(seq 600); do ls t/*/*.onnx && break; sleep 0.1; done; "
                 "kill -KILL $!; wait; "
                 "for i in $(seq 600); do rmdir t && break; sleep 0.1; done; test ! -e t",
                 0, "t/onnxed-", NULL);
}

static void knows_the_two_bit_types(void **state)
{
    runtime_require();
    shell_write_model(
        *state, "m.onnx",
        "ir 13; opset 25; input a int2[5], b uint2[5], x f32[5]\n"
        "p = Cast(a, to=f32); q = Cast(b, to=f32); r = Cast(x, to=int2); s = Cast(x, to=uint2)\n"
        "output p f32, q f32, r int2, s uint2");
    Answer answer = shell_run(*state, "onnxed run m.onnx");
    if (strstr(answer.out, "IR version"))
        skip();
    assert_holds(answer.out, "; 4 shapes as inferred");
    assert_int_equal(answer.status, 0);
}

static void reports_nan_and_inf(void **state)
{
    runtime_require();
    shell_write_model(
        *state, "m.onnx",
        "input x f32[4]; y = Neg(Div@ratio(Mul(Exp(x), [0.0,0.0,1.0,1.0]), [0.0,0.0,0.0,1.0]))\n"
        "z = Exp(Div(Neg(Exp(x)), 0.0)); h = Cast(Add(x, 1000000.0), to=f16); output y f32, z f32, h f16");
    Answer answer =
        shell_expect(*state, "onnxed run m.onnx", 0,
                     "y  f32[4]  2 NaN, 1 Inf\noutput  z  f32[4]\noutput  h  f16[4]  4 Inf\n", NULL);
    assert_holds(answer.out, "; NaN or Inf in 2 outputs\n  the NaN or Inf in y starts at Div ratio;");
    shell_expect(*state, "onnxed run --json m.onnx", 0, "\"shape\": [4], \"nan\": 2, \"inf\": 1}", NULL);
}

static void puts_a_failure_on_its_node(void **state)
{
    static const char *const cases[][2] = {
        {"input x f32[N]; y = Gather@pick(Relu(x), Cast(Mul(Exp(x), 100.0), to=i64)); output y f32",
         "at Gather pick\n  indices element out of"},
        /* The node has no name, and stands in a branch. */
        {"input x f32[3], c bool[]\n"
         "y = If@choose(c, then_branch={ z = Gather(x, Cast(Mul(Exp(x), 100.0), to=i64)); output z f32 }, "
         "else_branch={ n = Neg(x); output n f32 })\n"
         "output y f32",
         "at Gather z\n"},
        /* Only the inner node has a name. */
        {"input x f32[3], c bool[]\n"
         "y = If(c, then_branch={ z = Gather@inner(x, Cast(Mul(Exp(x), 100.0), to=i64)); output z f32 }, "
         "else_branch={ n = Neg(x); output n f32 })\n"
         "output y f32",
         "at Gather inner\n"},
        {"input x f32[2,3]; y = Gemm@fc(x, weight f32[2,2,2]); output y f32",
         "does not load in ONNX Runtime"},
        {"input x f32[2]; y = vendor.Thing@plugin(Relu(x)); output y f32", "at Thing plugin\n"},
    };

    runtime_require();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        shell_write_model(*state, "m.onnx", cases[i][0]);
        shell_expect(*state, "onnxed run m.onnx 2>&1", 1, cases[i][1], NULL);
    }
    shell_expect(*state, "onnxed run -i image=4,1,28,28 samples/lenet-baked.onnx", 1,
                 "at Reshape flatten\n  The input tensor cannot be reshaped", "the model has 1 error");
}

static void observes_what_inference_cannot_know(void **state)
{
    runtime_require();
    shell_write_model(*state, "m.onnx",
                      "input x f32[N,2]; at = NonZero(Exp(x)); y = Transpose(at); output y i64");
    shell_expect(*state, "onnxed run m.onnx", 0, "observed  at  i64[2, 6]", NULL);
    shell_expect(*state, "onnxed run --declare 'at=int64[2,5]' m.onnx", 1, "i64[2, 6]  inferred i64[2, 5]",
                 NULL);
}

static void feeds_sequences_and_maps(void **state)
{
    runtime_require();
    shell_write_model(*state, "m.onnx",
                      "input x f32[N,4], s seq<f32[N,5]>\n"
                      "y = Concat(x, ConcatFromSequence(s, axis=1), axis=1); output y f32");
    shell_expect(*state, "onnxed run m.onnx", 0, "f32[3, 14]", NULL);
    shell_write_model(*state, "m.onnx",
                      "input m map<i64,f32>; y = ai.onnx.ml.DictVectorizer(m, int64_vocabulary=[1,2,3])\n"
                      "output y f32");
    shell_expect(*state, "onnxed run m.onnx", 0, "as the values of a map\noutput  y  f32[1, 3]", NULL);
}

static void refuses_inputs_that_it_cannot_make_up(void **state)
{
    static const char *const cases[][2] = {
        {"input x f32; Relu(x)", "the graph forces no rank"},
        {"input x seq<seq<f32[2]>>; SequenceLength(x)", "no data can be made up"},
        {"input x f32[1000000,1000000]; Relu(x)", "too large"},
    };

    runtime_require();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        shell_write_model(*state, "m.onnx", cases[i][0]);
        shell_expect(*state, "onnxed run m.onnx", 2, NULL, cases[i][1]);
    }
}

/* The two models number their tensors alike, so that the second can stand for an edit of the first. */
static void assert_numbers(const char *original, const char *edited, NumbersVerdict verdict, const char *note)
{
    Editing before = editing_open(original, false), after = editing_open(edited, false);
    RunResult *result = run_document(after.arena, after.document, NULL, &after.error);

    assert_non_null(result);
    assert_int_equal(result->outcome, RUN_RAN);
    RunFolder folder = {0};
    folder_create(after.arena, &folder);
    run_compare_numbers(
        &(Runner){after.arena, NEW(after.arena, RunRequest), NULL, folder.path, runtime_library()}, result,
        document_state(before.document), document_state(after.document), false);
    folder_remove(&folder);
    assert_holds(result->numbers_note, note);
    assert_int_equal(result->numbers, verdict);
    assert_int_equal(run_passed(result), verdict != NUMBERS_DIFFER);
    editing_close(&before);
    editing_close(&after);
}

#define TURNED(dims, target) \
    "input x f32[" dims "]; y = Reshape(Transpose(x, perm=[1,0,2]), [" target "]); output y f32"

static void compares_the_numbers_sample_by_sample(void **state)
{
    (void)state;
    runtime_require();
    assert_numbers(TURNED("1,2,4", "2,1,4"), TURNED("N,2,4", "2,-1,4"), NUMBERS_SAME, "in a batch of 3");
    assert_numbers(TURNED("2,2,4", "2,2,4"), TURNED("N,2,4", "2,-1,4"), NUMBERS_SAME, "in a batch of 3");
    assert_numbers(TURNED("1,2,4", "2,4"), TURNED("N,2,4", "-1,4"), NUMBERS_SAME, "in a batch of 3");
    /* It runs, and mixes the samples. */
    assert_numbers(TURNED("1,2,4", "1,8"), TURNED("N,2,4", "-1,8"), NUMBERS_DIFFER, "y differs");
    /* Another length is no batch, and is compared at the old one, if it can be. */
    assert_numbers(TURNED("1,2,4", "2,4"), TURNED("1,L,4", "-1,4"), NUMBERS_SAME, "the original's");
    assert_numbers(TURNED("1,2,4", "2,4"), TURNED("1,5,4", "5,4"), NUMBERS_NOT_COMPARED,
                   "takes no x of this shape");
}

/* The RNN takes two rows for each sample: sample by sample with the order 0,1,2, and interleaved with 1,0,2.
 */
#define STATEFUL(batch, rows, order)                                                        \
    "input x f32[" batch ",2,4], state f32[1," rows ",4]; w = f32[1,4,4]; k = f32[2,2,1]\n" \
    "steps = Reshape(Transpose(Conv(x, k), perm=[" order "]), [1,-1,4])\n"                  \
    "_, y = RNN(steps, w, w, _, _, state, hidden_size=4); output y f32"

static void cuts_samples_from_an_axis_that_holds_more_than_the_batch(void **state)
{
    (void)state;
    runtime_require();
    assert_numbers(STATEFUL("1", "2", "0,1,2"), STATEFUL("N", "2*N", "0,1,2"), NUMBERS_SAME,
                   "in a batch of 3");
    assert_numbers(STATEFUL("1", "2", "1,0,2"), STATEFUL("N", "2*N", "1,0,2"), NUMBERS_SAME,
                   "in a batch of 3");
}

static void takes_no_nan_for_agreement(void **state)
{
    const char *model = "input x f32[2]; y = Log(Neg(Exp(x))); output y f32";

    (void)state;
    runtime_require();
    assert_numbers(model, model, NUMBERS_NOT_COMPARED, "not compared");
}

#define LOOKUP(dims, ids) \
    "input x i64[" dims "]; y = Gather(f32[4]{1,1,3,4}, Slice(x, " ids ")); output y f32"

static void varies_integers_as_far_as_the_graph_allows(void **state)
{
    (void)state;
    runtime_require();
    /* The first two rows are equal, so only larger tokens show that they were turned round. */
    assert_numbers(LOOKUP("1,9", "[0], [9], [1], [1]"), LOOKUP("N,9", "[8], [-99], [1], [-1]"),
                   NUMBERS_DIFFER, "y differs");
    assert_numbers(LOOKUP("1,9", "[0], [9], [1], [1]"), LOOKUP("N,9", "[0], [9], [1], [1]"), NUMBERS_SAME,
                   "in a batch of 3");
    /* Each sample has its own padding. */
    assert_numbers("input mask i64[1,4]; y = Slice(mask, [0], [9], [0], [1]); output y i64",
                   "input mask i64[N,4]; y = Slice(mask, [9], [-99], [0], [-1]); output y i64",
                   NUMBERS_DIFFER, "y differs");
    /* No size may be 0 here. */
    const char *sized = "input n i64[8]; y = Reshape(f32[1]{5}, n); output y f32";
    assert_numbers(sized, sized, NUMBERS_SAME, "with all integers 1");
}

static void bounds_integers_by_the_tables_that_they_index(void **state)
{
    static const struct {
        const char *model;
        int allowed;
    } cases[] = {
        {"Gather(weight f32[9,7], Tile(i64[4], [2]), axis=-1)", 7},
        {"a, b = Split(i64[4], num_outputs=2); Gather(weight f32[9], a); Gather(weight f32[5], b)", 5},
        {"GatherND(weight f32[9,6,3], i64[4,2])", 6},
        {"input x i64[4]; LessOrEqual(x, 3); Shape(x); Gather(weight f32[9], x)", 9},
        {"input x i64[4]; Gather(weight f32[9], x); Reshape(weight f32[9], x)", 2},
        {"Gather(weight f32[9], Add(i64[4], 1))", 2},
        {"Gather(weight f32[9], vendor.Thing(i64[4]))", 2},
    };

    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Model *model = model_from_text(cases[i].model);
        Arena *arena = arena_child(model->arena);
        const View *view = view_create(arena, model);
        assert_int_equal(integers_allowed(infer(arena, view, NULL), view_inputs(view, arena).items[0]),
                         cases[i].allowed);
        model_close(model);
    }
}

static void proves_a_repair_and_a_fold(void **state)
{
    runtime_require();
    shell_expect(*state, "onnxed run -i image=N,1,28,28 --repair samples/lenet-baked.onnx", 0,
                 "the numbers are the original's, sample by sample in a batch of 3", NULL);
    shell_expect(*state, "onnxed run --json --dim batch=2 --dim seq=5 --fold samples/transformer.onnx", 0,
                 "\"numbers\": \"same\"", "folding removed");
}

/* The source network scales by the image's width, which the export holds as the number 24. */
#define SCALED \
    "input x f32[1,3,20,24]; y = Mul@scale(ReduceMean(x, [2,3], keepdims=0), f32[]{24}); output y f32"

static void vouches_for_no_size_but_the_originals(void **state)
{
    static const char *const EDITS[] = {"-i 1,3,20,W", "-i N,3,20,W", "-i 1,3,20,30", "-i 4,3,20,30"};

    runtime_require();
    shell_write_model(*state, "m.onnx", SCALED);
    for (int i = 0; i < COUNT_OF(EDITS); i++) {
        const char *command = arena_format(((Shell *)*state)->arena, "onnxed run %s m.onnx", EDITS[i]);
        Answer answer = shell_run(*state, command);
        assert_int_equal(answer.status, 0);
        assert_holds(answer.out, "; numbers unverified\n");
        assert_holds(answer.out, "nothing vouches for the numbers unless x[3] = 24,");
        assert_holds(answer.out, "the source network");
        assert_null(strstr(answer.out, "same numbers"));
    }
    shell_expect(*state, "onnxed run -i N,3,20,W m.onnx 2>&1", 0,
                 "at x=[3, 3, 20, 24] the numbers are the original's, sample by sample in a batch of 3; "
                 "1 output compared",
                 NULL);
    shell_expect(*state, "onnxed run --json -i 1,3,20,W m.onnx 2>&1", 0, "\"numbers\": null", NULL);
    shell_expect(*state, "onnxed run --json -i 1,3,20,W m.onnx 2>&1 | tr -d ' \\n'", 0,
                 "\"compared\":[{\"name\":\"x\",\"type\":\"float32\",\"shape\":[1,3,20,24]}]", NULL);
    shell_expect(*state, "onnxed run --column-major -i W,20,3,1 m.onnx 2>&1", 0, "unless x[0] = 24,", NULL);
}

static void compares_a_changed_batch_without_a_repair(void **state)
{
    runtime_require();
    shell_write_model(*state, "m.onnx", SCALED);
    shell_expect(*state, "onnxed run -i N,3,20,24 m.onnx", 0, "; same numbers\n  at x=[3, 3, 20, 24]", NULL);
    shell_expect(*state, "onnxed run -i 20,3,20,24 m.onnx", 0, "in a batch of 20 (its first 16)", NULL);
    shell_write_model(*state, "m.onnx", "input x f32[1,4]; y = Add(x, RandomUniformLike(x)); output y f32");
    shell_expect(*state, "onnxed run -i N,4 m.onnx", 0, "not compared: the model draws random ones", NULL);
    shell_write_model(*state, "m.onnx", "input x f32[1,4]; y = Sub(x, ReduceMax@most(x, [0])); output y f32");
    shell_expect(*state, "onnxed run --batch N --choose most=keep m.onnx 2>&1", 1, "; other numbers", NULL);
}

static bool stop_soon(void *context, int64_t done, int64_t total)
{
    (void)done;
    return total || --*(int *)context > 0;
}

static void can_be_cancelled_and_leaves_no_child(void **state)
{
    (void)state;
    runtime_require();
    Editing editing = editing_open(ENDLESS, false);
    int calls = 8;
    assert_null(
        run_document(editing.arena, editing.document, &(Progress){stop_soon, &calls}, &editing.error));
    assert_true(editing.error.cancelled);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    assert_int_equal(errno, ECHILD);
    editing_close(&editing);
}

/* Linux lists a process's children. The first clears the temporary folder, and the second is the runtime's.
 */
static bool kill_the_child(void *context, int64_t done, int64_t total)
{
    FILE *list = fopen(context, "r");
    char numbers[64];
    const char *second = list && fgets(numbers, sizeof numbers, list) ? strchr(numbers, ' ') : NULL;

    (void)done;
    (void)total;
    if (second && strtol(second, NULL, 10) > 0)
        kill(strtol(second, NULL, 10), SIGKILL);
    return list && fclose(list) == 0;
}

static void outlives_a_crash(void **state)
{
    char children[64];

    (void)state;
    runtime_require();
    snprintf(children, sizeof children, "/proc/self/task/%d/children", getpid());
    if (access(children, R_OK) != 0)
        skip();
    Editing editing = editing_open(ENDLESS, false);
    const RunResult *result =
        run_document(editing.arena, editing.document, &(Progress){kill_the_child, children}, &editing.error);
    assert_non_null(result);
    assert_int_equal(result->outcome, RUN_CRASHED);
    assert_holds(result->failure, "it died while");
    editing_close(&editing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(runs_at_sizes_that_the_graph_allows),
        SHELL_TEST(finds_external_data_and_leaves_no_file),
        SHELL_TEST(runs_a_model_in_a_download_cache),
        SHELL_TEST(works_in_tmpdir_and_clears_it_when_killed),
        SHELL_TEST(knows_the_two_bit_types),
        SHELL_TEST(reports_nan_and_inf),
        SHELL_TEST(puts_a_failure_on_its_node),
        SHELL_TEST(observes_what_inference_cannot_know),
        SHELL_TEST(feeds_sequences_and_maps),
        SHELL_TEST(refuses_inputs_that_it_cannot_make_up),
        cmocka_unit_test(compares_the_numbers_sample_by_sample),
        cmocka_unit_test(cuts_samples_from_an_axis_that_holds_more_than_the_batch),
        cmocka_unit_test(takes_no_nan_for_agreement),
        cmocka_unit_test(varies_integers_as_far_as_the_graph_allows),
        cmocka_unit_test(bounds_integers_by_the_tables_that_they_index),
        SHELL_TEST(proves_a_repair_and_a_fold),
        SHELL_TEST(vouches_for_no_size_but_the_originals),
        SHELL_TEST(compares_a_changed_batch_without_a_repair),
        cmocka_unit_test(can_be_cancelled_and_leaves_no_child),
        cmocka_unit_test(outlives_a_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
