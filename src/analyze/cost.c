/* Parameters, multiply-adds and activation bytes of one node. */
#include "analyze/cost.h"

#include "ops/meanings.h"

const char *cost_order_name(CostOrder order)
{
    static const char *const names[COST_ORDER_COUNT] = {"multiply-adds", "parameters", "memory", "nodes",
                                                        "graph"};
    return names[order];
}

static Quantity activation_bytes(Arena *arena, const Site *site)
{
    Quantity sum = {0};
    for (int i = 0; i < site->node->output_count && site->meaning->result != RESULT_CONSTANT; i++) {
        if (site->node->outputs[i] == NO_ID)
            continue;
        int bits = element_bits(analysis_fact(site->analysis, site->frame, site->node->outputs[i])->element);
        Quantity count = bits ? count_elements(arena, site, result_shape(site, i)) : COST_NOT_KNOWN;
        quantity_add(arena, &sum, &count, bits / 8.0);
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

static void add_scope(Arena *arena, const Site *site, const Frame *frame, ScopeId scope, Cost *sum)
{
    Ids nodes = view_scope(site->analysis->view, scope)->order;
    for (int i = 0; i < nodes.count; i++) {
        Cost cost = node_cost(arena, site->analysis, frame, nodes.items[i]);
        cost_add(arena, sum, &cost);
    }
}

Cost node_cost(Arena *arena, const Analysis *analysis, const Frame *frame, NodeId id)
{
    const Node *node = view_node(analysis->view, id);
    Site site = site_at(analysis, frame, id);
    Cost cost = {1, node_parameters(analysis->view, id)};
    const Frame *callee = node->function == NO_ID ? NULL : analysis_callee(analysis, frame, id);
    if (callee) {
        add_scope(arena, &site, callee, node->function, &cost);
        return cost;
    }
    if (site.meaning->multiply_adds)
        cost.multiply_adds = site.meaning->multiply_adds(arena, &site);
    cost.activation_bytes = activation_bytes(arena, &site);
    for (int i = 0; i < node->attribute_count; i++) {
        for (int j = 0; node->attributes[i].graphs && j < node->attributes[i].count; j++) {
            add_scope(arena, &site, frame, node->attributes[i].graphs[j], &cost);
            cost.multiply_adds.rounded = cost.activation_bytes.rounded = true;
        }
    }
    return cost;
}
