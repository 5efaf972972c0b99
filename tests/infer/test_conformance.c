/* Nodes and models against the standard: what is refused, with which cause, and what is let through. */
#include "tests/ops/cases.h"

static const RuleCase CASES[] = {
    /* Whether the operator exists. */
    {"opset 17; Gelu(Gelu@act(f32[2]))", "malformed-graph: Gelu (node act and 1 more) is not in the model's "
                                         "opset 17; the standard has it from opset 20"},
    {"opset 13; Upsample(f32[1,1], [1.0,2.0])", "malformed-graph: withdrawn at opset 10"},
    {"opset 0, ai.onnx.ml 3; Neg(Relu(f32[2]))",
     "irregular-graph: uses Relu but imports no opset of ai.onnx"},
    {"ReLU(f32[2])", "malformed-graph: there is Relu in ai.onnx"},
    {"FastGelu(f32[2])", "malformed-graph: there is FastGelu in com.microsoft"},
    {"vendor.Relu(f32[2])", "unknown-operator: no rule for vendor.Relu"},
    {"MyPlugin(f32[2])", "unknown-operator: no rule for MyPlugin"},
    {"opset 13; LayerNormalization(f32[2], f32[2])", "irregular-graph: the standard has it from opset 17 on"},
    {"function local.F(a) -> (y) { y = ReLU(a) }; Relu(f32[2])", "f32[2]"},

    /* Attributes. */
    {"opset 13; Unsqueeze(f32[2], axes=[0])",
     "malformed-graph: no attribute axes: it became an operand at opset 13"},
    {"opset 13; Reshape(f32[2], [2], allowzero=1)", "malformed-graph: it came with opset 14"},
    {"Add(f32[2], f32[2], broadcast=1)", "malformed-graph: it was dropped at opset 7"},
    {"Relu(f32[2], alpha=1.0)", "malformed-graph: no version of the operator has it"},
    {"Relu(f32[2], __origin=1)", "f32[2]"},
    {"LayerNormalization(f32[2], f32[2], own=1)", "f32[2]"},
    {"com.microsoft.Gelu(f32[2], fast=1)", "unchecked: only a newer ONNX Runtime may take it"},
    {"Elu(f32[2], alpha=1)", "malformed-graph: alpha must be a float, but is an integer"},
    {"Gelu(f32[2], approximate=tan)", "malformed-graph: must be one of none|tanh"},
    {"Gelu(f32[2], approximate=tanh)", "f32[2]"},
    {"opset 27; CausalConvWithState(f32[1,2,4], f32[2,1,3], activation=relu) -> 2",
     "malformed-graph: must be one of silu|swish|none"},
    {"LRN(f32[1,2,3,3])", "malformed-graph: the attribute size is missing"},
    {"function local.F(a, k=) -> (y) { y = Elu(a, alpha=@k) }; local.F(f32[2], k=1)",
     "malformed-graph: must be a float"},
    {"function local.F(a, k=) -> (y) { y = Elu(a, alpha=@k) }; local.F(f32[2])", "f32[2]"},

    /* Operands and their types. */
    {"opset 11; Squeeze(f32[1,2], [0])", "malformed-graph: axes is an operand only from opset 13 on"},
    {"opset 13; Relu(i32[2])", "type-conflict: in0 is int32, but at opset 13 it must be float32, float16"},
    {"opset 14; Relu(i32[2])", "i32[2]"},
    {"opset 13; Identity(seq<f32[2]>)", "type-conflict: in0 is a sequence"},
    {"opset 13; Cast(f32[2], to=22)", "type-conflict: out0 is int4"},
    {"opset 7; Constant(value=i64{1})", "i64[1]"},
    {"Split(f32[4]) -> 2", "malformed-graph: but has neither"},
    {"Split(f32[N]) -> 2", "irregular-graph: but has neither"},
    {"Split(f32[4], [2,2], num_outputs=2) -> 2", "malformed-graph: but has both"},
    {"Reshape(f32[0,4], [0,-1], allowzero=1)", "shape-conflict: both 0 and -1"},

    /* The model as a whole. */
    {"Neg@a(Relu@a(f32[2]))", "malformed-graph: Neg a has the name of an earlier node"},
    {"input x f32[2], c bool[]; If@a(c, then_branch={ Neg@a(x) }, else_branch={ Abs@a(x) })", "f32[2]"},
    {"input x f32[2], c bool[]; If(c, then_branch={ output x }, else_branch={ Abs(x) })",
     "malformed-graph: returns the outer tensor x"},
    {"ir 0; Relu(f32[2])", "malformed-graph: states no IR version"},
    {"input x ?[2]; Relu(x)", "malformed-graph: input x has no element type"},
    {"ir 14; Relu(f32[2])", "unchecked: IR version 14 is newer"},
    {"opset 99; Relu(f32[2], future=1)", "unchecked: ai.onnx opset 99 is newer"},
    {"opset 99; Relu(f32[2], future=1)", "f32[2]"},
    {"opset 99; BitwiseNot(f32{1})", "?"},
};

RULE_CASES_MAIN(CASES)
