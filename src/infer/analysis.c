/* Reading an Analysis. */
#include "infer/analysis.h"

#include <string.h>

static const Frame *frame_of_scope(const Analysis *analysis, const Frame *frame, ScopeId scope)
{
    ScopeId root = view_scope(analysis->view, scope)->root;
    while (frame && frame->root != root)
        frame = frame->caller;
    return frame ? frame : analysis->first_frames[root];
}

const Fact *analysis_fact(const Analysis *analysis, const Frame *frame, TensorId id)
{
    const Fact *direct = frame ? frame_direct_fact(frame, id) : NULL;
    if (direct)
        return direct;
    if (id < 0 || id >= analysis->view->tensors.count)
        return &UNKNOWN_FACT;
    const Tensor *tensor = view_tensor(analysis->view, id);
    frame = frame_of_scope(analysis, frame, tensor->scope);
    const Fact *fact = frame && tensor->slot < frame->facts.count ? frame->facts.items[tensor->slot] : NULL;
    return fact ? fact : &UNKNOWN_FACT;
}

const Frame *analysis_callee(const Analysis *analysis, const Frame *frame, NodeId call)
{
    frame = frame_of_scope(analysis, frame, view_node(analysis->view, call)->scope);
    int index = frame ? map_get_bytes(&analysis->callees, &(CallSite){frame->index, call}, sizeof(CallSite))
                      : MAP_ABSENT;
    return index == MAP_ABSENT ? NULL : analysis->frames.items[index];
}

static const Attribute *function_default(const Scope *function, const char *name)
{
    for (int i = 0; i < function->default_count; i++)
        if (strcmp(function->defaults[i].name, name) == 0)
            return function->defaults[i].reference ? NULL : &function->defaults[i];
    return NULL;
}

static const Attribute *resolve(const View *view, const Frame *frame, const Attribute *found)
{
    if (!found || !found->reference)
        return found;
    if (!frame || !frame->caller)
        return NULL;
    const Attribute *given =
        resolve(view, frame->caller, node_attribute(view_node(view, frame->call), found->reference));
    return given ? given : function_default(view_scope(view, frame->root), found->reference);
}

const Attribute *frame_attribute(const View *view, const Frame *frame, const Node *node, const char *name)
{
    return resolve(view, frame, node_attribute(node, name));
}

bool analysis_blocks_saving(const Analysis *analysis)
{
    for (int i = 0; i < analysis->findings.count; i++)
        if (finding_blocks_saving(&analysis->findings.items[i]))
            return true;
    return false;
}
