# Read, not run: src/frontends/onnx/docs/supported_ops.md of OpenVINO at commit 03398be, which names no release.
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
      Less, LessOrEqual, Log, LogSoftmax, Loop, LpNormalization, MatMul, MatMulInteger, Max, MaxPool,
      MaxRoiPool, Mean, MeanVarianceNormalization, Min, Mish, Mod, Mul, Multinomial, Neg,
      NegativeLogLikelihoodLoss, NonMaxSuppression, NonZero, Not, OneHot, Or, PRelu, Pad, Pow, QLinearConv,
      QLinearMatMul, QuantizeLinear, RNN, RandomNormal, RandomNormalLike, RandomUniform, RandomUniformLike,
      Range, Reciprocal, ReduceL1, ReduceL2, ReduceLogSum, ReduceLogSumExp, ReduceMax, ReduceMean, ReduceMin,
      ReduceProd, ReduceSum, ReduceSumSquare, Relu, Reshape, Resize, ReverseSequence, RoiAlign, Round, STFT,
      Scan, Scatter, ScatterElements, ScatterND, Selu, SequenceAt, SequenceConstruct, SequenceEmpty,
      SequenceInsert, Shape, Shrink, Sigmoid, Sign, SimplifiedLayerNormalization, Sin, Sinh, Size, Slice,
      Softmax, SoftmaxCrossEntropyLoss, Softplus, Softsign, SpaceToDepth, Split, SplitToSequence, Sqrt,
      Squeeze, Sub, Sum, Tan, Tanh, ThresholdedRelu, Tile, TopK, Transpose, Trilu, Unique, Unsqueeze,
      Upsample, Where, Xor, com.microsoft.Attention, com.microsoft.BiasAdd, com.microsoft.BiasGelu,
      com.microsoft.DequantizeLinear, com.microsoft.DynamicQuantizeMatMul,
      com.microsoft.EmbedLayerNormalization, com.microsoft.FastGelu, com.microsoft.FusedConv,
      com.microsoft.FusedGemm, com.microsoft.FusedMatMul, com.microsoft.GatherND, com.microsoft.Gelu,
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
