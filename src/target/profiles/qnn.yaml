# Read, not run: QNN-ExecutionProvider.md of onnxruntime-qnn, in the revision that names release 2.5.0.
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
  # The types that the provider's source maps to QNN's, and two that only some of its paths take: float64 and bfloat16.
  - types: [float32, float16, bfloat16, float64, int4, int8, int16, int32, int64, uint4, uint8, uint16, uint32,
      uint64, bool]
    fallback: true
  # The notes of its table that hold on every backend. The one on Gather is left out, since the provider's source
  # makes constant negative indices positive. For most operators' types the page refers to Qualcomm's SDK;
  # those of BatchNormalization are from its builder.
  - operator_limits:
      - {for: Attention, operand: [Q, K, V], fixed: true}
      - {for: BatchNormalization, types: [float32, float16]}
      - {for: GRU, attribute: layout, values: 0}
      - {for: GRU, attribute: activations, values: [Sigmoid, Tanh]}
      - {for: GRU, attribute: clip, absent: true}
      - {for: If, output: 1, absent: true}
      - {for: IsInf, types: [float32, float16]}
      - {for: LpNormalization, attribute: p, values: 2}
      - {for: LpPool, attribute: p, values: [1, 2]}
      - {for: MaxRoiPool, operand: rois, constant: true}
      - {for: NonMaxSuppression, operand: max_output_boxes_per_class, constant: true, min: 1}
      - {for: NonMaxSuppression, operand: [iou_threshold, score_threshold], constant: true}
      - {for: NonMaxSuppression, attribute: center_point_box, values: 0}
      - {for: OneHot, operand: [depth, values], constant: true}
      - {for: OneHot, operand: indices, types: [int32, int64, uint32]}
      - for: QLinearConv
        operand: [x_scale, x_zero_point, w_scale, w_zero_point, y_scale, y_zero_point]
        constant: true
      - {for: QLinearConv, ranks: [3, 4, 5]}
      - {for: QLinearMatMul, operand: [a, b], types: [int8, uint8]}
      - {for: QLinearMatMul, output: y, types: [int8, uint8]}
      - {for: Range, operand: [start, limit, delta], constant: true}
      - {for: com.microsoft.GatherBlockQuantized, attribute: bits, values: 4}
      - {for: com.microsoft.GatherBlockQuantized, attribute: block_size, min: 16}
      - {for: com.microsoft.GatherBlockQuantized, attribute: quantize_axis, values: 1}
      - {for: com.microsoft.GatherBlockQuantized, operand: zero_points, absent: true}
      - {for: com.microsoft.GroupQueryAttention, attribute: rotary_interleaved, values: 0}
    fallback: true
