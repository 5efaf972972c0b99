/* One pass in graph order: a constant stays one, and a size stays one while it is a small tensor. */
#include "ui/graph/noise.h"

#include "infer/meaning.h"

/* What a node computes from. If its operands differ, the earliest of these counts. */
typedef enum { MADE_OF_DATA, MADE_OF_SIZES, MADE_OF_CONSTANTS } Content;

static Content content_of(const Editor *editor, const uint8_t *contents, NodeId id)
{
    Site site = site_at(editor->state->analysis, NULL, id);
    const Node *node = site.node;
    if (only_measures(site.meaning))
        return MADE_OF_SIZES;
    Content content = site.meaning->result == RESULT_RANDOM ? MADE_OF_DATA : MADE_OF_CONSTANTS;
    for (int i = 0; i < node->attribute_count; i++)
        content = node->attributes[i].graphs ? MADE_OF_DATA : content;
    for (int i = 0; i < node->input_count; i++) {
        const Tensor *tensor =
            node->inputs[i] == NO_ID ? NULL : view_tensor(editor_view(editor), node->inputs[i]);
        if (tensor && !tensor->data)
            content = least(content, tensor->producer == NO_ID ? MADE_OF_DATA : contents[tensor->producer]);
    }
    for (int i = 0; content == MADE_OF_SIZES && i < node->output_count; i++) {
        const Fact *fact = editor_fact(editor, node->outputs[i]);
        if (fact->shape.rank > 1 && !fact->integers)
            return MADE_OF_DATA;
    }
    return content;
}

static void find_in(const Editor *editor, ScopeId id, uint8_t *contents, bool *noise)
{
    const View *view = editor_view(editor);
    const Scope *scope = view_scope(view, id);
    if (scope->parent != NO_ID)
        find_in(editor, scope->parent, contents, noise);
    for (int i = 0; i < scope->order.count; i++) {
        NodeId node = scope->order.items[i];
        contents[node] = content_of(editor, contents, node);
        noise[node] = contents[node] != MADE_OF_DATA && !editor->digest.severity_levels[node];
    }
}

const bool *noise_find(const Editor *editor, Arena *arena, ScopeId scope)
{
    int count = editor_view(editor)->nodes.count;
    bool *noise = NEW_ARRAY(arena, bool, count);
    find_in(editor, scope, NEW_ARRAY(arena, uint8_t, count), noise);
    return noise;
}
