# Read, not run: QNN-ExecutionProvider.md of onnxruntime-qnn, in a revision that has If, so 2.5 or later.
version: 1
title: QNN
rules:
  - dims: fixed
  - operators: [Abs, Add, And, ArgMax, ArgMin, Asin, Atan, Attention, AveragePool, BatchNormalization,
      Bernoulli, Cast, CastLike, Ceil, Clip, Concat, Conv, ConvInteger, ConvTranspose, Cos, CumSum,
      DepthToSpace, DequantizeLinear, Div, DynamicQuantizeLinear, Einsum, Elu, Equal, Exp, Expand, Flatten,
      Floor, Gather, GatherElements, GatherND, Gelu, Gemm, GlobalAveragePool, GlobalMaxPool, Greater,
      GreaterOrEqual, GridSample, GRU, GroupNormalization, HardSigmoid, HardSwish, Identity, If,
      InstanceNormalization, IsInf, IsNaN, LRN, LSTM, LayerNormalization, LeakyRelu, Less, LessOrEqual, Log,
      LogSoftmax, LpNormalization, LpPool, MatMul, MatMulInteger, Max, MaxPool, MaxRoiPool, Mean, Min, Mod,
      Mul, Neg, NonMaxSuppression, NonZero, Not, OneHot, Or, PRelu, Pad, Pow, QLinearConv, QLinearMatMul,
      QuantizeLinear, RandomNormalLike, RandomUniformLike, Range, Reciprocal, ReduceL2, ReduceLogSumExp,
      ReduceMax, ReduceMean, ReduceMin, ReduceProd, ReduceSum, Relu, RMSNormalization, Reshape, Resize,
      RoiAlign, RotaryEmbedding, Round, STFT, ScatterElements, ScatterND, Selu, Shape, Sigmoid, Sign,
      SimplifiedLayerNormalization, Sin, Slice, Softmax, Softplus, SpaceToDepth, Split, Sqrt, Squeeze, Sub,
      Sum, Tan, Tanh, ThresholdedRelu, Tile, TopK, Transpose, Unsqueeze, Upsample, Where, Xor,
      com.microsoft.DequantizeLinear, com.microsoft.FusedMatMul, com.microsoft.GatherBlockQuantized,
      com.microsoft.Gelu, com.microsoft.GroupQueryAttention, com.microsoft.Inverse, com.microsoft.MatMulNBits,
      com.microsoft.QuantizeLinear, com.microsoft.QuickGelu, com.microsoft.RotaryEmbedding]
    fallback: true
