/* ONNX runs a training step as the main graph followed by the `algorithm` graph, so the two share their
 * names.
 */
#include "file/training.h"

#include <string.h>

#include "base/escape.h"
#include "base/guard.h"
#include "base/limits.h"
#include "file/fields.h"
#include "file/wire.h"

#define WAY_OUT "; leave that edit out, or use extract, which saves without training_info"

typedef struct {
    Arena *arena;
    const View *view;
    const uint8_t *bytes;
} Check;

static const char *text_of(const Check *check, const Field *field)
{
    Span span = field_body(field);
    return string_from_bytes(check->arena, check->bytes + span.offset, span.length);
}

static const char *text_in(const Check *check, Span message, uint32_t number)
{
    Field field;
    return wire_last(check->bytes, message, number, &field) ? text_of(check, &field) : "";
}

/* Returns the main graph's tensor of that name, or NO_ID if the name is the training graph's own. */
static TensorId check_name(const Check *check, const char *name)
{
    if (!*name)
        return NO_ID;
    TensorId before = map_get(&check->view->model->scopes.items[MAIN_SCOPE].names, name);
    TensorId now = view_find_tensor(check->view, MAIN_SCOPE, name);
    if (now != before)
        guard_fail("the model's training_info uses the name %s, which an edit %s" WAY_OUT, name,
                   now == NO_ID ? "has removed" : "has given to another tensor");
    return now;
}

static bool reads_values(const Node *node, TensorId id)
{
    for (int i = 0; i < node->input_count && !node->removed; i++)
        if (node->inputs[i] == id)
            return !node_is(node, "Shape") && !node_is(node, "Size");
    return false;
}

/* Training assigns to the variables, so every node that read one must read it still. */
static void check_variables(const Check *check, const bool *is_variable)
{
    const Model *model = check->view->model;
    for (NodeId id = 0; id < model->nodes.count; id++) {
        const Node *old = &model->nodes.items[id];
        for (int i = 0; view_node_patched(check->view, id) && i < old->input_count; i++) {
            TensorId input = old->inputs[i];
            if (input != NO_ID && is_variable[input] && reads_values(old, input) &&
                !reads_values(view_node(check->view, id), input))
                guard_fail("the model's training_info updates %s, which repair or fold has taken for a "
                           "constant" WAY_OUT,
                           model->tensors.items[input].name);
        }
    }
}

static void check_graph(const Check *check, Span graph, int depth);

/* The attributes of Gradient name tensors too. */
static void check_attribute(const Check *check, Span attribute, bool holds_names, int depth)
{
    Field field;
    for (Wire wire = wire_open(check->bytes, attribute); wire_next(&wire, &field);) {
        if (field_in(&field, FIELD(IN_ATTRIBUTE_GRAPH) | FIELD(IN_ATTRIBUTE_GRAPHS)))
            check_graph(check, field_body(&field), depth + 1);
        else if (holds_names && field_in(&field, FIELD(IN_ATTRIBUTE_STRING) | FIELD(IN_ATTRIBUTE_STRINGS)))
            check_name(check, text_of(check, &field));
    }
}

static void check_node(const Check *check, Span node, int depth)
{
    bool is_gradient = strcmp(text_in(check, node, IN_NODE_OP_TYPE), "Gradient") == 0;
    Field field;
    for (Wire wire = wire_open(check->bytes, node); wire_next(&wire, &field);) {
        if (field_in(&field, FIELD(IN_NODE_INPUT) | FIELD(IN_NODE_OUTPUT)))
            check_name(check, text_of(check, &field));
        else if (field.number == IN_NODE_ATTRIBUTE)
            check_attribute(check, field_body(&field), is_gradient, depth);
    }
}

static void check_graph(const Check *check, Span graph, int depth)
{
    if (depth > LIMIT_NESTING)
        guard_fail("the model's training graphs nest more than %d deep" WAY_OUT, LIMIT_NESTING);
    Field field;
    for (Wire wire = wire_open(check->bytes, graph); wire_next(&wire, &field);) {
        if (field.number == IN_GRAPH_NODE)
            check_node(check, field_body(&field), depth);
        else if (field_in(&field, FIELD(IN_GRAPH_INPUT) | FIELD(IN_GRAPH_OUTPUT)))
            check_name(check, text_in(check, field_body(&field), IN_VALUE_INFO_NAME));
        else if (field.number == IN_GRAPH_INITIALIZER)
            check_name(check, text_in(check, field_body(&field), IN_TENSOR_NAME));
    }
}

/* The `initialization` graph stands alone, and only the keys of its bindings refer to the main graph. */
static void check_training(const Check *check, Span training, bool *is_variable)
{
    Field field;
    for (Wire wire = wire_open(check->bytes, training); wire_next(&wire, &field);) {
        if (field.number == IN_TRAINING_ALGORITHM)
            check_graph(check, field_body(&field), 0);
        if (!field_in(&field, FIELD(IN_TRAINING_INITIAL_BINDING) | FIELD(IN_TRAINING_UPDATE_BINDING)))
            continue;
        TensorId variable = check_name(check, text_in(check, field_body(&field), IN_ENTRY_KEY));
        if (variable != NO_ID)
            is_variable[variable] = true;
    }
}

bool training_present(const Model *model)
{
    Field field;
    return wire_last(model->bytes, (Span){0, model->size}, IN_MODEL_TRAINING, &field);
}

void training_require_intact(Arena *arena, const View *view)
{
    const Model *model = view->model;
    if (!view->patch || !training_present(model))
        return;
    Check check = {arena, view, model->bytes};
    bool *is_variable = NEW_ARRAY(arena, bool, model->tensors.count);
    Field field;
    for (Wire wire = wire_open(model->bytes, (Span){0, model->size}); wire_next(&wire, &field);)
        if (field.number == IN_MODEL_TRAINING)
            check_training(&check, field_body(&field), is_variable);
    check_variables(&check, is_variable);
}
