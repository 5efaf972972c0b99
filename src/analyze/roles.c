/* One pass in graph order: a constant stays one, and a size stays one while it is a small tensor. */
#include "analyze/roles.h"

#include <string.h>

#include "infer/meaning.h"

/* Of the roles of a node's operands, the earliest in the enum counts. */
static NodeRole content_of(const Site *site, const uint8_t *contents)
{
    const Node *node = site->node;
    if (only_measures(site->meaning))
        return NODE_SIZES;
    NodeRole content = site->meaning->result == RESULT_RANDOM ? NODE_DATA : NODE_CONSTANT;
    for (int i = 0; i < node->attribute_count; i++)
        content = node->attributes[i].graphs ? NODE_DATA : content;
    for (int i = 0; i < node->input_count; i++) {
        const Tensor *tensor =
            node->inputs[i] == NO_ID ? NULL : view_tensor(site->analysis->view, node->inputs[i]);
        NodeRole own = !tensor || tensor->data     ? NODE_CONSTANT
                       : tensor->producer == NO_ID ? NODE_DATA
                                                   : contents[tensor->producer];
        content = own < content ? own : content;
    }
    for (int i = 0; content == NODE_SIZES && i < node->output_count; i++) {
        const Fact *fact = analysis_fact(site->analysis, site->frame, node->outputs[i]);
        if (fact->shape.rank > 1 && !fact->integers)
            return NODE_DATA;
    }
    return content;
}

/* ONNX Runtime has the two operators in a domain of its own as well. */
static bool is_unary(const Node *node, const char *op_type)
{
    return strcmp(node->op_type, op_type) == 0 && node->input_count > 0 && node->inputs[0] != NO_ID &&
           node->output_count == 1 && node->outputs[0] != NO_ID;
}

static void mark_quantizers(const View *view, NodeId id, const uint8_t *flagged, uint8_t *roles)
{
    const Node *node = view_node(view, id);
    if (roles[id] != NODE_DATA || !is_unary(node, "QuantizeLinear") || (flagged && flagged[id]) ||
        view_tensor(view, node->outputs[0])->is_output)
        return;
    Ids readers = view_consumers(view, node->outputs[0]);
    for (int i = 0; i < readers.count; i++) {
        const Node *reader = view_node(view, readers.items[i]);
        if (!is_unary(reader, "DequantizeLinear") || reader->inputs[0] != node->outputs[0] ||
            reader->scope != node->scope || (flagged && flagged[readers.items[i]]))
            return;
    }
    for (int i = 0; i < readers.count; i++)
        roles[id] = roles[readers.items[i]] = NODE_QUANTIZER;
}

typedef struct {
    const Analysis *analysis;
    const Frame *frame;
    const uint8_t *flagged;
    uint8_t *contents, *roles;
    bool *done; /* By scope. */
} Finder;

static void find_in(const Finder *finder, ScopeId id)
{
    const View *view = finder->analysis->view;
    const Scope *scope = view_scope(view, id);
    if (finder->done[id] || scope->removed)
        return;
    finder->done[id] = true;
    if (scope->parent != NO_ID)
        find_in(finder, scope->parent);
    for (int i = 0; i < scope->order.count; i++) {
        NodeId node = scope->order.items[i];
        Site site = site_at(finder->analysis, finder->frame, node);
        finder->contents[node] = content_of(&site, finder->contents);
        finder->roles[node] = finder->flagged && finder->flagged[node] ? NODE_DATA : finder->contents[node];
    }
    for (int i = 0; i < scope->order.count; i++)
        mark_quantizers(view, scope->order.items[i], finder->flagged, finder->roles);
}

const uint8_t *node_roles(Arena *arena, const Analysis *analysis, const Frame *frame, ScopeId scope,
                          const uint8_t *flagged)
{
    const View *view = analysis->view;
    Finder finder = {analysis,
                     frame,
                     flagged,
                     NEW_ARRAY(arena, uint8_t, view->nodes.count),
                     NEW_ARRAY(arena, uint8_t, view->nodes.count),
                     NEW_ARRAY(arena, bool, view->scopes.count)};
    for (ScopeId id = 0; id < view->scopes.count; id++)
        if (scope == NO_ID || id == scope)
            find_in(&finder, id);
    return finder.roles;
}

/* A few steps are all that exporters take, and a damaged graph may have a cycle. */
enum { MOST_STEPS = 8 };

TensorId before_quantizers(const View *view, const uint8_t *roles, TensorId tensor)
{
    for (int steps = 0; steps < MOST_STEPS && tensor != NO_ID; steps++) {
        NodeId maker = view_tensor(view, tensor)->producer;
        if (maker == NO_ID || roles[maker] != NODE_QUANTIZER)
            break;
        tensor = view_node(view, maker)->inputs[0];
    }
    return tensor;
}

TensorId weight_behind(const View *view, TensorId tensor)
{
    static const char *const preparing[] = {"DequantizeLinear", "QuantizeLinear", "Identity",
                                            "Transpose",        "Cast",           "Reshape"};
    for (int steps = 0; steps < MOST_STEPS && tensor != NO_ID; steps++) {
        NodeId maker = view_tensor(view, tensor)->producer;
        if (view_constant(view, tensor))
            return tensor;
        tensor = NO_ID;
        for (int i = 0; maker != NO_ID && i < COUNT_OF(preparing); i++)
            tensor =
                is_unary(view_node(view, maker), preparing[i]) ? view_node(view, maker)->inputs[0] : tensor;
    }
    return NO_ID;
}

TensorId layer_weight(const View *view, NodeId id)
{
    const Node *node = view_node(view, id);
    TensorId best = NO_ID;
    for (int i = 0; i < node->input_count; i++) {
        TensorId weight = weight_behind(view, node->inputs[i]);
        const Data *data = weight == NO_ID ? NULL : view_constant(view, weight);
        int long_axes = 0;
        for (int axis = 0; data && axis < data->rank; axis++)
            long_axes += data->dims[axis] > 1;
        bool is_matrix =
            data && (long_axes > 1 || (long_axes && data->rank > 1 && node_attribute(node, "kernel_shape")));
        if (is_matrix && data->element != ELEMENT_INT64 && data->element != ELEMENT_BOOL &&
            (best == NO_ID || data->count > view_constant(view, best)->count))
            best = weight;
    }
    return best;
}
