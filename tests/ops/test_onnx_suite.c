/*
 * ONNX's own operator tests, from Debian's libonnx-testdata. With the outputs' types erased, inference must
 * find no error and give the type and shape of each expected tensor.
 */
#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "file/load.h"
#include "infer/analysis.h"
#include "proto/onnx.pb-c.h"
#include "tests/support/model.h"

#define SUITE "/usr/share/libonnx-testdata/data"

enum { EXIT_SKIPPED = 77, MOST_FROZEN = 16 };

/* Their sizes depend on the contents of large inputs: they may be unknown, but never wrong. */
static const char *const DATA_DEPENDENT[] = {"ImageDecoder",     "NonMaxSuppression", "NonZero",
                                             "StringNormalizer", "StringSplit",       "Unique"};

typedef struct {
    Arena *arena;
    const char *folder;
    ProtobufCAllocator allocator;
    Onnx__ModelProto *proto;
} Case;

static void *allocate(void *arena, size_t size)
{
    return arena_allocate(arena, size, 1);
}

static void keep(void *arena, void *pointer)
{
    (void)arena;
    (void)pointer;
}

static bool is_tensor(const Onnx__ValueInfoProto *value)
{
    return value->type && value->type->tensor_type;
}

static Onnx__TensorProto *read_tensor(Case *test, const char *role, int index)
{
    Bytes bytes = test_file_read(
        test->arena, arena_format(test->arena, "%s/test_data_set_0/%s_%d.pb", test->folder, role, index));
    Onnx__TensorProto *tensor = onnx__tensor_proto__unpack(&test->allocator, bytes.count, bytes.items);
    assert_non_null(tensor);
    return tensor;
}

static bool has_initializer(const Onnx__GraphProto *graph, ProtobufCBinaryData name)
{
    for (size_t i = 0; i < graph->n_initializer; i++)
        if (graph->initializer[i]->name.len == name.len &&
            memcmp(graph->initializer[i]->name.data, name.data, name.len) == 0)
            return true;
    return false;
}

/* Short lists become constants, since shapes may depend on their values. */
static void freeze_small_inputs(Case *test)
{
    Onnx__GraphProto *graph = test->proto->graph;
    Onnx__TensorProto **constants =
        NEW_ARRAY(test->arena, Onnx__TensorProto *, graph->n_initializer + graph->n_input);
    for (size_t i = 0; i < graph->n_initializer; i++)
        constants[i] = graph->initializer[i];
    graph->initializer = constants;

    size_t kept = 0;
    int fed = 0;
    for (size_t i = 0; i < graph->n_input; i++) {
        Onnx__ValueInfoProto *input = graph->input[i];
        if (has_initializer(graph, input->name))
            continue;
        Onnx__TensorProto *tensor = is_tensor(input) ? read_tensor(test, "input", fed) : NULL;
        fed++;
        if (tensor && (tensor->n_dims == 0 || (tensor->n_dims == 1 && tensor->dims[0] <= MOST_FROZEN))) {
            tensor->name = input->name;
            tensor->has_name = true;
            constants[graph->n_initializer++] = tensor;
        } else {
            graph->input[kept++] = input;
        }
    }
    graph->n_input = kept;
}

/* Gives the expected tensor for each output, or NULL for a container. */
static Onnx__TensorProto **erase_outputs(Case *test)
{
    Onnx__GraphProto *graph = test->proto->graph;
    Onnx__TensorProto **expected = NEW_ARRAY(test->arena, Onnx__TensorProto *, graph->n_output);
    for (size_t i = 0; i < graph->n_output; i++) {
        if (is_tensor(graph->output[i]))
            expected[i] = read_tensor(test, "output", i);
        graph->output[i]->type = NULL;
    }
    graph->n_value_info = 0;
    return expected;
}

static bool is_data_dependent(const Model *model)
{
    for (int i = 0; i < model->nodes.count; i++)
        for (int k = 0; k < COUNT_OF(DATA_DEPENDENT); k++)
            if (node_is(&model->nodes.items[i], DATA_DEPENDENT[k]))
                return true;
    return false;
}

static bool fits(const Fact *fact, const Onnx__TensorProto *expected, bool may_be_unknown)
{
    /* Older releases of the suite store bfloat16 as its bits. */
    bool as_bits = fact->element == ELEMENT_BFLOAT16 && expected->data_type == ELEMENT_UINT16;
    if (((int)fact->element != expected->data_type && !as_bits) || fact->shape.rank != (int)expected->n_dims)
        return false;
    for (int i = 0; i < fact->shape.rank; i++) {
        const Dim *dim = fact->shape.sizes[i].dim;
        if (!dim_is(dim, expected->dims[i]) && !(may_be_unknown && !dim_is_constant(dim)))
            return false;
    }
    return true;
}

static void list_problems(Text *out, const Model *model, Onnx__TensorProto *const *expected)
{
    const Analysis *analysis = infer(out->arena, view_create(out->arena, model), NULL);
    for (int i = 0; i < analysis->findings.count; i++)
        if (analysis->findings.items[i].severity == SEVERITY_ERROR)
            text_format(out, "%s\n", analysis->findings.items[i].message);

    ValueInfos outputs = view_scope(analysis->view, MAIN_SCOPE)->outputs;
    for (int i = 0; i < outputs.count; i++) {
        const Fact *fact = analysis_fact(analysis, NULL, outputs.items[i].tensor);
        if (!expected[i] || fits(fact, expected[i], is_data_dependent(model)))
            continue;
        text_format(out, "%s is inferred as ", outputs.items[i].name);
        fact_print(out, fact);
        text_format(out, ", but has type %d and the sizes", expected[i]->data_type);
        for (size_t k = 0; k < expected[i]->n_dims; k++)
            text_format(out, " %jd", (intmax_t)expected[i]->dims[k]);
        text_append(out, "\n");
    }
}

static void run_case(void **context)
{
    Arena *arena = arena_create();
    assert_non_null(arena);
    Case test = {arena, *context, {allocate, keep, arena}};
    Bytes bytes = test_file_read(arena, arena_format(arena, "%s/model.onnx", test.folder));
    test.proto = onnx__model_proto__unpack(&test.allocator, bytes.count, bytes.items);
    assert_non_null(test.proto);
    freeze_small_inputs(&test);
    Onnx__TensorProto **expected = erase_outputs(&test);

    uint8_t *packed = arena_allocate(arena, onnx__model_proto__get_packed_size(test.proto), 1);
    Error error = {0};
    Model *model =
        model_from_bytes(packed, onnx__model_proto__pack(test.proto, packed), "model.onnx", &error);
    assert_non_null(model);
    Text problems = {.arena = arena};
    list_problems(&problems, model, expected);
    assert_string_equal(text_string(&problems), "");
    model_close(model);
    arena_destroy(arena);
}

int main(void)
{
    glob_t folders;
    if (glob(SUITE "/{node,simple,pytorch-*}/test_*", GLOB_BRACE, NULL, &folders) != 0) {
        puts("Skipped: ONNX's operator tests are not in " SUITE ". Install libonnx-testdata to run them.");
        return EXIT_SKIPPED;
    }
    struct CMUnitTest *tests = calloc(folders.gl_pathc, sizeof *tests);
    for (size_t i = 0; tests && i < folders.gl_pathc; i++)
        tests[i] = (struct CMUnitTest){.name = folders.gl_pathv[i] + sizeof SUITE,
                                       .test_func = run_case,
                                       .initial_state = folders.gl_pathv[i]};
    bool passed = tests && _cmocka_run_group_tests("onnx", tests, folders.gl_pathc, NULL, NULL) == 0;
    free(tests);
    globfree(&folders);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
