/*
 * A text notation for models, for tests and samples. Statements stand one a line or between semicolons:
 *
 *     input x f32[N,3,8,8]; w = f32[4,3,3,3]; t = i64{1,-1}
 *     y = Reshape(Conv(x, w, strides=[2,2]), t)   # a comment
 *     output y f32[?,?]
 *
 * Nothing is checked, so that broken models can be written as well.
 *
 * Statements
 *     ir 7                           10 if not given, and `ir 0` writes none; IR 1 omits attribute kinds
 *     opset 13, com.microsoft 1      21 if not given, and `opset 0` imports none; a domain in use is
 *                                    imported at 1 (ai.onnx.ml at 3) unless it is given, also as 0
 *     producer NAME VERSION          also `metadata KEY VALUE`, and `graph NAME`
 *     input x TYPE, y                the type may be left out; so too for `output` and `value` (value_info)
 *     w = TENSOR                     an initializer; list it under `input` as well if it is to be one
 *     a, _, b = CALL                 a node; _ is an omitted output
 *     CALL                           a node whose outputs are named out0, out1, ...
 *     module "/encoder/layer.0"      names later nodes and their unnamed outputs as PyTorch does
 *     namespace "a: nn.Linear/op"    gives later nodes that metadata, as its dynamo exporter does
 *     function local.F(a, b, k=2, m=) -> (y) { STATEMENTS }
 *                                    k has a default and m has none; the model's opsets unless it has some
 * A graph without `output` returns what its last node makes.
 *
 * Calls
 *     Op(OPERAND, ..., name=VALUE, ...)
 *     com.microsoft.Gelu(x)          a domain
 *     local.F:overload(x)
 *     Conv@conv_1(x, w)              a node name
 *     Split(x) -> 3                  three unnamed outputs; as an operand it stands for the first
 *
 * Operands
 *     x   "any name\x1b"   _         a name; a quoted one, with \n \t \" \\ \xHH; an omitted operand
 *     CALL                           its output is named t0, t1, ...
 *     TYPE                           a new input of the main graph, named in0, in1, ...
 *     TENSOR                         a new initializer, named c0, c1, ...; in a function a Constant node.
 *                                    Without values it needs a prefix, such as `weight f32[4,3]`
 * So `Conv(f32[N,3,8,8], f32[4,3,3,3])` is a whole model, and so is `Reshape(f32[N,6], [-1,2])`.
 *
 * Types
 *     f32[N,3,?,past+seq,"a,b",-1]   f32[] is a scalar, f32 has no shape, and ?[2] no element type
 *     seq<TYPE>   optional<TYPE>   map<i64,TYPE>   sparse<f32[2,3]>
 *
 * Tensors
 *     f32[4,3]                       small pseudo-random numbers for f32 and f64, else zeros
 *     i64{1,-1}   i64[]{7}   f32[2,2]{1,2,3,4}   str{"a","b"}
 *     f32[2,2]{0.5}                  one value fills it; any other wrong count is written as it is
 *     7   0.5   [1,-1]   [1.0,2.0]   short for i64[]{7}, f32[]{0.5}, i64{1,-1} and f32{1,2}
 *     typed TENSOR                   in float_data, int64_data and so on, not in raw_data
 *     external("w.bin", 16) f32[4]   at that offset of a file, which is not written
 *     sparse(0,5) f32[2,3]{1,2}      the values at those flat indices
 * Values of f16 and bf16 are numbers; those of the 8- and 4-bit floats are bit patterns.
 *
 * Attribute values
 *     2   0.5   "text"   nearest     an integer, a float and two strings; also inf, -inf and nan
 *     f32                            the integer of that element type, as in `to=f32`
 *     TENSOR   type TYPE   { STATEMENTS }
 *     [VALUE, ...]                   a list, of floats if one is a float; [] is of integers
 *     @k   @k:ints                   in a function, the caller's attribute; of that kind
 */
#ifndef ONNXED_TESTS_SUPPORT_NOTATION_H
#define ONNXED_TESTS_SUPPORT_NOTATION_H

#include <stdint.h>

#include "base/arena.h"

typedef struct {
    uint8_t *items;
    size_t count;
} Bytes;

/* The model's file. Runs under a guard, which a syntax error leaves. */
Bytes notation_compile(Arena *arena, const char *text);

#endif
