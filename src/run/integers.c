/* Which made-up integers an input can take, from what the graph does with them. */
#include "run/job.h"

enum { MOST_NODES = 64, MOST_VALUES = 100 };

typedef struct {
    const Analysis *analysis;
    int64_t rows; /* Of the smallest table so far. */
    int nodes_left;
    bool indexes, unsure;
} Walk;

static bool is_any(const Node *node, const char *const *op_types)
{
    while (*op_types && !node_is(node, *op_types))
        op_types++;
    return *op_types != NULL;
}

static void note_table(Walk *walk, const Node *gather)
{
    Shape table = analysis_fact(walk->analysis, NULL, gather->inputs[0])->shape;
    const Attribute *attribute = node_attribute(gather, "axis");
    int64_t axis = attribute && attribute->ints && attribute->count ? attribute->ints[0] : 0;

    if (axis < 0)
        axis += table.rank;
    if (axis < 0 || axis >= table.rank || !dim_is_constant(table.sizes[axis].dim)) {
        walk->unsure = true;
        return;
    }
    walk->indexes = true;
    if (table.sizes[axis].dim->constant < walk->rows)
        walk->rows = table.sizes[axis].dim->constant;
}

static void follow(Walk *walk, TensorId tensor)
{
    static const char *const MOVING[] = {"Cast",  "Expand",  "Flatten",   "Gather",    "Identity", "Reshape",
                                         "Slice", "Squeeze", "Transpose", "Unsqueeze", NULL};
    static const char *const HARMLESS[] = {"ArgMax", "Equal", "Greater", "Less", "Shape", "Size", NULL};
    Ids consumers = view_consumers(walk->analysis->view, tensor);

    for (int i = 0; i < consumers.count && !walk->unsure; i++) {
        const Node *node = view_node(walk->analysis->view, consumers.items[i]);
        if (is_any(node, HARMLESS))
            continue;
        if (node_is(node, "Gather") && node->input_count == 2 && node->inputs[0] != NO_ID &&
            node->inputs[1] == tensor)
            note_table(walk, node);
        else if (is_any(node, MOVING) && node->inputs[0] == tensor && node->output_count == 1 &&
                 node->outputs[0] != NO_ID && walk->nodes_left-- > 0)
            follow(walk, node->outputs[0]);
        else
            walk->unsure = true;
    }
}

int integers_allowed(const Analysis *analysis, TensorId input)
{
    Walk walk = {analysis, MOST_VALUES, MOST_NODES};

    follow(&walk, input);
    return walk.unsure || !walk.indexes ? 2 : walk.rows < 1 ? 1 : (int)walk.rows;
}
