/* Saving a constant. A payload that lies in a file is copied from there, unread. */
#include "file/external.h"
#include "file/payload.h"
#include "file/saver.h"

static const FieldSet PAYLOAD = FIELD(IN_TENSOR_FLOATS) | FIELD(IN_TENSOR_INT32S) | FIELD(IN_TENSOR_STRINGS) |
                                FIELD(IN_TENSOR_INT64S) | FIELD(IN_TENSOR_RAW) | FIELD(IN_TENSOR_DOUBLES) |
                                FIELD(IN_TENSOR_UINT64S) | FIELD(IN_TENSOR_EXTERNAL) |
                                FIELD(IN_TENSOR_LOCATION);

static void save_dims(Saver *saver, uint32_t number, const Data *data)
{
    for (int i = 0; i < data->rank; i++)
        splice_integer(saver->splice, number, data->dims[i]);
}

/* The file to take external data in from, or NULL if it stays outside. */
static const char *embedded_path(const Saver *saver, const Data *data)
{
    return saver->embed ? external_embeddable_path(saver->arena, saver->model, data) : NULL;
}

static void save_raw(Saver *saver, const Data *data, const char *path)
{
    Opened opened = splice_begin(saver->splice, IN_TENSOR_RAW);
    if (path)
        splice_other_file(saver->splice, path, data->offset, payload_size(data));
    else
        splice_bytes(saver->splice, data->bytes, data->length);
    splice_end(saver->splice, opened);
}

static void save_dense(Saver *saver, const Data *data, const char *name, const Data *old)
{
    const char *path = embedded_path(saver, data);
    bool in_memory = data->place == DATA_IN_MEMORY;
    /* New elements take the old tensor's place, and its doc string. */
    Span span = !in_memory ? data->span : old && old->place != DATA_SPARSE ? old->span : (Span){0};
    FieldSet replaced = (name ? FIELD(IN_TENSOR_NAME) : 0) | (data != old ? FIELD(IN_TENSOR_DIMS) : 0) |
                        (in_memory || path ? PAYLOAD | FIELD(IN_TENSOR_ELEMENT) : 0);
    if (!replaced) {
        splice_copy(saver->splice, span);
        return;
    }
    for (Rewrite rewrite = splice_rewrite(saver->splice, span, replaced); splice_next(&rewrite);) {
        if (rewrite.number == IN_TENSOR_DIMS)
            save_dims(saver, rewrite.number, data);
        else if (rewrite.number == IN_TENSOR_ELEMENT)
            splice_integer(saver->splice, rewrite.number, data->element);
        else if (rewrite.number == IN_TENSOR_NAME)
            splice_string(saver->splice, rewrite.number, name);
        else if (rewrite.number == IN_TENSOR_RAW)
            save_raw(saver, data, path);
    }
}

static void save_sparse(Saver *saver, const Data *data, const char *name, const Data *old)
{
    FieldSet replaced =
        FIELD(IN_SPARSE_VALUES) | FIELD(IN_SPARSE_INDICES) | (data != old ? FIELD(IN_SPARSE_DIMS) : 0);
    for (Rewrite rewrite = splice_rewrite(saver->splice, data->span, replaced); splice_next(&rewrite);) {
        const Data *part = rewrite.number == IN_SPARSE_VALUES ? data->values : data->indices;
        if (rewrite.number == IN_SPARSE_DIMS)
            save_dims(saver, rewrite.number, data);
        else if (part->place == DATA_IN_MEMORY || !span_is_new(part->span))
            save_data(saver, rewrite.number, part, part == data->values ? name : NULL,
                      data == old ? part : NULL);
    }
}

void save_data(Saver *saver, uint32_t number, const Data *data, const char *name, const Data *old)
{
    Opened opened = splice_begin(saver->splice, number);
    (data->place == DATA_SPARSE ? save_sparse : save_dense)(saver, data, name, old);
    splice_end(saver->splice, opened);
}
