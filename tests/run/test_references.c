/* Runs on the user's data, and against files and other models. */
#include <string.h>

#include "tests/run/running.h"

#define DOUBLING "input x f32[N,2]; y = Add(x, x); output y f32"

static void holds_an_output_against_a_file(void **state)
{
    static const struct {
        const char *expected, *options;
        int status;
        const char *line;
    } cases[] = {
        {"f32[1,2]{2,-6}", "", 0, "; agrees with the reference\n  y agrees with y.npy exactly\n"},
        {"f64[1,2]{2,-6.004}", "", 0, "y agrees with y.npy to within 0.004\n"},
        {"f32[1,2]{2,-6.004}", "--tolerance 1e-3", 1, "by up to 0.004 (the tolerance is 0.001)"},
        {"f32[1,2]{2,-5}", "", 1, "y differs from y.npy: 1 of 2 elements differs, by up to 1 ("},
        {"f32[1,2]{2,-5}", "--tolerance 1", 0, "to within 1\n"},
        {"f32[1,2]{2,nan}", "--tolerance 9", 1, "1 of 2 elements differs; NaNs: 0 against 1\n"},
        {"f32[1,2]{2,-inf}", "", 1, "by up to inf"},
        {"f32[2]{2,-6}", "", 1, "y differs from y.npy: f32[1, 2] against f32[2]\n"},
        {"i64[1,2]{2,-6}", "", 1, "f32[1, 2] against i64[1, 2]\n"},
        {"f32[1,2]{2,-5}", "--json", 1,
         "{\"name\": \"y\", \"reference\": \"y.npy\", \"verdict\": \"different\""},
    };
    const Shell *shell = *state;

    runtime_require();
    shell_write_model(shell, "m.onnx", DOUBLING);
    shell_write_array(shell, "x", "f32[1,2]{1,-3}");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        shell_write_array(shell, "y", cases[i].expected);
        shell_expect(shell,
                     arena_format(shell->arena, "onnxed run --feed x=x.npy --expect y=y.npy %s m.onnx",
                                  cases[i].options),
                     cases[i].status, cases[i].line, NULL);
    }
    shell_expect(shell, "onnxed run --feed <(cat x.npy) --expect x.npy m.onnx", 1, "y differs from x.npy",
                 NULL);
    /* A double would take these two for one number. */
    shell_write_model(shell, "m.onnx", "y = Identity([9007199254740993]); output y i64");
    shell_write_array(shell, "y", "[9007199254740992]");
    shell_expect(shell, "onnxed run --expect y.npy m.onnx", 1, "by up to 1 (", NULL);
    /* What was asked for and could not be done is no success. */
    shell_write_model(shell, "m.onnx", "y = Identity(str{\"a\"}); output y str");
    shell_expect(shell, "onnxed run --expect y.npy m.onnx", 1, "y was not compared with y.npy", NULL);
}

#define ZIPPED(values, labels) \
    "input x f32[2,2]; y = ai.onnx.ml.ZipMap(" values ", " labels "); output y seq<map<str,f32>>"
#define NAMES(b) "classlabels_strings=[\"a\",\"" b "\"]"
#define STRINGS(b) "input x f32[2,2]; y = Identity(str{\"a\",\"" b "\"}); output y str"
#define SEQUENCE(items) "input x f32[2,2]; y = SequenceConstruct(" items "); output y seq<f32>"

static void compares_strings_sequences_and_maps(void **state)
{
    static const struct {
        const char *model, *other;
        int status;
        const char *line;
    } cases[] = {
        {STRINGS("b"), STRINGS("b"), 0, "y agrees with b.onnx exactly"},
        {STRINGS("b"), STRINGS("bb"), 1, "y differs from b.onnx: other strings or keys in 1 of 2 places"},
        {ZIPPED("x", NAMES("b")), ZIPPED("x", NAMES("b")), 0, "y agrees with b.onnx exactly"},
        {ZIPPED("x", NAMES("b")), ZIPPED("x", NAMES("c")), 1, "other strings or keys in 2 of 4 places"},
        {ZIPPED("x", NAMES("b")), ZIPPED("Add(x, [0.0,0.5])", NAMES("b")), 1,
         "2 of 4 elements differ, by up to 0.5"},
        {SEQUENCE("x, x"), SEQUENCE("x, x, x"), 1, "their items differ in number, type or shape"},
        {SEQUENCE("x, [1.0]"), SEQUENCE("x, [1.0]"), 0, "y agrees with b.onnx exactly"},
        {SEQUENCE("x, [1.0]"), SEQUENCE("x, [3.0]"), 1, "1 of 1 element differs, by up to 2"},
        {SEQUENCE("x"), "input x f32[2,2]; y = Neg(x)", 1, "only one of the two is a tensor of numbers"},
    };
    const Shell *shell = *state;

    runtime_require();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        shell_write_model(shell, "a.onnx", cases[i].model);
        shell_write_model(shell, "b.onnx", cases[i].other);
        shell_expect(shell, "onnxed run --against b.onnx a.onnx", cases[i].status, cases[i].line, NULL);
    }
}

static void compares_maps_and_strings_sample_by_sample(void **state)
{
    static const char *const cases[][2] = {
        {"y = ai.onnx.ml.ZipMap(x, classlabels_int64s=[4,7]); output y seq<map<i64,f32>>",
         "batch of 3; 1 output compared"},
        {"y = Cast(x, to=str); output y str", "batch of 3; 1 output compared"},
        {"y = ai.onnx.ml.ZipMap(Softmax(x, axis=0), classlabels_int64s=[4,7]); output y seq<map<i64,f32>>",
         "y differs from the original's by up to 0."},
        {"y = Cast(Softmax(x, axis=0), to=str); output y str", "y differs from the original's\n"},
    };
    const Shell *shell = *state;

    runtime_require();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        shell_write_model(shell, "m.onnx", arena_format(shell->arena, "input x f32[1,2]; %s", cases[i][0]));
        shell_expect(shell, "onnxed run -i x=3,2 m.onnx 2>&1", strstr(cases[i][1], "differs") != NULL,
                     cases[i][1], NULL);
    }
}

static void names_what_is_wrong_with_the_data(void **state)
{
    static const char *const cases[][2] = {
        {"--feed x=wide.npy",
         "wide.npy holds f64[2, 2], but input x takes f32[N, 2]; convert it with astype('float32')"},
        {"--feed x=flat.npy", "flat.npy holds f32[4], but input x takes f32[N, 2]; reshape"},
        {"--feed x=two.npy --feed u=v=three.npy",
         "three.npy holds f32[3, 2], but input u=v takes f32[2, 2] here"},
        {"--feed s=two.npy", "a file can be fed only to a tensor"},
        {"--feed z=two.npy", "there is no input z; the model has x, u=v, s"},
        {"--feed two.npy", "say which input it is for"},
        {"--feed x=two.npy --feed x=three.npy", "--feed is given twice for x"},
        {"--feed x=m.onnx", "m.onnx is no .npy file"},
        {"--feed x=two.npy --expect x=two.npy", "there is no output x; the model has y"},
        {"--expect y=two.npy", "add --feed"},
        {"--against absent.onnx", "absent.onnx: cannot open it"},
        {"--custom-ops absent.so", "cannot register the custom operators of absent.so"},
    };
    const Shell *shell = *state;

    runtime_require();
    shell_write_model(shell, "m.onnx",
                      "input x f32[N,2], \"u=v\" f32[N,2], s seq<f32[2]>; y = Add(x, \"u=v\"); output y f32");
    shell_write_array(shell, "wide", "f64[2,2]");
    shell_write_array(shell, "flat", "f32[4]");
    shell_write_array(shell, "two", "f32[2,2]");
    shell_write_array(shell, "three", "f32[3,2]");
    for (int i = 0; i < COUNT_OF(cases); i++)
        shell_expect(shell, arena_format(shell->arena, "onnxed run %s m.onnx", cases[i][0]), 2, NULL,
                     cases[i][1]);
    shell_expect(shell, "onnxed run --feed x=two.npy --expect two.npy m.onnx", 1,
                 "input u=v got made-up data", NULL);
}

static void makes_up_the_rest_to_suit_what_is_fed(void **state)
{
    runtime_require();
    shell_write_model(*state, "m.onnx",
                      "input x f32, named f32[N], tied f32[?,1], sum f32[N+1], u f32[N]\n"
                      "y = Concat(x, tied, axis=1); output y f32, named f32, sum f32");
    shell_write_array(*state, "x", "f32[17,2]");
    shell_write_array(*state, "u", "f32[11]");
    shell_expect(*state, "onnxed run --feed x=x.npy --feed u=u.npy m.onnx | tr -s ' '", 0,
                 "fed x f32[17, 2] x.npy\nfed named f32[11]\nfed tied f32[17, 1]\nfed sum f32[12]\n", NULL);
}

static void a_reference_vouches_for_a_new_size(void **state)
{
    runtime_require();
    shell_write_model(*state, "m.onnx", "input x f32[1,2]; y = Add(x, x); output y f32");
    shell_write_array(*state, "x", "f32[1,3]{1}");
    shell_write_array(*state, "y", "f32[1,3]{2}");
    shell_expect(*state, "onnxed run -i 1,W --feed x.npy m.onnx 2>&1", 0, "; numbers unverified\n", NULL);
    shell_expect(*state, "onnxed run -i 1,W --feed x.npy --expect y.npy m.onnx 2>&1", 0,
                 "; same numbers; agrees with the reference\n", NULL);
    /* At the old size it shows nothing new. */
    shell_write_array(*state, "x", "f32[1,2]{1}");
    shell_write_array(*state, "y", "f32[1,2]{2}");
    shell_expect(*state, "onnxed run -i 1,W --feed x.npy --expect y.npy m.onnx 2>&1", 0,
                 "; numbers unverified; agrees", NULL);
}

static void compares_with_the_original_on_what_is_fed(void **state)
{
    runtime_require();
    /* Only values above 1, which are never made up, show that the samples are mixed. */
    shell_write_model(*state, "m.onnx",
                      "input x f32[1,1]; y = Add(x, ReduceMax@most(Max(x, 1.0), [0])); output y f32");
    shell_write_array(*state, "x", "f32[2,1]{5,7}");
    shell_expect(*state, "onnxed run --batch N --choose most=keep m.onnx 2>&1", 0, "; same numbers", NULL);
    shell_expect(*state, "onnxed run --batch N --choose most=keep --feed x.npy m.onnx 2>&1", 1,
                 "y differs from the original's by up to 2", NULL);
}

#define CHAIN(first, second) \
    "input x f32[3]; a = " first "; b = Exp(Abs(a)); c = " second "; y = Neg(c); output y f32"

static void names_where_two_models_part(void **state)
{
    static const struct {
        const char *model, *other;
        int status;
        const char *line;
    } cases[] = {
        {CHAIN("Sin(x)", "Sqrt(b)"), CHAIN("Sin(x)", "Sqrt(b)"), 0, "y agrees with o.onnx exactly"},
        {CHAIN("Sin(x)", "Sqrt(b)"), CHAIN("Cos(x)", "Sqrt(b)"), 1, "first part at a, made by Sin a: 3 of 3"},
        /* The difference in a has healed by b. */
        {CHAIN("Neg(x)", "Sqrt(b)"), CHAIN("Identity(x)", "Log(b)"), 1, "first part at c, made by Sqrt c"},
        {CHAIN("Neg(x)", "Sqrt(b)"), CHAIN("Identity(x)", "Sqrt(b)"), 0, "y agrees"},
        {"input x f32[3]; a = Mul(x, 2.0); y = Neg(a); output y f32",
         "input u f32[3]; p = Mul(u, 3.0); q = Neg(p); output q f32", 1, "first part at a (there p)"},
        {"input x f32[3]; a = Mul(x, 2.0); y = If(bool[]{1}, then_branch={ r = Neg(a); output r f32 }, "
         "else_branch={ s = Abs(a); output s f32 }); output y f32",
         "input x f32[3]; a = Mul(x, 3.0); y = Neg(a); output y f32", 1, "first part at a,"},
        /* Integers vary: with 1 alone these would agree. */
        {"input x i64[40]; y = Gather(f32[3]{0,1,2}, x); output y f32",
         "input x i64[40]; y = Gather(f32[3]{0,1,5}, x); output y f32", 1, "first part at y"},
        {DOUBLING, "input x f16[7,2]; y = Add(x, x); output y f16", 0, "y agrees with o.onnx to within"},
        {DOUBLING, "input x f32[N,2]; y = Add(x, x); z = Neg(x); output z f32, y f32", 0,
         "z was not compared with o.onnx: only that model"},
        {DOUBLING, "input x f32[N,2]; p = Add(x, x); q = Neg(x); output p f32, q f32", 1,
         "; not compared with the reference"},
        {DOUBLING, "input x f32[N,2]; y = vendor.Thing(x); output y f32", 1, "that model does not load"},
    };

    runtime_require();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        shell_write_model(*state, "m.onnx", cases[i].model);
        shell_write_model(*state, "o.onnx", cases[i].other);
        shell_expect(*state, "onnxed run --against o.onnx m.onnx", cases[i].status, cases[i].line, NULL);
    }
    shell_write_model(*state, "o.onnx", "input x f32[N,3]; y = Neg(x); output y f32");
    shell_expect(*state, "onnxed run --against o.onnx m.onnx", 2, NULL, "input x of o.onnx takes f32[N, 3]");
    shell_write_model(*state, "o.onnx", "input x f32[N,2], u f32[1]; y = Neg(x); output y f32");
    shell_expect(*state, "onnxed run --against o.onnx m.onnx", 2, NULL, "an input u that this model lacks");
}

static void dumps_outputs_under_safe_names(void **state)
{
    runtime_require();
    shell_write_model(
        *state, "m.onnx",
        "input x f32[2]; \"../a\" = Neg(x); \"a/b\" = Abs(x); a_b = Add(x, x); h = Cast(x, to=bf16)\n"
        "s = Cast(x, to=str); output \"../a\" f32, \"a/b\" f32, a_b f32, h bf16, s str");
    shell_write_array(*state, "x", "f32[2]{1,-3}");
    shell_write_array(*state, "doubled", "f32[2]{2,-6}");
    shell_expect(
        *state, "onnxed run --feed x.npy --dump d m.onnx && cmp d/a_b.npy doubled.npy && cmp d/h.npy x.npy",
        0, "Wrote d/_._a.npy\nWrote d/a_b-2.npy\nWrote d/a_b.npy\nWrote d/h.npy\ns was not written", NULL);
    shell_expect(*state, "rm d/_._a.npy; onnxed run --feed d/h.npy --dump d m.onnx", 2, NULL,
                 "d/h.npy is the data that is fed");
    shell_expect(*state, "onnxed run --feed x.npy --expect a_b=d/a_b.npy --dump d m.onnx", 2, NULL,
                 "expected to be");
    shell_expect(*state, "test ! -e d/_._a.npy", 0, NULL, NULL);
    shell_expect(*state, "onnxed run --dump m.onnx m.onnx", 2, NULL, "Not a directory");
    shell_expect(*state, "onnxed run --dump absent/d m.onnx", 2, NULL, "cannot make the folder absent/d");
}

static void registers_custom_operators(void **state)
{
    runtime_require();
    shell_write_model(*state, "m.onnx", "input x f32[N,2]; y = vendor.Twice(x); output y f32");
    shell_write_model(*state, "o.onnx", DOUBLING);
    shell_expect(*state, "onnxed run m.onnx", 1, "does not load", NULL);
    shell_expect(*state,
                 "cp \"$ONNXED_BUILD/tests/run/custom_ops.so\" . && onnxed run --custom-ops custom_ops.so "
                 "--against o.onnx m.onnx",
                 0, "y agrees with o.onnx exactly", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(holds_an_output_against_a_file),
        SHELL_TEST(compares_strings_sequences_and_maps),
        SHELL_TEST(compares_maps_and_strings_sample_by_sample),
        SHELL_TEST(names_what_is_wrong_with_the_data),
        SHELL_TEST(makes_up_the_rest_to_suit_what_is_fed),
        SHELL_TEST(a_reference_vouches_for_a_new_size),
        SHELL_TEST(compares_with_the_original_on_what_is_fed),
        SHELL_TEST(names_where_two_models_part),
        SHELL_TEST(dumps_outputs_under_safe_names),
        SHELL_TEST(registers_custom_operators),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
