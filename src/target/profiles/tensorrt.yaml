# Read, not run: docs/operators.md of onnx-tensorrt, for TensorRT 10.15.
version: 1
title: TensorRT
usage: trtexec
rules:
  - dims: declared
    advice: it reads a missing shape as a scalar
  - max_rank: 8
    of: tensors
  - dims: fixed
    severity: warning
    advice: "each dynamic dim needs an optimization profile, such as {usage}"
  - opset: {min: 9, max: 24}
    verified: false
  - types: [float32, float16, bfloat16, float64, float8e4m3fn, float4e2m1, int4, int8, uint8, int32, int64, bool]
  - branches: same-rank
  - operators: [Abs, Acos, Acosh, Add, And, ArgMax, ArgMin, Asin, Asinh, Atan, Atanh, Attention, AveragePool,
      BatchNormalization, BlackmanWindow, Cast, CastLike, Ceil, Celu, Clip, Concat, Constant, ConstantOfShape,
      Conv, ConvTranspose, Cos, Cosh, CumSum, DeformConv, DepthToSpace, DequantizeLinear, Div, Dropout,
      Einsum, Elu, Equal, Erf, Exp, Expand, EyeLike, Flatten, Floor, Gather, GatherElements, GatherND, Gelu,
      Gemm, GlobalAveragePool, GlobalLpPool, GlobalMaxPool, Greater, GreaterOrEqual, GridSample,
      GroupNormalization, GRU, HammingWindow, HannWindow, HardSigmoid, HardSwish, Hardmax, Identity, If,
      ImageScaler, InstanceNormalization, IsInf, IsNaN, LayerNormalization, LeakyRelu, Less, LessOrEqual, Log,
      LogSoftmax, Loop, LRN, LSTM, LpNormalization, LpPool, MatMul, Max, MaxPool, Mean,
      MeanVarianceNormalization, Min, Mish, Mod, Mul, Neg, NonMaxSuppression, NonZero, Not, OneHot, Or, Pad,
      ParametricSoftplus, Pow, PRelu, QuantizeLinear, RandomNormal, RandomNormalLike, RandomUniform,
      RandomUniformLike, Range, Reciprocal, ReduceL1, ReduceL2, ReduceLogSum, ReduceLogSumExp, ReduceMax,
      ReduceMean, ReduceMin, ReduceProd, ReduceSum, ReduceSumSquare, Relu, Reshape, Resize, ReverseSequence,
      RMSNormalization, RNN, RoiAlign, RotaryEmbedding, Round, STFT, ScaledTanh, Scan, Scatter,
      ScatterElements, ScatterND, Selu, Shape, Shrink, Sigmoid, Sign, Sin, Sinh, Size, Slice, Softmax,
      Softplus, Softsign, SpaceToDepth, Split, Sqrt, Squeeze, Sub, Sum, Tan, Tanh, TensorScatter,
      ThresholdedRelu, Tile, TopK, Transpose, Trilu, Unsqueeze, Upsample, Where, Xor]
    plugins: true
