/*
 * Inputs whose values decide sizes, which TensorRT calls shape tensors.
 *
 * To choose and check their values, each is turned into an input that has them as its dims: `size` of type
 * i64[2] becomes i64[?, ?], and the nodes that read it read its Shape instead. The solver then treats a value
 * like any other dynamic dim.
 */
#include "infer/meaning.h"
#include "rewrite/builder.h"
#include "target/profile.h"

/* The most values that TensorRT's Dims hold. */
enum { MOST_SHAPE_VALUES = 8 };

static bool may_hold_sizes(const Fact *fact)
{
    int64_t count = shape_fixed_count(fact->shape);
    return (fact->element == ELEMENT_INT32 || fact->element == ELEMENT_INT64) && !fact->contents &&
           fact->shape.rank <= 1 && count >= 1 && count <= MOST_SHAPE_VALUES;
}

/* Backwards from each operand that states sizes, through the arithmetic that makes it. */
const bool *find_shape_tensors(Arena *arena, const Analysis *analysis)
{
    const View *view = analysis->view;
    bool *decides_sizes = NEW_ARRAY(arena, bool, view->tensors.count);
    Ids order = view_scope(view, MAIN_SCOPE)->order, inputs = view_inputs(view, arena);

    for (int i = order.count - 1; i >= 0; i--) {
        Site site = site_at(analysis, NULL, order.items[i]);
        bool passes_on = false;
        for (int k = 0; !only_measures(site.meaning) && k < site.node->output_count; k++)
            passes_on |= site.node->outputs[k] != NO_ID && decides_sizes[site.node->outputs[k]];
        for (int k = 0; k < site.node->input_count; k++)
            if (site.node->inputs[k] != NO_ID && (passes_on || operand_role(site.meaning, k) == ROLE_SIZES))
                decides_sizes[site.node->inputs[k]] = true;
    }
    bool *found = NEW_ARRAY(arena, bool, inputs.count);
    for (int i = 0; i < inputs.count; i++)
        found[i] =
            decides_sizes[inputs.items[i]] && may_hold_sizes(analysis_fact(analysis, NULL, inputs.items[i]));
    return found;
}

int shape_tensor_length(const Analysis *analysis, TensorId input)
{
    return shape_fixed_count(analysis_fact(analysis, NULL, input)->shape);
}

/* `values` may be NULL. */
static void hold_values_as_dims(View *view, const Analysis *analysis, TensorId input, const int64_t *values)
{
    const Fact *fact = analysis_fact(analysis, NULL, input);
    int count = shape_tensor_length(analysis, input);
    DeclaredDim *dims = NEW_ARRAY(view->arena, DeclaredDim, count);
    Type type = {TYPE_TENSOR, fact->element, count, dims};

    for (int i = 0; values && i < count; i++)
        dims[i] = (DeclaredDim){DECLARED_FIXED, values[i]};
    patch_declare(view, input, COPY_ARRAY(view->arena, Type, &type, 1));

    Builder builder = {view, view_scope(analysis->view, MAIN_SCOPE)->order.items[0]};
    const char *name = builder_name(builder, view_tensor(view, input)->name, "values");
    TensorId read = build_node(builder, "Shape", name, OPERANDS(input), NULL);
    if (fact->shape.rank == 0)
        read = build_node(builder, "Squeeze", name, OPERANDS(read), NULL);
    if (fact->element != ELEMENT_INT64)
        read = build_cast(builder, name, read, fact->element);
    Ids users = view_consumers(analysis->view, input);
    for (int i = 0; i < users.count; i++)
        for (int k = 0; k < view_node(view, users.items[i])->input_count; k++)
            if (view_node(view, users.items[i])->inputs[k] == input)
                patch_set_input(view, users.items[i], k, read);
}

const Analysis *infer_values_as_dims(Arena *arena, const Analysis *analysis, const bool *is_shape_tensor,
                                     ProfileSizes values)
{
    Ids inputs = view_inputs(analysis->view, arena);
    View *view = NULL;

    for (int i = 0; i < inputs.count; i++) {
        if (!is_shape_tensor[i])
            continue;
        if (!view)
            view = view_copy(arena, analysis->view);
        hold_values_as_dims(view, analysis, inputs.items[i], values ? values[i] : NULL);
    }
    if (!view)
        return analysis;
    patch_settle(view);
    return infer_like(arena, analysis, view, (InferOptions){0});
}
