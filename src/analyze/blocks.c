#include "analyze/blocks.h"

#include <limits.h>

/* A block of more nodes than this, and than a quarter of all, is cut again where a few more tensors are in
 * flight. */
enum { LARGEST_BLOCK = 48, MOST_IN_FLIGHT = 12 };

BlockFinder block_finder(Arena *arena, const View *view, const uint8_t *roles)
{
    BlockFinder finder = {view, roles, NEW_ARRAY(arena, bool, view->nodes.count),
                          NEW_ARRAY(arena, int, view->nodes.count)};
    for (ScopeId scope = 0; scope < view->scopes.count; scope++) {
        Ids order = view_scope(view, scope)->order;
        for (int i = 0; i < order.count && !view_scope(view, scope)->removed; i++) {
            NodeId id = order.items[i];
            const Node *node = view_node(view, id);
            bool after =
                roles[id] == NODE_DATA && (layer_weight(view, id) != NO_ID || node_runs_graphs(node));
            for (int k = 0; k < node->input_count && roles[id] != NODE_SIZES; k++) {
                NodeId maker =
                    node->inputs[k] == NO_ID ? NO_ID : view_tensor(view, node->inputs[k])->producer;
                after |= maker != NO_ID && finder.after_layer[maker];
            }
            finder.after_layer[id] = after;
        }
    }
    return finder;
}

/* For each node, how many nodes up to it have a result that a later one reads. */
static const int *count_in_flight(Arena *arena, const BlockFinder *finder, Ids run, bool only_after_layers)
{
    int *last_read = NEW_ARRAY(arena, int, run.count), *in_flight = NEW_ARRAY(arena, int, run.count + 1);
    for (int i = 0; i < run.count; i++) {
        const Node *node = view_node(finder->view, run.items[i]);
        finder->places[run.items[i]] = last_read[i] = i;
        for (int k = 0; k < node->input_count; k++) {
            TensorId tensor = before_quantizers(finder->view, finder->roles, node->inputs[k]);
            NodeId maker = tensor == NO_ID ? NO_ID : view_tensor(finder->view, tensor)->producer;
            int place = maker == NO_ID ? i : finder->places[maker];
            if (place < i && run.items[place] == maker && (finder->after_layer[maker] || !only_after_layers))
                last_read[place] = i;
        }
    }
    for (int i = 0; i < run.count; i++) {
        in_flight[i] += 1 + (i ? in_flight[i - 1] : 0);
        in_flight[last_read[i]]--;
    }
    return in_flight;
}

/* Cuts the nodes from `first` up to `end`. What holds no layer goes with the block before it, if any does. */
static void cut_block(const int *in_flight, const bool *is_layer, bool *ends, int first, int end)
{
    int fewest = INT_MAX, layers = 0;
    for (int i = first; i < end; i++) {
        /* Up to the first layer nothing is cut off. */
        layers += is_layer[i];
        fewest = layers && i < end - 1 && in_flight[i] < fewest ? in_flight[i] : fewest;
    }
    for (int limit = fewest > 1 ? fewest : 1; limit <= MOST_IN_FLIGHT; limit++) {
        int last_cut = -1;
        bool has_layer = false, any = false;
        for (int i = first; i < end; i++) {
            has_layer |= is_layer[i];
            if (i < end - 1 && in_flight[i] > limit)
                continue;
            if (has_layer && last_cut >= 0)
                any = ends[last_cut] = true;
            last_cut = has_layer || last_cut >= 0 ? i : last_cut;
            has_layer = false;
        }
        if (any)
            return;
    }
}

const bool *find_block_ends(Arena *arena, const BlockFinder *finder, Ids run)
{
    bool *ends = NEW_ARRAY(arena, bool, run.count), *is_layer = NEW_ARRAY(arena, bool, run.count);
    int layers = 0;
    for (int i = 0; i < run.count; i++) {
        is_layer[i] = layer_weight(finder->view, run.items[i]) != NO_ID ||
                      node_runs_graphs(view_node(finder->view, run.items[i]));
        layers += is_layer[i];
    }
    for (int i = 0; layers < 2 && i < run.count; i++)
        is_layer[i] = true;
    const int *in_flight = count_in_flight(arena, finder, run, layers > 1);
    ends[run.count - 1] = true;
    for (int round = 0; round < MOST_IN_FLIGHT; round++) {
        for (int first = 0, last = 0; last < run.count; last++) {
            if (!ends[last])
                continue;
            if (!round || (last - first >= LARGEST_BLOCK && last - first > run.count / 4))
                cut_block(in_flight, is_layer, ends, first, last + 1);
            first = last + 1;
        }
    }
    return ends;
}
