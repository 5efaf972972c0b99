/* The standard's attention operators and rotary embeddings. */
#include "ops/attention.h"

#include "infer/engine.h"
#include "ops/families.h"

Heads heads_of(Op *op, int index)
{
    const Size *sizes = input_of_rank(op, index, 4).sizes;
    return (Heads){sizes[0], sizes[1], sizes[2], sizes[3]};
}

Heads split_heads(Op *op, int index, Size heads)
{
    const Size *sizes = input_of_rank(op, index, 3).sizes;
    return (Heads){sizes[0], heads, sizes[1],
                   divide_because(op, sizes[2], heads, "the heads must divide the last axis")};
}

Shape heads_shape(Op *op, Heads heads)
{
    return join_shapes(op, SHAPE(heads.batch, heads.heads), SHAPE(heads.length, heads.width));
}

Shape merged_shape(Op *op, Heads heads)
{
    return join_shapes(op, SHAPE(heads.batch, heads.length), SHAPE(times(op, heads.heads, heads.width)));
}

void require_attention(Op *op, Heads query, Heads key, Heads value)
{
    equal_because(op, query.batch, key.batch, "the queries and the keys must have the same batch");
    equal_because(op, query.batch, value.batch, "the queries and the values must have the same batch");
    equal_because(op, key.heads, value.heads, "the keys and the values must have as many heads");
    equal_because(op, key.length, value.length, "there must be one value for each key");
    equal_because(op, query.width, key.width, "the queries and the keys must have the same head size");
    because(op, "the heads of the keys must divide those of the queries");
    require_multiple(op, query.heads, key.heads);
}

Size cache_length(Op *op, int index, Heads current)
{
    if (!has_input(op, index))
        return number(op, 0);
    Heads past = heads_of(op, index);
    equal_because(op, past.batch, current.batch, "the cache must have the batch of the input");
    equal_because(op, past.heads, current.heads, "the cache must have an entry for each head");
    equal_because(op, past.width, current.width, "the cache must have the head size of the input");
    return past.length;
}

Size caches_length(Op *op, int index, Heads key, Heads value)
{
    if (has_input(op, index) != has_input(op, index + 1))
        malformed(op, "it needs past keys and past values together, and has only one of them");
    Size keys = cache_length(op, index, key);
    return equal_because(op, keys, cache_length(op, index + 1, value),
                         "there must be one past value for each past key");
}

void set_caches(Op *op, Heads key, Heads value, Size length)
{
    key.length = value.length = length;
    set_output(op, 1, heads_shape(op, key));
    set_output(op, 2, heads_shape(op, value));
}

Size rotary_table_rows(Op *op, int index, Size width)
{
    Shape table = input_of_rank(op, index, 2);
    Shape sines = input_of_rank(op, index + 1, 2);
    equal_because(op, table.sizes[1], sines.sizes[1], "the tables of sines and cosines must be equally wide");
    at_most_because(op, times_number(op, table.sizes[1], 2), width, "the rotated part must fit in a head");
    return minimum(op, table.sizes[0], sines.sizes[0]);
}

void run_declared_subgraph(Op *op, const char *name)
{
    const Attribute *graph = attribute(op, name);
    if (!graph)
        return;
    if (graph->kind != ATTRIBUTE_GRAPH || graph->count != 1)
        malformed(op, "%s must be a graph", name);
    const View *view = op->engine->view;
    ValueInfos inputs = view_scope(view, graph->graphs[0])->inputs;
    const Fact **facts = NEW_ARRAY(op_arena(op), const Fact *, inputs.count);
    for (int i = 0; i < inputs.count; i++)
        facts[i] = inputs.items[i].type ? fact_of_type(op, inputs.items[i].type) : &UNKNOWN_FACT;
    run_subgraph(op, graph->graphs[0], facts, inputs.count, false);
}

static Heads heads_at_rank(Op *op, int index, int rank, const char *count)
{
    return rank == 4 ? heads_of(op, index) : split_heads(op, index, number(op, positive_int(op, count, 0)));
}

/* The mask broadcasts to the scores, but from opset 24 its last axis may be shorter. */
static void require_mask(Op *op, Shape scores)
{
    Shape mask = input(op, 3);
    if (op_opset(op) >= 24 && mask.rank > 0) {
        at_most_because(op, axis(op, mask, -1), scores.sizes[3], "the mask must be no longer than the keys");
        scores = with_axis(op, scores, 3, axis(op, mask, -1));
    }
    require_input_broadcasts(op, 3, scores, "the mask must broadcast to [batch, heads, queries, keys]");
}

/*
 * Q [B, Hq, Sq, D], K [B, H, S, D], V [B, H, S, E] -> [B, Hq, Sq, E], the caches [B, H, past + S, D or E],
 * and the scores [B, Hq, Sq, past + S]. At rank 3 the heads lie in the last axis.
 */
static void attention(Op *op)
{
    int rank = UNKNOWN_RANK;
    for (int i = 0; i < 3 && rank == UNKNOWN_RANK; i++)
        rank = input_of_rank_between(op, i, 3, 4).rank;
    if (rank == UNKNOWN_RANK)
        return;
    Heads query = heads_at_rank(op, 0, rank, "q_num_heads"), key = heads_at_rank(op, 1, rank, "kv_num_heads");
    Heads value = heads_at_rank(op, 2, rank, "kv_num_heads");
    require_attention(op, query, key, value);
    Size total = has_input(op, 4) || has_input(op, 5) ? plus(op, caches_length(op, 4, key, value), key.length)
                                                      : key.length;
    Shape scores = SHAPE(query.batch, query.heads, query.length, total);
    require_mask(op, scores);
    require_input_shape(op, 6, SHAPE(query.batch), "there must be one length for each of the batch");

    query.width = value.width;
    set_output(op, 0, rank == 4 ? heads_shape(op, query) : merged_shape(op, query));
    set_caches(op, key, value, total);
    set_output(op, 3, scores);
}

/* Q [B, Hq, Sq, D], K [B, H, S, D], V [B, H, S, E] -> [B, Hq, Sq, E] */
static void flex_attention(Op *op)
{
    Heads query = heads_of(op, 0), value = heads_of(op, 2);
    require_attention(op, query, heads_of(op, 1), value);
    run_declared_subgraph(op, "score_mod");
    run_declared_subgraph(op, "prob_mod");
    query.width = value.width;
    set_output(op, 0, heads_shape(op, query));
}

/* Q [B, T, Hq*D], K [B, T, Hk*D], V [B, T, H*E] -> [B, T, max(Hq, H)*E], and the state [B, H, D, E] */
static void linear_attention(Op *op)
{
    Heads query = split_heads(op, 0, number(op, positive_int(op, "q_num_heads", 0)));
    Heads value = split_heads(op, 2, number(op, positive_int(op, "kv_num_heads", 0)));
    for (int i = 1; i < input_count(op); i++) {
        if (i == 3 || !has_input(op, i))
            continue;
        Shape operand = input_of_rank(op, i, 3);
        equal_because(op, operand.sizes[0], query.batch, "all operands must have the batch of the queries");
        equal_because(op, operand.sizes[1], query.length, "all operands must have the length of the queries");
    }
    because(op, "the head size of the queries must divide the last axis of the keys");
    require_multiple(op, axis(op, input(op, 1), 2), query.width);
    Size decays = axis(op, input(op, 4), 2), each_key = times(op, value.heads, query.width);
    if (surely_differs(op, decays, each_key) && surely_differs(op, decays, value.heads))
        equal_because(op, decays, value.heads,
                      "there must be one decay for each head, or for each entry of its keys");
    require_input_broadcasts(op, 5, SHAPE(query.batch, query.length, value.heads),
                             "there must be one rate, or one for each head");
    Shape state = SHAPE(query.batch, value.heads, query.width, value.width);
    require_input_shape(op, 3, state, "the past state must be [batch, heads, key size, value size]");

    query.heads = maximum(op, query.heads, value.heads);
    query.width = value.width;
    set_output(op, 0, merged_shape(op, query));
    set_output_type(op, 1, input_type(op, has_input(op, 3) ? 3 : 0));
    set_output(op, 1, state);
}

/* x -> x; the tables are [rows, rotated/2], which position ids index, or without those [B, S, rotated/2]. */
static void rotary_embedding(Op *op)
{
    int rank = input_of_rank_between(op, 0, 3, 4).rank;
    if (rank == UNKNOWN_RANK)
        return;
    Heads x = heads_at_rank(op, 0, rank, "num_heads");
    int64_t stated = attribute_int(op, "rotary_embedding_dim", 0);
    Size rotated = stated > 0 ? number(op, stated) : x.width, half = floor_divide(op, rotated, number(op, 2));
    at_most_because(op, rotated, x.width, "the rotated part must fit in a head");
    if (has_input(op, 3)) {
        require_input_shape(op, 3, SHAPE(x.batch, x.length), "there must be one position for each token");
        Size rows = rotary_table_rows(op, 1, x.width);
        require_input_shape(op, 2, input(op, 1), TABLES_ALIKE);
        at_most_because(op, x.length, rows, POSITIONS_COVERED);
        equal_because(op, axis(op, input(op, 1), 1), half,
                      "the tables must have a column for each rotated pair");
        require_elements_between(op, 3, number(op, 0), plus_number(op, rows, -1), POSITIONS_COVERED);
    }
    for (int i = 1; i <= 2 && !has_input(op, 3); i++)
        require_input_shape(op, i, SHAPE(x.batch, x.length, half),
                            "without position ids the tables must be [batch, length, rotated pairs]");
    like_first_input(op);
}

#define LINEAR_ATTENTION "T T T _? T? T? > T _"

/*
 * Each element of the queries and of the result meets every key, past ones too, whatever a mask hides.
 * A cache that keeps its size is a buffer, and counts as full.
 */
Quantity attention_cost(Arena *arena, const Site *site, Quantity queries, Quantity keys)
{
    int past = operand_with_role(site->meaning, ROLE_STATE);
    if (site_operand(site, past) != NO_ID) {
        Shape before = operand_shape(site, past), after = result_shape(site, 1);
        int axis = before.rank - 2;
        Quantity cached = count_positions(arena, site, before, axis);
        if (axis >= 0 && after.rank == before.rank && after.sizes[axis].dim == before.sizes[axis].dim)
            keys = (Quantity){.rounded = true};
        quantity_add(arena, &keys, &cached, 1);
    }
    Quantity results = count_elements(arena, site, result_shape(site, 0));
    quantity_add(arena, &queries, &results, 1);
    return quantity_multiply(arena, site->analysis->pool, &queries, &keys);
}

Quantity multi_head_cost(Arena *arena, const Site *site)
{
    bool packed = site_operand(site, 1) == NO_ID;
    Shape keys = operand_shape(site, packed ? 0 : 1);
    return attention_cost(
        arena, site, count_elements(arena, site, packed ? result_shape(site, 0) : operand_shape(site, 0)),
        count_positions(arena, site, keys, keys.rank == 4 ? 2 : 1));
}

static const Meaning ATTENDING = {"data:ac* data:ac* data:ac* data:a*ccc state:ac* state:ac* data:a", NULL,
                                  multi_head_cost};
static const Meaning LINEAR_ATTENDING = {"data:atc data:atc data:atc state:ac* data:atc data:atc", NULL,
                                         uncounted};
static const Meaning ROTATION = {"data:ac* data:a*cc data:a*cc indices:ac"};

static const Rule RULES[] = {
    {"Attention", 23, "T T U _? T? U? > T T? U? T?", attention, &ATTENDING},
    {"Attention", 24, "T T U _? T? U? i64? > T T? U? T?", attention, &ATTENDING},
    {"LinearAttention", 27, LINEAR_ATTENTION, linear_attention, &LINEAR_ATTENDING},
    {"RotaryEmbedding", 23, "T T T i64? > T", rotary_embedding, &ROTATION},
};

static const Rule MICROSOFT[] = {
    {"LinearAttention", 1, LINEAR_ATTENTION, linear_attention, &LINEAR_ATTENDING},
};

static const Rule PREVIEW[] = {
    {"FlexAttention", 1, "T T T > T", flex_attention},
};

RULE_FAMILY(ATTENTION_RULES, "", "Attention", RULES);
RULE_FAMILY(MICROSOFT_ATTENTION_RULES, MICROSOFT_DOMAIN, "Attention", MICROSOFT);
RULE_FAMILY(PREVIEW_ATTENTION_RULES, "ai.onnx.preview", "Attention", PREVIEW);
