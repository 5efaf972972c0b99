/* A runtime's error message, pasted into the editor. */
#include "tests/ui/console.h"

#define DECODER                                                                                  \
    "input k f32[past], ids f32[seq], mask f32[past+seq], wide f32[3]; Neg@\"two words\"(wide);" \
    "y = Add@masking(Concat@join(k, ids, axis=0), mask)"

static void a_search_for_a_message_explains_its_node(void **state)
{
    Console *console = console_open_text(state, DECODER);
    console_expect(
        console,
        "/Non-zero status code returned while running Add node. Name:'masking' Status Message: 4 by 9",
        "An error message: Enter goes to its node");
    console_expect(console, "\r", "needs  mask[0] must be past + seq");
    console_wait_gone(console, "An error message");
    console_expect(console, ":input k=4\r:input ids=5\r:input mask=4\r",
                   "mask[0] is 4, but must be past + seq = 9");
    console_expect_cursor(console, "q", "masking");
}

static void goto_takes_a_message_or_a_name(void **state)
{
    Console *console = console_open_text(state, DECODER);
    console_expect(console, ":goto Error Code 4: Internal Error (join: dimensions not compatible)\r",
                   "Why · join");
    console_expect(console, ":goto > Node [Add@ai.onnx]:(onnx_node!masking) parse error\r", "Why · masking");
    console_expect(console, ":goto Node (absent) Op (Add) failed\r", "names no node or tensor");
    console_expect_cursor(console, ":goto two words\r", "Neg");
}

/* As keys, the later lines would open pages and quit. */
static void the_other_lines_of_a_message_are_not_keys(void **state)
{
    Console *console = console_open_text(state, DECODER);
    console_expect(
        console, "/Got invalid dimensions for input: wide for the following indices\r index: 0 Got: 2\rqqqq",
        "wide f32[3]\n");
    console_expect(console, "j", "What is fed must fit this declaration");
}

static void a_bracketed_paste_is_one_line(void **state)
{
    Console *console = console_open_text(state, DECODER);
    console_wait_output(console, 0, "\033[?2004h");
    console_expect(console, "/\033[200~Traceback:\r  q\r> Node [Add]:(onnx_node!masking)\r\033[201~\r",
                   "Why · masking");
    console_type(console, ":q\r");
    console_wait_output(console, 0, "\033[?2004l");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONSOLE_TEST(a_search_for_a_message_explains_its_node),
        CONSOLE_TEST(a_bracketed_paste_is_one_line),
        CONSOLE_TEST(goto_takes_a_message_or_a_name),
        CONSOLE_TEST(the_other_lines_of_a_message_are_not_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
