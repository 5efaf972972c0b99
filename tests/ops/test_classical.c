/* Classical models, signals, strings and training. */
#include "tests/ops/cases.h"

/* A TreeEnsemble of one leaf, with all the attributes that it needs but nodes_splits. */
#define ONE_LEAF(splits)                                                                      \
    "opset 21, ai.onnx.ml 5; ai.onnx.ml.TreeEnsemble(f64[N,4], n_targets=2, tree_roots=[0], " \
    "leaf_targetids=[0], "                                                                    \
    "leaf_weights=f64{1}, nodes_featureids=[0], nodes_modes=u8{0}, nodes_trueleafs=[1], "     \
    "nodes_falseleafs=[1], "                                                                  \
    "nodes_truenodeids=[0], nodes_falsenodeids=[0], nodes_splits=" splits ")"

static const RuleCase CASES[] = {
    {"ai.onnx.ml.LinearClassifier(f32[N,F], coefficients=[1.0,2,3,4], intercepts=[0.0,0], "
     "classlabels_strings=[a,b]) -> 2",
     "str[N]; f32[N, 2]", "F == 2"},
    {"ai.onnx.ml.LinearClassifier(f32[2], coefficients=[1.0,2], intercepts=[0.0], classlabels_ints=[0,1]) -> "
     "2",
     "i64[1]; f32[1, 2]"},
    {"ai.onnx.ml.LinearClassifier(f32[N,1], coefficients=[1.0,2], intercepts=[0.0], classlabels_ints=[0,1])",
     "shape-conflict: features"},
    {"ai.onnx.ml.LinearRegressor(f64[N,F], coefficients=[1.0,2,3,4,5,6], targets=2)", "f32[N, 2]", "F == 3"},
    {"ai.onnx.ml.LinearRegressor(f32[N,F], coefficients=[1.0,2,3], targets=2)",
     "malformed-graph: equal rows"},
    {"ai.onnx.ml.SVMClassifier(f32[N,1], support_vectors=[1.0,2,3,4], vectors_per_class=[1,1,1,1], "
     "classlabels_ints=[0,1,2,3]) -> 2",
     "i64[N]; f32[N, 6]"},
    {"ai.onnx.ml.SVMClassifier(f32[N,1], support_vectors=[1.0,2,3,4], vectors_per_class=[1,1,1,1], "
     "classlabels_ints=[0,1,2,3], prob_a=[1.0]) -> 2",
     "i64[N]; f32[N, 4]"},
    {"ai.onnx.ml.SVMRegressor(f32[N,F], support_vectors=[1.0,2,3,4], n_supports=2)", "f32[N, 1]", "F == 2"},
    {"ai.onnx.ml.TreeEnsembleClassifier(f32[N,F], nodes_featureids=[4,0,0], classlabels_int64s=[0,1,2]) -> 2",
     "i64[N]; f32[N, 3]", "5 <= F"},
    {"ai.onnx.ml.TreeEnsembleRegressor(f32[N,4], nodes_featureids=[0,4,0], n_targets=1)",
     "shape-conflict: every feature"},
    {"ai.onnx.ml.TreeEnsembleRegressor(f32[4], nodes_featureids=[0], n_targets=1)", "shape-conflict: rank 2"},
    {ONE_LEAF("f64{1}"), "f64[N, 2]"},
    {"opset 21, ai.onnx.ml 1; ai.onnx.ml.TreeEnsembleClassifier(f32[4], nodes_featureids=[1], "
     "classlabels_int64s=[0,1])",
     "shape-conflict: rank 2"},
    {"opset 21, ai.onnx.ml 1; ai.onnx.ml.TreeEnsembleRegressor(f32[4], nodes_featureids=[0], n_targets=1)",
     "f32[1, 1]"},
    {ONE_LEAF("f32{1}"), "type-conflict: type of nodes_splits"},
    {"ai.onnx.ml.ArrayFeatureExtractor(f32[N,F], [0,3])", "f32[N, 2]", "4 <= F"},
    {"ai.onnx.ml.ArrayFeatureExtractor(str[2], i64[N,1])", "str[1, N]"},
    {"ai.onnx.ml.FeatureVectorizer(i64[N,2], i64[N,5], inputdimensions=[2,3])", "f32[N, 5]"},
    {"ai.onnx.ml.FeatureVectorizer(f32[N,2], i64[N,3], inputdimensions=[2,3])",
     "type-conflict: in0 is float32 and in1 is int64"},
    {"ai.onnx.ml.FeatureVectorizer(f16[N,2], inputdimensions=[2])",
     "type-conflict: must be float32, int32, int64 or float64"},
    {"ai.onnx.ml.FeatureVectorizer(f32[2,2], f32[3,2], inputdimensions=[2,2])", "shape-conflict: more rows"},
    {"ai.onnx.ml.Imputer(f32[N,F], imputed_value_floats=[1.0,2])", "f32[N, F]", ""},
    {"ai.onnx.ml.Imputer(i64[N], imputed_value_int64s=[1])", "i64[N]"},
    {"ai.onnx.ml.Imputer(f32[], imputed_value_floats=[1.0])", "shape-conflict: rank"},
    {"ai.onnx.ml.Imputer(f32[N], imputed_value_int64s=[1])", "type-conflict: needs imputed_value_floats"},
    {"ai.onnx.ml.Imputer(i64[N], imputed_value_floats=[1.0])", "type-conflict: needs imputed_value_int64s"},
    {"ai.onnx.ml.Imputer(f32[N])", "malformed-graph: either"},
    {"ai.onnx.ml.Imputer(f32[N], imputed_value_floats=[1.0], imputed_value_int64s=[1])",
     "malformed-graph: either"},
    {"ai.onnx.ml.Scaler(i64[N,F], scale=[1.0,2], offset=[0.0,0])", "f32[N, F]", "F == 2"},
    {"ai.onnx.ml.Scaler(f32[N,2], scale=[1.0,2], offset=[0.0])", "malformed-graph: as many scales"},
    {"ai.onnx.ml.Normalizer(f32[N,2,2])", "shape-conflict: at most rank 2"},
    {"ai.onnx.ml.OneHotEncoder(i64[N,1], cats_int64s=[1,2,3])", "f32[N, 1, 3]"},
    {"ai.onnx.ml.CategoryMapper(str[N])", "i64[N]"},
    {"ai.onnx.ml.LabelEncoder(f32[N], keys_floats=[1.0], values_strings=[a])", "str[N]"},
    {"opset 21, ai.onnx.ml 4; ai.onnx.ml.LabelEncoder(str[N], keys_strings=[a], values_tensor=i16{1})",
     "i16[N]"},
    {"ai.onnx.ml.LabelEncoder(i64[N], keys_strings=[a], values_floats=[1.0])", "type-conflict: keys"},
    {"ai.onnx.ml.DictVectorizer(map<str,f64[]>, string_vocabulary=[a,b,c])", "f64[1, 3]"},
    {"ai.onnx.ml.DictVectorizer(f32[3], string_vocabulary=[a])", "type-conflict: map"},
    {"ai.onnx.ml.DictVectorizer(map<i64,f32[]>, string_vocabulary=[a])", "type-conflict: each key is int64"},
    {"ai.onnx.ml.DictVectorizer(map<i64,i64[]>, int64_vocabulary=[1])", "type-conflict: each value is int64"},
    {"ai.onnx.ml.DictVectorizer(map<i64,str[]>, int64_vocabulary=[1])", "str[1, 1]"},
    {"ai.onnx.ml.CastMap(map<str,f32[]>)", "type-conflict: each key is string"},
    {"ai.onnx.ml.CastMap(map<i64,f64[]>)", "type-conflict: each value is float64"},
    {"ai.onnx.ml.CastMap(map<i64,f32[]>, cast_to=TO_INT64, map_form=SPARSE, max_map=7)", "i64[1, 7]"},
    {"ai.onnx.ml.ZipMap(f32[N,C], classlabels_strings=[a,b])", "seq<map<str, f32[]>>", "C == 2"},

    {"DFT(f32[B,L,1], onesided=1)", "f32[B, L//2 + 1, 2]"},
    {"DFT(f32[B,L,2], onesided=1, inverse=1)", "f32[B, 2*L - 2, 1]"},
    {"DFT(f32[B,H,W,2], 16, 1)", "f32[B, 16, W, 2]"},
    {"opset 17; DFT(f32[B,H,W,1], onesided=1)", "f32[B, H//2 + 1, W, 2]"},
    {"DFT(f32[B,L,1], _, i64[])", "f32[B, L, 2]"},
    {"DFT(f32[8,2])", "f32"},
    {"DFT(f32[B,L,3])", "shape-conflict: last axis"},
    {"STFT(f32[B,L,1], 4, f32[16])", "f32[B, L//4 - 3, 9, 2]", "16 <= L, 0 <= L//4 - 3"},
    {"STFT(f32[B,64], 4, _, 16, onesided=0)", "f32[B, 13, 16, 2]"},
    {"STFT(f32[B,64,1], 4, f32[8], 16)", "shape-conflict: as long as a frame"},
    {"STFT(f32[B,64,1], 0, _, 16)", "shape-conflict: at least 1"},
    {"HannWindow(400, output_datatype=f64)", "f64[400]"},
    {"MelWeightMatrix(80, 400, 16000, 0.0, 8000.0)", "f32[201, 80]"},
    {"com.microsoft.Irfft(com.microsoft.Rfft(f32[B,16], signal_ndim=1), signal_ndim=1)", "f32[B, 16]"},

    {"StringConcat(str[N,1], str[3])", "str[N, 3]"},
    {"StringSplit(str[N]) -> 2", "str[N, ?]; i64[N]"},
    {"StringSplit(str{\" a  b \", \"c\"})", "str[2, 2]"},
    {"StringSplit(str{\"a--b-\", \"\"}, delimiter=\"-\")", "str[2, 4]"},
    {"StringSplit(str{\"a b c d\"}, maxsplit=2)", "str[1, 3]"},
    {"StringNormalizer(str[1,C])", "str[1, C]"},
    {"StringNormalizer(str[C], stopwords=[a])", "str[?]"},
    {"StringNormalizer(str{\"A\", \"b\", \"c\"}, stopwords=[a])", "str[2]"},
    {"StringNormalizer(str{\"a\", \"a\"}, stopwords=[a], is_case_sensitive=1)", "str[1]"},
    {"TfIdfVectorizer(i64[N,C], ngram_indexes=[0,6,2], mode=TF, min_gram_length=1, max_gram_length=1, "
     "max_skip_count=0, ngram_counts=[0])",
     "f32[N, 7]"},
    {"com.microsoft.Tokenizer(str[N])", "str[N, ?]"},
    {"com.microsoft.Tokenizer(str[0])", "str[0]"},
    {"com.microsoft.MurmurHash3(str[N], positive=0)", "i32[N]"},

    {"SoftmaxCrossEntropyLoss(f32[N,C,D], i64[M,D], reduction=none) -> 2", "f32[N, D]; f32[N, C, D]",
     "M == N"},
    {"NegativeLogLikelihoodLoss(f32[N,3], i64[N], f32[3])", "f32[]"},
    {"NegativeLogLikelihoodLoss(f32[N,3], i64[N], f32[4])", "shape-conflict: each class"},
    {"ai.onnx.preview.training.Adagrad(1.0, 0, f32[A], f32[B], f32[A], f32[B], f32[A], f32[B]) -> 4",
     "f32[A]; f32[B]; f32[A]; f32[B]"},
    {"ai.onnx.preview.training.Adam(1.0, 0, f32[A], f32[A], f32[A]) -> 3", "malformed-graph: 4 operands"},
    {"ai.onnx.preview.training.Gradient(f32[A], f64[B], xs=[a,b], y=c) -> 2", "f32[A]; f64[B]"},
};

RULE_CASES_MAIN(CASES)
