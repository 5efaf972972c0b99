/* Changes that only relabel: the model's metadata and IR version, and the names in its ValueInfos. */
#include <string.h>

#include "graph/overlay.h"
#include "graph/patch.h"

/* The view gets a copy of the Model's own fields, so that whoever reads the model through it sees the change.
 */
bool patch_set_metadata(View *view, const char *key, const char *value)
{
    const Model *old = view->model;
    Model *model = COPY_ARRAY(view->arena, Model, old, 1);
    model->metadata.items = NULL;
    model->metadata.count = model->metadata.capacity = 0;
    bool found = false;
    for (int i = 0; i < old->metadata.count; i++) {
        bool same = strcmp(old->metadata.items[i].key, key) == 0;
        if (!same || (*value && !found))
            PUSH(view->arena, model->metadata, same ? (Property){key, value} : old->metadata.items[i]);
        found |= same;
    }
    if (!found && *value)
        PUSH(view->arena, model->metadata, (Property){key, value});
    model->metadata_edited = true;
    view->model = model;
    patch_of(view);
    return found;
}

void patch_set_ir_version(View *view, int64_t version)
{
    Model *model = COPY_ARRAY(view->arena, Model, view->model, 1);
    model->ir_version = version;
    model->ir_version_edited = true;
    view->model = model;
    patch_of(view);
}

static bool refresh(View *view, ValueInfos *infos)
{
    ValueInfo *copy = NULL;
    for (int i = 0; i < infos->count; i++) {
        TensorId id = infos->items[i].tensor;
        if (id == NO_ID || strcmp(infos->items[i].name, view_tensor(view, id)->name) == 0)
            continue;
        if (!copy)
            infos->items = copy = COPY_ARRAY(view->arena, ValueInfo, infos->items, infos->count);
        copy[i].name = view_tensor(view, id)->name;
    }
    return copy != NULL;
}

void patch_refresh_names(View *view)
{
    for (ScopeId id = 0; id < view->scopes.count; id++) {
        Scope scope = *view_scope(view, id);
        bool changed = refresh(view, &scope.inputs);
        changed |= refresh(view, &scope.outputs);
        if (refresh(view, &scope.value_info) || changed)
            *patch_scope(view, id) = scope;
    }
}
