#include "graph/view.h"

#include <string.h>

#include "graph/overlay.h"

/* Calls `use` once for each pair of a live node and a tensor that it reads. */
static inline void each_use(View *view, void (*use)(View *view, NodeId node, TensorId tensor),
                            NodeId *last_user)
{
    memset(last_user, 0, view->tensors.count * sizeof *last_user);
    for (NodeId id = view->nodes.count - 1; id >= 0; id--) {
        const Node *node = view_node(view, id);
        for (int i = 0; !node->removed && i < node->input_count; i++) {
            TensorId tensor = node->inputs[i];
            if (tensor != NO_ID && last_user[tensor] != id + 1) {
                last_user[tensor] = id + 1;
                use(view, id, tensor);
            }
        }
    }
}

static void count_use(View *view, NodeId node, TensorId tensor)
{
    (void)node;
    view->first_consumer[tensor]++;
}

static void place_use(View *view, NodeId node, TensorId tensor)
{
    view->consumers[--view->first_consumer[tensor]] = node;
}

void view_index_consumers(View *view)
{
    int count = view->tensors.count;
    Arena *scratch = arena_child(view->arena);
    NodeId *last_user = NEW_ARRAY(scratch, NodeId, count);
    view->first_consumer = NEW_ARRAY(view->arena, int, count + 1);
    each_use(view, count_use, last_user);
    for (int i = 1; i <= count; i++)
        view->first_consumer[i] += view->first_consumer[i - 1];
    view->consumers = NEW_ARRAY(view->arena, NodeId, view->first_consumer[count]);
    each_use(view, place_use, last_user);
    view->indexed_tensors = count;
    arena_destroy(scratch);
}

View *view_create(Arena *arena, const Model *model)
{
    View *view = NEW(arena, View);
    view->model = model;
    view->arena = arena;
    RESERVE(arena, view->nodes, model->nodes.count);
    RESERVE(arena, view->tensors, model->tensors.count);
    for (int i = 0; i < model->nodes.count; i++)
        PUSH(arena, view->nodes, &model->nodes.items[i]);
    for (int i = 0; i < model->tensors.count; i++)
        PUSH(arena, view->tensors, &model->tensors.items[i]);
    for (int i = 0; i < model->scopes.count; i++)
        PUSH(arena, view->scopes, &model->scopes.items[i]);
    view_index_consumers(view);
    return view;
}

bool view_node_patched(const View *view, NodeId id)
{
    return id >= view->model->nodes.count || view_node(view, id) != &view->model->nodes.items[id];
}

bool view_tensor_patched(const View *view, TensorId id)
{
    return id >= view->model->tensors.count || view_tensor(view, id) != &view->model->tensors.items[id];
}

bool view_scope_patched(const View *view, ScopeId id)
{
    return view_scope(view, id) != &view->model->scopes.items[id];
}

bool view_node_changed(const View *view, NodeId id)
{
    const Node *node = view_node(view, id);
    return view_node_patched(view, id) && !node->keeps_shapes && !node->removed;
}

bool view_tensor_changed(const View *view, TensorId id)
{
    if (!view_tensor_patched(view, id))
        return false;
    const Tensor *tensor = view_tensor(view, id);
    const Data *old_data = id < view->model->tensors.count ? view->model->tensors.items[id].data : NULL;
    return tensor->asserted || (tensor->data && tensor->data != old_data) ||
           !type_equal(tensor->declared, view_original_type(view, id));
}

const Type *view_original_type(const View *view, TensorId id)
{
    const Type *original = view_tensor(view, id)->original;
    return original || id >= view->model->tensors.count ? original : view->model->tensors.items[id].declared;
}

Ids view_consumers(const View *view, TensorId id)
{
    if (id == NO_ID || id >= view->indexed_tensors)
        return (Ids){0};
    return (Ids){view->first_consumer[id + 1] - view->first_consumer[id],
                 view->consumers + view->first_consumer[id]};
}

Ids node_subgraphs(const Node *node, Arena *arena)
{
    VECTOR(ScopeId) scopes = {0};
    for (int i = 0; i < node->attribute_count; i++)
        for (int k = 0; node->attributes[i].graphs && k < node->attributes[i].count; k++)
            PUSH(arena, scopes, node->attributes[i].graphs[k]);
    return (Ids){scopes.count, scopes.items};
}

/* Whether `inner` is `outer` or lies inside it. */
static bool view_scope_within(const View *view, ScopeId inner, ScopeId outer)
{
    while (inner != NO_ID && inner != outer)
        inner = view_scope(view, inner)->parent;
    return inner == outer;
}

typedef struct {
    const View *view;
    ScopeId outside;
    Map seen;
    VECTOR(TensorId) tensors;
} Captures;

static void note_capture(Captures *captures, TensorId id)
{
    if (id == NO_ID ||
        !view_scope_within(captures->view, captures->outside, view_tensor(captures->view, id)->scope) ||
        map_get_bytes(&captures->seen, &id, sizeof id) != MAP_ABSENT)
        return;
    map_put_bytes(&captures->seen, &id, sizeof id, 1);
    PUSH(captures->seen.arena, captures->tensors, id);
}

static void collect_captures(Captures *captures, const Node *owner)
{
    Ids subgraphs = node_subgraphs(owner, captures->seen.arena);
    for (int s = 0; s < subgraphs.count; s++) {
        const Scope *scope = view_scope(captures->view, subgraphs.items[s]);
        for (int n = 0; n < scope->nodes.count; n++) {
            const Node *node = view_node(captures->view, scope->nodes.items[n]);
            for (int i = 0; i < node->input_count; i++)
                note_capture(captures, node->inputs[i]);
            collect_captures(captures, node);
        }
        for (int i = 0; i < scope->outputs.count; i++)
            note_capture(captures, scope->outputs.items[i].tensor);
    }
}

Ids view_captures(const View *view, NodeId id, Arena *arena)
{
    Captures captures = {view, view_node(view, id)->scope, {.arena = arena}};
    collect_captures(&captures, view_node(view, id));
    return (Ids){captures.tensors.count, captures.tensors.items};
}

Ids view_inputs(const View *view, Arena *arena)
{
    ValueInfos inputs = view_scope(view, MAIN_SCOPE)->inputs;
    TensorId *ids = NEW_ARRAY(arena, TensorId, inputs.count);
    int count = 0;
    for (int i = 0; i < inputs.count; i++) {
        TensorId id = inputs.items[i].tensor;
        if (id != NO_ID && !view_tensor(view, id)->data && !view_tensor(view, id)->removed)
            ids[count++] = id;
    }
    return (Ids){count, ids};
}

static bool is_called(const View *view, TensorId id, const char *name)
{
    return id != MAP_ABSENT && id < view->tensors.count && !view_tensor(view, id)->removed &&
           strcmp(view_tensor(view, id)->name, name) == 0;
}

TensorId view_find_tensor(const View *view, ScopeId scope, const char *name)
{
    TensorId added = view->patch ? map_get(&view->patch->placed, name) : MAP_ABSENT;
    if (is_called(view, added, name) && view_scope_within(view, scope, view_tensor(view, added)->scope))
        return added;
    for (; scope != NO_ID; scope = view_scope(view, scope)->parent) {
        TensorId id = map_get(&view_scope(view, scope)->names, name);
        if (is_called(view, id, name))
            return id;
    }
    return NO_ID;
}

TensorId view_find_tensor_anywhere(const View *view, const char *name)
{
    TensorId id = NO_ID;
    for (ScopeId scope = MAIN_SCOPE; id == NO_ID && scope < view->scopes.count; scope++)
        id = view_find_tensor(view, scope, name);
    return id;
}

int64_t view_opset(const View *view, ScopeId scope, const char *domain)
{
    int64_t opset = opsets_version(view_scope(view, view_scope(view, scope)->root)->opsets, domain);
    return opset ? opset : opsets_version(view_scope(view, MAIN_SCOPE)->opsets, domain);
}

const Data *view_constant(const View *view, TensorId id)
{
    const Tensor *tensor = view_tensor(view, id);
    if (tensor->data || tensor->producer == NO_ID || !node_is(view_node(view, tensor->producer), "Constant"))
        return tensor->data;
    const Attribute *value = node_attribute(view_node(view, tensor->producer), "value");
    if (!value)
        value = node_attribute(view_node(view, tensor->producer), "sparse_value");
    return value && value->count == 1 ? value->tensors : NULL;
}

bool view_may_be_overridden(const View *view, TensorId id)
{
    /* Before this IR version every initializer had to be listed as an input. */
    enum { DEFAULTS_IR = 4 };
    const Tensor *tensor = view_tensor(view, id);
    return tensor->data && tensor->is_input && view->model->ir_version >= DEFAULTS_IR;
}

const char *view_node_label(const View *view, NodeId id)
{
    const Node *node = view_node(view, id);
    if (node->name[0])
        return node->name;
    for (int i = 0; i < node->output_count; i++)
        if (node->outputs[i] != NO_ID)
            return view_tensor(view, node->outputs[i])->name;
    return node->op_type;
}

void view_print_scope_path(Text *out, const View *view, ScopeId id)
{
    const Scope *scope = view_scope(view, id);
    if (scope->kind == SCOPE_FUNCTION) {
        text_format(out, "%s::%s%s%s", scope->domain, scope->name, scope->overload[0] ? ":" : "",
                    scope->overload);
    } else if (scope->kind == SCOPE_SUBGRAPH) {
        view_print_scope_path(out, view, scope->parent);
        /* A graph that is a function attribute's default has no owner. */
        text_format(out, "%s%s/%s", scope->parent == MAIN_SCOPE ? "" : "/",
                    scope->owner == NO_ID ? "" : view_node_label(view, scope->owner), scope->attribute);
    }
}
