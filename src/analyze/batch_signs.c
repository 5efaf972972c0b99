/* What the graph shows of the batch: the origins of the sizes at operators whose layout is fixed. */
#include "analyze/batch_axis.h"
#include "edit/inputs.h"
#include "graph/patch.h"
#include "infer/rule.h"

/* A value that steers a node may first go through so many that only convert it. */
enum { MOST_CONVERSIONS = 4 };

typedef struct {
    const View *view;
    Bindings *bindings;
    const Analysis *analysis;
    Map places; /* Each input's name, to its place in `signs`. */
    GraphSigns *signs;
} SignSearch;

static void read_operand(SignSearch *search, const Site *site, int operand)
{
    Shape shape = operand_shape(site, operand);
    for (int axis = 0; axis < shape.rank; axis++) {
        const Origin *origin = shape.sizes[axis].origin;
        if (!origin || origin->kind != ORIGIN_INPUT ||
            view_tensor(search->view, origin->tensor)->scope != MAIN_SCOPE)
            continue;
        int place = map_get(&search->places, view_tensor(search->view, origin->tensor)->name);
        if (place == MAP_ABSENT || origin->index >= input_rank(search->view, origin->tensor))
            continue;
        GraphSigns *signs = &search->signs[place];
        bool is_batch = axis_use(site, operand, axis) == AXIS_BATCH;
        if (is_batch && signs->batch_at[origin->index] == NO_ID)
            signs->batch_at[origin->index] = site->id;
        if (!is_batch && origin->index == 0 && signs->first_axis_at == NO_ID)
            signs->first_axis_at = site->id;
    }
}

static void read_layouts(SignSearch *search, Arena *arena, View *view, const InferOptions *options)
{
    for (NodeId id = 0; id < view->nodes.count; id++) {
        const Node *node = view_node(view, id);
        if (node->removed || !names_a_batch(meaning_of(search->bindings, view, node)))
            continue;
        if (!search->analysis) {
            patch_settle(view);
            search->analysis = infer(
                arena, view, &(InferOptions){.progress = options->progress, .earlier = options->earlier});
        }
        Site site = site_at(search->analysis, NULL, id);
        for (int i = 0; i < node->input_count; i++)
            if (operand_has_batch(&site, i))
                read_operand(search, &site, i);
    }
}

static NodeId find_steered(const SignSearch *search, TensorId tensor, int conversions)
{
    Ids consumers = view_consumers(search->view, tensor);
    for (int i = 0; i < consumers.count; i++) {
        const Node *node = view_node(search->view, consumers.items[i]);
        const Meaning *meaning = meaning_of(search->bindings, search->view, node);
        for (int k = 0; k < node->input_count; k++) {
            Role role = operand_role(meaning, k);
            if (node->inputs[k] == tensor &&
                (role == ROLE_SIZES || role == ROLE_AXES || role == ROLE_SETTING))
                return consumers.items[i];
        }
        bool converts =
            node->inputs[0] == tensor &&
            (meaning->any_rank ? node->input_count == 1
                               : operand_role(meaning, 1) == ROLE_AXES && meaning->result == RESULT_COPIED);
        NodeId found =
            converts && conversions < MOST_CONVERSIONS && node->output_count == 1 && node->outputs[0] != NO_ID
                ? find_steered(search, node->outputs[0], conversions + 1)
                : NO_ID;
        if (found != NO_ID)
            return found;
    }
    return NO_ID;
}

const GraphSigns *batch_signs(Arena *arena, View *view, Ids inputs, const InferOptions *options)
{
    SignSearch search = {view, bindings_create(arena), .places = {.arena = arena},
                         .signs = NEW_ARRAY(arena, GraphSigns, inputs.count)};
    for (int i = 0; i < inputs.count; i++) {
        int rank = input_rank(view, inputs.items[i]);
        NodeId *batch_at = NEW_ARRAY(arena, NodeId, rank > 0 ? rank : 0);
        for (int axis = 0; axis < rank; axis++)
            batch_at[axis] = NO_ID;
        search.signs[i] =
            (GraphSigns){batch_at, NO_ID, rank == 1 ? find_steered(&search, inputs.items[i], 0) : NO_ID};
        map_put(&search.places, view_tensor(view, inputs.items[i])->name, i);
    }
    read_layouts(&search, arena, view, options);
    return search.signs;
}
