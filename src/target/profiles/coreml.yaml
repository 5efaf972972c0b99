# Read, not run: the two lists of operators that ONNX Runtime 1.26 ships in tools/mobile_helpers.
# A node counts as taken if the NeuralNetwork or the MLProgram format takes it.
version: 1
title: the Core ML provider
rules:
  - {max_rank: 5, fallback: true}
  - {min_size: 1, fallback: true}
  - {max_size: 16384, fallback: true}
  - operators: [Add, ArgMax, AveragePool, BatchNormalization, Cast, Clip, Concat, Conv, ConvTranspose,
      DepthToSpace, Div, Elu, Erf, Exp, Flatten, Gather, Gelu, Gemm, GlobalAveragePool, GlobalMaxPool,
      GridSample, GroupNormalization, HardSigmoid, InstanceNormalization, LayerNormalization, LeakyRelu, LRN,
      MatMul, Max, MaxPool, Mul, Pad, Pow, PRelu, Reciprocal, ReduceMax, ReduceMean, ReduceSum, Relu, Reshape,
      Resize, Round, Shape, Sigmoid, Slice, Softmax, Softplus, Split, Sqrt, Squeeze, Sub, Tanh, Transpose,
      Unsqueeze, com.microsoft.QuickGelu]
    fallback: true
  # The lists' notes. They give Gemm's attributes under MatMul, which has none.
  - operator_limits:
      - {for: [AveragePool, GlobalAveragePool, GlobalMaxPool, GridSample, MaxPool], ranks: 4}
      - {for: Conv, ranks: [3, 4]}
      - {for: [Conv, Gemm], operand: B, constant: true}
      - {for: ConvTranspose, operand: [W, B], constant: true}
      - {for: ConvTranspose, attribute: auto_pad, values: [NOTSET, VALID]}
      - {for: ConvTranspose, attribute: output_padding, values: 0}
      - {for: ConvTranspose, attribute: output_shape, absent: true}
      - {for: Gather, operand: indices, ranks: [1, 2, 3, 4, 5]}
      - {for: Gemm, attribute: transA, values: 0}
      - {for: Gemm, attribute: [alpha, beta], values: 1}
      - {for: Pad, attribute: mode, values: constant}
      - {for: Pad, operand: [pads, constant_value, axes], constant: true}
      - {for: Slice, operand: [starts, ends, axes, steps], constant: true}
      - {for: Split, operand: split, constant: true}
    fallback: true
  # The lists give types only for Pow. These are from the provider's source, in revisions that name no release,
  # so int64 arithmetic on sizes has the benefit of the doubt.
  - operator_limits:
      - {for: [Conv, Gemm, MatMul, PRelu, Relu, Sigmoid, Tanh], types: [float32, float16]}
      - {for: Pow, operand: [X, Y], types: [float32, float16]}
      - {for: [Add, Div, Mul, Sub], types: [float32, float16, int64]}
    fallback: true
