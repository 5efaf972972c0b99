/*
 * Taking facts over from an earlier analysis of the same model, so that rules run only where an edit reaches.
 *
 * Facts are immutable, so a node that is the same, and whose operands have the very same facts, has the same
 * results. Its rule can be skipped if it is *self-contained*: it reported nothing, required nothing and
 * relied on no lower bound. Any other rule runs again, and its old facts are kept if it gives the same sizes.
 */
#include "infer/internal.h"

const Fact *engine_earlier_fact(const Engine *engine, TensorId id)
{
    const Analysis *earlier = engine->options.earlier;
    if (!earlier || engine->frame->caller || id >= earlier->view->tensors.count)
        return NULL;
    const Tensor *now = view_tensor(engine->view, id), *then = view_tensor(earlier->view, id);
    /* Each view has its own copy of a tensor that an edit has declared. */
    bool same = now == then || (now->is_input && then->is_input && id < engine->view->model->tensors.count &&
                                now->data == then->data && type_equal(now->declared, then->declared) &&
                                type_equal(now->original, then->original));
    return same && now->scope == MAIN_SCOPE && now->slot < earlier->main->facts.count
               ? earlier->main->facts.items[now->slot]
               : NULL;
}

bool engine_node_is_unchanged(Engine *engine, NodeId id)
{
    const Analysis *earlier = engine->options.earlier;
    const Node *node = view_node(engine->view, id);
    if (!earlier || engine->depth > 0 || id >= earlier->view->nodes.count ||
        view_node(earlier->view, id) != node || node_runs_graphs(node))
        return false;
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i] != NO_ID &&
            engine_operand(engine, node->inputs[i]) != engine_earlier_fact(engine, node->inputs[i]))
            return false;
    for (int i = 0; i < node->output_count; i++)
        if (node->outputs[i] != NO_ID && !engine_earlier_fact(engine, node->outputs[i]))
            return false;
    return true;
}

const Fact *engine_reuse_if_same(const Engine *engine, TensorId id, const Fact *fact)
{
    const Fact *old = engine_earlier_fact(engine, id);
    bool plain = old && !old->contents && !old->reals && !old->extremes && !old->columns && !fact->contents &&
                 !fact->reals && !fact->extremes && !fact->columns;
    if (!plain || !facts_have_same_sizes(old, fact) || old->kind != fact->kind ||
        old->element != fact->element || old->basis != fact->basis || old->after_error != fact->after_error ||
        old->after_edit != fact->after_edit || old->from_values != fact->from_values)
        return fact;
    for (int i = 0; i < fact->shape.rank; i++)
        if (size_is_assumed(old->shape.sizes[i]) != size_is_assumed(fact->shape.sizes[i]))
            return fact;
    return old;
}
