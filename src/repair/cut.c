#include "repair/cut.h"

#include "infer/meaning.h"

typedef struct {
    bool is_data; /* Its values depend on an input's. */
    bool lost;    /* A refused node comes before it. */
    bool ends;    /* The part is to end here. */
    /* Layers since an earlier end that all of its data comes through; -1 if there is none. */
    int layers_after_end;
} Marks;

typedef struct {
    Arena *arena;
    const View *view;
    const Analysis *analysis;
    bool *refused; /* By node. */
    Marks *marks;  /* By tensor. */
} Cutter;

static void refuse_node(Cutter *cutter, NodeId id)
{
    for (; id >= 0 && id < cutter->view->nodes.count;
         id = view_scope(cutter->view, view_node(cutter->view, id)->scope)->owner)
        cutter->refused[id] = true;
}

/* With what its subgraphs read. */
static Ids operands_of(const Cutter *cutter, NodeId id)
{
    const Node *node = view_node(cutter->view, id);
    Ids captures = node_runs_graphs(node) ? view_captures(cutter->view, id, cutter->arena) : (Ids){0};
    VECTOR(TensorId) all = {0};
    for (int i = 0; i < node->input_count + captures.count; i++)
        if (i >= node->input_count || node->inputs[i] != NO_ID)
            PUSH(cutter->arena, all,
                 i < node->input_count ? node->inputs[i] : captures.items[i - node->input_count]);
    return (Ids){all.count, all.items};
}

/* Whether it applies anything learned: more than a single number in floats, or what cannot be seen into. */
static bool is_layer(const Cutter *cutter, NodeId id)
{
    const Node *node = view_node(cutter->view, id);
    bool learned = node_runs_graphs(node) || site_at(cutter->analysis, NULL, id).meaning->multiply_adds;
    for (int i = 0; i < node->input_count; i++) {
        const Data *data = node->inputs[i] == NO_ID ? NULL : view_constant(cutter->view, node->inputs[i]);
        learned |= data && data->count > 1 && element_is_float(data->element);
    }
    return learned;
}

static void mark_losses(Cutter *cutter, NodeId id)
{
    const Node *node = view_node(cutter->view, id);
    Ids operands = operands_of(cutter, id);
    Marks marks = {.lost = cutter->refused[id]};
    for (int i = 0; i < operands.count; i++) {
        marks.is_data |= cutter->marks[operands.items[i]].is_data &&
                         !only_measures(site_at(cutter->analysis, NULL, id).meaning);
        marks.lost |= cutter->marks[operands.items[i]].lost;
    }
    for (int i = 0; marks.lost && marks.is_data && i < operands.count; i++) {
        Marks *operand = &cutter->marks[operands.items[i]];
        operand->ends |= operand->is_data && !operand->lost;
    }
    for (int i = 0; i < node->output_count; i++)
        if (node->outputs[i] != NO_ID)
            cutter->marks[node->outputs[i]] = marks;
}

/* The slices and sigmoids between a head and its grid belong to the decoder. */
static void move_ends_to_layers(Cutter *cutter, NodeId id)
{
    const Node *node = view_node(cutter->view, id);
    bool moves = false;
    for (int i = 0; i < node->output_count && !is_layer(cutter, id); i++) {
        if (node->outputs[i] != NO_ID) {
            moves |= cutter->marks[node->outputs[i]].ends;
            cutter->marks[node->outputs[i]].ends = false;
        }
    }
    for (int i = 0; moves && i < node->input_count; i++)
        if (node->inputs[i] != NO_ID)
            cutter->marks[node->inputs[i]].ends |= cutter->marks[node->inputs[i]].is_data;
}

/* So does one layer that reads only other ends, such as the product with the anchors. Those come first. */
static void drop_derived_ends(Cutter *cutter, NodeId id)
{
    const Node *node = view_node(cutter->view, id);
    Ids operands = operands_of(cutter, id);
    int layers = 0;
    for (int i = 0; i < operands.count && layers >= 0; i++) {
        Marks operand = cutter->marks[operands.items[i]];
        int own = operand.ends ? 0 : operand.layers_after_end;
        layers = !operand.is_data || (own >= 0 && own < layers) ? layers : own;
    }
    layers += layers >= 0 && is_layer(cutter, id);
    for (int i = 0; i < node->output_count; i++) {
        Marks *marks = node->outputs[i] == NO_ID ? &(Marks){0} : &cutter->marks[node->outputs[i]];
        marks->layers_after_end = layers;
        marks->ends &= layers < 0 || layers > 1;
    }
}

Ids cut_before_refusals(Arena *arena, const Plan *plan, const Analysis *repaired)
{
    const View *view = plan->declared;
    bool any = false;
    for (int i = 0; i < plan->items.count; i++)
        any |= plan->items.items[i].obstacle != NULL;
    if (!any)
        return (Ids){0};
    Cutter cutter = {plan->arena, view, repaired, NEW_ARRAY(plan->arena, bool, view->nodes.count),
                     NEW_ARRAY(plan->arena, Marks, view->tensors.count)};
    for (int i = 0; i < plan->items.count; i++)
        refuse_node(&cutter, plan->items.items[i].obstacle ? plan->items.items[i].repair.node : NO_ID);
    for (int i = 0; i < repaired->findings.count; i++)
        if (finding_blocks_saving(&repaired->findings.items[i]))
            refuse_node(&cutter, repaired->findings.items[i].node);

    Ids inputs = view_inputs(view, plan->arena), order = view_scope(view, MAIN_SCOPE)->order;
    for (int i = 0; i < inputs.count; i++)
        cutter.marks[inputs.items[i]].is_data = true;
    for (int i = 0; i < order.count; i++)
        mark_losses(&cutter, order.items[i]);
    for (int i = order.count - 1; i >= 0; i--)
        move_ends_to_layers(&cutter, order.items[i]);
    for (int i = 0; i < inputs.count; i++)
        cutter.marks[inputs.items[i]] = (Marks){.is_data = true, .layers_after_end = -1};
    for (int i = 0; i < order.count; i++)
        drop_derived_ends(&cutter, order.items[i]);

    VECTOR(TensorId) ends = {0};
    bool has_new_end = false;
    for (TensorId id = 0; id < view->tensors.count; id++) {
        const Tensor *tensor = view_tensor(view, id);
        Marks marks = cutter.marks[id];
        has_new_end |= marks.ends;
        if (marks.ends || (tensor->is_output && marks.is_data && !marks.lost))
            PUSH(arena, ends, id);
    }
    return has_new_end ? (Ids){ends.count, ends.items} : (Ids){0};
}
