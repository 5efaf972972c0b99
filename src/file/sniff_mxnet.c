/* An MXNet symbol file. Its exporter wants a shape for each data input, in order, and does not say which they
 * are. */
#include <string.h>

#include "base/text.h"
#include "base/yaml_tree.h"
#include "file/sniff.h"

/* Only the .params file says for certain what is learned. Layers name their own, and Gluon marks them. */
static bool is_data(const Tree *node, const char *name)
{
    static const char *const learned[] = {"_weight",      "_bias",       "_gamma",        "_beta",
                                          "_moving_mean", "_moving_var", "_running_mean", "_running_var",
                                          "_parameters",  "_label"};
    for (int i = 0; i < COUNT_OF(learned); i++)
        if (ends_with(name, learned[i]))
            return false;
    const Tree *attributes = tree_get(node, "attrs");
    return !attributes || !tree_get(attributes, "__lr_mult__");
}

const char *sniff_mxnet(Arena *arena, const uint8_t *bytes, size_t size)
{
    Error error = {0};
    const Tree *root = tree_parse(arena, "", bytes, size, &error),
               *nodes = root ? tree_get(root, "nodes") : NULL;
    error_clear(&error);
    Text names = {.arena = arena}, answer = {.arena = arena};
    int count = 0;
    for (int i = 0; nodes && i < nodes->count; i++) {
        const Tree *op = tree_get(&nodes->items[i], "op"), *name = tree_get(&nodes->items[i], "name");
        if (op && name && strcmp(op->text, "null") == 0 && is_data(&nodes->items[i], name->text))
            text_format(&names, "%s%s", count++ ? ", " : "", name->text);
    }
    text_append(&answer, "it is an MXNet symbol file, not ONNX; convert it with mxnet.onnx.export_model");
    if (count)
        text_format(&answer,
                    ", whose in_shapes takes a shape for each data input, in this order. Going by their "
                    "names, it has %d: %s",
                    count, text_string(&names));
    return text_string(&answer);
}
