version: 1
title: the Core ML provider
rules:
  - max_rank: 5
  - max_size: 16384
