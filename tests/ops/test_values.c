/* The arithmetic of known values. */
#include "tests/ops/cases.h"

static const RuleCase CASES[] = {
    /* Integers. */
    {"Add(Shape(f32[N,3]), [1,2])", "i64[2] = [N + 1, 5]"},
    {"Mul(Shape(f32[N]), Shape(f32[S]))", "i64[1] = [N*S]"},
    {"Div([7,-7,7,-7], [2,2,-2,-2])", "i64[4] = [3, -3, -3, 3]"},
    {"Mod([7,-7,7,-7], [3,3,-3,-3])", "i64[4] = [1, 2, -2, -1]"},
    {"Mod([7,-7,7,-7], [3,3,-3,-3], fmod=1)", "i64[4] = [1, -1, 1, -1]"},
    {"Div([1,6], [0,2])", "i64[2] = [?, 3]"},
    {"Div(Shape(f32[H]), 2)", "i64[1] = [H//2]"},
    {"Div(Neg(Shape(f32[H])), 2)", "i64[1] = [-(H//2)]"},
    {"Div(Sub(Shape(f32[H]), 2), 4)", "i64[1] = [max((H + 2)//4 - 1, 0)]"},
    {"h = Shape(f32[H]); Add(h, Mod(Sub(7, Mod(h, 7)), 7))", "i64[1] = [7*((H + 6)//7)]"},
    {"Pow(Shape(f32[H,3]), 2)", "i64[2] = [H*H, 9]"},
    {"Max(Shape(f32[H,3]), [5,5])", "i64[2] = [max(H, 5), 5]"},
    {"Abs(Sub([1,9], 4))", "i64[2] = [3, 5]"},
    {"Sign([-4,0,9])", "i64[3] = [-1, 0, 1]"},
    {"Clip(Shape(f32[H,900]), 2, 512)", "i64[2] = [min(max(H, 2), 512), 512]"},
    {"BitwiseAnd([6,5], 3)", "i64[2] = [2, 1]"},
    {"BitwiseNot(u8{1})", "u8[1] = [254]"},
    {"BitShift(u8{200}, u8{1}, direction=LEFT)", "u8[1] = [144]"},
    {"Mul([9223372036854775807,1], 2)", "i64[2] = [?, 2]"},
    {"Add(Concat(i64[1], [3], axis=0), 1)", "i64[2] = [?, 4]"},
    {"input n i64[1]; Sub(Add(n, 3), n)", "i64[1] = [3]"},

    /* Casts. */
    {"Cast([300,-1], to=u8)", "u8[2] = [44, 255]"},
    {"Cast([9223372036854775807], to=i32)", "i32[1] = [-1]"},
    {"Cast(Shape(f32[N,300]), to=i32)", "i32[2] = [N, 300]"},
    {"Cast(Shape(f32[N,300]), to=i8)", "i8[2] = [?, 44]"},
    {"Cast([0,-5], to=bool)", "bool[2] = [0, 1]"},
    {"Cast([2.9,-2.9], to=i64)", "i64[2] = [2, -2]"},
    {"Cast([1e30,1.0], to=i64)", "i64[2] = [?, 1]"},
    {"Cast(Cast([16777217], to=f32), to=i64)", "i64[1] = [16777216]"},
    {"Cast(Cast(Shape(f32[N,2049]), to=f16), to=i64)", "i64[2] = [?, 2048]"},

    /* Floats. */
    {"Cast(Ceil(Div(Cast(Shape(f32[H]), to=f32), 2.0)), to=i64)", "i64[1] = [(H + 1)//2]"},
    {"Cast(Floor(Mul(Cast(Shape(f32[H]), to=f32), 0.75)), to=i64)", "i64[1] = [(3*H)//4]"},
    {"Cast(Div(Cast(Shape(f32[H]), to=f32), 1.5), to=i64)", "i64[1] = [(2*H)//3]"},
    {"Cast(Round(Div(Cast(Shape(f32[H]), to=f32), 3.0)), to=i64)", "i64[1] = [(H + 1)//3]"},
    {"Round([0.5,1.5,2.5])", "f32[3] = [0, 2, 2]"},
    {"Cast(Sqrt(Cast(Shape(f32[N,196]), to=f32)), to=i64)", "i64[2] = [?, 14]"},
    {"Reciprocal([4.0])", "f32[1] = [0.25]"},
    /* 0.1 is near enough to a tenth for every product to round well, and 1.3 is not. */
    {"Cast(Mul(Cast(Shape(f32[H]), to=f32), 0.1), to=i64)", "i64[1] = [H//10]"},
    {"Cast(Mul(Cast(Shape(f32[H,10]), to=f32), 1.3), to=i64)", "i64[2] = [?, 13]"},
    /* A rounded quotient does not multiply back. */
    {"Cast(Mul(Div(Cast(Shape(f32[H,2]), to=f32), 41.0), 41.0), to=i64)", "i64[2] = [?, 1]"},

    /* Comparisons. */
    {"Equal(Shape(f32[N,3]), -1)", "bool[2] = [0, 0]"},
    {"Less(Shape(f32[N,3]), 0)", "bool[2] = [0, 0]"},
    {"GreaterOrEqual(Shape(f32[N,3]), 0)", "bool[2] = [1, 1]"},
    {"Greater([0.5,2.0], 1.0)", "bool[2] = [0, 1]"},
    {"Xor(bool{1,1}, Not(bool{0,1}))", "bool[2] = [0, 1]"},
    {"s = Concat(Shape(f32[N]), [-1], axis=0); Where(Equal(s, -1), 1, s)", "i64[2] = [N, 1]"},
    {"a = Shape(f32[A]); b = Shape(f32[B]); Where(Less(a, b), a, b)", "i64[1] = [min(A, B)]"},
    {"a = Shape(f32[A]); Where(GreaterOrEqual(a, 8), a, 8)", "i64[1] = [max(A, 8)]"},
    {"Where(Less(Shape(f32[A,2]), 8), -1, 4)", "i64[2] = [?, -1]"},
    {"Cast(Greater(Mod(Shape(f32[H]), 2), 0), to=i64)", "i64[1] = [H % 2]"},

    /* Through several axes. */
    {"Transpose(Reshape(Shape(f32[A,B,C,D]), [2,2]))", "i64[2, 2] = [A, C, B, D]"},
    {"Slice(Reshape(Shape(f32[A,B,C,D]), [2,2]), [-1], [-9223372036854775807], [0], [-1])",
     "i64[2, 2] = [C, D, A, B]"},
    {"Gather(Reshape(Shape(f32[A,B,C,D]), [2,2]), 1, axis=1)", "i64[2] = [B, D]"},
    {"Concat(Reshape(Shape(f32[A,B]), [2,1]), i64[2,1]{1,2}, axis=1)", "i64[2, 2] = [A, 1, B, 2]"},
    {"ScatterND(Shape(f32[A,B,C]), i64[1,1]{1}, [7])", "i64[3] = [A, 7, C]"},
    {"ScatterElements(Shape(f32[A,B,C]), [-1], [7])", "i64[3] = [A, B, 7]"},
    {"GatherND(Reshape(Shape(f32[A,B,C,D]), [2,2]), i64[1,2]{1,0})", "i64[1] = [C]"},
    {"GatherElements(Shape(f32[A,B]), [1,0])", "i64[2] = [B, A]"},
    {"Tile(Shape(f32[A,B]), [2])", "i64[4] = [A, B, A, B]"},
    {"Expand(Shape(f32[A]), [3])", "i64[3] = [A, A, A]"},
    {"Split(Shape(f32[A,B,C]), [1,2]) -> 2", "i64[1] = [A]; i64[2] = [B, C]"},
    {"Pad(Shape(f32[A]), [1,2], 9)", "i64[4] = [9, A, 9, 9]"},
    {"CumSum(Shape(f32[A,B,2]), 0, exclusive=1, reverse=1)", "i64[3] = [B + 2, 2, 0]"},
    {"ReduceProd(Shape(f32[A,B,2]), keepdims=0)", "i64[] = 2*A*B"},
    {"ReduceProd(Shape(f32[]))", "i64[1] = [1]"},
    {"ReduceMin(Cast(Shape(f32[A,B]), to=f32))", "f32[1] = [min(A, B)]"},
    {"Compress(Shape(f32[A,B,C]), bool{1,0,1})", "i64[2] = [A, C]"},
    /* How PyTorch pads. */
    {"p = Concat(Shape(f32[L,R]), ConstantOfShape([2], value=i64{0}), axis=0); q = Slice(Reshape(p, [-1,2]), "
     "[-1], [-9223372036854775807], [0], [-1]); Pad(f32[N,W], Reshape(Transpose(q), [-1]))",
     "f32[N, L + R + W]"},

    /* What earlier nodes require simplifies later sizes. */
    {"Slice(Conv(f32[1,1,H], f32[1,1,5]), [0], [1], [2])", "f32[1, 1, 1]"},
    {"input x f32[1,1,H]; c = Conv(x, f32[1,1,5]); Slice(x, [0], [4], [2])", "f32[1, 1, 4]"},
    {"input x f32[S]; s = Shape(x); y = Add(x, Slice(f32[64], [0], s)); Slice(f32[128], [0], s)", "f32[S]"},
    {"input x f32[S]; c = If(bool[], then_branch={v, i = TopK(x, [4]); output v}, "
     "else_branch={Identity(x)}); Slice(x, [0], [4])",
     "f32[min(S, 4)]"},
};

RULE_CASES_MAIN(CASES)
