/* A Reshape into parts, at lengths that leave elements over. */
#include "tests/repair/outcome.h"

#define FRAMES(t, target) "y = Reshape(f32[1," t ",4], [" target "]); MatMul(y, weight f32[8,3])"
#define CUT_FRAMES(t, end) \
    "MatMul(Reshape(Slice(f32[1," t ",4], [0], [" end "], [1]), [1,-1,8]), weight f32[8,3])"
#define PADDED_FRAMES(t, more) \
    "MatMul(Reshape(Pad(f32[1," t ",4], [0,0,0,0," more ",0]), [1,-1,8]), weight f32[8,3])"

static void a_length_that_has_to_divide_is_asked_about(void **state)
{
    CHECK({FRAMES("12", "1,-1,8"), "input [1,T,4] | repair", " ! baked-dim@y"},
          {FRAMES("12", "1,6,8"), "input [1,T,4] | repair", " ! pinned-dim@y"},
          {FRAMES("12", "1,-1,8"),
           "input [1,T,4] | repair y=1",
           "as it is => f32[1, T//2, 3]",
           {BY_TWIN(FRAMES("4", "1,2,8"), FRAMES("20", "1,10,8"))}},
          {FRAMES("12", "1,-1,8"),
           "input [1,T,4] | repair y=2",
           "a Slice before it => f32[1, T//2, 3]",
           {BY_TWIN(CUT_FRAMES("7", "6"), FRAMES("20", "1,10,8"))}},
          {FRAMES("12", "1,6,8"),
           "input [1,T,4] | repair y=3",
           "[1, -1, 8] after a Pad => f32[1, (T + 1)//2, 3]",
           {BY_TWIN(PADDED_FRAMES("7", "1"), FRAMES("20", "1,10,8"))}},
          /* It cannot stay as it is, so that is not the first reading. */
          {FRAMES("12", "1,6,8"),
           "input [1,15,4] | repair y=1",
           "[1, 7, 8] after a Slice => f32[1, 7, 3]",
           {BY_TWIN(CUT_FRAMES("15", "14"))}});
}

#define TO_WHOLE_FRAMES(t, end) \
    "y = Slice(f32[1," t ",4], [0], [" end "], [1]); MatMul(Reshape(y, [1,-1,8]), weight f32[8,3])"

static void a_length_that_comes_out_even_is_no_question(void **state)
{
    CHECK({FRAMES("12", "1,6,8"),
           "input [1,20,4] | repair",
           "[1, 10, 8] => f32[1, 10, 3]",
           {BY_TWIN(FRAMES("20", "1,10,8"))}},
          {FRAMES("12", "1,6,8"), "batch N | repair", "[-1, 6, 8] => f32[N, 6, 3]", {BY_SAMPLE}},
          {TO_WHOLE_FRAMES("12", "12"),
           "input [1,T,4] | repair y=3",
           "[0] to [2*(T//2)] => f32[1, T//2, 3]",
           {BY_TWIN(CUT_FRAMES("7", "6"), FRAMES("20", "1,10,8"))}});
}

/* 15 rows of 4 also make 6 rows of 10, which is not what stacking pairs of rows gives. */
static void another_grouping_that_divides_by_chance_is_not_taken(void **state)
{
    CHECK({"y = Reshape(f32[1,12,4], [1,6,8])", "input [1,15,4] | repair", " ! shape-conflict@y"},
          {"y = Reshape(f32[1,12,4], [1,6,8])",
           "input [1,15,4] | repair y=2",
           "[1, 7, 8] after a Slice => f32[1, 7, 8]",
           {BY_TWIN("Reshape(Slice(f32[1,15,4], [0], [14], [1]), [1,7,8])")}});
}

#define CELLS(size, target) "y = Reshape(" size ", [" target "]); ReduceMax(y, [3,5], keepdims=0)"

static void both_sides_of_an_image_are_cut_or_padded(void **state)
{
    CHECK({CELLS("f32[1,1,12,10]", "1,1,6,2,5,2"),
           "input [1,1,7,9] | repair y=1",
           "[1, 1, 3, 2, 4, 2] after a Slice => f32[1, 1, 3, 4]",
           {BY_TWIN(CELLS("Slice(f32[1,1,7,9], [0,0], [6,8], [2,3])", "1,1,3,2,4,2"))}},
          {CELLS("f32[1,1,12,10]", "1,1,6,2,5,2"),
           "input [1,1,7,8] | repair y=2",
           "[1, 1, 4, 2, 4, 2] after a Pad => f32[1, 1, 4, 4]",
           {BY_TWIN(CELLS("Pad(f32[1,1,7,8], [0,0,0,0,0,0,1,0])", "1,1,4,2,4,2"))}});
}

static void no_cut_is_offered_where_a_later_node_needs_the_whole_length(void **state)
{
    (void)state;
    Editing editing = editing_open("Add(Reshape(Softmax(Reshape(f32[1,12], [1,-1,4])), [1,-1]), in0)", false);
    assert_true(editing_apply(&editing, "input [1,T] | repair"));
    const Repairs *repairs = &document_state(editing.document)->repairs;
    assert_int_equal(repairs->count, 1);
    assert_int_equal(repairs->items[0].reading_count, 1);
    assert_holds(repairs->items[0].readings[0], "runs only where T is a multiple of 4");
    editing_close(&editing);
}

#define HAAR(t, end)                     \
    "y = Slice(f32[1," t "], [0], [" end \
    "], [1]); Add(Slice(y, [0], [99], [1], [2]), Slice(y, [1], [99], [1], [2]))"
#define FIFTHS(t, end) \
    "y = Slice(f32[1," t ",2], [0], [" end "], [1]); MatMul(Reshape(y, [1,-1,10]), weight f32[10,2])"
#define PATCHES(t, whole) \
    "y = Resize(f32[1,1," t "], _, _, [1,1," whole "]); Conv(y, weight f32[2,1,7], strides=[7])"

static void a_cut_or_resize_that_the_file_still_has_may_be_to_a_multiple(void **state)
{
    CHECK({HAAR("21", "20"),
           "input [1,T] | repair y=2",
           "[0] to [2*(T//2)] => f32[1, (min(2*(T//2), 99) + 1)//2]",
           {BY_TWIN(HAAR("30", "30"), HAAR("15", "14"))}},
          {FIFTHS("22", "-2"),
           "input [1,T,2] | repair y=2",
           "[0] to [5*(T//5)] => f32[1, T//5, 2]",
           {BY_TWIN(FIFTHS("30", "30"), FIFTHS("14", "10"))}},
          {PATCHES("38", "35"),
           "input [1,1,T] | repair y=2",
           "[1, 1, 7*(T//7)] => f32[1, 2, T//7]",
           {BY_TWIN(PATCHES("52", "49"), PATCHES("20", "14"))}});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_length_that_has_to_divide_is_asked_about),
        cmocka_unit_test(a_length_that_comes_out_even_is_no_question),
        cmocka_unit_test(another_grouping_that_divides_by_chance_is_not_taken),
        cmocka_unit_test(both_sides_of_an_image_are_cut_or_padded),
        cmocka_unit_test(no_cut_is_offered_where_a_later_node_needs_the_whole_length),
        cmocka_unit_test(a_cut_or_resize_that_the_file_still_has_may_be_to_a_multiple),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
