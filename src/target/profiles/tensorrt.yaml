version: 1
title: TensorRT
usage: trtexec
rules:
  - dims: declared
    advice: it reads a missing shape as a scalar
  - max_rank: 8
  - dims: fixed
    severity: warning
    advice: "each dynamic dim needs an optimization profile, such as {usage}"
