/*
 * The part of ONNX Runtime's C API that onnxed and its tests use, declared here so that building needs
 * nothing of the runtime. tests/run/test_api holds it against the runtime's own header.
 *
 * The library exports one function. It leads to a table of function pointers, to which releases only append,
 * so a function is known by its slot in that table.
 */
#ifndef ONNXED_RUN_API_H
#define ONNXED_RUN_API_H

#include <stddef.h>
#include <stdint.h>

enum {
    /* The oldest that has every slot below, so that any later library will do. */
    RUNTIME_API_VERSION = 10,
    RUNTIME_LOG_FATAL = 4,
    RUNTIME_OPTIMIZE_NOTHING = 0,
    RUNTIME_OPTIMIZE_ALL = 99,
    RUNTIME_SEQUENCE = 2,
    RUNTIME_MAP = 3,
    /* The runtime numbers the element types as ONNX does, but for the order of these three. */
    RUNTIME_UINT2 = 24,
    RUNTIME_INT2 = 25,
    RUNTIME_FLOAT8E8M0 = 26,
};

/* Stands for each of the runtime's enum types. */
typedef unsigned RuntimeEnum;

typedef struct OrtAllocator OrtAllocator;
typedef struct OrtApi OrtApi;
typedef struct OrtCustomOp OrtCustomOp;
typedef struct OrtCustomOpDomain OrtCustomOpDomain;
typedef struct OrtEnv OrtEnv;
typedef struct OrtKernelContext OrtKernelContext;
typedef struct OrtRunOptions OrtRunOptions;
typedef struct OrtSession OrtSession;
typedef struct OrtSessionOptions OrtSessionOptions;
typedef struct OrtStatus OrtStatus;
typedef struct OrtTensorTypeAndShapeInfo OrtTensorTypeAndShapeInfo;
typedef struct OrtTypeInfo OrtTypeInfo;
typedef struct OrtValue OrtValue;

/* Slot, result, name and parameters. A status is NULL for success, and results come last. */
/* clang-format off */
#define RUNTIME_FUNCTIONS(F) \
    F(2, const char *, GetErrorMessage, const OrtStatus *) \
    F(3, OrtStatus *, CreateEnv, RuntimeEnum log_level, const char *log_name, OrtEnv **) \
    F(6, OrtStatus *, DisableTelemetryEvents, const OrtEnv *) \
    F(7, OrtStatus *, CreateSession, const OrtEnv *, const char *path, const OrtSessionOptions *, \
      OrtSession **) \
    F(9, OrtStatus *, Run, OrtSession *, const OrtRunOptions *, const char *const *fed_names, \
      const OrtValue *const *fed, size_t fed_count, const char *const *wanted, size_t wanted_count, \
      OrtValue **) \
    F(10, OrtStatus *, CreateSessionOptions, OrtSessionOptions **) \
    F(23, OrtStatus *, SetSessionGraphOptimizationLevel, OrtSessionOptions *, RuntimeEnum level) \
    F(24, OrtStatus *, SetIntraOpNumThreads, OrtSessionOptions *, int count) \
    F(26, OrtStatus *, CreateCustomOpDomain, const char *name, OrtCustomOpDomain **) \
    F(27, OrtStatus *, CustomOpDomain_Add, OrtCustomOpDomain *, const OrtCustomOp *) \
    F(28, OrtStatus *, AddCustomOpDomain, OrtSessionOptions *, OrtCustomOpDomain *) \
    F(29, OrtStatus *, RegisterCustomOpsLibrary, OrtSessionOptions *, const char *path, void **handle) \
    F(30, OrtStatus *, SessionGetInputCount, const OrtSession *, size_t *) \
    F(31, OrtStatus *, SessionGetOutputCount, const OrtSession *, size_t *) \
    F(33, OrtStatus *, SessionGetInputTypeInfo, const OrtSession *, size_t index, OrtTypeInfo **) \
    F(36, OrtStatus *, SessionGetInputName, const OrtSession *, size_t index, OrtAllocator *, char **) \
    F(37, OrtStatus *, SessionGetOutputName, const OrtSession *, size_t index, OrtAllocator *, char **) \
    F(48, OrtStatus *, CreateTensorAsOrtValue, OrtAllocator *, const int64_t *dims, size_t rank, \
      RuntimeEnum element, OrtValue **) \
    F(50, OrtStatus *, IsTensor, const OrtValue *, int *) \
    F(51, OrtStatus *, GetTensorMutableData, OrtValue *, void **) \
    F(55, OrtStatus *, CastTypeInfoToTensorInfo, const OrtTypeInfo *, const OrtTensorTypeAndShapeInfo **) \
    F(60, OrtStatus *, GetTensorElementType, const OrtTensorTypeAndShapeInfo *, RuntimeEnum *) \
    F(61, OrtStatus *, GetDimensionsCount, const OrtTensorTypeAndShapeInfo *, size_t *) \
    F(62, OrtStatus *, GetDimensions, const OrtTensorTypeAndShapeInfo *, int64_t *dims, size_t room) \
    F(63, OrtStatus *, GetSymbolicDimensions, const OrtTensorTypeAndShapeInfo *, const char **names, \
      size_t room) \
    F(64, OrtStatus *, GetTensorShapeElementCount, const OrtTensorTypeAndShapeInfo *, size_t *) \
    F(65, OrtStatus *, GetTensorTypeAndShape, const OrtValue *, OrtTensorTypeAndShapeInfo **) \
    F(67, OrtStatus *, GetValueType, const OrtValue *, RuntimeEnum *) \
    F(76, OrtStatus *, AllocatorFree, OrtAllocator *, void *) \
    F(78, OrtStatus *, GetAllocatorWithDefaultOptions, OrtAllocator **) \
    F(80, OrtStatus *, GetValue, const OrtValue *, int index, OrtAllocator *, OrtValue **) \
    F(81, OrtStatus *, GetValueCount, const OrtValue *, size_t *) \
    F(82, OrtStatus *, CreateValue, const OrtValue *const *parts, size_t count, RuntimeEnum kind, \
      OrtValue **) \
    F(90, OrtStatus *, KernelContext_GetInput, const OrtKernelContext *, size_t index, const OrtValue **) \
    F(91, OrtStatus *, KernelContext_GetOutput, OrtKernelContext *, size_t index, const int64_t *dims, \
      size_t rank, OrtValue **) \
    F(93, void, ReleaseStatus, OrtStatus *) \
    F(95, void, ReleaseSession, OrtSession *) \
    F(96, void, ReleaseValue, OrtValue *) \
    F(98, void, ReleaseTypeInfo, OrtTypeInfo *) \
    F(99, void, ReleaseTensorTypeAndShapeInfo, OrtTensorTypeAndShapeInfo *) \
    F(100, void, ReleaseSessionOptions, OrtSessionOptions *) \
    F(127, OrtStatus *, GetStringTensorElementLength, const OrtValue *, size_t index, size_t *) \
    F(128, OrtStatus *, GetStringTensorElement, const OrtValue *, size_t room, size_t index, void *) \
    F(129, OrtStatus *, FillStringTensorElement, OrtValue *, const char *text, size_t index) \
    F(192, OrtStatus *, HasValue, const OrtValue *, int *)
/* clang-format on */

/* Each function lies behind as many pointers as its slot says, and all are laid over each other. */
#define RUNTIME_SLOT(slot, Result, name, ...)                                  \
    struct {                                                                   \
        void (*before_##name[slot])(void);                                     \
        Result (*name)(__VA_ARGS__); /* NOLINT: a declarator has no more () */ \
    };

struct OrtApi {
    union {
        RUNTIME_FUNCTIONS(RUNTIME_SLOT)
    };
};

typedef struct OrtApiBase {
    const OrtApi *(*GetApi)(uint32_t version); /* NULL if the library is older than that. */
    const char *(*GetVersionString)(void);
} OrtApiBase;

/* The type of OrtGetApiBase, the exported function. */
typedef const OrtApiBase *RuntimeEntry(void);

#endif
