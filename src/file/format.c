/* A name with an ending that is not listed here, or with none, promises nothing: mktemp makes such names. */
#include "file/format.h"

#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/yaml_tree.h"
#include "file/load.h"
#include "file/npy.h"

static const struct {
    const char *noun, *format, *endings;
} KINDS[] = {
    [WRITE_MODEL] = {"model", "binary ONNX", ".onnx"},
    [WRITE_PART] = {"part", "binary ONNX", ".onnx"},
    [WRITE_RECIPE] = {"recipe", "YAML", ".yaml .yml"},
    [WRITE_ARRAY] = {"array", "NumPy's format", ".npy"},
    [WRITE_DRAWING] = {"drawing", "text or DOT", ".txt .dot .gv"},
    [WRITE_DATA] = {"data", "", ""},
    [WRITE_BYTES] = {"content", "", ""},
};

/* The formats that onnxed writes, and those that somebody may expect a model or a weight to be converted to.
 */
static const char KNOWN_ENDINGS[] =
    ".onnx .yaml .yml .npy .npz .csv .mat .svg .png .jpg .jpeg .gif .pdf .dot .html .md .xml .json .onnxjson "
    ".onnxtxt .onnxtext .textproto .txtpb .prototxt .pbtxt .ort .pt .pth .pkl .safetensors .gguf .tflite .h5 "
    ".keras .engine .plan .trt .mlmodel .mlpackage .py .zip .tar .gz .xz .bz2 .zst";

const char *format_noun(WriteKind kind)
{
    return KINDS[kind].noun;
}

static bool ends_in_one_of(const char *path, const char *endings)
{
    const char *ending = strrchr(path, '.');
    for (size_t length; ending && *endings; endings += length + (endings[length] == ' ')) {
        length = strcspn(endings, " ");
        if (strlen(ending) == length && strncasecmp(ending, endings, length) == 0)
            return true;
    }
    return false;
}

bool format_is_named(const char *path, WriteKind kind)
{
    return ends_in_one_of(path, KINDS[kind].endings);
}

static bool holds_array(const char *path)
{
    static const char magic[] = NPY_MAGIC;
    char head[sizeof magic] = {0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool found = read(descriptor, head, sizeof head - 1) > 0 && strcmp(head, magic) == 0;
    close(descriptor);
    return found;
}

static bool holds(Arena *arena, const char *path, WriteKind kind)
{
    if (kind == WRITE_ARRAY || kind == WRITE_DRAWING)
        return kind == WRITE_ARRAY && holds_array(path);
    Error error = {0};
    const Tree *tree = kind == WRITE_RECIPE ? tree_read(arena, path, &error) : NULL;
    Model *model = kind == WRITE_RECIPE ? NULL : model_open(path, &error);
    bool found = model || (tree && tree_get(tree, "edits"));
    model_close(model);
    error_clear(&error);
    return found;
}

void format_require_fit(Arena *arena, const char *path, bool has_content, WriteKind kind)
{
    const char *noun = KINDS[kind].noun, *endings = KINDS[kind].endings;
    bool named = format_is_named(path, kind);
    /* A broken model may be replaced by its name alone, but many files other than recipes end in .yaml. */
    if (!*endings || (named && kind != WRITE_RECIPE) || (has_content && holds(arena, path, kind)))
        return;
    if (!named && ends_in_one_of(path, KNOWN_ENDINGS))
        guard_fail("the %s is written only as %s, which %s does not suggest; end the name in %.*s", noun,
                   KINDS[kind].format, path, (int)strcspn(endings, " "), endings);
    if (has_content)
        guard_fail("%s exists and is no %s; choose another name, or remove it first", path,
                   kind == WRITE_PART ? "model" : noun);
}
