/* A binary heap. */
#include "rewrite/worklist.h"

static void number_scope(const View *view, ScopeId scope, int *turns, int *next)
{
    Ids order = view_scope(view, scope)->order;
    for (int i = 0; i < order.count; i++) {
        const Node *node = view_node(view, order.items[i]);
        for (int a = 0; a < node->attribute_count; a++)
            for (int k = 0; node->attributes[a].graphs && k < node->attributes[a].count; k++)
                number_scope(view, node->attributes[a].graphs[k], turns, next);
        turns[order.items[i]] = (*next)++;
    }
}

const int *node_turns(Arena *arena, const View *view)
{
    int *turns = NEW_ARRAY(arena, int, view->nodes.count), next = 0;
    for (ScopeId scope = 0; scope < view->scopes.count; scope++)
        if (view_scope(view, scope)->owner == NO_ID)
            number_scope(view, scope, turns, &next);
    return turns;
}

void worklist_add(Worklist *list, Work work)
{
    PUSH(list->arena, list->heap, work);
    Work *heap = list->heap.items;
    int at = list->heap.count - 1;
    for (; at > 0 && heap[(at - 1) / 2].turn > work.turn; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = work;
}

static void remove_first(Worklist *list)
{
    Work *heap = list->heap.items, last = heap[--list->heap.count];
    int at = 0;
    for (int child = 1; child < list->heap.count; at = child, child = 2 * at + 1) {
        child += child + 1 < list->heap.count && heap[child + 1].turn < heap[child].turn;
        if (heap[child].turn >= last.turn)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
}

bool worklist_take(Worklist *list, Work *work)
{
    if (!list->heap.count)
        return false;
    *work = list->heap.items[0];
    while (list->heap.count && list->heap.items[0].node == work->node) {
        work->flagged |= list->heap.items[0].flagged;
        remove_first(list);
    }
    return true;
}
