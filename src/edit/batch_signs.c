/* What the graph shows of the batch: the origins of the sizes at operators whose layout is fixed. */
#include <string.h>

#include "edit/batch.h"
#include "edit/inputs.h"
#include "graph/patch.h"
#include "infer/analysis.h"

enum { NO_BATCH = -1, PASSING_NODES = 4 };

typedef struct {
    const View *view;
    const Analysis *analysis;
    Map places; /* Each input's name, to its place in `signs`. */
    GraphSigns *signs;
} Reading;

static bool is_any(const Node *node, const char *const *op_types)
{
    while (*op_types && !node_is(node, *op_types))
        op_types++;
    return *op_types != NULL;
}

static bool is_recurrent(const Node *node)
{
    static const char *const recurrent[] = {"LSTM", "GRU", "RNN", NULL};
    return is_any(node, recurrent) || strcmp(node->op_type, "DynamicQuantizeLSTM") == 0;
}

static bool is_convolution(const Node *node)
{
    static const char *const convolutions[] = {"Conv", "ConvTranspose", "ConvInteger", "QLinearConv", NULL};
    return is_any(node, convolutions);
}

/* The operand's batch axis, or NO_BATCH if it has none or the operator does not say. */
static int batch_axis_of(const Node *node, int operand)
{
    enum { X = 0, LENGTHS = 4, INITIAL_H = 5, INITIAL_C = 6 };
    if (!is_recurrent(node))
        return operand == X ? 0 : NO_BATCH;
    const Attribute *layout = node_attribute(node, "layout");
    bool batch_first = layout && layout->kind == ATTRIBUTE_INT && layout->count && layout->ints[0];
    if (operand == X || operand == INITIAL_H || operand == INITIAL_C)
        return batch_first ? 0 : 1;
    return operand == LENGTHS ? 0 : NO_BATCH;
}

static void read_operand(Reading *reading, NodeId id, TensorId operand, int batch_axis)
{
    Shape shape = analysis_fact(reading->analysis, NULL, operand)->shape;
    for (int axis = 0; axis < shape.rank; axis++) {
        const Origin *origin = shape.sizes[axis].origin;
        if (!origin || origin->kind != ORIGIN_INPUT ||
            view_tensor(reading->view, origin->tensor)->scope != MAIN_SCOPE)
            continue;
        int place = map_get(&reading->places, view_tensor(reading->view, origin->tensor)->name);
        if (place == MAP_ABSENT || origin->index >= input_rank(reading->view, origin->tensor))
            continue;
        GraphSigns *signs = &reading->signs[place];
        if (axis == batch_axis && signs->batch_at[origin->index] == NO_ID)
            signs->batch_at[origin->index] = id;
        if (axis != batch_axis && origin->index == 0 && signs->first_axis_at == NO_ID)
            signs->first_axis_at = id;
    }
}

static void read_layouts(Reading *reading, Arena *arena, View *view, const Progress *progress)
{
    for (NodeId id = 0; id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        if (node->removed || !(is_recurrent(node) || is_convolution(node)))
            continue;
        if (!reading->analysis) {
            patch_settle(view);
            reading->analysis = infer(arena, view, &(InferOptions){.progress = progress});
        }
        for (int i = 0; i < node->input_count; i++)
            if (node->inputs[i] != NO_ID && batch_axis_of(node, i) != NO_BATCH)
                read_operand(reading, id, node->inputs[i], batch_axis_of(node, i));
    }
}

static bool is_steered_by(const Node *node, TensorId tensor)
{
    static const struct {
        const char *op_type;
        int first, last;
    } operands[] = {{"If", 0, 0},    {"Loop", 0, 1},    {"Reshape", 1, 1}, {"Expand", 1, 1},
                    {"Tile", 1, 1},  {"Range", 0, 2},   {"Resize", 1, 3},  {"ConstantOfShape", 0, 0},
                    {"Slice", 1, 4}, {"TopK", 1, 1},    {"Pad", 1, 3},     {"NonMaxSuppression", 2, 4},
                    {"Clip", 1, 2},  {"Upsample", 1, 1}};
    for (int i = 0; i < COUNT_OF(operands); i++)
        for (int k = operands[i].first; k <= operands[i].last && k < node->input_count; k++)
            if (node->inputs[k] == tensor && node_is(node, operands[i].op_type))
                return true;
    return false;
}

static NodeId find_steered(const View *view, TensorId tensor, int passed)
{
    static const char *const passing[] = {"Cast", "Identity", "Not", "Squeeze", NULL};
    Ids consumers = view_consumers(view, tensor);
    for (int i = 0; i < consumers.count; i++) {
        const Node *node = view_node(view, consumers.items[i]);
        NodeId found = is_steered_by(node, tensor) ? consumers.items[i] : NO_ID;
        if (passed < PASSING_NODES && is_any(node, passing) && node->inputs[0] == tensor &&
            node->output_count == 1 && node->outputs[0] != NO_ID)
            found = find_steered(view, node->outputs[0], passed + 1);
        if (found != NO_ID)
            return found;
    }
    return NO_ID;
}

const GraphSigns *batch_signs(Arena *arena, View *view, Ids inputs, const Progress *progress)
{
    Reading reading = {view, .places = {.arena = arena}, .signs = NEW_ARRAY(arena, GraphSigns, inputs.count)};
    for (int i = 0; i < inputs.count; i++) {
        int rank = input_rank(view, inputs.items[i]);
        NodeId *batch_at = NEW_ARRAY(arena, NodeId, rank > 0 ? rank : 0);
        for (int axis = 0; axis < rank; axis++)
            batch_at[axis] = NO_ID;
        reading.signs[i] =
            (GraphSigns){batch_at, NO_ID, rank == 1 ? find_steered(view, inputs.items[i], 0) : NO_ID};
        map_put(&reading.places, view_tensor(view, inputs.items[i])->name, i);
    }
    read_layouts(&reading, arena, view, progress);
    return reading.signs;
}
