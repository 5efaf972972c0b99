/* proto/onnx.proto against files that ONNX itself wrote, and the samples against their definitions. */
#include <glob.h>
#include <stdlib.h>

#include "proto/onnx.pb-c.h"
#include "samples/samples.h"
#include "tests/file/files.h"

/* The fields, at any depth, that the schema lacks. */
static int count_unknown(const ProtobufCMessage *message)
{
    int count = message->n_unknown_fields;
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        const ProtobufCMessage *const *items = (const void *)((const char *)message + field->offset);
        size_t length = 1;
        if (field->type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            memcpy(&length, (const char *)message + field->quantifier_offset, sizeof length);
            items = (const void *)*items;
        }
        for (size_t k = 0; k < length; k++)
            count += items[k] ? count_unknown(items[k]) : 0;
    }
    return count;
}

static void the_schema_reads_and_rewrites_onnx_test_models(void **state)
{
    Files *files = *state;
    glob_t found;
    if (glob("/usr/share/libonnx-testdata/data/*/*/model.onnx", 0, NULL, &found) != 0)
        skip();
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Bytes bytes = test_file_read(files->arena, found.gl_pathv[i]);
        Onnx__ModelProto *proto = onnx__model_proto__unpack(NULL, bytes.count, bytes.items);
        assert_non_null(proto);
        assert_int_equal(count_unknown(&proto->base), 0);
        uint8_t *again = NEW_ARRAY(files->arena, uint8_t, onnx__model_proto__get_packed_size(proto));
        assert_int_equal(onnx__model_proto__pack(proto, again), bytes.count);
        assert_memory_equal(again, bytes.items, bytes.count);
        Model *model = model_must_open(found.gl_pathv[i]);
        assert_int_equal(model->scopes.items[MAIN_SCOPE].nodes.count, proto->graph->n_node);
        model_close(model);
        onnx__model_proto__free_unpacked(proto, NULL);
    }
    globfree(&found);
}

static void the_samples_are_what_make_samples_writes(void **state)
{
    Files *files = *state;
    Files source = {files->arena, arena_format(files->arena, "%s/samples", getenv("ONNXED_SOURCE"))};
    for (int i = 0; sample_name(i); i++)
        assert_file_is(&source, sample_name(i), sample_bytes(files->arena, i));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILES_TEST(the_schema_reads_and_rewrites_onnx_test_models),
        FILES_TEST(the_samples_are_what_make_samples_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
