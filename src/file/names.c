/*
 * From names to tensors. A name means its latest definition in the innermost scope that has one; failing
 * that, a later one, which makes the graph unsorted; failing that, an undefined tensor of the root scope.
 */
#include <string.h>

#include "base/escape.h"
#include "file/data.h"
#include "file/loader.h"

/* The name as the maps hold it (base/escape.h); nearly always the bytes themselves. */
static MapKey key_of(Loader *loader, MapKey name)
{
    if (!loader->escaped_names)
        return name;
    const char *string = string_from_bytes(loader->scratch, name.bytes, name.length);
    return map_key(string, strlen(string));
}

MapKey names_expect(const Loader *loader, ScopeId scope, Span span)
{
    MapKey name = map_key(loader->model->bytes + span.offset, span.length);
    map_prefetch(&loader->model->scopes.items[scope].names, name);
    return name;
}

TensorId names_find(Loader *loader, ScopeId scope, MapKey name)
{
    return map_get_key(&loader->model->scopes.items[scope].names, key_of(loader, name));
}

TensorId names_find_latest(const Loader *loader, ScopeId scope, Span name)
{
    const Model *model = loader->model;
    TensorId id = model->tensors.count - 1;
    bool same = id >= 0 && name.length == loader->last_name_length && !loader->escaped_names &&
                model->tensors.items[id].scope == scope &&
                memcmp(model->tensors.items[id].name, model->bytes + name.offset, name.length) == 0;
    return same ? id : NO_ID;
}

/* The attribute that holds the value, if a Constant node makes the tensor. */
static const Attribute *constant_attribute(const Model *model, const Tensor *tensor)
{
    const Node *node = tensor->producer == NO_ID ? NULL : &model->nodes.items[tensor->producer];
    return node && node_is(node, "Constant") && node->attribute_count == 1 ? node->attributes : NULL;
}

static bool is_constant(const Model *model, const Tensor *tensor)
{
    return tensor->data || constant_attribute(model, tensor);
}

static bool same_constant(Loader *loader, const Tensor *a, const Tensor *b)
{
    const Model *model = loader->model;
    const Attribute *x = constant_attribute(model, a), *y = constant_attribute(model, b);
    if (x && y && x->span.length == y->span.length &&
        memcmp(model->bytes + x->span.offset, model->bytes + y->span.offset, x->span.length) == 0)
        return true;
    const Data *first = x && x->count ? x->tensors : a->data, *second = y && y->count ? y->tensors : b->data;
    return first && second && first->place == DATA_IN_FILE && second->place == DATA_IN_FILE &&
           data_equal(loader->scratch, model, first, model, second, NULL);
}

static void note_redefinition(Loader *loader, TensorId earlier_id, TensorId id)
{
    const Model *model = loader->model;
    const Tensor *earlier = &model->tensors.items[earlier_id], *tensor = &model->tensors.items[id];
    Flaw flaw = {FLAW_REDEFINED, tensor->scope, tensor->producer, id, tensor->name};
    if (is_constant(model, earlier) && is_constant(model, tensor)) {
        flaw.kind = FLAW_REPEATED_CONSTANT;
        flaw.differs = !same_constant(loader, earlier, tensor);
        loader->repeated_constants = true;
    }
    loader_flaw(loader, flaw);
}

/* The bytes of `name` are a string that lasts as long as the model. */
static TensorId add_tensor(Loader *loader, ScopeId scope, MapKey name, NodeId producer, const Data *data)
{
    Model *model = loader->model;
    Scope *scopes = model->scopes.items;
    TensorId id = model->tensors.count;
    int slot = scopes[scopes[scope].root].slot_count++;
    PUSH(loader->arena, model->tensors, (Tensor){name.bytes, scope, slot, producer, .data = data});
    loader->last_name_length = name.length;
    MapEntry *entry = map_key_entry(&scopes[scope].names, name);
    if (entry->value != MAP_ABSENT)
        note_redefinition(loader, entry->value, id);
    return entry->value = id;
}

static void settle(Loader *loader, const Use *use, TensorId id)
{
    *use->place = id;
    if (use->node == NO_ID && !use->is_value_info)
        loader->model->tensors.items[id].is_output = true;
}

static TensorId look_up(const Model *model, ScopeId scope, MapKey key)
{
    TensorId id = NO_ID;
    for (; id == NO_ID && scope != NO_ID; scope = model->scopes.items[scope].parent)
        id = map_get_key(&model->scopes.items[scope].names, key);
    return id;
}

TensorId names_define(Loader *loader, ScopeId scope, MapKey name, NodeId producer, const Data *data)
{
    const Model *model = loader->model;
    const char *string = string_from_bytes(loader->names, name.bytes, name.length);
    /* Escaping makes a string longer. */
    bool escaped = string[name.length];
    MapKey key = escaped ? map_key(string, strlen(string)) : (MapKey){string, name.length, name.hash};
    loader->escaped_names |= escaped;
    /* A subgraph's inputs and initializers may hide an outer name, but its nodes may not. */
    bool may_hide = producer != NO_ID && model->scopes.items[scope].parent != NO_ID;
    TensorId known = may_hide ? look_up(model, scope, key) : NO_ID;
    TensorId id = add_tensor(loader, scope, key, producer, data);
    if (known != NO_ID && model->tensors.items[known].scope != scope)
        loader_flaw(loader, (Flaw){FLAW_REDEFINED, scope, producer, id, string});
    return id;
}

const char *names_use(Loader *loader, MapKey name, const Use *use)
{
    TensorId id = look_up(loader->model, use->scope, key_of(loader, name));
    if (id != NO_ID) {
        settle(loader, use, id);
        return loader->model->tensors.items[id].name;
    }
    *use->place = NO_ID;
    PUSH(loader->scratch, loader->uses, *use);
    return loader->uses.items[loader->uses.count - 1].name =
               string_from_bytes(loader->names, name.bytes, name.length);
}

static void settle_undefined(Loader *loader, ScopeId root, const Use *use)
{
    TensorId id = map_get(&loader->model->scopes.items[root].names, use->name);
    if (id == MAP_ABSENT && use->is_value_info) {
        loader_flaw(loader, (Flaw){FLAW_STRAY_VALUE_INFO, use->scope, NO_ID, NO_ID, use->name});
        return;
    }
    if (id == MAP_ABSENT) {
        id = add_tensor(loader, root, map_key(use->name, strlen(use->name)), NO_ID, NULL);
        loader->model->tensors.items[id].undefined = true;
        loader_flaw(loader, (Flaw){FLAW_UNDEFINED, use->scope, use->node, id, use->name});
    }
    settle(loader, use, id);
}

void names_close(Loader *loader, ScopeId id, int first)
{
    const Scope *scope = &loader->model->scopes.items[id];
    bool unsorted = false;
    int kept = first;
    for (int i = first; i < loader->uses.count; i++) {
        const Use *use = &loader->uses.items[i];
        TensorId tensor = map_get(&scope->names, use->name);
        if (tensor == MAP_ABSENT) {
            loader->uses.items[kept++] = *use;
            continue;
        }
        settle(loader, use, tensor);
        unsorted |= !use->is_value_info;
    }
    loader->uses.count = scope->parent == NO_ID ? first : kept;
    for (int i = loader->uses.count; i < kept; i++)
        settle_undefined(loader, id, &loader->uses.items[i]);
    if (unsorted)
        PUSH(loader->scratch, loader->unsorted, id);
}

static TensorId last_of_name(const Model *model, TensorId id)
{
    const Tensor *tensor = id == NO_ID ? NULL : &model->tensors.items[id];
    if (!tensor || !is_constant(model, tensor) || tensor->is_input)
        return id;
    TensorId last = map_get(&model->scopes.items[tensor->scope].names, tensor->name);
    return is_constant(model, &model->tensors.items[last]) ? last : id;
}

static void use_last_constants(Loader *loader)
{
    Model *model = loader->model;
    for (int i = 0; i < model->nodes.count; i++) {
        Node *node = &model->nodes.items[i];
        TensorId *inputs = NEW_ARRAY(loader->arena, TensorId, node->input_count);
        for (int k = 0; k < node->input_count; k++)
            inputs[k] = last_of_name(model, node->inputs[k]);
        node->inputs = inputs;
    }
    for (int i = 0; i < model->scopes.count; i++) {
        ValueInfos *outputs = &model->scopes.items[i].outputs;
        ValueInfo *infos = COPY_ARRAY(loader->arena, ValueInfo, outputs->items, outputs->count);
        for (int k = 0; k < outputs->count; k++) {
            infos[k].tensor = last_of_name(model, infos[k].tensor);
            model->tensors.items[infos[k].tensor].is_output = true;
        }
        outputs->items = infos;
    }
}

void names_finish(Loader *loader)
{
    int count = loader->model->scopes.count;
    bool *unsorted = NEW_ARRAY(loader->scratch, bool, count);
    for (int i = 0; i < loader->unsorted.count; i++)
        unsorted[loader->unsorted.items[i]] = true;
    if (loader->repeated_constants)
        use_last_constants(loader);
    for (ScopeId id = 0; id < count; id++)
        if (unsorted[id] || loader->repeated_constants)
            order_nodes(loader, id, unsorted[id]);
}
