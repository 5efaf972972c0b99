/* The rules of evidence: what an identity proves is repaired, another trace is asked about, a tie is refused.
 */
#include "tests/repair/outcome.h"

#define END "9223372036854775807"
#define MEAN(h, w, count) "y = Div(ReduceSum(f32[1,2," h "," w "], [2,3]), " count ")"
#define VARIANCE(t, fewer) \
    "d = Sub(f32[1," t ",2], ReduceMean(in0, [1])); Mul(ReduceSum(Mul(d, d), [1]), " fewer ")"
#define GRAM(h, w, cells, count)                                                                            \
    "f = Reshape(f32[1,3," h "," w "], [1,3," cells "]); Div(MatMul(f, Transpose(f, perm=[0,2,1])), " count \
    ")"
#define ROW_POOL(h, w) "AveragePool(f32[1,2," h "," w "], kernel_shape=[1," w "], strides=[1," w "])"
#define SORT(t) "v, i = TopK(f32[1," t "], [" t "]); output v"
#define PEAK_ROW(h, w, cells) "Div(ArgMax(Reshape(f32[1," h "," w "], [1," cells "]), axis=1), " w ")"
#define FLAT_PICKS(n, t, rows, picks)                                                                      \
    "v, i = TopK(f32[" n "," t "], [2]); Reshape(Gather(Reshape(f32[" n "," t ",4], [" rows ",4]), " picks \
    "), [" n ",2,4])"
#define ONE_SAMPLE FLAT_PICKS("1", "6", "6", "Reshape(i, [2])")

static void what_an_identity_proves_is_repaired(void **state)
{
    CHECK({MEAN("4", "5", "20.0"),
           "input [1,2,6,7] | repair",
           "in0[2]*in0[3] => f32[1, 2, 1, 1]",
           {BY_TWIN(MEAN("6", "7", "42.0"))}},
          {MEAN("4", "5", "20.0"),
           "input [1,2,H,W] | repair",
           "H*W => f32[1, 2, 1, 1]",
           {BY_TWIN(MEAN("6", "7", "42.0"), MEAN("3", "2", "6.0"))}},
          {VARIANCE("5", "0.25"),
           "input [1,T,2] | repair",
           "1/(T - 1) => f32[1, 1, 2]",
           {BY_TWIN(VARIANCE("9", "0.125"), VARIANCE("3", "0.5"))}},
          {GRAM("4", "5", "20", "60.0"),
           "input [1,3,6,7] | repair",
           "[1, 3, 42]; 3*in0[2]*in0[3] => f32[1, 3, 3]",
           {BY_TWIN(GRAM("6", "7", "42", "126.0"))}},
          {ROW_POOL("4", "5"),
           "input [1,2,H,W] | repair",
           "ReduceMean over axis 3 => f32[1, 2, H, 1]",
           {BY_TWIN(ROW_POOL("6", "7"), ROW_POOL("3", "2"))}},
          {SORT("5"), "input [1,T] | repair", "[T] => f32[1, T]", {BY_TWIN(SORT("9"), SORT("3"))}},
          {PEAK_ROW("4", "5", "20"),
           "input [1,H,W] | repair",
           "[1, -1]; W => i64[1, 1]",
           {BY_TWIN(PEAK_ROW("6", "7", "42"), PEAK_ROW("9", "2", "18"))}},
          {ONE_SAMPLE,
           "batch N | repair",
           "[-1, 4]; [-1]; positions within each sample; [-1, 2, 4] => f32[N, 2, 4]",
           {BY_SAMPLE}},
          {ONE_SAMPLE,
           "batch 3 | repair",
           "[18, 4]; [6]; positions within each sample; [3, 2, 4] => f32[3, 2, 4]",
           {BY_SAMPLE}},
          {ONE_SAMPLE,
           "input in0=[2,5] | input in1=[2,5,4] | repair",
           "[10, 4]; [4]; positions within each sample; [2, 2, 4] => f32[2, 2, 4]",
           {BY_TWIN(FLAT_PICKS("2", "5", "10", "Reshape(Add(i, i64[2,1]{0,5}), [4])"))}},
          {MEAN("4", "5", "20.0"), "input [1,2,6,7]", " ! baked-dim@y+"});
}

#define BOXES(h, w, scale) "y = Mul(ReduceMean(f32[1,4," h "," w "], [2,3], keepdims=0), " scale ")"
#define LANDSCAPE BOXES("10", "16", "[16.0,10.0,16.0,10.0]")
#define PORTRAIT BOXES("16", "10", "[10.0,16.0,10.0,16.0]")
#define SAME(size, pads) "y = Conv(f32[1,1," size "], weight f32[1,1,3], strides=[2], pads=" pads ")"
#define CROP(size, end) "y = Slice(f32[1," size "], [2], [" end "], [1])"
#define ROLL(size, cut)                                                                 \
    "a = Slice(f32[1," size "], [" cut "], [" size "], [1]); b = Slice(in0, [0], [" cut \
    "], [1]); Concat(a, b, axis=1)"
#define TO_MULTIPLE(size, pad) "y = Pad(f32[1,1," size "], [0,0,0,0,0," pad "])"
#define PYRAMID(size, window)                                                        \
    "y = AveragePool(f32[1,1," size "], kernel_shape=[" window "], strides=[" window \
    "]); Add(in0, Resize(y, _, _, [1,1," size "]))"
#define CLASSIFIER(size, window)                                                     \
    "y = AveragePool(f32[1,1," size "], kernel_shape=[" window "], strides=[" window \
    "]); Gemm(Flatten(y), weight f32[3,2])"
#define HALVES(size, half) "y, z = Split(f32[1," size "], [" half "," half "], axis=1)"
#define NUMBERED(n, column) "input x f32[" n ",4]; y = Concat(f32[" n ",1]{" column "}, x, axis=1)"
#define PICK(size, index) "y = Gather(f32[1," size "], " index ", axis=1)"
#define TAIL(size, start) "y = Slice(f32[1," size "], [" start "], [" END "], [1])"
#define SELF_ATTENTION(t) "y = MatMul(f32[1," t ",4], Transpose(in0, perm=[0,2,1]))"

static void another_trace_is_an_error_until_it_is_answered(void **state)
{
    CHECK({LANDSCAPE, "input [1,4,16,10] | repair", " ! baked-dim@y"},
          {"y = Min(ReduceMax(f32[1,4,16], [2]), 15.0)", "input [1,4,20] | repair", " ! baked-dim@y"},
          {SAME("8", "[0,1]"), "input [1,1,9] | repair", " ! baked-dim@y"},
          {CROP("12", "10"), "input [1,20] | repair", " ! baked-dim@y"},
          {TO_MULTIPLE("13", "3"), "input [1,1,18] | repair", " ! baked-dim@y"},
          {PYRAMID("12", "4"), "input [1,1,18] | repair", "[1, 1, 18] ! baked-dim@y"},
          {"y = Div(ReduceSum(f32[1,16], [1]), 4.0)", "input [1,25] | repair", " ! baked-dim@y"},
          {"y = Div(f32[1,4,5], 20.0); ReduceSum(y, [1,2])", "input [1,6,7] | repair", " ! baked-dim@y"},
          {"y = Slice(f32[1,12], [11], [-13], [1], [-1])", "input [1,20] | repair", " ! baked-dim@y"},
          {"y = DFT(f32[1,12,1], i64[]{12})", "input [1,20,1] | repair", " ! baked-dim@y"},
          {"y, z = Split(f32[1,8], axis=1, num_outputs=2)", "input [1,12] | repair", " ! baked-dim@y"},
          {TO_MULTIPLE("12", "0") "; Add(y, weight f32[12])", "input [1,1,8] | repair", " ! baked-dim@y"},
          {"y = Sub(ReduceLogSumExp(f32[1,12], [1]), 2.4849067)", "input [1,20] | repair", " ! baked-dim@y"},
          {"y = Concat(f32[1,5,1], f32[1,3,1]{0,0,0}, axis=1)", "input [1,6,1] | repair", " ! baked-dim@y"},
          {"y = Concat(f32[1,5,2], ConstantOfShape([1,3,2]), axis=1)", "input [1,6,2] | repair",
           " ! baked-dim@y"},
          {"y = Pad(f32[1,30], [0,1,0,1])", "input [1,40] | repair", " ! baked-dim@y"},
          {"y = Div(CumSum(f32[1,1,4], 1), f32[1,1]{1})", "input [1,5,4] | repair", " ! baked-dim@y"},
          {NUMBERED("1", "0"), "batch 3 | repair", " ! shape-conflict@y"},
          {SELF_ATTENTION("1"), "input [1,5,4] | repair", " ! baked-dim@y"},
          {"y = Add(f32[1,1,4], weight f32[1,1,4])", "input [1,5,4] | repair", " ! baked-dim@y"},
          {"y = Sub(f32[2,4], ReduceMean(in0, [0]))", "batch 4 | repair", " ! mixed-samples@t0"},
          {"y = my.Plugin(f32[1,6])", "input [1,9] | repair", " ! baked-dim@y"},
          {"y = my.Plugin(f32[1,6]); Slice(y, i64[1], i64[1], [1], Shape(in0, start=1))",
           "input in0=[1,9] | repair", " ! baked-dim@y"});
}

static void the_right_reading_is_among_those_offered(void **state)
{
    CHECK({LANDSCAPE,
           "input [1,4,16,10] | repair y=1",
           "[in0[3], in0[2], in0[3], in0[2]] => f32[1, 4]",
           {BY_TWIN(PORTRAIT)}},
          {LANDSCAPE,
           "input [1,4,H,W] | repair y=1",
           "[W, H, W, H] => f32[1, 4]",
           {BY_TWIN(PORTRAIT, BOXES("5", "7", "[7.0,5.0,7.0,5.0]"))}},
          {LANDSCAPE,
           "input [1,4,16,10] | repair y=2",
           "as it is => f32[1, 4]",
           {BY_TWIN(BOXES("16", "10", "[16.0,10.0,16.0,10.0]"))}},
          {SAME("8", "[0,1]"),
           "input [1,1,9] | repair y=keep",
           "as it is => f32[1, 1, 4]",
           {BY_TWIN(SAME("9", "[0,1]"))}},
          {SAME("8", "[0,1]"),
           "input [1,1,9] | repair y=1",
           "[1, 1] => f32[1, 1, 5]",
           {BY_TWIN(SAME("9", "[1,1]"))}},
          {SAME("8", "[0,1]"),
           "input [1,1,T] | repair y=1",
           "auto_pad SAME_UPPER => f32[1, 1, (T + 1)//2]",
           {BY_TWIN(SAME("9", "[1,1]"), SAME("12", "[0,1]"))}},
          {CROP("12", "10"),
           "input [1,T] | repair y=3",
           "[2] to [-2] => f32[1, max(T - 4, 0)]",
           {BY_TWIN(CROP("20", "18"), CROP("7", "5"))}},
          {ROLL("12", "9"),
           "input [1,20] | repair a=3 | repair b=2",
           "[-3] to [end]; [0] to [-3] => f32[1, 20]",
           {BY_TWIN(ROLL("20", "17"))}},
          {TO_MULTIPLE("13", "3"),
           "input [1,1,T] | repair y=3",
           "[0, 0, 0, 0, 0, 8*((T + 7)//8) - T] => f32[1, 1, 8*((T + 7)//8)]",
           {BY_TWIN(TO_MULTIPLE("18", "6"), TO_MULTIPLE("8", "0"))}},
          {TO_MULTIPLE("17", "4"),
           "input [1,1,T] | repair y=2",
           "[0, 0, 0, 0, 0, 7*((T + 6)//7) - T] => f32[1, 1, 7*((T + 6)//7)]",
           {BY_TWIN(TO_MULTIPLE("10", "4"), TO_MULTIPLE("22", "6"))}},
          {TO_MULTIPLE("17", "4"),
           "input [1,1,9] | repair y=3",
           "[0, 0, 0, 0, 0, 12] => f32[1, 1, 21]",
           {BY_TWIN(TO_MULTIPLE("9", "12"))}},
          {PYRAMID("12", "4"),
           "input [1,1,18] | repair | repair y=1",
           "[6]; [1, 1, 18] => f32[1, 1, 18]",
           {BY_TWIN(PYRAMID("18", "6"))}},
          {CLASSIFIER("12", "4"),
           "input [1,1,18] | repair y=1",
           "[6] => f32[1, 2]",
           {BY_TWIN(CLASSIFIER("18", "6"))}},
          {NUMBERED("1", "0"),
           "batch 3 | repair y=2",
           "counted and 0, 1, ... in [3, 1] => f32[3, 5]",
           {BY_TWIN(NUMBERED("3", "0,1,2"))}},
          {PICK("12", "6"),
           "input [1,T] | repair y=1",
           "[T//2] => f32[1]",
           {BY_TWIN(PICK("21", "10"), PICK("4", "2"))}},
          {PICK("1", "0"), "input [1,9] | repair y=1", "[-1] => f32[1]", {BY_TWIN(PICK("9", "8"))}},
          {TAIL("12", "-6"),
           "input [1,20] | repair y=2",
           "[-10] to [end] => f32[1, 10]",
           {BY_TWIN(TAIL("20", "-10"))}},
          {HALVES("8", "4"),
           "input [1,12] | repair y=1",
           "2 equal parts => f32[1, 6]; f32[1, 6]",
           {BY_TWIN(HALVES("12", "6"))}},
          {SELF_ATTENTION("1"),
           "input [1,5,4] | repair y=1",
           "as it is => f32[1, 5, 5]",
           {BY_TWIN(SELF_ATTENTION("5"))}});
}

#define SCALED(size, factor) "y = Mul(Sigmoid(f32[1," size "]), " factor ")"
#define SUM_TIMES(size, factor) "y = Mul(ReduceSum(f32[1," size "], [1]), " factor ")"

static void a_round_multiple_of_an_old_size_is_asked_about(void **state)
{
    CHECK(
        {SCALED("52", "15.6"), "input [1,80] | repair", " ! baked-dim@y"},
        {SCALED("52", "15.6"),
         "input [1,W] | repair y=1",
         "0.3*W => f32[1, W]",
         {BY_TWIN(SCALED("80", "24.0"), SCALED("15", "4.5"))}},
        {SCALED("300", "1.3392857"),
         "input [1,112] | repair y=1",
         "0.00446429*in0[1] => f32[1, 112]",
         {BY_TWIN(SCALED("112", "0.5"))}},
        {SUM_TIMES("396", "0.25252525"),
         "input [1,T] | repair y=1",
         "100/T => f32[1, 1]",
         {BY_TWIN(SUM_TIMES("50", "2.0"), SUM_TIMES("25", "4.0"))}},
        {SUM_TIMES("20", "0.2236068"),
         "input [1,T] | repair y=1",
         "1/sqrt(T) => f32[1, 1]",
         {BY_TWIN(SUM_TIMES("16", "0.25"), SUM_TIMES("4", "0.5"))}},
        /* 4/24, 15/20 and 768 = 6*128, but each is round by itself. */
        {SCALED("24", "0.16666667"), "input [1,30]", " => f32[1, 30]", {BY_TWIN(SCALED("30", "0.16666667"))}},
        {SCALED("20", "0.75"), "input [1,30]", " => f32[1, 30]", {BY_TWIN(SCALED("30", "0.75"))}},
        {SCALED("128", "768.0"), "input [1,30]", " => f32[1, 30]", {BY_TWIN(SCALED("30", "768.0"))}},
        {SCALED("52", "15.613"), "input [1,30]", " => f32[1, 30]", {BY_TWIN(SCALED("30", "15.613"))}});
}

#define RESIZED(from, to) "y = Resize(f32[1,1," from "], _, _, [1,1," to "])"
#define FLOW(size, padded, ratio) RESIZED(size, padded) "; z = Mul(y, " ratio ")"
#define PADDED(size, pads) "y = Pad(f32[" size "], [" pads "])"
#define CAUSAL(size, end) \
    "y = Pad(f32[1,1," size "], [0,0,2,0,0," end "]); Conv(y, weight f32[1,1,4], strides=[2])"

static void resizes_and_padding_offer_what_real_networks_mean(void **state)
{
    CHECK({RESIZED("30,40", "18,24"), "input [1,1,48,80] | repair", " ! baked-dim@y"},
          {RESIZED("30,40", "18,24"),
           "input [1,1,H,W] | repair y=2",
           "[1, 1, (18*H)//min(H, W), (18*W)//min(H, W)] => f32[1, 1, (18*H)//min(H, W), (18*W)//min(H, W)]",
           {BY_TWIN(RESIZED("48,80", "18,30"), RESIZED("12,6", "36,18"))}},
          {RESIZED("30", "45"),
           "input [1,1,44] | repair y=2",
           "[1, 1, 66] => f32[1, 1, 66]",
           {BY_TWIN(RESIZED("44", "66"))}},
          {FLOW("36", "48", "0.75"), "input [1,1,50] | repair y=4", "[1, 1, 64] ! baked-dim@z"},
          {FLOW("36", "48", "0.75"),
           "input [1,1,50] | repair y=4 | repair z=1",
           "[1, 1, 64]; in0[2]/(16*((in0[2] + 15)//16)) => f32[1, 1, 64]",
           {BY_TWIN(FLOW("50", "64", "0.78125"))}},
          {PADDED("1,24,40", "0,8,0,0,8,0"), "input [1,36,48] | repair", " ! baked-dim@y"},
          {PADDED("1,24,40", "0,8,0,0,8,0"),
           "input [1,36,48] | repair y=3",
           "[0, 6, 0, 0, 6, 0] => f32[1, 48, 48]",
           {BY_TWIN(PADDED("1,36,48", "0,6,0,0,6,0"))}},
          {PADDED("1,30", "0,1,0,1"),
           "input [1,T] | repair y=3",
           "[0, 8*((T + 15)//16) - (T + 1)//2, 0, 8*((T + 15)//16) - T//2] => f32[1, 16*((T + 15)//16)]",
           {BY_TWIN(PADDED("1,41", "0,3,0,4"), PADDED("1,16", "0,0,0,0"))}},
          {CAUSAL("10", "0"), "input [1,1,13] | repair", " ! baked-dim@y"},
          {CAUSAL("10", "0"),
           "input [1,1,13] | repair y=1",
           "[0, 0, 2, 0, 0, 1] => f32[1, 1, 7]",
           {BY_TWIN(CAUSAL("13", "1"))}},
          {"y = Concat(f32[1,20,2], Slice(in0, [-1], [" END "], [1]), axis=1); Reshape(y, [1,-1,6])",
           "input [1,T,2] | repair", " ! baked-dim@y baked-dim@out0"});
}

#define BEST(size, k) "y, i = TopK(f32[1," size "], [" k "]); output y"
#define OFFSET_CROP(size, end) "y = Slice(Resize(f32[1,1," size "], _, [1.0,1.0,2.0]), [3], [" end "], [2])"
#define SHIFT(size, rows, indices) \
    "y = ScatterND(f32[" size "]{0}, i64[" rows ",1]{" indices "}, Slice(f32[" size "], [1], [" END "]))"
#define PATCHES(h, w, cells)                                            \
    "t = Concat(weight f32[1,1], Reshape(f32[1," h "," w "], [1," cells \
    "]), axis=1); Reshape(Slice(t, [1], [" END "], [1]), [1," h "," w "])"

static void shares_and_offsets_are_followed(void **state)
{
    CHECK({TAIL("30", "12"), "input [1,45] | repair", " ! baked-dim@y"},
          {TAIL("30", "12"),
           "input [1,45] | repair y=2",
           "[18] to [end] => f32[1, 27]",
           {BY_TWIN(TAIL("45", "18"))}},
          {PICK("5", "2"), "input [1,7] | repair y=1", "[3] => f32[1]", {BY_TWIN(PICK("7", "3"))}},
          {BEST("24", "8"), "input [1,60] | repair y=1", "[20] => f32[1, 20]", {BY_TWIN(BEST("60", "20"))}},
          {BEST("24", "7"), "input [1,60]", " => f32[1, 7]", {BY_TWIN(BEST("60", "7"))}},
          {OFFSET_CROP("11", "14"),
           "input [1,1,20] | repair y=3",
           "[3] to [23] => f32[1, 1, 20]",
           {BY_TWIN(OFFSET_CROP("20", "23"))}},
          /* Shorter updates would fit into the old zeros too. */
          {SHIFT("6", "5", "0,1,2,3,4"),
           "input [4] | repair | repair y=1",
           "[3, 1] (positions in even steps) and repeated to [4] => f32[4]",
           {BY_TWIN(SHIFT("4", "3", "0,1,2"))}},
          /* The patches are H by W again once the class token is cut off. */
          {PATCHES("4", "6", "24"),
           "input [1,6,8] | repair",
           "[1, 48]; [1, 6, 8] => f32[1, 6, 8]",
           {BY_TWIN(PATCHES("6", "8", "48"))}},
          {"y = Gather(Reshape(f32[1,4,4], [-1]), Add(Mul([1,2,2,3,3], Gather(Shape(in0), 2)), [0,0,1,0,1]))",
           "input [1,6,6] | repair", " ! baked-dim@y"});
}

#define PEAK_CENTRE(w, cell, half) \
    "y = Add(Mul@m(Cast(ArgMax(f32[1," w "], axis=1), to=f32), " cell "), " half ")"
#define ALIGNED_PEAK(w, ratio) \
    "y = Mul(Cast(ArgMax(MaxPool(f32[1,1," w "], kernel_shape=[4], strides=[4]), axis=2), to=f32), " ratio ")"
#define COUNTED_FRAMES(n, t, rows, count)                                                                   \
    "Reshape(Add(Reshape(f32[" n "," t "], [" rows "]), Cast(Tile(" count ", [" n "]), to=f32)), [" n "," t \
    "])"
#define QUERIES "Einsum(f32[3,1,2]{1,2,3,4,5,6}, f32[1,2,4], equation=\"qbc,bcw->bqw\")"

static void numbers_made_from_a_size_are_asked_about(void **state)
{
    CHECK({PEAK_CENTRE("16", "0.0625", "0.03125"), "input [1,20] | repair", "1/in0[1] ! baked-dim@y"},
          {PEAK_CENTRE("16", "0.0625", "0.03125"),
           "input [1,20] | repair | repair y=1",
           "1/in0[1]; 0.5/in0[1] => f32[1, 1]",
           {BY_TWIN(PEAK_CENTRE("20", "0.05", "0.025"))}},
          {ALIGNED_PEAK("48", "4.2727275"),
           "input [1,1,64] | repair y=1",
           "(in0[2] - 1)/(in0[2]//4 - 1) => f32[1, 1, 1]",
           {BY_TWIN(ALIGNED_PEAK("64", "4.2"))}},
          {BEST("49", "35"), "input [1,25] | repair", " ! shape-conflict@y"},
          /* log(2*30) */
          {"y = Sub(f32[1,30], -4.0943446)", "input [1,48] | repair", " ! baked-dim@y"},
          {"y = LessOrEqual(CumSum(f32[1,32], 1), 10.0)", "input [1,56] | repair", " ! baked-dim@y"},
          {"y = LessOrEqual(CumSum(f32[1,32], 1), 0.9)",
           "input [1,56] | repair",
           " => bool[1, 56]",
           {BY_TWIN("y = LessOrEqual(CumSum(f32[1,56], 1), 0.9)")}},
          {"y = Concat(f32[1,16], Tile(Slice(in0, [-1], [" END "], [1]), [1,5]), axis=1)",
           "input [1,24] | repair", " ! baked-dim@y"},
          {"y = Neg(f32[1,16]); n = [16]; output y, n", "input [1,24] | repair", " ! baked-dim@y"},
          {"y = Neg(f32[2,16]); n = [3,3]; output y, n", "input [5,16] | repair", " ! baked-dim@y"},
          /* The weight has a row for each of the distances -2 to 2. */
          {"y = Add(f32[3,3], Gather@g(weight f32[5], i64[3,3]{2,1,0,3,2,1,4,3,2}))", "input [3,2] | repair",
           " ! shape-conflict@y"});
}

#define WINDOW(from, to) "Slice(x, [" from "], [" to "], [1])"
#define TIED_ROWS(r, count) "Einsum(Div@y(f32[1," r ",2], " count "), in0, equation=\"nri,nrj->nij\")"
#define NEIGHBOURS(t, n, after, last)                                                                        \
    "b = Reshape(f32[1," t "], [1," n ",4]); p = Pad(b, [0,1,0,0,1,0]); c = Slice(p, [2], [" last "], [1]);" \
    "y = Concat(Slice(p, [1], [" after "], [1]), Slice(p, [0], [" n "], [1]), c, axis=2)"

static void a_structure_that_hides_a_size_is_asked_about(void **state)
{
    CHECK(
        {"y = ScatterND(f32[9]{0}, i64[4,1]{1,3,5,7}, f32[4])", "input [3] | repair", " ! shape-conflict@y"},
        {"input x f32[1,20]; y = Sum(" WINDOW("16", "20") "," WINDOW("12", "16") "," WINDOW(
             "8", "12") "," WINDOW("4", "8") "," WINDOW("0", "4") ")",
         "input [1,12] | repair", " ! baked-dim@t0 baked-dim@t1 baked-dim@t2"},
        {TIED_ROWS("4", "4.0"),
         "input [1,6,2] | repair y=1",
         "in0[1] => f32[1, 2, 2]",
         {BY_TWIN(TIED_ROWS("6", "6.0"))}},
        /* With the 4 growing, no Slice would have to change. */
        {NEIGHBOURS("20", "5", "6", "7"), "input [1,T] | repair",
         "[1] to [-1]; [0] to [T//4] ! pinned-dim@b"},
        {"y = Relu(Transpose(Reshape(f32[1,5,4], [5,1,4]), perm=[1,0,2]))", "batch 3 | repair",
         "[15, 1, 4] ! baked-dim@y"});
}

#define BITS(h, w, divisor) \
    "y = Div(ReduceSum(MaxPool(f32[1,1," h "," w "], kernel_shape=[2,2], strides=[2,2]), [2,3]), " divisor ")"
#define BY_POSITION(t, weights, total) "y = Div(ReduceSum(Mul(f32[1," t "], " weights "), [1]), " total ")"
#define LOG_DETERMINANT(h, w, pixels)                                                                      \
    "y = Mul(" pixels ", ReduceSum(Log(Abs(weight f32[4])), keepdims=0)); Add(y, ReduceSum(f32[1," h "," w \
    "], [1,2]))"

static void a_number_that_goes_with_a_total_is_asked_about(void **state)
{
    /* -ln(2)*H*W, where the sum has a quarter as many terms. */
    CHECK({BITS("10", "12", "-83.17766"), "input [1,1,15,9] | repair", " ! baked-dim@y"},
          {BITS("10", "12", "-83.17766"),
           "input [1,1,H,W] | repair y=2",
           "-0.693147*(H*W) => f32[1, 1, 1, 1]",
           {BY_TWIN(BITS("15", "9", "-93.57487"), BITS("4", "6", "-16.635532"))}},
          {BY_POSITION("5", "[1.0,2.0,3.0,4.0,5.0]", "15.0"),
           "input [1,3] | repair | repair y=1",
           "[3] (positions in even steps); 0.5*(in0[1]*in0[1] + in0[1]) => f32[1, 1]",
           {BY_TWIN(BY_POSITION("3", "[1.0,2.0,3.0]", "6.0"))}},
          {LOG_DETERMINANT("10", "14", "140.0"),
           "input [1,6,8] | repair y=1",
           "in0[1]*in0[2] => f32[1, 1, 1]",
           {BY_TWIN(LOG_DETERMINANT("6", "8", "48.0"))}},
          {"y = Add(ReduceSum(f32[1,20], [1]), 0.00001234)",
           "input [1,30]",
           " => f32[1, 1]",
           {BY_TWIN("y = Add(ReduceSum(f32[1,30], [1]), 0.00001234)")}},
          {"y = Mul(ReduceMean(f32[1,20], [1]), 83.17766)",
           "input [1,30]",
           " => f32[1, 1]",
           {BY_TWIN("y = Mul(ReduceMean(f32[1,30], [1]), 83.17766)")}});
}

#define SPREAD(h, w) "y = Tile(ReduceMean(f32[1," h "," w "], [1,2]), [1," h "," w "])"
#define EVEN_PART(t, end, pairs) "y = Slice(f32[1," t "], [0], [" end "], [1]); Reshape(y, [1," pairs ",2])"
#define LONG_FILTER(t) "y = Conv(Pad(f32[1,1," t "], [0,0,9,0,0,0]), weight f32[1,1,10])"
#define RUNNING_SUM(t, ones) "y = MatMul(f32[1," t "], f32[" t "," t "]{" ones "})"
#define NEXT_TOKEN(t) "Pad(Slice(f32[1," t "], [1], [" END "], [1]), [0,0,0,1])"

static void a_size_that_no_later_node_checks_is_asked_about(void **state)
{
    CHECK({SPREAD("10", "14"), "input [1,15,17] | repair", " ! baked-dim@y"},
          {SPREAD("10", "14"),
           "input [1,H,W] | repair y=1",
           "[1, H, W] => f32[1, H, W]",
           {BY_TWIN(SPREAD("15", "17"), SPREAD("3", "2"))}},
          {SPREAD("12", "12"),
           "input [1,5,7] | repair y=1",
           "[1, 5, 7] => f32[1, 5, 7]",
           {BY_TWIN(SPREAD("5", "7"))}},
          {SPREAD("10", "14") "; Add(y, in0)",
           "input [1,5,7] | repair",
           "[1, 5, 7] => f32[1, 5, 7]",
           {BY_TWIN(SPREAD("5", "7") "; Add(y, in0)")}},
          {EVEN_PART("22", "22", "11"), "input [1,T] | repair", " ! baked-dim@y"},
          {EVEN_PART("22", "22", "-1"),
           "input [1,T] | repair y=3",
           "[0] to [2*(T//2)] => f32[1, T//2, 2]",
           {BY_TWIN(EVEN_PART("35", "34", "17"), EVEN_PART("8", "8", "4"))}},
          {BEST("720", "7"), "input [1,320] | repair y=1", "[3] => f32[1, 3]", {BY_TWIN(BEST("320", "3"))}},
          {LONG_FILTER("10"), "input [1,1,16] | repair", " ! baked-dim@y"},
          {LONG_FILTER("30"), "input [1,1,16]", " => f32[1, 1, 16]", {BY_TWIN(LONG_FILTER("16"))}},
          {RUNNING_SUM("4", "1,1,1,1,0,1,1,1,0,0,1,1,0,0,0,1"),
           "input [1,3] | repair y=3",
           "[3, 3] (causal mask) => f32[1, 3]",
           {BY_TWIN(RUNNING_SUM("3", "1,1,1,0,1,1,0,0,1"))}},
          /* Windows as wide as the old axis: their number follows it already. */
          {"y = Gather(f32[6], Add(Range(0, Sub(Size(in0), 5), 1), i64[6,1]{0,1,2,3,4,5}))",
           "input [9] | repair", " ! baked-dim@y"},
          {NEXT_TOKEN("20"), "input [1,T]", " => f32[1, T]", {BY_TWIN(NEXT_TOKEN("33"), NEXT_TOKEN("9"))}});
}

#define MEDIAN(t, k) \
    "y, i = TopK(f32[1," t "], [" k "]); z = Sub(in0, Slice(y, [-1], [" END "], [1])); output z"
#define CAMERA(h, w, matrix) \
    "y = MatMul(ReduceMean(f32[1,3," h "," w "], [2,3], keepdims=0), f32[3,3]{" matrix "})"
#define DIAGONAL(n) "y = Gather(Reshape(f32[" n ",4,4], [-1]), i64[1,2,2]{0,1,14,15})"

static void a_position_or_remainder_that_nothing_explains_is_asked_about(void **state)
{
    CHECK({PICK("324", "306"), "input [1,624] | repair", " ! baked-dim@y"},
          {PICK("324", "4"), "input [1,624]", " => f32[1]", {BY_TWIN(PICK("624", "4"))}},
          {TAIL("197", "13"), "input [1,300] | repair", " ! baked-dim@y"},
          {TAIL("197", "5"), "input [1,300]", " => f32[1, 295]", {BY_TWIN(TAIL("300", "5"))}},
          {MEDIAN("130", "65"), "input [1,270] | repair", " ! baked-dim@y"},
          {MEDIAN("130", "65"),
           "input [1,T] | repair y=3",
           "[(T + 1)//2] => f32[1, T]",
           {BY_TWIN(MEDIAN("63", "32"), MEDIAN("8", "4"))}},
          /* The inverse of the focal lengths 0.58*W and 1.92*H. */
          {CAMERA("20", "36", "0.04789272,0,0,0,0.026041667,0,0,0,1"), "input [1,3,28,48] | repair",
           " ! baked-dim@y"},
          /* T is 2 more than a multiple of 4. */
          {"p = MaxPool(f32[1,1,22], kernel_shape=[4], strides=[4]); y = Add(in0, Pad(Resize(p, _, "
           "[1.0,1.0,4.0]), [0,0,2,0,0,0]))",
           "input [1,1,T] | repair", " ! baked-dim@p baked-dim@y"},
          {DIAGONAL("1"), "input [1,6,6] | repair", " ! baked-dim@y"},
          {DIAGONAL("1"), "input [2,6,6] | repair", " ! baked-dim@y"},
          {"q = Reshape(f32[1,3,4], [1,1,12]); y = Softmax(MatMul(q, Transpose(q, perm=[0,2,1])))",
           "batch 2 | repair", "[2, 1, 12] ! baked-dim@y"},
          {"y = Softmax(MatMul(f32[1,1,4], Transpose(in0, perm=[0,2,1])))",
           "batch 2",
           " => f32[2, 1, 1]",
           {BY_SAMPLE}});
}

#define MARKED "ScatterND(f32[1,4]{0}, Concat(i64[1,1]{0}, ArgMax(f32[1,4], axis=1), axis=1), f32[1]{1})"
#define REORDERED \
    "i = ScatterND(i64[1,2]{0}, i64[1,1,2]{0,1}, ArgMax(f32[1,4], axis=1)); Gather(Reshape(in0, [4]), i)"

static void each_sample_gets_its_own_copy(void **state)
{
    CHECK(
        {MARKED,
         "batch 3 | repair",
         "0, 1, ... in [3, 1]; repeated to [3] and repeated to [3, 4] => f32[3, 4]",
         {BY_SAMPLE}},
        {REORDERED,
         "batch 3 | repair",
         "the same indices in each sample and repeated to [3, 2]; [12]; positions within each sample => "
         "f32[3, 2]",
         {BY_SAMPLE}},
        {COUNTED_FRAMES("1", "4", "4", "[0,1,2,3]"),
         "input [N,T] | repair",
         "[-1]; [N*T] (positions in even steps); [N, -1] => f32[N, T]",
         {BY_TWIN(COUNTED_FRAMES("3", "5", "15", "[0,1,2,3,4]"), COUNTED_FRAMES("2", "3", "6", "[0,1,2]"))}},
        /* Some of these positions count from the end. */
        {"i = Sub(ArgMax(f32[1,3,4], axis=2), 2); Gather(Reshape(f32[1,5,2], [5,2]), Reshape(i, [3]))",
         "batch 3 | repair",
         "[15, 2]; [9]; positions within each sample => f32[9, 2]",
         {BY_SAMPLE}},
        /* The Tile hides that the axis of 4*N is N by 4. */
        {"s = Tile(Reshape(f32[1,4,2], [-1,2]), [1,3]); Softmax(Reshape(s, [1,-1,6]), axis=1)",
         "batch N | repair",
         "[-1, 4, 6] => f32[N, 4, 6]",
         {BY_SAMPLE}},
        {QUERIES, "batch 2 | repair", "repeated to [3, 2, 2] => f32[2, 3, 4]", {BY_SAMPLE}});
}

static void what_nothing_can_undo_is_refused(void **state)
{
    CHECK({"y = RoiAlign(f32[1,2,8,8], Reshape(f32[1,3,4], [-1,4]), i64[3]{0,0,0})", "batch 2 | repair",
           " ! shape-conflict@y"},
          {"y = Conv(f32[1,2,8], Reshape(f32[1,2,3], [2,1,3]), group=2)", "batch 3 | repair",
           "[6, 1, 3] ! baked-dim@y"},
          {"y, b, c = Split(f32[1,3,4], [1,1,1], axis=1)", "input [1,6,4] | repair", " ! shape-conflict@y"},

          {CLASSIFIER("12", "4"), "input [1,1,T] | repair", " ! baked-dim@y"});
}

static void an_ordinary_network_gets_no_question(void **state)
{
#define CNN(n, h, w)                                                              \
    "c = Clip(Conv(Div(f32[" n ",3," h "," w                                      \
    "], 255.0), weight f32[4,3,3,3], pads=[1,1,1,1], strides=[2,2]), 0.0, 6.0)\n" \
    "Gemm(Flatten(GlobalAveragePool(MaxPool(c, kernel_shape=[2,2], strides=[2,2]))), weight f32[4,2])"
#define SCORES(t) "Mul(MatMul(f32[1," t ",64], Transpose(in0, perm=[0,2,1])), 0.125)"
#define FREQUENCIES(t) \
    "Div(MaxPool(f32[1,4," t "], kernel_shape=[2], strides=[2]), f32[4,1]{3.0,10.0,30.0,100.0})"
    CHECK({CNN("1", "12", "12"),
           "input [N,3,H,W]",
           " => f32[N, 2]",
           {BY_TWIN(CNN("2", "20", "16"), CNN("3", "9", "13"))}},
          {SCORES("16"), "input [1,T,64]", " => f32[1, T, T]", {BY_TWIN(SCORES("5"), SCORES("20"))}},
          {"Pad(f32[1,32], [0,8,0,8])",
           "input [1,40]",
           " => f32[1, 56]",
           {BY_TWIN("Pad(f32[1,40], [0,8,0,8])")}},
          {TAIL("12", "-3"), "input [1,20]", " => f32[1, 3]", {BY_TWIN(TAIL("20", "-3"))}},
          {FREQUENCIES("20"), "input [1,4,30]", " => f32[1, 4, 15]", {BY_TWIN(FREQUENCIES("30"))}});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_an_identity_proves_is_repaired),
        cmocka_unit_test(another_trace_is_an_error_until_it_is_answered),
        cmocka_unit_test(the_right_reading_is_among_those_offered),
        cmocka_unit_test(a_round_multiple_of_an_old_size_is_asked_about),
        cmocka_unit_test(resizes_and_padding_offer_what_real_networks_mean),
        cmocka_unit_test(shares_and_offsets_are_followed),
        cmocka_unit_test(numbers_made_from_a_size_are_asked_about),
        cmocka_unit_test(a_structure_that_hides_a_size_is_asked_about),
        cmocka_unit_test(a_number_that_goes_with_a_total_is_asked_about),
        cmocka_unit_test(a_size_that_no_later_node_checks_is_asked_about),
        cmocka_unit_test(a_position_or_remainder_that_nothing_explains_is_asked_about),
        cmocka_unit_test(each_sample_gets_its_own_copy),
        cmocka_unit_test(what_nothing_can_undo_is_refused),
        cmocka_unit_test(an_ordinary_network_gets_no_question),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
