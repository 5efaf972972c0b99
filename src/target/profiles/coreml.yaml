# Read, not run: ONNX Runtime's page on its Core ML provider, which names no release but is later than 1.20.
# The operators are those of the NeuralNetwork and the MLProgram format together.
version: 1
title: the Core ML provider
rules:
  - {max_rank: 5, fallback: true}
  - {min_size: 1, fallback: true}
  - {max_size: 16384, fallback: true}
  - operators: [Add, ArgMax, AveragePool, BatchNormalization, Cast, Clip, Concat, Conv, ConvTranspose,
      DepthToSpace, Div, Erf, Flatten, Gather, Gelu, Gemm, GlobalAveragePool, GlobalMaxPool, GridSample,
      GroupNormalization, InstanceNormalization, LayerNormalization, LeakyRelu, LRN, MatMul, Max, MaxPool,
      Mul, Pad, Pow, PRelu, Reciprocal, ReduceMax, ReduceMean, ReduceSum, Relu, Reshape, Resize, Round, Shape,
      Sigmoid, Slice, Softmax, Split, Sqrt, Squeeze, Sub, Tanh, Transpose, Unsqueeze]
    fallback: true
