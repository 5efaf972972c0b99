#include "document/endpoint_changes.h"

#include <string.h>

#include "document/value_info.h"

/* The element type is shown only if it is what changed. */
static const char *type_text(Text text, const Type *type, const Type *other)
{
    if (type && other && type->kind == TYPE_TENSOR && other->kind == TYPE_TENSOR &&
        type->element == other->element)
        declared_shape_print(&text, type->rank, type->dims);
    else
        type_print(&text, type);
    return text_string(&text);
}

static ValueInfos infos_of(const Scope *graph, ValueInfoRole role)
{
    return role == INFO_INPUT ? graph->inputs : graph->outputs;
}

static const char *fate_of(const View *view, const ValueInfo *info, ValueInfoRole role)
{
    const Tensor *tensor = view_tensor(view, info->tensor);
    return role == INFO_INPUT && tensor->data ? "a constant" : "gone";
}

EndpointChanges endpoint_changes(Arena *arena, const State *state, ValueInfoRole role)
{
    const View *view = state->view;
    ValueInfos old = infos_of(&view->model->scopes.items[MAIN_SCOPE], role);
    ValueInfos now = infos_of(view_scope(view, MAIN_SCOPE), role);
    Endpoints endpoints = role == INFO_INPUT ? state->interface.inputs : state->interface.outputs;
    SaveOptions saving = value_info_save_options(arena, state, SHAPES_NONE, NEW(arena, Notes));
    /* By tensor, from 1: the place of its inner tensor among the file's, and whether that is still there. */
    int *old_place = NEW_ARRAY(arena, int, view->tensors.count);
    TensorId *inner = NEW_ARRAY(arena, TensorId, view->tensors.count);
    bool *stays = NEW_ARRAY(arena, bool, view->tensors.count);
    for (int i = 0; i < old.count; i++)
        old_place[old.items[i].tensor] = i + 1;
    for (int i = 0; i < endpoints.count; i++)
        inner[endpoints.items[i].tensor] = endpoints.items[i].inner + 1;

    Text empty = analysis_text(state->analysis, arena);
    EndpointChanges changes = {0};
    for (int i = 0; i < now.count; i++) {
        const ValueInfo *info = &now.items[i];
        TensorId id = inner[info->tensor] ? inner[info->tensor] - 1 : info->tensor;
        const ValueInfo *was = old_place[id] ? &old.items[old_place[id] - 1] : NULL;
        const Type *type = saving.retype(saving.context, MAIN_SCOPE, role, info);
        bool renamed = was && strcmp(was->name, info->name) != 0;
        stays[id] = true;
        if (was && !renamed && type_equal(type, was->type) && id == info->tensor)
            continue;
        const char *before = was ? type_text(empty, was->type, type) : "new";
        PUSH(arena, changes,
             (EndpointChange){info->name, renamed ? arena_format(arena, "%s %s", was->name, before) : before,
                              type_text(empty, type, was ? was->type : NULL), info->tensor});
    }
    for (int i = 0; i < old.count; i++) {
        const ValueInfo *info = &old.items[i];
        if (!stays[info->tensor] && !(role == INFO_INPUT && view->model->tensors.items[info->tensor].data))
            PUSH(arena, changes,
                 (EndpointChange){info->name, type_text(empty, info->type, NULL), fate_of(view, info, role),
                                  NO_ID});
    }
    return changes;
}
