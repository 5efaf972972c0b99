#include "rewrite/inline.h"

#include "graph/patch.h"

ScopeId live_branch(const Analysis *analysis, NodeId id)
{
    const View *view = analysis->view;
    const Node *node = view_node(view, id);
    /* In a function, another call may decide otherwise. */
    if (!node_is(node, "If") || node->input_count != 1 || view_scope(view, node->scope)->root != MAIN_SCOPE ||
        node->inputs[0] == NO_ID)
        return NO_ID;
    const Fact *condition = analysis_fact(analysis, NULL, node->inputs[0]);
    if (!condition->integers || condition->value_count != 1 || !dim_is_constant(condition->integers[0].dim) ||
        size_is_assumed(condition->integers[0]))
        return NO_ID;
    const Attribute *branch =
        node_attribute(node, dim_is(condition->integers[0].dim, 0) ? "else_branch" : "then_branch");
    if (!branch || !branch->graphs || branch->count != 1)
        return NO_ID;
    const Scope *scope = view_scope(view, branch->graphs[0]);
    return scope->outputs.count == node->output_count && !scope->inputs.count ? branch->graphs[0] : NO_ID;
}

/* Sibling graphs reuse names, which would clash in the graph around them. */
typedef struct {
    View *view;
    Map tensor_names, node_names; /* To the number of their bearers. */
    int *as_output;               /* By tensor: how often it is some graph's output. */
} Inliner;

static void count_name(Map *names, const char *name)
{
    int count = map_get(names, name);
    map_put(names, name, count == MAP_ABSENT ? 1 : count + 1);
}

static Inliner survey(View *view, Arena *scratch)
{
    Inliner inliner = {
        view, {.arena = scratch}, {.arena = scratch}, NEW_ARRAY(scratch, int, view->tensors.count)};
    for (TensorId id = 0; id < view->tensors.count; id++)
        if (!view_tensor(view, id)->removed)
            count_name(&inliner.tensor_names, view_tensor(view, id)->name);
    for (NodeId id = 0; id < view->nodes.count; id++)
        if (!view_node(view, id)->removed)
            count_name(&inliner.node_names, view_node(view, id)->name);
    for (ScopeId id = 0; id < view->scopes.count; id++)
        for (int i = 0; !view_scope(view, id)->removed && i < view_scope(view, id)->outputs.count; i++)
            if (view_scope(view, id)->outputs.items[i].tensor != NO_ID)
                inliner.as_output[view_scope(view, id)->outputs.items[i].tensor]++;
    return inliner;
}

static void make_unique(Inliner *inliner, TensorId id)
{
    if (id != NO_ID && map_get(&inliner->tensor_names, view_tensor(inliner->view, id)->name) > 1)
        patch_rename_tensor(inliner->view, id, view_tensor(inliner->view, id)->name);
}

static void move_branch(Inliner *inliner, Decision decision)
{
    View *view = inliner->view;
    const Scope *branch = view_scope(view, decision.live);
    for (int i = 0; i < branch->initializers.count; i++) {
        make_unique(inliner, branch->initializers.items[i]);
        patch_move_tensor(view, branch->initializers.items[i], view_node(view, decision.node)->scope);
    }
    for (int i = 0; i < branch->order.count; i++) {
        NodeId id = branch->order.items[i];
        const Node *node = view_node(view, id);
        for (int k = 0; k < node->output_count; k++)
            make_unique(inliner, node->outputs[k]);
        if (node->name[0] && map_get(&inliner->node_names, node->name) > 1) {
            const char *name = patch_fresh_name(view, node->name);
            patch_node(view, id)->name = name;
        }
        patch_move_node(view, id, decision.node);
    }
}

/* The node that made the branch's result makes the If's output itself, where nothing else needs its name. */
static void hand_over(Inliner *inliner, Decision decision, TensorId result, bool own, TensorId output)
{
    View *view = inliner->view;
    NodeId producer = view_tensor(view, result)->producer;
    if (!own || producer == NO_ID || inliner->as_output[result] > 1) {
        const char *name = patch_fresh_name(view, view_tensor(view, output)->name);
        patch_add_node(view, decision.node,
                       (Node){.name = name,
                              .op_type = "Identity",
                              .input_count = 1,
                              .inputs = &result,
                              .output_count = 1,
                              .outputs = &output});
        return;
    }
    for (int i = 0; i < view_node(view, producer)->output_count; i++)
        if (view_node(view, producer)->outputs[i] == result)
            patch_set_output(view, producer, i, output);
    Ids users = view_consumers(view, result);
    for (int i = 0; i < users.count; i++)
        for (int k = 0; k < view_node(view, users.items[i])->input_count; k++)
            if (view_node(view, users.items[i])->inputs[k] == result)
                patch_set_input(view, users.items[i], k, output);
    patch_tensor(view, result)->removed = true;
}

static void inline_branch(Inliner *inliner, Decision decision, Arena *scratch)
{
    View *view = inliner->view;
    ValueInfos results = view_scope(view, decision.live)->outputs;
    bool *own = NEW_ARRAY(scratch, bool, results.count);
    for (int i = 0; i < results.count; i++)
        own[i] = results.items[i].tensor != NO_ID &&
                 view_tensor(view, results.items[i].tensor)->scope == decision.live;
    move_branch(inliner, decision);
    const Node *node = view_node(view, decision.node);
    for (int i = 0; i < results.count; i++)
        if (node->outputs[i] != NO_ID && results.items[i].tensor != NO_ID)
            hand_over(inliner, decision, results.items[i].tensor, own[i], node->outputs[i]);
    patch_remove_node(view, decision.node);
}

static int depth_of(const View *view, ScopeId scope)
{
    int depth = 0;
    for (; view_scope(view, scope)->parent != NO_ID; scope = view_scope(view, scope)->parent)
        depth++;
    return depth;
}

/* One level of nesting at a time, from the outside in, since each needs the lists that the last has left. */
void inline_branches(View *view, const Decision *decisions, int count)
{
    patch_settle(view);
    Arena *scratch = arena_child(view->arena);
    int *depths = NEW_ARRAY(scratch, int, count), deepest = -1;
    for (int i = 0; i < count; i++) {
        depths[i] = depth_of(view, view_node(view, decisions[i].node)->scope);
        deepest = depths[i] > deepest ? depths[i] : deepest;
    }
    for (int depth = 0; depth <= deepest; depth++) {
        Inliner inliner = survey(view, scratch);
        for (int i = 0; i < count; i++)
            if (depths[i] == depth && !view_node(view, decisions[i].node)->removed)
                inline_branch(&inliner, decisions[i], scratch);
        patch_settle(view);
    }
    arena_destroy(scratch);
}
