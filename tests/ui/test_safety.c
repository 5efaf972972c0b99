/* No edit is lost and no terminal spoilt, whatever happens to the line, the file, the memory or the names. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/ui/console.h"

#define LENET "samples/lenet-baked.onnx"

static Console *open_chain(void **state, int nodes)
{
    Console *console = *state;
    Text text = {.arena = console->arena};
    text_append(&text, "input v0 f32[1,8]\n");
    for (int i = 0; i < nodes; i++)
        text_format(&text, "v%d = Relu(v%d)\n", i + 1, i);
    return console_open_text(state, text_string(&text));
}

static void names_stay_text(void **state)
{
    Console *console =
        console_open_text(state, "producer \"\\x1b]0;title\\x07\" v; input \"x\\x1b[31m\" f32[\"n\\xff\"];"
                                 "y = acme.Op@\"a\\nb\\xe2\\x80\\xae\"(\"x\\x1b[31m\")");
    console_wait(console, "x\\x1b[31m  f32 [n\\xff]");
    console_wait(console, "a\\x0ab\\u202e");
    console_expect(console, "jy", "to copy a\\x0ab\\u202e");
    console_expect(console, "o", "\\x1b]0;title\\x07");
    console_expect(console, "qv", "│ x\\x1b[31m │");
    console_expect(console, "q:input \t", ":input x\\x1b[31m=");
    console_expect(console, ESCAPE "e", "axis 0 is named");
    const char *output = text_string(&console->output);
    assert_true(!strstr(output, "\033]0;") && !strstr(output, "x\033[31m") && !strchr(output, '\xff') &&
                !strstr(output, "\xe2\x80\xae"));
}

static void edits_outlive_a_signal(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, ":batch N\rR", "2 edits");
    kill(console->child, SIGTERM);
    assert_int_equal(console_finish(console), 2);
    console_assert_restored(console);
    console_wait(console, "the unsaved edits are kept");

    console_run(console, "exec onnxed ./" LENET);
    console_wait(console, "Apply them? (y/n)");
    console_expect(console, "y", "scores  f32 [N, 10]");
    console_type(console, ":wq out.onnx\r");
    assert_int_equal(console_finish(console), 0);
    shell_expect(console->shell, "ls .local/state/onnxed", 0, NULL, NULL);
}

static void edits_outlive_a_hang_up(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, ":batch 7\r", "1 edit");
    console_hang_up(console);
    assert_int_equal(console_finish(console), 2);
    for (const char *answer = ESCAPE "n"; *answer; answer++) {
        shell_expect(console->shell, "cat .local/state/onnxed/lenet-baked.onnx-*.yaml", 0, "batch: 7", NULL);
        console_run(console, "exec onnxed " LENET);
        console_wait(console, "Apply them?");
        console_type(console, arena_format(console->arena, "%cq", *answer));
        assert_int_equal(console_finish(console), 0);
    }
    shell_expect(console->shell, "ls .local/state/onnxed", 0, NULL, NULL);
}

static void kept_edits_are_not_made_twice(void **state)
{
    Console *console = console_open(state, "--dim N=2 samples/unet-even.onnx");
    console_expect(console, ":dim H=16\r", "2 edits");
    console_hang_up(console);
    console_finish(console);
    console_run(console, "exec onnxed --dim N=2 samples/unet-even.onnx");
    console_wait(console, "Apply them?");
    console_expect(console, "y:w!\r:dim W=24\r", "3 edits");
    console_hang_up(console);
    console_finish(console);
    console_run(console, "exec onnxed samples/unet-even.onnx");
    console_wait(console, "Apply them?");
    console_expect(console, "y", "[2, 3, 16, 24]  was [2, 3, 16, W]");
}

static void every_rescue_is_kept_until_it_is_answered(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, ":batch 5\r", "1 edit");
    console_hang_up(console);
    console_finish(console);
    /* Release 0.1.0 ended the name after the hash. */
    shell_expect(console->shell, "cd .local/state/onnxed; old=$(echo *); mv $old ${old%-*-*}.yaml", 0, NULL,
                 NULL);
    for (int batch = 6; batch <= 7; batch++) {
        console_run(console, "exec onnxed " LENET);
        for (int kept = batch - 1; kept >= 5; kept--) {
            console_wait(console, arena_format(console->arena, ": batch %d.", kept));
            console_type(console, "\003");
        }
        console_expect(console, arena_format(console->arena, ":batch %d\r", batch), "1 edit");
        console_hang_up(console);
        console_finish(console);
    }
    console_run(console, "exec onnxed " LENET);
    console_wait(console, ": batch 7.");
    console_expect(console, "n", ": batch 6.");
    console_expect(console, "\003", ": batch 5.");
    console_expect(console, "y", "f32 [5, 1, 28, 28]");
    console_expect(console, "R", "2 edits");
    console_hang_up(console);
    console_finish(console);
    assert_string_equal(shell_run(console->shell, "grep -h ' - ' .local/state/onnxed/*").out,
                        "  - batch: 6\n  - batch: 5\n  - repair: true\n");
}

static void an_undo_after_saving_in_place_is_unsaved_and_rescued(void **state)
{
    Console *console = console_open_text(state, "input x f32[N,H]; y = Relu(x); output y f32[N,H]");
    console_expect(console, ":dim N=2\r:w!\r", "Saved model.onnx");
    console_expect(console, "u", "model.onnx*");
    console_expect(console, "q", "The file still holds edits that have been undone");
    console_expect(console, "n:reload\r", "save over it first");
    console_expect(console, "\022", "Redone");
    console_wait_gone(console, "model.onnx*");
    console_expect(console, "u:dim N=3\r", "[3, H]");
    for (int i = 0; i < 2; i++) {
        console_hang_up(console);
        assert_int_equal(console_finish(console), 2);
        console_run(console, "exec onnxed model.onnx");
        console_wait(console, "an undo after saving");
        console_expect(console, "y", "[3, H]  was [N, H]");
    }
    console_type(console, "u:wq\ry");
    assert_int_equal(console_finish(console), 0);
    shell_expect(console->shell, "onnxed info model.onnx", 0, "[N, H]", NULL);
    shell_expect(console->shell, "ls .local/state/onnxed", 0, NULL, NULL);
}

static void the_editor_writes_by_the_same_rules(void **state)
{
    Console *console = *state;
    console->width = 200;
    shell_write(console->shell, "w.bin", "1234");
    console_open_text(state, "input x f32[N]; w = external(w.bin) f32[1]; y = Add(x, w)");
    console_expect(console, ":w graph.svg\r", "only as binary ONNX");
    console_expect(console, ":to y\r:extract model.onnx\r", "the model that is being read");
    console_expect(console, "p:npy w.bin\r", "the model's external data");
    console_expect(console, ":w! /dev/stdout\r", "is a terminal");
    shell_expect(console->shell, "mv w.bin away", 0, NULL, NULL);
    console_expect(console, ":w out.onnx\r", "w.bin has gone since the model was opened");
    shell_write(console->shell, "w.bin", "12345");
    console_expect(console, ":extract out.onnx\r", "w.bin has changed since the model was opened");
    shell_expect(console->shell, "test ! -e out.onnx -a ! -e graph.svg && mv away w.bin", 0, NULL, NULL);
    console_expect(console, ":w out.onnx\r", "Saved out.onnx");
}

static void a_crash_restores_the_terminal(void **state)
{
    Console *console = *state;
    console_run(console, "ulimit -c 0; exec onnxed " LENET);
    console_wait(console, "? help");
    kill(console->child, SIGABRT);
    assert_int_equal(console_finish(console), 128 + SIGABRT);
    console_assert_restored(console);
}

static void a_replaced_file_is_noticed_and_reloaded(void **state)
{
    Console *console = console_open_text(state, "input x f32[1,2]; y = Relu@old(x)");
    console_expect(console, ":batch 5\r", "1 edit");
    shell_write_model(console->shell, "new.onnx", "input x f32[1,3]; y = Neg@new(Abs(x))");
    shell_expect(console->shell, "mv new.onnx model.onnx", 0, NULL, NULL);
    console_wait(console, "Another program has replaced");
    console_expect(console, ":w old.onnx\r", "Saved old.onnx");
    shell_expect(console->shell, "onnxed info old.onnx", 0, "[5, 2]", NULL);
    console_expect(console, ":reload\r", "applied 1 edit");
    console_wait_row(console, "new", "f32 [5, 3]");
    console_wait_gone(console, "changed on disk");
}

static void a_truncated_file_is_never_saved(void **state)
{
    Console *console = console_open(state, LENET);
    console_expect(console, ":batch N\r", "1 edit");
    shell_expect(console->shell, "truncate -s 0 " LENET, 0, NULL, NULL);
    console_wait(console, "changed on disk");
    console_expect(console, "p\r", "so its weights cannot be");
    console_type(console, "q:goto flatten\rzRo");
    console_expect(console, ":w! out.onnx\r:w kept.yaml\r", "as a recipe in kept.yaml");
    shell_expect(console->shell, "test ! -e out.onnx && cat kept.yaml", 0, "batch: N", NULL);
}

static void long_work_shows_progress_and_stops(void **state)
{
    Console *console = *state;
    shell_expect(console->shell, "truncate -s 400G w.bin", 0, NULL, NULL);
    console_open_text(state, "w = external(\"w.bin\", 0) f32[100000,1000000]; y = Identity(w)");
    console_type(console, "p\r");
    console_wait_row(console, "Reading the weight…", "% ");
    console_expect(console, ESCAPE, "Stopped");
    console_wait(console, "[0, 0] to [0, 4095]");
    console_expect(console, "@-1,-1\r", "[99999, 999999] to [99999, 999999]");
    console_expect(console, ":npy /dev/null\ry", "Exporting…");
    console_expect(console, ESCAPE, "Stopped");
}

static void typing_overtakes_inference(void **state)
{
    Console *console = open_chain(state, 50000);
    console_expect(console, "e1234567", "out v50000  f32 [1234567, 8]");
    console_expect(console, "8\r", "50,001 shapes changed");
    console_expect_cursor(console, "G", "f32 [12345678, 8]");
}

static void running_out_of_memory_costs_no_edits(void **state)
{
#ifdef __SANITIZE_ADDRESS__
    skip();
#endif
    Console *console = open_chain(state, 50000);
    console_expect(console, ":batch 2\r", "1 edit");
    const char *pages =
        shell_run(console->shell, arena_format(console->arena, "cat /proc/%d/statm", console->child)).out;
    struct rlimit before;
    assert_int_equal(prlimit(console->child, RLIMIT_AS, NULL, &before), 0);
    struct rlimit tight = {strtol(pages, NULL, 10) * getpagesize() / 2, before.rlim_max};
    assert_int_equal(prlimit(console->child, RLIMIT_AS, &tight, NULL), 0);
    console_expect(console, ":batch 3\r", "ut of memory");
    assert_int_equal(prlimit(console->child, RLIMIT_AS, &before, NULL), 0);
    console_expect(console, "\014:recipe\r", "batch: 2");
    console_expect(console, "q:batch 4\r", "f32 [4, 8]");
}

static void a_save_can_be_stopped(void **state)
{
    Console *console = console_open_text(state, "input x f32[1,5000]; y = MatMul(x, weight f32[5000,2000])");
    shell_expect(console->shell, "mkfifo pipe", 0, NULL, NULL);
    console_expect(console, ":batch 2\r", "1 edit");
    console_type(console, ":w! pipe\r\003");
    /* The full pipe holds the save up until its progress is due, however fast or slow the machine is. */
    shell_expect(console->shell, "exec <pipe; sleep 0.15; test $(wc -c) -lt 40000000", 0, NULL, NULL);
    console_wait(console, "Stopped");
    console_expect(console, "q", "There are unsaved edits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONSOLE_TEST(names_stay_text),
        CONSOLE_TEST(edits_outlive_a_signal),
        CONSOLE_TEST(edits_outlive_a_hang_up),
        CONSOLE_TEST(kept_edits_are_not_made_twice),
        CONSOLE_TEST(every_rescue_is_kept_until_it_is_answered),
        CONSOLE_TEST(an_undo_after_saving_in_place_is_unsaved_and_rescued),
        CONSOLE_TEST(the_editor_writes_by_the_same_rules),
        CONSOLE_TEST(a_crash_restores_the_terminal),
        CONSOLE_TEST(a_replaced_file_is_noticed_and_reloaded),
        CONSOLE_TEST(a_truncated_file_is_never_saved),
        CONSOLE_TEST(long_work_shows_progress_and_stops),
        CONSOLE_TEST(typing_overtakes_inference),
        CONSOLE_TEST(running_out_of_memory_costs_no_edits),
        CONSOLE_TEST(a_save_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
