# Relay (to 0.19) and Relax, which read dims differently.
version: 1
title: TVM
usage: tvm
rules:
  - dims: declared
    advice: Relay takes it for a scalar unless the shape dict has its real name
  - dims: distinct
    advice: Relax gives all unnamed dims one variable
  - dims: identifiers
    advice: Relax reads a name as arithmetic
  - min_size: 1
    advice: Relay reads 0 as any size
  - dims: fixed
    severity: warning
    verified: false
    advice: "Relay makes a dynamic dim Any unless it is given {usage}"
