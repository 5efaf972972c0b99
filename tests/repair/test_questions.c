/* How questions and refusals are put: their order, their readings, and what they name as the cause. */
#include <string.h>

#include "report/questions.h"
#include "tests/repair/outcome.h"

static const char *first_message(Editing *editing, const char *commands)
{
    assert_true(editing_apply(editing, commands));
    const State *now = document_state(editing->document);
    assert_int_equal(count_open_questions(now), 0);
    assert_int_equal(state_blocking_errors(now), 1);
    return now->analysis->findings.items[0].message;
}

/* The readings of the Reshape would change with the answer about the padding. */
static void a_question_waits_for_the_one_that_it_depends_on(void **state)
{
    Editing editing = editing_open("Reshape(Pad@pad(f32[1,21], [0,0,0,3]), [1,4,6])", false);
    (void)state;
    assert_true(editing_apply(&editing, "input [1,T] | repair"));
    assert_int_equal(count_open_questions(document_state(editing.document)), 1);
    assert_true(editing_apply(&editing, "repair pad=keep"));
    assert_int_equal(count_open_questions(document_state(editing.document)), 1);
    editing_close(&editing);
}

static void an_answer_that_an_earlier_one_has_outdated_is_asked_for_again(void **state)
{
    Editing editing = editing_open("p = Pad(f32[1,38], [0,0,0,2]); y = Slice(Neg(p), [0], [38], [1])", false);
    (void)state;
    assert_true(editing_apply(&editing, "input [1,21] | repair"));
    assert_int_equal(count_open_questions(document_state(editing.document)), 1);
    assert_true(editing_apply(&editing, "repair p=1 | repair y=9"));
    assert_string_equal(errors_of(editing.arena, document_state(editing.document)), "baked-dim@y");
    editing_close(&editing);
}

static void a_refusal_names_its_cause_and_offers_no_wrong_reading(void **state)
{
    static const char *const cases[][3] = {
        {"input x f32[1,3]; Sum(Gather(x, 0, axis=1), Gather(x, 1, axis=1), Gather(x, 2, axis=1))",
         "input [1,5] | repair", "each of the 3 positions of x has such a node of its own; that is a loop"},
        {"input x f32[1,16], mask f32[1,16]; Mul(x, mask)", "input x=1,T | repair", "so change mask[1] too"},
        /* N*T and 8*N. */
        {"input x f32[1,8], c f32[1,1]; Mul(Reshape(x, [-1]), Reshape(Tile(c, [1,8]), [-1]))",
         "input x=N,T | input c=N,1 | repair", "cannot be given the new size"},
        /* The 9 elements of a sample make no rows of 6, though those of two samples would. */
        {"Add(Reshape(Reshape(f32[1,12], [1,-1,6]), [1,-1]), in0)", "input [2,9] | repair", "divide evenly"},
    };
    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Editing editing = editing_open(cases[i][0], false);
        assert_holds(first_message(&editing, cases[i][1]), cases[i][2]);
        editing_close(&editing);
    }
}

static const Repairs *repairs_after(Editing *editing, const char *commands)
{
    assert_true(editing_apply(editing, commands));
    return &document_state(editing->document)->repairs;
}

static void an_example_is_no_larger_than_a_vast_old_batch(void **state)
{
    (void)state;
    Editing editing = editing_open("y = Slice(f32[4611686018427387904,12], [3], [7], [1])", false);
    const Repairs *repairs = repairs_after(&editing, "batch N | input [N,16] | repair");
    assert_int_equal(repairs->count, 1);
    assert_holds(repairs->items[0].readings[0],
                 "at N = 4611686018427387904 the result is [4611686018427387904, 4]");
    editing_close(&editing);
}

static void layers_that_are_alike_share_a_question(void **state)
{
    (void)state;
    Editing editing = editing_open("a = Conv(f32[1,1,16], weight f32[1,1,3], strides=[2], pads=[0,1])\n"
                                   "b = Conv(a, weight f32[1,1,3], strides=[2], pads=[0,1])",
                                   false);
    const Repairs *repairs = repairs_after(&editing, "input [1,1,T] | repair");
    assert_int_equal(repairs->count, 1);
    assert_int_equal(repairs->items[0].alike, 1);
    assert_holds(repairs->items[0].readings[0], "at T = 33 the result is [1, 1, 17]");
    assert_holds(repairs->items[0].readings[1], "at T = 33 the result is [1, 1, 16]");
    repairs = repairs_after(&editing, "repair a=1");
    assert_int_equal(repairs->count, 2);
    assert_string_equal(repairs->items[1].after, "auto_pad SAME_UPPER");
    assert_string_equal(errors_of(editing.arena, document_state(editing.document)), "");
    editing_close(&editing);
}

/* Otherwise a number that was read off the first list would pick another reading from the second. */
static void a_question_whose_readings_depend_on_an_answer_waits_for_it(void **state)
{
    (void)state;
    Editing editing = editing_open("a = Slice(f32[1,12], [6], [12], [1]); b = Slice(in0, [0], [6], [1])\n"
                                   "Add(ReduceMax(a, [1]), ReduceMax(b, [1]))",
                                   false);
    const Repairs *repairs = repairs_after(&editing, "input [1,20] | repair");
    assert_int_equal(repairs->count, 1);
    repairs = repairs_after(&editing, "repair a=2");
    assert_int_equal(repairs->count, 2);
    assert_string_equal(errors_of(editing.arena, document_state(editing.document)), "baked-dim@b");
    editing_close(&editing);
}

static void a_split_that_cannot_run_is_refused_and_not_asked_about(void **state)
{
    (void)state;
    static const char *const models[] = {"opset 13; a, b, c = Split(f32[1,6], [2,2,2], axis=1)",
                                         "a, b, c = Split(f32[1,6], axis=1, num_outputs=3)",
                                         "a, b = Split(f32[1,2], axis=1, num_outputs=2)"};
    for (int i = 0; i < COUNT_OF(models); i++) {
        Editing editing = editing_open(models[i], false);
        assert_int_equal(repairs_after(&editing, "input [1,4] | repair")->count, 0);
        assert_holds(document_state(editing.document)->analysis->findings.items[0].message,
                     "only a new export");
        editing_close(&editing);
    }
}

static void the_cause_comes_first_and_one_old_size_is_one_finding(void **state)
{
    (void)state;
    Editing editing =
        editing_open("a = Reshape(f32[1,6,4], [1,6,2,2]); b = Reshape(a, [1,6,4]); c = Reshape(b, [6,4])\n"
                     "y = Add(c, weight f32[6,4]); output y",
                     false);
    assert_true(editing_apply(&editing, "input [1,9,4]"));
    const State *now = document_state(editing.document);
    assert_string_equal(errors_of(editing.arena, now), "baked-dim@y shape-conflict@a+");
    assert_holds(now->analysis->findings.items[1].message, "also in 2 more nodes");
    assert_true(editing_apply(&editing, "repair"));
    const char *message = document_state(editing.document)->analysis->findings.items[0].message;
    assert_holds(message, "learned weight");
    assert_holds(strstr(message, "learned weight"), "The conflict is at Add y");
    editing_close(&editing);
}

#define DOUBLED(h, w, to_h, to_w, join)                                 \
    "a = Resize(f32[1,1," h "," w "], _, _, [1,1," to_h "," to_w "])\n" \
    "b = ConvTranspose(in0, weight f32[1,1,2,2], strides=[2,2]); y = " join
#define ADDED(h, w, to_h, to_w) DOUBLED(h, w, to_h, to_w, "Add(a, b)")
#define BESIDE(h, w, to_h, to_w) DOUBLED(h, w, to_h, to_w, "Concat(a, b, axis=3)")

static void a_reading_that_a_later_node_overrules_is_not_offered(void **state)
{
    CHECK({ADDED("12", "12", "24", "24"),
           "input [1,1,H,W] | repair",
           "[1, 1, 2*H, 2*W] => f32[1, 1, 2*H, 2*W]",
           {BY_TWIN(ADDED("5", "7", "10", "14"), ADDED("16", "9", "32", "18"))}},
          /* The Concat settles the height, and leaves the width open. */
          {BESIDE("12", "12", "24", "24"), "input [1,1,16,9] | repair", " ! baked-dim@a"},
          {BESIDE("12", "12", "24", "24"),
           "input [1,1,16,9] | repair a=2",
           "[1, 1, 32, 24] => f32[1, 1, 32, 42]",
           {BY_TWIN(BESIDE("16", "9", "32", "24"))}});
}

static void a_reading_shows_the_size_that_a_later_node_gives_it(void **state)
{
    (void)state;
    Editing editing = editing_open(BESIDE("12", "12", "24", "24"), false);
    const Repairs *repairs = repairs_after(&editing, "input [1,1,H,W] | repair");
    assert_int_equal(repairs->items[0].reading_count, 2);
    assert_holds(repairs->items[0].readings[1], "at H = 25 the result is [1, 1, 50, 24]");
    /* H is pinned until then, but that is no second error, and none for --repair. */
    assert_string_equal(errors_of(editing.arena, document_state(editing.document)), "baked-dim@a");
    editing_close(&editing);
}

static void a_question_is_not_put_if_every_answer_fails(void **state)
{
    (void)state;
    Editing editing =
        editing_open("input x f32[1,24], mask f32[1,24]; z = Gather(x, 11, axis=1); Mul(x, mask)", false);
    assert_true(editing_apply(&editing, "input x=1,30 | repair"));
    const State *now = document_state(editing.document);
    assert_int_equal(count_open_questions(now), 0);
    assert_holds(now->analysis->findings.items[0].message, "With any answer the model would still fail");
    assert_true(editing_apply(&editing, "input mask=1,30"));
    assert_int_equal(count_open_questions(document_state(editing.document)), 1);
    editing_close(&editing);
}

/* Which readings the second Slice has depends on how long the first is, though no edge leads from that to it.
 */
static void a_question_waits_for_one_on_a_branch_that_it_joins(void **state)
{
    (void)state;
    Editing editing = editing_open(
        "a = Slice(f32[1,24], [0], [18], [1]); b = Slice(in0, [3], [21], [1]); Concat(a, b, axis=1)", false);
    assert_int_equal(repairs_after(&editing, "input [1,40] | repair")->count, 1);
    assert_true(document_state(editing.document)->more_questions);
    assert_int_equal(repairs_after(&editing, "repair a=keep")->count, 2);
    assert_false(document_state(editing.document)->more_questions);
    editing_close(&editing);
}

static void a_refusal_stands_alone_if_no_answer_can_avoid_it(void **state)
{
    (void)state;
    Editing editing =
        editing_open("y = Slice(f32[1,24], [0], [18], [1]); z = Add(in0, weight f32[24])", false);
    assert_holds(first_message(&editing, "input [1,40] | repair"), "learned weight");
    /* Without the refused node, the question counts again. */
    assert_true(editing_apply(&editing, "to y"));
    assert_int_equal(count_open_questions(document_state(editing.document)), 1);
    editing_close(&editing);
}

/* At 41 all of them would give 42. */
static void the_example_length_tells_the_readings_apart(void **state)
{
    (void)state;
    Editing editing = editing_open("y = Pad(f32[1,20], [0,0,0,1])", false);
    const Repair *question = repairs_after(&editing, "input [1,T] | repair")->items;
    assert_holds(question->readings[0], "at T = 43 the result is [1, 44]");
    assert_holds(question->readings[1], "at T = 43 the result is [1, 45]");
    assert_holds(question->readings[2], "at T = 43 the result is [1, 49]");
    editing_close(&editing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_question_waits_for_the_one_that_it_depends_on),
        cmocka_unit_test(an_answer_that_an_earlier_one_has_outdated_is_asked_for_again),
        cmocka_unit_test(a_refusal_names_its_cause_and_offers_no_wrong_reading),
        cmocka_unit_test(an_example_is_no_larger_than_a_vast_old_batch),
        cmocka_unit_test(layers_that_are_alike_share_a_question),
        cmocka_unit_test(a_question_whose_readings_depend_on_an_answer_waits_for_it),
        cmocka_unit_test(a_split_that_cannot_run_is_refused_and_not_asked_about),
        cmocka_unit_test(the_cause_comes_first_and_one_old_size_is_one_finding),
        cmocka_unit_test(a_reading_that_a_later_node_overrules_is_not_offered),
        cmocka_unit_test(a_reading_shows_the_size_that_a_later_node_gives_it),
        cmocka_unit_test(a_question_is_not_put_if_every_answer_fails),
        cmocka_unit_test(a_question_waits_for_one_on_a_branch_that_it_joins),
        cmocka_unit_test(a_refusal_stands_alone_if_no_answer_can_avoid_it),
        cmocka_unit_test(the_example_length_tells_the_readings_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
