/* The families of rules. Each is defined with RULE_FAMILY in the file of its name, and listed in rules.c. */
#ifndef ONNXED_OPS_FAMILIES_H
#define ONNXED_OPS_FAMILIES_H

#include "infer/rule.h"
#include "ops/meanings.h"

#define ML_DOMAIN "ai.onnx.ml"
#define MICROSOFT_DOMAIN "com.microsoft"
/* What ONNX Runtime writes when it optimises for one processor, or for an accelerator. */
#define BLOCKED_DOMAIN "com.microsoft.nchwc"
#define NHWC_DOMAIN "com.ms.internal.nhwc"

extern const RuleFamily UNARY_RULES;
extern const RuleFamily BINARY_RULES;
extern const RuleFamily RESHAPE_RULES;
extern const RuleFamily SLICE_RULES;
extern const RuleFamily JOIN_RULES;
extern const RuleFamily GATHER_RULES;
extern const RuleFamily SELECT_RULES;
extern const RuleFamily REDUCE_RULES;
extern const RuleFamily GENERATE_RULES;
extern const RuleFamily SEQUENCE_RULES;
extern const RuleFamily BRANCH_RULES;
extern const RuleFamily LOOP_RULES;
extern const RuleFamily SCAN_RULES;
extern const RuleFamily ATTENTION_RULES;
extern const RuleFamily CONVOLUTION_RULES;
extern const RuleFamily EINSUM_RULES;
extern const RuleFamily FUSED_RULES;
extern const RuleFamily IMAGE_RULES;
extern const RuleFamily MATRIX_RULES;
extern const RuleFamily NORMALIZATION_RULES;
extern const RuleFamily PLUGIN_ATTENTION_RULES;
extern const RuleFamily POOL_RULES;
extern const RuleFamily QUANTIZATION_RULES;
extern const RuleFamily RECURRENT_RULES;
extern const RuleFamily RESIZE_RULES;
extern const RuleFamily SIGNAL_RULES;
extern const RuleFamily STRING_RULES;
extern const RuleFamily TRAINING_RULES;
extern const RuleFamily FORERUNNER_RULES;
extern const RuleFamily ML_RULES;
extern const RuleFamily MICROSOFT_ATTENTION_RULES;
extern const RuleFamily MICROSOFT_CONVOLUTION_RULES;
extern const RuleFamily MICROSOFT_DECODING_RULES;
extern const RuleFamily MICROSOFT_FUSED_ATTENTION_RULES;
extern const RuleFamily MICROSOFT_FUSED_RULES;
extern const RuleFamily MICROSOFT_IMAGE_RULES;
extern const RuleFamily MICROSOFT_MATRIX_RULES;
extern const RuleFamily MICROSOFT_NORMALIZATION_RULES;
extern const RuleFamily MICROSOFT_POOL_RULES;
extern const RuleFamily MICROSOFT_QUANTIZATION_RULES;
extern const RuleFamily MICROSOFT_RECURRENT_RULES;
extern const RuleFamily MICROSOFT_SIGNAL_RULES;
extern const RuleFamily MICROSOFT_STRING_RULES;
extern const RuleFamily MICROSOFT_FORERUNNER_RULES;
extern const RuleFamily MICROSOFT_POSITION_RULES;
extern const RuleFamily BLOCKED_CONVOLUTION_RULES;
extern const RuleFamily BLOCKED_IMAGE_RULES;
extern const RuleFamily BLOCKED_POOL_RULES;
extern const RuleFamily BLOCKED_RESIZE_RULES;
extern const RuleFamily NHWC_CONVOLUTION_RULES;
extern const RuleFamily NHWC_IMAGE_RULES;
extern const RuleFamily NHWC_NORMALIZATION_RULES;
extern const RuleFamily NHWC_POOL_RULES;
extern const RuleFamily NHWC_RESIZE_RULES;
extern const RuleFamily PREVIEW_ATTENTION_RULES;
extern const RuleFamily PREVIEW_TRAINING_RULES;

#endif
