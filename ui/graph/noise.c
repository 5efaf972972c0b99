/* One pass in graph order: a constant stays one, and a size stays one while it is a small tensor. */
#include "ui/graph/noise.h"

#include "infer/meaning.h"

/* A node is made of the first of these that it reads. */
typedef enum { MADE_OF_DATA, MADE_OF_SIZES, MADE_OF_CONSTANTS } Stuff;

static Stuff stuff_of(const Editor *editor, const uint8_t *stuffs, NodeId id)
{
    Site site = site_at(editor->state->analysis, NULL, id);
    const Node *node = site.node;
    if (only_measures(site.meaning))
        return MADE_OF_SIZES;
    Stuff stuff = site.meaning->result == RESULT_RANDOM ? MADE_OF_DATA : MADE_OF_CONSTANTS;
    for (int i = 0; i < node->attribute_count; i++)
        stuff = node->attributes[i].graphs ? MADE_OF_DATA : stuff;
    for (int i = 0; i < node->input_count; i++) {
        const Tensor *tensor =
            node->inputs[i] == NO_ID ? NULL : view_tensor(editor_view(editor), node->inputs[i]);
        if (tensor && !tensor->data)
            stuff = least(stuff, tensor->producer == NO_ID ? MADE_OF_DATA : stuffs[tensor->producer]);
    }
    for (int i = 0; stuff == MADE_OF_SIZES && i < node->output_count; i++) {
        const Fact *fact = editor_fact(editor, node->outputs[i]);
        if (fact->shape.rank > 1 && !fact->integers)
            return MADE_OF_DATA;
    }
    return stuff;
}

static void find_in(const Editor *editor, ScopeId id, uint8_t *stuffs, bool *noise)
{
    const View *view = editor_view(editor);
    const Scope *scope = view_scope(view, id);
    if (scope->parent != NO_ID)
        find_in(editor, scope->parent, stuffs, noise);
    for (int i = 0; i < scope->order.count; i++) {
        NodeId node = scope->order.items[i];
        stuffs[node] = stuff_of(editor, stuffs, node);
        noise[node] = stuffs[node] != MADE_OF_DATA && !editor->digest.alarms[node];
    }
}

const bool *noise_find(const Editor *editor, Arena *arena, ScopeId scope)
{
    int count = editor_view(editor)->nodes.count;
    bool *noise = NEW_ARRAY(arena, bool, count);
    find_in(editor, scope, NEW_ARRAY(arena, uint8_t, count), noise);
    return noise;
}
