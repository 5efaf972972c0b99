# The limits of release 1.26, found by loading models in it. Older releases have lower ones.
version: 1
title: ONNX Runtime 1.26
rules:
  - ir_version: {max: 13}
  - opset: {max: 26}
  - opset: {min: 7}
    verified: false
    advice: it has no kernels for some older operators
  - opset: {domain: ai.onnx.ml, max: 5}
  - opset: {domain: com.microsoft, max: 1}
  - domains: [ai.onnx, ai.onnx.ml, com.microsoft, com.microsoft.nchwc, com.ms.internal.nhwc]
    verified: false
    advice: other domains take a library of custom operators
  - refused_types: [complex64, complex128]
  - kernels: onnxruntime-cpu
