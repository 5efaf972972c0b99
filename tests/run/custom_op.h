/* What ONNX Runtime wants to know of a custom operator, as of the version in run/api.h. */
#ifndef ONNXED_TESTS_RUN_CUSTOM_OP_H
#define ONNXED_TESTS_RUN_CUSTOM_OP_H

#include "run/api.h"

enum { RUNTIME_OPERAND_REQUIRED = 0 };

typedef struct OrtKernelInfo OrtKernelInfo;

/* Result, name and parameters, in their order. */
/* clang-format off */
#define CUSTOM_OP_FUNCTIONS(F) \
    F(void *, CreateKernel, const OrtCustomOp *, const OrtApi *, const OrtKernelInfo *) \
    F(const char *, GetName, const OrtCustomOp *) \
    F(const char *, GetExecutionProviderType, const OrtCustomOp *) \
    F(RuntimeEnum, GetInputType, const OrtCustomOp *, size_t index) \
    F(size_t, GetInputTypeCount, const OrtCustomOp *) \
    F(RuntimeEnum, GetOutputType, const OrtCustomOp *, size_t index) \
    F(size_t, GetOutputTypeCount, const OrtCustomOp *) \
    F(void, KernelCompute, void *kernel, OrtKernelContext *) \
    F(void, KernelDestroy, void *kernel) \
    F(RuntimeEnum, GetInputCharacteristic, const OrtCustomOp *, size_t index) \
    F(RuntimeEnum, GetOutputCharacteristic, const OrtCustomOp *, size_t index)
/* clang-format on */

#define CUSTOM_OP_MEMBER(Result, name, ...) Result (*name)(__VA_ARGS__); /* NOLINT: a declarator */

struct OrtCustomOp {
    uint32_t version;
    CUSTOM_OP_FUNCTIONS(CUSTOM_OP_MEMBER)
};

#endif
