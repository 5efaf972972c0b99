/* ai.onnx.ml: classical models and the preparation of their features. */
#include <inttypes.h>

#include "base/limits.h"
#include "ops/families.h"
#include "ops/operand_types.h"
#include "ops/operands.h"

/* The input as [rows, features]; a vector is one row. */
typedef struct {
    Size rows, features;
} Table;

static Table table_of(Op *op, int index, int most_rank)
{
    Shape x = input_of_rank_between(op, index, 1, most_rank);
    if (x.rank == 1)
        return (Table){number(op, 1), x.sizes[0]};
    return (Table){axis(op, x, 0), axis(op, x, 1)};
}

/* The attribute holds `sets` rows of one weight for each feature. */
static void require_features(Op *op, Table x, const char *weights, int64_t sets)
{
    int64_t count = attribute_length(op, weights);
    if (sets < 1 || count % sets != 0)
        malformed(op, "%s has %" PRId64 " entries, which do not make %" PRId64 " equal rows", weights, count,
                  sets);
    equal_because(op, x.features, number(op, count / sets),
                  "the input's features must match the model's weights");
}

/* Sets the type of the labels, and gives how many there are. */
static int64_t class_labels(Op *op, const char *integers)
{
    int64_t strings = attribute_length(op, "classlabels_strings");
    set_output_type(op, 0, strings ? ELEMENT_STRING : ELEMENT_INT64);
    return strings ? strings : attribute_length(op, integers);
}

static void set_classified(Op *op, Table x, int64_t scores)
{
    set_output(op, 0, SHAPE(x.rows));
    set_output(op, 1, SHAPE(x.rows, number(op, scores)));
}

/* [N, F] -> labels [N], scores [N, classes]; one row of weights for two labels gives two scores. */
static void linear_classifier(Op *op)
{
    int64_t labels = class_labels(op, "classlabels_ints"), rows = attribute_length(op, "intercepts");
    Table x = table_of(op, 0, 2);
    required_attribute(op, "coefficients");
    if (rows)
        require_features(op, x, "coefficients", rows);
    set_classified(op, x, rows == 0 || (rows == 1 && labels == 2) ? labels : rows);
}

/* [N, F] -> [N, targets] */
static void linear_regressor(Op *op)
{
    Table x = table_of(op, 0, 2);
    int64_t targets = positive_int(op, "targets", 1);
    require_features(op, x, "coefficients", targets);
    set_output(op, 0, SHAPE(x.rows, number(op, targets)));
}

/* [N, F] -> labels [N], scores [N, classes]; without probabilities, support vectors score each pair of
 * classes. */
static void svm_classifier(Op *op)
{
    int64_t labels = class_labels(op, "classlabels_ints"), classes = labels ? labels : 1, vectors = 0;
    Table x = table_of(op, 0, 2);
    Ints each = attribute_ints(op, "vectors_per_class");
    for (int i = 0; i < each.count; i++)
        if (each.items[i] < 0 || __builtin_add_overflow(vectors, each.items[i], &vectors))
            malformed(op, "vectors_per_class holds %" PRId64 ", which is no count", each.items[i]);
    require_features(op, x, vectors ? "support_vectors" : "coefficients", vectors ? vectors : classes);
    bool pairs = vectors && !attribute_length(op, "prob_a");
    set_classified(op, x, !pairs ? classes : classes > 2 ? classes * (classes - 1) / 2 : 2);
}

/* [N, F] -> [N, 1] */
static void svm_regressor(Op *op)
{
    Table x = table_of(op, 0, 2);
    int64_t vectors = attribute_int(op, "n_supports", 0);
    require_features(op, x, vectors > 0 ? "support_vectors" : "coefficients", vectors > 0 ? vectors : 1);
    set_output(op, 0, SHAPE(x.rows, number(op, 1)));
}

/* The input, which must have each feature that a node names. */
static Table tree_input(Op *op)
{
    if (op_opset(op) >= 3)
        input_of_rank(op, 0, 2);
    Table x = table_of(op, 0, 2);
    Ints features = attribute_ints(op, "nodes_featureids");
    const Attribute *splits = attribute(op, "nodes_splits");
    if (splits && splits->tensors && splits->count == 1)
        require_type_of(op, 0, splits->tensors[0].element, "nodes_splits");

    int64_t last = -1;
    for (int i = 0; i < features.count; i++)
        if (features.items[i] > last)
            last = features.items[i];
    /* The kernel takes a vector to have one feature. */
    if (last > 0)
        input_of_rank(op, 0, 2);
    at_most_because(op, plus_number(op, number(op, last), 1), x.features,
                    "the input must have every feature that the trees test");
    return x;
}

/* [N, F] -> labels [N], scores [N, classes] */
static void tree_classifier(Op *op)
{
    int64_t labels = class_labels(op, "classlabels_int64s");
    set_classified(op, tree_input(op), labels);
}

/* [N, F] -> [N, n_targets] */
static void tree_regressor(Op *op)
{
    Size rows = tree_input(op).rows;
    set_output(op, 0,
               SHAPE(rows, attribute(op, "n_targets") ? number(op, positive_int(op, "n_targets", 0))
                                                      : unknown_size(op)));
}

/* [..., F], indices -> [..., their count]; a vector becomes one row. */
static void array_feature_extractor(Op *op)
{
    Shape x = input_of_rank_between(op, 0, 1, LIMIT_RANK);
    const Size *extremes = input_extremes(op, 1);
    if (extremes)
        at_most_because(op, plus_number(op, extremes[1], 1), axis(op, x, -1),
                        "the input must have every feature that the indices name");
    Size count = element_count(op, input(op, 1));
    set_output(op, 0, x.rank == 1 ? SHAPE(number(op, 1), count) : with_axis(op, x, -1, count));
}

/* [N, F]... -> [N, the sum of inputdimensions]; each input is cut or padded to its entry, and padded to N. */
static void feature_vectorizer(Op *op)
{
    Ints widths = required_ints(op, "inputdimensions");
    if (widths.count != input_count(op))
        malformed(op, "inputdimensions has %d entries for %d operands", widths.count, input_count(op));
    Size rows = table_of(op, 0, LIMIT_RANK).rows, total = number(op, 0);
    for (int i = 0; i < widths.count; i++) {
        Size own = table_of(op, i, LIMIT_RANK).rows;
        at_most_because(op, own, rows, "no operand can have more rows than the first");
        because(op, "all operands must have as many rows");
        expect_equal(op, own, rows);
        total = plus_number(op, total, widths.items[i]);
    }
    set_output(op, 0, SHAPE(rows, total));
}

/* [N, F] -> the same, with one scale and offset, or one for each feature */
static void scaler(Op *op)
{
    Table x = table_of(op, 0, LIMIT_RANK);
    int64_t scales = attribute_length(op, "scale");
    if (scales != attribute_length(op, "offset"))
        malformed(op, "it needs as many scales as offsets");
    if (scales > 1)
        equal_because(op, x.features, number(op, scales),
                      "there must be one scale and offset for each feature");
    like_first_input(op);
}

/* [N, F] -> the same. The kernel takes any number of imputed values, and uses the first unless there are F.
 */
static void imputer(Op *op)
{
    bool floats = attribute_length(op, "imputed_value_floats") > 0;
    if (floats == (attribute_length(op, "imputed_value_int64s") > 0))
        malformed(op, "it needs either imputed_value_floats or imputed_value_int64s");
    ElementType element = input_type(op, 0);
    if (element_name(element) && element_is_float(element) != floats)
        type_conflict(op, "%s is %s, so the node needs imputed_value_%s", input_name(op, 0),
                      element_name(element), floats ? "int64s" : "floats");
    set_output(op, 0, input_of_rank_between(op, 0, 1, LIMIT_RANK));
}

/* [F] or [N, F] -> the same */
static void normalizer(Op *op)
{
    set_output(op, 0, input_of_rank_between(op, 0, 1, 2));
}

/* [...] -> [..., categories] */
static void one_hot_encoder(Op *op)
{
    int64_t integers = attribute_length(op, "cats_int64s"), strings = attribute_length(op, "cats_strings");
    if (!integers == !strings)
        malformed(op, "it needs either cats_int64s or cats_strings");
    set_output(op, 0, join_shapes(op, input(op, 0), SHAPE(number(op, integers + strings))));
}

/* x -> x; strings become integers and integers strings. */
static void category_mapper(Op *op)
{
    if (input_type(op, 0))
        set_output_type(op, 0, input_type(op, 0) == ELEMENT_STRING ? ELEMENT_INT64 : ELEMENT_STRING);
    like_first_input(op);
}

/* The type of whichever of PREFIX_strings, _int64s, _floats and _tensor the node has. */
static ElementType listed_type(Op *op, const char *prefix)
{
    static const struct {
        const char *suffix;
        ElementType element;
    } lists[] = {{"strings", ELEMENT_STRING}, {"int64s", ELEMENT_INT64}, {"floats", ELEMENT_FLOAT32}};
    for (int i = 0; i < COUNT_OF(lists); i++)
        if (attribute_length(op, arena_format(op_arena(op), "%s_%s", prefix, lists[i].suffix)))
            return lists[i].element;
    const Attribute *tensor = attribute(op, arena_format(op_arena(op), "%s_tensor", prefix));
    return tensor && tensor->kind == ATTRIBUTE_TENSOR && tensor->count == 1 ? tensor->tensors[0].element
                                                                            : ELEMENT_UNKNOWN;
}

/* x -> x, from the type of the keys to that of the values */
static void label_encoder(Op *op)
{
    set_output_type(op, 0, listed_type(op, "values"));
    require_type_of(op, 0, listed_type(op, "keys"), "the keys");
    like_first_input(op);
}

/* The type of the input's values. It must be a map with such keys and values. */
static ElementType map_values(Op *op, ElementType keys, TypeSet values)
{
    const Fact *map = input_fact(op, 0);
    if (map->kind != TYPE_MAP && map->kind != TYPE_UNKNOWN)
        type_conflict(op, "the input must be a map");
    require_element_among(op, "each key", map->element, UINT32_C(1) << keys);
    ElementType element = map->contents ? map->contents->item->element : ELEMENT_UNKNOWN;
    require_element_among(op, "each value", element, values);
    return element;
}

/* map -> [1, vocabulary] */
static void dict_vectorizer(Op *op)
{
    bool strings = attribute_length(op, "string_vocabulary") > 0;
    TypeSet values = TYPE_BIT(FLOAT32) | TYPE_BIT(FLOAT64) | (strings ? TYPE_BIT(INT64) : TYPE_BIT(STRING));
    set_output_type(op, 0, map_values(op, strings ? ELEMENT_STRING : ELEMENT_INT64, values));
    int64_t words = attribute_length(op, "string_vocabulary") + attribute_length(op, "int64_vocabulary");
    set_output(op, 0, SHAPE(number(op, 1), number(op, words)));
}

/* map -> [1, its entries], or when sparse [1, max_map] */
static void cast_map(Op *op)
{
    static const ElementType types[] = {ELEMENT_FLOAT32, ELEMENT_STRING, ELEMENT_INT64};
    set_output_type(op, 0,
                    types[attribute_choice(op, "cast_to", CHOICES("TO_FLOAT", "TO_STRING", "TO_INT64"))]);
    map_values(op, ELEMENT_INT64, TYPE_BIT(FLOAT32) | TYPE_BIT(STRING));
    bool sparse = attribute_choice(op, "map_form", CHOICES("DENSE", "SPARSE"));
    set_output(op, 0,
               SHAPE(number(op, 1), sparse ? number(op, positive_int(op, "max_map", 1)) : unknown_size(op)));
}

static Fact *container(Op *op, TypeKind kind, ElementType keys, const Fact *item, Size length)
{
    Contents *contents = NEW(op_arena(op), Contents);
    *contents = (Contents){.item = item, .length = length};
    Fact *fact = new_fact(op, keys, UNKNOWN_SHAPE);
    fact->kind = kind;
    fact->contents = contents;
    return fact;
}

/* [N, classes] -> a sequence of N maps from label to score */
static void zip_map(Op *op)
{
    int64_t strings = attribute_length(op, "classlabels_strings");
    Size labels = number(op, strings ? strings : attribute_length(op, "classlabels_int64s"));
    Table x = table_of(op, 0, 2);
    equal_because(op, x.features, labels, "there must be one score for each label");
    const Fact *map = container(op, TYPE_MAP, strings ? ELEMENT_STRING : ELEMENT_INT64,
                                new_fact(op, ELEMENT_FLOAT32, SCALAR), labels);
    set_output_fact(op, 0, container(op, TYPE_SEQUENCE, ELEMENT_UNKNOWN, map, x.rows));
}

static bool has_several(const Site *site, const char *name)
{
    const Attribute *list = site_attribute(site, name);
    return list && list->count > 1;
}

/* Features are not treated alike if an attribute has a value for each. */
static AxisUse adjusted_axis(const Site *site, int operand, int axis, int rank)
{
    (void)operand;
    bool each = has_several(site, "scale") || has_several(site, "imputed_value_floats") ||
                has_several(site, "imputed_value_int64s");
    return each && (axis > 0 || rank == 1) ? AXIS_UNKNOWN : AXIS_APART;
}

static const Meaning FEATURE_ROWS = {"data:a*c"};
static const Meaning FEATURE_JOINING = {"data:as*s..."};
static const Meaning FEATURE_ADJUSTING = {"data:f*", adjusted_axis};
static const Meaning FEATURE_PICKING = {"data:a*s indices:s*"};
static const Meaning EACH_FEATURE = {"data:a*"};
static const Meaning PACKING = {"data:s*"};

static const Rule RULES[] = {
    {"ArrayFeatureExtractor", 1, "T i64 > T", array_feature_extractor, &FEATURE_PICKING},
    {"Binarizer", 1, "T > T", like_first_input, &EACH_FEATURE},
    {"CastMap", 1, "* > _", cast_map, &PACKING},
    {"CategoryMapper", 1, "T > _", category_mapper, &EACH_FEATURE},
    {"DictVectorizer", 1, "* > _", dict_vectorizer, &PACKING},
    {"FeatureVectorizer", 1, "_... > f32", feature_vectorizer, &FEATURE_JOINING},
    {"Imputer", 1, "T > T", imputer, &FEATURE_ADJUSTING},
    {"LabelEncoder", 1, "T > _", category_mapper, &EACH_FEATURE},
    {"LabelEncoder", 2, "_ > _", label_encoder, &EACH_FEATURE},
    {"LinearClassifier", 1, "T > _ f32", linear_classifier, &FEATURE_ROWS},
    {"LinearRegressor", 1, "T > f32", linear_regressor, &FEATURE_ROWS},
    {"Normalizer", 1, "T > f32", normalizer, &FEATURE_ROWS},
    {"OneHotEncoder", 1, "T > f32", one_hot_encoder, &EACH_FEATURE},
    {"SVMClassifier", 1, "T > _ f32", svm_classifier, &FEATURE_ROWS},
    {"SVMRegressor", 1, "T > f32", svm_regressor, &FEATURE_ROWS},
    {"Scaler", 1, "T > f32", scaler, &FEATURE_ADJUSTING},
    {"TreeEnsemble", 5, "T > T", tree_regressor, &FEATURE_ROWS},
    {"TreeEnsembleClassifier", 1, "T > _ f32", tree_classifier, &FEATURE_ROWS, 5},
    {"TreeEnsembleRegressor", 1, "T > f32", tree_regressor, &FEATURE_ROWS, 5},
    {"ZipMap", 1, "f32 > *", zip_map, &PACKING},
};

RULE_FAMILY(ML_RULES, ML_DOMAIN, "Classical models", RULES);
