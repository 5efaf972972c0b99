/* The edits that change how a caller sees a tensor: its name, its element type and its layout. */
#include <string.h>

#include "base/quote.h"
#include "document/apply.h"
#include "document/match.h"
#include "edit/inputs.h"
#include "graph/patch.h"

/* A subgraph may not reuse a name of the graphs around it, so every graph under the same root counts. */
static bool is_name_in_use(const View *view, ScopeId root, const char *name)
{
    for (ScopeId scope = 0; scope < view->scopes.count; scope++)
        if (view_scope(view, scope)->root == root && view_find_tensor(view, scope, name) != NO_ID)
            return true;
    return false;
}

/* A nameless node's repair has the key of its first output, so an earlier answer follows that name. */
static void follow_in_choices(Applying *applying, const Tensor *tensor, const char *name)
{
    const Node *node = tensor->producer == NO_ID ? NULL : view_node(applying->view, tensor->producer);
    for (int i = 0; node && !*node->name && i < applying->request.choices.count; i++) {
        RepairChoice *choice = &applying->request.choices.items[i];
        if (choice->key && strcmp(choice->key, tensor->name) == 0)
            choice->key = name;
    }
}

void apply_rename(Applying *applying)
{
    View *view = applying->view;
    const char *old = applying->edit->name, *name = applying->edit->text;
    TensorId id = view_find_tensor_anywhere(view, old);
    if (id == NO_ID)
        guard_fail("no tensor is called '%s'; `onnxed shapes` lists them all", old);
    const Tensor *tensor = view_tensor(view, id);
    if (strcmp(old, name) == 0)
        return;
    if (is_name_in_use(view, view_scope(view, tensor->scope)->root, name))
        guard_fail(
            "%s cannot be called %s: another tensor has that name. Rename that one first, or choose another",
            old, name);
    follow_in_choices(applying, tensor, name);
    patch_name_tensor(view, id, name);
}

/* The inputs and outputs that the edit names, each of which can take an adapter. */
static Ids adaptable(const Applying *applying)
{
    const View *view = applying->view;
    Ids ids = match_inputs_and_outputs(view->arena, view, applying->edit->name);
    for (int i = 0; i < ids.count; i++) {
        const Tensor *tensor = view_tensor(view, ids.items[i]);
        if (tensor->is_input && tensor->is_output)
            guard_fail("%s is both an input and an output, and one name cannot have two types; drop that "
                       "output first",
                       tensor->name);
        if (tensor->declared && tensor->declared->kind != TYPE_TENSOR &&
            tensor->declared->kind != TYPE_UNKNOWN)
            guard_fail("%s is no plain tensor, so it has no element type or axes to change", tensor->name);
    }
    return ids;
}

void apply_cast(Applying *applying)
{
    Ids ids = adaptable(applying);
    for (int i = 0; i < ids.count; i++) {
        const Tensor *tensor = view_tensor(applying->view, ids.items[i]);
        ElementType element = element_from_name(applying->edit->text);
        if (tensor->is_input && !(tensor->declared && tensor->declared->element))
            guard_fail("the input %s has no element type to cast to; declare it first, with --input %s",
                       tensor->name, quoted_argument(applying->view->arena, tensor->name, "=TYPE[DIMS]"));
        adapter_of(applying, ids.items[i])->element =
            tensor->is_input && tensor->declared->element == element ? ELEMENT_UNKNOWN : element;
    }
}

/* A free dim that is to go can only be 1. */
static void fix_dropped_axes(Applying *applying, TensorId id)
{
    View *view = applying->view;
    const Adapter *adapter = adapter_of(applying, id);
    for (int axis = 0; adapter->axes && adapter->letters[axis]; axis++) {
        const Tensor *input = view_tensor(view, id);
        DeclaredDim dim = declared_dim_meaning(input->declared->dims[axis]);
        if (adapter_outer_axis(adapter, axis) >= 0 || (dim.kind == DECLARED_FIXED && dim.size == 1))
            continue;
        if (dim.kind == DECLARED_FIXED)
            guard_fail("axis %c of %s has size %lld, and only an axis of size 1 can be dropped",
                       adapter->letters[axis], input->name, (long long)dim.size);
        set_input_axis(applying, id, axis, (DeclaredDim){DECLARED_FIXED, 1});
        PUSH(view->arena, *applying->notes,
             arena_format(view->arena, "axis %c of %s is dropped, so its size is now 1",
                          adapter->letters[axis], input->name));
    }
}

/* An output's shape is known only after the repairs, so document/finish.c checks that. */
void apply_layout(Applying *applying)
{
    View *view = applying->view;
    const char *text = applying->edit->text, *to = strchr(text, ':') + 1;
    const char *from = arena_substring(view->arena, text, to - 1 - text);
    Ids ids = adaptable(applying);
    for (int i = 0; i < ids.count; i++) {
        TensorId id = ids.items[i];
        const Tensor *tensor = view_tensor(view, id);
        const Type *type =
            tensor->is_input || adapter_of(applying, id)->axes ? outer_type(applying, id) : NULL;
        if (tensor->is_input && (!type || type->kind != TYPE_TENSOR || type->rank == UNKNOWN_RANK))
            guard_fail("%s has no shape yet; declare it first, with --input %s", tensor->name,
                       quoted_argument(view->arena, tensor->name, "=DIMS"));
        if (type && type->rank != (int)strlen(from))
            guard_fail("%s has rank %d, but the layout '%s' has %s", tensor->name, type->rank, from,
                       counted(view->arena, strlen(from), "letter"));
        adapter_lay_out(view->arena, adapter_of(applying, id), from, to);
        if (tensor->is_input)
            fix_dropped_axes(applying, id);
    }
}
