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
          {BINS("12", "3"), "input [1,1,48]", " => f32[1, 1, 16]", {BY_TWIN(BINS("48", "3"))}},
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

#define STRIDED(name, operand, pads) \
    name " = Conv(" operand ", weight f32[1,1,3], strides=[2], pads=[" pads "]);"
#define SAME_TWICE(t, first, second) \
    STRIDED("a", "f32[1,1," t "]", first) STRIDED("y", "a", second) "output y"
#define SAME_IMAGE(h, w, pads) \
    "y = Conv(f32[1,1," h "," w "], weight f32[1,1,3,3], strides=[2,2], pads=[" pads "])"
#define TO_MULTIPLE(h, w, rows, columns) "y = Pad(f32[1,1," h "," w "], [0,0,0,0,0,0," rows "," columns "])"
#define ENLARGED(t, pad, end)                                                                       \
    "p = Pad(f32[1,1," t "], [0,0,0,0,0," pad                                                       \
    "]); y = Slice(Resize(MaxPool(p, kernel_shape=[2], strides=[2]), _, [1.0,1.0,4.0]), [0], [" end \
    "], [2])"

static void padding_that_was_worked_out_in_one_place_was_so_in_all(void **state)
{
    CHECK({SAME_TWICE("15", "1,1", "0,1"), "input [1,1,16] | repair", " ! baked-dim@a"},
          {SAME_TWICE("15", "1,1", "0,1"),
           "input [1,1,16] | repair a=1",
           "[0, 1] => f32[1, 1, 4]",
           {BY_TWIN(SAME_TWICE("16", "0,1", "0,1"))}},
          {SAME_TWICE("13", "1,1", "1,1"),
           "input [1,1,16]",
           " => f32[1, 1, 4]",
           {BY_TWIN(SAME_TWICE("16", "1,1", "1,1"))}},
          {SAME_IMAGE("8", "9", "0,1,1,1"),
           "input [1,1,8,12] | repair y=1",
           "[0, 0, 1, 1] => f32[1, 1, 4, 6]",
           {BY_TWIN(SAME_IMAGE("8", "12", "0,0,1,1"))}},
          {TO_MULTIPLE("19", "23", "5", "1"),
           "input [1,1,26,10] | repair y=1",
           "[0, 0, 0, 0, 0, 0, 6, 6] => f32[1, 1, 32, 16]",
           {BY_TWIN(TO_MULTIPLE("26", "10", "6", "6"))}},
          {ENLARGED("18", "2", "36"),
           "input [1,1,T] | repair p=6 | repair y=4",
           "[0, 0, 0, 0, 0, 4*((T + 3)//4) - T]; [0] to [2*T] => f32[1, 1, 2*T]",
           {BY_TWIN(ENLARGED("25", "3", "50"), ENLARGED("12", "0", "24"))}});
}

#define HALVED "MaxPool(x, kernel_shape=[2], strides=[2])"
#define OFFSETS(t, cells) \
    "input x f32[1,1," t "], q f32[1,1,1]; y = Div(q, " cells "); Add(y, ReduceMax(" HALVED ", [2]))"
#define SKIP(t, start, end)                                                                         \
    "input x f32[1,1," t "]; y = Slice(x, [" start "], [" end "], [2]); Add(y, Resize(Conv(" HALVED \
    ", weight f32[1,1,3]), _, [1.0,1.0,2.0]))"
#define WARP(side, grid) "y = GridSample(f32[1,1," side "," side "], f32[1," grid "," grid ",2]{0})"
#define BEST(t, k) "y, i = TopK(f32[1," t "], [" k "]); output y"
#define STRIPES(h, w, window) \
    "y = AveragePool(f32[1,1," h "," w "], kernel_shape=[" window "," w "], strides=[" window "," w "])"

static void a_size_on_a_branch_that_comes_later_is_matched(void **state)
{
    CHECK({OFFSETS("24", "12.0"),
           "input x=[1,1,T] | repair y=1",
           "T//2 => f32[1, 1, 1]",
           {BY_TWIN(OFFSETS("41", "20.0"), OFFSETS("8", "4.0"))}},
          {SKIP("24", "2", "22"),
           "input [1,1,31] | repair",
           "[2] to [28] => f32[1, 1, 26]",
           {BY_TWIN(SKIP("31", "2", "28"))}},
          {SKIP("24", "2", "-2"),
           "input [1,1,31] | repair",
           "[2] to [28] => f32[1, 1, 26]",
           {BY_TWIN(SKIP("31", "2", "28"))}});
}

static void a_share_has_each_likely_reading(void **state)
{
    CHECK({WARP("24", "12"), "input [1,1,32,32] | repair", " ! baked-dim@y"},
          {BEST("32", "22"),
           "input [1,T] | repair y=3",
           "[(7*T)//10] => f32[1, (7*T)//10]",
           {BY_TWIN(BEST("17", "11"), BEST("53", "37"))}},
          {STRIPES("30", "14", "10"),
           "input [1,1,36,20] | repair y=1",
           "[12, 20] => f32[1, 1, 3, 1]",
           {BY_TWIN(STRIPES("36", "20", "12"))}},
          /* Before opset 13 this Softmax is over the classes. */
          {"opset 11; y = Softmax(f32[1,5,1,1])", "batch 2", " => f32[2, 5, 1, 1]", {BY_SAMPLE}});
}

/* Patches of 2x2, whose rows are first merged with the batch and the channels. */
#define PATCHES(n, h, rows, patches)                                                   \
    "p = Transpose(Reshape(f32[" n ",3," h ",8], [" rows ",2,4,2]), perm=[0,2,1,3]); " \
    "y = Softmax(Reshape(p, [" n ",3," patches ",4]), axis=2)"

static void a_height_that_shares_an_entry_with_the_batch_keeps_that_reading(void **state)
{
    CHECK({PATCHES("1", "8", "12", "16"), "input [2,3,4,8] | repair", "[2, 3, 8, 4] ! baked-dim@t0"},
          {PATCHES("1", "8", "12", "16"),
           "input [2,3,6,8] | repair | repair t0=1",
           "[18, 2, 4, 2]; [2, 3, 12, 4] => f32[2, 3, 12, 4]",
           {BY_TWIN(PATCHES("2", "6", "18", "12"))}});
}

/* PyTorch's MultiheadAttention on one position: [time, batch, channels], and then batch*heads. */
#define HEADS(x) "Reshape(Transpose(Reshape(" x ", [1,2,4]), perm=[1,0,2]), [1,2,1,4])"

static void one_step_of_attention_takes_a_batch(void **state)
{
    CHECK({"x = Transpose(f32[1,1,8], perm=[1,0,2]); q = " HEADS("x") "; k = " HEADS("Neg(x)") "; v = " HEADS(
               "Abs(x)") "; "
                         "a = MatMul(Softmax(MatMul(q, Transpose(k, perm=[0,1,3,2]))), v); "
                         "y = Gemm(Reshape(Transpose(a, perm=[2,0,1,3]), [1,8]), weight f32[8,3])",
           "batch 3 | repair",
           "[1, 6, 4]; [3, 2, 1, 4]; [1, 6, 4]; [3, 2, 1, 4]; [1, 6, 4]; [3, 2, 1, 4]; [3, 8] => f32[3, 3]",
           {BY_SAMPLE}});
}

#define FOUR_STEPS(x) "Neg(Abs(Neg(Sin(" x "))))"
#define SIXTEEN_STEPS(x) FOUR_STEPS(FOUR_STEPS(FOUR_STEPS(FOUR_STEPS(x))))
#define FAR_MASK(h, w, sizes)                                                         \
    "map = MaxPool(f32[1,1," h "," w                                                  \
    "], kernel_shape=[4,4], strides=[4,4]); m = Resize(in0, _, _, [1,1," sizes "]); " \
    "a = " SIXTEEN_STEPS("m") "; b = " SIXTEEN_STEPS("a") "; c = " SIXTEEN_STEPS(     \
        "b") "; y = Add(Flatten(map), Flatten(" SIXTEEN_STEPS("c") "))"

static void a_resized_mask_is_followed_to_a_distant_map(void **state)
{
    CHECK({FAR_MASK("23", "43", "5,10"),
           "input [1,1,40,28] | repair",
           "[1, 1, 10, 7] => f32[1, 70]",
           {BY_TWIN(FAR_MASK("40", "28", "10,7"))}});
}

#define BACKWARDS(t) "y = Slice(f32[1," t "], [9], [-" END "], [1])"

/* Its length, end - start, does not fit 64 bits. */
static void a_range_that_ends_far_before_its_start_stays_empty(void **state)
{
    CHECK(
        {BACKWARDS("10"), "input [1,14] | repair", " ! baked-dim@y"},
        {BACKWARDS("10"), "input [1,14] | repair y=1", "as it is => f32[1, 0]", {BY_TWIN(BACKWARDS("14"))}});
}

#define LINE(h, w, to) \
    "y = Resize(f32[1,1," h "," w "], _, _, [1,1,16," to "]); Conv(y, weight f32[2,1,16,1])"
#define PEAK_SHARE(h, w, cells)                                                \
    "row = Div(ArgMax(Reshape(f32[1," h "," w "], [1," cells "]), axis=1), " w \
    "); y = Div(Cast(row, to=1), " h ".0)"
#define LOOKUP(w, last)                                                \
    "y = Div(f32[1,1,3,1], " last "); GridSample(MaxPool(f32[1,1,2," w \
    "], kernel_shape=[1,2], strides=[1,2]), Concat(Sub(y, 1.0), f32[1,1,3,1]{0}, axis=3))"

static void proportions_and_small_sizes_in_coordinates_are_asked_about(void **state)
{
    CHECK({LINE("24", "48", "32"),
           "input [1,1,H,W] | repair y=8",
           "[1, 1, 16, (16*W)//H] => f32[1, 2, 1, (16*W)//H]",
           {BY_TWIN(LINE("28", "77", "44"), LINE("40", "35", "14"))}},
          {PEAK_SHARE("8", "12", "96"),
           "input [1,10,12] | repair | repair y=1",
           "[1, 120]; in0[1] => f32[1, 1]",
           {BY_TWIN(PEAK_SHARE("10", "12", "120"))}},
          {LOOKUP("16", "7.0"),
           "input in1=1,1,2,10 | repair y=1",
           "in1[3]//2 - 1 => f32[1, 1, 1, 3]",
           {BY_TWIN(LOOKUP("10", "4.0"))}});
}

#define MARKED(t, positions)                                                                   \
    "i = Concat(i64[2,1]{0,0}, Unsqueeze(" positions ", [1]), axis=1); y = ScatterND(f32[1," t \
    "], i, f32[2]{0})"

static void a_position_or_rank_that_may_count_from_the_end_is_asked_about(void **state)
{
    CHECK(
        {MARKED("24", "[22,23]"), "input [1,36] | repair", " ! baked-dim@y"},
        {MARKED("24", "[0,1]"), "input [1,36] | repair", " => f32[1, 36]", {BY_TWIN(MARKED("36", "[0,1]"))}},
        {"y, i = TopK(f32[1,768], [40]); z = Gather(y, 39, axis=1); output z", "input [1,1440] | repair",
         " ! baked-dim@y"});
}

#define THERE_AND_BACK(n, t) \
    "y = Resize(Resize(f32[" n ",1," t "], _, _, [" n ",1,11]), _, _, [" n ",1," t "])"
#define LAST_PERIODS(t, start) \
    "y = Slice(f32[1," t "], [" start "], [" END "], [1]); MatMul(Reshape(y, [1,-1,6]), weight f32[6,2])"

static void a_new_batch_hides_no_question_about_a_length(void **state)
{
    CHECK({THERE_AND_BACK("1", "30"), "input [3,1,18] | repair", "[3, 1, 11] ! baked-dim@y"},
          {THERE_AND_BACK("1", "30"),
           "input [3,1,18] | repair | repair y=1",
           "[3, 1, 11]; [3, 1, 18] => f32[3, 1, 18]",
           {BY_TWIN(THERE_AND_BACK("3", "18"))}},
          {"y = Resize(Neg(MaxPool(f32[1,1,20], kernel_shape=[2])), _, _, [1,1,38]); Mul(y, weight f32[38])",
           "input [3,1,15] | repair", " ! baked-dim@y"});
}

static void far_bounds_wide_padding_and_listed_grids_are_asked_about(void **state)
{
    CHECK(
        {"y = Slice(f32[1,33], [-29], [" END "], [1])", "input [1,49] | repair", " ! baked-dim@y"},
        {LAST_PERIODS("39", "-36"),
         "input [1,T] | repair y=2 | repair t0=1",
         "[-6*(T//6)] to [end]; as it is => f32[1, T//6 - (T*min(6*(T//6), 1) - T + 5)//6, 2]",
         {BY_TWIN(LAST_PERIODS("50", "-48"), LAST_PERIODS("21", "-18"))}},
        {"y = Pad(f32[1,1,30], [0,0,11,0,0,11]); Resize(y, _, [1.0,1.0,2.0])", "input [1,1,18] | repair",
         " ! baked-dim@y"},
        {"y = GridSample(f32[1,1,4,5], weight f32[1,1,80,2])", "input [1,1,6,6] | repair", " ! baked-dim@y"});
}

#define STEP(past, added) \
    "input past f32[1," past ",4], x f32[1,1,4]; y = Concat(past, Add(x, weight f32[" added "]), axis=1)"

static void a_row_that_may_be_the_position_after_a_cache_is_asked_about(void **state)
{
    CHECK({STEP("13", "1,4"), "input past=1,24,4 | repair", " ! baked-dim@y"},
          {STEP("13", "4"), "input past=1,24,4", " => f32[1, 25, 4]", {BY_TWIN(STEP("24", "4"))}});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_padding_is_asked_about),
        cmocka_unit_test(a_bound_or_window_that_may_follow_the_size_is_asked_about),
        cmocka_unit_test(a_number_that_may_come_from_the_size_is_asked_about),
        cmocka_unit_test(an_axis_that_the_result_gets_from_a_constant_is_asked_about),
        cmocka_unit_test(padding_that_was_worked_out_in_one_place_was_so_in_all),
        cmocka_unit_test(a_size_on_a_branch_that_comes_later_is_matched),
        cmocka_unit_test(a_share_has_each_likely_reading),
        cmocka_unit_test(a_height_that_shares_an_entry_with_the_batch_keeps_that_reading),
        cmocka_unit_test(one_step_of_attention_takes_a_batch),
        cmocka_unit_test(a_resized_mask_is_followed_to_a_distant_map),
        cmocka_unit_test(a_range_that_ends_far_before_its_start_stays_empty),
        cmocka_unit_test(proportions_and_small_sizes_in_coordinates_are_asked_about),
        cmocka_unit_test(a_position_or_rank_that_may_count_from_the_end_is_asked_about),
        cmocka_unit_test(a_new_batch_hides_no_question_about_a_length),
        cmocka_unit_test(far_bounds_wide_padding_and_listed_grids_are_asked_about),
        cmocka_unit_test(a_row_that_may_be_the_position_after_a_cache_is_asked_about),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
