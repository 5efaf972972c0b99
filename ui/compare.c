/* Equality by structure. Terms and factors may stand in another order in another pool. */
#include "ui/compare.h"

#include <string.h>

static bool has_part(const Dim *whole, const Dim *other, int index)
{
    for (int step = 0; step < whole->count; step++) {
        int i = (index + step) % whole->count;
        if (whole->kind == DIM_SUM ? whole->terms[i].coefficient == other->terms[index].coefficient &&
                                         dims_look_alike(whole->terms[i].dim, other->terms[index].dim)
                                   : dims_look_alike(whole->operands[i], other->operands[index]))
            return true;
        if (whole->kind == DIM_FLOOR)
            break;
    }
    return false;
}

bool dims_look_alike(const Dim *a, const Dim *b)
{
    if (a->hidden || b->hidden)
        return a->hidden == b->hidden;
    if (a->kind != b->kind || a->weight != b->weight || a->constant != b->constant || a->count != b->count)
        return false;
    if (a->kind == DIM_SYMBOL)
        return strcmp(a->name, b->name) == 0;
    for (int i = 0; i < a->count; i++)
        if (!has_part(b, a, i))
            return false;
    return true;
}

bool facts_look_alike(const Fact *a, const Fact *b)
{
    if (a->kind != b->kind || a->element != b->element || a->shape.rank != b->shape.rank)
        return false;
    for (int axis = 0; axis < a->shape.rank; axis++)
        if (!dims_look_alike(a->shape.sizes[axis].dim, b->shape.sizes[axis].dim))
            return false;
    return !a->contents || !b->contents || facts_look_alike(a->contents->item, b->contents->item);
}

bool tensor_has_shape_row(const Tensor *tensor)
{
    return !tensor->removed && !tensor->data && (tensor->producer != NO_ID || tensor->is_input);
}

Tally tally_shapes(const State *before, const State *after, const Progress *progress)
{
    Tally tally = {0};
    const View *view = after->view;
    for (TensorId id = 0; id < view->tensors.count; id++) {
        if (id % 4096 == 0)
            progress_report(progress, id, view->tensors.count);
        if (!tensor_has_shape_row(view_tensor(view, id)))
            continue;
        const Fact *fact = analysis_fact(after->analysis, NULL, id);
        tally.total++;
        tally.unknown += !fact_is_known(fact);
        if (before && id < view->model->tensors.count)
            tally.changed += !facts_look_alike(analysis_fact(before->analysis, NULL, id), fact);
    }
    return tally;
}
