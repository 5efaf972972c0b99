#include "infer/folding.h"

#include "infer/meaning.h"

static bool folds(const Site *site, const bool *is_folded)
{
    if (only_measures(site->meaning) && shape_fixed_count(operand_shape(site, 0)) >= 0)
        return true;
    for (int i = 0; i < site->node->input_count; i++)
        if (site->node->inputs[i] != NO_ID && !is_folded[site->node->inputs[i]])
            return false;
    return !node_runs_graphs(site->node) && site->meaning->result != RESULT_RANDOM;
}

const bool *folded_on_loading(Arena *arena, const Analysis *analysis)
{
    const View *view = analysis->view;
    bool *is_folded = NEW_ARRAY(arena, bool, view->tensors.count);
    for (TensorId id = 0; id < view->tensors.count; id++)
        is_folded[id] = view_tensor(view, id)->data;
    /* A subgraph has a higher id than the graph around it. */
    for (ScopeId scope = 0; scope < view->scopes.count; scope++) {
        Ids order = view_scope(view, scope)->removed ? (Ids){0} : view_scope(view, scope)->order;
        for (int i = 0; i < order.count; i++) {
            Site site = site_at(analysis, NULL, order.items[i]);
            bool folded = folds(&site, is_folded);
            for (int k = 0; k < site.node->output_count; k++)
                if (site.node->outputs[k] != NO_ID)
                    is_folded[site.node->outputs[k]] = folded;
        }
    }
    return is_folded;
}
