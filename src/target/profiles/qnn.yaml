version: 1
title: QNN
rules:
  - dims: fixed
  - refused_operators: [If, Loop]
