/* Carrying out a fix. A constant is never overwritten, since others may share it: the node gets a new one. */
#include "edit/repair/fix.h"
#include "graph/patch.h"

static Attribute list_attribute(Arena *arena, const char *name, Sizes sizes)
{
    int64_t *numbers = NEW_ARRAY(arena, int64_t, sizes.count);
    for (int i = 0; i < sizes.count; i++)
        numbers[i] = sizes.entries[i]->constant;
    return (Attribute){.name = name,
                       .kind = sizes.scalar ? ATTRIBUTE_INT : ATTRIBUTE_INTS,
                       .count = sizes.count,
                       .ints = numbers};
}

static TensorId add_reshape(Builder *builder, NodeId id, const char *name, TensorId operand, Sizes sizes)
{
    View *view = builder->view;
    if (node_opset(view, id) < RESHAPE_OPERAND_OPSET) {
        Attribute shape = list_attribute(view->arena, "shape", sizes);
        return add_operation(view, id, "Reshape", name, OPERANDS(operand), &shape);
    }
    TensorId target = sizes_build(builder, id, arena_format(view->arena, "%s/target", name), sizes, NO_ID);
    return add_operation(view, id, "Reshape", name, OPERANDS(operand, target), NULL);
}

static TensorId add_count(Builder *builder, NodeId id, const char *name, const Step *step)
{
    View *view = builder->view;
    DimPool *pool = builder->changes->pool;
    const Dim *range[] = {
        dim_constant(pool, 0),
        dim_multiply(pool, step->sizes.entries[step->axis], dim_constant(pool, step->stride)),
        dim_constant(pool, step->stride)};
    static const char *const roles[] = {"start", "limit", "step"};
    TensorId operands[COUNT_OF(range)];
    for (int i = 0; i < COUNT_OF(range); i++)
        operands[i] =
            sizes_build(builder, id, arena_format(view->arena, "%s/%s", name, roles[i]),
                        (Sizes){1, &range[i], true, step->sizes.place_count, step->sizes.places}, NO_ID);
    TensorId count = add_operation(view, id, "Range", arena_format(view->arena, "%s/range", name),
                                   (Ids){COUNT_OF(range), operands}, NULL);
    return step->sizes.count == 1 ? count : add_reshape(builder, id, name, count, step->sizes);
}

/* What takes the place of the step's operand. */
static TensorId replacement(Builder *builder, NodeId id, const Step *step)
{
    static const char *const suffixes[] = {
        [STEP_SET_OPERAND] = "sizes",         [STEP_SET_DATA] = "one_sample",
        [STEP_RESHAPE_OPERAND] = "by_sample", [STEP_TILE_OPERAND] = "repeated",
        [STEP_FLATTEN_OPERAND] = "flattened", [STEP_COUNT] = "counted",
        [STEP_OFFSET_OPERAND] = "each_sample"};
    View *view = builder->view;
    const Node *node = view_node(view, id);
    TensorId old = step->operand < node->input_count ? node->inputs[step->operand] : NO_ID;
    const char *stem = step->kind == STEP_SET_OPERAND || old == NO_ID ? view_node_label(view, id)
                                                                      : view_tensor(view, old)->name;
    const char *name = arena_format(view->arena, "%s/%s", stem, suffixes[step->kind]);
    switch (step->kind) {
    case STEP_SET_DATA:
        return patch_add_constant(view, id, name, step->data);
    case STEP_RESHAPE_OPERAND:
        return add_reshape(builder, id, name, old, step->sizes);
    case STEP_TILE_OPERAND: {
        TensorId repeats =
            sizes_build(builder, id, arena_format(view->arena, "%s/repeats", stem), step->sizes, NO_ID);
        return add_operation(view, id, "Tile", name, OPERANDS(old, repeats), NULL);
    }
    case STEP_FLATTEN_OPERAND: {
        Attribute axis = list_attribute(view->arena, "axis", step->sizes);
        return add_operation(view, id, "Flatten", name, OPERANDS(old), &axis);
    }
    case STEP_OFFSET_OPERAND: {
        TensorId count = add_count(builder, id, arena_format(view->arena, "%s/samples", stem), step);
        TensorId unit = patch_add_constant(view, id, arena_format(view->arena, "%s/unit", stem), step->data);
        TensorId offsets = add_operation(view, id, "Mul", arena_format(view->arena, "%s/offsets", stem),
                                         OPERANDS(count, unit), NULL);
        return add_operation(view, id, "Add", name, OPERANDS(old, offsets), NULL);
    }
    case STEP_COUNT:
        return add_count(builder, id, name, step);
    default:
        return sizes_build(builder, id, name, step->sizes, old);
    }
}

static void take_step(Builder *builder, NodeId id, const Step *step)
{
    View *view = builder->view;
    Node *node;
    switch (step->kind) {
    case STEP_SET_ATTRIBUTE:
        patch_set_attribute(view, id, list_attribute(view->arena, step->name, step->sizes));
        break;
    case STEP_DROP_ATTRIBUTE:
        patch_remove_attribute(view, id, step->name);
        break;
    case STEP_DROP_OPERANDS:
        node = patch_node(view, id);
        node->input_count = node->input_count < step->operand ? node->input_count : step->operand;
        break;
    case STEP_BECOME:
        node = patch_node(view, id);
        node->op_type = step->name;
        node->attribute_count = 0;
        node->input_count = step->operand;
        break;
    default:
        patch_set_input(view, id, step->operand, replacement(builder, id, step));
    }
}

void fix_apply(Builder *builder, const Fix *fix)
{
    for (int i = 0; i < fix->steps.count; i++)
        take_step(builder, fix->node, &fix->steps.items[i]);
}
