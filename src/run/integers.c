/* Which made-up integers an input can take, from what the graph does with them. */
#include "infer/meaning.h"
#include "infer/op.h"
#include "run/job.h"

enum { MOST_NODES = 64, MOST_VALUES = 100 };

typedef struct {
    const Analysis *analysis;
    int64_t rows; /* Of the smallest table so far. */
    int nodes_left;
    bool indexes, unsure;
} Walk;

/* The indices choose positions on the axes of the first operand that the node selects from. */
static void note_table(Walk *walk, const Site *site)
{
    Shape table = operand_shape(site, 0);
    bool found = false;

    for (int axis = 0; axis < table.rank; axis++) {
        if (axis_use(site, 0, axis) != AXIS_SELECTED)
            continue;
        found = true;
        if (!is_number(table.sizes[axis]))
            walk->unsure = true;
        else if (number_of(table.sizes[axis]) < walk->rows)
            walk->rows = number_of(table.sizes[axis]);
    }
    walk->indexes = true;
    walk->unsure |= !found;
}

static void follow(Walk *walk, TensorId tensor);

static void follow_results(Walk *walk, const Node *node)
{
    walk->unsure |= walk->nodes_left-- <= 0;
    for (int i = 0; i < node->output_count && !walk->unsure; i++)
        if (node->outputs[i] != NO_ID)
            follow(walk, node->outputs[i]);
}

static void follow_operand(Walk *walk, const Site *site, int operand)
{
    bool copies = site->meaning->result == RESULT_COPIED;

    if (copies && operand == 0)
        follow_results(walk, site->node);
    else if (copies && operand_role(site->meaning, operand) == ROLE_INDICES)
        note_table(walk, site);
    else if (site->meaning->result != RESULT_COMPARED && !only_measures(site->meaning))
        walk->unsure = true;
}

static void follow(Walk *walk, TensorId tensor)
{
    Ids consumers = view_consumers(walk->analysis->view, tensor);

    for (int i = 0; i < consumers.count && !walk->unsure; i++) {
        Site site = site_at(walk->analysis, NULL, consumers.items[i]);
        for (int operand = 0; operand < site.node->input_count; operand++)
            if (site.node->inputs[operand] == tensor)
                follow_operand(walk, &site, operand);
    }
}

int integers_allowed(const Analysis *analysis, TensorId input)
{
    Walk walk = {analysis, MOST_VALUES, MOST_NODES};

    follow(&walk, input);
    return walk.unsure || !walk.indexes ? 2 : walk.rows < 1 ? 1 : (int)walk.rows;
}
