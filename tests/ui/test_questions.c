/* Answering questions in the editor, at 80 by 24. */
#include "tests/ui/console.h"

/* With another width, each of the three Reshapes is a question of its own. */
#define THREE                                                                                        \
    "input x f32[1,36]; a = Reshape@first(x, [1,6,6]); p = Relu(x); b = Reshape@second(p, [1,4,9]);" \
    "q = Neg(p); c = Reshape@third(q, [1,2,18]); output a, b, c"
/* With a length, each Add may hold the first row of a table. One question of one reading stands for all. */
#define TABLES                                                                                \
    "input x f32[1,1,4]; w = f32[1,1,4]{1,2,3,4}; a = Add@first(x, w); b = Add@second(a, w);" \
    "c = Add@third(b, w); output c"

static void one_question_leads_to_the_next(void **state)
{
    Console *console = console_open_text(state, THREE);
    console_expect(console, ":input x=1,72\rr", "Repairs · 3 questions");
    console_expect_cursor(console, "j", "? Reshape second");
    console_expect(console, "\r", "Question · 3 open");
    console_expect(console, "j\r", "2 questions left");
    console_wait_row(console, "✓ Reshape second", "[1, 4, 18]");
    console_wait(console, "▸? Reshape third");
    console_wait_row(console, "▸✗", "Reshape third");
    /* From the last one it goes round to the one that was skipped. */
    console_expect(console, "\r\r", "1 question left");
    console_wait(console, "▸? Reshape first");
    console_wait_row(console, "▸", "✗ Reshape first");
    console_expect(console, "\r\r", "0 errors · no question is left");
    console_expect(console, ":w out.onnx\r", "Saved out.onnx");
    shell_expect(console->shell, "onnxed info out.onnx", 0, "[1, 4, 18]", NULL);
}

static void a_typed_answer_is_completed_and_leads_on(void **state)
{
    Console *console = console_open_text(state, THREE);
    console_expect(console, ":input x=1,72\r:repair fi\t", "first=keep");
    console_expect(console, "2\r", "2 questions left: r");
    console_wait_row(console, "▸", "✗ Reshape second");
    console_expect(console, "r", "▸? Reshape second");
}

static void one_reading_is_a_question_too(void **state)
{
    Console *console = console_open_text(state, TABLES);
    console_expect(console, ":input x=1,L,4\r", "1 error · 1 question left: r");
    console_expect(console, "R", "Only questions are left");
    console_expect(console, "\t\t", "r answers it");
    console_expect(console, ":w out.onnx\r", "To answer 1 question, press n and then r");
    console_expect(console, "nw", "Press r to answer 1 question");
    console_expect(console, "r", "is this right?");
    console_expect(console, "\r", "stands for 2 more nodes that are alike");
    console_wait(console, "K keep as it is");
    console_expect(console, "K", "0 errors · no question is left");
    console_wait(console, "✓ Add third");
    console_expect(console, ":recipe\r", "repair: {first: keep}");
    console_expect(console, "u", "1 error");
}

static void a_question_that_others_wait_for_is_not_called_the_last(void **state)
{
    Console *console =
        console_open_text(state, "input x f32[1,21]; y = Reshape@parts(Pad@pad(x, [0,0,0,3]), [1,4,6])");
    console_expect(console, ":input x=1,T\r", "1 question for now: r");
    console_expect(console, "r", "Repairs · 1 question for now");
    console_expect(console, ":repair pad=keep\r", "1 question left");
}

static void an_answer_can_be_changed(void **state)
{
    Console *console = console_open_text(state, "input x f32[1,16]; y = Reshape@square(x, [1,4,4])");
    console_expect(console, ":input x=1,32\rrK", "1 error · no question is left");
    console_expect(console, "\rj\r", "0 errors");
    console_wait_row(console, "square", "f32 [1, 4, 8]");
}

static void a_certain_repair_cannot_be_kept(void **state)
{
    Console *console = console_open(state, "samples/lenet-baked.onnx");
    console_expect(console, ":batch 4\rrK", "no question");
    console_wait(console, "1 on offer · 0 applied");
}

static void long_readings_wrap_and_scroll(void **state)
{
    Console *console =
        console_open_text(state, "input x f32[1,3,24,24]; s = ReduceMean(x, [1,2,3], keepdims=0);"
                                 "y = Mul@scale(s, f32[4]{24,24,24,24})");
    console_expect(console,
                   ":input x=1,3,the_height_of_the_image_in_pixels,the_width_of_the_image_in_pixels\rr\r",
                   "Mul scale: its constant [24, 24, 24, 24]");
    console_wait(console, "▸1  [the_");
    console_wait(console, "follows the size");
    console_expect(console, "G", "as it is: it has nothing to do with the size");
    console_expect(console, "g", "Mul scale: its constant [24, 24, 24, 24]");
    console_wait(console, "▸1  [the_");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONSOLE_TEST(one_question_leads_to_the_next),
        CONSOLE_TEST(a_typed_answer_is_completed_and_leads_on),
        CONSOLE_TEST(one_reading_is_a_question_too),
        CONSOLE_TEST(a_question_that_others_wait_for_is_not_called_the_last),
        CONSOLE_TEST(one_reading_is_a_question_too),
        CONSOLE_TEST(an_answer_can_be_changed),
        CONSOLE_TEST(a_certain_repair_cannot_be_kept),
        CONSOLE_TEST(long_readings_wrap_and_scroll),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
