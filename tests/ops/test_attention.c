/* Attention, rotary embeddings and text generation. */
#include "tests/ops/cases.h"

static const RuleCase CASES[] = {
    {"opset 23; Attention(f32[B,4,S,8], f32[B,2,T,8], f32[B,2,T,6])", "f32[B, 4, S, 6]", ""},
    {"opset 23; Attention(f32[B,S,32], f32[B,S,16], f32[B,S,12], q_num_heads=4, kv_num_heads=2)",
     "f32[B, S, 24]"},
    {"opset 23; Attention(f32[1,1,S,8], f32[1,1,S,8], f32[1,1,S,6], _, f32[1,1,P,8], f32[1,1,P,6]) -> 2",
     "f32[1, 1, S, 6]; f32[1, 1, S + P, 8]"},
    {"opset 23; Attention(f32[1,4,2,8], f32[1,3,2,8], f32[1,3,2,8])", "shape-conflict: must divide"},
    {"opset 23; Attention(f32[1,1,2,8], f32[1,1,5,8], f32[1,1,5,8], bool[2,4])", "shape-conflict: mask"},
    {"opset 24; Attention(f32[1,1,2,8], f32[1,1,5,8], f32[1,1,5,8], bool[2,4])", "f32[1, 1, 2, 8]"},
    {"opset 23; Attention(f32[1,1,2,8], f32[1,1,2,8], f32[1,1,2,8], _, f32[1,1,3,8])",
     "malformed-graph: only one"},
    {"opset 23; RotaryEmbedding(f32[B,2,S,8], f32[16,4], f32[16,4], i64[B,S])", "f32[B, 2, S, 8]", "S <= 16"},
    {"opset 23; RotaryEmbedding(f32[1,3,16], f32[1,3,8], f32[1,3,8], num_heads=2)",
     "shape-conflict: rotated pairs"},
    {"opset 27; LinearAttention(f32[B,T,16], f32[B,T,8], f32[B,T,6], q_num_heads=4, kv_num_heads=2) -> 2",
     "f32[B, T, 12]; f32[B, 2, 4, 3]"},
    {"com.microsoft.LinearAttention(f32[1,2,4], f32[1,2,4], f32[1,2,4], _, f32[1,2,3], q_num_heads=2, "
     "kv_num_heads=2)",
     "shape-conflict: decay"},
    {"ai.onnx.preview.FlexAttention(f32[B,4,S,8], f32[B,2,T,8], f32[B,2,T,6])", "f32[B, 4, S, 6]"},

    {"com.microsoft.Attention(f32[B,S,D], f32[8,24], f32[24], i32[B], num_heads=2)", "f32[B, S, 8]",
     "D == 8"},
    {"com.microsoft.Attention(f32[B,S,8], f32[8,24], _, i32[B,T], f32[2,B,2,P,4], num_heads=2) -> 2",
     "f32[B, S, 8]; f32[2, B, 2, S + P, 4]", "T ~> S + P"},
    {"com.microsoft.Attention(f32[1,1,1], f32[1,8], num_heads=1, qkv_hidden_sizes=[3,3,2]) -> 2",
     "f32[1, 1, 2]; f32[2, 1, 1, 1, 2]"},
    {"com.microsoft.Attention(f32[1,1,8], f32[8,24], _, _, f32[2,1,2,64,4], _, i32[], num_heads=2, "
     "past_present_share_buffer=1) -> 2",
     "f32[1, 1, 8]; f32[2, 1, 2, 64, 4]"},
    {"com.microsoft.Attention(f32[2,3,8], f32[8,24], _, i32[1,1], num_heads=2)", "f32[2, 3, 8]"},
    {"com.microsoft.Attention(f32[2,3,8], f32[8,24], _, i32[1,3], num_heads=2)", "shape-conflict: mask"},
    {"com.microsoft.Attention(f32[2,3,8], f32[8,24], _, i32[3], num_heads=2)", "shape-conflict: one length"},
    {"com.microsoft.Attention(f32[1,3,8], f32[8,24], _, _, f32[2,1,4,5,4], num_heads=2)",
     "shape-conflict: the past must be"},
    {"com.microsoft.Attention(f32[1,3,8], f32[8,24], _, _, f32[2,1,2,5,4], f32[1,2,3,8], num_heads=2)",
     "malformed-graph: has both"},
    {"com.microsoft.QAttention(u8[B,S,8], i8[8,24], f32[24], 1.0, 1.0, num_heads=2)", "f32[B, S, 8]"},
    {"com.microsoft.PackedAttention(f16[T,8], f16[8,24], f16[24], i32[B,S], i32[C], num_heads=2)",
     "f16[T, 8]"},
    {"com.microsoft.MultiHeadAttention(f32[B,S,8], f32[B,T,8], f32[B,T,6], f32[22], num_heads=2)",
     "f32[B, S, 6]", ""},
    {"com.microsoft.MultiHeadAttention(f32[B,S,8], f32[B,2,T,4], f32[B,2,T,4], num_heads=2)", "f32[B, S, 8]"},
    {"com.microsoft.MultiHeadAttention(f32[B,S,8], f32[B,T,2,2,4], num_heads=2)", "f32[B, S, 8]"},
    {"com.microsoft.MultiHeadAttention(f32[B,S,2,3,4], num_heads=2)", "f32[B, S, 8]"},
    {"com.microsoft.MultiHeadAttention(f32[B,1,8], f32[B,1,8], f32[B,1,8], _, _, _, f32[B,2,P,4], "
     "f32[B,2,P,4], num_heads=2) -> 2",
     "f32[B, 1, 8]; f32[B, 2, P + 1, 4]"},
    {"com.microsoft.MultiHeadAttention(f32[1,3,8], f32[1,5,8], f32[1,5,8], _, i32[2], num_heads=2)",
     "shape-conflict: one length"},
    {"com.microsoft.MultiHeadAttention(f32[1,3,8], f32[1,5,8], f32[1,5,8], _, _, f32[1,1,3,3], num_heads=2)",
     "shape-conflict: column for each key"},
    {"com.microsoft.DecoderMaskedMultiHeadAttention(f32[B,S,24], num_heads=2)", "f32[B, S, 8]", "S == 1"},
    {"com.microsoft.PackedMultiHeadAttention(f16[T,2,3,4], _, _, _, i32[B,S], i32[C], num_heads=2)",
     "f16[T, 8]"},
    {"com.microsoft.GroupQueryAttention(f32[B,S,64], _, _, f32[B,2,P,8], f32[B,2,P,8], i32[B], "
     "Cast(Shape(f32[T]), to=i32), num_heads=4, kv_num_heads=2) -> 2",
     "f32[B, S, 32]; f32[B, 2, max(P, T), 8]"},
    {"com.microsoft.GroupQueryAttention(f32[1,1,16], f32[1,1,8], f32[1,1,8], f32[1,1,64,8], f32[1,1,64,8], "
     "i32[1], i32{9}, num_heads=2, kv_num_heads=1) -> 2",
     "f32[1, 1, 16]; f32[1, 1, 64, 8]"},
    {"com.microsoft.GroupQueryAttention(f32[1,3,24], _, _, f32[1,1,6,8], f32[1,1,6,8], i32[1], i32{9}, "
     "num_heads=1, kv_num_heads=1) -> 2",
     "f32[1, 3, 8]; f32[1, 1, 9, 8]"},
    {"com.microsoft.GroupQueryAttention(f32[1,3,24], _, _, f32[1,1,6,8], f32[1,1,6,8], i32[1], i32{10}, "
     "num_heads=1, kv_num_heads=1)",
     "shape-conflict: past + sequence"},
    /* A first prompt may come in a batch, into a buffer that the present shares. */
    {"com.microsoft.GroupQueryAttention(f32[2,3,24], _, _, f32[2,1,64,8], f32[2,1,64,8], i32[2], i32{3}, "
     "num_heads=1, kv_num_heads=1) -> 2",
     "f32[2, 3, 8]; f32[2, 1, 64, 8]"},
    {"com.microsoft.GroupQueryAttention(f32[2,3,24], _, _, _, _, i32[2], i32{5}, num_heads=1, "
     "kv_num_heads=1)",
     "shape-conflict: batch of 1"},
    {"com.microsoft.GroupQueryAttention(f32[1,3,12], _, _, _, _, i32[1], i32{3}, num_heads=1, "
     "kv_num_heads=1)",
     "shape-conflict: multiple of 8"},
    {"com.microsoft.GroupQueryAttention(f32[1,9,48], _, _, _, _, i32[1], i32{9}, f32[9,8], f32[8,8], "
     "num_heads=1, kv_num_heads=1)",
     "shape-conflict: each position"},
    {"com.microsoft.SparseAttention(f16[B,S,64], _, _, f16[B,2,M,8], f16[B,2,M,8], i32, i32, i32, i32, "
     "num_heads=4, kv_num_heads=2) -> 2",
     "f16[B, S, 32]; f16[B, 2, M, 8]"},
    {"com.microsoft.PagedAttention(f16[T,64], _, _, f16, f16, i32, i32, i32, num_heads=4, kv_num_heads=2)",
     "f16[T, 32]"},
    {"com.microsoft.RotaryEmbedding(f32[B,S,16], i64[B,T], f32[32,4], f32[32,4])", "f32[B, S, 16]",
     "T == S, S <= 32"},
    {"com.microsoft.RotaryEmbedding(f32[1,2,3,8], [30], f32[32,4], f32[32,4])",
     "shape-conflict: each position"},
    {"com.microsoft.RotaryEmbedding(f32[1,2,3,18], [0], f32[6,3], f32[6,3])", "shape-conflict: rotated pair"},
    {"com.microsoft.RotaryEmbedding(f32[2,3,4,7], [1], f32[7,3], f32[7,3])", "f32[2, 3, 4, 7]"},
    {"com.microsoft.RotaryEmbedding(f32[4,3,8], [2], f32[12,2], f32[6,2])", "shape-conflict: same shape"},
    {"opset 23; RotaryEmbedding(f32[1,1,2,6], f32[3,3], f32[4,3], i64[1,2])", "shape-conflict: same shape"},
    {"com.microsoft.RelativePositionBias(f32[32,8], 5, 7)", "f32[1, 8, 5, 7]"},
    {"com.microsoft.GatedRelativePositionBias(f32[B,S,8], f32, f32, f32, f32, f32, num_heads=2)",
     "f32[B, 2, S, S]"},
    {"com.microsoft.RemovePadding(f32[B,S,8], i32[B]) -> 3", "f32[?, 8]; i32[B, S]; i32[B + 1]"},
    {"com.microsoft.RestorePadding(f32[T,8], i32[B,S])", "f32[B, S, 8]"},

    {"com.microsoft.BeamSearch(i32[B,S], i32{20}, _, i32{4}, i32{2}, decoder={ input ids i32[b,s]; "
     "Identity(ids) })",
     "i32[B, 2, 20]"},
    {"com.microsoft.BeamSearch(i32[B,S], i32{20}, _, i32{2}, i32{4}, decoder={ input ids i32[b,s]; "
     "Identity(ids) })",
     "shape-conflict: beams"},
    {"com.microsoft.GreedySearch(i32[B,S], i32[1], decoder={ input ids i32[b,s]; Identity(ids) })",
     "i32[B, ?]"},
    {"com.microsoft.GreedySearch(i32[B,S], i32[1], decoder={ input x f32[b,3]; MatMul(x, weight f32[4,4]) })",
     "shape-conflict: columns"},
    {"com.microsoft.NGramRepeatBlock(i64[B,S], f32[N,V], ngram_size=2)", "f32[N, V]", "B == N"},
    {"com.microsoft.DynamicTimeWarping(f32[2,3,4])", "shape-conflict: batch of 1"},
};

RULE_CASES_MAIN(CASES)
