/* What Tab offers, in the editor and in the shells, for an edit of the interface. */
#include <string.h>

#include "base/quote.h"
#include "document/queries.h"

ElementType usual_element(int index)
{
    static const ElementType elements[] = {ELEMENT_FLOAT32, ELEMENT_FLOAT16, ELEMENT_UINT8,
                                           ELEMENT_INT8,    ELEMENT_INT16,   ELEMENT_INT32,
                                           ELEMENT_INT64,   ELEMENT_BOOL,    ELEMENT_FLOAT64};
    return index < COUNT_OF(elements) ? elements[index] : ELEMENT_UNKNOWN;
}

static Notes value_words(Arena *arena, EditKind kind, const char *lead)
{
    static const char *const layouts[] = {"NCHW:NHWC", "NCHW:HWC", "NCHW:CHW", "NHWC:NCHW", "NHWC:HWC"};
    static const char *const values[] = {"true", "false"};
    Notes words = {0};
    for (int i = 0; kind == EDIT_CAST && usual_element(i); i++)
        PUSH(arena, words, arena_format(arena, "%s%s", lead, element_name(usual_element(i))));
    for (int i = 0; kind == EDIT_LAYOUT && i < COUNT_OF(layouts); i++)
        PUSH(arena, words, arena_format(arena, "%s%s", lead, layouts[i]));
    for (int i = 0; kind == EDIT_BIND && i < COUNT_OF(values); i++)
        PUSH(arena, words, arena_format(arena, "%s%s", lead, values[i]));
    return words;
}

static bool can_name(EditKind kind, const Tensor *tensor)
{
    bool is_input = tensor->is_input && !tensor->data;
    if (tensor->removed || tensor->scope != MAIN_SCOPE || kind == EDIT_METADATA)
        return false;
    if (kind == EDIT_CAST || kind == EDIT_LAYOUT)
        return is_input || tensor->is_output;
    return kind == EDIT_BIND ? is_input : kind == EDIT_DROP_OUTPUT ? tensor->is_output : !tensor->data;
}

Notes query_edit_words(Arena *arena, const View *view, EditKind kind, const char *typed)
{
    const char *equals = strrchr(typed, '=');
    bool has_value = !edit_is_listed(kind);
    if (has_value && equals)
        return value_words(arena, kind, arena_substring(arena, typed, equals + 1 - typed));
    Notes words = {0};
    for (TensorId id = 0; id < view->tensors.count; id++) {
        const char *name = view_tensor(view, id)->name;
        if (can_name(kind, view_tensor(view, id)))
            PUSH(arena, words, has_value ? arena_format(arena, "%s=", name) : name);
    }
    for (int i = 0; kind == EDIT_METADATA && i < view->model->metadata.count; i++)
        PUSH(arena, words,
             arena_format(arena, "%s=", quoted_name(arena, view->model->metadata.items[i].key)));
    return words;
}
