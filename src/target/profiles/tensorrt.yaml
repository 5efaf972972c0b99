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
  # The column "Restrictions". The parser itself takes a cubic Resize and a 1D pool, which the column leaves out.
  - operator_limits:
      - {for: Attention, operand: [Q, K, V, attn_mask], ranks: 4}
      - {for: Attention, operand: [past_key, past_value, nonpad_kv_seqlen], absent: true}
      - {for: Attention, output: [present_key, present_value, qk_matmul_output], absent: true}
      - {for: Attention, attribute: [qk_matmul_output_mode, softcap], values: 0}
      - {for: [AveragePool, MaxPool], ranks: [3, 4, 5]}
      - {for: [AveragePool, LpPool, MaxPool], attribute: dilations, values: 1}
      - {for: Constant, attribute: [sparse_value, value_string, value_strings], absent: true}
      - {for: CumSum, operand: axis, constant: true}
      - {for: DeformConv, ranks: [3, 4]}
      - {for: DequantizeLinear, operand: x_zero_point, values: 0}
      - {for: Dropout, operand: training_mode, constant: true, values: 0}
      - {for: EyeLike, fixed: true}
      - {for: GridSample, ranks: 4}
      - {for: LayerNormalization, output: [Mean, InvStdDev], absent: true}
      - {for: LSTM, attribute: [input_forget, layout], values: 0}
      - {for: MaxPool, output: Indices, absent: true}
      - {for: OneHot, operand: depth, constant: true}
      - {for: QuantizeLinear, operand: y_zero_point, values: 0}
      - for: [ReduceL1, ReduceL2, ReduceLogSum, ReduceLogSumExp, ReduceMax, ReduceMean, ReduceMin, ReduceProd,
          ReduceSum, ReduceSumSquare, Squeeze, Unsqueeze]
        operand: axes
        constant: true
      - for: Resize
        attribute: coordinate_transformation_mode
        values: [half_pixel, pytorch_half_pixel, tf_half_pixel_for_nn, asymmetric, align_corners]
      - {for: Resize, attribute: keep_aspect_ratio_policy, values: stretch}
      - {for: Resize, attribute: antialias, values: 0}
      - {for: ScatterND, attribute: reduction, values: none}
      - {for: STFT, operand: [frame_step, window], constant: true}
      - {for: TensorScatter, operand: [past_cache, update], ranks: 4}
      - {for: TensorScatter, attribute: axis, values: [-2, 2]}
      - {for: TopK, operand: K, max: 3840}
  # The parser's checks of a TopK do not look at this attribute.
  - operator_limits: {for: TopK, attribute: sorted, values: 1}
    verified: false
  # The column "Supported Types", which does not say which operand it means, nor whether it binds arithmetic on
  # sizes. float64 goes with float32, to which it is cast. Operators that only hold or convert a value, and those
  # that run subgraphs, are left to the rule on types above.
  - operator_limits:
      - for: [Acos, Acosh, Asin, Asinh, Atan, Atanh, AveragePool, BatchNormalization, Ceil, Celu, Clip, Conv,
          ConvTranspose, Cos, Cosh, CumSum, Dropout, Einsum, Elu, Erf, Exp, Floor, Gemm, GlobalAveragePool,
          GlobalLpPool, GlobalMaxPool, GroupNormalization, GRU, HardSigmoid, HardSwish, Hardmax, ImageScaler,
          InstanceNormalization, IsInf, LayerNormalization, LeakyRelu, Log, LogSoftmax, LRN, LSTM,
          LpNormalization, LpPool, MatMul, MaxPool, MeanVarianceNormalization, ParametricSoftplus, PRelu,
          QuantizeLinear, Reciprocal, Resize, RMSNormalization, RNN, RotaryEmbedding, Round, ScaledTanh, Selu,
          Sigmoid, Sin, Sinh, Softmax, Softplus, Softsign, Sqrt, Tan, Tanh, ThresholdedRelu, Upsample]
        types: [float32, float16, bfloat16, float64]
      - for: [Abs, Add, ArgMax, ArgMin, DepthToSpace, Div, Equal, Greater, GreaterOrEqual, IsNaN, Less,
          LessOrEqual, Max, Min, Mod, Mul, Neg, Pad, Pow, Range, ReduceL1, ReduceL2, ReduceLogSum,
          ReduceLogSumExp, ReduceMax, ReduceMean, ReduceMin, ReduceProd, ReduceSum, ReduceSumSquare, Relu,
          Scatter, ScatterElements, ScatterND, Shrink, Sign, SpaceToDepth, Sub, Sum, TopK]
        types: [float32, float16, bfloat16, float64, int32, int64]
      - for: [Concat, Expand, EyeLike, Flatten, Gather, GatherElements, GatherND, Reshape, ReverseSequence,
          Shape, Size, Slice, Split, Squeeze, Tile, Transpose, Trilu, Unsqueeze]
        types: [float32, float16, bfloat16, float64, int32, int64, bool]
      - {for: OneHot, operand: values, types: [float32, float16, bfloat16, float64, int32, int64, bool]}
      - {for: Where, operand: X, types: [float32, float16, bfloat16, float64, int32, int64, bool]}
      - for: [DeformConv, GridSample, Mish, NonMaxSuppression, NonZero, RoiAlign]
        types: [float32, float16, float64]
      - {for: [BlackmanWindow, HammingWindow, HannWindow], output: 0, types: [float32, float16, float64]}
      - for: [RandomNormal, RandomNormalLike, RandomUniform, RandomUniformLike]
        output: 0
        types: [float32, float16, bfloat16, float64]
      - for: ConstantOfShape
        output: 0
        types: [float32, float16, bfloat16, float64, int32, int64, bool, float8e4m3fn, float4e2m1, int4]
      - {for: Attention, types: [float32, float16, bfloat16, float64, int8, float8e4m3fn]}
      - {for: DequantizeLinear, types: [int8, float8e4m3fn, float4e2m1, int4]}
      - {for: Gelu, types: [float32, float16, bfloat16, float64, int8, int32, int64]}
      - {for: Mean, types: [float32, float16, bfloat16, float64, float8e4m3fn, int32, int64]}
      - {for: STFT, types: [float32, float64]}
      - {for: TensorScatter, types: [float32, float16, bfloat16, float64, int32]}
    verified: false
