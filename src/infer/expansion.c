/*
 * Forty functions that each call the next one twice expand to 2^40 nodes. Inferring as far as the limit would
 * take a gigabyte, so the calls are first walked as the engine would walk them, keeping nothing but a count.
 */
#include "infer/expansion.h"

#include "base/limits.h"

typedef struct {
    const View *view;
    const Frame *frame;
    int depth;
    int64_t visited;
    bool passed;
} Walk;

static void walk_scope(Walk *walk, ScopeId id);

static void walk_body(Walk *walk, ScopeId id)
{
    if (walk->depth >= LIMIT_CALL_DEPTH)
        return;
    walk->passed |= walk->visited++ - walk->view->nodes.count > LIMIT_EXPANSION;
    walk->depth++;
    walk_scope(walk, id);
    walk->depth--;
}

/* A recursive call is a finding of its own, and is not followed. */
static void walk_call(Walk *walk, NodeId call, ScopeId function)
{
    const Frame *caller = walk->frame, frame = {.root = function, .call = call, .caller = caller};
    for (const Frame *open = caller; open; open = open->caller)
        if (open->root == function)
            return;
    walk->frame = &frame;
    walk_body(walk, function);
    walk->frame = caller;
}

static void walk_subgraphs(Walk *walk, const Node *node)
{
    for (int i = 0; i < node->attribute_count; i++) {
        const Attribute *held = &node->attributes[i];
        if (held->reference && held->kind == ATTRIBUTE_GRAPH)
            held = frame_attribute(walk->view, walk->frame, node, held->name);
        for (int k = 0; held && held->graphs && k < held->count; k++)
            walk_body(walk, held->graphs[k]);
    }
}

static void walk_scope(Walk *walk, ScopeId id)
{
    Ids order = view_scope(walk->view, id)->order;
    for (int i = 0; i < order.count && !walk->passed; i++) {
        const Node *node = view_node(walk->view, order.items[i]);
        walk->visited++;
        if (node->function != NO_ID)
            walk_call(walk, order.items[i], node->function);
        else
            walk_subgraphs(walk, node);
    }
}

bool expansion_passes_limit(const View *view)
{
    Frame main_frame = {.root = MAIN_SCOPE, .call = NO_ID};
    Walk walk = {view, &main_frame};
    /* Functions come right after the main graph. Without any, each node is visited once. */
    if (view->scopes.count > 1 && view_scope(view, MAIN_SCOPE + 1)->kind == SCOPE_FUNCTION)
        walk_scope(&walk, MAIN_SCOPE);
    return walk.passed;
}
