#include "repair/propagate.h"

#include "repair/earlier_sizes.h"
#include "rewrite/worklist.h"

/* The node whose subgraph holds this one, unless it stands in `scope` itself; or NO_ID. */
static NodeId enclosing_node(const Search *search, NodeId node, ScopeId scope)
{
    ScopeId own = view_node(search->declared, node)->scope;
    return own == scope ? NO_ID : view_scope(search->declared, own)->owner;
}

/* Adds each consumer of the node's outputs. For one in a subgraph, that is the outermost node around it that
 * is `visited`, or is not. */
static void add_consumers(Search *search, Worklist *list, NodeId id, bool visited)
{
    const Node *node = view_node(search->declared, id);
    for (int i = 0; i < node->output_count; i++) {
        Ids consumers = view_consumers(search->declared, node->outputs[i]);
        for (int k = 0; k < consumers.count; k++) {
            NodeId found = NO_ID;
            for (NodeId at = consumers.items[k]; at != NO_ID; at = enclosing_node(search, at, node->scope))
                found = node_notes(search, at).visited == visited ? at : visited ? found : NO_ID;
            if (found != NO_ID && search->turns[found] > search->turns[id])
                worklist_add(list, (Work){search->turns[found], found, true});
        }
    }
}

/* Adds the nodes that the node needs and that have not been visited, and returns their number. */
static int add_missing_producers(Search *search, Worklist *list, NodeId id)
{
    const Node *node = view_node(search->declared, id);
    Ids captures = node_runs_graphs(node) ? view_captures(search->declared, id, list->arena) : (Ids){0};
    int missing = 0;
    for (int i = 0; i < node->input_count + captures.count; i++) {
        TensorId tensor = i < node->input_count ? node->inputs[i] : captures.items[i - node->input_count];
        NodeId producer = tensor == NO_ID ? NO_ID : view_tensor(search->declared, tensor)->producer;
        if (producer == NO_ID || view_node(search->declared, producer)->scope != node->scope ||
            node_notes(search, producer).visited || search->turns[producer] >= search->turns[id])
            continue;
        worklist_add(list, (Work){search->turns[producer], producer, false});
        missing++;
    }
    return missing;
}

/*
 * Work is flagged if the candidate reaches it. The rest lies on other branches, and is visited only because a
 * node that is reached needs its result; its faults are not the candidate's.
 */
static void follow(Search *search, NodeId node, int most_faults, bool remembers_others)
{
    int varying_left = search->trials > 1                                     ? INNER_TRIAL_VARYING_NODES
                       : node_is(view_node(search->declared, node), "Resize") ? RESIZE_TRIAL_VARYING_NODES
                                                                              : TRIAL_VARYING_NODES;
    int reached_left = TRIAL_NODES, others_left = TRIAL_OTHER_NODES;
    Worklist list = {search->scratch};
    set_visited(search, node, true);
    add_consumers(search, &list, node, false);
    Work work;
    while (varying_left && reached_left && search->score.faults <= most_faults && search->trial_budget > 0 &&
           worklist_take(&list, &work)) {
        if (!work.flagged && others_left <= 0)
            continue;
        int missing = add_missing_producers(search, &list, work.node);
        search->trial_budget -= missing ? 0 : 1;
        if (missing) {
            if (others_left > 0)
                worklist_add(&list, work);
            others_left -= missing;
            continue;
        }
        Score before = search->score;
        search->visit(search, work.node, true);
        Visit visited = visit_of(search, work.node);
        if (!work.flagged) {
            search->score = before;
            if (remembers_others)
                remember_sizes(search, result_shape(&visited.site, 0));
            continue;
        }
        reached_left--;
        varying_left -= shape_varies(search->changes, result_shape(&visited.site, 0));
        add_consumers(search, &list, work.node, false);
    }
}

void look_ahead(Search *search, NodeId node, int most_faults)
{
    follow(search, node, most_faults, false);
}

/* A trial of the node as it is. Returns whether it changed the shape of the first result. */
static bool try_unchanged(Search *search, NodeId node, bool remembers_others)
{
    TensorId result = view_node(search->view, node)->outputs[0];
    const Fact *before = engine_fact(search->engine, result);
    Checkpoint checkpoint = search_checkpoint(search);
    Score score = search->score;
    search->trials++;
    follow(search, node, INT32_MAX, remembers_others);
    search->trials--;
    search->score = score;
    bool resized = !facts_have_same_sizes(before, engine_fact(search->engine, result));
    search_rollback(search, checkpoint);
    return resized;
}

bool is_resized_for_later_node(Search *search, NodeId node)
{
    return try_unchanged(search, node, false);
}

void remember_other_branches(const Visit *visit)
{
    if (!visit->search->trials && visit->may_look_ahead && site_result(&visit->site, 0) != NO_ID)
        try_unchanged(visit->search, visit->site.id, true);
}

void revisit_from(Search *search, NodeId node, bool itself_too)
{
    search->nested_sources++;
    if (itself_too)
        search->visit(search, node, false);
    Worklist list = {search->scratch};
    add_consumers(search, &list, node, true);
    Work work;
    for (int done = 0; done < MOST_REVISITS && search->revisit_budget > 0 && worklist_take(&list, &work);
         done++) {
        const Node *next = view_node(search->declared, work.node);
        const Fact **before = NEW_ARRAY(search->scratch, const Fact *, next->output_count);
        for (int i = 0; i < next->output_count; i++)
            before[i] = engine_fact(search->engine, next->outputs[i]);
        search->revisit_budget--;
        search->visit(search, work.node, false);
        bool changed = false;
        for (int i = 0; i < next->output_count; i++)
            changed |= !facts_have_same_sizes(before[i], engine_fact(search->engine, next->outputs[i]));
        if (changed)
            add_consumers(search, &list, work.node, true);
    }
    search->nested_sources--;
}
