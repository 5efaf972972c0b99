/* Reading constants in every encoding and place. */
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file/data.h"
#include "file/fields.h"
#include "tests/file/files.h"

static const Data *first_data(const View *view)
{
    return view_tensor(view, 0)->data;
}

static const char *values_of(Arena *arena, const Model *model)
{
    const Data *data = model->tensors.items[0].data;
    const double *reals = data_reals(arena, model, data);
    Text text = {.arena = arena};
    for (int i = 0; reals && i < data->count; i++)
        text_format(&text, "%s%.10g", i ? " " : "", isnan(reals[i]) ? NAN : reals[i]);
    return reals ? text_string(&text) : "unreadable";
}

static void every_type_raw_and_typed(void **state)
{
    static const char *const cases[][2] = {
        {"f32{1.5,-2}", "1.5 -2"},
        {"f64{0.1,inf}", "0.1 inf"},
        {"f16{1.5,-65504,5.9604645e-8,inf}", "1.5 -65504 5.960464478e-08 inf"},
        {"bf16{-3.5}", "-3.5"},
        {"i8{-128,127}", "-128 127"},
        {"u8{255}", "255"},
        {"i16{-2}", "-2"},
        {"u16{65535}", "65535"},
        {"i32{-2147483648}", "-2147483648"},
        {"u32{4294967295}", "4294967295"},
        {"i64{-1,300}", "-1 300"},
        {"u64{-1}", "1.844674407e+19"},
        {"bool{1,0}", "1 0"},
        {"i4{-8,7,-1}", "-8 7 -1"},
        {"u4{15,0,9}", "15 0 9"},
        {"i2{-2,1,0,-1,1}", "-2 1 0 -1 1"},
        {"u2{3,2}", "3 2"},
        {"f8e4m3fn{126,127,1,184}", "448 nan 0.001953125 -1"},
        {"f8e4m3fnuz{127,128}", "240 nan"},
        {"f8e5m2{123,124,125}", "57344 inf nan"},
        {"f8e5m2fnuz{127,128}", "57344 nan"},
        {"f4e2m1{7,1,10}", "6 0.5 -1"},
        {"f8e8m0{127,130,255}", "1 8 nan"},
        {"f32[3]{1,2}", "unreadable"},
        {"i64[1]{1,2}", "unreadable"},
        {"f32[2,0]{}", ""},
    };
    Files *files = *state;
    for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
        Model *model =
            model_from_text(arena_format(files->arena, "w = %s%s", i % 2 ? "typed " : "", cases[i / 2][0]));
        assert_string_equal(values_of(files->arena, model), cases[i / 2][1]);
        model_close(model);
    }
}

static const char *values_of_tensor(Files *files, const char *name, Bytes tensor)
{
    Arena *arena = files->arena;
    Bytes model = bytes_field(arena, IN_MODEL_GRAPH, bytes_field(arena, IN_GRAPH_INITIALIZER, tensor));
    return values_of(arena, files_view_bytes(files, name, model)->model);
}

static void unpacked_split_and_complex_payloads(void **state)
{
    Files *files = *state;
    Bytes mixed = LITERAL(files->arena, "\x08\x04\x10\x07"
                                        "\x38\x05"
                                        "\x3a\x02\x06\x07"
                                        "\x38\x08");
    Bytes complex = LITERAL(files->arena, "\x08\x01\x10\x0e"
                                          "\x25\0\0\x40\x40"
                                          "\x25\0\0\x80\x40");
    assert_string_equal(values_of_tensor(files, "mixed", mixed), "5 6 7 8");
    assert_string_equal(values_of_tensor(files, "complex", complex), "5");
}

static void sparse_tensors_read_as_dense(void **state)
{
    Files *files = *state;
    assert_string_equal(
        values_of(files->arena, files_view(files, "a", "w = sparse(1,5) f32[2,3]{7,8}")->model),
        "0 7 0 0 0 8");
    assert_string_equal(values_of(files->arena, files_view(files, "b", "w = sparse(6) f32[2,3]{7}")->model),
                        "unreadable");
    assert_string_equal(values_of(files->arena, files_view(files, "c", "w = sparse(2,1) f32[3]{7,8}")->model),
                        "unreadable");
}

static void reading_goes_on_across_chunks(void **state)
{
    enum { COUNT = 20001, STEP = 777 };
    Files *files = *state;
    Text text = {.arena = files->arena};
    for (int i = 0; i < COUNT; i++)
        text_format(&text, "%s%d", i ? "," : "w = typed i4{", i % 15 - 7);
    text_append(&text, "}");
    const View *view = files_view(files, "m", text_string(&text));
    DataReader *reader = data_open(files->arena, view->model, first_data(view), &files->error);
    int64_t values[STEP];
    int total = 0;
    for (int count; (count = data_read_integers(reader, values, STEP, &files->error)) > 0;)
        for (int i = 0; i < count; i++)
            assert_int_equal(values[i], total++ % 15 - 7);
    assert_int_equal(total, COUNT);
}

static void strings_copies_and_equality(void **state)
{
    Files *files = *state;
    const View *view = files_view(
        files, "m", "s = str{one, \"\"}; a = [1,2]; b = typed i64{1,2}; c = [1,3]; d = f32{1e30,nan}");
    const Model *model = view->model;
    const Data *a = view_tensor(view, 1)->data, *b = view_tensor(view, 2)->data;
    const char *strings[3];
    DataReader *reader = data_open(files->arena, model, first_data(view), &files->error);
    assert_int_equal(data_read_strings(reader, strings, 3, &files->error), 2);
    assert_string_equal(strings[0], "one");
    assert_null(data_integers(files->arena, model, first_data(view)));
    assert_true(data_equal(files->arena, model, a, model, data_in_memory(files->arena, model, b), NULL));
    assert_false(data_equal(files->arena, model, a, model, view_tensor(view, 3)->data, NULL));
    assert_memory_equal(data_integers(files->arena, model, view_tensor(view, 4)->data),
                        ((int64_t[]){INT64_MAX, 0}), 16);
}

static void external_data_stays_inside_the_folder(void **state)
{
    static const char *const cases[][2] = {
        {"\"w.bin\", 1", NULL},
        {"\"./deep/../w.bin\"", "outside"},
        {"\"../secret\"", "outside"},
        {"\"/secret\"", "outside"},
        {"link", "leaves"},
        {"absent", "missing"},
        {"pipe", "not a regular file"},
        {"\"w.bin\", 2", "truncated"},
        {"\"\"", "names no file"},
    };
    Files *files = *state;
    assert_int_equal(mkdir(files_path(files, "in"), 0700), 0);
    test_file_write(files_path(files, "in/w.bin"), "\1\2\3", 3);
    test_file_write(files_path(files, "secret"), "\7\7", 2);
    assert_int_equal(symlink("../secret", files_path(files, "in/link")), 0);
    assert_int_equal(mkfifo(files_path(files, "in/pipe"), 0600), 0);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const View *view = files_view(files, arena_format(files->arena, "in/%d.onnx", i),
                                      arena_format(files->arena, "w = external(%s) u8[2]", cases[i][0]));
        const char *problem = data_external_problem(files->arena, view->model, first_data(view));
        assert_string_equal(values_of(files->arena, view->model), cases[i][1] ? "unreadable" : "2 3");
        if (cases[i][1])
            assert_contains(problem, cases[i][1]);
        else
            assert_null(problem);
    }
}

static void a_download_cache_links_model_and_data_to_one_folder(void **state)
{
    Files *files = *state;
    assert_int_equal(mkdir(files_path(files, "blobs"), 0700) | mkdir(files_path(files, "snapshot"), 0700), 0);
    test_file_write(files_path(files, "blobs/1"), "\4", 1);
    assert_int_equal(symlink("../blobs/1", files_path(files, "snapshot/w.bin")), 0);
    assert_int_equal(symlink("../blobs/2", files_path(files, "snapshot/m.onnx")), 0);
    assert_string_equal(
        values_of(files->arena, files_view(files, "snapshot/m.onnx", "w = external(w.bin) u8[1]")->model),
        "4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILES_TEST(every_type_raw_and_typed),
        FILES_TEST(unpacked_split_and_complex_payloads),
        FILES_TEST(sparse_tensors_read_as_dense),
        FILES_TEST(reading_goes_on_across_chunks),
        FILES_TEST(strings_copies_and_equality),
        FILES_TEST(external_data_stays_inside_the_folder),
        FILES_TEST(a_download_cache_links_model_and_data_to_one_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
