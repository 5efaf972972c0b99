/* The figures behind the editor's pages, which need no terminal: statistics, .npy files, costs and modules.
 */
#include <math.h>
#include <string.h>

#include "analyze/cost.h"
#include "analyze/modules.h"
#include "analyze/statistics.h"
#include "file/data.h"
#include "file/load.h"
#include "file/npy.h"
#include "tests/cli/shell.h"
#include "tests/support/model.h"

static const Data *first_weight(const Model *model)
{
    return model->tensors.items[model->scopes.items[MAIN_SCOPE].initializers.items[0]].data;
}

static void statistics_survive_the_range_of_float64(void **state)
{
    const Shell *shell = *state;
    Model *model = model_from_text("y = Identity(f64{-1.5e308,1.5e308,1.5e308,-1.5e308})");
    Statistics statistics = data_statistics(shell->arena, model, first_weight(model), NULL);
    assert_true(statistics.mean == 0 && fabs(statistics.deviation / 1.5e308 - 1) < 1e-12);
    assert_true(statistics.bins[0] == 2 && statistics.bins[HISTOGRAM_BINS - 1] == 2);
    model_close(model);
}

static void statistics_span_many_pieces(void **state)
{
    const Shell *shell = *state;
    Model *model = model_from_text("y = Identity(sparse(0,99999) f32[100000]{-100000,300000})");
    Statistics statistics = data_statistics(shell->arena, model, first_weight(model), NULL);
    assert_int_equal(statistics.zeros, 99998);
    assert_true(fabs(statistics.mean - 2) < 1e-9 && fabs(statistics.deviation - sqrt(1e6 - 4)) < 1e-6);
    assert_int_equal(statistics.bins[3], 99998);
    model_close(model);
}

static void npy_files_hold_every_value(void **state)
{
    static const struct {
        const char *tensor, *dict, *bytes;
        size_t size;
    } cases[] = {
        {"typed i16[2,1]{1,-2}", "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 1), }",
         "\1\0\xfe\xff", 4},
        {"f16[]{1.0}", "{'descr': '<f2', 'fortran_order': False, 'shape': (), }", "\0\x3c", 2},
        {"bf16{-2}", "{'descr': '<f4', 'fortran_order': False, 'shape': (1,), }", "\0\0\0\xc0", 4},
        {"int4{-8,7,1}", "{'descr': '|i1', 'fortran_order': False, 'shape': (3,), }", "\xf8\7\1", 3},
    };
    const Shell *shell = *state;
    const char *path = arena_format(shell->arena, "%s/w.npy", shell->folder);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Model *model = model_from_text(arena_format(shell->arena, "y = Identity(%s)", cases[i].tensor));
        npy_write(shell->arena, model, first_weight(model), path, NULL);
        Bytes file = test_file_read(shell->arena, path);
        size_t start = 10 + file.items[8];
        assert_memory_equal(file.items, "\x93NUMPY\1\0", 8);
        assert_memory_equal(file.items + 10, cases[i].dict, strlen(cases[i].dict));
        assert_true(start % 64 == 0 && file.items[start - 1] == '\n' && file.count == start + cases[i].size);
        assert_memory_equal(file.items + start, cases[i].bytes, cases[i].size);
        model_close(model);
    }
}

static void multiply_adds_follow_each_operator(void **state)
{
    static const char *const cases[][2] = {
        {"Conv(f32[1,4,5,5], weight f32[6,2,3,3], group=2)", "972"},
        {"Conv(f32[N,1,H,W], weight f32[8,1,3,3], strides=[2,2], pads=[1,1,1,1])", "≈18*N*H*W"},
        {"ConvTranspose(f32[1,2,3,3], weight f32[2,5,2,2])", "360"},
        {"Gemm(f32[7,2], f32[7,3], transA=1)", "42"},
        {"com.microsoft.FusedMatMul(f32[7,5,2], f32[5,7,3], transA=1, transBatchA=1)", "210"},
        {"MatMul(f32[B,S,8], f32[B,8,S])", "8*B*S^2"},
        {"GRU(f32[5,2,3], f32[1,12,3], f32[1,12,4], hidden_size=4)", "840"},
        {"Einsum(f32[2,3], f32[3,5], equation=\"ij,jk->ik\")", "30"},
        {"MatMul(f32[?,4], f32[4,4])", "?"},
        {"MatMul(f32[a+b,4], f32[4,4])", "16*(a+b)"},
        {"opset 23; Attention(f32[1,2,3,4], f32[1,2,5,4], f32[1,2,5,6])", "300"},
        {"com.microsoft.Attention(f32[1,3,8], f32[8,24], num_heads=2)", "720"},
        {"com.microsoft.Attention(f32[1,3,8], f32[8,24], _, _, f32[2,1,2,2,4], num_heads=2) -> 2", "816"},
        {"com.microsoft.Attention(f32[1,2,5], f32[5,8], num_heads=1, qkv_hidden_sizes=[3,3,2])", "100"},
        {"com.microsoft.MultiHeadAttention(f32[B,S,8], f32[B,T,8], f32[B,T,8], num_heads=2)", "16*B*S*T"},
        {"com.microsoft.GroupQueryAttention(f32[1,3,32], _, _, _, _, i32[1], i32[1], num_heads=2, "
         "kv_num_heads=1) -> 3",
         "288"},
        {"Relu(f32[9])", "0"},
        {"function local.F(a) -> (b) { b = MatMul(a, a) }; local.F(f32[3,3])", "27"},
    };
    Arena *arena = ((const Shell *)*state)->arena;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Model *model = model_from_text(cases[i][0]);
        const Analysis *analysis = infer(arena, view_create(arena, model), NULL);
        Cost cost = node_cost(arena, analysis, NULL, model->scopes.items[MAIN_SCOPE].order.items[0]);
        Text text = {.arena = arena};
        quantity_print(&text, &cost.multiply_adds);
        assert_string_equal(text_string(&text), cases[i][1]);
        model_close(model);
    }
}

static void a_nameless_node_joins_the_module_around_it(void **state)
{
    Arena *arena = ((const Shell *)*state)->arena;
    Model *model = model_from_text("k = Constant(value=1.0); a = Relu@\"/net/one/Relu\"(f32[1]); b = Neg(a);"
                                   "c = Add@\"/net/two/Add;/other/Add\"(b, k); d = Abs(c)");
    const View *view = view_create(arena, model);
    const Modules *modules = modules_find(arena, infer(arena, view, NULL), NULL);
    static const char *const paths[] = {"net/two", "net/one", "net", "net/two", ""};
    for (NodeId id = 0; id < COUNT_OF(paths); id++)
        assert_string_equal(modules->all.items[module_of(modules, view, id)].path, paths[id]);
    model_close(model);
}

static void a_reader_starts_anywhere(void **state)
{
    enum { COUNT = 20001 };
    static const char *const types[] = {"i32", "typed i32", "typed f32", "int4"};
    static const int firsts[] = {0, 5, 8191, 8192, 16389, COUNT - 1};
    Arena *arena = ((const Shell *)*state)->arena;
    Text values = {.arena = arena};
    for (int i = 0; i < COUNT; i++)
        text_format(&values, "%s%d", i ? "," : "", i % 7);
    for (int i = 0; i < COUNT_OF(types); i++) {
        Model *model =
            model_from_text(arena_format(arena, "y = Identity(%s{%s})", types[i], text_string(&values)));
        for (int j = 0; j < COUNT_OF(firsts); j++) {
            Error error = {0};
            DataReader *reader = data_open(arena, model, first_weight(model), &error);
            assert_true(reader && data_seek(reader, firsts[j], &error));
            int at = firsts[j];
            for (double value; data_read_reals(reader, &value, 1, &error) == 1; at++)
                assert_int_equal((int)value, at % 7);
            assert_int_equal(at, COUNT);
        }
        model_close(model);
    }
}

static void npy_files_span_many_pieces(void **state)
{
    static const char *const types[] = {"f32", "bf16"};
    const Shell *shell = *state;
    const char *path = arena_format(shell->arena, "%s/w.npy", shell->folder);
    for (int i = 0; i < COUNT_OF(types); i++) {
        Model *model = model_from_text(
            arena_format(shell->arena, "y = Identity(sparse(16384,39999) %s[40000]{2,-2})", types[i]));
        npy_write(shell->arena, model, first_weight(model), path, NULL);
        Bytes file = test_file_read(shell->arena, path);
        assert_int_equal(file.count, 128 + 40000 * sizeof(float));
        assert_memory_equal(file.items + 128 + 16383 * sizeof(float), "\0\0\0\0\0\0\0\x40", 8);
        assert_memory_equal(file.items + file.count - 4, "\0\0\0\xc0", 4);
        model_close(model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(statistics_survive_the_range_of_float64),
        SHELL_TEST(statistics_span_many_pieces),
        SHELL_TEST(npy_files_hold_every_value),
        SHELL_TEST(multiply_adds_follow_each_operator),
        SHELL_TEST(a_nameless_node_joins_the_module_around_it),
        SHELL_TEST(a_reader_starts_anywhere),
        SHELL_TEST(npy_files_span_many_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
