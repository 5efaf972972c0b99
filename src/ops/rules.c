/* The list of all families, and the search for an operator's row. */
#include <string.h>

#include "ops/families.h"

static const RuleFamily *const FAMILIES[] = {
    &UNARY_RULES,
    &BINARY_RULES,
    &RESHAPE_RULES,
    &SLICE_RULES,
    &JOIN_RULES,
    &GATHER_RULES,
    &SELECT_RULES,
    &REDUCE_RULES,
    &GENERATE_RULES,
    &SEQUENCE_RULES,
    &BRANCH_RULES,
    &LOOP_RULES,
    &SCAN_RULES,
    &ATTENTION_RULES,
    &CONVOLUTION_RULES,
    &EINSUM_RULES,
    &FUSED_RULES,
    &IMAGE_RULES,
    &MATRIX_RULES,
    &NORMALIZATION_RULES,
    &PLUGIN_ATTENTION_RULES,
    &POOL_RULES,
    &QUANTIZATION_RULES,
    &RECURRENT_RULES,
    &RESIZE_RULES,
    &SIGNAL_RULES,
    &STRING_RULES,
    &TRAINING_RULES,
    &FORERUNNER_RULES,
    &ML_RULES,
    &MICROSOFT_ATTENTION_RULES,
    &MICROSOFT_CONVOLUTION_RULES,
    &MICROSOFT_DECODING_RULES,
    &MICROSOFT_FUSED_ATTENTION_RULES,
    &MICROSOFT_FUSED_RULES,
    &MICROSOFT_IMAGE_RULES,
    &MICROSOFT_MATRIX_RULES,
    &MICROSOFT_NORMALIZATION_RULES,
    &MICROSOFT_POOL_RULES,
    &MICROSOFT_QUANTIZATION_RULES,
    &MICROSOFT_RECURRENT_RULES,
    &MICROSOFT_SIGNAL_RULES,
    &MICROSOFT_STRING_RULES,
    &MICROSOFT_FORERUNNER_RULES,
    &MICROSOFT_POSITION_RULES,
    &BLOCKED_CONVOLUTION_RULES,
    &BLOCKED_IMAGE_RULES,
    &BLOCKED_POOL_RULES,
    &BLOCKED_RESIZE_RULES,
    &NHWC_CONVOLUTION_RULES,
    &NHWC_IMAGE_RULES,
    &NHWC_NORMALIZATION_RULES,
    &NHWC_POOL_RULES,
    &NHWC_RESIZE_RULES,
    &PREVIEW_ATTENTION_RULES,
    &PREVIEW_TRAINING_RULES,
    NULL,
};

const RuleFamily *const *rule_families(void)
{
    return FAMILIES;
}

static const Rule *find_in_family(const RuleFamily *family, const char *name, int64_t opset)
{
    const Rule *found = NULL;
    for (const Rule *rule = family->rules; rule < family->rules + family->count; rule++)
        if (rule->name[0] == name[0] && strcmp(rule->name, name) == 0 && (!found || rule->since <= opset))
            found = rule;
    return found;
}

const Rule *rule_find(const char *domain, const char *name, int64_t opset)
{
    for (const RuleFamily *const *family = FAMILIES; *family; family++) {
        const Rule *rule = strcmp((*family)->domain, domain) ? NULL : find_in_family(*family, name, opset);
        if (rule)
            return rule;
    }
    return NULL;
}
