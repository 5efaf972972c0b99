/* Files that are no model get their cause; models from a pipe load. */
#include <sys/wait.h>
#include <unistd.h>

#include "tests/file/files.h"

#define CASE(bytes, cause)              \
    {                                   \
        bytes, sizeof(bytes) - 1, cause \
    }

static void each_kind_is_named(void **state)
{
    static const struct {
        const char *bytes;
        size_t size;
        const char *cause;
    } cases[] = {
        CASE("", "empty"),
        CASE("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "git lfs pull"),
        CASE("\n  <!DOCTYPE html>\n<html>", "HTML"),
        CASE("PK\3\4\0\0\0\0model.onnx", "zip archive; unpack"),
        CASE("PK\3\4\0\0\0\0archive/data.pkl", "PyTorch"),
        CASE("\x80\2\x8a\x0a\x6c\xfc\x9c\x46", "PyTorch"),
        CASE("\x80\4\x95\1\0\0", "pickle"),
        CASE("\x1f\x8b\x08\0", "gzip"),
        CASE("\3757zXZ\0", "xz"),
        CASE("\x14\0\0\0ORTM\0\0", ".ort"),
        CASE("\x1c\0\0\0TFL3\0\0", "TFLite"),
        CASE("GGUF\3\0\0\0", "GGUF"),
        CASE("\x89HDF\r\n", "HDF5"),
        CASE("\x40\0\0\0\0\0\0\0{\"w\":{\"dtype\":\"F32\"", "safetensors"),
        CASE("\x12\1\0\0\0\0\0\0\0\0", "MXNet .params"),
        CASE("ir_version: 8\ngraph {\n", "text protobuf"),
        CASE("<\n  ir_version: 8,\n>\nmain (float[2] x)", "text syntax"),
        CASE("{\"irVersion\": \"8\", \"graph\": {}}", "written as JSON"),
        CASE("{\"error\": \"not found\"}", "JSON"),
        CASE("node {\n name: \"x\"\n op: \"Placeholder\"\n}", "TensorFlow"),
        CASE("\x0a\x10\x0a\1x\x12\x0bPlaceholder\x22\2\x08\1", "TensorFlow graph"),
        CASE("\x08\1\x12\x09\x0a\7\x22\5serve", "SavedModel"),
        CASE("\x08\2\x10\1\x42\1x\x4a\x08\0\0\0\0\0\0\0\0", "lone tensor"),
        CASE("\x08\2\x10\7\x3a\2\x18\3", "lone tensor"),
        CASE("\x0a\x0b\x0a\1x\x12\1y\x22\3Neg\x62\3\x0a\1y", "bare ONNX graph"),
        CASE("version: 1\nedits:\n", "--recipe"),
        CASE("Entry not found", "text"),
        CASE("\x07\x07\x07\x07", "no ONNX model"),
        CASE("\x08\x08\x12\1p", "no graph"),
        CASE("\x08\x08\x3a\2\x0a\x7f", "damaged at byte 4"),
    };
    Files *files = *state;
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_contains(files_refusal(files, bytes_of(files->arena, cases[i].bytes, cases[i].size)),
                        cases[i].cause);
}

static void an_mxnet_symbol_lists_its_data_inputs(void **state)
{
    Files *files = *state;
    Bytes symbol = LITERAL(
        files->arena, "{\n \"nodes\": [\n"
                      "  {\"op\": \"null\", \"name\": \"data1\", \"inputs\": []},\n"
                      "  {\"op\": \"null\", \"name\": \"dense0_weight\", \"inputs\": []},\n"
                      "  {\"op\": \"null\", \"name\": \"scale\", \"attrs\": {\"__lr_mult__\": \"1.0\"}},\n"
                      "  {\"op\": \"FullyConnected\", \"name\": \"dense0\", \"inputs\": [[0, 0, 0]]},\n"
                      "  {\"op\": \"null\", \"name\": \"data0\", \"inputs\": []}]}");
    assert_contains(files_refusal(files, symbol), "it has 2: data1, data0");
}

static void every_cut_of_a_model_is_called_truncated(void **state)
{
    Files *files = *state;
    Bytes bytes = model_text_bytes(files->arena,
                                   "opset 0; producer maker 1.0; Conv(f32[N,3,8,8], weight f32[4,3,3,3])");
    for (size_t size = 1; size < bytes.count; size++)
        assert_contains(files_refusal(files, (Bytes){bytes.items, size}), "truncated");
    assert_contains(files_refusal(files, bytes_join(files->arena, bytes, bytes)), "2 main graphs");
    Bytes zeros = {NEW_ARRAY(files->arena, uint8_t, bytes.count), bytes.count};
    assert_contains(files_refusal(files, bytes_join(files->arena, (Bytes){bytes.items, 40}, zeros)),
                    "ends in zeros");
}

static const char *refusal_of(Files *files, const char *path)
{
    assert_null(model_open(path, &files->error));
    assert_contains(error_message(&files->error), path);
    return error_message(&files->error);
}

static void folders_and_absent_files(void **state)
{
    Files *files = *state;
    assert_contains(refusal_of(files, files_path(files, "absent")), "No such file");
    assert_contains(refusal_of(files, files->folder), "holds no .onnx file");
    test_file_write(files_path(files, "saved_model.pb"), "", 0);
    assert_contains(refusal_of(files, files->folder), "SavedModel");
    test_file_write(files_path(files, "net.onnx"), "", 0);
    assert_contains(refusal_of(files, files->folder), files_path(files, "net.onnx"));
}

/* Opens "-", with a child that writes the bytes once, or for ever. */
static Model *open_piped(Files *files, Bytes bytes, bool endless)
{
    int ends[2], input = dup(STDIN_FILENO);
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (!child) {
        close(ends[0]);
        while (write(ends[1], bytes.items, bytes.count) > 0 && endless)
            continue;
        _exit(0);
    }
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    close(ends[1]);
    Model *model = model_open("-", &files->error);
    dup2(input, STDIN_FILENO);
    close(input);
    assert_int_equal(waitpid(child, NULL, 0), child);
    PUSH(files->arena, files->models, model);
    return model;
}

static void a_piped_model_loads_and_saves(void **state)
{
    const char *text = "w = f32[400,400]; Neg(w)";
    Files *files = *state;
    const Model *model = open_piped(files, model_text_bytes(files->arena, text), false);
    assert_non_null(model);
    assert_saves_as(files, view_create(files->arena, model), NULL, text);
}

static void an_endless_stream_of_something_else_is_refused(void **state)
{
    Files *files = *state;
    assert_null(open_piped(files, LITERAL(files->arena, "y\ny\ny\ny\n"), true));
    assert_contains(error_message(&files->error), "standard input: it is text");
    assert_null(open_piped(files, LITERAL(files->arena, "\0\0\0\0\0\0\0\0"), true));
    assert_contains(error_message(&files->error), "zeros");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILES_TEST(each_kind_is_named),
        FILES_TEST(an_mxnet_symbol_lists_its_data_inputs),
        FILES_TEST(every_cut_of_a_model_is_called_truncated),
        FILES_TEST(folders_and_absent_files),
        FILES_TEST(a_piped_model_loads_and_saves),
        FILES_TEST(an_endless_stream_of_something_else_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
