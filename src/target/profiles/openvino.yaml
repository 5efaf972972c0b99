version: 1
title: OpenVINO
usage: openvino
rules:
  - dims: declared
    verified: false
    advice: "it takes shapes from --input"
