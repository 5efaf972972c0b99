version: 1
title: MXNet
usage: mxnet
