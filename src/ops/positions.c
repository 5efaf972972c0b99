/* ONNX Runtime's operators on the positions of tokens: rotary embeddings, relative biases and padding. */
#include "ops/attention.h"
#include "ops/families.h"

/* The tables cover a whole head, or rotary_embedding_dim of it. */
static void require_rotated_width(Op *op, Shape x)
{
    const char *fits = "the tables must have a column for each rotated pair";
    Size pairs = input_of_rank(op, 2, 2).sizes[1], width = axis(op, x, -1);
    int64_t heads = attribute_int(op, "num_heads", 0), stated = attribute_int(op, "rotary_embedding_dim", 0);
    if (x.rank == 3 && heads <= 0) {
        divide_because(op, width, times_number(op, pairs, 2), fits);
        return;
    }
    if (x.rank == 3)
        width = split_heads(op, 0, number(op, heads)).width;
    if (stated > 0)
        at_most_because(op, number(op, stated), width, "the rotated part must fit in a head");
    else
        equal_because(op, pairs, floor_divide(op, width, number(op, 2)), fits);
}

/* x -> x; position ids are [B, S] or one offset, into tables of [rows, rotated/2]. */
static void rotary_embedding(Op *op)
{
    Shape x = input_of_rank_between(op, 0, 3, 4), positions = input_of_rank_between(op, 1, 0, 2);
    if (!has_rank(x))
        return;
    Size length = x.sizes[x.rank - 2], rows = rotary_table_rows(op, 2, axis(op, x, -1));
    require_input_shape(op, 3, input(op, 2), TABLES_ALIKE);
    require_rotated_width(op, x);

    if (positions.rank == 2)
        require_input_shape(op, 1, SHAPE(x.sizes[0], length), "there must be one position for each token");
    else
        require_single(op, 1);
    if (!attribute_flag(op, "is_packed_batching"))
        at_most_because(op, length, rows, POSITIONS_COVERED);
    if (has_rank(positions))
        require_elements_between(op, 1, number(op, 0),
                                 minus(op, rows, positions.rank == 2 ? number(op, 1) : length),
                                 POSITIONS_COVERED);
    set_output(op, 0, x);
}

/* emb, q, q_rot, k, k_rot -> q, k */
static void gemma_rotary_embedding(Op *op)
{
    set_output(op, 0, input_of_rank(op, 1, 4));
    set_output(op, 1, input_of_rank(op, 3, 4));
}

/* table [buckets, heads], queries, keys -> [1, heads, queries, keys] */
static void relative_position_bias(Op *op)
{
    Size heads = input_of_rank(op, 0, 2).sizes[1], queries = input_scalar(op, 1);
    set_output(op, 0, SHAPE(number(op, 1), heads, queries, input_scalar(op, 2)));
}

/* queries [B, S, hidden], or packed with offsets [B, S] -> [B, heads, S, S] */
static void gated_relative_position_bias(Op *op)
{
    const Size *sizes = (has_input(op, 6) ? input_of_rank(op, 6, 2) : input_of_rank(op, 0, 3)).sizes;
    set_output(op, 0, SHAPE(sizes[0], number(op, positive_int(op, "num_heads", 0)), sizes[1], sizes[1]));
}

/* [B, S, hidden] -> [tokens, hidden], offsets [B, S], [B + 1], [1] */
static void remove_padding(Op *op)
{
    const Size *x = input_of_rank(op, 0, 3).sizes;
    require_input_shape(op, 1, SHAPE(x[0]), "there must be one token count for each of the batch");
    set_output(op, 0, SHAPE(unknown_size(op), x[2]));
    set_output(op, 1, SHAPE(x[0], x[1]));
    set_output(op, 2, SHAPE(plus_number(op, x[0], 1)));
    set_output(op, 3, SHAPE(number(op, 1)));
}

/* [tokens, hidden], offsets [B, S] -> [B, S, hidden] */
static void restore_padding(Op *op)
{
    Size hidden = input_of_rank(op, 0, 2).sizes[1];
    set_output(op, 0, join_shapes(op, input_of_rank(op, 1, 2), SHAPE(hidden)));
}

static const Meaning ROTATION = {"data:ac* indices:a*s weight weight"};

static const Rule RULES[] = {
    {"GatedRelativePositionBias", 1, "T T T T T T i32? > T", gated_relative_position_bias},
    {"GemmaRotaryEmbedding", 1, "_ T T T T > T T", gemma_rotary_embedding},
    {"RelativePositionBias", 1, "T i64 i64 > T", relative_position_bias},
    {"RemovePadding", 1, "T i32 > T i32 i32 i32", remove_padding},
    {"RestorePadding", 1, "T i32 > T", restore_padding},
    {"RotaryEmbedding", 1, "T i64 T T > T", rotary_embedding, &ROTATION},
};

RULE_FAMILY(MICROSOFT_POSITION_RULES, MICROSOFT_DOMAIN, "Attention", RULES);
