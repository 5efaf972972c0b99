/* Padding in all its forms: what is asked about it, and what each answer computes. */
#include "tests/repair/outcome.h"

#define MERGED(t, pads) "y = Conv(f32[1,1," t "], weight f32[2,1,3], pads=[" pads "])"

static void a_pad_that_was_merged_into_a_conv_is_asked_about(void **state)
{
    CHECK({MERGED("44", "1,21"), "input [1,1,59] | repair", " ! baked-dim@y"},
          {MERGED("44", "1,21"),
           "input [1,1,T] | repair y=4",
           "a Pad of [0, 0, 0, 0, 0, 64 - T] => f32[1, 2, 64]",
           {BY_TWIN(MERGED("59", "1,6"), MERGED("26", "1,39"))}},
          {MERGED("21", "1,4"),
           "input [1,1,T] | repair y=1",
           "a Pad of [0, 0, 0, 0, 0, 4*((T + 3)//4) - T] => f32[1, 2, 4*((T + 3)//4)]",
           {BY_TWIN(MERGED("30", "1,3"), MERGED("9", "1,4"))}},
          /* A causal and a full convolution. */
          {MERGED("21", "2,0"), "input [1,1,30]", " => f32[1, 2, 30]", {BY_TWIN(MERGED("30", "2,0"))}},
          {MERGED("21", "2,2"), "input [1,1,30]", " => f32[1, 2, 32]", {BY_TWIN(MERGED("30", "2,2"))}});
}

#define STACKED(t, zeros)                                                                             \
    "y = Concat(f32[1," t ",2], f32[1," zeros ",2]{0}, axis=1); MatMul(Reshape(y, [1,-1,6]), weight " \
    "f32[6,2])"

static void zeros_that_a_concat_adds_are_padding(void **state)
{
    CHECK({STACKED("20", "1"),
           "input [1,T,2] | repair y=2",
           "a Pad of [0, 0, 0, 0, 3*((T + 2)//3) - T, 0] => f32[1, (T + 2)//3, 2]",
           {BY_TWIN(STACKED("31", "2"), STACKED("11", "1"))}});
}

#define PADDED(t, pads) "y = Pad(f32[1,1," t "], [0,0," pads "])"
#define FRAMEWISE(t, fill) \
    "up = Resize(MaxPool(f32[1,1," t "], kernel_shape=[4], strides=[4]), _, [1.0,1.0,4.0]); y = " fill

static void padding_has_readings_for_pairs_for_both_sides_and_for_an_earlier_size(void **state)
{
    CHECK({PADDED("17", "0,0,0,1"),
           "input [1,1,T] | repair y=6",
           "[0, 0, 0, 0, 0, T % 2] => f32[1, 1, 2*((T + 1)//2)]",
           {BY_TWIN(PADDED("24", "0,0,0,0"), PADDED("13", "0,0,0,1"))}},
          {PADDED("19", "2,0,0,3"),
           "input [1,1,T] | repair y=3",
           "[0, 0, 4*((T + 7)//8) - (T + 1)//2, 0, 0, 4*((T + 7)//8) - T//2] => f32[1, 1, 8*((T + 7)//8)]",
           {BY_TWIN(PADDED("42", "3,0,0,3"), PADDED("15", "0,0,0,1"))}},
          {FRAMEWISE("45", "Pad(up, [0,0,0,0,0,1])"),
           "input [1,1,62] | repair y=5",
           "[0, 0, 0, 0, 0, 2] => f32[1, 1, 62]",
           {BY_TWIN(FRAMEWISE("62", "Pad(up, [0,0,0,0,0,2])"))}},
          {FRAMEWISE("45", "Concat(up, Slice(up, [-1], [99], [2]), axis=2)"), "input [1,1,62] | repair",
           " ! baked-dim@y"});
}

static void even_padding_before_windows_that_do_not_overlap_is_asked_about(void **state)
{
    CHECK({"y = Pad(f32[1,1,25], [0,0,1,0,0,1]); MaxPool(y, kernel_shape=[2], strides=[2])",
           "input [1,1,20] | repair", " ! baked-dim@y"});
}

#define ROLLED(t)                                                                                     \
    "y = Concat(Slice(f32[1," t "], [2], [99], [1]), Slice(in0, [0], [2], [1]), axis=1); Reshape(y, " \
    "[1,-1,1])"

static void a_roll_is_no_padding(void **state)
{
    CHECK({ROLLED("12"), "input [1,20] | repair", " => f32[1, 20, 1]", {BY_TWIN(ROLLED("20"))}});
}

#define BEFORE_STRIDES(t, pads) \
    "y = Pad(f32[1,1," t "], [0,0," pads "]); Conv(y, weight f32[1,1,7], strides=[3])"

static void padding_that_fits_one_size_is_asked_about_though_it_is_even_or_computed(void **state)
{
    CHECK({BEFORE_STRIDES("49", "3,0,0,3"),
           "input [1,1,66] | repair y=1",
           "[0, 0, 2, 0, 0, 2] => f32[1, 1, 22]",
           {BY_TWIN(BEFORE_STRIDES("66", "2,0,0,2"))}},
          {"y = Pad(f32[17], Concat([0], Sub([20], Shape(in0)), axis=0))", "input [19] | repair",
           " ! baked-dim@y"},
          {"y = ConvTranspose(f32[1,1,5,6], weight f32[1,1,3,3], strides=[2,2], output_padding=[1,0])",
           "input [1,1,H,W] | repair", " ! baked-dim@y"},
          {"y = MaxPool(f32[1,1,8,12], kernel_shape=[2,3], strides=[2,3])", "input [1,1,16,16] | repair",
           " ! baked-dim@y"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pad_that_was_merged_into_a_conv_is_asked_about),
        cmocka_unit_test(zeros_that_a_concat_adds_are_padding),
        cmocka_unit_test(padding_has_readings_for_pairs_for_both_sides_and_for_an_earlier_size),
        cmocka_unit_test(even_padding_before_windows_that_do_not_overlap_is_asked_about),
        cmocka_unit_test(a_roll_is_no_padding),
        cmocka_unit_test(padding_that_fits_one_size_is_asked_about_though_it_is_even_or_computed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
