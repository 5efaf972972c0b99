# Read, not run: the page "Supported Operations" for release 2025.4.1. That page lags behind the source, so the list
# also has what the ONNX frontend's docs/supported_ops.md adds at commit 03398be.
version: 1
title: OpenVINO
usage: openvino
rules:
  - dims: declared
    verified: false
    advice: "it takes shapes from --input"
  - operators: [.ATen, Abs, Acos, Acosh, Add, Affine, AffineGrid, And, ArgMax, ArgMin, Asin, Asinh, Atan,
      Atanh, Attention, AveragePool, BatchNormalization, BitShift, BitwiseAnd, BitwiseNot, BitwiseOr,
      BitwiseXor, BlackmanWindow, Cast, CastLike, Ceil, Celu, CenterCropPad, Clip, Compress, Concat,
      ConcatFromSequence, Constant, .ConstantFill, ConstantOfShape, Conv, ConvInteger, ConvTranspose, Cos,
      Cosh, Crop, CumSum, DFT, DepthToSpace, DequantizeLinear, Div, Dropout, DynamicQuantizeLinear, Einsum,
      Elu, Equal, Erf, Exp, Expand, EyeLike, Flatten, Floor, GRU, Gather, GatherElements, GatherND, Gelu,
      Gemm, GlobalAveragePool, GlobalLpPool, GlobalMaxPool, Greater, GreaterOrEqual, GridSample,
      GroupNormalization, HammingWindow, HannWindow, HardSigmoid, HardSwish, Hardmax, Identity, If,
      ImageScaler, InstanceNormalization, .IsFinite, IsInf, IsNaN, LRN, LSTM, LayerNormalization, LeakyRelu,
      Less, LessOrEqual, Log, LogSoftmax, Loop, LpNormalization, LpPool, MatMul, MatMulInteger, Max, MaxPool,
      MaxRoiPool, Mean, MeanVarianceNormalization, Min, Mish, Mod, Mul, Multinomial, Neg,
      NegativeLogLikelihoodLoss, NonMaxSuppression, NonZero, Not, OneHot, Or, PRelu, Pad, Pow, QLinearConv,
      QLinearMatMul, QuantizeLinear, RMSNormalization, RNN, RandomNormal, RandomNormalLike, RandomUniform,
      RandomUniformLike,
      Range, Reciprocal, ReduceL1, ReduceL2, ReduceLogSum, ReduceLogSumExp, ReduceMax, ReduceMean, ReduceMin,
      ReduceProd, ReduceSum, ReduceSumSquare, Relu, Reshape, Resize, ReverseSequence, RoiAlign,
      RotaryEmbedding, Round, STFT,
      Scan, Scatter, ScatterElements, ScatterND, Selu, SequenceAt, SequenceConstruct, SequenceEmpty,
      SequenceInsert, Shape, Shrink, Sigmoid, Sign, SimplifiedLayerNormalization, Sin, Sinh, Size, Slice,
      Softmax, SoftmaxCrossEntropyLoss, Softplus, Softsign, SpaceToDepth, Split, SplitToSequence, Sqrt,
      Squeeze, Sub, Sum, Swish, Tan, Tanh, ThresholdedRelu, Tile, TopK, Transpose, Trilu, Unique, Unsqueeze,
      Upsample, Where, Xor, com.microsoft.Attention, com.microsoft.BiasAdd, com.microsoft.BiasGelu,
      com.microsoft.DequantizeLinear, com.microsoft.DynamicQuantizeMatMul,
      com.microsoft.EmbedLayerNormalization, com.microsoft.FastGelu, com.microsoft.FusedConv,
      com.microsoft.FusedGemm, com.microsoft.FusedMatMul, com.microsoft.GatherBlockQuantized,
      com.microsoft.GatherND, com.microsoft.Gelu,
      com.microsoft.GroupNorm, com.microsoft.GroupQueryAttention, com.microsoft.MatMulIntegerToFloat,
      com.microsoft.MatMulNBits, com.microsoft.Pad, com.microsoft.QLinearAdd,
      com.microsoft.QLinearAveragePool, com.microsoft.QLinearConcat, com.microsoft.QLinearLeakyRelu,
      com.microsoft.QLinearMul, com.microsoft.QLinearReduceMean, com.microsoft.QLinearSigmoid,
      com.microsoft.QLinearSoftmax, com.microsoft.QLinearWhere, com.microsoft.QuantizeLinear,
      com.microsoft.QuickGelu, com.microsoft.Range, com.microsoft.RotaryEmbedding,
      com.microsoft.SkipLayerNormalization, com.microsoft.SkipSimplifiedLayerNormalization,
      com.microsoft.Trilu, org.openvinotoolkit.DeformableConv2D, org.openvinotoolkit.DetectionOutput,
      org.openvinotoolkit.ExperimentalDetectronDetectionOutput,
      org.openvinotoolkit.ExperimentalDetectronGenerateProposalsSingleImage,
      org.openvinotoolkit.ExperimentalDetectronGroupNorm,
      org.openvinotoolkit.ExperimentalDetectronPriorGridGenerator,
      org.openvinotoolkit.ExperimentalDetectronROIFeatureExtractor,
      org.openvinotoolkit.ExperimentalDetectronTopKROIs, org.openvinotoolkit.FakeQuantize,
      org.openvinotoolkit.GenerateProposals, org.openvinotoolkit.GroupNorm, org.openvinotoolkit.Normalize,
      org.openvinotoolkit.PriorBox, org.openvinotoolkit.PriorBoxClustered, org.openvinotoolkit.Swish,
      org.pytorch.aten.adaptive_avg_pool2d, mmdeploy.MMCVRoIAlignRotated, mmdeploy.NMSRotated]
    verified: false
    advice: its list of operators lacks it
  - operator_limits: {for: GridSample, ranks: 4}
  # The frontend's get_ov_element_type, which is the same in revisions of 2024 and 2026.
  - types: [float32, float16, bfloat16, float64, float8e4m3fn, float8e5m2, int4, int8, int16, int32, int64,
      uint4, uint8, uint16, uint32, uint64, bool, string]
