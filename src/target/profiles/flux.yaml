version: 1
title: Flux
usage: flux
