/*
 * Nodes that compute a list of sizes while the model runs. Sizes that follow from the model's inputs are
 * computed once, at the head of the main graph; inside a function they come from the tensors at hand.
 */
#include "edit/repair/fix.h"
#include "graph/patch.h"

/* The first opsets with broadcasting arithmetic, and with Min and Max of integers. */
enum { ARITHMETIC_OPSET = 7, INTEGER_MIN_OPSET = 12 };

int64_t node_opset(const View *view, NodeId node)
{
    int64_t opset =
        opsets_version(view_scope(view, view_scope(view, view_node(view, node)->scope)->root)->opsets, "");
    return opset ? opset : opsets_version(view_scope(view, MAIN_SCOPE)->opsets, "");
}

Attribute integer_attribute(Arena *arena, const char *name, int64_t value)
{
    return (Attribute){
        .name = name, .kind = ATTRIBUTE_INT, .count = 1, .ints = COPY_ARRAY(arena, int64_t, &value, 1)};
}

TensorId add_operation(View *view, NodeId before, const char *op_type, const char *name, Ids inputs,
                       const Attribute *attribute)
{
    TensorId output = patch_add_tensor(view, view_node(view, before)->scope, name);
    patch_add_node(view, before,
                   (Node){.name = view_tensor(view, output)->name,
                          .op_type = op_type,
                          .input_count = inputs.count,
                          .inputs = inputs.items,
                          .output_count = 1,
                          .outputs = &output,
                          .attribute_count = attribute != NULL,
                          .attributes = attribute});
    return output;
}

/* Where a list's entries are taken from. */
typedef struct {
    const Changes *changes;
    NodeId node;
    bool from_inputs;
    Sizes sizes;
} Supply;

/* An axis that is the dim times *factor, or NULL. */
static const Place *place_of(const Supply *supply, const Dim *dim, int64_t *factor)
{
    *factor = 1;
    if (supply->from_inputs)
        return changes_input_of(supply->changes, dim);
    for (int i = 0; i < supply->sizes.place_count; i++)
        if (supply->sizes.places[i].dim == dim)
            return &supply->sizes.places[i];
    for (int i = 0; dim->kind == DIM_SYMBOL && i < supply->sizes.place_count; i++) {
        const Dim *quotient = dim_exact_quotient(supply->changes->pool, supply->sizes.places[i].dim, dim);
        if (quotient && dim_is_constant(quotient) && quotient->constant > 0) {
            *factor = quotient->constant;
            return &supply->sizes.places[i];
        }
    }
    return NULL;
}

static bool can_build(const Supply *supply, const Dim *dim)
{
    int64_t factor, opset = node_opset(supply->changes->view, supply->node);
    if (dim_is_constant(dim))
        return true;
    if (place_of(supply, dim, &factor))
        return factor == 1 || opset >= ARITHMETIC_OPSET;
    if (dim->kind == DIM_SYMBOL ||
        opset < (dim->kind == DIM_MIN || dim->kind == DIM_MAX ? INTEGER_MIN_OPSET : ARITHMETIC_OPSET))
        return false;
    /* Div rounds towards zero. */
    if (dim->kind == DIM_FLOOR && dim->operands[0]->bounds[USUALLY].low < 0)
        return false;
    for (int i = 0; i < dim->count; i++)
        if (!can_build(supply, dim_part(dim, i)))
            return false;
    return true;
}

static Supply supply_for(const Changes *changes, NodeId node, Sizes sizes, const Dim *dim)
{
    const View *view = changes->view;
    Supply supply = {changes, node, view_scope(view, view_node(view, node)->scope)->root == MAIN_SCOPE,
                     sizes};
    supply.from_inputs = supply.from_inputs && can_build(&supply, dim);
    if (supply.from_inputs)
        supply.node = view_scope(view, MAIN_SCOPE)->order.items[0];
    return supply;
}

bool sizes_can_be_built(const Changes *changes, NodeId node, Sizes sizes)
{
    for (int i = 0; i < sizes.count; i++) {
        if (!sizes.entries[i] && node_opset(changes->view, node) < ARITHMETIC_OPSET)
            return false;
        if (!sizes.entries[i])
            continue;
        Supply supply = supply_for(changes, node, sizes, sizes.entries[i]);
        if (!can_build(&supply, sizes.entries[i]))
            return false;
    }
    return true;
}

static TensorId constant_list(View *view, NodeId before, const char *name, int count, const int64_t *values)
{
    return patch_add_constant(view, before, name, data_of_integers(view->arena, 1, count, values));
}

static TensorId build_dim(Builder *builder, const Supply *supply, const Dim *dim);

static TensorId build_number(Builder *builder, const Supply *supply, int64_t value)
{
    return build_dim(builder, supply, dim_constant(builder->changes->pool, value));
}

static const char *name_of_dim(Arena *arena, const Dim *dim)
{
    Text name = {.arena = arena};
    text_append(&name, "size/");
    dim_print(&name, dim);
    return dim->hidden ? "size/unknown" : text_string(&name);
}

static TensorId build_axis(Builder *builder, const Supply *supply, const Place *place, const char *name)
{
    View *view = builder->view;
    const char *of_shape = arena_format(view->arena, "%s/shape", view_tensor(view, place->tensor)->name);
    TensorId shape = add_operation(view, supply->node, "Shape", of_shape, OPERANDS(place->tensor), NULL);
    TensorId axis = build_number(builder, supply, place->axis);
    return add_operation(view, supply->node, "Gather", name, OPERANDS(shape, axis), NULL);
}

static TensorId build_compound(Builder *builder, const Supply *supply, const Dim *dim, const char *name)
{
    static const char *const operators[] = {
        [DIM_FLOOR] = "Div", [DIM_MIN] = "Min", [DIM_MAX] = "Max", [DIM_PRODUCT] = "Mul", [DIM_SUM] = "Add"};
    View *view = builder->view;
    TensorId result =
        dim->kind == DIM_SUM && dim->constant ? build_number(builder, supply, dim->constant) : NO_ID;
    for (int i = 0; i < dim->count; i++) {
        TensorId next = build_dim(builder, supply, dim_part(dim, i));
        if (dim->kind == DIM_SUM && dim->terms[i].coefficient != 1) {
            TensorId coefficient = build_number(builder, supply, dim->terms[i].coefficient);
            next = add_operation(view, supply->node, "Mul", name, OPERANDS(next, coefficient), NULL);
        }
        result = result == NO_ID ? next
                                 : add_operation(view, supply->node, operators[dim->kind], name,
                                                 OPERANDS(result, next), NULL);
    }
    return result;
}

/* A list of one entry. */
static TensorId build_dim(Builder *builder, const Supply *supply, const Dim *dim)
{
    View *view = builder->view;
    int32_t key[] = {dim->id, supply->node};
    TensorId tensor = map_get_bytes(&builder->built, key, sizeof key);
    if (tensor != MAP_ABSENT)
        return tensor;
    const char *name = name_of_dim(view->arena, dim);
    int64_t factor;
    const Place *place = dim_is_constant(dim) ? NULL : place_of(supply, dim, &factor);
    if (dim_is_constant(dim)) {
        tensor = constant_list(view, supply->node, name, 1, &dim->constant);
    } else if (!place) {
        tensor = build_compound(builder, supply, dim, name);
    } else if (factor == 1) {
        tensor = build_axis(builder, supply, place, name);
    } else {
        TensorId whole = build_dim(builder, supply, place->dim),
                 divisor = build_number(builder, supply, factor);
        tensor = add_operation(view, supply->node, "Div", name, OPERANDS(whole, divisor), NULL);
    }
    map_put_bytes(&builder->built, key, sizeof key, tensor);
    return tensor;
}

static bool is_computed(const Dim *entry)
{
    return entry && !dim_is_constant(entry);
}

/* With 0 for each entry that is kept. */
static TensorId build_list(Builder *builder, NodeId before, const char *name, Sizes sizes)
{
    View *view = builder->view;
    int64_t *numbers = NEW_ARRAY(view->arena, int64_t, sizes.count);
    VECTOR(TensorId) pieces = {0};
    int start = 0;
    for (int i = 0; i < sizes.count; i++) {
        if (!is_computed(sizes.entries[i])) {
            numbers[i] = sizes.entries[i] ? sizes.entries[i]->constant : 0;
            continue;
        }
        if (start < i)
            PUSH(view->arena, pieces,
                 constant_list(view, before, arena_format(view->arena, "%s/part", name), i - start,
                               numbers + start));
        Supply supply = supply_for(builder->changes, before, sizes, sizes.entries[i]);
        PUSH(view->arena, pieces, build_dim(builder, &supply, sizes.entries[i]));
        start = i + 1;
    }
    if (!pieces.count)
        return patch_add_constant(view, before, name,
                                  data_of_integers(view->arena, !sizes.scalar, sizes.count, numbers));
    if (start < sizes.count)
        PUSH(view->arena, pieces,
             constant_list(view, before, arena_format(view->arena, "%s/part", name), sizes.count - start,
                           numbers + start));
    if (sizes.scalar) {
        TensorId no_axes = constant_list(view, before, "size/no_axes", 0, NULL);
        return add_operation(view, before, "Reshape", name, OPERANDS(pieces.items[0], no_axes), NULL);
    }
    Attribute axis = integer_attribute(view->arena, "axis", 0);
    return pieces.count == 1
               ? pieces.items[0]
               : add_operation(view, before, "Concat", name, (Ids){pieces.count, pieces.items}, &axis);
}

TensorId sizes_build(Builder *builder, NodeId before, const char *name, Sizes sizes, TensorId old)
{
    View *view = builder->view;
    builder->built.arena = view->arena;
    int64_t *kept = NEW_ARRAY(view->arena, int64_t, sizes.count);
    bool any_kept = false;
    for (int i = 0; i < sizes.count; i++) {
        kept[i] = !sizes.entries[i];
        any_kept |= !sizes.entries[i];
    }
    if (!any_kept)
        return build_list(builder, before, name, sizes);
    TensorId mask =
        constant_list(view, before, arena_format(view->arena, "%s/mask", name), sizes.count, kept);
    TensorId rest = add_operation(view, before, "Mul", arena_format(view->arena, "%s/kept", name),
                                  OPERANDS(old, mask), NULL);
    TensorId changed = build_list(builder, before, arena_format(view->arena, "%s/changed", name), sizes);
    return add_operation(view, before, "Add", name, OPERANDS(rest, changed), NULL);
}
