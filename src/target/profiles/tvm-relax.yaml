# Read, not run: the ONNX importer of TVM Relax.
version: 1
title: TVM Relax
usage: tvm-relax
rules:
  - dims: declared
    verified: false
    advice: "it takes shapes from {usage}"
  - dims: distinct
    advice: it gives all unnamed dims one variable
  - dims: identifiers
    advice: it reads a name as arithmetic
