/* A library of custom operators for ONNX Runtime, with one: vendor.Twice doubles floats. */
#include <stdlib.h>

#include "graph/type.h"
#include "tests/run/custom_op.h"

enum { MOST_AXES = 8 };

static const OrtApi *api;

static void must(const OrtStatus *status)
{
    if (status)
        abort();
}

static void compute(void *kernel, OrtKernelContext *context)
{
    const OrtValue *input = NULL;
    OrtValue *output = NULL;
    OrtTensorTypeAndShapeInfo *info = NULL;
    int64_t dims[MOST_AXES];
    size_t rank = 0, count = 0;
    void *from = NULL, *to = NULL;

    (void)kernel;
    must(api->KernelContext_GetInput(context, 0, &input));
    must(api->GetTensorTypeAndShape(input, &info));
    must(api->GetDimensionsCount(info, &rank));
    must(api->GetDimensions(info, dims, MOST_AXES));
    must(api->GetTensorShapeElementCount(info, &count));
    must(api->KernelContext_GetOutput(context, 0, dims, rank, &output));
    /* This version of the API reads a tensor only through the function that also writes. */
    union {
        const OrtValue *read;
        OrtValue *written;
    } source = {input};
    must(api->GetTensorMutableData(source.written, &from));
    must(api->GetTensorMutableData(output, &to));
    for (size_t i = 0; i < count; i++)
        ((float *)to)[i] = 2 * ((const float *)from)[i];
}

static void *create_kernel(const OrtCustomOp *op, const OrtApi *runtime, const OrtKernelInfo *info)
{
    (void)op;
    (void)runtime;
    (void)info;
    return malloc(1);
}

static const char *name(const OrtCustomOp *op)
{
    (void)op;
    return "Twice";
}

static const char *provider(const OrtCustomOp *op)
{
    (void)op;
    return "CPUExecutionProvider";
}

static size_t one(const OrtCustomOp *op)
{
    (void)op;
    return 1;
}

static RuntimeEnum floats(const OrtCustomOp *op, size_t index)
{
    (void)op;
    (void)index;
    return ELEMENT_FLOAT32;
}

static RuntimeEnum required(const OrtCustomOp *op, size_t index)
{
    (void)op;
    (void)index;
    return RUNTIME_OPERAND_REQUIRED;
}

OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base);

OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base)
{
    static OrtCustomOp twice = {.version = RUNTIME_API_VERSION,
                                .GetInputCharacteristic = required,
                                .GetOutputCharacteristic = required,
                                .CreateKernel = create_kernel,
                                .GetName = name,
                                .GetExecutionProviderType = provider,
                                .GetInputType = floats,
                                .GetInputTypeCount = one,
                                .GetOutputType = floats,
                                .GetOutputTypeCount = one,
                                .KernelCompute = compute,
                                .KernelDestroy = free};
    OrtCustomOpDomain *domain = NULL;

    api = base->GetApi(RUNTIME_API_VERSION);
    must(api->CreateCustomOpDomain("vendor", &domain));
    must(api->CustomOpDomain_Add(domain, &twice));
    return api->AddCustomOpDomain(options, domain);
}
