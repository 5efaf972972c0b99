/* Parameters, multiply-adds and activation bytes of one node. */
#include "report/cost.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const Analysis *analysis;
    const Frame *frame;
    const Node *node;
} Site;

static const Quantity NOT_KNOWN = {.incomplete = true};

static Shape shape_at(const Site *site, const TensorId *tensors, int count, int index)
{
    if (index >= count || tensors[index] == NO_ID)
        return UNKNOWN_FACT.shape;
    return analysis_fact(site->analysis, site->frame, tensors[index])->shape;
}

static Shape operand(const Site *site, int index)
{
    return shape_at(site, site->node->inputs, site->node->input_count, index);
}

static Shape result(const Site *site, int index)
{
    return shape_at(site, site->node->outputs, site->node->output_count, index);
}

/* Times the shape's axes from `first` up to `end`. */
static Quantity times_axes(const Site *site, Quantity product, Shape shape, int first, int end)
{
    if (!has_rank(shape) || first < 0 || end > shape.rank)
        return NOT_KNOWN;
    for (int axis = first; axis < end; axis++) {
        Quantity size = quantity_of(site->arena, site->analysis->pool, shape.sizes[axis].dim);
        product = quantity_multiply(site->arena, site->analysis->pool, &product, &size);
    }
    return product;
}

static Quantity elements(const Site *site, Shape shape)
{
    DimPool *pool = site->analysis->pool;
    return times_axes(site, quantity_of(site->arena, pool, dim_constant(pool, 1)), shape, 0, shape.rank);
}

/* Each output element takes one filter. */
static Quantity convolution(const Site *site, int weight)
{
    Shape filters = operand(site, weight);
    return times_axes(site, elements(site, result(site, 0)), filters, 1, filters.rank);
}

/* Each input element is spread over one filter. */
static Quantity transposed_convolution(const Site *site, int weight)
{
    Shape filters = operand(site, weight);
    return times_axes(site, elements(site, operand(site, 0)), filters, 1, filters.rank);
}

/* Each output element sums over the inner axis. */
static Quantity matrix_product(const Site *site, int left)
{
    const Attribute *flag = node_attribute(site->node, "transA");
    Shape a = operand(site, left);
    int inner = a.rank - (flag && flag->ints && flag->count && flag->ints[0] ? 2 : 1);
    return times_axes(site, elements(site, result(site, 0)), a, inner, inner + 1);
}

/* Each step of each sample takes all of W and R. */
static Quantity recurrence(const Site *site, int weight)
{
    Quantity step = elements(site, operand(site, weight)), state = elements(site, operand(site, weight + 1));
    quantity_add(site->arena, &step, &state, 1);
    return times_axes(site, step, operand(site, 0), 0, 2);
}

/* Each output element sums over the labels that the output lacks. */
static Quantity einsum(const Site *site, int first)
{
    const Attribute *attribute = node_attribute(site->node, "equation");
    const char *equation = attribute && attribute->strings && attribute->count ? attribute->strings[0] : "";
    const char *arrow = strstr(equation, "->");
    if (!arrow || strchr(equation, '.'))
        return NOT_KNOWN;
    Quantity product = elements(site, result(site, 0));
    int index = first, axis = 0;
    for (const char *at = equation; at < arrow; at++) {
        bool is_label = isalpha(*at & 0x7F);
        if (is_label && strchr(equation, *at) == at && !strchr(arrow, *at))
            product = times_axes(site, product, operand(site, index), axis, axis + 1);
        index += *at == ',';
        axis = *at == ',' ? 0 : axis + is_label;
    }
    return product;
}

static Quantity size_at(const Site *site, Shape shape, int axis)
{
    return times_axes(site, elements(site, (Shape){0}), shape, axis, axis + 1);
}

static bool has_operand(const Site *site, int index)
{
    return index < site->node->input_count && site->node->inputs[index] != NO_ID;
}

/*
 * Each element of the queries and of the result meets every key, past ones too, whatever a mask hides.
 * A cache that keeps its size is a buffer, and counts as full.
 */
static Quantity attend(const Site *site, Quantity queries, Quantity keys, int past)
{
    if (has_operand(site, past)) {
        Shape before = operand(site, past), after = result(site, 1);
        int axis = before.rank - 2;
        Quantity cached = size_at(site, before, axis);
        if (axis >= 0 && after.rank == before.rank && after.sizes[axis].dim == before.sizes[axis].dim)
            keys = (Quantity){.rounded = true};
        quantity_add(site->arena, &keys, &cached, 1);
    }
    Quantity results = elements(site, result(site, 0));
    quantity_add(site->arena, &queries, &results, 1);
    return quantity_multiply(site->arena, site->analysis->pool, &queries, &keys);
}

/* Of queries, keys and values, which may all be packed into the first operand. */
static Quantity multi_head_attention(const Site *site, int past)
{
    bool packed = !has_operand(site, 1);
    Shape keys = operand(site, packed ? 0 : 1);
    return attend(site, elements(site, packed ? result(site, 0) : operand(site, 0)),
                  size_at(site, keys, keys.rank == 4 ? 2 : 1), past);
}

/* Projects [B, S, hidden] by the weights [hidden, Q + K + V] first. */
static Quantity self_attention(const Site *site, int past)
{
    const Attribute *widths = node_attribute(site->node, "qkv_hidden_sizes");
    Shape x = operand(site, 0);
    Quantity queries = elements(site, result(site, 0));
    if (widths && widths->ints && widths->count && widths->ints[0] > 0) {
        Quantity tokens = times_axes(site, size_at(site, x, 0), x, 1, 2);
        queries = (Quantity){0};
        quantity_add(site->arena, &queries, &tokens, (double)widths->ints[0]);
    }
    Quantity sum = times_axes(site, elements(site, x), operand(site, 1), 1, 2);
    Quantity scores = attend(site, queries, size_at(site, x, 1), past);
    quantity_add(site->arena, &sum, &scores, 1);
    return sum;
}

/* The standard's takes keys where ONNX Runtime's takes a matrix of weights. */
static Quantity attention(const Site *site, int past)
{
    return (operand(site, 1).rank == 2 ? self_attention : multi_head_attention)(site, past);
}

static Quantity multiply_adds(const Site *site)
{
    static const struct {
        const char *op_type;
        Quantity (*count)(const Site *site, int operand);
        int operand;
    } rules[] = {
        {"Conv", convolution, 1},
        {"FusedConv", convolution, 1},
        {"ConvInteger", convolution, 1},
        {"DeformConv", convolution, 1},
        {"QLinearConv", convolution, 3},
        {"ConvTranspose", transposed_convolution, 1},
        {"Gemm", matrix_product},
        {"FusedGemm", matrix_product},
        {"QGemm", matrix_product},
        {"LSTM", recurrence, 1},
        {"DynamicQuantizeLSTM", recurrence, 1},
        {"GRU", recurrence, 1},
        {"RNN", recurrence, 1},
        {"Einsum", einsum},
        {"Attention", attention, 4},
        {"QAttention", self_attention, 8},
        {"DecoderMaskedSelfAttention", self_attention, 4},
        {"MultiHeadAttention", multi_head_attention, 6},
        {"DecoderMaskedMultiHeadAttention", multi_head_attention, 5},
        {"GroupQueryAttention", multi_head_attention, 3},
    };
    const char *op_type = site->node->op_type;
    for (int i = 0; i < COUNT_OF(rules); i++)
        if (strcmp(rules[i].op_type, op_type) == 0)
            return rules[i].count(site, rules[i].operand);
    if (strstr(op_type, "MatMul"))
        return matrix_product(site, 0);
    return strstr(op_type, "Attention") ? NOT_KNOWN : (Quantity){0};
}

static Quantity activation_bytes(const Site *site)
{
    Quantity sum = {0};
    for (int i = 0; i < site->node->output_count && !node_is(site->node, "Constant"); i++) {
        if (site->node->outputs[i] == NO_ID)
            continue;
        int bits = element_bits(analysis_fact(site->analysis, site->frame, site->node->outputs[i])->element);
        Quantity count = bits ? elements(site, result(site, i)) : NOT_KNOWN;
        quantity_add(site->arena, &sum, &count, bits / 8.0);
    }
    return sum;
}

/* As `onnxed info` counts: shapes, indices, masks and the scalars of Constant nodes are no parameters. */
static bool is_trained(const Tensor *tensor, const Data *data)
{
    return data->count > 0 && element_bits(data->element) && data->element != ELEMENT_INT64 &&
           data->element != ELEMENT_BOOL && (tensor->data || data->rank > 0);
}

double node_parameters(const View *view, NodeId id)
{
    const Node *node = view_node(view, id);
    double sum = 0;
    for (int i = 0; i < node->input_count; i++) {
        TensorId tensor = node->inputs[i];
        const Data *data =
            tensor == NO_ID || (i && tensor == node->inputs[i - 1]) ? NULL : view_constant(view, tensor);
        if (data && is_trained(view_tensor(view, tensor), data) &&
            view_consumers(view, tensor).items[0] == id)
            sum += (double)data->count;
    }
    return sum;
}

void cost_add(Arena *arena, Cost *sum, const Cost *more)
{
    sum->nodes += more->nodes;
    sum->parameters += more->parameters;
    quantity_add(arena, &sum->multiply_adds, &more->multiply_adds, 1);
    quantity_add(arena, &sum->activation_bytes, &more->activation_bytes, 1);
}

static void add_scope(const Site *site, const Frame *frame, ScopeId scope, Cost *sum)
{
    Ids nodes = view_scope(site->analysis->view, scope)->order;
    for (int i = 0; i < nodes.count; i++) {
        Cost cost = node_cost(site->arena, site->analysis, frame, nodes.items[i]);
        cost_add(site->arena, sum, &cost);
    }
}

Cost node_cost(Arena *arena, const Analysis *analysis, const Frame *frame, NodeId id)
{
    const Node *node = view_node(analysis->view, id);
    Site site = {arena, analysis, frame, node};
    Cost cost = {1, node_parameters(analysis->view, id)};
    const Frame *callee = node->function == NO_ID ? NULL : analysis_callee(analysis, frame, id);
    if (callee) {
        add_scope(&site, callee, node->function, &cost);
        return cost;
    }
    cost.multiply_adds = multiply_adds(&site);
    cost.activation_bytes = activation_bytes(&site);
    for (int i = 0; i < node->attribute_count; i++) {
        for (int j = 0; node->attributes[i].graphs && j < node->attributes[i].count; j++) {
            add_scope(&site, frame, node->attributes[i].graphs[j], &cost);
            cost.multiply_adds.rounded = cost.activation_bytes.rounded = true;
        }
    }
    return cost;
}
