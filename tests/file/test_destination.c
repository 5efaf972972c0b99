/* What the commands refuse to write, through the real program. A refusal changes no file and leaves none. */
#include "tests/cli/shell.h"

#define BLOB "blobs/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
#define SNAPSHOT "(cd in; find . -type f -exec cksum {} + | sort; find . | sort)"

static void prepare(const Shell *shell)
{
    shell_expect(shell, "mkdir -p in/to in/cache/blobs in/cache/snap", 0, NULL, NULL);
    shell_write_model(shell, "in/m.onnx",
                      "input x f32[N,2]; w = external(w.bin) f32[2,2]; r = Relu(x); y = MatMul(r, w)");
    shell_write_model(shell, "in/plain.onnx", "input x f32[N,2]; r = Relu(x); y = Neg(r)");
    shell_write(shell, "in/w.bin", "sixteen bytes...");
    shell_write(shell, "in/fix", "version: 1\nedits:\n  - dim: {N: 1}\n");
    shell_write(shell, "in/profile.yaml", "version: 1\n");
    shell_expect(
        shell,
        "cd in; ln -s ../plain.onnx to/link.onnx; ln m.onnx hard.onnx; ln -s to alias; cp m.onnx cache/" BLOB
        "; cp w.bin cache/blobs/b; ln -s ../" BLOB " cache/snap/m.onnx; ln -s ../blobs/b cache/snap/w.bin",
        0, NULL, NULL);
}

static void refusals_change_nothing(void **state)
{
    static const char *const cases[][2] = {
        {"extract --to r -o w.bin m.onnx", "the model's external data"},
        {"edit --write-recipe ./w.bin m.onnx", "the model's external data"},
        {"extract --to r -o m.onnx m.onnx", "the model that is being read"},
        {"extract --to r -o hard.onnx m.onnx", "the model that is being read"},
        {"extract --to r -o m.onnx - <m.onnx", "the model that is being read"},
        {"edit --recipe fix -o fix m.onnx", "a recipe that is being read"},
        {"extract --recipe fix --to r -o fix m.onnx", "a recipe that is being read"},
        {"edit --target profile.yaml --write-recipe profile.yaml m.onnx", "the profile that is being read"},
        {"edit -o to/new --write-recipe alias/new plain.onnx", "where the recipe is written"},
        {"edit -o to/m.onnx --write-recipe alias/w.bin m.onnx", "and also where the recipe is written"},
        {"edit -o new.onnx --write-recipe absent/r.yaml m.onnx", "No such file"},
        {"edit -o new.onnx --write-recipe to m.onnx", "Is a directory"},
        {"edit --write-recipe plain.onnx m.onnx", "end the name in .yaml"},
        {"edit --write-recipe profile.yaml m.onnx", "exists and is no recipe"},
        {"edit -o w.bin plain.onnx", "exists and is no model"},
        {"edit -o graph.SVG m.onnx", "only as binary ONNX"},
        {"edit -o /dev/stdout plain.onnx", "standard output"},
        {"edit --write-recipe /dev/stderr plain.onnx", "standard error"},
        {"edit -o to/link.onnx to/link.onnx", "a link to a file in another folder"},
        {"edit -o cache/snap/m.onnx cache/snap/m.onnx", "save in a folder outside the cache"},
        {"edit -o cache/" BLOB " plain.onnx", "save in a folder outside the cache"},
        {"edit -o cache/snap/new.onnx cache/snap/m.onnx", "ONNX Runtime would refuse it"},
    };
    const Shell *shell = *state;
    prepare(shell);
    const char *before = shell_run(shell, SNAPSHOT).out;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        shell_expect(shell, arena_format(shell->arena, "cd in; onnxed %s", cases[i][0]), 2, NULL,
                     cases[i][1]);
        assert_string_equal(shell_run(shell, SNAPSHOT).out, before);
    }
    shell_expect(shell, "onnxed edit -o /dev/stdout in/plain.onnx | wc -c", 2, "0", "standard output");
}

static void a_file_is_replaced_by_its_own_kind(void **state)
{
    prepare(*state);
    shell_expect(
        *state,
        "cd in; touch tmp.Ab1; for i in 1 2; do onnxed edit --dim N=$i -o tmp.Ab1 --write-recipe fix "
        "plain.onnx || exit; done >/dev/null; cat fix; onnxed info tmp.Ab1 | grep -c '\\[2, 2]'",
        0, "dim: {N: 2}\n2\n", NULL);
    shell_expect(*state, "cd in; mv plain.onnx a.pt; onnxed edit --dim N=3 -o a.pt a.pt", 0, "Wrote a.pt",
                 NULL);
    shell_expect(*state, "onnxed edit -o /dev/null --write-recipe /dev/null in/m.onnx >/dev/null", 0, NULL,
                 NULL);
}

static void a_cached_model_is_saved_elsewhere_with_its_data(void **state)
{
    prepare(*state);
    shell_expect(*state, "onnxed edit -o m.onnx in/cache/snap/m.onnx && test ! -L w.bin && cat w.bin", 0,
                 "sixteen bytes...", NULL);
}

static void copies_of_weights_get_no_more_readers(void **state)
{
    prepare(*state);
    shell_expect(
        *state,
        "cd in; umask 022; chmod 440 w.bin; chmod 600 plain.onnx; (onnxed edit -o to/m.onnx m.onnx; "
        "onnxed extract --to y -o part.onnx m.onnx; onnxed edit -o copy.onnx plain.onnx) >/dev/null; "
        "stat -c %a to/w.bin part.onnx copy.onnx",
        0, "440\n640\n600\n", NULL);
}

static void a_part_names_the_data_that_it_lacks(void **state)
{
    prepare(*state);
    shell_expect(*state, "truncate -s 3 in/w.bin; onnxed extract --to y -o part.onnx in/m.onnx", 0, "Wrote",
                 "w.bin is truncated");
    shell_expect(*state, "rm in/w.bin; onnxed extract --to y -o part.onnx in/m.onnx", 0, "Wrote",
                 "warning: the values of w cannot be read: external data file w.bin is missing");
    shell_expect(*state, "onnxed extract --to r -o part.onnx in/m.onnx 2>&1 | grep -c w.bin", 1, "0", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(refusals_change_nothing),
        SHELL_TEST(a_file_is_replaced_by_its_own_kind),
        SHELL_TEST(a_cached_model_is_saved_elsewhere_with_its_data),
        SHELL_TEST(copies_of_weights_get_no_more_readers),
        SHELL_TEST(a_part_names_the_data_that_it_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
