# For any compiler or accelerator that needs every size before it runs.
version: 1
title: a static consumer
rules:
  - dims: fixed
    of: tensors
