/*
 * Building adapters from the inside out, one node at a time: each step puts a new tensor at the boundary. All
 * endpoints take a step together, so that the view is settled a few times and not once for each.
 */
#include <string.h>

#include "file/data.h"
#include "rewrite/adapter.h"
#include "rewrite/builder.h"
#include "rewrite/cut.h"
#include "schema/schema.h"

enum { OPSET_AXES_OPERAND = 13 };

/* What a step does on the way out. An input's node does the opposite, since its data flows inwards. */
typedef enum { STEP_CAST, STEP_DROP, STEP_PERMUTE, STEP_ADD } StepKind;

typedef struct {
    Endpoint *endpoint;
    bool is_input;
    ElementType inner_element;
    Adapter done; /* From the inner tensor to the one that is at the boundary now. */
} Boundary;

typedef struct {
    View *view;
    const Analysis *analysis;
    Arena *scratch;
    int *places; /* By an inner tensor, from 1: its place among the boundaries. */
} Building;

/* A node with one operand. `numbers` are its perm or its axes, or the one type that it casts to. */
typedef struct {
    const char *op_type;
    VECTOR(int64_t) numbers;
} Conversion;

typedef struct {
    Conversion outwards, inwards;
    Adapter done; /* After the step. */
} Step;

static Step cast_step(Arena *arena, const Boundary *boundary)
{
    Step step = {{"Cast"}, {"Cast"}, boundary->done};
    step.done.element = boundary->endpoint->adapter.element;
    if (step.done.element != boundary->done.element && step.done.element != boundary->inner_element) {
        PUSH(arena, step.outwards.numbers, step.done.element);
        PUSH(arena, step.inwards.numbers, boundary->inner_element);
    }
    return step;
}

/* The inner axes that stay, in the inner order or in the outer one. */
static Adapter kept_axes(Arena *arena, const Boundary *boundary, bool permuted)
{
    const Adapter *whole = &boundary->endpoint->adapter;
    int count = permuted ? whole->rank : (int)strlen(whole->letters), *axes = NEW_ARRAY(arena, int, count);
    Adapter kept = {boundary->done.element, 0, axes, whole->letters};
    for (int i = 0; i < count; i++)
        if (permuted ? whole->axes[i] != ADDED_AXIS : adapter_outer_axis(whole, i) >= 0)
            axes[kept.rank++] = permuted ? whole->axes[i] : i;
    return kept;
}

static Step drop_step(Arena *arena, const Boundary *boundary)
{
    Step step = {{"Squeeze"}, {"Unsqueeze"}, kept_axes(arena, boundary, false)};
    for (int i = 0; step.done.letters[i]; i++)
        if (adapter_outer_axis(&step.done, i) < 0)
            PUSH(arena, step.outwards.numbers, i);
    step.inwards.numbers = step.outwards.numbers;
    return step;
}

static Step permute_step(Arena *arena, const Boundary *boundary)
{
    Adapter before = kept_axes(arena, boundary, false);
    Step step = {{"Transpose"}, {"Transpose"}, kept_axes(arena, boundary, true)};
    bool moves = memcmp(before.axes, step.done.axes, before.rank * sizeof *before.axes) != 0;
    for (int i = 0; moves && i < before.rank; i++) {
        PUSH(arena, step.outwards.numbers, adapter_outer_axis(&before, step.done.axes[i]));
        PUSH(arena, step.inwards.numbers, adapter_outer_axis(&step.done, before.axes[i]));
    }
    return step;
}

static Step add_step(Arena *arena, const Boundary *boundary)
{
    Step step = {{"Unsqueeze"}, {"Squeeze"}, boundary->endpoint->adapter};
    step.done.element = boundary->done.element;
    for (int i = 0; i < step.done.rank; i++)
        if (step.done.axes[i] == ADDED_AXIS)
            PUSH(arena, step.outwards.numbers, i);
    step.inwards.numbers = step.outwards.numbers;
    return step;
}

static bool has_numbers(const View *view, Arena *scratch, const Node *node, const Conversion *conversion)
{
    const Attribute *attribute = node_attribute(node, node_is(node, "Cast")        ? "to"
                                                      : node_is(node, "Transpose") ? "perm"
                                                                                   : "axes");
    const Data *data =
        node->input_count == 2 && node->inputs[1] != NO_ID && !view_tensor(view, node->inputs[1])->is_input
            ? view_constant(view, node->inputs[1])
            : NULL;
    int count = conversion->numbers.count;
    const int64_t *numbers = attribute && attribute->count == count ? attribute->ints
                             : data && data->count == count ? data_integers(scratch, view->model, data)
                                                            : NULL;
    return numbers && memcmp(numbers, conversion->numbers.items, count * sizeof *numbers) == 0;
}

static bool does(const Building *building, NodeId id, const Conversion *conversion)
{
    const Node *node = view_node(building->view, id);
    return !node->removed && node->scope == MAIN_SCOPE && node_is(node, conversion->op_type) &&
           node->input_count > 0 && node->output_count == 1 && node->inputs[0] != NO_ID &&
           node->outputs[0] != NO_ID && has_numbers(building->view, building->scratch, node, conversion);
}

static bool is_plain(const Tensor *tensor)
{
    return tensor->producer != NO_ID && !tensor->is_output && !tensor->asserted;
}

/* The result of a node that already turns the input into what the caller is to feed, or NO_ID. */
static TensorId existing_input(const Building *building, TensorId input, const Step *step)
{
    Ids users = view_consumers(building->view, input);
    for (int i = 0; i < users.count; i++) {
        const Node *node = view_node(building->view, users.items[i]);
        if (does(building, users.items[i], &step->outwards) && node->inputs[0] == input &&
            is_plain(view_tensor(building->view, node->outputs[0])))
            return node->outputs[0];
    }
    return NO_ID;
}

/* The tensor that the output is made from, if that already is what the caller is to get; or NO_ID. */
static TensorId existing_output(const Building *building, const Boundary *boundary, const Step *step)
{
    NodeId producer = view_tensor(building->view, boundary->endpoint->tensor)->producer;
    if (producer == NO_ID || !does(building, producer, &step->inwards))
        return NO_ID;
    const Node *node = view_node(building->view, producer);
    if (node_is(node, "Cast")) {
        /* A Cast that rounds to integers or booleans is part of what the model computes. */
        ElementType source = analysis_fact(building->analysis, NULL, node->inputs[0])->element;
        if (source != step->done.element || boundary->inner_element == ELEMENT_BOOL ||
            (element_is_integer(boundary->inner_element) && !element_is_integer(source)))
            return NO_ID;
    }
    return is_plain(view_tensor(building->view, node->inputs[0])) ? node->inputs[0] : NO_ID;
}

/* For a model of ai.onnx.ml operators alone, which may import no default opset. */
enum { ADDED_OPSET = 9 };

/* Standard operators without an import run at the latest opset, and an import would change their meaning. */
static bool needs_import(const View *view)
{
    if (view_opset(view, MAIN_SCOPE, ""))
        return false;
    for (NodeId id = 0; id < view->nodes.count; id++)
        if (!view_node(view, id)->removed && !*view_node(view, id)->domain)
            return false;
    return true;
}

int64_t adapter_opset(const View *view)
{
    int64_t opset = view_opset(view, MAIN_SCOPE, "");
    return opset ? opset : needs_import(view) ? ADDED_OPSET : schema_latest_opset("");
}

static int64_t require_opset(View *view)
{
    if (needs_import(view)) {
        Scope *graph = patch_scope(view, MAIN_SCOPE);
        Opset *opsets = NEW_ARRAY(view->arena, Opset, graph->opsets.count + 1);
        for (int i = 0; i < graph->opsets.count; i++)
            opsets[i] = graph->opsets.items[i];
        opsets[graph->opsets.count] = (Opset){"", ADDED_OPSET};
        graph->opsets = (Opsets){graph->opsets.count + 1, opsets};
    }
    return adapter_opset(view);
}

static void add_node(View *view, const Boundary *boundary, const Conversion *conversion, TensorId from,
                     TensorId to)
{
    const char *name = patch_fresh_name(
        view, arena_format(view->arena, "%s/%s", boundary->endpoint->name, conversion->op_type));
    bool casts = strcmp(conversion->op_type, "Cast") == 0,
         permutes = strcmp(conversion->op_type, "Transpose") == 0;
    bool as_operand = require_opset(view) >= OPSET_AXES_OPERAND && !casts && !permutes;
    Attribute attribute = {.name = casts      ? "to"
                                   : permutes ? "perm"
                                              : "axes",
                           .kind = casts ? ATTRIBUTE_INT : ATTRIBUTE_INTS,
                           .count = conversion->numbers.count,
                           .ints = conversion->numbers.items};
    TensorId operands[] = {from, NO_ID};
    if (as_operand)
        operands[1] = patch_add_initializer(
            view, arena_format(view->arena, "%s/axes", name),
            data_of_integers(view->arena, 1, &(int64_t){attribute.count}, attribute.ints));
    patch_add_node(view, boundary->is_input ? AT_START : AT_END,
                   (Node){.name = name,
                          .op_type = conversion->op_type,
                          .input_count = 1 + as_operand,
                          .inputs = operands,
                          .output_count = 1,
                          .outputs = &to,
                          .attribute_count = !as_operand,
                          .attributes = &attribute,
                          .keeps_shapes = true});
}

static void move_input(View *view, const Boundary *boundary, const Step *step, TensorId old, TensorId outer)
{
    NodeId producer = view_tensor(view, outer)->producer;
    Tensor *tensor = patch_tensor(view, outer);
    tensor->producer = NO_ID;
    tensor->is_input = true;
    tensor->declared =
        adapter_type(view->arena, &step->done, view_tensor(view, boundary->endpoint->inner)->declared);
    tensor->original =
        adapter_type(view->arena, &step->done, view_original_type(view, boundary->endpoint->inner));
    if (producer != NO_ID)
        patch_remove_node(view, producer);
    patch_tensor(view, old)->is_input = false;
    add_node(view, boundary, &step->inwards, outer, old);
}

/* An inner tensor is called after its layout or type, as in "frame/NCHW"; one between two nodes after those.
 */
static void hand_over_name(View *view, const Boundary *boundary, const Step *step, TensorId old,
                           TensorId outer)
{
    const Endpoint *endpoint = boundary->endpoint;
    const char *kind =
        endpoint->adapter.axes ? endpoint->adapter.letters : element_name(boundary->inner_element);
    if (old != endpoint->inner || !kind || !*kind)
        kind =
            arena_format(view->arena, "%s_%s", (boundary->is_input ? step->inwards : step->outwards).op_type,
                         boundary->is_input ? "output" : "input");
    if (strcmp(view_tensor(view, old)->name, endpoint->name) == 0)
        patch_name_tensor(view, old,
                          patch_fresh_name(view, arena_format(view->arena, "%s/%s", endpoint->name, kind)));
    patch_name_tensor(view, outer, endpoint->name);
}

static void take_step(Building *building, Boundary *boundary, StepKind kind, bool only_to_cancel)
{
    static Step (*const steps[])(Arena * arena, const Boundary *boundary) = {[STEP_CAST] = cast_step,
                                                                             [STEP_DROP] = drop_step,
                                                                             [STEP_PERMUTE] = permute_step,
                                                                             [STEP_ADD] = add_step};
    View *view = building->view;
    if (kind != STEP_CAST && !boundary->endpoint->adapter.axes)
        return;
    Step step = steps[kind](view->arena, boundary);
    if (!step.outwards.numbers.count)
        return;
    TensorId old = boundary->endpoint->tensor;
    TensorId outer = boundary->is_input ? existing_input(building, old, &step)
                                        : existing_output(building, boundary, &step);
    bool cancels = outer != NO_ID;
    if (!cancels && only_to_cancel)
        return;
    if (!cancels)
        outer = patch_add_tensor(view, MAIN_SCOPE,
                                 arena_format(view->arena, "%s/outer", boundary->endpoint->name));
    hand_over_name(view, boundary, &step, old, outer);
    if (boundary->is_input)
        move_input(view, boundary, &step, old, outer);
    else if (!cancels)
        add_node(view, boundary, &step.outwards, old, outer);
    if (!boundary->is_input) {
        patch_tensor(view, old)->is_output = false;
        patch_tensor(view, outer)->is_output = true;
    }
    boundary->endpoint->tensor = outer;
    boundary->done = step.done;
}

/* The outer tensors take the inner ones' places. Denotations go along, unless the axes have moved. */
static ValueInfos relisted(const Building *building, const Boundary *boundaries, ValueInfos old, bool inputs)
{
    View *view = building->view;
    ValueInfo *infos = COPY_ARRAY(view->arena, ValueInfo, old.items, old.count);
    for (int i = 0; i < old.count; i++) {
        int place = building->places[infos[i].tensor];
        const Endpoint *endpoint = place ? boundaries[place - 1].endpoint : NULL;
        if (!endpoint || endpoint->tensor == endpoint->inner)
            continue;
        const Type *type = inputs ? view_tensor(view, endpoint->tensor)->declared
                                  : adapter_type(view->arena, &endpoint->adapter, infos[i].type);
        infos[i] = (ValueInfo){endpoint->name, endpoint->tensor, type,
                               endpoint->adapter.axes ? (Span){0} : infos[i].span};
    }
    return (ValueInfos){old.count, infos};
}

/* A constant may hide an earlier one of its name. That name must be free before an adapter's result gets it.
 */
static void rename_hidden_constants(const Building *building)
{
    const Model *model = building->view->model;
    for (TensorId id = 0; model->flaws.count && id < model->tensors.count; id++) {
        const Tensor *tensor = view_tensor(building->view, id);
        TensorId last = map_get(&model->scopes.items[MAIN_SCOPE].names, model->tensors.items[id].name);
        if (tensor->scope == MAIN_SCOPE && !tensor->removed && !tensor->is_input && last != MAP_ABSENT &&
            last != id && building->places[last])
            patch_rename_tensor(building->view, id, tensor->name);
    }
}

void adapters_build(View *view, const Analysis *analysis, Endpoints inputs, Endpoints outputs)
{
    /* A Cast that cancels has to come first. A new one comes last, so that axes move in the graph's own type.
     */
    static const StepKind rounds[] = {STEP_CAST, STEP_DROP, STEP_PERMUTE, STEP_ADD, STEP_CAST};
    Arena *scratch = arena_child(view->arena);
    Building building = {view, analysis, scratch, NEW_ARRAY(scratch, int, view->tensors.count)};
    VECTOR(Boundary) boundaries = {0};
    for (int i = 0; i < inputs.count + outputs.count; i++) {
        Endpoint *endpoint = i < inputs.count ? &inputs.items[i] : &outputs.items[i - inputs.count];
        if (!endpoint->adapter.element && !endpoint->adapter.axes)
            continue;
        PUSH(scratch, boundaries,
             (Boundary){endpoint, i < inputs.count, analysis_fact(analysis, NULL, endpoint->inner)->element});
        building.places[endpoint->inner] = boundaries.count;
    }
    rename_hidden_constants(&building);
    for (int round = 0; round < COUNT_OF(rounds); round++) {
        for (int i = 0; i < boundaries.count; i++)
            take_step(&building, &boundaries.items[i], rounds[round], round == 0);
        patch_settle(view);
    }
    const Scope *graph = view_scope(view, MAIN_SCOPE);
    ValueInfos listed = relisted(&building, boundaries.items, graph->inputs, true);
    patch_scope(view, MAIN_SCOPE)->inputs = listed;
    set_graph_outputs(view, relisted(&building, boundaries.items, graph->outputs, false));
    patch_sweep(view);
    arena_destroy(scratch);
}
