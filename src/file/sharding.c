/* The loader does not read device configurations, so they are walked here, on the wire. */
#include "file/sharding.h"

#include <string.h>

#include "base/escape.h"
#include "file/fields.h"
#include "file/source.h"

/* What has become of the operand that a spec names. */
typedef struct {
    const char *name;
    TensorId before; /* NO_ID if the spec named no operand in the first place. */
    TensorId now;    /* NO_ID if it is gone. */
} Operand;

static int position_of(const Model *model, Ids operands, const char *name)
{
    for (int i = 0; i < operands.count; i++)
        if (operands.items[i] != NO_ID && strcmp(model->tensors.items[operands.items[i]].name, name) == 0)
            return i;
    return -1;
}

static Operand follow(Arena *arena, const View *view, NodeId id, Span spec)
{
    const Model *model = view->model;
    const Node *old = &model->nodes.items[id], *node = view_node(view, id);
    Field field;
    Span text = wire_last(model->bytes, spec, IN_SHARDING_TENSOR, &field) ? field_body(&field) : (Span){0};
    const char *name = string_from_bytes(arena, model->bytes + text.offset, text.length);
    bool is_input = position_of(model, (Ids){old->input_count, old->inputs}, name) >= 0;
    Ids before = is_input ? (Ids){old->input_count, old->inputs} : (Ids){old->output_count, old->outputs};
    Ids now = is_input ? (Ids){node->input_count, node->inputs} : (Ids){node->output_count, node->outputs};
    int position = position_of(model, before, name);
    if (position < 0)
        return (Operand){name, NO_ID, NO_ID};
    TensorId tensor = before.items[position];
    for (int i = 0; i < now.count; i++)
        if (now.items[i] == tensor)
            return (Operand){name, tensor, tensor};
    /* The inputs of another operator mean something else. */
    bool has_place = position < now.count && (!is_input || strcmp(node->op_type, old->op_type) == 0);
    return (Operand){name, tensor, has_place ? now.items[position] : NO_ID};
}

static bool is_gone(Operand operand)
{
    return operand.before != NO_ID && operand.now == NO_ID;
}

typedef VECTOR(Span) Messages;

/* The fields of that number in each of the messages. */
static Messages inside(Arena *arena, const Model *model, Messages outer, uint32_t number)
{
    Messages inner = {0};
    Field field;
    for (int i = 0; i < outer.count; i++)
        for (Wire wire = wire_open(model->bytes, outer.items[i]); wire_next(&wire, &field);)
            if (field.number == number)
                PUSH(arena, inner, field_body(&field));
    return inner;
}

static Messages configurations_of(Arena *arena, const Model *model, NodeId id)
{
    Span node = model->nodes.items[id].span;
    source_visit(model->source, node.offset);
    return inside(arena, model, (Messages){&node, 1}, IN_NODE_DEVICES);
}

static bool keeps_shape(const View *view, Operand operand)
{
    const Tensor *before = &view->model->tensors.items[operand.before], *now = view_tensor(view, operand.now);
    if (operand.now == operand.before || (before->producer != NO_ID && before->producer == now->producer))
        return true;
    return before->data && now->data && before->data->rank == now->data->rank &&
           (!now->data->rank ||
            memcmp(before->data->dims, now->data->dims, now->data->rank * sizeof(int64_t)) == 0);
}

void sharding_require_intact(Arena *arena, const View *view)
{
    const Model *model = view->model;
    for (NodeId id = 0; view->patch && id < model->nodes.count; id++) {
        if (!view_node_patched(view, id) || view_node(view, id)->removed)
            continue;
        Messages specs = inside(arena, model, configurations_of(arena, model, id), IN_DEVICES_SHARDING);
        for (int i = 0; i < specs.count; i++) {
            Operand operand = follow(arena, view, id, specs.items[i]);
            Field field;
            if (operand.now != NO_ID && wire_last(model->bytes, specs.items[i], IN_SHARDING_AXIS, &field) &&
                !keeps_shape(view, operand))
                guard_fail(
                    "the node %s has a sharding spec that splits %s, which repair or fold has replaced "
                    "by a tensor that may have another shape; leave that edit out, or edit the model "
                    "before it is sharded",
                    view_node_label(view, id), operand.name);
        }
    }
}

static void save_spec(Splice *splice, const View *view, NodeId id, Span spec)
{
    Operand operand = follow(splice->arena, view, id, spec);
    if (is_gone(operand))
        return;
    Opened opened = splice_begin(splice, IN_DEVICES_SHARDING);
    FieldSet replaced = operand.now == NO_ID ? 0 : FIELD(IN_SHARDING_TENSOR);
    for (Rewrite rewrite = splice_rewrite(splice, spec, replaced); splice_next(&rewrite);)
        splice_string(splice, rewrite.number, view_tensor(view, operand.now)->name);
    splice_end(splice, opened);
}

void sharding_save(Splice *splice, const View *view, NodeId id)
{
    Messages configurations = configurations_of(splice->arena, view->model, id);
    for (int i = 0; i < configurations.count; i++) {
        Opened opened = splice_begin(splice, IN_NODE_DEVICES);
        Field field;
        for (Wire wire = wire_open(view->model->bytes, configurations.items[i]); wire_next(&wire, &field);) {
            if (field.number == IN_DEVICES_SHARDING)
                save_spec(splice, view, id, field_body(&field));
            else
                splice_copy(splice, field_whole(&field));
        }
        splice_end(splice, opened);
    }
}

static bool states_sizes(Arena *arena, const Model *model, Messages specs)
{
    Messages splits = inside(arena, model, inside(arena, model, specs, IN_SHARDING_AXIS), IN_AXIS_SPLIT);
    Field field;
    for (int i = 0; i < splits.count; i++)
        if (wire_last(model->bytes, splits.items[i], IN_DIM_SIZE, &field) ||
            wire_last(model->bytes, splits.items[i], IN_DIM_NAME, &field))
            return true;
    return false;
}

ShardingSummary sharding_summarize(Arena *arena, const View *view)
{
    const Model *model = view->model;
    ShardingSummary summary = {0};
    for (NodeId id = 0; id < model->nodes.count; id++) {
        Messages configurations = configurations_of(arena, model, id);
        Messages specs = inside(arena, model, configurations, IN_DEVICES_SHARDING);
        bool lost = configurations.count && view_node(view, id)->removed;
        for (int i = 0; i < specs.count; i++)
            lost |= is_gone(follow(arena, view, id, specs.items[i]));
        summary.lost += lost;
        summary.states_sizes |= states_sizes(arena, model, specs);
    }
    return summary;
}
