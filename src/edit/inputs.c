/* Finding the inputs that an edit means, and declaring them anew. */
#include "edit/inputs.h"

#include <fnmatch.h>

#include "graph/patch.h"

enum { NAMES_LISTED = 40, BYTES_LISTED = 600 };

bool inputs_know_name(const View *view, const char *name)
{
    TensorId id = view_find_tensor(view, MAIN_SCOPE, name);
    return id != NO_ID && (view_tensor(view, id)->is_input || view_tensor(view, id)->data);
}

void print_name_list(Text *out, const char *const *names, int count)
{
    int start = out->count, i = 0;
    for (; i < count && i < NAMES_LISTED && out->count - start < BYTES_LISTED; i++)
        text_format(out, "%s%s", i == 0 ? "" : i == count - 1 ? " and " : ", ", names[i]);
    if (i < count)
        text_format(out, " and %d more", count - i);
}

const char *inputs_sentence(Arena *arena, const View *view)
{
    Ids inputs = view_inputs(view, arena);
    if (!inputs.count)
        return "the model has no inputs";
    const char **names = NEW_ARRAY(arena, const char *, inputs.count);
    for (int i = 0; i < inputs.count; i++)
        names[i] = view_tensor(view, inputs.items[i])->name;
    Text text = {.arena = arena};
    text_append(&text, inputs.count == 1 ? "the input is " : "the inputs are ");
    print_name_list(&text, names, inputs.count);
    return text_string(&text);
}

TensorId inputs_only(Arena *arena, const View *view, Error *error)
{
    Ids inputs = view_inputs(view, arena);
    if (inputs.count == 1)
        return inputs.items[0];
    error_set(error, "say which input is meant, as NAME=DIMS; %s", inputs_sentence(arena, view));
    return NO_ID;
}

static bool fail_to_match(Arena *arena, const View *view, const char *name, TensorId id, Error *error)
{
    const char *inputs = inputs_sentence(arena, view);
    if (id == NO_ID)
        return error_set(error, "no input matches '%s'; %s", name, inputs);
    if (view_tensor(view, id)->data)
        return error_set(error, "'%s' is an initializer (a weight), not an input; %s", name, inputs);
    return error_set(error, "'%s' is computed by the graph, so its shape follows from the inputs; %s", name,
                     inputs);
}

bool inputs_match(Arena *arena, const View *view, const char *pattern, Ids *matched, Error *error)
{
    TensorId id = view_find_tensor(view, MAIN_SCOPE, pattern);
    VECTOR(TensorId) found = {0};
    if (id != NO_ID && view_tensor(view, id)->is_input && !view_tensor(view, id)->data) {
        PUSH(arena, found, id);
    } else if (id == NO_ID) {
        Ids inputs = view_inputs(view, arena);
        for (int i = 0; i < inputs.count; i++)
            if (fnmatch(pattern, view_tensor(view, inputs.items[i])->name, FNM_NOESCAPE) == 0)
                PUSH(arena, found, inputs.items[i]);
    }
    *matched = (Ids){found.count, found.items};
    return found.count || fail_to_match(arena, view, pattern, id, error);
}

static bool is_wrapper(const Type *type)
{
    return type && (type->kind == TYPE_SEQUENCE || type->kind == TYPE_OPTIONAL);
}

const Type *type_tensor(const Type *type)
{
    while (is_wrapper(type))
        type = type->inner;
    return type && (type->kind == TYPE_TENSOR || type->kind == TYPE_SPARSE) ? type : NULL;
}

int input_rank(const View *view, TensorId input)
{
    const Type *tensor = type_tensor(view_tensor(view, input)->declared);
    return tensor ? tensor->rank : UNKNOWN_RANK;
}

static const Type *with_tensor(Arena *arena, const Type *old, Type tensor)
{
    if (is_wrapper(old)) {
        Type *wrapper = COPY_ARRAY(arena, Type, old, 1);
        wrapper->inner = with_tensor(arena, old->inner, tensor);
        return wrapper;
    }
    tensor.kind = old && old->kind == TYPE_SPARSE ? TYPE_SPARSE : TYPE_TENSOR;
    tensor.element = old && !tensor.element ? old->element : tensor.element;
    return COPY_ARRAY(arena, Type, &tensor, 1);
}

void input_declare(View *view, TensorId input, Type tensor)
{
    const Type *old = view_tensor(view, input)->declared, *type = with_tensor(view->arena, old, tensor);
    if (!type_equal(old, type))
        patch_declare(view, input, type);
}

void input_declare_axis(View *view, TensorId input, int axis, DeclaredDim dim)
{
    Type tensor = *type_tensor(view_tensor(view, input)->declared);
    DeclaredDim *dims = COPY_ARRAY(view->arena, DeclaredDim, tensor.dims, tensor.rank);
    dims[axis] = dim;
    tensor.dims = dims;
    input_declare(view, input, tensor);
}
