/* Traces of an old size that prove nothing by themselves: each is a question, and its ordinary neighbour is
 * none. */
#include "tests/repair/outcome.h"

#define END "9223372036854775807"
#define PADDED(t, pads) "y = Pad(f32[1,1," t "], [" pads "])"
#define DILATED(t) "y = Conv(Pad(f32[1,1," t "], [0,0,16,0,0,0]), weight f32[1,1,3], dilations=[8])"
#define AFTER_ZEROS(t, zeros) "y = Concat(f32[1," zeros "]{0}, f32[1," t "], axis=1)"

static void wide_padding_is_asked_about(void **state)
{
    CHECK({PADDED("22", "0,0,11,0,0,11"), "input [1,1,30] | repair", " ! baked-dim@y"},
          {PADDED("22", "0,0,11,0,0,11"),
           "input [1,1,T] | repair y=2",
           "[0, 0, T//2, 0, 0, T//2] => f32[1, 1, T + 2*(T//2)]",
           {BY_TWIN(PADDED("30", "0,0,15,0,0,15"), PADDED("9", "0,0,4,0,0,4"))}},
          {PADDED("22", "0,0,21,0,0,0"),
           "input [1,1,30] | repair y=3",
           "[0, 0, 29, 0, 0, 0] => f32[1, 1, 59]",
           {BY_TWIN(PADDED("30", "0,0,29,0,0,0"))}},
          {PADDED("22", "0,0,21,0,0,0"),
           "input [1,1,30] | repair y=2",
           "[0, 0, 13, 0, 0, 0] => f32[1, 1, 43]",
           {BY_TWIN(PADDED("30", "0,0,13,0,0,0"))}},
          {DILATED("22"), "input [1,1,30]", " => f32[1, 1, 30]", {BY_TWIN(DILATED("30"))}},
          {"y = Conv(Pad(f32[1,1,22], [0,0,11,0,0,11]), weight f32[1,1,3])", "input [1,1,30] | repair",
           " ! baked-dim@t0"},
          {AFTER_ZEROS("22", "10"), "input [1,30] | repair", " ! baked-dim@y"},
          {AFTER_ZEROS("22", "2"), "input [1,30]", " => f32[1, 32]", {BY_TWIN(AFTER_ZEROS("30", "2"))}});
}

#define SHARES(t, first, second) "y, z = Split(f32[1," t "], [" first "," second "], axis=1)"
#define BAND(t, k) "y = Trilu(MatMul(f32[1," t ",2], Transpose(in0, perm=[0,2,1])), " k ")"
#define BINS(t, window) "y = MaxPool(f32[1,1," t "], kernel_shape=[" window "], strides=[" window "])"
#define AFTER_PREFIX(t, start) \
    "y = Slice(Concat(weight f32[1,3], f32[1," t "], axis=1), [" start "], [" END "], [1])"
#define SQUARED(h, w) "y = Resize(f32[1,1," h "," w "], _, _, [1,1,26,26])"

static void a_bound_or_window_that_may_follow_the_size_is_asked_about(void **state)
{
    CHECK({SHARES("20", "15", "5"),
           "input [1,T] | repair y=3",
           "[(3*T)//4, T - (3*T)//4] => f32[1, (3*T)//4]; f32[1, T - (3*T)//4]",
           {BY_TWIN(SHARES("32", "24", "8"), SHARES("9", "6", "3"))}},
          {BAND("30", "11"), "input [1,44,2] | repair", " ! baked-dim@y"},
          {BAND("30", "1"), "input [1,44,2]", " => f32[1, 44, 44]", {BY_TWIN(BAND("44", "1"))}},
          {BINS("36", "12"),
           "input [1,1,48] | repair y=1",
           "[16] => f32[1, 1, 3]",
           {BY_TWIN(BINS("48", "16"))}},
          {BINS("16", "4"), "input [1,1,48]", " => f32[1, 1, 12]", {BY_TWIN(BINS("48", "4"))}},
          {AFTER_PREFIX("22", "-22"),
           "input [1,T] | repair y=3",
           "[-T] to [end] => f32[1, T]",
           {BY_TWIN(AFTER_PREFIX("30", "-30"), AFTER_PREFIX("7", "-7"))}},
          {SQUARED("22", "26"),
           "input [1,1,30,40] | repair y=2",
           "as it is => f32[1, 1, 26, 26]",
           {BY_TWIN(SQUARED("30", "40"))}});
}

#define SCALED(t, factor) "y = Mul(Sigmoid(f32[1," t "]), " factor ")"
#define WITH_LENGTH(n, t) "y = Concat(ReduceMean(f32[" n "," t "], [1]), f32[" n ",1]{" t "}, axis=1)"
#define TO_LENGTH(t, factor) "y = Resize(f32[1,1," t "], _, [1.0,1.0," factor "])"

static void a_number_that_may_come_from_the_size_is_asked_about(void **state)
{
    CHECK({SCALED("20", "4.472136"),
           "input [1,T] | repair y=1",
           "sqrt(T) => f32[1, T]",
           {BY_TWIN(SCALED("36", "6.0"), SCALED("4", "2.0"))}},
          /* The logarithm of 40 to the base 512. */
          {SCALED("40", "0.59132534"), "input [1,30] | repair", " ! baked-dim@y"},
          {SCALED("40", "0.000001"), "input [1,30]", " => f32[1, 30]", {BY_TWIN(SCALED("30", "0.000001"))}},
          {"y = Greater(ReduceSum(f32[1,40], [1]), 10.0)", "input [1,30] | repair", " ! baked-dim@y"},
          {WITH_LENGTH("1", "22"),
           "input [1,30] | repair y=1",
           "in0[1] => f32[1, 2]",
           {BY_TWIN(WITH_LENGTH("1", "30"))}},
          {WITH_LENGTH("1", "22"), "input [3,30] | repair", " ! shape-conflict@y"},
          {TO_LENGTH("22", "1.4545455"),
           "input [1,1,16] | repair y=1",
           "[1, 1, 32/in0[2]] => f32[1, 1, 32]",
           {BY_TWIN(TO_LENGTH("16", "2.0"))}},
          {TO_LENGTH("40", "1.6"),
           "input [1,1,32] | repair y=1",
           "[1, 1, 64/in0[2]] => f32[1, 1, 64]",
           {BY_TWIN(TO_LENGTH("32", "2.0"))}},
          {TO_LENGTH("22", "1.5"), "input [1,1,16]", " => f32[1, 1, 24]", {BY_TWIN(TO_LENGTH("16", "1.5"))}});
}

#define MARKS(t, positions) "y = Equal(ArgMax(f32[1," t "], axis=1), [" positions "])"
#define ONE_HOT(t) "y = OneHot(ArgMax(f32[1," t "], axis=1), " t ", [0.0,1.0])"

static void an_axis_that_the_result_gets_from_a_constant_is_asked_about(void **state)
{
    CHECK({MARKS("10", "0,1,2,3,4,5,6,7,8,9"), "input [1,4] | repair", " ! baked-dim@y"},
          {MARKS("10", "0,1,2,3,4,5,6,7,8,9"),
           "input [1,T] | repair y=1",
           "[T] (positions in even steps) => bool[1, T]",
           {BY_TWIN(MARKS("4", "0,1,2,3"), MARKS("2", "0,1"))}},
          {ONE_HOT("10"), "input [1,14] | repair y=1", "[14] => f32[1, 1, 14]", {BY_TWIN(ONE_HOT("14"))}},
          {"y = Mul(ReduceMean(f32[1,12], [1]), weight f32[12])", "input [1,14] | repair", " ! baked-dim@y"},
          {"y = MatMul(ReduceMean(f32[1,12], [1]), weight f32[1,12])",
           "input [1,14]",
           " => f32[1, 12]",
           {BY_TWIN("y = MatMul(ReduceMean(f32[1,14], [1]), weight f32[1,12])")}});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_padding_is_asked_about),
        cmocka_unit_test(a_bound_or_window_that_may_follow_the_size_is_asked_about),
        cmocka_unit_test(a_number_that_may_come_from_the_size_is_asked_about),
        cmocka_unit_test(an_axis_that_the_result_gets_from_a_constant_is_asked_about),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
