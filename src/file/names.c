/*
 * From names to tensors. A name means its latest definition in the innermost scope that has one; failing
 * that, a later one, which makes the graph unsorted; failing that, an undefined tensor of the root scope.
 */
#include <string.h>

#include "base/escape.h"
#include "file/data.h"
#include "file/loader.h"

/* The name as the maps hold it (base/escape.h); nearly always the bytes themselves. */
static ProtobufCBinaryData key_of(Loader *loader, ProtobufCBinaryData name)
{
    if (!name.len || (!memchr(name.data, 0, name.len) && !memchr(name.data, 0xC0, name.len)))
        return name;
    char *string = string_from_bytes(loader->scratch, name.data, name.len);
    return (ProtobufCBinaryData){strlen(string), (uint8_t *)string};
}

TensorId names_find(Loader *loader, ScopeId scope, ProtobufCBinaryData name)
{
    ProtobufCBinaryData key = key_of(loader, name);
    return map_get_bytes(&loader->model->scopes.items[scope].names, key.data, key.len);
}

/* The attribute that holds the value, if a Constant node makes the tensor. */
static const Attribute *constant_attribute(const Model *model, const Tensor *tensor)
{
    const Node *node = tensor->producer == NO_ID ? NULL : &model->nodes.items[tensor->producer];
    return node && node_is(node, "Constant") && node->attribute_count == 1 ? node->attributes : NULL;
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

static TensorId add_tensor(Loader *loader, Tensor tensor)
{
    Model *model = loader->model;
    Scope *scope = &model->scopes.items[tensor.scope];
    TensorId id = model->tensors.count;
    tensor.slot = model->scopes.items[scope->root].slot_count++;
    PUSH(loader->arena, model->tensors, tensor);
    MapEntry *entry = map_entry(&scope->names, tensor.name, strlen(tensor.name));
    if (entry->value != MAP_ABSENT) {
        bool same = same_constant(loader, &model->tensors.items[entry->value], &tensor);
        FlawKind kind = same ? FLAW_REPEATED_CONSTANT : FLAW_REDEFINED;
        loader_flaw(loader, (Flaw){kind, tensor.scope, tensor.producer, id, tensor.name});
    }
    return entry->value = id;
}

TensorId names_define(Loader *loader, ProtobufCBinaryData name, Tensor tensor)
{
    tensor.name = loader_string(loader, name);
    return add_tensor(loader, tensor);
}

static void settle(Loader *loader, const Use *use, TensorId id)
{
    *use->place = id;
    if (use->node == NO_ID && !use->is_record)
        loader->model->tensors.items[id].is_output = true;
}

const char *names_use(Loader *loader, ProtobufCBinaryData name, Use use)
{
    const Model *model = loader->model;
    ProtobufCBinaryData key = key_of(loader, name);
    for (ScopeId scope = use.scope; scope != NO_ID; scope = model->scopes.items[scope].parent) {
        TensorId id = map_get_bytes(&model->scopes.items[scope].names, key.data, key.len);
        if (id != MAP_ABSENT) {
            settle(loader, &use, id);
            return model->tensors.items[id].name;
        }
    }
    *use.place = NO_ID;
    use.name = loader_string(loader, name);
    PUSH(loader->scratch, loader->uses, use);
    return use.name;
}

static void settle_undefined(Loader *loader, ScopeId root, const Use *use)
{
    TensorId id = map_get(&loader->model->scopes.items[root].names, use->name);
    if (id == MAP_ABSENT && use->is_record) {
        loader_flaw(loader, (Flaw){FLAW_STRAY_RECORD, use->scope, NO_ID, NO_ID, use->name});
        return;
    }
    if (id == MAP_ABSENT) {
        id = add_tensor(loader,
                        (Tensor){.name = use->name, .scope = root, .producer = NO_ID, .undefined = true});
        loader_flaw(loader, (Flaw){FLAW_UNDEFINED, use->scope, use->node, id, use->name});
    }
    settle(loader, use, id);
}

bool names_close(Loader *loader, ScopeId id, int first)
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
        unsorted |= !use->is_record;
    }
    loader->uses.count = scope->parent == NO_ID ? first : kept;
    for (int i = loader->uses.count; i < kept; i++)
        settle_undefined(loader, id, &loader->uses.items[i]);
    return unsorted;
}
