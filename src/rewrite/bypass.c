#include "rewrite/bypass.h"

#include "base/limits.h"
#include "file/data.h"
#include "graph/patch.h"

static bool pads_nothing(Arena *arena, const View *view, const Node *node)
{
    const Attribute *attribute = node_attribute(node, "pads");
    TensorId operand = node->input_count > 1 ? node->inputs[1] : NO_ID;
    const Data *data =
        operand == NO_ID || view_may_be_overridden(view, operand) ? NULL : view_constant(view, operand);
    int64_t count = attribute                                   ? attribute->count
                    : data && element_is_integer(data->element) ? data->count
                                                                : -1;
    if (count < 0 || count > 2 * (int64_t)LIMIT_RANK)
        return false;
    const int64_t *pads = attribute ? attribute->ints : data_integers(arena, view->model, data);
    for (int i = 0; pads && i < count; i++)
        if (pads[i])
            return false;
    return pads;
}

static bool only_copies(Arena *arena, const View *view, const Node *node)
{
    return !node->removed && view_scope(view, node->scope)->root == MAIN_SCOPE && node->input_count > 0 &&
           node->inputs[0] != NO_ID && node->output_count == 1 && node->outputs[0] != NO_ID &&
           (node_is(node, "Identity") || (node_is(node, "Pad") && pads_nothing(arena, view, node)));
}

/* `stand_ins` has, for each tensor, 1 more than the one that takes its place; or 0. */
static TensorId final_tensor(TensorId *stand_ins, TensorId tensor)
{
    TensorId last = tensor;
    while (last != NO_ID && stand_ins[last])
        last = stand_ins[last] - 1;
    while (tensor != last) {
        TensorId next = stand_ins[tensor] - 1;
        stand_ins[tensor] = last + 1;
        tensor = next;
    }
    return last;
}

/* A graph's output keeps its name, so the node that made the copied tensor makes the output instead. */
static bool take_over_output(View *view, NodeId copy, TensorId from, TensorId output)
{
    const Tensor *source = view_tensor(view, from);
    NodeId maker = source->producer;
    if (maker == NO_ID || source->is_output || view_node(view, maker)->scope != view_node(view, copy)->scope)
        return false;
    int index = 0;
    while (view_node(view, maker)->outputs[index] != from)
        index++;
    patch_set_output(view, maker, index, output);
    patch_set_output(view, copy, 0, from);
    patch_remove_node(view, copy);
    return true;
}

int bypass_copies(View *view)
{
    Arena *scratch = arena_child(view->arena);
    TensorId *stand_ins = NEW_ARRAY(scratch, TensorId, view->tensors.count);
    int count = 0;
    /* Outputs come last, when it is known which tensor each is a copy of. */
    for (int outputs = 0; outputs < 2; outputs++) {
        for (NodeId id = 0; id < view->nodes.count; id++) {
            const Node *node = view_node(view, id);
            if (!only_copies(scratch, view, node) ||
                view_tensor(view, node->outputs[0])->is_output != outputs)
                continue;
            TensorId from = final_tensor(stand_ins, node->inputs[0]), to = node->outputs[0];
            if (from == to || (outputs && !take_over_output(view, id, from, to)))
                continue;
            stand_ins[outputs ? from : to] = (outputs ? to : from) + 1;
            count++;
        }
    }
    for (NodeId id = 0; count && id < view->nodes.count; id++) {
        for (int i = 0; !view_node(view, id)->removed && i < view_node(view, id)->input_count; i++) {
            TensorId operand = view_node(view, id)->inputs[i], last = final_tensor(stand_ins, operand);
            if (last != operand)
                patch_set_input(view, id, i, last);
        }
    }
    arena_destroy(scratch);
    return count;
}
