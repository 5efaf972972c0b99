/* Reading an Analysis. */
#include "infer/analysis.h"

static const Frame *frame_of_scope(const Analysis *analysis, const Frame *frame, ScopeId scope)
{
    ScopeId root = view_scope(analysis->view, scope)->root;
    while (frame && frame->root != root)
        frame = frame->caller;
    return frame ? frame : analysis->first_frames[root];
}

const Fact *analysis_fact(const Analysis *analysis, const Frame *frame, TensorId id)
{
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
    for (int i = frame ? frame->callees.count - 1 : -1; i >= 0; i--)
        if (frame->callees.items[i]->call == call)
            return frame->callees.items[i];
    return NULL;
}
