/* Triton's config.pbtxt, for its ONNX Runtime backend. */
#include "base/escape.h"
#include "target/profile.h"

static const char *triton_type(ElementType element)
{
    static const char *const NAMES[ELEMENT_COUNT] = {
        [ELEMENT_BOOL] = "BOOL",     [ELEMENT_UINT8] = "UINT8",   [ELEMENT_UINT16] = "UINT16",
        [ELEMENT_UINT32] = "UINT32", [ELEMENT_UINT64] = "UINT64", [ELEMENT_INT8] = "INT8",
        [ELEMENT_INT16] = "INT16",   [ELEMENT_INT32] = "INT32",   [ELEMENT_INT64] = "INT64",
        [ELEMENT_FLOAT16] = "FP16",  [ELEMENT_FLOAT32] = "FP32",  [ELEMENT_FLOAT64] = "FP64",
        [ELEMENT_STRING] = "STRING", [ELEMENT_BFLOAT16] = "BF16"};
    return element_name(element) ? NAMES[element] : NULL;
}

/* The number that the graph gives or the file declares, or else -1. */
static int64_t size_of(const Fact *fact, const Type *declared, int axis)
{
    if (has_rank(fact->shape) && dim_is_constant(fact->shape.sizes[axis].dim) &&
        !size_is_assumed(fact->shape.sizes[axis]))
        return fact->shape.sizes[axis].dim->constant;
    bool is_fixed =
        declared && !fact->after_edit && declared_dim_meaning(declared->dims[axis]).kind == DECLARED_FIXED;
    return is_fixed ? declared->dims[axis].size : -1;
}

/* Returns why Triton cannot be told of the tensor, or NULL. */
static const char *append_tensor(Text *out, const Analysis *analysis, const char *role, TensorId id)
{
    const Tensor *tensor = view_tensor(analysis->view, id);
    const Fact *fact = analysis_fact(analysis, NULL, id);
    int rank = has_rank(fact->shape) || !tensor->declared ? fact->shape.rank : tensor->declared->rank;
    const Type *declared = tensor->declared && tensor->declared->rank == rank ? tensor->declared : NULL;
    const char *type = fact->contents ? NULL : triton_type(fact->element);

    if (!type || rank < 1)
        return arena_format(out->arena,
                            "Triton needs a tensor of one of its types and with at least one axis, "
                            "which the %s %s is not known to be.",
                            role, tensor->name);
    text_format(out, "\n%s { name: ", role);
    escape_for_json(out, tensor->name);
    text_format(out, " data_type: TYPE_%s dims: [", type);
    for (int axis = 0; axis < rank; axis++) {
        text_append(out, axis ? ", " : "");
        text_append_integer(out, size_of(fact, declared, axis));
    }
    text_append(out, "] }");
    return NULL;
}

Usage triton_usage(Arena *arena, const Analysis *analysis)
{
    Text config = {.arena = arena};
    Ids inputs = view_inputs(analysis->view, arena);
    ValueInfos outputs = view_scope(analysis->view, MAIN_SCOPE)->outputs;
    const char *obstacle = NULL;

    text_append(&config, "platform: \"onnxruntime_onnx\"\nmax_batch_size: 0");
    for (int i = 0; !obstacle && i < inputs.count; i++)
        obstacle = append_tensor(&config, analysis, "input", inputs.items[i]);
    for (int i = 0; !obstacle && i < outputs.count; i++)
        obstacle = append_tensor(&config, analysis, "output", outputs.items[i].tensor);
    if (obstacle)
        return (Usage){NULL, obstacle};
    return (Usage){text_string(&config),
                   "To let Triton batch requests, raise max_batch_size and leave out the first of all dims.",
                   true};
}
