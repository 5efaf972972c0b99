/* What a file is, from its first bytes or from the outline of its fields. */
#include "file/sniff.h"

#include <dirent.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/limits.h"
#include "file/fields.h"
#include "file/wire.h"

/* Only so much of a file's beginning is searched. */
enum { HEAD_BYTES = 4096, ZERO_TAIL = 64 };

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Sample;

typedef struct {
    size_t offset;
    const char *magic;
    const char *inside; /* Something that the head must hold too, or NULL. */
    const char *answer;
} Signature;

#define FROM_PYTORCH "load it in PyTorch, and export it with torch.onnx.export"
#define FROM_TENSORFLOW "convert it with tf2onnx"
#define UNPACK "unpack it, and open the .onnx file inside"

static const Signature SIGNATURES[] = {
    {0, "version https://git-lfs", NULL,
     "it is a Git LFS pointer, not the model; run `git lfs pull`, or download the file itself"},
    {0, "/annex/objects/", NULL, "it is a git-annex pointer, not the model; run `git annex get` on it"},
    {0, "PK\x03\x04", "data.pkl", "it is a PyTorch file (a zip archive), not ONNX; " FROM_PYTORCH},
    {0, "PK\x03\x04", "keras_version", "it is a Keras model (a zip archive), not ONNX; " FROM_TENSORFLOW},
    {0, "PK\x03\x04", NULL, "it is a zip archive; " UNPACK},
    {0, "PK\x05\x06", NULL, "it is an empty zip archive; download it again"},
    {0, "\x1f\x8b", NULL, "it is compressed with gzip; unpack it, or pipe it in: zcat FILE | onnxed info -"},
    {0, "\3757zXZ", NULL, "it is compressed with xz; unpack it with unxz"},
    {0, "BZh", NULL, "it is compressed with bzip2; unpack it with bunzip2"},
    {0, "\x28\xb5\x2f\xfd", NULL, "it is compressed with zstd; unpack it with unzstd"},
    {0, "7z\xbc\xaf", NULL, "it is a 7z archive; " UNPACK},
    {257, "ustar", NULL, "it is a tar archive; " UNPACK},
    {4, "ORTM", NULL,
     "it is in ONNX Runtime's .ort format, which cannot be edited; open the .onnx file that it was made "
     "from"},
    {4, "TFL3", NULL, "it is a TFLite model, not ONNX; convert it with tf2onnx --tflite"},
    {0, "GGUF", NULL,
     "it is a GGUF file, which holds weights but no graph; export the original model to ONNX"},
    {0, "\x89HDF", NULL, "it is an HDF5 file, such as Keras writes, not ONNX; " FROM_TENSORFLOW},
    {0, "\x80\x02\x8a\x0a\x6c\xfc\x9c", NULL, "it is a PyTorch checkpoint, not ONNX; " FROM_PYTORCH},
    {0, "\x80\x02", NULL, "it is a Python pickle, not ONNX; export the model with the library that made it"},
    {0, "\x80\x03", NULL, "it is a Python pickle, not ONNX; export the model with the library that made it"},
    {0, "\x80\x04\x95", NULL,
     "it is a Python pickle, not ONNX; export the model with the library that made it"},
    {0, "\x80\x05\x95", NULL,
     "it is a Python pickle, not ONNX; export the model with the library that made it"},
    {0, "\x93NUMPY", NULL, "it is a NumPy array, not a model; name the .onnx file"},
    {0, "\xff\xfe", NULL,
     "it is UTF-16 text, as a redirection in PowerShell makes of any file; download it again without one"},
};

static bool has_at(Sample file, size_t offset, const char *text)
{
    return file.size >= offset + strlen(text) && memcmp(file.bytes + offset, text, strlen(text)) == 0;
}

static bool head_has(Sample file, const char *text)
{
    return memmem(file.bytes, file.size < HEAD_BYTES ? file.size : HEAD_BYTES, text, strlen(text)) != NULL;
}

static bool is_text(Sample file)
{
    for (size_t i = 0; i < file.size && i < HEAD_BYTES; i++)
        if (file.bytes[i] < ' ' && file.bytes[i] != '\n' && file.bytes[i] != '\r' && file.bytes[i] != '\t')
            return false;
    return true;
}

static Sample without_leading_space(Sample file)
{
    size_t start = has_at(file, 0, "\xef\xbb\xbf") ? 3 : 0;
    while (start < file.size && start < HEAD_BYTES && file.bytes[start] <= ' ')
        start++;
    return (Sample){file.bytes + start, file.size - start};
}

static const char *sniff_json(Arena *arena, Sample file)
{
    if (head_has(file, "\"irVersion\"") || head_has(file, "\"ir_version\""))
        return "it is an ONNX model written as JSON; make it binary in Python, with "
               "onnx.save(onnx.load(FILE, format='json'), 'model.onnx')";
    if (head_has(file, "\"nodes\"") && head_has(file, "\"op\""))
        return sniff_mxnet(arena, file.bytes, file.size);
    return "it is JSON, such as a configuration or a server's error message, not a model; name or download "
           "the .onnx file";
}

static const char *sniff_text(Arena *arena, Sample file)
{
    if (has_at(file, 0, "{"))
        return sniff_json(arena, file);
    if (has_at(file, 0, "<") && head_has(file, "ir_version:"))
        return "it is an ONNX model in its text syntax; make it binary in Python, with "
               "onnx.save(onnx.load(FILE, format='onnxtxt'), 'model.onnx')";
    if (has_at(file, 0, "<") && head_has(file, "<net "))
        return "it is an OpenVINO model, not ONNX; open the .onnx file that it was made from";
    if (has_at(file, 0, "<"))
        return "it is an HTML or XML page, as a failed download leaves; fetch the link to the raw file";
    if (head_has(file, "ir_version:") || head_has(file, "op_type:"))
        return "it is an ONNX model as text protobuf; make it binary in Python, with "
               "onnx.save(onnx.load(FILE, format='textproto'), 'model.onnx')";
    if (head_has(file, "node {") && head_has(file, "op:"))
        return "it is a TensorFlow graph as text protobuf, not ONNX; " FROM_TENSORFLOW;
    if (head_has(file, "edits:"))
        return "it is a recipe, not a model; give it with --recipe";
    return "it is text, not an ONNX model; name the .onnx file";
}

/* The top-level fields, as far as they can be walked. */
typedef struct {
    FieldSet numbers, messages; /* Those seen as a varint, and with a length. */
    Field first, second, broken;
    bool whole;
} Outline;

static Outline outline_of(const uint8_t *bytes, Span span)
{
    Outline outline = {0};
    Wire wire = wire_open(bytes, span);
    for (int i = 0; wire.at < wire.end; i++) {
        Field field;
        bool sound = wire_try_next(&wire, &field);
        if (field.number && field.number < 64 && field.type == WIRE_VARINT)
            outline.numbers |= FIELD(field.number);
        if (field.number && field.number < 64 && field.type == WIRE_BYTES)
            outline.messages |= FIELD(field.number);
        if (i < 2)
            *(i ? &outline.second : &outline.first) = field;
        if (!sound) {
            outline.broken = field;
            return outline;
        }
    }
    outline.whole = true;
    return outline;
}

static Span whole_of(Sample file)
{
    return (Span){0, file.size < UINT32_MAX ? file.size : UINT32_MAX};
}

/* Other formats that are protobuf too. */
static const char *sniff_protobuf(Sample file, const Outline *outline)
{
    bool starts_with_message = outline->first.number == 1 && outline->first.type == WIRE_BYTES;
    if (outline->numbers & FIELD(IN_TENSOR_ELEMENT) && outline->first.number <= IN_TENSOR_ELEMENT &&
        outline->whole && !starts_with_message)
        return "it is a lone tensor, such as the input_0.pb of a test data set, not a model; name the .onnx "
               "file";
    if (starts_with_message && outline->first.body.length) {
        Outline node = outline_of(file.bytes, outline->first.body);
        if (node.whole && outline->messages & FIELD(IN_GRAPH_OUTPUT) &&
            node.messages & FIELD(IN_NODE_OP_TYPE))
            return "it is a bare ONNX graph; wrap it with onnx.helper.make_model before saving";
        if (node.whole && node.first.number == 1 && node.second.number == 2 && node.second.type == WIRE_BYTES)
            return "it is a TensorFlow graph, not ONNX; convert it with tf2onnx --graphdef";
    }
    if (outline->first.value == 1 && outline->second.number == 2 && head_has(file, "serve") &&
        !(outline->messages & FIELD(IN_MODEL_GRAPH)))
        return "it is a TensorFlow SavedModel, not ONNX; convert its folder with tf2onnx --saved-model";
    return NULL;
}

static bool ends_in_zeros(Sample file)
{
    static const uint8_t zeros[ZERO_TAIL];
    return file.size >= ZERO_TAIL && memcmp(file.bytes + file.size - ZERO_TAIL, zeros, ZERO_TAIL) == 0;
}

static const char *sniff_binary(Arena *arena, Sample file)
{
    Outline outline = outline_of(file.bytes, whole_of(file));
    const char *other = sniff_protobuf(file, &outline);
    const Field *broken = &outline.broken;
    bool begins_well = outline.first.number == IN_MODEL_IR_VERSION ? outline.first.type == WIRE_VARINT
                                                                   : outline.messages & FIELD(IN_MODEL_GRAPH);
    if (other || (begins_well && (outline.whole || file.size > LIMIT_FILE_BYTES)))
        return other;
    if (begins_well && broken->type == WIRE_BYTES && broken->value && broken->value <= LIMIT_FILE_BYTES &&
        broken->number <= IN_MODEL_FUNCTION)
        return arena_format(arena,
                            "the file is truncated: it has %zu bytes and needs at least %" PRIu64
                            "; download or copy it again",
                            file.size, broken->body.offset + broken->value);
    if (begins_well && file.size - broken->start <= VARINT_MAX_BYTES && !broken->value && broken->number)
        return "the file is truncated; download or copy it again";
    if (ends_in_zeros(file) && (begins_well || !outline.first.number))
        return "it ends in zeros, as a truncated download or a file of external weights does; download it "
               "again, or name the .onnx file";
    return begins_well ? NULL
                       : "it is no ONNX model, nor of any kind that is known; if it holds external weights, "
                         "name the .onnx file beside it";
}

const char *sniff_file(Arena *arena, const uint8_t *bytes, size_t size)
{
    Sample file = {bytes, size};
    if (!size)
        return "the file is empty; download or export it again";
    for (int i = 0; i < COUNT_OF(SIGNATURES); i++)
        if (has_at(file, SIGNATURES[i].offset, SIGNATURES[i].magic) &&
            (!SIGNATURES[i].inside || head_has(file, SIGNATURES[i].inside)))
            return SIGNATURES[i].answer;
    /* A length of 64 bits, and then JSON. */
    if (has_at(file, 8, "{\"") && !bytes[6] && !bytes[7])
        return "it is a safetensors file, which holds weights but no graph; load them into the model's code, "
               "and export that to ONNX";
    if (has_at(file, 0, "\x12\x01") && size > 8 && !bytes[2] && !bytes[3])
        return "it is an MXNet .params file, not ONNX; convert it, with its -symbol.json, by "
               "mxnet.onnx.export_model";
    return is_text(file) ? sniff_text(arena, without_leading_space(file)) : sniff_binary(arena, file);
}

bool sniff_wants_more(const uint8_t *bytes, size_t size)
{
    Sample file = {bytes, size};
    if (is_text(file))
        return has_at(without_leading_space(file), 0, "{") && size <= LIMIT_YAML_BYTES;
    Outline outline = outline_of(bytes, whole_of(file));
    return outline.whole || size - outline.broken.start <= 2 * VARINT_MAX_BYTES ||
           (outline.broken.type == WIRE_BYTES && outline.broken.value);
}

/* The first in the alphabet; "" if there is none. */
static void find_model(const char *path, char name[NAME_MAX + 1])
{
    static const char suffix[] = ".onnx";
    DIR *folder = opendir(path);
    name[0] = '\0';
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *dot = strrchr(entry->d_name, '.');
        if (dot && strcmp(dot, suffix) == 0 && (!name[0] || strcmp(entry->d_name, name) < 0))
            snprintf(name, NAME_MAX + 1, "%s", entry->d_name);
    }
    if (folder)
        closedir(folder);
}

const char *sniff_folder(Arena *arena, const char *path)
{
    char name[NAME_MAX + 1];
    find_model(path, name);
    if (name[0])
        return arena_format(arena, "it is a folder; name a model in it, such as %s%s%s", path,
                            path[strlen(path) - 1] == '/' ? "" : "/", name);
    if (access(arena_format(arena, "%s/saved_model.pb", path), F_OK) == 0)
        return "it is the folder of a TensorFlow SavedModel, not ONNX; convert it with tf2onnx --saved-model";
    return "it is a folder, and holds no .onnx file; name the model's file";
}
