/* Operators on strings and tokens. */
#include "infer/ops/families.h"
#include "infer/ops/operands.h"

/* a, b -> their broadcast */
static void string_concat(Op *op)
{
    set_output(op, 0, broadcast(op, input(op, 0), input(op, 1)));
}

/* [...] -> the parts [..., most], and their counts [...] */
static void string_split(Op *op)
{
    Shape x = input(op, 0);
    set_output(op, 0,
               join_shapes(op, x, SHAPE(shape_fixed_count(x) == 0 ? number(op, 0) : unknown_size(op))));
    set_output(op, 1, x);
}

/* [C] or [1, C] -> the same, less the stop words */
static void string_normalizer(Op *op)
{
    Shape x = input_of_rank_between(op, 0, 1, 2);
    if (x.rank == 2)
        equal_because(op, x.sizes[0], number(op, 1), "it takes only one row of strings");
    set_output(op, 0, attribute_length(op, "stopwords") ? with_axis(op, x, -1, unknown_size(op)) : x);
}

/* [C] or [N, C] -> [grams] or [N, grams] */
static void tf_idf(Op *op)
{
    Shape x = input_of_rank_between(op, 0, 1, 2);
    Ints indexes = required_ints(op, "ngram_indexes");
    int64_t last = -1;
    for (int i = 0; i < indexes.count; i++)
        last = indexes.items[i] > last ? indexes.items[i] : last;
    Size grams = plus_number(op, number(op, last), 1);
    set_output(op, 0, with_axis(op, x, -1, grams));
}

/* [C] or [N, C] -> the same, and an axis for the tokens */
static void tokenizer(Op *op)
{
    set_output(op, 0, join_shapes(op, input_of_rank_between(op, 0, 1, 2), SHAPE(unknown_size(op))));
}

/* x -> x */
static void murmur_hash(Op *op)
{
    set_output_type(op, 0, attribute_int(op, "positive", 1) ? ELEMENT_UINT32 : ELEMENT_INT32);
    like_first_input(op);
}

static const Rule RULES[] = {
    {"RegexFullMatch", 20, "str > bool", ANY_TYPE, like_first_input},
    {"StringConcat", 20, "str str > str", ANY_TYPE, string_concat},
    {"StringNormalizer", 10, "str > str", ANY_TYPE, string_normalizer},
    {"StringSplit", 20, "str > str i64", ANY_TYPE, string_split},
    {"TfIdfVectorizer", 9, "T > f32", TYPE_BIT(STRING) | TYPE_BIT(INT32) | TYPE_BIT(INT64), tf_idf},
};

static const Rule MICROSOFT[] = {
    {"MurmurHash3", 1, "_ > _", ANY_TYPE, murmur_hash},
    {"Tokenizer", 1, "str > str", ANY_TYPE, tokenizer},
};

RULE_FAMILY(STRING_RULES, "", "Strings", RULES);
RULE_FAMILY(MICROSOFT_STRING_RULES, MICROSOFT_DOMAIN, "Strings", MICROSOFT);
