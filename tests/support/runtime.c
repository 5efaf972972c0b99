#include "tests/support/runtime.h"

#include <setjmp.h>

#include <cmocka.h>

#include "file/payload.h"
#include "run/api.h"
#include "tests/support/model.h"

NdArrays runner_random_inputs(const Runner *runner, uint64_t *seed, double low, double high)
{
    NdArrays arrays = {0};
    for (int i = 0; i < runner->inputs.count; i++) {
        const RunnerInput *input = &runner->inputs.items[i];
        for (int axis = 0; axis < input->rank; axis++)
            assert_int_not_equal(input->dims[axis], OPEN_DIM);
        PUSH(runner->arena, arrays, ndarray_zeros(runner->arena, input->element, input->rank, input->dims));
        ndarray_randomize(arrays.items[i], seed, low, high);
    }
    return arrays;
}

Runner *runner_from_text(Arena *arena, const char *text)
{
    const char *folder = test_folder_create(arena), *path = arena_format(arena, "%s/model.onnx", folder);
    model_write_text(path, text);
    Runner *runner = runner_open(arena, path);
    test_folder_remove(folder);
    return runner;
}

/* Made on first use, and kept until the process ends. */
static const OrtApi *api;
static OrtEnv *environment;
static OrtAllocator *allocator;

/* For calls whose failure says nothing about the model. */
static void must(const OrtStatus *status)
{
    if (status)
        fail_msg("ONNX Runtime: %s", api->GetErrorMessage(status));
}

/* For calls whose failure is the answer. */
static bool succeeded(Runner *runner, OrtStatus *status)
{
    runner->error = status ? arena_string(runner->arena, api->GetErrorMessage(status)) : NULL;
    api->ReleaseStatus(status);
    return !runner->error;
}

static void start_runtime(void)
{
    api = runtime_base()->GetApi(RUNTIME_API_VERSION);
    must(api->GetAllocatorWithDefaultOptions(&allocator));
    must(api->CreateEnv(RUNTIME_LOG_FATAL, "test", &environment));
    must(api->DisableTelemetryEvents(environment));
}

/* Moves a name from the runtime's allocator into the arena. */
static const char *take_name(Arena *arena, char *name)
{
    const char *copy = arena_string(arena, name);
    must(api->AllocatorFree(allocator, name));
    return copy;
}

/* All but the name. */
static RunnerInput read_type(Arena *arena, const OrtTensorTypeAndShapeInfo *info)
{
    RuntimeEnum element = 0;
    size_t rank = 0;
    must(api->GetTensorElementType(info, &element));
    must(api->GetDimensionsCount(info, &rank));
    int64_t *dims = NEW_ARRAY(arena, int64_t, rank);
    const char **names = NEW_ARRAY(arena, const char *, rank);
    must(api->GetDimensions(info, dims, rank));
    must(api->GetSymbolicDimensions(info, names, rank));
    for (size_t i = 0; i < rank; i++)
        names[i] = arena_string(arena, names[i]);
    return (RunnerInput){NULL, (ElementType)element, rank, dims, names};
}

static RunnerInput read_input(const Runner *runner, size_t index)
{
    OrtTypeInfo *type = NULL;
    const OrtTensorTypeAndShapeInfo *tensor = NULL;
    char *name = NULL;
    must(api->SessionGetInputTypeInfo(runner->session, index, &type));
    must(api->CastTypeInfoToTensorInfo(type, &tensor));
    assert_non_null(tensor);
    RunnerInput input = read_type(runner->arena, tensor);
    api->ReleaseTypeInfo(type);
    must(api->SessionGetInputName(runner->session, index, allocator, &name));
    input.name = take_name(runner->arena, name);
    return input;
}

Runner *runner_open(Arena *arena, const char *path)
{
    Runner *runner = NEW(arena, Runner);
    OrtSessionOptions *options = NULL;
    size_t inputs = 0, outputs = 0;
    runner->arena = arena;
    if (!environment)
        start_runtime();
    must(api->CreateSessionOptions(&options));
    must(api->SetSessionGraphOptimizationLevel(options, RUNTIME_OPTIMIZE_ALL));
    must(api->SetIntraOpNumThreads(options, 1));
    if (succeeded(runner, api->CreateSession(environment, path, options, &runner->session))) {
        must(api->SessionGetInputCount(runner->session, &inputs));
        must(api->SessionGetOutputCount(runner->session, &outputs));
    }
    api->ReleaseSessionOptions(options);
    for (size_t i = 0; i < inputs; i++)
        PUSH(arena, runner->inputs, read_input(runner, i));
    for (size_t i = 0; i < outputs; i++) {
        char *name = NULL;
        must(api->SessionGetOutputName(runner->session, i, allocator, &name));
        PUSH(arena, runner->outputs, take_name(arena, name));
    }
    return runner;
}

void runner_close(Runner *runner)
{
    api->ReleaseSession(runner->session);
    runner->session = NULL;
}

static void store(ElementType element, void *elements, int64_t index, double value)
{
    int integer_bits = element_is_integer(element) ? element_bits(element) : 0;
    if (element == ELEMENT_FLOAT32)
        ((float *)elements)[index] = value;
    else if (element == ELEMENT_FLOAT64)
        ((double *)elements)[index] = value;
    else if (integer_bits == 8)
        ((uint8_t *)elements)[index] = (int64_t)value;
    else if (integer_bits == 16)
        ((uint16_t *)elements)[index] = (int64_t)value;
    else if (integer_bits == 32)
        ((uint32_t *)elements)[index] = (int64_t)value;
    else if (integer_bits == 64)
        ((uint64_t *)elements)[index] = (int64_t)value;
    else
        fail_msg("a test cannot feed %s", element_name(element));
}

static OrtValue *value_of(NdArray array)
{
    OrtValue *value = NULL;
    void *elements = NULL;
    must(api->CreateTensorAsOrtValue(allocator, array.dims, array.rank, array.element, &value));
    must(api->GetTensorMutableData(value, &elements));
    for (int64_t i = 0; i < array.count; i++)
        store(array.element, elements, i, array.values[i]);
    return value;
}

static NdArray array_of(Arena *arena, OrtValue *value)
{
    OrtTensorTypeAndShapeInfo *info = NULL;
    void *elements = NULL;
    must(api->GetTensorTypeAndShape(value, &info));
    RunnerInput type = read_type(arena, info);
    api->ReleaseTensorTypeAndShapeInfo(info);
    if (!element_is_integer(type.element) &&
        !(element_is_float(type.element) && element_bits(type.element) >= 16))
        fail_msg("a test cannot read %s", element_name(type.element));
    NdArray array = ndarray_zeros(arena, type.element, type.rank, type.dims);
    must(api->GetTensorMutableData(value, &elements));
    for (int64_t i = 0; i < array.count; i++)
        array.values[i] = payload_real(array.element, elements, i);
    return array;
}

NdArrays runner_run(Runner *runner, NdArrays inputs)
{
    Arena *arena = runner->arena;
    NdArrays outputs = {0};
    if (!runner->session)
        return outputs;
    assert_int_equal(inputs.count, runner->inputs.count);
    const char **names = NEW_ARRAY(arena, const char *, inputs.count);
    OrtValue **fed = NEW_ARRAY(arena, OrtValue *, inputs.count);
    OrtValue **made = NEW_ARRAY(arena, OrtValue *, runner->outputs.count);
    for (int i = 0; i < inputs.count; i++) {
        names[i] = runner->inputs.items[i].name;
        fed[i] = value_of(inputs.items[i]);
    }
    bool ran = succeeded(runner, api->Run(runner->session, NULL, names, (const OrtValue *const *)fed,
                                          inputs.count, runner->outputs.items, runner->outputs.count, made));
    for (int i = 0; ran && i < runner->outputs.count; i++) {
        PUSH(arena, outputs, array_of(arena, made[i]));
        api->ReleaseValue(made[i]);
    }
    for (int i = 0; i < inputs.count; i++)
        api->ReleaseValue(fed[i]);
    return outputs;
}
