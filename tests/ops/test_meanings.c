/*
 * Every claim that an operator keeps positions apart holds for its kernel in ONNX Runtime, and no rule makes
 * such a claim without a row here. claims.h explains the rows.
 */
#include <stdlib.h>
#include <string.h>

#include "tests/ops/claims.h"
#include "tests/support/core.h"
#include "tests/support/runtime.h"

#define MS "com.microsoft."
#define ML "ai.onnx.ml."
#define BLOCKED "com.microsoft.nchwc."
#define NHWC "com.ms.internal.nhwc."

/* A scale and a zero point. */
#define Q "0.05, u8[]{50}"
#define Q_SUM "0.5, u8[]{128}"

#define REDUCTIONS                                                                              \
    "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd " \
    "ReduceSumSquare"
#define STUMP                                                                                          \
    "nodes_treeids=[0,0,0], nodes_nodeids=[0,1,2], nodes_featureids=[1,0,0], nodes_values=[0.0,0,0], " \
    "nodes_modes=[BRANCH_LEQ,LEAF,LEAF], nodes_truenodeids=[1,0,0], nodes_falsenodeids=[2,0,0], "

static const ClaimCase CASES[] = {
    /* Elementwise */
    {"$(f32[2,3])",
     "Abs Acos Acosh Asin Asinh Atan Atanh Ceil Celu Cos Cosh Elu Erf Exp Floor Gelu HardSigmoid "
     "HardSwish Identity LeakyRelu Log Mish Neg Reciprocal Relu Round Selu Shrink Sigmoid Sign Sin "
     "Sinh Softplus Softsign Sqrt Tan Tanh ThresholdedRelu Dropout Clip"},
    {"opset 9; Dropout(f32[2,3])"},
    {"opset 10; Dropout(f32[2,3])"},
    {"opset 10; Clip(f32[2,3], min=-1.0, max=1.0)"},
    {"opset 24; Swish(f32[2,3])"},
    {"opset 26; BitCast(f32[2,3], to=i32)", .release = 26},
    {"opset 9; $(f32[2,3], alpha=2.0, beta=0.5)", "Affine ParametricSoftplus ScaledTanh"},
    {"opset 9; Scale(f32[2,3], scale=2.0)"},
    {"opset 9; ImageScaler(f32[2,3,4,5], bias=[1.0,2,3])"},
    {MS "$(f32[2,3])", "Gelu QuickGelu FastGelu SampleOp"},
    {MS "$(f32[2,3,4], f32[4])", "BiasGelu FastGelu"},
    {MS "MurmurHash3(i32[2,3])"},
    {"IsNaN(Sqrt(f32[2,3]))"},
    {"IsInf(Reciprocal(Relu(f32[2,3])))"},
    {"Not(bool[2,3])"},
    {"BitwiseNot(i32[2,3])"},
    {"$(f32[2,3])", "MemcpyFromHost MemcpyToHost"},
    {"Cast(f32[2,3], to=f64)"},
    {"CastLike(f32[2,3], f64[4])"},
    {"$(f32[2,3,4], f32[3,1])", "Add Sub Mul Div Pow PRelu Greater GreaterOrEqual Less LessOrEqual"},
    {"opset 11; Pow(f32[2,3], f32[2,3])"},
    {"Mod(f32[2,3], f32[3], fmod=1)"},
    {"$(f32[2,3], f32[3], f32[2,1])", "Max Mean Min Sum"},
    {"$(bool[2,3], bool[2,3])", "And Or Xor"},
    {"$(i32[2,3], i32[2,3])", "BitwiseAnd BitwiseOr BitwiseXor Equal"},
    {"BitShift(u32[2,3], u32[2,3], direction=LEFT)"},
    {"Where(bool[2,3], f32[2,3], f32[3])"},
    {"Bernoulli(Sigmoid(f32[2,3]), seed=1.0)"},
    {"Multinomial(f32[2,3], sample_size=5, seed=1.0)"},

    /* Strings, made from numbers */
    {"RegexFullMatch(Cast(i64[2,3], to=str), pattern=\"1\")"},
    {"Cast(StringConcat@it(Cast(i64[2,3], to=str), Cast(i64[3], to=str)), to=i64)"},
    {"Cast(StringSplit@it(Cast(i64[2,3], to=str)) -> 2, to=i64)"},
    {"Cast(" MS "Tokenizer@it(Cast(i64[2,3], to=str), mark=0, mincharnum=1, pad_value=\"9\", "
     "separators=[\",\"]), to=i64)"},
    {"TfIdfVectorizer(i64[2,5], mode=TF, min_gram_length=1, max_gram_length=1, max_skip_count=0, "
     "ngram_counts=[0], ngram_indexes=[0,1,2], pool_int64s=[0,1,2])"},

    /* Moving elements */
    {"Reshape(f32[2,3], [3,2])"},
    {"Flatten(f32[2,3,4])"},
    {"$(f32[2,1,3], [1])", "Squeeze Unsqueeze"},
    /* The runtime crashes on an axis that is stored as raw data. */
    {MS "ExpandDims(f32[2,3], typed i32[]{1})"},
    {"Transpose(f32[2,3,4], perm=[1,2,0])"},
    {"Expand(f32[2,1,3], [5,1,4,1])"},
    {"Tile(f32[2,3,4], [1,2,1])"},
    {"opset 9; Slice(f32[2,5,3], starts=[1], ends=[5], axes=[1])"},
    {"opset 9; Slice(f32[5,2,3], starts=[1], ends=[5])"},
    {"opset 9; DynamicSlice(f32[2,5,3], [1], [5], [1])"},
    {"Slice(f32[5,6,3], [1,1], [5,5])"},
    {"Slice(f32[2,5,3], [-1], [-9], [-2], [-1])"},
    {"opset 11; Split(f32[2,8,3], axis=1) -> 2"},
    {"Split(f32[9,2,3], [4,5]) -> 2"},
    {"Concat(f32[2,3,4], f32[2,5,4], axis=-2)"},
    {"Concat(f32[2,3], f32[4,3], axis=0)"},
    {"opset 10; Pad(f32[2,3,4], pads=[0,1,0,0,2,0])"},
    {"opset 13; Pad(f32[2,3,4], [0,1,0,0,-1,0])"},
    {"Pad(f32[2,3,4], [1,2], _, [-2], mode=reflect)"},
    {MS "Pad(f32[2,3,4], [0,1,0,0,2,0])"},
    {"Gather(f32[3,2], i64[4,5])"},
    {"Gather(f32[2,3,4], i64[5], axis=-2)"},
    {"GatherElements(f32[2,3,4], i64[2,5,4], axis=1)"},
    {"$(f32[3,6,2], i64[4,5,1])", "GatherND " MS "GatherND"},
    {"GatherND(f32[4,3,3,6], i64[4,5,2], batch_dims=1)"},
    {"opset 10; Scatter(f32[3,2], i64[1,2], f32[1,2])"},
    {"ScatterElements(f32[2,3,4], i64[2,5,4], f32[2,5,4], axis=1, reduction=add)"},
    {"ScatterND(f32[3,4], i64[2,1], f32[2,4], reduction=add)"},
    {"opset 24; TensorScatter(f32[2,3,7,5], f32[2,3,4,5], i64[2])", .release = 26},
    {"opset 24; TensorScatter(f32[2,7,3,5], f32[2,4,3,5], i64[2], axis=1)", .release = 26},
    {"OneHot(i64[2,4], 3, [0.0,1.0], axis=1)"},
    {"ReverseSequence(f32[4,2,3], Add(i64[2], 1))"},
    {"ReverseSequence(f32[2,4,3], Add(i64[2], 1), batch_axis=0, time_axis=1)"},
    {"$(f32[2,3,4,5])", "Trilu " MS "Trilu"},
    {MS "UnfoldTensor(f32[2,7,3], dim=1, size=4)"},
    {MS "UnfoldTensor(f32[2,3,7], size=4)"},

    /* Reductions */
    {"opset 11; $(f32[2,3,4], axes=[1])", REDUCTIONS " ReduceSum"},
    {"$(f32[2,3,4], [-1], keepdims=0)", REDUCTIONS " ReduceSum"},
    {"ReduceSum(f32[2,3], noop_with_empty_axes=1)"},
    {"$(f32[2,3,4])", "ArgMax ArgMin"},
    {"ArgMax(f32[2,3,4], axis=-1, keepdims=0)"},
    {"opset 9; TopK(f32[2,3,5], k=4) -> 2"},
    {"TopK(f32[5,2,3], [4], axis=0) -> 2"},
    {"CumSum(f32[2,3,4], -2)"},
    {"opset 26; CumProd(f32[2,3,4], 0)", .release = 26},
    {"$(f32[2,3,4], i64[2,4], reduction=none)", "NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss"},

    /* Normalisations */
    {"opset 11; $(f32[2,3,4])", "Softmax LogSoftmax Hardmax"},
    {"opset 11; Softmax(f32[2,3,4,5], axis=-2)"},
    {"opset 13; $(f32[2,3,4])", "Softmax LogSoftmax Hardmax LpNormalization"},
    {"opset 13; $(f32[2,3,4], axis=1)", "Softmax LpNormalization"},
    {MS "QLinearSoftmax(u8[2,3,4], " Q ", 0.004, u8[]{0}, axis=1, opset=$)", "11 13"},
    {"opset 9; BatchNormalization(f32[2,3,4], f32[3], f32[3], f32[3], Exp(f32[3]))"},
    {"BatchNormalization(f32[2,3,4], f32[3], f32[3], f32[3], Exp(f32[3]))"},
    {"BatchNormalization(f32[2,3,4], f32[3], f32[3], f32[3], Exp(f32[3]), training_mode=1) -> 3"},
    {"opset 9; BatchNormalization(f32[2,3,4], f32[3], f32[3], f32[3], Exp(f32[3])) -> 5"},
    {"InstanceNormalization(f32[2,3,4], f32[3], f32[3])"},
    {"GroupNormalization(f32[3,4,5], f32[4], f32[4], num_groups=2)"},
    {"LRN(f32[2,3,4,5], size=3, alpha=1.0)"},
    {"opset 16; LayerNormalization(f32[2,3,4], f32[4], f32[4])"},
    {"LayerNormalization(f32[2,3,4], f32[3,4], axis=1) -> 3"},
    {"opset 23; RMSNormalization(f32[2,3,4], f32[4])"},
    {"SimplifiedLayerNormalization(f32[2,3,4], f32[4])"},
    {"MeanVarianceNormalization(f32[2,3,4,5])"},
    {"MeanVarianceNormalization(f32[2,3,4,5], axes=[1,3])"},
    {MS "$(f32[2,3,4], f32[2,3,4], f32[4])", "SkipLayerNormalization SkipSimplifiedLayerNormalization"},
    {MS "SkipLayerNormalization(f32[2,3,4], f32[3,4], f32[4])"},
    {MS "EmbedLayerNormalization(i32[2,5], i32[2,5], f32[3,4], f32[6,4], f32[3,4], f32[4], f32[4], "
        "Cast(bool[2,5], to=i32), i32[2,5]) -> 2"},
    {MS
     "QEmbedLayerNormalization(i32[2,5], i32[2,5], u8[3,4], u8[6,4], u8[3,4], u8[4], u8[4], "
     "Cast(bool[2,5], to=i32), 0.1, 0.1, 0.1, 0.1, 0.1, u8[]{9}, u8[]{9}, u8[]{9}, u8[]{9}, u8[]{9}) -> 2"},

    /* Matrix products */
    {"$(f32[2,3,4], f32[2,4,5])", "MatMul " MS "FusedMatMul " MS "TransposeMatMul"},
    {"MatMul(f32[2,3,4], f32[4])"},
    {"MatMul(f32[4], f32[2,4,5])"},
    {MS "FusedMatMul(f32[2,4,3], f32[2,5,4], transA=1, transB=1)"},
    {"opset 9; Gemm(f32[2,3], f32[3,4], f32[2,4])"},
    {"Gemm(f32[3,2], f32[3,4], f32[4], transA=1)"},
    {"Gemm(f32[2,3], f32[4,3], transB=1)"},
    {MS "FusedGemm(f32[2,3], f32[3,4], f32[4], activation=Tanh)"},
    {"MatMulInteger(u8[2,3,4], u8[4,5], u8[]{3}, u8[5])"},
    {MS "MatMulInteger16(i16[2,3], i16[3,4])"},
    {MS "MatMulIntegerToFloat(u8[2,3,4], u8[4,5], 0.1, f32[5])"},
    {"QLinearMatMul(u8[2,3,4], " Q ", u8[4,5], " Q ", " Q_SUM ")"},
    {MS "QGemm(u8[3,2], " Q ", u8[3,4], " Q ", i32[2,4], transA=1)"},
    {MS "DynamicQuantizeMatMul(f32[2,3,4], u8[4,5], 0.01)"},
    {MS "MatMulNBits(f32[2,3,16], u8[4,1,8]{57}, weight f32[4], K=16, N=4, bits=4, block_size=16)"},
    {MS "MatMulBnb4(f32[2,3,16], u8[32], f32[4], K=16, N=4, block_size=16, quant_type=1)"},
    {MS "MatMulFpQ4(f32[2,3,32], u8[80]{60}, [32,4], blk_quant_type=0)", .processor = AVX_512},
    {MS "CDist(f32[2,3], f32[4,3], metric=sqeuclidean)"},
    {"$(f32[2,4,3,3])", "Det " MS "Inverse"},
    {"Einsum(f32[2,3,4], f32[2,4,5], equation=\"$\")", "bij,bjk->kbi bij,bjk ...ij,...jk ...ij,...jk->...k"},
    {"Einsum(f32[2,3,3], equation=\"bii->bi\")"},
    {MS "MoE(f32[3,8], f32[3,4], weight f32[4,8,8], _, weight f32[4,8,8], k=2, activation_type=gelu)"},
    {MS "MoE(f32[2,3,8], Reshape(f32[2,3,4], [6,4]), weight f32[4,8,8], _, weight f32[4,8,8], k=2, "
        "activation_type=gelu)"},
    {MS "QMoE(f32[3,8], f32[3,4], u8[4,16,8], weight f32[4,16], _, u8[4,8,8], weight f32[4,8], k=2, "
        "expert_weight_bits=8, activation_type=swiglu, swiglu_fusion=1)"},

    /* Convolutions and pools */
    {"Conv(f32[2,3,7,8], f32[4,3,3,3], f32[4])"},
    {"ConvTranspose(f32[2,3,5], f32[3,4,3])"},
    {MS "ConvTransposeWithDynamicPads(f32[2,3,5,5], f32[3,4,3,3], [1,1,1,1])"},
    {MS "FusedConv(f32[2,3,7,8], f32[4,3,3,3], f32[4], f32[2,4,5,6], activation=Relu)"},
    {"ConvInteger(u8[2,3,6,7], u8[4,3,3,3])"},
    {"QLinearConv(u8[2,3,6,7], " Q ", u8[4,3,3,3], " Q ", " Q_SUM ")"},
    {MS "QLinearConv(u8[2,6,7,3], " Q ", u8[4,3,3,3], " Q ", " Q_SUM ", channels_last=1)"},
    {"DeformConv(f32[2,3,7,8], f32[4,3,3,3], f32[2,18,5,6], f32[4], f32[2,9,5,6])", .release = 26},
    {MS "CausalConvWithState(f32[2,3,6], f32[3,1,5], f32[3], f32[2,3,4]) -> 2", .release = 26},
    {"Col2Im(f32[2,4,9], [4,4], [2,2])"},
    {"$(f32[2,3,6,7], kernel_shape=[2,2])", "AveragePool LpPool MaxPool"},
    {"opset $; MaxPool(f32[2,3,6], kernel_shape=[2])", "7 11"},
    /* The indices count through all samples and channels. */
    {"MaxPool(f32[2,3,6], kernel_shape=[2]) -> 2", .no_swap = true},
    {"$(f32[2,3,4,5])", "GlobalAveragePool GlobalLpPool GlobalMaxPool"},
    {MS "NhwcMaxPool(u8[2,6,7,3], kernel_shape=[2,2])"},
    {MS "QLinearAveragePool(u8[2,6,7,3], " Q ", " Q ", kernel_shape=[3,3], channels_last=1)"},
    {MS "QLinearAveragePool(u8[2,3,6,7], " Q ", " Q ", kernel_shape=[2,2])"},
    {MS "QLinearGlobalAveragePool(u8[2,3,4,5], " Q ", " Q ", channels_last=$)", "0 1"},
    {BLOCKED "$(f32[2,16,4,5], kernel_shape=[2,2])", "AveragePool MaxPool", .processor = X86_64},
    {BLOCKED "$(f32[2,16,4,5])", "GlobalAveragePool GlobalMaxPool ReorderInput", .processor = X86_64},
    {BLOCKED "ReorderOutput(f32[2,16,4,5], channels=12)", .processor = X86_64},
    {BLOCKED "Upsample(f32[2,16,4,5], scales=[1,1,2,1])", .processor = X86_64},
    {BLOCKED "Conv(f32[2,16,4,5], f32[16,16,1,1], f32[16], f32[2,16,4,5])", .processor = X86_64},

    /* Images */
    {"opset 7; Upsample(f32[2,3,4,5], scales=[1.0,1,2,1.1])"},
    {"opset 9; Upsample(f32[2,3,4,5], [1.0,1,2,1])"},
    {"opset 10; Resize(f32[2,3,4,5], [1.0,1,2,1.1], mode=linear)"},
    {"opset 11; Resize(f32[2,3,4,5], f32[0]{}, [1.0,1,2,1], mode=cubic)"},
    {"Resize(f32[2,3,4,5], _, _, [2,3,7,5], mode=linear)"},
    {"Resize(f32[2,3,4,5], _, [1.1,2], axes=[3,2], mode=linear)"},
    {"Resize(f32[2,3,4,5], [0.0,0.5,0,0,1,1,1,1], _, [2,3,7,5], "
     "coordinate_transformation_mode=tf_crop_and_resize)"},
    {"AffineGrid(f32[6,2,3], [6,1,4,5])"},
    {"$(f32[3,4,7,7], f32[3,5,6,2])", "GridSample " MS "GridSample"},
    {"CenterCropPad(f32[2,7,3], [4], axes=[1])"},
    {"opset 9; Crop(f32[2,3,6,7], border=[1,1,1,1])"},
    {"$(f32[5,4,6,8], blocksize=2)", "DepthToSpace SpaceToDepth"},
    {"RoiAlign(f32[3,2,6,6], Add(f32[5,4], [2.0,2,6,6]), i64[5])"},
    {"MaxRoiPool(f32[3,2,6,6], Abs(f32[4,5]), pooled_shape=[1,1])"},
    {MS "CropAndResize(f32[3,2,6,6], Sigmoid(f32[5,4]), i32[5], i32{7,7})"},

    /* Signals */
    {"opset 17; DFT(f32[3,4,5,1])"},
    {"opset 17; DFT(f32[3,4,5,1], axis=2)"},
    {"DFT(f32[3,4,5,1])"},
    {"DFT(f32[3,4,5,2], _, 1)"},
    {"STFT(f32[3,16,1], 4, _, 4, onesided=0)"},

    /* Quantisation */
    {"$(f32[2,3], " Q ")", "QuantizeLinear " MS "QuantizeLinear"},
    {"QuantizeLinear(f32[2,3], Sigmoid(f32[3]), u8[3])"},
    {"opset $; DequantizeLinear(u8[2,3], f32[2], u8[2], axis=0)", "13 21"},
    {"DequantizeLinear(u8[3,8], f32[3,2], block_size=4)"},
    {MS "DequantizeLinear(u8[2,3], " Q ")"},
    {"DynamicQuantizeLinear(f32[3,4]) -> 3"},
    {MS "$(u8[2,3], " Q ", " Q ")", "QLinearLeakyRelu QLinearSigmoid"},
    {MS "$(u8[2,3], " Q ", u8[3], " Q ", " Q ")", "QLinearAdd QLinearMul"},
    {MS "QLinearWhere(bool[2,3], u8[2,3], " Q ", u8[2,3], " Q ", " Q ")"},
    {MS "QLinearConcat(" Q ", u8[2,3], " Q ", u8[2,4], " Q ", axis=1)"},
    {MS "GatherBlockQuantized(u8[3,16], i64[2,4], f32[3,1], bits=8, block_size=16)"},

    /* Recurrent layers. The kernels refuse layout=1. */
    {"RNN(f32[4,2,3], f32[1,5,3], f32[1,5,5], _, Add(i32[2], i32[]{1}), f32[1,2,5], hidden_size=5) -> 2"},
    {"GRU(f32[4,2,3], f32[1,15,3], f32[1,15,5], _, i32[2], f32[1,2,5], hidden_size=5) -> 2"},
    {"LSTM(f32[4,3,6], f32[2,20,6], f32[2,20,5], _, i32[3], f32[2,3,5], f32[2,3,5], hidden_size=5, "
     "direction=bidirectional) -> 3"},
    {MS "DynamicQuantizeLSTM(f32[4,2,3], u8[1,3,20], u8[1,5,20], _, i32[2], f32[1,2,5], f32[1,2,5], _, "
        "[0.005], u8{50}, [0.005], u8{50}, hidden_size=5) -> 3"},
    {MS "AttnLSTM(f32[4,2,3], f32[1,20,9], f32[1,20,5], _, Add(i32[2], i32[]{1}), f32[1,2,5], f32[1,2,5], _, "
        "f32[1,5,7], "
        "f32[1,8,7], f32[1,7], f32[2,4,8], Add(i32[2], i32[]{1}), f32[1,13,6], hidden_size=5) -> 3"},

    /* Attention */
    {"opset 23; Attention(f32[2,3,4,8], f32[2,3,5,8], f32[2,3,5,8], f32[2,3,4,11], f32[2,3,6,8], "
     "f32[2,3,6,8]) -> 3"},
    {"opset 24; Attention(f32[2,4,12], f32[2,5,12], f32[2,5,12], _, _, _, Add(i64[2], 1), q_num_heads=3, "
     "kv_num_heads=3)",
     .release = 26},
    {"opset 23; RotaryEmbedding(f32[2,3,4,10], f32[2,4,5], f32[2,4,5])"},
    {"opset 23; RotaryEmbedding(f32[2,3,4,10], f32[6,5], f32[6,5], i64[2,4])"},
    {MS "RotaryEmbedding(f32[2,4,10], i64[2,4], f32[6,5], f32[6,5])"},
    {MS "LinearAttention(f32[2,5,12], f32[2,5,12], f32[2,5,12], f32[2,3,4,4], f32[2,5,12], f32[2,5,3], "
        "q_num_heads=3, kv_num_heads=3) -> 2",
     .release = 26},
    {MS "Attention(f32[3,5,4], f32[4,12], f32[12], Add(i32[3], i32[]{1}), _, f32[3,2,5,5], num_heads=2)"},
    /* The mask holds the end of each sample, and then the start of each. */
    {MS "Attention(f32[3,5,4], f32[4,12], f32[12], Add(i32[6], i32{3,3,3,0,0,0}), num_heads=2)",
     .no_swap = true},
    {MS "Attention(f32[3,5,4], f32[4,12], f32[12], i32[3,11], f32[2,3,2,6,2], num_heads=2) -> 2"},
    {MS "QAttention(u8[3,5,4], u8[4,12], f32[12], 0.01, 0.01, i32[3,11], u8[]{50}, u8[]{50}, f32[2,3,2,6,2], "
        "num_heads=2) -> 2"},
    {MS "MultiHeadAttention(f32[3,4,8], f32[3,5,8], f32[3,5,8], _, i32[3,11], f32[3,2,4,11], f32[3,2,6,4], "
        "f32[3,2,6,4], num_heads=2) -> 3"},
    {MS "MultiHeadAttention(f32[3,4,8], f32[3,2,5,4], f32[3,2,5,4], _, Add(i32[3], i32[]{1}), num_heads=2)"},
    {MS "DecoderMaskedMultiHeadAttention(f32[3,1,8], f32[3,1,8], f32[3,1,8], i32[3,6], f32[3,2,1,6], "
        "f32[3,2,6,4], f32[3,2,6,4], i32{5}, num_heads=2, past_present_share_buffer=1) -> 3"},
    {MS "GroupQueryAttention(f32[3,1,32], f32[3,1,16], f32[3,1,16], f32[3,1,5,16], f32[3,1,5,16], "
        "Add(i32[3], i32[]{3}), i32[]{6}, f32[7,8], f32[7,8], i64[3,1], f32[3,2,1,6], num_heads=2, "
        "kv_num_heads=1, do_rotary=1) -> 3"},
    {MS "NGramRepeatBlock(i64[2,6], f32[2,3], ngram_size=2)"},

    /* Classical models */
    {ML "ArrayFeatureExtractor(f32[2,3,5], [0,1,4,1])"},
    {ML "$(f32[2,3])", "Binarizer Normalizer"},
    {ML "Scaler(f32[2,3], scale=[$], offset=[$])", "2.0 2.0,3,4"},
    {ML "Imputer(i64[2,3], imputed_value_int64s=[$], replaced_value_int64=0)", "7 7,8,9"},
    {ML "FeatureVectorizer(f32[2,3,4], f32[2,5], inputdimensions=[12,5])"},
    {ML "CategoryMapper(Cast(i64[2,3], to=str), cats_strings=[\"0\",\"1\"], cats_int64s=[5,6])"},
    {"opset 21, ai.onnx.ml 1; " ML "LabelEncoder(Cast(i64[2,3], to=str), classes_strings=[\"1\",\"0\"])"},
    {ML "LabelEncoder(i64[2,3], keys_int64s=[0,1], values_int64s=[5,6])"},
    {ML "OneHotEncoder(i64[2,4], cats_int64s=[0,1,2])"},
    {ML "LinearClassifier(f32[4,2], coefficients=[1.0,2,3,-4,-5,6], intercepts=[0.0,1,2], "
        "classlabels_ints=[0,1,2]) -> 2"},
    {ML "LinearRegressor(f32[4,2], coefficients=[1.0,2])"},
    {ML "SVMClassifier(f32[4,2], coefficients=[1.0,2,3,-4,-5,6], rho=[0.0], kernel_params=[0.0,0,0], "
        "classlabels_ints=[0,1,2]) -> 2"},
    {ML "SVMRegressor(f32[4,2], coefficients=[1.0,2], rho=[0.0], kernel_params=[0.0,0,0], n_supports=0)"},
    {ML "TreeEnsembleClassifier(f32[4,2], " STUMP
        "class_treeids=[0,0], class_nodeids=[1,2], class_ids=[0,2], "
        "class_weights=[1.0,1], classlabels_int64s=[0,1,2]) -> 2"},
    {ML "TreeEnsembleRegressor(f32[4,2], " STUMP
        "target_treeids=[0,0], target_nodeids=[1,2], target_ids=[0,0], "
        "target_weights=[1.0,2], n_targets=1)"},
    {"opset 21, ai.onnx.ml 5; " ML
     "TreeEnsemble(f32[4,2], n_targets=1, tree_roots=[0], nodes_featureids=[1], "
     "nodes_modes=u8{0}, nodes_splits=f32{0}, nodes_truenodeids=[0], nodes_trueleafs=[1], "
     "nodes_falsenodeids=[1], nodes_falseleafs=[1], leaf_targetids=[0,0], leaf_weights=f32{1,2})"},
};

/*
 * Rules that the runtime cannot run on a CPU, each of which shares its Meaning with one that it can. An entry
 * is an operator, one of its rules by first opset, or a whole domain.
 */
static const char *const WITHOUT_KERNEL[] = {
    "CausalConvWithState",
    "LinearAttention",
    "Split-1",
    "Tile-1",
    MS "BiasAdd",
    MS "BiasSplitGelu",
    MS "DecoderMaskedSelfAttention",
    MS "FusedMatMulActivation",
    MS "GemmFastGelu",
    MS "GemmFloat8",
    MS "GroupNorm",
    MS "NhwcConv",
    MS "NhwcFusedConv",
    MS "ReduceSumInteger",
    MS "SkipGroupNorm",
    MS "TorchEmbedding",
    NHWC,
};

typedef VECTOR(ClaimCase) Rows;
typedef VECTOR(Coverage) Coverages;

static const char *with_variant(Arena *arena, const char *model, const char *name, int length)
{
    Text text = {.arena = arena};
    for (const char *mark = strchr(model, '$'); mark; mark = strchr(model, '$')) {
        text_format(&text, "%.*s%.*s", (int)(mark - model), model, length, name);
        model = mark + 1;
    }
    text_append(&text, model);
    return text_string(&text);
}

/* The cases, with one row for each of their variants. */
static Rows list_rows(Arena *arena)
{
    Rows rows = {0};
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        const char *name = CASES[i].variants ? CASES[i].variants : "";
        do {
            int length = strcspn(name, " ");
            PUSH(arena, rows, CASES[i]);
            rows.items[rows.count - 1].model = with_variant(arena, CASES[i].model, name, length);
            name += length;
        } while (*name++);
    }
    return rows;
}

static Processor this_processor(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512vl") ? AVX_512 : X86_64;
#else
    return ANY_PROCESSOR;
#endif
}

static void claims_hold(void **context)
{
    const ClaimCase *row = *context;
    runtime_require();
    if (row->release > runtime_release() || row->processor > this_processor()) {
        print_message("skipped: this release of ONNX Runtime has no such kernel for this processor\n");
        skip();
    }
    Arena *arena = arena_create();
    assert_non_null(arena);
    const char *fault = claims_check(arena, row, NULL);
    bool holds = !fault;
    if (fault)
        print_error("%s\n", fault);
    arena_destroy(arena);
    assert_true(holds);
}

static void wrong_claims_are_caught(void **context)
{
    static const struct {
        ClaimCase row;
        Meaning meaning;
        const char *words;
    } WRONG[] = {
        {{"Softmax(f32[2,3])"},
         {"data:aa"},
         "axis 1 of operand 0 is called apart, but changing one position"},
        {{"opset 11; Softmax(f32[2,3,4], axis=1)"}, {"data:aca"}, "axis 2 of operand 0"},
        {{"RNN(f32[4,2,3], f32[1,5,3], f32[1,5,5], hidden_size=5)"}, {"data:btc"}, "changes another"},
        {{"ReduceSum(f32[2,3], [0])"}, {"data:aa"}, "not exactly one axis"},
        {{"Trilu(f32[2,3])"}, {"data:aa"}, "does not swap"},
        {{"Shape(f32[3,4])"}, {"data:aa"}, "changes no result"},
        {{"DynamicQuantizeLinear(f32[3,4]) -> 3"}, {"data:a*"}, "is called apart"},
        {{"Softmax(f32[3,4])"}, {"data:a*", .shares_scale = true}, "changes another"},
        {{"Neg(f32[2,3])"}, {"data:a*", .result = RESULT_COPIED}, "called a copy"},
        {{"Gemm(f32[2,3], f32[3,4])"}, {"data:a*c", .any_rank = true}, "any rank"},
    };
    runtime_require();
    for (int i = 0; i < COUNT_OF(WRONG); i++) {
        const char *fault = claims_check(*context, &WRONG[i].row, &WRONG[i].meaning);
        if (!fault || !strstr(fault, WRONG[i].words))
            fail_msg("%s as %s: %s", WRONG[i].row.model, WRONG[i].meaning.operands,
                     fault ? fault : "no fault");
    }
}

/* A bit for each operand whose word has a letter that says, or may say, that an axis is apart. */
static uint32_t claimed_operands(const Meaning *meaning)
{
    uint32_t operands = 0;
    int operand = 0;
    bool in_axes = false;
    for (const char *at = meaning ? meaning->operands : ""; *at; at++) {
        operand += *at == ' ';
        in_axes = *at == ':' || (in_axes && *at != ' ');
        if (in_axes && strchr("abf", *at))
            operands |= UINT32_C(1) << operand;
    }
    return operands;
}

static bool lacks_kernel(Arena *arena, const char *domain, const char *name, int since)
{
    const char *prefix = arena_format(arena, "%s%s", domain, *domain ? "." : "");
    const char *whole = arena_format(arena, "%s%s", prefix, name);
    const char *version = arena_format(arena, "%s-%d", whole, since);
    for (int i = 0; i < COUNT_OF(WITHOUT_KERNEL); i++)
        if (!strcmp(WITHOUT_KERNEL[i], prefix) || !strcmp(WITHOUT_KERNEL[i], whole) ||
            !strcmp(WITHOUT_KERNEL[i], version))
            return true;
    return false;
}

/* What the rows leave untested of the rule's claims, or NULL. */
static const char *gap_of(Arena *arena, const Coverages *covered, const char *domain, const Rule *rule)
{
    uint32_t untested = claimed_operands(rule->meaning);
    bool has_row = false;
    if (!untested)
        return NULL;
    for (int i = 0; i < covered->count; i++) {
        Coverage each = covered->items[i];
        has_row |= each.rule == rule && each.operands;
        if (each.rule->meaning == rule->meaning)
            untested &= ~each.operands;
    }
    if (has_row == lacks_kernel(arena, domain, rule->name, rule->since))
        return has_row ? "it has a row, but is listed as having no kernel" : "no row tests it";
    return untested ? arena_format(arena, "no row tests operand %d of its meaning", __builtin_ctz(untested))
                    : NULL;
}

static void every_claim_has_a_row(void **context)
{
    Arena *arena = *context;
    Rows rows = list_rows(arena);
    Coverages covered = {0};
    int gaps = 0;
    for (int i = 0; i < rows.count; i++)
        PUSH(arena, covered, claims_covered(arena, &rows.items[i]));
    for (const RuleFamily *const *family = rule_families(); *family; family++) {
        for (const Rule *rule = (*family)->rules; rule < (*family)->rules + (*family)->count; rule++) {
            const char *gap = gap_of(arena, &covered, (*family)->domain, rule);
            if (gap)
                print_error("%s %s from opset %d: %s\n", (*family)->domain, rule->name, rule->since, gap);
            gaps += gap != NULL;
        }
    }
    assert_int_equal(gaps, 0);
}

int main(void)
{
    const struct CMUnitTest whole[] = {ARENA_TEST(wrong_claims_are_caught),
                                       ARENA_TEST(every_claim_has_a_row)};
    Arena *arena = arena_create();
    if (!arena)
        return EXIT_FAILURE;
    Rows rows = list_rows(arena);
    struct CMUnitTest *tests = NEW_ARRAY(arena, struct CMUnitTest, rows.count);
    for (int i = 0; i < rows.count; i++)
        tests[i] = (struct CMUnitTest){
            .name = rows.items[i].model, .test_func = claims_hold, .initial_state = &rows.items[i]};
    /* cmocka's macro takes only an array of a fixed size. */
    int failed = _cmocka_run_group_tests("claims", tests, rows.count, NULL, NULL);
    failed += cmocka_run_group_tests(whole, NULL, NULL);
    arena_destroy(arena);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
