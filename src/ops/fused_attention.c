/* The attention operators that ONNX Runtime's optimiser and its LLM builders write. */
#include "ops/attention.h"
#include "ops/families.h"

static Size head_count(Op *op, const char *name)
{
    return number(op, positive_int(op, name, 0));
}

/* [B or 1, heads or 1, queries, keys] */
static void require_score_bias(Op *op, int index, Heads query, Size total)
{
    if (!has_input(op, index))
        return;
    Shape bias = input_of_rank(op, index, 4);
    equal_because(op, bias.sizes[2], query.length, "the attention bias must have a row for each query");
    equal_because(op, bias.sizes[3], total,
                  "the attention bias must have a column for each key, past ones too");
    require_input_broadcasts(op, index, SHAPE(query.batch, query.heads, bias.sizes[2], bias.sizes[3]),
                             "the attention bias must have the batch and the heads of the queries, or 1");
}

/* Lengths as [B] or [3*B + 2], or flags as [B, keys] or [B, queries, keys]. Leniently also [2*B] and [B or 1,
 * 1]. */
static void require_padding_mask(Op *op, int index, Heads query, Size total, bool lenient)
{
    const char *covers = "the mask must cover the batch and each key, past ones too";
    Shape mask = has_input(op, index) ? input_of_rank_between(op, index, 1, 4) : UNKNOWN_SHAPE;
    if (mask.rank == 1) {
        Size count = mask.sizes[0];
        if (surely_differs(op, count, query.batch) &&
            (!lenient || surely_differs(op, count, times_number(op, query.batch, 2))) &&
            surely_differs(op, count, plus_number(op, times_number(op, query.batch, 3), 2)))
            equal_because(op, count, query.batch, "the mask must have one length for each of the batch");
    } else if (mask.rank == 2 && lenient) {
        /* A single column stands for no mask at all. */
        require_input_broadcasts(op, index, SHAPE(query.batch, total), covers);
        if (surely_differs(op, mask.sizes[1], number(op, 1)) && is_number(mask.sizes[1]))
            equal_because(op, mask.sizes[0], query.batch, covers);
    } else if (mask.rank == 2) {
        require_input_shape(op, index, SHAPE(query.batch, total), covers);
    } else if (mask.rank == 3) {
        require_input_shape(op, index, SHAPE(query.batch, query.length, total), covers);
    }
}

/* The places of Attention's operands, which its kin move; 0 for one that it lacks. */
typedef struct {
    int mask, past, score_bias, past_length;
} Places;

/* The widths of the projected keys and values: those of qkv_hidden_sizes, or a third each. */
static void projected_widths(Op *op, Size columns, Size *key, Size *value)
{
    Ints sizes = attribute_ints(op, "qkv_hidden_sizes");
    if (sizes.count <= 0) {
        *key = *value =
            divide_because(op, columns, number(op, 3), "the weights must hold queries, keys and values");
        return;
    }
    if (sizes.count != 3 || sizes.items[0] != sizes.items[1])
        malformed(op, "qkv_hidden_sizes must be three sizes, the first two equal");
    *key = number(op, sizes.items[0]);
    *value = number(op, sizes.items[2]);
    equal_because(op, columns, plus(op, times_number(op, *key, 2), *value),
                  "the weights must match qkv_hidden_sizes");
}

/* Checks the weights [hidden, Q + K + V] and the bias, and gives the widths of K and V. */
static void project(Op *op, Size hidden, Size *key, Size *value)
{
    Shape weights = input_of_rank(op, 1, 2);
    equal_because(op, hidden, weights.sizes[0], "the input's last axis must match the weights");
    require_input_shape(op, 2, SHAPE(weights.sizes[1]),
                        "the bias must have one value for each column of the weights");
    projected_widths(op, weights.sizes[1], key, value);
}

/* [B, S, hidden] -> [B, S, V], and the cache [2, B, heads, past + S, K/heads]; a shared buffer keeps its
 * size. */
static void self_attention(Op *op, Places at)
{
    Shape x = input_of_rank(op, 0, 3);
    Size key, value, heads = head_count(op, "num_heads");
    project(op, x.sizes[2], &key, &value);
    Size value_width = divide_because(op, value, heads, "the heads must divide the values");
    Heads query = {x.sizes[0], heads, x.sizes[1],
                   divide_because(op, key, heads, "the heads must divide the keys")};

    Heads cache = {query.batch, heads, query.length, value_width};
    Size total = query.length;
    if (has_input(op, at.past)) {
        Size past = input_of_rank(op, at.past, 5).sizes[3];
        equal_because(op, key, value, "with a past, the keys and the values must be equally wide");
        require_input_shape(op, at.past, SHAPE(number(op, 2), query.batch, heads, past, query.width),
                            "the past must be [2, batch, heads, length, head size]");
        bool shared = attribute_flag(op, "past_present_share_buffer");
        if (shared)
            total = plus(op, at.past_length ? input_scalar(op, at.past_length) : unknown_size(op), total);
        else
            total = plus(op, past, total);
        cache.length = shared ? past : total;
    }
    if (at.mask)
        require_padding_mask(op, at.mask, query, total, true);
    if (at.score_bias)
        require_score_bias(op, at.score_bias, query, total);
    set_output(op, 0, with_axis(op, x, 2, value));
    set_output(op, 1, insert_axis(op, heads_shape(op, cache), 0, number(op, 2)));
}

static void attention(Op *op)
{
    if (has_input(op, 4) && has_input(op, 5))
        malformed(op, "it takes either a past or an attention bias, and has both");
    self_attention(op,
                   (Places){.mask = 3, .past = 4, .score_bias = 5, .past_length = has_input(op, 6) ? 6 : 0});
}

static void quantized_attention(Op *op)
{
    require_single(op, 3);
    require_single(op, 6);
    self_attention(op, (Places){.mask = 5, .past = 8});
}

/* Its mask and bias cover the whole buffer. */
static void decoder_masked_self_attention(Op *op)
{
    self_attention(op, (Places){.past = 4, .past_length = 6});
}

/* [tokens, hidden] -> [tokens, V] */
static void packed_attention(Op *op)
{
    Shape x = input_of_rank(op, 0, 2);
    Size key, value;
    project(op, x.sizes[1], &key, &value);
    set_output(op, 0, with_axis(op, x, 1, value));
}

/* [B, S, heads, parts, D], as one of its parts. */
static Heads unpack(Op *op, int index, Size heads, int parts)
{
    const Size *sizes = input_of_rank(op, index, 5).sizes;
    equal_because(op, sizes[2], heads, "the packed operand must have an entry for each head");
    equal_because(op, sizes[3], number(op, parts), "the packed operand must hold each of its parts");
    return (Heads){sizes[0], heads, sizes[1], sizes[4]};
}

/* [B, S, (heads + 2*kv_heads) * D]: gives the queries, and the keys, which the values are like. */
static Heads unpack_flat(Op *op, Size heads, Size kv_heads, Heads *key)
{
    Heads query = split_heads(op, 0, plus(op, heads, times_number(op, kv_heads, 2)));
    *key = query;
    key->heads = kv_heads;
    query.heads = heads;
    return query;
}

/* Reads the layouts of MultiHeadAttention. False while a rank that decides between them is unknown. */
static bool read_multi_head(Op *op, Heads *query, Heads *key, Heads *value)
{
    Size heads = head_count(op, "num_heads");
    if (!has_input(op, 1)) {
        int rank = input_of_rank_between(op, 0, 3, 5).rank;
        if (rank == UNKNOWN_RANK)
            return false;
        *query = rank == 3 ? unpack_flat(op, heads, heads, key) : unpack(op, 0, heads, 3);
        *key = *value = *query;
        return true;
    }
    *query = split_heads(op, 0, heads);
    if (!has_input(op, 2)) {
        *key = *value = unpack(op, 1, heads, 2);
        return true;
    }
    int rank = input_of_rank_between(op, has_rank(input(op, 1)) ? 1 : 2, 3, 4).rank;
    if (rank == UNKNOWN_RANK)
        return false;
    *key = rank == 4 ? heads_of(op, 1) : split_heads(op, 1, heads);
    *value = rank == 4 ? heads_of(op, 2) : split_heads(op, 2, heads);
    equal_because(op, key->heads, heads, "the keys must have an entry for each head");
    return true;
}

/* Q [B, Sq, H*D], K [B, S, H*D], V [B, S, H*E] -> [B, Sq, H*E], the caches, and the scores [B, H, Sq, past +
 * S]. */
static void multi_head(Op *op, int bias, Places at)
{
    Heads query, key, value;
    if (!read_multi_head(op, &query, &key, &value))
        return;
    require_attention(op, query, key, value);
    if (has_input(op, at.past) || input(op, 1).rank == 4)
        equal_because(op, key.width, value.width, "cached keys and values must have the same head size");
    Size widths = times(op, query.heads, plus(op, times_number(op, key.width, 2), value.width));
    require_input_shape(op, bias, SHAPE(widths), "the bias must cover the queries, keys and values");

    Size past = caches_length(op, at.past, key, value);
    bool shared = has_input(op, at.past) && has_input(op, at.past_length);
    Size total = plus(op, shared ? input_scalar(op, at.past_length) : past, key.length);
    if (!shared) {
        require_padding_mask(op, at.mask, query, total, false);
        require_score_bias(op, at.score_bias, query, total);
    }
    set_output(op, 3, SHAPE(query.batch, query.heads, query.length, total));
    query.width = value.width;
    set_output(op, 0, merged_shape(op, query));
    set_caches(op, key, value, shared ? past : total);
}

static void multi_head_attention(Op *op)
{
    multi_head(op, 3, (Places){.mask = 4, .score_bias = 5, .past = 6, .past_length = 8});
}

static void decoder_masked_multi_head_attention(Op *op)
{
    equal_because(op, axis(op, input(op, 0), 1), number(op, 1), "it decodes one token at a time");
    multi_head(op, 10, (Places){.mask = 3, .score_bias = 4, .past = 5, .past_length = 7});
}

/* Q [B, S, Hq*D], K and V [B, S, H*D], or all three packed in Q -> [B, S, Hq*D]. Gives the queries and keys.
 */
static Heads grouped(Op *op, Heads *key)
{
    Size heads = head_count(op, "num_heads"), kv_heads = head_count(op, "kv_num_heads");
    if (has_input(op, 1) != has_input(op, 2))
        malformed(op, "it needs keys and values together, and has only one of them");
    if (!has_input(op, 1)) {
        Heads query = unpack_flat(op, heads, kv_heads, key);
        require_attention(op, query, *key, *key);
        return query;
    }
    Heads query = split_heads(op, 0, heads);
    *key = split_heads(op, 1, kv_heads);
    Heads value = split_heads(op, 2, kv_heads);
    require_attention(op, query, *key, value);
    equal_because(op, key->width, value.width, "the keys and the values must have the same head size");
    /* No keys at all mean a cache that another layer has filled. */
    if (!size_is(key->length, 0))
        equal_because(op, query.length, key->length, "there must be one key for each query");
    return query;
}

/* The kernel takes one sample, one token, or a first prompt, which is all of the total. */
static void require_decoding_step(Op *op, Heads query, Size past, Size total)
{
    const char *reason = "several tokens can follow a past only in a batch of 1";
    Size one = number(op, 1);
    bool has_samples = surely_less(op, one, query.batch), has_tokens = surely_less(op, one, query.length);
    if (has_tokens && is_number(query.length) && is_number(total) && total.dim != query.length.dim) {
        equal_because(op, query.batch, one, reason);
    } else if (has_samples && has_tokens) {
        equal_because(op, total, query.length, "several tokens in a batch of several need an empty past");
    } else if (!size_is(query.batch, 1) && !size_is(query.length, 1) && total.dim != query.length.dim) {
        Size fewest = has_samples  ? query.length
                      : has_tokens ? query.batch
                                   : minimum(op, query.batch, query.length);
        Size least = minimum(op, minus(op, fewest, one), minus(op, total, query.length));
        /* That is least <= 0. The solver lets the past be empty only if it finds it in a sum. */
        Size added = is_number(past) || is_number(total) ? number(op, 0) : past;
        at_most_because(op, plus(op, least, added), added, reason);
    }
}

/*
 * The same, with caches [B, H, max(past, total), D], where an operand gives the total. That is past + S, or
 * less where the past is a buffer of the greatest length that the present shares.
 */
static void group_query_attention(Op *op)
{
    for (int i = 1; i <= 2; i++)
        set_output_type(op, i, input_type(op, has_input(op, 3) ? 3 : 0));
    Heads key, query = grouped(op, &key);
    int step = has_input(op, 7) ? 16 : 8;
    divide_because(op, query.width, number(op, step),
                   step == 8 ? "the head size must be a multiple of 8"
                             : "a rotated head's size must be a multiple of 16");
    if (attribute_int(op, "kv_cache_bit_width", 0) == 4)
        key.width = ceil_divide(op, key.width, number(op, 2));
    Size past = caches_length(op, 3, key, key), total = input_scalar(op, 6);
    at_most_because(op, query.length, total, "the total length must include the queries");
    if (has_input(op, 3))
        at_most_because(op, total, plus(op, past, query.length),
                        "the total length must not exceed past + sequence");
    require_decoding_step(op, query, past, total);
    require_score_bias(op, 10, query, total);
    require_input_count(op, 5, query.batch, "there must be one sequence length for each of the batch");
    if (has_input(op, 7))
        at_most_because(op, total, rotary_table_rows(op, 7, query.width), POSITIONS_COVERED);
    require_input_shape(op, 11, SHAPE(query.heads), "there must be one sink for each head");
    set_output(op, 0, merged_shape(op, query));
    set_caches(op, key, key, maximum(op, past, total));
    set_output(op, 3, SHAPE(query.batch, query.heads, query.length, total));
}

/* The same, with caches that are buffers of a fixed size. */
static void sparse_attention(Op *op)
{
    Heads key, query = grouped(op, &key);
    Size past = caches_length(op, 3, key, key);
    set_output(op, 0, merged_shape(op, query));
    set_caches(op, key, key, past);
}

/* [tokens, Hq*D], or packed with K and V -> [tokens, Hq*D]; the caches keep their shapes. */
static void paged_attention(Op *op)
{
    Shape y = input_of_rank(op, 0, 2);
    Size heads = head_count(op, "num_heads"),
         all = plus(op, heads, times_number(op, head_count(op, "kv_num_heads"), 2));
    if (!has_input(op, 1))
        y = with_axis(
            op, y, 1,
            times(op, heads, divide_because(op, y.sizes[1], all, "the heads must divide the last axis")));
    set_output(op, 0, y);
    set_output(op, 1, input_of_rank(op, 3, 4));
    set_output(op, 2, input_of_rank(op, 4, 4));
}

/* Q [tokens, H*D] and V [tokens, H*E], or packed [tokens, H, 3, E] -> [tokens, H*E] */
static void packed_multi_head_attention(Op *op)
{
    bool packed = !has_input(op, 2);
    Shape query = input_of_rank(op, 0, packed ? 4 : 2);
    Size width = packed ? times(op, query.sizes[1], query.sizes[3]) : input_of_rank(op, 2, 2).sizes[1];
    set_output(op, 0, SHAPE(query.sizes[0], width));
}

/* [S, B, H*D] -> the same, and caches [B, H, length, D] whose length depends on four flags. */
static void decoder_attention(Op *op)
{
    Heads x = split_heads(op, 0, head_count(op, "num_heads"));
    x.batch = x.length;
    like_first_input(op);
    set_caches(op, x, x, unknown_size(op));
}

/* It first projects [B, S, hidden] by the weights [hidden, Q + K + V]. */
static Quantity self_attention_cost(Arena *arena, const Site *site)
{
    const Attribute *widths = site_attribute(site, "qkv_hidden_sizes");
    Shape x = operand_shape(site, 0);
    Quantity queries = count_elements(arena, site, result_shape(site, 0));
    if (widths && widths->ints && widths->count && widths->ints[0] > 0) {
        Quantity tokens = times_axes(arena, site, count_positions(arena, site, x, 0), x, 1, 2);
        queries = (Quantity){0};
        quantity_add(arena, &queries, &tokens, (double)widths->ints[0]);
    }
    Quantity sum = times_axes(arena, site, count_elements(arena, site, x), operand_shape(site, 1), 1, 2);
    Quantity scores = attention_cost(arena, site, queries, count_positions(arena, site, x, 1));
    quantity_add(arena, &sum, &scores, 1);
    return sum;
}

/* A mask of rank 1 may hold two or three numbers for each sample, one list after the other. */
static AxisUse mask_batch(const Site *site, Shape mask)
{
    Shape queries = operand_shape(site, 0);
    bool one_each = mask.rank != 1 || size_is(mask.sizes[0], 1) ||
                    (queries.rank > 0 && queries.sizes[0].dim == mask.sizes[0].dim);
    return one_each ? AXIS_APART : AXIS_UNKNOWN;
}

/* In a beam search, a cache indirection lets each beam read the past of the others. */
static AxisUse cache_batch(const Site *site)
{
    return site_operand(site, operand_with_role(site->meaning, ROLE_INDICES)) == NO_ID ? AXIS_APART
                                                                                       : AXIS_UNKNOWN;
}

/* For the batch axis of a padding mask or of a cache. */
static AxisUse batch_axis(const Site *site, int operand, int axis, int rank)
{
    (void)axis;
    (void)rank;
    return operand_role(site->meaning, operand) == ROLE_STATE
               ? cache_batch(site)
               : mask_batch(site, operand_shape(site, operand));
}

static const Meaning SELF_ATTENDING = {
    "data:acc weight weight data:fc* state:cfc* data:ac* sizes sizes indices", batch_axis,
    self_attention_cost};
static const Meaning QUANTIZED_SELF_ATTENDING = {
    "data:acc weight weight setting setting data:fc* setting setting state:cac*", batch_axis,
    self_attention_cost};
static const Meaning MULTI_HEAD = {
    "data:ac* data:ac* data:ac* weight data:fc* data:ac* state:fc* state:fc* sizes indices", batch_axis,
    multi_head_cost};
static const Meaning MASKED_MULTI_HEAD = {
    "data:ac* data:ac* data:ac* data:fc* data:ac* state:fc* state:fc* sizes sizes indices weight", batch_axis,
    multi_head_cost};
static const Meaning GROUPED_QUERIES = {"data:acc data:acc data:acc state:ac* state:ac* data:ac* sizes "
                                        "weight weight indices:ac data:ac* weight setting setting",
                                        NULL, multi_head_cost};

static const Rule RULES[] = {
    {"DisentangledAttention_TRT", 1, "T T T > T", like_first_input},
};

static const Rule MICROSOFT[] = {
    {"Attention", 1, "T T T? i32? T? T? i32? > T T?", attention, &SELF_ATTENDING},
    {"DecoderAttention", 1, "T T T T T bool? T? T? bool bool bool bool > T T? T?", decoder_attention},
    {"DecoderMaskedMultiHeadAttention", 1, "T T? T? i32? T? T? T? i32? i32? i32? T? > T T? T? _?",
     decoder_masked_multi_head_attention, &MASKED_MULTI_HEAD},
    {"DecoderMaskedSelfAttention", 1, "T T T i32? T T? i32 i32? i32? > T T", decoder_masked_self_attention,
     &SELF_ATTENDING},
    {"GroupQueryAttention", 1, "T T? T? U? U? i32 i32 T? T? i64? T? T? V? V? > T _? _? T?",
     group_query_attention, &GROUPED_QUERIES},
    {"LongformerAttention", 1, "T T T T T T i32 > T", like_first_input},
    {"MultiHeadAttention", 1, "T T? T? T? i32? T? T? T? i32? i32? > T T? T? _?", multi_head_attention,
     &MULTI_HEAD},
    {"PackedAttention", 1, "T T T i32 i32 T? > T", packed_attention},
    {"PackedMultiHeadAttention", 1, "T T? T? T? i32 i32 T? > T", packed_multi_head_attention},
    {"PagedAttention", 1, "T T? T? T T i32 i32 i32 T? T? > T T? T?", paged_attention},
    {"QAttention", 1, "U V T T T i32? U? V? T? > T T?", quantized_attention, &QUANTIZED_SELF_ATTENDING},
    {"SparseAttention", 1, "T T? T? T T i32 i32 i32 i32 T? T? > T T T", sparse_attention},
};

RULE_FAMILY(PLUGIN_ATTENTION_RULES, "", "Attention", RULES);
RULE_FAMILY(MICROSOFT_FUSED_ATTENTION_RULES, MICROSOFT_DOMAIN, "Attention", MICROSOFT);
