/* Functions, casts, broadcasting, comparisons, Where and Clip. */
#include "tests/ops/cases.h"

static const RuleCase CASES[] = {
    {"Relu(f32[N,3])", "f32[N, 3]", ""},
    {"Sigmoid(f32)", "f32"},
    {"Sqrt(i64[2])", "type-conflict: int64"},
    {"IsNaN(f16[N])", "bool[N]"},
    {"Not(f32[2])", "type-conflict: must be bool"},
    {"Dropout(f32[N,3]) -> 2", "f32[N, 3]; bool[N, 3]"},
    {"opset 7; Dropout(f32[N]) -> 2", "f32[N]; f32[N]"},
    {"Dropout(f32[N], f32[2])", "shape-conflict"},
    {"Identity(seq<f32[N]>)", "seq<f32[N]>"},
    {"Cast(f32[N], to=i32)", "i32[N]"},
    {"opset 1; Cast(f32[N], to=\"INT64\")", "i64[N]"},
    {"Cast(f32[N])", "malformed-graph: to"},
    {"CastLike(f32[N], f16[7])", "f16[N]"},
    {"opset 26; BitCast(f32[N], to=i32)", "i32[N]"},
    {"opset 26; BitCast(f32[N], to=i64)", "type-conflict: 32 bits"},

    {"Add(f32[N,1,4], f32[3,1])", "f32[N, 3, 4]", ""},
    {"Add(f32[N], f32[3])", "f32[3]", "N ~ 3"},
    {"Add(f32[N], f32[M])", "f32[max(N, M)]", "N ~ M"},
    {"Add(f32[0], f32[1])", "f32[0]"},
    {"Add(f32[2,3], f32[4])", "shape-conflict: in0[1] is 3 and in1[0] is 4"},
    {"Add(f32[2], f64[2])", "type-conflict: in0 is float32 and in1 is float64"},
    {"Add(f32[2], f32)", "f32"},
    {"Add(f32[2])", "malformed-graph: operand 1"},
    {"Pow(f32[N], i64[])", "f32[N]"},
    {"Less(f32[N,1], f32[M])", "bool[N, M]"},
    {"Sum(f32[N,1], f32[3], f32[2,1,1])", "f32[2, N, 3]"},
    {"opset 6; Max(f32[2,1], f32[2,3])", "shape-conflict"},
    {"BitShift(u8[N], u8[1])", "malformed-graph: direction"},
    {"PRelu(f32[N,8,H,W], f32[8,1,1])", "f32[N, 8, H, W]"},
    {"opset 6; PRelu(f32[N,8,H,W], f32[8])", "f32[N, 8, H, W]"},
    {"Where(bool[N,1], f32[3], f32[])", "f32[N, 3]"},
    {"Where(bool[2], f32[3], f32[])", "shape-conflict"},
    {"Clip(f32[N], _, f32[])", "f32[N]"},
    {"Clip(f32[N], f32[2])", "shape-conflict: single number"},

    /* The old broadcast attribute. */
    {"opset 6; Add(f32[N,3,4,5], f32[3,4], broadcast=1, axis=1)", "f32[N, 3, 4, 5]", ""},
    {"opset 6; Add(f32[N,3,4,5], f32[4,5], broadcast=1)", "f32[N, 3, 4, 5]"},
    {"opset 6; Add(f32[N,3,4,5], f32[3,4], broadcast=1)", "shape-conflict"},
    {"opset 6; Add(f32[3], f32[2,3], broadcast=1)", "shape-conflict: does not fit"},
    {"opset 6; Add(f32[2,3], f32[3])", "shape-conflict: unless broadcast is set"},
    {"opset 1; Add(f32[1,10], f32[10])", "f32[1, 10]"},
};

RULE_CASES_MAIN(CASES)
