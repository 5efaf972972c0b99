#include "document/shape_counts.h"

bool tensor_has_shape_row(const Tensor *tensor)
{
    return !tensor->removed && !tensor->data && (tensor->producer != NO_ID || tensor->is_input);
}

ShapeCounts count_shapes(const State *before, const State *after, const Progress *progress)
{
    ShapeCounts counts = {0};
    const View *view = after->view;
    for (TensorId id = 0; id < view->tensors.count; id++) {
        if (id % 4096 == 0)
            progress_report(progress, id, view->tensors.count);
        if (!tensor_has_shape_row(view_tensor(view, id)))
            continue;
        const Fact *fact = analysis_fact(after->analysis, NULL, id);
        counts.total++;
        counts.unknown += !fact_is_known(fact);
        if (before && id < view->model->tensors.count)
            counts.changed += !facts_look_alike(analysis_fact(before->analysis, NULL, id), fact);
    }
    return counts;
}
