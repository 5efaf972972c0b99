/*
 * Compiles only if our declarations are those of onnxruntime_c_api.h, which test_api includes before it.
 * Our three structs get other names while they are defined, so that both versions exist side by side.
 */
#define OrtApi OurApi
#define OrtApiBase OurApiBase
#define OrtCustomOp OurCustomOp
#include "tests/run/custom_op.h"
#undef OrtApi
#undef OrtApiBase
#undef OrtCustomOp

#include "graph/type.h"

#define TYPE_OF(Struct, name) __typeof__(((Struct *)0)->name)
#define SAME_TYPE(name, A, B) _Static_assert(__builtin_types_compatible_p(A, B), "the type of " #name);
#define SAME_PLACE(Struct, name) \
    _Static_assert(offsetof(Our##Struct, name) == offsetof(Ort##Struct, name), "the place of " #name);
#define SAME_VALUE(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), "the value of " #ours);

#define SAME_MEMBER(Struct, Result, name, ...) \
    SAME_PLACE(Struct, name) SAME_TYPE(name, TYPE_OF(Ort##Struct, name), Result (*)(__VA_ARGS__))
#define SAME_FUNCTION(slot, ...) SAME_MEMBER(Api, __VA_ARGS__)
#define SAME_CALLBACK(...) SAME_MEMBER(CustomOp, __VA_ARGS__)
#define SAME_ELEMENT(ours, theirs) SAME_VALUE(ours, ONNX_TENSOR_ELEMENT_DATA_TYPE_##theirs)

/* clang-format off */
RUNTIME_FUNCTIONS(SAME_FUNCTION)
CUSTOM_OP_FUNCTIONS(SAME_CALLBACK)
SAME_PLACE(CustomOp, version)
SAME_TYPE(version, TYPE_OF(OurCustomOp, version), TYPE_OF(OrtCustomOp, version))

/* Where a type mentions a renamed struct, each side is held against the same form. */
SAME_MEMBER(ApiBase, const OrtApi *, GetApi, uint32_t)
SAME_TYPE(GetApi, TYPE_OF(OurApiBase, GetApi), const OurApi *(*)(uint32_t))
SAME_PLACE(ApiBase, GetVersionString)
SAME_TYPE(GetVersionString, TYPE_OF(OurApiBase, GetVersionString), TYPE_OF(OrtApiBase, GetVersionString))
SAME_TYPE(OrtGetApiBase, __typeof__(OrtGetApiBase), const OrtApiBase *(void))
SAME_TYPE(RuntimeEntry, RuntimeEntry, const OurApiBase *(void))

SAME_VALUE(RUNTIME_LOG_FATAL, ORT_LOGGING_LEVEL_FATAL)
SAME_VALUE(RUNTIME_OPTIMIZE_NOTHING, ORT_DISABLE_ALL)
SAME_VALUE(RUNTIME_OPTIMIZE_ALL, ORT_ENABLE_ALL)
SAME_VALUE(RUNTIME_SEQUENCE, ONNX_TYPE_SEQUENCE)
SAME_VALUE(RUNTIME_MAP, ONNX_TYPE_MAP)
SAME_VALUE(RUNTIME_OPERAND_REQUIRED, INPUT_OUTPUT_REQUIRED)

SAME_ELEMENT(ELEMENT_FLOAT32, FLOAT)
SAME_ELEMENT(ELEMENT_FLOAT64, DOUBLE)
SAME_ELEMENT(ELEMENT_FLOAT16, FLOAT16)
SAME_ELEMENT(ELEMENT_BFLOAT16, BFLOAT16)
SAME_ELEMENT(ELEMENT_INT8, INT8)
SAME_ELEMENT(ELEMENT_INT16, INT16)
SAME_ELEMENT(ELEMENT_INT32, INT32)
SAME_ELEMENT(ELEMENT_INT64, INT64)
SAME_ELEMENT(ELEMENT_UINT8, UINT8)
SAME_ELEMENT(ELEMENT_UINT16, UINT16)
SAME_ELEMENT(ELEMENT_UINT32, UINT32)
SAME_ELEMENT(ELEMENT_UINT64, UINT64)
SAME_ELEMENT(ELEMENT_BOOL, BOOL)
SAME_ELEMENT(ELEMENT_STRING, STRING)
SAME_ELEMENT(ELEMENT_COMPLEX64, COMPLEX64)
SAME_ELEMENT(ELEMENT_COMPLEX128, COMPLEX128)
#if ORT_API_VERSION >= 24
SAME_ELEMENT(ELEMENT_FLOAT8E4M3FN, FLOAT8E4M3FN)
SAME_ELEMENT(ELEMENT_FLOAT8E4M3FNUZ, FLOAT8E4M3FNUZ)
SAME_ELEMENT(ELEMENT_FLOAT8E5M2, FLOAT8E5M2)
SAME_ELEMENT(ELEMENT_FLOAT8E5M2FNUZ, FLOAT8E5M2FNUZ)
SAME_ELEMENT(ELEMENT_UINT4, UINT4)
SAME_ELEMENT(ELEMENT_INT4, INT4)
SAME_ELEMENT(ELEMENT_FLOAT4E2M1, FLOAT4E2M1)
SAME_ELEMENT(RUNTIME_UINT2, UINT2)
SAME_ELEMENT(RUNTIME_INT2, INT2)
#endif
/* clang-format on */
