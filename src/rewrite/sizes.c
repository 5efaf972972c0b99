#include "rewrite/sizes.h"

#include "base/limits.h"

/* Where one dim is computed: at the head of the main graph from the inputs, or in place from what is at hand.
 */
typedef struct {
    SizeBuilder sizes;
    bool from_inputs;
} Supplier;

void size_supply_offer(SizeSupply *supply, TensorAxis input)
{
    if (input.dim->kind != DIM_SYMBOL ||
        map_get_bytes(&supply->input_places, &input.dim->id, sizeof input.dim->id) != MAP_ABSENT)
        return;
    map_put_bytes(&supply->input_places, &input.dim->id, sizeof input.dim->id, supply->inputs.count);
    PUSH(supply->input_places.arena, supply->inputs, input);
}

static bool in_function(Builder builder)
{
    return view_scope(builder.view, view_node(builder.view, builder.before)->scope)->root != MAIN_SCOPE;
}

static const Dim *as_declared(const SizeBuilder *sizes, const Dim *dim)
{
    return in_function(sizes->builder) ? dim : sizes->supply->declared(sizes->supply->context, dim);
}

bool is_written_as_number(const SizeBuilder *sizes, const Dim *dim)
{
    return dim_is_constant(as_declared(sizes, dim));
}

/* An axis that is the dim times *factor, or NULL. */
static const TensorAxis *axis_holding(const Supplier *supplier, const Dim *dim, int64_t *factor)
{
    const SizeSupply *supply = supplier->sizes.supply;
    TensorAxes at_hand = supplier->sizes.at_hand;
    *factor = 1;
    if (supplier->from_inputs) {
        int32_t place = map_get_bytes(&supply->input_places, &dim->id, sizeof dim->id);
        return place == MAP_ABSENT ? NULL : &supply->inputs.items[place];
    }
    for (int i = 0; i < at_hand.count; i++)
        if (at_hand.items[i].dim == dim)
            return &at_hand.items[i];
    for (int i = 0; dim->kind == DIM_SYMBOL && i < at_hand.count; i++) {
        const Dim *quotient = dim_exact_quotient(supply->pool, at_hand.items[i].dim, dim);
        if (quotient && dim_is_constant(quotient) && quotient->constant > 0) {
            *factor = quotient->constant;
            return &at_hand.items[i];
        }
    }
    return NULL;
}

static bool can_build(const Supplier *supplier, const Dim *dim)
{
    int64_t factor, opset = builder_opset(supplier->sizes.builder);
    if (is_written_as_number(&supplier->sizes, dim))
        return true;
    if (axis_holding(supplier, dim, &factor))
        return factor == 1 || opset >= OPSET_BROADCASTING;
    if (dim->kind == DIM_SYMBOL ||
        opset < (dim->kind == DIM_MIN || dim->kind == DIM_MAX ? OPSET_INTEGER_MIN : OPSET_BROADCASTING))
        return false;
    /* Div rounds towards zero, which is the floor only of what is not negative. */
    if (dim->kind == DIM_FLOOR && as_declared(&supplier->sizes, dim->operands[0])->bounds[USUALLY].low < 0)
        return false;
    for (int i = 0; i < dim->count; i++)
        if (!can_build(supplier, dim_part(dim, i)))
            return false;
    return true;
}

static Supplier supplier_of(const SizeBuilder *sizes, const Dim *dim)
{
    Supplier supplier = {*sizes, !in_function(sizes->builder)};
    supplier.from_inputs = supplier.from_inputs && can_build(&supplier, dim);
    if (supplier.from_inputs)
        supplier.sizes.builder.before = view_scope(sizes->builder.view, MAIN_SCOPE)->order.items[0];
    return supplier;
}

bool can_build_size(const SizeBuilder *sizes, const Dim *dim)
{
    Supplier supplier = supplier_of(sizes, dim);
    return can_build(&supplier, dim);
}

/* The numbers that the entries come to. In the main graph *formulas keeps the entries themselves. */
static const int64_t *numbers_of(const SizeBuilder *sizes, int count, const Dim *const *entries,
                                 Formulas *formulas)
{
    Arena *arena = sizes->builder.view->arena;
    int64_t *numbers = NEW_ARRAY(arena, int64_t, count);
    bool plain = true;
    for (int i = 0; i < count; i++) {
        numbers[i] = as_declared(sizes, entries[i])->constant;
        plain &= dim_is_constant(entries[i]);
    }
    *formulas = plain ? NULL : COPY_ARRAY(arena, const Dim *, entries, count);
    return numbers;
}

static TensorId build_numbers(const SizeBuilder *sizes, const char *name, int rank, int count,
                              const Dim *const *entries)
{
    Formulas formulas;
    Data *data = data_of_integers(sizes->builder.view->arena, rank, &(int64_t){count},
                                  numbers_of(sizes, count, entries, &formulas));
    data->formulas = formulas;
    return build_constant(sizes->builder, name, data);
}

static TensorId build_dim(const Supplier *supplier, const Dim *dim);

static TensorId build_number(const Supplier *supplier, int64_t value)
{
    return build_dim(supplier, dim_constant(supplier->sizes.supply->pool, value));
}

static const char *name_of_dim(const SizeBuilder *sizes, const Dim *dim)
{
    Text name = {.arena = sizes->builder.view->arena};
    dim = sizes->supply->declared(sizes->supply->context, dim);
    text_append(&name, "size/");
    dim_print(&name, dim);
    return dim->hidden ? "size/unknown" : text_string(&name);
}

static TensorId build_axis(const Supplier *supplier, const TensorAxis *axis, const char *name)
{
    Builder builder = supplier->sizes.builder;
    const char *of_shape = builder_name(builder, view_tensor(builder.view, axis->tensor)->name, "shape");
    TensorId shape = build_node(builder, "Shape", of_shape, OPERANDS(axis->tensor), NULL);
    TensorId index = build_number(supplier, axis->axis);
    return build_node(builder, "Gather", name, OPERANDS(shape, index), NULL);
}

static TensorId build_compound(const Supplier *supplier, const Dim *dim, const char *name)
{
    static const char *const operators[] = {
        [DIM_FLOOR] = "Div", [DIM_MIN] = "Min", [DIM_MAX] = "Max", [DIM_PRODUCT] = "Mul", [DIM_SUM] = "Add"};
    Builder builder = supplier->sizes.builder;
    TensorId result = dim->kind == DIM_SUM && dim->constant ? build_number(supplier, dim->constant) : NO_ID;
    for (int i = 0; i < dim->count; i++) {
        TensorId next = build_dim(supplier, dim_part(dim, i));
        if (dim->kind == DIM_SUM && dim->terms[i].coefficient != 1) {
            TensorId coefficient = build_number(supplier, dim->terms[i].coefficient);
            next = build_node(builder, "Mul", name, OPERANDS(next, coefficient), NULL);
        }
        result = result == NO_ID
                     ? next
                     : build_node(builder, operators[dim->kind], name, OPERANDS(result, next), NULL);
    }
    return result;
}

static TensorId build_new_dim(const Supplier *supplier, const Dim *dim)
{
    const char *name = name_of_dim(&supplier->sizes, dim);
    if (is_written_as_number(&supplier->sizes, dim))
        return build_numbers(&supplier->sizes, name, 1, 1, &dim);
    int64_t factor;
    const TensorAxis *axis = axis_holding(supplier, dim, &factor);
    if (!axis)
        return build_compound(supplier, dim, name);
    if (factor == 1)
        return build_axis(supplier, axis, name);
    TensorId whole = build_dim(supplier, axis->dim), divisor = build_number(supplier, factor);
    return build_node(supplier->sizes.builder, "Div", name, OPERANDS(whole, divisor), NULL);
}

/* What was built under that key; NO_ID if nothing was, or a rollback has taken it away. */
static TensorId find_built(const SizeBuilder *sizes, const int32_t *key, int count)
{
    const View *view = sizes->builder.view;
    int32_t place = map_get_bytes(&sizes->supply->built_places, key, count * sizeof *key);
    Built built = place == MAP_ABSENT ? (Built){0} : sizes->supply->built.items[place];
    return built.id < view->tensors.count && view_tensor(view, built.id) == built.tensor ? built.id : NO_ID;
}

static TensorId note_built(const SizeBuilder *sizes, const int32_t *key, int count, TensorId id)
{
    SizeSupply *supply = sizes->supply;
    map_put_bytes(&supply->built_places, key, count * sizeof *key, supply->built.count);
    PUSH(supply->built_places.arena, supply->built, (Built){id, view_tensor(sizes->builder.view, id)});
    return id;
}

/* A list of one entry. */
static TensorId build_dim(const Supplier *supplier, const Dim *dim)
{
    const SizeBuilder *sizes = &supplier->sizes;
    int32_t key[] = {dim->id, sizes->builder.before};
    TensorId known = find_built(sizes, key, COUNT_OF(key));
    return known != NO_ID ? known : note_built(sizes, key, COUNT_OF(key), build_new_dim(supplier, dim));
}

/* Nodes that shared the constant `old`, and get the same numbers in its place, share those too. */
static TensorId build_replacement(const SizeBuilder *sizes, const char *name, int count,
                                  const Dim *const *entries, TensorId old)
{
    enum { HEAD = 2 };
    int32_t key[HEAD + LIMIT_RANK] = {NO_ID, old};
    for (int i = 0; i < count; i++)
        key[HEAD + i] = entries[i]->id;
    TensorId known = find_built(sizes, key, HEAD + count);
    return known != NO_ID
               ? known
               : note_built(sizes, key, HEAD + count, build_numbers(sizes, name, 1, count, entries));
}

/* Each run of numbers is one constant, and each other entry is computed. */
static TensorId build_list(const SizeBuilder *sizes, const char *name, int count, const Dim *const *entries)
{
    Builder builder = sizes->builder;
    VECTOR(TensorId) parts = {0};
    if (count < 1)
        return build_numbers(sizes, name, 1, 0, entries);
    for (int start = 0, end = 0; start < count; start = end) {
        while (end < count && is_written_as_number(sizes, entries[end]))
            end++;
        if (end - start == count)
            return build_numbers(sizes, name, 1, count, entries);
        TensorId part;
        if (end > start) {
            part = build_numbers(sizes, builder_name(builder, name, "part"), 1, end - start, entries + start);
        } else {
            Supplier supplier = supplier_of(sizes, entries[end]);
            part = build_dim(&supplier, entries[end++]);
        }
        PUSH(builder.view->arena, parts, part);
    }
    Attribute axis = integer_attribute(builder.view->arena, "axis", 0);
    return parts.count == 1 ? parts.items[0]
                            : build_node(builder, "Concat", name, (Ids){parts.count, parts.items}, &axis);
}

TensorId build_sizes(const SizeBuilder *sizes, const char *name, int count, const Dim *const *entries,
                     TensorId old)
{
    Builder builder = sizes->builder;
    bool any_kept = false, only_numbers = true;
    for (int i = 0; i < count; i++) {
        if (entries[i] && is_written_as_number(sizes, entries[i]))
            continue;
        only_numbers = false;
        if (entries[i] ? !can_build_size(sizes, entries[i]) : builder_opset(builder) < OPSET_BROADCASTING)
            return NO_ID;
        any_kept |= !entries[i];
    }
    if (only_numbers && old != NO_ID && count <= LIMIT_RANK && !in_function(builder))
        return build_replacement(sizes, name, count, entries, old);
    if (!any_kept)
        return build_list(sizes, name, count, entries);

    /* old * [0, 1, 0] + [new, 0, new] */
    int64_t *mask = NEW_ARRAY(builder.view->arena, int64_t, count);
    const Dim **changed = NEW_ARRAY(builder.view->arena, const Dim *, count);
    for (int i = 0; i < count; i++) {
        mask[i] = !entries[i];
        changed[i] = entries[i] ? entries[i] : dim_constant(sizes->supply->pool, 0);
    }
    TensorId ones = build_integers(builder, builder_name(builder, name, "mask"), count, mask);
    TensorId kept =
        build_node(builder, "Mul", builder_name(builder, name, "kept"), OPERANDS(old, ones), NULL);
    TensorId rest = build_list(sizes, builder_name(builder, name, "changed"), count, changed);
    return build_node(builder, "Add", name, OPERANDS(kept, rest), NULL);
}

TensorId build_size_scalar(const SizeBuilder *sizes, const char *name, const Dim *dim)
{
    if (is_written_as_number(sizes, dim))
        return build_numbers(sizes, name, 0, 1, &dim);
    TensorId list = build_sizes(sizes, name, 1, &dim, NO_ID);
    return list == NO_ID ? NO_ID : build_scalar(sizes->builder, name, list);
}

bool build_sizes_attribute(const SizeBuilder *sizes, const char *name, int count, const Dim *const *entries,
                           Attribute *attribute)
{
    for (int i = 0; i < count; i++)
        if (!entries[i] || !is_written_as_number(sizes, entries[i]))
            return false;
    *attribute = (Attribute){.name = name, .kind = ATTRIBUTE_INTS, .count = count};
    attribute->ints = numbers_of(sizes, count, entries, &attribute->formulas);
    return true;
}

TensorId build_reshape(const SizeBuilder *sizes, const char *name, TensorId operand, int rank,
                       const Dim *const *target)
{
    Builder builder = sizes->builder;
    if (builder_opset(builder) < OPSET_RESHAPE_OPERAND) {
        Attribute shape;
        return build_sizes_attribute(sizes, "shape", rank, target, &shape)
                   ? build_node(builder, "Reshape", name, OPERANDS(operand), &shape)
                   : NO_ID;
    }
    TensorId list = build_sizes(sizes, builder_name(builder, name, "target"), rank, target, NO_ID);
    return list == NO_ID ? NO_ID : build_node(builder, "Reshape", name, OPERANDS(operand, list), NULL);
}

TensorId build_tile(const SizeBuilder *sizes, const char *name, TensorId operand, int rank,
                    const Dim *const *repeats)
{
    Builder builder = sizes->builder;
    if (builder_opset(builder) < OPSET_TILE_REPEATS)
        return NO_ID;
    TensorId list = build_sizes(sizes, builder_name(builder, name, "repeats"), rank, repeats, NO_ID);
    return list == NO_ID ? NO_ID : build_node(builder, "Tile", name, OPERANDS(operand, list), NULL);
}

TensorId build_pad(const SizeBuilder *sizes, const char *name, TensorId operand, int rank,
                   const Dim *const *pads)
{
    Builder builder = sizes->builder;
    if (builder_opset(builder) < OPSET_PAD_OPERAND) {
        Attribute list;
        return builder_opset(builder) >= OPSET_PADS_ATTRIBUTE &&
                       build_sizes_attribute(sizes, "pads", 2 * rank, pads, &list)
                   ? build_node(builder, "Pad", name, OPERANDS(operand), &list)
                   : NO_ID;
    }
    TensorId list = build_sizes(sizes, builder_name(builder, name, "pads"), 2 * rank, pads, NO_ID);
    return list == NO_ID ? NO_ID : build_node(builder, "Pad", name, OPERANDS(operand, list), NULL);
}

TensorId build_count(const SizeBuilder *sizes, const char *name, const Dim *length, const Dim *step, int axis,
                     int rank)
{
    Builder builder = sizes->builder;
    DimPool *pool = sizes->supply->pool;
    const Dim *limit = dim_multiply(pool, length, step), *target[LIMIT_RANK];
    if (builder_opset(builder) < OPSET_RANGE || !can_build_size(sizes, length) ||
        !can_build_size(sizes, step) || !can_build_size(sizes, limit))
        return NO_ID;
    TensorId operands[3];
    operands[0] = build_size_scalar(sizes, builder_name(builder, name, "start"), dim_constant(pool, 0));
    operands[1] = build_size_scalar(sizes, builder_name(builder, name, "limit"), limit);
    operands[2] = build_size_scalar(sizes, builder_name(builder, name, "step"), step);
    TensorId count = build_node(builder, "Range", builder_name(builder, name, "range"),
                                (Ids){COUNT_OF(operands), operands}, NULL);
    for (int i = 0; i < rank; i++)
        target[i] = i == axis ? length : dim_constant(pool, 1);
    return rank == 1 ? count : build_reshape(sizes, name, count, rank, target);
}
