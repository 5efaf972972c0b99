/* Repairs: what each changes, the outputs of the saved file when it is opened again, and its numbers. */
#include "tests/repair/outcome.h"

#define BATCH_N "batch N | repair"

static void a_reshape_gets_the_axis_where_the_order_of_elements_puts_it(void **state)
{
    CHECK({"Reshape(f32[1,16,1,1], [1,16])", BATCH_N, "[-1, 16] => f32[N, 16]", {BY_SAMPLE}},
          {"Reshape(f32[1,16,1,1], [1,16])", "batch 4 | repair", "[4, 16] => f32[4, 16]", {BY_SAMPLE}},
          {"Reshape(f32[1,16,1,1], [1,16])", "batch ? | repair", "[-1, 16] => f32[?, 16]", {BY_SAMPLE}},
          {"Reshape(f32[1,4,4], [1,-1])", BATCH_N, "[0, -1] => f32[N, 16]", {BY_SAMPLE}},
          {"Reshape(f32[1,4,4], [-1,16])", BATCH_N, " => f32[N, 16]", {BY_SAMPLE}},
          {"Reshape(f32[2,2,3], [2,2,3,1])", BATCH_N, "[-1, 2, 3, 1] => f32[N, 2, 3, 1]", {BY_SAMPLE}},
          {"Reshape(Transpose(f32[2,2,6], perm=[1,0,2]), [2,2,2,3])",
           BATCH_N,
           "[2, -1, 2, 3] => f32[2, N, 2, 3]",
           {BY_SAMPLE}},
          {"Reshape(Transpose(f32[1,7,6], perm=[1,0,2]), [7,1,2,3])",
           BATCH_N,
           "[7, -1, 2, 3] => f32[7, N, 2, 3]",
           {BY_SAMPLE}},
          {"Reshape(Reshape(f32[2,4,7,8], [8,7,8]), [2,4,56])",
           BATCH_N,
           "[-1, 7, 8]; [-1, 4, 56] => f32[N, 4, 56]",
           {BY_SAMPLE}},
          {"Reshape(Reshape(Transpose(f32[2,2,3], perm=[1,0,2]), [4,3]), [2,2,3])",
           BATCH_N,
           "[-1, 3]; [2, -1, 3] => f32[2, N, 3]",
           {BY_SAMPLE}},
          {"Reshape(f32[1,S,8], Concat([1], Shape(in0, start=1, end=2), [2,4], axis=0))",
           BATCH_N,
           "[-1, S, 2, 4] => f32[N, S, 2, 4]",
           {BY_SAMPLE}},
          {"Reshape(f32[1,3,4,5], [1,3,20])",
           "input [N,3,H,W] | repair",
           "[0, 3, -1] => f32[N, 3, H*W]",
           {BY_TWIN("Reshape(f32[2,3,6,7], [2,3,42])", "Reshape(f32[4,3,5,2], [4,3,10])")}},
          {"Reshape(f32[2,7,8], [2,7,2,4], allowzero=1)",
           "input [N,T,8] | repair",
           "[0, 0, 2, 4] => f32[N, T, 2, 4]",
           {BY_TWIN("Reshape(f32[3,5,8], [3,5,2,4])", "Reshape(f32[1,9,8], [1,9,2,4])")}},
          {"Reshape(Reshape(f32[1,5,7,8], [35,8]), [1,5,7,8])",
           "input [N,H,W,8] | repair",
           "[-1, 8]; [N, H, W, 8] => f32[N, H, W, 8]",
           {BY_TWIN("Reshape(Reshape(f32[2,3,4,8], [24,8]), [2,3,4,8])",
                    "Reshape(Reshape(f32[3,7,5,8], [105,8]), [3,7,5,8])")}},
          {"Reshape(f32[1,5,7], [1,35])",
           "input [1,7,5] | repair",
           " => f32[1, 35]",
           {BY_TWIN("Reshape(f32[1,7,5], [1,35])")}},
          {"Reshape(f32[N,6], [1,2,3])", "repair", "[-1, 2, 3] => f32[N, 2, 3]", {BY_SAMPLE}},
          {"Reshape(f32[N,6], [1,2,3])", "dim N=4 | repair", "[4, 2, 3] => f32[4, 2, 3]", {BY_SAMPLE}});
}

static void of_two_readings_the_one_that_keeps_samples_apart_is_taken(void **state)
{
    CHECK({"x = Transpose(f32[1,7,32], perm=[1,0,2]); q = Transpose(Reshape(x, [7,4,8]), perm=[1,0,2])\n"
           "MatMul(q, Transpose(q, perm=[0,2,1]))",
           BATCH_N,
           "[7, -1, 8] => f32[4*N, 7, 7]",
           {BY_SAMPLE}},
          {"Gemm(Reshape(Transpose(f32[1,7,32], perm=[1,0,2]), [7,32]), weight f32[32,5])",
           BATCH_N,
           "[-1, 32] => f32[7*N, 5]",
           {BY_SAMPLE, .before_batch = 7}},
          {"y = Softmax(Reshape(f32[1,4], [1,4,1]), axis=0)", BATCH_N, "[-1, 4, 1] ! baked-dim@y"},
          {"Transpose(Reshape(Transpose(f32[1,5]), [5,1,1]), perm=[2,0,1])",
           BATCH_N,
           "[5, 1, -1] => f32[N, 5, 1]",
           {BY_SAMPLE}},
          {"Concat(Expand(weight f32[1,1,2], [1,4,2]), f32[1,4,9], axis=2)",
           "input [N,T,9] | repair",
           "[1, T, 2]; repeated to [N, T, 2] => f32[N, T, 11]",
           {BY_TWIN("Concat(Expand(weight f32[1,1,2], [2,3,2]), f32[2,3,9], axis=2)",
                    "Concat(Expand(weight f32[1,1,2], [3,7,2]), f32[3,7,9], axis=2)")}},
          {"LSTM(Reshape(f32[1,2], [1,1,2]), weight f32[1,12,2], weight f32[1,12,3], hidden_size=3)",
           BATCH_N,
           "[1, -1, 2] => f32[1, 1, N, 3]",
           {BY_SAMPLE}});
}

static void a_target_holds_for_an_empty_cache(void **state)
{
    CHECK(
        {"Reshape(f32[1,2,5,4], [2,5,4])",
         "input [N,2,P,4] | repair",
         "[2*N, -1, 4] => f32[2*N, P, 4]",
         {BY_TWIN("Reshape(f32[3,2,0,4], [6,0,4], allowzero=1)", "Reshape(f32[2,2,3,4], [4,3,4])")}},
        {"Reshape(f32[1,2,5,4], [1,2,5,2,2])",
         "input [N,2,P,4] | repair",
         "[0, 2, 0, 2, 2] => f32[N, 2, P, 2, 2]",
         {BY_TWIN("Reshape(f32[3,2,0,4], [3,2,0,2,2], allowzero=1)", "Reshape(f32[2,2,3,4], [2,2,3,2,2])")}},
        {"Reshape(f32[1,2,3,5], [2,3,5])",
         "input [1,2,T,P] | repair",
         "[2, T, P] => f32[2, T, P]",
         {BY_TWIN("Reshape(f32[1,2,4,0], [2,4,0], allowzero=1)",
                  "Reshape(f32[1,2,0,7], [2,0,7], allowzero=1)", "Reshape(f32[1,2,6,2], [2,6,2])")}});
}

/* Sixty nodes of another branch. */
#define TEN(x) "Neg(Neg(Neg(Neg(Neg(Neg(Neg(Neg(Neg(Neg(" x "))))))))))"
#define SIXTY(x) TEN(TEN(TEN(TEN(TEN(TEN(x))))))

#define LEVELS(n, h)                                                                    \
    "input x f32[" n ",2," h ",4]; p = MaxPool(x, kernel_shape=[2,2], strides=[2,2])\n" \
    "Reshape(Concat(Reshape(x, [" n ",2,-1]), Reshape(p, [" n ",2,-1]), axis=2), [" n ",2,1,-1])"

static void only_the_nodes_that_a_candidate_reaches_decide(void **state)
{
    CHECK({"r = Reshape(f32[1,2], [1,1,2]); other = " SIXTY(
               "in0") "\n"
                      "y = LSTM(r, weight f32[1,12,2], weight f32[1,12,3], hidden_size=3); output y, other",
           BATCH_N,
           "[1, -1, 2] => f32[1, 1, N, 3]; f32[N, 2]",
           {BY_SAMPLE}},
          {"r = Reshape(f32[1,12], [1,3,4]); other = " SIXTY("in0") "; w = Relu(weight f32[4,2])\n"
                                                                    "y = MatMul(r, w); output y, other",
           "input [1,24] | repair",
           "[1, 6, 4] => f32[1, 6, 2]; f32[1, 24]",
           {BY_TWIN("r = Reshape(f32[1,24], [1,6,4]); other = Identity(in0); w = Relu(weight f32[4,2])\n"
                    "y = MatMul(r, w); output y, other")}},
          /* Trying [1, 2, 4*N] for the second level goes back to the first, which must leave no trace. */
          {LEVELS("1", "4"),
           "input [N,2,H,4] | repair",
           "[0, 2, -1]; [0, 2, -1]; [0, 2, 1, -1] => f32[N, 2, 1, 4*H + 2*(H//2)]",
           {BY_TWIN(LEVELS("3", "6"), LEVELS("2", "8"))}});
}

#define TIME_FIRST(t, n)                                                                                 \
    "Reshape(LSTM(f32[" t "," n ",8], weight f32[1,12,8], weight f32[1,12,3], hidden_size=3), [" t "," n \
    ",3])"

static void the_batch_stays_the_batch_when_time_is_freed_too(void **state)
{
    CHECK({TIME_FIRST("7", "1"),
           "batch N | input in0[0]=T | repair",
           "[-1, N, 3] => f32[T, N, 3]",
           {BY_TWIN(TIME_FIRST("4", "3"), TIME_FIRST("9", "2"))}},
          {"opset 11; y = Softmax(" TIME_FIRST("7", "1") ", axis=1)", "batch N | input in0[0]=T | repair",
           "[-1, N, 3] ! baked-dim@y"},
          {"opset 11; y = Softmax(" TIME_FIRST("7", "1") ", axis=1)", "input [T,N,8] | repair",
           "[-1, N, 3] ! baked-dim@y"});
}

#define BANDS(n, rows)                                                              \
    "input x f32[" n ",3,2], h f32[1," rows ",4]; c = Conv(x, weight f32[3,3,1])\n" \
    "_, y = GRU(Reshape(c, [1," rows                                                \
    ",2]), weight f32[1,12,2], weight f32[1,12,4], _, _, h, hidden_size=4); output y"

static void a_state_with_several_rows_for_each_sample_gets_a_multiple_of_the_batch(void **state)
{
    CHECK({BANDS("1", "3"),
           BATCH_N,
           "[1, -1, 2] => f32[1, 3*N, 4]",
           {BY_TWIN(BANDS("2", "6"), BANDS("5", "15"))}},
          {BANDS("1", "3"), "batch 4 | repair", "[1, 12, 2] => f32[1, 12, 4]", {BY_TWIN(BANDS("4", "12"))}});
}

static void a_size_that_an_attribute_cannot_take_is_refused(void **state)
{
    CHECK({"opset 9; s = Slice(weight f32[1,64,2], starts=[0], ends=[5], axes=[1]); Add(f32[1,5,2], s)",
           "input [1,L,2] | repair", " ! baked-dim@s"},
          {"opset 9; u = Upsample(MaxPool(f32[1,1,8], kernel_shape=[2], strides=[2]), [1.0,1.0,2.0])\n"
           "p = Pad(u, pads=[0,0,0,0,0,0]); Add(in0, p)",
           "input [1,1,L] | repair", " ! baked-dim@p"});
}

#define DECIDED(width)                                                                        \
    "input x f32[N," width                                                                    \
    "]; y = If@pick(Equal(Gather(Shape(x), 0), 1), then_branch={t = Add(x, weight f32[" width \
    "])}, else_branch={e = Neg(x)})"
#define COMPUTING                                                   \
    "input x f32[N,32]; y = If@pick(Equal(Gather(Shape(x), 0), 1)," \
    "then_branch={t = Add(x, Expand(2.0, Shape(x)))}, else_branch={e = Neg(x)})"

static void what_the_optimiser_would_refuse_is_an_error_with_a_repair(void **state)
{
    CHECK({DECIDED("32"), "dim N=1", " ! optimiser-fault@pick+"},
          {DECIDED("32"), "dim N=1 | repair", "only the nodes of then_branch => f32[1, 32]", {BY_ORIGINAL}},
          {COMPUTING, "dim N=1", " ! optimiser-fault@pick+"},
          {COMPUTING, "dim N=1 | repair", "only the nodes of then_branch => f32[1, 32]", {BY_ORIGINAL}},
          {DECIDED("31"), "dim N=1", " => f32[1, 31]", {BY_ORIGINAL}},
          {DECIDED("32"), "dim N=2", " => f32[2, 32]", {BY_ORIGINAL}},
          {"y = Range(0, Shape(f32[N]), 1)", "dim N=9", " ! optimiser-fault@y+"},
          {"y = Range(0, Shape(f32[N]), 1)", "dim N=9 | repair", "scalars => i64[9]", {BY_ORIGINAL}});
}

/* `sizes` is [2, 12]. ONNX Runtime folds it only while all of w's dims are fixed. */
#define SIZED(batch, y) "input x f32[2,3,4], w f32[" batch ",2,12]; sizes = Shape(w, start=1); y = " y
#define NAMED(y, more, outcome)                          \
    {                                                    \
        SIZED("1", y), "input w=[N,2,12]" more, outcome, \
        {                                                \
            BY_TWIN(SIZED("1", y), SIZED("3", y))        \
        }                                                \
    }

static void reshapes_that_the_optimiser_would_merge_wrongly_are_kept_apart(void **state)
{
    CHECK(NAMED("Reshape(Reshape(x, sizes), [4,6])", "", " ! optimiser-fault@y+"),
          NAMED("Reshape(Identity(Reshape(x, sizes)), [4,6])", " | repair", "a copy of it => f32[4, 6]"),
          NAMED("Unsqueeze(Reshape(x, sizes), [0])", " | repair", "a copy of it => f32[1, 2, 12]"),
          NAMED("Reshape(x, Reshape(sizes, [-1]))", "", " ! optimiser-fault@y+"),
          NAMED("Reshape(x, Reshape(sizes, [-1]))", " | repair", "a copy of it => f32[2, 12]"),
          /* It follows the values of the second target. */
          NAMED("Relu(Reshape(Reshape(x, sizes), Concat([2], Gather(Shape(w), [2]), axis=0)))", " | repair",
                "a copy of it => f32[2, 12]"),
          NAMED("Reshape(Reshape(x, sizes, allowzero=1), [4,6])", "", " => f32[4, 6]"),
          /* The runtime does not know the size of the -1. */
          NAMED("Relu(Reshape(Reshape(x, sizes), [-1,6]))", "", " => f32[4, 6]"),
          /* It makes [-1, 12] of the first target. */
          NAMED("Reshape(Reshape(x, Concat(Gather(sizes, [0]), [12], axis=0)), [4,6])", "", " => f32[4, 6]"));
}

static void the_constant_may_stand_anywhere(void **state)
{
    CHECK({"opset 4; Reshape(f32[1,2,2], shape=[1,4])", BATCH_N, "[-1, 4] => f32[N, 4]", {BY_SAMPLE}},
          {"ir 3; opset 8; input x f32[1,2,2], t i64[2]; t = i64{1,4}; Reshape(x, t)",
           BATCH_N,
           "[-1, 4] => f32[N, 4]",
           {BY_SAMPLE}},
          {"Reshape(f32[1,2,2], Constant(value=i64{1,4}))", BATCH_N, "[-1, 4] => f32[N, 4]", {BY_SAMPLE}},
          {"Reshape(f32[1,2,2], Constant(value_ints=[1,4]))", BATCH_N, "[-1, 4] => f32[N, 4]", {BY_SAMPLE}},
          {"t = i64{1,4}; w = f32[2,2]; a = Reshape(f32[1,2,2], t); b = Reshape(w, t); output a, b",
           BATCH_N,
           "[-1, 4] => f32[N, 4]; f32[1, 4]",
           {BY_SAMPLE}},
          {"input x f32[1,2,2], c bool[]; If(c, then_branch={Reshape(x, [1,4])}, else_branch={Flatten(x)})",
           BATCH_N,
           "[-1, 4] => f32[N, 4]",
           {BY_SAMPLE}},
          {"function local.F(a) -> (b) { b = Reshape(a, [1,4]) }; Add(local.F(f32[1,2,2]), local.F(in0))",
           "batch 3 | repair",
           "[-1, 4] => f32[3, 4]",
           {BY_SAMPLE}},
          {"function local.F(a) -> (b) { b = Reshape(Reshape(a, [14,8]), [2,7,8]) }; local.F(f32[2,7,8])",
           "input [N,T,8] | repair",
           "[-1, 8]; [N, -1, 8] => f32[N, T, 8]",
           {BY_TWIN("Reshape(Reshape(f32[3,5,8], [15,8]), [3,5,8])",
                    "Reshape(Reshape(f32[1,9,8], [9,8]), [1,9,8])")}},
          {"opset 8; function local.F(a) -> (b) { b = Flatten(Squeeze(a, axes=[0]), axis=1) }; "
           "local.F(f32[1,3,4])",
           BATCH_N,
           "Reshape to [-1, 4] => f32[3*N, 4]",
           {BY_SAMPLE}},
          {"function local.F(a, t) -> (b) { b = Reshape(a, t) }\n"
           "p = local.F(f32[1,6], [1,2,3]); q = local.F(in0, [1,3,2]); output p, q",
           BATCH_N,
           "[-1, 2, 3] => f32[N, 2, 3]; f32[N, 3, 2]",
           {BY_SAMPLE}});
}

static void flatten_and_squeeze_keep_the_batch(void **state)
{
    CHECK({"Flatten(f32[1,4,4], axis=0)", BATCH_N, "1 => f32[N, 16]", {BY_SAMPLE}},
          {"Flatten(f32[1,4,4], axis=2)", BATCH_N, " => f32[4*N, 4]", {BY_SAMPLE}},
          {"Gemm(Squeeze(f32[1,7,8], [0]), weight f32[8,5])",
           BATCH_N,
           "Reshape to [-1, 8] => f32[7*N, 5]",
           {BY_SAMPLE}},
          {"Unsqueeze(Relu(Squeeze(f32[1,7,8], [0])), [0])",
           BATCH_N,
           "Reshape to [-1, 8]; Reshape to [-1, 7, 8] => f32[N, 7, 8]",
           {BY_SAMPLE}},
          {"Unsqueeze(Squeeze(f32[1,8,1,1]), [0])",
           "batch 3 | repair",
           "Reshape to [24]; Reshape to [3, 8] => f32[3, 8]",
           {BY_SAMPLE}},
          {"Softmax(Squeeze(f32[1,8,1,1]))", "batch 3 | repair", " => f32[3, 8]", {BY_SAMPLE}},
          {"Squeeze(f32[1,3])", BATCH_N, "Reshape to [-1] => f32[3*N]", {BY_SAMPLE}},
          {"Sigmoid(Squeeze(f32[1,1], [0,1]))", BATCH_N, "Reshape to [-1] => f32[N]", {BY_SAMPLE}},
          {"y = Squeeze(f32[1,1])", BATCH_N, " ! baked-dim@y"},
          {"y = Squeeze(f32[1,1])", "batch N | repair y=1", "Reshape to [-1] => f32[N]", {BY_SAMPLE}},
          {"Gather(f32[1,7,8], 0)", BATCH_N, "Reshape to [-1, 8] => f32[7*N, 8]", {BY_SAMPLE}});
}

static void what_is_the_same_for_each_sample_is_repeated(void **state)
{
    CHECK(
        {"Concat(weight f32[1,1,4], f32[1,9,4], axis=1)",
         BATCH_N,
         "repeated to [N, 1, 4] => f32[N, 10, 4]",
         {BY_SAMPLE}},
        {"Concat(f32[2,1,2]{1,2,1,2}, f32[2,9,2], axis=1)",
         BATCH_N,
         "repeated to [N, 1, 2] => f32[N, 10, 2]",
         {BY_SAMPLE}},
        {"Add(f32[2,3], f32[2,3]{1,2,3,1,2,3})",
         "batch 1 | repair",
         "one copy, [1, 3] => f32[1, 3]",
         {BY_SAMPLE}},
        {"Add(f32[2,3], Cast(i64[2,3]{0,1,2,0,1,2}, to=f32))",
         BATCH_N,
         "repeated to [N, 3] => f32[N, 3]",
         {BY_SAMPLE}},
        {"Add(Reshape(f32[2,2,1], [4,1]), f32[4,1]{1,2,1,2})",
         BATCH_N,
         "[-1, 1]; repeated to [2*N, 1] => f32[2*N, 1]",
         {BY_SAMPLE}},
        {"h = f32[1,1,3]; LSTM(f32[5,1,2], weight f32[1,12,2], weight f32[1,12,3], _, _, h, h, "
         "hidden_size=3)",
         BATCH_N,
         "repeated to [1, N, 3] => f32[5, 1, N, 3]",
         {BY_SAMPLE}},
        {"GRU(f32[5,2,2], weight f32[1,9,2], weight f32[1,9,3], _, _, ConstantOfShape([1,2,3]), "
         "hidden_size=3)",
         BATCH_N,
         "[1, N, 3] => f32[5, 1, N, 3]",
         {BY_SAMPLE}},
        {"Concat(Expand(weight f32[1,1,4], [2,1,4]), f32[2,9,4], axis=1)",
         BATCH_N,
         "[N, 1, 4] => f32[N, 10, 4]",
         {BY_SAMPLE}},
        {"Concat(Tile(weight f32[1,1,4], [2,1,1]), f32[2,9,4], axis=1)",
         "batch 5 | repair",
         "[5, 1, 1] => f32[5, 10, 4]",
         {BY_SAMPLE}},
        {"q = Reshape(Tile(weight f32[1,2,3], [2,1,1]), [4,3]); Add(Reshape(f32[2,2,3], [4,3]), Add(Relu(q), "
         "q))",
         BATCH_N,
         "[-1, 3]; [N, 1, 1]; [-1, 3] => f32[2*N, 3]",
         {BY_SAMPLE}},
        {"Add(Reshape(f32[1,2,3], [2,3]), Relu(weight f32[2,3]))",
         BATCH_N,
         "[-1, 3]; repeated to [2*N, 3] => f32[2*N, 3]",
         {BY_SAMPLE}},
        {"Expand(f32[2,1,4], [2,2,4])", BATCH_N, "[1, 2, 4] => f32[N, 2, 4]", {BY_SAMPLE}},
        {"Add(f32[2,5], ConstantOfShape([2,5]))",
         "input [N,T] | repair",
         "[N, T] => f32[N, T]",
         {BY_TWIN("Add(f32[3,4], ConstantOfShape([3,4]))", "Add(f32[1,7], ConstantOfShape([1,7]))")}},
        {"Add(f32[1,3,4], Gather(weight f32[64,4], i64[1,3]{0,1,2}))",
         "input [1,9,4] | repair",
         "0, 1, ... in [1, 9] => f32[1, 9, 4]",
         {BY_TWIN("Add(f32[1,9,4], Gather(weight f32[64,4], i64[1,9]{0,1,2,3,4,5,6,7,8}))")}},
        {"Where(LessOrEqual(i64[1,3]{0,1,2}, i64[3,1]{0,1,2}), f32[3,3], 0.0)",
         "input [T,T] | repair",
         "0, 1, ... in [T, 1] and 0, 1, ... in [1, T] => f32[T, T]",
         {BY_TWIN("Where(LessOrEqual(i64[1,2]{0,1}, i64[2,1]{0,1}), f32[2,2], 0.0)",
                  "Where(LessOrEqual(i64[1,5]{0,1,2,3,4}, i64[5,1]{0,1,2,3,4}), f32[5,5], 0.0)")}},
        {"Add(i64[2,3], i64[2,3]{0,1,2,0,1,2})",
         "input [2,T] | repair",
         "[2, T] (positions in even steps) => i64[2, T]",
         {BY_TWIN("Add(i64[2,2], i64[2,2]{0,1,0,1})", "Add(i64[2,5], i64[2,5]{0,1,2,3,4,0,1,2,3,4})")}},
        {"Add(f32[1,3,4], Gather(weight f32[64,4], Range(0, 3, 1)))",
         "input [1,9,4] | repair",
         "[9] => f32[1, 9, 4]",
         {BY_TWIN("Add(f32[1,9,4], Gather(weight f32[64,4], Range(0, 9, 1)))")}},
        {"Add(f32[1,3,4], Slice(weight f32[1,64,4], [0], [3], [1]))",
         "input [1,9,4] | repair",
         "[9] => f32[1, 9, 4]",
         {BY_TWIN("Add(f32[1,9,4], Slice(weight f32[1,64,4], [0], [9], [1]))")}});
}

static void indices_pick_from_each_sample(void **state)
{
    CHECK({"Gather(Flatten(f32[1,3], axis=2), i64[1,2]{2,0})",
           BATCH_N,
           "the same indices in each sample => f32[N, 2, 1]",
           {BY_SAMPLE}},
          {"Gather(Reshape(f32[2,3], [-1]), i64[2,1]{1,4})",
           BATCH_N,
           "the same indices in each sample => f32[N, 1]",
           {BY_SAMPLE}},
          {"GatherND(f32[2,3], i64[2,2,2]{0,2,0,1,1,2,1,1})",
           BATCH_N,
           "the same indices in each sample => f32[N, 2]",
           {BY_SAMPLE}},
          {"Gather(Reshape(f32[1,3,4], [-1,4]), ArgMax(i64[1,3], axis=1, keepdims=0))",
           BATCH_N,
           "positions within each sample => f32[N, 4]",
           {BY_SAMPLE}},
          {"Gather(Reshape(f32[2,3,4], [-1,4]), Add(ArgMax(i64[2,3], axis=1, keepdims=0), [0,3]))",
           BATCH_N,
           "0, 3, ... in [N] => f32[N, 4]",
           {BY_SAMPLE}},
          {"GatherElements(f32[1,3], i64[1,2]{2,0}, axis=1)",
           BATCH_N,
           "repeated to [N, 2] => f32[N, 2]",
           {BY_SAMPLE}},
          {"input x f32[2,3]; rows = Mul(i64[2,1]{0,1}, Gather(Shape(x), 1)); Gather(Reshape(x, [-1]), "
           "Add(rows, [2,0]))",
           BATCH_N,
           "0, 1, ... in [N, 1] => f32[N, 2]",
           {BY_SAMPLE}},
          {"ScatterND(f32[2,3]{0}, i64[2,1,2]{0,1,1,1}, f32[2,1])",
           BATCH_N,
           "the same indices in each sample and repeated to [N, 3] => f32[N, 3]",
           {BY_SAMPLE}},
          {"GatherND(f32[1,3,4], i64[1,2,3]{0,1,2,0,2,3})",
           BATCH_N,
           "the same indices in each sample => f32[N, 2]",
           {BY_SAMPLE}},
          {"GatherND(f32[1,3,4], Concat(i64[1,1]{0}, i64[1,1], axis=1))",
           BATCH_N,
           "0, 1, ... in [N, 1] => f32[N, 4]",
           {BY_SAMPLE, .integers_below = 3}});
}

static void images_and_ranges_follow_their_size(void **state)
{
    CHECK(
        {"Resize(f32[1,2,4,4], _, _, [1,2,8,8])", BATCH_N, "[N, 2, 8, 8] => f32[N, 2, 8, 8]", {BY_SAMPLE}},
        {"Resize(f32[1,2,9,9], _, _, [1,2,7,7])",
         "input [1,2,H,W] | repair",
         " => f32[1, 2, 7, 7]",
         {BY_TWIN("Resize(f32[1,2,12,5], _, _, [1,2,7,7])", "Resize(f32[1,2,6,10], _, _, [1,2,7,7])")}},
        {"Resize(MaxPool(f32[1,2,9,7], kernel_shape=[2,2], strides=[2,2]), _, _, [1,2,9,7])",
         "input [1,2,H,W] | repair",
         "[1, 2, H, W] => f32[1, 2, H, W]",
         {BY_TWIN("Resize(MaxPool(f32[1,2,12,5], kernel_shape=[2,2], strides=[2,2]), _, _, [1,2,12,5])",
                  "Resize(MaxPool(f32[1,2,7,10], kernel_shape=[2,2], strides=[2,2]), _, _, [1,2,7,10])")}},
        {"Resize(MaxPool(f32[1,2,9,7], kernel_shape=[2,2], strides=[2,2]), _, _, [1,2,12,9])",
         "input [1,2,20,10] | repair",
         "[1, 2, 30, 15] => f32[1, 2, 30, 15]",
         {BY_TWIN("Resize(MaxPool(f32[1,2,20,10], kernel_shape=[2,2], strides=[2,2]), _, _, [1,2,30,15])")}},
        {"Concat(f32[1,2,5,6], Resize(GlobalAveragePool(in0), _, _, [1,2,5,6]), axis=1)",
         "input [N,2,H,W] | repair",
         "[N, 2, H, W] => f32[N, 4, H, W]",
         {BY_TWIN("Concat(f32[3,2,4,7], Resize(GlobalAveragePool(in0), _, _, [3,2,4,7]), axis=1)",
                  "Concat(f32[1,2,8,3], Resize(GlobalAveragePool(in0), _, _, [1,2,8,3]), axis=1)")}},
        {"AveragePool(f32[1,2,7,7], kernel_shape=[7,7])",
         "input [1,2,9,9] | repair",
         "GlobalAveragePool => f32[1, 2, 1, 1]",
         {BY_TWIN("AveragePool(f32[1,2,9,9], kernel_shape=[9,9])")}},
        {"u = Resize(MaxPool(f32[1,1,8], kernel_shape=[2], strides=[2]), _, [1.0,1.0,2.0]); Add(in0, "
         "Pad(u, [0,0,0,0,0,0]))",
         "input [1,1,11] | repair",
         "[0, 0, 0, 0, 0, 1] => f32[1, 1, 11]",
         {BY_TWIN("u = Resize(MaxPool(f32[1,1,11], kernel_shape=[2], strides=[2]), _, [1.0,1.0,2.0]); "
                  "Add(in0, Pad(u, [0,0,0,0,0,1]))")}},
        {"Slice(f32[1,7], [0,2], [1,5])", BATCH_N, "[0, 2] to [end, 5] => f32[N, 3]", {BY_SAMPLE}},
        {"opset 9; Slice(f32[1,7], starts=[1], ends=[7], axes=[1])",
         "input [1,12] | repair",
         "[1] to [end] => f32[1, 11]",
         {BY_TWIN("opset 9; Slice(f32[1,12], starts=[1], ends=[12], axes=[1])")}},
        {"Slice(f32[1,8], [0], [8], [1], [2])",
         "input [1,12] | repair",
         "[0] to [end] => f32[1, 6]",
         {BY_TWIN("Slice(f32[1,12], [0], [12], [1], [2])")}},
        {"Slice(f32[1,7], [0], [1], [1])",
         "input [1,12] | repair",
         " => f32[1, 1]",
         {BY_TWIN("Slice(f32[1,12], [0], [1], [1])")}},
        {"Split(Concat(f32[2,3], in0, axis=0), [2,2]) -> 2",
         BATCH_N,
         "[N, N] => f32[N, 3]; f32[N, 3]",
         {BY_SAMPLE}},

        {"opset 11; Split(f32[1,8], split=[1,7], axis=1) -> 2",
         "input [1,12] | repair",
         "[1, 11] => f32[1, 1]; f32[1, 11]",
         {BY_TWIN("opset 11; Split(f32[1,12], split=[1,11], axis=1) -> 2")}});
}

static void the_user_chooses_where_two_readings_survive(void **state)
{
    CHECK({"y = Reshape(f32[1,12], [1,3,4])", "input [1,24] | repair", " ! shape-conflict@y"},
          {"y = Reshape(f32[1,12], [1,3,4])",
           "input [1,24] | repair y=1",
           "[1, 6, 4] => f32[1, 6, 4]",
           {BY_TWIN("Reshape(f32[1,24], [1,6,4])")}},
          {"y = Reshape(f32[1,12], [1,3,4])",
           "input [1,24] | repair y=2",
           "[1, 3, 8] => f32[1, 3, 8]",
           {BY_TWIN("Reshape(f32[1,24], [1,3,8])")}},
          {"y = Reshape(f32[1,12], [1,3,4])", "input [1,24] | repair y=3",
           "the repair 'y' has 2 readings; choose one as 'y=N', with N from 1 to 2"},
          {"MatMul(Reshape(f32[1,12], [1,3,4]), weight f32[4,2])",
           "input [1,24] | repair",
           "[1, 6, 4] => f32[1, 6, 2]",
           {BY_TWIN("MatMul(Reshape(f32[1,24], [1,6,4]), weight f32[4,2])")}},
          {"y = Slice(f32[1,10], [3], [7], [1])", "input [1,14] | repair", " ! baked-dim@y"},
          {"y = Slice(f32[1,10], [3], [7], [1])",
           "input [1,14] | repair y=1",
           "[5] to [9] => f32[1, 4]",
           {BY_TWIN("Slice(f32[1,14], [5], [9], [1])")}},
          {"y = Resize(f32[1,1,8], _, _, [1,1,4])",
           "input [1,1,12] | repair y=1",
           "[1, 1, 6] => f32[1, 1, 6]",
           {BY_TWIN("Resize(f32[1,1,12], _, _, [1,1,6])")}},
          {"y = Conv(f32[1,1,8], weight f32[1,1,3], strides=[2], pads=[0,1])",
           "input [1,1,12] | repair",
           " => f32[1, 1, 6]",
           {BY_TWIN("Conv(f32[1,1,12], weight f32[1,1,3], strides=[2], pads=[0,1])")}},
          {"y = Conv(f32[1,1,8], weight f32[1,1,3], strides=[2], pads=[0,1])",
           "input [1,1,9] | repair y=1",
           "[1, 1] => f32[1, 1, 5]",
           {BY_TWIN("Conv(f32[1,1,9], weight f32[1,1,3], strides=[2], pads=[1,1])")}},
          {"y = Pad(f32[1,11], [0,0,0,5])",
           "input [1,17] | repair y=1",
           "[0, 0, 0, 7] => f32[1, 24]",
           {BY_TWIN("Pad(f32[1,17], [0,0,0,7])")}},
          {"y = Gather(f32[1,7], 6, axis=1)",
           "input [1,9] | repair y=1",
           "[-1] => f32[1]",
           {BY_TWIN("Gather(f32[1,9], 8, axis=1)")}},
          {"y = Gather(f32[1,7], 6, axis=1)",
           "input [1,9] | repair y=2",
           "as it is => f32[1]",
           {BY_TWIN("Gather(f32[1,9], 6, axis=1)")}},
          {"a = Reshape(f32[1,4], [1,2,2]); b = Reshape(a, [1,4])", "batch N | repair a",
           "[-1, 2, 2] ! pinned-dim@b+"},
          {"Relu(f32[1,4])", "repair nonesuch",
           "no repair is called 'nonesuch'; `onnxed check --json` lists their keys"});
}

static void a_learned_weight_is_never_altered(void **state)
{
    CHECK({"y = Add(f32[1,5,4], weight f32[1,5,4])", "input [1,9,4] | repair", " ! shape-conflict@y"},
          {"y = Add(f32[1,5,4], weight f32[1,5,4])", "input [1,T,4] | repair", " ! baked-dim@y"},
          {"y = Add(f32[2,4], weight f32[2,4])", "batch 1 | repair", " ! baked-dim@y"},
          {"y = Conv(f32[1,1,5,5], weight f32[2,1,3,3])", "input [1,3,5,5] | repair", " ! shape-conflict@y"},
          {"y = Add(f32[3,3], Relu(Neg(f32[3,3]{1,2,8,4,5,6,7,3,9})))", "input [5,5] | repair",
           " ! shape-conflict@y"},
          {"y = MatMul(f32[1,2], f32[2,2]{0})", "input [1,3] | repair", " ! shape-conflict@y"},
          {"y = Gemm(Reshape(f32[1,2,3], [1,6]), weight f32[6,2])", "input [1,2,4] | repair",
           "[1, 8] ! shape-conflict@y"});
}

static void what_blocks_loading_is_removed(void **state)
{
    CHECK({"Gemm(f32[1,1,1,8], weight f32[8,5])",
           "repair",
           "flattened to [1, 8] => f32[1, 5]",
           {BY_TWIN("MatMul(Reshape(f32[1,1,1,8], [1,8]), weight f32[8,5])")}},
          {"Gemm(f32[N,2,4], weight f32[5,8], transB=1)",
           "repair",
           "flattened to [N, 8] => f32[N, 5]",
           {BY_TWIN("Gemm(Reshape(f32[N,2,4], [-1,8]), weight f32[5,8], transB=1)")}},
          {"y = Gemm(f32[1,3,3], weight f32[8,5])", "repair", " ! shape-conflict@y"},
          {"y = Relu(f32[1,4]); output y f32[1,1,4]",
           "repair",
           "f32[1, 4] => f32[1, 4]",
           {BY_TWIN("Relu(f32[1,4])")}},
          {"y = Gemm(Relu(Gemm(f32[1,1,8], weight f32[8,5])), weight f32[5,2]); output y f32[1,2,1,1]",
           "repair",
           "flattened to [1, 8]; f32[1, 2] => f32[1, 2]",
           {BY_TWIN("MatMul(Relu(MatMul(Reshape(f32[1,1,8], [1,8]), weight f32[8,5])), weight f32[5,2])")}},
          {"t = Relu(f32[N,3]); value t f32[1,3]; Shape(t)",
           "repair",
           "f32[N, 3] => i64[2]",
           {BY_TWIN("Shape(Relu(f32[N,3]))")}},
          {"Relu(f32[-1,None])", "repair", "f32[?, ?] => f32[?, ?]", {BY_TWIN("Relu(f32[A,B])")}},
          {"input x f32[2,3]; y = If(bool[]{1}, then_branch={t = Relu(x); Neg(t)}, else_branch={t = "
           "Concat(x, f32[4]{0}, axis=0)})",
           "repair",
           "only the nodes of then_branch => f32[2, 3]",
           {BY_TWIN("Neg(Relu(f32[2,3]))")}});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reshape_gets_the_axis_where_the_order_of_elements_puts_it),
        cmocka_unit_test(of_two_readings_the_one_that_keeps_samples_apart_is_taken),
        cmocka_unit_test(a_target_holds_for_an_empty_cache),
        cmocka_unit_test(only_the_nodes_that_a_candidate_reaches_decide),
        cmocka_unit_test(the_batch_stays_the_batch_when_time_is_freed_too),
        cmocka_unit_test(a_state_with_several_rows_for_each_sample_gets_a_multiple_of_the_batch),
        cmocka_unit_test(a_size_that_an_attribute_cannot_take_is_refused),
        cmocka_unit_test(what_the_optimiser_would_refuse_is_an_error_with_a_repair),
        cmocka_unit_test(reshapes_that_the_optimiser_would_merge_wrongly_are_kept_apart),
        cmocka_unit_test(the_constant_may_stand_anywhere),
        cmocka_unit_test(flatten_and_squeeze_keep_the_batch),
        cmocka_unit_test(what_is_the_same_for_each_sample_is_repeated),
        cmocka_unit_test(indices_pick_from_each_sample),
        cmocka_unit_test(images_and_ranges_follow_their_size),
        cmocka_unit_test(the_user_chooses_where_two_readings_survive),
        cmocka_unit_test(a_learned_weight_is_never_altered),
        cmocka_unit_test(what_blocks_loading_is_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
