/* The tensors that the user has marked. */
#include <string.h>

#include "document/extract.h"
#include "document/queries.h"

MarkKind marks_get(const Marks *marks, const char *name)
{
    for (int i = 0; i < marks->count; i++)
        if (strcmp(marks->items[i].name, name) == 0)
            return marks->items[i].kind;
    return MARK_NONE;
}

void marks_set(Arena *arena, Marks *marks, const char *name, MarkKind kind)
{
    int kept = 0;
    for (int i = 0; i < marks->count; i++)
        if (strcmp(marks->items[i].name, name) != 0)
            marks->items[kept++] = marks->items[i];
    marks->count = kept;
    if (kind != MARK_NONE)
        PUSH(arena, *marks, (Mark){arena_string(arena, name), kind});
}

TensorId extract_find_tensor(const View *view, const char *name)
{
    TensorId id = view_find_tensor(view, MAIN_SCOPE, name);
    Ids nodes = view_scope(view, MAIN_SCOPE)->nodes;
    for (int i = 0; id == NO_ID && name[0] && i < nodes.count; i++) {
        const Node *node = view_node(view, nodes.items[i]);
        if (node->output_count && strcmp(node->name, name) == 0)
            id = node->outputs[0];
    }
    if (id == NO_ID)
        guard_fail("%s is inside a subgraph or function, and only the main graph can be cut; "
                   "take the outputs of the node that holds or calls it",
                   view_tensor(view, query_tensor(view, name))->name);
    return id;
}
