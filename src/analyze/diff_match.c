/*
 * Sure signs come first: a node's name, then the names of all its operands. From those pairs, the inputs and
 * the outputs, pairing spreads along the edges; last it steps over a few nodes that only one model has.
 */
#include "analyze/diff_match.h"

#include <string.h>

enum { AMBIGUOUS = INT32_MAX, MOST_STEPS = 8, MOST_CANDIDATES = 32 };

typedef struct {
    Matching *matching;
    Side *a, *b;
    const Scope *first, *second;
    ScopeId first_id, second_id;
    Arena *scratch;
} Pairing;

static int32_t *none_for(Arena *arena, int count)
{
    int32_t *ids = NEW_ARRAY(arena, int32_t, count);
    for (int i = 0; i < count; i++)
        ids[i] = NO_ID;
    return ids;
}

static Side side_of(Arena *arena, const View *view)
{
    return (Side){view, none_for(arena, view->nodes.count), none_for(arena, view->tensors.count)};
}

Matching match_begin(Arena *arena, const View *a, const View *b)
{
    return (Matching){arena, side_of(arena, a), side_of(arena, b), NEW_ARRAY(arena, int, b->tensors.count)};
}

static void pair_tensors(const Pairing *pairing, TensorId a, TensorId b)
{
    if (a == NO_ID || b == NO_ID || pairing->a->tensor_twins[a] != NO_ID ||
        pairing->b->tensor_twins[b] != NO_ID)
        return;
    pairing->a->tensor_twins[a] = b;
    pairing->b->tensor_twins[b] = a;
}

static void pair_nodes(const Pairing *pairing, NodeId a, NodeId b)
{
    const Node *first = view_node(pairing->a->view, a), *second = view_node(pairing->b->view, b);
    pairing->a->node_twins[a] = b;
    pairing->b->node_twins[b] = a;
    for (int i = 0; i < first->output_count && i < second->output_count; i++)
        pair_tensors(pairing, first->outputs[i], second->outputs[i]);
}

static bool same_operator(const Node *a, const Node *b)
{
    return strcmp(a->op_type, b->op_type) == 0 && strcmp(a->domain, b->domain) == 0;
}

/* Both are made by no node, and are of one sort: inputs, weights or undefined. */
static void pair_sources(const Pairing *pairing, TensorId a, TensorId b)
{
    if (a == NO_ID || b == NO_ID)
        return;
    const Tensor *first = view_tensor(pairing->a->view, a), *second = view_tensor(pairing->b->view, b);
    if (first->producer == NO_ID && second->producer == NO_ID && !first->data == !second->data &&
        first->undefined == second->undefined)
        pair_tensors(pairing, a, b);
}

static void pair_source_by_name(const Pairing *pairing, TensorId id)
{
    const char *name = view_tensor(pairing->a->view, id)->name;
    pair_sources(pairing, id, view_find_tensor(pairing->b->view, pairing->second_id, name));
}

/* A subgraph or function takes its inputs by position. */
static void pair_inputs(const Pairing *pairing)
{
    ValueInfos a = pairing->first->inputs, b = pairing->second->inputs;
    for (int i = 0; i < a.count && pairing->first->kind == SCOPE_MAIN; i++)
        if (!view_tensor(pairing->a->view, a.items[i].tensor)->data)
            pair_source_by_name(pairing, a.items[i].tensor);
    for (int i = 0; i < a.count && i < b.count; i++) {
        bool is_other = pairing->first->kind == SCOPE_MAIN &&
                        view_find_tensor(pairing->a->view, MAIN_SCOPE, b.items[i].name) != NO_ID;
        if (!is_other && !view_tensor(pairing->a->view, a.items[i].tensor)->data)
            pair_sources(pairing, a.items[i].tensor, b.items[i].tensor);
    }
}

typedef void Key(Text *out, const View *view, const Node *node);

static void name_key(Text *out, const View *view, const Node *node)
{
    (void)view;
    text_append(out, node->name);
}

static void append_names(Text *out, const View *view, const TensorId *ids, int count)
{
    for (int i = 0; i < count; i++) {
        text_append_char(out, '\0');
        text_append(out, ids[i] == NO_ID ? "" : view_tensor(view, ids[i])->name);
    }
}

static void output_key(Text *out, const View *view, const Node *node)
{
    text_append(out, node->op_type);
    append_names(out, view, node->outputs, node->output_count);
}

static void wiring_key(Text *out, const View *view, const Node *node)
{
    output_key(out, view, node);
    append_names(out, view, node->inputs, node->input_count);
}

/* The scope's unpaired nodes; a key that several have gives AMBIGUOUS. */
static Map index_nodes(Arena *arena, const Side *side, Ids nodes, Key *key)
{
    Map index = {.arena = arena};
    Text text = {.arena = arena};
    for (int i = 0; i < nodes.count; i++) {
        text_truncate(&text, 0);
        if (side->node_twins[nodes.items[i]] == NO_ID)
            key(&text, side->view, view_node(side->view, nodes.items[i]));
        if (text.count)
            map_put_bytes(&index, text.items, text.count,
                          map_get_bytes(&index, text.items, text.count) == MAP_ABSENT ? nodes.items[i]
                                                                                      : AMBIGUOUS);
    }
    return index;
}

static void pair_by_key(const Pairing *pairing, Key *key)
{
    Map a = index_nodes(pairing->scratch, pairing->a, pairing->first->nodes, key);
    Map b = index_nodes(pairing->scratch, pairing->b, pairing->second->nodes, key);
    for (int i = 0; i < a.entries.count; i++) {
        const MapEntry *entry = &a.entries.items[i];
        NodeId twin = map_get_bytes(&b, entry->key, entry->length);
        if (entry->value != AMBIGUOUS && twin != MAP_ABSENT && twin != AMBIGUOUS)
            pair_nodes(pairing, entry->value, twin);
    }
    arena_reset(pairing->scratch);
}

static bool is_free(const Pairing *pairing, NodeId b)
{
    return pairing->b->node_twins[b] == NO_ID && view_node(pairing->b->view, b)->scope == pairing->second_id;
}

static void pair_producers(const Pairing *pairing, TensorId a, TensorId b)
{
    NodeId first = a == NO_ID ? NO_ID : view_tensor(pairing->a->view, a)->producer;
    NodeId second = b == NO_ID ? NO_ID : view_tensor(pairing->b->view, b)->producer;
    if (first != NO_ID && second != NO_ID && pairing->a->node_twins[first] == NO_ID &&
        is_free(pairing, second) && view_node(pairing->a->view, first)->scope == pairing->first_id &&
        same_operator(view_node(pairing->a->view, first), view_node(pairing->b->view, second)))
        pair_nodes(pairing, first, second);
}

/* Calls `pair` on the operands at each position of each pair of nodes, consumers first. */
static void each_operand(const Pairing *pairing, void (*pair)(const Pairing *pairing, TensorId a, TensorId b))
{
    for (int i = pairing->first->order.count - 1; i >= 0; i--) {
        NodeId id = pairing->first->order.items[i], twin = pairing->a->node_twins[id];
        const Node *a = view_node(pairing->a->view, id),
                   *b = twin == NO_ID ? NULL : view_node(pairing->b->view, twin);
        for (int k = 0; b && k < a->input_count && k < b->input_count; k++)
            pair(pairing, a->inputs[k], b->inputs[k]);
    }
}

static void spread_backwards(const Pairing *pairing)
{
    ValueInfos a = pairing->first->outputs, b = pairing->second->outputs;
    for (int i = 0; i < a.count; i++) {
        TensorId named = view_find_tensor(pairing->b->view, pairing->second_id, a.items[i].name);
        bool by_name = pairing->first->kind == SCOPE_MAIN && named != NO_ID &&
                       view_tensor(pairing->b->view, named)->is_output;
        pair_producers(pairing, a.items[i].tensor, by_name ? named : i < b.count ? b.items[i].tensor : NO_ID);
    }
    each_operand(pairing, pair_producers);
}

/* How alike two nodes of one operator are, by their operands and attributes. Above 0. */
static int likeness(const Pairing *pairing, const Node *a, const Node *b)
{
    int score = 1;
    for (int i = 0; i < a->input_count && i < b->input_count && i < MOST_CANDIDATES; i++) {
        if (a->inputs[i] == NO_ID || b->inputs[i] == NO_ID)
            continue;
        const Tensor *first = view_tensor(pairing->a->view, a->inputs[i]);
        const Tensor *second = view_tensor(pairing->b->view, b->inputs[i]);
        score += 2 * (pairing->a->tensor_twins[a->inputs[i]] == b->inputs[i]);
        if (first->data && second->data)
            score += (first->data->count == second->data->count) + (strcmp(first->name, second->name) == 0);
    }
    for (int i = 0; i < a->attribute_count && i < b->attribute_count && i < MOST_CANDIDATES; i++) {
        const Attribute *first = &a->attributes[i], *second = &b->attributes[i];
        score += first->ints && second->ints && first->count && first->count == second->count &&
                 memcmp(first->ints, second->ints, first->count * sizeof *first->ints) == 0;
    }
    return score;
}

/* The first few unpaired nodes that read a tensor of b. Returns how many there now are in `found`. */
static int add_free_consumers(const Pairing *pairing, TensorId id, NodeId found[MOST_CANDIDATES], int count)
{
    Ids consumers = view_consumers(pairing->b->view, id);
    if (!consumers.count)
        return count;
    int *skipped = &pairing->matching->skipped[id];
    while (*skipped < consumers.count && pairing->b->node_twins[consumers.items[*skipped]] != NO_ID)
        ++*skipped;
    for (int i = *skipped; i < consumers.count && i < *skipped + MOST_CANDIDATES && count < MOST_CANDIDATES;
         i++)
        if (is_free(pairing, consumers.items[i]))
            found[count++] = consumers.items[i];
    return count;
}

/* The most similar unpaired node at most `steps` nodes after a tensor of b, and of those the nearest; or
 * NO_ID. */
static NodeId find_after(const Pairing *pairing, const Node *node, TensorId anchor, int steps)
{
    NodeId found[MOST_CANDIDATES], best = NO_ID;
    int count = add_free_consumers(pairing, anchor, found, 0), best_score = 0;
    for (int at = 0; steps > 0 && at < count && best == NO_ID; steps--) {
        for (int end = count; at < end; at++) {
            const Node *other = view_node(pairing->b->view, found[at]);
            int score = same_operator(node, other) ? likeness(pairing, node, other) : 0;
            best = score > best_score ? found[at] : best;
            best_score = score > best_score ? score : best_score;
            if (steps > 1 && other->output_count)
                count = add_free_consumers(pairing, other->outputs[0], found, count);
        }
    }
    return best;
}

/* The twin of the nearest paired tensor, at most `steps` nodes before this one; or NO_ID. */
static TensorId anchor_of(const Pairing *pairing, const Node *node, int steps)
{
    const View *view = pairing->a->view;
    for (; node && steps > 0; steps--) {
        const Node *earlier = NULL;
        for (int i = 0; i < node->input_count && i < MOST_CANDIDATES; i++) {
            TensorId id = node->inputs[i];
            if (id == NO_ID || view_constant(view, id))
                continue;
            if (pairing->a->tensor_twins[id] != NO_ID)
                return pairing->a->tensor_twins[id];
            if (!earlier && view_tensor(view, id)->producer != NO_ID)
                earlier = view_node(view, view_tensor(view, id)->producer);
        }
        node = earlier;
    }
    return NO_ID;
}

/* Whether the second model simply lacks the node: what follows it follows the anchor there. */
static bool was_taken_out(const Pairing *pairing, const Node *node, TensorId anchor)
{
    Ids consumers = node->output_count && node->outputs[0] != NO_ID
                        ? view_consumers(pairing->a->view, node->outputs[0])
                        : (Ids){0};
    return consumers.count &&
           find_after(pairing, view_node(pairing->a->view, consumers.items[0]), anchor, 1) != NO_ID;
}

static void spread_forwards(const Pairing *pairing, int steps)
{
    for (int i = 0; i < pairing->first->order.count; i++) {
        NodeId id = pairing->first->order.items[i];
        if (pairing->a->node_twins[id] != NO_ID)
            continue;
        const Node *node = view_node(pairing->a->view, id);
        TensorId anchor = anchor_of(pairing, node, steps);
        NodeId twin = find_after(pairing, node, anchor, 1);
        if (twin == NO_ID && steps > 1 && !was_taken_out(pairing, node, anchor))
            twin = find_after(pairing, node, anchor, steps);
        if (twin != NO_ID)
            pair_nodes(pairing, id, twin);
    }
}

static void pair_namesakes(const Pairing *pairing, TensorId a, TensorId b)
{
    if (a != NO_ID && b != NO_ID &&
        strcmp(view_tensor(pairing->a->view, a)->name, view_tensor(pairing->b->view, b)->name) == 0)
        pair_sources(pairing, a, b);
}

/* Nodes that nothing else tells apart, such as the repeats of a constant, pair off in order. */
static void pair_leftovers(const Pairing *pairing)
{
    Ids a = pairing->first->nodes, b = pairing->second->nodes;
    Text first = {.arena = pairing->scratch}, second = {.arena = pairing->scratch};
    for (int i = 0, k = 0; i < a.count; i++) {
        while (k < b.count && !is_free(pairing, b.items[k]))
            k++;
        if (k == b.count || pairing->a->node_twins[a.items[i]] != NO_ID)
            continue;
        first.count = second.count = 0;
        wiring_key(&first, pairing->a->view, view_node(pairing->a->view, a.items[i]));
        wiring_key(&second, pairing->b->view, view_node(pairing->b->view, b.items[k]));
        if (first.count == second.count && memcmp(first.items, second.items, first.count) == 0)
            pair_nodes(pairing, a.items[i], b.items[k]);
    }
}

void match_scopes(Matching *matching, ScopeId a, ScopeId b)
{
    Pairing pairing = {matching,
                       &matching->a,
                       &matching->b,
                       view_scope(matching->a.view, a),
                       view_scope(matching->b.view, b),
                       a,
                       b,
                       arena_child(matching->arena)};
    pair_inputs(&pairing);
    pair_by_key(&pairing, name_key);
    pair_by_key(&pairing, wiring_key);
    spread_forwards(&pairing, 1);
    spread_backwards(&pairing);
    spread_forwards(&pairing, MOST_STEPS);
    spread_backwards(&pairing);
    pair_by_key(&pairing, output_key);
    pair_leftovers(&pairing);

    /* Exporters number their weights, so where one is used says more than what it is called. */
    each_operand(&pairing, pair_namesakes);
    each_operand(&pairing, pair_sources);
    Ids weights = pairing.first->initializers;
    for (int i = 0; i < weights.count; i++)
        pair_source_by_name(&pairing, weights.items[i]);
    for (int i = 0; i < weights.count && i < pairing.second->initializers.count; i++)
        pair_namesakes(&pairing, weights.items[i], pairing.second->initializers.items[i]);
    arena_destroy(pairing.scratch);
}
