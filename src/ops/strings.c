/* Operators on strings and tokens. */
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "file/data.h"
#include "infer/engine.h"
#include "ops/families.h"
#include "ops/operands.h"

typedef struct {
    int count; /* -1 if they are not known. */
    const char **items;
} Strings;

/* The first operand, if it is a small constant in ASCII: beyond that, case and spaces depend on the locale.
 */
static Strings constant_strings(Op *op)
{
    const Data *data = input_fact(op, 0)->data;
    if (!data || data->count < 1 || data->count > LIMIT_KNOWN_VALUES)
        return (Strings){-1, NULL};
    Error error = {0};
    Strings strings = {-1, NEW_ARRAY(op_arena(op), const char *, data->count)};
    DataReader *reader = data_open(op_arena(op), op->engine->view->model, data, &error);
    if (reader && data_read_strings(reader, strings.items, data->count, &error) == data->count)
        strings.count = data->count;
    error_clear(&error);
    for (int i = 0; i < strings.count; i++)
        for (const char *at = strings.items[i]; *at; at++)
            if (*at < ' ' || *at > '~')
                return (Strings){-1, NULL};
    return strings;
}

/* Without a delimiter, the parts are the words between runs of spaces. */
static int64_t count_parts(const char *string, const char *delimiter)
{
    int64_t parts = 0;
    if (!*delimiter) {
        for (const char *at = string; *at; at++)
            parts += *at != ' ' && (at == string || at[-1] == ' ');
        return parts;
    }
    for (const char *at = string; (at = strstr(at, delimiter)); at += strlen(delimiter))
        parts++;
    return *string ? parts + 1 : 0;
}

static Size most_parts(Op *op)
{
    Strings strings = constant_strings(op);
    int64_t splits = attribute_int(op, "maxsplit", INT64_MAX), most = 0;
    if (splits < 0 || (strings.count < 0 && shape_fixed_count(input(op, 0)) != 0))
        return unknown_size(op);
    for (int i = 0; i < strings.count; i++) {
        int64_t parts = count_parts(strings.items[i], attribute_string(op, "delimiter", ""));
        most = parts > most ? parts : most;
    }
    return number(op, most > splits ? splits + 1 : most);
}

/* If no string is left, an empty one takes their place. */
static Size without_stop_words(Op *op, const Attribute *stop_words)
{
    Strings strings = constant_strings(op);
    if (strings.count < 0 || stop_words->kind != ATTRIBUTE_STRINGS)
        return unknown_between(op, (Bounds){1, INT64_MAX});
    int (*compare)(const char *, const char *) =
        attribute_flag(op, "is_case_sensitive") ? strcmp : strcasecmp;
    int kept = 0;
    for (int i = 0; i < strings.count; i++) {
        bool stopped = false;
        for (int k = 0; k < stop_words->count && !stopped; k++)
            stopped = compare(strings.items[i], stop_words->strings[k]) == 0;
        kept += !stopped;
    }
    return number(op, kept ? kept : 1);
}

/* a, b -> their broadcast */
static void string_concat(Op *op)
{
    set_output(op, 0, broadcast(op, input(op, 0), input(op, 1)));
}

/* [...] -> the parts [..., most], and their counts [...] */
static void string_split(Op *op)
{
    Shape x = input(op, 0);
    set_output(op, 0, join_shapes(op, x, SHAPE(most_parts(op))));
    set_output(op, 1, x);
}

/* [C] or [1, C] -> the same, less the stop words */
static void string_normalizer(Op *op)
{
    Shape x = input_of_rank_between(op, 0, 1, 2);
    if (x.rank == 2)
        equal_because(op, x.sizes[0], number(op, 1), "it takes only one row of strings");
    if (attribute_length(op, "stopwords"))
        x = with_axis(op, x, -1, without_stop_words(op, attribute(op, "stopwords")));
    set_output(op, 0, x);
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

/* [C] or [N, C] -> the same, and an axis for the tokens unless C is 0 */
static void tokenizer(Op *op)
{
    Shape x = input_of_rank_between(op, 0, 1, 2);
    bool empty = x.rank == 1 && size_is(x.sizes[0], 0);
    set_output(op, 0, empty ? x : join_shapes(op, x, SHAPE(unknown_size(op))));
}

/* x -> x */
static void murmur_hash(Op *op)
{
    set_output_type(op, 0, attribute_int(op, "positive", 1) ? ELEMENT_UINT32 : ELEMENT_INT32);
    like_first_input(op);
}

static const Meaning EACH_STRING = {"data:a*"};

static const Rule RULES[] = {
    {"RegexFullMatch", 20, "str > bool", like_first_input, &ELEMENTWISE},
    {"StringConcat", 20, "str str > str", string_concat, &ELEMENTWISE},
    {"StringNormalizer", 10, "str > str", string_normalizer, &COMBINATION},
    {"StringSplit", 20, "str > str i64", string_split, &EACH_STRING},
    {"TfIdfVectorizer", 9, "T > f32", tf_idf, &ROWWISE},
};

static const Rule MICROSOFT[] = {
    {"MurmurHash3", 1, "_ > _", murmur_hash, &ELEMENTWISE},
    {"Tokenizer", 1, "str > str", tokenizer, &EACH_STRING},
};

RULE_FAMILY(STRING_RULES, "", "Strings", RULES);
RULE_FAMILY(MICROSOFT_STRING_RULES, MICROSOFT_DOMAIN, "Strings", MICROSOFT);
