/* Visiting again the nodes that the search has passed, after a tensor that they depend on has changed. */
#include <string.h>

#include "edit/repair/probe.h"

enum { MOST_REVISITS = 2048 };

static void revisit_with(Probe *probe, NodeId node, const Loan *loan)
{
    if (!loan) {
        probe_step(probe, node, (Ids){0}, 0);
        return;
    }
    const Fact *whole = engine_fact(probe->engine, loan->tensor);
    probe_set_fact(probe, loan->tensor, loan->fact);
    probe->lineage[loan->tensor].counts = loan->counts;
    revisit_with(probe, node, loan->earlier);
    probe->lineage[loan->tensor].counts = false;
    probe_set_fact(probe, loan->tensor, whole);
}

void revisit(Probe *probe, NodeId node)
{
    probe->revisits--;
    revisit_with(probe, node, probe->loans[node]);
}

/* Sorted by position, the last first. */
typedef VECTOR(NodeId) Pending;

static void add_users(Probe *probe, Pending *pending, TensorId tensor, ScopeId scope, int end)
{
    Ids users = tensor == NO_ID ? (Ids){0} : view_consumers(probe->view, tensor);
    for (int i = 0; i < users.count && pending->count < MOST_REVISITS; i++) {
        NodeId user = users.items[i];
        int at = 0;
        while (at < pending->count && probe->positions[pending->items[at]] > probe->positions[user])
            at++;
        if (view_node(probe->view, user)->scope != scope || probe->positions[user] >= end ||
            (at < pending->count && pending->items[at] == user))
            continue;
        PUSH(probe->arena, *pending, user);
        memmove(&pending->items[at + 1], &pending->items[at], (pending->count - 1 - at) * sizeof user);
        pending->items[at] = user;
    }
}

static bool same_dims(const Size *a, const Size *b, int count)
{
    for (int i = 0; a && b && i < count; i++)
        if (a[i].dim != b[i].dim)
            return false;
    return !a == !b;
}

static bool same_sizes(const Fact *a, const Fact *b)
{
    return a->shape.rank == b->shape.rank && a->value_count == b->value_count &&
           same_dims(a->shape.sizes, b->shape.sizes, a->shape.rank) &&
           same_dims(a->integers, b->integers, a->value_count);
}

/* The position in `scope` of the node, or of the node whose subgraphs hold it. */
static int position_in(const Probe *probe, NodeId node, ScopeId scope)
{
    while (node != NO_ID && view_node(probe->view, node)->scope != scope)
        node = view_scope(probe->view, view_node(probe->view, node)->scope)->owner;
    return node == NO_ID ? 0 : probe->positions[node];
}

void revisit_after(Probe *probe, NodeId source, NodeId current)
{
    const Node *node = view_node(probe->view, source);
    ScopeId scope = node->scope;
    int end = position_in(probe, current, scope);
    Pending pending = {0};
    for (int i = 0; i < node->output_count; i++)
        add_users(probe, &pending, node->outputs[i], scope, end);
    for (int done = 0; pending.count && done < MOST_REVISITS && probe->revisits > 0; done++) {
        NodeId id = pending.items[--pending.count];
        node = view_node(probe->view, id);
        const Fact **before = NEW_ARRAY(probe->arena, const Fact *, node->output_count);
        for (int i = 0; i < node->output_count; i++)
            before[i] = engine_fact(probe->engine, node->outputs[i]);
        revisit(probe, id);
        for (int i = 0; i < node->output_count; i++)
            if (!same_sizes(before[i], engine_fact(probe->engine, node->outputs[i])))
                add_users(probe, &pending, node->outputs[i], scope, end);
    }
}
