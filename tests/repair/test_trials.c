/* What the later nodes prove about a reading, and what they do not. */
#include "tests/repair/outcome.h"

#define END "9223372036854775807"
#define LAST_HALVES(t, start)                                                                      \
    "y = Slice(f32[1," t "], [" start "], [" END "], [1]); z = Slice(Neg(in0), [" start "], [" END \
    "], [1])\n"                                                                                    \
    "Add(y, Neg(Abs(Neg(Sin(Neg(Abs(Neg(Sin(Neg(Abs(Neg(Sin(Neg(Abs(Neg(Sin(Neg(Abs(z)))))))))))))))))))"

static void nodes_that_have_to_change_together_are_tried_together(void **state)
{
    CHECK({LAST_HALVES("24", "-12"), "input [1,38] | repair", " ! baked-dim@y"},
          {LAST_HALVES("24", "-12"),
           "input [1,38] | repair | repair y=2",
           "[-19] to [end]; [-19] to [end] => f32[1, 19]",
           {BY_TWIN(LAST_HALVES("38", "-19"))}});
}

#define TWO_SCALES(t, high)                                                                         \
    "low = MaxPool(MaxPool(f32[1,1," t                                                              \
    "], kernel_shape=[2], strides=[2], ceil_mode=1), kernel_shape=[2], strides=[2], ceil_mode=1)\n" \
    "y = Resize(low, _, _, [1,1," high "]); Add(y, ConvTranspose(low, weight f32[1,1,2], strides=[2]))"

static void the_size_that_always_fits_beats_one_that_fits_at_multiples(void **state)
{
    CHECK({TWO_SCALES("32", "16"),
           "input [1,1,T] | repair",
           "[1, 1, 2*((T + 3)//4)] => f32[1, 1, 2*((T + 3)//4)]",
           {BY_TWIN(TWO_SCALES("53", "28"), TWO_SCALES("17", "10"))}});
}

#define HALVED(rest) "y = Resize(f32[1,1,24], _, _, [1,1,12]); " rest

static void only_a_weight_proves_that_a_node_stays_as_it_is(void **state)
{
    CHECK({HALVED("MatMul(y, weight f32[12,2])"),
           "input [1,1,30] | repair",
           " => f32[1, 1, 2]",
           {BY_TWIN("y = Resize(f32[1,1,30], _, _, [1,1,12]); MatMul(y, weight f32[12,2])")}},
          /* A window function, or a loop, would follow the size in the source network. */
          {HALVED("Mul(y, weight f32[12])"), "input [1,1,30] | repair", " ! baked-dim@y"},
          {"y = Resize(f32[1,1,6], _, _, [1,1,3]); a, b, c = Split(y, [1,1,1], axis=2)",
           "input [1,1,10] | repair", " ! baked-dim@y"},
          /* It cuts to an even length, which counting from the end does not. */
          {"y = Slice(f32[1,21], [0], [20], [1]); Add(Slice(y, [0], [99], [1], [2]), Slice(y, [1], [99], "
           "[1], [2]))",
           "input [1,30] | repair", " ! baked-dim@y"});
}

#define LEVELS(t, fine, coarse)                                                                   \
    "a = Resize(f32[1,1," t "], _, _, [1,1," fine "]); b = Resize(in0, _, _, [1,1," coarse "])\n" \
    "Mul(a, Resize(b, _, [1.0,1.0,4.0]))"

static void a_later_node_does_not_change_what_the_user_has_answered(void **state)
{
    CHECK({LEVELS("32", "16", "4"), "input [1,1,48] | repair", "[1, 1, 6] ! baked-dim@a"},
          {LEVELS("32", "16", "4"),
           "input [1,1,48] | repair | repair a=1",
           "[1, 1, 24]; [1, 1, 6] => f32[1, 1, 24]",
           {BY_TWIN(LEVELS("48", "24", "6"))}},
          {LEVELS("32", "16", "4"),
           "input [1,1,48] | repair | repair a=2 | repair b=1",
           "as it is; as it is => f32[1, 1, 16]",
           {BY_TWIN(LEVELS("48", "16", "4"))}});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_that_have_to_change_together_are_tried_together),
        cmocka_unit_test(the_size_that_always_fits_beats_one_that_fits_at_multiples),
        cmocka_unit_test(only_a_weight_proves_that_a_node_stays_as_it_is),
        cmocka_unit_test(a_later_node_does_not_change_what_the_user_has_answered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
