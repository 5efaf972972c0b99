/* The first screen of a model that does not fit, and the graph as a drawing. */
#include <string.h>

#include "tests/ui/console.h"

static const char FORK[] = "input a f32[N,1], b f32[1,4]; s = Add@sum(a, b);"
                           "y = MatMul@mix(s, weight f32[4,2]); z = Relu@act(s); output y, z";

/* A stem, twelve residual layers and a head. */
static const char *network(Arena *arena, bool named)
{
    Text text = {.arena = arena};
    text_format(&text, "input x f32[N,3];%s h0 = Relu(MatMul(x, weight f32[3,8]));",
                named ? "module \"/stem\";" : "");
    for (int i = 0; i < 12; i++) {
        if (named)
            text_format(&text, "module \"/layers.%d\";", i);
        text_format(&text, "t%d = Tanh(MatMul(h%d, Transpose(weight f32[8,8]))); h%d = Add(h%d, t%d);", i, i,
                    i + 1, i, i);
    }
    text_format(&text, "%s y = Softmax(MatMul(h12, weight f32[8,2]))", named ? "module \"/head\";" : "");
    return text_string(&text);
}

static void a_large_model_opens_on_its_modules(void **state)
{
    Console *console = *state;
    console_open_text(state, network(console->arena, true));
    console_wait_row(console, "layers.0-11 ×12", "f32 [N, 8]");
    console_wait(console, "12 hidden");
    console_wait_row(console, "○ output", "f32 [N, 2]");
    console_expect_cursor(console, "/layers.7/Tanh\r", "layers.7/Tanh");
    console_wait_row(console, "■", "layers.6 ");
    console_expect_cursor(console, "/layers.3/Transpose\r", "layers.3/Transpose");
}

static void without_names_it_folds_by_structure(void **state)
{
    Console *console = *state;
    console_open_text(state, network(console->arena, false));
    console_wait_row(console, "×12", "f32 [N, 8]");
    console_wait_row(console, "○ output", "f32 [N, 2]");
}

static void size_arithmetic_is_hidden_as_soon_as_the_graph_does_not_fit(void **state)
{
    Console *console = console_open_text(state, "input x f32[N,4]; n = Unsqueeze(Mul(Gather(Shape(x), 0), "
                                                "2), [0]); r = Reshape(x, Concat(n, [2], axis=0));"
                                                "y = Abs(Neg(Exp(Tanh(Sin(Cos(Relu(r)))))))");
    console_wait(console, "5 hidden");
    console_wait_row(console, "○ output", "f32 [2*N, 2]");
}

static void the_config_can_turn_folding_off(void **state)
{
    Console *console = *state;
    shell_write_model(console->shell, "model.onnx", network(console->arena, true));
    console_run(console,
                "export XDG_CONFIG_HOME=$PWD; mkdir onnxed; echo 'open-folded: false' >onnxed/config.yaml;"
                "exec onnxed model.onnx");
    console_wait_row(console, "Transpose", "layers.0");
    assert_null(strstr(console_screen(console), "×12"));
}

static void quantisers_are_a_mark_on_the_edge(void **state)
{
    Console *console = console_open_text(
        state,
        "input x f32[N,4]; q = QuantizeLinear(x, f32{0.5}, i8{0}); d = DequantizeLinear(q, f32{0.5}, i8{0});"
        "y = MatMul(d, DequantizeLinear(weight i8[4,2], f32{0.5}))");
    console_expect(console, ".", "3 hidden");
    console_wait_row(console, "input", "f32 [N, 4] as i8");
    console_expect(console, "v", "4→2");
    console_wait(console, " [N, 4] as i8");
    console_wait_gone(console, "Linear");
}

static void arrows_and_the_mouse_move_among_the_boxes(void **state)
{
    Console *console = console_open_text(state, FORK);
    console_expect(console, "lv", "┃  Add  ┃");
    console_wait(console, "┏━━━━━┻━━━━━┓\n");
    console_wait_row(console, "[N, 1]", "[1, 4]");
    console_expect(console, DOWN, "┃ MatMul  ┃");
    console_expect(console, RIGHT, "┃ Relu  ┃");
    console_expect(console, UP UP, "┃     b     ┃");
    console_click(console, 0, "MatMul");
    console_wait(console, "┃ MatMul  ┃");
    console_expect(console, "Z", "[Relu ]");
    console_expect_cursor(console, "v", "mix");
}

static void the_drawing_shows_edits_findings_and_matches(void **state)
{
    Console *console = console_open_text(state, FORK);
    console_expect(console, "v:input a=7,1\r", "[7, 4]");
    console_expect(console, "/act\r", "┃ Relu  ┃");
    console_expect(console, ":input b=1,5\r!", "✗ MatMul");
}

static void enter_opens_a_fold_in_the_drawing(void **state)
{
    Console *console = *state;
    console_open_text(state, network(console->arena, true));
    console_expect(console, "v" DOWN DOWN, "┃  layers.0-11 ×12");
    console_expect(console, "\r", "layers.1 ");
    console_expect(console, "\r", "│ Tanh  │");
}

static void the_drawing_is_written_as_text_or_dot(void **state)
{
    Console *console = console_open_text(state, FORK);
    console_expect(console, ":graph g.txt\r", "Wrote g.txt as text");
    console_expect(console, ":graph g.dot\r", "Wrote g.dot as DOT");
    shell_expect(console->shell, "onnxed graph model.onnx | cmp - g.txt", 0, NULL, NULL);
    shell_expect(console->shell, "onnxed graph --format dot model.onnx | cmp - g.dot", 0, NULL, NULL);
    console_expect(console, ":graph g.svg\r", "only as text or DOT");
    console_expect(console, ":graph model.onnx\r", "model.onnx");
    shell_expect(console->shell, "onnxed shapes model.onnx", 0, "MatMul", NULL);
}

static void shapes_that_would_be_cut_have_initials(void **state)
{
    Console *console =
        console_open_text(state, "input x f32[batch,3,image_height,image_width]; y = "
                                 "MaxPool@pool_of_the_image(x, kernel_shape=[1,1], strides=[8,8])");
    console_wait_row(console, "pool", "f32 [b, 3, (ih+7)//8, (iw+7)//8]");
    console_wait(console, "Graph · b=batch ih=image_height iw=image_width");
    console_wait_row(console, " in ", "f32 [batch, 3, image_height, image_width]");
    console_resize(console, 110, 24);
    console_wait_row(console, "pool", "f32 [batch, 3, (image_height + 7)//8, (image_width + 7)//8]");
    console_wait_gone(console, "b=batch");
    console_expect(console, "v", "Drawing · b=batch ih=image_height iw=image_width");
    console_wait(console, "[b, 3, (ih+7)//8, (iw+7)//8]");
    shell_expect(console->shell, "onnxed graph model.onnx", 0, "\nb=batch ih=image_height iw=image_width\n",
                 NULL);
    shell_expect(console->shell, "onnxed graph --format dot model.onnx", 0, "  label=\"b=batch ih=", NULL);
    /* An initial never stands for two names. */
    shell_write_model(console->shell, "m.onnx",
                      "input x f32[b,batch,heads_of_attention,height,hidden]; Relu(x)");
    shell_expect(console->shell, "onnxed graph m.onnx", 0, "[b, batch, hoa, h, hidden]", NULL);
}

static void the_help_begins_with_the_first_steps(void **state)
{
    Console *console = console_open_text(state, FORK);
    console_expect(console, "?", "━\n First steps\n  Enter ");
    console_wait(console, "\n General\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONSOLE_TEST(a_large_model_opens_on_its_modules),
        CONSOLE_TEST(without_names_it_folds_by_structure),
        CONSOLE_TEST(size_arithmetic_is_hidden_as_soon_as_the_graph_does_not_fit),
        CONSOLE_TEST(the_config_can_turn_folding_off),
        CONSOLE_TEST(quantisers_are_a_mark_on_the_edge),
        CONSOLE_TEST(arrows_and_the_mouse_move_among_the_boxes),
        CONSOLE_TEST(the_drawing_shows_edits_findings_and_matches),
        CONSOLE_TEST(enter_opens_a_fold_in_the_drawing),
        CONSOLE_TEST(the_drawing_is_written_as_text_or_dot),
        CONSOLE_TEST(shapes_that_would_be_cut_have_initials),
        CONSOLE_TEST(the_help_begins_with_the_first_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
