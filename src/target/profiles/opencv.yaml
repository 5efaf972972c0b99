# Found by loading models in release 4.13. The operators are those for which it can create a layer.
version: 1
title: OpenCV DNN 4
rules:
  - dims: declared
  - measured: fixed-but-first
    advice: its importer computes each Shape when it loads the model
  - constant_types: [float32, float16, float64, int8, uint8, int32, int64]
  - functions: none
    advice: it reads each call as an operator; inline them first
  - ir_version: {min: 3}
    advice: it finds its parsers through the imported opsets, which came with that version
  - operator_limits:
      - {for: Resize, attribute: mode, values: [nearest, linear]}
      - for: Resize
        attribute: coordinate_transformation_mode
        values: [half_pixel, half_pixel_symmetric, pytorch_half_pixel, tf_half_pixel_for_nn, asymmetric,
          align_corners]
      - {for: Unsqueeze, operand: axes, max_count: 1, unless_folded: true}
      - {for: Unsqueeze, attribute: axes, max_count: 1, unless_folded: true}
  - operators: [Abs, Acos, Acosh, Add, ArgMax, ArgMin, Asin, Asinh, Atan, Atanh, Attention, AveragePool,
      BatchNormalization, Cast, Ceil, Celu, Clip, Concat, Constant, ConstantOfShape, Conv, ConvTranspose, Cos,
      Cosh, Crop, CumSum, DepthToSpace, DequantizeLinear, Div, Dropout, Einsum, Elu, Equal, Erf, Exp, Expand,
      Flatten, Floor, GRU, Gather, GatherElements, Gelu, Gemm, GlobalAveragePool, GlobalMaxPool, Greater,
      GreaterOrEqual, GroupNormalization, HardSigmoid, HardSwish, Identity, ImageScaler,
      InstanceNormalization, LRN, LSTM, LayerNormalization, LeakyRelu, Less, LessOrEqual, Log, LogSoftmax,
      MatMul, Max, MaxPool, MaxUnpool, Mean, Min, Mish, Mod, Mul, Neg, Not, PRelu, Pad, Pow, QLinearConv,
      QLinearMatMul, QuantizeLinear, RandomNormalLike, Range, Reciprocal, ReduceL1, ReduceL2, ReduceLogSum,
      ReduceLogSumExp, ReduceMax, ReduceMean, ReduceMin, ReduceProd, ReduceSum, ReduceSumSquare, Relu,
      Reshape, Resize, Round, Scale, Scatter, ScatterElements, ScatterND, Selu, Shape, Shrink, Sigmoid, Sign,
      Sin, Sinh, Slice, Softmax, Softplus, Softsign, SpaceToDepth, Split, Sqrt, Squeeze, Sub, Sum, Swish, Tan,
      Tanh, ThresholdedRelu, Tile, TopK, Transpose, Unsqueeze, Upsample, Where, com.microsoft.Attention,
      com.microsoft.QGemm, com.microsoft.QLinearAdd, com.microsoft.QLinearAveragePool,
      com.microsoft.QLinearConcat, com.microsoft.QLinearGlobalAveragePool, com.microsoft.QLinearLeakyRelu,
      com.microsoft.QLinearMul, com.microsoft.QLinearSigmoid, com.microsoft.QLinearSoftmax]
    plugins: true
