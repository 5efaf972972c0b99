/* The history of a size: as rows, and as `onnxed why` prints it. */
#include "base/limits.h"
#include "solve/why.h"
#include "tests/cli/shell.h"
#include "tests/document/editing.h"

static WhyRows rows_of(const Editing *editing, int axis)
{
    const Analysis *analysis = document_state(editing->document)->analysis;

    return why_axis(editing->arena, analysis, NULL, view_find_tensor(analysis->view, MAIN_SCOPE, "y"), axis);
}

static void traces_to_each_kind_of_source(void **state)
{
    static const struct {
        const char *model, *rows;
    } cases[] = {
        {"input a f32[28], b f32[7]; y = Relu(Neg(Concat@join(a, Abs(b), axis=0)))",
         "35 y[0] | 35 Concat join, from 28 and 7 +2 | >28 input a[0] | >7 input b[0] +1"},
        {"input x f32[3]; w = f32[5,3]; y = MatMul(w, x)", "5 y[0] | 5 weight w[0] +1"},
        {"input x f32[6]; t = [2,3]; y = Reshape(x, t)", "2 y[0] | 2 entry 0 of the constant t +1"},
        {"input x f32[6]; y = Transpose(NonZero@pick(x))",
         "? y[0] | ? not known before NonZero pick runs +1"},
        {"input x f32[6]; y = vendor.Thing(x); output y f32[4]", "4 y[0] | 4 recorded for y[0]"},
        /* The steps of one node are one row, and a convolution that keeps the size is none. */
        {"input x f32[1,1,H]; w = f32[1,1,3]\n"
         "y = Transpose(MaxPool@pool(Conv(x, w, pads=[1,1]), kernel_shape=[2], strides=[2]))",
         "H//2 y[0] | H//2 MaxPool pool, from H, kernel_shape 2, strides 2 +1 | >H input x[2] +1"},
        {"input a f32[N], b f32[M]; s = Concat@sum(a, b, axis=0); y = Concat@all(s, Tile@twice(s, [2]), "
         "axis=0)",
         "3*N + 3*M y[0] | 3*N + 3*M Concat all, from N + M and 2*N + 2*M | >N + M Concat sum, from N and M "
         "| "
         ">>N input a[0] | >>M input b[0] | >2*N + 2*M Tile twice, from N + M and 2 | "
         ">>N + M Concat sum, as above | >>2 entry 0 of the constant c0"},
    };

    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Editing editing = editing_open(cases[i].model, false);
        WhyRows rows = rows_of(&editing, 0);
        Text text = {.arena = editing.arena};
        for (int k = 0; k < rows.count; k++) {
            const WhyRow *row = &rows.items[k];
            text_format(&text, "%s%.*s%s %s", k ? " | " : "", row->depth ? row->depth - 1 : 0, ">>>>",
                        row->value, row->source);
            if (row->hops)
                text_format(&text, " +%d", row->hops);
        }
        assert_string_equal(text_string(&text), cases[i].rows);
        editing_close(&editing);
    }
}

static void rows_say_where_to_jump(void **state)
{
    Editing editing =
        editing_open("input a f32[2,28], b f32[2,7]; y = Relu@last(Concat@join(a, b, axis=1))", false);
    const View *view = document_state(editing.document)->view;
    WhyRows rows = rows_of(&editing, 1);

    (void)state;
    assert_int_equal(rows.count, 4);
    assert_string_equal(view_node(view, rows.items[0].node)->name, "last");
    assert_string_equal(view_node(view, rows.items[1].node)->name, "join");
    assert_string_equal(view_tensor(view, rows.items[3].tensor)->name, "b");
    assert_int_equal(rows.items[3].index, 1);
    assert_int_equal(rows_of(&editing, 2).count, 0);
    editing_close(&editing);
}

static void a_long_history_is_short_and_still_reaches_the_input(void **state)
{
    Arena *arena = arena_create();
    Text model = {.arena = arena};
    int inputs = 0, omissions = 0;

    (void)state;
    text_append(&model, "input v0 f32[N]\n");
    for (int i = 0; i < 5000; i++)
        text_format(&model, "v%d = Concat(v%d, weight f32[1], weight f32[2], axis=0)\n", i + 1, i);
    text_append(&model, "y = Relu(v5000)");
    Editing editing = editing_open(text_string(&model), false);
    WhyRows rows = rows_of(&editing, 0);
    for (int i = 0; i < rows.count; i++) {
        inputs += rows.items[i].kind == WHY_INPUT;
        omissions += rows.items[i].kind == WHY_OMITTED;
    }
    assert_in_range(rows.count, 10, LIMIT_WHY_ROWS);
    assert_int_equal(inputs, 1);
    assert_true(omissions > 0);
    editing_close(&editing);
    arena_destroy(arena);
}

static void the_command_takes_any_way_to_ask(void **state)
{
    const Shell *shell = *state;

    shell_write_model(shell, "m.onnx",
                      "input \"a[0]\" f32[2,28], b f32[2,7], c f32; y = Concat@join(\"a[0]\", b, axis=1)\n"
                      "z = Neg(Relu(c))");
    shell_expect(shell, "onnxed why m.onnx 'y[-1]'", 0, "y[1] is 35\n  35  Concat join, from 28 and 7\n",
                 NULL);
    shell_expect(shell, "onnxed why --column-major m.onnx 'y[0]'", 0, "7  input b[0]", NULL);
    shell_expect(shell, "onnxed why m.onnx join", 0, "y[0] is 2", NULL);
    shell_expect(shell, "onnxed why m.onnx 'a[0][1]'", 0, "a[0][1] is 28", NULL);
    shell_expect(shell, "onnxed why m.onnx 'z[0]'", 0, "z has no known rank: c has no shape", NULL);
    shell_expect(shell, "onnxed why --json m.onnx 'y[1]'", 0,
                 "\"kind\": \"input\", \"dim\": 7, \"node\": null, \"tensor\": \"b\", \"index\": 1", NULL);
    shell_expect(shell, "onnxed why m.onnx 'y[2]'", 2, NULL, "y has rank 2, so it has no axis 2");
    shell_expect(shell, "onnxed why m.onnx 'y[H]'", 2, NULL, "the axis must be a number");
    shell_expect(shell, "onnxed why m.onnx 'q[0]'", 2, NULL, "no tensor or node called 'q'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(traces_to_each_kind_of_source),
        cmocka_unit_test(rows_say_where_to_jump),
        cmocka_unit_test(a_long_history_is_short_and_still_reaches_the_input),
        SHELL_TEST(the_command_takes_any_way_to_ask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
