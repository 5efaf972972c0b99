# A user's report shows (?, 1) refused as an unknown data format. Which shapes MATLAB knows is not verified.
version: 1
title: MATLAB
usage: matlab
rules:
  - refused_shapes: [["?", 1]]
    verified: false
    severity: error
    advice: "tell its importer the data format: {usage}"
  - dims: declared
    verified: false
  - refused_shapes: [[any], [any, any], [any, any, any]]
    verified: false
    advice: "if it reports an unknown data format, pass {usage}"
