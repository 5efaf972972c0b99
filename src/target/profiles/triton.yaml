# Read, not run: Triton's guide to model configuration. Its ONNX backend is ONNX Runtime.
version: 1
title: Triton with ONNX Runtime 1.26
extends: onnxruntime
usage: triton
rules:
  - dims: declared
    advice: config.pbtxt states each input's dims
