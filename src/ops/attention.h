/* What the attention operators share: operands seen as [batch, heads, length, head size]. */
#ifndef ONNXED_OPS_ATTENTION_H
#define ONNXED_OPS_ATTENTION_H

#include "ops/operands.h"

typedef struct {
    Size batch, heads, length, width;
} Heads;

/* An operand of rank 4, or of rank 3 as [batch, length, heads * width]. */
Heads heads_of(Op *op, int index);
Heads split_heads(Op *op, int index, Size heads);
/* Both live in the op's arena. */
Shape heads_shape(Op *op, Heads heads);
Shape merged_shape(Op *op, Heads heads);
/* The keys and values fit each other and the queries, whose heads are a multiple of theirs. */
void require_attention(Op *op, Heads query, Heads key, Heads value);
/* The length of a cache that has all else in common with `current`; 0 if it is omitted. */
Size cache_length(Op *op, int index, Heads current);
/* The same for a cache of keys and, in the next operand, one of values. */
Size caches_length(Op *op, int index, Heads key, Heads value);
/* Sets outputs 1 and 2 to the caches at their new length. */
void set_caches(Op *op, Heads key, Heads value, Size length);
#define TABLES_ALIKE "the tables of sines and cosines must have the same shape"
#define POSITIONS_COVERED "the tables must have a row for each position"
/* Tables of cosines and, in the next operand, sines: [rows, at most width/2]. Gives the rows. */
Size rotary_table_rows(Op *op, int index, Size width);

/* The multiply-adds of so many elements of queries against so many new keys, and those in the cache. */
Quantity attention_cost(Arena *arena, const Site *site, Quantity queries, Quantity keys);
/* For Meaning.multiply_adds, where the queries, keys and values are the first operands, or all in the first.
 */
Quantity multi_head_cost(Arena *arena, const Site *site);

/* Infers a subgraph from the types that its inputs declare, if the node has it. */
void run_declared_subgraph(Op *op, const char *name);

#endif
