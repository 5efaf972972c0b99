/* Every change makes a new copy, so a pointer taken before it still shows the old state. */
#include "graph/patch.h"

#include <string.h>

#include "graph/overlay.h"

Patch *patch_of(View *view)
{
    if (!view->patch) {
        view->patch = NEW(view->arena, Patch);
        patch_of(view)->taken.arena = patch_of(view)->placed.arena = view->arena;
    }
    return view->patch;
}

Node *patch_node(View *view, NodeId id)
{
    Node *copy = COPY_ARRAY(view->arena, Node, view_node(view, id), 1);
    patch_log(view, (Undo){UNDO_NODE, id, view_node(view, id)});
    view->nodes.items[id] = copy;
    copy->keeps_shapes = false;
    patch_of(view)->unsettled = true;
    return copy;
}

Tensor *patch_tensor(View *view, TensorId id)
{
    Tensor *copy = COPY_ARRAY(view->arena, Tensor, view_tensor(view, id), 1);
    patch_log(view, (Undo){UNDO_TENSOR, id, view_tensor(view, id)});
    view->tensors.items[id] = copy;
    patch_of(view)->unsettled = true;
    return copy;
}

Scope *patch_scope(View *view, ScopeId id)
{
    Scope *copy = COPY_ARRAY(view->arena, Scope, view_scope(view, id), 1);
    patch_log(view, (Undo){UNDO_SCOPE, id, view_scope(view, id)});
    view->scopes.items[id] = copy;
    return copy;
}

void patch_declare(View *view, TensorId id, const Type *type)
{
    bool unsettled = patch_of(view)->unsettled;
    Tensor *tensor = patch_tensor(view, id);
    tensor->declared = type;
    tensor->asserted = !tensor->is_input || tensor->scope != MAIN_SCOPE;
    patch_of(view)->unsettled = unsettled;
}

static const TensorId *with_operand(View *view, const TensorId *old, int *count, int index, TensorId tensor)
{
    int new_count = index < *count ? *count : index + 1;
    TensorId *operands = NEW_ARRAY(view->arena, TensorId, new_count);
    for (int i = 0; i < new_count; i++)
        operands[i] = i == index ? tensor : i < *count ? old[i] : NO_ID;
    *count = new_count;
    return operands;
}

void patch_set_input(View *view, NodeId id, int index, TensorId tensor)
{
    Node *node = patch_node(view, id);
    node->inputs = with_operand(view, node->inputs, &node->input_count, index, tensor);
}

void patch_set_output(View *view, NodeId id, int index, TensorId tensor)
{
    Node *node = patch_node(view, id);
    TensorId old = index < node->output_count ? node->outputs[index] : NO_ID;
    if (old != NO_ID && view_tensor(view, old)->producer == id)
        patch_tensor(view, old)->producer = NO_ID;
    node->outputs = with_operand(view, node->outputs, &node->output_count, index, tensor);
    if (tensor != NO_ID)
        patch_tensor(view, tensor)->producer = id;
}

/* Drops the attribute of that name, and puts `replacement`, if any, in its place. */
static void replace_attribute(View *view, NodeId id, const char *name, const Attribute *replacement)
{
    Node *node = patch_node(view, id);
    Attribute *attributes = NEW_ARRAY(view->arena, Attribute, node->attribute_count + 1);
    int count = 0;
    for (int i = 0; i <= node->attribute_count; i++) {
        if (i < node->attribute_count && strcmp(node->attributes[i].name, name) != 0) {
            attributes[count++] = node->attributes[i];
        } else if (replacement) {
            attributes[count++] = *replacement;
            replacement = NULL;
        }
    }
    node->attributes = attributes;
    node->attribute_count = count;
}

void patch_set_attribute(View *view, NodeId id, Attribute attribute)
{
    replace_attribute(view, id, attribute.name, &attribute);
}

void patch_remove_attribute(View *view, NodeId id, const char *name)
{
    replace_attribute(view, id, name, NULL);
}

static void take_name(View *view, const char *name, int number)
{
    MapEntry *entry = map_entry(&patch_of(view)->taken, name, strlen(name));
    patch_log(view, (Undo){UNDO_NAME, entry->value, entry->key});
    entry->value = number;
}

/* Where the name's hash is in the table, or belongs. Two names with one hash only cost a needless number. */
static uint32_t *hash_slot(const Patch *patch, const char *name, uint32_t *tag)
{
    uint64_t hash = hash_bytes(name, strlen(name));
    *tag = (uint32_t)(hash >> 32) | 1U;
    uint32_t at = hash % patch->name_slots;
    while (patch->name_hashes[at] && patch->name_hashes[at] != *tag)
        at = (at + 1) % patch->name_slots;
    return &patch->name_hashes[at];
}

static void hash_names(View *view)
{
    Patch *patch = patch_of(view);
    patch->name_slots = 2 * ((uint32_t)view->tensors.count + view->nodes.count) + 1;
    patch->name_hashes = NEW_ARRAY(view->arena, uint32_t, patch->name_slots);
    for (int i = 0; i < view->tensors.count + view->nodes.count; i++) {
        uint32_t tag;
        uint32_t *slot = hash_slot(patch,
                                   i < view->tensors.count ? view_tensor(view, i)->name
                                                           : view_node(view, i - view->tensors.count)->name,
                                   &tag);
        *slot = tag;
    }
}

const char *patch_fresh_name(View *view, const char *wanted)
{
    Patch *patch = patch_of(view);
    if (!patch->name_hashes)
        hash_names(view);
    const char *first = arena_string(view->arena, wanted), *name = first;
    int number = map_get(&patch->taken, first);
    number = number == MAP_ABSENT ? 1 : number;
    while (map_get(&patch->taken, name) != MAP_ABSENT || *hash_slot(patch, name, &(uint32_t){0})) {
        take_name(view, first, ++number);
        name = arena_format(view->arena, "%s_%d", first, number);
    }
    take_name(view, name, 1);
    return name;
}

void patch_name_tensor(View *view, TensorId id, const char *name)
{
    bool unsettled = patch_of(view)->unsettled;
    patch_tensor(view, id)->name = name;
    take_name(view, name, 1);
    map_put(&patch_of(view)->placed, name, id);
    patch_of(view)->unsettled = unsettled;
}

void patch_rename_tensor(View *view, TensorId id, const char *wanted)
{
    patch_name_tensor(view, id, patch_fresh_name(view, wanted));
    const Tensor *tensor = view_tensor(view, id);
    if (tensor->producer != NO_ID)
        patch_node(view, tensor->producer);
    Ids consumers = view_consumers(view, id);
    for (int i = 0; i < consumers.count; i++)
        patch_node(view, consumers.items[i]);
}

/* A rollback need not give a slot back, so one copy of the root serves for many new tensors. */
static int new_slot(View *view, ScopeId root)
{
    Patch *patch = patch_of(view);
    if (view_scope(view, root) != patch->last_root)
        patch->last_root = patch_scope(view, root);
    return patch->last_root->slot_count++;
}

static TensorId add_tensor(View *view, ScopeId scope, const char *name, const Data *data)
{
    Tensor *tensor = NEW(view->arena, Tensor);
    *tensor = (Tensor){.name = patch_fresh_name(view, name),
                       .scope = scope,
                       .slot = new_slot(view, view_scope(view, scope)->root),
                       .producer = NO_ID,
                       .data = data};
    TensorId id = view->tensors.count;
    PUSH(view->arena, view->tensors, tensor);
    map_put(&patch_of(view)->placed, tensor->name, id);
    patch_of(view)->unsettled = true;
    return id;
}

TensorId patch_add_tensor(View *view, ScopeId scope, const char *name)
{
    return add_tensor(view, scope, name, NULL);
}

static void place_node(View *view, NodeId id, NodeId before)
{
    Patch *patch = patch_of(view);
    PUSH(view->arena, patch->placements, (Placement){id, before});
    patch_of(view)->unsettled = true;
}

static void place_initializer(View *view, TensorId id)
{
    Patch *patch = patch_of(view);
    PUSH(view->arena, patch->initializers, id);
}

NodeId patch_add_node(View *view, NodeId before, Node node)
{
    NodeId id = view->nodes.count;
    node.scope = before < 0 ? MAIN_SCOPE : view_node(view, before)->scope;
    node.function = NO_ID;
    node.name = node.name ? node.name : "";
    node.domain = node.domain ? node.domain : "";
    node.inputs = COPY_ARRAY(view->arena, TensorId, node.inputs, node.input_count);
    node.outputs = COPY_ARRAY(view->arena, TensorId, node.outputs, node.output_count);
    node.attributes = COPY_ARRAY(view->arena, Attribute, node.attributes, node.attribute_count);
    PUSH(view->arena, view->nodes, COPY_ARRAY(view->arena, Node, &node, 1));
    place_node(view, id, before);
    for (int i = 0; i < node.output_count; i++)
        if (node.outputs[i] != NO_ID)
            patch_tensor(view, node.outputs[i])->producer = id;
    return id;
}

TensorId patch_add_initializer(View *view, const char *name, const Data *data)
{
    TensorId id = add_tensor(view, MAIN_SCOPE, name, data);
    place_initializer(view, id);
    return id;
}

void patch_make_constant(View *view, TensorId id, const Data *data)
{
    Tensor *tensor = patch_tensor(view, id);
    tensor->data = data;
    tensor->is_input = false;
    place_initializer(view, id);
    Scope *graph = patch_scope(view, MAIN_SCOPE);
    VECTOR(ValueInfo) inputs = {0};
    for (int i = 0; i < graph->inputs.count; i++)
        if (graph->inputs.items[i].tensor != id)
            PUSH(view->arena, inputs, graph->inputs.items[i]);
    graph->inputs = (ValueInfos){inputs.count, inputs.items};
}

void patch_move_tensor(View *view, TensorId id, ScopeId scope)
{
    Tensor *tensor = patch_tensor(view, id);
    tensor->scope = scope;
    map_put(&patch_of(view)->placed, tensor->name, id);
    if (tensor->data)
        place_initializer(view, id);
}

void patch_move_node(View *view, NodeId id, NodeId before)
{
    Node *node = patch_node(view, id);
    node->scope = view_node(view, before)->scope;
    place_node(view, id, before);
    for (int i = 0; i < node->output_count; i++)
        if (node->outputs[i] != NO_ID)
            patch_move_tensor(view, node->outputs[i], node->scope);
    Ids subgraphs = node_subgraphs(node, view->arena);
    for (int i = 0; i < subgraphs.count; i++)
        patch_scope(view, subgraphs.items[i])->parent = node->scope;
}

static void remove_own_tensor(View *view, ScopeId scope, TensorId id)
{
    if (id != NO_ID && view_tensor(view, id)->scope == scope)
        patch_tensor(view, id)->removed = true;
}

static void remove_scope(View *view, ScopeId id)
{
    Scope *scope = patch_scope(view, id);
    scope->removed = true;
    for (int i = 0; i < scope->nodes.count; i++)
        if (view_node(view, scope->nodes.items[i])->scope == id)
            patch_remove_node(view, scope->nodes.items[i]);
    for (int i = 0; i < scope->inputs.count; i++)
        remove_own_tensor(view, id, scope->inputs.items[i].tensor);
    for (int i = 0; i < scope->initializers.count; i++)
        remove_own_tensor(view, id, scope->initializers.items[i]);
}

void patch_remove_node(View *view, NodeId id)
{
    if (view_node(view, id)->removed)
        return;
    Node *node = patch_node(view, id);
    node->removed = true;
    for (int i = 0; i < node->output_count; i++)
        if (node->outputs[i] != NO_ID && view_tensor(view, node->outputs[i])->producer == id)
            patch_tensor(view, node->outputs[i])->removed = true;
    Ids subgraphs = node_subgraphs(node, view->arena);
    for (int i = 0; i < subgraphs.count; i++)
        remove_scope(view, subgraphs.items[i]);
}
