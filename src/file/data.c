/* Elements from a stream of bytes. What cannot be read leaves an inner guard, and is returned as a value. */
#include "file/data.h"

#include <string.h>

#include "file/payload.h"
#include "file/source.h"
#include "file/stream.h"

/* A multiple of 8, so that a chunk of any element type is whole bytes. */
enum { CHUNK_ELEMENTS = 8192 };

struct DataReader {
    Arena *arena;
    const Model *model;
    const Data *data;
    Stream *stream;
    uint8_t *chunk;
    int64_t done; /* Elements. */
};

/* One of the arrays is set. */
typedef struct {
    DataReader *reader;
    int64_t count;
    int64_t *integers;
    double *reals;
    const char **strings;
    uint8_t *raw;
} Request;

/* The length of the chunk that begins at the reader's position. */
static size_t chunk_bytes(const DataReader *reader)
{
    int64_t left = reader->data->count - reader->done;
    return ((left < CHUNK_ELEMENTS ? left : CHUNK_ELEMENTS) * element_bits(reader->data->element) + 7) / 8;
}

static void start(void *context)
{
    DataReader *reader = context;
    reader->stream = stream_open(reader->arena, reader->model, reader->data);
    reader->chunk = NEW_ARRAY(reader->arena, uint8_t, chunk_bytes(reader));
}

static void serve(void *context)
{
    const Request *request = context;
    DataReader *reader = request->reader;
    ElementType element = reader->data->element;
    if (!reader->stream)
        start(reader);
    if ((element == ELEMENT_STRING) != (request->strings != NULL))
        guard_fail(request->strings ? "the data holds numbers, not strings"
                                    : "the data holds strings, not numbers");
    if (request->raw) {
        stream_read(reader->stream, request->raw, payload_size(reader->data));
        return;
    }
    for (int64_t i = 0; i < request->count; i++, reader->done++) {
        int index = reader->done % CHUNK_ELEMENTS;
        if (!index)
            stream_read(reader->stream, reader->chunk, chunk_bytes(reader));
        if (request->strings)
            request->strings[i] = stream_read_string(reader->stream, reader->arena);
        else if (request->integers)
            request->integers[i] = payload_integer(element, reader->chunk, index);
        else
            request->reals[i] = payload_real(element, reader->chunk, index);
    }
}

DataReader *data_open(Arena *arena, const Model *model, const Data *data, Error *error)
{
    DataReader *reader = NEW(arena, DataReader);
    *reader = (DataReader){.arena = arena, .model = model, .data = data};
    return guard_run(start, reader, error) ? reader : NULL;
}

static void seek(void *context)
{
    const Request *request = context;
    DataReader *reader = request->reader;
    int bits = element_bits(reader->data->element);
    if (bits) {
        reader->done = request->count - request->count % CHUNK_ELEMENTS;
        stream_skip(reader->stream, reader->done / 8 * bits);
        if (reader->done < request->count)
            stream_read(reader->stream, reader->chunk, chunk_bytes(reader));
    }
    for (int64_t i = 0; !bits && i < request->count; i++)
        stream_read_string(reader->stream, reader->arena);
    reader->done = request->count;
}

bool data_seek(DataReader *reader, int64_t first, Error *error)
{
    return guard_run(seek, &(Request){reader, first}, error);
}

static int read_some(Request request, Error *error)
{
    int64_t left = request.reader->data->count - request.reader->done;
    request.count = left < request.count ? left : request.count;
    return !request.count || guard_run(serve, &request, error) ? request.count : -1;
}

int data_read_integers(DataReader *reader, int64_t *out, int capacity, Error *error)
{
    return read_some((Request){reader, capacity, .integers = out}, error);
}

int data_read_reals(DataReader *reader, double *out, int capacity, Error *error)
{
    return read_some((Request){reader, capacity, .reals = out}, error);
}

int data_read_strings(DataReader *reader, const char **out, int capacity, Error *error)
{
    return read_some((Request){reader, capacity, .strings = out}, error);
}

/* False if the data cannot be read. Lack of memory and cancelling are not the data's fault, and pass on. */
static bool attempt(void (*work)(void *context), void *context)
{
    Error error = {0};
    bool done = guard_run(work, context, &error);
    if (!done && (!error.message || error.cancelled))
        guard_pass_on(&error);
    error_clear(&error);
    return done;
}

const int64_t *data_integers(Arena *arena, const Model *model, const Data *data)
{
    if (data->count < 0)
        return NULL;
    DataReader reader = {arena, model, data};
    Request request = {&reader, data->count, .integers = NEW_ARRAY(arena, int64_t, data->count)};
    return attempt(serve, &request) ? request.integers : NULL;
}

const double *data_reals(Arena *arena, const Model *model, const Data *data)
{
    if (data->count < 0)
        return NULL;
    DataReader reader = {arena, model, data};
    Request request = {&reader, data->count, .reals = NEW_ARRAY(arena, double, data->count)};
    return attempt(serve, &request) ? request.reals : NULL;
}

const Data *data_in_memory(Arena *arena, const Model *model, const Data *data)
{
    DataReader reader = {arena, model, data};
    if (payload_size(data) < 0 || !attempt(start, &reader))
        return NULL;
    Request request = {&reader, .raw = NEW_ARRAY(arena, uint8_t, payload_size(data))};
    if (!attempt(serve, &request))
        return NULL;
    Data *copy = NEW(arena, Data);
    *copy = (Data){DATA_IN_MEMORY, data->element, data->rank, data->dims, data->count};
    copy->length = payload_size(data);
    copy->bytes = request.raw;
    return copy;
}

const Type *data_type(Arena *arena, const Data *data)
{
    DeclaredDim *dims = NEW_ARRAY(arena, DeclaredDim, data->rank);
    Type type = {TYPE_TENSOR, data->element, data->rank, dims};
    for (int i = 0; i < data->rank; i++)
        dims[i] = (DeclaredDim){DECLARED_FIXED, data->dims[i]};
    return COPY_ARRAY(arena, Type, &type, 1);
}

typedef struct {
    DataReader a, b;
    const Progress *progress;
    bool equal;
} Comparison;

static void compare(void *context)
{
    Comparison *comparison = context;
    DataReader *a = &comparison->a, *b = &comparison->b;
    bool strings = a->data->element == ELEMENT_STRING;
    start(a);
    start(b);
    for (; comparison->equal && a->done < a->data->count; a->done += strings ? 1 : CHUNK_ELEMENTS) {
        progress_report(comparison->progress, a->done, a->data->count);
        stream_read(a->stream, a->chunk, chunk_bytes(a));
        stream_read(b->stream, b->chunk, chunk_bytes(a));
        comparison->equal = strings ? strcmp(stream_read_string(a->stream, a->arena),
                                             stream_read_string(b->stream, b->arena)) == 0
                                    : memcmp(a->chunk, b->chunk, chunk_bytes(a)) == 0;
    }
}

bool data_equal(Arena *arena, const Model *a_model, const Data *a, const Model *b_model, const Data *b,
                const Progress *progress)
{
    if (a->element != b->element || a->rank != b->rank ||
        (a->rank && memcmp(a->dims, b->dims, a->rank * sizeof *a->dims) != 0))
        return false;
    Arena *scratch = arena_child(arena);
    Comparison comparison = {{scratch, a_model, a}, {scratch, b_model, b}, progress, true};
    bool equal = attempt(compare, &comparison) && comparison.equal;
    arena_destroy(scratch);
    return equal;
}

MissingDataList data_find_missing(Arena *arena, const View *view)
{
    MissingDataList missing = {0};
    Map listed = {.arena = arena};
    bool has_data_files = view->model->source->data_files.entries.count;
    for (TensorId id = 0; has_data_files && id < view->tensors.count; id++) {
        const Data *data = view_tensor(view, id)->removed ? NULL : view_constant(view, id);
        if (!data || data->place != DATA_EXTERNAL || map_get(&listed, data->location) != MAP_ABSENT)
            continue;
        const char *problem = data_external_problem(arena, view->model, data);
        if (!problem)
            continue;
        map_put(&listed, data->location, 1);
        const char *name = view_tensor(view, id)->name;
        PUSH(arena, missing,
             (MissingData){id, arena_format(arena, "the values of %s cannot be read: %s", name, problem)});
    }
    return missing;
}
