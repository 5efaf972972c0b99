/* The cost page. */
#include "tests/ui/console.h"

#define TWO_LAYERS                                                         \
    "input x f32[N,8]; module \"/first\"; a = MatMul(x, weight f32[8,2]);" \
    "module \"/second/inner\"; y = Relu(MatMul(a, weight f32[2,24]))"

static void rows_have_a_number_a_share_and_a_bar(void **state)
{
    Console *console = console_open_text(state, TWO_LAYERS);
    console_expect(console, "$", "example sizes  N=1\n");
    console_wait(console, "peak memory    192B  at Relu /second/inner/Relu");
    console_wait_row(console, " second ", "48      48     192B      2  75.0% ███████▌");
    console_wait(console, "███████▌\n first ");
    console_expect(console, "ss", "sorted by memory");
    console_wait_row(console, " first ", "4.0% ▍");
    console_expect(console, "ss", "of mul-adds\n first ");
    console_type(console, "-");
    console_wait_gone(console, "  inner ");
    console_expect(console, "+", "  inner ");
    console_expect(console, "\t", " Operator ");
    console_wait_row(console, " MatMul ", "100.0% ██████████");
    console_expect(console, "\t", " /first/MatMul ");
    console_expect_cursor(console, "G\r", "Relu");
    console_wait_gone(console, "mul-adds");
}

static void example_sizes_change_without_an_edit(void **state)
{
    Console *console = console_open_text(state, TWO_LAYERS);
    console_expect(console, "$e", ":cost N=1");
    console_expect(console, "N=10\r", "multiply-adds  640  = 64*N");
    console_expect(console, ":cost M=1\r", "the open dims are N");
    console_expect(console, "u", "example sizes  N=10\n");
    console_expect(console, "qo", "example sizes     N=10\n");
    console_expect(console, "$", "example sizes  N=10\n");
    console_expect(console, ":batch 2\r", "multiply-adds  128\n");
    console_wait(console, "1 edit");
    console_expect(console, "e", "the inputs have no open dim");
}

static void without_modules_it_opens_on_operators_and_leads_into_subgraphs(void **state)
{
    Console *console = console_open_text(state, "input x f32[1,4], c bool[]; If(c, then_branch={ Neg(x) }, "
                                                "else_branch={ MatMul@inside(x, weight f32[4,4]) })");
    console_expect(console, "$", "of mul-adds\n MatMul ");
    console_expect(console, "+", "this model has no modules");
    console_expect_cursor(console, "/100.0%\r\r", "inside");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONSOLE_TEST(rows_have_a_number_a_share_and_a_bar),
        CONSOLE_TEST(example_sizes_change_without_an_edit),
        CONSOLE_TEST(without_modules_it_opens_on_operators_and_leads_into_subgraphs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
