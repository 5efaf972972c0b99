/* What check and diff offer to scripts. */
#include "tests/cli/shell.h"

#define SOUND "samples/lenet-baked.onnx"
#define BROKEN "samples/attention-concat.onnx"

static void strict_fails_on_a_warning(void **state)
{
    shell_write_model(*state, "m.onnx", "input x f32[2]; y = vendor.Thing(x); output y f32[2]");
    shell_expect(*state, "onnxed check m.onnx", 0, "0 errors, 1 warning", NULL);
    shell_expect(*state, "onnxed check --strict m.onnx", 1, "0 errors, 1 warning", NULL);
    shell_expect(*state, "onnxed check --strict " SOUND, 0, "0 errors, 0 warnings", NULL);
    shell_expect(*state, "onnxed check --strict m.onnx " SOUND, 1, "1 of 2 models passed\n", NULL);
}

static void check_goes_on_after_a_bad_model(void **state)
{
    shell_expect(*state, "onnxed check " SOUND " " SOUND, 0,
                 SOUND ":\n0 errors, 0 warnings\n\n2 of 2 models passed\n", NULL);
    shell_expect(*state, "onnxed check " BROKEN " " SOUND, 1, "1 error, 0 warnings\n\n" SOUND ":\n", NULL);
    shell_expect(*state, "onnxed check absent.onnx " BROKEN " " SOUND, 2,
                 "1 of 3 models passed; 1 could not be checked\n", "onnxed: absent.onnx: cannot open it");
    shell_expect(*state, "onnxed check -i image=2,1,28,28 " BROKEN " " SOUND, 2, "fix: --repair",
                 "onnxed: " BROKEN ": --input image=");
    shell_expect(
        *state, "onnxed check --json absent.onnx " SOUND, 2,
        "{\n  \"models\": [\n    {\"path\": \"absent.onnx\", \"error\": \"absent.onnx: cannot open it: "
        "No such file or directory\"},\n    {\"path\": \"" SOUND
        "\", \"findings\": [], \"repairs\": []}\n  ]\n}\n",
        "absent.onnx");
}

static void write_pair(const Shell *shell, const char *first, const char *second)
{
    shell_write_model(shell, "a.onnx", first);
    shell_write_model(shell, "b.onnx", second);
}

static void diff_counts_by_kind(void **state)
{
    write_pair(*state, "input x f32[1]; y = Neg(x); u = [1]; v = [2]", "input x f32[2]; y = Neg(x); u = [3]");
    shell_expect(*state, "onnxed diff --summary a.onnx b.onnx", 1,
                 "input   1 changed\nweight  1 removed, 1 changed\nshape   1 changed\n", NULL);
    shell_expect(
        *state, "onnxed diff --summary --json a.onnx b.onnx", 1,
        "{\n  \"summary\": [\n    {\"kind\": \"input\", \"added\": 0, \"removed\": 0, \"changed\": 1}", NULL);
    shell_expect(*state, "onnxed diff --summary a.onnx a.onnx", 0, NULL, NULL);
}

static void diff_tolerates_floats_only(void **state)
{
    write_pair(*state, "w = f32[2]{1,2}; c = Constant(value=f32[]{1})",
               "w = f32[2]{1,2.25}; c = Constant(value=f32[]{1.5})");
    shell_expect(*state, "onnxed diff --tolerance 0.5 a.onnx b.onnx", 0, NULL,
                 "within the tolerance: 2 constants, by up to 0.5");
    shell_expect(*state, "onnxed diff --tolerance 0.4 a.onnx b.onnx", 1, "~ attribute c",
                 "1 constant, by up to 0.25");
    write_pair(*state, "target = [1,256]", "target = [1,255]");
    shell_expect(*state, "onnxed diff --tolerance 9 a.onnx b.onnx", 1, "~ weight target", NULL);
    shell_expect(*state, "onnxed diff --tolerance -1 a.onnx b.onnx", 2, NULL, "a number of 0 or more");
    shell_expect(*state, "onnxed diff --tolerance nan a.onnx b.onnx", 2, NULL, "a number of 0 or more");
}

static void diff_counts_nans_and_tolerates_no_new_one(void **state)
{
    write_pair(*state, "w = sparse(3) f32[20]{nan}", "w = sparse(3,4,5) f32[20]{nan,nan,nan}");
    shell_expect(*state, "onnxed diff --tolerance 9 a.onnx b.onnx", 1,
                 "in which 2 of 20 elements differ; NaNs: 1 -> 3\n", NULL);
    shell_expect(*state, "onnxed diff --summary a.onnx b.onnx", 1, "changed constants: 1 -> 3\n", NULL);
    shell_expect(*state, "onnxed diff --json a.onnx b.onnx", 1, "\"nan_before\": 1, \"nan_after\": 3}", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(strict_fails_on_a_warning),
        SHELL_TEST(check_goes_on_after_a_bad_model),
        SHELL_TEST(diff_counts_by_kind),
        SHELL_TEST(diff_tolerates_floats_only),
        SHELL_TEST(diff_counts_nans_and_tolerates_no_new_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
