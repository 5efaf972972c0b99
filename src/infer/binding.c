/* Finding a node's row in the operator table, once for each operator and opset. */
#include "infer/internal.h"

/* What a domain that is not imported is taken to be at. */
enum { LATEST_OPSET = 1000 };

Bindings *bindings_create(Arena *arena)
{
    Bindings *bindings = NEW(arena, Bindings);
    bindings->places.arena = arena;
    return bindings;
}

const Binding *binding_of(Bindings *bindings, const View *view, const Node *node)
{
    Binding binding = {node->op_type, node->domain, view_scope(view, node->scope)->root};
    size_t key_length = offsetof(Binding, opset);
    int32_t known = map_get_bytes(&bindings->places, &binding, key_length);
    if (known != MAP_ABSENT)
        return bindings->list.items[known];

    Arena *arena = bindings->places.arena;
    int64_t opset = view_opset(view, node->scope, node->domain);
    binding.opset = opset < 1 || opset > LATEST_OPSET ? LATEST_OPSET : opset;
    binding.is_imported = opset != 0;
    int latest = schema_latest_opset(node->domain);
    binding.is_too_new = latest && opset > latest;
    binding.schema = schema_find(arena, node->domain, node->op_type, binding.opset);
    binding.rule = rule_find(node->domain, node->op_type, binding.opset);
    if (binding.rule)
        binding.signature = signature_parse(arena, binding.rule->signature);
    map_put_bytes(&bindings->places, &binding, key_length, bindings->list.count);
    PUSH(arena, bindings->list, COPY_ARRAY(arena, Binding, &binding, 1));
    return bindings->list.items[bindings->list.count - 1];
}

Quantity uncounted(Arena *arena, const Site *site)
{
    (void)arena;
    (void)site;
    return COST_NOT_KNOWN;
}

const Meaning *meaning_of(Bindings *bindings, const View *view, const Node *node)
{
    static const Meaning unknown = {"-", .multiply_adds = uncounted};
    const Rule *rule = node->function == NO_ID ? binding_of(bindings, view, node)->rule : NULL;
    return rule && rule->meaning ? rule->meaning : &unknown;
}
