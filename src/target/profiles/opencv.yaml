version: 1
title: OpenCV DNN 4
rules:
  - dims: fixed-but-first
  - dims: fixed
    severity: warning
    verified: false
    advice: fixed dims are advised
