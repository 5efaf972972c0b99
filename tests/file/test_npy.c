/* Reading .npy files. Those in tests/fuzz/inputs/npy were written by NumPy, most from arange(24). */
#include <math.h>
#include <stdlib.h>

#include "file/data.h"
#include "file/npy.h"
#include "tests/file/files.h"

typedef struct {
    Arena *arena;
    const char *path;
    const Data *data;
} Reading;

static void read_it(void *context)
{
    Reading *reading = context;
    reading->data = npy_read(reading->arena, reading->path);
}

/* NULL, with the cause in files->error, if it is refused. */
static const Data *read_path(Files *files, const char *path)
{
    Reading reading = {files->arena, path};
    guard_run(read_it, &reading, &files->error);
    return reading.data;
}

static const char *numpys(const Files *files, const char *name)
{
    return arena_format(files->arena, "%s/tests/fuzz/inputs/npy/%s", getenv("ONNXED_SOURCE"), name);
}

static const Data *read_bytes(Files *files, Bytes bytes)
{
    const char *path = files_path(files, "a.npy");
    assert_true(file_write_atomically(path, bytes.items, bytes.count, &files->error));
    return read_path(files, path);
}

/* A file of version 1.0 with that header, and the bytes 1 and 2. */
static const Data *read_header(Files *files, const char *header)
{
    size_t length = strlen(header);
    Text text = {.arena = files->arena};
    text_append_bytes(&text, NPY_MAGIC "\1", 8);
    text_append_bytes(&text, (uint8_t[]){length % 256, length / 256}, 2);
    text_format(&text, "%s\1\2", header);
    return read_bytes(files, bytes_of(files->arena, text.items, text.count));
}

static void reads_what_numpy_writes(void **state)
{
    static const struct {
        const char *name;
        ElementType element;
    } cases[] = {{"plain", ELEMENT_FLOAT32},      {"fortran", ELEMENT_INT64},
                 {"big-endian", ELEMENT_FLOAT64}, {"version-2", ELEMENT_FLOAT16},
                 {"version-3", ELEMENT_UINT8},    {"all-at-once", ELEMENT_INT16},
                 {"complex", ELEMENT_COMPLEX64}};
    static const int64_t dims[] = {2, 3, 4};
    Files *files = *state;

    for (int i = 0; i < COUNT_OF(cases); i++) {
        const Data *data = read_path(files, numpys(files, cases[i].name));
        assert_non_null(data);
        assert_int_equal(data->element, cases[i].element);
        assert_int_equal(data->rank, 3);
        assert_memory_equal(data->dims, dims, sizeof dims);
        const double *values = data_reals(files->arena, NULL, data);
        for (int k = 0; k < 24; k++)
            assert_true(fabs(values[k] - k) < 1e-5);
    }
    float parts[2];
    memcpy(parts, read_path(files, numpys(files, "complex"))->bytes + sizeof parts, sizeof parts);
    assert_true(parts[0] == 0.6F && parts[1] == 0.8F);
    const Data *scalar = read_path(files, numpys(files, "scalar")),
               *empty = read_path(files, numpys(files, "empty"));
    assert_true(scalar->element == ELEMENT_BOOL && scalar->rank == 0 && scalar->bytes[0] == 1);
    assert_true(empty->rank == 2 && empty->dims[1] == 3 && empty->count == 0);
}

static void reads_the_headers_of_other_writers(void **state)
{
    static const char *const headers[] = {"{\"shape\":(2,),\"descr\":\"u1\",\"fortran_order\":True}",
                                          "{'descr': '<u1', 'fortran_order': False, 'shape': (1L, 2L), } \n"};

    for (int i = 0; i < COUNT_OF(headers); i++)
        assert_memory_equal(read_header(*state, headers[i])->bytes, "\1\2", 2);
    assert_memory_equal(read_header(*state, "{'descr':'|b1','fortran_order':False,'shape':(2,)}")->bytes,
                        "\1\1", 2);
}

static void assert_refused(const Files *files, const Data *data, const char *cause)
{
    assert_null(data);
    assert_contains(error_message(&files->error), cause);
}

#define SHAPED(shape) "{'descr': '|u1', 'fortran_order': False, 'shape': " shape "}"
#define EIGHT_AXES "1,1,1,1,1,1,1,1,"

static void says_what_is_wrong_with_a_file(void **state)
{
    static const char *const headers[][2] = {
        {SHAPED("(3,)"), "it has 2 of the 3 bytes"},
        {SHAPED("(1,)"), "goes on after its array"},
        {SHAPED("(268435456,)"), "cut short"},
        {SHAPED("(268435457,)"), "more than 268435456 elements"},
        {SHAPED("(4, 4611686018427387904)"), "more than 268435456 elements"},
        {SHAPED("(" EIGHT_AXES EIGHT_AXES EIGHT_AXES EIGHT_AXES EIGHT_AXES EIGHT_AXES EIGHT_AXES EIGHT_AXES
                "2)"),
         "more than 64 axes"},
        {SHAPED("(99999999999999999999,)"), "damaged header"},
        {SHAPED("(-2,)"), "damaged header"},
        {SHAPED("(1 2)"), "damaged header"},
        {SHAPED("(2,), 'more': 1"), "damaged header"},
        {SHAPED("(2,)") "x", "damaged header"},
        {"{'descr': '|u1', 'shape': (2,)}", "damaged header"},
        {"{'descr': '|u1', 'shape': (2,), 'shape': (2,)}", "damaged header"},
        {"{'descr': '<V2', 'fortran_order': False, 'shape': ()}", "elements of type '<V2'"},
    };
    Files *files = *state;

    for (int i = 0; i < COUNT_OF(headers); i++)
        assert_refused(files, read_header(files, headers[i][0]), headers[i][1]);
    assert_refused(files, read_path(files, numpys(files, "strings")), "holds strings");
    assert_refused(files, read_path(files, numpys(files, "records")), "holds records");
    assert_refused(files, read_path(files, numpys(files, "objects")), "holds pickled Python objects");
    assert_refused(files, read_path(files, numpys(files, "absent")), "No such file");
    assert_refused(files, read_path(files, files->folder), "Is a directory");
    assert_refused(files, read_path(files, "/dev/zero"), "no .npy file");
    assert_refused(files, read_bytes(files, LITERAL(files->arena, "PK\3\4")), "such as .npz");
    assert_refused(files, read_bytes(files, LITERAL(files->arena, NPY_MAGIC "\4\0")), "version 4.0");
    assert_refused(files, read_bytes(files, LITERAL(files->arena, NPY_MAGIC "\2\0\xff\xff\xff\xff")),
                   "damaged");
    Bytes whole = test_file_read(files->arena, numpys(files, "all-at-once"));
    for (size_t length = 0; length < whole.count; length++)
        assert_refused(files, read_bytes(files, bytes_of(files->arena, whole.items, length)), "a.npy");
}

int main(void)
{
    const struct CMUnitTest tests[] = {FILES_TEST(reads_what_numpy_writes),
                                       FILES_TEST(reads_the_headers_of_other_writers),
                                       FILES_TEST(says_what_is_wrong_with_a_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
