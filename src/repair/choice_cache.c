#include "repair/choice_cache.h"

#include <string.h>

#include "repair/factor_order.h"

typedef struct ChoiceCache {
    const uint64_t *graph_after; /* By node: a hash of it and of what follows it for ALIKE_STEPS. */
    Map places;                  /* A key, to its place in `choices`. */
    VECTOR(CachedChoice) choices;
} ChoiceCache;

static uint64_t mix(uint64_t hash, uint64_t more)
{
    hash = (hash ^ more) * UINT64_C(0x9E3779B97F4A7C15) + more;
    return hash ^ hash >> 29;
}

static uint64_t hash_node(const View *view, const Node *node)
{
    uint64_t hash = hash_bytes(node->op_type, strlen(node->op_type));
    for (int i = 0; i < node->attribute_count; i++)
        for (int k = 0; node->attributes[i].ints && k < node->attributes[i].count; k++)
            hash = mix(hash, node->attributes[i].ints[k]);
    for (int i = 0; i < node->input_count; i++) {
        const Data *data = node->inputs[i] == NO_ID ? NULL : view_tensor(view, node->inputs[i])->data;
        for (int k = 0; data && k < data->rank; k++)
            hash = mix(hash, data->dims[k]);
    }
    for (int i = 0; i < node->output_count; i++)
        hash = mix(hash, node->outputs[i] != NO_ID && view_tensor(view, node->outputs[i])->is_output);
    return hash;
}

typedef struct {
    NodeId producer, consumer;
    int operand;
} Edge;

/* Each round takes in one more step. Consumers are summed, so their order in the file does not matter. */
static const uint64_t *hash_graphs_after(Arena *arena, const View *view)
{
    int count = view->nodes.count;
    Arena *scratch = arena_child(arena);
    uint64_t *hashes = NEW_ARRAY(arena, uint64_t, count), *sums = NEW_ARRAY(scratch, uint64_t, count);
    VECTOR(Edge) edges = {0};
    for (NodeId id = 0; id < count; id++) {
        const Node *node = view_node(view, id);
        hashes[id] = hash_node(view, node);
        for (int i = 0; i < node->input_count; i++)
            if (node->inputs[i] != NO_ID && view_tensor(view, node->inputs[i])->producer != NO_ID)
                PUSH(scratch, edges, (Edge){view_tensor(view, node->inputs[i])->producer, id, i});
    }
    for (int round = 0; round < ALIKE_STEPS; round++) {
        for (int i = 0; i < edges.count; i++)
            sums[edges.items[i].producer] +=
                hashes[edges.items[i].consumer] * (2U * edges.items[i].operand + 1);
        for (NodeId id = 0; id < count; id++) {
            hashes[id] = mix(hashes[id], sums[id]);
            sums[id] = 0;
        }
    }
    arena_destroy(scratch);
    return hashes;
}

uint64_t choice_key(const Visit *visit)
{
    Search *search = visit->search;
    if (!search->choice_cache) {
        search->choice_cache = NEW(search->arena, ChoiceCache);
        *search->choice_cache =
            (ChoiceCache){hash_graphs_after(search->arena, search->declared), {.arena = search->arena}};
    }
    uint64_t hash = search->choice_cache->graph_after[visit->site.id];
    for (int i = 0; i < visit->site.node->input_count; i++) {
        const Fact *fact = operand_fact(&visit->site, i);
        hash = mix(hash, fact->shape.rank);
        for (int axis = 0; axis < fact->shape.rank; axis++) {
            Factors factors = factors_of(search, fact->shape.sizes[axis]);
            for (int k = 0; k < factors.count; k++)
                hash = mix(hash, (factors.items[k].dim ? factors.items[k].dim : factors.items[k].old)->id);
        }
        for (int k = 0; fact->integers && k < fact->value_count; k++)
            hash = mix(hash, fact->integers[k].dim->id);
    }
    return hash;
}

const CachedChoice *find_cached_choice(const Search *search, uint64_t key)
{
    int32_t at = map_get_bytes(&search->choice_cache->places, &key, sizeof key);
    return at == MAP_ABSENT ? NULL : &search->choice_cache->choices.items[at];
}

void cache_choice(Search *search, uint64_t key, CachedChoice choice)
{
    ChoiceCache *cache = search->choice_cache;
    choice.text = arena_string(search->arena, choice.text);
    map_put_bytes(&cache->places, &key, sizeof key, cache->choices.count);
    PUSH(search->arena, cache->choices, choice);
}
