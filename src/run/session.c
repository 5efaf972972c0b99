/* ONNX Runtime's C API, in the child. The process ends with the job, so little is released. */
#include "run/job.h"

#include <float.h>
#include <string.h>

#include "base/escape.h"
#include "run/api.h"

typedef struct {
    Arena *arena;
    const Job *job;
    int pipe;
    const OrtApi *api;
    OrtSession *session;
} Session;

static const OrtApi *open_api(Arena *arena, RuntimeLibrary library, int pipe)
{
    const OrtApiBase *base = library_load(arena, &library);

    say(pipe, SAY_LIBRARY, library.path);
    say(pipe, SAY_VERSION, base->GetVersionString());
    return base->GetApi(RUNTIME_API_VERSION);
}

/* For calls whose failure says nothing about the model. */
static void must(const Session *session, const OrtStatus *status)
{
    if (status)
        guard_fail("ONNX Runtime: %s", session->api->GetErrorMessage(status));
}

/* For calls whose failure is the answer. */
static bool succeeded(const Session *session, const OrtStatus *status)
{
    if (status)
        say(session->pipe, SAY_FAILED, session->api->GetErrorMessage(status));
    return !status;
}

static void register_libraries(const Session *session, OrtSessionOptions *options)
{
    Notes paths = session->job->runner->request->libraries;

    for (int i = 0; i < paths.count; i++) {
        void *library = NULL;
        /* Without a slash, the name would be looked for in the system's folders. */
        const char *path =
            arena_format(session->arena, "%s%s", strchr(paths.items[i], '/') ? "" : "./", paths.items[i]);
        const OrtStatus *status = session->api->RegisterCustomOpsLibrary(options, path, &library);
        if (status)
            guard_fail("cannot register the custom operators of %s: %s", paths.items[i],
                       session->api->GetErrorMessage(status));
    }
}

static bool load(Session *session)
{
    const OrtApi *api = session->api;
    const char *path = write_instrumented_model(session->arena, session->job);
    OrtSessionOptions *options = NULL;
    OrtEnv *environment = NULL;

    must(session, api->CreateEnv(RUNTIME_LOG_FATAL, "onnxed", &environment));
    must(session, api->DisableTelemetryEvents(environment));
    must(session, api->CreateSessionOptions(&options));
    register_libraries(session, options);
    if (!session->job->optimized)
        must(session, api->SetSessionGraphOptimizationLevel(options, RUNTIME_OPTIMIZE_NOTHING));
    return succeeded(session, api->CreateSession(environment, path, options, &session->session));
}

static const struct {
    ElementType element;
    RuntimeEnum number;
} RENUMBERED[] = {
    {ELEMENT_UINT2, RUNTIME_UINT2}, {ELEMENT_INT2, RUNTIME_INT2}, {ELEMENT_FLOAT8E8M0, RUNTIME_FLOAT8E8M0}};

static RuntimeEnum type_in_runtime(ElementType element)
{
    for (int i = 0; i < COUNT_OF(RENUMBERED); i++)
        if (RENUMBERED[i].element == element)
            return RENUMBERED[i].number;
    return element;
}

static ElementType type_in_onnx(RuntimeEnum number)
{
    for (int i = 0; i < COUNT_OF(RENUMBERED); i++)
        if (RENUMBERED[i].number == number)
            return RENUMBERED[i].element;
    return (ElementType)number;
}

static ElementType element_of(const Session *session, const OrtValue *tensor)
{
    RuntimeEnum number = 0;
    OrtTensorTypeAndShapeInfo *info = NULL;

    must(session, session->api->GetTensorTypeAndShape(tensor, &info));
    must(session, session->api->GetTensorElementType(info, &number));
    session->api->ReleaseTensorTypeAndShapeInfo(info);
    return type_in_onnx(number);
}

/* Releases 1.24 and 1.26 report their own numbers for the renumbered types, but take ONNX's here. */
static OrtValue *empty_tensor(const Session *session, const Array *array)
{
    const OrtApi *api = session->api;
    OrtAllocator *allocator = NULL;
    OrtValue *value = NULL;

    must(session, api->GetAllocatorWithDefaultOptions(&allocator));
    if (api->CreateTensorAsOrtValue(allocator, array->dims, array->rank, type_in_runtime(array->element),
                                    &value) ||
        element_of(session, value) != array->element)
        must(session,
             api->CreateTensorAsOrtValue(allocator, array->dims, array->rank, array->element, &value));
    return value;
}

static OrtValue *tensor_of(const Session *session, const Array *array)
{
    const OrtApi *api = session->api;
    OrtValue *value = empty_tensor(session, array);
    void *elements = NULL;

    if (array->element == ELEMENT_STRING) {
        for (int64_t i = 0; i < array->count; i++)
            must(session, api->FillStringTensorElement(value, "a", i));
    } else if (array->count) {
        must(session, api->GetTensorMutableData(value, &elements));
        memcpy(elements, array->bytes, array_size(array));
    }
    return value;
}

static OrtValue *value_of(const Session *session, const Array *array)
{
    const Type *type = view_tensor(session->job->state->view, array->tensor)->declared;
    OrtValue *tensor = tensor_of(session, array), *container = NULL;
    const OrtValue *parts[RUN_SEQUENCE_LENGTH] = {tensor, tensor};
    int64_t key = 1;

    if (type->kind == TYPE_OPTIONAL)
        type = type->inner;
    if (type->kind == TYPE_TENSOR)
        return tensor;
    if (type->kind == TYPE_MAP)
        parts[0] = tensor_of(session, &(Array){NO_ID, type->element, 1, array->dims, 1, (uint8_t *)&key});
    must(session,
         session->api->CreateValue(parts, COUNT_OF(parts),
                                   type->kind == TYPE_MAP ? RUNTIME_MAP : RUNTIME_SEQUENCE, &container));
    return container;
}

/* False for an optional that is empty. */
static bool has_value(const Session *session, const OrtValue *value)
{
    int answer = 0;

    if (value)
        must(session, session->api->HasValue(value, &answer));
    return answer;
}

static Array array_of(const Session *session, OrtValue *value)
{
    const OrtApi *api = session->api;
    OrtTensorTypeAndShapeInfo *info = NULL;
    size_t rank = 0, count = 0;
    int is_tensor = 0;
    void *elements = NULL;

    if (has_value(session, value))
        must(session, api->IsTensor(value, &is_tensor));
    if (!is_tensor)
        return (Array){.rank = UNKNOWN_RANK};
    must(session, api->GetTensorTypeAndShape(value, &info));
    must(session, api->GetTensorShapeElementCount(info, &count));
    must(session, api->GetDimensionsCount(info, &rank));
    int64_t *dims = NEW_ARRAY(session->arena, int64_t, rank);
    must(session, api->GetDimensions(info, dims, rank));
    api->ReleaseTensorTypeAndShapeInfo(info);
    ElementType element = element_of(session, value);
    if (session->job->detail != DETAIL_NONE && element != ELEMENT_STRING)
        must(session, api->GetTensorMutableData(value, &elements));
    Array array = {NO_ID, element, rank, dims, count, elements};
    array_count_not_finite(session->arena, session->job->state->view->model, &array);
    if (session->job->detail != DETAIL_VALUES)
        array.bytes = NULL;
    return array;
}

static Array hashes_of(const Session *session, const OrtValue *value, Array strings)
{
    int64_t *hashes = NEW_ARRAY(session->arena, int64_t, strings.count);

    for (int64_t i = 0; i < strings.count; i++) {
        size_t length = 0;
        must(session, session->api->GetStringTensorElementLength(value, i, &length));
        char *text = NEW_ARRAY(session->arena, char, length + 1);
        must(session, session->api->GetStringTensorElement(value, length, i, text));
        /* As many bits as a double holds exactly. */
        hashes[i] = hash_bytes(text, length) % (UINT64_C(1) << DBL_MANT_DIG);
    }
    return (Array){NO_ID,         ELEMENT_INT64,     strings.rank,    strings.dims,
                   strings.count, (uint8_t *)hashes, .is_label = true};
}

/* See Array.parts. The runtime gives a map as two items, its keys and its values. */
static const Arrays *parts_of(const Session *session, OrtValue *value)
{
    const OrtApi *api = session->api;
    Array array = array_of(session, value);
    Arrays *parts = NEW(session->arena, Arrays);
    OrtAllocator *allocator = NULL;
    RuntimeEnum kind = 0;
    size_t count = 0;

    if (array.rank != UNKNOWN_RANK)
        PUSH(session->arena, *parts,
             array.element == ELEMENT_STRING ? hashes_of(session, value, array) : array);
    if (array.rank != UNKNOWN_RANK || !has_value(session, value))
        return parts;
    must(session, api->GetValueType(value, &kind));
    if (kind != RUNTIME_SEQUENCE && kind != RUNTIME_MAP)
        return NULL;
    must(session, api->GetAllocatorWithDefaultOptions(&allocator));
    must(session, api->GetValueCount(value, &count));
    Arrays *items = NEW_ARRAY(session->arena, Arrays, count);
    for (size_t i = 0; i < count; i++) {
        OrtValue *item = NULL;
        must(session, api->GetValue(value, i, allocator, &item));
        const Arrays *inner = parts_of(session, item);
        if (!inner)
            return NULL;
        items[i] = *inner;
    }
    if (kind == RUNTIME_SEQUENCE) {
        *parts = arrays_stack(session->arena, items, count);
    } else {
        items[0].items[0].is_label = true;
        PUSH(session->arena, *parts, items[0].items[0]);
        PUSH(session->arena, *parts, items[1].items[0]);
    }
    return parts;
}

static const char *name_in_file(const Session *session, TensorId tensor)
{
    Text name = {.arena = session->arena};

    string_to_bytes(&name, view_tensor(session->job->state->view, tensor)->name);
    return text_string(&name);
}

static bool run_once(const Session *session, Arrays feeds)
{
    Ids wanted = session->job->wanted;
    const char **input_names = NEW_ARRAY(session->arena, const char *, feeds.count);
    const char **output_names = NEW_ARRAY(session->arena, const char *, wanted.count);
    const OrtValue **inputs = NEW_ARRAY(session->arena, const OrtValue *, feeds.count);
    OrtValue **outputs = NEW_ARRAY(session->arena, OrtValue *, wanted.count);

    for (int i = 0; i < feeds.count; i++) {
        input_names[i] = name_in_file(session, feeds.items[i].tensor);
        inputs[i] = value_of(session, &feeds.items[i]);
    }
    for (int i = 0; i < wanted.count; i++)
        output_names[i] = name_in_file(session, wanted.items[i]);
    if (!succeeded(session, session->api->Run(session->session, NULL, input_names, inputs, feeds.count,
                                              output_names, wanted.count, outputs)))
        return false;
    for (int i = 0; i < wanted.count; i++) {
        Array array = array_of(session, outputs[i]);
        if (session->job->detail == DETAIL_VALUES &&
            (array.rank == UNKNOWN_RANK || array.element == ELEMENT_STRING))
            array.parts = parts_of(session, outputs[i]);
        say_array(session->pipe, &array);
        session->api->ReleaseValue(outputs[i]);
    }
    return true;
}

void session_serve(Arena *arena, const Job *job, int pipe)
{
    Session session = {arena, job, pipe, open_api(arena, job->runner->library, pipe)};

    if (!load(&session))
        return;
    say(pipe, SAY_LOADED, "");
    for (int i = 0; i < job->feed_count; i++)
        if (!run_once(&session, job->feeds[i]))
            return;
    say(pipe, SAY_DONE, "");
}
