/* A node's operands and attributes, as an analysis knows them. */
#include "infer/rule.h"

Site site_at(const Analysis *analysis, const Frame *frame, NodeId id)
{
    const Node *node = view_node(analysis->view, id);
    const Binding *binding = binding_of(analysis->bindings, analysis->view, node);
    return (Site){analysis, frame,          id,
                  node,     binding->opset, meaning_of(analysis->bindings, analysis->view, node)};
}

TensorId site_operand(const Site *site, int index)
{
    return index >= 0 && index < site->node->input_count ? site->node->inputs[index] : NO_ID;
}

TensorId site_result(const Site *site, int index)
{
    return index >= 0 && index < site->node->output_count ? site->node->outputs[index] : NO_ID;
}

const Fact *operand_fact(const Site *site, int index)
{
    return analysis_fact(site->analysis, site->frame, site_operand(site, index));
}

Shape operand_shape(const Site *site, int index)
{
    return operand_fact(site, index)->shape;
}

Shape result_shape(const Site *site, int index)
{
    return analysis_fact(site->analysis, site->frame, site_result(site, index))->shape;
}

const Attribute *site_attribute(const Site *site, const char *name)
{
    const View *view = site->analysis->view;
    const Frame *frame =
        site->frame ? site->frame : site->analysis->first_frames[view_scope(view, site->node->scope)->root];
    return frame_attribute(view, frame, site->node, name);
}

int64_t site_int(const Site *site, const char *name, int64_t fallback)
{
    const Attribute *found = site_attribute(site, name);
    return found && found->ints && found->count == 1 ? found->ints[0] : fallback;
}

const char *site_string(const Site *site, const char *name, const char *fallback)
{
    const Attribute *found = site_attribute(site, name);
    return found && found->strings && found->count == 1 ? found->strings[0] : fallback;
}

int axis_position(int64_t axis, int rank)
{
    return axis < -rank || axis >= rank ? -1 : axis < 0 ? axis + rank : axis;
}
